//! Conflict-driven clause learning, where a literal says that a slot lies in a set.
//!
//! It narrows domains only until every clause holds, so what it finds is a whole box of solutions.

use super::{Budget, Set, Unsettled};

/// A variable or a gate, numbered in the order in which this search met them.
pub type Slot = usize;

/// The two classes of a gate.
pub const OFF: u32 = 0;
pub const ON: u32 = 1;

#[derive(Clone)]
pub struct Literal {
    pub slot: Slot,
    pub set: Set,
}

/// No slot comes twice in it. The first two literals are watched.
type Clause = Vec<Literal>;

/// What a theory about the slots says of their domains.
pub enum Advice {
    Agreed,
    /// This clause holds by the theory, and all its literals fail.
    Conflict(Clause),
    /// It needs to know whether this holds.
    Split(Literal),
}

struct State {
    domain: Set,
    is_gate: bool,
    /// The last step that narrowed it.
    step: Option<usize>,
    watchers: Vec<usize>,
    queued: bool,
}

/// A narrowing that rests on a guess. Those that rest on none are never undone, and are not recorded.
struct Step {
    slot: Slot,
    before: Set,
    previous: Option<usize>,
    level: usize,
    /// The clause that forced it, unless it is the guess itself.
    reason: Option<usize>,
}

/// Where things stood just before a guess.
struct Level {
    steps: usize,
    met: usize,
}

pub struct Sat<'a> {
    budget: &'a Budget,
    slots: Vec<State>,
    clauses: Vec<Clause>,
    /// The clauses that were given, not learned. The first `met` of them hold.
    goals: Vec<usize>,
    met: usize,
    trail: Vec<Step>,
    levels: Vec<Level>,
    /// Slots whose watchers have not seen their last narrowing.
    queue: Vec<Slot>,
    contradictory: bool,
}

