//! Fields in words.

use messages::{Message, msg};
use serde_json::{Value, json};

use super::conditions::{label, term};
use super::values;
use super::values::labelled;
use crate::meaning::{Field, FieldType, NumberFormat};

/// Something that a field declares besides its path.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FieldProperty {
    Label,
    Type,
    Values,
    Suggestions,
    LetterCase,
    Lowest,
    Highest,
    WhenMissing,
    Shown,
    Items,
    Formula,
    Take,
    Order,
    AtMost,
}

impl FieldProperty {
    pub const ALL: [Self; 14] = [
        Self::Label,
        Self::Type,
        Self::Values,
        Self::Suggestions,
        Self::LetterCase,
        Self::Lowest,
        Self::Highest,
        Self::WhenMissing,
        Self::Shown,
        Self::Items,
        Self::Formula,
        Self::Take,
        Self::Order,
        Self::AtMost,
    ];

    pub fn label(self) -> Message {
        match self {
            Self::Label => msg!("property-label"),
            Self::Type => msg!("property-type"),
            Self::Values => msg!("property-values"),
            Self::Suggestions => msg!("property-suggestions"),
            Self::LetterCase => msg!("property-letter-case"),
            Self::Lowest => msg!("property-lowest"),
            Self::Highest => msg!("property-highest"),
            Self::WhenMissing => msg!("property-when-missing"),
            Self::Shown => msg!("property-shown"),
            Self::Items => msg!("property-items"),
            Self::Formula => msg!("property-formula"),
            Self::Take => msg!("property-take"),
            Self::Order => msg!("property-order"),
            Self::AtMost => msg!("property-at-most"),
        }
    }

    /// Its value in `field`, if it has one there.
    pub fn value(self, field: &Field) -> Option<Value> {
        match self {
            Self::Label => field.label.clone().map(Value::from),
            Self::Type => Some(field.kind.name().into()),
            Self::Values => field.values.clone().map(Value::from),
            Self::Suggestions => (!field.suggestions.is_empty()).then(|| field.suggestions.clone().into()),
            Self::LetterCase => field.ignore_case.then_some(Value::Bool(true)),
            Self::Lowest => field.min.clone().map(Value::Number),
            Self::Highest => field.max.clone().map(Value::Number),
            Self::WhenMissing => field.if_missing.clone(),
            Self::Shown => field.show.as_ref().map(|show| json!(show)),
            Self::Items => (!field.fields.is_empty()).then(|| json!(field.fields)),
            Self::Formula => field.formula.as_ref().map(|formula| json!(formula)),
            Self::Take => field.take.map(|take| take.name().into()),
            Self::Order => field.order.as_ref().map(|order| json!(order)),
            Self::AtMost => field.at_most.map(Value::from),
        }
    }

    /// That value in words, with the labels that `fields` give to what it reads.
    pub fn describe_among(self, field: &Field, fields: &[Field]) -> Option<Message> {
        let found = self.value(field)?;
        Some(match self {
            Self::Label => Message::verbatim(field.label()),
            Self::Type => field.kind.label(),
            Self::LetterCase => msg!("property-case-ignored"),
            Self::Values | Self::Suggestions => values::value(&found, FieldType::Text),
            Self::Lowest | Self::Highest | Self::WhenMissing => values::field_value(&found, field),
            Self::Shown => match field.show.as_ref()? {
                NumberFormat::Percent => msg!("shown-percent"),
                NumberFormat::Money(currency) if currency.is_empty() => msg!("shown-money"),
                NumberFormat::Money(currency) => values::with_note(msg!("shown-money"), currency),
                NumberFormat::Unit(unit) => Message::verbatim(unit),
            },
            Self::Items => Message::clauses(
                field
                    .fields
                    .iter()
                    .map(|inner| values::with_note(&inner.path, Message::list(describe_field(inner, &[])))),
            ),
            Self::Formula => term(field.formula.as_ref()?, fields),
            Self::Take => field.take?.label(),
            Self::Order => match field.order.as_ref()? {
                order if order.lowest_first => msg!("order-lowest-first", field = label(&order.by, fields)),
                order => msg!("order-highest-first", field = label(&order.by, fields)),
            },
            Self::AtMost => values::value(&found, FieldType::Integer),
        })
    }
}

/// The name and the value of each property that `field` has.
pub fn field_properties(field: &Field) -> Vec<(Message, Message)> {
    properties_among(field, &[])
}

fn properties_among(field: &Field, fields: &[Field]) -> Vec<(Message, Message)> {
    FieldProperty::ALL.into_iter().filter_map(|it| Some((it.label(), it.describe_among(field, fields)?))).collect()
}

/// "Type: Number", and so on for each property that `field` has.
pub(crate) fn describe_field(field: &Field, fields: &[Field]) -> impl Iterator<Item = Message> + use<> {
    properties_among(field, fields).into_iter().map(|(name, value)| labelled(name, value))
}
