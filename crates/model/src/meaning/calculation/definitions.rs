//! What rests on what among the fields of a document. It works on drafts too, circles included.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use serde_json::Value;

use super::{Table, Term};
use crate::meaning::{Condition, Field, Lists, Operand};

#[derive(Clone, Copy, Debug)]
pub struct Definitions<'a> {
    pub fields: &'a [Field],
    pub tables: &'a [Table],
}

/// Fields with everything that they need, so that another document can take them as they are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SharedDefinitions {
    pub fields: Vec<Field>,
    pub tables: Vec<Table>,
}

/// A table is a node of its own, so that the reads of its conditions are listed once for all its fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Node<'a> {
    Field(&'a str),
    Table(&'a str),
}

impl<'a> Definitions<'a> {
    pub fn table_of(&self, field: &Field) -> Option<&'a Table> {
        self.tables.iter().find(|table| Some(&table.id) == field.table.as_ref())
    }

    /// The paths that the field at `path` reads directly.
    pub fn reads(&self, path: &str) -> BTreeSet<&'a str> {
        let Some(field) = self.fields.iter().find(|field| field.path == path) else { return BTreeSet::new() };
        let table = self.table_of(field);
        let set = table.into_iter().flat_map(Table::settings).filter_map(|set| set.get(path));
        let tested = table.into_iter().flat_map(|table| &table.rules).flat_map(|row| row.when.paths());
        let order = field.order.iter().map(|order| order.by.as_str());
        field.formula.iter().chain(set).flat_map(Term::paths).chain(tested).chain(order).collect()
    }

    /// `paths`, and all that they rest on.
    pub fn needed<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> BTreeSet<String> {
        reachable(self.edges(), paths)
    }

    /// The values of the request that `paths` rest on.
    pub fn inputs<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> BTreeSet<String> {
        let mut needed = self.needed(paths);
        for field in self.fields.iter().filter(|field| field.is_calculated()) {
            needed.remove(&field.path);
        }
        needed
    }

    /// The calculated fields that rest on the field at `path`.
    pub fn dependents(&self, path: &str) -> BTreeSet<String> {
        let mut found = self.resting_on([path]);
        found.remove(path);
        found
    }

    /// `paths`, and the calculated fields that rest on any of them.
    pub fn resting_on<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> BTreeSet<String> {
        reachable(self.edges().into_iter().map(|(reader, read)| (read, reader)), paths)
    }

    /// The field at `path` and all that it needs. A table comes with all its fields, and named lists are written out.
    pub fn extract(&self, path: &str, lists: &Lists) -> SharedDefinitions {
        let members =
            self.fields.iter().filter_map(|it| Some((Node::Table(it.table.as_ref()?), Node::Field(&it.path))));
        let needed = reachable(self.edges().into_iter().chain(members), [path]);
        let mut fields = Vec::from_iter(self.fields.iter().filter(|field| needed.contains(&field.path)).cloned());
        let is_used = |table: &&Table| fields.iter().any(|field| field.table.as_ref() == Some(&table.id));
        let mut tables = Vec::from_iter(self.tables.iter().filter(is_used).cloned());

        let mut terms = Vec::from_iter(fields.iter_mut().filter_map(|field| field.formula.as_mut()));
        for table in &mut tables {
            terms.extend(table.otherwise.values_mut());
            for row in table.rules.iter_mut().map(Arc::make_mut) {
                write_out_lists(&mut row.when, lists);
                terms.extend(row.set.values_mut());
            }
        }
        terms.into_iter().flat_map(Term::conditions_mut).for_each(|condition| write_out_lists(condition, lists));
        SharedDefinitions { fields, tables }
    }

    /// Pairs of a reader and what it reads.
    fn edges(&self) -> Vec<(Node<'a>, Node<'a>)> {
        let mut edges = Vec::new();
        let mut add = |reader, read: Vec<&'a str>| edges.extend(read.into_iter().map(|it| (reader, Node::Field(it))));
        for field in self.fields {
            let order = field.order.iter().map(|order| order.by.as_str());
            add(Node::Field(&field.path), field.formula.iter().flat_map(Term::paths).chain(order).collect());
        }
        for table in self.tables {
            add(Node::Table(&table.id), table.rules.iter().flat_map(|row| row.when.paths()).collect());
            table.settings().flatten().for_each(|(path, term)| add(Node::Field(path), term.paths()));
        }
        edges
            .extend(self.fields.iter().filter_map(|it| Some((Node::Field(&it.path), Node::Table(it.table.as_ref()?)))));
        edges
    }
}

fn reachable<'a, 'p>(
    edges: impl IntoIterator<Item = (Node<'a>, Node<'a>)>,
    paths: impl IntoIterator<Item = &'p str>,
) -> BTreeSet<String> {
    let mut next: HashMap<Node, Vec<Node>> = HashMap::new();
    for (from, to) in edges {
        next.entry(from).or_default().push(to);
    }
    let mut found = BTreeSet::new();
    let mut pending = Vec::from_iter(paths.into_iter().map(Node::Field));
    while let Some(node) = pending.pop() {
        pending.extend(next.remove(&node).unwrap_or_default());
        if let Node::Field(path) = node {
            found.insert(path);
        }
    }
    found.into_iter().map(String::from).collect()
}

fn write_out_lists(condition: &mut Condition, lists: &Lists) {
    if let Condition::Test(test) = condition
        && let Some(Operand::List(name)) = &test.operand
        && let Some(entries) = lists.get(name)
    {
        test.operand = Some(Operand::Value(Value::from(entries.to_vec())));
    }
    condition.parts_mut().iter_mut().for_each(|part| write_out_lists(part, lists));
}
