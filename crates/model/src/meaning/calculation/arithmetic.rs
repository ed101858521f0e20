//! Arithmetic within the limit on digits.

use super::{Cause, Datum};
use crate::meaning::{Fraction, limits};

/// A running sum or product may be this long, since later steps may shorten it again.
const RUNNING_BITS: usize = 16 * limits::FRACTION_DIGITS;

pub(super) fn number(datum: &Datum) -> Result<&Fraction, Cause> {
    datum.as_number().ok_or(Cause::Undefined)
}

/// `result` as the value of a term.
pub(super) fn checked(result: Fraction) -> Result<Datum, Cause> {
    if result.is_within_limit() { Ok(result.into()) } else { Err(Cause::TooManyDigits) }
}

/// Combines one or more numbers from left to right.
pub(super) fn fold(numbers: &[Datum], step: impl Fn(Fraction, &Fraction) -> Fraction) -> Result<Fraction, Cause> {
    let (first, rest) = numbers.split_first().ok_or(Cause::NoItems)?;
    rest.iter().try_fold(number(first)?.clone(), |so_far, next| {
        Some(step(so_far, number(next)?)).filter(|it| it.bits() <= RUNNING_BITS).ok_or(Cause::TooManyDigits)
    })
}

pub(super) fn sum(numbers: &[Datum]) -> Result<Fraction, Cause> {
    if numbers.is_empty() { Ok(Fraction::ZERO) } else { fold(numbers, |sum, next| sum + next) }
}

pub(super) fn divide(dividend: &Fraction, divisor: &Fraction) -> Result<Fraction, Cause> {
    dividend.checked_div(divisor).ok_or(Cause::DivisionByZero)
}

pub(super) fn power(base: &Fraction, exponent: &Fraction) -> Result<Fraction, Cause> {
    let exponent = exponent.to_i64().filter(|it| it.unsigned_abs() <= limits::EXPONENT).ok_or(Cause::Undefined)?;
    base.power(exponent as i32).ok_or(if base.is_zero() { Cause::DivisionByZero } else { Cause::TooManyDigits })
}
