//! The values of one document's fields for one request. Each is worked out once, when it is first needed.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::ops::Index;

use serde_json::{Map, Value};

use super::interpreter::{Calculated, Environment, Scope, Work};
use super::{Cause, CompiledTable, Datum, Formula, NoValue, Origin, TableId, TableMatch, Take, ThenFormulas};
use crate::meaning::catalog::Admitted;
use crate::meaning::{
    Clock, CompiledField, Expr, FieldId, FieldType, Fraction, Number, Order, ReadFields, Reading, Readings, Request,
    Scalar, Truth, Vocabulary, limits, request,
};

/// Beyond this [depth](Environment::depth), fields are worked out in order and not by recursion, so that a long chain
/// of them cannot overflow the stack.
const LAZY_DEPTH: usize = 96;
/// What a field adds to the depth, apart from its terms.
const FIELD_DEPTH: usize = 6;

/// A fraction whose parts have no more bits is below [`Number::BOUND`].
const SMALL_BITS: usize = 49;

/// Finds the rows of a table that may count. It may skip only those that are certainly false.
pub trait RowSearch {
    /// The lowest index that `accepts` takes.
    fn first(&self, table: TableId, readings: &Evaluation, accepts: &mut dyn FnMut(usize) -> bool) -> Option<usize>;

    /// In ascending order.
    fn candidates(&self, table: TableId, readings: &Evaluation) -> Vec<usize>;
}

/// Skips nothing.
struct Scan;

impl RowSearch for Scan {
    fn first(&self, table: TableId, readings: &Evaluation, accepts: &mut dyn FnMut(usize) -> bool) -> Option<usize> {
        (0..readings.table(table).rows.len()).find(|&row| accepts(row))
    }

    fn candidates(&self, table: TableId, readings: &Evaluation) -> Vec<usize> {
        (0..readings.table(table).rows.len()).collect()
    }
}

/// Readings from which a decision can be made.
pub trait Evaluate: ReadFields {
    /// It may be `None` only for a policy that calculates nothing.
    fn evaluation(&self) -> Option<&Evaluation<'_>>;
}

pub struct Evaluation<'a> {
    vocabulary: &'a Vocabulary,
    request: &'a Request,
    /// Where to look for the action, which the catalog may have added to.
    action: &'a Request,
    clock: Clock,
    search: &'a dyn RowSearch,
    readings: Vec<OnceCell<Reading>>,
    /// Empty if no field is calculated.
    values: Vec<OnceCell<Calculated>>,
    rows: Vec<OnceCell<Result<Vec<usize>, NoValue>>>,
    depth: Cell<usize>,
    /// So many of the calculated fields, in their order, are known to have been worked out.
    prepared: Cell<usize>,
}

impl Vocabulary {
    pub fn read<'a>(&'a self, request: &'a Request, clock: Clock) -> Evaluation<'a> {
        Evaluation::of(self, request, request, clock, &Scan)
    }
}

impl<'a> Evaluation<'a> {
    /// For an engine that has an index over the rows of tables.
    pub fn new(vocabulary: &'a Vocabulary, request: &'a Admitted<'a>, clock: Clock, search: &'a dyn RowSearch) -> Self {
        Self::of(vocabulary, request.holding(""), request.holding(request::ACTION), clock, search)
    }

    fn of(
        vocabulary: &'a Vocabulary,
        request: &'a Request,
        action: &'a Request,
        clock: Clock,
        search: &'a dyn RowSearch,
    ) -> Self {
        fn cells<T>(count: usize) -> Vec<OnceCell<T>> {
            (0..count).map(|_| OnceCell::new()).collect()
        }
        let fields = vocabulary.fields().len();
        Self {
            vocabulary,
            request,
            action,
            clock,
            search,
            readings: cells(fields),
            values: cells(if vocabulary.has_calculations() { fields } else { 0 }),
            rows: cells(vocabulary.tables().len()),
            depth: Cell::new(0),
            prepared: Cell::new(0),
        }
    }

