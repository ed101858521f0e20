//! Values that depend on which of several conditions holds.

use std::rc::Rc;

use indexmap::IndexMap;
use model::{Comparison, Fraction};

use super::scale::{Gauge, Scale};
use super::unknowns::{Cases, Meaning, Unknown};
use crate::solver::arithmetic::{End, Interval, Linear, common_step};
use crate::solver::{Class, Formula, Set, Solver};

/// More cases than this are split into blocks, which a search looks into only when it must.
pub const BLOCK: usize = 64;

impl Solver {
    /// The value of the case that holds. Where none does, it is that of the last.
    pub(super) fn choice(&mut self, cases: impl IntoIterator<Item = (Formula, Linear)>) -> Linear {
        let mut merged = IndexMap::<Linear, Vec<Formula>>::new();
        for (guard, value) in cases.into_iter().filter(|(guard, _)| *guard != Formula::FALSE) {
            merged.entry(value).or_default().push(guard);
        }
        let Some((last, _)) = merged.pop() else { return Linear::default() };
        let mut cases: Cases = merged.into_iter().map(|(value, guards)| (self.logic.union(guards), value)).collect();
        if let Some((_, value)) = cases.iter().find(|(guard, _)| *guard == Formula::TRUE) {
            return value.clone();
        }
        if cases.is_empty() {
            return last;
        }
        cases.push((!self.logic.union(cases.iter().map(|(guard, _)| *guard).collect()), last));
        cases.sort_by(|one, other| one.1.cmp(&other.1));

        let values = || cases.iter().map(|(_, value)| value);
        let range = values().map(|value| self.calculations.range(value)).reduce(Interval::join).unwrap_or_default();
        let step = values().try_fold(Fraction::ZERO, |all, it| Some(common_step(all, self.calculations.step(it)?)));
        self.unknown(Meaning::Choice(cases.clone()), Unknown::new(range, step), |solver, form| {
            match cases.iter().map(|(_, value)| value.as_constant()).collect::<Option<Vec<_>>>() {
                Some(constants) => solver.constant_choice(form, &cases, &constants),
                None => {
                    let effects = cases.iter().map(|(guard, value)| (*guard, solver.equals(form, value))).collect();
                    solver.by_cases(effects)
                }
            }
        })
    }

    pub(super) fn either(&mut self, guard: Formula, then: Linear, otherwise: Linear) -> Linear {
        self.choice([(guard, then), (!guard, otherwise)])
    }

    /// 1 where `guard` holds, and 0 elsewhere.
    pub(super) fn indicator(&mut self, guard: Formula) -> Linear {
        self.either(guard, 1.into(), 0.into())
    }

    /// Gives a choice among constants a variable with a class for each. Ruling a case out then narrows the limits of
    /// every sum that the choice is in.
    fn constant_choice(&mut self, form: &Linear, cases: &Cases, constants: &[&Fraction]) -> Formula {
        let var = self.hidden_variable(cases.len());
        let unknown = &mut self.calculations.unknowns[form.terms()[0].0];
        unknown.var = Some(var);
        let scale = Rc::new(Scale::points(constants.iter().copied(), unknown.step.clone()));
        self.calculations.gauges.insert(var, Gauge { form: form.clone(), scale });
        let effects =
            cases.iter().zip(0 as Class..).map(|((guard, _), class)| (*guard, self.logic.is_in(var, &Set::one(class))));
        match cases.len() > BLOCK {
            true => self.by_cases(effects.collect()),
            false => self.logic.all(effects.map(|(guard, effect)| self.logic.iff(guard, effect))),
        }
    }

    /// Each condition has its effect. Exactly one of them must hold.
    pub(super) fn by_cases(&mut self, cases: Vec<(Formula, Formula)>) -> Formula {
        if cases.len() <= BLOCK {
            return self.logic.all(cases.into_iter().map(|(guard, effect)| self.logic.implies(guard, effect)));
        }
        let whole = cases.into_iter().map(|(guard, effect)| self.logic.all([guard, effect]));
        self.any_in_blocks(&whole.map(|case| (case, case)).collect::<Vec<_>>())
    }

    /// The second formula of some pair holds. The first is a shallow one that follows from it.
    pub(super) fn any_in_blocks(&mut self, cases: &[(Formula, Formula)]) -> Formula {
        let blocks = cases.chunks(BLOCK).map(|block| {
            let Some(hull) = self.logic.hull(self.logic.any(block.iter().map(|case| case.0))) else {
                return Formula::FALSE;
            };
            let detail = self.deferred(self.logic.any(block.iter().map(|case| case.1)));
            self.logic.all([self.logic.inside(&hull), detail])
        });
        let blocks: Vec<_> = blocks.collect();
        self.logic.any(blocks)
    }

    /// A stand-in for a large formula. It must not be negated.
    pub(super) fn deferred(&mut self, formula: Formula) -> Formula {
        let var = self.hidden_variable(2);
        self.calculations.deferred.insert(var, self.logic.implies(self.is_on(var), formula));
        self.is_on(var)
    }

    /// The lower or the higher of two numbers.
    pub(super) fn outermost(&mut self, end: End, one: Linear, other: Linear) -> Linear {
        let comparison = if end == End::Lowest { Comparison::AtMost } else { Comparison::AtLeast };
        let [one, other] = if one < other { [one, other] } else { [other, one] };
        let known = self.calculations.unknowns.len();
        let form = self.either(self.compares(&one, comparison, &other), one.clone(), other.clone());
        if let Some(index) = form.as_unknown().filter(|&index| index >= known) {
            // These follow from the cases, but they hold before a search has picked one.
            let limits = self.logic.all([&one, &other].map(|operand| self.compares(&form, comparison, operand)));
            let ranges = [&one, &other].map(|operand| self.calculations.range(operand));
            let inner = ranges.iter().filter_map(|range| range.end(end.opposite()));
            let inner = inner.reduce(|one, other| if end.is_past(one, other) { one } else { other }).cloned();
            let unknown = &mut self.calculations.unknowns[index];
            unknown.facts = self.logic.all([unknown.facts, limits]);
            *(if end == End::Lowest { &mut unknown.range.high } else { &mut unknown.range.low }) = inner;
        }
        form
    }

    /// The values that `form` chooses among, with the choices inside those spelled out.
    pub(super) fn cases(&self, form: &Linear) -> Cases {
        let Some(Meaning::Choice(cases)) = self.calculations.meaning_of(form) else {
            return vec![(Formula::TRUE, form.clone())];
        };
        let spelled_out = cases.iter().flat_map(|(outer, value)| {
            self.cases(value).into_iter().map(|(inner, value)| (self.logic.all([*outer, inner]), value))
        });
        spelled_out.collect()
    }

    /// The constants that `form` can be, if it is a constant or follows one choice among at most `most` of them.
    pub(super) fn constant_cases(&self, form: &Linear, most: usize) -> Option<Vec<(Formula, Fraction)>> {
        match form.terms() {
            [] => Some(vec![(Formula::TRUE, form.constant.clone())]),
            [(unknown, factor)] => match self.calculations.meaning(*unknown) {
                Meaning::Choice(cases) if cases.len() <= most => {
                    let case = |(guard, value): &(Formula, Linear)| {
                        Some((*guard, value.as_constant()? * factor + &form.constant))
                    };
                    cases.iter().map(case).collect()
                }
                _ => None,
            },
            _ => None,
        }
    }
}
