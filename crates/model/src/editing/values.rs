//! Edits to calculated values: formulas, scorecards and lookup tables.

use std::collections::HashSet;
use std::sync::Arc;

use messages::{Language, Message, msg};

use super::naming::{field_path, fresh_identifier, identifier};
use super::shared::{Editable, put};
use super::{Edit, formula, fresh_name};
use crate::meaning::{
    Condition, Field, FieldType, NumberFormat, Order, Part, Policy, Row, Table, TableMatch, Take, Term, TimeUnit,
};

/// What one card of the values shows. An inline field has no card.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ValueCard {
    /// By its field's path.
    Formula(String),
    Table(String),
}

impl ValueCard {
    pub fn part(&self) -> Part {
        match self {
            Self::Formula(path) => Part::Field(path.clone()),
            Self::Table(id) => Part::Table(id.clone()),
        }
    }
}

/// What a new value starts as.
#[derive(Clone, Debug, PartialEq)]
pub enum NewValue {
    Formula(Term),
    Scorecard,
    LookupTable,
}

/// The fields of a table that reads as a scorecard.
#[derive(Clone, Debug, PartialEq)]
pub struct Scorecard {
    pub score: Field,
    pub reasons: Option<Field>,
}

impl Field {
    /// The same field, as if requests carried its value.
    pub fn as_given(&self) -> Self {
        Self { formula: None, table: None, take: None, order: None, at_most: None, ..self.clone() }
    }
}

impl Table {
    /// Its score and its reasons, if it sums one number and has at most one list besides.
    pub fn scorecard(&self, fields: &[Field]) -> Option<Scorecard> {
        let own = fields.iter().filter(|field| field.table.as_ref() == Some(&self.id));
        let (lists, others): (Vec<_>, Vec<_>) = own.partition(|field| field.kind == FieldType::List);
        let ([score], [] | [_]) = (&others[..], &lists[..]) else { return None };
        let adds_up = self.mode == TableMatch::All && score.take.is_none_or(|take| take == Take::Sum);
        adds_up.then(|| Scorecard { score: (*score).clone(), reasons: lists.first().copied().cloned() })
    }

    pub fn is_scorecard(&self, fields: &[Field]) -> bool {
        self.scorecard(fields).is_some()
    }

    fn sets(&self, path: &str) -> bool {
        self.settings().any(|set| set.contains_key(path))
    }
}

impl Policy {
    /// The cards of its values, in the order of their fields. A table without a field comes last.
    pub fn values(&self) -> Vec<ValueCard> {
        let cards = self.fields.iter().filter_map(|field| match &field.table {
            Some(id) if self.table(id).is_some() => Some(ValueCard::Table(id.clone())),
            _ => (field.is_calculated() && !field.is_inline()).then(|| ValueCard::Formula(field.path.clone())),
        });
        let mut seen = HashSet::new();
        let tables = self.tables.iter().map(|table| ValueCard::Table(table.id.clone()));
        cards.chain(tables).filter(|card| seen.insert(card.clone())).collect()
    }

    /// A field that is not yet declared, with a label and a path that neither this policy nor `offered` has.
    pub fn fresh_field(&self, label: &str, kind: FieldType, offered: &[Field]) -> Field {
        let taken = [&self.fields[..], offered].concat();
        let label = fresh_name(label, |label| taken.iter().any(|field| field.label().eq_ignore_ascii_case(label)));
        Field { label: Some(label.clone()), ..Field::new(calculated_path(&label, &taken), kind) }
    }

