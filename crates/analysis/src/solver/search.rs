//! The one question: is there a request such that…? Formulas become clauses only as a search meets them, so its cost
//! follows the size of the question and not that of the policies.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::aux_var::AuxVar;
use super::calculation::{Patience, Theory};
use super::example::NoExample;
use super::logic::Node;
use super::sat::{Literal, OFF, ON, Sat, Slot};
use super::{Cube, Formula, Set, Solver, Unsettled, Var};

/// How often one question may set aside a solution that it can neither turn into a request nor refute.
const MAX_UNCONFIRMED: usize = 16;

/// The steps that it costs to turn one node into a literal.
const NODE_STEPS: usize = 4;

/// What became of one solution.
pub enum Replay {
    /// The formulas hold in all of this cube, and a request in it is confirmed.
    Confirmed(Cube),
    /// The search knows more now, and should solve again.
    Refined,
    Failed(NoExample),
}

/// What has been spent on one question.
#[derive(Default)]
pub struct Attempts {
    pub patience: Patience,
    pub has_tried_simple: bool,
    pub samplings: usize,
}

/// Requirements that only grow, and any number of questions about the requests that meet them.
pub struct Search<'a> {
    pub solver: &'a Solver,
    sat: Sat<'a>,
    pub(super) theory: Theory<'a>,
    pub(super) slots: FxHashMap<Var, Slot>,
    gates: FxHashMap<Formula, Slot>,
    /// Formulas that must hold, always or where a gate is on, and are not clauses yet.
    pending: VecDeque<(Option<Slot>, Formula)>,
    /// What was required, as opposed to what holds of every request.
    pub(super) required: Vec<Formula>,
    /// The variables that it has met for which a solution must be replayed.
    pub(super) derived: Vec<Var>,
    /// Those of them whose definitions it has.
    pub(super) defined: FxHashSet<Var>,
    /// The lemmas that it has.
    pub(super) added: FxHashSet<Formula>,
}

impl Solver {
    pub fn search(&self, required: impl IntoIterator<Item = Formula>) -> Search<'_> {
        let mut search = Search {
            solver: self,
            sat: Sat::new(&self.budget),
            slots: FxHashMap::default(),
            gates: FxHashMap::default(),
            pending: VecDeque::new(),
            theory: Theory::new(self),
            required: Vec::new(),
            derived: Vec::new(),
            defined: FxHashSet::default(),
            added: FxHashSet::default(),
        };
        required.into_iter().for_each(|formula| search.require(formula));
        search
    }

    /// A part of the cube `found` in all of which `formula` holds, if that can be seen without another search. `hull`
    /// is a bounding box of the requests for which it holds.
    pub fn narrowed(&self, found: &Cube, hull: &Cube, formula: Formula) -> Option<Cube> {
        self.budget.spend(NODE_STEPS);
        if !hull.meets(found) {
            return None;
        }
        // Narrowing a variable that is tied to others could leave no real request.
        let is_tied = |var| {
            self.axioms.contains_key(&var)
                || matches!(self.aux_var(var), Some(AuxVar::Relation(_)))
                || self.is_derived(var)
        };
        let part =
            if found.vars().chain(hull.vars()).any(is_tied) { found.clone() } else { found.clone().and(hull)? };
        self.logic.entails(&part, formula).then_some(part)
    }

    /// Whether it is quickly proved that `formulas` cannot all hold. They may be about any variables.
    pub(super) fn refutes(&self, formulas: impl IntoIterator<Item = Formula>) -> bool {
        self.search(formulas).solve(Formula::TRUE) == Ok(None)
    }

    /// See [`Search::find`].
    pub fn find(&self, required: impl IntoIterator<Item = Formula>) -> Result<Option<Cube>, Unsettled> {
        self.search(required).find(Formula::TRUE)
    }
}