    pub fn vocabulary(&self) -> &'a Vocabulary {
        self.vocabulary
    }

    /// The reading of every field.
    pub fn snapshot(&self) -> Readings {
        Readings(self.vocabulary.fields().map(|(id, _)| self[id].clone()).collect())
    }

    /// A field's value as a term sees it.
    pub fn value(&self, id: FieldId) -> Result<Datum, NoValue> {
        Scope::new(self, &Work::default()).field(id)
    }

    pub fn calculate(&self, formula: &Formula) -> Result<Datum, NoValue> {
        Scope::new(self, &Work::default()).calculate(formula)
    }

    /// The indices of the rows that count. If there are none, the table's `otherwise` stands in.
    pub fn rows(&self, table: TableId) -> Result<&[usize], &NoValue> {
        if let Some(known) = self.rows[table.0].get() {
            return known.as_deref();
        }
        let found = self.find_rows(table);
        self.rows[table.0].get_or_init(|| found).as_deref()
    }

    /// The paths of the values that leave `expr` unknown.
    pub(crate) fn unknown_paths(&self, expr: &Expr) -> Vec<String> {
        let fault = Scope::new(self, &Work::default()).holds(expr).err();
        Vec::from_iter(fault.iter().flat_map(|fault| self.paths(fault)).collect::<BTreeSet<_>>())
    }

    fn paths(&self, fault: &NoValue) -> impl Iterator<Item = String> {
        fault.fields.iter().map(|&id| self.vocabulary[id].path().into())
    }

    /// Adds the calculated outputs to `outputs`, and gives the calculated message. It fails with the sorted paths of
    /// the values at fault. An output that fails by itself is named, and so is `message`.
    pub(crate) fn complete(
        &self,
        formulas: &ThenFormulas,
        outputs: &mut Map<String, Value>,
    ) -> Result<Option<String>, Vec<String>> {
        let work = Work::default();
        let scope = Scope::new(self, &work);
        let mut at_fault = BTreeSet::new();
        let mut blame = |name: &str, fault: NoValue| {
            at_fault.extend(self.paths(&fault).chain(fault.fields.is_empty().then(|| name.into())));
        };
        let mut size = 0;
        for (name, formula) in &formulas.outputs {
            match scope.output(formula, &mut size) {
                Ok(Some(value)) => _ = outputs.insert(name.clone(), value),
                Ok(None) => {}
                Err(fault) => blame(name, fault),
            }
        }
        let message = formulas.message.as_ref();
        let message = message.and_then(|formula| scope.calculate(formula).map_err(|it| blame("message", it)).ok());
        if !at_fault.is_empty() {
            return Err(at_fault.into_iter().collect());
        }
        if size > limits::VALUE_BYTES {
            return Err(formulas.outputs.iter().map(|(name, _)| name.clone()).collect());
        }
        Ok(message.as_ref().and_then(Datum::as_text).map(String::from))
    }

    fn table(&self, table: TableId) -> &'a CompiledTable {
        &self.vocabulary.tables()[table.0]
    }

    fn holding(&self, path: &str) -> &'a Request {
        let is_action = path.strip_prefix(request::ACTION).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        if is_action { self.action } else { self.request }
    }

    fn find_rows(&self, table: TableId) -> Result<Vec<usize>, NoValue> {
        let CompiledTable { source, rows, .. } = self.table(table);
        let (mut counted, mut unknown) = (Vec::new(), Vec::new());
        let mut faults = None;
        let mut matches = |row: usize| match rows[row].when.truth(self) {
            Truth::False => false,
            truth => {
                let found = if truth == Truth::True { &mut counted } else { &mut unknown };
                found.push(row);
                true
            }
        };
        if source.mode == TableMatch::First {
            // A search may accept a later row on its way to the first.
            let first = self.search.first(table, self, &mut matches);
            for rows in [&mut counted, &mut unknown] {
                rows.retain(|&row| Some(row) == first);
                rows.truncate(1);
            }
        } else {
            self.search.candidates(table, self).into_iter().for_each(|row| _ = matches(row));
        }
        for row in unknown {
            if let Err(fault) = Scope::new(self, &Work::default()).holds(&rows[row].when) {
                NoValue::gather(&mut faults, fault);
            }
        }
        faults.map_or(Ok(counted), Err)
    }

    fn work_out(&self, id: FieldId) -> &Calculated {
        if let Some(known) = self.values[id.0].get() {
            return known;
        }
        let field = &self.vocabulary[id];
        self.depth.set(self.depth.get() + FIELD_DEPTH);
        let found = match self.vocabulary.origin(id) {
            Origin::Formula(formula) => self.calculate(formula).map(Some),
            Origin::Table(table) => self.look_up(*table, id),
            _ => Err(Cause::Unfinished.into()),
        };
        self.depth.set(self.depth.get() - FIELD_DEPTH);
        let value = match found {
            Ok(Some(value)) if fits(field, &value) => Ok(value),
            Ok(Some(_)) => Err(NoValue::of(Cause::DoesNotFit, id)),
            Ok(None) => stand_in(field).ok_or_else(|| NoValue::of(Cause::NoRow, id)),
            Err(fault) if fault.fields.is_empty() => Err(NoValue::of(fault.cause, id)),
            Err(fault) => Err(fault),
        };
        self.values[id.0].get_or_init(|| value)
    }

    /// What `table` gives for its field `id`, or `None` if that is missing.
    fn look_up(&self, table: TableId, id: FieldId) -> Result<Option<Datum>, NoValue> {
        let counted = self.rows(table).map_err(NoValue::clone)?;
        let table = self.table(table);
        let field = &self.vocabulary[id].source;
        let work = Work::default();
        let scope = Scope::new(self, &work);
        if table.source.mode == TableMatch::First {
            return table.setting(counted.first().copied(), id).map(|formula| scope.calculate(formula)).transpose();
        }
        let rows = counted.iter().copied().map(Some).chain(counted.is_empty().then_some(None));
        let set = rows.filter_map(|row| Some((row, table.setting(row, id)?)));
        let values = set.clone().map(|(_, formula)| scope.calculate(formula));
        let values = match &field.order {
            None => NoValue::all(values)?,
            Some(Order { by, lowest_first }) => {
                let by = self.vocabulary.id(by);
                let points = set.map(|(row, _)| match by.and_then(|by| table.setting(row, by)) {
                    Some(formula) => scope.calculate(formula),
                    None => Ok(Fraction::ZERO.into()),
                });
                let [values, points] = NoValue::both(NoValue::all(values), NoValue::all(points))?;
                ordered(values, &points, *lowest_first)
            }
        };
        let take = if field.kind == FieldType::List { Take::List } else { field.take.unwrap_or(Take::Sum) };
        match (take.apply(&values, values.len()), field.at_most) {
            (Err(Cause::NoItems), _) => Ok(None),
            (Ok(Datum::List(all)), Some(most)) => {
                Ok(Some(Datum::List(all.iter().take(most as usize).cloned().collect())))
            }
            (value, _) => Ok(Some(value?)),
        }
    }

    fn read_field(&self, id: FieldId) -> Reading {
        let field = &self.vocabulary[id];
        match self.vocabulary.origin(id) {
            Origin::Request if id == FieldId::NOW => self.clock.read(self.request),
            Origin::Request => field.read(self.holding(field.path())),
            Origin::Item(_) => Reading::Missing,
            _ => match self.calculated(id) {
                Ok(value) => reading(field, value),
                Err(NoValue { cause: Cause::NoRow, fields }) if *fields == [id] => Reading::Missing,
                Err(_) => Reading::Unreadable,
            },
        }
    }
}

