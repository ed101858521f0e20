//! Tables. One rule finds the rows that count and holds what they set, and each field takes its value from that.

use std::collections::{BTreeSet, HashMap, HashSet};

use model::sentence::exported;
use model::{CompiledRow, CompiledTable, FieldId, FieldType, Formula, Origin, TableId, TableMatch, Take, Vocabulary};

use super::body::Body;
use super::chain::{MAX_CHAIN, link_to, links, runs};
use super::labels::labels;
use super::symbols::{Subject, Symbols};
use super::{condition, syntax, term};

pub struct Tables<'a> {
    vocabulary: &'a Vocabulary,
    /// For each table, the fields that its conditions and terms read.
    reads: Vec<BTreeSet<FieldId>>,
    /// What [`Self::stands_apart`] has found.
    apart: HashMap<FieldId, bool>,
}

/// What one rule holds of a table.
struct Columns<'a> {
    table: &'a CompiledTable,
    fields: BTreeSet<FieldId>,
}

impl<'a> Tables<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Self {
        let reads = |table: &CompiledTable| {
            table.tested().chain(table.settings().flat_map(|(_, formula)| formula.fields())).collect()
        };
        Self { vocabulary, reads: vocabulary.tables().iter().map(reads).collect(), apart: HashMap::new() }
    }

    /// The term that gives what `table` has for its field `id`.
    pub fn term(&mut self, table: TableId, id: FieldId, body: &mut Body) -> String {
        let field = &self.vocabulary[id].source;
        let rows = body.symbols.refer(Subject::Table(table, self.stands_apart(table, id).then_some(id)));
        let path = syntax::string(&field.path);
        let term = match (self.vocabulary.tables()[table.0].source.mode, &field.order) {
            (TableMatch::First, _) => body.call("cell", [rows, path]),
            (TableMatch::All, Some(order)) => {
                let first = if order.lowest_first { "lowest" } else { "highest" };
                body.call("ranked", [rows, path, syntax::string(&order.by), syntax::string(first)])
            }
            (TableMatch::All, None) => {
                let take = if field.kind == FieldType::List { Take::List } else { field.take.unwrap_or(Take::Sum) };
                body.call("column", [rows, path, syntax::string(take.name())])
            }
        };
        match field.at_most {
            Some(most) => body.call("at_most_of", [term, most.to_string()]),
            None => term,
        }
    }

    /// The rule for the field `only`, or else for all the fields that do not stand apart.
    pub fn rule(&mut self, name: &str, id: TableId, only: Option<FieldId>, symbols: &mut Symbols) -> String {
        let table = &self.vocabulary.tables()[id.0];
        let fields = match only {
            Some(field) => self.with_points(field),
            None => table.fields.iter().copied().filter(|&field| !self.stands_apart(id, field)).collect(),
        };
        let columns = Columns { table, fields };
        let title = table.source.name.as_deref().unwrap_or(&table.source.id);
        match table.source.mode {
            TableMatch::First => {
                let about = syntax::comment(&format!("Table {title}: the first row that is not false"));
                format!("{about}\n{}", columns.first_row(name, symbols))
            }
            TableMatch::All => {
                syntax::comment(&format!("Table {title}: all the rows that are true"))
                    + &columns.all_rows(name, symbols)
            }
        }
    }

    /// A field, and the one by which it is ordered.
    fn with_points(&self, field: FieldId) -> BTreeSet<FieldId> {
        let by = self.vocabulary[field].source.order.as_ref().and_then(|order| self.vocabulary.id(&order.by));
        std::iter::once(field).chain(by).collect()
    }

    /// A term may rest on another field of its own table, but Rego refuses a rule that refers to itself. Such a field
    /// gets a copy of the table to itself.
    fn stands_apart(&mut self, table: TableId, field: FieldId) -> bool {
        if let Some(&known) = self.apart.get(&field) {
            return known;
        }
        let compiled = &self.vocabulary.tables()[table.0];
        let own = self.with_points(field);
        let terms = compiled.settings().filter(|(id, _)| own.contains(id));
        let apart =
            compiled.fields.len() > 1 && self.reaches(terms.flat_map(|(_, term)| term.fields()).collect(), table);
        self.apart.insert(field, apart);
        apart
    }

    /// Whether the rules of the fields in `waiting` would refer to that of `table`, if no field stood apart.
    fn reaches(&self, mut waiting: Vec<FieldId>, table: TableId) -> bool {
        let mut seen = HashSet::new();
        while let Some(id) = waiting.pop() {
            match self.vocabulary.origin(id) {
                _ if !seen.insert(id) => {}
                Origin::Table(found) if *found == table => return true,
                Origin::Table(other) => waiting.extend(&self.reads[other.0]),
                Origin::Formula(formula) => waiting.extend(formula.fields()),
                _ => {}
            }
        }
        false
    }
}

