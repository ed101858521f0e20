//! The classes of the values at one path. Every JSON value is in exactly one, and every class has a real value.
//!
//! Classes are of what a request holds, not of what a field makes of it, because policies may read one path with
//! different types, ranges, choices, cases and defaults.

mod candidates;
mod hours;
mod ordered;
mod sorter;
mod text;
mod view;

use std::collections::BTreeMap;

use jiff::Timestamp;
use model::{CompiledField, FieldType, Predicate, Reading, parse_date, parse_instant};
use rustc_hash::FxHashSet;
use serde_json::Value;

use self::sorter::Key;
pub use self::sorter::{Mark, MarkId, Sorter};
pub use self::view::View;
use super::{Class, Set, Unsettled};

/// Absent or `null`, itself or on the way to it.
pub const ABSENT: Class = 0;
/// There, and readable for no field.
pub const JUNK: Class = 1;

/// How many values of a class are kept for a sentence to list.
pub const SAMPLES: usize = 12;

/// All that the documents say about one path.
#[derive(Default)]
pub struct Usage<'a> {
    /// Its declarations that differ in meaning.
    pub fields: Vec<CompiledField>,
    /// Each test, with its declaration's index.
    pub tests: Vec<(usize, &'a Predicate)>,
}

impl Usage<'_> {
    /// The index of this declaration.
    pub fn declare(&mut self, field: &CompiledField) -> usize {
        self.fields.iter().position(|known| known.reads_like(field)).unwrap_or_else(|| {
            self.fields.push(field.clone());
            self.fields.len() - 1
        })
    }
}

#[derive(Default)]
pub struct Cell {
    /// Some of its values, the most natural first. [`ABSENT`] and [`JUNK`] have none, and no key.
    pub values: Vec<Value>,
    /// How many values it has, if it is closed.
    pub count: usize,
    pub key: Option<Key>,
    /// The lowest makes the most natural example.
    oddness: (u8, u64),
}

pub struct Domain {
    pub sorter: Sorter,
    /// One for each class.
    pub cells: Vec<Cell>,
    pub views: Vec<View>,
    /// For each mark, the classes that are sure to have it.
    pub marked: Vec<Set>,
    pub closed: Set,
    favourite: Class,
}

impl Domain {
    /// Keeps enough values of each class for `related` fields to be put in any order that they can have.
    pub fn new(usage: Usage, related: usize, now: Timestamp) -> Result<Self, Unsettled> {
        let sorter = Sorter::new(&usage);
        let (mut sorted, mut seen) = (BTreeMap::<Key, Cell>::new(), FxHashSet::default());
        for (value, order) in sorter.candidates(&usage.fields, related, now)?.into_iter().zip(0..) {
            let mut readers = usage.fields.iter().map(|field| field.read_value(&value) != Reading::Unreadable);
            if !readers.clone().any(|reads| reads) {
                continue;
            }
            let key = sorter.key(&value);
            if !seen.insert((key.family, sorter.scalar(&value))) {
                continue;
            }
            let cell = sorted.entry(key).or_insert_with_key(|key| {
                let (oddness, distance) = oddness(&value, key, &usage.fields, now);
                let oddness = if readers.all(|reads| reads) { oddness } else { oddness + 4 };
                Cell { oddness: (oddness, distance.unwrap_or(order)), ..Cell::default() }
            });
            cell.count += 1;
            if cell.values.len() < SAMPLES.max(related * (related + 2)) {
                cell.values.push(value);
            }
        }
        let valueless = [ABSENT, JUNK].map(|class| Cell { oddness: (u8::MAX, class.into()), ..Cell::default() });
        let keyed = sorted.into_iter().map(|(key, cell)| Cell { key: Some(key), ..cell });
        let cells: Vec<_> = valueless.into_iter().chain(keyed).collect();

        let keys = || cells.iter().zip(0..).filter_map(|(cell, class)| Some((cell.key.as_ref()?, class)));
        let mut marked = vec![Vec::new(); sorter.marks.len()];
        keys().for_each(|(key, class)| key.marks.iter().for_each(|&mark| marked[mark].push(class)));
        Ok(Self {
            sorter,
            views: usage.fields.into_iter().map(|field| View::new(field, &cells)).collect(),
            marked: marked.into_iter().map(Set::from_iter).collect(),
            closed: keys().filter(|(key, _)| key.closed).map(|(_, class)| class).collect(),
            favourite: cells.iter().zip(0..).min_by_key(|(cell, _)| cell.oddness).map_or(ABSENT, |(_, class)| class),
            cells,
        })
    }

    pub fn cell(&self, class: Class) -> &Cell {
        &self.cells[class as usize]
    }

    /// The classes that some field can read.
    pub fn readable(&self) -> Set {
        Set::range(JUNK + 1..self.cells.len() as Class)
    }

    pub fn classify(&self, value: Option<&Value>) -> Class {
        let Some(value) = value else { return ABSENT };
        if self.views.iter().all(|view| view.field.read_value(value) == Reading::Unreadable) {
            return JUNK;
        }
        let key = Some(self.sorter.key(value));
        self.cells.binary_search_by(|cell| cell.key.cmp(&key)).map_or(JUNK, |class| class as Class)
    }

    /// The classes, the most natural first.
    pub fn ranked(&self, classes: impl Iterator<Item = Class>) -> Vec<Class> {
        let mut classes: Vec<_> = classes.collect();
        classes.sort_unstable_by_key(|&class| (self.cell(class).oddness, class));
        classes.dedup();
        classes
    }

    /// A few classes of `set` that make natural examples, the best first.
    pub fn shortlist(&self, set: &Set) -> Vec<Class> {
        const ENDS: usize = 8;
        let ends = set.iter().take(ENDS).chain(set.iter().rev().take(ENDS));
        self.ranked(ends.chain(set.contains(self.favourite).then_some(self.favourite)))
    }
}

/// Offered values are the most natural, then those that lie on no limit. Times are the better the nearer they are.
fn oddness(value: &Value, key: &Key, fields: &[CompiledField], now: Timestamp) -> (u8, Option<u64>) {
    let (number, text) = (value.as_f64(), value.as_str());
    let is_suggested = |text| fields.iter().any(|field| field.source.suggestions.iter().any(|ours| ours == text));
    let instant = match key.family {
        FieldType::Date => text.and_then(parse_date).and_then(|date| date.in_tz("UTC").ok()).map(Timestamp::from),
        _ => text.and_then(parse_instant),
    };
    let oddness = match number {
        _ if text.is_some_and(is_suggested) => 0,
        Some(number) if number <= 0.0 => 3,
        Some(number) if number.fract() != 0.0 => 2,
        _ if instant.is_some() => 1,
        _ => 1 + u8::from(key.closed),
    };
    (oddness, instant.map(|instant| instant.as_second().abs_diff(now.as_second())))
}
