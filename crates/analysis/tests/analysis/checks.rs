//! How findings read, and the operators that brute force cannot cover.

use std::sync::Arc;

use canvas_analysis::check;
use findings::{Advisories, Code, Finding};
use model::CompiledPolicy;
use serde_json::json;

use crate::short::{assert_lines, now, plain, policy, when};

fn findings(policies: &[Arc<CompiledPolicy>]) -> Vec<Finding> {
    check(policies, &Advisories::default(), now()).findings
}

#[track_caller]
fn assert_says(policies: &[Arc<CompiledPolicy>], expected: &[&str]) {
    let line = |finding: Finding| {
        let fixes = finding.fixes.iter().map(|fix| format!(" [{}{}]", fix.label, if fix.safe { ", safe" } else { "" }));
        format!("{} {}{}", finding.title, finding.message, fixes.collect::<String>())
    };
    assert_lines(findings(policies).into_iter().map(line), expected);
}

/// The codes that the last of these rules gets, in a policy that abstains otherwise.
fn codes(conditions: &[&str]) -> Vec<Code> {
    let rules: Vec<_> = conditions.iter().map(|condition| format!("{condition} -> APPROVE")).collect();
    let policy = policy(&rules.iter().map(String::as_str).collect::<Vec<_>>(), json!({"otherwise": null}));
    let is_last =
        |finding: &Finding| finding.subject == Some(format!("r{}", rules.len())) || finding.code == Code::NotProven;
    findings(&[policy]).into_iter().filter(is_last).map(|finding| finding.code).collect()
}

#[test]
fn findings_about_rules_read_well() {
    let rules = [
        r#"role is "manager" & amount at_most 10 -> APPROVE"#,
        r#"role is "manager" & amount at_most 200000 -> APPROVE"#,
        r#"role is "manager" & amount between [500, 100000] -> PROMPT_USER"#,
        r#"role is "employee" & amount less_than 0 -> APPROVE"#,
        "amount at_most 50000 -> PROMPT_USER",
    ];
    let policy = plain(&rules);
    assert_says(
        std::slice::from_ref(&policy),
        &[
            "This rule can never decide. Rule 2 takes all its requests, for example when Role is manager and \
             Amount is 1,000. [Move above rule 2] [Delete this rule, safe]",
            "This rule can never be true. There is no request where Amount is less than 0. [Delete this rule, \
             safe]",
            "This rule changes nothing. Without it, its requests would get the same result, for example from rule \
             2. [Delete this rule, safe]",
            "A more lenient rule takes some of this rule's requests. Rule 2 comes first. For example, when Role is \
             manager and Amount is 1,000, the request is approved by rule 2. [Move above rule 2]",
            "Some requests match no rule. They are rejected by Otherwise. That happens, for example, when Role is \
             one of auditor, employee and Amount is more than 50,000. [Add a rule for this gap]",
        ],
    );
    assert_eq!(findings(&[policy])[1].condition, Some(vec![1]));
}

