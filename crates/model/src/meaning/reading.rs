//! Reading a field's value out of a request. Nothing is ever converted.

use std::collections::BTreeSet;
use std::ops::Index;

use jiff::Timestamp;
use messages::{Message, msg};
use serde_json::Value;

use super::request::{CANDIDATES, STEPS};
use super::{Field, FieldType, Fraction, NOW, Number, Request, Scalar, fold_case, limits, parse_date, parse_instant};

/// A field's place in its document's [`Vocabulary`](crate::meaning::Vocabulary).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId(pub usize);

impl FieldId {
    pub const NOW: Self = Self(0);
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    Missing,
    Unreadable,
    One(Scalar),
    /// The items of a `list` field, each a [`Scalar::Text`].
    Many(BTreeSet<Scalar>),
    /// A calculated number that no [`Number`] equals, such as a third.
    Exact(Box<Fraction>),
    /// How many items an `items` field has.
    Items(usize),
}

impl Reading {
    /// Its number, exactly.
    pub fn fraction(&self) -> Option<Fraction> {
        match self {
            Self::One(Scalar::Number(number)) => Some((*number).into()),
            Self::Exact(fraction) => Some(Fraction::clone(fraction)),
            _ => None,
        }
    }
}

/// What one request holds for each field of one document.
#[derive(Clone, Debug, PartialEq)]
pub struct Readings(pub Vec<Reading>);

impl Index<FieldId> for Readings {
    type Output = Reading;

    fn index(&self, id: FieldId) -> &Reading {
        &self.0[id.0]
    }
}

/// [`Readings`], or something that reads each field only when it is asked for.
pub trait ReadFields: Index<FieldId, Output = Reading> {}

impl<T: Index<FieldId, Output = Reading>> ReadFields for T {}

/// Where `now` comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clock {
    /// This instant, whatever the request says. The server decides so.
    Fixed(Timestamp),
    /// The request's `now`, or this instant when that is missing. The command line and tests decide so.
    RequestOr(Timestamp),
}

impl Clock {
    /// The reading of the field `now`.
    pub fn read(self, request: &Request) -> Reading {
        self.now(request).map_or(Reading::Unreadable, |now| Reading::One(Scalar::Instant(now)))
    }

    /// `None` when the request's `now` counts and is unreadable.
    pub fn now(self, request: &Request) -> Option<Timestamp> {
        match (self, request.get(NOW)) {
            (Self::Fixed(instant), _) | (Self::RequestOr(instant), None | Some(Value::Null)) => Some(instant),
            (Self::RequestOr(_), Some(given)) => given.as_str().and_then(parse_instant),
        }
    }
}

/// A valid field, ready to read values.
#[derive(Clone, Debug, PartialEq)]
pub struct CompiledField {
    pub source: Field,
    /// A choice's values, folded if it ignores case.
    pub choices: BTreeSet<String>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// What a missing value reads as: its `if_missing`, or else [`Reading::Missing`].
    pub when_missing: Reading,
}

impl CompiledField {
    pub fn new(source: &Field) -> Result<Self, Message> {
        check_declaration(source)?;
        let mut field = Self::unchecked(source);
        if let Some(value) = &source.if_missing {
            field.when_missing = field.read_value(value);
            if field.when_missing == Reading::Unreadable {
                return Err(msg!("field-bad-default", value = value.to_string()));
            }
        }
        Ok(field)
    }

