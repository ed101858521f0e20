//! The time between two dates or instants, on the UTC calendar.

use jiff::civil::DateTime;
use jiff::tz::Offset;
use messages::{Message, msg};
use serde::{Deserialize, Serialize};

use super::Datum;
use crate::meaning::Fraction;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TimeUnit {
    Seconds,
    Minutes,
    Hours,
    Days,
    Months,
    Years,
}

impl TimeUnit {
    pub const ALL: [Self; 6] = [Self::Seconds, Self::Minutes, Self::Hours, Self::Days, Self::Months, Self::Years];

    /// The name in documents.
    pub fn name(self) -> &'static str {
        match self {
            Self::Seconds => "seconds",
            Self::Minutes => "minutes",
            Self::Hours => "hours",
            Self::Days => "days",
            Self::Months => "months",
            Self::Years => "years",
        }
    }

    /// The name for people.
    pub fn label(self) -> Message {
        msg!("time-unit", unit = self.name())
    }

    /// Its length. Months and years have no fixed one.
    pub fn seconds(self) -> Option<u64> {
        match self {
            Self::Seconds => Some(1),
            Self::Minutes => Some(60),
            Self::Hours => Some(3_600),
            Self::Days => Some(86_400),
            Self::Months | Self::Years => None,
        }
    }

    /// Months and years are those completed, as with an age. The other units have fractions.
    pub(super) fn between(self, from: DateTime, to: DateTime) -> Fraction {
        if let Some(seconds) = self.seconds() {
            return Fraction::quotient(from.duration_until(to).as_nanos(), seconds * 1_000_000_000);
        }
        if to < from {
            return -self.between(to, from);
        }
        let month = |moment: DateTime| i64::from(moment.year()) * 12 + i64::from(moment.month());
        let is_incomplete = (to.day(), to.time()) < (from.day(), from.time());
        let months = month(to) - month(from) - i64::from(is_incomplete);
        Fraction::from(if self == Self::Years { months / 12 } else { months })
    }
}

/// An instant on the UTC clock, or the midnight that starts a date.
pub(super) fn in_utc(moment: &Datum) -> Option<DateTime> {
    match moment {
        Datum::Date(date) => Some((*date).into()),
        Datum::Instant(instant) => Some(Offset::UTC.to_datetime(*instant)),
        _ => None,
    }
}
