//! Places on the number line: a fraction, a place just beside one, or either end of the line.
//!
//! "More than 5" is "at least just above 5", so strict and loose limits are handled alike.

use model::Fraction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Lowest,
    Highest,
}

impl End {
    pub const BOTH: [Self; 2] = [Self::Lowest, Self::Highest];

    pub fn opposite(self) -> Self {
        if self == Self::Lowest { Self::Highest } else { Self::Lowest }
    }

    /// The end to which this one goes when the line is multiplied by `factor`.
    pub fn times(self, factor: &Fraction) -> Self {
        if factor.is_negative() { self.opposite() } else { self }
    }

    pub fn sign(self) -> Fraction {
        if self == Self::Lowest { -Fraction::ONE } else { Fraction::ONE }
    }

    /// Whether `one` is nearer to this end than `other` is.
    pub fn is_past<T: Ord>(self, one: &T, other: &T) -> bool {
        if self == Self::Lowest { one < other } else { one > other }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// -1 or 1 at an end of the line.
    infinity: i8,
    pub real: Fraction,
    /// How many times a positive amount is added that is smaller than any other.
    nudge: Fraction,
}

impl From<Fraction> for Point {
    fn from(real: Fraction) -> Self {
        Self { real, ..Self::default() }
    }
}

impl Point {
    pub fn infinite(end: End) -> Self {
        Self { infinity: if end == End::Lowest { -1 } else { 1 }, ..Self::default() }
    }

    /// Just beside `real`, towards `end`.
    pub fn beside(real: Fraction, end: End) -> Self {
        Self { infinity: 0, real, nudge: end.sign() }
    }

    pub fn is_finite(&self) -> bool {
        self.infinity == 0
    }

    pub fn exact(&self) -> Option<&Fraction> {
        (self.is_finite() && self.nudge.is_zero()).then_some(&self.real)
    }

    /// `other` must be finite.
    pub fn plus(&self, other: &Self) -> Self {
        if !self.is_finite() {
            return self.clone();
        }
        let nudge = if other.nudge.is_zero() { self.nudge.clone() } else { &self.nudge + &other.nudge };
        Self { infinity: 0, real: &self.real + &other.real, nudge }
    }

    /// `other` must be finite.
    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&Self { infinity: 0, real: -other.real.clone(), nudge: -other.nudge.clone() })
    }

    /// `factor` must not be zero.
    pub fn times(&self, factor: &Fraction) -> Self {
        if *factor == Fraction::ONE {
            return self.clone();
        }
        let infinity = if factor.is_negative() { -self.infinity } else { self.infinity };
        let nudge = if self.nudge.is_zero() { Fraction::ZERO } else { &self.nudge * factor };
        Self { infinity, real: &self.real * factor, nudge }
    }

    pub fn over(&self, divisor: &Fraction) -> Self {
        if *divisor == Fraction::ONE { self.clone() } else { self.times(&(&Fraction::ONE / divisor)) }
    }

    pub fn is_multiple_of(&self, step: &Fraction) -> bool {
        self.exact().is_some_and(|real| (real / step).is_integer())
    }

    /// Itself if it is a multiple of `step`, and otherwise the next one towards `end`.
    pub fn snapped(&self, step: &Fraction, end: End) -> Self {
        if !self.is_finite() {
            return self.clone();
        }
        let steps = &self.real / step;
        let whole = match end {
            _ if steps.is_integer() && end.is_past(&self.nudge, &Fraction::ZERO) => steps + end.sign(),
            End::Lowest => steps.floor(),
            End::Highest => steps.ceil(),
        };
        (&whole * step).into()
    }

    /// Whether no real number lies between this upper limit and the lower limit `next`.
    pub fn touches(&self, next: &Self) -> bool {
        next <= self || next.real == self.real && (self.nudge.is_zero() || next.nudge.is_zero())
    }
}
