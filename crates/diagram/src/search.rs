//! The cheapest line of right angles between two rectangles (A*).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::lattice::{Axis, Lattice};
use crate::{PITCH, Point, Rect};

/// In pixels of detour.
const BEND: i32 = 70;
/// After each such number of steps, the search heads more greedily for its goal. It bounds the time for a long
/// arrow through a crowd, at the price of a line that may not be the very cheapest.
const PATIENCE: usize = 1_500;
const STEPS: [(i32, i32, Axis); 4] =
    [(0, PITCH, Axis::Down), (PITCH, 0, Axis::Across), (-PITCH, 0, Axis::Across), (0, -PITCH, Axis::Down)];

/// A way into or out of a rectangle.
#[derive(Clone, Copy)]
pub struct Gate {
    /// The first crossing outside.
    pub outside: Point,
    /// Where the line ends.
    pub tip: Point,
    pub cost: i32,
}

impl Gate {
    fn axis(self) -> Axis {
        if self.outside.y == self.tip.y { Axis::Across } else { Axis::Down }
    }
}

/// A crossing together with the axis along which it was reached.
type Node = usize;

#[derive(Clone, Copy, Default)]
struct Visit {
    /// The search that this belongs to, which spares clearing them all for the next.
    search: u32,
    cost: i32,
    /// Itself where a line starts.
    before: u32,
    settled: bool,
}

pub struct Search {
    visits: Vec<Visit>,
    count: u32,
}

impl Search {
    pub fn new(lattice: &Lattice) -> Self {
        Self { visits: vec![Visit::default(); lattice.len() * 2], count: 0 }
    }

    /// The line's ends and corners. `None` only if a side has no gate on the lattice.
    pub fn line(&mut self, lattice: &Lattice, from: &[Gate], to: &[Gate]) -> Option<Vec<Point>> {
        self.count += 1;
        let goal = to.iter().map(|gate| Rect::spanning(gate.outside, gate.outside)).reduce(Rect::union)?;
        let left = |node: Node| {
            let at = lattice.point(node / 2);
            let nearest = goal.nearest(at);
            at.distance(nearest) + if at.x != nearest.x && at.y != nearest.y { BEND } else { 0 }
        };
        let mut greed = 4;
        let entry = |node: Node, cost: i32, greed: i32| Reverse((cost + left(node) * greed / 4, -cost, node));
        let mut open = BinaryHeap::new();
        for gate in from {
            let Some(index) = lattice.index(gate.outside) else { continue };
            let (node, cost) = (node(index, gate.axis()), gate.cost + lattice.toll(index, gate.axis()));
            open.extend(self.reach(node, cost, node).then(|| entry(node, cost, greed)));
        }

        let (mut best, mut steps) = (None::<(i32, Node, Gate)>, 0);
        while let Some(Reverse((estimate, _, current))) = open.pop() {
            if best.is_some_and(|(cost, ..)| cost <= estimate) {
                break;
            }
            if std::mem::replace(&mut self.visits[current].settled, true) {
                continue;
            }
            let (at, cost) = (lattice.point(current / 2), self.visits[current].cost);
            let turn =
                |axis| if node(current / 2, axis) == current { 0 } else { BEND + lattice.toll(current / 2, axis) };
            for gate in to.iter().take_while(|_| goal.contains(at)).filter(|gate| gate.outside == at) {
                let total = cost + turn(gate.axis()) + gate.cost;
                best = best.filter(|(cost, ..)| *cost <= total).or(Some((total, current, *gate)));
            }
            for (x, y, axis) in STEPS {
                let Some(index) = lattice.index(at.shifted(x, y)) else { continue };
                let (next, cost) = (node(index, axis), cost + PITCH + turn(axis) + lattice.toll(index, axis));
                open.extend(self.reach(next, cost, current).then(|| entry(next, cost, greed)));
            }
            steps += 1;
            if steps % PATIENCE == 0 && greed < 32 {
                greed += greed / 2;
                open = open.into_iter().map(|Reverse((_, cost, node))| entry(node, -cost, greed)).collect();
            }
        }

        let (_, last, arrival) = best?;
        let back = |&node: &Node| Some(self.visits[node].before as Node).filter(|before| *before != node);
        let nodes: Vec<_> = std::iter::successors(Some(last), back).collect();
        let starts =
            |gate: &&Gate| lattice.index(gate.outside).map(|index| node(index, gate.axis())) == nodes.last().copied();
        let between = nodes.iter().rev().map(|node| lattice.point(node / 2));
        Some(corners([from.iter().find(starts)?.tip].into_iter().chain(between).chain([arrival.tip])))
    }

    /// Whether this is the cheapest way to `node` so far.
    fn reach(&mut self, node: Node, cost: i32, before: Node) -> bool {
        let known = self.visits[node];
        let cheaper = known.search != self.count || cost < known.cost && !known.settled;
        if cheaper {
            self.visits[node] = Visit { search: self.count, cost, before: before as u32, settled: false };
        }
        cheaper
    }
}

fn node(index: usize, axis: Axis) -> Node {
    index * 2 + usize::from(axis == Axis::Down)
}

/// Without the points at which a line goes straight on.
pub fn corners(points: impl IntoIterator<Item = Point>) -> Vec<Point> {
    let mut kept = Vec::<Point>::new();
    for point in points {
        if let [.., before, last] = kept[..]
            && Rect::spanning(before, point).contains(last)
            && (before.x == point.x || before.y == point.y)
        {
            kept.pop();
        }
        kept.extend((kept.last() != Some(&point)).then_some(point));
    }
    kept
}
