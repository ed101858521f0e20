//! Requests that exercise a policy's rules, and how many of its own tests reach each rule.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use findings::Coverage;
use jiff::{SignedDuration, Timestamp, ToSpan};
use messages::{Message, msg};
use model::{
    Clock, Comparison, CompiledPolicy, CompiledRule, Expr, FieldId, FieldType, NOW, Number, Origin, Predicate, Reading,
    Reason, Request, Scalar, TestCase, request,
};

use crate::calculated_cases::{calculated_edge, row_cases};
use crate::labels::field_value;
use crate::lowering;
use crate::policy_encoding::{Resolution, deciding, fields, output_fields};
use crate::policy_set_encoding::{PolicySetEncoding, Winner};
use crate::solver::{Budget, End, Solver, Unsettled};

/// A request that one part of a policy decides or counts, and others that lie on that part's limits.
struct Case<'a> {
    name: Message,
    /// That of its rule or row.
    condition: Option<&'a Expr>,
    is_row: bool,
    typical: Request,
    /// Requests on either side of each limit on a calculated value, each with that value in words.
    calculated: Vec<(Message, Request)>,
}

impl<'a> Case<'a> {
    /// The requests on either side of each of its limits, each with that value in words.
    fn edges(&'a self, policy: &'a CompiledPolicy) -> impl Iterator<Item = (Message, Request)> {
        let own = self.condition.into_iter().flat_map(move |condition| edges(policy, condition, &self.typical));
        own.chain(self.calculated.iter().cloned())
    }
}

pub fn coverage(policy: &CompiledPolicy, now: Timestamp) -> Coverage {
    let mut hits = HashMap::<String, usize>::new();
    let mut otherwise = 0;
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

/// For each rule a request that it decides, and the same request on and just past each of the rule's limits, and one
/// for each row of its tables. Each expects what `policy` and `others` decide today. Requests that the policy has a test for are left out.
pub fn suggest_tests(policy: &Arc<CompiledPolicy>, others: &[Arc<CompiledPolicy>], now: Timestamp) -> Vec<TestCase> {
    let others = others.iter().filter(|other| other.source.key != policy.source.key);
    let policies: Vec<_> = [policy].into_iter().chain(others).cloned().collect();
    let Some(policies) = lowering::lower(&policies) else { return Vec::new() };
    let mut seen: HashSet<_> = policy.source.tests.iter().map(|test| test.input.clone()).collect();
    let mut tests = Vec::new();
    for case in &cases(&policies, usize::MAX, now) {
        let edges = case.edges(&policies[0]).take_while(|_| !case.is_row);
        let edges = edges.map(|(change, input)| (msg!("test-name-edge", rule = &case.name, change = change), input));
        for (name, input) in [(case.name.clone(), case.typical.clone())].into_iter().chain(edges) {
            if seen.insert(input.clone()) {
                let expect = model::decide(&policies, &input, Clock::RequestOr(now)).decision;
                // The name becomes part of the document, so it is fixed in the author's language.
                tests.push(TestCase { name: name.text(), expect, input });
            }
        }
    }
    tests
}

/// At most `limit` distinct requests on which to compare two evaluators of `policy`.
///
/// First comes a request that each rule decides. The same requests follow with one value on or just past one of the
/// rule's limits, or left out, taken from each rule in turn. A policy with more than `limit / 2` rules is sampled
/// evenly.
pub fn boundary_cases(policy: &Arc<CompiledPolicy>, limit: usize, now: Timestamp) -> Vec<Request> {
    let Some(policies) = lowering::lower(std::slice::from_ref(policy)) else { return Vec::new() };
    let policy = &*policies[0];
    let parts = cases(&policies, limit.div_ceil(2).max(1), now);
    let each_rule = parts.iter().map(|case| {
        let omissions = case.condition.into_iter().flat_map(|condition| omissions(policy, condition, &case.typical));
        std::iter::once(case.typical.clone()).chain(case.edges(policy).map(|(_, request)| request)).chain(omissions)
    });
    let mut queue: VecDeque<_> = each_rule.collect();
    let mut seen = HashSet::new();
    let mut cases = Vec::new();
    while cases.len() < limit
        && let Some(mut requests) = queue.pop_front()
    {
        if let Some(request) = requests.find(|request| seen.insert(request.clone())) {
            cases.push(request);
            queue.push_back(requests);
        }
    }
    cases
}

/// One for each rule of the first of `policies` and for its `otherwise`, and then for the rows of its tables. If there
/// are more than `most` rules, they are sampled evenly.
fn cases(policies: &[Arc<CompiledPolicy>], most: usize, now: Timestamp) -> Vec<Case<'_>> {
    let Ok(solver) = Solver::for_policies(policies, now) else { return Vec::new() };
    let policy_set = PolicySetEncoding::new(&solver, policies);
    let (policy, encoding) = (&*policies[0], &policy_set.encodings[0]);
    // A test that leaves the time to the clock could start to fail on its own.
    let is_timed = policies.iter().any(|policy| {
        let read = deciding(policy).flat_map(fields).chain(output_fields(policy));
        policy.vocabulary.needed(read).contains(&FieldId::NOW)
    });
    let timed = |mut request: Request| {
        if is_timed {
            request.entry(NOW).or_insert_with(|| now.to_string().into());
        }
        request
    };
    let winners: Vec<_> = policy_set.winners_of(0).collect();
    let sampled = winners.iter().step_by(winners.len().div_ceil(most).max(1));
    let decided = sampled.filter_map(|winner| Some((winner.resolution, decided_by(&policy_set, winner).ok()??)));
    let decided: Vec<_> = decided.collect();

    solver.budget.renew(4 * Budget::EXTRA);
    let rules = decided.into_iter().map(|(resolution, typical)| {
        let case =
            |name, condition, calculated| Case { name, condition, is_row: false, typical: timed(typical), calculated };
        let Resolution::Rule(index) = resolution else { return case(msg!("test-name-otherwise"), None, Vec::new()) };
        let CompiledRule { source, number, when, .. } = &policy.rules[index];
        let limits = limits(policy, when).filter(|(id, ..)| policy.vocabulary.is_calculated(*id));
        let edges = limits.filter_map(|(id, value, end)| calculated_edge(encoding, index, id, (&value, end)).ok()?);
        let name = source.name.as_ref().map_or_else(|| msg!("test-name-rule", number = *number), Message::verbatim);
        case(name, Some(when), edges.map(|(change, request)| (change, timed(request))).collect())
    });
    let mut cases: Vec<_> = rules.collect();
    solver.budget.renew(4 * Budget::EXTRA);
    cases.extend(row_cases(encoding, policy).into_iter().map(|(name, condition, typical)| Case {
        name,
        condition: Some(condition),
        is_row: true,
        typical: timed(typical),
        calculated: Vec::new(),
    }));
    cases
}

