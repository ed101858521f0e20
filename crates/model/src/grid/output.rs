//! A constant in a cell of its own, where no field says its type: an output, or an entry of a named list.

use serde_json::{Number, Value};

use super::amount::is_padded;
use super::{CellError, Notation, quoting};
use crate::editing::input;
use crate::{FieldType, json, limits};

pub fn write(value: &Value) -> String {
    match value {
        Value::String(text) if quoting::is_wordlike(text) => text.clone(),
        Value::Number(number)
            if !is_long(number.as_str())
                && let Some(number) = number.as_f64() =>
        {
            digits(number)
        }
        other => other.to_string(),
    }
}

/// A number without separators, or any other value as people type it. Text gets no quotes.
pub(super) fn plain(value: &Value) -> String {
    if value.is_number() { write(value) } else { input::text(value) }
}

/// Whether `text` has more digits than a double is sure to keep.
fn is_long(text: &str) -> bool {
    text.bytes().filter(u8::is_ascii_digit).count() > 15
}

/// A number for files. One too long to be told from an id gets an exponent.
pub(super) fn digits(number: f64) -> String {
    if number.abs() < crate::Number::BOUND { number.to_string() } else { format!("{number:e}") }
}

/// `None` for an empty cell. Quotes make text of anything, and so does a leading zero.
pub fn read(cell: &str, notation: &Notation) -> Result<Option<Value>, CellError> {
    let cell = cell.trim();
    let structure = || cell.starts_with(['[', '{']).then(|| json::parse(cell.as_bytes(), limits::VALUE_LEVELS).ok());
    if let Some(value) = quoting::unquoted(cell).map(Value::from).or_else(|| structure().flatten()) {
        return Ok(Some(value));
    }
    if is_long(cell)
        && let Ok(mut exact) = cell.parse::<Number>().map(Value::from)
        && exact.as_f64().is_some_and(f64::is_normal)
    {
        json::tidy_numbers(&mut exact);
        return Ok(Some(exact));
    }
    Ok(Some(match cell.to_ascii_lowercase().as_str() {
        "" => return Ok(None),
        "null" => Value::Null,
        "true" => true.into(),
        "false" => false.into(),
        // `4K` and `USD 5` are as likely names as numbers.
        lower if is_padded(cell) || lower.contains(|c: char| c.is_ascii_alphabetic() && c != 'e') => cell.into(),
        _ if cell.starts_with(char::is_alphabetic) => cell.into(),
        _ => match notation.value(cell, FieldType::Number) {
            Err(CellError::Wrong(_)) => cell.into(),
            number => number?,
        },
    }))
}
