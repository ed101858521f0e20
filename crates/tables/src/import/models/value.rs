//! What a part of a model is known to be before there is a request.

use std::collections::BTreeMap;
use std::rc::Rc;

use model::{Condition, FieldType, Function, Term, TimeUnit};
pub use serde_json::Value as Json;

use crate::import::logic::NEVER;
use crate::import::syntax;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Null, a boolean, a number or a text.
    Constant(Json),
    /// Whatever the request has at this path.
    Request(String),
    /// The same, where it shows only because nothing was set over it. It is no part of the result.
    Passed(String),
    Term(Term, FieldType),
    Test(Condition),
    /// A number of seconds or of months.
    Duration(Box<Value>, TimeUnit),
    Object(Object),
    /// The entries whose conditions hold.
    List(Rows),
    /// The first row whose condition holds, or else null.
    Cases(Rows),
    Items(Items),
    Function(Closure),
}

pub const NULL: Value = Value::Constant(Json::Null);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    /// The object of the request that has the other keys. The empty path is the whole request.
    pub base: Option<String>,
    pub entries: Vec<(String, Value)>,
    /// It is null when all its entries are, as the result of a table with a gap is.
    pub is_optional: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    /// The table that they are the rows of.
    pub table: Option<Rc<str>>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub name: Option<Rc<str>>,
    pub when: Condition,
    pub value: Value,
}

/// A value for each item of the request's array at `path` that passes `filter`.
#[derive(Clone, Debug, PartialEq)]
pub struct Items {
    pub path: String,
    pub filter: Condition,
    pub each: Box<Value>,
}

#[derive(Clone, Debug)]
pub struct Closure {
    pub function: Rc<syntax::Function>,
    pub scope: Scope,
}

impl PartialEq for Closure {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.function, &other.function) && Rc::ptr_eq(&self.scope.names, &other.scope.names)
    }
}

/// What names stand for.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub names: Rc<BTreeMap<String, Rc<Value>>>,
    /// The object in which all other names are looked up, if they may be.
    pub root: Option<Rc<Value>>,
}

impl Scope {
    pub fn bind(&mut self, name: &str, value: Value) {
        Rc::make_mut(&mut self.names).insert(name.into(), Rc::new(value));
    }

    pub fn with(&self, name: &str, value: Value) -> Self {
        let mut inner = self.clone();
        inner.bind(name, value);
        inner
    }
}

pub fn child_path(outer: &str, key: &str) -> String {
    if outer.is_empty() { key.into() } else { format!("{outer}.{key}") }
}

pub fn is_under(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.'))
}

impl Object {
    pub fn over(base: &str) -> Self {
        Self { base: Some(base.into()), ..Self::default() }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn set(&mut self, key: &str, value: Value) {
        match self.entries.iter_mut().find(|(name, _)| name == key) {
            Some((_, old)) => *old = value,
            None => self.entries.push((key.into(), value)),
        }
    }
}

impl Row {
    pub fn new(when: Condition, value: Value) -> Self {
        Self { name: None, when, value }
    }

    pub fn always(value: Value) -> Self {
        Self::new(Condition::ALWAYS, value)
    }
}

impl Rows {
    pub fn of(rows: impl IntoIterator<Item = Row>) -> Self {
        Self { table: None, rows: rows.into_iter().collect() }
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.rows.iter().map(|row| &row.value)
    }

    pub fn is_unconditional(&self) -> bool {
        self.rows.iter().all(|row| row.when == Condition::ALWAYS)
    }

    pub fn has_default(&self) -> bool {
        self.rows.last().is_some_and(|row| row.when == Condition::ALWAYS)
    }

    pub fn map<E>(&self, mut change: impl FnMut(&Row) -> Result<Value, E>) -> Result<Self, E> {
        let row = |row: &Row| Ok(Row { name: row.name.clone(), when: row.when.clone(), value: change(row)? });
        Ok(Self { table: self.table.clone(), rows: self.rows.iter().map(row).collect::<Result<_, _>>()? })
    }

