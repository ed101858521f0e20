//! Policies whose size changes the shape of their Rego, or meets a limit of an engine.

use model::{Decision, limits};
use serde_json::{Value, json};
use testing::{rule, test};

use crate::evaluators::{ALL, Evaluator, agree};

fn rule_ids(decisions: Vec<Decision>) -> Vec<String> {
    decisions.into_iter().map(|decision| decision.rule_id.unwrap_or_default()).collect()
}

#[test]
fn rules_keep_their_order_across_chains() {
    let rules = (0..520).map(|number| rule(&format!("r{number}"), test("x", "at_most", number), "APPROVE"));
    let policy = json!({"fields": [{"path": "x", "type": "number"}], "rules": rules.collect::<Vec<_>>()});
    let requests = [json!(0), json!(249), json!(249.5), json!(519), json!(520), json!("5")].map(|x| json!({"x": x}));
    assert_eq!(rule_ids(agree(&ALL, &[testing::policy(policy)], &requests)), ["r0", "r249", "r250", "r519", "", "r0"]);
}

#[test]
fn a_large_condition_means_the_same_spread_over_several_rules() {
    let tests = |op| (0..250).map(|number| test(["a", "b"][number / 249], op, number)).collect::<Vec<_>>();
    let rules =
        [rule("any", json!({"any": tests("is")}), "REJECT"), rule("all", json!({"all": tests("at_most")}), "APPROVE")];
    let fields = ["a", "b"].map(|path| json!({"path": path, "type": "number"}));
    let policy = testing::policy(json!({"fields": fields, "rules": rules}));
    let requests = [json!({"a": 150}), json!({"a": -1}), json!({"a": -1, "b": 0}), json!({"a": -1, "b": 250})];
    let decisions = agree(&ALL, &[policy], &requests);
    assert_eq!((decisions[0].fields.len(), &decisions[1].fields[..]), (0, &["b".to_owned()][..]));
    assert_eq!(rule_ids(decisions), ["any", "any", "all", ""]);
}

/// More rules than one program of regorus's VM may have.
#[test]
fn a_condition_of_thousands_of_groups_works() {
    let pair = |number| json!({"all": [test("a", "is", number), test("b", "at_least", number)]});
    let when = json!({"any": (0..4100).map(pair).collect::<Vec<_>>()});
    let fields = ["a", "b"].map(|path| json!({"path": path, "type": "number"}));
    let policy = testing::policy(json!({"fields": fields, "rules": [rule("r", when, "APPROVE")]}));
    let requests = [json!({"a": 4099, "b": 5000}), json!({"a": 7}), json!({"a": 7, "b": 6})];
    assert_eq!(rule_ids(agree(&[Evaluator::Engine], &[policy], &requests)), ["r", "r", ""]);
}

/// The worst case for regorus's stack: the test that needs the most calls, under groups that are spread over rules.
#[test]
fn conditions_work_at_the_deepest_level() {
    let hours = json!({"from": "22:00", "to": "06:00", "zone": "UTC"});
    let leaf = json!({"any": [test("a.at", "during", hours), test("a.role", "none_of", json!(["ä"]))]});
    let deep = (1..limits::CONDITION_LEVELS).fold(leaf, |inner, level| match level % 3 {
        0 => json!({"not": inner}),
        1 => json!({"all": [inner, {"all": []}]}),
        _ if level == 8 => json!({"any": ([vec![inner], vec![json!({"any": []}); 100]].concat())}),
        _ => json!({"any": [inner, {"any": []}]}),
    });
    let role =
        json!({"path": "a.role", "type": "choice", "values": ["Ä", "b"], "ignore_case": true, "if_missing": "Ä"});
    let fields = json!([{"path": "a.at", "type": "datetime"}, role]);
    let requests = [json!({}), json!({"a": {"at": "2024-02-29T12:00:00Z"}}), json!({"a": {"role": "B"}})];
    let as_rule = json!({"fields": fields, "rules": [rule("r", deep.clone(), "APPROVE")]});
    assert_eq!(rule_ids(agree(&ALL, &[testing::policy(as_rule)], &requests)), ["r", "r", ""]);
    agree(&ALL, &[testing::policy(json!({"fields": fields, "scope": deep}))], &requests);
}

