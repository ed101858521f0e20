//! What the analysis says about particular calculations.

use std::sync::Arc;

use canvas_analysis::{boundary_cases, check, diff, nearest, ranges, suggest_tests};
use findings::{Advisories, Code, Proof};
use model::{CompiledPolicy, Request};
use serde_json::{Value, json};

use crate::oracle::clock;
use crate::short::{assert_lines, now, policy, when};

fn f(path: &str) -> Value {
    json!({"field": path})
}

fn number(path: &str, formula: Value) -> Value {
    json!({"path": path, "type": "number", "formula": formula})
}

/// `a` and `b` are numbers that are not negative, and `m` and `n` are whole.
fn with_inputs(calculated: &[Value]) -> Value {
    let line = json!([{"path": "price", "type": "number", "min": 0}, {"path": "kind", "type": "text"}]);
    let inputs = [
        json!({"path": "a", "type": "number", "min": 0}),
        json!({"path": "b", "type": "number", "min": 0}),
        json!({"path": "m", "type": "integer"}),
        json!({"path": "n", "type": "integer"}),
        json!({"path": "born", "type": "date"}),
        json!({"path": "name", "type": "text"}),
        json!({"path": "tags", "type": "list"}),
        json!({"path": "lines", "type": "items", "fields": line}),
    ];
    inputs.into_iter().chain(calculated.iter().cloned()).collect()
}

/// A request that makes `condition` true, or `None` if it is proved that there is none.
#[track_caller]
fn solve(calculated: &[Value], condition: &str) -> Option<Request> {
    let guarantees = json!([{"id": "g", "when": {"all": []}, "never": ["APPROVE"]}]);
    let rule = format!("{condition} -> APPROVE");
    let set = [policy(&[&rule], json!({"fields": with_inputs(calculated), "guarantees": guarantees}))];
    let report = check(&set, &Advisories::default(), now());
    assert_ne!(report.guarantees[0].status, Proof::NotProven, "{condition}");
    let broken = report.findings.iter().find(|finding| finding.code == Code::BrokenGuarantee);
    broken.and_then(|finding| finding.request().cloned())
}

/// Each condition with whether some request makes it true.
#[track_caller]
fn assert_solves(calculated: &[Value], conditions: &[(&str, bool)]) {
    for (condition, is_possible) in conditions {
        assert_eq!(solve(calculated, condition).is_some(), *is_possible, "{condition}");
    }
}

#[test]
fn whole_numbers_without_limits_are_exact() {
    let half = |path, of| json!({"path": path, "type": "integer", "formula": {"divide": [of, 2]}});
    let fields = [
        half("half", f("m")),
        half("next", json!({"add": [f("m"), 1]})),
        number("x", json!({"subtract": [{"multiply": [f("m"), 43]}, {"multiply": [f("n"), 100]}]})),
        number("y", json!({"add": [{"multiply": [f("m"), 6]}, {"multiply": [f("n"), 10]}]})),
        number("sum", json!({"add": [f("m"), f("n")]})),
        number("gap", json!({"subtract": [f("m"), f("n")]})),
    ];
    let conditions = [
        ("half is_present & next is_present", false),
        ("x is 1", true),
        ("y is 7", false),
        ("y is 8 & m more_than 1000", true),
        ("gap between [0.2, 0.8]", false),
        ("sum is 10 & gap is 3", false),
    ];
    assert_solves(&fields, &conditions);
}

#[test]
fn examples_are_round_decimals() {
    let fields = [number("sum", json!({"add": [f("a"), f("b")]})), number("x", json!({"multiply": [f("b"), 3]}))];
    let values = |condition| solve(&fields, condition).map(|example| json!([example["a"], example["b"]]));
    assert_eq!(values("sum more_than 119.99 & a at_most 60 & b at_most 60"), Some(json!([60, 60])));
    let tied = values("a is @x & a more_than 99 & a less_than 101").unwrap();
    assert!(tied.to_string().len() <= "[100.5,33.5]".len(), "{tied}");
}

#[test]
fn a_quotient_is_exact_against_constants() {
    let ratio = json!({"divide": [f("m"), {"subtract": [f("a"), 10]}]});
    let fields = [number("q", ratio.clone()), number("x", json!({"if": when("a is 10"), "then": 0, "else": ratio}))];
    let conditions = [
        ("q more_than 2 & m between [0, 10] & a at_least 15", false),
        ("q at_least 2 & m between [0, 10] & a at_least 15", true),
        ("q more_than 0 & m more_than 0 & a less_than 10", false),
        ("x between [0.43, 0.44] & m less_than 0", true),
        ("x less_than -1 & m between [0, 4] & a at_most 6", false),
        ("q is_present & a is 10", false),
    ];
    assert_solves(&fields, &conditions);
}

