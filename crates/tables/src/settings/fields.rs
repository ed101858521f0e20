//! The section that declares the fields. Those of items have a row each, under their full paths.

use messages::Message;
use model::grid::Notation;
use model::{Field, FieldType};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::records::{Entry, Rows, Spelling, read_records, write_records};
use crate::error::{at, from_library};
use crate::sheet::Line;

const ENTRIES: [Entry; 11] = [
    ("Path", "path", Spelling::Text),
    ("Label", "label", Spelling::Text),
    ("Type", "type", Spelling::Text),
    ("Choices", "values", Spelling::Texts),
    ("Suggestions", "suggestions", Spelling::Texts),
    ("Ignore case", "ignore_case", Spelling::Constant),
    ("Min", "min", Spelling::Constant),
    ("Max", "max", Spelling::Constant),
    ("If missing", "if_missing", Spelling::Constant),
    ("Shown as", "show", Spelling::Format),
    ("Calculated", CALCULATED, Spelling::YesOrNo),
];
/// The columns after these are written only if a field needs them.
const USUAL_COLUMNS: usize = 9;
const CALCULATED: &str = "calculated";

pub fn write(fields: &[Field]) -> Rows {
    let records = Field::flattened(fields).into_iter().map(|field| {
        let mut record = json!(field);
        record[CALCULATED] = json!(field.is_calculated().then_some(true));
        record
    });
    let records = Vec::from_iter(records);
    let is_needed = |(_, key, _): &&Entry| records.iter().any(|record| !record[key].is_null());
    let entries = ENTRIES[..USUAL_COLUMNS].iter().chain(ENTRIES[USUAL_COLUMNS..].iter().filter(is_needed));
    write_records(&records, &Vec::from_iter(entries.copied()))
}

/// The fields, and the paths of those that are marked as calculated.
pub fn read(lines: &[Line], notation: &Notation) -> Result<(Vec<Field>, Vec<String>), Message> {
    let (mut fields, mut calculated) = (Vec::new(), Vec::new());
    for (row, mut record) in read_records::<Map<String, Value>>(lines, &ENTRIES, notation)? {
        let is_calculated = record.remove(CALCULATED).is_some_and(|mark| mark != false);
        let field = Field::deserialize(Value::Object(record));
        let field = field.map_err(|error| at(Line::place_of_row(row), from_library(error)))?;
        calculated.extend(is_calculated.then(|| field.path.clone()));
        fields.push(field);
    }
    Ok((nested(fields), calculated))
}

/// Moves each field that lies inside an `items` field into that one.
fn nested(fields: Vec<Field>) -> Vec<Field> {
    let holders = Vec::from_iter(fields.iter().filter(|it| it.kind == FieldType::Items).map(|it| it.path.clone()));
    let (inner, mut outer): (Vec<_>, Vec<_>) =
        fields.into_iter().partition(|it| holders.iter().any(|path| it.runs_through(path)));
    for items in outer.iter_mut().filter(|field| field.kind == FieldType::Items) {
        let own = inner.iter().filter(|field| field.runs_through(&items.path));
        let own = own.map(|field| Field { path: field.path[items.path.len() + 1..].into(), ..field.clone() });
        items.fields = nested(own.collect());
    }
    outer
}
