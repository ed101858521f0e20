//! The simplex method, for limits on unknowns and on sums of them.
//!
//! The values always satisfy the sums, and only the limits come and go. So nothing is undone when a search takes a
//! guess back, and the next check starts from the last solution.

use model::Fraction;

use super::linear::Linear;
use super::point::{End, Point};
use crate::solver::budget::{Budget, Unsettled};

/// The steps that it costs to work with one fraction.
const FRACTION_STEPS: usize = 8;

/// An unknown, or a sum of unknowns.
pub type Column = usize;

#[derive(Clone, PartialEq)]
pub struct Bound {
    pub at: Point,
    /// The caller's number for what imposes it, unless it needs no explaining.
    pub reason: Option<usize>,
}

impl From<Point> for Bound {
    fn from(at: Point) -> Self {
        Self { at, reason: None }
    }
}

pub enum Failure {
    /// The bounds with these reasons leave no solution.
    Conflict(Vec<usize>),
    Unsettled,
}

impl From<Unsettled> for Failure {
    fn from(_: Unsettled) -> Self {
        Self::Unsettled
    }
}

#[derive(Clone)]
pub(super) struct State {
    pub value: Point,
    /// Indexed by [`End`].
    pub bounds: [Bound; 2],
    /// What its value must be a multiple of.
    pub step: Option<Fraction>,
    /// What it is in terms of the columns that are unknowns.
    pub form: Linear,
    /// The row that gives its value. The columns without one are free to move.
    row: Option<usize>,
}

#[derive(Clone)]
struct Row {
    basic: Column,
    /// In terms of the columns that have no row.
    form: Linear,
}

#[derive(Clone)]
pub struct Simplex<'a> {
    pub(super) budget: &'a Budget,
    pub(super) columns: Vec<State>,
    rows: Vec<Row>,
}

