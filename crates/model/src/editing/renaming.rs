//! Giving a calculated field, a table or a list another name wherever a policy uses it.

use std::sync::Arc;

use crate::meaning::{Condition, Field, Operand, Policy, Row, Rule, Settings, Term, Then};

impl Condition {
    pub(super) fn rename_field(&mut self, from: &str, to: &str) {
        let Self::Test(test) = self else {
            return self.parts_mut().iter_mut().for_each(|part| part.rename_field(from, to));
        };
        rename(&mut test.field, from, to);
        if let Some(Operand::Other(path)) = &mut test.operand {
            rename(path, from, to);
        }
    }
}

impl Term {
    fn rename_field(&mut self, from: &str, to: &str) {
        self.conditions_mut().into_iter().for_each(|condition| condition.rename_field(from, to));
        self.rename_operands(from, to);
    }

    fn rename_operands(&mut self, from: &str, to: &str) {
        match self {
            Self::Field(path) | Self::Length(path) | Self::Optional(path) => rename(path, from, to),
            Self::Elapsed { from: start, to: end, .. } => {
                std::iter::once(start).chain(end).for_each(|path| rename(path, from, to));
            }
            _ => self.parts_mut().into_iter().for_each(|part| part.rename_operands(from, to)),
        }
    }
}

impl Rule {
    pub(super) fn rename_field(&mut self, from: &str, to: &str) {
        self.when.rename_field(from, to);
        self.then.terms_mut().for_each(|term| term.rename_field(from, to));
    }

    /// Its own condition, and those inside its calculated outputs.
    pub(super) fn conditions_mut(&mut self) -> impl Iterator<Item = &mut Condition> {
        std::iter::once(&mut self.when).chain(self.then.terms_mut().flat_map(Term::conditions_mut))
    }

    pub(super) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        std::iter::once(&self.when).chain(self.then.terms().flat_map(Term::conditions))
    }

    /// The path of each field that it reads.
    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.when.paths().chain(self.then.terms().flat_map(Term::paths))
    }
}

impl Then {
    fn terms_mut(&mut self) -> impl Iterator<Item = &mut Term> {
        self.formulas.values_mut().chain(self.message_values.values_mut())
    }
}

impl Policy {
    /// Only a calculated field can be renamed, since the path of any other is where requests carry it.
    pub(super) fn rename_field(&mut self, from: &str, to: &str) {
        if !self.field(from).is_some_and(Field::is_calculated) || self.field(to).is_some() {
            return;
        }
        for field in &mut self.fields {
            rename(&mut field.path, from, to);
            field.formula.iter_mut().for_each(|term| term.rename_field(from, to));
            field.order.iter_mut().for_each(|order| rename(&mut order.by, from, to));
        }
        for table in &mut self.tables {
            rename_in_settings(&mut table.otherwise, from, to);
            let names = |row: &&mut Arc<Row>| {
                let mut read = row.when.paths().chain(row.set.values().flat_map(Term::paths));
                row.set.contains_key(from) || read.any(|path| path == from)
            };
            for row in table.rules.iter_mut().filter(names).map(Arc::make_mut) {
                row.when.rename_field(from, to);
                rename_in_settings(&mut row.set, from, to);
            }
        }
        for rule in self.rules.iter_mut().filter(|rule| rule.paths().any(|path| path == from)) {
            Arc::make_mut(rule).rename_field(from, to);
        }
        self.otherwise.iter_mut().flat_map(Then::terms_mut).for_each(|term| term.rename_field(from, to));
        self.guarantees.iter_mut().for_each(|guarantee| guarantee.when.rename_field(from, to));
        self.scope.rename_field(from, to);
    }

    pub(super) fn rename_table(&mut self, from: &str, to: &str) {
        if self.table(to).is_none() {
            self.tables.iter_mut().for_each(|table| rename(&mut table.id, from, to));
            self.fields.iter_mut().flat_map(|field| &mut field.table).for_each(|id| rename(id, from, to));
        }
    }

    /// At least the conditions that use `list`. Rules and rows that do not stay shared with earlier copies.
    pub(super) fn list_users(&mut self, list: &str) -> Vec<&mut Condition> {
        let rules = self.rules.iter_mut().filter(|rule| rule.conditions().any(|it| it.uses_list(list)));
        let mut found = Vec::from_iter(rules.map(Arc::make_mut).flat_map(Rule::conditions_mut));
        let mut terms = Vec::from_iter(self.fields.iter_mut().flat_map(|field| &mut field.formula));
        terms.extend(self.otherwise.iter_mut().flat_map(Then::terms_mut));
        for table in &mut self.tables {
            terms.extend(table.otherwise.values_mut());
            let uses = |row: &&mut Arc<Row>| {
                row.set.values().flat_map(Term::conditions).chain([&row.when]).any(|it| it.uses_list(list))
            };
            for row in table.rules.iter_mut().filter(uses).map(Arc::make_mut) {
                found.push(&mut row.when);
                terms.extend(row.set.values_mut());
            }
        }
        found.extend(terms.into_iter().flat_map(Term::conditions_mut));
        found.extend(self.guarantees.iter_mut().map(|guarantee| &mut guarantee.when).chain([&mut self.scope]));
        found
    }
}

fn rename_in_settings(settings: &mut Settings, from: &str, to: &str) {
    settings.values_mut().for_each(|term| term.rename_field(from, to));
    if let Some(term) = settings.remove(from) {
        settings.insert(to.into(), term);
    }
}

fn rename(name: &mut String, from: &str, to: &str) {
    if name == from {
        *name = to.into();
    }
}
