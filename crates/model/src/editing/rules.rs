//! Edits to the list of rules.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::shared::Editable;
use super::{Edit, fresh_name};
use crate::meaning::{Field, Lists, Outcome, Policy, Rule, SharedDefinitions};

impl Policy {
    /// Ids for new rules: `rule-N`, counting on from the highest in use.
    pub fn fresh_rule_ids(&self) -> impl Iterator<Item = String> + use<> {
        (self.last_rule_number() + 1..).map(|number| format!("rule-{number}"))
    }

    pub(super) fn last_rule_number(&self) -> u64 {
        self.rules.iter().filter_map(|rule| rule.serial()).max().unwrap_or(0).into()
    }

    /// An edit that inserts copies of these rules, with all that they use, into this policy or another.
    pub fn copy_rules(&self, ids: &[String], before: Option<String>) -> Edit {
        let ids = set_of(ids);
        let rules: Vec<_> =
            self.rules.iter().filter(|rule| ids.contains(&rule.id)).map(|rule| (**rule).clone()).collect();
        let mut lists = self.lists.clone();
        lists.retain(|name, _| rules.iter().flat_map(Rule::conditions).any(|when| when.uses_list(name)));
        let paths = BTreeSet::from_iter(rules.iter().flat_map(Rule::paths));
        let read = self.fields.iter().filter(|field| paths.contains(field.path.as_str()));
        let mut edits = Vec::from_iter(read.clone().filter(|field| field.is_calculated()).map(|field| {
            let SharedDefinitions { fields, tables } = self.definitions().extract(&field.path, &self.lists);
            Edit::UseDefinitions { fields, tables }
        }));
        let fields = read.cloned().collect();
        edits.push(Edit::InsertRules { rules, before, fields, lists });
        Edit::Many(edits)
    }

    /// A block of items gets a field of its own in each copy, so that editing one leaves the other alone.
    pub(super) fn use_fields_of(&mut self, rules: &mut [Rule], mut fields: Vec<Field>) {
        let wanted = Vec::from_iter(fields.iter().map(|field| field.path.clone()));
        for mut block in fields.extract_if(.., |field| field.is_block()) {
            let path = Field::fresh_block_path(|path| self.field(path).is_some() || wanted.iter().any(|it| it == path));
            rules.iter_mut().for_each(|rule| rule.rename_field(&block.path, &path));
            block.path = path;
            self.fields.push(block);
        }
        self.use_fields(fields);
    }

    pub(super) fn use_lists_of(&mut self, rules: &mut [Rule], lists: Lists) {
        for (name, entries) in &lists {
            if self.lists.get(name) != Some(entries) {
                let taken = |other: &str| self.lists.contains_key(other) || other != name && lists.contains_key(other);
                let fresh = fresh_name(name, taken);
                rules.iter_mut().flat_map(Rule::conditions_mut).for_each(|when| when.rename_list(name, &fresh));
                self.lists.insert(fresh, entries.clone());
            }
        }
    }

    pub(super) fn insert_rules(&mut self, mut rules: Vec<Rule>, before: Option<&str>) {
        let mut taken: HashSet<_> = self.rules.iter().map(|rule| rule.id.clone()).collect();
        let mut fresh_ids = self.fresh_rule_ids();
        for rule in &mut rules {
            while rule.id.is_empty() || !taken.insert(rule.id.clone()) {
                rule.id = fresh_ids.next().unwrap_or_default();
            }
        }
        let at = place_before(&self.rules, before, |rule| &rule.id);
        self.rules.splice(at..at, rules.into_iter().map(Arc::new));
    }

    pub(super) fn remove_rules(&mut self, ids: &[String]) {
        let ids = set_of(ids);
        self.rules.retain(|rule| !ids.contains(&rule.id));
    }

    pub(super) fn set_outcome(&mut self, ids: &[String], outcome: Outcome) {
        let ids = set_of(ids);
        for rule in self.rules.iter_mut().filter(|rule| ids.contains(&rule.id)) {
            Arc::make_mut(rule).then.outcome = Some(outcome);
        }
    }
}

/// The index of the rule or row with the id `before`, or else the end.
pub(super) fn place_before<T>(all: &[Arc<T>], before: Option<&str>, id: fn(&T) -> &String) -> usize {
    all.iter().position(|one| Some(id(one).as_str()) == before).unwrap_or(all.len())
}

pub(super) fn move_before<T>(all: &mut Vec<Arc<T>>, ids: &[String], before: Option<&str>, id: fn(&T) -> &String) {
    let ids = set_of(ids);
    let staying = all[..place_before(all, before, id)].iter().filter(|one| !ids.contains(id(one))).count();
    let moved: Vec<_> = all.extract_if(.., |one| ids.contains(id(one))).collect();
    all.splice(staying..staying, moved);
}

pub(super) fn replace<T>(all: &mut [Arc<T>], new: impl IntoIterator<Item = T>, id: fn(&T) -> &String) {
    let mut new: HashMap<_, _> = new.into_iter().map(|one| (id(&one).clone(), one)).collect();
    for old in all {
        if let Some(new) = new.remove(id(old)) {
            *old = Arc::new(new);
        }
    }
}

fn set_of(ids: &[String]) -> HashSet<&String> {
    ids.iter().collect()
}
