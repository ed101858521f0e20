//! The largest amount that can be approved with no person asked, within the scope of the edited policies.

use std::collections::HashSet;

use findings::{Ceiling, WorstCase};
use jiff::Timestamp;
use model::{CompiledPolicy, FieldId, FieldType, Key, NumberFormat, Outcome, sentence};

use crate::diff::{Sides, sources};
use crate::policy_encoding::PolicyEncoding;
use crate::policy_set_encoding::PolicySetEncoding;
use crate::solver::{Budget, Extreme, FieldView, Heights, Solver, Source, Unsettled};

/// For the amount of the first edited policy that has one.
pub fn worst_case(sides: &Sides, edited: &HashSet<&Key>, now: Timestamp) -> Option<WorstCase> {
    let [old, new] = sides.policies;
    let mut policies = new.iter().chain(old).filter(|policy| edited.contains(&policy.source.key));
    let (policy, id) = policies.find_map(|policy| Some((policy, amount_field(policy)?)))?;
    let field = &policy.vocabulary[id].source;
    let owners =
        new.iter().chain(old).filter(|it| edited.contains(&it.source.key) && it.source.field(&field.path).is_some());
    let owners = HashSet::from_iter(owners.map(|policy| &policy.source.key));
    let find = |sides: &Sides| ceilings(sides, &owners, sides.solver.views(&policy.vocabulary)[id]);
    // Arithmetic would slow every other question down, so it gets a solver of its own, and only where it is needed.
    let measured = || {
        let solver =
            Solver::new([Source::policy(policy).measuring(id)].into_iter().chain(sources(old, new, edited)), now);
        find(&Sides::new(&solver.ok()?, old, new))
    };
    let ceilings = find(sides).or_else(measured).unwrap_or([Ceiling::NotProved; 2]);
    let number = |value| sentence::field_number(value, field);
    Some(WorstCase::new(&field.path, sentence::field_label(field), ceilings, number))
}

/// The number in the request that is named like an amount or shown as money. Among several, one that is read is
/// preferred, and then one of the action.
fn amount_field(policy: &CompiledPolicy) -> Option<FieldId> {
    let numbers = policy.vocabulary.request_fields().filter(|(_, field)| field.kind().family() == FieldType::Number);
    let amounts = numbers.filter_map(|(id, field)| {
        let is_named = [field.path(), field.source.label()].into_iter().any(sentence::is_amount_name);
        let is_money = matches!(field.source.show, Some(NumberFormat::Money(_)));
        let rank = || (!is_named, !policy.source.reads(field.path()), !field.source.runs_through("action"));
        (is_named || is_money).then(|| (rank(), id))
    });
    amounts.min_by_key(|(rank, _)| *rank).map(|(_, id)| id)
}

/// Within the scope of any version of `owners`. `None` if the solver would have to measure the field.
fn ceilings(sides: &Sides, owners: &HashSet<&Key>, view: FieldView) -> Option<[Ceiling; 2]> {
    let heights = sides.solver.heights(view)?;
    let encodings = sides.policy_sets.iter().flat_map(|policy_set| &policy_set.encodings);
    let edited = Vec::from_iter(encodings.filter(|encoding| owners.contains(&encoding.policy.source.key)));
    Some(sides.policy_sets.each_ref().map(|policy_set| {
        sides.solver.budget.renew(Budget::STAGE);
        ceiling(policy_set, &edited, view, &heights).unwrap_or(Ceiling::NotProved)
    }))
}

fn ceiling(
    policy_set: &PolicySetEncoding,
    edited: &[&PolicyEncoding],
    view: FieldView,
    heights: &Heights,
) -> Result<Ceiling, Unsettled> {
    let solver = policy_set.solver;
    let logic = &solver.logic;
    let known = solver.known(view, true);
    let unreadable = !logic.is_in(view.var, &known);
    // Each approval's bounding box limits its amounts, so most need no search once the highest are known.
    let approvals = policy_set.winners().filter(|winner| {
        winner.verdict.outcome == Outcome::Approve
            && edited.iter().flat_map(|encoding| &encoding.reach).any(|reach| reach.meets(&winner.hull))
    });
    let mut approvals = Vec::from_iter(approvals.filter_map(|winner| {
        let is_read = winner.hull.get(view.var).is_some_and(|classes| classes.within(&known));
        let bound = if is_read { heights.bound(&winner.hull)? } else { Extreme::Unbounded };
        Some((bound.rank(), winner))
    }));
    approvals.sort_by(|one, other| other.0.cmp(&one.0));

    let mut highest = None::<Extreme>;
    for (bound, winner) in approvals {
        if highest.as_ref().is_some_and(|highest| highest.rank() >= bound) {
            break;
        }
        let _scratch = logic.scratch();
        let mut search = policy_set.search(&winner);
        search.require(logic.any(edited.iter().map(|encoding| encoding.applies.yes)));
        // An approval that does not need to read the amount is given for one beyond the field's own range too.
        if search.find(unreadable)?.is_some() {
            return Ok(Ceiling::NoLimit);
        }
        highest = highest.into_iter().chain(heights.highest(&mut search)?).max_by_key(Extreme::rank);
    }
    Ok(match highest {
        None => Ceiling::None,
        Some(Extreme::Unbounded) => Ceiling::NoLimit,
        Some(Extreme::Approached(limit)) => Ceiling::Below(limit.significant().to_f64()),
        Some(Extreme::Reached(value, _)) => Ceiling::Value(value.significant().to_f64()),
    })
}