impl Environment for Evaluation<'_> {
    fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary
    }

    fn sent(&self, path: &str) -> Option<&Value> {
        request::get(self.holding(path), path)
    }

    fn calculated(&self, id: FieldId) -> &Calculated {
        if self.depth.get() > LAZY_DEPTH && self.values[id.0].get().is_none() {
            // Those that wait for this field come after it, so none of these is being worked out already.
            let order = &self.vocabulary.calculated()[self.prepared.get()..];
            for &earlier in order.iter().take_while(|&&earlier| earlier != id) {
                self.work_out(earlier);
                self.prepared.set(self.prepared.get() + 1);
            }
        }
        self.work_out(id)
    }

    fn depth(&self) -> &Cell<usize> {
        &self.depth
    }
}

impl Index<FieldId> for Evaluation<'_> {
    type Output = Reading;

    fn index(&self, id: FieldId) -> &Reading {
        self.readings[id.0].get_or_init(|| self.read_field(id))
    }
}

impl Evaluate for Evaluation<'_> {
    fn evaluation(&self) -> Option<&Evaluation<'_>> {
        Some(self)
    }
}

/// `values` by their `points`. Those with equal points keep their order.
fn ordered(values: Vec<Datum>, points: &[Datum], lowest_first: bool) -> Vec<Datum> {
    let mut pairs = Vec::from_iter(points.iter().map(Datum::as_number).zip(values));
    pairs.sort_by(|(one, _), (other, _)| if lowest_first { one.cmp(other) } else { other.cmp(one) });
    pairs.into_iter().map(|(_, value)| value).collect()
}

/// Whether `value`, which has the field's type, is also within its range or among its choices.
fn fits(field: &CompiledField, value: &Datum) -> bool {
    match value {
        Datum::Number(number) => {
            let bound = |bound: Option<f64>| bound.and_then(Number::new).map(Fraction::from);
            (number.is_integer() || field.kind() == FieldType::Number)
                && (number.bits() <= SMALL_BITS || number.abs() < Fraction::from(Number::BOUND as i64))
                && bound(field.min).is_none_or(|min| *number >= min)
                && bound(field.max).is_none_or(|max| *number <= max)
        }
        Datum::Text(text) if field.kind() == FieldType::Choice => field.choices.contains(&field.fold(text)),
        _ => true,
    }
}

/// The field's `if_missing`.
fn stand_in(field: &CompiledField) -> Option<Datum> {
    match &field.when_missing {
        Reading::One(scalar) if scalar.as_text().is_none() => Some(scalar.into()),
        _ => Datum::from_json(field.source.if_missing.as_ref()?),
    }
}

/// A calculated value as tests see it.
fn reading(field: &CompiledField, value: &Datum) -> Reading {
    let text = |text: &str| Scalar::Text(field.fold(text));
    match value {
        Datum::Bool(value) => Reading::One(Scalar::Bool(*value)),
        Datum::Number(exact) => match exact.to_number() {
            Some(number) => Reading::One(Scalar::Number(number)),
            None => Reading::Exact(Box::new(exact.clone())),
        },
        Datum::Text(value) => Reading::One(text(value)),
        Datum::Date(date) => Reading::One(Scalar::Date(*date)),
        Datum::Instant(instant) => Reading::One(Scalar::Instant(*instant)),
        Datum::List(entries) => Reading::Many(entries.iter().map(|entry| text(entry)).collect()),
        Datum::Data(_) | Datum::Nothing => Reading::Unreadable,
    }
}
