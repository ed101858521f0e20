//! An action's parameters, in the part of JSON Schema that says exactly what a [`Field`] can. Every engine therefore
//! judges a parameter with the code that reads fields. Any other keyword is refused by name.

use std::collections::{BTreeMap, BTreeSet};

use messages::{Message, msg};
use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::PARAMS;
use crate::meaning::text::default_label;
use crate::meaning::{Field, FieldType};

/// The default has no parameter, and takes none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Parameters"))]
#[serde(deny_unknown_fields)]
pub struct Schema {
    #[serde(rename = "type")]
    kind: Object,
    #[serde(default)]
    pub properties: BTreeMap<String, Property>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub required: BTreeSet<String>,
    #[serde(rename = "additionalProperties", default = "json_schema_default")]
    pub takes_others: bool,
}

fn json_schema_default() -> bool {
    true
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Object {
    #[default]
    Object,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Property {
    #[serde(rename = "type")]
    kind: Type,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(rename = "enum", default, skip_serializing_if = "Option::is_none")]
    values: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    format: Option<Format>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    minimum: Option<Number>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    maximum: Option<Number>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    items: Option<Items>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Type {
    String,
    Number,
    Integer,
    Boolean,
    Array,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum Format {
    Date,
    DateTime,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct Items {
    #[serde(rename = "type")]
    kind: ItemType,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "`items` of type string or object")]
enum ItemType {
    Object(Object),
    Other(Type),
}

const TEXTS: Items = Items { kind: ItemType::Other(Type::String) };
const OBJECTS: Items = Items { kind: ItemType::Object(Object::Object) };

impl Property {
    /// It takes the label, the type, the values and the bounds of `field`.
    pub fn new(field: Field, description: Option<String>) -> Self {
        let (kind, format) = match field.kind {
            FieldType::Boolean => (Type::Boolean, None),
            FieldType::Choice | FieldType::Text => (Type::String, None),
            FieldType::Integer => (Type::Integer, None),
            FieldType::Number => (Type::Number, None),
            FieldType::Date => (Type::String, Some(Format::Date)),
            FieldType::Datetime => (Type::String, Some(Format::DateTime)),
            FieldType::List | FieldType::Items => (Type::Array, None),
        };
        let items = if field.kind == FieldType::Items { OBJECTS } else { TEXTS };
        let Field { label: title, values, min: minimum, max: maximum, .. } = field;
        Self {
            kind,
            title,
            description,
            values,
            format,
            minimum,
            maximum,
            items: (kind == Type::Array).then_some(items),
        }
    }

    /// The field that reads the parameter `name`.
    pub fn field(&self, name: &str) -> Field {
        let kind = match (self.kind, self.format) {
            (Type::String, Some(Format::Date)) => FieldType::Date,
            (Type::String, Some(Format::DateTime)) => FieldType::Datetime,
            (Type::String, None) if self.values.is_some() => FieldType::Choice,
            (Type::String, None) => FieldType::Text,
            (Type::Number, _) => FieldType::Number,
            (Type::Integer, _) => FieldType::Integer,
            (Type::Boolean, _) => FieldType::Boolean,
            (Type::Array, _) if self.items == Some(OBJECTS) => FieldType::Items,
            (Type::Array, _) => FieldType::List,
        };
        let label = self.title.clone().or_else(|| Some(default_label(name)));
        Field {
            label,
            values: self.values.clone(),
            min: self.minimum.clone(),
            max: self.maximum.clone(),
            ..Field::new(format!("{PARAMS}.{name}"), kind)
        }
    }

    /// What is wrong with it, if anything.
    pub(super) fn fault(&self, name: &str) -> Option<Message> {
        let numeric = matches!(self.kind, Type::Number | Type::Integer);
        let [min, max] = [&self.minimum, &self.maximum].map(|bound| bound.as_ref().and_then(Number::as_f64));
        let fitting_items: &[_] = if self.kind == Type::Array { &[Some(TEXTS), Some(OBJECTS)] } else { &[None] };
        let faults = [
            (name.is_empty() || name.contains('.'), msg!("parameter-bad-name")),
            (self.format.is_some() && self.kind != Type::String, msg!("parameter-bad-format")),
            (self.values.is_some() && self.field(name).kind != FieldType::Choice, msg!("parameter-bad-enum")),
            (min.or(max).is_some() && !numeric, msg!("parameter-bad-bounds")),
            (min.zip(max).is_some_and(|(min, max)| min > max), msg!("parameter-crossed-bounds")),
            (!fitting_items.contains(&self.items), msg!("parameter-bad-items")),
        ];
        faults.into_iter().find_map(|(found, fault)| found.then_some(fault))
    }
}

impl Schema {
    pub fn fields(&self) -> impl Iterator<Item = Field> {
        self.properties.iter().map(|(name, property)| property.field(name))
    }
}
