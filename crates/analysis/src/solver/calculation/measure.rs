//! Numbers, dates and instants as places on one line. A time is measured in seconds since 1970.

use jiff::Timestamp;
use jiff::civil::Date;
use model::{Datum, FieldType, Fraction, Number, Scalar};

use crate::solver::arithmetic::ratio;

pub const DAY: i64 = 86_400;
const NANOSECONDS: i64 = 1_000_000_000;
const EPOCH: Date = Date::constant(1970, 1, 1);

/// `None` for a value that has no order.
pub fn measure(datum: &Datum) -> Option<Fraction> {
    match datum {
        Datum::Number(number) => Some(number.clone()),
        Datum::Date(date) => Some(date.duration_since(EPOCH).as_secs().into()),
        Datum::Instant(instant) => {
            Some(Fraction::from(instant.as_second()) + ratio(instant.subsec_nanosecond().into(), NANOSECONDS))
        }
        _ => None,
    }
}

/// The value of this type that lies at `place`, if a request can hold one.
pub fn scalar_at(place: &Fraction, kind: FieldType) -> Option<Scalar> {
    match kind.family() {
        FieldType::Number => place.to_number().filter(|_| place.significant() == *place).map(Scalar::Number),
        FieldType::Date => {
            let days = jiff::Span::new().try_days((place / Fraction::from(DAY)).to_i64()?).ok()?;
            EPOCH.checked_add(days).ok().map(Scalar::Date)
        }
        FieldType::Datetime => {
            let nanoseconds = ((place - place.floor()) * Fraction::from(NANOSECONDS)).to_i64()?;
            Timestamp::new(place.floor().to_i64()?, nanoseconds as i32).ok().map(Scalar::Instant)
        }
        _ => None,
    }
}

/// What all values of a type are multiples of.
pub fn grain(kind: FieldType) -> Option<Fraction> {
    match kind {
        FieldType::Integer => Some(Fraction::ONE),
        FieldType::Date => Some(DAY.into()),
        FieldType::Datetime => Some(ratio(1, NANOSECONDS)),
        _ => None,
    }
}

/// Every readable value of a type lies strictly between these.
pub fn limits(kind: FieldType) -> [Fraction; 2] {
    let at = |date: Date, days: i64| Fraction::from(date.duration_since(EPOCH).as_secs() + days * DAY);
    match kind {
        FieldType::Date => [at(Date::constant(1, 1, 1), -1), at(Date::MAX, 1)],
        FieldType::Datetime => [at(Date::constant(1700, 1, 1), -1), at(Date::constant(2201, 1, 1), 1)],
        _ => [-1, 1].map(|sign| Fraction::from(sign * Number::BOUND as i64)),
    }
}

/// The units in which a time is round, the longest first.
pub fn time_units() -> impl Iterator<Item = Fraction> {
    [DAY, 3_600, 60, 1].map(Fraction::from).into_iter().chain([1_000, NANOSECONDS].map(|parts| ratio(1, parts)))
}
