//! From any solution to one that a person would have written down.

use model::Fraction;

use super::grid::Effort;
use super::linear::{power_of_ten, ratio};
use super::point::{End, Point};
use super::simplex::{Column, Simplex};

/// The most digits that a request's number can have.
const DIGITS: usize = 15;

/// The powers of ten from that of the first digit of `value` downwards. For a value below 1 they start at 1.
pub fn decimal_units(value: &Fraction) -> impl Iterator<Item = Fraction> + use<> {
    let size = value.abs();
    let digits = (0..DIGITS as i32).take_while(|&digits| power_of_ten(digits) <= size).count();
    let units = std::iter::successors(Some(power_of_ten(digits.max(1) as i32 - 1)), |unit| Some(unit * &ratio(1, 10)));
    units.take(if digits == 0 { 2 * DIGITS } else { DIGITS })
}

/// The multiples of each of `units` that lie next to `value`.
pub fn round_near(value: Fraction, units: impl Iterator<Item = Fraction>) -> impl Iterator<Item = Fraction> {
    units.flat_map(move |unit| {
        let nearest = &(&value / &unit + ratio(1, 2)).floor() * &unit;
        let above = (nearest <= value).then(|| &nearest + &unit);
        let below = (nearest >= value).then(|| &nearest - &unit);
        [Some(nearest), above, below].into_iter().flatten()
    })
}

impl Simplex<'_> {
    /// Holds a column at `value` from now on, if that leaves a solution.
    pub fn pin(&mut self, column: Column, value: &Fraction) -> bool {
        let point = Point::from(value.clone());
        if self.violated(column, &point).is_some() || self.step(column).is_some_and(|step| !point.is_multiple_of(step))
        {
            return false;
        }
        let hold = |simplex: &mut Self| End::BOTH.map(|end| simplex.set_bound(column, end, point.clone().into()));
        if *self.value(column) == point {
            hold(self);
            return true;
        }
        self.budget.spend(4 * self.columns.len());
        let mut trial = self.clone();
        hold(&mut trial);
        trial.align(Effort::QUICK).map(|()| *self = trial).is_ok()
    }

    /// The value to which its own bounds hold a column.
    pub fn pinned(&self, column: Column) -> Option<&Fraction> {
        let [low, high] = End::BOTH.map(|end| &self.bound(column, end).at);
        low.exact().filter(|_| low == high)
    }
}
