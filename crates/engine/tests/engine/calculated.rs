//! Whole policies with formulas, tables and items. `SEEDS=500` in the environment runs more of the random ones.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::{fs, slice};

use canvas_engine::{ExportMismatch, verify_bundle, verify_export};
use codegen::rego;
use model::{CompiledPolicy, Outcome, Reason, Request};
use serde_json::{Value, json};
use tempfile::TempDir;
use testing::{Calculations, Random, rule, test};

use crate::evaluators::Evaluator::{Engine, Opa, Regorus};
use crate::evaluators::{ALL, CLOCK, agree, agree_except, tool};

pub fn seeds(usual: u64) -> u64 {
    std::env::var("SEEDS").map_or(usual, |seeds| seeds.parse().unwrap())
}

pub fn field(path: &str) -> Value {
    json!({"field": path})
}

fn number(path: &str, formula: Value) -> Value {
    json!({"path": path, "type": "number", "formula": formula})
}

fn giving(paths: &[&str]) -> Value {
    json!({"outcome": "APPROVE", "formulas": Value::from_iter(paths.iter().map(|path| (*path, field(path))))})
}

fn requests(values: &[Value]) -> Vec<Request> {
    values.iter().map(|value| value.as_object().unwrap().clone()).collect()
}

/// OPA takes long to start, so it gets many policies at once, each with a scope of its own.
#[test]
fn random_calculations_decide_alike_everywhere() {
    let (mut reasons, mut gave_up, mut asked) = (BTreeSet::new(), 0, 0);
    for batch in Vec::from_iter(0..seeds(20)).chunks(20) {
        let (mut policies, mut all_requests) = (Vec::new(), Vec::new());
        let mut may_give_up = |_| {
            gave_up += 1;
            true
        };
        for &seed in batch {
            println!("seed {seed}");
            let mut random = if seed % 5 == 0 { Calculations::linear(seed) } else { Calculations::full(seed) };
            let mut document = random.document(&format!("p{seed}"));
            document["scope"] = json!({"all": [test("case", "is", seed), document["scope"]]});
            document["fields"].as_array_mut().unwrap().push(json!({"path": "case", "type": "integer"}));
            let policy = testing::policy(document);
            let requests = (0..12).map(|_| {
                let mut request = Value::from(random.request());
                request["case"] = seed.into();
                request
            });
            let requests = Vec::from_iter(requests);
            let decisions = agree_except(&[Engine, Regorus], slice::from_ref(&policy), &requests, &mut may_give_up);
            reasons.extend(decisions.into_iter().map(|decision| decision.fallback_reason));
            policies.push(policy);
            all_requests.extend(requests);
        }
        agree_except(&[Engine, Opa], &policies, &all_requests, &mut may_give_up);
        asked += 2 * all_requests.len();
    }
    let every_path = [None, Some(Reason::NoRuleMatched), Some(Reason::NoPolicy), Some(Reason::UnreadableInput)];
    assert_eq!(reasons, every_path.into());
    assert!(gave_up <= asked / 1_000, "Rego gave up on {gave_up} of {asked}");
}

/// The policies give the same names to different values, and their scopes test those.
#[test]
fn a_calculated_path_belongs_to_its_document() {
    let mut deciders = BTreeSet::new();
    for seed in 0..seeds(15) {
        println!("seed {seed}");
        let mut random = Calculations::linear(seed);
        let policies = (0..12).map(|number| {
            let mut document = random.document(&format!("p{number}"));
            document["scope"] = json!({"all": [document["rules"][0]["when"], test("a", "is", number % 5)]});
            testing::policy(document)
        });
        let mut policies = Vec::from_iter(policies);
        let sent = json!({"fields": [{"path": "v0", "type": "number", "if_missing": 0}], "scope": test("v0", "is", 1)});
        policies.push(testing::policy(sent));
        let requests = Vec::from_iter((0..40).map(|_| Value::from(random.request())));
        deciders.extend(agree(&[Engine], &policies, &requests).into_iter().map(|decision| decision.policy_id));
    }
    assert_eq!(deciders.len(), 14);
}

