//! Finding, among many cubes, those that meet a given one. It is why the work for a rule involves only the rules that
//! can share a request with it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Budget, Class, Cube, Set, Var};

/// How many spans are skipped with one comparison.
const BLOCK: usize = 32;

/// A part that no more cubes than this meet is not cut further.
const FEW: usize = 100;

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

    /// Cuts `cube` into parts that few cubes meet, as far as that goes, and gives each with the numbers of those.
    pub fn parts(&self, cube: Cube, budget: &Budget) -> impl Iterator<Item = (Cube, Vec<usize>)> {
        let mut open = vec![(self.near(&cube, budget), cube)];
        std::iter::from_fn(move || {
            loop {
                let (near, cube) = open.pop()?;
                let cuts = cube.iter().take_while(|_| near.len() > FEW && budget.remains().is_ok());
                let cuts = cuts.filter_map(|(var, set)| Some((var, self.cut(var, set, &near, budget)?)));
                let Some((var, halves)) = cuts.min_by_key(|(_, [low, high])| low.1.len().max(high.1.len())) else {
                    return Some((cube, near));
                };
                for (set, near) in halves {
                    let mut half = cube.clone();
                    half.put(var, set);
                    open.push((near, half));
                }
            }
        })
    }

    /// Halves `set` where about as many of the cubes `near` begin below as above, unless too many meet both halves.
    fn cut(&self, var: Var, set: &Set, near: &[usize], budget: &Budget) -> Option<[(Set, Vec<usize>); 2]> {
        budget.spend(3 * near.len());
        let allowed = |number: &usize| self.cubes[*number].as_ref().and_then(|cube| cube.get(var)).unwrap_or(set);
        let mut starts: Vec<_> = near.iter().filter_map(|number| allowed(number).and(set).iter().next()).collect();
        starts.sort_unstable();
        let low = Set::range(0..*starts[starts.len() / 2..].iter().find(|&&start| start > starts[0])?);
        let halves = [set.and(&low), set.minus(&low)].map(|half| {
            let near: Vec<_> = near.iter().filter(|number| allowed(number).meets(&half)).copied().collect();
            (half, near)
        });
        let [low, high] = [&halves[0], &halves[1]].map(|(_, near)| near.len());
        (low.max(high) * 10 <= near.len() * 9 && (low + high) * 4 <= near.len() * 5).then_some(halves)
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