impl Search<'_> {
    pub fn require(&mut self, formula: Formula) {
        self.required.push(formula);
        self.assume(formula);
    }

    /// Adds what holds of every real request.
    pub(super) fn assume(&mut self, formula: Formula) {
        self.pending.push_back((None, formula));
    }

    /// A cube in all of which the requirements and `also` hold, and which contains a real request. `None` is a
    /// proof that there is no such request.
    pub fn find(&mut self, also: Formula) -> Result<Option<Cube>, Unsettled> {
        self.find_within(also, also, &mut Attempts::default())
    }

    /// The same, but it looks only where `within` holds, which implies `also`.
    pub(super) fn find_within(
        &mut self,
        also: Formula,
        mut within: Formula,
        attempts: &mut Attempts,
    ) -> Result<Option<Cube>, Unsettled> {
        let logic = &self.solver.logic;
        let mut unconfirmed = 0;
        while let Some(cube) = self.solve(within)? {
            let replay = match self.derived.is_empty() {
                true => self.solver.confirm(&cube).map_or_else(Replay::Failed, |()| Replay::Confirmed(cube)),
                false => self.replay(&cube, also, within, attempts),
            };
            match replay {
                Replay::Confirmed(cube) => return Ok(Some(cube)),
                Replay::Refined => {}
                Replay::Failed(stuck) if stuck.refuted => self.assume(!logic.inside(&stuck.cube)),
                Replay::Failed(stuck) if unconfirmed < MAX_UNCONFIRMED => {
                    (within, unconfirmed) = (logic.all([within, !logic.inside(&stuck.cube)]), unconfirmed + 1);
                }
                Replay::Failed(_) => break,
            }
        }
        if unconfirmed == 0 { Ok(None) } else { Err(Unsettled) }
    }

    fn solve(&mut self, also: Formula) -> Result<Option<Cube>, Unsettled> {
        self.solver.budget.remains()?;
        self.encode();
        if self.sat.is_contradictory() {
            return Ok(None);
        }
        let assumed = (also != Formula::TRUE).then(|| self.sat.gate());
        self.pending.push_back((assumed, also));
        self.encode();
        let solution = self.sat.solve(assumed, |sat, is_final| self.theory.check(sat, is_final));
        let solution = solution.map(|solved| solved.then(|| self.cube()));
        self.sat.forget(assumed);
        solution
    }

    fn cube(&self) -> Cube {
        self.solver.budget.spend(self.slots.len());
        let domains = self.slots.iter().map(|(&var, &slot)| (var, self.sat.domain(slot)));
        domains
            .filter(|(var, set)| *set != self.solver.logic.universe(*var))
            .map(|(var, set)| (var, set.clone()))
            .collect()
    }

    /// A whole policy is a formula as deep as it has rules, so nothing here recurses.
    fn encode(&mut self) {
        let mut conjuncts = Vec::new();
        while let Some((gate, formula)) = self.pending.pop_front().or_else(|| Some((None, self.next_facts()?))) {
            conjuncts.push(formula);
            while let Some(conjunct) = conjuncts.pop().filter(|_| !self.sat.is_contradictory()) {
                match &*self.solver.logic.node(conjunct) {
                    Node::All(parts) if !conjunct.is_negated() => conjuncts.extend(parts.iter().rev()),
                    _ => self.add_clause(gate, conjunct),
                }
            }
        }
    }

    /// What is known of an unknown that the arithmetic has newly met.
    fn next_facts(&mut self) -> Option<Formula> {
        let (facts, var) = self.theory.next_fresh()?;
        if let Some(var) = var {
            let slot = self.slot(var);
            self.theory.link(var, slot);
        }
        Some(facts)
    }

    fn add_clause(&mut self, gate: Option<Slot>, formula: Formula) {
        let solver = self.solver;
        let mut clause: Vec<_> = gate.map(|slot| Literal { slot, set: Set::one(OFF) }).into_iter().collect();
        let mut next = Some(formula);
        let mut disjuncts = Vec::new();
        let mut nested = Vec::new();
        while let Some(disjunct) = next.take().or_else(|| disjuncts.pop()) {
            solver.budget.spend(NODE_STEPS);
            match &*solver.logic.node(disjunct) {
                Node::In(var, stored) => {
                    solver.budget.spend(stored.cost());
                    let literal = Literal { slot: self.slot(*var), set: solver.logic.classes(disjunct, *var, stored) };
                    if self.sat.holds(&literal) {
                        return;
                    }
                    clause.push(literal);
                }
                Node::All(parts) if disjunct.is_negated() => disjuncts.extend(parts.iter().rev().map(|&part| !part)),
                Node::All(_) => nested.push(disjunct),
            }
        }
        clause
            .extend(nested.into_iter().map(|conjunction| Literal { slot: self.gate(conjunction), set: Set::one(ON) }));
        clause.sort_by_key(|literal| literal.slot);
        clause.dedup_by(|later, kept| {
            let same = later.slot == kept.slot;
            if same {
                solver.budget.spend(kept.set.cost());
                kept.set = kept.set.or(&later.set);
            }
            same
        });
        self.sat.add(clause);
    }

    pub(super) fn slot(&mut self, var: Var) -> Slot {
        if let Some(&slot) = self.slots.get(&var) {
            return slot;
        }
        let solver = self.solver;
        let slot = self.sat.variable(solver.logic.universe(var).clone());
        self.slots.insert(var, slot);
        self.pending.extend(solver.axioms.get(&var).map(|&axiom| (None, axiom)));
        if solver.is_derived(var) {
            self.derived.push(var);
            // The gauge of a calculated field comes with its definition.
            if !solver.is_calculated(var) {
                self.theory.link(var, slot);
            }
        }
        slot
    }

    fn gate(&mut self, conjunction: Formula) -> Slot {
        *self.gates.entry(conjunction).or_insert_with(|| {
            let gate = self.sat.gate();
            self.pending.push_back((Some(gate), conjunction));
            gate
        })
    }

    /// A solution for the first of `preferences` that has one, with that preference's index.
    pub fn first_of(
        &mut self,
        preferences: impl IntoIterator<Item = Formula>,
    ) -> Result<Option<(usize, Cube)>, Unsettled> {
        let found = preferences
            .into_iter()
            .enumerate()
            .map(|(index, preference)| Ok(self.find(preference)?.map(|cube| (index, cube))));
        found.filter_map(Result::transpose).next().transpose()
    }

    /// A solution, and one in which `preference` holds if one is found.
    pub fn find_best(&mut self, preference: Formula) -> Result<Option<Cube>, Unsettled> {
        self.find(preference).ok().flatten().map_or_else(|| self.find(Formula::TRUE), |cube| Ok(Some(cube)))
    }

    /// The smallest cube around `start` and all the solutions in which `also` holds.
    pub fn bounds(&mut self, start: Cube, also: Formula) -> Result<Cube, Unsettled> {
        let logic = &self.solver.logic;
        let mut bounds = start;
        while let Some(outside) = self.find(logic.all([also, !logic.inside(&bounds)]))? {
            bounds = bounds.join(&outside);
        }
        Ok(bounds.only(|var| bounds.get(var) != Some(logic.universe(var))))
    }

    /// The classes that `var` has in the solutions in which `also` holds.
    pub fn classes(&mut self, var: Var, also: Formula) -> Result<Set, Unsettled> {
        let logic = &self.solver.logic;
        let mut classes = Set::default();
        while let Some(found) = self.find(logic.all([also, !logic.is_in(var, &classes)]))? {
            classes = classes.or(found.get(var).unwrap_or(logic.universe(var)));
        }
        Ok(classes)
    }

    /// Grows a cube that holds no solution as far as it can without gaining one. It first drops whole variables,
    /// because fewer of them make a shorter sentence.
    pub fn widen(&mut self, mut cube: Cube) -> Result<Cube, Unsettled> {
        let logic = &self.solver.logic;
        for var in cube.vars().collect::<Vec<_>>() {
            let freed = cube.without(var);
            if self.find(logic.inside(&freed))?.is_none() {
                cube = freed;
            }
        }
        for (var, set) in cube.clone().iter() {
            let taken = self.classes(var, logic.inside(&cube.without(var)))?;
            cube.put(var, logic.universe(var).minus(&taken).or(set));
        }
        Ok(cube)
    }
}