#[test]
fn products_and_powers_get_examples_and_simple_proofs() {
    let fields = [number("x", json!({"multiply": [f("a"), f("b")]})), number("y", json!({"power": [f("a"), 2]}))];
    let conditions = [
        ("x more_than 1000000 & a at_most 2000 & b at_most 600", true),
        ("x more_than 100 & a at_most 10 & b at_most 10", false),
        ("x less_than 0", false),
        ("y between [500, 600]", true),
        ("y more_than 100 & a at_most 10", false),
    ];
    assert_solves(&fields, &conditions);
}

#[test]
fn what_cannot_be_settled_is_not_proven() {
    // No two whole numbers above 1 multiply to a prime, and no linear fact says so.
    let fields = with_inputs(&[number("x", json!({"multiply": [f("m"), f("n")]}))]);
    let guarantees = json!([{"id": "g", "when": {"all": []}, "never": ["APPROVE"]}]);
    let rules = ["x is 1000000007 & m more_than 1 & n more_than 1 -> APPROVE"];
    let report =
        check(&[policy(&rules, json!({"fields": fields, "guarantees": guarantees}))], &Advisories::default(), now());
    assert_eq!(report.guarantees[0].status, Proof::NotProven);
}

#[test]
fn rounding_and_time_are_seen_through() {
    let fields = [
        number("x", json!({"round": {"divide": [f("a"), 3]}, "decimals": 1})),
        number("days", json!({"elapsed": "days", "from": "born"})),
        number("age", json!({"elapsed": "years", "from": "born"})),
    ];
    let conditions = [
        ("x is 0.4 & a less_than 1.05", false),
        ("x is 0.4 & a at_most 1.05", true),
        ("age is 17", true),
        ("age at_least 18 & days less_than 6000", false),
        ("days between [1.25, 1.5]", true),
    ];
    assert_solves(&fields, &conditions);
}

#[test]
fn items_have_simple_facts_and_easy_examples() {
    let count = |path, filter| number(path, json!({"over": "lines", "take": "count", "where": when(filter)}));
    let take = |take, of| number(take, json!({"over": "lines", "take": take, "of": f(of)}));
    let fields = [
        number("size", json!({"length": "lines"})),
        count("dear", "lines.price more_than 100"),
        count("middling", "lines.price more_than 50"),
        count("cheap", "lines.price at_most 50"),
        take("sum", "lines.price"),
        take("max", "lines.price"),
        take("distinct", "lines.kind"),
    ];
    let conditions = [
        ("size more_than 5", true),
        ("dear is 2 & cheap is 3", true),
        ("dear more_than @size", false),
        ("dear at_least 1 & middling is 0", false),
        ("middling is 0 & cheap is 0 & size at_least 1", false),
        ("sum more_than 5000 & max at_most 100", true),
        ("max more_than 100 & sum at_most 100", false),
        ("distinct more_than 3", true),
    ];
    assert_solves(&fields, &conditions);
}