    /// The edit that adds a value, and its card. `offered` has the fields that a formula reads.
    pub fn add_value(&self, new: NewValue, label: &str, offered: &[Field]) -> (Edit, ValueCard) {
        let field = self.fresh_field(label, FieldType::Number, offered);
        let id = fresh_identifier(&field.path, |id| self.table(id).is_some());
        let table = |mode| {
            let rules = vec![Arc::new(Row { id: "row-1".into(), ..Row::default() })];
            Table { id: id.clone(), name: field.label.clone(), mode, rules, otherwise: Default::default() }
        };
        let result = Field { table: Some(id.clone()), ..field.clone() };
        let (table, fields) = match new {
            NewValue::Formula(term) => {
                let paths = term.paths();
                let mut fields = Vec::from_iter(offered.iter().filter(|it| paths.contains(&it.path.as_str())).cloned());
                fields.push(Field { formula: Some(Term::Blank), ..field.clone() });
                let set = Edit::SetFormula { path: field.path.clone(), term };
                return (Edit::Many(vec![Edit::UseFields(fields), set]), ValueCard::Formula(field.path));
            }
            NewValue::Scorecard => {
                let reasons = self.fresh_field(&reasons_of(field.label()).text(), FieldType::List, offered);
                let order = Some(Order { by: field.path.clone(), lowest_first: false });
                (table(TableMatch::All), vec![result, Field { table: Some(id.clone()), order, ..reasons }])
            }
            NewValue::LookupTable => (table(TableMatch::First), vec![result]),
        };
        let edits = [Edit::PutTable(table)].into_iter().chain(fields.into_iter().map(Edit::PutField));
        (Edit::Many(edits.collect()), ValueCard::Table(id))
    }

    /// The edit that names a card. The fields that were named after it follow.
    pub fn name_value(&self, card: &ValueCard, name: &str) -> Edit {
        let labelled = |field: &Field, label: String| Edit::PutField(Field { label: Some(label), ..field.clone() });
        let id = match card {
            ValueCard::Formula(path) => {
                return Edit::Many(Vec::from_iter(self.field(path).map(|field| labelled(field, name.into()))));
            }
            ValueCard::Table(id) => id,
        };
        let Some(table) = self.table(id) else { return Edit::Many(Vec::new()) };
        let old = table.name.as_deref().unwrap_or_default();
        let score = table.scorecard(&self.fields).map(|scorecard| scorecard.score).filter(|_| table.name.is_none());
        let follow = |field: &Field| match field.label() {
            label if label == old || Some(field) == score.as_ref() => Some(labelled(field, name.into())),
            label if Language::ALL.iter().any(|&language| reasons_of(old).render(language) == label) => {
                Some(labelled(field, reasons_of(name).text()))
            }
            _ => None,
        };
        let named = Edit::PutTable(Table { name: Some(name.into()), ..table.clone() });
        Edit::Many(self.table_fields(id).filter_map(follow).chain([named]).collect())
    }

    /// The edit that makes the paths of a card's fields follow their labels, as programs see those in answers and in
    /// Rego. A path that `kept` has stays: it is published or shared.
    pub fn match_paths_to_labels(&self, card: &ValueCard, kept: &[Field]) -> Edit {
        let rename = |field: &Field| {
            let others = self.fields.iter().filter(|other| other.path != field.path);
            let to = calculated_path(field.label(), &Vec::from_iter(others.chain(kept).cloned()));
            Edit::RenameField { from: field.path.clone(), to }
        };
        let is_free = |field: &&Field| Field::find(kept, &field.path).is_none();
        Edit::Many(self.card_fields(card).into_iter().filter(is_free).map(rename).collect())
    }

    pub fn card_fields(&self, card: &ValueCard) -> Vec<&Field> {
        match card {
            ValueCard::Formula(path) => Vec::from_iter(self.field(path)),
            ValueCard::Table(id) => self.table_fields(id).collect(),
        }
    }

