//! Seeded policies of the shapes that large ones have, and for two of them the same rules in Rego.

use fastrand::Rng;
use serde_json::{Value, json};
use testing::{document, rule, test};

const ROLES: [&str; 5] = ["employee", "manager", "auditor", "contractor", "admin"];
const OUTCOMES: [&str; 3] = ["APPROVE", "REJECT", "PROMPT_USER"];
const MAX_AMOUNT: usize = 1_000_000;
const RULES_PER_ACTION: usize = 20;

/// With `routed` every rule names one action. Without it no rule has an equality test.
pub fn limits(count: usize, routed: bool) -> (Value, String) {
    let mut rng = Rng::with_seed(1);
    let actions = if routed { count / RULES_PER_ACTION } else { 1 };
    let width = if routed { MAX_AMOUNT / 4 } else { MAX_AMOUNT * 5 / count };
    let (mut rules, mut chains) = (Vec::new(), vec![Vec::new(); actions]);
    for number in 0..count {
        let action = rng.usize(..actions);
        let low = rng.usize(..MAX_AMOUNT - width);
        let role_count = rng.usize(2..=4);
        let roles = rng.choose_multiple(ROLES, role_count);
        let high = low + width;
        let risk = rng.u8(2..=5);
        let tenure = [0, 30, 90, 365][rng.usize(..4)];
        let outcome = OUTCOMES[rng.usize(..3)];
        let tests = routed.then(|| test("action.name", "is", format!("action_{action}"))).into_iter().chain([
            test("user.role", "one_of", roles.clone()),
            test("action.params.amount", "between", [low, high]),
            test("action.risk_level", "at_most", risk),
            test("user.tenure_days", "at_least", tenure),
        ]);
        rules.push(rule(&format!("r{number}"), json!({"all": tests.collect::<Value>()}), outcome));
        chains[action].push(format!(
            ":= {{\"decision\": \"{outcome}\", \"rule_id\": \"r{number}\"}} if {{\n\
             input.action.params.amount >= {low}\ninput.action.params.amount <= {high}\n\
             input.user.role in {{\"{}\"}}\ninput.action.risk_level <= {risk}\ninput.user.tenure_days >= {tenure}\n}}",
            roles.join("\", \""),
        ));
    }
    let fields = json!([
        {"path": "action.name", "type": "text"},
        {"path": "user.role", "type": "choice", "values": ROLES},
        {"path": "action.params.amount", "type": "number", "min": 0},
        {"path": "action.risk_level", "type": "integer", "min": 1, "max": 5},
        {"path": "user.tenure_days", "type": "integer", "min": 0},
    ]);
    (document(json!({"fields": fields, "rules": rules})), rego(&chains))
}

/// One `else` chain for each action.
fn rego(chains: &[Vec<String>]) -> String {
    let chains = || chains.iter().enumerate().filter(|(_, chain)| !chain.is_empty());
    let routes =
        chains().map(|(action, _)| format!(":= for_{action} if {{\ninput.action.name == \"action_{action}\"\n}}"));
    let rules: String = chains().map(|(action, chain)| format!("for_{action} {}\n", chain.join(" else "))).collect();
    format!("package bench\n\ndecision {}\n{rules}", routes.collect::<Vec<_>>().join(" else "))
}

/// Each rule tests a few of many fields, so nearly any two rules overlap.
pub fn wide(count: usize, field_count: usize) -> Value {
    let mut rng = Rng::with_seed(1);
    let field = |index: usize| match index % 3 {
        0 => json!({"path": format!("f{index}"), "type": "boolean"}),
        1 => json!({"path": format!("f{index}"), "type": "choice", "values": ROLES}),
        _ => json!({"path": format!("f{index}"), "type": "integer", "min": 0, "max": 100}),
    };
    let rules = (0..count).map(|number| {
        let test_count = rng.usize(3..=5);
        let tests = rng.choose_multiple(0..field_count, test_count).into_iter().map(|index| {
            let path = format!("f{index}");
            match index % 3 {
                0 => test(&path, "is", rng.bool()),
                1 => test(&path, "one_of", rng.choose_multiple(ROLES, 2)),
                _ => test(&path, ["at_most", "more_than"][rng.usize(..2)], rng.u8(10..90)),
            }
        });
        rule(&format!("r{number}"), json!({"all": tests.collect::<Value>()}), OUTCOMES[rng.usize(..3)])
    });
    document(json!({"fields": (0..field_count).map(field).collect::<Value>(), "rules": rules.collect::<Value>()}))
}

