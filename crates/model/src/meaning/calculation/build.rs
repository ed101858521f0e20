//! Builds a [`Vocabulary`]: compiles its formulas and tables, and puts the calculated fields in order.

use std::collections::{BTreeSet, HashMap, HashSet};

use messages::{Message, msg};

use super::compile::problem;
use super::{CompiledRow, CompiledTable, Formula, Origin, Settings, Table, TableId, TableMatch, Take, ValueType};
use crate::meaning::problem::{check_id, quoted};
use crate::meaning::vocabulary::Calculations;
use crate::meaning::{Field, FieldId, FieldType, Lists, Part, Problem, Vocabulary};

impl Vocabulary {
    /// For a document that has no tables.
    pub fn new(fields: &[Field], lists: &Lists, problems: &mut Vec<Problem>) -> Self {
        Self::with_tables(fields, lists, &[], problems)
    }

    /// Adds to `problems` what is wrong with the declarations. It leaves out the fields and rows concerned, except
    /// that a field whose calculation has a problem stays as [`Origin::Unfinished`].
    pub fn with_tables(fields: &[Field], lists: &Lists, tables: &[Table], problems: &mut Vec<Problem>) -> Self {
        let mut vocabulary = Self::declaring(fields, lists, problems);
        if vocabulary.has_calculations() || !tables.is_empty() {
            let (origins, calculations) = Builder { vocabulary: &vocabulary, problems }.build(tables);
            vocabulary.calculate_with(origins, calculations);
        }
        vocabulary
    }
}

struct Builder<'a> {
    vocabulary: &'a Vocabulary,
    problems: &'a mut Vec<Problem>,
}

