//! Finds the items (policies, rules or the rows of a table) that a request's values do not rule out.
//!
//! Each item is indexed once, under the field on which its bounds are most selective. Items with the same bounds on
//! that field form a group, which is a nested index over their other fields. Memory is therefore linear in the items.

use std::collections::{BTreeMap, HashMap};

use model::{FieldId, Number, ReadFields, Reading, Scalar};

use crate::bounds::{Bounds, End, Span};

/// Up to this many items are quicker to evaluate than to look up.
const MAX_UNINDEXED: usize = 2;
/// The most fields by which one item is indexed.
const MAX_DEPTH: usize = 6;

/// An item's number, with the bounds that have not been used to index it yet.
type Item = (usize, Bounds);

#[derive(Debug, Default)]
pub struct Index {
    /// The lowest item number in this index. Axes, groups and branches are sorted by theirs, so a search can stop early.
    first: usize,
    axes: Vec<Axis>,
    unindexed: Vec<usize>,
}

#[derive(Debug)]
struct Axis {
    field: FieldId,
    first: usize,
    groups: Vec<Index>,
    /// The spans that are a single value, which are found by hashing.
    points: HashMap<Scalar, Vec<Leaf>>,
    /// The other spans.
    tree: Option<Branch>,
}

#[derive(Clone, Copy, Debug)]
enum Leaf {
    /// A group of just this item, which is the usual case for rules with ranges.
    Item(usize),
    Group(usize),
}

/// A binary tree over the spans of an axis's groups.
#[derive(Debug)]
struct Branch {
    span: Span,
    first: usize,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Leaf(Leaf),
    Halves(Box<[Branch; 2]>),
}

impl Index {
    /// Items are numbered from 0, in the order of `bounds`.
    ///
    /// A field that `is_calculated` is looked at only after an item's other fields, which may save working it out.
    pub fn new(bounds: impl Iterator<Item = Bounds>, is_calculated: &dyn Fn(FieldId) -> bool) -> Self {
        Self::of(bounds.enumerate().collect(), MAX_DEPTH, is_calculated)
    }

    /// It rules out none of its `count` items.
    pub fn unindexed(count: usize) -> Self {
        Self { unindexed: (0..count).collect(), ..Self::default() }
    }

    /// The lowest item for which `accepts` is true. It is called at most once for each item that is not ruled out.
    pub fn first(&self, readings: &impl ReadFields, accepts: impl FnMut(usize) -> bool) -> Option<usize> {
        let mut search = Search { readings, accepts, best: usize::MAX };
        search.index(self);
        Some(search.best).filter(|&best| best != usize::MAX)
    }

    /// Every item that is not ruled out, in order.
    pub fn all(&self, readings: &impl ReadFields) -> Vec<usize> {
        if self.axes.is_empty() {
            return self.unindexed.clone();
        }
        let mut items = Vec::new();
        self.first(readings, |item| {
            items.push(item);
            false
        });
        items.sort_unstable();
        items
    }

    fn of(items: Vec<Item>, depth: usize, is_calculated: &dyn Fn(FieldId) -> bool) -> Self {
        let first = items.first().map_or(0, |(number, _)| *number);
        if items.len() <= MAX_UNINDEXED || depth == 0 {
            return Self { first, axes: Vec::new(), unindexed: items.into_iter().map(|(number, _)| number).collect() };
        }
        let fields = most_selective_fields(&items, is_calculated);
        let mut unindexed = Vec::new();
        let mut indexed = BTreeMap::<FieldId, BTreeMap<Vec<Span>, Vec<Item>>>::new();
        for ((number, mut bounds), field) in items.into_iter().zip(fields) {
            match field.and_then(|field| bounds.remove_entry(&field)) {
                Some((field, spans)) => {
                    indexed.entry(field).or_default().entry(spans).or_default().push((number, bounds))
                }
                None => unindexed.push(number),
            }
        }
        let nested = |items| Self::of(items, depth - 1, is_calculated);
        let mut axes: Vec<_> = indexed.into_iter().map(|(field, groups)| Axis::new(field, groups, nested)).collect();
        axes.sort_by_key(|axis| axis.first);
        Self { first, axes, unindexed }
    }
}

/// For each item, the field on which its bounds are most selective: they cover the smallest share of the constants in
/// all the items. Those constants stand in for the values that requests will have.
fn most_selective_fields(items: &[Item], is_calculated: &dyn Fn(FieldId) -> bool) -> Vec<Option<FieldId>> {
    let mut constants = BTreeMap::<FieldId, Vec<&End>>::new();
    for (field, spans) in items.iter().flat_map(|(_, bounds)| bounds) {
        constants.entry(*field).or_default().extend(spans.iter().flat_map(|span| [&span.low, &span.high]));
    }
    for ends in constants.values_mut() {
        ends.sort_unstable();
        ends.dedup();
    }
    let share = |(field, spans): (&FieldId, &Vec<Span>)| {
        let ends = &constants[field];
        let covered =
            |span: &Span| ends.partition_point(|&end| *end <= span.high) - ends.partition_point(|&end| *end < span.low);
        (spans.iter().map(covered).sum::<usize>() as f64 / ends.len() as f64, *field)
    };
    let order =
        |a: &(f64, FieldId), b: &(f64, FieldId)| is_calculated(a.1).cmp(&is_calculated(b.1)).then(a.0.total_cmp(&b.0));
    let best = |bounds: &Bounds| bounds.iter().map(share).min_by(order).map(|(_, field)| field);
    items.iter().map(|(_, bounds)| best(bounds)).collect()
}

