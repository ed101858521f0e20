//! From a solution to a request, which the evaluator has yet to confirm.

use std::collections::{BTreeMap, BTreeSet};

use model::{CompiledField, Datum, FieldId, FieldType, Fraction, Function, Reading, Request, Take, request};
use serde_json::Value;

use super::items::MAX_ITEMS;
use super::measure::{DAY, measure, scalar_at};
use super::numbers::Wanted;
use super::store::Role;
use super::theory::Theory;
use super::unknowns::{Meaning, Operation};
use crate::solver::arithmetic::{Linear, ratio};
use crate::solver::aux_var::AuxVar;
use crate::solver::cube::Assignment;
use crate::solver::example::NoExample;
use crate::solver::{Cube, Solver, Var};

/// The longest text or list that an example is padded to.
const MAX_LENGTH: i64 = 20_000;

/// The most items that an example has in all, with those inside other items.
const ALL_ITEMS: usize = 5_000;

/// The parts of a request.
#[derive(Clone)]
pub struct Draft {
    /// For paths of the request, and for the fields of prototypes. Items are an empty array here.
    pub(super) values: Assignment,
    /// How many copies of each prototype the items at a path have. The default is one of the first.
    pub(super) copies: BTreeMap<Var, [usize; 2]>,
    /// How many different values the items should have in a field, by its variable in the first prototype.
    variety: BTreeMap<Var, usize>,
}

impl Solver {
    /// The most natural values that the classes of `cube` allow, at all the paths that `vars` depend on.
    pub(in crate::solver) fn draft(&self, cube: &Cube, vars: impl Iterator<Item = Var>) -> Result<Draft, NoExample> {
        let mut open = Vec::from_iter(self.needed(vars));
        let mut paths = BTreeSet::new();
        while let Some(var) = open.pop() {
            if !self.is_calculated(var) && paths.insert(var) {
                open.extend(self.calculations.members.get(&var).into_iter().flatten().flatten());
            }
        }
        let is_for_arithmetic = |var| match self.aux_var(var) {
            Some(AuxVar::Derived) => true,
            Some(AuxVar::Relation(_)) => self.calculations.gauges.contains_key(&var),
            _ => false,
        };
        let mut values = self.choose(&cube.only(|var| !is_for_arithmetic(var)), paths)?;
        self.meet_memberships(cube, &mut values);
        values.retain(|&var, _| !self.is_calculated(var));
        Ok(Draft { values, copies: BTreeMap::new(), variety: BTreeMap::new() })
    }

    pub(super) fn allows_value(&self, cube: &Cube, var: Var, value: &Value) -> bool {
        cube.get(var).unwrap_or(self.logic.universe(var)).contains(self.class_of(var, Some(value)))
    }

    /// The measure of a value at a path, and whether it is a time.
    fn measure_at(&self, var: Var, value: &Value) -> Option<(Fraction, bool)> {
        self.domain(var).readers.iter().find_map(|reader| match reader.field.read_value(value) {
            Reading::One(scalar) => Some((measure(&Datum::from(&scalar))?, !value.is_number())),
            _ => None,
        })
    }

    /// The measure of the most natural value at a path.
    pub(super) fn natural_measure(&self, var: Var) -> Option<Fraction> {
        self.natural(var, &Cube::default()).find_map(|value| self.measure_at(var, &value)).map(|(measure, _)| measure)
    }

    /// What a draft holds at each path of the request, with its items spelled out.
    pub(in crate::solver) fn assemble(&self, draft: &Draft) -> Assignment {
        let paths = draft.values.keys().filter(|&&var| matches!(self.calculations.roles[var], Role::Request));
        let mut room = ALL_ITEMS;
        let fixed = |var| self.calculations.items.as_ref().filter(|_| self.calculations.members.contains_key(&var));
        let held = paths.map(|&var| match fixed(var) {
            Some(request) => (var, self.value(var, request)),
            None => (var, self.assembled(draft, var, &mut room)),
        });
        held.collect()
    }

    fn assembled(&self, draft: &Draft, var: Var, room: &mut usize) -> Option<Value> {
        let value = draft.values.get(&var)?.as_ref()?;
        let readers = &self.domain(var).readers;
        let is_items = |field: &CompiledField| matches!(field.read_value(value), Reading::Items(_));
        let Some(items) = readers.iter().map(|reader| &reader.field).find(|field| is_items(field)) else {
            return Some(value.clone());
        };
        let [first, second] = draft.copies.get(&var).copied().unwrap_or([1, 0]);
        let prototypes = std::iter::repeat_n(0, first).chain(std::iter::repeat_n(1, second)).take(*room);
        *room = room.saturating_sub(first + second);
        let made = prototypes.enumerate().map(|(place, prototype)| {
            let mut item = Request::new();
            for vars in self.calculations.members.get(&var).into_iter().flatten() {
                let variant = draft.variety.get(&vars[0]).map(|kinds| place.min(kinds.saturating_sub(1)));
                let source = vars[if variant.is_some() { 0 } else { prototype }];
                let value = self.assembled(draft, source, room).map(|it| self.varied(source, it, variant.unwrap_or(0)));
                let path = &self.domain(source).readers[0].field.path()[items.path().len() + 1..];
                value.into_iter().for_each(|value| request::set(&mut item, path, Some(value)));
            }
            Value::Object(item)
        });
        Some(made.collect())
    }

