//! How much of the other policies must be checked again when one policy changes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use model::{CompiledPolicy, Key, request};

use super::field_conflict;
use crate::reach::{Slice, apply_alike};

/// Which checks of a policy are run. Conflicts between fields are always looked for.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Selection {
    /// Those that look at the policy alone.
    pub alone: bool,
    /// Whether its rules and rate limits have an effect beside the other policies.
    pub effects: bool,
    pub guarantees: bool,
    pub tests: bool,
}

impl Selection {
    pub const ALL: Self = Self { alone: true, effects: true, guarantees: true, tests: true };
    pub const TOGETHER: Self = Self { alone: false, ..Self::ALL };
}

pub struct Extent {
    /// The unchanged policies that are enough to answer every selected check.
    pub others: Vec<Arc<CompiledPolicy>>,
    /// `None` if the change may affect anything.
    selections: Option<HashMap<Key, Selection>>,
}

impl Extent {
    pub fn of_change(
        others: Vec<Arc<CompiledPolicy>>,
        old: Option<&Arc<CompiledPolicy>>,
        new: Option<&Arc<CompiledPolicy>>,
    ) -> Self {
        let versions = Vec::from_iter(new.into_iter().chain(old));
        // A request without a value in the slice's field must stay rejected, or any guarantee might break on it.
        let slice = Slice::around(&versions, &others).filter(|slice| {
            old.is_none_or(|old| new.into_iter().chain(&others).any(|policy| slice.stands_in_for(policy, old)))
        });
        let Some(slice) = slice else { return Self { others, selections: None } };

        let change =
            Change { slice, versions, keeps_scope: old.zip(new).is_some_and(|(old, new)| apply_alike(old, new)) };
        let selected = others.iter().map(|other| (other, change.affects(other)));
        let selected = Vec::from_iter(selected.filter(|(_, selection)| *selection != Selection::default()));
        let selections: HashMap<_, _> =
            selected.iter().map(|(other, selection)| (other.source.key.clone(), *selection)).collect();

        let mut asked = change.slice.clone();
        let mut checked = change.versions.iter().map(|&version| (version, Selection::ALL)).chain(selected);
        if checked.try_for_each(|(policy, selection)| include(&mut asked, policy, selection)).is_none() {
            return Self { others, selections: Some(selections) };
        }
        let deciders: HashSet<_> = asked.deciders(&others).into_iter().map(|policy| &policy.source.key).collect();
        let is_needed = |other: &&Arc<CompiledPolicy>| {
            deciders.contains(&other.source.key)
                || selections.contains_key(&other.source.key)
                || new.is_some_and(|new| field_conflict::disagree(new, other))
        };
        Self { others: others.iter().filter(is_needed).cloned().collect(), selections: Some(selections) }
    }

    /// The checks of an unchanged policy.
    pub fn selection(&self, key: &Key) -> Selection {
        self.selections
            .as_ref()
            .map_or(Selection::TOGETHER, |selections| selections.get(key).copied().unwrap_or_default())
    }
}

struct Change<'a> {
    /// Outside it, every version of the changed policy abstains.
    slice: Slice,
    versions: Vec<&'a Arc<CompiledPolicy>>,
    /// There are two versions, with one scope and one priority.
    keeps_scope: bool,
}

impl Change<'_> {
    fn affects(&self, other: &CompiledPolicy) -> Selection {
        let Self { slice, versions, keeps_scope } = self;
        let priority = other.source.priority;
        let ranks_above = versions.iter().all(|version| priority > version.source.priority);
        // Whatever its rules say, a policy with an Otherwise prevails over a lower one in the whole of its scope.
        let stays_beneath = *keeps_scope
            && versions.iter().all(|version| priority < version.source.priority && version.otherwise.is_some());
        let is_changed = |action: &_| slice.has_value_of(action).unwrap_or(!keeps_scope);
        Selection {
            alone: false,
            effects: !ranks_above && !stays_beneath && slice.meets(other, &other.applies),
            guarantees: other.guarantees.iter().any(|guarantee| slice.meets(other, &guarantee.when)),
            tests: other.source.tests.iter().any(|test| request::map_actions(&test.input, is_changed).contains(&true)),
        }
    }
}

/// Grows `slice` to hold every request that the selected checks ask about. `None` if no slice does.
fn include(slice: &mut Slice, policy: &CompiledPolicy, selection: Selection) -> Option<()> {
    if selection.effects && slice.include(policy, &policy.applies).is_none() {
        policy.source.limits.is_empty().then_some(())?;
        policy.rules.iter().try_for_each(|rule| slice.include(policy, &rule.when))?;
    }
    if selection.guarantees {
        policy.guarantees.iter().try_for_each(|guarantee| slice.include(policy, &guarantee.when))?;
    }
    for test in policy.source.tests.iter().filter(|_| selection.tests) {
        request::map_actions(&test.input, |action| slice.include_request(action));
    }
    Some(())
}