    /// For a field that is known to be valid, and has no `if_missing`.
    pub fn unchecked(source: &Field) -> Self {
        let bound = |bound: &Option<serde_json::Number>| bound.as_ref().and_then(serde_json::Number::as_f64);
        let mut field = Self {
            source: source.clone(),
            choices: BTreeSet::new(),
            min: bound(&source.min),
            max: bound(&source.max),
            when_missing: Reading::Missing,
        };
        field.choices = source.values.iter().flatten().map(|value| field.fold(value)).collect();
        field
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    pub fn kind(&self) -> FieldType {
        self.source.kind
    }

    /// Whether `other` reads every value at its path in the same way.
    pub fn reads_like(&self, other: &Self) -> bool {
        let meaning = |field: &Self| (field.kind(), field.source.ignore_case, field.min, field.max);
        let is_plain = |field: &Self| !field.source.is_calculated() && field.kind() != FieldType::Items;
        let is_defined_alike = is_plain(self) && is_plain(other) || self.source.meaning() == other.source.meaning();
        is_defined_alike
            && meaning(self) == meaning(other)
            && self.when_missing == other.when_missing
            && self.choices == other.choices
    }

    /// `text` as this field compares it.
    pub fn fold(&self, text: &str) -> String {
        if self.source.ignore_case { fold_case(text) } else { text.to_owned() }
    }

    pub fn read(&self, request: &Request) -> Reading {
        self.read_at(request, self.path())
    }

    /// Reads the value at `path` of a request or an item.
    pub(crate) fn read_at(&self, request: &Request, path: &str) -> Reading {
        let mut keys = path.split('.');
        let mut found = keys.next().and_then(|key| request.get(key));
        for key in keys {
            match found {
                Some(Value::Object(entries)) => found = entries.get(key),
                None | Some(Value::Null) => break,
                Some(_) => return Reading::Unreadable,
            }
        }
        match found {
            None | Some(Value::Null) => self.when_missing.clone(),
            Some(value) => self.read_value(value),
        }
    }

    /// Reads a value that is there.
    pub fn read_value(&self, value: &Value) -> Reading {
        let reading = if self.kind() == FieldType::List {
            let items = value.as_array().and_then(|items| items.iter().map(|item| self.constant(item)).collect());
            items.map(Reading::Many)
        } else if self.kind() == FieldType::Items {
            value.as_array().filter(|items| items.iter().all(Value::is_object)).map(|items| Reading::Items(items.len()))
        } else {
            self.constant(value).filter(|scalar| self.in_range(scalar)).map(Reading::One)
        };
        reading.unwrap_or(Reading::Unreadable)
    }

    /// `value` as a constant to compare this field (or a list's items) with. A number may be out of range or a
    /// fraction.
    pub fn constant(&self, value: &Value) -> Option<Scalar> {
        match self.kind() {
            FieldType::Boolean => value.as_bool().map(Scalar::Bool),
            FieldType::Text | FieldType::List => Some(Scalar::Text(self.fold(value.as_str()?))),
            FieldType::Choice => {
                Some(self.fold(value.as_str()?)).filter(|text| self.choices.contains(text)).map(Scalar::Text)
            }
            FieldType::Integer | FieldType::Number => Number::new(value.as_f64()?).map(Scalar::Number),
            FieldType::Date => parse_date(value.as_str()?).map(Scalar::Date),
            FieldType::Datetime => parse_instant(value.as_str()?).map(Scalar::Instant),
            FieldType::Items => None,
        }
    }

    fn in_range(&self, scalar: &Scalar) -> bool {
        let Scalar::Number(number) = scalar else { return true };
        let number = number.get();
        number.abs() < Number::BOUND
            && (self.kind() == FieldType::Number || number.fract() == 0.0)
            && self.min.is_none_or(|min| number >= min)
            && self.max.is_none_or(|max| number <= max)
    }
}

fn check_declaration(field: &Field) -> Result<(), Message> {
    if field.path.split('.').any(str::is_empty) {
        return Err(msg!("field-empty-name"));
    }
    if field.path.split('.').count() > limits::PATH_KEYS {
        return Err(msg!("field-path-too-deep", limit = limits::PATH_KEYS));
    }
    if let Some(reserved) = [NOW, CANDIDATES, STEPS].iter().find(|key| field.path == **key || field.runs_through(key)) {
        return Err(msg!("field-reserved-path", name = reserved));
    }
    let kind = field.kind;
    let options = [
        ("values", field.values.is_some(), kind == FieldType::Choice),
        ("suggestions", !field.suggestions.is_empty(), matches!(kind, FieldType::Text | FieldType::List)),
        ("ignore_case", field.ignore_case, matches!(kind.family(), FieldType::Text | FieldType::List)),
        ("min", field.min.is_some(), kind.family() == FieldType::Number),
        ("max", field.max.is_some(), kind.family() == FieldType::Number),
        ("show", field.show.is_some(), kind.family() == FieldType::Number),
        ("fields", !field.fields.is_empty(), kind == FieldType::Items),
        ("formula", field.formula.is_some(), kind != FieldType::Items),
        ("table", field.table.is_some(), kind != FieldType::Items),
        ("take", field.take.is_some(), kind.family() == FieldType::Number),
        ("order", field.order.is_some(), kind == FieldType::List),
        ("at_most", field.at_most.is_some(), kind == FieldType::List),
    ];
    if let Some((option, ..)) = options.iter().find(|(_, given, allowed)| *given && !allowed) {
        return Err(msg!("field-wrong-option", kind = kind.in_problem(), option = option));
    }
    if field.formula.is_some() && field.table.is_some() {
        return Err(msg!("field-formula-and-table"));
    }
    if let Some(option) = field.table_option().filter(|_| field.table.is_none()) {
        return Err(msg!("table-option-needs-all", option = option));
    }
    if field.at_most == Some(0) {
        return Err(msg!("field-keeps-nothing"));
    }
    if kind == FieldType::Choice && field.values.is_none() {
        return Err(msg!("field-no-values"));
    }
    Ok(())
}
