//! The popovers and dialogs of an editor.

use model::{FieldType, Part, Spot};
use serde::Serialize;

use crate::browser;

/// The one popover or dialog that is open.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub enum Popup {
    Condition(Spot),
    /// The blocks, to add one after this spot.
    Blocks(Spot),
    Then(Part),
    Details,
    /// A named list, or a new one for the test at `used_at`.
    List {
        name: Option<String>,
        kind: Option<FieldType>,
        used_at: Option<Spot>,
    },
    /// The draft's own copy of the field at this path.
    Field(String),
    /// The dialogs that add to the field catalog.
    NewField,
    FieldsFromSample,
    /// The rate limit at this index, or a new one.
    Limit(usize),
    /// The catalog's action with this id, and one of its parameters by name.
    Action(String),
    Parameter(String, String),
    Export,
    Import,
    /// Into the table with this id.
    ImportRows(String),
    Send,
    Discard,
}

impl Popup {
    /// The `data-anchor` of the button that opens it.
    pub fn anchor(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn selector(&self) -> String {
        browser::attribute_selector("data-anchor", &self.anchor())
    }
}
