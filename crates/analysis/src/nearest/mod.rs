//! The smallest change to a request that gives it another outcome. It is told in the request's own values, and never in
//! those that are calculated from them.

mod by_classes;
mod by_values;
mod origin;

use std::collections::BTreeSet;

use findings::Suggestion;
use model::{Clock, CompiledPolicy, FieldId, FieldType, Outcome, Request};

use self::origin::{Origin, pin};
use crate::policy_encoding::{PolicyEncoding, deciding, fields, output_fields};
use crate::solver::{Budget, Solver, Source};

/// For each other outcome that a change to one field gives, or else to two, the smallest such change. The most lenient
/// outcome comes first.
pub fn nearest(policy: &CompiledPolicy, request: &Request, clock: Clock) -> Vec<Suggestion> {
    let Some(now) = clock.now(request) else { return Vec::new() };
    let vocabulary = &policy.vocabulary;
    let readings = vocabulary.read(request, clock);
    let tested: BTreeSet<_> = deciding(policy).flat_map(fields).collect();
    let mut read = vocabulary.needed(tested.iter().copied().chain(output_fields(policy)));
    read.retain(|&id| !matches!(vocabulary.origin(id), model::Origin::Item(_)));
    let pins: Vec<_> = read.iter().map(|&field| (field, pin(field, &readings[field]))).collect();
    let mut request = request.clone();
    if read.contains(&FieldId::NOW) {
        request.insert(model::NOW.into(), now.to_string().into());
    }
    let source = Source::policy(policy).and(pins.iter().map(|(_, pin)| pin)).with_items_of(&request);
    let calculated = read.iter().copied().filter(|&field| vocabulary.is_calculated(field));
    let operands = vocabulary.inputs(calculated.chain(output_fields(policy)));
    let source = operands.iter().copied().fold(source, Source::measuring);
    let Ok(solver) = Solver::new([source], now) else { return Vec::new() };
    let origin = Origin::new(PolicyEncoding::new(&solver, policy), &request, &pins, &readings, operands);

    // Waiting is only suggested where a condition is about the time itself.
    read.retain(|&id| !vocabulary.is_calculated(id) && vocabulary[id].kind() != FieldType::Items);
    read.retain(|id| *id != FieldId::NOW || tested.contains(id));
    // Fields that the scope reads say what the request is about, so a change to one of them is suggested last.
    let in_scope = vocabulary.needed(fields(&policy.applies));
    let current = policy.decide(&request, solver.clock).map(|decision| decision.decision);
    let outcomes = BTreeSet::from(Outcome::ALL).into_iter().filter(|&outcome| Some(outcome) != current);
    let best = |outcome| {
        solver.budget.renew(Budget::EXTRA);
        let attempt = |changed: &[FieldId]| {
            solver.budget.remains().ok()?;
            let _scratch = solver.logic.scratch();
            let is_calculated_with = changed.iter().any(|&field| origin.is_calculated_with(field));
            let change = if is_calculated_with { by_values::change } else { by_classes::change };
            change(&origin, changed, outcome).ok().flatten()
        };
        let singles = read.iter().filter_map(|&field| Some((field, attempt(&[field])?)));
        let size = |(field, suggestion): &(FieldId, Suggestion)| {
            (in_scope.contains(field), origin.distance(*field, suggestion))
        };
        let mut pairs = read.iter().flat_map(|&one| read.range(..one).map(move |&other| [other, one]));
        singles.min_by_key(size).map(|(_, suggestion)| suggestion).or_else(|| pairs.find_map(|pair| attempt(&pair)))
    };
    outcomes.filter_map(best).collect()
}
