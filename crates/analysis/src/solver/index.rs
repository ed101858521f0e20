//! Finding, among many cubes, those that meet a given one. It is why the work for a rule involves only the rules that
//! can share a request with it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Budget, Class, Cube, Set, Var};

/// How many spans are skipped with one comparison.
const BLOCK: usize = 32;

pub struct Index {
    /// `None` meets nothing.
    cubes: Vec<Option<Cube>>,
    axes: BTreeMap<Var, Axis>,
}

/// What the cubes allow for one variable.
#[derive(Default)]
struct Axis {
    /// Each range of each cube with that cube's number, by their starts.
    spans: Vec<(Range<Class>, usize)>,
    /// The highest end in each block of spans.
    reach: Vec<Class>,
    /// The ends of the spans, ascending.
    ends: Vec<Class>,
    /// The numbers of the cubes that leave the variable free.
    free: Set,
    free_count: usize,
}

impl Index {
    pub fn new(cubes: Vec<Option<Cube>>) -> Self {
        let mut axes = BTreeMap::<Var, Axis>::new();
        for (number, cube) in cubes.iter().enumerate() {
            for (var, set) in cube.iter().flat_map(Cube::iter) {
                axes.entry(var).or_default().spans.extend(set.ranges().map(|range| (range, number)));
            }
        }
        for Axis { spans, reach, ends, free, free_count } in axes.values_mut() {
            *free = Set::range(0..cubes.len() as Class).minus(&spans.iter().map(|span| span.1 as Class).collect());
            *free_count = free.len();
            spans.sort_unstable_by_key(|(range, _)| range.start);
            ends.extend(spans.iter().map(|(range, _)| range.end));
            reach.extend(ends.chunks(BLOCK).filter_map(|block| block.iter().max()));
            ends.sort_unstable();
        }
        Self { cubes, axes }
    }

    /// The numbers of the cubes that meet `cube`, ascending.
    pub fn near(&self, cube: &Cube, budget: &Budget) -> Vec<usize> {
        let axes = cube.iter().filter_map(|(var, set)| Some((self.axes.get(&var)?, set)));
        let counted = axes.map(|(axis, set)| (axis.count(set), axis, set));
        let mut near = match counted.min_by_key(|(count, ..)| *count) {
            Some((count, axis, set)) if count < self.cubes.len() => axis.meeting(set),
            _ => (0..self.cubes.len()).collect(),
        };
        budget.spend(near.len());
        near.retain(|&number| self.cubes[number].as_ref().is_some_and(|theirs| theirs.meets(cube)));
        near.sort_unstable();
        near.dedup();
        near
    }
}

impl Axis {
    fn starting_before(&self, end: Class) -> usize {
        self.spans.partition_point(|(range, _)| range.start < end)
    }

    /// The length of [`Self::meeting`].
    fn count(&self, set: &Set) -> usize {
        let ended = |start| self.ends.partition_point(|&end| end <= start);
        self.free_count + set.ranges().map(|range| self.starting_before(range.end) - ended(range.start)).sum::<usize>()
    }

    fn meeting(&self, set: &Set) -> Vec<usize> {
        let mut numbers: Vec<_> = self.free.iter().map(|number| number as usize).collect();
        for range in set.ranges() {
            let blocks = self.spans[..self.starting_before(range.end)].chunks(BLOCK).zip(&self.reach);
            let spans = blocks.filter(|(_, reach)| **reach > range.start).flat_map(|(block, _)| block);
            numbers.extend(spans.filter(|(span, _)| span.end > range.start).map(|(_, number)| number));
        }
        numbers
    }
}