impl Builder<'_> {
    fn build(mut self, tables: &[Table]) -> (Vec<Origin>, Calculations) {
        let mut ids = HashSet::new();
        let tables =
            tables.iter().filter(|it| check_id(&it.id, &mut ids, &Part::Table(it.id.clone()), self.problems).is_some());
        let tables = Vec::from_iter(tables);
        let by_id =
            HashMap::from_iter(tables.iter().enumerate().map(|(index, it)| (&*it.id, (TableId(index), it.mode))));

        let vocabulary = self.vocabulary;
        let mut origins = Vec::from_iter(vocabulary.fields().map(|(id, _)| self.origin(id, &by_id)));
        let mut tables = Vec::from_iter(tables.into_iter().map(|table| self.table(table)));
        let reads = self.reads(&origins, &tables);
        let sorted = in_dependency_order(&reads, |node| matches!(origins.get(node), Some(Origin::Unfinished)));
        self.report_circles(&reads, &sorted);

        // What could not be put in order has a problem, or rests on something that has one.
        let mut is_usable = vec![false; reads.len()];
        sorted.iter().for_each(|&node| is_usable[node] = true);
        for (index, origin) in origins.iter_mut().enumerate() {
            match origin {
                _ if !is_usable[index] => *origin = Origin::Unfinished,
                Origin::Table(table) => tables[table.0].fields.push(FieldId(index)),
                _ => {}
            }
        }
        for (table, usable) in tables.iter_mut().zip(&is_usable[origins.len()..]) {
            table.rows.retain(|_| *usable);
            let settings = table.rows.iter_mut().map(|row| &mut row.set).chain([&mut table.otherwise]);
            settings.for_each(|set| set.retain(|(id, _)| is_usable[id.0]));
        }
        let order = sorted.into_iter().filter(|&node| node < origins.len()).map(FieldId);
        let order = order.filter(|&id| vocabulary.is_calculated(id)).collect();
        (origins, Calculations { tables, order, reads })
    }

    fn origin(&mut self, id: FieldId, tables: &HashMap<&str, (TableId, TableMatch)>) -> Origin {
        let field = &self.vocabulary[id].source;
        let part = Part::Field(field.path.clone());
        let origin = match (&field.formula, &field.table) {
            (Some(term), _) => {
                let compiled = self.vocabulary.compile_term(term, ValueType::of(field.kind));
                compiled.map(|(formula, _)| Origin::Formula(formula)).map_err(|cause| problem(term, &part, cause))
            }
            (None, Some(name)) => {
                let table = tables.get(name.as_str()).ok_or_else(|| msg!("no-such-table", id = quoted(name)));
                let checked = table.and_then(|&(table, mode)| self.check_member(field, mode).map(|()| table));
                checked.map(Origin::Table).map_err(|cause| Problem::new(part, cause))
            }
            (None, None) => Ok(self.vocabulary.origin(id).clone()),
        };
        origin.map_err(|problem| self.problems.push(problem)).unwrap_or(Origin::Unfinished)
    }

    /// Whether a table that matches in this way can give the value of `field`.
    fn check_member(&self, field: &Field, mode: TableMatch) -> Result<(), Message> {
        if mode == TableMatch::First {
            return field.table_option().map_or(Ok(()), |option| Err(msg!("table-option-needs-all", option = option)));
        }
        let is_sibling_number = |path: &str| {
            let by = self.vocabulary.id(path).map(|id| &self.vocabulary[id].source);
            by.is_some_and(|by| by.table == field.table && by.kind.family() == FieldType::Number)
        };
        match (field.take, &field.order) {
            _ if !matches!(field.kind.family(), FieldType::Number | FieldType::List) => {
                Err(msg!("table-all-wrong-type"))
            }
            (Some(take), _) if !Take::IN_TABLES.contains(&take) => Err(msg!("table-wrong-take", take = take.name())),
            (_, Some(order)) if !is_sibling_number(&order.by) => Err(msg!("table-bad-order", path = quoted(&order.by))),
            _ => Ok(()),
        }
    }

    fn table(&mut self, table: &Table) -> CompiledTable {
        let mut ids = HashSet::new();
        let rows = table.rules.iter().zip(1..).filter_map(|(row, number)| {
            let part = Part::Row { table: table.id.clone(), id: row.id.clone() };
            let id = check_id(&row.id, &mut ids, &part, self.problems);
            let when = self.vocabulary.compile_within(&row.when, &[], &part, self.problems);
            let set = self.settings(table, &row.set, &part);
            id.and(Some(CompiledRow { source: row.clone(), number, when: when?, set: set? }))
        });
        let rows = rows.collect();
        let otherwise = self.settings(table, &table.otherwise, &Part::Table(table.id.clone())).unwrap_or_default();
        CompiledTable { source: table.clone(), fields: Vec::new(), rows, otherwise }
    }

    fn settings(&mut self, table: &Table, set: &Settings, part: &Part) -> Option<Vec<(FieldId, Formula)>> {
        let vocabulary = self.vocabulary;
        let compile = |path: &str, term| {
            let id = vocabulary.declared(path)?;
            let field = &vocabulary[id].source;
            if field.table.as_ref() != Some(&table.id) {
                return Err(msg!("table-foreign-field", field = vocabulary.named(id)));
            }
            let compiled = match (table.mode, field.kind) {
                (TableMatch::All, FieldType::List) => {
                    vocabulary.compile_term_as(term, &[ValueType::Text, ValueType::List])
                }
                (_, kind) => vocabulary.compile_term_as(term, ValueType::of(kind).as_slice()),
            };
            Ok((id, compiled.map_err(|cause| msg!("in-setting", field = vocabulary.named(id), cause = cause))?))
        };
        let mut report = |term, cause| self.problems.push(problem(term, part, cause));
        let compiled = set.iter().map(|(path, term)| compile(path, term).map_err(|cause| report(term, cause)).ok());
        // Every term is visited, so that each reports its own problem.
        compiled.collect::<Vec<_>>().into_iter().collect()
    }

    /// What each node reads directly. The nodes are the fields, and after them the tables.
    fn reads(&self, origins: &[Origin], tables: &[CompiledTable]) -> Vec<Vec<usize>> {
        let mut reads = vec![BTreeSet::new(); origins.len() + tables.len()];
        for ((id, field), origin) in self.vocabulary.fields().zip(origins) {
            match origin {
                Origin::Formula(formula) => reads[id.0].extend(formula.fields().into_iter().map(|read| read.0)),
                Origin::Table(table) => {
                    let by = field.source.order.as_ref().and_then(|order| self.vocabulary.id(&order.by));
                    reads[id.0].extend(by.map(|by| by.0).into_iter().chain([origins.len() + table.0]));
                }
                Origin::Item(items) => _ = reads[id.0].insert(items.0),
                Origin::Request | Origin::Unfinished => {}
            }
        }
        for (index, table) in tables.iter().enumerate() {
            reads[origins.len() + index].extend(table.tested().map(|read| read.0));
            for (id, formula) in table.settings() {
                reads[id.0].extend(formula.fields().into_iter().map(|read| read.0));
            }
        }
        reads.into_iter().map(Vec::from_iter).collect()
    }

    /// Reports the fields of each circle that it finds among the nodes that could not be `sorted`.
    fn report_circles(&mut self, reads: &[Vec<usize>], sorted: &[usize]) {
        if sorted.len() == reads.len() {
            return;
        }
        let mut is_clear = vec![false; reads.len()];
        in_dependency_order(reads, |_| false).into_iter().for_each(|node| is_clear[node] = true);
        let fields = self.vocabulary.fields().count();
        let mut is_visited = is_clear.clone();
        for start in 0..fields {
            let mut trail = Vec::new();
            let mut node = start;
            while !std::mem::replace(&mut is_visited[node], true) {
                trail.push(node);
                node = reads[node].iter().copied().find(|&read| !is_clear[read]).unwrap_or(node);
            }
            let circle = trail.into_iter().skip_while(|&visited| visited != node).filter(|&node| node < fields);
            let circle = Vec::from_iter(circle.map(FieldId));
            for (&id, &next) in circle.iter().zip(circle.iter().cycle().skip(1)) {
                let cause = if id == next {
                    msg!("field-reads-itself")
                } else {
                    msg!("field-in-circle", other = self.vocabulary.named(next))
                };
                self.problems.push(Problem::new(Part::Field(self.vocabulary[id].path().into()), cause));
            }
        }
    }
}

/// The nodes, each after all that it reads. It leaves out those that rest on a circle or on an `excluded` node.
fn in_dependency_order(reads: &[Vec<usize>], excluded: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut readers = vec![Vec::new(); reads.len()];
    for (reader, read) in reads.iter().enumerate() {
        read.iter().for_each(|&read| readers[read].push(reader));
    }
    let mut waiting =
        Vec::from_iter(reads.iter().enumerate().map(|(node, read)| read.len() + usize::from(excluded(node))));
    let mut sorted = Vec::from_iter((0..reads.len()).filter(|&node| waiting[node] == 0));
    let mut done = 0;
    while let Some(&node) = sorted.get(done) {
        for &reader in &readers[node] {
            waiting[reader] -= 1;
            sorted.extend((waiting[reader] == 0).then_some(reader));
        }
        done += 1;
    }
    sorted
}
