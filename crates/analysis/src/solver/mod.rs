//! The one solver. It answers "is there a request such that…?" about the conditions of any documents.
//!
//! Each path that a field reads is a variable, whose classes are the values that no test tells apart ([`domain`]).
//! Properties that would need too many classes get auxiliary variables ([`aux_var`]). A condition becomes two formulas
//! about these, for where it is true and where it is false ([`truths`]), and [`search`] satisfies formulas.
//!
//! A calculated field is such a variable too. What it is made of ([`calculation`]) becomes limits on sums, which a
//! search keeps satisfiable as it goes ([`arithmetic`]), and the evaluator confirms each solution ([`replay`]).

mod arithmetic;
mod aux_var;
mod axioms;
mod budget;
mod calculation;
mod claim;
mod cube;
mod domain;
mod example;
mod extreme;
mod field_view;
mod heights;
mod implicant;
mod index;
mod locate;
mod logic;
mod replay;
mod sat;
mod search;
mod set;
mod setup;
mod statement;
mod terms;
mod truths;

use indexmap::IndexMap;
use model::{Clock, CompiledPolicy, Expr, FieldId, Request, Vocabulary};
use rustc_hash::FxHashMap;

pub use self::arithmetic::End;
use self::aux_var::{AuxVar, Path, Relation};
pub use self::budget::{Budget, Unsettled, stoppable};
use self::calculation::{Calculations, Role};
pub use self::calculation::{REJECTED, Verdict, measure, scalar_at};
pub use self::claim::Style;
pub use self::cube::{Cube, Var};
use self::domain::{ABSENT, Domain, FieldReader, UNREADABLE};
pub use self::extreme::Extreme;
pub use self::field_view::{FieldView, FieldViews};
pub use self::heights::Heights;
pub use self::index::Index;
pub use self::logic::{Formula, Logic};
pub use self::search::Search;
pub use self::set::{Class, Set};
pub use self::statement::Statement;
pub use self::truths::Truths;

/// A document's fields, and every condition on them that the solver will be asked about.
pub struct Source<'a> {
    pub vocabulary: &'a Vocabulary,
    pub conditions: Vec<&'a Expr>,
    /// The policy that has this vocabulary, if one does. Only a policy can calculate.
    pub policy: Option<&'a CompiledPolicy>,
    measured: Vec<FieldId>,
    items: Option<&'a Request>,
    has_divisions: bool,
}

impl<'a> Source<'a> {
    pub fn new(vocabulary: &'a Vocabulary, conditions: Vec<&'a Expr>) -> Self {
        Self { vocabulary, conditions, policy: None, measured: Vec::new(), items: None, has_divisions: false }
    }

    /// Lets questions compare a number or a time with any value, and ask for its [extremes](Search::extreme).
    pub fn measuring(mut self, field: FieldId) -> Self {
        self.measured.push(field);
        self
    }

    /// Makes every request have the items that `request` has. A solver can have only one such source.
    pub fn with_items_of(self, request: &'a Request) -> Self {
        Self { items: Some(request), ..self }
    }

    /// Lets questions ask where a term of the policy [divides by zero](Solver::divides_by_zero).
    pub fn with_divisions(self) -> Self {
        Self { has_divisions: true, ..self }
    }
}

pub struct Solver {
    pub logic: Logic,
    pub budget: Budget,
    /// The clock for replaying examples. An example has a time of its own only if the time matters.
    pub clock: Clock,
    /// The variables of the paths, which are numbered first.
    paths: IndexMap<String, Path>,
    /// The auxiliary variables, which are numbered after the paths.
    aux_vars: Vec<AuxVar>,
    relations: FxHashMap<Relation, Var>,
    /// What always holds between a variable and others. A search adds it when it first meets the variable.
    axioms: FxHashMap<Var, Formula>,
    calculations: Calculations,
}

impl Solver {
    /// `vocabulary` must be that of one of the solver's sources.
    pub fn views(&self, vocabulary: &Vocabulary) -> FieldViews {
        if let Some((_, views)) = self.calculations.documents.get(&std::ptr::from_ref(vocabulary).addr()) {
            return views.clone();
        }
        let views = vocabulary.fields().filter_map(|(_, field)| {
            let (var, _, path) = self.paths.get_full(field.path())?;
            Some(FieldView {
                var,
                reader: path.domain.readers.iter().position(|reader| reader.field.reads_like(field))?,
            })
        });
        views.collect()
    }

    fn domain(&self, var: Var) -> &Domain {
        &self.paths[var].domain
    }

    fn reader(&self, view: FieldView) -> &FieldReader {
        &self.domain(view.var).readers[view.reader]
    }

    /// The variable of a path that some source declares, or else of the first calculated field with that name.
    pub fn var(&self, path: &str) -> Option<Var> {
        self.paths.get_index_of(path).or_else(|| self.paths.get_index_of(&format!("{path}..1")))
    }

    /// The variables of all paths that rules can read, but for `now`.
    pub fn declared(&self) -> impl Iterator<Item = Var> {
        (1..self.paths.len()).filter(|&var| !matches!(self.calculations.roles[var], Role::Hidden))
    }

    /// The request has a value at this path.
    pub fn is_given(&self, var: Var) -> Formula {
        !self.logic.is_in(var, &Set::one(ABSENT))
    }

    /// These classes of a path, and that of the values which no field can read.
    pub fn or_unreadable(classes: &Set) -> Set {
        classes.or(&Set::one(UNREADABLE))
    }

    /// The classes in which the value is there, and this view can read it.
    pub fn readable(&self, view: FieldView) -> &Set {
        &self.reader(view).readable
    }

    /// The classes in which this view reads a value or its default. With `or_missing`, also the missing value.
    pub fn known(&self, view: FieldView, or_missing: bool) -> Set {
        let FieldReader { field, readable, .. } = self.reader(view);
        if or_missing || field.source.if_missing.is_some() { readable.or(&Set::one(ABSENT)) } else { readable.clone() }
    }
}
