//! Tables as documents write them: lookup tables and scorecards.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};

use super::Term;
use crate::meaning::Condition;

/// A term for some of a table's fields, by path.
pub type Settings = BTreeMap<String, Term>;

/// It gives the values of the fields that name it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Table {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(rename = "match")]
    pub mode: TableMatch,
    #[serde(default)]
    pub rules: Vec<Arc<Row>>,
    /// Stands in as the only row when no row is true.
    #[serde(default, deserialize_with = "null_as_empty", skip_serializing_if = "Settings::is_empty")]
    pub otherwise: Settings,
}

/// Which of a table's rows count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum TableMatch {
    /// The first that is not false, as in a lookup table.
    #[default]
    First,
    /// All that are true, as in a scorecard.
    All,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Row {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub when: Condition,
    #[serde(default)]
    pub set: Settings,
}

fn null_as_empty<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Settings, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

impl Table {
    pub fn row_index(&self, id: &str) -> Option<usize> {
        self.rules.iter().position(|row| row.id == id)
    }

    /// What each row sets, and then what `otherwise` does.
    pub fn settings(&self) -> impl Iterator<Item = &Settings> {
        self.rules.iter().map(|row| &row.set).chain([&self.otherwise])
    }
}
