//! Edits to the action catalog.

use super::Edit;
use super::redline::{Mark, Pair};
use super::shared::{Editable, Shared};
use crate::meaning::catalog::Action;
use crate::meaning::{Catalog, Condition, Part};

impl Catalog {
    pub fn apply(&mut self, edit: Edit) {
        self.edit(edit);
        // Taking the last block away leaves no precondition, and no blank to fill in.
        for action in self.actions.iter_mut().filter(|action| action.preconditions == Condition::Blank) {
            action.preconditions = Condition::ALWAYS;
        }
    }

    /// Each action with its counterpart: first those that were removed, then the others in their new order.
    pub fn counterparts(sides: Pair<&Self>) -> Vec<Pair<&Action>> {
        let of = |action: &Action| sides.and_then(|side| side.action(&action.id));
        let [old, new] =
            [sides.before, sides.after].map(|side| side.into_iter().flat_map(|side| &side.actions).map(of));
        old.filter(|pair| pair.mark() == Mark::Removed).chain(new).collect()
    }
}

impl Editable for Catalog {
    fn shared(&mut self) -> Shared<'_> {
        let Self { name, description, fields, lists, .. } = self;
        Shared { name, description, fields, lists }
    }

    fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.actions.iter().map(|action| &action.preconditions)
    }

    fn conditions_using(&mut self, _: &str) -> impl Iterator<Item = &mut Condition> {
        self.actions.iter_mut().map(|action| &mut action.preconditions)
    }

    fn condition_mut(&mut self, part: &Part) -> Option<&mut Condition> {
        let Part::Action(id) = part else { return None };
        self.actions.iter_mut().find(|action| action.id == *id).map(|action| &mut action.preconditions)
    }

    fn needs(&self, path: &str) -> bool {
        self.fields.iter().flat_map(|field| &field.formula).any(|term| term.paths().contains(&path))
    }

    fn edit_own(&mut self, edit: Edit) {
        match edit {
            Edit::PutAction { replacing, action } => match self.actions.iter_mut().find(|old| old.id == replacing) {
                Some(old) => *old = *action,
                None => self.actions.push(*action),
            },
            Edit::RemoveAction(id) => self.actions.retain(|action| action.id != id),
            _ => {}
        }
    }
}