#[test]
fn the_index_finds_the_rows_that_a_scan_finds() {
    let mut rows = BTreeSet::new();
    for seed in 0..seeds(40) {
        println!("seed {seed}");
        let mut random = Random::new(seed, 1 + seed as usize % 4);
        let mut document = random.document("p");
        let mut table = |mode: &str| {
            let rows = (0..40).map(|row| {
                let when = json!({"all": [random.condition(0), random.condition(0), random.condition(1)]});
                json!({"id": row.to_string(), "when": when, "set": {mode: {"list": [row.to_string()]}}})
            });
            document["fields"].as_array_mut().unwrap().push(json!({"path": mode, "type": "list", "table": mode}));
            json!({"id": mode, "match": mode, "rules": Value::from_iter(rows)})
        };
        let mode = if seed % 2 == 0 { "first" } else { "all" };
        document["tables"] = json!([table(mode)]);
        (document["rules"], document["otherwise"]) = (json!([]), giving(&[mode]));
        document.as_object_mut().unwrap().retain(|key, _| key != "scope" && !key.starts_with("valid_"));
        let requests = Vec::from_iter((0..40).map(|_| Value::from(random.request())));
        let decisions = agree(&[Engine], &[testing::policy(document)], &requests);
        rows.extend(decisions.iter().filter_map(|decision| Some(decision.outputs.get(mode)?[0].to_string())));
    }
    assert!(rows.len() > 20, "only {} rows ever came first", rows.len());
}

/// The double that is nearest to a third is also that of the limit, though the third is larger.
#[test]
fn a_fraction_is_told_from_the_limit_that_has_the_same_double() {
    let limit = 1.0 / 3.0;
    let rules = [
        rule("listed", test("third", "one_of", json!([limit, 5])), "REJECT"),
        rule("equal", test("third", "is", limit), "REJECT"),
        rule("same", json!({"field": "third", "op": "is", "other": "y"}), "REJECT"),
        rule("within", test("third", "between", json!([0, limit])), "REJECT"),
        rule("above", test("third", "more_than", limit), "APPROVE"),
    ];
    let [x, y] = ["x", "y"].map(|path| json!({"path": path, "type": "number"}));
    let policy = json!({"fields": [x, y, number("third", json!({"divide": [field("x"), 3]}))], "rules": rules});
    let decisions = agree(&ALL, &[testing::policy(policy)], &[1.0, 15.0, 0.5].map(|x| json!({"x": x, "y": limit})));
    assert_eq!(
        Vec::from_iter(decisions.iter().map(|it| it.rule_id.as_deref().unwrap())),
        ["above", "listed", "within"]
    );
}

/// Whether `a ÷ b ÷ c × b × c` is `a` again, which takes a fraction of 30 digits on the way.
fn round_trip(mut policy: Value) -> Arc<CompiledPolicy> {
    let away = json!({"divide": [{"divide": [field("a"), field("b")]}, field("c")]});
    let [a, b, c] = ["a", "b", "c"].map(|path| json!({"path": path, "type": "number"}));
    policy["fields"] = json!([a, b, c, number("back", json!({"multiply": [away, field("b"), field("c")]}))]);
    testing::policy(policy)
}

#[test]
fn rego_gives_up_on_a_tie_between_long_fractions_and_only_where_that_decides() {
    let tie = json!({"field": "back", "op": "is", "other": "a"});
    let long = [json!({"a": 2, "b": 999_999_999_999_989_u64, "c": 999_999_999_999_947_u64})];
    let positive = test("a", "more_than", 0);
    for (policy, matters) in [
        (json!({"rules": [rule("tie", tie.clone(), "APPROVE")]}), true),
        (json!({"scope": tie, "otherwise": {"outcome": "APPROVE"}}), true),
        (json!({"otherwise": {"outcome": "APPROVE", "formulas": {"whole": {"floor": field("back")}}}}), true),
        (json!({"rules": [rule("either", json!({"any": [tie, positive]}), "APPROVE")], "otherwise": null}), false),
        (json!({"otherwise": giving(&["back"])}), false),
    ] {
        let policy = round_trip(policy);
        let mut gave_up = 0;
        let count = |_| {
            gave_up += 1;
            true
        };
        // This also runs the check at publishing, which must let it pass.
        assert_eq!(agree_except(&ALL, slice::from_ref(&policy), &long, count)[0].decision, Outcome::Approve);
        assert_eq!(gave_up, if matters { 2 } else { 0 });
        assert_eq!(verify_export(&policy, &requests(&long), CLOCK).unwrap().actions, usize::from(!matters));
    }
}

