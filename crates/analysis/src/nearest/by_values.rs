//! A change to fields that calculations read. An outcome then begins at a value that no condition names, such as the
//! amount at which a ratio reaches its limit, and arithmetic has to find it.

use std::sync::Arc;

use findings::Suggestion;
use model::Comparison::{self, AtLeast, AtMost, Equal, Less, More};
use model::{
    Expr, FieldId, FieldType, Fraction, Lists, Outcome, Predicate, Reading, Request, Rounding, Scalar, Values,
    Vocabulary, request,
};

use super::origin::{Neighbours, Origin, pin, suggestion};
use crate::policy_encoding::PolicyEncoding;
use crate::solver::{End, Extreme, FieldView, Formula, Solver, Source, Statement, Unsettled, measure, scalar_at};

/// A limit that cannot be had exactly is rounded to the first of these numbers of decimals that still gives the outcome.
const DECIMALS: [i32; 3] = [2, 4, 8];

/// A range that ends only at numbers this large is said to have no end.
const ENDLESS: i64 = 1_000_000_000_000;

/// The most values of a choice that are each tried.
const CHOICES: usize = 64;

/// Where the values that give the outcome begin, seen from the request's own.
struct Start {
    /// The way from the request's value to those.
    towards: End,
    limit: Predicate,
    /// The nearest round one of them.
    value: Fraction,
}

pub fn change(origin: &Origin, changed: &[FieldId], outcome: Outcome) -> Result<Option<Suggestion>, Unsettled> {
    let PolicyEncoding { solver, policy, views, .. } = &origin.encoding;
    let Some(Neighbours { kept, gives, .. }) = origin.neighbours(changed, outcome) else { return Ok(None) };
    let mut required = vec![kept, gives];
    let Some(mut cube) = solver.find([kept, gives])? else { return Ok(None) };
    let mut range = None;
    for &field in changed {
        let Some(start) = start(origin, field, &required) else { continue };
        required.push(solver.threshold(views[field], Equal, &start.value));
        cube = solver.find(required.iter().copied())?.ok_or(Unsettled)?;
        if changed.len() == 1 {
            let end = end(solver, views[field], policy.vocabulary[field].kind(), &start, [kept, !gives]);
            range = end.ok().map(|end| [start.limit].into_iter().chain(end).collect::<Vec<_>>());
        }
    }
    let request = origin.changed(&cube, changed, outcome)?;
    let tests = range.or_else(|| Some(vec![choices(origin, changed, &request, outcome)?]));
    let statements = worded(origin, changed, tests, &request).ok_or(Unsettled)?;
    Ok(Some(suggestion(outcome, &statements, request)))
}

/// The comparisons for being past a limit towards `end`: with the limit itself, and without.
fn comparisons(end: End) -> [Comparison; 2] {
    if end == End::Lowest { [AtMost, Less] } else { [AtLeast, More] }
}

/// `value`, or the next value of the field towards `end` that has at most so many decimals.
fn rounded(value: &Fraction, end: End, kind: FieldType, decimals: i32) -> Fraction {
    let mode = if end == End::Lowest { Rounding::Floor } else { Rounding::Ceil };
    if kind == FieldType::Number { value.rounded(mode, decimals) } else { value.clone() }
}

fn start(origin: &Origin, field: FieldId, required: &[Formula]) -> Option<Start> {
    let PolicyEncoding { solver, policy, views, .. } = &origin.encoding;
    let (view, kind) = (views[field], policy.vocabulary[field].kind());
    let Reading::One(current) = policy.vocabulary[field].read(origin.request) else { return None };
    let current = measure(&(&current).into()).filter(|_| solver.is_measured(view) && kind != FieldType::Datetime)?;
    let edges = End::BOTH.into_iter().filter_map(|towards| {
        let moved = solver.threshold(view, comparisons(towards)[1], &current);
        let edge = solver.search(required.iter().copied().chain([moved])).extreme(view, towards.opposite()).ok()??;
        Some((edge.value()?.clone(), matches!(edge, Extreme::Reached(..)), towards))
    });
    // Few numbers can really be negative, so making one so is the last resort.
    let keeps_sign = kind.family() == FieldType::Number && current >= Fraction::ZERO;
    let (edge, is_reached, towards) = edges.min_by_key(|(edge, is_reached, towards)| {
        let is_negative = if *is_reached { *edge < Fraction::ZERO } else { *edge <= Fraction::ZERO };
        (keeps_sign && *towards == End::Lowest && is_negative, (edge - &current).abs())
    })?;
    let mut search = solver.search(required.iter().copied());
    DECIMALS.into_iter().find_map(|decimals| {
        let inside = rounded(&edge, towards, kind, decimals);
        let is_open = inside == edge && !is_reached;
        let nudged = &edge + towards.sign() / Fraction::from(10_i64.pow(DECIMALS[2] as u32 + 1));
        let value = if is_open { rounded(&nudged, towards, kind, decimals) } else { inside.clone() };
        search.find(solver.threshold(view, Equal, &value)).ok()??;
        let limit = Predicate::Compare(comparisons(towards)[usize::from(is_open)], scalar_at(&inside, kind)?);
        Some(Start { towards, limit, value })
    })
}

