//! The merge of an array of rules, fields, tests and the like: which items are the same one, their order and their ids.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use serde::Deserialize;
use serde_json::Value;

use super::conflict::{ConflictId, Keep};
use super::merger::Merger;
use super::shape::Shape;
use super::sides::{JsonSides, PathStep, Sides};
use crate::editing::fresh_name;
use crate::editing::redline::align::{KeyOf, align, longest_increasing};
use crate::meaning::Condition;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Collection {
    Rules,
    Transitions,
    Guarantees,
    Tests,
    Actions,
    Limits,
    Tables,
    AcceptedWarnings,
    /// The members of a group.
    Conditions,
    /// Items that are known by this key alone, such as fields and states.
    Keyed(&'static str),
}

/// What makes an item of one side the same as an item of the other.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    /// Its place in the base.
    Old(usize),
    /// Its id or its content, and how many new items before it have the same.
    New(String, usize),
}

impl Collection {
    pub(super) fn of(key: &str, sample: &Value) -> Option<Self> {
        Some(match key {
            "rules" => Self::Rules,
            "transitions" => Self::Transitions,
            "guarantees" => Self::Guarantees,
            "tests" => Self::Tests,
            "actions" => Self::Actions,
            "limits" => Self::Limits,
            "tables" => Self::Tables,
            "accepted_warnings" => Self::AcceptedWarnings,
            _ => Self::Keyed(
                ["id", "action", "param", "path", "name"].into_iter().find(|key| sample.get(key).is_some())?,
            ),
        })
    }

    fn id_key(self) -> Option<&'static str> {
        match self {
            Self::Rules | Self::Transitions | Self::Guarantees | Self::Actions | Self::Tables => Some("id"),
            Self::Tests => Some("name"),
            Self::Keyed(key) => Some(key),
            Self::Limits | Self::AcceptedWarnings | Self::Conditions => None,
        }
    }

    fn id(self, item: &Value) -> Option<&str> {
        item.get(self.id_key()?)?.as_str()
    }

    /// Whether its id is only a serial number. Two people who each add such an item get the same one.
    fn is_numbered(self, item: &Value) -> bool {
        let numbered = |id: &str| id == "guarantee" || id.ends_with(|last: char| last.is_ascii_digit());
        matches!(self, Self::Rules | Self::Transitions | Self::Guarantees) && self.id(item).is_some_and(numbered)
    }

    /// Whether it takes another id if the other side has given its own to another item.
    fn can_be_renumbered(self, item: &Value) -> bool {
        self == Self::Tests || self.is_numbered(item)
    }

    /// The item without what an author would not miss: a serial number, and where its box stands. Two people who
    /// accept one warning have accepted the same, whatever their reasons.
    fn content(self, item: &Value) -> Value {
        match self {
            Self::AcceptedWarnings => without(item, "reason"),
            _ => without(item, if self.is_numbered(item) { "id" } else { "position" }),
        }
    }

    /// For each item of `side`, its place in `base`.
    fn origins(self, base: &[Value], side: &[Value]) -> Vec<Option<usize>> {
        let old_ids: HashSet<_> = base.iter().filter_map(|item| self.id(item)).collect();
        let exact = |item: &Value| Some(item.to_string());
        let id = |item: &Value| self.id(item).map(String::from);
        let content = |item: &Value| Some(without(item, self.id_key()?).to_string());
        // Importing a table with one more row gives each rule below it the id of the next.
        let shifted = |item: &Value| content(item).filter(|_| self.id(item).is_some_and(|id| old_ids.contains(id)));
        let by = |keys: &'static [&'static str]| {
            move |item: &Value| Some(Value::from_iter(keys.iter().map(|key| item.get(key).cloned())).to_string())
        };
        let period = by(&["per", "seconds"]);
        let allowance = by(&["approvals", "seconds"]);
        let counter = by(&["per"]);
        let field = by(&["field"]);
        let warning = by(&["code", "subject", "advisory"]);
        let description = |item: &Value| item["description"].as_str().map(String::from);
        let parameters = |item: &Value| {
            let properties = &item["parameters"]["properties"];
            properties.as_object().filter(|all| !all.is_empty()).map(|_| properties.to_string())
        };
        let keys: &[KeyOf<Value>] = match self {
            Self::Rules => &[&exact, &shifted, &id, &content],
            Self::Transitions | Self::Guarantees | Self::Tests => &[&exact, &id, &content],
            Self::Actions => &[&exact, &id, &content, &description, &parameters],
            Self::Limits => &[&exact, &period, &allowance, &counter],
            Self::AcceptedWarnings => &[&exact, &warning],
            Self::Conditions => &[&exact, &outline, &field],
            Self::Tables | Self::Keyed(_) => &[&exact, &id],
        };
        let pairs = align(base, side, keys).into_iter().map(|(places, _)| places);
        pairs.filter(|places| places.after.is_some()).map(|places| places.before).collect()
    }

    fn identities(self, base: &[Value], side: &[Value], other: &[Value]) -> Vec<Identity> {
        let old_ids: HashSet<_> = base.iter().filter_map(|item| self.id(item)).collect();
        let added: HashSet<_> =
            other.iter().filter_map(|item| self.id(item)).filter(|id| !old_ids.contains(id)).collect();
        let mut counts = HashMap::new();
        let identify = |(item, origin): (&Value, Option<usize>)| {
            let chosen_id = self.id(item).filter(|_| !self.can_be_renumbered(item));
            match origin {
                // An item that was renamed to what the other side has added meets that one instead.
                Some(place) if chosen_id.is_none_or(|id| !added.contains(id)) => Identity::Old(place),
                _ => {
                    let key = chosen_id.map_or_else(|| self.content(item).to_string(), String::from);
                    let count = *counts.entry(key.clone()).and_modify(|count| *count += 1).or_insert(0);
                    Identity::New(key, count)
                }
            }
        };
        side.iter().zip(self.origins(base, side)).map(identify).collect()
    }

    /// Whether `new` looks like another item under the id of `old`. Removing the last rule frees its id for the next.
    fn is_replaced(self, old: &Value, new: &Value) -> bool {
        let differs = |key: &str| old.get(key) != new.get(key) && old.get(key).is_some_and(|old| old != "");
        let condition = |item: &Value| Condition::deserialize(item.get("when")?).ok();
        let reads_others = || {
            condition(old).zip(condition(new)).is_some_and(|(old, new)| {
                !old.tests().is_empty() && !old.paths().any(|path| new.paths().any(|other| other == path))
            })
        };
        match self {
            Self::Transitions => ["from", "event", "to"].into_iter().filter(|key| differs(key)).count() > 1,
            Self::Rules | Self::Guarantees if old.get("name").is_none() || differs("name") => {
                differs("state") || differs("when") && (reads_others() || differs("name") && new.get("name").is_none())
            }
            // Under another name and with other content, it may be the same action or only a like one.
            Self::Actions => differs("id") && without(old, "id") != without(new, "id"),
            Self::Limits => true,
            _ => false,
        }
    }
}

