//! Telling the values of one path apart: two values get the same [`Key`] only if no test can tell them apart.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use model::{
    CompiledField, FieldType, Items, Number, Position, Predicate, Reading, Scalar, Window, fold_case, parse_date,
    parse_instant,
};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::Value;

use super::mark::{Mark, MarkId};
use super::text::Needles;
use super::usage::Usage;

/// Above this size, the members of a set are not told apart unless another test names them.
const FEW: usize = 32;

/// The most pairs of a prefix and a suffix that each get a class.
const END_PAIRS: usize = 50_000;

/// What makes two marks the same.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    Family(FieldType),
    Whole,
    Values(Option<Position>, bool, &'a BTreeSet<Scalar>),
    Spelled(String),
    During(&'a BTreeSet<model::Day>, u16, u16, &'a str),
}

/// Ordered so that a comparison with a constant selects few runs of classes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub family: FieldType,
    pub marks: Vec<MarkId>,
    /// For all but text: `2 * i + 1` on constant `i`, and `2 * i` in the stretch just below it.
    pub place: usize,
    /// The constant that it equals as text.
    name: Option<usize>,
    /// The documents write out every value with this key.
    pub closed: bool,
}

#[derive(Default)]
pub struct ValuePartition {
    pub families: BTreeSet<FieldType>,
    /// In ascending order.
    pub constants: Vec<Scalar>,
    pub marks: Vec<Mark>,
    /// The marks of the values that sets hold: as they are, and folded.
    pub members: [BTreeMap<Scalar, Vec<MarkId>>; 2],
    /// Every reader of text ignores case.
    pub folds: bool,
    /// Some do and some do not.
    pub mixed_case: bool,
    /// Classes are not split by prefix and suffix, because no short list of texts would show all the ways to have them.
    pub opaque_ends: bool,
    /// By whether they are folded, and then by position.
    needles: [[Needles; 3]; 2],
    /// The marks of tests, by [`address`].
    of_tests: FxHashMap<(usize, Option<Position>), MarkId>,
    /// The marks that are not found through a member or a needle.
    others: Vec<MarkId>,
}

type Marks<'a> = IndexMap<Identity<'a>, Mark, FxBuildHasher>;

fn position_index(position: Position) -> usize {
    match position {
        Position::Start => 0,
        Position::End => 1,
        Position::Anywhere => 2,
    }
}

/// Tests that share a named list share its allocation, so a long list is gone through only once.
fn address(predicate: &Predicate) -> Option<(usize, Option<Position>)> {
    match predicate {
        Predicate::OneOf(values) | Predicate::NoneOf(values) | Predicate::Items(_, values) => {
            Some((Arc::as_ptr(values).addr(), None))
        }
        Predicate::Search(position, needles) => Some((Arc::as_ptr(needles).addr(), Some(*position))),
        Predicate::During(window) => Some((Arc::as_ptr(window).addr(), None)),
        _ => None,
    }
}

impl ValuePartition {
    pub fn new(usage: &Usage) -> Self {
        let families: BTreeSet<_> = usage.fields.iter().map(|field| field.kind().family()).collect();
        let texts = usage.fields.iter().filter(|field| field.kind().family() == FieldType::Text);
        let cases: BTreeSet<_> = texts.map(|field| field.source.ignore_case).collect();
        let mixed_case = cases.len() > 1;
        let mut partition = Self { folds: !mixed_case && cases.contains(&true), mixed_case, ..Self::default() };

        let mut marks = Marks::default();
        if families.len() > 1 {
            marks.extend(families.iter().map(|&family| (Identity::Family(family), Mark::Family(family))));
        }
        if usage.fields.iter().any(|field| field.kind() == FieldType::Integer) {
            marks.insert(Identity::Whole, Mark::Whole);
        }
        for field in &usage.fields {
            declared(field).for_each(|constant| partition.add_constant(field, constant, &mut marks));
        }
        for &(reader, predicate) in &usage.tests {
            partition.add_test(&usage.fields[reader], predicate, &mut marks);
        }
        for (reader, constant) in &usage.constants {
            partition.add_constant(&usage.fields[*reader], constant.clone(), &mut marks);
        }
        if usage.is_measured {
            partition
                .constants
                .extend(partition.members[0].keys().filter(|member| member.as_text().is_none()).cloned());
        }
        partition.constants.sort();
        partition.constants.dedup();
        partition.marks = marks.into_values().collect();
        let is_other = |id: &MarkId| matches!(partition.marks[*id], Mark::Family(_) | Mark::Whole | Mark::During(_));
        partition.others = (0..partition.marks.len()).filter(is_other).collect();

        let pairs = partition.ends(Position::Start).len().saturating_mul(partition.ends(Position::End).len());
        let dated = families.contains(&FieldType::Date) || families.contains(&FieldType::Datetime);
        Self { opaque_ends: mixed_case || dated || pairs > END_PAIRS, families, ..partition }
    }

