//! The rules of a policy and the rows of its tables, seen alike so that one list and one grid can edit both.
//!
//! A row appears as a rule without an outcome, whose calculated outputs are what the row sets.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Edit;
use super::rules::{move_before, place_before, replace};
use crate::meaning::{Condition, Field, Lists, Part, Policy, Row, Rule, Settings, Table, Then};

#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub policy: &'a Policy,
    /// `None` for the policy's own rules.
    pub table: Option<&'a Table>,
}

impl Policy {
    /// The rows of the table with this id, or else the rules. `None` if there is no such table.
    pub fn rows(&self, table: Option<&str>) -> Option<Rows<'_>> {
        let table = match table {
            Some(id) => Some(self.table(id)?),
            None => None,
        };
        Some(Rows { policy: self, table })
    }

    pub(super) fn edit_table(&mut self, id: &str, edit: Edit) {
        let Some(index) = self.tables.iter().position(|table| table.id == id) else { return };
        let table = &mut self.tables[index];
        match edit {
            Edit::Many(edits) => edits.into_iter().for_each(|edit| self.edit_table(id, edit)),
            Edit::InsertRules { mut rules, before, fields, .. } => {
                self.use_fields_of(&mut rules, fields);
                let table = &mut self.tables[index];
                let mut taken = HashSet::<_>::from_iter(table.rules.iter().map(|row| row.id.clone()));
                let mut fresh_ids = table.fresh_row_ids();
                for rule in &mut rules {
                    while rule.id.is_empty() || !taken.insert(rule.id.clone()) {
                        rule.id = fresh_ids.next().unwrap_or_default();
                    }
                }
                let at = place_before(&table.rules, before.as_deref(), |row| &row.id);
                table.rules.splice(at..at, rules.into_iter().map(|rule| Arc::new(rule.into())));
            }
            Edit::MoveRules { ids, before } => move_before(&mut table.rules, &ids, before.as_deref(), |row| &row.id),
            Edit::RemoveRules { ids } => {
                let ids = HashSet::<_>::from_iter(ids);
                table.rules.retain(|row| !ids.contains(&row.id));
            }
            Edit::ReplaceRules(rules) => replace(&mut table.rules, rules.into_iter().map(Row::from), |row| &row.id),
            Edit::SetOtherwise(then) => table.otherwise = then.unwrap_or_default().formulas,
            _ => {}
        }
    }
}

impl Table {
    pub(super) fn fresh_row_ids(&self) -> impl Iterator<Item = String> + use<> {
        let numbers = self.rules.iter().filter_map(|row| row.id.strip_prefix("row-")?.parse::<u32>().ok());
        (u64::from(numbers.max().unwrap_or(0)) + 1..).map(|number| format!("row-{number}"))
    }
}

impl<'a> Rows<'a> {
    /// The id and the condition of each, in order.
    pub fn iter(self) -> impl Iterator<Item = (&'a String, &'a Condition)> + Clone {
        let rules = if self.table.is_none() { &self.policy.rules[..] } else { &[] };
        let rows = self.table.into_iter().flat_map(|table| &table.rules);
        rules.iter().map(|rule| (&rule.id, &rule.when)).chain(rows.map(|row| (&row.id, &row.when)))
    }

    pub fn get(self, index: usize) -> Option<Arc<Rule>> {
        match self.table {
            Some(table) => table.rules.get(index).map(|row| Arc::new(Rule::from(&**row))),
            None => self.policy.rules.get(index).cloned(),
        }
    }

    /// Those with these ids, in the order of `ids`, each with its index.
    pub fn find(self, ids: &[String]) -> impl Iterator<Item = (usize, Arc<Rule>)> {
        let places = HashMap::<_, _>::from_iter(self.iter().map(|(id, _)| id).zip(0..));
        ids.iter().filter_map(move |id| places.get(id).and_then(|&index| Some((index, self.get(index)?))))
    }

    pub fn part(self, id: String) -> Part {
        Part::of_row(self.table.map(|table| table.id.clone()), id)
    }

    pub fn fresh_ids(self) -> Box<dyn Iterator<Item = String>> {
        match self.table {
            Some(table) => Box::new(table.fresh_row_ids()),
            None => Box::new(self.policy.fresh_rule_ids()),
        }
    }

    /// `edit`, which is written for rules, as an edit of these.
    pub fn edit(self, edit: Edit) -> Edit {
        match self.table {
            Some(table) => Edit::InTable { table: table.id.clone(), edit: Box::new(edit) },
            None => edit,
        }
    }

    /// The edit that adds an empty one with this id.
    pub fn add(self, id: String, before: Option<String>) -> Edit {
        let rules = vec![Rule { id, ..Rule::default() }];
        self.edit(Edit::InsertRules { rules, before, fields: Vec::new(), lists: Lists::new() })
    }

    /// The edit that inserts copies of those with these ids.
    pub fn duplicate(self, ids: &[String], before: Option<String>) -> Edit {
        let rules = Vec::from_iter(self.find(ids).map(|(_, rule)| Arc::unwrap_or_clone(rule)));
        let paths = HashSet::<_>::from_iter(rules.iter().flat_map(Rule::paths));
        let is_own = |field: &&Field| field.is_block() && paths.contains(field.path.as_str());
        let fields = self.policy.fields.iter().filter(is_own).cloned().collect();
        self.edit(Edit::InsertRules { rules, before, fields, lists: Lists::new() })
    }
}

impl Part {
    /// The row of `table` with this id, or else the rule.
    pub fn of_row(table: Option<String>, id: String) -> Self {
        match table {
            Some(table) => Self::Row { table, id },
            None => Self::Rule(id),
        }
    }
}

impl From<&Row> for Rule {
    fn from(row: &Row) -> Self {
        let Row { id, name, when, set } = row.clone();
        Self { id, name, when, then: set.into(), ..Self::default() }
    }
}

impl From<Rule> for Row {
    fn from(Rule { id, name, when, then, .. }: Rule) -> Self {
        Self { id, name, when, set: then.formulas }
    }
}

impl From<Settings> for Then {
    fn from(formulas: Settings) -> Self {
        Self { formulas, ..Self::default() }
    }
}