impl Merger<'_> {
    pub(super) fn items(&mut self, sides: Sides<&[Value]>, collection: Collection) -> Vec<Value> {
        let Sides { base, mine, theirs } = sides;
        let identities = Sides {
            base: &Vec::from_iter((0..base.len()).map(Identity::Old))[..],
            mine: &collection.identities(base, mine, theirs)[..],
            theirs: &collection.identities(base, theirs, mine)[..],
        };
        let places = identities.map(|side| HashMap::<_, usize>::from_iter(side.iter().zip(0..)));
        let places = Sides { base: &places.base, mine: &places.mine, theirs: &places.theirs };
        let mut merged = Vec::new();
        for identity in self.order(sides, identities, places, collection) {
            let at = places.map(|side| side.get(identity).copied());
            let item = Sides {
                base: at.base.map(|at| &base[at]),
                mine: at.mine.map(|at| &mine[at]),
                theirs: at.theirs.map(|at| &theirs[at]),
            };
            let number = at.mine.or(at.theirs).unwrap_or_default() + 1;
            merged.extend(self.item(item, number, collection).map(|value| (value, item)));
        }
        self.separate_ids(&mut merged, sides, collection);
        merged.into_iter().map(|(value, _)| value).collect()
    }

    fn item(&mut self, sides: JsonSides, number: usize, collection: Collection) -> Option<Value> {
        if let Some(settled) = sides.settled() {
            return settled.cloned();
        }
        if collection == Collection::Conditions {
            return self.condition(sides);
        }
        let contents = sides.map(|side| side.map(|item| collection.content(item)));
        match (sides.mine, sides.theirs) {
            (None, _) if contents.theirs == contents.base => return None,
            (_, None) if contents.mine == contents.base => return None,
            (_, theirs) if sides.base.is_none() && contents.mine == contents.theirs => return theirs.cloned(),
            _ => {}
        }
        let step = PathStep::Item(number, sides.mine.or(sides.theirs)?.clone());
        self.inside(step, |merger| match sides.all() {
            [Some(base), Some(mine), Some(theirs)]
                if !collection.is_replaced(base, mine) && !collection.is_replaced(base, theirs) =>
            {
                let mut mine = mine.clone();
                if collection.is_numbered(&mine) && theirs["id"] != base["id"] {
                    mine["id"] = theirs["id"].clone();
                }
                let shape = if collection == Collection::Tables { Shape::Table } else { Shape::Plain };
                merger.value(Sides { mine: Some(&mine), ..sides }, shape)
            }
            _ => merger.whole(sides),
        })
    }

    /// Every item that either side has. Each that only one has keeps its place among the items that nobody moved.
    fn order<'a>(
        &mut self,
        items: Sides<&[Value]>,
        identities: Sides<&'a [Identity]>,
        places: Sides<&HashMap<&Identity, usize>>,
        collection: Collection,
    ) -> Vec<&'a Identity> {
        let Sides { base, mine, theirs } = identities;
        let in_both = |identity: &&Identity| places.mine.contains_key(identity) && places.theirs.contains_key(identity);
        let shared = |side: &'a [Identity]| side.iter().filter(in_both);
        let moved = |side: &'a [Identity]| !shared(side).filter(|one| places.base.contains_key(one)).eq(shared(base));
        let order_matters = matches!(collection, Collection::Rules | Collection::Transitions);
        let keep = match (moved(mine), moved(theirs)) {
            _ if shared(mine).eq(shared(theirs)) => Keep::Theirs,
            (true, false) => Keep::Mine,
            (false, true) => Keep::Theirs,
            _ if !order_matters => Keep::Theirs,
            _ => {
                let differing = || shared(mine).zip(shared(theirs)).filter(|(one, other)| one != other);
                let ours = Vec::from_iter(differing().map(|(one, _)| &items.mine[places.mine[one]]));
                let others = Vec::from_iter(differing().map(|(_, other)| &items.theirs[places.theirs[other]]));
                let id = ConflictId::of(&(&self.path, &ours, &others));
                self.ask(id, false, |wording, path| wording.order(path, &ours, &others))
            }
        };
        let (leading, other) = keep.pick((mine, theirs), (theirs, mine));
        let leading_places = keep.pick(places.mine, places.theirs);
        let unmoved = longest_increasing(shared(other).map(|identity| leading_places[identity]));
        let is_anchor = |identity: &&Identity| leading_places.get(identity).is_some_and(|at| unmoved.contains(at));
        let other = other.iter().filter(|identity| is_anchor(identity) || !in_both(identity));
        interleave(leading, other, is_anchor, keep == Keep::Mine)
    }

    /// Where two items now have one id, theirs keeps it: it may be live, with decisions logged under it.
    fn separate_ids(&mut self, merged: &mut [(Value, JsonSides)], sides: Sides<&[Value]>, collection: Collection) {
        let Some(key) = collection.id_key() else { return };
        let is_theirs =
            |(value, item): &(Value, JsonSides)| item.theirs.is_some_and(|theirs| theirs[key] == value[key]);
        let id = |item: &Value| collection.id(item).map(String::from);
        let mut taken: HashSet<_> =
            merged.iter().filter(|entry| is_theirs(entry)).filter_map(|(one, _)| id(one)).collect();
        let mut known: HashSet<_> = sides.all().into_iter().flatten().filter_map(id).collect();
        for (value, _) in merged.iter_mut().filter(|entry| !is_theirs(entry) && collection.can_be_renumbered(&entry.0))
        {
            let Some(old) = id(value).filter(|old| !taken.insert(old.clone())) else { continue };
            let stem = old.trim_end_matches(|last: char| last.is_ascii_digit());
            let new = match old[stem.len()..].parse::<u32>() {
                Ok(number) if collection != Collection::Tests => {
                    let mut numbered = (u64::from(number)..).map(|number| format!("{stem}{number}"));
                    numbered.find(|id| !known.contains(id)).unwrap_or_default()
                }
                _ => fresh_name(&old, |id| known.contains(id)),
            };
            known.insert(new.clone());
            value[key] = new.as_str().into();
            let is_rule = collection == Collection::Rules && self.path.len() == 1;
            self.renumbered.extend(is_rule.then_some((old, new)));
        }
    }
}