fn decided_by(policy_set: &PolicySetEncoding, winner: &Winner) -> Result<Option<Request>, Unsettled> {
    let encoding = &policy_set.encodings[0];
    let logic = &policy_set.solver.logic;
    policy_set.solver.budget.remains()?;
    let _scratch = logic.scratch();
    let cube = policy_set.search(winner).find_best(logic.inside(&encoding.complete))?;
    cube.map(|cube| encoding.example(&cube)).transpose()
}

/// `typical` without one of the values that `condition` reads. The time is kept, so that no clock has a say.
fn omissions(policy: &CompiledPolicy, condition: &Expr, typical: &Request) -> impl Iterator<Item = Request> {
    let vocabulary = &policy.vocabulary;
    let inputs = fields(condition).flat_map(|id| vocabulary.inputs([id]));
    inputs.filter(|&id| id != FieldId::NOW && *vocabulary.origin(id) == Origin::Request).map(|id| {
        let mut request = typical.clone();
        request::set(&mut request, policy.vocabulary[id].path(), None);
        request
    })
}

/// `typical` with one field on either side of one of the limits in `condition`, and that change in words.
fn edges<'a>(
    policy: &'a CompiledPolicy,
    condition: &'a Expr,
    typical: &'a Request,
) -> impl Iterator<Item = (Message, Request)> {
    let own = limits(policy, condition).filter(|(id, ..)| !policy.vocabulary.is_calculated(*id));
    let values = own.map(|(id, value, _)| (&policy.vocabulary[id], value.to_json()));
    values.filter(|(field, value)| field.read_value(value) != Reading::Unreadable).map(|(field, value)| {
        let change = field_value(&field.source, &value);
        let mut input = typical.clone();
        request::set(&mut input, field.path(), Some(value));
        (change, input)
    })
}

/// The values on either side of each limit in `condition`, each with its field and the side that it is on.
fn limits<'a>(policy: &'a CompiledPolicy, condition: &'a Expr) -> impl Iterator<Item = (FieldId, Scalar, End)> {
    condition.tests().into_iter().flat_map(|(id, predicate)| {
        let limits = match predicate {
            Predicate::Compare(Comparison::Less | Comparison::AtLeast, limit) => vec![(limit, -1)],
            Predicate::Compare(Comparison::More | Comparison::AtMost, limit) => vec![(limit, 1)],
            Predicate::Between(low, high) => vec![(low, -1), (high, 1)],
            _ => Vec::new(),
        };
        let kind = policy.vocabulary[id].kind();
        limits.into_iter().flat_map(move |(limit, direction)| {
            let sides = sides(limit, direction, kind);
            let lowest = sides.iter().min().cloned();
            sides.into_iter().map(move |value| {
                let end = if lowest.as_ref() == Some(&value) { End::Lowest } else { End::Highest };
                (id, value, end)
            })
        })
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