    fn add_constant(&mut self, field: &CompiledField, constant: Scalar, marks: &mut Marks) {
        match &constant {
            Scalar::Text(text) if self.mixed_case && field.source.ignore_case => {
                let (id, old) = marks.insert_full(Identity::Spelled(text.clone()), Mark::Spelled(text.clone()));
                self.members[1].entry(constant).or_default().extend(old.is_none().then_some(id));
            }
            _ => self.constants.push(constant),
        }
    }

    fn add_test<'a>(&mut self, field: &CompiledField, predicate: &'a Predicate, marks: &mut Marks<'a>) {
        let folds = field.source.ignore_case;
        let mut name = |constants: &mut dyn Iterator<Item = &Scalar>| {
            constants.for_each(|constant| self.add_constant(field, constant.clone(), marks));
        };
        let mark = match predicate {
            Predicate::Compare(_, constant) => return name(&mut [constant].into_iter()),
            Predicate::Between(low, high) => return name(&mut [low, high].into_iter()),
            Predicate::Items(Items::HasAll, values) => return name(&mut values.items.iter()),
            Predicate::OneOf(values) | Predicate::NoneOf(values) | Predicate::Items(_, values) => {
                if values.list.is_none() && values.items.len() <= FEW {
                    return name(&mut values.items.iter());
                }
                (Identity::Values(None, folds, &values.items), Mark::Among(values.clone()))
            }
            Predicate::Search(position, needles) => {
                let mark = Mark::Search { position: *position, needles: needles.clone(), folds };
                (Identity::Values(Some(*position), folds, &needles.items), mark)
            }
            Predicate::During(window) => {
                let Window { days, from, to, zone_name, .. } = &**window;
                (Identity::During(days, *from, *to, zone_name), Mark::During(window.clone()))
            }
            Predicate::Present | Predicate::Missing | Predicate::CompareOther { .. } => return,
            Predicate::InOther { .. } | Predicate::ItemsOther { .. } | Predicate::InIpRange(_) => return,
        };
        if let Some(address) = address(predicate).filter(|address| !self.of_tests.contains_key(address)) {
            let id = self.add_mark(mark, folds, marks);
            self.of_tests.insert(address, id);
        }
    }

    fn add_mark<'a>(&mut self, (identity, mark): (Identity<'a>, Mark), folds: bool, marks: &mut Marks<'a>) -> MarkId {
        let entry = marks.entry(identity);
        let id = entry.index();
        entry.or_insert_with(|| {
            match &mark {
                Mark::Among(values) => values.items.iter().for_each(|member| {
                    self.members[usize::from(folds)].entry(member.clone()).or_default().push(id);
                }),
                Mark::Search { position, needles, .. } => {
                    let index = &mut self.needles[usize::from(folds)][position_index(*position)];
                    needles.items.iter().filter_map(Scalar::as_text).for_each(|needle| index.add(needle, id));
                }
                _ => {}
            }
            mark
        });
        id
    }

    /// The mark that stands for a test. A test on a few constants has no mark.
    pub fn mark(&self, predicate: &Predicate) -> Option<MarkId> {
        self.of_tests.get(&address(predicate)?).copied()
    }

    /// Whether texts of one class that is not closed can differ in having this mark.
    pub fn is_loose(&self, mark: MarkId) -> bool {
        matches!(self.marks[mark], Mark::Search { position, .. } if self.opaque_ends || position == Position::Anywhere)
    }

    /// The empty text, and the needles that are searched for at the start or at the end.
    pub fn ends(&self, position: Position) -> Vec<&str> {
        [""].into_iter().chain(self.needles[usize::from(self.folds)][position_index(position)].all()).collect()
    }

    /// The longest needle at the start or the end of `text`, or else the empty text.
    pub fn longest(&self, position: Position, text: &str) -> String {
        let needles = &self.needles[usize::from(self.folds)][position_index(position)];
        needles.find(position, &self.compared(text)).last().map_or("", |(needle, _)| needle).into()
    }

    /// The searches at `positions` that `text` satisfies.
    pub fn found(&self, text: &str, positions: &[Position]) -> Vec<MarkId> {
        let mut found = Vec::new();
        for (needles, text) in self.needles.iter().zip([text, &fold_case(text)]) {
            let at = positions.iter().flat_map(|&position| needles[position_index(position)].find(position, text));
            found.extend(at.flat_map(|(_, marks)| marks));
        }
        found
    }

    fn compared(&self, text: &str) -> String {
        if self.folds { fold_case(text) } else { text.into() }
    }

    /// What makes two candidates the same value.
    pub fn scalar(&self, value: &Value) -> Option<Scalar> {
        match value {
            Value::String(text) => Some(Scalar::Text(self.compared(text))),
            Value::Array(entries) => Some(Scalar::Bool(entries.is_empty())),
            _ => self.typed(value).1,
        }
    }

    fn typed(&self, value: &Value) -> (FieldType, Option<Scalar>) {
        let read = |family, scalar: &dyn Fn() -> Option<Scalar>| {
            self.families.contains(&family).then(scalar).flatten().map(|scalar| (family, Some(scalar)))
        };
        match value {
            Value::Bool(value) => (FieldType::Boolean, Some(Scalar::Bool(*value))),
            Value::Number(number) => (FieldType::Number, number.as_f64().and_then(Number::new).map(Scalar::Number)),
            Value::String(text) => read(FieldType::Date, &|| parse_date(text).map(Scalar::Date))
                .or_else(|| read(FieldType::Datetime, &|| parse_instant(text).map(Scalar::Instant)))
                .unwrap_or((FieldType::Text, None)),
            _ if !self.families.contains(&FieldType::List) || value[0].is_object() => (FieldType::Items, None),
            _ => (FieldType::List, None),
        }
    }

    /// Some field must be able to read `value`.
    pub fn key(&self, value: &Value) -> Key {
        let (family, scalar) = self.typed(value);
        let has = |id: &&MarkId| match (&self.marks[**id], &scalar) {
            (Mark::Family(marked), _) => *marked == family,
            (Mark::Whole, Some(Scalar::Number(number))) => number.get().fract() == 0.0,
            (Mark::During(window), Some(Scalar::Instant(instant))) => window.contains(*instant),
            _ => false,
        };
        let marks = self.others.iter().filter(has).copied().collect();
        let mut key = Key { family, marks, place: 0, name: None, closed: false };
        if family == FieldType::List && self.families.contains(&FieldType::Items) {
            // The empty array is the only value that a list and items can both read.
            key.place = value.as_array().is_some_and(Vec::is_empty).into();
        }
        if let Some(scalar) = &scalar {
            let place = self.constants.binary_search(scalar);
            let lists = self.members[0].get(scalar);
            key.place = place.map_or_else(|next| 2 * next, |same| 2 * same + 1);
            key.closed = place.is_ok() || lists.is_some();
            key.marks.extend(lists.into_iter().flatten());
        }
        if let Some(text) = value.as_str().filter(|_| self.families.contains(&FieldType::Text)) {
            self.add_text_marks(text, &mut key);
        }
        key.marks.sort_unstable();
        key.marks.dedup();
        key
    }

    fn add_text_marks(&self, text: &str, key: &mut Key) {
        use Position::*;
        let compared = Scalar::Text(self.compared(text));
        let lists = self.members[usize::from(self.folds)].get(&compared);
        key.name = self.constants.binary_search(&compared).ok();
        key.marks.extend(lists.into_iter().flatten());
        if self.mixed_case {
            key.marks.extend(self.members[1].get(&Scalar::Text(fold_case(text))).into_iter().flatten());
        }
        let closed = key.name.is_some() || lists.is_some();
        // One instant has many spellings, so being a constant does not close it as text.
        key.closed = closed || key.closed && key.family == FieldType::Date;
        if self.marks.is_empty() {
            return;
        }
        if key.closed {
            key.marks.extend(self.found(text, &[Start, End, Anywhere]));
        } else if !self.opaque_ends {
            key.marks.extend(self.found(text, &[Start, End]));
            key.marks
                .extend([Start, End].into_iter().flat_map(|end| self.found(&self.longest(end, text), &[Anywhere])));
        }
    }
}

/// The constants that a field's declaration brings.
fn declared(field: &CompiledField) -> impl Iterator<Item = Scalar> {
    let booleans = [false, true].into_iter().filter(|_| field.kind() == FieldType::Boolean).map(Scalar::Bool);
    let bounds = [field.min, field.max].into_iter().flatten().filter_map(Number::new).map(Scalar::Number);
    let default = match &field.when_missing {
        Reading::One(default) => Some(default.clone()),
        _ => None,
    };
    booleans.chain(bounds).chain(default).chain(field.choices.iter().cloned().map(Scalar::Text))
}
