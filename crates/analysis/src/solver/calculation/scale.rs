//! The link between a variable and a sum: each class stands for a stretch of the sum's values.

use std::ops::Range;
use std::rc::Rc;

use model::{FieldType, Fraction, Scalar};

use super::measure::{self, measure};
use crate::solver::arithmetic::{End, Linear, Point, common_step};
use crate::solver::domain::{Domain, Mark};
use crate::solver::set::{Class, Set};

/// The lowest and the highest value, indexed by [`End`].
pub type Span = [Point; 2];

/// A variable whose class says where the value of `form` lies.
#[derive(Clone)]
pub struct Gauge {
    pub form: Linear,
    pub scale: Rc<Scale>,
}

pub struct Scale {
    /// For each class. One without a span, such as that of a missing value, says nothing about the sum.
    spans: Vec<Option<Span>>,
    /// Runs of classes whose spans ascend.
    runs: Vec<Range<Class>>,
    /// The classes that have a span.
    pub measured: Set,
    /// What the values of all classes are multiples of.
    pub step: Option<Fraction>,
}

impl Scale {
    fn new(spans: Vec<Option<Span>>, step: Option<Fraction>) -> Self {
        let measured: Vec<_> =
            spans.iter().zip(0..).filter_map(|(span, class)| Some((span.as_ref()?, class))).collect();
        let ascends = |(ours, class): &(&Span, Class), (theirs, next): &(&Span, Class)| {
            class + 1 == *next && ours[0] <= theirs[0] && ours[1] <= theirs[1]
        };
        let runs: Vec<_> = measured.chunk_by(ascends).map(|run| run[0].1..run[0].1 + run.len() as Class).collect();
        Self { measured: Set::from_ranges(runs.iter().cloned()), spans, runs, step }
    }

    /// Below zero, zero and above zero.
    pub fn signs() -> Self {
        let beside = |end| Point::beside(Fraction::ZERO, end);
        let below = [Point::infinite(End::Lowest), beside(End::Lowest)];
        let above = [beside(End::Highest), Point::infinite(End::Highest)];
        Self::new([below, Span::default(), above].map(Some).into(), None)
    }

    /// One class for each of the ascending `values`.
    pub fn points<'a>(values: impl Iterator<Item = &'a Fraction>, step: Option<Fraction>) -> Self {
        Self::new(values.map(|value| Some([value.clone().into(), value.clone().into()])).collect(), step)
    }

    /// For the classes of a path that hold numbers, dates or instants.
    pub fn of(domain: &Domain) -> Self {
        let classes = 0..domain.cells.len() as Class;
        let spans: Vec<_> = classes.clone().map(|class| span(domain, class)).collect();
        let mut grains = classes.filter(|&class| spans[class as usize].is_some()).map(|class| grain(domain, class));
        let step = grains.try_fold(Fraction::ZERO, |all, grain| Some(common_step(all, grain?)));
        Self::new(spans, step.filter(|step| !step.is_zero()))
    }

    fn span(&self, class: Class) -> Option<&Span> {
        self.spans[class as usize].as_ref()
    }

    /// The span around all those of `classes`, unless one has none.
    pub fn around(&self, classes: &Set) -> Option<Span> {
        let parts = self.runs.iter().map(|run| classes.and(&Set::range(run.clone())));
        let parts: Vec<_> = parts.take_while(|_| classes.within(&self.measured)).collect();
        let low = parts.iter().filter_map(|part| Some(&self.span(part.iter().next()?)?[0])).min()?;
        let high = parts.iter().filter_map(|part| Some(&self.span(part.iter().next_back()?)?[1])).max()?;
        Some([low.clone(), high.clone()])
    }

    /// The classes that have no value past `limit` towards `end`.
    pub fn within(&self, end: End, limit: &Point) -> Set {
        Set::from_ranges(self.runs.iter().map(|run| {
            let spans = &self.spans[run.start as usize..run.end as usize];
            let is_past =
                |span: &Option<Span>| span.as_ref().is_some_and(|span| end.is_past(&span[end as usize], limit));
            match end {
                End::Lowest => run.start + spans.partition_point(is_past) as Class..run.end,
                End::Highest => run.start..run.start + spans.partition_point(|span| !is_past(span)) as Class,
            }
        }))
    }

    /// Cuts the measured ones of `classes` into runs that leave no value out, and gives each with the span around it.
    pub fn pieces(&self, classes: &Set) -> Vec<(Set, Span)> {
        let spans: Vec<_> = classes.iter().filter_map(|class| Some((class, self.span(class)?))).collect();
        let joins = |(_, ours): &(Class, &Span), (_, theirs): &(Class, &Span)| {
            let reach = self.step.as_ref().map_or_else(|| ours[1].clone(), |step| ours[1].plus(&step.clone().into()));
            let touches = if self.step.is_some() { theirs[0] <= reach } else { reach.touches(&theirs[0]) };
            touches && ours[0] <= theirs[0] && ours[1] <= theirs[1]
        };
        let piece = |run: &[(Class, &Span)]| {
            (run.iter().map(|(class, _)| *class).collect(), [run[0].1[0].clone(), run[run.len() - 1].1[1].clone()])
        };
        spans.chunk_by(joins).map(piece).collect()
    }

    /// The first class that holds `value`.
    pub fn class_of(&self, value: &Point) -> Option<Class> {
        let below = self.within(End::Highest, value);
        let is_inside = |class: &Class| self.span(*class).is_some_and(|[low, high]| low <= value && value <= high);
        let ends = below.ranges().map(|range| range.end - 1);
        ends.chain(self.measured.minus(&below).ranges().map(|range| range.start)).find(is_inside)
    }
}

/// What the values of a class are multiples of.
pub fn grain(domain: &Domain, class: Class) -> Option<Fraction> {
    let key = domain.cell(class).key.as_ref()?;
    let is_whole = key.marks.iter().any(|&mark| matches!(domain.partition.marks[mark], Mark::Whole));
    measure::grain(if is_whole { FieldType::Integer } else { key.family })
}

fn span(domain: &Domain, class: Class) -> Option<Span> {
    let key = domain.cell(class).key.as_ref().filter(|key| key.family.is_ordered())?;
    let constant = |index: Option<usize>| {
        let constant = domain.partition.constants.get(index?)?;
        let family = match constant {
            Scalar::Number(_) => FieldType::Number,
            Scalar::Date(_) => FieldType::Date,
            Scalar::Instant(_) => FieldType::Datetime,
            Scalar::Bool(_) | Scalar::Text(_) => return None,
        };
        measure(&constant.into()).filter(|_| family == key.family)
    };
    if key.place % 2 == 1 {
        return constant(Some(key.place / 2)).map(|value| [value.clone().into(), value.into()]);
    }
    let neighbours = [(key.place / 2).checked_sub(1), Some(key.place / 2)];
    let limits = measure::limits(key.family);
    Some(End::BOTH.map(|end| {
        let limit = &limits[end as usize];
        let edge = constant(neighbours[end as usize]).filter(|edge| end.is_past(limit, edge));
        let inside = Point::beside(edge.unwrap_or_else(|| limit.clone()), end.opposite());
        grain(domain, class).map(|grain| inside.snapped(&grain, end.opposite())).unwrap_or(inside)
    }))
}
