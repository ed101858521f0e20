//! Items in a table of requests. Each of their fields has a column, whose cell holds one value for each item.

use model::{Field, FieldType, Request, request};
use serde_json::{Value, json};

use crate::sheet::Cell;

/// The fields that a column can give: those of the request, and after an `items` field those of its items.
pub fn column_fields(fields: &[Field]) -> Vec<Field> {
    let sent = fields.iter().filter(|field| !field.is_calculated());
    sent.flat_map(|field| [vec![field.clone()], field.item_fields()].concat()).collect()
}

/// The `items` field among `fields` that `field` belongs to.
pub fn holder<'a>(field: &Field, fields: &'a [Field]) -> Option<&'a Field> {
    fields.iter().find(|items| items.kind == FieldType::Items && field.runs_through(&items.path))
}

/// A cell's value for each item. Semicolons or line breaks separate them, and an empty one is missing.
pub(super) fn pieces(cell: &Cell) -> Vec<Option<Cell>> {
    let piece = |text| Cell::new(cell.column, text).map(|piece| Cell { text: piece.text, ..cell.clone() });
    cell.text.split([';', '；', '\n']).map(piece).collect()
}

/// The items that have these `values` at each path. They are unreadable if the cells disagree on how many there are.
pub(super) fn assemble(values: Vec<(&str, Vec<Option<Value>>)>, constants: &Request) -> Value {
    let count = values.first().map_or(0, |(_, values)| values.len());
    if values.iter().any(|(_, values)| values.len() != count) {
        return json!({"unreadable": Vec::from_iter(values.iter().map(|(_, values)| values))});
    }
    let mut items = vec![constants.clone(); count];
    for (path, values) in values {
        items.iter_mut().zip(values).for_each(|(item, value)| request::set(item, path, value));
    }
    items.into()
}
