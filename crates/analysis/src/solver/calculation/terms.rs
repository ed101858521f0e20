//! Terms as values: a sum of unknowns, and a formula for where the term has a value.

use std::rc::Rc;

use model::Comparison::AtLeast;
use model::{
    CompiledField, Datum, FieldId, FieldType, Formula as Term, Fraction, Function, Reading, Scalar, Take, ValueType,
};

use super::choices::BLOCK;
use super::encoder::{Encoder, Memory};
use super::scale::{self, Gauge, Scale};
use super::unknowns::{Meaning, Operation, Unknown, Value};
use crate::solver::arithmetic::{Interval, Linear};
use crate::solver::domain::{ABSENT, Mark};
use crate::solver::{Class, FieldView, Formula, Set, Solver, Truths, Var};

/// A list with more entries than this is known to the terms that read it only by its code.
const COPIED_ENTRIES: usize = 500;

/// Whether a field has so few values that a term which reads it chooses among constants.
pub fn is_enumerated(field: &CompiledField) -> bool {
    field.kind() == FieldType::Boolean
        || field.kind() == FieldType::Choice && !field.source.ignore_case && field.choices.len() <= BLOCK
}

impl Encoder<'_> {
    pub fn term(&mut self, term: &Term) -> Value {
        match term {
            Term::Constant(datum) => self.solver.constant(datum),
            Term::Field(id) => self.field(*id),
            Term::Call(Function::FirstPresent, arguments) => self.first_present(arguments),
            Term::Call(function, arguments) => {
                let as_given = *function != Function::Array;
                let arguments: Vec<_> =
                    arguments.iter().map(|it| if as_given { self.term(it) } else { self.data(it) }).collect();
                self.solver.call(*function, &arguments)
            }
            Term::Round { mode, of, decimals } => {
                let of = self.term(of);
                Value::number(self.solver.rounded(&of.form, *mode, (*decimals).into()), of.exists)
            }
            Term::If { when, then, otherwise } => {
                let when = self.truths(when);
                let [then, otherwise] = [then, otherwise].map(|branch| self.term(branch));
                self.solver.branch(when, then, otherwise)
            }
            Term::Elapsed { unit, from, to } => {
                let [from, to] = [from, to].map(|id| self.field(*id));
                Value::number(self.solver.elapsed(*unit, &from, &to), self.solver.logic.all([from.exists, to.exists]))
            }
            Term::Length(items) if self.vocabulary[*items].kind() == FieldType::Items => {
                self.about_items(term, *items, |encoder| encoder.over(*items, Take::Count, None, None))
            }
            Term::Length(id) => Value::number(self.length(*id), self.is_known(*id)),
            Term::Over { items, take, of, filter, .. } => {
                self.about_items(term, *items, |encoder| encoder.over(*items, *take, of.as_deref(), filter.as_ref()))
            }
            Term::Each { items, filter, give, keep } => {
                self.about_items(term, *items, |encoder| encoder.each(*items, filter.as_ref(), give, *keep))
            }
            Term::Object(entries) => {
                let values: Vec<_> = entries.iter().map(|(_, entry)| self.data(entry)).collect();
                let exists = self.solver.logic.all_distinct(values.iter().map(|value| value.exists));
                let keys = Operation::Object(entries.iter().map(|(key, _)| key.clone()).collect());
                let form = self.solver.opaque(keys, values.into_iter().map(|it| (it.kind, it.form)).collect());
                Value { kind: ValueType::Data, form, exists }
            }
            Term::Optional(id) => {
                let (nothing, value) = (self.solver.constant(&Datum::Nothing), self.field(*id));
                self.solver.branch(self.is_missing(*id), nothing, value)
            }
            Term::Copy { items, path } => {
                let copy = Operation::Copy(items.map(|items| self.views[items].var), path.clone());
                Value { kind: ValueType::Data, form: self.solver.opaque(copy, Vec::new()), exists: Formula::TRUE }
            }
        }
    }

    /// A term as a part of an output.
    pub fn data(&mut self, term: &Term) -> Value {
        let value = self.term(term);
        self.solver.as_data(value)
    }

    fn field(&mut self, id: FieldId) -> Value {
        self.solver.read(self.views[id], self.memory)
    }

    fn is_missing(&self, id: FieldId) -> Truths {
        let has_default = self.vocabulary[id].when_missing != Reading::Missing;
        let yes =
            if has_default { Formula::FALSE } else { self.solver.logic.is_in(self.views[id].var, &Set::one(ABSENT)) };
        Truths { yes, no: !yes }
    }

    fn first_present(&mut self, arguments: &[Term]) -> Value {
        let values: Vec<_> = arguments.iter().map(|argument| self.term(argument)).collect();
        let is_data = values.iter().any(|value| value.kind == ValueType::Data);
        let kind = if is_data { ValueType::Data } else { values[0].kind };
        let mut passed = Formula::TRUE;
        let mut cases = Vec::new();
        for (argument, value) in arguments.iter().zip(values) {
            let is_missing = if let Term::Field(id) = argument { self.is_missing(*id).yes } else { Formula::FALSE };
            let value = if is_data { self.solver.as_data(value) } else { value };
            cases.push((self.solver.logic.all([passed, !is_missing]), value));
            passed = self.solver.logic.all([passed, is_missing]);
        }
        self.solver.select(kind, cases)
    }

    fn length(&mut self, id: FieldId) -> Linear {
        let var = self.views[id].var;
        let value = self.memory.defined.get(&var).cloned().unwrap_or_else(|| self.field(id));
        let cases = self.solver.cases(&value.form).into_iter();
        let lengths: Vec<_> = cases.map(|(guard, form)| (guard, self.solver.length_of(value.kind, form))).collect();
        self.solver.choice(lengths)
    }
}

