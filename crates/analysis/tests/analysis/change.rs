//! What stops a change from going live.

use std::sync::Arc;

use canvas_analysis::check_change;
use findings::{Advisories, Code, Proof, Report};
use model::CompiledPolicy;
use serde_json::json;

use crate::short::{now, policy, when};

fn base() -> Arc<CompiledPolicy> {
    let guarantees = json!([{"id": "cap", "never": ["APPROVE"], "when": when("amount more_than 1000")}]);
    let tests = json!([{"name": "large", "input": {"amount": 2000}, "expect": "PROMPT_USER"}]);
    policy(
        &["amount at_most 500 -> APPROVE"],
        json!({"key": "base", "otherwise": null, "guarantees": guarantees, "tests": tests}),
    )
}

fn other(rules: &[&str]) -> Arc<CompiledPolicy> {
    policy(rules, json!({"key": "other", "priority": 90, "otherwise": null}))
}

fn report(live: &[Arc<CompiledPolicy>], new: Option<Arc<CompiledPolicy>>) -> Report {
    check_change(live, &"other".parse().expect("a key"), new.as_ref(), &Advisories::default(), now())
}

fn blockers(report: &Report) -> Vec<(Code, &str)> {
    report.blockers().map(|finding| (finding.code, finding.document.as_str())).collect()
}

#[test]
fn a_change_answers_for_the_guarantees_and_tests_of_others() {
    let live = [base(), other(&["amount more_than 500 -> PROMPT_USER"])];
    let harmless = report(&live, Some(other(&["amount more_than 400 -> PROMPT_USER"])));
    assert_eq!(
        (blockers(&harmless), harmless.guarantees[0].status, harmless.tests[0].passed),
        (vec![], Proof::Proved, true)
    );
    let harmful = report(&live, Some(other(&["amount more_than 500 -> APPROVE"])));
    assert_eq!(blockers(&harmful), [(Code::BrokenGuarantee, "base"), (Code::FailingTest, "base")]);
    assert_eq!(blockers(&report(&live, None)), [(Code::FailingTest, "base")]);
}

#[test]
fn errors_that_are_live_already_are_shown_and_do_not_block() {
    let report = report(&[base()], Some(other(&["amount less_than 0 -> REJECT"])));
    assert_eq!(blockers(&report), [(Code::ImpossibleRule, "other")]);
    assert!(report.findings.iter().any(|finding| finding.code == Code::FailingTest && finding.inherited));
}

#[test]
fn only_rules_that_the_change_overrides_are_reported() {
    let is_reported = |report: Report| report.findings.iter().any(|finding| finding.code == Code::OverriddenRule);
    let all = || other(&["always -> PROMPT_USER"]);
    assert!(is_reported(report(&[base()], Some(all()))));
    assert!(!is_reported(report(&[base(), all()], Some(all()))));
}

/// Texts that are equal, of which only one contains "a", can be neither built nor ruled out.
#[test]
fn a_guarantee_that_is_not_proved_blocks() {
    let never = when(r#"payee is @action.name & payee contains "a" & !action.name contains "a""#);
    let more = json!({"key": "other", "guarantees": [{"id": "odd", "never": ["APPROVE"], "when": never}]});
    let report = report(&[], Some(policy(&["payee is_present & action.name is_present -> APPROVE"], more)));
    assert_eq!((blockers(&report), report.guarantees[0].status), (vec![(Code::NotProven, "other")], Proof::NotProven));
}
