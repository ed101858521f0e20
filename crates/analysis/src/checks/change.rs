//! Checks a change to one policy, and tells what it brings from what the published policies have already.

use std::collections::HashMap;
use std::sync::Arc;

use findings::{Advisories, Code, Finding, Report, Severity};
use jiff::Timestamp;
use model::{CompiledPolicy, Key, Part, WarningKey};

use super::extent::{Extent, Selection};
use super::policy_set::check_selected;
use super::weakened_rule::weakened_rules;

/// Checks the published policies with `new` in the place of `key`, or without `key` when there is no `new`. See
/// [`Report::blockers`].
///
/// Of the other policies it reports what the change can affect: their guarantees, their tests, their conflicts, and the
/// rules and rate limits that newly have no effect.
pub fn check_change(
    live: &[Arc<CompiledPolicy>],
    key: &Key,
    new: Option<&Arc<CompiledPolicy>>,
    advisories: &Advisories,
    now: Timestamp,
) -> Report {
    check_replacement(live, key, new, advisories, now, Finding::is_notable)
}

/// [`check_change`] for an editor. It does not find out which of the draft's own warnings are old, since that takes a
/// check of the published version too.
pub fn check_draft(
    live: &[Arc<CompiledPolicy>],
    draft: &Arc<CompiledPolicy>,
    advisories: &Advisories,
    now: Timestamp,
) -> Report {
    check_replacement(live, &draft.source.key, Some(draft), advisories, now, Finding::is_grave)
}

/// Of the changed policy's own findings, only those that `is_compared` accepts can be marked as inherited.
fn check_replacement(
    live: &[Arc<CompiledPolicy>],
    key: &Key,
    new: Option<&Arc<CompiledPolicy>>,
    advisories: &Advisories,
    now: Timestamp,
    is_compared: fn(&Finding) -> bool,
) -> Report {
    let old = live.iter().find(|policy| policy.source.key == *key);
    let extent = Extent::of_change(live.iter().filter(|policy| policy.source.key != *key).cloned().collect(), old, new);
    let with =
        |version: Option<&Arc<CompiledPolicy>>| Vec::from_iter(version.into_iter().chain(&extent.others).cloned());
    let check = |version, own: Selection| {
        let selection = |checked: &Key| if checked == key { own } else { extent.selection(checked) };
        check_selected(&with(version), selection, advisories, now)
    };
    let mut report = check(new, Selection::ALL);
    if let Some(new) = new.filter(|_| old.is_some()) {
        let mut weakened = Report { findings: weakened_rules(&with(old), &with(Some(new)), now), ..Report::default() };
        weakened.accept(&new.source.accepted_warnings);
        let place = report.findings.iter().take_while(|finding| finding.severity == Severity::Error).count();
        report.findings.splice(place..place, weakened.findings);
    }
    let may_be_old = |finding: &Finding| finding.document != *key || old.is_some() && is_compared(finding);
    if !report.findings.iter().any(may_be_old) {
        return report;
    }

    let needs_set = |finding: &Finding| {
        finding.code == Code::WeakenedRule || matches!(finding.part, Part::Guarantee(_) | Part::Test(_))
    };
    let alone = report.findings.iter().any(|found| found.document == *key && may_be_old(found) && !needs_set(found));
    let before = check(old, Selection { alone, ..Selection::ALL });
    let before: HashMap<_, _> = before.findings.iter().map(|old| (identity(old), old)).collect();
    let is_edited = |finding: &Finding| finding.document == *key && rule_is_edited(&finding.part, old.zip(new));
    for finding in report.findings.iter_mut().filter(|finding| may_be_old(finding)) {
        let was_there = before.get(&identity(finding)).is_some_and(|old| is_unchanged(old, finding));
        // A warning is about what a rule says, so a reviewer should see it again when the rule says something else.
        finding.inherited = was_there && !(finding.severity == Severity::Warning && is_edited(finding));
    }
    report.findings.retain(|finding| finding.document == *key || finding.is_grave() || !finding.inherited);
    report
}

fn identity(finding: &Finding) -> (Key, Part, WarningKey) {
    (finding.document.clone(), finding.part.clone(), finding.warning_key())
}

fn is_unchanged(old: &Finding, new: &Finding) -> bool {
    // A guarantee that had no proof before may be broken by this very change.
    let is_unproved = new.code == Code::NotProven && new.is_grave();
    !is_unproved && old.accepted == new.accepted && new.more_lenient.iter().all(|id| old.more_lenient.contains(id))
}

fn rule_is_edited(part: &Part, versions: Option<(&Arc<CompiledPolicy>, &Arc<CompiledPolicy>)>) -> bool {
    let (Part::Rule(id), Some(versions)) = (part, versions) else { return false };
    let [old, new] = <[_; 2]>::from(versions).map(|policy| {
        let rule = &policy.source.rules[policy.source.rule_index(id)?];
        Some((&rule.when, &rule.then))
    });
    old != new
}
