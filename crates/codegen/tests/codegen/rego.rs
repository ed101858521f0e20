use std::collections::HashSet;

use canvas_codegen::rego;
use serde_json::{Value, json};
use testing::{AWKWARD, policy, rule, test};

#[test]
fn a_plain_policy() {
    let manager =
        json!({"all": [test("user.role", "is", "manager"), test("action.params.amount", "at_most", 200_000.0)]});
    let module = rego::policy(&policy(json!({
        "key": "finance/transfer-limit", "name": "Transfer limits", "priority": 85,
        "fields": [
            {"path": "action.name", "label": "Action", "type": "text"},
            {"path": "user.role", "label": "Role", "type": "choice", "values": ["employee", "manager"]},
            {"path": "action.params.amount", "label": "Amount", "type": "number", "min": 0},
            {"path": "unused", "type": "boolean"},
        ],
        "scope": test("action.name", "is", "transfer_funds"),
        "rules": [
            {"id": "manager", "name": "Managers up to 200,000", "when": manager, "then": {"outcome": "APPROVE"}},
            rule("small", test("action.params.amount", "between", json!([0.01, 500])), "APPROVE"),
        ],
        "otherwise": {"outcome": "PROMPT_USER", "message": "Above your limit", "outputs": {"queue": "finance"}},
    })));
    insta::assert_snapshot!(module);
}

#[test]
fn groups_lists_times_and_second_fields() {
    let nights = json!({"days": ["fri", "sat"], "from": "22:00", "to": "06:00", "zone": "Asia/Shanghai"});
    let risky = json!({"any": [test("now", "during", nights), {"not": test("tags", "has_any", json!(["Known"]))}]});
    let module = rego::policy(&policy(json!({
        "key": "payees", "description": "Who may be paid, and when.", "valid_from": "2026-01-01T00:00:00+08:00",
        "fields": [
            {"path": "payee", "label": "收款人", "type": "text", "ignore_case": true},
            {"path": "payer", "type": "text"},
            {"path": "tags", "type": "list", "if_missing": []},
        ],
        "lists": {"blocked": (0..1000).map(|number| format!("payee {number}")).collect::<Vec<_>>()},
        "scope": test("payee", "is_present", ()),
        "rules": [
            rule("blocked", json!({"field": "payee", "op": "one_of", "list": "blocked"}), "REJECT"),
            rule("risky", json!({"all": [{"field": "payee", "op": "is_not", "other": "payer"}, risky]}), "PROMPT_USER"),
        ],
        "otherwise": null,
    })));
    insta::assert_snapshot!(module);
}

#[test]
fn awkward_text_stays_in_its_comment_or_string() {
    let rules =
        AWKWARD.map(|text| json!({"id": text, "name": text, "when": {"all": []}, "then": {"outcome": "REJECT"}}));
    let module = rego::policy(&policy(json!({"rules": rules})));
    insta::assert_snapshot!(module);
}

#[test]
fn inserting_a_rule_changes_only_the_lines_around_it() {
    let rules: Vec<_> =
        (0..1000).map(|number| rule(&format!("r{number}"), test("x", "is", number), "APPROVE")).collect();
    let module =
        |rules: &[Value]| rego::policy(&policy(json!({"fields": [{"path": "x", "type": "number"}], "rules": rules})));
    let before = module(&rules);
    let before: HashSet<_> = before.split("\n\n").collect();
    for place in [0, 1, 500, 1000] {
        let mut edited = rules.clone();
        edited.insert(place, rule("new", test("x", "is", -1), "REJECT"));
        let changed = module(&edited).split("\n\n").filter(|paragraph| !before.contains(paragraph)).count();
        // At the start of a chain, it also renames that chain and makes the old first rule an `else`.
        assert_eq!(changed, if place == 0 { 3 } else { 1 }, "at {place}");
    }
}

#[test]
fn formulas_tables_and_items() {
    let field = |path| json!({"field": path});
    let line = json!([{"path": "balance", "label": "Balance", "type": "number"}, {"path": "open", "type": "boolean"}]);
    let debt =
        json!({"over": "loans", "take": "sum", "of": field("loans.balance"), "where": test("loans.open", "is", true)});
    let row = |id, when, set| json!({"id": id, "when": when, "set": set});
    let module = rego::policy(&policy(json!({
        "key": "credit",
        "fields": [
            {"path": "loans", "label": "Loans", "type": "items", "fields": line},
            {"path": "income", "label": "Income", "type": "number"},
            {"path": "debt", "label": "Debt", "type": "number", "formula": debt},
            {"path": "ratio", "label": "Debt to income", "type": "number", "formula": {"divide": [field("debt"), field("income")]}},
            {"path": "score", "label": "Score", "type": "integer", "table": "risk"},
            {"path": "reasons", "label": "Reasons", "type": "list", "table": "risk", "order": {"by": "score"}, "at_most": 2},
            {"path": "rate", "label": "Rate", "type": "number", "table": "rates"},
        ],
        "tables": [
            {"id": "risk", "match": "all", "rules": [
                row("debt", test("ratio", "more_than", 0.43), json!({"score": 40, "reasons": "High debt"})),
                row("income", test("income", "less_than", 2000), json!({"score": 15, "reasons": "Low income"})),
            ]},
            {"id": "rates", "match": "first", "rules": [row("best", test("score", "is", 0), json!({"rate": 0.05}))],
             "otherwise": {"rate": 0.09}},
        ],
        "rules": [{"id": "risky", "when": test("score", "at_least", 50),
                   "then": {"outcome": "REJECT", "formulas": {"why": field("reasons")}}}],
        "otherwise": {"outcome": "APPROVE", "message": "Your rate is {rate}", "message_values": {"rate": field("rate")}},
    })));
    insta::assert_snapshot!(module);
}
