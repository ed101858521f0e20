//! Why a logged decision came out as it did, worked out again from the documents that were live then.

use std::cmp::Reverse;
use std::sync::Arc;

use messages::Message;
use model::catalog::{self, Refusal};
use model::request::MASKED;
use model::sentence::{self, ValueTrace};
use model::{Clock, CompiledPolicy, Condition, Decision, Evaluation, Outcome, Reason, Request, Truth};
use wire::{AskedRule, Explanation, Marks, OverriddenPolicy, PolicyTrace};

use crate::live::DocumentSet;
use crate::masking::{Mask, PolicyMask};

/// Of the rules that were asked, this many are shown.
const SHOWN_RULES: usize = 20;

/// What is hidden from the person who asks.
pub struct Viewer {
    pub mask: Mask,
    /// The action's request as they see it.
    pub masked: Request,
}

/// `None` if `set` does not give the decision that was logged.
pub fn explain(
    set: &DocumentSet,
    request: &Request,
    clock: Clock,
    given: &Decision,
    version: Option<u32>,
    viewer: &Viewer,
) -> Option<Explanation> {
    // The instance's state and a fault each reject before any rule is evaluated.
    if matches!(given.fallback_reason, Some(Reason::StateNotAllowed | Reason::EngineError)) {
        return Some(Explanation::default());
    }
    if let Some(catalog) = set.catalog().filter(|catalog| given.policy_id.as_ref() == Some(&catalog.key)) {
        let refusals = catalog.refusals(request, clock);
        let is_same = !refusals.is_empty();
        let is_shown = |refusal: &Refusal| !refusal.paths.iter().any(|path| viewer.mask.hides(path));
        let refusals = refusals.into_iter().filter(is_shown).map(|refusal| refusal.sentence).collect();
        return is_same.then(|| Explanation { refusals, ..Explanation::default() });
    }
    let request = catalog::admit(set.policies(), request).ok()?;

    let own = |policy: &Arc<CompiledPolicy>| Some((policy.clone(), policy.decide(&request, clock)?));
    let mut decided: Vec<_> = set.policies().iter().filter_map(own).collect();
    let abstained = set.policies().iter().filter(|policy| policy.listing.is_none()).count()
        - decided.iter().filter(|(policy, _)| policy.listing.is_none()).count();
    decided.sort_by_key(|(policy, decision)| Reverse((policy.source.priority, decision.decision)));
    // A rate limit may be that of any policy which approves at the winning priority.
    let limited = decided.iter().position(|(policy, decision)| {
        let is_tied = (policy.source.priority, decision.decision) == (decided[0].0.source.priority, Outcome::Approve);
        is_tied && given.fallback_reason == Some(Reason::RateLimited) && decision.policy_id == given.policy_id
    });
    if let Some(place) = limited {
        decided[..=place].rotate_right(1);
    }
    let mut decided = decided.into_iter();
    let winner = decided.next();
    let again = winner.as_ref().map_or(Decision::rejected(Reason::NoPolicy), |(_, decision)| decision.clone());
    let is_same = (&again.policy_id, &again.rule_id) == (&given.policy_id, &given.rule_id)
        && (again.decision == given.decision || given.fallback_reason == Some(Reason::RateLimited));
    let loser = |(policy, decision): (Arc<CompiledPolicy>, Decision)| OverriddenPolicy {
        decided_by: set.decided_by(&decision).unwrap_or_default(),
        priority: policy.source.priority,
        // Either may be calculated from a value that is masked, and the page shows neither.
        decision: if policy.is_calculated() {
            Decision { message: None, outputs: Default::default(), ..decision }
        } else {
            decision
        },
    };
    is_same.then(|| Explanation {
        winner: winner.map(|(policy, _)| trace(&policy, &policy.vocabulary.read(&request, clock), version, viewer)),
        losers: decided.map(loser).collect(),
        abstained,
        refusals: Vec::new(),
    })
}

fn trace(policy: &CompiledPolicy, readings: &Evaluation, version: Option<u32>, viewer: &Viewer) -> PolicyTrace {
    let hidden = PolicyMask::new(&viewer.mask, &policy.source).hidden_in(&viewer.masked).clone();
    let covered = |value: ValueTrace| match hidden.contains(&value.path) {
        true => {
            ValueTrace { value: None, shown: Message::verbatim(MASKED), why_none: None, lines: Vec::new(), ..value }
        }
        false => value,
    };
    let marks = |condition: &Condition| -> Marks {
        let shown =
            condition.tests().into_iter().map(|test| test.paths().all(|path| !hidden.contains(path)).then_some(test));
        shown.map(|test| Some(policy.vocabulary.compile_test(test?).ok()?.truth(readings))).collect()
    };
    let applies = policy.applies.truth(readings) == Truth::True;
    let taken = policy.first_rule_among(0..policy.rules.len(), readings).map(|(index, _)| index);
    let asked = if applies { taken.map_or(policy.rules.len(), |index| index + 1) } else { 0 };
    let rules = policy.rules[asked.saturating_sub(SHOWN_RULES)..asked].iter().map(|rule| AskedRule {
        number: rule.number,
        rule: (*rule.source).clone(),
        marks: marks(&rule.source.when),
        truth: rule.when.truth(readings),
    });
    let source = &policy.source;
    PolicyTrace {
        key: source.key.clone(),
        name: source.name().into(),
        priority: source.priority,
        version,
        fields: source.fields.clone(),
        values: sentence::trace(readings).into_iter().map(covered).collect(),
        scope: source.scope.clone(),
        scope_marks: marks(&source.scope),
        rules: rules.collect(),
        not_reached: policy.rules.len() - asked,
        otherwise: source.otherwise.clone().filter(|_| applies && taken.is_none()),
    }
}
