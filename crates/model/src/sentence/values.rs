//! Values, dates and time windows in words.

use std::collections::BTreeSet;

use jiff::civil::Date;
use messages::{Argument, Message, count, msg};
use serde_json::Value;

use super::numbers::Digits;
use crate::meaning::{Condition, Day, Field, FieldType, Op, WindowSpec, parse_date, parse_instant};

/// A value of type `kind`, with any number shown as an amount. Text is quoted where it could be misread.
pub fn value(value: &Value, kind: FieldType) -> Message {
    value_with(value, kind, Digits::Grouped)
}

/// A value of `field`, as that field shows it.
pub fn field_value(value: &Value, field: &Field) -> Message {
    value_with(value, field.kind, Digits::of(field, false))
}

/// A constant that `op` compares `field` with.
pub fn constant(value: &Value, op: Op, field: &Field) -> Message {
    value_with(value, field.kind, Digits::of(field, op.is_equality()))
}

/// The value that a request has at `path`. A number keeps its digits if no field reads it, if its field is named like
/// an id, or if `conditions` only ever test it for equality.
pub fn sent_value<'a>(
    value: &Value,
    path: &str,
    fields: &[Field],
    conditions: impl IntoIterator<Item = &'a Condition>,
) -> Message {
    let Some(field) = Field::find(fields, path) else { return value_with(value, FieldType::Text, Digits::Plain) };
    let tests = conditions.into_iter().flat_map(Condition::tests);
    let mut tests = tests.filter(|test| !test.op.is_presence() && test.paths().any(|read| read == path)).peekable();
    let only_equality = value.is_number() && tests.peek().is_some() && tests.all(|test| test.op.is_equality());
    value_with(value, field.kind, Digits::of(field, only_equality))
}

pub(super) fn value_with(value: &Value, kind: FieldType, digits: Digits) -> Message {
    match value {
        Value::Null => msg!("value-null"),
        Value::Bool(true) => msg!("value-yes"),
        Value::Bool(false) => msg!("value-no"),
        Value::Number(number) => Message::verbatim(digits.write(number)),
        Value::Array(items) if kind == FieldType::Items => msg!("value-items", count = count(items.len())),
        Value::Array(items) if items.is_empty() => msg!("value-empty-list"),
        Value::Array(items) => {
            let items = items.iter().map(|item| value_with(item, kind, digits));
            // Commas between numbers could be taken for thousands separators.
            if kind.family() == FieldType::Number { Message::clauses(items) } else { Message::list(items) }
        }
        Value::Object(_) => Message::verbatim(value.to_string()),
        Value::String(text) => {
            let said = match kind {
                FieldType::Date => parse_date(text).map(date),
                FieldType::Datetime => instant(text),
                FieldType::Text | FieldType::Choice | FieldType::List => {
                    is_plain(text).then(|| Message::verbatim(text))
                }
                FieldType::Boolean | FieldType::Integer | FieldType::Number | FieldType::Items => None,
            };
            said.unwrap_or_else(|| quote(text))
        }
    }
}

fn is_plain(text: &str) -> bool {
    !text.is_empty() && text.trim() == text && !text.contains(|letter: char| letter == ',' || letter.is_control())
}

/// Text in quotation marks.
pub(crate) fn quote(text: &str) -> Message {
    Message::verbatim(format!("“{text}”"))
}

/// A value with all its text in quotes and its lists in brackets, so that it cannot be taken for another.
pub fn literal(value: &Value) -> Message {
    match value {
        Value::String(text) => quote(text),
        Value::Array(items) => msg!("in-brackets", text = Message::clauses(items.iter().map(literal))),
        _ => self::value(value, FieldType::Text),
    }
}

/// "31 Mar 2026".
pub fn date(date: Date) -> Message {
    let month = msg!("month", month = date.strftime("%b").to_string());
    msg!("date", day = date.day(), month = month, year = date.strftime("%Y").to_string())
}

/// "Tue 31 Mar 2026 09:00 UTC+08:00", on the clock that it was written in.
fn instant(text: &str) -> Option<Message> {
    parse_instant(text)?;
    let day = parse_date(&text[..10])?;
    let (time, offset) = text[11..].split_at(text[11..].find(['Z', '+', '-'])?);
    let time = if time.len() == 8 { time.strip_suffix(":00").unwrap_or(time) } else { time };
    let zone = format!("UTC{}", offset.trim_start_matches('Z'));
    Some(msg!("instant", weekday = Day::from(day.weekday()).label(), date = date(day), time = time, zone = zone))
}

/// "Mon–Fri 09:00–17:00 Asia/Shanghai".
pub fn window(spec: &WindowSpec) -> Message {
    msg!("window", days = days(&spec.days), from = &spec.from, to = &spec.to, zone = &spec.zone)
}

fn days(days: &BTreeSet<Day>) -> Message {
    let days: Vec<_> = days.iter().copied().collect();
    let runs = days.chunk_by(|&day, &next| next.before() == day).map(|run| match run {
        [first, _, .., last] => msg!("days-range", first = first.label(), last = last.label()),
        _ => Message::list(run.iter().map(|day| day.label())),
    });
    match days.len() {
        0 => msg!("days-none"),
        7 => msg!("days-all"),
        _ => Message::list(runs),
    }
}

/// A clause as a sentence of its own, with a capital and a full stop.
pub fn full(clause: Message) -> Message {
    msg!("full-sentence", text = clause).capitalized()
}

/// "Type: Number".
pub(crate) fn labelled(label: impl Into<Argument>, text: impl Into<Argument>) -> Message {
    msg!("labelled", label = label.into(), text = text.into())
}

/// "Approve (queue: finance)".
pub(crate) fn with_note(text: impl Into<Argument>, note: impl Into<Argument>) -> Message {
    msg!("with-note", text = text.into(), note = note.into())
}

/// What stands for a part that the author has not filled in yet.
pub(super) fn blank() -> Message {
    Message::verbatim("…")
}