/// A row for every combination of four fields' values, so the proof that there is no gap needs every rule.
pub fn grid(values: usize) -> Value {
    let rules = (0..values.pow(4)).map(|row| {
        let tests = (0..4).map(|column| test(&format!("f{column}"), "is", row / values.pow(column) % values));
        rule(&format!("r{row}"), json!({"all": tests.collect::<Value>()}), ["APPROVE", "PROMPT_USER"][row % 2])
    });
    let fields =
        (0..4).map(|column| json!({"path": format!("f{column}"), "type": "integer", "min": 0, "max": values - 1}));
    document(json!({"fields": fields.collect::<Value>(), "rules": rules.collect::<Value>()}))
}

/// The tests of 40 bands over 15 fields, each with its points.
fn bands() -> (Value, Vec<(Value, i32)>) {
    let mut rng = Rng::with_seed(1);
    let field = |index: usize| match index % 3 {
        0 => json!({"path": format!("f{index}"), "type": "choice", "values": ROLES}),
        1 => json!({"path": format!("f{index}"), "type": "integer", "min": 0, "max": 100}),
        _ => json!({"path": format!("f{index}"), "type": "number", "min": 0}),
    };
    let band = |number: usize| {
        let (index, band) = (number % 15, number / 15);
        let path = format!("f{index}");
        let when = match index % 3 {
            0 => test(&path, "is", ROLES[band]),
            _ => test(&path, "between", [30 * band, 30 * band + 19]),
        };
        (when, if number == 0 { 600 } else { rng.i32(-10..40) })
    };
    ((0..15).map(field).collect(), (0..40).map(band).collect())
}

fn guarantee() -> Value {
    json!([{"id": "g", "when": test("f0", "is", ROLES[0]), "never": ["APPROVE"]}])
}

/// A scorecard of 40 lines over 15 fields, with a guarantee whose proof needs the lowest score of all the others.
pub fn scorecard() -> Value {
    let (mut fields, bands) = bands();
    let lines = bands.into_iter().zip(0..).map(|((when, points), number)| {
        json!({"id": format!("l{number}"), "when": when, "set": {"score": points, "reasons": format!("Reason {number}")}})
    });
    let results = [("score", "integer"), ("reasons", "list")];
    let results = results.map(|(path, kind)| json!({"path": path, "type": kind, "table": "risk"}));
    fields.as_array_mut().expect("fields").extend(results);
    let mut refusal = rule("high", test("score", "at_least", 300), "REJECT");
    refusal["then"]["formulas"] = json!({"why": {"field": "reasons"}});
    document(json!({
        "fields": fields,
        "tables": [{"id": "risk", "match": "all", "rules": lines.collect::<Value>()}],
        "rules": [refusal, rule("middle", test("score", "at_least", 200), "PROMPT_USER")],
        "otherwise": {"outcome": "APPROVE"},
        "guarantees": guarantee(),
    }))
}

/// The lines of [`scorecard`] as 40 plain rules, with the same guarantee.
pub fn scorecard_as_rules() -> Value {
    let (fields, bands) = bands();
    let rules = bands
        .into_iter()
        .zip(0..)
        .map(|((when, _), number)| rule(&format!("r{number}"), when, OUTCOMES[(number + 1) % 3]));
    document(json!({"fields": fields, "rules": rules.collect::<Value>(), "guarantees": guarantee()}))
}

/// A limit that is looked up by product and by role in a table of `count` rows, each with a value of its own.
pub fn lookup(count: usize) -> Value {
    let rows = (0..count).map(|row| {
        let tests =
            [test("product", "is", format!("p{}", row / ROLES.len())), test("role", "is", ROLES[row % ROLES.len()])];
        json!({"id": format!("l{row}"), "when": {"all": tests}, "set": {"limit": 100 + row * 7 % count}})
    });
    document(json!({
        "fields": [
            {"path": "product", "type": "text"},
            {"path": "role", "type": "choice", "values": ROLES},
            {"path": "amount", "type": "number", "min": 0},
            {"path": "limit", "type": "number", "table": "limits"},
        ],
        "tables": [{"id": "limits", "match": "first", "rules": rows.collect::<Value>()}],
        "rules": [
            rule("unlisted", json!({"field": "limit", "op": "is_missing"}), "PROMPT_USER"),
            rule("within", json!({"field": "amount", "op": "at_most", "other": "limit"}), "APPROVE"),
        ],
        "guarantees": [{"id": "g", "when": test("amount", "more_than", 100 + count), "never": ["APPROVE"]}],
    }))
}

/// Rules of the routed shape, below one that rejects the payees on a list.
pub fn blocking(entries: usize) -> Value {
    let (mut policy, _) = limits(100, true);
    let blocked = rule("blocked", json!({"field": "payee", "op": "one_of", "list": "blocked"}), "REJECT");
    policy["lists"] = json!({"blocked": (0..entries).map(|entry| format!("payee-{entry}")).collect::<Value>()});
    policy["fields"].as_array_mut().expect("fields").push(json!({"path": "payee", "type": "text"}));
    policy["rules"].as_array_mut().expect("rules").insert(0, blocked);
    policy
}
