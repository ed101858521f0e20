//! Exact fractions. Those whose parts fit in two machine words take no allocation.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

use dashu_int::ops::{BitTest, DivRem, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};
use dashu_ratio::RBig;
use serde_json::Value;

use super::json::{self, Decimal};
use super::{Number, limits};

/// The smallest whole number that has more than 15 digits.
const SIXTEEN_DIGITS: i64 = 1_000_000_000_000_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fraction(RBig);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// To the nearest. A half goes away from zero.
    Round,
    Floor,
    Ceil,
}

impl Rounding {
    pub const ALL: [Self; 3] = [Self::Round, Self::Floor, Self::Ceil];

    /// The name in documents.
    pub fn name(self) -> &'static str {
        match self {
            Self::Round => "round",
            Self::Floor => "floor",
            Self::Ceil => "ceil",
        }
    }
}

impl Fraction {
    pub const ZERO: Self = Self(RBig::ZERO);
    pub const ONE: Self = Self(RBig::ONE);

    /// The decimal that was written, unless it needs too many digits.
    pub fn parse(number: &serde_json::Number) -> Option<Self> {
        let decimal = Decimal::from(number);
        let (negative, digits, exponent) = decimal.parts();
        // Reducing a decimal of this length cannot bring it within the limit.
        if digits.len().max(exponent.unsigned_abs().try_into().ok()?) > 4 * limits::FRACTION_DIGITS {
            return None;
        }
        let digits: IBig = if digits.is_empty() { IBig::ZERO } else { digits.parse().ok()? };
        let found = Self::decimal(if negative { -digits } else { digits }, exponent.try_into().ok()?);
        Some(found).filter(Self::is_within_limit)
    }

    /// `digits` times ten to the `exponent`.
    fn decimal(digits: IBig, exponent: i32) -> Self {
        let scale = power_of_ten(exponent.unsigned_abs());
        Self(if exponent < 0 { RBig::from_parts(digits, scale) } else { RBig::from(digits * scale) })
    }

    pub(crate) fn quotient(numerator: i128, denominator: u64) -> Self {
        Self(RBig::from_parts(numerator.into(), denominator.into()))
    }

