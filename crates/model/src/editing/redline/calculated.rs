//! Calculated values in two versions: formulas, scorecards and lookup tables.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use messages::{Language, Message};

use super::align::{align, pairs, written};
use super::{Mark, Pair};
use crate::meaning::{Field, Policy, Row, Table, Term};
use crate::sentence;

#[derive(Clone, Debug, PartialEq)]
pub enum ValueChange {
    /// A field that has a formula on one side at least.
    Formula(Box<Pair<Field>>),
    Table(Box<TableChange>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TableChange {
    pub table: Pair<Table>,
    /// Those that it gives their values, on one side at least.
    pub fields: Vec<Pair<Field>>,
    pub rows: Vec<RowChange>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RowChange {
    pub row: Pair<Arc<Row>>,
    pub number: Pair<usize>,
    /// As with a rule, another id alone is no edit.
    pub mark: Mark,
    pub moved: bool,
}

impl RowChange {
    pub fn is_changed(&self) -> bool {
        self.moved || self.mark != Mark::Same
    }
}

impl TableChange {
    fn new(table: Pair<Table>, fields: &[Pair<Field>]) -> Self {
        let id = table.as_ref().latest().map(|table| &table.id);
        let is_its = |field: &&Pair<Field>| field.before.iter().chain(&field.after).any(|it| it.table.as_ref() == id);
        let (old, new) = table.as_ref().map(|table| &table.rules[..]).sides();
        let meaning = |row: &Arc<Row>| written(&(row.when.normalized(), &row.set));
        let change = |(places, moved): (Pair<usize>, bool)| {
            let row = places.pick(old, new);
            let when = row.as_ref().map(|row| &row.when).unless_equivalent();
            let mark = row.as_ref().map(|row| (&row.name, &row.set)).zip(when).mark();
            RowChange { row, number: places.map(|place| place + 1), mark, moved }
        };
        let rows = align(old, new, &[&written, &meaning, &|row| Some(row.id.clone())]).into_iter().map(change);
        Self { fields: fields.iter().filter(is_its).cloned().collect(), rows: rows.collect(), table }
    }

    fn mark(&self) -> Mark {
        let has_edited_parts =
            self.rows.iter().any(RowChange::is_changed) || self.fields.iter().any(|field| field.mark() != Mark::Same);
        match self.table.as_ref().map(|table| (&table.name, &table.mode, &table.otherwise)).mark() {
            Mark::Same if has_edited_parts => Mark::Edited,
            mark => mark,
        }
    }
}

impl ValueChange {
    pub fn mark(&self) -> Mark {
        match self {
            Self::Formula(field) => field.mark(),
            Self::Table(change) => change.mark(),
        }
    }

    pub fn name(&self, fields: Pair<&[Field]>) -> Pair<Message> {
        match self {
            Self::Formula(field) => Pair::as_ref(field).map(sentence::field_label),
            Self::Table(change) => {
                change.table.as_ref().zip(fields).map(|(it, fields)| sentence::table_name(it, fields))
            }
        }
    }

    /// Whether the conditions that test it say all there is to it, so that it needs no card.
    pub fn is_spelled_out(&self) -> bool {
        let Self::Formula(field) = self else { return false };
        let is_bare =
            |field: &Field| *field == Field { formula: field.formula.clone(), ..Field::new(&field.path, field.kind) };
        field.mark() != Mark::Edited && Pair::as_ref(field).latest().is_some_and(|it| it.is_inline() && is_bare(it))
    }

    /// The fields that it calculates.
    pub fn fields(&self) -> &[Pair<Field>] {
        match self {
            Self::Formula(field) => std::slice::from_ref(field),
            Self::Table(change) => &change.fields,
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.fields().iter().filter_map(|field| Some(field.as_ref().latest()?.path.as_str()))
    }

    /// Whether a condition anywhere in its newer version uses the list.
    pub fn uses_list(&self, name: &str) -> bool {
        let uses = |term: &Term| term_uses_list(term, name);
        match self {
            Self::Formula(field) => field.after.iter().flat_map(|field| &field.formula).any(uses),
            Self::Table(change) => change.table.after.iter().any(|table| {
                table.otherwise.values().any(uses) || table.rules.iter().any(|row| row_uses_list(row, name))
            }),
        }
    }
}

pub fn row_uses_list(row: &Row, name: &str) -> bool {
    row.when.uses_list(name) || row.set.values().any(|term| term_uses_list(term, name))
}

pub fn term_uses_list(term: &Term, name: &str) -> bool {
    term.walk().into_iter().flat_map(Term::conditions).any(|condition| condition.uses_list(name))
}

/// Every calculated value of either side, in the order of their fields. A table without a field comes last.
pub(super) fn value_changes(policy: Pair<&Policy>, fields: &[Pair<Field>]) -> Vec<ValueChange> {
    let (old, new) = policy.map(|policy| &policy.tables[..]).sides();
    let tables = pairs(old, new, &[&|table| Some(table.id.clone())]).into_iter();
    let tables = tables.map(|table| ValueChange::Table(Box::new(TableChange::new(table, fields))));
    let has_formula = |field: &&Pair<Field>| field.before.iter().chain(&field.after).any(|it| it.formula.is_some());
    let formulas = fields.iter().filter(has_formula).map(|field| ValueChange::Formula(Box::new(field.clone())));
    let places: HashMap<_, _> =
        fields.iter().flat_map(|field| field.as_ref().latest()).map(|it| &*it.path).zip(0..).collect();
    let mut values = Vec::from_iter(formulas.chain(tables));
    values.sort_by_cached_key(|value| value.paths().next().map_or(usize::MAX, |path| places[path]));
    values
}

/// Two terms in words, which differ if the terms do. Two fields may share a label, and are then called by their paths.
pub fn terms(term: Pair<&Term>, fields: Pair<&[Field]>) -> Pair<Message> {
    let is_edited = term.mark() == Mark::Edited;
    let tells_apart = |said: &Pair<Message>| {
        let differs = |language: Language| said.as_ref().map(|side| side.render(language)).mark() != Mark::Same;
        !is_edited || Language::ALL.into_iter().all(differs)
    };
    let by_labels = term.zip(fields.whole()).map(|(term, fields)| sentence::term(term, fields));
    let said = Some(by_labels).filter(tells_apart);
    let said = said.or_else(|| Some(term.map(|term| sentence::term(term, &[]))).filter(tells_apart));
    said.unwrap_or_else(|| term.and_then(written).map(Message::verbatim))
}

/// The names that either side has a term for, each with its terms.
pub fn named_terms(sides: Pair<&BTreeMap<String, Term>>) -> impl Iterator<Item = (&str, Pair<&Term>)> {
    let names: BTreeSet<_> = sides.before.into_iter().chain(sides.after).flat_map(|side| side.keys()).collect();
    names.into_iter().map(move |name| (name.as_str(), sides.and_then(|side| side.get(name))))
}
