//! The functions that a term can call: each one's name, its types and what it computes.

use std::sync::Arc;

use jiff::civil::DateTime;
use serde_json::Value;

use super::arithmetic::{checked, divide, fold, number, power, sum};
use super::datum::check_size;
use super::time::in_utc;
use super::{Cause, Datum, ValueType};
use crate::meaning::{Fraction, Rounding, parse_date, parse_instant};

/// What a function is called, what it takes and what it gives.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    /// The name in documents.
    pub name: &'static str,
    /// The types that each argument may have.
    pub parameters: &'static [&'static [ValueType]],
    /// The fewest arguments.
    pub least: usize,
    /// Whether the last parameter takes any number of arguments.
    pub repeats: bool,
    pub result: ValueType,
}

impl Signature {
    /// The types that the argument at `index` may have. There are none beyond the last.
    pub fn parameter(&self, index: usize) -> Option<&'static [ValueType]> {
        self.parameters.get(index).or(self.parameters.last().filter(|_| self.repeats)).copied()
    }

    /// Whether a document writes its one argument without an array.
    pub fn is_unary(&self) -> bool {
        self.parameters.len() == 1 && !self.repeats
    }
}

const NUMBER: &[ValueType] = &[ValueType::Number];
const TEXT: &[ValueType] = &[ValueType::Text];
const TEXTS: &[ValueType] = &[ValueType::Text, ValueType::List];
const MOMENT: &[ValueType] = &[ValueType::Date, ValueType::Datetime];
const MOMENT_OR_TEXT: &[ValueType] = &[ValueType::Date, ValueType::Datetime, ValueType::Text];
const ANY: &[ValueType] = {
    use ValueType::*;
    &[Number, Text, Boolean, Date, Datetime, List, Data]
};
const ANY_BUT_DATA: &[ValueType] = ANY.split_at(ANY.len() - 1).0;

