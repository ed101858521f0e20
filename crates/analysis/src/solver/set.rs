//! Sets of classes, kept as ranges because a comparison with a constant selects a run of neighbours.

use std::ops::Range;

use smallvec::SmallVec;

/// One of the values that a variable can have. It stands for all the request values that no test tells apart.
pub type Class = u32;

/// Ascending edges: the set runs from the first up to the second, from the third up to the fourth, and so on.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Set(SmallVec<[Class; 6]>);

impl Clone for Set {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl Set {
    pub fn one(class: Class) -> Self {
        Self::range(class..class + 1)
    }

    pub fn range(range: Range<Class>) -> Self {
        Self::from_ranges([range])
    }

    /// The ranges must ascend.
    pub fn from_ranges(ranges: impl IntoIterator<Item = Range<Class>>) -> Self {
        let mut edges = SmallVec::new();
        for Range { start, end } in ranges.into_iter().filter(|range| !range.is_empty()) {
            match edges.last_mut() {
                Some(last) if *last >= start => *last = end,
                _ => edges.extend([start, end]),
            }
        }
        Self(edges)
    }

    pub fn union(sets: &[Self]) -> Self {
        let mut ranges: Vec<_> = sets.iter().flat_map(Self::ranges).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        let mut reach = 0;
        Self::from_ranges(ranges.into_iter().map(|range| {
            reach = range.end.max(reach);
            range.start..reach
        }))
    }

    pub fn ranges(&self) -> impl DoubleEndedIterator<Item = Range<Class>> {
        self.0.chunks_exact(2).map(|edges| edges[0]..edges[1])
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Class> {
        self.ranges().flatten()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.ranges().map(|range| range.len()).sum()
    }

    /// Roughly the work of one operation on it.
    pub fn cost(&self) -> usize {
        1 + self.0.len() / 4
    }

    /// The number of edges at or below `class`, which is odd inside the set.
    fn rank(&self, class: Class) -> usize {
        self.0.partition_point(|&edge| edge <= class)
    }

    pub fn contains(&self, class: Class) -> bool {
        self.rank(class) % 2 == 1
    }

    pub fn meets(&self, other: &Self) -> bool {
        let (few, many) = if self.0.len() <= other.0.len() { (self, other) } else { (other, self) };
        few.ranges().any(|range| {
            let rank = many.rank(range.start);
            rank % 2 == 1 || many.0.get(rank).is_some_and(|&start| start < range.end)
        })
    }

    pub fn within(&self, other: &Self) -> bool {
        self.ranges().all(|range| {
            let rank = other.rank(range.start);
            rank % 2 == 1 && other.0[rank] >= range.end
        })
    }

    pub fn and(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours && theirs)
    }

    pub fn or(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours || theirs)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours && !theirs)
    }

    fn combine(&self, other: &Self, keep: impl Fn(bool, bool) -> bool) -> Self {
        let ours = &self.0[..];
        let theirs = &other.0[..];
        let mut edges = SmallVec::new();
        let mut here = 0;
        let mut there = 0;
        while here < ours.len() || there < theirs.len() {
            let our = *ours.get(here).unwrap_or(&Class::MAX);
            let their = *theirs.get(there).unwrap_or(&Class::MAX);
            here += usize::from(our <= their);
            there += usize::from(their <= our);
            if keep(here % 2 == 1, there % 2 == 1) != (edges.len() % 2 == 1) {
                edges.push(our.min(their));
            }
        }
        Self(edges)
    }
}

impl FromIterator<Class> for Set {
    fn from_iter<I: IntoIterator<Item = Class>>(classes: I) -> Self {
        let mut classes: Vec<_> = classes.into_iter().collect();
        classes.sort_unstable();
        Self::from_ranges(classes.into_iter().map(|class| class..class + 1))
    }
}
