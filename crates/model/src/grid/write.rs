//! Conditions as the text of a cell.

use messages::Language;
use serde::Deserialize;
use serde_json::Value;

use super::{amount, output, plain, quoting, spelling};
use crate::editing::input;
use crate::{
    Condition, Field, FieldType, NumberFormat, Op, Operand, Test, WindowSpec, parse_date, parse_instant, sentence,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `1,500` and `yes`. [`Notation::TYPED`](super::Notation::TYPED) reads it back.
    Screen,
    /// `1500` and `true`, which no notation misreads. A spreadsheet never takes such a cell for a formula.
    File,
}

/// `None` unless `condition` is made of finished tests on `field`.
pub fn write_cell(condition: &Condition, field: &Field, style: Style) -> Option<String> {
    let writer = Writer { field, style };
    let text = writer.condition(condition, false)?;
    if text.starts_with('-') && text.contains(' ') { writer.condition(condition, true) } else { Some(text) }
}

/// Any finished condition, with each field's tests in braces: `{role: manager} or {amount: < 500}`.
pub fn write_condition(condition: &Condition, fields: &[Field]) -> Option<String> {
    let field = condition.tests().first().and_then(|test| Field::find(fields, &test.field));
    if let Some((field, cell)) = field.and_then(|field| Some((field, write_cell(condition, field, Style::File)?))) {
        return Some(format!("{{{}: {cell}}}", name(&field.path)));
    }
    let member = |part: &Condition| {
        let text = write_condition(part, fields)?;
        Some(if is_joined(part) { format!("({text})") } else { text })
    };
    match condition {
        Condition::All(parts) if parts.is_empty() => Some("always".into()),
        Condition::Any(parts) if parts.is_empty() => Some("never".into()),
        Condition::All(parts) => join(parts.iter().map(member), " and "),
        Condition::Any(parts) => join(parts.iter().map(member), " or "),
        Condition::Not(part) => Some(format!("not({})", write_condition(part, fields)?)),
        Condition::Blank | Condition::Test(_) => None,
    }
}

struct Writer<'a> {
    field: &'a Field,
    style: Style,
}