    pub fn into_list(mut self) -> Value {
        self.rows.retain(|row| row.when != NEVER);
        Value::List(self)
    }

    /// The first that holds, without the rows that make no difference.
    pub fn into_cases(mut self) -> Value {
        self.rows.retain(|row| row.when != NEVER);
        let last = self.rows.iter().position(|row| row.when == Condition::ALWAYS);
        self.rows.truncate(last.map_or(usize::MAX, |last| last + 1));
        let first = self.values().next().filter(|_| self.has_default()).unwrap_or(&NULL);
        if self.values().all(|value| value == first) { first.clone() } else { Value::Cases(self) }
    }
}

impl Value {
    pub fn constant(value: impl Into<Json>) -> Self {
        Self::Constant(value.into())
    }

    pub fn field(path: &str, kind: FieldType) -> Self {
        Self::Term(Term::field(path), kind)
    }

    pub fn list(entries: impl IntoIterator<Item = Self>) -> Self {
        Self::List(Rows::of(entries.into_iter().map(Row::always)))
    }

    pub fn choice(when: Condition, then: Self, otherwise: Self) -> Self {
        let rest = match otherwise {
            Self::Cases(Rows { table: None, rows }) => rows,
            other => vec![Row::always(other)],
        };
        Rows::of([Row::new(when, then)].into_iter().chain(rest)).into_cases()
    }

    /// The path of the field that it is.
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::Request(path) | Self::Passed(path) | Self::Term(Term::Field(path), _) => Some(path),
            _ => None,
        }
    }

    /// It as the value of a test, if it is a constant.
    pub fn literal(&self) -> Option<&Json> {
        match self {
            Self::Constant(value) => Some(value),
            Self::Term(Term::Call(Function::Date | Function::Datetime, arguments), _) => match &arguments[..] {
                [Term::Constant(text)] => Some(text),
                _ => None,
            },
            _ => None,
        }
    }

    fn inside(&self) -> (Vec<&Self>, Vec<&Condition>) {
        match self {
            Self::Test(condition) => (Vec::new(), vec![condition]),
            Self::Duration(length, _) => (vec![length], Vec::new()),
            Self::Object(object) => (object.entries.iter().map(|(_, value)| value).collect(), Vec::new()),
            Self::List(rows) | Self::Cases(rows) => rows.rows.iter().map(|row| (&row.value, &row.when)).unzip(),
            Self::Items(items) => (vec![&items.each], vec![&items.filter]),
            _ => (Vec::new(), Vec::new()),
        }
    }

    /// Whether it reads a field whose path passes `matches`.
    pub fn reads(&self, matches: &dyn Fn(&str) -> bool) -> bool {
        let (values, conditions) = self.inside();
        let own = match self {
            Self::Term(term, _) => term.paths().into_iter().any(matches),
            Self::Items(items) => matches(&items.path),
            other => other.path().is_some_and(matches),
        };
        own || conditions.into_iter().flat_map(Condition::paths).any(matches)
            || values.into_iter().any(|value| value.reads(matches))
    }

    /// About how many parts it has, and how deep they lie.
    pub fn extent(&self) -> (usize, usize) {
        let bulk = |value: &Json| 1 + value.as_str().map_or(0, str::len) / 32;
        let of_condition = |condition: &Condition| {
            let tests = condition.tests().into_iter();
            (tests.map(|test| 1 + test.constants().map(bulk).sum::<usize>()).sum(), condition.levels())
        };
        let (values, mut conditions) = self.inside();
        let own = match self {
            Self::Constant(value) => (bulk(value), 0),
            Self::Term(term, _) => {
                conditions.extend(term.conditions());
                let part = |part: &&Term| if let Term::Constant(value) = part { bulk(value) } else { 1 };
                (term.walk().iter().map(part).sum(), term.levels())
            }
            other => (1 + other.path().map_or(0, str::len) / 32, 0),
        };
        let parts = values.into_iter().map(Self::extent).chain(conditions.into_iter().map(of_condition));
        parts.fold(own, |(size, depth), part| (size + part.0, depth.max(part.1 + 1)))
    }
}
