//! The highest or the lowest value that a field can have.

use model::{Comparison, FieldType, Fraction, Number};

use super::arithmetic::{End, power_of_ten, ratio};
use super::calculation::{Query, limits};
use super::{Cube, FieldView, Formula, Search, Solver, Unsettled};

/// Each round at least halves what is left, so this is enough for any number of 15 digits.
const ROUNDS: usize = 120;

/// A value of this many digits is held back only by the limit that all numbers have.
pub(super) const UNBOUNDED_DIGITS: i32 = 14;

/// A value counts as approached if some request comes within one part in ten to this power.
const NEAR_DIGITS: i32 = 9;

#[derive(Clone, Debug)]
pub enum Extreme {
    /// The example of this cube has the value.
    Reached(Fraction, Cube),
    /// Requests come as close to it as they like, as to 500 under "less than 500".
    Approached(Fraction),
    Unbounded,
}

impl Extreme {
    /// Of the highest values of several searches, the highest has the highest rank.
    pub fn rank(&self) -> (bool, Fraction, bool) {
        match self {
            Self::Reached(value, _) => (false, value.clone(), true),
            Self::Approached(value) => (false, value.clone(), false),
            Self::Unbounded => (true, Fraction::ZERO, false),
        }
    }

    pub fn value(&self) -> Option<&Fraction> {
        match self {
            Self::Reached(value, _) | Self::Approached(value) => Some(value),
            Self::Unbounded => None,
        }
    }
}

impl Solver {
    /// Whether arithmetic knows the value of a field. It does for a number or a time that is calculated, that a term
    /// reads, or that its source is [measuring](super::Source::measuring).
    pub fn is_measured(&self, view: FieldView) -> bool {
        self.calculations.measures.contains_key(&view)
    }

    /// A measured field has a value with this comparison to `limit`, which need not be a constant of any source.
    pub fn threshold(&self, view: FieldView, comparison: Comparison, limit: &Fraction) -> Formula {
        let var = self.calculations.variable(Query::Threshold(view, limit.clone()));
        let is_known = self.logic.is_in(view.var, &self.known(view, false));
        self.logic.all([is_known, self.logic.is_in(var, &Self::orderings(comparison, false))])
    }

    /// A value that a measured field never passes, found without a search.
    pub fn outer_limit(&self, view: FieldView, end: End) -> Fraction {
        let field = &self.reader(view).field;
        let declared = if end == End::Lowest { field.min } else { field.max };
        let range = self.calculations.measures.get(&view).map(|form| self.calculations.range(form)).unwrap_or_default();
        let known = range.end(end).cloned().into_iter().chain(declared.and_then(Number::new).map(Fraction::from));
        known.fold(
            limits(field.kind())[end as usize].clone(),
            |one, other| if end.is_past(&one, &other) { other } else { one },
        )
    }
}

impl Search<'_> {
    /// Among the requests that meet the requirements and give the field a value. `None` if there is no such request.
    pub fn extreme(&mut self, view: FieldView, end: End) -> Result<Option<Extreme>, Unsettled> {
        use Comparison::{AtLeast, AtMost, Equal, Less, More};
        let solver = self.solver;
        let form = solver.calculations.measures.get(&view).ok_or(Unsettled)?;
        let kind = solver.reader(view).field.kind();
        let (past, from) = if end == End::Lowest { (Less, AtMost) } else { (More, AtLeast) };
        let mut limit = solver.outer_limit(view, end);
        let Some(mut best) = self.reached(view, from, &solver.outer_limit(view, end.opposite()))? else {
            return Ok(None);
        };
        for round in 0..ROUNDS {
            let Some(value) = best.value().cloned() else { break };
            if kind.family() == FieldType::Number && &value * end.sign() >= power_of_ten(UNBOUNDED_DIGITS) {
                return Ok(Some(Extreme::Unbounded));
            }
            let is_open = matches!(best, Extreme::Approached(_)) && value.significant() == value;
            let Some(further) = self.reached(view, if is_open { from } else { past }, &value)? else {
                let exact = if is_open { None } else { self.reached(view, Equal, &value).ok().flatten() };
                return Ok(Some(exact.unwrap_or(best)));
            };
            best = further;
            let Some(value) = best.value().cloned() else { break };

            // Most often the answer is where the limits of this solution end.
            let reach = self.theory.reach(form, end).filter(|reach| reach.is_finite()).map(|reach| reach.real);
            let reach = reach.filter(|reach| end.is_past(reach, &value) && !end.is_past(reach, &limit));
            if let Some(target) = reach.or_else(|| (round == 0).then(|| limit.clone())) {
                let at_target = self.reached(view, from, &target);
                if matches!(at_target, Ok(None)) {
                    limit = target.clone();
                }
                let near = &target - target.abs().max(Fraction::ONE) * power_of_ten(-NEAR_DIGITS) * end.sign();
                let is_dense = kind == FieldType::Number && !solver.calculations.has_step(form);
                if let Ok(Some(found)) = at_target {
                    best = found;
                } else if is_dense && matches!(self.reached(view, past, &near), Ok(Some(_))) {
                    best = Extreme::Approached(target);
                }
            }
            let Some(value) = best.value().filter(|_| round > 0).cloned() else { continue };

            // Otherwise it leaps ever further, and halves what is left once it has leapt too far.
            let leap = value.abs().max(Fraction::ONE) * power_of_ten(round as i32 - 1);
            let middle = (&value + ((&limit - &value).abs() * ratio(1, 2)).min(leap) * end.sign()).significant();
            if end.is_past(&middle, &value) {
                match self.reached(view, from, &middle)? {
                    Some(found) => best = found,
                    None => limit = middle,
                }
            }
        }
        Err(Unsettled)
    }

    /// The value of a request in which the field has this comparison with `limit`.
    fn reached(
        &mut self,
        view: FieldView,
        comparison: Comparison,
        limit: &Fraction,
    ) -> Result<Option<Extreme>, Unsettled> {
        let solver = self.solver;
        let Some(cube) = self.find(solver.threshold(view, comparison, limit))? else { return Ok(None) };
        let value = solver.placement(&solver.example(&cube, [])?).measure(view).ok_or(Unsettled)?;
        Ok(Some(Extreme::Reached(value, cube)))
    }
}
