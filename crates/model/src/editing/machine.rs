//! Edits to a machine.

use std::collections::{HashMap, HashSet};

use super::accepted::{self, AcceptsWarnings};
use super::shared::{Editable, Shared, put};
use super::{Edit, MachineEdit, fresh_name, naming};
use crate::meaning::machine::{ANY, SavedRun, Transition};
use crate::meaning::{Condition, Machine, Part};

impl Machine {
    pub fn apply(&mut self, edit: impl Into<Edit>) {
        self.keeping_acceptances_current(|machine| machine.edit(edit.into()));
    }

    /// An id for a new state that people call `name`: "Awaiting approval" gives `awaiting_approval`.
    pub fn fresh_state_id(&self, name: &str) -> String {
        let wanted = naming::identifier(name).unwrap_or_else(|| "state".into());
        naming::fresh_identifier(&wanted, |id| self.state(id).is_some())
    }

    pub fn fresh_transition_id(&self) -> String {
        numbered("t", self.transitions.iter().map(|transition| &transition.id))
    }

    pub fn fresh_guarantee_id(&self) -> String {
        numbered("g", self.guarantees.iter().map(|guarantee| &guarantee.id))
    }

    /// Each state and action that follows a person's approval here and did not in `before`, unless the author has tied
    /// it
    /// or chosen not to.
    pub fn newly_untied(&self, before: &Self) -> Vec<(String, String)> {
        let untied = |machine: &Self| {
            let Some(machine) = machine.compile_draft().0 else { return Vec::new() };
            let listed =
                machine.states.iter().flat_map(|state| state.actions.iter().map(move |action| (state, action)));
            let found = listed.filter(|(state, action)| {
                machine.follows_person(state, action) && state.ties.iter().all(|tie| tie.action != **action)
            });
            found.map(|(state, action)| (state.id.clone(), action.clone())).collect::<Vec<_>>()
        };
        let known: HashSet<_> = untied(before).into_iter().collect();
        untied(self).into_iter().filter(|found| !known.contains(found)).collect()
    }

    fn change(&mut self, edit: MachineEdit) {
        match edit {
            MachineEdit::PutState(mut state) => {
                state.ties.retain(|tie| state.actions.contains(&tie.action));
                if self.initial.is_empty() {
                    self.initial.clone_from(&state.id);
                }
                put(&mut self.states, state, |state| &state.id);
                self.close_unlisted_actions();
            }
            MachineEdit::RenameState { from, to } => {
                if self.state(&from).is_some() && self.state(&to).is_none() && !["", ANY].contains(&to.as_str()) {
                    rename(self.state_ids(), &from, &to);
                    rename(self.accepted_warnings.iter_mut().flat_map(|warning| &mut warning.subject), &from, &to);
                }
            }
            MachineEdit::MoveStates(positions) => {
                let positions: HashMap<_, _> = positions.into_iter().collect();
                for state in &mut self.states {
                    state.position = positions.get(&state.id).copied().or(state.position);
                }
            }
            MachineEdit::RemoveStates(ids) => {
                self.states.retain(|state| !ids.contains(&state.id));
                self.remove_transitions(|transition| ids.contains(&transition.from) || ids.contains(&transition.to));
                if ids.contains(&self.initial) {
                    self.initial.clear();
                }
                self.close_unlisted_actions();
            }
            MachineEdit::SetInitial(id) if self.state(&id).is_some() => self.initial = id,
            MachineEdit::SetInitial(_) => {}
            MachineEdit::PutTie { state, tie } => {
                if let Some(state) = self.states.iter_mut().find(|found| found.id == state) {
                    put(&mut state.ties, tie, |tie| &tie.action);
                }
            }
            MachineEdit::SetOpenActions(actions) => self.open_actions = actions,

            MachineEdit::PutTransition(transition) => {
                put(&mut self.transitions, transition, |transition| &transition.id);
            }
            MachineEdit::ReorderTransition { id, before } => {
                let Some(old) = self.transition_place(&id) else { return };
                let new = before.and_then(|id| self.transition_place(&id)).unwrap_or(self.transitions.len());
                let moved = self.transitions.remove(old);
                self.transitions.insert(new - usize::from(old < new), moved);
            }
            MachineEdit::RemoveTransitions(ids) => self.remove_transitions(|transition| ids.contains(&transition.id)),
            MachineEdit::RenameEvent { from, to } if from.is_empty() || to.is_empty() => {}
            MachineEdit::RenameEvent { from, to } => rename(self.event_names(), &from, &to),

            MachineEdit::PutGuarantee(guarantee) => put(&mut self.guarantees, guarantee, |guarantee| &guarantee.id),
            MachineEdit::AddTest(test) => {
                let name = fresh_name(&test.name, |name| self.tests.iter().any(|test| test.name == name));
                self.tests.push(SavedRun { name, ..test });
            }
            MachineEdit::ReplaceTest { index, test } => {
                if let Some(old) = self.tests.get_mut(index) {
                    *old = test;
                }
            }
        }
    }

