//! Two-valued formulas about variables. Equal formulas are stored once, and negation is free.

use std::cell::{Ref, RefCell};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Class, Cube, Set, Var};

/// The index of a node, and in the lowest bit whether it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Formula(u32);

impl Formula {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }

    /// Itself if `kept`, and otherwise its negation.
    pub fn signed(self, kept: bool) -> Self {
        if kept { self } else { !self }
    }
}

impl From<bool> for Formula {
    fn from(holds: bool) -> Self {
        Self::TRUE.signed(holds)
    }
}

impl std::ops::Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(PartialEq, Eq, Hash)]
pub enum Node {
    In(Var, Set),
    All(Box<[Formula]>),
}

pub struct Logic {
    nodes: RefCell<IndexSet<Node, FxBuildHasher>>,
    /// The classes that each variable has.
    universes: Vec<Set>,
    /// The classes of each variable from [`Self::FIRST_SIGN`] on.
    signs: Set,
}

/// Frees, when it is dropped, every formula that was made since it began.
pub struct Scratch<'a>(&'a Logic, usize);

impl Drop for Scratch<'_> {
    fn drop(&mut self) {
        self.0.nodes.borrow_mut().truncate(self.1);
    }
}

/// A hull looks at no more nodes than this. What it leaves unseen only makes it larger.
const HULL_NODES: usize = 2_000;

/// No condition is deeper than this.
const CONDITION_DEPTH: usize = 24;

impl Logic {
    /// The variables from this one on need not be declared. Each is the sign of some number: below, at or above zero.
    pub const FIRST_SIGN: Var = 1 << 30;

    pub fn new() -> Self {
        let nodes = RefCell::new(IndexSet::from_iter([Node::All(Box::default())]));
        Self { nodes, universes: Vec::new(), signs: Set::range(0..3) }
    }

    pub fn variable(&mut self, universe: Set) -> Var {
        self.universes.push(universe);
        self.universes.len() - 1
    }

    pub fn universe(&self, var: Var) -> &Set {
        self.universes.get(var).unwrap_or(&self.signs)
    }

    /// Takes from a variable the classes that it turns out never to have.
    pub fn restrict(&mut self, var: Var, universe: Set) {
        self.universes[var] = universe;
    }

