//! What a table gives one of its fields.

use std::collections::BTreeMap;

use model::Comparison::{Less, More};
use model::{CompiledTable, FieldId, FieldType, Fraction, Order, Predicate, TableId, TableMatch, Take, ValueType};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::encoder::{Encoder, Lookup, Raw};
use super::unknowns::{Meaning, Operation, Value};
use crate::solver::arithmetic::Linear;
use crate::solver::{Class, Formula, Set, Solver, Truths, Var};

/// The versions of a table with more rows than this are tied to each other where their rows are the same.
const SHORT: usize = 16;

/// Which entries of a list survive a cut is worked out only for up to so many.
const COUNTED_ENTRIES: usize = 200;

const ALWAYS: Truths = Truths { yes: Formula::TRUE, no: Formula::FALSE };

impl Encoder<'_> {
    pub fn look_up(&mut self, table: TableId, id: FieldId) -> Raw {
        let compiled = &self.vocabulary.tables()[table.0];
        let rows = self.memory.rows.get(&(self.document, table)).cloned();
        let rows = rows.unwrap_or_else(|| compiled.rows.iter().map(|row| self.truths(&row.when)).collect());
        self.memory.rows.insert((self.document, table), rows.clone());
        let kind = ValueType::of(self.vocabulary[id].kind()).unwrap_or(ValueType::Data);
        let lookup: Lookup = rows.iter().copied().chain([ALWAYS]).zip(self.settings(compiled, id)).collect();
        match compiled.source.mode {
            TableMatch::All => self.all_rows(compiled, id, lookup),
            TableMatch::First => {
                let may_be_unknown = self.may_be_unknown(compiled);
                let selector = self.solver.selector(&rows, may_be_unknown, Some((self.document, table)), self.memory);
                let raw = self.solver.first_row(kind, selector, lookup.iter().map(|(_, value)| value.clone()));
                self.tied_to_first_version(id, lookup, raw)
            }
        }
    }

    /// What each row sets for a field, and last what `otherwise` does.
    fn settings(&mut self, table: &CompiledTable, id: FieldId) -> Vec<Option<Value>> {
        let rows = (0..table.rows.len()).map(Some).chain([None]);
        rows.map(|row| table.setting(row, id).map(|term| self.term(term))).collect()
    }

    fn may_be_unknown(&self, table: &CompiledTable) -> Formula {
        let mut tests = table.rows.iter().flat_map(|row| row.when.tests());
        let reads_address = tests.any(|(_, test)| matches!(test, Predicate::InIpRange(_)));
        let tested = std::collections::BTreeSet::from_iter(table.tested());
        self.solver.logic.any(tested.into_iter().map(|id| !self.is_known(id)).chain([reads_address.into()]))
    }

    /// Outside the rows that differ, a second version of a field is the first. Saying so saves a proof for each row.
    fn tied_to_first_version(&mut self, id: FieldId, lookup: Lookup, raw: Raw) -> Raw {
        if lookup.len() <= SHORT {
            return raw;
        }
        let path = self.vocabulary[id].path();
        let Some((rows, first)) = self.memory.lookups.get(path).filter(|(_, first)| first.value.kind == raw.value.kind)
        else {
            self.memory.lookups.insert(path.into(), (lookup, raw.clone()));
            return raw;
        };
        let edits = capture_diff_slices(Algorithm::Patience, rows, &lookup);
        let edits = edits.into_iter().filter(|edit| edit.tag() != DiffTag::Equal);
        let edited = edits.flat_map(|edit| rows[edit.old_range()].iter().chain(&lookup[edit.new_range()]));
        let changed = self.solver.logic.union(edited.map(|(row, _)| !row.no).collect());
        let is_missing = self.solver.logic.if_else(changed, raw.is_missing, first.is_missing);
        Raw {
            value: self.solver.branch(Truths { yes: changed, no: !changed }, raw.value, first.value.clone()),
            is_missing,
        }
    }

    fn all_rows(&mut self, table: &CompiledTable, id: FieldId, mut lookup: Lookup) -> Raw {
        let field = &self.vocabulary[id].source;
        let logic = &self.solver.logic;
        let last = lookup.len() - 1;
        let is_known = logic.all_distinct(lookup.iter().map(|(row, _)| logic.union(vec![row.yes, row.no])));
        lookup[last].0.yes = logic.all(lookup[..last].iter().map(|(row, _)| !row.yes));
        let points = field.order.as_ref().and_then(|order| self.vocabulary.id(&order.by));
        let points = points.map_or_else(|| vec![None; lookup.len()], |by| self.settings(table, by));
        let no_points = Value::number(0.into(), Formula::TRUE);
        let set = lookup.into_iter().zip(points).filter_map(|((row, value), points)| {
            Some(((row.yes, value?), points.unwrap_or_else(|| no_points.clone())))
        });
        let (set, points): (Vec<_>, Vec<_>) = set.unzip();

        let logic = &self.solver.logic;
        let needs = set
            .iter()
            .zip(&points)
            .map(|((guard, value), points)| logic.implies(*guard, logic.all([value.exists, points.exists])));
        let exists = logic.all(needs.chain([is_known]));
        let has_none = logic.all(set.iter().map(|(guard, _)| !*guard));
        if field.kind == FieldType::List {
            let form = self.solver.row_texts(set, points, field.order.as_ref(), field.at_most);
            return Raw { value: Value { kind: ValueType::List, form, exists }, is_missing: Formula::FALSE };
        }
        let numbers = set.into_iter().map(|(guard, value)| (guard, value.form));
        let (form, is_missing) = match field.take.unwrap_or(Take::Sum) {
            Take::Count => (self.solver.total(numbers.map(|(guard, _)| (guard, 1.into()))), Formula::FALSE),
            take @ (Take::Min | Take::Max) => (self.outermost_row(take, numbers.collect()), has_none),
            _ => (self.solver.total(numbers), Formula::FALSE),
        };
        let logic = &self.solver.logic;
        Raw {
            value: Value::number(form, logic.all([exists, !is_missing])),
            is_missing: logic.all([is_known, is_missing]),
        }
    }

    /// The lowest or the highest of the numbers whose conditions hold.
    pub fn outermost_row(&mut self, take: Take, mut numbers: Vec<(Formula, Linear)>) -> Linear {
        if numbers.iter().all(|(_, number)| number.as_constant().is_some()) {
            numbers.sort_by(|(_, one), (_, other)| if take == Take::Min { one.cmp(other) } else { other.cmp(one) });
            let rows: Vec<_> = numbers.iter().map(|&(yes, _)| Truths { yes, no: !yes }).collect();
            let selector = self.solver.selector(&rows, Formula::FALSE, None, self.memory);
            let values = numbers.into_iter().map(|(_, number)| Some(Value::number(number, Formula::TRUE)));
            return self.solver.first_row(ValueType::Number, selector, values).value.form;
        }
        let solver = &mut *self.solver;
        let best = numbers.into_iter().reduce(|(has_any, best), (guard, number)| {
            let is_better = solver.compares(&number, if take == Take::Min { Less } else { More }, &best);
            let wins = solver.logic.all([guard, solver.logic.any([!has_any, is_better])]);
            (solver.logic.any([has_any, guard]), solver.either(wins, number, best))
        });
        best.map(|(_, best)| best).unwrap_or_default()
    }
}