    /// The parts outside a card that read one of its fields, and so keep it from being removed.
    pub fn readers(&self, card: &ValueCard) -> Vec<Part> {
        let own = self.card_fields(card);
        let mut paths = HashSet::<_>::from_iter(own.iter().map(|field| field.path.as_str()));
        // An inline field counts as part of whatever uses it.
        while let Some(inline) = self.fields.iter().find(|field| {
            let reads = || field.formula.iter().flat_map(Term::paths).any(|path| paths.contains(path));
            field.is_inline() && !paths.contains(field.path.as_str()) && reads()
        }) {
            paths.insert(&inline.path);
        }
        let reads = |read: &mut dyn Iterator<Item = &str>| read.filter(|path| paths.contains(path)).count() > 0;
        let is_reader = |other: &ValueCard| match other {
            ValueCard::Formula(path) => {
                reads(&mut self.field(path).into_iter().flat_map(|it| &it.formula).flat_map(Term::paths))
            }
            ValueCard::Table(id) => self.table(id).is_some_and(|table| {
                let terms = table.settings().flat_map(|set| set.values());
                reads(&mut table.rules.iter().flat_map(|row| row.when.paths()).chain(terms.flat_map(Term::paths)))
            }),
        };
        let values = self.values().into_iter().filter(|other| other != card && is_reader(other));
        let mut parts = Vec::from_iter(reads(&mut self.scope.paths()).then_some(Part::Scope));
        parts.extend(values.map(|other| other.part()));
        parts.extend(self.rules.iter().filter(|it| reads(&mut it.paths())).map(|rule| Part::Rule(rule.id.clone())));
        let mut otherwise = self.otherwise.iter().flat_map(|then| then.terms()).flat_map(Term::paths);
        parts.extend(reads(&mut otherwise).then_some(Part::Otherwise));
        let guarantees = self.guarantees.iter().filter(|guarantee| reads(&mut guarantee.when.paths()));
        parts.extend(guarantees.map(|guarantee| Part::Guarantee(guarantee.id.clone())));
        parts
    }

    /// Whether a row of a table gives the field a value.
    pub(super) fn sets(&self, path: &str) -> bool {
        self.tables.iter().any(|table| table.sets(path))
    }

    pub(super) fn set_formula(&mut self, path: &str, term: Term) {
        let Some(field) = self.fields.iter_mut().find(|field| field.path == path && field.formula.is_some()) else {
            return;
        };
        // A unit that came with the block follows it.
        if field.show == field.formula.as_ref().and_then(unit_of) && !matches!(term, Term::Unfinished(_)) {
            field.show = unit_of(&term);
        }
        field.formula = Some(term);
        self.retype(path);
    }

    /// Gives a field the type of its formula, and so on for the fields that rest on it.
    fn retype(&mut self, path: &str) {
        let mut waiting = vec![path.to_owned()];
        let mut seen = HashSet::new();
        while let Some(path) = waiting.pop() {
            let Some(index) = self.fields.iter().position(|field| field.path == path) else { continue };
            let old = &self.fields[index];
            let kind = old.formula.as_ref().and_then(|term| formula::result_type(term, &self.fields));
            let spells_date = matches!(&old.formula, Some(Term::Constant(value)) if value.as_str().is_some_and(|text| {
                old.kind == FieldType::Date && crate::parse_date(text).is_some()
                    || old.kind == FieldType::Datetime && crate::parse_instant(text).is_some()
            }));
            let Some(kind) = kind.filter(|kind| *kind != old.kind.family() && !spells_date) else { continue };
            self.fields[index] =
                Field { label: old.label.clone(), formula: old.formula.clone(), ..Field::new(&path, kind) };
            let reads = |field: &&Field| field.formula.iter().flat_map(Term::paths).any(|read| read == path);
            let readers = self.fields.iter().filter(reads).map(|field| field.path.clone());
            waiting.extend(readers.filter(|reader| seen.insert(reader.clone())));
        }
    }

    pub(super) fn put_table(&mut self, table: Table) {
        if table.mode == TableMatch::First {
            for field in self.fields.iter_mut().filter(|field| field.table.as_ref() == Some(&table.id)) {
                (field.take, field.order, field.at_most) = (None, None, None);
            }
        }
        put(&mut self.tables, table, |table| &table.id);
    }

    pub(super) fn remove_table(&mut self, id: &str) {
        if self.readers(&ValueCard::Table(id.into())).is_empty() {
            self.fields.retain(|field| field.table.as_deref() != Some(id));
            self.tables.retain(|table| table.id != id);
        }
    }