    #[must_use]
    pub fn scratch(&self) -> Scratch<'_> {
        Scratch(self, self.nodes.borrow().len())
    }

    /// What `formula` says, or denies if it is negated.
    pub fn node(&self, formula: Formula) -> Ref<'_, Node> {
        Ref::map(self.nodes.borrow(), |nodes| &nodes[formula.0 as usize / 2])
    }

    fn intern(&self, node: Node) -> Formula {
        Formula(self.nodes.borrow_mut().insert_full(node).0 as u32 * 2)
    }

    /// `var` lies in `set`.
    pub fn is_in(&self, var: Var, set: &Set) -> Formula {
        // Of a set and its complement only one is stored, so that opposite tests are each other's negation.
        let universe = self.universe(var);
        let negated = universe.iter().next().is_some_and(|first| set.contains(first));
        let stored = if negated { universe.minus(set) } else { universe.and(set) };
        let formula = if stored.is_empty() { Formula::FALSE } else { self.intern(Node::In(var, stored)) };
        formula.signed(!negated)
    }

    /// The classes of `var` for which `formula`, whose node is `In(var, stored)`, holds.
    pub fn classes(&self, formula: Formula, var: Var, stored: &Set) -> Set {
        if formula.is_negated() { self.universe(var).minus(stored) } else { stored.clone() }
    }

    pub fn all(&self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        let parts: Vec<_> = parts.into_iter().filter(|&part| part != Formula::TRUE).collect();
        match parts[..] {
            [only] => only,
            _ if parts.contains(&Formula::FALSE) => Formula::FALSE,
            _ => self.intern(Node::All(parts.into())),
        }
    }

    pub fn any(&self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        !self.all(parts.into_iter().map(|part| !part))
    }

    /// [`Self::all`], without repeats.
    pub fn all_distinct(&self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        self.all(parts.into_iter().collect::<IndexSet<_, FxBuildHasher>>())
    }

    /// [`Self::any`], as one test if all the parts are about one variable.
    pub fn union(&self, parts: Vec<Formula>) -> Formula {
        let merged = parts.iter().find_map(|&part| self.first_var(part)).and_then(|var| {
            let sets = parts.iter().map(|&part| self.classes_of(part, var)).collect::<Option<Vec<_>>>()?;
            Some(self.is_in(var, &Set::union(&sets)))
        });
        let has_opposites = parts.first().is_some_and(|&first| parts.contains(&!first));
        merged.unwrap_or_else(|| if has_opposites { Formula::TRUE } else { self.any(parts) })
    }

    pub fn implies(&self, given: Formula, then: Formula) -> Formula {
        self.any([!given, then])
    }

    pub fn iff(&self, one: Formula, other: Formula) -> Formula {
        self.if_else(one, other, !other)
    }

    pub fn if_else(&self, given: Formula, then: Formula, otherwise: Formula) -> Formula {
        if then == otherwise { then } else { self.all([self.implies(given, then), self.any([given, otherwise])]) }
    }

    /// It is a constant, or says that one variable lies in a set.
    pub fn is_test(&self, formula: Formula) -> bool {
        !matches!(&*self.node(formula), Node::All(parts) if !parts.is_empty())
    }

    fn first_var(&self, mut formula: Formula) -> Option<Var> {
        loop {
            formula = match &*self.node(formula) {
                Node::In(var, _) => return Some(*var),
                Node::All(parts) => *parts.first()?,
            };
        }
    }

    /// The one variable that a condition is about, and the classes for which it holds.
    pub fn as_classes(&self, formula: Formula) -> Option<(Var, Set)> {
        let var = self.first_var(formula)?;
        Some((var, self.classes_of(formula, var)?))
    }

    /// The classes of `var` for which a condition holds, if it is about no other variable.
    pub fn classes_of(&self, formula: Formula, var: Var) -> Option<Set> {
        self.classes_within(formula, var, CONDITION_DEPTH, &mut { HULL_NODES })
    }

    fn classes_within(&self, formula: Formula, var: Var, depth: usize, nodes: &mut usize) -> Option<Set> {
        *nodes = nodes.checked_sub(1)?;
        let set = match &*self.node(formula) {
            Node::In(other, set) => (*other == var).then(|| set.clone())?,
            Node::All(parts) => parts.iter().try_fold(self.universe(var).clone(), |all, &part| {
                Some(all.and(&self.classes_within(part, var, depth.checked_sub(1)?, nodes)?))
            })?,
        };
        Some(self.classes(formula, var, &set))
    }

    /// The variables that `formula` is about, with repeats.
    pub fn vars(&self, formula: Formula) -> Vec<Var> {
        let (mut vars, mut open, mut seen) = (Vec::new(), vec![formula], FxHashSet::default());
        while let Some(formula) = open.pop() {
            match &*self.node(formula) {
                Node::In(var, _) => vars.push(*var),
                Node::All(parts) => open.extend(parts.iter().filter(|&&part| seen.insert(part))),
            }
        }
        vars
    }

    pub fn inside(&self, cube: &Cube) -> Formula {
        self.all(cube.iter().map(|(var, set)| self.is_in(var, set)))
    }

    /// A bounding box of the requests that satisfy `formula`, found without a search. `None` if it is empty.
    ///
    /// This and the next two recurse, so they are for conditions, whose depth is limited, and not for whole policies.
    pub fn hull(&self, formula: Formula) -> Option<Cube> {
        self.hull_within(formula, &mut { HULL_NODES })
    }

    fn hull_within(&self, formula: Formula, nodes: &mut usize) -> Option<Cube> {
        let Some(left) = nodes.checked_sub(1) else { return Some(Cube::default()) };
        *nodes = left;
        match &*self.node(formula) {
            Node::In(var, set) => Some(Cube::from_iter([(*var, self.classes(formula, *var, set))])),
            Node::All(parts) if formula.is_negated() => {
                parts.iter().filter_map(|&part| self.hull_within(!part, nodes)).reduce(|all, one| all.join(&one))
            }
            Node::All(parts) => {
                parts.iter().try_fold(Cube::default(), |all, &part| all.and(&self.hull_within(part, nodes)?))
            }
        }
    }

    /// Whether it can be seen without a search that `formula` holds in all of `cube`.
    pub fn entails(&self, cube: &Cube, formula: Formula) -> bool {
        match (&*self.node(formula), formula.is_negated()) {
            (Node::In(var, set), false) => cube.get(*var).is_some_and(|ours| ours.within(set)),
            (Node::In(var, set), true) => cube.get(*var).is_some_and(|ours| !ours.meets(set)),
            (Node::All(parts), false) => parts.iter().all(|&part| self.entails(cube, part)),
            (Node::All(parts), true) => parts.iter().any(|&part| self.entails(cube, !part)),
        }
    }

    /// What `formula` would say if each variable that `class` answers for had that class, all else being equal.
    pub fn assuming(&self, formula: Formula, class: &impl Fn(Var) -> Option<Class>) -> Formula {
        let parts = match &*self.node(formula) {
            Node::In(var, set) => {
                return class(*var).map_or(formula, |class| (set.contains(class) != formula.is_negated()).into());
            }
            Node::All(parts) => parts.clone(),
        };
        self.all(parts.iter().map(|&part| self.assuming(part, class))).signed(!formula.is_negated())
    }
}
