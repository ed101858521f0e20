//! What the checks should find, by their definitions and a list of requests.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use findings::Code;
use model::{Clock, CompiledPolicy, Expr, Origin, Predicate, Reading, Reason, Request, Truth};

use crate::short::now;

/// A finding's code, document and subject, and its related rules where the definition says which.
pub type Expected = BTreeMap<(Code, String, Option<String>), Option<BTreeSet<String>>>;

pub fn clock() -> Clock {
    Clock::RequestOr(now())
}

/// What the requests show about one rule.
#[derive(Clone, Default)]
pub struct RuleFacts {
    pub is_true: bool,
    pub wins: bool,
    pub wins_complete: bool,
    pub is_needed: bool,
    pub prevails: bool,
    pub takers: BTreeSet<String>,
    pub overlaps: BTreeSet<String>,
}

pub fn is_complete(policy: &CompiledPolicy, request: &Request) -> bool {
    let readings = policy.vocabulary.read(request, clock());
    let is_optional = |id| {
        let mut tests = policy.rules.iter().map(|rule| &rule.when).chain([&policy.applies]).flat_map(Expr::tests);
        tests.any(|(field, test)| field == id && matches!(test, Predicate::Present | Predicate::Missing))
    };
    policy.vocabulary.fields().filter(|(id, _)| !matches!(policy.vocabulary.origin(*id), Origin::Item(_))).all(
        |(id, _)| match readings[id] {
            Reading::Unreadable => false,
            Reading::Missing => is_optional(id),
            _ => true,
        },
    )
}

/// The facts of each rule, and whether there is a gap.
pub fn facts(policy: &CompiledPolicy, set: &[Arc<CompiledPolicy>], requests: &[Request]) -> (Vec<RuleFacts>, bool) {
    let (mut facts, mut has_gap) = (vec![RuleFacts::default(); policy.rules.len()], false);
    for request in requests {
        let readings = policy.vocabulary.read(request, clock());
        if policy.applies.truth(&readings) != Truth::True {
            continue;
        }
        let truths: Vec<_> = policy.rules.iter().map(|rule| rule.when.truth(&readings)).collect();
        let taker = |from: usize| (from..truths.len()).find(|&rule| truths[rule] != Truth::False);
        let complete = is_complete(policy, request);
        let Some(first) = taker(0) else {
            has_gap |= complete && policy.otherwise.is_some();
            continue;
        };
        let id = &policy.rules[first].source.id;
        let then = &policy.rules[first].then;
        for (index, facts) in facts.iter_mut().enumerate().filter(|(index, _)| truths[*index] == Truth::True) {
            facts.is_true = true;
            if index == first {
                let without = taker(index + 1).map_or(policy.otherwise.as_ref(), |next| {
                    Some(&policy.rules[next].then).filter(|_| truths[next] == Truth::True)
                });
                facts.wins = true;
                facts.wins_complete |= complete;
                facts.is_needed |= complete && without != Some(then);
                facts.prevails = facts.prevails
                    || model::decide(set, request, clock()).policy_id.as_ref() == Some(&policy.source.key);
            } else {
                facts.takers.insert(id.clone());
                if complete && truths[first] == Truth::True && policy.rules[index].then != *then {
                    facts.overlaps.insert(id.clone());
                }
            }
        }
    }
    (facts, has_gap)
}

/// What the guarantee's condition is on `request`, if that breaks it.
pub fn breach(
    policy: &CompiledPolicy,
    guarantee: usize,
    set: &[Arc<CompiledPolicy>],
    request: &Request,
) -> Option<Truth> {
    let guarantee = &policy.guarantees[guarantee];
    let truth = guarantee.when.truth(&policy.vocabulary.read(request, clock()));
    let is_forbidden = || {
        let decision = model::decide(set, request, clock());
        guarantee.source.never.contains(&decision.decision) && decision.fallback_reason != Some(Reason::UnreadableInput)
    };
    (truth != Truth::False && is_forbidden()).then_some(truth)
}

/// Right only if `requests` has one of every kind.
pub fn findings(set: &[Arc<CompiledPolicy>], requests: &[Request]) -> Expected {
    let mut expected = Expected::new();
    for policy in set {
        let mut expect = |holds: bool, code, subject: Option<&String>, related: Option<&BTreeSet<String>>| {
            expected.extend(holds.then(|| ((code, policy.source.key.to_string(), subject.cloned()), related.cloned())));
        };
        let (facts, has_gap) = facts(policy, set, requests);
        expect(has_gap, Code::Gap, None, None);
        let is_reversed = policy.valid_from.zip(policy.valid_until).is_some_and(|(from, until)| from >= until);
        expect(is_reversed, Code::ReversedValidity, None, None);
        for (rule, facts) in policy.rules.iter().zip(&facts) {
            let id = Some(&rule.source.id);
            expect(!facts.is_true, Code::ImpossibleRule, id, None);
            expect(facts.is_true && !facts.wins, Code::ShadowedRule, id, Some(&facts.takers));
            expect(facts.wins_complete && !facts.is_needed, Code::RedundantRule, id, None);
            expect(facts.wins && !facts.overlaps.is_empty(), Code::Overlap, id, Some(&facts.overlaps));
            expect(facts.wins && !facts.prevails, Code::OverriddenRule, id, None);
        }
        for (index, guarantee) in policy.guarantees.iter().enumerate() {
            let is_broken = requests.iter().any(|request| breach(policy, index, set, request).is_some());
            expect(is_broken, Code::BrokenGuarantee, Some(&guarantee.source.id), None);
        }
    }
    expected
}