    /// A different value for each `variant`, as far as the field has that many. Variant 0 is `value` itself.
    fn varied(&self, var: Var, value: Value, variant: usize) -> Value {
        let field = &self.domain(var).readers[0].field;
        let step = Fraction::from(variant * if value.is_number() { 1 } else { DAY as usize });
        let varied = match (&value, field.kind()) {
            _ if variant == 0 => None,
            (Value::Bool(value), _) => Some((!value).into()),
            (Value::String(text), FieldType::Choice) => field
                .source
                .offered()
                .iter()
                .filter(|choice| *choice != text)
                .nth(variant - 1)
                .cloned()
                .map(Value::from),
            (Value::String(text), FieldType::Text) => Some(format!("{text} {}", variant + 1).into()),
            (_, kind) => {
                self.measure_at(var, &value).and_then(|(at, _)| scalar_at(&(at + step), kind)).map(|it| it.to_json())
            }
        };
        varied.unwrap_or(value)
    }
}

impl Theory<'_> {
    /// `draft`, with the numbers, times and lengths of the last solution. See [`Self::numbers`] for `linearizes`.
    pub fn filled(&self, draft: &Draft, cube: &Cube, linearizes: bool) -> Option<Draft> {
        let solver = self.solver;
        let held = |var: &Var| draft.values.get(var)?.as_ref();
        let wanted = self.unknowns.keys().filter_map(|&unknown| {
            let (order, (natural, is_time)) = match solver.calculations.meaning(unknown) {
                Meaning::Input(var) => (*var, solver.measure_at(*var, held(var)?)?),
                Meaning::Copies(_, prototype) => (0, (Fraction::from(1 - prototype), false)),
                Meaning::Length(var) if !solver.calculations.members.contains_key(var) => {
                    (Var::MAX, (length(held(var)?)?.into(), false))
                }
                Meaning::Over { take: Take::Distinct, .. } => (Var::MAX, (Fraction::ONE, false)),
                _ => {
                    let (_, kind) = self.spelled_at(unknown, cube)?;
                    let today =
                        solver.natural_measure(FieldId::NOW.0).map(|now| (now / ratio(DAY, 1)).floor() * ratio(DAY, 1));
                    (Var::MAX, if kind == FieldType::Number { (Fraction::ONE, false) } else { (today?, true) })
                }
            };
            Some((order, Wanted { unknown, is_time, natural }))
        });
        let mut wanted: Vec<_> = wanted.collect();
        wanted.sort_by_key(|(order, _)| *order);
        let wanted: Vec<_> = wanted.into_iter().map(|(_, wanted)| wanted).collect();
        let mut draft = draft.clone();
        if wanted.is_empty() {
            return Some(draft);
        }
        for (Wanted { unknown, natural, .. }, number) in wanted.iter().zip(self.numbers(&wanted, linearizes)?) {
            let count = |most| number.to_i64().map_or(0, |count| count.clamp(0, most) as usize);
            match solver.calculations.meaning(*unknown) {
                Meaning::Copies(var, prototype) => draft.copies.entry(*var).or_default()[*prototype] = count(MAX_ITEMS),
                Meaning::Over { of, .. } => draft.variety.extend(self.field_of(of).map(|var| (var, count(MAX_ITEMS)))),
                Meaning::Call(..) => {
                    let (var, kind) = self.spelled_at(*unknown, cube)?;
                    let text = Function::Text.apply(&[(&scalar_at(&number, kind)?).into()]).ok()?.to_json();
                    draft.values.extend(solver.allows_value(cube, var, &text).then_some((var, Some(text))));
                }
                _ if number == *natural => {}
                Meaning::Input(var) => {
                    let kinds = solver.domain(*var).partition.families.iter();
                    let mut values = kinds.filter_map(|&kind| scalar_at(&number, kind)).map(|scalar| scalar.to_json());
                    draft.values.insert(*var, Some(values.find(|value| solver.allows_value(cube, *var, value))?));
                }
                Meaning::Length(var) => {
                    draft.values.get_mut(var).into_iter().flatten().for_each(|it| resize(it, count(MAX_LENGTH)))
                }
                _ => {}
            }
        }
        Some(draft)
    }

    /// The path whose text an unknown is read from, and the type that it is read as, unless it must have no value.
    fn spelled_at(&self, unknown: usize, cube: &Cube) -> Option<(Var, FieldType)> {
        let calculations = &self.solver.calculations;
        let Meaning::Call(Operation::Function(function), arguments) = calculations.meaning(unknown) else {
            return None;
        };
        let Meaning::Code(var) = *calculations.meaning_of(&arguments.first()?.1)? else { return None };
        let is_read = matches!(function, Function::Date | Function::Datetime | Function::Number)
            && !self.solver.is_calculated(var)
            && !self.solver.logic.entails(cube, !calculations.unknowns[unknown].has_value);
        Some((var, function.signature().result.field_type()?)).filter(|_| is_read)
    }

    /// The path whose value `form` is.
    fn field_of(&self, form: &Linear) -> Option<Var> {
        let calculations = &self.solver.calculations;
        match calculations.meaning_of(form)? {
            Meaning::Input(var) | Meaning::Code(var) => Some(*var),
            Meaning::Call(Operation::Fold, arguments) => self.field_of(&arguments[0].1),
            Meaning::Choice(cases) => self.solver.logic.as_classes(cases[0].0).map(|(var, _)| var),
            _ => None,
        }
    }
}

fn length(value: &Value) -> Option<usize> {
    value.as_str().map(|text| text.chars().count()).or(value.as_array().map(Vec::len))
}

fn resize(value: &mut Value, length: usize) {
    match value {
        Value::String(text) => *text = text.chars().chain(std::iter::repeat('x')).take(length).collect(),
        Value::Array(entries) => entries.resize(length, entries.last().cloned().unwrap_or_else(|| "example".into())),
        _ => {}
    }
}
