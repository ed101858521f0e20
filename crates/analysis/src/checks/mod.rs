//! The checks, one to a file.

mod failing_test;
mod field_conflict;

use std::sync::Arc;

use jiff::Timestamp;
use model::{CompiledPolicy, Key};

use crate::{Advisories, Finding, Report};

/// Checks each of `policies`, and all of them together.
pub fn check(policies: &[Arc<CompiledPolicy>], _advisories: &Advisories, now: Timestamp) -> Report {
    let mut report = Report::default();
    for policy in policies {
        failing_test::check(policy, policies, now, &mut report);
        report.findings.extend(field_conflict::check(policy, policies));
    }
    report
}

/// Checks the live set with `new` in the place of `key`, or without `key` when there is no `new`. See
/// [`Report::blockers`].
pub fn check_change(
    live: &[Arc<CompiledPolicy>],
    key: &Key,
    new: Option<&Arc<CompiledPolicy>>,
    advisories: &Advisories,
    now: Timestamp,
) -> Report {
    let after: Vec<_> = live.iter().filter(|policy| policy.source.key != *key).chain(new).cloned().collect();
    let (before, mut report) = (check(live, advisories, now), check(&after, advisories, now));
    for finding in &mut report.findings {
        let same =
            |old: &Finding| (old.code, &old.document, &old.part) == (finding.code, &finding.document, &finding.part);
        finding.inherited = before.findings.iter().any(same);
    }
    report
}
