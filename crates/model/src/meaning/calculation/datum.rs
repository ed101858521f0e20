//! The values that terms give, their types, and why a term may give none.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use messages::{Message, msg};
use serde_json::Value;

use crate::meaning::{FieldType, Fraction, Scalar, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueType {
    Boolean,
    Number,
    Text,
    Date,
    Datetime,
    List,
    /// Any JSON, or nothing. Only an output can hold it.
    Data,
}

impl ValueType {
    /// The type of a term that names a field of this type. No term gives items.
    pub fn of(kind: FieldType) -> Option<Self> {
        Some(match kind {
            FieldType::Boolean => Self::Boolean,
            FieldType::Choice | FieldType::Text => Self::Text,
            FieldType::Integer | FieldType::Number => Self::Number,
            FieldType::Date => Self::Date,
            FieldType::Datetime => Self::Datetime,
            FieldType::List => Self::List,
            FieldType::Items => return None,
        })
    }

    /// The widest type of field that holds such a value.
    pub fn field_type(self) -> Option<FieldType> {
        FieldType::ALL.into_iter().find(|&kind| kind == kind.family() && Self::of(kind) == Some(self))
    }

    /// "a number".
    pub fn label(self) -> Message {
        match self {
            Self::Boolean => msg!("value-type-boolean"),
            Self::Number => msg!("value-type-number"),
            Self::Text => msg!("value-type-text"),
            Self::Date => msg!("value-type-date"),
            Self::Datetime => msg!("value-type-datetime"),
            Self::List => msg!("value-type-list"),
            Self::Data => msg!("value-type-data"),
        }
    }
}

/// The value of a term. Unlike a [`Reading`](crate::meaning::Reading), it keeps letter case and the order of a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Datum {
    Bool(bool),
    Number(Fraction),
    Text(Arc<str>),
    Date(Date),
    Instant(Timestamp),
    List(Arc<[Arc<str>]>),
    Data(Arc<Value>),
    /// The output, key or entry that would hold it is left out.
    Nothing,
}

/// Why a term has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// A value of the request is missing or unreadable.
    Input,
    /// No row of a table gave a value.
    NoRow,
    DivisionByZero,
    TooManyDigits,
    /// It takes the lowest, the highest or the average of no items.
    NoItems,
    /// A function is not defined for its arguments, as with the square root of a negative number.
    Undefined,
    /// The value is not one that its field allows.
    DoesNotFit,
    TooLarge,
    TooMuchWork,
    /// A draft's formula has a problem.
    Unfinished,
}

impl Datum {
    /// A constant of a document, or a readable value of a request. A number may need too many digits.
    pub fn from_json(value: &Value) -> Option<Self> {
        let texts = value.as_array().and_then(|entries| entries.iter().map(|it| it.as_str().map(Arc::from)).collect());
        Some(match value {
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => Self::Number(Fraction::parse(number)?),
            Value::String(text) => Self::Text(text.as_str().into()),
            _ => texts.map_or_else(|| Self::Data(Arc::new(value.clone())), Self::List),
        })
    }

    /// A number is rounded to 15 significant digits.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Bool(value) => Value::from(*value),
            Self::Number(number) => number.to_json(),
            Self::Text(text) => Value::from(&**text),
            Self::Date(date) => Value::from(date.to_string()),
            Self::Instant(instant) => Value::from(instant.to_string()),
            Self::List(entries) => entries.iter().map(|entry| &**entry).collect(),
            Self::Data(value) => Value::clone(value),
            Self::Nothing => Value::Null,
        }
    }

    /// What it adds to an output, if anything.
    pub(crate) fn to_output(&self) -> Option<Value> {
        (!matches!(self, Self::Nothing)).then(|| self.to_json())
    }

    /// The same, without a copy where none is needed.
    pub(crate) fn into_output(self) -> Option<Value> {
        match self {
            Self::Data(value) => Some(Arc::unwrap_or_clone(value)),
            other => other.to_output(),
        }
    }

    pub fn value_type(&self) -> ValueType {
        match self {
            Self::Bool(_) => ValueType::Boolean,
            Self::Number(_) => ValueType::Number,
            Self::Text(_) => ValueType::Text,
            Self::Date(_) => ValueType::Date,
            Self::Instant(_) => ValueType::Datetime,
            Self::List(_) => ValueType::List,
            Self::Data(_) | Self::Nothing => ValueType::Data,
        }
    }

    pub fn as_number(&self) -> Option<&Fraction> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The entries of a list, or a text as the only one.
    pub(super) fn texts(&self) -> &[Arc<str>] {
        match self {
            Self::Text(text) => std::slice::from_ref(text),
            Self::List(entries) => entries,
            _ => &[],
        }
    }

    /// Roughly its bytes.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Number(number) => number.bits() / 8,
            Self::Data(value) => json_size(value),
            other => other.texts().iter().map(|text| text.len() + 1).sum(),
        }
    }
}

/// It fails if one value made of all `parts` would be too large.
pub(super) fn check_size<'a>(parts: impl IntoIterator<Item = &'a Datum>) -> Result<(), Cause> {
    let add = |size: usize, part: &Datum| Some(size + part.size()).filter(|&size| size <= limits::VALUE_BYTES);
    parts.into_iter().try_fold(0, add).map(drop).ok_or(Cause::TooLarge)
}

pub(super) fn json_size(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len(),
        Value::Number(number) => number.as_str().len(),
        Value::Array(entries) => entries.iter().map(json_size).sum(),
        Value::Object(entries) => entries.iter().map(|(key, entry)| key.len() + json_size(entry)).sum(),
        Value::Null | Value::Bool(_) => 0,
    }
}

impl From<&Scalar> for Datum {
    fn from(scalar: &Scalar) -> Self {
        match scalar {
            Scalar::Bool(value) => Self::Bool(*value),
            Scalar::Text(text) => Self::Text(text.as_str().into()),
            Scalar::Number(number) => Self::Number((*number).into()),
            Scalar::Date(date) => Self::Date(*date),
            Scalar::Instant(instant) => Self::Instant(*instant),
        }
    }
}

impl From<Fraction> for Datum {
    fn from(number: Fraction) -> Self {
        Self::Number(number)
    }
}

impl From<String> for Datum {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<usize> for Datum {
    fn from(count: usize) -> Self {
        Self::Number(count.into())
    }
}
