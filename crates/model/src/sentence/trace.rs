//! The calculated values of one request, with the lines that gave them.

use messages::{Message, msg};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::conditions::{condition, field_label, label};
use super::tables::{row_name, row_title, setting};
use super::values::{field_value, with_note};
use crate::meaning::{
    Cause, Datum, Evaluation, Field, FieldId, FieldType, Fraction, NoValue, NumberFormat, Origin, Reading, Rounding,
    TableId, TableMatch,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValueTrace {
    pub path: String,
    pub label: Message,
    /// As an output would hold it.
    pub value: Option<Value>,
    /// "82%", or "no value".
    pub shown: Message,
    pub why_none: Option<Message>,
    /// The rows of its table that counted. Those of a score come worst first.
    pub lines: Vec<LineTrace>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineTrace {
    /// The row's id. There is none for the table's `otherwise`.
    pub row: Option<String>,
    pub name: Message,
    pub condition: Message,
    /// What it set: "+25".
    pub shown: Message,
}

impl LineTrace {
    /// "New account (+25)".
    pub fn summary(&self) -> Message {
        with_note(&self.name, &self.shown)
    }
}

/// Each calculated field that is not inline, in the order of the document.
pub fn trace(evaluation: &Evaluation) -> Vec<ValueTrace> {
    let vocabulary = evaluation.vocabulary();
    let declared = vocabulary.fields().skip(1).filter(|(id, _)| !matches!(vocabulary.origin(*id), Origin::Item(_)));
    let tracer = Tracer { evaluation, fields: declared.map(|(_, field)| field.source.clone()).collect() };
    let calculated =
        vocabulary.fields().filter(|(id, field)| vocabulary.is_calculated(*id) && !field.source.is_inline());
    calculated.map(|(id, field)| tracer.value(id, &field.source)).collect()
}

struct Tracer<'a> {
    evaluation: &'a Evaluation<'a>,
    fields: Vec<Field>,
}

impl Tracer<'_> {
    fn value(&self, id: FieldId, field: &Field) -> ValueTrace {
        let found = self.evaluation.value(id);
        ValueTrace {
            path: field.path.clone(),
            label: field_label(field),
            value: found.as_ref().ok().map(Datum::to_json),
            shown: found.as_ref().map_or_else(|_| msg!("trace-no-value"), |it| shown(it, field, field_value)),
            why_none: found.err().map(|fault| self.why_none(id, &fault)),
            lines: match self.evaluation.vocabulary().origin(id) {
                Origin::Table(table) => self.lines(*table, id, field),
                _ => Vec::new(),
            },
        }
    }

    fn lines(&self, table: TableId, id: FieldId, field: &Field) -> Vec<LineTrace> {
        let Ok(counted) = self.evaluation.rows(table) else { return Vec::new() };
        let table = &self.evaluation.vocabulary().tables()[table.0];
        let is_scorecard = table.source.mode == TableMatch::All;
        if is_scorecard && field.kind == FieldType::List {
            // Its value is what those lines say already.
            return Vec::new();
        }
        let rows = counted.iter().copied().map(Some).chain(counted.is_empty().then_some(None));
        let mut set =
            Vec::from_iter(rows.filter_map(|row| Some((row, self.evaluation.calculate(table.setting(row, id)?).ok()))));

        let mut orders = self.fields.iter().filter_map(|reasons| reasons.order.as_ref());
        let lowest_first = orders.any(|order| order.by == field.path && order.lowest_first);
        set.sort_by_cached_key(|(_, value)| {
            let points = value.as_ref().and_then(Datum::as_number);
            points.map(|points| if lowest_first { points.clone() } else { -points })
        });
        let lines = set.into_iter().map(|(row, value)| {
            let write = |value: &Value, field: &Field| setting(&table.source, field, value);
            let shown = value.map_or_else(|| msg!("trace-no-value"), |value| shown(&value, field, write));
            let Some(row) = row.map(|row| &table.rows[row]) else {
                return LineTrace {
                    row: None,
                    name: msg!("heading-otherwise"),
                    condition: msg!("trace-no-row"),
                    shown,
                };
            };
            let title = row_title(&table.source, &row.source).map(Message::verbatim);
            LineTrace {
                row: Some(row.source.id.clone()),
                name: title.unwrap_or_else(|| row_name(&table.source, &row.source, row.number)),
                condition: condition(&row.source.when, &self.fields),
                shown,
            }
        });
        lines.collect()
    }

    fn why_none(&self, id: FieldId, fault: &NoValue) -> Message {
        let vocabulary = self.evaluation.vocabulary();
        let each = fault.fields.iter().map(|&at_fault| {
            let field = label(vocabulary[at_fault].path(), &self.fields);
            match vocabulary.origin(at_fault) {
                _ if at_fault == id => own_cause(fault.cause),
                Origin::Request if self.evaluation[at_fault] == Reading::Missing => {
                    msg!("trace-missing", field = field)
                }
                Origin::Request => msg!("trace-unreadable", field = field),
                Origin::Item(_) => msg!("trace-item-unreadable", field = field),
                _ => msg!("trace-needs", field = field),
            }
        });
        Message::sentences(each)
    }
}

fn own_cause(cause: Cause) -> Message {
    match cause {
        Cause::NoRow => msg!("trace-cause-no-row"),
        Cause::DivisionByZero => msg!("trace-cause-division"),
        Cause::TooManyDigits => msg!("trace-cause-digits"),
        Cause::NoItems => msg!("trace-cause-no-items"),
        Cause::Input | Cause::Undefined => msg!("trace-cause-undefined"),
        Cause::DoesNotFit => msg!("trace-cause-does-not-fit"),
        Cause::TooLarge | Cause::TooMuchWork => msg!("trace-cause-too-large"),
        Cause::Unfinished => msg!("trace-cause-unfinished"),
    }
}

/// A long number is shortened, and says so.
fn shown(value: &Datum, field: &Field, write: impl Fn(&Value, &Field) -> Message) -> Message {
    let Datum::Number(exact) = value else { return write(&value.to_json(), field) };
    let decimals = if matches!(field.show, Some(NumberFormat::Money(_))) { 2 } else { 4 };
    let short = Some(exact.rounded(Rounding::Round, decimals)).filter(|short| *short != Fraction::ZERO);
    let short = short.as_ref().unwrap_or(exact).significant();
    let said = write(&short.to_json(), field);
    if short == *exact { said } else { msg!("trace-about", value = said) }
}