impl<'a> Sat<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        let (slots, clauses, goals, trail, levels, queue) = Default::default();
        Self { budget, slots, clauses, goals, met: 0, trail, levels, queue, contradictory: false }
    }

    pub fn variable(&mut self, domain: Set) -> Slot {
        self.slots.push(State { domain, is_gate: false, step: None, watchers: Vec::new(), queued: false });
        self.slots.len() - 1
    }

    /// A slot that is [`ON`] only where some formula holds.
    pub fn gate(&mut self) -> Slot {
        let slot = self.variable(Set::range(OFF..ON + 1));
        self.slots[slot].is_gate = true;
        slot
    }

    pub fn domain(&self, slot: Slot) -> &Set {
        &self.slots[slot].domain
    }

    pub fn holds(&self, literal: &Literal) -> bool {
        self.domain(literal.slot).within(&literal.set)
    }

    fn fails(&self, literal: &Literal) -> bool {
        !self.domain(literal.slot).meets(&literal.set)
    }

    pub fn is_contradictory(&self) -> bool {
        self.contradictory
    }

    /// Demands that one of the literals holds. The last solution must have been [forgotten](Self::forget).
    pub fn add(&mut self, mut clause: Clause) {
        if clause.iter().any(|literal| self.holds(literal)) {
            return;
        }
        clause.retain(|literal| !self.fails(literal));
        match &clause[..] {
            [] => self.contradictory = true,
            [only] => self.narrow(only, None),
            _ => {
                let goal = self.watch(clause);
                self.goals.push(goal);
            }
        }
    }

    fn watch(&mut self, clause: Clause) -> usize {
        for literal in &clause[..2] {
            self.slots[literal.slot].watchers.push(self.clauses.len());
        }
        self.clauses.push(clause);
        self.clauses.len() - 1
    }

    fn narrow(&mut self, literal: &Literal, reason: Option<usize>) {
        let slot = literal.slot;
        let level = self.levels.len();
        let state = &mut self.slots[slot];
        self.budget.spend(state.domain.cost() + literal.set.cost());
        let after = state.domain.and(&literal.set);
        let before = std::mem::replace(&mut state.domain, after);
        if level > 0 {
            let previous = state.step.replace(self.trail.len());
            self.trail.push(Step { slot, before, previous, level, reason });
        }
        if !std::mem::replace(&mut state.queued, true) {
            self.queue.push(slot);
        }
    }

    /// Whether there is a solution in which the gate `assumed` is on. If so, every choice from the domains is one.
    ///
    /// `advise` is asked before each guess, and told whether all clauses hold.
    pub fn solve(
        &mut self,
        assumed: Option<Slot>,
        mut advise: impl FnMut(&Self, bool) -> Result<Advice, Unsettled>,
    ) -> Result<bool, Unsettled> {
        let deadline = self.budget.deadline();
        while !self.contradictory {
            self.budget.check(deadline)?;
            if let Some(conflict) = self.propagate() {
                self.learn(self.clauses[conflict].clone());
                continue;
            }
            let assumption = assumed.map(|slot| Literal { slot, set: Set::one(ON) }).filter(|gate| !self.holds(gate));
            let guess = assumption.or_else(|| self.choose());
            let guess = match advise(self, guess.is_none())? {
                Advice::Agreed => guess,
                Advice::Split(literal) => Some(literal),
                Advice::Conflict(clause) => {
                    self.learn(clause);
                    continue;
                }
            };
            match guess {
                Some(literal) if self.fails(&literal) => return Ok(false),
                Some(literal) => {
                    self.levels.push(Level { steps: self.trail.len(), met: self.met });
                    self.narrow(&literal, None);
                }
                None => return Ok(true),
            }
        }
        Ok(false)
    }

    /// Takes back every guess, and switches the gate `assumed` off for good. What was learned stays.
    pub fn forget(&mut self, assumed: Option<Slot>) {
        self.undo(0);
        if let Some(slot) = assumed {
            self.add(vec![Literal { slot, set: Set::one(OFF) }]);
            let is_spent = |goal: &usize| self.clauses[*goal].iter().any(|literal| literal.slot == slot);
            while self.goals.len() > self.met && self.goals.last().is_some_and(is_spent) {
                self.goals.pop();
            }
        }
    }

    /// A way to meet the first goal that does not hold yet. Switching a gate off costs nothing, and switching one on
    /// brings new goals.
    fn choose(&mut self) -> Option<Literal> {
        while let Some(&goal) = self.goals.get(self.met) {
            let clause = &self.clauses[goal];
            self.budget.spend(clause.len());
            if !clause.iter().any(|literal| self.holds(literal)) {
                let cost = |literal: &&Literal| match self.slots[literal.slot].is_gate {
                    true if literal.set.contains(OFF) => (0, literal.slot),
                    false => (1, literal.slot),
                    true => (2, literal.slot),
                };
                return clause.iter().filter(|literal| !self.fails(literal)).min_by_key(cost).cloned();
            }
            self.met += 1;
        }
        None
    }

    /// Narrows by every clause that has one way left, and returns a clause that has none.
    fn propagate(&mut self) -> Option<usize> {
        while let Some(slot) = self.queue.pop() {
            self.slots[slot].queued = false;
            let mut watchers = std::mem::take(&mut self.slots[slot].watchers);
            self.budget.spend(watchers.len());
            let mut conflict = None;
            watchers.retain(|&clause| conflict.is_some() || self.visit(clause, slot, &mut conflict));
            self.slots[slot].watchers = watchers;
            if conflict.is_some() {
                return conflict;
            }
        }
        None
    }

    /// Returns whether the clause goes on watching `slot`.
    fn visit(&mut self, id: usize, slot: Slot, conflict: &mut Option<usize>) -> bool {
        if self.clauses[id][0].slot == slot {
            self.clauses[id].swap(0, 1);
        }
        let clause = &self.clauses[id];
        if self.holds(&clause[0]) {
            return self.slots[clause[0].slot].step.is_some();
        }
        if !self.fails(&clause[1]) {
            return true;
        }
        self.budget.spend(clause.len());
        if let Some(open) = (2..clause.len()).find(|&index| !self.fails(&clause[index])) {
            self.slots[clause[open].slot].watchers.push(id);
            self.clauses[id].swap(1, open);
            return false;
        }
        if self.fails(&clause[0]) {
            *conflict = Some(id);
        } else {
            self.narrow(&clause[0].clone(), Some(id));
        }
        true
    }

    /// The step that made a failing literal fail, unless it fails whatever is guessed.
    fn failed_at(&self, literal: &Literal) -> Option<usize> {
        let steps = std::iter::successors(self.slots[literal.slot].step, |&step| self.trail[step].previous);
        steps.inspect(|_| self.budget.spend(1)).find(|&step| self.trail[step].before.meets(&literal.set))
    }

    /// Resolves a failing clause until only one of its literals failed after the last guess that matters to it. Then
    /// goes back to where that literal can be made to hold.
    fn learn(&mut self, conflict: Clause) {
        let dated = |literal: Literal| Some((self.failed_at(&literal)?, literal));
        let mut failed: Vec<_> = conflict.into_iter().filter_map(dated).collect();
        loop {
            self.budget.spend(failed.len());
            failed.sort_by_key(|(step, _)| *step);
            let Some((step, mut last)) = failed.pop() else {
                self.contradictory = true;
                return;
            };
            let back = failed.last().map_or(0, |(step, _)| self.trail[*step].level);
            let Some(reason) = self.trail[step].reason.filter(|_| self.trail[step].level == back) else {
                self.undo(back);
                let others = failed.into_iter().rev().map(|(_, literal)| literal);
                let learned: Clause = std::iter::once(last.clone()).chain(others).collect();
                let reason = (learned.len() > 1).then(|| self.watch(learned));
                return self.narrow(&last, reason);
            };
            for mut literal in self.clauses[reason].iter().cloned() {
                if literal.slot == last.slot {
                    last.set = last.set.and(&literal.set);
                    continue;
                }
                if let Some(same) = failed.iter().position(|(_, other)| other.slot == literal.slot) {
                    literal.set = literal.set.or(&failed.remove(same).1.set);
                }
                failed.extend(dated(literal));
            }
            failed.extend(dated(last));
        }
    }

    fn undo(&mut self, level: usize) {
        let Some(Level { steps, met }) = self.levels.drain(level..).next() else { return };
        self.met = met;
        for step in self.trail.drain(steps..).rev() {
            let state = &mut self.slots[step.slot];
            (state.domain, state.step) = (step.before, step.previous);
        }
        for slot in self.queue.drain(..) {
            self.slots[slot].queued = false;
        }
    }
}