/// The other limit of the values that follow `start` and give the outcome, if they have one.
fn end(
    solver: &Solver,
    view: FieldView,
    kind: FieldType,
    start: &Start,
    fails: [Formula; 2],
) -> Result<Option<Predicate>, Unsettled> {
    let back = start.towards.opposite();
    let beyond = solver.threshold(view, comparisons(start.towards)[1], &start.value);
    let first_failure = solver.search(fails.into_iter().chain([beyond])).extreme(view, back)?;
    let is_near = |edge: &&Fraction| kind.family() != FieldType::Number || edge.abs() < Fraction::from(ENDLESS);
    let Some(edge) = first_failure.as_ref().and_then(Extreme::value).filter(is_near) else { return Ok(None) };
    let inside = DECIMALS.map(|decimals| rounded(edge, back, kind, decimals));
    let inside = inside.into_iter().find(|inside| !back.is_past(inside, &start.value)).ok_or(Unsettled)?;
    let is_open =
        inside == *edge && (matches!(first_failure, Some(Extreme::Reached(..))) || edge.significant() != *edge);
    Ok(Some(Predicate::Compare(comparisons(back)[usize::from(is_open)], scalar_at(&inside, kind).ok_or(Unsettled)?)))
}

/// If one choice is changed, all of its values that give the outcome.
fn choices(origin: &Origin, changed: &[FieldId], request: &Request, outcome: Outcome) -> Option<Predicate> {
    let &[field] = changed else { return None };
    let field = &origin.encoding.policy.vocabulary[field];
    let gives = |choice: &&String| {
        let mut request = request.clone();
        request::set(&mut request, field.path(), Some(choice.as_str().into()));
        origin.gets(&request, outcome)
    };
    let is_tried = (1..=CHOICES).contains(&field.choices.len());
    let items = is_tried.then(|| field.choices.iter().filter(gives).cloned().map(Scalar::Text).collect())?;
    Some(Predicate::OneOf(Arc::new(Values { list: None, items })))
}

/// What `tests` say of the one changed field, or else the values that the changed fields have in `request`.
fn worded(
    origin: &Origin,
    changed: &[FieldId],
    tests: Option<Vec<Predicate>>,
    request: &Request,
) -> Option<Vec<Statement>> {
    let PolicyEncoding { solver, policy, .. } = &origin.encoding;
    // The limits are constants of no condition, so they need classes of their own.
    let fields = changed.iter().filter(|&&id| id != FieldId::NOW).map(|&id| policy.vocabulary[id].source.clone());
    let vocabulary = Vocabulary::new(&fields.collect::<Vec<_>>(), &Lists::default(), &mut Vec::new());
    let ids = changed.iter().map(|&id| vocabulary.id(policy.vocabulary[id].path())).collect::<Option<Vec<_>>>()?;
    let readings = vocabulary.read(request, solver.clock);
    let condition = Expr::All(match tests {
        Some(tests) => tests.into_iter().map(|test| Expr::Test(ids[0], test)).collect(),
        None => ids.iter().map(|&id| pin(id, &readings[id])).collect(),
    });
    let solver = Solver::new([Source::new(&vocabulary, vec![&condition])], solver.clock.now(request)?).ok()?;
    let views = solver.views(&vocabulary);
    let cube = solver.logic.hull(solver.truths(&views, &condition).yes)?;
    let view_of = |var| ids.iter().map(|&id| views[id]).find(|view| view.var == var);
    let care = |var| view_of(var).map_or(solver.logic.universe(var), |view| solver.readable(view)).clone();
    let statements = solver.statements(&cube, care).filter(|statements| !statements.is_empty());
    Some(statements.unwrap_or_else(|| ids.iter().map(|&id| solver.readable_statement(views[id].var)).collect()))
}
