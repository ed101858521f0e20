//! Ties the variable of each calculated field to what the field is made of.

use std::rc::Rc;

use indexmap::IndexMap;
use model::Comparison::{AtLeast, AtMost, Equal, Less, More};
use model::{Datum, FieldType, Fraction, Number, Origin, Predicate, Reading, Scalar, ValueType};
use rustc_hash::FxHashMap;

use super::declarations::{Declarations, Mirror};
use super::encoder::{Encoder, Memory, Raw};
use super::measure;
use super::scale::{Gauge, Scale};
use super::store::Role;
use super::unknowns::{Meaning, Operation, Value};
use crate::solver::arithmetic::Linear;
use crate::solver::aux_var::{EVERYWHERE, Relation};
use crate::solver::domain::{ABSENT, UNREADABLE};
use crate::solver::{Class, FieldView, Formula, Set, Solver, Var};

impl Solver {
    /// Translates all calculations. `measured` are the paths and `compared` the relations that arithmetic is about.
    pub(in crate::solver) fn add_calculations(
        &mut self,
        declared: &Declarations,
        measured: &[Var],
        compared: &[Relation],
    ) {
        self.add_memberships(&declared.memberships);
        let mut memory = Memory::default();
        let mut documents: Vec<_> = self.calculations.documents.values().cloned().collect();
        let mut compared: Vec<_> = compared.to_vec();
        for var in 0..self.paths.len() {
            let Role::Calculated { document, id, .. } = self.calculations.roles[var] else { continue };
            self.add_comparisons(compared.extract_if(.., |it| it.right.var < var).collect(), &mut memory);
            let (vocabulary, views) = &mut documents[document];
            let mut encoder = Encoder { solver: self, memory: &mut memory, document, vocabulary, views, depth: 0 };
            let raw = match vocabulary.origin(id) {
                Origin::Formula(term) => Raw { value: encoder.term(term), is_missing: Formula::FALSE },
                Origin::Table(table) => encoder.look_up(*table, id),
                _ => Raw { value: Value::none(ValueType::Data), is_missing: Formula::FALSE },
            };
            let value = self.define(var, raw, &declared.mirrors);
            memory.defined.insert(var, value);
        }
        self.add_comparisons(compared, &mut memory);
        for &var in measured {
            for view in (0..self.domain(var).readers.len()).map(|reader| FieldView { var, reader }) {
                if self.reader(view).field.kind().is_ordered() {
                    let form = self.read(view, &mut memory).form;
                    self.calculations.measures.insert(view, form);
                }
            }
        }
        self.add_outputs(&declared.policies, &mut documents, &mut memory);
        for &(document, term) in &declared.divisions {
            let (vocabulary, views) = &mut documents[document];
            Encoder { solver: self, memory: &mut memory, document, vocabulary, views, depth: 0 }.add_division(term);
        }
    }

    fn add_comparisons(&mut self, relations: Vec<Relation>, memory: &mut Memory) {
        for relation in relations {
            let [left, right] = [relation.left, relation.right].map(|view| self.read(view, memory).form);
            let gauge = Gauge { form: left.minus(&right), scale: self.calculations.signs.clone() };
            self.calculations.gauges.insert(self.relations[&relation], gauge);
        }
    }

    /// Gives the field's value, with its default in the place of a missing one.
    fn define(
        &mut self,
        var: Var,
        Raw { mut value, mut is_missing }: Raw,
        mirrors: &FxHashMap<[Var; 2], Mirror>,
    ) -> Value {
        let view = FieldView { var, reader: 0 };
        let field = self.reader(view).field.clone();
        if let Some(default) = self.default_of(&field).filter(|_| is_missing != Formula::FALSE) {
            let form = self.either(is_missing, default.form, value.form);
            value = Value { form, exists: self.logic.any([value.exists, is_missing]), ..value };
            is_missing = Formula::FALSE;
        }
        let valueless = [UNREADABLE].into_iter().chain((is_missing != Formula::FALSE).then_some(ABSENT));
        self.logic.restrict(var, self.readable(view).or(&valueless.collect()));
        let has_class = match field.kind().is_ordered() {
            true => {
                let scale = Rc::new(Scale::of(self.domain(var)));
                self.calculations.gauges.insert(var, Gauge { form: value.form.clone(), scale });
                let fits = self.fits(view, &value.form);
                self.logic.iff(fits, self.logic.is_in(var, self.readable(view)))
            }
            false => {
                let mut effects = IndexMap::<Formula, Vec<Formula>>::new();
                for (guard, form) in self.cases(&value.form) {
                    effects.entry(self.effect(view, &form, mirrors)).or_default().push(guard);
                }
                self.by_cases(effects.into_iter().map(|(effect, guards)| (self.logic.union(guards), effect)).collect())
            }
        };
        let logic = &self.logic;
        let is_readable = logic.is_in(var, self.readable(view));
        let definition = logic.all([
            logic.iff(is_missing, !self.is_given(var)),
            logic.implies(is_readable, value.exists),
            logic.implies(value.exists, has_class),
        ]);
        self.calculations.definitions.insert(var, definition);
        value
    }

