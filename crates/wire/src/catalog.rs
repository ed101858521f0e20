//! The shared fields that fill the palette.

use messages::Message;
use model::{Field, Key, Part};
use serde::{Deserialize, Serialize};

use crate::ChangeId;

/// The names of actions are the `suggestions` of the field at [`model::request::ACTION_NAME`], which is always there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CatalogField {
    pub field: Field,
    /// The heading under which the palette shows it.
    pub group: Option<String>,
    /// The table that gives its value. When saving, `None` keeps the one that the catalog has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<model::Table>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Used {
    /// By its path.
    Field(String),
    /// By its name.
    List(String),
}

/// A live document or an open change that declares the field or the list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub key: Key,
    pub name: String,
    /// `None` for the live version.
    pub change: Option<ChangeId>,
    /// Each part whose condition reads it, with that part's name for people.
    pub parts: Vec<(Part, Message)>,
    /// The document's own copy of the field, which may be behind the catalog's.
    pub field: Option<Field>,
}
