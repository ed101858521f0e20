//! Works out the value of one formula, within a budget of steps.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::arithmetic::{checked, number};
use super::datum::json_size;
use super::time::in_utc;
use super::{Cause, Datum, Formula, Function, NoValue, Origin, Take};
use crate::meaning::{Expr, Field, FieldId, Reading, Scalar, Truth, Vocabulary, fold_case, limits, request};

/// Handling this many bytes of a value counts as one step.
const BYTES_PER_STEP: usize = 16;

pub(super) type Calculated = Result<Datum, NoValue>;

/// The values outside any item.
pub(super) trait Environment: Index<FieldId, Output = Reading> {
    fn vocabulary(&self) -> &Vocabulary;

    /// What the request holds at `path`.
    fn sent(&self, path: &str) -> Option<&Value>;

    /// The value of a calculated field.
    fn calculated(&self, id: FieldId) -> &Calculated;

    /// How many formulas are being worked out inside each other.
    fn depth(&self) -> &Cell<usize>;
}

/// What the formulas of one field share. Each field has its own, so its value never depends on what else was needed.
#[derive(Default)]
pub(super) struct Work {
    steps: Cell<usize>,
    /// By the address of the formula.
    invariants: RefCell<BTreeMap<usize, Calculated>>,
}

/// The fields as a formula sees them: the environment's, and those of the current item of each `over` around it.
pub(super) struct Scope<'a> {
    environment: &'a dyn Environment,
    work: &'a Work,
    item: Option<Item<'a>>,
}

