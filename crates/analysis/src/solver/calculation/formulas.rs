//! What each variable rests on, and the formulas that compare sums.

use std::collections::BTreeSet;

use model::{Comparison, Fraction};

use super::store::{Calculations, Query, Role};
use super::unknowns::{Meaning, Unknown};
use crate::solver::arithmetic::{Interval, Linear};
use crate::solver::aux_var::AuxVar;
use crate::solver::{Class, Formula, Set, Solver, Var};

impl Solver {
    pub fn is_calculated(&self, var: Var) -> bool {
        matches!(self.calculations.roles.get(var), Some(Role::Calculated { .. }))
    }

    /// `var` says whether calculated outputs have values, or whether they differ.
    pub fn is_about_outputs(&self, var: Var) -> bool {
        self.calculations.outputs.tested_by(var).is_some()
            || matches!(self.calculations.query(var), Some(Query::Difference(..)))
    }

    /// Whether it takes more than classes to know that some request has a class of `var` along with all others.
    pub(in crate::solver) fn is_derived(&self, var: Var) -> bool {
        match self.aux_var(var) {
            Some(AuxVar::Derived) => true,
            Some(AuxVar::Relation(_)) if self.calculations.gauges.contains_key(&var) => true,
            _ => self.owners(var).iter().any(|&owner| self.is_calculated(owner)),
        }
    }

    /// The paths whose values determine `var`, however indirectly. That includes calculated ones, and itself.
    pub(in crate::solver) fn needed(&self, vars: impl IntoIterator<Item = Var>) -> BTreeSet<Var> {
        let Calculations { roles, memberships, outputs, .. } = &self.calculations;
        let direct = vars.into_iter().flat_map(|var| match (self.aux_var(var), self.calculations.query(var)) {
            (_, Some(Query::Threshold(view, _))) => vec![view.var],
            (_, Some(Query::Difference(one, other))) => [outputs.reads(one), outputs.reads(other)].concat(),
            (Some(AuxVar::Derived), _) => match memberships.owners(var) {
                Some(owners) => owners.into(),
                None => outputs.tested_by(var).map_or_else(Vec::new, |output| outputs.reads(output).into()),
            },
            _ => self.owners(var).into(),
        });
        let mut open: Vec<_> = direct.collect();
        let mut needed = BTreeSet::new();
        while let Some(var) = open.pop() {
            if let (true, Role::Calculated { reads, .. }) = (needed.insert(var), &roles[var]) {
                open.extend(reads);
            }
        }
        needed
    }

    /// The paths of the request whose values determine `var`.
    pub fn inputs(&self, var: Var) -> Vec<Var> {
        self.inputs_of([var]).collect()
    }

    pub(in crate::solver) fn inputs_of(&self, vars: impl IntoIterator<Item = Var>) -> impl Iterator<Item = Var> {
        self.needed(vars).into_iter().filter(|&var| matches!(self.calculations.roles[var], Role::Request))
    }

    /// `left` has this comparison with `right`.
    pub(super) fn compares(&self, left: &Linear, comparison: Comparison, right: &Linear) -> Formula {
        let form = left.minus(right);
        let Interval { low, high } = self.calculations.range(&form);
        let zero = Fraction::ZERO;
        let has_below = low.as_ref().is_none_or(|low| *low < zero);
        let has_above = high.as_ref().is_none_or(|high| *high > zero);
        let has_zero = low.is_none_or(|low| low <= zero) && high.is_none_or(|high| high >= zero);
        let possible: Set = (0..).zip([has_below, has_zero, has_above]).filter(|it| it.1).map(|it| it.0).collect();
        let wanted = Self::orderings(comparison, false);
        if possible.within(&wanted) || !possible.meets(&wanted) {
            return possible.meets(&wanted).into();
        }
        let (factor, form) = form.normalized();
        let var = self.calculations.variable(Query::Sign(form));
        self.logic.is_in(var, &Self::orderings(comparison, factor.is_negative()))
    }

    pub(super) fn compares_with(&self, left: &Linear, comparison: Comparison, right: i64) -> Formula {
        self.compares(left, comparison, &right.into())
    }

    pub(super) fn equals(&self, left: &Linear, right: &Linear) -> Formula {
        self.compares(left, Comparison::Equal, right)
    }

    /// The unknown with this meaning. `describe` is given its form, and is only asked if it is new.
    pub(super) fn unknown(
        &mut self,
        meaning: Meaning,
        unknown: Unknown,
        describe: impl FnOnce(&mut Self, &Linear) -> Formula,
    ) -> Linear {
        let entry = self.calculations.unknowns.entry(meaning);
        let index = entry.index();
        let form = Linear::of(index);
        if let indexmap::map::Entry::Vacant(entry) = entry {
            entry.insert(unknown);
            self.calculations.unknowns[index].facts = describe(self, &form);
        }
        form
    }

    /// A new variable that has no words.
    pub(super) fn hidden_variable(&mut self, classes: usize) -> Var {
        self.logic.variable(Set::range(0..classes as Class))
    }

    /// `facts` hold in simple examples.
    pub(super) fn if_simple(&mut self, facts: Formula) -> Formula {
        let simple = self.calculations.simple.unwrap_or_else(|| self.hidden_variable(2));
        self.calculations.simple = Some(simple);
        self.logic.implies(self.is_on(simple), facts)
    }
}
