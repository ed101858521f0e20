//! Where to branch when single unknowns lead nowhere.
//!
//! The solutions of `x = 2y` and `x = 2z + 1` form an endless line that passes no whole point, and branching on `x`, `y`
//! or `z` only walks along it. Branching on `y - z` ends at once. Such sums come from bringing the tightest limits into
//! Hermite normal form.

use std::collections::{BTreeMap, BTreeSet};

use model::Fraction;

use super::linear::Linear;
use super::point::End;
use super::simplex::{Column, Simplex, State};

/// Limits that are further apart than this do not make a solution hard to find.
const NARROW: i64 = 1_000_000;

impl Simplex<'_> {
    /// A sum of unknowns that must be whole, and is not.
    pub(super) fn lattice_direction(&self) -> Option<Linear> {
        // Each unknown with a step is measured in steps, and is then replaced by whole sums of those.
        let in_steps =
            |(column, factor): &(Column, Fraction)| (*column, factor * self.step(*column).unwrap_or(&Fraction::ONE));
        let mut limits: Vec<_> =
            self.columns.iter().filter_map(|state| Some((tightness(state)?, &state.form))).collect();
        limits.sort();
        let mut rows: Vec<Linear> =
            limits.iter().rev().map(|(_, form)| form.terms().iter().map(in_steps).collect()).collect();
        let unknowns = rows.iter().flat_map(Linear::terms).map(|(column, _)| *column);
        let mut basis: BTreeMap<_, _> =
            unknowns.filter_map(|column| Some((column, Linear::of(column).over(self.step(column)?)))).collect();
        let is_broken = |form: &Linear| !self.evaluate(form).is_multiple_of(&Fraction::ONE);

        let mut settled = BTreeSet::new();
        while let Some(row) = rows.pop() {
            self.budget.spend(rows.len() + row.terms().len());
            let mut open: Vec<_> =
                row.terms().iter().filter(|(column, _)| !settled.contains(column)).cloned().collect();
            let mut replace = |column: Column, replacement: Linear| {
                self.budget.spend(rows.len() * replacement.terms().len());
                for row in &mut rows {
                    if let Some(replaced) = row.substituted(column, &replacement) {
                        *row = replaced;
                    }
                }
            };
            if let Some((real, factor)) = open.iter().find(|(column, _)| !basis.contains_key(column)) {
                replace(*real, Linear::of(*real).minus(&row.over(factor)));
                continue;
            }
            // Euclid's algorithm leaves one coefficient.
            while let [.., (one, ours), (other, theirs)] = &mut open[..] {
                let times = (&*ours / &*theirs).floor();
                *ours = &*ours - &(&times * &*theirs);
                replace(*other, Linear::of(*other).minus(&Linear::of(*one).times(&times)));
                basis.insert(*other, basis[&*other].plus(&basis[&*one].times(&times)));
                let last = open.len() - 1;
                open.swap(last - 1, last);
                open.pop_if(|(_, rest)| rest.is_zero());
            }
            if let Some((column, _)) = open.pop() {
                if is_broken(&basis[&column]) {
                    return basis.remove(&column);
                }
                settled.insert(column);
            }
        }
        basis.into_values().find(is_broken)
    }
}

/// The narrowest limits come first, and last the wide ones that the solution lies on. Others do not count.
fn tightness(State { value, bounds, .. }: &State) -> Option<Fraction> {
    let [low, high] = End::BOTH.map(|end| &bounds[end as usize].at);
    let width = (low.is_finite() && high.is_finite()).then(|| &high.real - &low.real);
    let narrow = Fraction::from(NARROW);
    width.filter(|width| *width < narrow).or_else(|| (value == low || value == high).then_some(narrow))
}
