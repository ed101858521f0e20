//! Confirms a solution that involves calculations, or learns from its failure.
//!
//! A search starts without the definitions of calculated fields, because the most natural request often turns out to
//! have the values that were asked for. It adds a definition, the rows of a long table, or a fact about a product only
//! when the reference evaluator contradicts a solution.

use fastrand::Rng;
use model::{FieldId, Request};

use super::calculation::Draft;
use super::example::NoExample;
use super::implicant::Valuation;
use super::sat::OFF;
use super::search::{Attempts, Replay};
use super::{Class, Cube, Formula, Search, Set, Var};

/// How many changed requests are tried for the first solution that fails, and for each later one.
const SAMPLES: [usize; 2] = [96, 6];

/// How many confirmed requests a solver keeps.
const WITNESSES: usize = 4_096;

/// A request that the evaluator did not confirm.
struct Miss {
    draft: Draft,
    request: Request,
    /// The variables whose classes are not those of the solution.
    wrong: Vec<Var>,
}

impl Search<'_> {
    /// `cube` is a solution of the requirements and `solved`, which implies the question's own formula `also`.
    pub(super) fn replay(&mut self, cube: &Cube, also: Formula, solved: Formula, attempts: &mut Attempts) -> Replay {
        let solver = self.solver;
        let natural = match solver.draft(cube, self.slots.keys().copied()) {
            Ok(draft) => draft,
            Err(stuck) => return Replay::Failed(stuck),
        };
        let ways = [true, false].into_iter().filter(|&linearizes| !linearizes || self.theory.has_nonlinear());
        let mut first_miss = None;
        for draft in ways.filter_map(|linearizes| self.theory.filled(&natural, cube, linearizes)) {
            match self.evaluate(draft, cube, also) {
                Ok(found) => return Replay::Confirmed(found),
                Err(miss) => first_miss = first_miss.or(Some(miss)),
            }
        }
        let has_no_decimals = first_miss.is_none();
        let miss = match first_miss.map_or_else(|| self.evaluate(natural, cube, also), Err) {
            Ok(found) => return Replay::Confirmed(found),
            Err(miss) => miss,
        };
        if self.define(miss.wrong.clone()) || self.define(self.derived.clone()) || self.open_blocks(cube, &miss.request)
        {
            return Replay::Refined;
        }
        let simple = solver.calculations.simple.filter(|simple| self.slots.contains_key(simple));
        if let Some(simple) = simple.filter(|_| !std::mem::replace(&mut attempts.has_tried_simple, true)) {
            let mut inner = Attempts { has_tried_simple: true, ..Attempts::default() };
            let found = self.find_within(also, solver.logic.all([solved, solver.is_on(simple)]), &mut inner);
            return found.ok().flatten().map_or(Replay::Refined, Replay::Confirmed);
        }
        let lemmas = self.theory.lemmas(&mut attempts.patience, |lemma| self.added.insert(lemma));
        if !lemmas.is_empty() {
            lemmas.into_iter().for_each(|lemma| self.assume(lemma));
            return Replay::Refined;
        }
        attempts.samplings += 1;
        let needed = solver.needed(self.blamed(&miss));
        if let Some(found) = self.sample(*miss, cube, also, attempts.samplings) {
            return Replay::Confirmed(found);
        }
        // An equation that the search happened to choose may be all that stands in the way of decimals.
        let equations: Vec<_> = self.theory.zeros().filter(|_| has_no_decimals).collect();
        let is_involved = |var| solver.is_placeable(var) && solver.needed([var]).is_subset(&needed);
        let involved = cube.only(|var| equations.contains(&var) || is_involved(var));
        Replay::Failed(NoExample { cube: involved, refuted: false })
    }

    /// The box around a request in which the formulas hold, if they hold for that request.
    fn evaluate(&self, draft: Draft, cube: &Cube, also: Formula) -> Result<Cube, Box<Miss>> {
        let solver = self.solver;
        let values = solver.assemble(&draft);
        let request = solver.request(&values);
        let placement = solver.placement(&request);
        let mut valuation = Valuation::new(&solver.logic, &solver.budget, |var| placement.class(var));
        let Some(found) = valuation.implicant(self.required.iter().copied().chain([also])) else {
            let is_wrong = |&var: &Var| {
                solver.is_placeable(var) && cube.get(var).is_some_and(|set| !set.contains(placement.class(var)))
            };
            let wrong = self.derived.iter().copied().filter(is_wrong).collect();
            return Err(Box::new(Miss { draft, request: request.clone(), wrong }));
        };
        let witness = solver.inputs_of(found.vars()).map(|var| {
            let now = || solver.clock.now(&request).filter(|_| var == FieldId::NOW.0).map(|now| now.to_string().into());
            (var, values.get(&var).cloned().flatten().or_else(now))
        });
        let mut witnesses = solver.calculations.witnesses.borrow_mut();
        if witnesses.len() == WITNESSES {
            witnesses.clear();
        }
        witnesses.insert(found.clone(), witness.collect());
        Ok(found)
    }

    /// Adds the definitions that `vars` rest on, and says whether any was new.
    fn define(&mut self, vars: Vec<Var>) -> bool {
        let solver = self.solver;
        let known = self.defined.len();
        for var in solver.needed(vars.iter().copied()).into_iter().chain(vars) {
            if let Some(&definition) =
                solver.calculations.definitions.get(&var).filter(|_| !self.defined.contains(&var))
            {
                self.defined.insert(var);
                self.assume(definition);
                let slot = self.slot(var);
                self.theory.link(var, slot);
            }
        }
        self.defined.len() > known
    }

    /// Adds the blocks of cases that the solution relied on, and says whether there were any. It adds as many others as
    /// it has by now, so that a proof which needs them all takes few rounds.
    fn open_blocks(&mut self, cube: &Cube, request: &Request) -> bool {
        let solver = self.solver;
        let deferred = &solver.calculations.deferred;
        let blocks = self.derived.iter().copied().filter(|var| deferred.contains_key(var));
        let (open, closed): (Vec<_>, Vec<_>) = blocks.partition(|var| self.defined.contains(var));
        let (used, unused): (Vec<_>, Vec<_>) =
            closed.into_iter().partition(|&var| cube.get(var).is_some_and(|set| !set.contains(OFF)));
        if used.is_empty() {
            return false;
        }
        for var in used.into_iter().chain(unused.into_iter().take(open.len().saturating_sub(4))) {
            self.defined.insert(var);
            self.assume(deferred[&var]);
        }
        // The row that really applies to this request rules out all other blocks for its like.
        let placement = solver.placement(request);
        let rows = self.derived.iter().filter_map(|var| {
            let selector = solver.calculations.selectors.get(var)?;
            let &row = placement.evaluation(selector.document).rows(selector.table).ok()?.first()?;
            Some(solver.logic.implies(selector.wins[row], solver.logic.is_in(*var, &Set::one(row as Class))))
        });
        rows.collect::<Vec<_>>().into_iter().for_each(|lemma| self.assume(lemma));
        true
    }

    fn blamed(&self, miss: &Miss) -> Vec<Var> {
        if miss.wrong.is_empty() { self.derived.clone() } else { miss.wrong.clone() }
    }

    /// Changes one value after another, and keeps each change that gets no more variables wrong.
    fn sample(&self, mut best: Miss, cube: &Cube, also: Formula, round: usize) -> Option<Cube> {
        let solver = self.solver;
        let mut rng = Rng::with_seed(round as u64);
        for _ in (0..SAMPLES[usize::from(round > 1)]).take_while(|_| solver.budget.remains().is_ok()) {
            let paths: Vec<_> = solver.inputs_of(self.blamed(&best)).collect();
            let Some(draft) = solver.mutated(&best.draft, cube, &paths, &mut rng) else { continue };
            match self.evaluate(draft, cube, also) {
                Ok(found) => return Some(found),
                Err(miss) if miss.wrong.len() <= best.wrong.len() => best = *miss,
                Err(_) => {}
            }
        }
        None
    }
}
