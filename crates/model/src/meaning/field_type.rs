//! The types of fields.

use messages::{Message, msg};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum FieldType {
    Boolean,
    Choice,
    Text,
    Integer,
    Number,
    Date,
    Datetime,
    List,
    /// An array of objects, with fields of its own.
    Items,
}

impl FieldType {
    pub const ALL: [Self; 9] = [
        Self::Text,
        Self::Choice,
        Self::Number,
        Self::Integer,
        Self::Boolean,
        Self::Date,
        Self::Datetime,
        Self::List,
        Self::Items,
    ];

    /// The name in documents.
    pub fn name(self) -> &'static str {
        match self {
            Self::Boolean => "boolean",
            Self::Choice => "choice",
            Self::Text => "text",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Date => "date",
            Self::Datetime => "datetime",
            Self::List => "list",
            Self::Items => "items",
        }
    }

    /// The name for people.
    pub fn label(self) -> Message {
        match self {
            Self::Boolean => msg!("type-boolean"),
            Self::Choice => msg!("type-choice"),
            Self::Text => msg!("type-text"),
            Self::Integer => msg!("type-integer"),
            Self::Number => msg!("type-number"),
            Self::Date => msg!("type-date"),
            Self::Datetime => msg!("type-datetime"),
            Self::List => msg!("type-list"),
            Self::Items => msg!("type-items"),
        }
    }

    /// The type as a problem names it: by its name in documents, which a translation may explain.
    pub(crate) fn in_problem(self) -> Message {
        msg!("type-in-problem", kind = self.name())
    }

    /// Types of one family can be compared with each other: integer with number, and choice with text.
    pub fn family(self) -> Self {
        match self {
            Self::Integer => Self::Number,
            Self::Choice => Self::Text,
            other => other,
        }
    }

    pub fn is_ordered(self) -> bool {
        matches!(self.family(), Self::Number | Self::Date | Self::Datetime)
    }
}
