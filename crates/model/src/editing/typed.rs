//! Values as people type them into a box, and back. What could be read in two ways is refused.

use messages::{Message, msg};
use serde_json::Value;

use super::input;
pub use super::input::{date, number, text, time};
pub use crate::grid::entries::{entry, values, values_text};
use crate::grid::{CellError, Notation, entries, read_value};
use crate::meaning::machine::Timeout;
use crate::meaning::{Field, FieldType, NumberFormat};
use crate::sentence;

/// One value for a field of type `kind`, or one item for a list. A number may have a currency, as in a table cell.
pub fn value(text: &str, kind: FieldType) -> Result<Value, Message> {
    match kind.family() {
        FieldType::Number => Notation::TYPED.value(text.trim(), kind).map_err(|error| error.message()),
        _ => input::value(text, kind),
    }
}

/// As [`value`], but it also refuses a number whose scale or unit may not be that of `field`, such as "40万" for a field
/// that is counted in 万 already. For a field that is shown as a percentage, "43" means 43%.
pub fn field_value(text: &str, field: &Field) -> Result<Value, Message> {
    let text = &spelled_out(text, field)?;
    let plain = value(text, field.kind)?;
    let heading = match &field.show {
        _ if field.kind.family() != FieldType::Number => return Ok(plain),
        Some(NumberFormat::Percent) if text.ends_with(['%', '％']) => return Ok(plain),
        Some(NumberFormat::Money(unit) | NumberFormat::Unit(unit)) if number(text).is_err() => {
            format!("{} {unit}", field.label())
        }
        _ => field.label().to_owned(),
    };
    read_value(text, field, &heading, &Notation::TYPED).map_err(|error| error.message())
}

/// Several values for `field`, each read as by [`field_value`].
pub fn field_values(text: &str, field: &Field) -> Result<Vec<Value>, CellError> {
    match field.show {
        Some(NumberFormat::Percent) => {
            // A comma separates only with a space after it, so "12,5" is refused and not read as 12% and 5%.
            let parts = text.split(['\n', '\t', ';', '；', '，', '、']).flat_map(|part| part.split(", "));
            let parts = parts.filter(|part| !part.trim().is_empty());
            Ok(parts.map(|part| field_value(part, field)).collect::<Result<_, _>>()?)
        }
        _ => entries::field_values(text, field),
    }
}

/// What to put in a box so that [`field_value`] reads it back: "43%", "$1,200" or "7 days".
pub fn field_text(value: &Value, field: &Field) -> String {
    match (value.as_f64(), &field.show) {
        (Some(number), Some(NumberFormat::Percent)) => format!("{}%", in_percent(number)),
        (Some(number), Some(_)) => {
            let shown = sentence::field_number(number, field);
            let reads_back = field_value(&shown, field).is_ok_and(|read| read.as_f64() == Some(number));
            if reads_back { shown } else { text(value) }
        }
        _ => text(value),
    }
}

/// What to put in a box so that [`field_values`] reads it back.
pub fn field_values_text(values: &[Value], field: &Field) -> String {
    let percent = |value: &Value| field_text(value, field).replace(',', "");
    match field.show {
        Some(NumberFormat::Percent) => Vec::from_iter(values.iter().map(percent)).join("\n"),
        _ => values_text(values),
    }
}

/// Moving the point is exact, and multiplying is not.
fn in_percent(number: f64) -> String {
    sentence::number(format!("{number}e2").parse().unwrap_or_default())
}

/// `text` without the field's own unit, or with the percent sign that it leaves out.
fn spelled_out(text: &str, field: &Field) -> Result<String, Message> {
    let text = text.trim();
    Ok(match (&field.show, number(text)) {
        (Some(NumberFormat::Percent), Ok(bare)) if bare != 0.0 && bare.abs() < 1.0 => {
            return Err(msg!("typed-percent-unclear", text = text, large = in_percent(bare)));
        }
        (Some(NumberFormat::Percent), Ok(_)) => format!("{text}%"),
        (Some(NumberFormat::Money(unit) | NumberFormat::Unit(unit)), Err(_)) => {
            Some(text.replacen(unit, "", 1).trim().to_owned())
                .filter(|bare| number(bare).is_ok())
                .unwrap_or(text.into())
        }
        _ => text.into(),
    })
}

impl Timeout {
    /// The length that somebody typed as a number of units, such as 1.5 hours.
    pub fn typed_seconds(count: &str, unit_seconds: u32) -> Result<u32, Message> {
        if count.trim().is_empty() {
            return Err(msg!("timeout-empty"));
        }
        let seconds = number(count)? * f64::from(unit_seconds);
        match seconds.round() {
            whole if whole > f64::from(u32::MAX) => Err(msg!("timeout-too-long")),
            _ if seconds < 1.0 => Err(msg!("timeout-too-short")),
            // 1.1 hours is whole, though a float makes it 3,960.0000000000005 seconds.
            whole if (seconds - whole).abs() > 1e-6 => Err(msg!("timeout-fraction")),
            whole => Ok(whole as u32),
        }
    }
}
