//! The merge of objects and of sets.

use std::collections::{BTreeSet, HashSet};

use messages::msg;
use serde_json::{Map, Value};

use super::conflict::ConflictId;
use super::items::{Collection, interleave};
use super::merger::Merger;
use super::shape::Shape;
use super::sides::{JsonSides, PathStep, Sides};
use crate::meaning::Condition;

impl Merger<'_> {
    pub(super) fn value(&mut self, sides: JsonSides, shape: Shape) -> Option<Value> {
        if let Some(settled) = sides.settled() {
            return settled.cloned();
        }
        match shape {
            Shape::Whole => self.whole(sides),
            Shape::Plain => self.plain(sides),
            Shape::Condition => {
                // A transition leaves out a guard that always holds.
                let always = serde_json::to_value(Condition::ALWAYS).ok();
                self.condition(sides.map(|side| side.or(always.as_ref())))
            }
            Shape::Alternatives => alternatives(sides).or_else(|| self.whole(sides)),
            Shape::Named(inner) => Some(self.object(sides, |_| *inner)),
            Shape::Table => Some(self.object(sides, |key| Shape::of(if key == "otherwise" { "set" } else { key }))),
            Shape::Parameters => self.parameters(sides),
            Shape::Position => {
                // Moving one box pins all the others, so one question covers them all.
                let words = [msg!("merge-positions"), msg!("merge-own-positions"), msg!("merge-own-positions")];
                let keep = self.ask(ConflictId::of(&"position"), false, |_, _| words);
                keep.pick(sides.mine, sides.theirs).cloned()
            }
        }
    }

    pub(super) fn object(&mut self, sides: JsonSides, shape_of: impl Fn(&str) -> Shape) -> Value {
        let objects = [sides.mine, sides.theirs].into_iter().flatten().filter_map(Value::as_object);
        let keys: BTreeSet<_> = objects.flat_map(Map::keys).collect();
        let entries = keys.into_iter().filter_map(|key| {
            let part = sides.map(|side| side?.get(key));
            Some((key.clone(), self.inside(PathStep::Key(key.clone()), |merger| merger.value(part, shape_of(key)))?))
        });
        Value::Object(entries.collect())
    }

    fn plain(&mut self, sides: JsonSides) -> Option<Value> {
        if let [Some(Value::Object(base)), Some(Value::Object(mine)), Some(Value::Object(theirs))] = sides.all() {
            // The bounds or the values of one type are no use to another.
            let same_type = [mine, theirs].iter().all(|side| side.get("type") == base.get("type"));
            return if same_type { Some(self.object(sides, Shape::of)) } else { self.whole(sides) };
        }
        // A document leaves out an array that is empty, but a named list that is absent was removed.
        let is_list = matches!(&self.path[..], [PathStep::Key(key), PathStep::Key(_)] if key == "lists");
        let was_removed = is_list && (sides.mine.is_none() || sides.theirs.is_none());
        if was_removed || !sides.all().into_iter().flatten().all(Value::is_array) {
            return self.whole(sides);
        }
        let arrays = sides.map(items_of);
        let Some(sample) = arrays.all().into_iter().flatten().find(|item| item.is_object() && !is_list) else {
            return Some(Value::Array(set(arrays)));
        };
        let key = match self.path.last() {
            Some(PathStep::Key(key)) => key.as_str(),
            _ => "",
        };
        match Collection::of(key, sample) {
            Some(collection) => Some(Value::Array(self.items(arrays, collection))),
            None => self.whole(sides),
        }
    }

    /// Being required counts as a property of each parameter, so that removing one conflicts with requiring it.
    fn parameters(&mut self, sides: JsonSides) -> Option<Value> {
        let marked = sides.map(|side| {
            let mut schema = side?.clone();
            for name in items_of(side?.get("required")).iter().filter_map(Value::as_str) {
                if let Some(Value::Object(property)) = schema.get_mut("properties")?.get_mut(name) {
                    property.insert("required".into(), true.into());
                }
            }
            schema.as_object_mut()?.remove("required");
            Some(schema)
        });
        let marked = Sides { base: marked.base.as_ref(), mine: marked.mine.as_ref(), theirs: marked.theirs.as_ref() };
        let mut merged = self.object(marked, Shape::of);
        let properties = merged.get_mut("properties")?.as_object_mut()?.iter_mut();
        let required: Vec<_> = properties
            .filter_map(|(name, property)| property.as_object_mut()?.remove("required").map(|_| name.clone()))
            .collect();
        merged["required"] = required.into();
        Some(merged)
    }
}

fn items_of(array: Option<&Value>) -> &[Value] {
    array.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// With each entry that either side added, and without each that either removed.
fn set(sides: Sides<&[Value]>) -> Vec<Value> {
    let Sides { base, mine, theirs } = sides.map(HashSet::<_>::from_iter);
    let is_shared = |entry: &&Value| mine.contains(entry) && theirs.contains(entry);
    let order = interleave(sides.theirs, sides.mine, is_shared, false);
    let mut seen = HashSet::new();
    order
        .into_iter()
        .filter(|entry| (is_shared(entry) || !base.contains(entry)) && seen.insert(*entry))
        .cloned()
        .collect()
}

/// `None` if a side has no such set, or if the two removed all of it between them.
pub(super) fn alternatives(sides: JsonSides) -> Option<Value> {
    let present = sides.all().iter().all(|side| side.is_some_and(Value::is_array));
    present.then(|| set(sides.map(items_of))).filter(|merged| !merged.is_empty()).map(Value::Array)
}
