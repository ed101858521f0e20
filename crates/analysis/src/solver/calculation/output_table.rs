//! The calculated outputs of all policies, and the constants that they may be compared with.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use model::{Datum, Formula as Term, ThenFormulas};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::unknowns::Value;
use crate::solver::arithmetic::Linear;
use crate::solver::{Formula, Var};

#[derive(Default)]
pub struct Outputs {
    /// Outputs with the same value are one.
    pub(super) all: IndexMap<Value, Output>,
    /// Those that are constants, or with `None` left out. It has only those that a calculated one may be compared with.
    pub(super) constants: FxHashMap<Option<Json>, usize>,
    /// By the address of their formulas.
    pub(super) thens: FxHashMap<usize, EncodedThen>,
    /// For a variable that is on where an output has a value, that output.
    pub(super) tested: FxHashMap<Var, usize>,
    /// Where a term divides by zero, by its address.
    pub(super) divisions: FxHashMap<usize, Formula>,
}

pub(super) struct Output {
    pub(super) source: Source,
    /// Its code among values of all types.
    pub(super) code: Linear,
    pub(super) reads: Vec<Var>,
    pub(super) has_value: Formula,
}

pub(super) enum Source {
    Constant(Datum),
    /// A term of the document with this index.
    Term(usize, Term),
    /// It gives nothing, and has no value just where this term divides by zero.
    Division(usize, Term),
}

pub(super) struct EncodedThen {
    /// Keeps its address from being used again.
    pub(super) _formulas: Arc<ThenFormulas>,
    pub(super) outputs: BTreeMap<String, usize>,
    pub(super) has_values: Formula,
}

impl Outputs {
    pub fn tested_by(&self, var: Var) -> Option<usize> {
        self.tested.get(&var).copied()
    }

    pub fn reads(&self, output: usize) -> &[Var] {
        &self.all[output].reads
    }

    /// Zero where the two are the same.
    pub fn difference(&self, one: usize, other: usize) -> Linear {
        let [(ours, first), (theirs, second)] = [one, other].map(|it| self.all.get_index(it).expect("an output"));
        if ours.kind == theirs.kind { ours.form.minus(&theirs.form) } else { first.code.minus(&second.code) }
    }
}
