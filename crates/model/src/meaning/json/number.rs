//! JSON numbers, which keep all their digits.

use std::fmt;

use messages::msg;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Number, Value};

/// The value of a number. Equal numbers give equal decimals, which print alike.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Decimal {
    negative: bool,
    /// Without a zero at either end, so zero has none.
    digits: String,
    /// The power of ten of the last digit.
    exponent: i64,
}

impl Decimal {
    /// Whether it is negative, its digits, and the power of ten of the last.
    pub(crate) fn parts(&self) -> (bool, &str, i64) {
        (self.negative, &self.digits, self.exponent)
    }

    /// Times ten to the `power`.
    pub fn shifted(self, power: i64) -> Self {
        Self { exponent: if self.digits.is_empty() { 0 } else { self.exponent + power }, ..self }
    }
}

impl From<&Number> for Decimal {
    fn from(number: &Number) -> Self {
        let (mantissa, exponent) = number.as_str().split_once(['e', 'E']).unwrap_or((number.as_str(), "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole.trim_start_matches('-'), fraction].concat();
        let digits = all.trim_matches('0');
        if digits.is_empty() {
            return Self::default();
        }
        let furthest = if exponent.starts_with('-') { i32::MIN } else { i32::MAX };
        let last_digit = whole.trim_start_matches('-').len() as i64 - all.trim_end_matches('0').len() as i64;
        let exponent = i64::from(exponent.parse().unwrap_or(furthest)) + last_digit;
        Self { negative: whole.starts_with('-'), digits: digits.into(), exponent }
    }
}

/// Plain digits, or an exponent where they would need more than 40 zeros.
impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const ZEROS: i64 = 40;
        let Self { digits, exponent, .. } = self;
        let sign = if self.negative { "-" } else { "" };
        let whole = digits.len() as i64 + exponent;
        match *exponent {
            _ if digits.is_empty() => formatter.write_str("0"),
            0..=ZEROS => write!(formatter, "{sign}{digits}{}", "0".repeat(*exponent as usize)),
            ..0 if whole > 0 => write!(formatter, "{sign}{}.{}", &digits[..whole as usize], &digits[whole as usize..]),
            ..0 if -whole <= ZEROS => write!(formatter, "{sign}0.{}{digits}", "0".repeat(-whole as usize)),
            _ => write!(formatter, "{sign}{digits}e{exponent}"),
        }
    }
}

/// A number as JSON, without a fraction when it is whole, so that equal numbers are equal values.
pub fn number(number: f64) -> Value {
    const EXACT: f64 = (1u64 << 53) as f64;
    if number.fract() == 0.0 && number.abs() < EXACT { Value::from(number as i64) } else { Value::from(number) }
}

/// Rewrites every `5.0` in `value` as `5`, and every `2.50` as `2.5`. No number changes its value.
pub fn tidy_numbers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(tidy_numbers),
        Value::Object(entries) => entries.values_mut().for_each(tidy_numbers),
        Value::Number(found) if found.is_f64() || found.as_str() == "-0" => {
            let exact = Decimal::from(&*found);
            // Stored documents have the shortest form of a double, and their digests depend on it.
            let shortest = found.as_f64().map(number).and_then(|short| short.as_number().cloned());
            let shortest = shortest.filter(|short| Decimal::from(short) == exact);
            if let Some(tidy) = shortest.or_else(|| exact.to_string().parse().ok()) {
                *found = tidy;
            }
        }
        _ => {}
    }
}

/// For an `f64` in a tagged or flattened record, where serde cannot read one by itself.
pub fn float<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    Number::deserialize(deserializer)?.as_f64().ok_or_else(|| D::Error::custom(msg!("json-number-range")))
}

/// For a `u32` in a document, where serde would say no more than "invalid number".
pub fn whole<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let written = Value::deserialize(deserializer)?;
    let number = written.as_u64().and_then(|number| u32::try_from(number).ok());
    number.ok_or_else(|| D::Error::custom(msg!("json-not-whole", value = written.to_string(), most = u32::MAX)))
}
