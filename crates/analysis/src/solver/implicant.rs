//! From one request that satisfies some formulas to a whole box of them.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::logic::{Logic, Node};
use super::{Budget, Class, Cube, Formula, Set, Var};

/// The truth of formulas where each variable has one class. A whole policy is a formula as deep as it has rules, so
/// nothing here recurses.
pub struct Valuation<'a, F> {
    logic: &'a Logic,
    budget: &'a Budget,
    class: F,
    /// For formulas that are not negated.
    known: FxHashMap<Formula, bool>,
}

impl<'a, F: Fn(Var) -> Class> Valuation<'a, F> {
    pub fn new(logic: &'a Logic, budget: &'a Budget, class: F) -> Self {
        Self { logic, budget, class, known: FxHashMap::default() }
    }

    fn known(&self, formula: Formula) -> Option<bool> {
        Some(*self.known.get(&formula.signed(!formula.is_negated()))? != formula.is_negated())
    }

    fn holds(&mut self, formula: Formula) -> bool {
        let mut open = vec![(formula.signed(!formula.is_negated()), 0)];
        while let Some((current, done)) = open.pop().filter(|_| self.known(formula).is_none()) {
            self.budget.spend(4);
            let truth = match &*self.logic.node(current) {
                Node::In(var, set) => set.contains((self.class)(*var)),
                Node::All(parts) => match (done..parts.len()).find(|&next| self.known(parts[next]) != Some(true)) {
                    Some(next) if self.known(parts[next]).is_none() => {
                        open.extend([(current, next), (parts[next].signed(!parts[next].is_negated()), 0)]);
                        continue;
                    }
                    failing => failing.is_none(),
                },
            };
            self.known.insert(current, truth);
        }
        self.known(formula) == Some(true)
    }

    /// A cube around these classes in all of which `formulas` hold, unless one does not hold for them.
    pub fn implicant(&mut self, formulas: impl IntoIterator<Item = Formula>) -> Option<Cube> {
        let logic = self.logic;
        let mut open: Vec<_> = formulas.into_iter().collect();
        open.iter().all(|&formula| self.holds(formula)).then_some(())?;
        let mut sets = BTreeMap::<Var, Set>::new();
        let mut met = FxHashSet::default();
        // Alternatives wait, since what has to hold anyway may already be one of them.
        let mut alternatives = VecDeque::new();
        loop {
            while let Some(formula) = open.pop() {
                match &*logic.node(formula) {
                    _ if !met.insert(formula) => {}
                    Node::In(var, stored) => {
                        let set = sets.entry(*var).or_insert_with(|| logic.universe(*var).clone());
                        self.budget.spend(set.cost());
                        *set = if formula.is_negated() { set.minus(stored) } else { set.and(stored) };
                    }
                    Node::All(parts) if formula.is_negated() => alternatives.push_back(parts.clone()),
                    Node::All(parts) => open.extend(parts.iter().rev()),
                }
            }
            let Some(parts) = alternatives.pop_front() else { break };
            let is_met = |way: Formula| match &*logic.node(way) {
                Node::In(var, stored) => sets
                    .get(var)
                    .is_some_and(|set| if way.is_negated() { !set.meets(stored) } else { set.within(stored) }),
                Node::All(_) => met.contains(&way),
            };
            if !parts.iter().any(|&part| is_met(!part)) {
                open.push(parts.iter().map(|&part| !part).find(|&way| self.holds(way))?);
            }
        }
        Some(sets.into_iter().collect())
    }
}