/// `leading` with the items of `other` that are not anchors, each between the two anchors that it stands between
/// there. They come before the leading side's own items in that gap if `other_first`.
pub(super) fn interleave<'a, T: Eq + Hash + 'a>(
    leading: &'a [T],
    other: impl IntoIterator<Item = &'a T>,
    is_anchor: impl Fn(&&T) -> bool,
    other_first: bool,
) -> Vec<&'a T> {
    let mut gaps = HashMap::<_, Vec<_>>::new();
    let mut anchor = None;
    for item in other {
        match is_anchor(&item) {
            true => anchor = Some(item),
            false => gaps.entry(anchor).or_default().push(item),
        }
    }
    let mut order = Vec::new();
    let mut waiting = gaps.remove(&None).unwrap_or_default();
    for item in leading {
        if other_first || is_anchor(&item) {
            order.append(&mut waiting);
        }
        order.push(item);
        waiting.extend(gaps.remove(&Some(item)).unwrap_or_default());
    }
    order.append(&mut waiting);
    order
}

fn without(item: &Value, key: &str) -> Value {
    let mut rest = item.clone();
    rest.as_object_mut().and_then(|entries| entries.remove(key));
    rest
}

/// A test without its value, or a group without its members.
fn outline(condition: &Value) -> Option<String> {
    match condition.get("op") {
        Some(op) => Some(format!("{op} {}", condition["field"])),
        None => condition.as_object()?.keys().next().cloned(),
    }
}
