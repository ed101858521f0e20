//! Finds the items, rules or policies, that a request's values do not rule out.
//!
//! Each item is filed once, under the field whose bounds set it apart best. Items with the same bounds there form a
//! group, which is an index of its own over their other fields. So memory grows in step with the items.

use std::collections::{BTreeMap, HashMap};

use model::{FieldId, ReadFields, Reading, Scalar};

use crate::bounds::{Bounds, End, Span};

/// So few items are quicker to evaluate than to look up.
const FEW: usize = 2;
/// The most fields by which one item is filed.
const DEEPEST: usize = 6;

/// An item's number, with the bounds by which it is not filed yet.
type Item = (usize, Bounds);

#[derive(Debug, Default)]
pub struct Index {
    /// The lowest number anywhere inside. Every list here is in the order of these.
    first: usize,
    axes: Vec<Axis>,
    unfiled: Vec<usize>,
}

#[derive(Debug)]
struct Axis {
    field: FieldId,
    first: usize,
    groups: Vec<Index>,
    /// The spans that are one value, which is found without a search.
    points: HashMap<Scalar, Vec<Leaf>>,
    /// The other spans.
    tree: Option<Branch>,
}

#[derive(Clone, Copy, Debug)]
enum Leaf {
    /// A group that is only this item. Most are, where rules have ranges.
    Item(usize),
    Group(usize),
}

/// A binary tree over the spans of an axis's groups.
#[derive(Debug)]
struct Branch {
    around: Span,
    first: usize,
    inside: Inside,
}

#[derive(Debug)]
enum Inside {
    Leaf(Leaf),
    Halves(Box<[Branch; 2]>),
}

impl Index {
    /// Items are numbered from 0, in the order of `bounds`.
    pub fn new(bounds: impl Iterator<Item = Bounds>) -> Self {
        Self::of(bounds.enumerate().collect(), DEEPEST)
    }

    /// The lowest item that `takes` accepts. It is not asked about those that are ruled out, nor about any twice.
    pub fn first(&self, readings: &impl ReadFields, takes: impl FnMut(usize) -> bool) -> Option<usize> {
        let mut search = Search { readings, takes, best: usize::MAX };
        search.index(self);
        Some(search.best).filter(|&best| best != usize::MAX)
    }

    /// Every item that is not ruled out, in order.
    pub fn all(&self, readings: &impl ReadFields) -> Vec<usize> {
        let mut items = Vec::new();
        self.first(readings, |item| {
            items.push(item);
            false
        });
        items.sort_unstable();
        items
    }

    fn of(items: Vec<Item>, depth: usize) -> Self {
        let first = items.first().map_or(0, |(number, _)| *number);
        if items.len() <= FEW || depth == 0 {
            return Self { first, axes: Vec::new(), unfiled: items.into_iter().map(|(number, _)| number).collect() };
        }
        let (fields, mut unfiled) = (best_fields(&items), Vec::new());
        let mut filed = BTreeMap::<FieldId, BTreeMap<Vec<Span>, Vec<Item>>>::new();
        for ((number, mut bounds), field) in items.into_iter().zip(fields) {
            match field.and_then(|field| bounds.remove_entry(&field)) {
                Some((field, spans)) => {
                    filed.entry(field).or_default().entry(spans).or_default().push((number, bounds))
                }
                None => unfiled.push(number),
            }
        }
        let mut axes: Vec<_> = filed.into_iter().map(|(field, groups)| Axis::new(field, groups, depth - 1)).collect();
        axes.sort_by_key(|axis| axis.first);
        Self { first, axes, unfiled }
    }
}

/// For each item, the field on which its bounds hold the least share of the constants that all the items name. Those
/// constants are the best guess that there is at the values in requests.
fn best_fields(items: &[Item]) -> Vec<Option<FieldId>> {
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
        let held =
            |span: &Span| ends.partition_point(|&end| *end <= span.high) - ends.partition_point(|&end| *end < span.low);
        (spans.iter().map(held).sum::<usize>() as f64 / ends.len() as f64, *field)
    };
    let best = |bounds: &Bounds| bounds.iter().map(share).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, field)| field);
    items.iter().map(|(_, bounds)| best(bounds)).collect()
}

impl Axis {
    fn new(field: FieldId, groups: BTreeMap<Vec<Span>, Vec<Item>>, depth: usize) -> Self {
        let mut groups: Vec<_> = groups.into_iter().map(|(spans, items)| (spans, Index::of(items, depth))).collect();
        groups.sort_by_key(|(_, group)| group.first);
        let (spans, groups): (Vec<_>, Vec<_>) = groups.into_iter().unzip();
        let (mut points, mut leaves) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (place, (spans, Index { first, axes, unfiled })) in spans.into_iter().zip(&groups).enumerate() {
            let leaf = if axes.is_empty() && unfiled.len() == 1 { Leaf::Item(*first) } else { Leaf::Group(place) };
            for around in spans {
                match around.low {
                    End::At(value) if matches!(&around.high, End::At(high) if *high == value) => {
                        points.entry(value).or_default().push(leaf);
                    }
                    _ => leaves.push(Branch { around, first: *first, inside: Inside::Leaf(leaf) }),
                }
            }
        }
        leaves.sort_by(|a, b| a.around.cmp(&b.around));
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
        Self { around: one.around.around(&other.around), first: one.first, inside: Inside::Halves(halves.into()) }
    }
}

struct Search<'a, R, F> {
    readings: &'a R,
    takes: F,
    /// The lowest item that was accepted so far. Nothing above it is looked at.
    best: usize,
}

impl<R: ReadFields, F: FnMut(usize) -> bool> Search<'_, R, F> {
    fn index(&mut self, index: &Index) {
        if index.first >= self.best {
            return;
        }
        for axis in &index.axes {
            if axis.first >= self.best {
                break;
            }
            match &self.readings[axis.field] {
                Reading::One(value) => {
                    axis.points.get(value).into_iter().flatten().for_each(|&leaf| self.leaf(leaf, &axis.groups));
                    axis.tree.iter().for_each(|tree| self.branch(tree, &axis.groups, value));
                }
                // A missing or unreadable value makes no test false.
                _ => axis.groups.iter().for_each(|group| self.index(group)),
            }
        }
        let best = self.best;
        let mut earlier = index.unfiled.iter().copied().take_while(|&item| item < best);
        self.best = earlier.find(|&item| (self.takes)(item)).unwrap_or(best);
    }

    fn leaf(&mut self, leaf: Leaf, groups: &[Index]) {
        match leaf {
            Leaf::Item(item) if item < self.best && (self.takes)(item) => self.best = item,
            Leaf::Item(_) => {}
            Leaf::Group(group) => self.index(&groups[group]),
        }
    }

    fn branch(&mut self, branch: &Branch, groups: &[Index], value: &Scalar) {
        if branch.first < self.best && branch.around.contains(value) {
            match &branch.inside {
                Inside::Leaf(leaf) => self.leaf(*leaf, groups),
                Inside::Halves(halves) => halves.iter().for_each(|half| self.branch(half, groups, value)),
            }
        }
    }
}
