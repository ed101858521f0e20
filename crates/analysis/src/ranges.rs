//! The range that each score of a policy can take.

use findings::ValueRange;
use jiff::Timestamp;
use model::{CompiledPolicy, FieldType, TableMatch};

use crate::solver::{Budget, End, Extreme, Solver, Source};

/// A score that can be this large has no limit of its own.
const ENDLESS: f64 = 1e12;

/// For each number that a table adds up, the lowest and the highest value that any request gives it.
pub fn ranges(policy: &CompiledPolicy, now: Timestamp) -> Vec<ValueRange> {
    let vocabulary = &policy.vocabulary;
    let scorecards = vocabulary.tables().iter().filter(|table| table.source.mode == TableMatch::All);
    let scores =
        scorecards.flat_map(|table| &table.fields).filter(|&&id| vocabulary[id].kind().family() == FieldType::Number);
    let scores: Vec<_> = scores.copied().collect();
    let solver = (!scores.is_empty()).then(|| Solver::new([Source::policy(policy)], now).ok()).flatten();
    let Some(solver) = solver else { return Vec::new() };
    let views = solver.views(vocabulary);
    let range = |id| {
        let [lowest, highest] = End::BOTH.map(|end| {
            solver.budget.renew(Budget::EXTRA);
            match solver.search([]).extreme(views[id], end) {
                Ok(None) => None,
                Ok(Some(Extreme::Reached(value, _))) => Some((Some(value.to_f64()), true)),
                Ok(Some(extreme)) => Some((extreme.value().map(|value| value.to_f64()), extreme.value().is_none())),
                Err(_) => Some((Some(solver.outer_limit(views[id], end).to_f64()), false)),
            }
        });
        let ((lowest, is_lowest), (highest, is_highest)) = lowest.zip(highest)?;
        let [lowest, highest] = [lowest, highest].map(|limit| limit.filter(|limit| limit.abs() < ENDLESS));
        Some(ValueRange { path: vocabulary[id].path().into(), lowest, highest, exact: is_lowest && is_highest })
    };
    scores.into_iter().filter_map(range).collect()
}
