//! The edits that all documents share: those of their name, fields, lists and conditions.

use std::sync::Arc;

use super::{Edit, Side, Spot};
use crate::meaning::{Condition, Field, Lists, Part};

pub(crate) struct Shared<'a> {
    pub name: &'a mut Option<String>,
    pub description: &'a mut Option<String>,
    pub fields: &'a mut Vec<Field>,
    pub lists: &'a mut Lists,
}

pub(crate) trait Editable {
    fn shared(&mut self) -> Shared<'_>;

    fn conditions(&self) -> impl Iterator<Item = &Condition>;

    /// At least those that use `list`.
    fn conditions_using(&mut self, list: &str) -> impl Iterator<Item = &mut Condition>;

    fn condition_mut(&mut self, part: &Part) -> Option<&mut Condition>;

    /// Whether something other than a condition reads the field.
    fn needs(&self, _path: &str) -> bool {
        false
    }

    fn reads(&self, path: &str) -> bool {
        self.needs(path) || self.conditions().any(|condition| condition.paths().any(|read| read == path))
    }

    /// Removes what belonged to a field that has been removed.
    fn forget_field(&mut self, _path: &str) {}

    /// Runs after the condition of `part` has been changed.
    fn tidy(&mut self, _part: &Part) {}

    fn uses_list(&self, name: &str) -> bool {
        self.conditions().any(|condition| condition.uses_list(name))
    }

    /// Applies an edit that is not shared. One that is meant for another kind of document changes nothing.
    fn edit_own(&mut self, edit: Edit);

    fn edit(&mut self, edit: Edit) {
        let Shared { name, description, fields, lists } = self.shared();
        match edit {
            Edit::Many(edits) => edits.into_iter().for_each(|edit| self.edit(edit)),
            Edit::Describe { name: new_name, description: new_description } => {
                *name = new_name;
                *description = new_description;
            }

            Edit::UseFields(fields) => self.use_fields(fields),
            Edit::PutField(field) => put(fields, field, |field| &field.path),
            Edit::RemoveField(path) => {
                if !self.reads(&path) {
                    self.shared().fields.retain(|field| field.path != path);
                    self.forget_field(&path);
                }
            }
            Edit::PutList { name, entries } => _ = lists.insert(name, Arc::new(entries)),
            Edit::RenameList { from, to } => self.rename_list(&from, &to),
            Edit::RemoveList(name) => {
                if !self.uses_list(&name) {
                    self.shared().lists.remove(&name);
                }
            }

            Edit::AddCondition { at, side, condition } => {
                self.rewrite(&at.part, |root| root.spliced(None, Some((&at.path, side, &condition))));
            }
            Edit::MoveCondition { from, to, side } => self.move_condition(&from, &to, side),
            Edit::SetCondition { at, condition } => self.rewrite(&at.part, |root| root.replaced(&at.path, condition)),
            Edit::RemoveCondition(at) => self.rewrite(&at.part, |root| root.spliced(Some(&at.path), None)),
            own => self.edit_own(own),
        }
    }

    fn rewrite(&mut self, part: &Part, change: impl FnOnce(&Condition) -> Condition) {
        if let Some(root) = self.condition_mut(part) {
            *root = change(root);
            self.tidy(part);
        }
    }

    fn move_condition(&mut self, from: &Spot, to: &Spot, side: Side) {
        let mut find = |spot: &Spot| self.condition_mut(&spot.part)?.at(&spot.path).cloned();
        let (Some(moved), Some(_)) = (find(from), find(to)) else { return };
        // A block cannot go inside itself.
        if matches!(&to.part, Part::Field(path) if moved.paths().any(|read| read == path)) {
            return;
        }
        let addition = Some((to.path.as_slice(), side, &moved));
        if from.part != to.part {
            self.rewrite(&to.part, |root| root.spliced(None, addition));
            self.rewrite(&from.part, |root| root.spliced(Some(&from.path), None));
        } else if !to.path.starts_with(&from.path) {
            self.rewrite(&to.part, |root| root.spliced(Some(&from.path), addition));
        }
    }

    fn use_fields(&mut self, wanted: Vec<Field>) {
        let fields = self.shared().fields;
        for field in wanted {
            if Field::find(fields, &field.path).is_none() {
                fields.push(field);
            }
        }
    }

    fn rename_list(&mut self, from: &str, to: &str) {
        let lists = self.shared().lists;
        if lists.contains_key(to) {
            return;
        }
        let Some(entries) = lists.remove(from) else { return };
        lists.insert(to.into(), entries);
        self.conditions_using(from).for_each(|condition| condition.rename_list(from, to));
    }
}

/// Replaces the item that has the same `name`, or else adds `item` at the end.
pub(crate) fn put<T>(items: &mut Vec<T>, item: T, name: impl Fn(&T) -> &String) {
    match items.iter_mut().find(|old| name(old) == name(&item)) {
        Some(old) => *old = item,
        None => items.push(item),
    }
}