/// Each is for the requests whose `case` is its place. They are too large for one rule of Rego, or for one chain.
pub fn large_policies(size: usize) -> Vec<Arc<CompiledPolicy>> {
    let rows = |set: &dyn Fn(usize) -> Value, op| {
        Value::from_iter((0..size).map(|n| json!({"id": format!("r{n}"), "when": test("x", op, n), "set": set(n)})))
    };
    let column = |path, kind| json!({"path": path, "type": kind, "table": "t"});
    let link = |n: usize| {
        let before = field(&if n == 0 { "x".into() } else { format!("v{}", n - 1) });
        number(&format!("v{n}"), json!({"add": [before, {"divide": [before, 300]}]}))
    };
    let deep =
        (0..31).fold(field("x"), |inner, level| json!({if level % 2 == 0 { "divide" } else { "add" }: [inner, 7]}));
    let wide = Value::from_iter((1..=size).map(|n| json!({"multiply": [field("x"), n]})));
    let many = Value::from_iter((0..size).map(|n| (format!("out {n}"), json!({"add": [field("x"), n]}))));
    let mut reasons = column("why", "list");
    (reasons["order"], reasons["at_most"]) = (json!({"by": "score"}), json!(3));
    let scored = |n| json!({"score": {"divide": [n % 17, 4]}, "why": format!("Line {n}")});
    let policies = [
        json!({"fields": [column("rate", "number")], "otherwise": giving(&["rate"]),
            "tables": [{"id": "t", "match": "first", "rules": rows(&|n| json!({"rate": n}), "is"), "otherwise": {"rate": -1}}]}),
        json!({"fields": [column("score", "number"), reasons], "otherwise": giving(&["score", "why"]),
            "tables": [{"id": "t", "match": "all", "rules": rows(&scored, "at_most")}]}),
        json!({"fields": Value::from_iter((0..size / 7).map(link)), "otherwise": giving(&[&format!("v{}", size / 7 - 1)])}),
        json!({"fields": [number("deep", deep), number("wide", json!({"add": wide}))], "otherwise": giving(&["deep", "wide"])}),
        json!({"fields": [], "otherwise": {"outcome": "APPROVE", "formulas": many},
            "rules": Value::from_iter((0..size).map(|n| rule(&format!("r{n}"), test("x", "is", n + 300), "REJECT")))}),
    ];
    let finish = |(case, mut policy): (usize, Value)| {
        policy["fields"]
            .as_array_mut()
            .unwrap()
            .extend(["x", "case"].map(|path| json!({"path": path, "type": "number"})));
        (policy["key"], policy["scope"]) = (json!(format!("large/{case}")), test("case", "is", case));
        testing::policy(policy)
    };
    policies.into_iter().enumerate().map(finish).collect()
}

#[test]
fn large_tables_long_chains_and_deep_terms_decide_alike_everywhere() {
    let policies = large_policies(210);
    let requests = |case: usize| [json!(200), json!(null)].map(|x| json!({"case": case, "x": x}));
    for (case, policy) in policies.iter().enumerate() {
        assert_eq!(agree(&[Regorus], slice::from_ref(policy), &requests(case))[0].decision, Outcome::Approve);
    }
    agree(&[Engine, Opa], &policies, &Vec::from_iter((0..policies.len()).flat_map(requests)));
}

