//! Terms as documents write them.

use std::collections::{BTreeMap, HashSet};

use messages::{Message, msg};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::arithmetic::{checked, divide, sum};
use super::{Cause, Datum, Function, TimeUnit};
use crate::meaning::{Condition, NOW, Rounding};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Term {
    /// A slot that nobody has filled yet, written `{}`. Only a draft may have one.
    #[default]
    Blank,
    /// What an author has typed, which is not a formula yet. Only a draft may have one.
    Unfinished(String),
    Constant(Value),
    Field(String),
    Call(Function, Vec<Term>),
    Round {
        mode: Rounding,
        of: Box<Term>,
        decimals: i8,
    },
    If {
        when: Box<Condition>,
        then: Box<Term>,
        otherwise: Box<Term>,
    },
    /// Without `to`, until now.
    Elapsed {
        unit: TimeUnit,
        from: String,
        to: Option<String>,
    },
    Length(String),
    Over {
        items: String,
        take: Take,
        of: Option<Box<Term>>,
        filter: Option<Box<Condition>>,
    },

    // The rest give the shape of an output, and no field can hold them.
    /// The entries that give something, or nothing if none does.
    Object(BTreeMap<String, Term>),
    /// A field's value, or nothing if it is missing.
    Optional(String),
    /// Whatever the request holds at a path, which need not be a field's.
    Copy(String),
    When {
        when: Box<Condition>,
        give: Box<Term>,
        otherwise: Option<Box<Term>>,
    },
    /// An array with `give` for each item. With `keep`, its keys are set over a copy of the item.
    Each {
        items: String,
        filter: Option<Box<Condition>>,
        give: Box<Term>,
        keep: bool,
    },
}

/// How the values of several items or rows become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Take {
    Count,
    Sum,
    Min,
    Max,
    Average,
    /// How many of the values differ.
    Distinct,
    Any,
    Every,
    /// The texts in their order.
    List,
}

impl Take {
    pub const ALL: [Self; 9] = {
        use Take::*;
        [Count, Sum, Min, Max, Average, Distinct, Any, Every, List]
    };
    /// Those that a number field of a table may have.
    pub const IN_TABLES: [Self; 4] = [Self::Sum, Self::Count, Self::Min, Self::Max];

    /// The name in documents.
    pub fn name(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Sum => "sum",
            Self::Min => "min",
            Self::Max => "max",
            Self::Average => "average",
            Self::Distinct => "distinct",
            Self::Any => "any",
            Self::Every => "every",
            Self::List => "list",
        }
    }

    /// The name for people.
    pub fn label(self) -> Message {
        msg!("take", take = self.name())
    }

    /// Whether an `over` with it has an `of`.
    pub fn needs_value(self) -> bool {
        !matches!(self, Self::Count | Self::Any | Self::Every)
    }

    /// `values` has one entry for each of those that count, out of `all`.
    pub(super) fn apply(self, values: &[Datum], all: usize) -> Result<Datum, Cause> {
        match self {
            Self::Count => Ok(values.len().into()),
            Self::Sum => Function::Add.apply(values),
            Self::Min => Function::Min.apply(values),
            Self::Max => Function::Max.apply(values),
            Self::Average if values.is_empty() => Err(Cause::NoItems),
            Self::Average => checked(divide(&sum(values)?, &values.len().into())?),
            Self::Distinct => Ok(HashSet::<_>::from_iter(values).len().into()),
            Self::Any => Ok(Datum::Bool(!values.is_empty())),
            Self::Every => Ok(Datum::Bool(values.len() == all)),
            Self::List => Function::List.apply(values),
        }
    }
}

impl Term {
    pub fn field(path: impl Into<String>) -> Self {
        Self::Field(path.into())
    }

    pub fn constant(value: impl Into<Value>) -> Self {
        Self::Constant(value.into())
    }

    /// The terms directly inside it.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Call(_, arguments) => arguments.iter().collect(),
            Self::Round { of, .. } | Self::Each { give: of, .. } => vec![of],
            Self::If { then, otherwise, .. } => vec![then, otherwise],
            Self::Over { of, .. } => of.as_deref().into_iter().collect(),
            Self::Object(entries) => entries.values().collect(),
            Self::When { give, otherwise, .. } => std::iter::once(&**give).chain(otherwise.as_deref()).collect(),
            _ => Vec::new(),
        }
    }

    pub fn parts_mut(&mut self) -> Vec<&mut Self> {
        self.split_mut().1
    }

    /// Its own condition, and the terms directly inside it.
    fn split_mut(&mut self) -> (Option<&mut Condition>, Vec<&mut Self>) {
        match self {
            Self::Call(_, arguments) => (None, arguments.iter_mut().collect()),
            Self::Round { of, .. } => (None, vec![of]),
            Self::If { when, then, otherwise } => (Some(when), vec![then, otherwise]),
            Self::Over { of, filter, .. } => (filter.as_deref_mut(), of.as_deref_mut().into_iter().collect()),
            Self::Object(entries) => (None, entries.values_mut().collect()),
            Self::When { when, give, otherwise } => {
                (Some(when), std::iter::once(&mut **give).chain(otherwise.as_deref_mut()).collect())
            }
            Self::Each { filter, give, .. } => (filter.as_deref_mut(), vec![give]),
            _ => (None, Vec::new()),
        }
    }

    /// Itself and every term inside it, in reading order.
    pub fn walk(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.parts().into_iter().flat_map(Self::walk)).collect()
    }

    fn own_condition(&self) -> Option<&Condition> {
        match self {
            Self::If { when, .. } | Self::When { when, .. } => Some(when),
            Self::Over { filter, .. } | Self::Each { filter, .. } => filter.as_deref(),
            _ => None,
        }
    }

    /// Every condition inside it.
    pub fn conditions(&self) -> Vec<&Condition> {
        self.walk().into_iter().filter_map(Self::own_condition).collect()
    }

    pub fn conditions_mut(&mut self) -> Vec<&mut Condition> {
        let (own, parts) = self.split_mut();
        own.into_iter().chain(parts.into_iter().flat_map(Self::conditions_mut)).collect()
    }

    /// The path of each field that it reads, once for each use.
    pub fn paths(&self) -> Vec<&str> {
        let mut paths = Vec::new();
        for term in self.walk() {
            match term {
                Self::Field(path) | Self::Length(path) | Self::Optional(path) => paths.push(path.as_str()),
                Self::Over { items, .. } | Self::Each { items, .. } => paths.push(items),
                Self::Elapsed { from, to, .. } => paths.extend([from.as_str(), to.as_deref().unwrap_or(NOW)]),
                _ => {}
            }
            paths.extend(term.own_condition().into_iter().flat_map(Condition::paths));
        }
        paths
    }

    /// The paths of the request whose whole contents it passes on.
    pub fn copied(&self) -> Vec<&str> {
        let copies = self.walk().into_iter().filter_map(|term| match term {
            Self::Copy(path) | Self::Each { items: path, keep: true, .. } => Some(path.as_str()),
            _ => None,
        });
        copies.collect()
    }

    /// The most terms that lie around another.
    pub fn levels(&self) -> usize {
        self.parts().into_iter().map(|part| 1 + part.levels()).max().unwrap_or(0)
    }
}