impl Solver {
    /// The value of the case that holds, and none if no case does.
    pub(super) fn select(&mut self, kind: ValueType, cases: Vec<(Formula, Value)>) -> Value {
        let mut needs = indexmap::IndexMap::<Formula, Vec<Formula>>::new();
        cases.iter().for_each(|(guard, value)| needs.entry(value.exists).or_default().push(*guard));
        let ways = needs.into_iter().map(|(exists, guards)| self.logic.all([self.logic.union(guards), exists]));
        let exists = self.logic.any(ways);
        let possible = cases.into_iter().filter(|(_, value)| value.exists != Formula::FALSE);
        Value { kind, form: self.choice(possible.map(|(guard, value)| (guard, value.form))), exists }
    }

    pub(super) fn branch(&mut self, when: Truths, then: Value, otherwise: Value) -> Value {
        let is_mixed = then.kind != otherwise.kind;
        let [then, otherwise] = [then, otherwise].map(|value| if is_mixed { self.as_data(value) } else { value });
        self.select(then.kind, vec![(when.yes, then), (when.no, otherwise)])
    }

    /// What a term gets that names a field.
    pub(super) fn read(&mut self, view: FieldView, memory: &mut Memory) -> Value {
        if let Some(known) = memory.values.get(&view) {
            return known.clone();
        }
        let field = self.reader(view).field.clone();
        let kind = ValueType::of(field.kind()).unwrap_or(ValueType::Data);
        let form = match memory.defined.get(&view.var) {
            Some(defined) if field.kind().is_ordered() || self.is_plain(&defined.form) => defined.form.clone(),
            _ if is_enumerated(&field) => self.enumerated(view),
            Some(Value { form, .. }) => {
                self.unknown(Meaning::Code(view.var), Unknown::default(), |solver, code| solver.equals(code, form))
            }
            None => {
                let given = if field.kind().is_ordered() { self.input(view.var) } else { self.input_code(view.var) };
                match self.default_of(&field) {
                    Some(default) => self.either(!self.is_given(view.var), default.form, given),
                    None => given,
                }
            }
        };
        let value = Value { kind, form, exists: self.logic.is_in(view.var, &self.known(view, false)) };
        memory.values.insert(view, value.clone());
        value
    }

    /// A field's `if_missing`.
    pub(super) fn default_of(&mut self, field: &CompiledField) -> Option<Value> {
        let datum = match &field.when_missing {
            Reading::One(scalar) if scalar.as_text().is_none() => scalar.into(),
            _ => Datum::from_json(field.source.if_missing.as_ref()?)?,
        };
        Some(self.constant(&datum))
    }

    /// Whether the terms that read a field may have its code itself, without their cases multiplying.
    fn is_plain(&self, form: &Linear) -> bool {
        matches!(self.calculations.meaning_of(form), Some(Meaning::Sequence(entries)) if entries.len() <= COPIED_ENTRIES)
            || self.constant_cases(form, BLOCK).is_some()
    }

    fn enumerated(&mut self, view: FieldView) -> Linear {
        let reader = self.reader(view);
        let values: Vec<_> = match reader.field.kind() {
            FieldType::Boolean => [false, true].map(Scalar::Bool).into(),
            _ => reader.field.choices.iter().cloned().map(Scalar::Text).collect(),
        };
        let guards = values.iter().map(|value| {
            let is_default = reader.field.when_missing == Reading::One(value.clone());
            self.logic.is_in(view.var, &reader.among([value]).or(&is_default.then_some(ABSENT).into_iter().collect()))
        });
        let guards: Vec<_> = guards.collect();
        let codes: Vec<_> = values.iter().map(|value| self.code(value.into())).collect();
        self.choice(guards.into_iter().zip(codes))
    }