#[test]
fn texts_lists_and_addresses_are_followed() {
    let fields = [
        json!({"path": "x", "type": "text", "formula": {"if": when("a more_than 5"), "then": f("name"), "else": "none"}}),
        number("size", json!({"length": "name"})),
        number("spelled", json!({"number": f("name")})),
    ];
    let conditions = [
        (r#"x is "ann" & a at_most 5"#, false),
        (r#"x contains "nn" & !name contains "nn""#, false),
        (r#"x starts_with "an""#, true),
        ("size more_than 20", true),
        ("spelled between [431, 433]", true),
        (r#"name is "ann" & size is 4"#, false),
        ("name one_of @tags", true),
        (r#"name one_of @tags & name is "ann" & tags has_none ["ann"]"#, false),
        (r#"name in_ip_range ["10.1.0.0/16"] & !name in_ip_range ["10.0.0.0/8"]"#, false),
        (r#"name in_ip_range ["10.0.0.0/8"] & !name in_ip_range ["10.0.0.0/16"]"#, true),
    ];
    assert_solves(&fields, &conditions);
}

fn loans(more_rules: &[&str]) -> Arc<CompiledPolicy> {
    let line =
        |id, condition, points| json!({"id": id, "when": when(condition), "set": {"score": points, "reasons": id}});
    let lines = [
        line("High debt", "ratio more_than 0.43", 40),
        line("New", "months less_than 6", 15),
        line("Old", "months at_least 24", -10),
        line("Never", "months less_than 0", 5),
    ];
    let fields = json!([
        {"path": "debt", "label": "Debt", "type": "number", "min": 0},
        {"path": "income", "label": "Income", "type": "number", "min": 0},
        {"path": "months", "label": "Months", "type": "integer", "min": 0},
        {"path": "ratio", "label": "Ratio", "type": "number", "formula": {"divide": [f("debt"), f("income")]}},
        {"path": "spare", "label": "Spare", "type": "number", "formula": {"subtract": [f("income"), f("debt")]}},
        {"path": "score", "label": "Score", "type": "integer", "table": "risk"},
        {"path": "reasons", "type": "list", "table": "risk"},
    ]);
    let rules = [more_rules, &["score at_least 50 -> REJECT"]].concat();
    let tables = json!([{"id": "risk", "match": "all", "rules": lines}]);
    policy(&rules, json!({"fields": fields, "tables": tables, "otherwise": {"outcome": "APPROVE"}}))
}

#[test]
fn a_dead_line_an_unused_value_and_a_division_by_zero_are_reported() {
    let warnings = |policy| {
        let findings = check(&[policy], &Advisories::default(), now()).findings;
        Vec::from_iter(
            findings.into_iter().filter(|it| it.code != Code::Gap && it.code != Code::Overlap).map(|it| it.sentences()),
        )
    };
    let always = [
        "This line can never apply. No request meets “Months is less than 0”.",
        "Nothing uses this value. No rule, guarantee, output or other value reads Spare, so it has no effect on any decision.",
    ];
    let division = "This can divide by zero. When Debt is 10 and Income is 0, Ratio cannot be worked out, so the request is \
                    rejected. Add a rule above for that case, or give the formula a value for it with IF.";
    assert_lines(warnings(loans(&[])), &[always[0], always[1], division]);
    assert_lines(warnings(loans(&["income is 0 -> PROMPT_USER"])), &always);
}

#[test]
fn a_reason_that_is_a_choice_is_one_of_its_values() {
    let fields = json!([
        {"path": "tier", "type": "choice", "values": ["x", "y"]},
        {"path": "reasons", "type": "list", "table": "t"},
    ]);
    let line = json!({"id": "l", "when": when(r#"tier is_not "y""#), "set": {"reasons": f("tier")}});
    let tables = json!([{"id": "t", "match": "all", "rules": [line]}]);
    let policy = policy(&[r#"reasons has_any ["y"] -> APPROVE"#], json!({"fields": fields, "tables": tables}));
    assert_eq!(check(&[policy], &Advisories::default(), now()).findings[0].code, Code::ImpossibleRule);
}

#[test]
fn a_score_has_a_range() {
    let found = ranges(&loans(&[]), now());
    assert_eq!(json!(found), json!([{"path": "score", "lowest": -10.0, "highest": 55.0, "exact": true}]));
}

#[test]
fn the_nearest_outcome_is_told_in_the_values_of_the_request() {
    let said = |policy: &CompiledPolicy, request: Value| {
        let suggestions = nearest(policy, request.as_object().unwrap(), clock());
        Vec::from_iter(suggestions.into_iter().map(|one| format!("{} {}", one.phrase, json!(one.request))))
    };
    assert_lines(
        said(&loans(&[]), json!({"debt": 900, "income": 1000, "months": 5})),
        &[r#"Would be approved if Months were at least 6 {"debt":900,"income":1000,"months":6}"#],
    );
    assert_lines(
        said(&loans(&[]), json!({"debt": 440, "income": 1000, "months": 0})),
        &[r#"Would be approved if Debt were at most 430 {"debt":430,"income":1000,"months":0}"#],
    );
    let total = json!({"over": "lines", "take": "sum", "of": f("lines.price")});
    let fields = with_inputs(&[number("x", json!({"add": [total, {"multiply": [f("a"), 3]}]}))]);
    let basket = policy(&["x less_than 100 -> APPROVE"], json!({"fields": fields}));
    assert_lines(
        said(&basket, json!({"a": 50, "lines": [{"price": 30}, {"price": 20}]})),
        &[r#"Would be approved if a were at most 16.66 {"a":16.66,"lines":[{"price":30},{"price":20}]}"#],
    );
}

#[test]
fn suggested_tests_reach_each_line_and_both_sides_of_a_score() {
    let policy = loans(&[]);
    assert_lines(
        suggest_tests(&policy, &[], now()).iter().map(|test| format!("{} → {}", test.name, test.expect.label())),
        &["Rule 1 → Reject", "Rule 1: Score is 40 → Approve", "Score: Line 3 “Old” → Approve"],
    );
    let cases = boundary_cases(&policy, 100, now());
    assert!(cases.iter().all(|case| !case.contains_key("score") && !case.contains_key("ratio")));
    assert!(cases.iter().any(|case| !case.contains_key("income")));
    assert!(cases.iter().any(|case| case.get("months") == Some(&json!(23))));
}

#[test]
fn an_unchanged_formula_is_shared_and_a_changed_one_is_not() {
    let side = |formula: Value, extra: &[Value]| {
        let fields = with_inputs(&[extra, &[number("x", formula)]].concat());
        [policy(&["x at_most 100 -> APPROVE"], json!({"fields": fields}))]
    };
    let curve = |factor| json!({"multiply": [{"power": [f("a"), f("m")]}, f("b"), factor]});
    let equivalent = |old: &[_], new: &[_]| diff(old, new, now()).equivalent;
    assert_eq!(equivalent(&side(curve(2), &[]), &side(curve(2), &[number("y", f("a"))])), Some(true));
    assert_eq!(equivalent(&side(curve(2), &[]), &side(f("y"), &[number("y", curve(2))])), Some(true));
    assert_eq!(equivalent(&side(curve(2), &[]), &side(curve(3), &[])), Some(false));
}

#[test]
fn a_total_over_items_changes_only_where_a_value_that_it_reads_does() {
    let side = |free: i32| {
        let extra = json!({"max": [0, {"subtract": [f("lines.price"), f("free")]}]});
        let fields = with_inputs(&[
            number("free", json!({"if": when("m is 1"), "then": free, "else": 1})),
            number("fee", json!({"over": "lines", "take": "sum", "of": extra})),
        ]);
        [policy(&["m is 1 -> PROMPT_USER", "fee at_most 100 -> APPROVE"], json!({"fields": fields}))]
    };
    assert_eq!(diff(&side(2), &side(3), now()).equivalent, Some(true));
}

#[test]
fn one_row_of_a_long_table_is_found_and_a_harmless_one_is_proved() {
    let side = |changed: usize| {
        let row = |row: usize| {
            let condition = when(&format!("m is {} & n is {}", row / 5, row % 5));
            json!({"id": format!("l{row}"), "when": condition, "set": {"x": if row == 150 { changed } else { row }}})
        };
        let tables = json!([{"id": "t", "match": "first", "rules": (0..300).map(row).collect::<Value>()}]);
        let fields = with_inputs(&[json!({"path": "x", "type": "number", "table": "t"})]);
        [policy(&["x at_most 200 -> APPROVE"], json!({"fields": fields, "tables": tables}))]
    };
    assert_eq!(diff(&side(150), &side(160), now()).equivalent, Some(true));
    let found = diff(&side(150), &side(250), now());
    assert_eq!(
        Vec::from_iter(found.moves.iter().map(|it| json!([it.example["m"], it.example["n"]]))),
        [json!([30, 0])]
    );
}

#[test]
fn a_calculation_reads_the_risk_level_that_the_catalog_sets() {
    let actions = json!([{"id": "pay", "risk_level": "high"}, {"id": "look", "risk_level": "low"}]);
    let catalog = testing::catalog(json!({"actions": actions}));
    let fields = json!([
        {"path": "action.name", "type": "text"},
        {"path": "action.risk_level", "type": "text"},
        number("x", json!({"if": when(r#"action.risk_level is "high""#), "then": 9, "else": 1})),
    ]);
    let never = |action: &str| json!({"id": action, "when": when(&format!("action.name is \"{action}\"")), "never": ["APPROVE"]});
    let policy =
        policy(&["x at_most 5 -> APPROVE"], json!({"fields": fields, "guarantees": [never("pay"), never("look")]}));
    let report = check(&[policy, catalog], &Advisories::default(), now());
    assert_eq!(Vec::from_iter(report.guarantees.iter().map(|it| it.status)), [Proof::Proved, Proof::Broken]);
}
