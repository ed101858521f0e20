//! The state of translating one document's calculations.

use model::{Expr, FieldId, Formula as Term, TableId, Vocabulary};
use rustc_hash::FxHashMap;

use super::unknowns::Value;
use crate::solver::{FieldView, FieldViews, Formula, Solver, Truths, Var};

/// What a calculation gives a field, before the field's own limits apply.
#[derive(Clone)]
pub struct Raw {
    pub value: Value,
    /// Where a table gives it nothing.
    pub is_missing: Formula,
}

/// Each row of a table with what it sets for one field, and last `otherwise`.
pub type Lookup = Vec<(Truths, Option<Value>)>;

/// What the documents of one solver share while they are translated.
#[derive(Default)]
pub struct Memory {
    /// What a term reads for each view.
    pub values: FxHashMap<FieldView, Value>,
    /// The value of each calculated field.
    pub defined: FxHashMap<Var, Value>,
    /// The variable that says which of these rows is the first not to be false.
    pub selectors: FxHashMap<Vec<Truths>, Var>,
    /// The first version of each field that a long table gives, by its path.
    pub lookups: FxHashMap<String, (Lookup, Raw)>,
    /// The first version of each term about items, with the view of each field that it reads, and its value.
    pub item_terms: Vec<(Term, Vec<FieldView>, Value)>,
    /// The conditions of each table, by its document.
    pub rows: FxHashMap<(usize, TableId), Vec<Truths>>,
}

pub struct Encoder<'a> {
    pub solver: &'a mut Solver,
    pub memory: &'a mut Memory,
    /// The index of the document.
    pub document: usize,
    pub vocabulary: &'a Vocabulary,
    /// The fields of items stand for one of their prototypes at a time.
    pub views: &'a mut FieldViews,
    /// How many `over`s stand around the current term.
    pub depth: usize,
}

impl Encoder<'_> {
    pub fn truths(&self, condition: &Expr) -> Truths {
        self.solver.truths(self.views, condition)
    }

    /// Where a field has a value, be it its default.
    pub fn is_known(&self, id: FieldId) -> Formula {
        let view = self.views[id];
        self.solver.logic.is_in(view.var, &self.solver.known(view, false))
    }
}
