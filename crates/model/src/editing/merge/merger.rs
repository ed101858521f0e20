//! The state of one merge: where it is in the document, and the conflicts that it has found.

use messages::Message;
use serde_json::Value;

use super::conflict::{Choices, Conflict, ConflictId, Keep};
use super::sides::{JsonSides, PathStep, Sides};
use super::wording::Wording;
use crate::meaning::Document;

pub(super) struct OpenConflict {
    pub conflict: Conflict,
    /// The path to the part, if one side removed it.
    pub removed: Option<Vec<PathStep>>,
}

impl OpenConflict {
    /// A field, a table or a list that is still used stays whatever is chosen, so there is nothing to ask.
    pub(super) fn needs_no_choice(&self, merged: &Document) -> bool {
        match self.removed.as_deref() {
            Some([PathStep::Key(key), PathStep::Key(name)]) if key == "lists" => merged.uses_list(name),
            Some([PathStep::Key(key), PathStep::Item(_, field)]) if key == "fields" => {
                field["path"].as_str().is_some_and(|path| merged.mentions(path))
            }
            Some([PathStep::Key(key), PathStep::Item(_, table)]) if key == "tables" => {
                merged.fields().iter().any(|field| field.table.as_deref().is_some_and(|id| table["id"] == id))
            }
            _ => false,
        }
    }
}

pub(super) struct Merger<'a> {
    pub choices: &'a Choices,
    pub wording: Wording,
    /// The path to the part that is being merged.
    pub path: Vec<PathStep>,
    pub open: Vec<OpenConflict>,
    pub renumbered: Vec<(String, String)>,
}

impl Merger<'_> {
    pub(super) fn inside<T>(&mut self, step: PathStep, work: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(step);
        let result = work(self);
        self.path.pop();
        result
    }

    /// The choice for a conflict. One that has none is noted, with `words` for its part and its two sides.
    pub(super) fn ask(
        &mut self,
        id: ConflictId,
        is_removal: bool,
        words: impl FnOnce(&Wording, &[PathStep]) -> [Message; 3],
    ) -> Keep {
        let chosen = self.choices.get(&id);
        if chosen.is_none() && self.open.iter().all(|found| found.conflict.id != id) {
            let [part, mine, theirs] = words(&self.wording, &self.path);
            let removed = is_removal.then(|| self.path.clone());
            self.open.push(OpenConflict { conflict: Conflict { id, part, mine, theirs }, removed });
        }
        chosen.unwrap_or(Keep::Mine)
    }

    /// One side's value as it stands.
    pub(super) fn whole(&mut self, sides: JsonSides) -> Option<Value> {
        let Sides { mine, theirs, .. } = sides;
        let chosen = sides.settled().unwrap_or_else(|| {
            let id = ConflictId::of(&(&self.path, mine, theirs));
            let words = |wording: &Wording, path: &[PathStep]| wording.conflict(path, mine, theirs);
            self.ask(id, mine.is_none() || theirs.is_none(), words).pick(mine, theirs)
        });
        chosen.cloned()
    }
}