    pub fn as_ratio(&self) -> &RBig {
        &self.0
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    pub fn is_integer(&self) -> bool {
        self.0.is_int()
    }

    pub fn is_negative(&self) -> bool {
        self.0.sign() == Sign::Negative
    }

    /// The length of the longer of its two parts.
    pub(crate) fn bits(&self) -> usize {
        self.0.numerator().bit_len().max(self.0.denominator().bit_len())
    }

    /// Whether neither of its parts has more than [`limits::FRACTION_DIGITS`].
    pub(crate) fn is_within_limit(&self) -> bool {
        self.bits() <= 3 * limits::FRACTION_DIGITS || {
            let bound = power_of_ten(limits::FRACTION_DIGITS as u32);
            self.0.numerator().unsigned_abs() < bound && *self.0.denominator() < bound
        }
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    pub fn floor(&self) -> Self {
        Self(self.0.floor().into())
    }

    pub fn ceil(&self) -> Self {
        Self(self.0.ceil().into())
    }

    pub fn checked_div(&self, divisor: &Self) -> Option<Self> {
        (!divisor.is_zero()).then(|| self / divisor)
    }

    /// To so many `decimals`. Negative ones round to tens, hundreds and so on.
    pub fn rounded(&self, mode: Rounding, decimals: i32) -> Self {
        let (numerator, denominator) = scaled(&self.0.numerator().unsigned_abs(), self.0.denominator(), decimals);
        let (whole, rest) = numerator.div_rem(&denominator);
        let away_from_zero = match mode {
            Rounding::Round => rest * 2u8 >= denominator,
            Rounding::Floor => !rest.is_zero() && self.is_negative(),
            Rounding::Ceil => !rest.is_zero() && !self.is_negative(),
        };
        Self::decimal(IBig::from_parts(self.0.sign(), whole + u8::from(away_from_zero)), -decimals)
    }

    /// Rounded to 15 significant digits.
    pub fn significant(&self) -> Self {
        if self.short_decimal().is_some() {
            return self.clone();
        }
        Self::from_significant(self.0.sign(), &self.0.numerator().unsigned_abs(), self.0.denominator())
    }

    fn from_significant(sign: Sign, numerator: &UBig, denominator: &UBig) -> Self {
        let (digits, exponent) = significant_digits(numerator, denominator);
        Self::decimal(IBig::from_parts(sign, digits), exponent)
    }

    /// To 15 significant digits. There is none for a negative power of zero, or where it is far past the limit.
    pub(crate) fn power(&self, exponent: i32) -> Option<Self> {
        if self.is_zero() {
            return (exponent >= 0).then(|| Self::from(i64::from(exponent == 0)));
        }
        let times = exponent.unsigned_abs() as usize;
        let (numerator, denominator) = (self.0.numerator().unsigned_abs(), self.0.denominator());
        let least_bits = numerator.bit_len().abs_diff(denominator.bit_len()).saturating_sub(1) * times;
        if least_bits > 4 * limits::FRACTION_DIGITS {
            return None;
        }
        let (above, below) = (numerator.pow(times), denominator.pow(times));
        let (above, below) = if exponent < 0 { (below, above) } else { (above, below) };
        let sign = if times % 2 == 1 { self.0.sign() } else { Sign::Positive };
        Some(Self::from_significant(sign, &above, &below))
    }

    /// To 15 significant digits. A negative number has none.
    pub(crate) fn square_root(&self) -> Option<Self> {
        // With this many decimals, cutting the root short cannot change how it rounds.
        let decimals = 20 + self.0.denominator().bit_len() as u32 / 3;
        let square = self.0.numerator().unsigned_abs() * power_of_ten(2 * decimals) / self.0.denominator();
        (!self.is_negative()).then(|| Self::from_significant(Sign::Positive, &square.sqrt(), &power_of_ten(decimals)))
    }

    /// The nearest double.
    pub fn to_f64(&self) -> f64 {
        self.short_decimal().unwrap_or_else(|| self.0.to_f64().value())
    }

    pub fn to_i64(&self) -> Option<i64> {
        i64::try_from(self.0.numerator()).ok().filter(|_| self.is_integer())
    }

    /// The number whose shortest decimal this is, if there is one.
    pub fn to_number(&self) -> Option<Number> {
        if let Some(short) = self.short_decimal() {
            return Number::new(short);
        }
        if u64::try_from(self.0.denominator()).is_ok_and(|denominator| decimals_of(denominator).is_none()) {
            return None;
        }
        Number::new(self.0.to_f64().value()).filter(|&number| Self::from(number) == *self)
    }

    /// A quick way to the double of a small decimal with at most 15 digits.
    fn short_decimal(&self) -> Option<f64> {
        let numerator = i64::try_from(self.0.numerator()).ok()?;
        let denominator = u64::try_from(self.0.denominator()).ok()?;
        let scale = 10u64.pow(decimals_of(denominator).filter(|&decimals| decimals <= 15)?) / denominator;
        let digits = numerator.unsigned_abs().checked_mul(scale)?;
        (digits < SIXTEEN_DIGITS as u64).then(|| numerator as f64 / denominator as f64)
    }

    /// Rounded to 15 significant digits, and written as a document would write that number.
    pub fn to_json(&self) -> Value {
        if let Some(short) = self.short_decimal() {
            return json::number(short);
        }
        let (digits, exponent) = significant_digits(&self.0.numerator().unsigned_abs(), self.0.denominator());
        let written = format!("{}{digits}e{exponent}", if self.is_negative() { "-" } else { "" });
        match written.parse::<f64>() {
            Ok(number) if number.is_normal() => json::number(number),
            _ => written.parse().map_or(Value::Null, Value::Number),
        }
    }
}

fn power_of_ten(exponent: u32) -> UBig {
    10u64.checked_pow(exponent).map_or_else(|| UBig::from(10u8).pow(exponent as usize), UBig::from)
}

/// The decimals of a fraction in lowest terms with this denominator, unless they never end.
fn decimals_of(denominator: u64) -> Option<u32> {
    let twos = denominator.trailing_zeros();
    let odd = denominator >> twos;
    let fives = odd.ilog(5);
    (5u64.pow(fives) == odd).then(|| twos.max(fives))
}

/// The parts of a fraction times ten to the `exponent`.
fn scaled(numerator: &UBig, denominator: &UBig, exponent: i32) -> (UBig, UBig) {
    let scale = power_of_ten(exponent.unsigned_abs());
    if exponent < 0 { (numerator.clone(), denominator * scale) } else { (numerator * scale, denominator.clone()) }
}

/// The first 15 digits of a fraction, rounded, and the power of ten of the last. It need not be in lowest terms.
fn significant_digits(numerator: &UBig, denominator: &UBig) -> (UBig, i32) {
    let least_bits = numerator.bit_len() as f64 - denominator.bit_len() as f64 - 1.0;
    let mut exponent = (least_bits * std::f64::consts::LOG10_2).floor() as i32 - 14;
    loop {
        let (above, below) = scaled(numerator, denominator, -exponent);
        let (digits, rest) = above.div_rem(&below);
        if digits < UBig::from(SIXTEEN_DIGITS as u64) {
            return (digits + u8::from(rest * 2u8 >= below), exponent);
        }
        exponent += 1;
    }
}

/// The shortest decimal that gives this double, which is the one that was written if that had at most 15 digits.
impl From<Number> for Fraction {
    fn from(number: Number) -> Self {
        let number = number.get();
        let mut scale = 1u64;
        while scale <= SIXTEEN_DIGITS as u64 {
            let digits = (number * scale as f64).round();
            if digits.abs() >= Number::BOUND {
                break;
            }
            if digits / scale as f64 == number {
                return if scale == 1 { (digits as i64).into() } else { Self::quotient(digits as i128, scale) };
            }
            scale *= 10;
        }
        serde_json::Number::from_f64(number).and_then(|written| Self::parse(&written)).unwrap_or_default()
    }
}

impl From<i64> for Fraction {
    fn from(whole: i64) -> Self {
        Self(whole.into())
    }
}

impl From<usize> for Fraction {
    fn from(whole: usize) -> Self {
        Self(whole.into())
    }
}

impl From<RBig> for Fraction {
    fn from(ratio: RBig) -> Self {
        Self(ratio)
    }
}

/// Plain digits, rounded to 15 significant ones.
impl fmt::Display for Fraction {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.to_json().as_number().map(Decimal::from).unwrap_or_default().fmt(formatter)
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        operators!(@one $trait $method, Fraction, Fraction);
        operators!(@one $trait $method, Fraction, &Fraction);
        operators!(@one $trait $method, &Fraction, Fraction);
        operators!(@one $trait $method, &Fraction, &Fraction);
    )*};
    (@one $trait:ident $method:ident, $left:ty, $right:ty) => {
        impl $trait<$right> for $left {
            type Output = Fraction;

            fn $method(self, other: $right) -> Fraction {
                Fraction($trait::$method(&self.0, &other.0))
            }
        }
    };
}

operators!(Add add, Sub sub, Mul mul, Div div);

macro_rules! assignments {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Fraction {
            fn $method(&mut self, other: Self) {
                self.0.$method(other.0);
            }
        }

        impl $trait<&Self> for Fraction {
            fn $method(&mut self, other: &Self) {
                self.0.$method(&other.0);
            }
        }
    )*};
}

assignments!(AddAssign add_assign, SubAssign sub_assign, MulAssign mul_assign);

impl Neg for Fraction {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Neg for &Fraction {
    type Output = Fraction;

    fn neg(self) -> Fraction {
        Fraction(-&self.0)
    }
}

impl Sum for Fraction {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::ZERO, Add::add)
    }
}