    /// Takes the cells of a field that is no longer declared out of the tables.
    pub(super) fn clear_cells(&mut self, path: &str) {
        for table in &mut self.tables {
            table.otherwise.remove(path);
            for row in table.rules.iter_mut().filter(|row| row.set.contains_key(path)) {
                Arc::make_mut(row).set.remove(path);
            }
        }
    }

    /// Adds the fields that it lacks, and their tables. A table whose id is taken gets another.
    pub(super) fn use_definitions(&mut self, mut fields: Vec<Field>, tables: Vec<Table>) {
        fields.retain(|field| self.field(&field.path).is_none());
        let ids = Vec::from_iter(tables.iter().map(|table| table.id.clone()));
        for mut table in tables {
            let own = Vec::from_iter(fields.iter_mut().filter(|field| field.table.as_ref() == Some(&table.id)));
            if own.is_empty() || self.table(&table.id) == Some(&table) {
                continue;
            }
            let is_taken = |id: &str| self.table(id).is_some() || id != table.id && ids.iter().any(|it| it == id);
            table.id = fresh_identifier(&table.id, is_taken);
            // A field that this policy has already keeps its own meaning.
            let is_new = |path: &String| own.iter().any(|field| field.path == *path);
            table.otherwise.retain(|path, _| is_new(path));
            for row in table.rules.iter_mut().filter(|row| !row.set.keys().all(is_new)) {
                Arc::make_mut(row).set.retain(|path, _| is_new(path));
            }
            own.into_iter().for_each(|field| field.table = Some(table.id.clone()));
            self.tables.push(table);
        }
        self.use_fields(fields);
    }

    /// As [`use_definitions`](Self::use_definitions), but its own calculated fields at those paths give way.
    pub(super) fn put_definitions(&mut self, fields: Vec<Field>, tables: Vec<Table>) {
        let order = Vec::from_iter(self.fields.iter().map(|field| field.path.clone()));
        let is_replaced = |old: &mut Field| old.is_calculated() && Field::find(&fields, &old.path).is_some();
        let replaced = Vec::from_iter(self.fields.extract_if(.., is_replaced));
        replaced.iter().for_each(|field| self.clear_cells(&field.path));
        let is_used = |fields: &[Field], id: &String| fields.iter().any(|field| field.table.as_ref() == Some(id));
        self.tables.retain(|table| is_used(&self.fields, &table.id) || !is_used(&replaced, &table.id));
        self.use_definitions(fields, tables);
        self.fields.sort_by_key(|field| order.iter().position(|path| *path == field.path).unwrap_or(usize::MAX));
    }

    /// Removes each inline field that nothing uses any more.
    pub(super) fn drop_unused_inline_fields(&mut self) {
        while self.fields.iter().any(Field::is_inline) {
            let conditions = self.all_conditions().into_iter().flat_map(Condition::paths);
            let read = HashSet::<_>::from_iter(conditions.chain(self.terms().flat_map(Term::paths)));
            let unused = self.fields.iter().filter(|field| field.is_inline() && !read.contains(field.path.as_str()));
            let unused = Vec::from_iter(unused.map(|field| field.path.clone()));
            if unused.is_empty() {
                break;
            }
            self.fields.retain(|field| !unused.contains(&field.path));
        }
    }
}

fn reasons_of(score: &str) -> Message {
    msg!("value-reasons-of", score = score)
}

/// The words after a number of days, hours and so on. They are stored, so they stay in the author's language.
fn unit_of(term: &Term) -> Option<NumberFormat> {
    let Term::Elapsed { unit, .. } = term else { return None };
    Some(NumberFormat::Unit(msg!("value-unit", unit = TimeUnit::name(*unit)).text()))
}

/// Never one of the paths that [`field_path`] knows a label for, since those are the request's.
fn calculated_path(label: &str, taken: &[Field]) -> String {
    let spelt = identifier(label).unwrap_or_else(|| "value".into());
    field_path(&format!("_{spelt}"), taken).unwrap_or(spelt)
}
