//! The reference evaluator.

use std::sync::Arc;

use serde_json::Value;

use super::catalog::Admitted;
use super::json::Decimal;
use super::{
    Answer, Clock, CompiledPolicy, CompiledRule, CompiledThen, Decision, Evaluate, Expr, FieldType, Number, Outcome,
    RateLimit, ReadFields, Reading, Reason, Request, Truth, Vocabulary, catalog, request,
};

/// The part of a policy that decides a request, given that its validity window and scope are not false.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Match {
    UnknownScope,
    /// The index of the first rule that is not false, and whether it is true or unknown.
    Rule(usize, Truth),
    Otherwise,
}

impl Match {
    /// First-match, for an evaluator that has its own way to test rules or to skip those that are certainly false.
    ///
    /// `search` gives the lowest rule index that its argument accepts. The result is `None` if `scope` is false.
    pub fn find(
        scope: Truth,
        truth: impl Fn(usize) -> Truth,
        search: impl FnOnce(&dyn Fn(usize) -> bool) -> Option<usize>,
    ) -> Option<Self> {
        match scope {
            Truth::False => None,
            Truth::Unknown => Some(Self::UnknownScope),
            Truth::True => {
                Some(first_rule(truth, search).map_or(Self::Otherwise, |(index, truth)| Self::Rule(index, truth)))
            }
        }
    }
}

/// A rule that is unknown stops the search just as a true one does.
fn first_rule(
    truth: impl Fn(usize) -> Truth,
    search: impl FnOnce(&dyn Fn(usize) -> bool) -> Option<usize>,
) -> Option<(usize, Truth)> {
    search(&|index| truth(index) != Truth::False).map(|index| (index, truth(index)))
}

impl CompiledPolicy {
    /// This policy's own decision on one action, or `None` when it abstains.
    pub fn decide(&self, request: &Request, clock: Clock) -> Option<Decision> {
        let readings = self.vocabulary.read(request, clock);
        self.decision(self.first_match(&readings)?, &readings)
    }

    /// The part that decides, or `None` when the request is out of scope.
    pub fn first_match(&self, readings: &impl ReadFields) -> Option<Match> {
        let truth = |index: usize| self.rules[index].when.truth(readings);
        Match::find(self.applies.truth(readings), truth, |matches| (0..self.rules.len()).find(|&index| matches(index)))
    }

    /// The first of the rules at `indices` that matches, and whether it is true or unknown. It ignores the scope.
    pub fn first_rule_among(
        &self,
        indices: impl IntoIterator<Item = usize>,
        readings: &impl ReadFields,
    ) -> Option<(usize, Truth)> {
        let truth = |index: usize| self.rules[index].when.truth(readings);
        first_rule(truth, |matches| indices.into_iter().find(|&index| matches(index)))
    }

    /// The decision of the part that `matched`, or `None` when that is to abstain.
    pub fn decision(&self, matched: Match, readings: &impl Evaluate) -> Option<Decision> {
        let unreadable = |expr: &Expr| {
            Decision::unreadable(match readings.evaluation() {
                Some(evaluation) => evaluation.unknown_paths(expr),
                None => self.vocabulary.unknown_paths(expr, readings),
            })
        };
        let given = |then: &CompiledThen, fallback_reason| {
            let (mut message, mut outputs) = (then.message.clone(), then.outputs.clone());
            if let Some(formulas) = &then.formulas {
                let Some(evaluation) = readings.evaluation() else { return Decision::rejected(Reason::EngineError) };
                match evaluation.complete(formulas, Arc::make_mut(&mut outputs)) {
                    Ok(calculated) => message = calculated.or(message),
                    Err(fields) => return Decision::unreadable(fields),
                }
            }
            let (policy_id, rule_id) = (None, None);
            Decision {
                decision: then.outcome,
                policy_id,
                rule_id,
                fallback_reason,
                message,
                outputs,
                fields: Vec::new(),
            }
        };
        let decision = match matched {
            Match::UnknownScope => unreadable(&self.applies),
            Match::Rule(index, truth) => {
                let rule @ CompiledRule { source, when, then, reason, .. } = &self.rules[index];
                let holds = truth == Truth::True || rule.takes_unknown();
                let decision = if holds { given(then, *reason) } else { unreadable(when) };
                Decision { rule_id: Some(source.id.clone()), ..decision }
            }
            Match::Otherwise => given(self.otherwise.as_ref()?, Some(Reason::NoRuleMatched)),
        };
        Some(Decision { policy_id: Some(self.source.key.clone()), ..decision })
    }
}

/// What `policies` together decide on one action.
pub fn decide(policies: &[Arc<CompiledPolicy>], request: &Request, clock: Clock) -> Decision {
    let request = &match catalog::admit(policies, request) {
        Ok(request) => request,
        Err(rejection) => return *rejection,
    };
    let decisions = policies.iter().filter_map(|policy| Some((policy.source.priority, policy.decide(request, clock)?)));
    Decision::prevailing(decisions)
}

/// What `policies` together answer to a request, which may hold an agent's candidates or plan.
pub fn answer(policies: &[Arc<CompiledPolicy>], request: &Request, clock: Clock) -> Answer {
    request::answer_with(request, |single| decide(policies, single, clock))
}

/// The policies whose rate limits one action must keep within: those that have any and approve it, if their priority
/// wins and the action is approved.
pub fn limiting<'a>(policies: &'a [Arc<CompiledPolicy>], request: &Request, clock: Clock) -> Vec<&'a CompiledPolicy> {
    let Ok(request) = catalog::admit(policies, request) else { return Vec::new() };
    let ranked = policies
        .iter()
        .filter_map(|policy| Some((&**policy, (policy.source.priority, policy.decide(&request, clock)?.decision))));
    let ranked = Vec::from_iter(ranked);
    let winning = ranked.iter().map(|(_, rank)| *rank).max().filter(|(_, outcome)| *outcome == Outcome::Approve);
    let tied = ranked.into_iter().filter(|(_, rank)| Some(*rank) == winning).map(|(policy, _)| policy);
    tied.filter(|policy| !policy.source.limits.is_empty()).collect()
}

impl RateLimit {
    /// The value under which a request is counted. Those without one share a count.
    pub fn counted_value(&self, vocabulary: &Vocabulary, request: &Admitted) -> Option<Value> {
        let field = &vocabulary[vocabulary.id(self.per.as_ref()?)?];
        let request = request.holding(field.path());
        if let Reading::One(value) = field.read(request) {
            return Some(value.to_json());
        }
        // No rule can compare a number this long, but it still tells one account from another.
        let digits = request::get(request, field.path())?.as_number()?;
        let is_id = |number: f64| {
            number.abs() >= Number::BOUND
                && field.min.is_none_or(|min| number >= min)
                && field.max.is_none_or(|max| number <= max)
        };
        let is_counted = field.kind().family() == FieldType::Number && digits.as_f64().is_some_and(is_id);
        is_counted.then(|| Decimal::from(digits).to_string().into())
    }
}
