//! The entries that a policy's lists gain and lose.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use super::{Mark, Pair};
use crate::meaning::Policy;

#[derive(Clone, Debug, PartialEq)]
pub struct ListChange {
    pub name: String,
    pub size: Pair<usize>,
    pub added: Vec<Value>,
    pub removed: Vec<Value>,
}

impl ListChange {
    /// Whether both versions have the list.
    pub fn is_edit(&self) -> bool {
        self.size.before.is_some() && self.size.after.is_some()
    }
}

pub(super) fn list_changes(policy: Pair<&Policy>) -> Vec<ListChange> {
    let names: BTreeSet<_> = policy.before.iter().chain(&policy.after).flat_map(|side| side.lists.keys()).collect();
    let lacking = |entries: &[Value], others: &[Value]| {
        let mut known: HashSet<_> = others.iter().collect();
        entries.iter().filter(|entry| known.insert(entry)).cloned().collect::<Vec<_>>()
    };
    let change = |name: &String| {
        let entries = policy.and_then(|policy| Some(&policy.lists.get(name)?[..]));
        let (old, new) = Some(entries).filter(|entries| entries.mark() != Mark::Same)?.sides();
        let added = lacking(new, old);
        let removed = lacking(old, new);
        let reordered = entries.mark() == Mark::Edited && added.is_empty() && removed.is_empty();
        (!reordered).then(|| ListChange { name: name.clone(), size: entries.map(<[_]>::len), added, removed })
    };
    names.into_iter().filter_map(change).collect()
}
