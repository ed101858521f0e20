//! The checks, one to a file. Each file opens with its page of the manual.

mod advisory;
mod broken_guarantee;
mod failing_test;
mod field_conflict;
mod gap;
mod impossible_rule;
pub(crate) mod not_proven;
mod overlap;
mod overridden_rule;
mod redundant_rule;
mod shadowed_rule;
mod study;

use std::collections::HashSet;
use std::sync::Arc;

use jiff::Timestamp;
use model::{CompiledPolicy, Key, Part};

use crate::panel::Panel;
use crate::solver::{Budget, Solver};
use crate::{Advisories, Code, Finding, Report, as_run};

/// Checks each of `policies`, and all of them together.
pub fn check(policies: &[Arc<CompiledPolicy>], advisories: &Advisories, now: Timestamp) -> Report {
    check_with(policies, |_| true, advisories, now)
}

/// Checks the live set with `new` in the place of `key`, or without `key` when there is no `new`. See
/// [`Report::blockers`].
///
/// Of the other policies it reports what a change can affect: their guarantees, their tests, their conflicts, and the
/// rules that are newly overridden.
pub fn check_change(
    live: &[Arc<CompiledPolicy>],
    key: &Key,
    new: Option<&Arc<CompiledPolicy>>,
    advisories: &Advisories,
    now: Timestamp,
) -> Report {
    let others = live.iter().filter(|policy| policy.source.key != *key);
    let after: Vec<_> = new.into_iter().chain(others).cloned().collect();
    let mut report = check_with(&after, |checked| checked == key, advisories, now);
    let may_be_old = |finding: &Finding| finding.is_grave() || finding.document != *key;
    if report.findings.iter().any(may_be_old) {
        let has_own = report.findings.iter().any(|finding| finding.is_grave() && matches!(finding.part, Part::Rule(_)));
        let before = check_with(live, |checked| has_own && checked == key, &Advisories::default(), now);
        let before: HashSet<_> = before.findings.iter().map(|old| (old.code, &old.document, &old.part)).collect();
        for finding in report.findings.iter_mut().filter(|finding| may_be_old(finding)) {
            // A guarantee that had no proof before may be broken by this very change.
            let is_unproved = finding.code == Code::NotProven && finding.is_grave();
            finding.inherited = !is_unproved && before.contains(&(finding.code, &finding.document, &finding.part));
        }
        report.findings.retain(|finding| finding.is_grave() || !finding.inherited);
    }
    report
}

/// Checks all of `policies` together, and alone those that `alone` accepts.
fn check_with(
    policies: &[Arc<CompiledPolicy>],
    alone: impl Fn(&Key) -> bool,
    advisories: &Advisories,
    now: Timestamp,
) -> Report {
    let is_needed = policies.len() > 1 || policies.iter().any(|policy| !policy.guarantees.is_empty());
    let plain = is_needed.then(|| as_run::plain(policies)).flatten();
    let solver = plain.as_ref().and_then(|plain| Solver::for_policies(plain, now).ok());
    let panel = solver.as_ref().zip(plain.as_ref()).map(|(solver, plain)| Panel::new(solver, plain));
    let winners: Vec<_> = panel.iter().flat_map(Panel::winners).collect();
    let (mut whole, disputed) = (Report::default(), field_conflict::disputed(policies));
    for (index, policy) in policies.iter().enumerate() {
        let mut report = Report::default();
        // Nobody wrote the catalog's rules, so nobody could mend what is found in them.
        let is_written = policy.listing.is_none();
        if is_written && alone(&policy.source.key) {
            report.findings = study::check(policy, advisories, now);
        }
        let stage = || solver.iter().for_each(|solver| solver.budget.renew(Budget::STAGE));
        stage();
        broken_guarantee::check(policy, index, panel.as_ref(), &winners, &mut report);
        stage();
        let overridden =
            panel.iter().filter(|_| is_written).map(|panel| overridden_rule::check(panel, index, &winners));
        report.findings.extend(overridden.flatten());
        failing_test::check(policy, policies, now, &mut report);
        report.findings.extend(field_conflict::check(policy, policies, &disputed));

        not_proven::shorten(&mut report.findings);
        report.findings.sort_by_key(|finding| finding.severity);
        whole.findings.extend(report.findings);
        whole.guarantees.extend(report.guarantees);
        whole.tests.extend(report.tests);
    }
    whole
}