    fn input(&mut self, var: Var) -> Linear {
        if let Some(gauge) = self.calculations.gauges.get(&var) {
            return gauge.form.clone();
        }
        let scale = Rc::new(Scale::of(self.domain(var)));
        let Some([low, high]) = scale.around(&scale.measured) else { return Linear::default() };
        let range = Interval { low: Some(low.real), high: Some(high.real) };
        let unknown = Unknown { var: Some(var), ..Unknown::new(range, scale.step.clone()) };
        self.unknown(Meaning::Input(var), unknown, |solver, form| {
            solver.calculations.gauges.insert(var, Gauge { form: form.clone(), scale: scale.clone() });
            solver.grain_facts(var, form, &scale)
        })
    }

    /// Where a path is read in several ways, only some of its classes may be whole numbers, or whole days.
    fn grain_facts(&mut self, var: Var, form: &Linear, scale: &Scale) -> Formula {
        let domain = self.domain(var);
        let tells_whole = domain.partition.marks.iter().any(|mark| matches!(mark, Mark::Whole));
        let mut grains = std::collections::BTreeMap::<_, Vec<Class>>::new();
        scale.measured.iter().for_each(|class| grains.entry(scale::grain(domain, class)).or_default().push(class));
        let facts = grains.into_iter().map(|(grain, classes)| {
            let fact = match grain {
                Some(grain) => self.is_multiple(form, &grain),
                None if tells_whole => !self.is_multiple(form, &Fraction::ONE),
                None => Formula::TRUE,
            };
            self.logic.implies(self.logic.is_in(var, &classes.into_iter().collect()), fact)
        });
        let facts: Vec<_> = facts.collect();
        self.logic.all(facts)
    }

    /// The first few classes of a path that hold one text each, if its letter case is known too.
    pub(super) fn single_texts(&self, var: Var) -> Vec<(Formula, String)> {
        let domain = self.domain(var);
        let singles = domain.closed.iter().filter(|&class| domain.cell(class).count == 1);
        let texts = singles.filter_map(|class| Some((class, domain.cell(class).values.first()?.as_str()?)));
        texts.take(BLOCK).map(|(class, text)| (self.logic.is_in(var, &Set::one(class)), text.into())).collect()
    }

    fn input_code(&mut self, var: Var) -> Linear {
        self.unknown(Meaning::Code(var), Unknown::default(), |solver, code| {
            let texts = if solver.domain(var).partition.folds { Vec::new() } else { solver.single_texts(var) };
            let texts: Vec<_> = texts.into_iter().map(|(is, text)| (is, solver.code(text.into()))).collect();
            solver.logic.all(texts.iter().map(|(is, text)| solver.logic.iff(*is, solver.equals(code, text))))
        })
    }

    fn length_of(&mut self, kind: ValueType, form: Linear) -> Linear {
        let text = form.as_constant().and_then(|code| self.calculations.decode(kind, code));
        if let Some(text) = text.as_ref().and_then(Datum::as_text) {
            return Fraction::from(text.chars().count()).into();
        }
        let length = Unknown::whole(Interval::not_negative());
        match self.calculations.meaning_of(&form).cloned() {
            Some(Meaning::Sequence(entries)) => self.total(entries.into_iter().map(|(guard, _)| (guard, 1.into()))),
            Some(Meaning::Code(var)) if !self.is_calculated(var) => {
                self.unknown(Meaning::Length(var), length, |solver, length| {
                    let texts = solver.single_texts(var).into_iter().map(|(is, text)| {
                        solver.logic.implies(is, solver.equals(length, &Fraction::from(text.chars().count()).into()))
                    });
                    let texts = solver.logic.all(texts);
                    let entries = solver.entry_facts(var, length);
                    solver.logic.all([texts, entries])
                })
            }
            _ => self.unknown(Meaning::Call(Operation::Length, vec![(kind, form)]), length, |_, _| Formula::TRUE),
        }
    }

    /// A list is at least as long as it has different entries, and it is empty without any.
    fn entry_facts(&mut self, var: Var, length: &Linear) -> Formula {
        let Some(items) = &self.paths[var].items else { return Formula::TRUE };
        let has = |classes: Set| self.has_item(items, &classes);
        let each: Vec<_> = items.domain.readable().iter().take(BLOCK).map(|class| has(Set::one(class))).collect();
        let has_any = self.logic.iff(has(items.domain.readable()), self.compares_with(length, AtLeast, 1));
        let lists = self.domain(var).readers.iter().filter(|reader| reader.field.kind() == FieldType::List);
        let is_list = self.logic.any(lists.map(|reader| self.logic.is_in(var, &reader.readable)));
        let different = self.total(each.into_iter().map(|guard| (guard, 1.into())));
        self.logic.implies(is_list, self.logic.all([has_any, self.compares(length, AtLeast, &different)]))
    }
}
