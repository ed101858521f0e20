//! Fields as documents declare them.

use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::{FieldType, NOW, Take, Term};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Field {
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(rename = "type")]
    pub kind: FieldType,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ignore_case: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min: Option<serde_json::Number>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<serde_json::Number>,
    #[serde(default, deserialize_with = "even_null", skip_serializing_if = "Option::is_none")]
    pub if_missing: Option<Value>,
    /// Those of each item, with paths from the item.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Field>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formula: Option<Term>,
    /// The id of the table that gives its value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    /// How a table of which all true rows count combines their numbers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub take: Option<Take>,
    /// How such a table orders the texts of a list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<Order>,
    /// How many of those texts it keeps.
    #[serde(default, deserialize_with = "some_whole", skip_serializing_if = "Option::is_none")]
    pub at_most: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub show: Option<NumberFormat>,
}

/// Orders a scorecard's reasons by the points of their lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Order {
    /// The path of a number field of the same table. A row that does not set it has 0.
    pub by: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lowest_first: bool,
}

/// How people are shown a field's numbers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum NumberFormat {
    /// 0.43 is 43%.
    Percent,
    /// With the code or the sign of a currency, which may be empty.
    Money(String),
    /// With a word after it, such as "days".
    Unit(String),
}

impl NumberFormat {
    /// What stands before an amount: "USD " for a code, and "$" for a sign.
    pub fn currency_prefix(currency: &str) -> String {
        if currency.ends_with(char::is_alphabetic) { format!("{currency} ") } else { currency.into() }
    }
}

fn some_whole<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    super::json::whole(deserializer).map(Some)
}

/// Keeps a written `null`, so that it is reported and not taken for an absent key.
fn even_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

impl Field {
    pub fn new(path: impl Into<String>, kind: FieldType) -> Self {
        Self {
            path: path.into(),
            label: None,
            kind,
            values: (kind == FieldType::Choice).then(Vec::new),
            suggestions: Vec::new(),
            ignore_case: false,
            min: None,
            max: None,
            if_missing: None,
            fields: Vec::new(),
            formula: None,
            table: None,
            take: None,
            order: None,
            at_most: None,
            show: None,
        }
    }

    pub fn now() -> &'static Self {
        static FIELD: LazyLock<Field> =
            LazyLock::new(|| Field { label: Some("Time".into()), ..Field::new(NOW, FieldType::Datetime) });
        &FIELD
    }

    /// The field at `path`: one of `fields`, a field of their items, or `now`. An item's field keeps its short path.
    pub fn find<'a>(fields: &'a [Self], path: &str) -> Option<&'a Self> {
        if path == NOW { Some(Self::now()) } else { Self::find_declared(fields, path) }
    }

    fn find_declared<'a>(fields: &'a [Self], path: &str) -> Option<&'a Self> {
        let inside =
            |items: &'a Self| Self::find_declared(&items.fields, path.strip_prefix(&items.path)?.strip_prefix('.')?);
        let with_items = || fields.iter().filter(|field| !field.fields.is_empty());
        fields.iter().find(|field| field.path == path).or_else(|| with_items().find_map(inside))
    }

    /// Each of `fields`, followed by those of its items with their full paths.
    pub fn flattened(fields: &[Self]) -> Vec<Self> {
        fields.iter().flat_map(|field| [vec![field.clone()], Self::flattened(&field.item_fields())].concat()).collect()
    }

    /// The fields of its items, with their full paths.
    pub fn item_fields(&self) -> Vec<Self> {
        self.fields
            .iter()
            .map(|field| Self { path: format!("{}.{}", self.path, field.path), ..field.clone() })
            .collect()
    }

    pub fn is_calculated(&self) -> bool {
        self.formula.is_some() || self.table.is_some()
    }

    /// The first that it has of the options for a table of which all true rows count.
    pub(crate) fn table_option(&self) -> Option<&'static str> {
        let options =
            [("take", self.take.is_some()), ("order", self.order.is_some()), ("at_most", self.at_most.is_some())];
        options.into_iter().find_map(|(option, given)| given.then_some(option))
    }

    /// Whether it only lets a condition test a formula. People see the formula where it is used, and never its path.
    pub fn is_inline(&self) -> bool {
        self.formula.is_some() && self.label.is_none() && self.path.starts_with('#')
    }

    pub fn label(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.path)
    }

    /// Without what is only there for people, so that fields which read alike are equal.
    pub fn meaning(&self) -> Self {
        let fields = self.fields.iter().map(Self::meaning).collect();
        let mut meaning = Self { label: None, suggestions: Vec::new(), show: None, fields, ..self.clone() };
        meaning.values.iter_mut().for_each(|values| values.sort());
        meaning
    }

    /// The values to offer: a choice's own, or the suggestions.
    pub fn offered(&self) -> &[String] {
        self.values.as_deref().unwrap_or(&self.suggestions)
    }

    /// Whether this field lies inside the value at `path`, as `amount.cents` lies inside `amount`.
    pub fn runs_through(&self, path: &str) -> bool {
        self.path.strip_prefix(path).is_some_and(|rest| rest.starts_with('.'))
    }
}
