//! Merges two edits of one document, so that bringing a draft up to date does not undo what was published meanwhile.
//!
//! It works on the JSON. Rules, fields, guarantees and tests are matched by what identifies them and are each taken
//! whole, since half of one edit and half of another would be a rule that nobody wrote.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Map, Value};

use crate::{Document, DocumentError};

/// The keys that identify an item in an array. The first that it has counts.
const IDENTIFIERS: [&str; 3] = ["id", "path", "name"];

/// One part of the document in the common base, the draft and the newer version. It may be absent from each.
#[derive(Clone, Copy)]
struct Sides<'a> {
    base: Option<&'a Value>,
    mine: Option<&'a Value>,
    theirs: Option<&'a Value>,
}

/// The merged document, and the parts that both sides edited differently. In those, `mine` stays.
pub fn merge(
    base: Option<&Document>,
    mine: &Document,
    theirs: &Document,
) -> Result<(Document, Vec<String>), DocumentError> {
    let json = |document| serde_json::to_value(document);
    let (base, mine, theirs) = (base.map(json).transpose()?, json(mine)?, json(theirs)?);
    let sides = Sides { base: base.as_ref(), mine: Some(&mine), theirs: Some(&theirs) };
    let mut clashes = Vec::new();
    let merged = sides.by_key(|key, part| match part.settled() {
        Some(value) => value.cloned(),
        None if key == "lists" => Some(part.by_key(|name, list| {
            list.settled().map_or_else(|| list.by_item(name, &mut clashes), |list| list.cloned())
        })),
        None => part.by_item(key, &mut clashes),
    });
    Ok((merged.try_into()?, clashes))
}

impl<'a> Sides<'a> {
    /// The result, unless both sides edited it differently.
    fn settled(self) -> Option<Option<&'a Value>> {
        match self {
            Self { base, mine, theirs } if mine == base => Some(theirs),
            Self { base, mine, theirs } if theirs == base || theirs == mine => Some(mine),
            _ => None,
        }
    }

    fn whole(self, place: impl FnOnce() -> String, clashes: &mut Vec<String>) -> Option<Value> {
        let clash = || {
            clashes.push(place());
            self.mine
        };
        self.settled().unwrap_or_else(clash).cloned()
    }

    fn by_key(self, mut merge: impl FnMut(&str, Sides<'a>) -> Option<Value>) -> Value {
        let objects = [self.mine, self.theirs].into_iter().flatten().filter_map(Value::as_object);
        let keys: BTreeSet<_> = objects.flat_map(Map::keys).collect();
        let entries = keys.into_iter().filter_map(|key| {
            let [base, mine, theirs] = [self.base, self.mine, self.theirs].map(|side| side?.get(key));
            Some((key.clone(), merge(key, Sides { base, mine, theirs })?))
        });
        Value::Object(entries.collect())
    }

    /// Item by item if each side is an array of distinct items, else whole.
    fn by_item(self, place: &str, clashes: &mut Vec<String>) -> Option<Value> {
        let [Some(base), Some(mine), Some(theirs)] = [self.base, self.mine, self.theirs].map(Items::new) else {
            return self.whole(|| place.into(), clashes);
        };
        let (reordered, they_reordered) = (mine.reorders(&base), theirs.reorders(&base));
        if mine.reorders(&theirs) && reordered == they_reordered {
            clashes.push(format!("the order of {place}"));
        }
        let order = if they_reordered && !reordered { theirs.joined_by(&mine) } else { mine.joined_by(&theirs) };
        let merged = order.into_iter().filter_map(|id| {
            let [base, mine, theirs] = [&base, &mine, &theirs].map(|items| items.by_id.get(id).copied());
            let name = mine.or(theirs).and_then(|item| item.get("name")).unwrap_or(id);
            Sides { base, mine, theirs }.whole(|| format!("{name} in {place}"), clashes)
        });
        Some(Value::Array(merged.collect()))
    }
}

struct Items<'a> {
    order: Vec<&'a Value>,
    by_id: HashMap<&'a Value, &'a Value>,
}

impl<'a> Items<'a> {
    /// An absent array is an empty one, and an entry of a named list identifies itself.
    fn new(side: Option<&'a Value>) -> Option<Self> {
        let items = side.map_or(Some(&[][..]), |side| side.as_array().map(Vec::as_slice))?;
        let id = |item: &'a Value| IDENTIFIERS.iter().find_map(|key| item.get(key)).unwrap_or(item);
        let mut found = Self { order: Vec::new(), by_id: HashMap::new() };
        for item in items {
            match found.by_id.insert(id(item), item) {
                None => found.order.push(id(item)),
                Some(twin) if twin == item => {}
                Some(_) => return None,
            }
        }
        Some(found)
    }

    fn shared_with<'b>(&'b self, other: &'b Self) -> impl Iterator<Item = &'a Value> + 'b {
        self.order.iter().copied().filter(|id| other.by_id.contains_key(id))
    }

    fn reorders(&self, other: &Self) -> bool {
        !self.shared_with(other).eq(other.shared_with(self))
    }

    /// This order, with each item that only `other` has placed after the shared item that it follows there.
    fn joined_by(&self, other: &Self) -> Vec<&'a Value> {
        let (mut followers, mut anchor) = (HashMap::<_, Vec<_>>::new(), None);
        for id in &other.order {
            match self.by_id.contains_key(id) {
                true => anchor = Some(*id),
                false => followers.entry(anchor).or_default().push(*id),
            }
        }
        let anchors = std::iter::once(None).chain(self.order.iter().copied().map(Some));
        anchors.flat_map(|anchor| anchor.into_iter().chain(followers.remove(&anchor).unwrap_or_default())).collect()
    }
}