    /// A number is within the limits of its field, and whole if it has to be.
    fn fits(&mut self, view: FieldView, form: &Linear) -> Formula {
        let field = &self.reader(view).field;
        let kind = field.kind();
        if kind.family() != FieldType::Number {
            return Formula::TRUE;
        }
        let [lowest, highest] = measure::limits(kind).map(Some);
        let [min, max] = [field.min, field.max].map(|limit| limit.and_then(Number::new).map(Fraction::from));
        let limits = [(More, lowest), (Less, highest), (AtLeast, min), (AtMost, max)].into_iter();
        let within = self.logic.all(limits.filter_map(|(side, limit)| Some(self.compares(form, side, &limit?.into()))));
        let is_whole = if kind == FieldType::Integer { self.is_multiple(form, &Fraction::ONE) } else { Formula::TRUE };
        self.logic.all([within, is_whole])
    }

    /// What follows for a field without an order where its code is `form`.
    fn effect(&self, view: FieldView, form: &Linear, mirrors: &FxHashMap<[Var; 2], Mirror>) -> Formula {
        let var = view.var;
        let field = &self.reader(view).field;
        if let Some(constant) = self.constant_at(form) {
            if field.read_value(&constant) == Reading::Unreadable {
                return self.logic.is_in(var, &Set::one(UNREADABLE));
            }
            let found = self.domain(var).partition.found(constant.as_str().unwrap_or_default(), &EVERYWHERE);
            let searches =
                self.paths[var].searches.iter().map(|(mark, &search)| self.is_on(search).signed(found.contains(mark)));
            return self
                .logic
                .all(searches.chain([self.logic.is_in(var, &Set::one(self.class_of(var, Some(&constant))))]));
        }
        let details = match self.calculations.meaning_of(form) {
            Some(Meaning::Code(original)) => mirrors.get(&[var, *original]).map(|mirror| self.mirrored(mirror)),
            Some(Meaning::Sequence(entries)) => Some(self.entries(var, entries, true)),
            Some(Meaning::Call(Operation::Reorder { at_most, .. }, arguments)) => {
                match self.calculations.meaning_of(&arguments[0].1) {
                    Some(Meaning::Sequence(entries)) => Some(self.entries(var, entries, at_most.is_none())),
                    _ => None,
                }
            }
            _ => None,
        };
        let fits = (field.kind() != FieldType::Choice).then(|| self.logic.is_in(var, self.readable(view)));
        self.logic.all(fits.into_iter().chain(details))
    }

    fn constant_at(&self, form: &Linear) -> Option<serde_json::Value> {
        self.calculations.decode(ValueType::Text, form.as_constant()?).as_ref().map(Datum::to_json)
    }

    fn mirrored(&self, Mirror { tests, relation }: &Mirror) -> Formula {
        let logic = &self.logic;
        let agree = tests.iter().map(|(views, test)| {
            let [copy, original] = views.map(|view| self.test(view, test, view));
            let field = &self.reader(views[0]).field;
            let is_choice =
                matches!(&**test, Predicate::Compare(Equal, Scalar::Text(text)) if field.choices.contains(text));
            let fits = if is_choice { logic.implies(original.yes, copy.yes) } else { Formula::TRUE };
            logic.all([logic.implies(copy.yes, original.yes), logic.implies(copy.no, original.no), fits])
        });
        let same =
            relation.map(|Relation { left, right, ignore_case }| !self.compare(left, Equal, right, ignore_case).no);
        logic.all(agree.chain(same))
    }

    /// A list has no entries but these, and with `has_all` each of them whose condition holds.
    fn entries(&self, var: Var, entries: &[(Formula, Linear)], has_all: bool) -> Formula {
        let Some(items) = &self.paths[var].items else { return Formula::TRUE };
        let logic = &self.logic;
        let mut guards = FxHashMap::<Option<Class>, Vec<Formula>>::default();
        for (guard, text) in entries {
            for (case, text) in self.cases(text) {
                let class = self.constant_at(&text).map(|text| items.domain.classify(Some(&text)));
                guards.entry(class).or_default().push(logic.all([*guard, case]));
            }
        }
        let mut given = |class| logic.any(guards.remove(&class).unwrap_or_default());
        let unknown = given(None);
        let each = items.domain.readable().iter().collect::<Vec<_>>().into_iter().map(|class| {
            let (has, given) = (self.has_item(items, &Set::one(class)), given(Some(class)));
            logic.all([
                logic.implies(has, logic.any([given, unknown])),
                logic.implies(logic.all([given, has_all.into()]), has),
            ])
        });
        let each = logic.all(each);
        let has_some = self.has_item(items, &items.domain.readable());
        logic.all([each, logic.implies(logic.all([unknown, has_all.into()]), has_some)])
    }
}