impl Axis {
    fn new(field: FieldId, groups: BTreeMap<Vec<Span>, Vec<Item>>, nested: impl Fn(Vec<Item>) -> Index) -> Self {
        let mut groups: Vec<_> = groups.into_iter().map(|(spans, items)| (spans, nested(items))).collect();
        groups.sort_by_key(|(_, group)| group.first);
        let (spans, groups): (Vec<_>, Vec<_>) = groups.into_iter().unzip();
        let mut points = HashMap::<_, Vec<_>>::new();
        let mut leaves = Vec::new();
        for (position, (spans, Index { first, axes, unindexed })) in spans.into_iter().zip(&groups).enumerate() {
            let leaf = if axes.is_empty() && unindexed.len() == 1 { Leaf::Item(*first) } else { Leaf::Group(position) };
            for span in spans {
                match span.low {
                    End::At(value) if matches!(&span.high, End::At(high) if *high == value) => {
                        points.entry(value).or_default().push(leaf);
                    }
                    _ => leaves.push(Branch { span, first: *first, content: Content::Leaf(leaf) }),
                }
            }
        }
        leaves.sort_by(|a, b| a.span.cmp(&b.span));
        Self { field, first: groups[0].first, points, tree: (!leaves.is_empty()).then(|| Branch::over(leaves)), groups }
    }
}

impl Branch {
    /// `leaves` are in order, and there is at least one.
    fn over(mut leaves: Vec<Self>) -> Self {
        if leaves.len() == 1 {
            return leaves.remove(0);
        }
        let upper = leaves.split_off(leaves.len() / 2);
        let mut halves = [leaves, upper].map(Self::over);
        halves.sort_by_key(|half| half.first);
        let [one, other] = &halves;
        Self { span: one.span.hull(&other.span), first: one.first, content: Content::Halves(halves.into()) }
    }
}

struct Search<'a, R, F> {
    readings: &'a R,
    accepts: F,
    /// The lowest item that was accepted so far. Higher ones are skipped.
    best: usize,
}

impl<R: ReadFields, F: FnMut(usize) -> bool> Search<'_, R, F> {
    fn index(&mut self, index: &Index) {
        if index.first >= self.best {
            return;
        }
        // Items are tried before any axis whose items all come later, so that one which decides saves looking there.
        let mut unindexed = index.unindexed.as_slice();
        for axis in &index.axes {
            unindexed = self.try_before(unindexed, axis.first);
            if axis.first >= self.best {
                break;
            }
            match &self.readings[axis.field] {
                Reading::One(value) => self.axis(axis, value),
                // Rounding keeps the order, and spans include their ends, so its double is in each span that it is in.
                Reading::Exact(fraction) if let Some(nearest) = Number::new(fraction.to_f64()) => {
                    self.axis(axis, &Scalar::Number(nearest));
                }
                // A missing or unreadable value makes no test false.
                _ => axis.groups.iter().for_each(|group| self.index(group)),
            }
        }
        self.try_before(unindexed, usize::MAX);
    }

    /// Tries those of `items` that come before `end`, and gives the others.
    fn try_before<'i>(&mut self, mut items: &'i [usize], end: usize) -> &'i [usize] {
        while let [item, rest @ ..] = items
            && *item < end.min(self.best)
        {
            if (self.accepts)(*item) {
                self.best = *item;
            }
            items = rest;
        }
        items
    }

    fn axis(&mut self, axis: &Axis, value: &Scalar) {
        axis.points.get(value).into_iter().flatten().for_each(|&leaf| self.leaf(leaf, &axis.groups));
        axis.tree.iter().for_each(|tree| self.branch(tree, &axis.groups, value));
    }

    fn leaf(&mut self, leaf: Leaf, groups: &[Index]) {
        match leaf {
            Leaf::Item(item) if item < self.best && (self.accepts)(item) => self.best = item,
            Leaf::Item(_) => {}
            Leaf::Group(group) => self.index(&groups[group]),
        }
    }

    fn branch(&mut self, branch: &Branch, groups: &[Index], value: &Scalar) {
        if branch.first < self.best && branch.span.contains(value) {
            match &branch.content {
                Content::Leaf(leaf) => self.leaf(*leaf, groups),
                Content::Halves(halves) => halves.iter().for_each(|half| self.branch(half, groups, value)),
            }
        }
    }
}
