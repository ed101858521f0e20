//! Limits that a value keeps within whatever the request is, found without a search.

use model::Fraction;

use super::linear::Linear;
use super::point::{End, Point};

/// Products of limits grow quickly. One beyond this says nothing that is worth its cost.
const LARGEST: f64 = 1e60;

/// Both ends are included. `None` is no limit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interval {
    pub low: Option<Fraction>,
    pub high: Option<Fraction>,
}

impl Interval {
    pub fn between(low: i64, high: i64) -> Self {
        Self { low: Some(low.into()), high: Some(high.into()) }
    }

    pub fn not_negative() -> Self {
        Self { low: Some(Fraction::ZERO), high: None }
    }

    pub fn of<'a>(form: &Linear, range_of: impl Fn(usize) -> &'a Self) -> Self {
        let [low, high] = End::BOTH.map(|end| {
            form.terms().iter().try_fold(form.constant.clone(), |sum, (unknown, coefficient)| {
                Some(sum + coefficient * range_of(*unknown).end(end.times(coefficient))?)
            })
        });
        Self { low, high }
    }

    pub fn end(&self, end: End) -> Option<&Fraction> {
        if end == End::Lowest { self.low.as_ref() } else { self.high.as_ref() }
    }

    pub fn point(&self, end: End) -> Point {
        self.end(end).map_or_else(|| Point::infinite(end), |limit| limit.clone().into())
    }

    pub fn is_not_negative(&self) -> bool {
        self.low.as_ref().is_some_and(|low| !low.is_negative())
    }

    /// The smallest interval around both.
    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.zip(other.high).map(|(one, other)| one.max(other)) }
    }

    pub fn times(&self, other: &Self) -> Self {
        let ends = |it: &Self| Some([it.low.clone()?, it.high.clone()?]);
        let Some((ours, theirs)) = ends(self).zip(ends(other)) else {
            let is_not_negative = self.is_not_negative() && other.is_not_negative();
            return if is_not_negative { Self::not_negative() } else { Self::default() };
        };
        let corners: Vec<_> = ours.iter().flat_map(|one| theirs.iter().map(move |other| one * other)).collect();
        let is_small = |limit: &&Fraction| limit.is_zero() || (1.0 / LARGEST..LARGEST).contains(&limit.to_f64().abs());
        let low = corners.iter().min().and_then(|low| match is_small(&low) {
            true => Some(low.clone()),
            false => (!low.is_negative()).then_some(Fraction::ZERO),
        });
        Self { low, high: corners.iter().max().filter(is_small).cloned() }
    }

    /// Of 1 divided by any of its values but zero.
    pub fn inverse(&self) -> Self {
        let inverted = |limit: &Option<Fraction>| match limit {
            Some(limit) => Fraction::ONE.checked_div(limit),
            None => Some(Fraction::ZERO),
        };
        let has_one_sign = self.is_not_negative() || self.high.as_ref().is_some_and(|high| *high <= Fraction::ZERO);
        if has_one_sign { Self { low: inverted(&self.high), high: inverted(&self.low) } } else { Self::default() }
    }
}
