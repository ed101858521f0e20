//! Conditions as documents write them.

use std::collections::BTreeMap;
use std::sync::Arc;

use messages::{Message, msg};
use serde::ser::{SerializeMap, Serializer};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Op;

/// A document's named lists.
pub type Lists = BTreeMap<String, Arc<Vec<Value>>>;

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

    /// The path of each field that a test inside reads, once for each use.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.tests().into_iter().flat_map(Test::paths)
    }

    /// Whether a slot or a value inside is still empty.
    pub(crate) fn has_blank(&self) -> bool {
        match self {
            Self::Blank => true,
            Self::Test(test) => test.operand.is_none() && !test.op.is_presence(),
            group => group.parts().iter().any(Self::has_blank),
        }
    }

    pub fn uses_list(&self, name: &str) -> bool {
        self.tests().iter().any(|test| matches!(&test.operand, Some(Operand::List(used)) if used == name))
    }

    /// What a card shows joined by "and", each with its path: the members of an outermost `all`, or else this
    /// condition alone.
    pub fn line(&self) -> Vec<(Vec<usize>, &Self)> {
        match self {
            Self::All(parts) if !parts.is_empty() => {
                parts.iter().enumerate().map(|(index, part)| (vec![index], part)).collect()
            }
            _ => vec![(Vec::new(), self)],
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
    type Error = Message;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        let Written { all, any, not, field, op, value, list, other } = written;
        let operands = [value.map(Operand::Value), list.map(Operand::List), other.map(Operand::Other)];
        let operand = at_most_one(operands).ok_or_else(|| msg!("condition-many-operands"))?;
        let test = match (field, op) {
            (Some(field), Some(op)) => Some(Self::Test(Test { field, op, operand })),
            (None, None) if operand.is_none() => None,
            _ => return Err(msg!("condition-incomplete-test")),
        };
        at_most_one([all.map(Self::All), any.map(Self::Any), not.map(Self::Not), test])
            .map(Option::unwrap_or_default)
            .ok_or_else(|| msg!("condition-many-kinds"))
    }
}

fn at_most_one<T>(options: impl IntoIterator<Item = Option<T>>) -> Option<Option<T>> {
    let mut given = options.into_iter().flatten();
    let first = given.next();
    given.next().is_none().then_some(first)
}

/// The default of a condition that a document leaves out.
pub(crate) fn always() -> Condition {
    Condition::ALWAYS
}
