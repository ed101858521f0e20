//! A cell that holds a constant, or a formula after `=`: a result of a table's row, or a calculated output.

use std::sync::Arc;

use messages::{Message, msg};
use serde_json::Value;

use super::{formula, typed};
use crate::grid::spelling::narrow_char;
use crate::grid::{self, CellError, Notation, Style, output, quoting};
use crate::meaning::{Field, FieldType, Function, NumberFormat, Policy, TableMatch, Term, Then};
use crate::sentence;

#[derive(Clone, Debug, PartialEq)]
pub struct ResultColumn {
    /// The field's path, or the output's name.
    pub key: String,
    /// `None` for an output.
    pub field: Option<Field>,
    /// Each row gives one entry of a list, and not the whole list.
    is_entry: bool,
    /// Those that a formula may read.
    fields: Arc<[Field]>,
}

impl ResultColumn {
    /// One for each field of the table. A formula may also read the fields that are `offered`.
    pub fn of_table(policy: &Policy, table: &str, offered: &[Field]) -> Vec<Self> {
        let fields = known(policy, offered);
        let is_entry = policy.table(table).is_some_and(|table| table.mode == TableMatch::All);
        let column = |field: &Field| Self {
            key: field.path.clone(),
            field: Some(field.clone()),
            is_entry,
            fields: fields.clone(),
        };
        policy.table_fields(table).map(column).collect()
    }

    pub(super) fn of_output(policy: &Policy, name: &str, offered: &[Field]) -> Self {
        Self { key: name.into(), field: None, is_entry: false, fields: known(policy, offered) }
    }

    pub fn heading(&self) -> Message {
        self.field.as_ref().map_or_else(|| Message::verbatim(&self.key), sentence::field_label)
    }

    pub fn text(&self, then: &Then, style: Style) -> String {
        let Some(term) = then.formulas.get(&self.key) else {
            return then.outputs.get(&self.key).map(output::write).unwrap_or_default();
        };
        let plain = self.field.as_ref().zip(constant(term)).and_then(|(field, value)| {
            let text = match (&value, style) {
                (Value::String(text), _) => quoting::write(text),
                (Value::Array(entries), _) => typed::values_text(entries).replace('\n', ", "),
                (_, Style::Screen) => typed::field_text(&value, field),
                (_, Style::File) if field.show == Some(NumberFormat::Percent) => {
                    typed::field_text(&value, field).replace(',', "")
                }
                (_, Style::File) => output::write(&value),
            };
            let reads_back = self.read(&text, field, &Notation::TYPED).is_ok_and(|read| read == value);
            (reads_back && !text.is_empty()).then_some(text)
        });
        plain.unwrap_or_else(|| format!("={}", formula::write(term, &self.fields)))
    }

    /// Writes `text` into `then`, and gives the fields that its formula needs.
    pub fn set(&self, then: &mut Then, text: &str, notation: &Notation) -> Result<Vec<Field>, CellError> {
        let text = quoting::trim(text);
        let mut needed = Vec::new();
        let (term, output) = match (text.strip_prefix(|first| narrow_char(first) == '='), &self.field) {
            _ if text.is_empty() => (None, None),
            (Some(text), _) => {
                let parsed = formula::read(text, &self.fields).map_err(|error| error.cause)?;
                needed = parsed.needed(&self.fields);
                (Some(parsed.term), None)
            }
            (None, Some(field)) => (Some(Term::Constant(self.read(text, field, notation)?)), None),
            (None, None) => (None, output::read(text, notation)?),
        };
        then.formulas.remove(&self.key);
        then.outputs.remove(&self.key);
        then.formulas.extend(term.map(|term| (self.key.clone(), term)));
        then.outputs.extend(output.map(|value| (self.key.clone(), value)));
        Ok(needed)
    }

    fn read(&self, text: &str, field: &Field, notation: &Notation) -> Result<Value, CellError> {
        Ok(match field.kind {
            FieldType::List if !self.is_entry => typed::values(text, FieldType::Text)?.into(),
            FieldType::Text | FieldType::List => quoting::read(text).into(),
            FieldType::Choice if field.offered().contains(&quoting::read(text)) => quoting::read(text).into(),
            FieldType::Choice => {
                let values = Message::or(field.offered().iter().map(Message::verbatim));
                return Err(msg!("result-not-listed", text = text, values = values).into());
            }
            _ if field.show.is_some() && *notation == Notation::TYPED => match typed::field_value(text, field) {
                Err(cause) if field.show == Some(NumberFormat::Percent) => return Err(cause.into()),
                read => read.or_else(|_| grid::read_value(text, field, field.label(), notation))?,
            },
            _ => grid::read_value(text, field, field.label(), notation)?,
        })
    }
}

/// A list of texts counts, however it is written.
fn constant(term: &Term) -> Option<Value> {
    match term {
        Term::Constant(value) => Some(value.clone()),
        Term::Call(Function::List, entries) => entries.iter().map(constant).collect(),
        _ => None,
    }
}

fn known(policy: &Policy, offered: &[Field]) -> Arc<[Field]> {
    policy.fields.iter().chain(offered.iter().filter(|field| policy.field(&field.path).is_none())).cloned().collect()
}