impl<'a> Simplex<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, columns: Vec::new(), rows: Vec::new() }
    }

    /// A new unknown, which stays at `start` until a limit moves it.
    pub fn unknown(&mut self, start: Fraction, step: Option<Fraction>) -> Column {
        self.push(start.into(), step, Linear::of(self.columns.len()), None)
    }

    /// A column for a sum of others, without its constant.
    pub fn sum(&mut self, form: &Linear) -> Column {
        self.budget.spend(FRACTION_STEPS * form.terms().len());
        let expand = |each: &dyn Fn(Column) -> Linear| {
            Linear::sum(form.terms().iter().map(|(column, coefficient)| each(*column).times(coefficient)))
        };
        let row = Row { basic: self.columns.len(), form: expand(&|column| self.expression(column)) };
        let unknowns = expand(&|column| self.columns[column].form.clone());
        let step = form.step(|column| self.step(column)).filter(|step| !step.is_zero());
        let value = self.evaluate(&row.form);
        self.rows.push(row);
        self.push(value, step, unknowns, Some(self.rows.len() - 1))
    }

    fn push(&mut self, value: Point, step: Option<Fraction>, form: Linear, row: Option<usize>) -> Column {
        let bounds = End::BOTH.map(|end| Point::infinite(end).into());
        self.columns.push(State { value, bounds, step, form, row });
        self.columns.len() - 1
    }

    fn expression(&self, column: Column) -> Linear {
        self.columns[column].row.map_or_else(|| Linear::of(column), |row| self.rows[row].form.clone())
    }

    pub fn value(&self, column: Column) -> &Point {
        &self.columns[column].value
    }

    /// The value of a sum of columns.
    pub fn evaluate(&self, form: &Linear) -> Point {
        let terms = form.terms().iter().map(|(column, coefficient)| self.value(*column).times(coefficient));
        terms.fold(form.constant.clone().into(), |sum: Point, term| sum.plus(&term))
    }

    pub fn step(&self, column: Column) -> Option<&Fraction> {
        self.columns[column].step.as_ref()
    }

    pub fn bound(&self, column: Column, end: End) -> &Bound {
        &self.columns[column].bounds[end as usize]
    }

    /// `limit`, moved inwards to a value that the column can have.
    pub fn tightened(&self, column: Column, end: End, limit: Point) -> Point {
        self.step(column).map(|step| limit.snapped(step, end.opposite())).unwrap_or(limit)
    }

    /// Returns the bound that it replaces.
    pub fn set_bound(&mut self, column: Column, end: End, bound: Bound) -> Bound {
        std::mem::replace(&mut self.columns[column].bounds[end as usize], bound)
    }

    /// The end whose bound `value` is beyond.
    pub(super) fn violated(&self, column: Column, value: &Point) -> Option<End> {
        End::BOTH.into_iter().find(|&end| end.is_past(value, &self.bound(column, end).at))
    }

    fn can_move(&self, column: Column, end: End) -> bool {
        *self.value(column) != self.bound(column, end).at
    }

    /// Moves the values until all are within their bounds. They need not be multiples of their steps.
    pub fn check(&mut self) -> Result<(), Failure> {
        self.budget.spend(self.columns.len());
        for column in 0..self.columns.len() {
            let State { value, bounds: [low, high], row, .. } = &self.columns[column];
            if low.at > high.at {
                return Err(Failure::Conflict(low.reason.into_iter().chain(high.reason).collect()));
            }
            if let Some(end) = row.is_none().then(|| self.violated(column, value)).flatten() {
                self.shift(column, self.bound(column, end).at.minus(value));
            }
        }
        let deadline = self.budget.deadline();
        // Moving a column to its own bound is cheaper than a pivot, but only pivots are sure to come to an end.
        let mut flips = self.columns.len();
        loop {
            self.budget.spend(self.rows.len());
            self.budget.check(deadline)?;
            let rows = self.rows.iter().enumerate();
            let broken =
                rows.filter_map(|(index, row)| Some((index, self.violated(row.basic, self.value(row.basic))?)));
            let Some((index, end)) = broken.min_by_key(|(index, _)| self.rows[*index].basic) else { return Ok(()) };
            let Row { basic, form } = &self.rows[index];
            self.budget.spend(form.terms().len());
            let mut moves = form.terms().iter().map(|(column, factor)| (*column, factor, end.opposite().times(factor)));
            let Some((column, factor, towards)) = moves.clone().find(|&(column, _, to)| self.can_move(column, to))
            else {
                let reasons = moves.by_ref().filter_map(|(column, _, towards)| self.bound(column, towards).reason);
                return Err(Failure::Conflict(reasons.chain(self.bound(*basic, end).reason).collect()));
            };
            let needed = self.bound(*basic, end).at.minus(self.value(*basic)).over(factor);
            let room = self.bound(column, towards).at.minus(self.value(column));
            if flips > 0 && !towards.is_past(&room, &needed) {
                flips -= 1;
                self.shift(column, room);
            } else {
                self.shift(column, needed);
                self.pivot(index, column);
            }
        }
    }

    /// Moves a column as far towards `end` as all bounds allow, and says where that is. The values must be within
    /// their bounds.
    pub fn optimize(&mut self, objective: Column, end: End) -> Result<Point, Unsettled> {
        let deadline = self.budget.deadline();
        loop {
            self.budget.spend(FRACTION_STEPS * self.rows.len() + 1);
            self.budget.check(deadline)?;
            let form = self.expression(objective);
            let mut moves = form.terms().iter().map(|(column, factor)| (*column, end.times(factor)));
            let Some((column, towards)) = moves.find(|&(column, towards)| self.can_move(column, towards)) else {
                return Ok(self.value(objective).clone());
            };
            let room = |moved: Column, factor: &Fraction| {
                let change = self.bound(moved, towards.times(factor)).at.minus(self.value(moved)).over(factor);
                change.times(&towards.sign())
            };
            let rows = self.rows.iter().enumerate();
            let limits = rows.filter_map(|(index, Row { basic, form })| {
                Some((room(*basic, form.coefficient(column)?), *basic, Some(index)))
            });
            let (distance, _, row) = limits.fold((room(column, &Fraction::ONE), column, None), Ord::min);
            if !distance.is_finite() {
                return Ok(Point::infinite(end));
            }
            self.shift(column, distance.times(&towards.sign()));
            row.into_iter().for_each(|row| self.pivot(row, column));
        }
    }

    /// Adds to the value of a column that has no row.
    fn shift(&mut self, column: Column, change: Point) {
        self.budget.spend(FRACTION_STEPS + self.rows.len());
        let rows = self.rows.iter().filter_map(|row| Some((row.basic, change.times(row.form.coefficient(column)?))));
        for (moved, change) in rows.chain([(column, change.clone())]) {
            self.columns[moved].value = self.columns[moved].value.plus(&change);
        }
    }

    /// Makes the row at `index` give the value of `column`.
    fn pivot(&mut self, index: usize, column: Column) {
        let Row { basic, form } = &self.rows[index];
        let basic = *basic;
        let Some(factor) = form.coefficient(column) else { return };
        let solved = Linear::of(basic).minus(form).over(factor).plus(&Linear::of(column));
        self.rows[index] = Row { basic: column, form: solved.clone() };
        for row in &mut self.rows {
            if let Some(form) = row.form.substituted(column, &solved) {
                self.budget.spend(FRACTION_STEPS * (form.terms().len() + solved.terms().len()));
                row.form = form;
            }
        }
        (self.columns[basic].row, self.columns[column].row) = (None, Some(index));
    }
}
