//! Compiled terms and tables.

use std::sync::Arc;

use super::{Cause, Datum, Function, Row, Table, Take, TimeUnit};
use crate::meaning::{Expr, FieldId, Rounding};

/// A valid [`Term`](super::Term).
#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    Constant(Datum),
    Field(FieldId),
    Call(Function, Vec<Formula>),
    Round {
        mode: Rounding,
        of: Box<Formula>,
        decimals: i8,
    },
    If {
        when: Expr,
        then: Box<Formula>,
        otherwise: Box<Formula>,
    },
    Elapsed {
        unit: TimeUnit,
        from: FieldId,
        to: FieldId,
    },
    Length(FieldId),
    Over {
        items: FieldId,
        take: Take,
        of: Option<Box<Formula>>,
        filter: Option<Expr>,
        /// It reads no item of an `over` around it, so it has the same value for all of them.
        invariant: bool,
    },
    Object(Vec<(String, Formula)>),
    Optional(FieldId),
    /// With `items`, the path starts from their current item, and an empty one is that item.
    Copy {
        items: Option<FieldId>,
        path: String,
    },
    Each {
        items: FieldId,
        filter: Option<Expr>,
        give: Box<Formula>,
        keep: bool,
    },
}

/// A table's place in its document's [`Vocabulary`](crate::meaning::Vocabulary).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableId(pub usize);

/// Where a field's value comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Request,
    /// The current item of this field, inside an `over`.
    Item(FieldId),
    Formula(Formula),
    Table(TableId),
    /// A draft's calculated field that has a problem, or rests on one that has. Nothing that is compiled reads it.
    Unfinished,
}

#[derive(Clone, Debug)]
pub struct CompiledTable {
    pub source: Table,
    pub fields: Vec<FieldId>,
    pub rows: Vec<CompiledRow>,
    pub otherwise: Vec<(FieldId, Formula)>,
}

#[derive(Clone, Debug)]
pub struct CompiledRow {
    pub source: Arc<Row>,
    /// Its place among the rows that were written, counted from 1.
    pub number: usize,
    pub when: Expr,
    pub set: Vec<(FieldId, Formula)>,
}

/// The calculated parts of a `then`.
#[derive(Clone, Debug, PartialEq)]
pub struct ThenFormulas {
    pub outputs: Vec<(String, Formula)>,
    /// The whole message, if it holds a value.
    pub message: Option<Formula>,
}

/// Why a field or a term has no value.
#[derive(Clone, Debug, PartialEq)]
pub struct NoValue {
    pub cause: Cause,
    /// In order: the request's values that are at fault, and the calculated fields that failed by themselves.
    pub fields: Vec<FieldId>,
}

impl Formula {
    /// The formulas directly inside it.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Call(_, arguments) => arguments.iter().collect(),
            Self::Round { of, .. } | Self::Each { give: of, .. } => vec![of],
            Self::If { then, otherwise, .. } => vec![then, otherwise],
            Self::Over { of, .. } => of.as_deref().into_iter().collect(),
            Self::Object(entries) => entries.iter().map(|(_, entry)| entry).collect(),
            _ => Vec::new(),
        }
    }

    /// Itself and every formula inside it, in reading order.
    pub fn walk(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.parts().into_iter().flat_map(Self::walk)).collect()
    }

    /// Every condition inside it.
    pub fn conditions(&self) -> Vec<&Expr> {
        let conditions = self.walk().into_iter().filter_map(|formula| match formula {
            Self::If { when, .. } => Some(when),
            Self::Over { filter, .. } | Self::Each { filter, .. } => filter.as_ref(),
            _ => None,
        });
        conditions.collect()
    }

    /// The fields that it reads directly, once for each use.
    pub fn fields(&self) -> Vec<FieldId> {
        let mut fields = Vec::from_iter(self.conditions().into_iter().flat_map(Expr::fields));
        for formula in self.walk() {
            match formula {
                Self::Field(id) | Self::Length(id) | Self::Optional(id) => fields.push(*id),
                Self::Over { items, .. } | Self::Each { items, .. } => fields.push(*items),
                Self::Elapsed { from, to, .. } => fields.extend([from, to]),
                _ => {}
            }
        }
        fields
    }
}

impl CompiledTable {
    /// The term that a row, or else `otherwise`, sets for `field`.
    pub fn setting(&self, row: Option<usize>, field: FieldId) -> Option<&Formula> {
        let set = row.map_or(&self.otherwise, |row| &self.rows[row].set);
        set.iter().find(|(id, _)| *id == field).map(|(_, formula)| formula)
    }

    /// The fields that its rows' conditions read, once for each use.
    pub fn tested(&self) -> impl Iterator<Item = FieldId> {
        self.rows.iter().flat_map(|row| row.when.fields())
    }

    /// Every term that it sets, with its field.
    pub fn settings(&self) -> impl Iterator<Item = &(FieldId, Formula)> {
        self.rows.iter().flat_map(|row| &row.set).chain(&self.otherwise)
    }
}

impl ThenFormulas {
    pub fn all(&self) -> impl Iterator<Item = &Formula> {
        self.outputs.iter().map(|(_, formula)| formula).chain(&self.message)
    }
}

impl NoValue {
    pub(super) fn of(cause: Cause, field: FieldId) -> Self {
        Self { cause, fields: vec![field] }
    }

    /// Adds `other` to the faults in `found`.
    pub(super) fn gather(found: &mut Option<Self>, other: Self) {
        let Some(found) = found else { return *found = Some(other) };
        if found.fields.is_empty() && !other.fields.is_empty() {
            found.cause = other.cause;
        }
        for field in other.fields {
            if let Err(place) = found.fields.binary_search(&field) {
                found.fields.insert(place, field);
            }
        }
    }

    /// All of `results`, or else the faults of all that have one.
    pub(super) fn all<T>(results: impl IntoIterator<Item = Result<T, Self>>) -> Result<Vec<T>, Self> {
        let mut faults = None;
        let values = results.into_iter().filter_map(|it| it.map_err(|fault| Self::gather(&mut faults, fault)).ok());
        let values = values.collect();
        faults.map_or(Ok(values), Err)
    }

    /// Both results, or else the faults of those that have one.
    pub(super) fn both<T>(first: Result<T, Self>, second: Result<T, Self>) -> Result<[T; 2], Self> {
        match (first, second) {
            (Ok(first), Ok(second)) => Ok([first, second]),
            (first, second) => Err(Self::all([first, second]).err().unwrap_or(Cause::Input.into())),
        }
    }
}

impl From<Cause> for NoValue {
    fn from(cause: Cause) -> Self {
        Self { cause, fields: Vec::new() }
    }
}