impl Solver {
    /// The value that the selected row sets.
    fn first_row(&mut self, kind: ValueType, selector: Var, values: impl Iterator<Item = Option<Value>>) -> Raw {
        let mut rows = indexmap::IndexMap::<Option<Value>, Vec<Class>>::new();
        values.zip(0..).for_each(|(value, row)| rows.entry(value).or_default().push(row));
        let is_among = |rows: Vec<Class>| self.logic.is_in(selector, &rows.into_iter().collect());
        let is_missing = is_among(rows.shift_remove(&None).unwrap_or_default());
        let cases = rows.into_iter().filter_map(|(value, rows)| Some((is_among(rows), value?))).collect();
        Raw { value: self.select(kind, cases), is_missing }
    }

    /// The sum of the numbers whose conditions hold.
    ///
    /// The constants that hang on one variable, as the bands of a scorecard do, become one unknown. Its limits are
    /// those of the bands together, and not the sum of the limits of each.
    pub(super) fn total(&mut self, numbers: impl Iterator<Item = (Formula, Linear)>) -> Linear {
        let mut changes = BTreeMap::<Var, BTreeMap<Class, Fraction>>::new();
        let mut parts = Vec::new();
        for (guard, number) in numbers {
            let Some((constant, (var, classes))) = number.as_constant().zip(self.logic.as_classes(guard)) else {
                parts.push(self.either(guard, number, 0.into()));
                continue;
            };
            let changes =
                changes.entry(var).or_insert_with(|| [0, Class::MAX].map(|edge| (edge, Fraction::ZERO)).into());
            for range in classes.ranges() {
                *changes.entry(range.start).or_default() += constant;
                *changes.entry(range.end).or_default() -= constant;
            }
        }
        for (var, changes) in changes {
            let mut level = Fraction::ZERO;
            let bands = changes.iter().zip(changes.keys().skip(1)).map(|((&start, change), &end)| {
                level += change;
                (self.logic.is_in(var, &Set::range(start..end)), Linear::from(level.clone()))
            });
            let bands: Vec<_> = bands.collect();
            parts.push(self.choice(bands));
        }
        Linear::sum(parts)
    }

    /// The texts of the rows whose conditions hold, put in order and cut short.
    fn row_texts(
        &mut self,
        set: Vec<(Formula, Value)>,
        points: Vec<Value>,
        order: Option<&Order>,
        at_most: Option<u32>,
    ) -> Linear {
        let lowest_first = order.is_none_or(|order| order.lowest_first);
        let mut rows: Vec<_> = points.into_iter().map(|points| points.form).zip(set).collect();
        let is_fixed = rows.iter().all(|(points, _)| points.as_constant().is_some());
        if is_fixed {
            rows.sort_by(|(one, _), (other, _)| if lowest_first { one.cmp(other) } else { other.cmp(one) });
        }
        let (points, set): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        let whole = self.concatenation(&set);
        match (self.calculations.meaning_of(&whole).cloned(), at_most) {
            (_, None) if is_fixed => whole,
            (Some(Meaning::Sequence(entries)), Some(most)) if is_fixed && entries.len() <= COUNTED_ENTRIES => {
                let kept = entries.iter().enumerate().map(|(place, (guard, text))| {
                    let before = self.total(entries[..place].iter().map(|(guard, _)| (*guard, 1.into())));
                    (self.logic.all([*guard, self.compares_with(&before, Less, most.into())]), text.clone())
                });
                let kept = kept.collect();
                self.sequence(kept)
            }
            _ => {
                // The order also depends on which rows gave the texts.
                let counts: Vec<_> = set.iter().map(|(guard, _)| self.indicator(*guard)).collect();
                let numbers = counts.into_iter().chain(points).map(|number| (ValueType::Number, number));
                let texts = set.into_iter().map(|(_, value)| (value.kind, value.form));
                let arguments = [(ValueType::List, whole)].into_iter().chain(numbers).chain(texts).collect();
                self.opaque(Operation::Reorder { lowest_first, at_most }, arguments)
            }
        }
    }
}
