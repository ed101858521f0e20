//! An imported table as a change to a policy that exists.

use std::sync::Arc;

use messages::{Message, count, msg};
use model::merge::{Choices, Conflict, merge};
use model::redline::{Mark, Pair, Redline};
use model::{Document, Policy, SharedDefinitions, Then, sentence};
use serde::{Deserialize, Serialize};

use crate::Error;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Update {
    pub current: Arc<Policy>,
    /// The older version that the file was exported from. Only what the file changes in it is carried over.
    pub origin: Option<Arc<Policy>>,
    pub choices: Choices,
    /// Whether an exported file's name, description, priority, validity, scope and rate limits count too.
    pub takes_settings: bool,
}

pub struct Updated {
    pub policy: Policy,
    /// What the file and a newer version changed in different ways, chosen or not.
    pub conflicts: Vec<Conflict>,
    /// Some of them still wait for a choice.
    pub undecided: bool,
    pub has_other_settings: bool,
}

impl Update {
    /// The policy onto which the file is to be read.
    pub fn onto(&self) -> &Policy {
        self.origin.as_deref().unwrap_or(&self.current)
    }

    pub fn apply(&self, imported: Policy) -> Result<Updated, Error> {
        let kept = with_settings_of(self.onto(), imported.clone());
        let has_other_settings = with_settings_of(&imported, kept.clone()) != kept;
        let policy = if self.takes_settings { imported } else { kept };
        let Some(origin) = &self.origin else {
            return Ok(Updated { policy, conflicts: Vec::new(), undecided: false, has_other_settings });
        };
        let [base, mine, theirs] = [(**origin).clone(), policy, (*self.current).clone()].map(Document::Policy);
        let merged =
            |choices: &Choices| merge(Some(&base), &mine, &theirs, choices).map_err(crate::error::from_library);
        let chosen = merged(&self.choices)?;
        let undecided = !chosen.conflicts.is_empty();
        // One that has been chosen stays on show, so that the choice can be changed.
        let mut conflicts = merged(&Choices::default())?.conflicts;
        let further: Vec<_> =
            chosen.conflicts.into_iter().filter(|new| conflicts.iter().all(|it| it.id != new.id)).collect();
        conflicts.extend(further);
        let policy = chosen.document.as_policy().ok_or_else(|| msg!("update-no-policy"))?.clone();
        Ok(Updated { policy, conflicts, undecided, has_other_settings })
    }
}

/// `policy` with the settings of `other`, and with the fields and lists that those need.
fn with_settings_of(other: &Policy, mut policy: Policy) -> Policy {
    let Policy { name, description, priority, valid_from, valid_until, scope, limits, .. } = other.clone();
    let read = scope.paths().chain(limits.iter().filter_map(|limit| limit.per.as_deref()));
    for path in Vec::from_iter(read.filter(|path| policy.field(path).is_none())) {
        let SharedDefinitions { mut fields, mut tables } = other.definitions().extract(path, &other.lists);
        fields.retain(|field| policy.field(&field.path).is_none());
        tables.retain(|table| policy.table(&table.id).is_none());
        policy.fields.extend(fields);
        policy.tables.extend(tables);
    }
    for (name, entries) in other.lists.iter().filter(|(name, _)| scope.uses_list(name)) {
        policy.lists.entry(name.clone()).or_insert_with(|| entries.clone());
    }
    Policy { name, description, priority, valid_from, valid_until, scope, limits, ..policy }
}

/// Each part in which the two differ, and how, in a few words.
pub fn changes(before: &Policy, after: &Policy) -> Vec<(Message, Message)> {
    let sides = Pair { before: Some(before), after: Some(after) };
    let redline = Redline::new(sides.map(Policy::clone));
    let said = |(part, value): (Message, Pair<Message>)| {
        let change = match (value.before, value.after) {
            (before, after) if before == after => return None,
            (Some(before), Some(after)) => msg!("update-from-to", before = before, after = after),
            (Some(before), None) => msg!("update-no-longer", before = before),
            (None, after) => after?.capitalized(),
        };
        Some((part, change))
    };
    let otherwise = |policy: &Policy| match &policy.otherwise {
        None => msg!("update-abstains"),
        Some(then @ Then { message: Some(message), .. }) => {
            msg!("update-then-with-message", then = sentence::then_in(then, &policy.fields), message = message)
        }
        Some(then) => sentence::then_in(then, &policy.fields),
    };
    let worded = [
        (msg!("update-scope"), sides.map(|it| sentence::condition(&it.scope, &it.fields))),
        (msg!("otherwise"), sides.map(otherwise)),
    ];
    let rules = redline.rules.iter().any(|rule| rule.is_changed()).then(|| (msg!("update-rules"), redline.tally()));
    let fields = [
        (Mark::Edited, msg!("update-fields-changed")),
        (Mark::Added, msg!("update-fields-added")),
        (Mark::Removed, msg!("update-fields-removed")),
    ];
    let fields = fields.into_iter().filter_map(|(mark, part)| {
        let marked = redline.fields.iter().filter(|field| field.mark() == mark);
        let labels: Vec<_> = marked.filter_map(|field| field.as_ref().latest()).map(sentence::field_label).collect();
        (!labels.is_empty()).then(|| (part, Message::and(labels)))
    });
    let lists = redline.lists.iter().map(|list| {
        let change = msg!("update-list-entries", added = count(list.added.len()), removed = count(list.removed.len()));
        (msg!("update-list", name = &list.name), change)
    });
    let settings = redline.settings.iter().cloned().chain(worded).filter_map(said);
    rules.into_iter().chain(settings).chain(fields).chain(changed_tables(before, after)).chain(lists).collect()
}

/// A table that comes or goes is told by its fields.
fn changed_tables(before: &Policy, after: &Policy) -> Option<(Message, Message)> {
    let changed = after.tables.iter().filter(|table| before.table(&table.id).is_some_and(|old| old != *table));
    let names = Vec::from_iter(changed.map(|table| sentence::table_name(table, &after.fields)));
    (!names.is_empty()).then(|| (msg!("update-tables-changed"), Message::and(names)))
}