/// Each row is a variant, its name, its parameters, the fewest arguments, whether the last repeats, and its result.
macro_rules! functions {
    ($($(#[$doc:meta])* $variant:ident $name:literal [$($parameter:ident),*] $least:literal $repeats:literal $result:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Function {
            $($(#[$doc])* $variant,)*
        }

        impl Function {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            pub fn signature(self) -> Signature {
                match self {
                    $(Self::$variant => Signature {
                        name: $name,
                        parameters: &[$($parameter),*],
                        least: $least,
                        repeats: $repeats,
                        result: ValueType::$result,
                    },)*
                }
            }
        }
    };
}

functions! {
    Add "add" [NUMBER] 1 true Number;
    Subtract "subtract" [NUMBER, NUMBER] 2 false Number;
    Multiply "multiply" [NUMBER] 1 true Number;
    Divide "divide" [NUMBER, NUMBER] 2 false Number;
    Power "power" [NUMBER, NUMBER] 2 false Number;
    Min "min" [NUMBER] 1 true Number;
    Max "max" [NUMBER] 1 true Number;
    Abs "abs" [NUMBER] 1 false Number;
    /// The remainder, with the sign of the divisor.
    Modulo "modulo" [NUMBER, NUMBER] 2 false Number;
    Sqrt "sqrt" [NUMBER] 1 false Number;
    /// The number that a text of at most 15 plain digits spells.
    Number "number" [TEXT] 1 false Number;
    Join "join" [TEXT] 0 true Text;
    Text "text" [ANY_BUT_DATA] 1 false Text;
    /// The same, but with no value for a number that would have to be rounded.
    ExactText "exact_text" [ANY_BUT_DATA] 1 false Text;
    /// "1,200.50".
    Amount "amount" [NUMBER] 1 false Text;
    /// Engines disagree about letter case beyond ASCII, so such a text gives no value.
    Upper "upper" [TEXT] 1 false Text;
    Lower "lower" [TEXT] 1 false Text;
    /// Takes a text, a start (from 0, or from the end if negative) and perhaps a length, in code points.
    Substring "substring" [TEXT, NUMBER, NUMBER] 2 false Text;
    /// Takes a text, a separator and which piece to give, from 0.
    Part "part" [TEXT, TEXT, NUMBER] 3 false Text;
    List "list" [TEXTS] 0 true List;
    Array "array" [ANY] 0 true Data;
    /// The first argument that does not name a missing field. It has the type of its arguments.
    FirstPresent "first_present" [ANY] 1 true Data;
    Date "date" [MOMENT_OR_TEXT] 1 false Date;
    Datetime "datetime" [MOMENT_OR_TEXT] 1 false Datetime;
    Year "year" [MOMENT] 1 false Number;
    Month "month" [MOMENT] 1 false Number;
    Day "day" [MOMENT] 1 false Number;
    /// Monday is 1.
    Weekday "weekday" [MOMENT] 1 false Number;
    Hour "hour" [MOMENT] 1 false Number;
    Minute "minute" [MOMENT] 1 false Number;
}

impl Function {
    /// The name in documents.
    pub fn name(self) -> &'static str {
        self.signature().name
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|function| function.name() == name)
    }

    /// Its value for arguments that fit its signature.
    pub fn apply(self, arguments: &[Datum]) -> Result<Datum, Cause> {
        let argument = |index: usize| arguments.get(index).ok_or(Cause::Undefined);
        let numeric = |index: usize| number(argument(index)?);
        let text = |index: usize| argument(index)?.as_text().ok_or(Cause::Undefined);
        let whole = |index: usize| numeric(index)?.to_i64().ok_or(Cause::Undefined);
        let ascii = || Some(text(0)?).filter(|text| text.is_ascii()).ok_or(Cause::Undefined);
        let moment = || moment_of(argument(0)?).ok_or(Cause::Undefined);
        let calendar = |part: fn(DateTime) -> i64| Ok(Fraction::from(part(moment()?)).into());
        match self {
            Self::Add => checked(sum(arguments)?),
            Self::Subtract => checked(numeric(0)? - numeric(1)?),
            Self::Multiply => checked(fold(arguments, |product, next| product * next)?),
            Self::Divide => checked(divide(numeric(0)?, numeric(1)?)?),
            Self::Power => checked(power(numeric(0)?, numeric(1)?)?),
            Self::Min => arguments.iter().min_by_key(|it| it.as_number()).cloned().ok_or(Cause::NoItems),
            Self::Max => arguments.iter().max_by_key(|it| it.as_number()).cloned().ok_or(Cause::NoItems),
            Self::Abs => Ok(numeric(0)?.abs().into()),
            Self::Modulo => checked(numeric(0)? - divide(numeric(0)?, numeric(1)?)?.floor() * numeric(1)?),
            Self::Sqrt => checked(numeric(0)?.square_root().ok_or(Cause::Undefined)?),
            Self::Number => spelled_number(text(0)?).map(Datum::from).ok_or(Cause::Undefined),
            Self::Join => {
                check_size(arguments).map(|()| String::from_iter(arguments.iter().filter_map(Datum::as_text)).into())
            }
            Self::ExactText if numeric(0).is_ok_and(|number| number.significant() != *number) => Err(Cause::Undefined),
            Self::Text | Self::ExactText => Ok(spelled(argument(0)?)),
            Self::Amount => Ok(amount(numeric(0)?).into()),
            Self::Upper => Ok(ascii()?.to_ascii_uppercase().into()),
            Self::Lower => Ok(ascii()?.to_ascii_lowercase().into()),
            Self::Substring => {
                let length = if arguments.len() > 2 { whole(2)? } else { i64::MAX };
                Ok(substring(text(0)?, whole(1)?, length).into())
            }
            Self::Part => {
                let (separator, index) = (text(1)?, usize::try_from(whole(2)?).unwrap_or(usize::MAX));
                let piece = text(0)?.split(separator).nth(index).filter(|_| !separator.is_empty());
                piece.map(|piece| Datum::Text(piece.into())).ok_or(Cause::Undefined)
            }
            Self::List => {
                check_size(arguments).map(|()| Datum::List(arguments.iter().flat_map(Datum::texts).cloned().collect()))
            }
            Self::Array => {
                check_size(arguments)?;
                Ok(Datum::Data(Arc::new(Value::from_iter(arguments.iter().cloned().filter_map(Datum::into_output)))))
            }
            Self::FirstPresent => argument(0).cloned(),
            Self::Date => Ok(Datum::Date(moment()?.date())),
            Self::Datetime => parse_instant(&format!("{}Z", moment()?)).map(Datum::Instant).ok_or(Cause::Undefined),
            Self::Year => calendar(|moment| moment.year().into()),
            Self::Month => calendar(|moment| moment.month().into()),
            Self::Day => calendar(|moment| moment.day().into()),
            Self::Weekday => calendar(|moment| moment.weekday().to_monday_one_offset().into()),
            Self::Hour => calendar(|moment| moment.hour().into()),
            Self::Minute => calendar(|moment| moment.minute().into()),
        }
    }
}

/// Also of a text that a date field or a date-time field could read.
fn moment_of(datum: &Datum) -> Option<DateTime> {
    let Datum::Text(text) = datum else { return in_utc(datum) };
    in_utc(&parse_date(text).map(Datum::Date).or_else(|| parse_instant(text).map(Datum::Instant))?)
}

fn spelled_number(text: &str) -> Option<Fraction> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, decimals) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = [whole, decimals].concat();
    let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit()) && !whole.is_empty() && !unsigned.ends_with('.');
    let digits: i128 = digits.parse().ok().filter(|_| is_plain && digits.len() <= 15)?;
    Some(Fraction::quotient(if text.starts_with('-') { -digits } else { digits }, 10u64.pow(decimals.len() as u32)))
}

fn spelled(datum: &Datum) -> Datum {
    match datum {
        Datum::Text(_) => datum.clone(),
        Datum::Bool(value) => value.to_string().into(),
        Datum::Number(number) => number.to_string().into(),
        Datum::Date(date) => date.to_string().into(),
        Datum::Instant(instant) => instant.to_string().into(),
        other => other.texts().join(", ").into(),
    }
}

fn amount(number: &Fraction) -> String {
    let cents = number.rounded(Rounding::Round, 2) * Fraction::from(100i64);
    let digits = format!("{:0>3}", cents.abs().as_ratio().numerator().to_string());
    let (whole, decimals) = digits.split_at(digits.len() - 2);
    format!("{}{}.{decimals}", if cents.is_negative() { "-" } else { "" }, messages::with_separators(whole))
}

fn substring(text: &str, start: i64, length: i64) -> String {
    let start = if start < 0 { start.saturating_add(text.chars().count() as i64) } else { start };
    let count = |number: i64| usize::try_from(number.max(0)).unwrap_or(usize::MAX);
    text.chars().skip(count(start)).take(count(length)).collect()
}
