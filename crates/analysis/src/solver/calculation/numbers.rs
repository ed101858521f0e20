//! From a solution of the arithmetic to numbers that a request can hold: decimals, and round ones where possible.

use model::{Fraction, ValueType};

use super::measure::time_units;
use super::theory::Theory;
use super::unknowns::{Meaning, Operation};
use crate::solver::arithmetic::{Column, Effort, Linear, Simplex, decimal_units, power_of_ten, ratio, round_near};

/// If rounding one value after another leads to a fraction that never ends, all are first put on grids of so many
/// decimals.
const DECIMALS: [i32; 5] = [0, 1, 2, 6, 10];

/// An unknown whose value goes into a request.
pub struct Wanted {
    pub unknown: usize,
    pub is_time: bool,
    /// What it should be if nothing speaks against it.
    pub natural: Fraction,
}

impl<'a> Theory<'a> {
    /// Whether the search has met an unknown that a solution may get wrong, and that fixing operands would set right.
    pub fn has_nonlinear(&self) -> bool {
        self.unknowns.keys().any(|&unknown| !self.solver.calculations.meaning(unknown).operands().is_empty())
    }

    /// A value for each of `wanted`. With `linearizes`, one factor of each product is fixed first, and so are the
    /// arguments of functions, so that the results are true.
    pub(super) fn numbers(&self, wanted: &[Wanted], linearizes: bool) -> Option<Vec<Fraction>> {
        let mut solution = self.solution.clone()?;
        if linearizes {
            for &unknown in self.unknowns.keys() {
                solution = self.linearized(&solution, unknown).unwrap_or(solution);
            }
        }
        [None].into_iter().chain(DECIMALS.map(Some)).find_map(|decimals| {
            let mut trial = solution.clone();
            let columns = wanted.iter().map(|wanted| self.unknowns[&wanted.unknown]);
            if let Some(decimals) = decimals {
                let reals: Vec<_> = columns.clone().filter(|&column| trial.step(column).is_none()).collect();
                reals.into_iter().for_each(|column| trial.coarsen(column, power_of_ten(-decimals)));
            }
            trial.align(Effort::QUICK).ok()?;
            columns.zip(wanted).map(|(column, wanted)| round(&mut trial, column, wanted)).collect()
        })
    }

    fn linearized(&self, solution: &Simplex<'a>, unknown: usize) -> Option<Simplex<'a>> {
        let meaning = self.solver.calculations.meaning(unknown);
        let result = Linear::of(unknown);
        if let Some([one, other, product]) = &meaning.multiplication(unknown) {
            let is_quotient = matches!(meaning, Meaning::Quotient(..));
            // Nothing follows for the dividend where the divisor is zero.
            let ways = if is_quotient && self.value(other)?.real.is_zero() { 1 } else { 2 };
            return [(other, one), (one, other)].into_iter().take(ways).find_map(|(fixed, free)| {
                let is_possible = |value: &Fraction| !(is_quotient && fixed == other && value.is_zero());
                self.guesses(solution, fixed).filter(is_possible).find_map(|value| {
                    let trial = self.holding(solution, fixed, &value)?;
                    self.holding(&trial, &product.minus(&free.times(&value)), &Fraction::ZERO)
                })
            });
        }
        let Meaning::Call(operation @ Operation::Function(function), arguments) = meaning else { return None };
        let is_numeric =
            function.signature().result == ValueType::Number && arguments.iter().all(|it| it.0 == ValueType::Number);
        (0..arguments.len()).filter(|_| is_numeric).find_map(|varied| {
            let mut rest = solution.clone();
            let mut values = vec![Fraction::ZERO; arguments.len()];
            for (place, (_, form)) in arguments.iter().enumerate().filter(|(place, _)| *place != varied) {
                let held =
                    self.guesses(&rest, form).find_map(|value| Some((self.holding(&rest, form, &value)?, value)));
                (rest, values[place]) = held?;
            }
            self.guesses(&rest, &arguments[varied].1).find_map(|value| {
                let trial = self.holding(&rest, &arguments[varied].1, &value)?;
                values[varied] = value;
                self.holding(&trial, &result, &self.solver.result_of(operation, arguments, &values)?)
            })
        })
    }

    /// `solution`, with `form` held at `value`.
    fn holding(&self, solution: &Simplex<'a>, form: &Linear, value: &Fraction) -> Option<Simplex<'a>> {
        let form = self.in_columns(form)?;
        let mut trial = solution.clone();
        let column = form.as_unknown().unwrap_or_else(|| trial.sum(&form));
        trial.pin(column, &(value - &form.constant)).then_some(trial)
    }

    /// Values to try for an operand: its own, round ones near that, ones of all sizes, and its limits.
    fn guesses<'b>(&'b self, solution: &Simplex, form: &'b Linear) -> impl Iterator<Item = Fraction> + use<'a, 'b> {
        let own = self.in_columns(form).map(|form| solution.evaluate(&form).real).unwrap_or_default();
        let near = round_near(own.clone(), decimal_units(&own)).take(4);
        let sizes = [0, 1, 2, 3, 4, 6, 9, -1, -2].map(power_of_ten).into_iter().chain([
            ratio(2, 1),
            ratio(-1, 1),
            ratio(-1_000, 1),
        ]);
        let limits = std::iter::once_with(|| self.landmarks(form)).flatten();
        let first = (own.significant() == own).then(|| own.clone());
        let others = near.chain(sizes).chain(limits).chain([own]).take_while(|_| form.as_constant().is_none());
        first.or(form.as_constant().cloned()).into_iter().chain(others)
    }
}

/// Holds a column at the best value that leaves a solution.
fn round(solution: &mut Simplex, column: Column, Wanted { is_time, natural, .. }: &Wanted) -> Option<Fraction> {
    if let Some(value) = solution.pinned(column) {
        return Some(value.clone()).filter(|value| *is_time || value.significant() == *value);
    }
    if solution.pin(column, natural) {
        return Some(natural.clone());
    }
    let own = solution.value(column).real.clone();
    let units: Vec<_> = if *is_time { time_units().collect() } else { decimal_units(&own).collect() };
    round_near(own, units.into_iter())
        .filter(|it| *is_time || it.significant() == *it)
        .find(|it| solution.pin(column, it))
}
