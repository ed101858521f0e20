//! What is shown without being asked for, what can be accepted, and the checks of validity and rate limits.

use std::sync::Arc;

use canvas_analysis::{check, check_change};
use findings::{Advisories, Code, Finding};
use model::CompiledPolicy;
use serde_json::{Value, json};

use crate::short::{assert_lines, edited, now, plain, policy, when};

fn findings(policies: &[Arc<CompiledPolicy>]) -> Vec<Finding> {
    check(policies, &Advisories::built_in(), now()).findings
}

fn shown(policy: Arc<CompiledPolicy>) -> Vec<Finding> {
    findings(&[policy]).into_iter().filter(Finding::needs_attention).collect()
}

fn codes(findings: &[Finding]) -> Vec<Code> {
    findings.iter().map(|finding| finding.code).collect()
}

#[test]
fn an_overlap_is_shown_only_below_a_more_lenient_rule() {
    assert_eq!(shown(plain(&["new is true -> REJECT", "amount at_most 5 -> APPROVE"])), []);
    assert_eq!(shown(plain(&["amount at_most 5 -> APPROVE", "always -> PROMPT_USER"])), []);
    assert_eq!(shown(plain(&["amount at_most 5 & new is false -> APPROVE", "amount at_most 9 -> PROMPT_USER"])), []);

    let policy = plain(&["risk is 5 -> REJECT", "amount at_most 5 -> APPROVE", "new is true -> PROMPT_USER"]);
    let [overlap] = &shown(policy.clone())[..] else { panic!("one finding") };
    assert_eq!(json!([overlap.related, overlap.more_lenient]), json!([["r1", "r2"], ["r2"]]));
    assert!(overlap.message.text().ends_with("the request is approved by rule 2."), "{}", overlap.message);
    assert_eq!(shown(edited(&policy, &overlap.fixes[0])), []);

    let between = plain(&["amount at_most 5 -> APPROVE", "risk is 5 -> REJECT", "new is true -> PROMPT_USER"]);
    let overlaps = shown(between).into_iter().filter(|finding| finding.code == Code::Overlap);
    assert_eq!(Vec::from_iter(overlaps.map(|overlap| overlap.fixes.len())), [1, 0]);
}

fn accepting(rules: &[&str], accepted: Value) -> Arc<CompiledPolicy> {
    policy(rules, json!({"otherwise": {"outcome": "APPROVE"}, "accepted_warnings": accepted}))
}

fn deny_list() -> Value {
    json!([{"code": "advisory", "advisory": "otherwise-approve", "reason": "It is a deny list"}])
}

#[test]
fn an_accepted_warning_is_still_listed_and_an_error_cannot_be_accepted() {
    let rules = ["new is true -> REJECT"];
    assert_eq!(codes(&shown(accepting(&rules, json!([])))), [Code::Advisory]);
    assert_eq!(shown(accepting(&rules, deny_list())), []);
    assert_lines(
        findings(&[accepting(&rules, deny_list())]).into_iter().filter_map(|it| it.accepted),
        &["It is a deny list"],
    );

    let excuse = json!([{"code": "impossible-rule", "subject": "r1", "reason": "No matter"}]);
    assert_eq!(codes(&shown(accepting(&["amount less_than 0 -> REJECT"], excuse)))[0], Code::ImpossibleRule);
}

#[test]
fn a_review_tells_new_warnings_from_old_ones() {
    let brought = |old: Arc<CompiledPolicy>, new: Arc<CompiledPolicy>| {
        let report = check_change(&[old], &new.source.key, Some(&new), &Advisories::built_in(), now());
        let new = report.findings.into_iter().filter(|finding| finding.is_notable() && !finding.inherited);
        Vec::from_iter(new.filter_map(|finding| finding.advisory))
    };
    let version = |rule, accepted| accepting(&["new is true -> REJECT", rule], accepted);
    let open = || version("age less_than 16 -> REJECT", json!([]));
    let accepted = || version("age less_than 16 -> REJECT", deny_list());
    assert_lines(brought(open(), open()), &[]);
    assert_lines(brought(open(), accepted()), &["otherwise-approve"]);
    assert_lines(brought(accepted(), version("age less_than 14 -> REJECT", deny_list())), &["minors"]);
}