#[test]
fn findings_between_policies_read_well() {
    let guarantees = json!([{"id": "cap", "never": ["APPROVE"], "when": when("amount more_than 1000")}]);
    let base = json!({"key": "base", "name": "Limits", "otherwise": null, "guarantees": guarantees});
    let base = policy(&[r#"role is "manager" & amount at_most 500 -> PROMPT_USER"#], base);
    let vip = |rule| policy(&[rule], json!({"key": "vip", "name": "VIP", "priority": 90, "otherwise": null}));
    assert_says(
        &[base.clone(), vip(r#"role is "manager" & amount at_most 1000.01 -> APPROVE"#)],
        &[
            "This guarantee is broken. When Role is manager and Amount is 1,000.01, the request is approved by \
             rule 1 of “VIP”.",
            "Another policy always prevails over this rule. For example, when Role is manager and Amount is 300, \
             the request is approved by “VIP”.",
        ],
    );
    assert_says(
        &[base, vip("amount is_missing -> APPROVE")],
        &["This guarantee is broken. When Amount is missing, the request is approved by rule 1 of “VIP”. A \
             value that the guarantee cannot read does not excuse it."],
    );
}

#[test]
fn both_policies_hear_of_a_field_conflict() {
    let reads =
        |key, path, kind| policy(&[], json!({"key": key, "otherwise": null, "fields": [{"path": path, "type": kind}]}));
    let number = reads("a", "x", "number");
    assert_says(&[number.clone(), reads("b", "x", "integer"), reads("c", "xy", "text")], &[]);
    assert_says(
        &[number.clone(), reads("b", "x", "text")],
        &[
            "Policies disagree about this field. This policy reads x as number, but “b” reads it as text.",
            "Policies disagree about this field. This policy reads x as text, but “a” reads it as number.",
        ],
    );
    assert_says(
        &[number, reads("b", "x.cents", "number")],
        &[
            "Policies disagree about this field. This policy reads x as number, but “b” reads x.cents as number.",
            "Policies disagree about this field. This policy reads x.cents as number, but “a” reads x as number.",
        ],
    );
}

#[test]
fn searches_in_text_are_settled() {
    assert_eq!(codes(&[r#"payee contains "bank""#, r#"payee contains "banker""#]), [Code::ShadowedRule]);
    assert_eq!(codes(&[r#"payee contains "bank""#, r#"payee starts_with "The bank""#]), [Code::ShadowedRule]);
    assert_eq!(
        codes(&[r#"payee contains_any ["a", "b"]"#, r#"payee contains_any ["ax", "xb"]"#]),
        [Code::ShadowedRule]
    );
    assert_eq!(codes(&[r#"payee ends_with ".com""#, r#"payee is "x.com""#]), [Code::ShadowedRule]);
    assert_eq!(codes(&[r#"payee starts_with "a" & payee starts_with "b""#]), [Code::ImpossibleRule]);
    assert_eq!(codes(&[r#"payee contains "ab""#, r#"payee starts_with "a" & payee ends_with "b""#]), []);
    assert_eq!(codes(&[r#"payee is "ab" | payee contains " ""#, r#"payee contains "a" & payee contains "b""#]), []);
}

#[test]
fn comparisons_between_fields_are_settled() {
    assert_eq!(codes(&["amount at_most @limit", "limit more_than @amount"]), [Code::ShadowedRule]);
    assert_eq!(codes(&["amount more_than 10 & limit less_than 5 & amount at_most @limit"]), [Code::ImpossibleRule]);
    assert_eq!(
        codes(&["amount less_than @limit & limit less_than @age & age less_than @amount"]),
        [Code::ImpossibleRule]
    );
    assert_eq!(codes(&["risk less_than @age & age less_than 2"]), [Code::ImpossibleRule]);
    assert_eq!(codes(&["risk less_than @amount & amount less_than @limit & limit less_than 2"]), []);
    assert_eq!(
        codes(&[r#"payee is @role & payee none_of ["employee", "manager", "auditor"]"#]),
        [Code::ImpossibleRule]
    );
    assert_eq!(codes(&[r#"payee is @action.name & payee starts_with "a""#]), []);
}

#[test]
fn hours_are_settled_across_zones_and_their_changes() {
    let during = |from, to, zone| format!("now during {}", json!({"from": from, "to": to, "zone": zone}));
    let day = during("09:00", "17:00", "Europe/London");
    let night = during("17:00", "09:00", "Europe/London");
    assert_eq!(codes(&[&format!("{day} & {night}")]), [Code::ImpossibleRule]);
    assert_eq!(codes(&[&day, &night, "always"]), [Code::ShadowedRule]);

    // New York is four hours behind London only for the few weeks in which just one of them has summer time.
    let both =
        format!("{} & {}", during("09:00", "10:00", "America/New_York"), during("13:00", "14:00", "Europe/London"));
    let within = |from, until| format!(r#"{both} & now between ["{from}T00:00:00Z", "{until}T00:00:00Z"]"#);
    assert_eq!(codes(&[&within("2026-01-01", "2026-10-01")]), []);
    assert_eq!(codes(&[&within("2026-04-01", "2026-10-01")]), [Code::ImpossibleRule]);
}

#[test]
fn the_ends_of_each_type_are_exact() {
    assert_eq!(codes(&["limit more_than 999999999999999"]), []);
    assert_eq!(codes(&["age more_than 999999999999999"]), [Code::ImpossibleRule]);
    assert_eq!(codes(&["limit more_than 0.1 & limit less_than 0.100000000000001"]), []);
    assert_eq!(codes(&[r#"due less_than "0001-01-01""#]), [Code::ImpossibleRule]);
    assert_eq!(codes(&[r#"now less_than "1700-01-01T00:00:00Z""#]), []);
    assert_eq!(codes(&[r#"now less_than "1700-01-01T00:00:00+23:59""#]), [Code::ImpossibleRule]);
}

#[test]
fn an_example_names_a_time_only_where_it_matters() {
    let example = |more| json!(findings(&[policy(&["amount at_most 500 -> APPROVE"], more)])[0].example);
    assert_eq!(example(json!({})), json!({"amount": 1000}));
    assert_eq!(
        example(json!({"valid_from": "2026-01-01T00:00:00Z"})),
        json!({"amount": 1000, "now": "2026-05-13T10:00:00Z"})
    );
}

#[test]
fn a_test_names_what_decided_it() {
    let case = |name, input| json!({"name": name, "input": input, "expect": "PROMPT_USER"});
    let tests = [
        case("small", json!({"amount": 5})),
        case("middle", json!({"amount": 50})),
        case("large", json!({"amount": 500})),
        case("huge", json!({"amount": 5000})),
        case("blank", json!({})),
    ];
    let own = policy(&["amount at_most 10 -> APPROVE", "amount at_most 100 -> PROMPT_USER"], json!({"tests": tests}));
    let cap = json!({"key": "cap", "name": "Cap", "priority": 90, "otherwise": null});
    let cap = policy(&["amount is_present & amount more_than 1000 -> REJECT"], cap);
    let report = check(&[own, cap], &Advisories::default(), now());
    assert_lines(
        report.tests.iter().map(|test| &test.decided_by),
        &[
            "Rule 1 “r1” decided it.",
            "Rule 2 “r2” decided it.",
            "No rule matched, so Otherwise decided it.",
            "Rule 1 “r1” of “Cap” decided it.",
            "Rule 1 “r1” rejected it because a value was missing or unreadable: Amount.",
        ],
    );
    let failing: Vec<_> = report.findings.iter().filter(|finding| finding.code == Code::FailingTest).collect();
    assert_eq!(
        failing[0].message.text(),
        "“small” should be sent to a person, but it is approved. Rule 1 “r1” decided it."
    );
    assert_eq!(json!(Vec::from_iter(failing.iter().map(|finding| &finding.related))), json!([["r1"], [], [], ["r1"]]));
}
