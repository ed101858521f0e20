//! What an expression says, whichever language it was written in.

use std::rc::Rc;

use messages::Message;
use model::{Op, Take};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// Null, a boolean, a number as it was written, or a text.
    Constant(Value),
    Name(String),
    Member(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    /// A method's name starts with a dot, and its receiver is the first argument.
    Call(String, Vec<Expr>),
    /// A call whose arguments are named.
    Invoke(String, Vec<(String, Expr)>),
    Function(Rc<Function>),
    Negative(Box<Expr>),
    /// Operators of one rank, applied from left to right.
    Chain(Box<Expr>, Vec<(Arithmetic, Expr)>),
    /// The first, or the second in place of a null.
    Fallback(Box<Expr>, Box<Expr>),
    Compare(Op, Box<Expr>, Box<Expr>),
    In(Box<Expr>, Box<Expr>),
    /// Each end with the comparison that a value inside passes.
    Range(Box<[(Op, Expr); 2]>),
    /// FEEL's `in`: a value, and tests that call it `?`.
    Passes(Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    If(Box<[Expr; 3]>),
    List(Vec<Expr>),
    /// In FEEL an entry can read those before it, and the last expression, if any, is the result.
    Object(Vec<(String, Expr)>, Option<Box<Expr>>),
    Table(Box<DecisionTable>),
    /// A part of a model with its place, for errors.
    At(Message, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Debug, PartialEq)]
pub struct Function {
    pub parameters: Vec<Parameter>,
    pub body: Expr,
}

#[derive(Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    /// Tests that its type puts on it.
    pub allowed: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DecisionTable {
    pub name: String,
    pub hit_policy: HitPolicy,
    /// What each column tests, and the tests that every value has to pass. A column of whole conditions has no subject.
    pub inputs: Vec<(Option<Expr>, Vec<Expr>)>,
    pub outputs: Vec<OutputColumn>,
    pub rows: Vec<TableRow>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HitPolicy {
    First,
    Unique,
    Any,
    Priority,
    Collect,
    RuleOrder,
    OutputOrder,
    Aggregate(Take),
}

#[derive(Clone, Debug, PartialEq)]
pub struct OutputColumn {
    pub name: String,
    pub allowed: Vec<Expr>,
    pub default: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TableRow {
    pub description: Option<String>,
    /// For each column, with the cell's place. An empty cell has none.
    pub tests: Vec<Option<(Message, Expr)>>,
    pub results: Vec<Option<(Message, Expr)>>,
}

impl HitPolicy {
    /// Whether one row gives the result.
    pub fn gives_one(self) -> bool {
        matches!(self, Self::First | Self::Unique | Self::Any | Self::Priority)
    }
}

impl Function {
    pub fn of(names: impl IntoIterator<Item = String>, body: Expr) -> Expr {
        let parameters = names.into_iter().map(|name| Parameter { name, allowed: Vec::new() }).collect();
        Expr::Function(Rc::new(Self { parameters, body }))
    }
}

impl Expr {
    /// The names joined by dots that it is, if it is nothing else.
    pub fn path(&self) -> Option<String> {
        match self {
            Self::Name(name) => Some(name.clone()),
            Self::Member(outer, key) => Some(format!("{}.{key}", outer.path()?)),
            _ => None,
        }
    }

    /// Whether it reads a key of the value called `name`.
    pub fn reads_key_of(&self, name: &str) -> bool {
        let parts: Vec<&Self> = match self {
            Self::Member(outer, _) | Self::Index(outer, _) if outer.path().as_deref() == Some(name) => return true,
            Self::Member(one, _) | Self::Negative(one) | Self::Not(one) => vec![one],
            Self::Fallback(a, b) | Self::Compare(_, a, b) | Self::In(a, b) | Self::Passes(a, b) => vec![a, b],
            Self::Call(_, parts) | Self::All(parts) | Self::Any(parts) | Self::List(parts) => parts.iter().collect(),
            Self::Chain(first, rest) => rest.iter().map(|(_, part)| part).chain([&**first]).collect(),
            Self::If(parts) => parts.iter().collect(),
            _ => Vec::new(),
        };
        parts.into_iter().any(|part| part.reads_key_of(name))
    }

    /// The constants that a test allows, in their order, if it allows nothing else.
    pub fn listed(&self) -> Option<Vec<Value>> {
        match self {
            Self::In(_, among) => match &**among {
                Self::List(entries) => entries.iter().map(Self::constant).collect(),
                alone => alone.constant().map(|value| vec![value]),
            },
            _ => None,
        }
    }

    /// Its value, if it is written out in full.
    pub fn constant(&self) -> Option<Value> {
        let mut value = match self {
            Self::Constant(value) => value.clone(),
            Self::List(entries) => entries.iter().map(Self::constant).collect::<Option<_>>()?,
            Self::Object(entries, None) => {
                entries.iter().map(|(key, value)| Some((key.clone(), value.constant()?))).collect::<Option<_>>()?
            }
            _ => return None,
        };
        model::json::tidy_numbers(&mut value);
        Some(value)
    }
}
