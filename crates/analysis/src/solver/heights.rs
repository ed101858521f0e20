//! How high a number can be. Where nothing but comparisons with constants bears on it, its classes tell without
//! arithmetic.

use super::arithmetic::{End, Point, power_of_ten};
use super::aux_var::{AuxVar, Relation};
use super::calculation::Scale;
use super::domain::Mark;
use super::extreme::UNBOUNDED_DIGITS;
use super::{Cube, Extreme, FieldView, Search, Set, Solver, Unsettled};

pub struct Heights {
    view: FieldView,
    scale: Scale,
}

impl Solver {
    /// `None` if the field is compared with another or with a list, and its source is not
    /// [measuring](super::Source::measuring) it.
    pub fn heights(&self, view: FieldView) -> Option<Heights> {
        let domain = self.domain(view.var);
        let compares = |aux_var: &AuxVar| matches!(aux_var, AuxVar::Relation(Relation { left, right, .. }) if [left.var, right.var].contains(&view.var));
        let is_listed = domain.partition.marks.iter().any(|mark| matches!(mark, Mark::Among(_)));
        let is_tied = is_listed || self.aux_vars.iter().any(compares);
        (!is_tied || self.is_measured(view)).then(|| Heights { view, scale: Scale::of(domain) })
    }
}

impl Heights {
    /// What no value in `cube` is higher than. `None` if it has no value.
    pub fn bound(&self, cube: &Cube) -> Option<Extreme> {
        self.top(cube.get(self.view.var).unwrap_or(&self.scale.measured)).map(extreme)
    }

    /// The highest value among the requests of `search`.
    pub fn highest(&self, search: &mut Search) -> Result<Option<Extreme>, Unsettled> {
        let solver = search.solver;
        if solver.is_measured(self.view) {
            return search.extreme(self.view, End::Highest);
        }
        let var = self.view.var;
        let mut open = self.scale.measured.and(solver.readable(self.view));
        let mut best = None;
        // The first round asks about all classes, and each later one about the upper half of those that are left.
        let mut asked = open.clone();
        while !open.is_empty() {
            match search.find(solver.logic.is_in(var, &asked))? {
                Some(cube) => {
                    let top = self.top(&cube.get(var).unwrap_or(&asked).and(&asked)).ok_or(Unsettled)?;
                    open = open.minus(&self.scale.within(End::Highest, &top));
                    best = Some(top);
                }
                None => open = open.minus(&asked),
            }
            let middle = open.iter().nth(open.len() / 2).and_then(|class| self.top(&Set::one(class)));
            let upper = middle.map(|middle| open.minus(&self.scale.within(End::Highest, &middle)));
            asked = upper.filter(|upper| !upper.is_empty()).unwrap_or_else(|| open.clone());
        }
        Ok(best.map(extreme))
    }

    fn top(&self, classes: &Set) -> Option<Point> {
        self.scale.around(&classes.and(&self.scale.measured)).map(|[_, high]| high)
    }
}

fn extreme(point: Point) -> Extreme {
    let value = point.real.clone();
    if value >= power_of_ten(UNBOUNDED_DIGITS) {
        Extreme::Unbounded
    } else if point == value.clone().into() {
        Extreme::Reached(value, Cube::default())
    } else {
        Extreme::Approached(value)
    }
}
