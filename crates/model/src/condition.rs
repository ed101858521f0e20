//! Conditions as documents write them.

use serde::ser::{SerializeMap, Serializer};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::FieldType;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "Written"))]
#[serde(try_from = "Written")]
pub enum Condition {
    /// A slot that nobody has filled yet, written `{}`. Only a draft may have one.
    #[default]
    Blank,
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    Test(Test),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Test {
    pub field: String,
    pub op: Op,
    /// Absent for presence tests, and in a draft until the author gives one.
    #[serde(flatten)]
    pub operand: Option<Operand>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Operand {
    Value(Value),
    /// The name of one of the document's lists.
    List(String),
    /// The path of a second field.
    Other(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Op {
    Is,
    IsNot,
    OneOf,
    NoneOf,
    LessThan,
    AtMost,
    MoreThan,
    AtLeast,
    Between,
    Contains,
    ContainsAny,
    StartsWith,
    EndsWith,
    HasAny,
    HasAll,
    HasNone,
    Only,
    During,
    IsPresent,
    IsMissing,
}

impl Op {
    pub const ALL: [Self; 20] = {
        use Op::*;
        [
            Is,
            IsNot,
            OneOf,
            NoneOf,
            LessThan,
            AtMost,
            MoreThan,
            AtLeast,
            Between,
            Contains,
            ContainsAny,
            StartsWith,
            EndsWith,
            HasAny,
            HasAll,
            HasNone,
            Only,
            During,
            IsPresent,
            IsMissing,
        ]
    };

    /// The name in documents.
    pub fn name(self) -> String {
        serde_json::to_value(self).ok().and_then(|name| name.as_str().map(String::from)).unwrap_or_default()
    }

    pub fn applies_to(self, kind: FieldType) -> bool {
        match self {
            Self::IsPresent | Self::IsMissing => true,
            Self::Is | Self::IsNot => kind != FieldType::List,
            Self::OneOf | Self::NoneOf => {
                matches!(kind.family(), FieldType::Text | FieldType::Number | FieldType::Date)
            }
            Self::LessThan | Self::AtMost | Self::MoreThan | Self::AtLeast | Self::Between => kind.is_ordered(),
            Self::Contains | Self::ContainsAny | Self::StartsWith | Self::EndsWith => kind == FieldType::Text,
            Self::HasAny | Self::HasAll | Self::HasNone | Self::Only => kind == FieldType::List,
            Self::During => kind == FieldType::Datetime,
        }
    }

    pub fn is_presence(self) -> bool {
        matches!(self, Self::IsPresent | Self::IsMissing)
    }

    /// Whether its value is an array of alternatives, for which a named list may stand.
    pub fn takes_many(self) -> bool {
        use Op::*;
        matches!(self, OneOf | NoneOf | ContainsAny | HasAny | HasAll | HasNone | Only)
    }

    /// Whether a second field may stand for its value.
    pub fn takes_other(self) -> bool {
        matches!(self, Self::Is | Self::IsNot | Self::LessThan | Self::AtMost | Self::MoreThan | Self::AtLeast)
    }
}

impl Test {
    pub fn new(field: impl Into<String>, op: Op, value: impl Into<Value>) -> Self {
        Self { field: field.into(), op, operand: Some(Operand::Value(value.into())) }
    }

    pub fn value(&self) -> Option<&Value> {
        match &self.operand {
            Some(Operand::Value(value)) => Some(value),
            _ => None,
        }
    }

    /// The paths that it reads: its field's, and that of the other field if it has one.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let other = match &self.operand {
            Some(Operand::Other(path)) => Some(path.as_str()),
            _ => None,
        };
        std::iter::once(self.field.as_str()).chain(other)
    }
}

impl Condition {
    pub const ALWAYS: Self = Self::All(Vec::new());

    pub fn test(field: impl Into<String>, op: Op, value: impl Into<Value>) -> Self {
        Self::Test(Test::new(field, op, value))
    }

    pub fn parts(&self) -> &[Self] {
        match self {
            Self::All(parts) | Self::Any(parts) => parts,
            Self::Not(part) => std::slice::from_ref(part),
            Self::Blank | Self::Test(_) => &[],
        }
    }

    pub fn parts_mut(&mut self) -> &mut [Self] {
        match self {
            Self::All(parts) | Self::Any(parts) => parts,
            Self::Not(part) => std::slice::from_mut(part),
            Self::Blank | Self::Test(_) => &mut [],
        }
    }

    /// The part reached by taking these indices into [`parts`](Self::parts), one after the other.
    pub fn at(&self, path: &[usize]) -> Option<&Self> {
        path.iter().try_fold(self, |group, &index| group.parts().get(index))
    }

    pub fn at_mut(&mut self, path: &[usize]) -> Option<&mut Self> {
        path.iter().try_fold(self, |group, &index| group.parts_mut().get_mut(index))
    }

    /// Every test inside, in reading order.
    pub fn tests(&self) -> Vec<&Test> {
        match self {
            Self::Test(test) => vec![test],
            group => group.parts().iter().flat_map(Self::tests).collect(),
        }
    }

    /// The most groups that lie around one test.
    pub fn levels(&self) -> usize {
        match self {
            Self::Blank | Self::Test(_) => 0,
            group => 1 + group.parts().iter().map(Self::levels).max().unwrap_or(0),
        }
    }
}

impl Serialize for Condition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Self::Test(test) = self {
            return test.serialize(serializer);
        }
        let mut map = serializer.serialize_map(None)?;
        match self {
            Self::All(parts) => map.serialize_entry("all", parts)?,
            Self::Any(parts) => map.serialize_entry("any", parts)?,
            Self::Not(part) => map.serialize_entry("not", part)?,
            Self::Blank | Self::Test(_) => {}
        }
        map.end()
    }
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Condition"))]
#[serde(deny_unknown_fields, expecting = "a condition: an object with `all`, `any`, `not`, or `field` and `op`")]
struct Written {
    all: Option<Vec<Condition>>,
    any: Option<Vec<Condition>>,
    not: Option<Box<Condition>>,
    field: Option<String>,
    op: Option<Op>,
    value: Option<Value>,
    list: Option<String>,
    other: Option<String>,
}

impl TryFrom<Written> for Condition {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        let Written { all, any, not, field, op, value, list, other } = written;
        let operands = [value.map(Operand::Value), list.map(Operand::List), other.map(Operand::Other)];
        let operand = at_most_one(operands).ok_or("a test has only one of `value`, `list` and `other`")?;
        let test = match (field, op) {
            (Some(field), Some(op)) => Some(Self::Test(Test { field, op, operand })),
            (None, None) if operand.is_none() => None,
            _ => return Err("a test needs both `field` and `op`"),
        };
        at_most_one([all.map(Self::All), any.map(Self::Any), not.map(Self::Not), test])
            .map(Option::unwrap_or_default)
            .ok_or("a condition is only one of `all`, `any`, `not` and a test")
    }
}

fn at_most_one<T>(options: impl IntoIterator<Item = Option<T>>) -> Option<Option<T>> {
    let mut given = options.into_iter().flatten();
    let first = given.next();
    given.next().is_none().then_some(first)
}
