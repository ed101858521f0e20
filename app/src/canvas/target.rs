//! The places on which something can be dropped.

use model::{Part, Spot};
use serde::{Deserialize, Serialize};

use crate::browser;

/// The `data-drop` of a place.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// On whichever side of this condition was hit.
    Beside(Spot),
    After(Spot),
    /// A whole card. A condition goes to the end of its line.
    Card(Part),
    NewRule,
    /// A new line of the scorecard with this id.
    NewLine(String),
    /// The table that is on show, where a block's field becomes a column.
    Columns,
    /// The lookup table with this id, which opens with the field as a column.
    ColumnOf(String),
    /// The scorecard with this id, which gets bands of the field.
    Bands(String),
    /// The box for a formula that has this number.
    Formula(usize),
    /// The start, or else the end, of the time that the field at this path measures.
    Moment {
        path: String,
        is_start: bool,
    },
    NewValue,
}

impl Target {
    pub fn write(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn selector(&self) -> String {
        browser::attribute_selector("data-drop", &self.write())
    }

    pub fn read(written: &str) -> Option<Self> {
        serde_json::from_str(written).ok()
    }

    /// Whether it takes only a block's field, and not its condition.
    pub fn takes_field(&self) -> bool {
        !matches!(self, Self::Beside(_) | Self::After(_) | Self::Card(_) | Self::NewRule | Self::NewLine(_))
    }
}