impl Columns<'_> {
    fn first_row(&self, name: &str, symbols: &mut Symbols) -> String {
        let rows = &self.table.rows;
        let mut links = links(name);
        let mut chain = if rows.len() <= MAX_CHAIN {
            self.chain(rows, &mut links, symbols)
        } else {
            let each = runs(rows, |row| &row.source.id).into_iter().zip(&mut links).map(|(run, link)| {
                let write = |name: &str, symbols: &mut Symbols| self.run(name, run, symbols);
                link_to(link, &symbols.define("rows_from", &run[0].source.id, write))
            });
            each.collect()
        };
        let last = Body::new(symbols).define(links.next().unwrap_or(name), "row", |body| {
            let settings = self.settings(&self.table.otherwise, body);
            body.call("first_row", ["[]".into(), settings])
        });
        chain.push(format!("# Otherwise\n{last}"));
        chain.join("\n")
    }

    fn run(&self, name: &str, rows: &[CompiledRow], symbols: &mut Symbols) -> String {
        self.chain(rows, links(name), symbols).join("\n")
    }

    fn chain<'n>(
        &self,
        rows: &[CompiledRow],
        links: impl Iterator<Item = &'n str>,
        symbols: &mut Symbols,
    ) -> Vec<String> {
        let each = rows.iter().zip(links).map(|(row, link)| {
            let about = describe(row, symbols.vocabulary);
            let mut body = Body::new(symbols);
            let maybe_unknown = body.require(&row.when).join(", ");
            let settings = self.settings(&row.set, &mut body);
            body.statements.push(format!("settings := {settings}"));
            let head = format!("{link} := {}([{maybe_unknown}], settings)", body.symbols.calc("first_row"));
            about + &syntax::rule(&head, &body.statements)
        });
        each.collect()
    }

    fn all_rows(&self, name: &str, symbols: &mut Symbols) -> String {
        let size = |row: &CompiledRow| {
            condition::size(&row.when) + row.set.iter().map(|(_, formula)| term::size(formula)).sum::<usize>()
        };
        Body::new(symbols).define(name, "counted", |body| {
            let rows = body.array(&self.table.rows, size, |body, row| {
                let arguments = [self.settings(&row.set, body), body.truth(&row.when)];
                describe(row, body.symbols.vocabulary) + &body.call("row", arguments)
            });
            let otherwise = self.settings(&self.table.otherwise, body);
            body.call("all_rows", [rows, otherwise])
        })
    }

    fn settings(&self, set: &[(FieldId, Formula)], body: &mut Body) -> String {
        let vocabulary = body.symbols.vocabulary;
        let held = set.iter().filter(|(id, _)| self.fields.contains(id));
        syntax::object(Vec::from_iter(held.map(|(id, formula)| (vocabulary[*id].path(), body.term(formula)))))
    }
}

fn describe(row: &CompiledRow, vocabulary: &Vocabulary) -> String {
    let condition = exported::condition(&row.source.when, &labels(vocabulary, row.when.fields()));
    let description = if row.when.fields().is_empty() { String::new() } else { format!("When {condition}") };
    syntax::comment(row.source.name.as_deref().unwrap_or_default()) + &syntax::comment(&description)
}
