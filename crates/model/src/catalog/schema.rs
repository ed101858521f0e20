//! An action's parameters, in the part of JSON Schema that says exactly what a [`Field`] can. Every engine therefore
//! judges a parameter with the code that reads fields. Any other keyword is refused by name.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::PARAMS;
use crate::{Field, FieldType, sentence};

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
    #[serde(rename = "additionalProperties", default = "as_the_standard_says")]
    pub takes_others: bool,
}

fn as_the_standard_says() -> bool {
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
    kind: Type,
}

const TEXTS: Items = Items { kind: Type::String };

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
            FieldType::List => (Type::Array, None),
        };
        let Field { label: title, values, min: minimum, max: maximum, .. } = field;
        Self {
            kind,
            title,
            description,
            values,
            format,
            minimum,
            maximum,
            items: (kind == Type::Array).then_some(TEXTS),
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
            (Type::Array, _) => FieldType::List,
        };
        let label = self.title.clone().or_else(|| Some(sentence::capitalised(&name.replace('_', " "))));
        let (values, min, max) = (self.values.clone(), self.minimum.clone(), self.maximum.clone());
        Field { label, values, min, max, ..Field::new(format!("{PARAMS}.{name}"), kind) }
    }

    /// What is wrong with it, if anything.
    pub(super) fn fault(&self, name: &str) -> Option<&'static str> {
        let numeric = matches!(self.kind, Type::Number | Type::Integer);
        let [min, max] = [&self.minimum, &self.maximum].map(|bound| bound.as_ref().and_then(Number::as_f64));
        let faults = [
            (name.is_empty() || name.contains('.'), "a name is not empty and has no dot"),
            (self.format.is_some() && self.kind != Type::String, "only a string has a `format`"),
            (self.values.is_some() && self.field(name).kind != FieldType::Choice, "only plain strings have an `enum`"),
            (min.or(max).is_some() && !numeric, "only numbers have a `minimum` and a `maximum`"),
            (min.zip(max).is_some_and(|(min, max)| min > max), "its `minimum` is above its `maximum`"),
            (self.items != (self.kind == Type::Array).then_some(TEXTS), "only an array has `items`, of type string"),
        ];
        faults.into_iter().find_map(|(found, fault)| found.then_some(fault))
    }

    /// "a number from 0 to 500".
    pub fn wanted(&self) -> String {
        let Field { kind, values, min, max, .. } = self.field("");
        let what = match kind {
            FieldType::Boolean => "true or false",
            FieldType::Choice => return format!("one of {}", sentence::value(&values.into(), kind)),
            FieldType::Text => "text",
            FieldType::Integer => "a whole number",
            FieldType::Number => "a number",
            FieldType::Date => "a date",
            FieldType::Datetime => "a date and time",
            FieldType::List => "a list of texts",
        };
        match [min, max].map(|bound| bound?.as_f64().map(sentence::number)) {
            [Some(min), Some(max)] => format!("{what} from {min} to {max}"),
            [Some(min), None] => format!("{what} of at least {min}"),
            [None, Some(max)] => format!("{what} of at most {max}"),
            [None, None] => what.into(),
        }
    }
}

impl Schema {
    pub fn fields(&self) -> impl Iterator<Item = Field> {
        self.properties.iter().map(|(name, property)| property.field(name))
    }

    /// "a number from 0 to 500, required", if there is such a parameter.
    pub fn describe(&self, name: &str) -> Option<String> {
        let need = if self.required.contains(name) { "required" } else { "optional" };
        Some(format!("{}, {need}", self.properties.get(name)?.wanted()))
    }
}
