//! Accepting warnings, and keeping each acceptance with the part that it is about.

use std::collections::HashSet;

use crate::meaning::{AcceptedWarning, Document, Machine, Part, Policy, WarningKey};

pub(super) fn accept(accepted: &mut Vec<AcceptedWarning>, warning: AcceptedWarning) {
    match accepted.iter_mut().find(|old| old.key() == warning.key()) {
        Some(old) => *old = warning,
        None => accepted.push(warning),
    }
}

pub(super) fn reopen(accepted: &mut Vec<AcceptedWarning>, key: &WarningKey) {
    accepted.retain(|warning| warning.key() != *key);
}

pub(super) trait AcceptsWarnings: Sized {
    fn accepted(&mut self) -> &mut Vec<AcceptedWarning>;

    /// The parts that a warning can be about.
    fn parts(&self) -> impl Iterator<Item = Part>;

    fn subjects(&self) -> HashSet<String> {
        self.parts().filter_map(|part| part.subject()).collect()
    }

    /// Drops the acceptances of the parts that `edit` removes. A later part may get the same id, and nobody has
    /// accepted anything about that one.
    fn keeping_acceptances_current(&mut self, edit: impl FnOnce(&mut Self)) {
        let before = if self.accepted().is_empty() { HashSet::new() } else { self.subjects() };
        edit(self);
        self.forget_removed(&before);
    }

    fn forget_removed(&mut self, before: &HashSet<String>) {
        if !before.is_empty() {
            let after = self.subjects();
            let is_removed = |subject: &String| before.contains(subject) && !after.contains(subject);
            self.accepted().retain(|warning| !warning.subject.as_ref().is_some_and(is_removed));
        }
    }
}

impl AcceptsWarnings for Policy {
    fn accepted(&mut self) -> &mut Vec<AcceptedWarning> {
        &mut self.accepted_warnings
    }

    fn parts(&self) -> impl Iterator<Item = Part> {
        let rules = self.rules.iter().map(|rule| Part::Rule(rule.id.clone()));
        let fields = self.fields.iter().map(|field| Part::Field(field.path.clone()));
        let tables = self.tables.iter().flat_map(|table| {
            let rows = table.rules.iter().map(|row| Part::Row { table: table.id.clone(), id: row.id.clone() });
            rows.chain([Part::Table(table.id.clone())])
        });
        rules.chain(fields).chain(tables)
    }
}

impl AcceptsWarnings for Machine {
    fn accepted(&mut self) -> &mut Vec<AcceptedWarning> {
        &mut self.accepted_warnings
    }

    fn parts(&self) -> impl Iterator<Item = Part> {
        let states = self.states.iter().map(|state| Part::State(state.id.clone()));
        states.chain(self.transitions.iter().map(|transition| Part::Transition(transition.id.clone())))
    }
}

/// After a merge: an acceptance follows a rule of `mine` that was `renumbered`, and goes with a part that was removed.
pub(super) fn settle(merged: &mut Document, mine: &Document, theirs: &Document, renumbered: &[(String, String)]) {
    match (merged, mine, theirs) {
        (Document::Policy(merged), Document::Policy(mine), Document::Policy(theirs)) => {
            for warning in &mine.accepted_warnings {
                let Some((_, new)) = renumbered.iter().find(|(old, _)| warning.subject.as_ref() == Some(old)) else {
                    continue;
                };
                let key = warning.key();
                reopen(&mut merged.accepted_warnings, &key);
                merged.accepted_warnings.extend(theirs.accepted_warnings.iter().filter(|it| it.key() == key).cloned());
                merged.accepted_warnings.push(AcceptedWarning { subject: Some(new.clone()), ..warning.clone() });
            }
            merged.forget_removed(&(&mine.subjects() | &theirs.subjects()));
        }
        (Document::Machine(merged), Document::Machine(mine), Document::Machine(theirs)) => {
            merged.forget_removed(&(&mine.subjects() | &theirs.subjects()));
        }
        _ => {}
    }
}

impl Document {
    pub fn accepted_warnings(&self) -> &[AcceptedWarning] {
        match self {
            Self::Policy(policy) => &policy.accepted_warnings,
            Self::Machine(machine) => &machine.accepted_warnings,
            Self::Catalog(_) => &[],
        }
    }
}