#[test]
fn a_value_is_read_at_the_deepest_level_of_a_request() {
    let keys = vec!["k"; limits::REQUEST_LEVELS];
    let path = keys.join(".");
    let beyond = vec!["j"; 100].join(".");
    let fields = [&path, &beyond].map(|path| json!({"path": path, "type": "integer"}));
    let when = json!({"all": [test(&path, "is", 1), test(&beyond, "is_missing", ())]});
    let policy = testing::policy(json!({"fields": fields, "rules": [rule("r", when, "APPROVE")]}));
    let requests = [1, 2].map(|value| keys.iter().fold(json!(value), |inner, &key| json!({key: inner})));
    assert_eq!(rule_ids(agree(&ALL, &[policy], &requests)), ["r", ""]);
}

/// regorus parses no literal that is this deep.
#[test]
fn outputs_may_nest_as_deep_as_a_document_does() {
    let deep = (0..limits::VALUE_LEVELS - 3).fold(json!(1), |inner, _| json!([inner]));
    let policy = testing::policy(json!({"otherwise": {"outcome": "APPROVE", "outputs": {"deep": deep}}}));
    assert_eq!(agree(&[Evaluator::Engine, Evaluator::Opa], &[policy], &["{}"])[0].outputs["deep"], deep);
}

#[test]
fn long_text_works_wherever_it_stands() {
    let long = "长x".repeat(50_000);
    let policy = testing::policy(json!({
        "key": "k".repeat(300),
        "fields": [{"path": long, "type": "text"}],
        "rules": [{"id": long, "when": test(&long, "is", &*long), "then": {"outcome": "APPROVE", "message": long}}],
    }));
    let requests = [json!({&long: long}), json!({&long: "x"})];
    assert!(rule_ids(agree(&ALL, &[policy], &requests)) == [&long, ""]);
}

#[test]
fn long_lists_answer_every_question_that_short_ones_do() {
    let words: Vec<_> = (0..150).map(|number| format!("W{number}.")).collect();
    let numbers: Vec<_> = (-75..75).map(|number| f64::from(number) / 4.0).chain([1e-10, 25000.0, 1e300]).collect();
    let days: Vec<_> = (1900..2050).map(|year| format!("{year}-01-01")).collect();
    let questions = [
        (json!({"type": "number"}), "one_of", json!(numbers), json!([-0.25, -0.0, 1e-10, 25000.0, 25, 0.3, -99])),
        (json!({"type": "date"}), "none_of", json!(days), json!(["2000-01-02", "2000-01-01"])),
        (json!({"type": "choice", "values": words}), "one_of", json!(words[1..]), json!(["W1.", "W0.", "w1."])),
        (json!({"type": "text", "ignore_case": true}), "one_of", json!(words), json!(["w7.", "W7.", "w7", ""])),
        (json!({"type": "text"}), "contains_any", json!(words), json!(["a W149. b", "W150."])),
        (json!({"type": "list"}), "has_any", json!(words), json!([["x", "W3."], ["x"], []])),
        (json!({"type": "list"}), "has_none", json!(words), json!([["x", "W3."], ["x"]])),
        (json!({"type": "list"}), "only", json!(words), json!([["W1.", "W3."], ["W1.", "x"], []])),
        (json!({"type": "list"}), "has_all", json!(words), json!([words, words[1..]])),
    ];
    let mut policies = Vec::new();
    let mut requests = Vec::new();
    for (number, (mut field, op, entries, values)) in questions.into_iter().enumerate() {
        let path = format!("x{number}");
        field["path"] = Value::from(&*path);
        let when = json!({"field": path, "op": op, "list": "long"});
        policies.push(testing::policy(json!({
            "key": path, "fields": [field], "lists": {"long": entries},
            "scope": test(&path, "is_present", ()), "rules": [rule("y", when, "APPROVE")],
        })));
        requests.extend(values.as_array().unwrap().iter().map(|value| json!({&path: value})));
    }
    assert_eq!(rule_ids(agree(&ALL, &policies, &requests)).join(","), "y,y,y,y,,,,y,,y,,,y,y,,,y,,y,,,,y,y,,y,y,");
}
