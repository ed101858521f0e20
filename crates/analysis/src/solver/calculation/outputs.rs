//! Calculated outputs and messages: whether they have values, and whether those of two results differ.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use model::{
    Cause, Comparison, CompiledPolicy, CompiledThen, Datum, Formula as Term, Outcome, ThenFormulas, ValueType,
    Vocabulary,
};
use serde_json::Value as Json;

use super::declarations::thens;
use super::encoder::{Encoder, Memory};
use super::output_table::{EncodedThen, Output, Outputs, Source};
use super::store::Query;
use super::unknowns::Value;
use crate::solver::locate::Placement;
use crate::solver::{FieldViews, Formula, Solver, Var};

/// The result for unreadable input, and for a request on which every policy abstains.
pub static REJECTED: LazyLock<CompiledThen> = LazyLock::new(|| CompiledThen {
    outcome: Outcome::Reject,
    message: None,
    outputs: Default::default(),
    formulas: None,
});

/// A `then`, with what the solver knows of its calculated parts.
#[derive(Clone, Copy)]
pub struct Verdict<'a> {
    pub then: &'a CompiledThen,
    encoded: Option<&'a EncodedThen>,
}

impl Outputs {
    /// What a real request gets: nothing if the output has no value, and `Some(None)` if it is left out.
    pub fn value(&self, output: usize, placement: &Placement) -> Option<Option<Json>> {
        let datum = match &self.all[output].source {
            Source::Constant(datum) => datum.clone(),
            Source::Term(document, term) => placement.evaluation(*document).calculate(term).ok()?,
            Source::Division(document, term) => {
                let fault = placement.evaluation(*document).calculate(term).err();
                fault
                    .is_none_or(|it| it.cause != Cause::DivisionByZero || !it.fields.is_empty())
                    .then_some(Datum::Nothing)?
            }
        };
        Some((datum != Datum::Nothing).then(|| datum.to_json()))
    }
}

impl<'a> Verdict<'a> {
    pub fn rejected() -> Verdict<'static> {
        Verdict { then: &REJECTED, encoded: None }
    }

    /// `then` must belong to one of the solver's sources.
    pub fn new(solver: &'a Solver, then: &'a CompiledThen) -> Self {
        let encoded =
            then.formulas.as_ref().and_then(|it| solver.calculations.outputs.thens.get(&Arc::as_ptr(it).addr()));
        Self { then, encoded }
    }

    fn calculated(self) -> impl Iterator<Item = (&'a String, &'a usize)> {
        self.encoded.into_iter().flat_map(|encoded| &encoded.outputs)
    }

    /// It has no calculated output.
    pub fn is_constant(self) -> bool {
        self.calculated().next().is_none()
    }

    /// Where all its calculated outputs and its message have values.
    pub fn has_values(self) -> Formula {
        self.encoded.map_or(Formula::TRUE, |encoded| encoded.has_values)
    }

    /// Verdicts of one solver that have the same identity give the same outcome and outputs wherever both have values.
    pub fn identity(self) -> (Outcome, String, Vec<(String, usize)>) {
        let calculated = self.calculated().map(|(name, output)| (name.clone(), *output)).collect();
        (self.then.outcome, serde_json::to_string(&self.then.outputs).unwrap_or_default(), calculated)
    }

    /// Where the outcome or the outputs differ. It means something only where both [have values](Self::has_values).
    pub fn differs(self, other: Verdict, solver: &Solver) -> Formula {
        if self.then.outcome != other.then.outcome || self.is_constant() && other.is_constant() {
            return (self.then.outcome != other.then.outcome || self.then.outputs != other.then.outputs).into();
        }
        let names =
            |it: Verdict| Vec::from_iter(it.then.outputs.keys().chain(it.calculated().map(|(name, _)| name)).cloned());
        let names: BTreeSet<_> = names(self).into_iter().chain(names(other)).collect();
        solver.logic.any(names.iter().map(|name| {
            let part = |it: Verdict| {
                (it.encoded.and_then(|it| it.outputs.get(name)).copied(), it.then.outputs.get(name).cloned())
            };
            solver.parts_differ([part(self), part(other)])
        }))
    }
}

impl Solver {
    /// Where a formula, a row's term or an output of a source [with divisions](crate::solver::Source::with_divisions)
    /// divides by zero, if it is worked out.
    pub fn divides_by_zero(&self, term: &Term) -> Formula {
        self.calculations.outputs.divisions.get(&std::ptr::from_ref(term).addr()).copied().unwrap_or(Formula::FALSE)
    }

