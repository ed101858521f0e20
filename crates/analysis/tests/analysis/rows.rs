//! How the rows of a diff read.

use std::sync::Arc;

use canvas_analysis::diff;
use findings::ChangeKind::{Decision, Incomplete, NeedsValue};
use messages::Message;
use model::CompiledPolicy;
use serde_json::{Value, json};

use crate::short::{assert_lines, now, plain, policy, when};

#[track_caller]
fn assert_rows(old: Arc<CompiledPolicy>, new: Arc<CompiledPolicy>, expected: &[&str]) {
    let diff = diff(&[old], &[new], now());
    assert!(diff.complete);
    let rows = diff
        .changes
        .iter()
        .map(|row| format!("{}: {} → {}", row.when, row.from.decision.label(), row.to.decision.label()));
    assert_lines(rows, expected);
}

const HOURS: &str =
    r#"now during {"days":["mon","tue","wed","thu","fri"],"from":"09:00","to":"17:00","zone":"Asia/Shanghai"}"#;

fn transfers(limit: u32, more: &[&str]) -> Arc<CompiledPolicy> {
    let employees = format!(r#"role is "employee" & amount at_most {limit} & {HOURS} -> APPROVE"#);
    let managers = r#"role is "manager" & amount at_most 200000 -> APPROVE"#;
    let rules = [&["payee one_of #Blocked -> REJECT", &employees], more, &[managers]].concat();
    policy(&rules, json!({"lists": {"Blocked": ["Shell Co", "Acme"]}, "scope": when(r#"action.name is "transfer""#)}))
}

#[test]
fn a_raised_limit_is_one_row_with_a_natural_example() {
    assert_rows(
        transfers(50_000, &[]),
        transfers(80_000, &[]),
        &["Role is employee and Amount is more than 50,000 and at most 80,000 and Action is transfer and Payee \
             is not in list Blocked and Time is during Mon–Fri 09:00–17:00 Asia/Shanghai: Reject → Approve"],
    );
    let row = diff(&[transfers(50_000, &[])], &[transfers(80_000, &[])], now()).changes.remove(0);
    assert_lines(
        [row.example_sentence],
        &["Role is employee, Amount is 70,000, Action is transfer, Payee is Harbour Logistics and Time is Thu \
             14 May 2026 09:00 UTC+08:00"],
    );
    assert_lines(
        row.phrase.pieces().into_iter().filter(|piece| piece.strong).map(|piece| piece.text),
        &[
            "employee",
            "more than 50,000",
            "at most 80,000",
            "transfer",
            "not in list Blocked",
            "during Mon–Fri 09:00–17:00 Asia/Shanghai",
        ],
    );
}

#[test]
fn a_new_rule_names_the_values_that_it_needs() {
    let added = r#"new is true & role is "manager" | age less_than 18 & role is "manager" -> PROMPT_USER"#;
    let old = transfers(50_000, &[]);
    let new = transfers(50_000, &[added]);
    assert_rows(
        old.clone(),
        new.clone(),
        &[
            "Role is manager and Amount is at most 200,000 and Action is transfer and Payee is not in list \
             Blocked and (New is yes or Age is less than 18): Approve → Ask a person",
            "Role is manager and Amount is more than 200,000 and Action is transfer and Payee is not in list \
             Blocked and (New is yes or Age is less than 18): Reject → Ask a person",
            "Role is manager and Amount is at most 200,000 and New is missing or unreadable and Age is at least \
             18 or missing or unreadable and Action is transfer and Payee is not in list Blocked: Approve → \
             Reject",
            "Role is manager and Amount is at most 200,000 and New is no and Age is missing or unreadable and \
             Action is transfer and Payee is not in list Blocked: Approve → Reject",
            "Role is manager and Amount is missing or unreadable and Action is transfer and Payee is not in list \
             Blocked, unless New is no or missing or unreadable and Age is at least 18 or missing or unreadable: \
             Reject → Ask a person",
        ],
    );
    let kinds: Vec<_> = diff(&[old], &[new], now()).changes.iter().map(|row| row.kind).collect();
    assert_eq!(kinds, [Decision, Decision, NeedsValue, NeedsValue, Incomplete]);
}

#[test]
fn earlier_rules_are_exceptions_and_later_ones_do_not_split_a_row() {
    let side = |limit| {
        let limit = format!("amount at_most {limit} -> APPROVE");
        let earlier = [r#"new is true & role is "auditor" -> REJECT"#, "age less_than 21 & risk at_least 4 -> REJECT"];
        plain(&[earlier[0], earlier[1], &limit, "risk is 1 -> REJECT", "new is false -> REJECT"])
    };
    assert_rows(
        side(100),
        side(500),
        &["Amount is more than 100 and at most 500 and (Age is at least 21 or Risk is less than 4), unless Role \
             is auditor and New is yes: Reject → Approve"],
    );
    assert_rows(
        side(500),
        side(100),
        &["Amount is more than 100 and at most 500 and (Age is at least 21 or Risk is less than 4), unless Role \
             is auditor and New is yes: Approve → Reject"],
    );
}

#[test]
fn separate_edits_are_separate_rows() {
    let side = |employee, manager| {
        let rule = |role, limit| format!(r#"role is "{role}" & amount at_most {limit} -> APPROVE"#);
        plain(&[&rule("employee", employee), &rule("manager", manager)])
    };
    assert_rows(
        side(100, 1000),
        side(200, 2000),
        &[
            "Role is employee and Amount is more than 100 and at most 200: Reject → Approve",
            "Role is manager and Amount is more than 1,000 and at most 2,000: Reject → Approve",
        ],
    );
    assert_rows(
        side(100, 100),
        side(200, 200),
        &["Role is one of employee, manager and Amount is more than 100 and at most 200: Reject → Approve"],
    );
}

#[test]
fn rules_are_not_merged_into_a_puzzle() {
    let rows = diff(&[], &[transfers(50_000, &[])], now()).changes;
    assert_eq!(rows.iter().map(|row| row.when.text().contains('(')).collect::<Vec<_>>(), [false, false]);
}

#[test]
fn an_exception_does_not_hide_an_unreadable_value() {
    let rest = "always -> APPROVE";
    let new = plain(&["age is_missing | amount is_not 30 -> REJECT", rest]);
    assert_rows(plain(&[rest]), new, &["Every request, unless Amount is 30 and Age is readable: Approve → Reject"]);
}

#[test]
fn list_entries_are_named() {
    let side =
        |entries: Vec<String>| policy(&["payee none_of #Blocked -> APPROVE"], json!({"lists": {"Blocked": entries}}));
    let entries = |count| (0..count).map(|number| format!("p{number:03}")).collect();
    assert_rows(side(entries(100)), side(entries(102)), &["Payee is one of p100, p101: Approve → Reject"]);
    assert_rows(
        side(entries(150)),
        side(entries(100)),
        &["Payee is one of p100, p101, p102, p103, p104, p105, p106, p107, p108, p109, p110, p111 and 38 more: \
             Reject → Approve"],
    );
}

#[test]
fn every_kind_of_test_has_words() {
    let added = |condition: &str| [plain(&[]), plain(&[&format!("{condition} -> APPROVE")])];
    let said = [
        "amount at_most @limit",
        r#"payee starts_with "Dr" & !payee ends_with "Ltd""#,
        r#"payee contains_any ["bank", "trust"]"#,
        r#"!payee contains "casino""#,
        r#"tags has_all ["a", "b"] & tags has_none ["c"]"#,
        r#"tags has_any ["a", "b"]"#,
        r#"tags only ["a", "b"]"#,
        r#"due between ["2026-01-01", "2026-03-31"]"#,
        "age none_of [3, 5]",
        "age less_than 18 | age at_least 65 | age is_missing",
        r#"now at_least "2027-01-01T00:00:00Z""#,
    ];
    let rows = said.into_iter().map(added).flat_map(|[old, new]| diff(&[old], &[new], now()).changes);
    assert_lines(
        rows.map(|row| format!("{} ({})", row.when, row.example_sentence)),
        &[
            "Amount is at most Limit (Amount is 10 and Limit is 10)",
            "Payee does not end with Ltd and starts with Dr (Payee is Drexample)",
            "Payee contains any of bank, trust (Payee is bank)",
            "Payee does not contain casino (Payee is Harbour Logistics)",
            "Tags has a and has b and does not have c (Tags is a, b)",
            "Tags has a or Tags has b (Tags is a)",
            "Tags has only a, b (Tags is empty)",
            "Due is between 1 Jan 2026 and 31 Mar 2026 (Due is 31 Mar 2026)",
            "Age is none of 3; 5 (Age is 2)",
            "Age is less than 18 or at least 65 or missing (Age is 10)",
            "Time is at or after Fri 1 Jan 2027 00:00 UTC (Time is Fri 1 Jan 2027 00:00 UTC)",
        ],
    );
}

#[test]
fn a_changed_declaration_shows_in_what_it_decides() {
    let side = |field: &Value, rule: &str| policy(&[rule], json!({"fields": [field]}));
    let rows = |fields: [Value; 2], rules: [&str; 2]| {
        diff(&[side(&fields[0], rules[0])], &[side(&fields[1], rules[1])], now()).changes
    };
    let (number, limit) = (json!({"path": "x", "type": "number"}), ["x at_most 100 -> APPROVE"; 2]);
    let text = json!({"path": "x", "type": "text"});
    let cases = [
        rows([number.clone(), json!({"path": "x", "type": "number", "if_missing": 0})], limit),
        rows([number.clone(), json!({"path": "x", "type": "number", "min": 0})], limit),
        rows([number.clone(), json!({"path": "x", "type": "integer"})], limit),
        rows([number.clone(), text.clone()], [limit[0], "x is_present -> APPROVE"]),
        rows([number, json!({"path": "x.cents", "type": "number"})], [limit[0], "x.cents at_most 100 -> APPROVE"]),
        rows(
            [text.clone(), json!({"path": "x", "type": "text", "ignore_case": true})],
            [r#"x is "pay" -> APPROVE"#; 2],
        ),
        rows([text, json!({"path": "x", "type": "text", "ignore_case": true})], [r#"x contains "pay" -> APPROVE"#; 2]),
    ];
    let said = |row: findings::Change| format!("{}: {} {}", row.when, row.to.decision.participle(), json!(row.example));
    assert_lines(
        cases.map(|rows| Message::and(rows.into_iter().map(said).map(Message::verbatim))),
        &[
            "x is missing: approved {}",
            r#"x is less than 0: rejected {"x":-10}"#,
            r#"x is less than 100 and not a whole number: rejected {"x":29.5}"#,
            r#"x is text: approved {"x":"example"} and x is at most 100 and not text: rejected {"x":50}"#,
            r#"x is at most 100: rejected {"x":50} and x.cents is at most 100: approved {"x":{"cents":50}}"#,
            r#"x is not pay and is “pay” in any letter case: approved {"x":"Pay"}"#,
            r#"x contains pay in any letter case and does not contain pay: approved {"x":"PAY"}"#,
        ],
    );
}

#[test]
fn the_fingerprint_follows_the_rows_and_nothing_else() {
    let fingerprint = |others: &[Arc<CompiledPolicy>], now| {
        diff(&[others, &[transfers(50_000, &[])]].concat(), &[others, &[transfers(80_000, &[])]].concat(), now)
            .fingerprint
    };
    let other = |action, rule| {
        let amount = json!({"path": "amount", "label": "Sum", "type": "number", "min": 1, "max": 60000});
        let fields = json!([amount, {"path": "action.name", "type": "text"}]);
        let scope = when(&format!("action.name is \"{action}\""));
        [policy(&[rule], json!({"key": "other", "priority": 90, "fields": fields, "scope": scope, "otherwise": null}))]
    };
    let alone = fingerprint(&[], now());
    assert_eq!(fingerprint(&[], "2031-07-05T01:00:00Z".parse().unwrap()), alone);
    assert_eq!(fingerprint(&other("refund", "amount more_than 55000 -> REJECT"), now()), alone);
    assert_ne!(fingerprint(&other("transfer", "amount more_than 55000 -> REJECT"), now()), alone);
}