#[test]
fn a_field_may_rest_on_another_of_its_own_table() {
    let column = |path, table| json!({"path": path, "type": "number", "table": table});
    let table = |id, set| json!({"id": id, "match": "first", "rules": [{"id": "r", "when": test("x", "at_least", 0), "set": set}]});
    let twice = |path| json!({"multiply": [field(path), 2]});
    let policy = testing::policy(json!({
        "fields": [{"path": "x", "type": "number"}, column("a", "s"), column("b", "t"), column("c", "s"), column("d", "s")],
        "tables": [table("s", json!({"a": twice("x"), "c": twice("b"), "d": twice("c")})), table("t", json!({"b": twice("a")}))],
        "otherwise": giving(&["d"]),
    }));
    let decisions = agree(&ALL, &[policy], &[json!({"x": 1}), json!({"x": -1}), json!({})]);
    assert_eq!(decisions[0].outputs["d"], 16);
    assert_eq!([&decisions[1].fields[..], &decisions[2].fields], [["d"], ["x"]]);
}

#[test]
fn the_check_at_publishing_compares_values_and_keeps_the_rows_that_decide() {
    let lookup = &large_policies(3_000)[0];
    let asked = requests(&[json!({"case": 0, "x": 2_999})]);
    assert_eq!(verify_export(lookup, &asked, CLOCK).unwrap().actions, 1);

    let policy = round_trip(json!({"otherwise": giving(&["back"])}));
    let mut bundle = rego::bundle(slice::from_ref(&policy));
    bundle.last_chunk_mut::<2>().unwrap()[0].text = rego::policy(&policy).replace("calc.divide", "calc.subtract");
    let asked = requests(&[json!({"a": 1, "b": 3, "c": 7})]);
    let found = verify_bundle(&policy, &bundle, &asked, CLOCK, std::time::Duration::from_secs(600));
    assert!(matches!(found, Err(ExportMismatch::Differs { .. })), "{found:?}");
}

#[test]
fn a_bundle_holds_only_the_parts_of_the_library_that_it_uses() {
    let parts = |policy: Arc<CompiledPolicy>| rego::bundle(&[policy]).len() - 5;
    let text = json!([{"path": "t", "type": "text"}]);
    assert_eq!(parts(testing::policy(json!({"fields": text, "scope": test("t", "is", "x")}))), 0);
    assert_eq!(parts(testing::policy(json!({"fields": text, "scope": test("t", "in_ip_range", json!(["::1"]))}))), 1);
    assert_eq!(parts(round_trip(json!({"scope": test("a", "is", 1)}))), 0);
    assert!(parts(round_trip(json!({"scope": test("back", "is", 1)}))) > 1);
}

#[test]
fn a_fleet_calculates_in_its_canary_alone() {
    let live = [testing::policy(json!({"otherwise": {"outcome": "APPROVE"}}))];
    let high = rule("high", test("back", "more_than", 0.3), "PROMPT_USER");
    let canary = [round_trip(json!({"rules": [high], "otherwise": {"outcome": "APPROVE"}}))];
    let folder = TempDir::new().unwrap();
    for file in (rego::Fleet { revision: "1", live: &live, canary: Some(&canary), machine_actions: Vec::new() }).files()
    {
        let path = folder.path().join(file.path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, file.text).unwrap();
    }
    let query = r#"[found | some a in [0.3, 0.31]
        found := data.policy_canvas.decision.decision with input as {"a": a, "b": 3, "c": 7}]"#;
    assert_eq!(
        tool("opa", &["eval", "--strict", "-fraw", "-b.", query], &folder).trim(),
        r#"["APPROVE","PROMPT_USER"]"#
    );
}

#[test]
fn values_are_calculated_from_what_the_catalog_admits() {
    let policy = testing::policy(json!({
        "fields": [
            {"path": "action.risk_level", "type": "text"},
            {"path": "action.params.rate", "type": "number"},
            number("grown", json!({"round": {"power": [{"add": [1, {"divide": [field("action.params.rate"), 12]}]}, 360]}})),
        ],
        "otherwise": giving(&["grown", "action.risk_level"]),
    }));
    let parameters = json!({"type": "object", "properties": {"rate": {"type": "number"}}});
    let catalog =
        testing::catalog(json!({"actions": [{"id": "lend", "risk_level": "high", "parameters": parameters}]}));
    let request = json!({"action": {"name": "lend", "risk_level": "low", "params": {"rate": 0.07}}});
    assert_eq!(
        json!(agree(&ALL, &[policy, catalog], &[request])[0].outputs),
        json!({"grown": 8, "action.risk_level": "high"})
    );
}
