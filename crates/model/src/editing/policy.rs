//! Edits to a policy.

use std::collections::HashSet;
use std::sync::Arc;

use super::accepted::{self, AcceptsWarnings};
use super::rules::{move_before, replace};
use super::shared::{Editable, Shared, put};
use super::{Edit, fresh_name};
use crate::meaning::{Condition, Part, Policy, Term, TestCase};

impl Policy {
    pub fn apply(&mut self, edit: Edit) {
        self.keeping_acceptances_current(|policy| policy.edit(edit));
    }

    fn formula_mut(&mut self, path: &str) -> Option<&mut Term> {
        self.fields.iter_mut().find(|field| field.path == path)?.formula.as_mut()
    }

    fn add_tests(&mut self, tests: Vec<TestCase>) {
        let mut names: HashSet<_> = self.tests.iter().map(|test| test.name.clone()).collect();
        for test in tests {
            let name = fresh_name(&test.name, |name| names.contains(name));
            names.insert(name.clone());
            self.tests.push(Arc::new(TestCase { name, ..test }));
        }
    }
}

impl Editable for Policy {
    fn shared(&mut self) -> Shared<'_> {
        let Self { name, description, fields, lists, .. } = self;
        Shared { name, description, fields, lists }
    }

    fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.all_conditions().into_iter()
    }

    fn conditions_using(&mut self, list: &str) -> impl Iterator<Item = &mut Condition> {
        self.list_users(list).into_iter()
    }

    fn condition_mut(&mut self, part: &Part) -> Option<&mut Condition> {
        match part {
            Part::Scope => Some(&mut self.scope),
            Part::Rule(id) => self.rule_index(id).map(|index| &mut Arc::make_mut(&mut self.rules[index]).when),
            Part::Guarantee(id) => {
                self.guarantees.iter_mut().find(|found| found.id == *id).map(|found| &mut found.when)
            }
            Part::Row { table, id } => {
                let rows = &mut self.tables.iter_mut().find(|found| found.id == *table)?.rules;
                rows.iter_mut().find(|row| row.id == *id).map(|row| &mut Arc::make_mut(row).when)
            }
            Part::Field(path) => match self.formula_mut(path)? {
                Term::Over { filter, .. } => Some(filter.get_or_insert_with(|| Box::new(Condition::ALWAYS))),
                _ => None,
            },
            _ => None,
        }
    }

    fn needs(&self, path: &str) -> bool {
        self.limits.iter().any(|limit| limit.per.as_deref() == Some(path)) || Self::reads(self, path)
    }

    fn forget_field(&mut self, path: &str) {
        self.clear_cells(path);
    }

    fn tidy(&mut self, part: &Part) {
        if let Part::Field(path) = part {
            self.formula_mut(path).into_iter().for_each(Term::tidy_filter);
        }
    }

    fn edit_own(&mut self, edit: Edit) {
        match edit {
            Edit::SetPriority(priority) => self.priority = priority.min(Self::MANDATORY),
            Edit::SetValidity { from, until } => {
                self.valid_from = from;
                self.valid_until = until;
            }

            Edit::RenameField { from, to } => self.rename_field(&from, &to),
            Edit::SetFormula { path, term } => self.set_formula(&path, term),
            Edit::PutTable(table) => self.put_table(table),
            Edit::RemoveTable(id) => self.remove_table(&id),
            Edit::InTable { table, edit } => self.edit_table(&table, *edit),
            Edit::UseDefinitions { fields, tables } => self.use_definitions(fields, tables),
            Edit::PutDefinitions { fields, tables } => self.put_definitions(fields, tables),

            Edit::InsertRules { mut rules, before, fields, lists } => {
                self.use_fields_of(&mut rules, fields);
                self.use_lists_of(&mut rules, lists);
                self.insert_rules(rules, before.as_deref());
            }
            Edit::MoveRules { ids, before } => move_before(&mut self.rules, &ids, before.as_deref(), |rule| &rule.id),
            Edit::RemoveRules { ids } => self.remove_rules(&ids),
            Edit::ReplaceRules(rules) => replace(&mut self.rules, rules, |rule| &rule.id),
            Edit::SetOutcome { ids, outcome } => self.set_outcome(&ids, outcome),
            Edit::SetOtherwise(then) => self.otherwise = then,
            Edit::SetLimits(limits) => self.limits = limits,

            Edit::PutGuarantee(guarantee) => put(&mut self.guarantees, guarantee, |guarantee| &guarantee.id),
            Edit::RemoveGuarantee(id) => self.guarantees.retain(|guarantee| guarantee.id != id),
            Edit::AddTests(tests) => self.add_tests(tests),
            Edit::ReplaceTest { index, test } => {
                if let Some(old) = self.tests.get_mut(index) {
                    *old = Arc::new(test);
                }
            }
            Edit::AcceptWarning(warning) => accepted::accept(&mut self.accepted_warnings, warning),
            Edit::ReopenWarning(key) => accepted::reopen(&mut self.accepted_warnings, &key),
            Edit::RemoveTest(index) if index < self.tests.len() => _ = self.tests.remove(index),
            _ => {}
        }
    }
}
