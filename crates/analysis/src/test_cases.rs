//! Tests that a policy could have, and the rules that those it has reach.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp, ToSpan};
use model::{
    Clock, Comparison, CompiledPolicy, Expr, FieldId, FieldType, NOW, Number, Predicate, Reading, Reason, Request,
    Scalar, TestCase, request, sentence,
};
use serde::{Deserialize, Serialize};

use crate::panel::{Panel, Winner};
use crate::ruling::{Ending, deciding, fields};
use crate::solver::{Solver, Unsettled};

/// How many of a policy's own tests each of its parts decides, when the policy is alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// By id, in the order of the rules.
    pub rules: Vec<(String, usize)>,
    pub otherwise: usize,
}

pub fn coverage(policy: &CompiledPolicy, now: Timestamp) -> Coverage {
    let (mut hits, mut otherwise) = (HashMap::<String, usize>::new(), 0);
    for test in &policy.source.tests {
        let decide = |single: &Request| {
            policy.decide(single, Clock::RequestOr(now)).unwrap_or(model::Decision::rejected(Reason::NoPolicy))
        };
        let decision = request::answer_with(&test.input, decide).decision;
        match (decision.fallback_reason, decision.rule_id) {
            (None, Some(rule)) => *hits.entry(rule).or_default() += 1,
            (Some(Reason::NoRuleMatched), _) => otherwise += 1,
            _ => {}
        }
    }
    let ids = policy.rules.iter().map(|rule| &rule.source.id);
    Coverage { rules: ids.map(|id| (id.clone(), hits.get(id).copied().unwrap_or(0))).collect(), otherwise }
}

/// For each rule a request that it decides, and the same request on and just past each of the rule's limits. Each
/// expects what `policy` and `others` decide today. Requests that the policy has a test for are left out.
pub fn suggest_tests(policy: &Arc<CompiledPolicy>, others: &[Arc<CompiledPolicy>], now: Timestamp) -> Vec<TestCase> {
    let others = others.iter().filter(|other| other.source.key != policy.source.key);
    let policies: Vec<_> = [policy].into_iter().chain(others).cloned().collect();
    let Some(policies) = crate::as_run::plain(&policies) else { return Vec::new() };
    let Ok(solver) = Solver::for_policies(&policies, now) else { return Vec::new() };
    let panel = Panel::new(&solver, &policies);
    // A test that leaves the time to the clock could start to fail on its own.
    let is_timed = policies.iter().flat_map(|policy| deciding(policy)).flat_map(fields).any(|id| id == FieldId::NOW);
    let mut seen: HashSet<_> = policy.source.tests.iter().map(|test| test.input.clone()).collect();
    let mut tests = Vec::new();
    for winner in panel.winners().take_while(|winner| winner.policy == Some(0)) {
        let Ok(Some(mut usual)) = decided_by(&panel, &winner) else { continue };
        if is_timed {
            usual.entry(NOW).or_insert_with(|| now.to_string().into());
        }
        let cases = match winner.ending {
            Ending::Rule(rule) => {
                let rule = &policy.rules[rule];
                let name = rule.source.name.clone().unwrap_or_else(|| format!("Rule {}", rule.number));
                let edges = edges(policy, &rule.when, &usual).map(|(said, input)| (format!("{name}: {said}"), input));
                [(name.clone(), usual.clone())].into_iter().chain(edges).collect()
            }
            _ => vec![("No rule matches".into(), usual)],
        };
        for (name, input) in cases.into_iter().filter(|(_, input)| seen.insert(input.clone())) {
            tests.push(TestCase { name, expect: model::decide(&policies, &input, solver.clock).decision, input });
        }
    }
    tests
}

fn decided_by(panel: &Panel, winner: &Winner) -> Result<Option<Request>, Unsettled> {
    let (ruling, logic) = (&panel.rulings[0], &panel.solver.logic);
    panel.solver.budget.remains()?;
    let _scratch = logic.scratch();
    panel.search(winner).find_best(logic.inside(&ruling.complete))?.map(|cube| ruling.example(&cube)).transpose()
}

/// `usual` with one field on either side of one of the limits in `condition`, and that change in words.
fn edges<'a>(
    policy: &'a CompiledPolicy,
    condition: &'a Expr,
    usual: &'a Request,
) -> impl Iterator<Item = (String, Request)> {
    let limits = condition.tests().into_iter().flat_map(|(id, predicate)| {
        let limits = match predicate {
            Predicate::Compare(Comparison::Less | Comparison::AtLeast, limit) => vec![(limit, -1)],
            Predicate::Compare(Comparison::More | Comparison::AtMost, limit) => vec![(limit, 1)],
            Predicate::Between(low, high) => vec![(low, -1), (high, 1)],
            _ => Vec::new(),
        };
        let field = &policy.vocabulary[id];
        limits
            .into_iter()
            .flat_map(move |(limit, direction)| sides(limit, direction, field.kind()))
            .map(move |value| (field, value.to_json()))
    });
    limits.filter(|(field, value)| field.read_value(value) != Reading::Unreadable).map(|(field, value)| {
        let (said, mut input) = (sentence::value(&value, field.kind()), usual.clone());
        request::set(&mut input, field.path(), Some(value));
        (format!("{} is {said}", field.source.label()), input)
    })
}

/// A limit, and its neighbour above or below: by a cent, a day or a second.
fn sides(limit: &Scalar, direction: i64, kind: FieldType) -> Vec<Scalar> {
    let number = |number| Number::new(number).map(Scalar::Number);
    let neighbour = match limit {
        Scalar::Number(limit) if kind == FieldType::Integer && limit.get().fract() != 0.0 => {
            return [limit.get().floor(), limit.get().ceil()].into_iter().filter_map(number).collect();
        }
        Scalar::Number(limit) if kind == FieldType::Integer => number(limit.get() + direction as f64),
        Scalar::Number(limit) => number(((limit.get() * 100.0).round() + direction as f64) / 100.0),
        Scalar::Date(date) => date.checked_add(direction.days()).ok().map(Scalar::Date),
        Scalar::Instant(instant) => instant.checked_add(SignedDuration::from_secs(direction)).ok().map(Scalar::Instant),
        Scalar::Bool(_) | Scalar::Text(_) => None,
    };
    [limit.clone()].into_iter().chain(neighbour).collect()
}