struct Item<'a> {
    items: FieldId,
    entries: &'a Map<String, Value>,
    /// For the fields that follow `items` in the vocabulary.
    readings: &'a [OnceCell<Reading>],
    outer: &'a Scope<'a>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(environment: &'a dyn Environment, work: &'a Work) -> Self {
        Self { environment, work, item: None }
    }

    pub(super) fn calculate(&self, formula: &Formula) -> Calculated {
        self.spend(1)?;
        let depth = self.environment.depth();
        depth.set(depth.get() + 1);
        let value = self.value_of(formula);
        depth.set(depth.get() - 1);
        self.spend(value.as_ref().map_or(0, Datum::size) / BYTES_PER_STEP)?;
        value
    }

    /// What `formula` adds to an output, if anything. It adds the size of that to `size`.
    ///
    /// Outputs take much of a decision's time, so the usual ones are built in place, and measured on the way.
    pub(super) fn output(&self, formula: &Formula, size: &mut usize) -> Result<Option<Value>, NoValue> {
        let before = *size;
        let output = match formula {
            Formula::Object(entries) => {
                let given = self.object(entries, size)?;
                (!given.is_empty()).then_some(Value::Object(given))
            }
            Formula::Copy { items, path } => self.copy(*items, path).inspect(|copied| *size += json_size(copied)),
            Formula::Constant(constant) => {
                *size += constant.size();
                constant.to_output()
            }
            _ => {
                let value = self.calculate(formula)?;
                *size += value.size();
                return Ok(value.into_output());
            }
        };
        self.spend(1 + (*size - before) / BYTES_PER_STEP)?;
        Ok(output)
    }

    fn value_of(&self, formula: &Formula) -> Calculated {
        match formula {
            Formula::Constant(datum) => Ok(datum.clone()),
            Formula::Field(id) => self.field(*id),
            Formula::Call(function, arguments) => self.call(*function, arguments),
            Formula::Round { mode, of, decimals } => {
                Ok(checked(number(&self.calculate(of)?)?.rounded(*mode, (*decimals).into()))?)
            }
            Formula::If { when, then, otherwise } => self.calculate(if self.holds(when)? { then } else { otherwise }),
            Formula::Elapsed { unit, from, to } => {
                let [from, to] = NoValue::both(self.field(*from), self.field(*to))?;
                let (from, to) = in_utc(&from).zip(in_utc(&to)).ok_or(Cause::Undefined)?;
                Ok(unit.between(from, to).into())
            }
            Formula::Length(id) => self.length(*id),
            Formula::Over { items, take, of, filter, invariant } => {
                let over = || self.over(*items, *take, of.as_deref(), filter.as_ref());
                if *invariant && self.item.is_some() { self.once(formula, over) } else { over() }
            }
            Formula::Object(_) => Ok(self.output(formula, &mut 0)?.map_or(Datum::Nothing, data)),
            Formula::Optional(id) if self[*id] == Reading::Missing => Ok(Datum::Nothing),
            Formula::Optional(id) => self.field(*id),
            Formula::Copy { items, path } => Ok(self.copy(*items, path).map_or(Datum::Nothing, data)),
            Formula::Each { items, filter, give, keep } => self.each(*items, filter.as_ref(), give, *keep),
        }
    }

    fn spend(&self, steps: usize) -> Result<(), Cause> {
        let spent = self.work.steps.get().saturating_add(steps);
        self.work.steps.set(spent);
        if spent > limits::CALCULATION_STEPS { Err(Cause::TooMuchWork) } else { Ok(()) }
    }

    fn once(&self, formula: &Formula, calculate: impl FnOnce() -> Calculated) -> Calculated {
        let key = std::ptr::from_ref(formula).addr();
        let known = self.work.invariants.borrow().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = calculate();
            self.work.invariants.borrow_mut().insert(key, value.clone());
            value
        })
    }

    fn call(&self, function: Function, arguments: &[Formula]) -> Calculated {
        let is_missing = |it: &&Formula| matches!(it, Formula::Field(id) if self[*id] == Reading::Missing);
        if function == Function::FirstPresent
            && let Some(present) = arguments.iter().find(|argument| !is_missing(argument))
        {
            return self.calculate(present);
        }
        // The usual numbers of arguments need no allocation.
        Ok(match arguments {
            [only] => function.apply(&[self.calculate(only)?])?,
            [first, second] => {
                let both = NoValue::both(self.calculate(first), self.calculate(second))?;
                if let (Function::Power, [Datum::Number(base), Datum::Number(exponent)]) = (function, &both) {
                    let times = exponent.to_i64().map_or(0, i64::unsigned_abs).min(limits::EXPONENT);
                    self.spend(base.bits() * times as usize / 8)?;
                }
                function.apply(&both)?
            }
            many => function.apply(&NoValue::all(many.iter().map(|argument| self.calculate(argument)))?)?,
        })
    }

    pub(super) fn holds(&self, condition: &Expr) -> Result<bool, NoValue> {
        match condition.truth(self) {
            Truth::Unknown => {
                let faults = condition.unknown_fields(self).into_iter().map(|id| Err::<(), _>(self.fault(id)));
                Err(NoValue::all(faults).err().unwrap_or(Cause::Input.into()))
            }
            known => Ok(known == Truth::True),
        }
    }

    /// What is at fault where a field's value is of no use.
    fn fault(&self, id: FieldId) -> NoValue {
        if !self.environment.vocabulary().is_calculated(id) {
            return NoValue::of(Cause::Input, id);
        }
        self.environment.calculated(id).clone().err().unwrap_or_else(|| NoValue::of(Cause::Undefined, id))
    }

    pub(super) fn field(&self, id: FieldId) -> Calculated {
        let vocabulary = self.environment.vocabulary();
        if vocabulary.is_calculated(id) {
            return self.environment.calculated(id).clone();
        }
        let datum = match &self[id] {
            Reading::Missing | Reading::Unreadable => None,
            Reading::One(scalar) if !vocabulary[id].source.ignore_case => Some(scalar.into()),
            // The reading has lost the letter case, or the order of the entries.
            _ => self.sent(id).and_then(Datum::from_json),
        };
        datum.ok_or_else(|| self.fault(id))
    }

    fn length(&self, id: FieldId) -> Calculated {
        if let Reading::Items(count) = self[id] {
            return Ok(count.into());
        }
        let value = self.field(id)?;
        Ok(value.as_text().map_or(value.texts().len(), |text| text.chars().count()).into())
    }

    /// The current item of `items`.
    fn item(&self, items: FieldId) -> Option<&Item<'a>> {
        std::iter::successors(self.item.as_ref(), |item| item.outer.item.as_ref()).find(|item| item.items == items)
    }

    /// The item that holds the field `id`, and the field's path from there.
    fn holder(&self, id: FieldId) -> Option<(&Item<'a>, &'a str)> {
        let vocabulary = self.environment.vocabulary();
        let Origin::Item(items) = *vocabulary.origin(id) else { return None };
        Some((self.item(items)?, &vocabulary[id].path()[vocabulary[items].path().len() + 1..]))
    }

    /// The JSON from which a field that is not calculated is read.
    fn sent(&self, id: FieldId) -> Option<&'a Value> {
        let field = &self.environment.vocabulary()[id];
        let found = match self.holder(id) {
            Some((item, path)) => request::get(item.entries, path),
            None => self.environment.sent(field.path()),
        };
        found.or(field.source.if_missing.as_ref())
    }

    fn copy(&self, items: Option<FieldId>, path: &str) -> Option<Value> {
        match items.and_then(|items| self.item(items)) {
            Some(item) if path.is_empty() => Some(item.entries.clone().into()),
            Some(item) => request::get(item.entries, path).cloned(),
            None => self.environment.sent(path).cloned(),
        }
    }

    /// What `visit` gives for each item for which `filter` is true, and the number of all the items.
    fn visit_items(
        &self,
        items: FieldId,
        filter: Option<&Expr>,
        visit: impl Fn(&Scope) -> Calculated,
    ) -> Result<(Vec<Datum>, usize), NoValue> {
        let all = self.sent(items).and_then(Value::as_array).filter(|_| matches!(self[items], Reading::Items(_)));
        let all = all.ok_or_else(|| self.fault(items))?;
        let mut readings = vec![OnceCell::new(); inner_fields(&self.environment.vocabulary()[items].source)];
        let (mut values, mut faults) = (Vec::new(), None);
        for entries in all.iter().filter_map(Value::as_object) {
            self.spend(1 + readings.len() / BYTES_PER_STEP)?;
            readings.fill_with(OnceCell::new);
            let item = Some(Item { items, entries, readings: &readings, outer: self });
            let scope = Scope { environment: self.environment, work: self.work, item };
            let counts = filter.map_or(Ok(true), |filter| scope.holds(filter));
            match counts.and_then(|counts| counts.then(|| visit(&scope)).transpose()) {
                Ok(value) => values.extend(value),
                Err(fault) => NoValue::gather(&mut faults, fault),
            }
        }
        faults.map_or(Ok((values, all.len())), Err)
    }

    fn over(&self, items: FieldId, take: Take, of: Option<&Formula>, filter: Option<&Expr>) -> Calculated {
        let vocabulary = self.environment.vocabulary();
        let folds =
            take == Take::Distinct && matches!(of, Some(Formula::Field(id)) if vocabulary[*id].source.ignore_case);
        let (values, all) = self.visit_items(items, filter, |item| {
            Ok(match of.map(|of| item.calculate(of)).transpose()? {
                Some(Datum::Text(text)) if folds => fold_case(&text).into(),
                value => value.unwrap_or(Datum::Nothing),
            })
        })?;
        Ok(take.apply(&values, all)?)
    }

    fn each(&self, items: FieldId, filter: Option<&Expr>, give: &Formula, keep: bool) -> Calculated {
        let (values, _) = self.visit_items(items, filter, |item| {
            let given = item.calculate(give)?;
            let Some(Item { entries, .. }) = item.item.as_ref().filter(|_| keep) else { return Ok(given) };
            let mut kept = Map::clone(entries);
            match given.into_output() {
                Some(Value::Object(added)) => kept.extend(added),
                Some(_) => return Err(Cause::Undefined.into()),
                None => {}
            }
            Ok(data(kept.into()))
        })?;
        Ok(Function::Array.apply(&values)?)
    }

    fn object(&self, entries: &[(String, Formula)], size: &mut usize) -> Result<Map<String, Value>, NoValue> {
        let (mut given, mut faults, before) = (Map::new(), None, *size);
        for (key, entry) in entries {
            match self.output(entry, size) {
                Ok(Some(value)) => {
                    *size += key.len();
                    given.insert(key.clone(), value);
                }
                Ok(None) => {}
                Err(fault) => NoValue::gather(&mut faults, fault),
            }
        }
        match faults {
            None if *size - before > limits::VALUE_BYTES => Err(Cause::TooLarge.into()),
            None => Ok(given),
            Some(fault) => Err(fault),
        }
    }
}

impl Index<FieldId> for Scope<'_> {
    type Output = Reading;

    fn index(&self, id: FieldId) -> &Reading {
        let reading = match self.holder(id) {
            Some((item, path)) => item.readings[id.0 - item.items.0 - 1]
                .get_or_init(|| self.environment.vocabulary()[id].read_at(item.entries, path)),
            None => &self.environment[id],
        };
        let bulk = match reading {
            Reading::One(Scalar::Text(text)) => text.len() / BYTES_PER_STEP,
            Reading::Many(entries) => entries.len(),
            _ => 0,
        };
        // The next term or item finds that the budget is spent.
        _ = self.spend(1 + bulk);
        reading
    }
}

fn data(value: Value) -> Datum {
    Datum::Data(Arc::new(value))
}

/// The number of fields inside `items`, at any depth.
fn inner_fields(items: &Field) -> usize {
    items.fields.iter().map(|field| 1 + inner_fields(field)).sum()
}
