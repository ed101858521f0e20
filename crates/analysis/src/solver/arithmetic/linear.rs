//! Sums of numbered unknowns, each times a fraction.

use model::Fraction;

/// The terms ascend by their unknowns, and no coefficient is zero. So equal sums are equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Linear {
    terms: Vec<(usize, Fraction)>,
    pub constant: Fraction,
}

impl From<Fraction> for Linear {
    fn from(constant: Fraction) -> Self {
        Self { terms: Vec::new(), constant }
    }
}

impl From<i64> for Linear {
    fn from(constant: i64) -> Self {
        Fraction::from(constant).into()
    }
}

/// An unknown may come several times.
impl FromIterator<(usize, Fraction)> for Linear {
    fn from_iter<I: IntoIterator<Item = (usize, Fraction)>>(terms: I) -> Self {
        let mut terms: Vec<_> = terms.into_iter().collect();
        terms.sort_by_key(|(unknown, _)| *unknown);
        terms.dedup_by(|later, kept| {
            let same = later.0 == kept.0;
            if same {
                kept.1 = &kept.1 + &later.1;
            }
            same
        });
        terms.retain(|(_, coefficient)| !coefficient.is_zero());
        Self { terms, constant: Fraction::ZERO }
    }
}

impl Linear {
    pub fn of(unknown: usize) -> Self {
        Self { terms: vec![(unknown, Fraction::ONE)], constant: Fraction::ZERO }
    }

    pub fn sum(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut terms = Vec::new();
        let mut constant = Fraction::ZERO;
        for part in parts {
            terms.extend(part.terms);
            constant += part.constant;
        }
        Self { constant, ..Self::from_iter(terms) }
    }

    pub fn terms(&self) -> &[(usize, Fraction)] {
        &self.terms
    }

    pub fn coefficient(&self, unknown: usize) -> Option<&Fraction> {
        self.terms.binary_search_by_key(&unknown, |(unknown, _)| *unknown).ok().map(|place| &self.terms[place].1)
    }

    pub fn as_constant(&self) -> Option<&Fraction> {
        self.terms.is_empty().then_some(&self.constant)
    }

    /// The unknown that it is, with nothing added or multiplied.
    pub fn as_unknown(&self) -> Option<usize> {
        match &self.terms[..] {
            [(unknown, coefficient)] if *coefficient == Fraction::ONE && self.constant.is_zero() => Some(*unknown),
            _ => None,
        }
    }

    pub fn times(&self, factor: &Fraction) -> Self {
        if factor.is_zero() {
            return Self::default();
        }
        let terms = self.terms.iter().map(|(unknown, coefficient)| (*unknown, coefficient * factor)).collect();
        Self { terms, constant: &self.constant * factor }
    }

    /// `divisor` must not be zero.
    pub fn over(&self, divisor: &Fraction) -> Self {
        self.times(&(&Fraction::ONE / divisor))
    }

    pub fn negated(&self) -> Self {
        self.times(&-Fraction::ONE)
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::sum([self.clone(), other.clone()])
    }

    pub fn minus(&self, other: &Self) -> Self {
        Self::sum([self.clone(), other.negated()])
    }

    /// With `replacement` in the place of `unknown`.
    pub fn substituted(&self, unknown: usize, replacement: &Self) -> Option<Self> {
        let coefficient = self.coefficient(unknown)?;
        let others = self.terms.iter().filter(|(other, _)| *other != unknown).cloned().collect();
        Some(Self::sum([Self { terms: others, constant: self.constant.clone() }, replacement.times(coefficient)]))
    }

    /// A factor, and the sum that it multiplies to give this one, whose first coefficient is 1.
    pub fn normalized(&self) -> (Fraction, Self) {
        match self.terms.first() {
            Some((_, first)) if *first != Fraction::ONE => (first.clone(), self.over(first)),
            _ => (Fraction::ONE, self.clone()),
        }
    }

    /// What its terms always add up to a multiple of, given that for each unknown.
    pub fn step<'a>(&self, step_of: impl Fn(usize) -> Option<&'a Fraction>) -> Option<Fraction> {
        let mut steps = self.terms.iter().map(|(unknown, coefficient)| Some(coefficient * step_of(*unknown)?));
        steps.try_fold(Fraction::ZERO, |all, step| Some(common_step(all, step?)))
    }
}

/// The greatest fraction of which both are multiples.
pub fn common_step(one: Fraction, other: Fraction) -> Fraction {
    let (mut one, mut other) = (one.abs(), other.abs());
    while !other.is_zero() && one != other {
        let rest = &one - &(&(&one / &other).floor() * &other);
        (one, other) = (other, rest);
    }
    one
}

pub fn ratio(numerator: i64, denominator: i64) -> Fraction {
    Fraction::from(numerator) / Fraction::from(denominator)
}

pub fn power_of_ten(exponent: i32) -> Fraction {
    let factor = if exponent < 0 { ratio(1, 10) } else { ratio(10, 1) };
    (0..exponent.abs()).fold(Fraction::ONE, |power, _| &power * &factor)
}