    pub(super) fn add_outputs(
        &mut self,
        policies: &[(&CompiledPolicy, Option<usize>)],
        documents: &mut [(Arc<Vocabulary>, FieldViews)],
        memory: &mut Memory,
    ) {
        let mut names = BTreeSet::new();
        for (policy, document) in policies.iter().filter_map(|(policy, document)| Some((policy, (*document)?))) {
            let (vocabulary, views) = &mut documents[document];
            let mut encoder = Encoder { solver: self, memory, document, vocabulary, views, depth: 0 };
            for formulas in thens(policy).filter_map(|then| then.formulas.as_ref()) {
                names.extend(formulas.outputs.iter().map(|(name, _)| name));
                encoder.add_then(formulas);
            }
        }
        if names.is_empty() {
            return;
        }
        let constants = policies.iter().flat_map(|(policy, _)| thens(policy)).flat_map(|then| {
            then.outputs.iter().filter(|(name, _)| names.contains(name)).map(|(_, value)| value.clone())
        });
        for constant in constants.map(Some).chain([None]) {
            let Some(datum) = constant.as_ref().map_or(Some(Datum::Nothing), Datum::from_json) else { continue };
            let value = self.constant(&datum);
            let output = self.output(value, Source::Constant(datum), Vec::new());
            self.calculations.outputs.constants.insert(constant, output);
        }
    }

    fn output(&mut self, value: Value, source: Source, reads: Vec<Var>) -> usize {
        let all = &self.calculations.outputs.all;
        if let Some(known) = all.get_index_of(&value) {
            return known;
        }
        let index = all.len();
        let alike = all.iter().find(|(other, _)| other.exists == value.exists).map(|(_, other)| other.has_value);
        let has_value = alike.unwrap_or_else(|| {
            if self.logic.vars(value.exists).into_iter().all(|var| self.is_placeable(var)) {
                return value.exists;
            }
            let var = self.hidden_variable(2);
            self.calculations.definitions.insert(var, self.logic.iff(self.is_on(var), value.exists));
            self.calculations.outputs.tested.insert(var, index);
            self.is_on(var)
        });
        let code = self.as_data(value.clone()).form;
        self.calculations.outputs.all.insert(value, Output { source, code, reads, has_value });
        index
    }

    /// Each part is a calculated output, or else a constant, or else left out.
    fn parts_differ(&self, parts: [(Option<usize>, Option<Json>); 2]) -> Formula {
        let outputs = &self.calculations.outputs;
        if let [(None, ours), (None, theirs)] = &parts {
            return (ours != theirs).into();
        }
        let [Some(one), Some(other)] =
            parts.map(|(output, constant)| output.or(outputs.constants.get(&constant).copied()))
        else {
            return Formula::TRUE;
        };
        let kinds = [one, other].map(|output| match outputs.all.get_index(output) {
            Some((_, Output { source: Source::Constant(Datum::Nothing | Datum::Data(_)), .. })) => None,
            Some((Value { kind: ValueType::Date | ValueType::Datetime, .. }, _)) => Some(ValueType::Text),
            found => found.map(|(value, _)| value.kind),
        });
        if kinds[0] != kinds[1] && !kinds.contains(&Some(ValueType::Data)) {
            return Formula::TRUE;
        }
        match outputs.difference(one, other).as_constant() {
            Some(constant) => (!constant.is_zero()).into(),
            None => {
                let var = self.calculations.variable(Query::Difference(one.min(other), one.max(other)));
                self.logic.is_in(var, &Self::orderings(Comparison::NotEqual, false))
            }
        }
    }
}

impl Encoder<'_> {
    fn add_then(&mut self, formulas: &Arc<ThenFormulas>) {
        let outputs: BTreeMap<_, _> =
            formulas.outputs.iter().map(|(name, term)| (name.clone(), self.output(term))).collect();
        let message = formulas.message.as_ref().map(|term| self.output(term));
        let store = &mut self.solver.calculations.outputs;
        let has_values =
            self.solver.logic.all_distinct(outputs.values().chain(&message).map(|&it| store.all[it].has_value));
        let encoded = EncodedThen { _formulas: formulas.clone(), outputs, has_values };
        store.thens.insert(Arc::as_ptr(formulas).addr(), encoded);
    }

    fn output(&mut self, term: &Term) -> usize {
        let mut value = self.term(term);
        if let (ValueType::Number, Some(number)) = (value.kind, value.form.as_constant()) {
            value.form = number.significant().into();
        }
        self.solver.output(value, Source::Term(self.document, term.clone()), self.reads(term))
    }

    pub fn add_division(&mut self, term: &Term) {
        let value = Value { exists: !self.zero_division(term), ..self.solver.constant(&Datum::Nothing) };
        let output = self.solver.output(value, Source::Division(self.document, term.clone()), self.reads(term));
        let outputs = &mut self.solver.calculations.outputs;
        outputs.divisions.insert(std::ptr::from_ref(term).addr(), !outputs.all[output].has_value);
    }

    fn reads(&self, term: &Term) -> Vec<Var> {
        term.fields().into_iter().map(|id| self.views[id].var).collect()
    }
}
