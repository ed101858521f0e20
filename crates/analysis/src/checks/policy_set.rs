//! Runs the checks of a set of policies.

use std::sync::Arc;

use findings::{Advisories, Report};
use jiff::Timestamp;
use model::{CompiledPolicy, Key};

use super::extent::Selection;
use super::{
    broken_guarantee, failing_test, field_conflict, ineffective_rate_limit, not_proven, overridden_rule, single_policy,
};
use crate::lowering;
use crate::policy_set_encoding::PolicySetEncoding;
use crate::solver::{Budget, Solver};

/// Checks each of `policies`, and all of them together.
pub fn check(policies: &[Arc<CompiledPolicy>], advisories: &Advisories, now: Timestamp) -> Report {
    check_selected(policies, |_| Selection::ALL, advisories, now)
}

pub fn check_selected(
    policies: &[Arc<CompiledPolicy>],
    selection_of: impl Fn(&Key) -> Selection,
    advisories: &Advisories,
    now: Timestamp,
) -> Report {
    let has_promises = |policy: &Arc<CompiledPolicy>| !policy.guarantees.is_empty() || !policy.source.limits.is_empty();
    let is_needed = policies.len() > 1 || policies.iter().any(has_promises);
    let lowered = is_needed.then(|| lowering::lower(policies)).flatten();
    let solver = lowered.as_ref().and_then(|lowered| Solver::for_policies(lowered, now).ok());
    let policy_set =
        solver.as_ref().zip(lowered.as_ref()).map(|(solver, lowered)| PolicySetEncoding::new(solver, lowered));
    let winners: Vec<_> = policy_set.iter().flat_map(PolicySetEncoding::winners).collect();
    let stage = || solver.iter().for_each(|solver| solver.budget.renew(Budget::STAGE));
    let mut whole = Report::default();
    let disputed = field_conflict::disputed(policies);
    for (index, policy) in policies.iter().enumerate() {
        let selection = selection_of(&policy.source.key);
        let mut report = Report::default();
        // The catalog's rules are generated, so an author could not fix a finding in them.
        let is_written = policy.listing.is_none();
        if is_written && selection.alone {
            report.findings = single_policy::check(policy, advisories, now);
        }
        if selection.guarantees {
            stage();
            broken_guarantee::check(policy, index, policy_set.as_ref(), &winners, &mut report);
        }
        if let Some(policy_set) = policy_set.as_ref().filter(|_| is_written && selection.effects) {
            stage();
            report.findings.extend(ineffective_rate_limit::check(policy_set, index));
            report.findings.extend(overridden_rule::check(policy_set, index, &winners));
        }
        if selection.tests {
            failing_test::check(policy, policies, now, &mut report);
        }
        report.findings.extend(field_conflict::check(policy, policies, &disputed));

        not_proven::shorten(&mut report.findings);
        report.findings.sort_by_key(|finding| finding.severity);
        report.accept(&policy.source.accepted_warnings);
        whole.extend([report]);
    }
    whole
}
