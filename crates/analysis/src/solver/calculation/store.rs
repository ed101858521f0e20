//! What a solver knows about calculations.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use model::{Datum, FieldId, Fraction, Request, TableId, ValueType, Vocabulary};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::measure::scalar_at;
use super::membership_vars::Memberships;
use super::output_table::Outputs;
use super::scale::{Gauge, Scale};
use super::unknowns::{Meaning, Unknown};
use crate::solver::arithmetic::{Interval, Linear, common_step};
use crate::solver::cube::Assignment;
use crate::solver::logic::Logic;
use crate::solver::{Class, Cube, FieldView, FieldViews, Formula, Var};

/// Where the value at a path comes from.
pub enum Role {
    Request,
    Calculated {
        /// The index of the first document that has it.
        document: usize,
        id: FieldId,
        /// The paths that it reads directly.
        reads: Vec<Var>,
    },
    /// A field of a prototype of items, or one that is not finished. No question names it.
    Hidden,
}

/// A long table. Its variable's axiom leaves the rows of each block open until a search asks for them.
pub struct Selector {
    pub document: usize,
    pub table: TableId,
    /// For each row, where it is the first that is not false, and is true.
    pub wins: Vec<Formula>,
}

/// The sign of a sum. Such variables are made while a solver is in use, whenever a formula needs one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Query {
    /// Only the facts of unknowns have these. They have no class for a real request.
    Sign(Linear),
    /// A field's value less a constant.
    Threshold(FieldView, Fraction),
    /// One output less another.
    Difference(usize, usize),
}

pub struct Calculations {
    /// The documents that calculate, by the addresses of their vocabularies.
    pub documents: IndexMap<usize, (Arc<Vocabulary>, FieldViews), FxBuildHasher>,
    /// For each path.
    pub roles: Vec<Role>,
    /// For the items at a path of the request or inside an item, the variables of their fields in each prototype.
    pub(super) members: FxHashMap<Var, BTreeSet<[Var; 2]>>,
    pub(super) unknowns: IndexMap<Meaning, Unknown, FxBuildHasher>,
    /// The constants that are not numbers, times or lists. The code of each is its index.
    pub(super) codes: IndexSet<Datum, FxBuildHasher>,
    pub(super) gauges: FxHashMap<Var, Gauge>,
    /// What the variables of calculated fields and of outputs stand for. A search adds one only when a solution turns
    /// out to contradict it.
    pub definitions: FxHashMap<Var, Formula>,
    /// For a variable that stands in for a large formula: that the formula holds where the variable is on.
    pub deferred: FxHashMap<Var, Formula>,
    pub selectors: FxHashMap<Var, Selector>,
    /// The value of each view of a path whose numbers or times take part in arithmetic.
    pub measures: FxHashMap<FieldView, Linear>,
    /// Where this variable is on, the facts also hold that make a real example easy to build.
    pub simple: Option<Var>,
    /// A request whose items every example must have.
    pub(super) items: Option<Request>,
    pub memberships: Memberships,
    pub outputs: Outputs,
    /// A confirmed request in each of the latest cubes that were found.
    pub witnesses: RefCell<FxHashMap<Cube, Assignment>>,
    queries: RefCell<IndexSet<Query, FxBuildHasher>>,
    pub(super) signs: Rc<Scale>,
}

impl Calculations {
    pub fn new() -> Self {
        Self {
            documents: IndexMap::default(),
            roles: Vec::new(),
            members: FxHashMap::default(),
            unknowns: IndexMap::default(),
            codes: IndexSet::default(),
            gauges: FxHashMap::default(),
            definitions: FxHashMap::default(),
            deferred: FxHashMap::default(),
            selectors: FxHashMap::default(),
            measures: FxHashMap::default(),
            simple: None,
            items: None,
            memberships: Memberships::default(),
            outputs: Outputs::default(),
            witnesses: RefCell::default(),
            queries: RefCell::default(),
            signs: Rc::new(Scale::signs()),
        }
    }

    pub fn query(&self, var: Var) -> Option<Query> {
        var.checked_sub(Logic::FIRST_SIGN).map(|index| self.queries.borrow()[index].clone())
    }

    pub fn variable(&self, query: Query) -> Var {
        Logic::FIRST_SIGN + self.queries.borrow_mut().insert_full(query).0
    }

    pub(super) fn gauge(&self, var: Var) -> Option<Gauge> {
        let form = match self.query(var) {
            None => return self.gauges.get(&var).cloned(),
            Some(Query::Sign(form)) => form,
            Some(Query::Threshold(view, limit)) => self.measures[&view].minus(&limit.into()),
            Some(Query::Difference(one, other)) => self.outputs.difference(one, other),
        };
        Some(Gauge { form, scale: self.signs.clone() })
    }

    /// The class of a calculated number that is not the value of any constant.
    pub fn class_of_exact(&self, var: Var, value: &Fraction) -> Option<Class> {
        self.gauges.get(&var)?.scale.class_of(&value.clone().into())
    }

    pub(super) fn meaning(&self, unknown: usize) -> &Meaning {
        self.unknowns.get_index(unknown).expect("unknowns are never removed").0
    }

    /// What `form` stands for, if it is one unknown.
    pub(super) fn meaning_of(&self, form: &Linear) -> Option<&Meaning> {
        form.as_unknown().map(|unknown| self.meaning(unknown))
    }

    pub fn range(&self, form: &Linear) -> Interval {
        Interval::of(form, |unknown| &self.unknowns[unknown].range)
    }

    /// What `form` is always a multiple of. It is zero for zero.
    pub(super) fn step(&self, form: &Linear) -> Option<Fraction> {
        let step = form.step(|unknown| self.unknowns[unknown].step.as_ref())?;
        Some(common_step(step, form.constant.clone()))
    }

    pub fn has_step(&self, form: &Linear) -> bool {
        self.step(form).is_some()
    }

    /// The constant that a number, a measure or a code stands for.
    pub(super) fn decode(&self, kind: ValueType, value: &Fraction) -> Option<Datum> {
        match kind {
            ValueType::Number => Some(value.clone().into()),
            ValueType::Date | ValueType::Datetime => Some((&scalar_at(value, kind.field_type()?)?).into()),
            _ => self.codes.get_index(usize::try_from(value.to_i64()?).ok()?).cloned(),
        }
    }
}