#[test]
fn dates_in_the_wrong_order_are_found_and_swapped() {
    let policy = policy(&[], json!({"valid_from": "2027-03-01T00:00:00Z", "valid_until": "2027-02-01T00:00:00Z"}));
    let found = shown(policy.clone());
    assert_eq!(codes(&found), [Code::ReversedValidity]);
    assert_eq!(shown(edited(&policy, &found[0].fixes[0])), []);
}

#[test]
fn a_rate_limit_that_can_never_apply_is_found() {
    let limit = |approvals: u32, seconds: u32| json!({"approvals": approvals, "seconds": seconds});
    let each = |approvals: u32, seconds: u32| json!({"approvals": approvals, "seconds": seconds, "per": "payee"});
    let limited =
        |rule, limits| policy(&[rule, "payee is \"x\" -> PROMPT_USER"], json!({"key": "a", "limits": limits}));
    let idle = |policies: &[_]| {
        let found = findings(policies).into_iter().filter(|finding| finding.code == Code::IneffectiveRateLimit);
        Vec::from_iter(found.filter_map(|finding| finding.subject))
    };
    let approves = "amount at_most 5 -> APPROVE";
    let cases: [(_, _, &[&str]); 8] = [
        (approves, json!([limit(5, 60)]), &[]),
        ("amount at_most 5 -> PROMPT_USER", json!([limit(5, 60)]), &["5/60"]),
        (approves, json!([limit(1, 60), limit(60, 3600)]), &["60/3600"]),
        (approves, json!([limit(1, 60), limit(59, 3600)]), &[]),
        (approves, json!([limit(1, 60), limit(1, 61)]), &["1/60"]),
        (approves, json!([limit(5, 60), each(5, 60)]), &["5/60/payee"]),
        (approves, json!([limit(9, 60), each(5, 60)]), &[]),
        (approves, json!([limit(5, 60), limit(5, 60)]), &["5/60"]),
    ];
    for (rule, limits, expected) in cases {
        assert_lines(idle(&[limited(rule, limits)]), expected);
    }
    let rival =
        |priority: u8| policy(&[], json!({"key": "b", "priority": priority, "otherwise": {"outcome": "APPROVE"}}));
    assert_lines(idle(&[limited(approves, json!([limit(5, 60)])), rival(60)]), &["5/60"]);
    assert_lines(idle(&[limited(approves, json!([limit(5, 60)])), rival(50)]), &[]);
}

#[test]
fn a_scorecard_that_reads_a_protected_attribute_gets_one_warning() {
    let advised = |lines: &[&str]| {
        let line =
            |(test, number): (&&str, u8)| json!({"id": number.to_string(), "when": when(test), "set": {"score": 5}});
        let fields = json!([
            {"path": "age", "type": "integer"}, {"path": "国籍", "type": "text"},
            {"path": "score", "type": "integer", "table": "risk"},
        ]);
        let tables = json!([{"id": "risk", "match": "all", "rules": Vec::from_iter(lines.iter().zip(1..).map(line))}]);
        let found =
            findings(&[policy(&["score at_least 5 -> PROMPT_USER"], json!({"fields": fields, "tables": tables}))]);
        Vec::from_iter(found.into_iter().filter_map(|it| Some(format!("{} {}", it.advisory?, it.subject?))))
    };
    assert_lines(advised(&["age less_than 25", "age more_than 60"]), &["protected-age risk"]);
    assert_lines(advised(&["age less_than 21", "国籍 is \"XA\""]), &["protected-attribute risk"]);
}

/// Fields that are compared with each other, and also looked up in a named list or searched.
#[test]
fn rules_that_compare_fields_are_settled() {
    let numbers = json!({
        "fields": [{"path": "a", "type": "number"}, {"path": "b", "type": "integer"}],
        "lists": {"few": [0.5]}, "scope": when("a one_of #few"),
    });
    let found = findings(&[policy(&["a is @b -> APPROVE"], numbers)]);
    assert_eq!(codes(&found), [Code::ImpossibleRule, Code::Gap]);

    let texts =
        json!({"fields": [{"path": "a", "type": "text"}, {"path": "b", "type": "choice", "values": ["x", "y"]}]});
    let rules = ["a is_not \"x\" | a is_not @b -> APPROVE", "!a contains \"z\" -> PROMPT_USER", "b is \"y\" -> REJECT"];
    let found = findings(&[policy(&rules, texts)]);
    assert!(!codes(&found).contains(&Code::NotProven), "{found:#?}");
    assert!(found[0].code == Code::ShadowedRule && found[0].example.is_some() && found[0].related == ["r1"]);
}
