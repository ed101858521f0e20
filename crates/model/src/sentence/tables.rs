//! Scorecards, lookup tables and the definitions of calculated fields in words.

use messages::{Message, msg};
use serde_json::Value;

use super::conditions::{condition, field_label, label, term};
use super::values::{field_value, labelled};
use crate::meaning::{Condition, Definitions, Field, Row, Settings, Table, TableMatch, Take, Term};

/// How a calculated field is worked out.
pub fn definition(field: &Field, definitions: Definitions) -> Option<Message> {
    if let Some(formula) = &field.formula {
        return Some(term(formula, definitions.fields));
    }
    let table = definitions.table_of(field)?;
    let name = table_name(table, definitions.fields);
    Some(match table.mode {
        TableMatch::First => msg!("definition-lookup", table = name),
        TableMatch::All if field.kind.is_ordered() => {
            msg!("definition-points", take = field.take.unwrap_or(Take::Sum).name(), table = name)
        }
        TableMatch::All => msg!("definition-reasons", table = name),
    })
}

/// Its name, or else the label of its first field.
pub fn table_name(table: &Table, fields: &[Field]) -> Message {
    let first = || fields.iter().find(|field| field.table.as_ref() == Some(&table.id)).map(field_label);
    table.name.as_ref().map(Message::verbatim).or_else(first).unwrap_or_else(|| Message::verbatim(&table.id))
}

/// Its `match`, for a message to choose by.
pub(super) fn mode_name(table: &Table) -> &'static str {
    if table.mode == TableMatch::All { "all" } else { "first" }
}

/// "Line 2 “New account”" in a scorecard, and "Row 2" in a lookup table. `number` is counted from 1.
pub fn row_name(table: &Table, row: &Row, number: usize) -> Message {
    match row_title(table, row) {
        Some(name) => msg!("part-named-row", mode = mode_name(table), number = number, name = name),
        None => msg!("part-row", mode = mode_name(table), number = number),
    }
}

/// Its name, or else the reason that it gives as a line of a scorecard.
pub(super) fn row_title<'a>(table: &Table, row: &'a Row) -> Option<&'a str> {
    let mut reasons = row.set.values().filter_map(|term| match term {
        Term::Constant(Value::String(reason)) if table.mode == TableMatch::All && !reason.is_empty() => Some(&**reason),
        _ => None,
    });
    row.name.as_deref().or_else(|| reasons.next())
}

/// "When Account age is less than 7, then Score: +25, Reasons: New account".
pub fn row(table: &Table, row: &Row, fields: &[Field]) -> Message {
    let then = settings(table, &row.set, fields);
    if row.when == Condition::ALWAYS {
        return msg!("rule-always", then = then);
    }
    msg!("rule-when", condition = condition(&row.when, fields), then = then)
}

/// "Score: +25, Reasons: New account", in the order of the fields.
pub fn settings(table: &Table, set: &Settings, fields: &[Field]) -> Message {
    if set.is_empty() {
        return msg!("value-null");
    }
    let mut set = Vec::from_iter(set);
    set.sort_by_cached_key(|(path, _)| fields.iter().position(|field| field.path == **path));
    Message::list(set.into_iter().map(|(path, given)| {
        let said = match (given, Field::find(fields, path)) {
            (Term::Constant(value), Some(field)) => setting(table, field, value),
            _ => term(given, fields),
        };
        labelled(label(path, fields), said)
    }))
}

/// A value that a row sets. Points that are added up have a sign.
pub(super) fn setting(table: &Table, field: &Field, value: &Value) -> Message {
    let is_added = table.mode == TableMatch::All && field.take.is_none_or(|take| take == Take::Sum);
    let said = field_value(value, field);
    if is_added && value.as_f64().is_some_and(|points| points > 0.0) {
        msg!("points-added", points = said)
    } else {
        said
    }
}