    /// Otherwise an action that is listed again later would be open without anybody having chosen that.
    fn close_unlisted_actions(&mut self) {
        let Self { states, open_actions, .. } = self;
        open_actions.retain(|action| states.iter().any(|state| state.actions.contains(action)));
    }

    fn transition_place(&self, id: &str) -> Option<usize> {
        self.transitions.iter().position(|transition| transition.id == id)
    }

    fn remove_transitions(&mut self, unwanted: impl Fn(&Transition) -> bool) {
        self.transitions.retain(|transition| !unwanted(transition));
    }

    fn state_ids(&mut self) -> impl Iterator<Item = &mut String> {
        let states = self.states.iter_mut().map(|state| &mut state.id);
        let ends = self.transitions.iter_mut().flat_map(|transition| [&mut transition.from, &mut transition.to]);
        let promised = self
            .guarantees
            .iter_mut()
            .flat_map(|guarantee| std::iter::once(&mut guarantee.state).chain(&mut guarantee.never_straight_from));
        let expected = self.tests.iter_mut().flat_map(|test| &mut test.steps).map(|step| &mut step.expect);
        states.chain(ends).chain(promised).chain(expected).chain([&mut self.initial])
    }

    fn event_names(&mut self) -> impl Iterator<Item = &mut String> {
        let timeouts = self.states.iter_mut().flat_map(|state| &mut state.timeout).map(|timeout| &mut timeout.event);
        let transitions = self.transitions.iter_mut().map(|transition| &mut transition.event);
        let promised = self.guarantees.iter_mut().flat_map(|found| [&mut found.only_after, &mut found.never_after]);
        let sent = self.tests.iter_mut().flat_map(|test| &mut test.steps).map(|step| &mut step.send.event);
        timeouts.chain(transitions).chain(promised.flatten()).chain(sent)
    }
}

impl Editable for Machine {
    fn shared(&mut self) -> Shared<'_> {
        let Self { name, description, fields, lists, .. } = self;
        Shared { name, description, fields, lists }
    }

    fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.transitions.iter().map(|transition| &transition.when)
    }

    fn conditions_using(&mut self, _list: &str) -> impl Iterator<Item = &mut Condition> {
        self.transitions.iter_mut().map(|transition| &mut transition.when)
    }

    fn condition_mut(&mut self, part: &Part) -> Option<&mut Condition> {
        let Part::Transition(id) = part else { return None };
        self.transition_place(id).map(|place| &mut self.transitions[place].when)
    }

    fn needs(&self, path: &str) -> bool {
        self.states.iter().flat_map(|state| &state.ties).flat_map(|tie| &tie.params).any(|param| param.field == path)
    }

    fn edit_own(&mut self, edit: Edit) {
        match edit {
            Edit::Machine(edit) => self.change(edit),
            Edit::RemoveGuarantee(id) => self.guarantees.retain(|guarantee| guarantee.id != id),
            Edit::AcceptWarning(warning) => accepted::accept(&mut self.accepted_warnings, warning),
            Edit::ReopenWarning(key) => accepted::reopen(&mut self.accepted_warnings, &key),
            Edit::RemoveTest(index) if index < self.tests.len() => _ = self.tests.remove(index),
            _ => {}
        }
    }
}

fn rename<'a>(names: impl Iterator<Item = &'a mut String>, from: &str, to: &str) {
    names.filter(|name| *name == from).for_each(|name| *name = to.into());
}

/// `prefix` with the number after the highest that `ids` have behind it.
fn numbered<'a>(prefix: &str, ids: impl Iterator<Item = &'a String>) -> String {
    let highest = ids.filter_map(|id| id.strip_prefix(prefix)?.parse::<u32>().ok()).max();
    format!("{prefix}{}", u64::from(highest.unwrap_or(0)) + 1)
}