impl Writer<'_> {
    /// Next to `and` or `or` a test is `spelled` out, so that its value is not taken for more words of a text.
    fn condition(&self, condition: &Condition, spelled: bool) -> Option<String> {
        let member = |part: &Condition| {
            let text = self.condition(part, true)?;
            Some(if is_joined(part) && self.range(part).is_none() { format!("({text})") } else { text })
        };
        match (condition, condition.parts()) {
            (Condition::Test(test), _) => self.test(test, spelled),
            (_, []) => None,
            (Condition::Not(part), _) => Some(format!("not({})", self.condition(part, false)?)),
            (_, [alone]) => self.condition(alone, spelled),
            (Condition::All(_), parts) => self.range(condition).or_else(|| join(parts.iter().map(member), " and ")),
            (_, parts) => join(parts.iter().map(member), " or "),
        }
    }

    /// A lower and an upper bound as `[1..5)`.
    fn range(&self, condition: &Condition) -> Option<String> {
        let Condition::All(parts) = condition else { return None };
        let [Condition::Test(low), Condition::Test(high)] = &parts[..] else { return None };
        let (opening, closing) = match (low.op, high.op) {
            (Op::AtLeast, Op::LessThan) => ('[', ')'),
            (Op::MoreThan, Op::LessThan) => ('(', ')'),
            (Op::MoreThan, Op::AtMost) => ('(', ']'),
            _ => return None,
        };
        let end = |test: &Test| self.value(test.value().filter(|_| self.takes(test))?);
        Some(format!("{opening}{}..{}{closing}", end(low)?, end(high)?))
    }

    fn takes(&self, test: &Test) -> bool {
        test.field == self.field.path && test.op.applies_to(self.field.kind)
    }

    fn test(&self, test: &Test, spelled: bool) -> Option<String> {
        let op = test.op;
        let word = spelling::written(op);
        let Some(operand) = test.operand.as_ref().filter(|_| self.takes(test)) else {
            return (self.takes(test) && op.is_presence()).then(|| word.into());
        };
        if self.style == Style::Screen && matches!(op, Op::Is | Op::IsNot | Op::OneOf | Op::NoneOf) {
            // Among plain values, the commas of 100,200 could as well separate two.
            let shown = |value: &Value| value.as_f64().map(|number| sentence::number(number.abs()));
            if test.constants().filter_map(shown).any(|shown| amount::looks_like_a_list(&shown)) {
                return Writer { field: self.field, style: Style::File }.test(test, spelled);
            }
        }
        let values = match (operand, op) {
            (Operand::List(list), Op::OneOf) => return Some(format!("in list({})", name(list))),
            (Operand::List(list), Op::NoneOf) => return Some(format!("not in list({})", name(list))),
            (Operand::List(list), _) => return op.takes_many().then(|| format!("{word} list({})", name(list))),
            (Operand::Other(path), Op::OneOf) => return Some(format!("in field({})", name(path))),
            (Operand::Other(path), Op::NoneOf) => return Some(format!("not in field({})", name(path))),
            (Operand::Other(path), _) => {
                return (op.takes_other() || op.takes_other_list()).then(|| format!("{word} field({})", name(path)));
            }
            (Operand::Value(ends), Op::Between) => {
                let [low, high] = &ends.as_array()?[..] else { return None };
                return Some(format!("[{}..{}]", self.value(low)?, self.value(high)?));
            }
            (Operand::Value(window), Op::During) => {
                sentence::window(&WindowSpec::deserialize(window).ok()?).render(Language::English)
            }
            (Operand::Value(_), _) if op.is_presence() => return None,
            (Operand::Value(values), _) if op.takes_many() => match &values.as_array()?[..] {
                [] => return Some(format!("{word} ()")),
                values => join(values.iter().map(|value| self.value(value)), ", ")?,
            },
            (Operand::Value(value), _) => self.value(value)?,
        };
        Some(match op {
            Op::Is | Op::OneOf if !spelled => values,
            Op::IsNot | Op::NoneOf => format!("not({values})"),
            _ => format!("{word} {values}"),
        })
    }

    fn value(&self, value: &Value) -> Option<String> {
        let kind = self.field.kind;
        match (value, kind.family()) {
            (Value::Bool(_), FieldType::Boolean) | (Value::Number(_), FieldType::Number) => {
                let plain = value.as_f64().map_or_else(|| value.to_string(), output::digits);
                // More digits than people may type are read only in the form that programs write.
                let is_long = value.is_number() && input::number(&plain).is_err();
                Some(match &self.field.show {
                    _ if self.style == Style::File || is_long => plain,
                    Some(NumberFormat::Percent) if kind == FieldType::Number => {
                        format!("{}%", sentence::number(format!("{plain}e2").parse().ok()?))
                    }
                    _ => sentence::value(value, kind).text(),
                })
            }
            (Value::String(text), FieldType::Date) => parse_date(text).map(|_| text.clone()),
            (Value::String(text), FieldType::Datetime) => parse_instant(text).map(|_| text.clone()),
            (Value::String(text), FieldType::Text | FieldType::List) => Some(name(text)),
            _ => None,
        }
    }
}

/// Text inside a cell. It goes without quotes if none of its words or signs could mean anything else.
fn name(text: &str) -> String {
    let bare = quoting::is_wordlike(text)
        && text.chars().all(|c| c.is_alphanumeric() || " _-.@&+".contains(c))
        && plain::is_plain_anywhere(text);
    if bare { text.into() } else { quoting::quote(text) }
}

fn is_joined(condition: &Condition) -> bool {
    match condition {
        Condition::All(parts) | Condition::Any(parts) => parts.len() > 1 || parts.iter().any(is_joined),
        _ => false,
    }
}

fn join(parts: impl Iterator<Item = Option<String>>, joint: &str) -> Option<String> {
    Some(parts.collect::<Option<Vec<_>>>()?.join(joint))
}
