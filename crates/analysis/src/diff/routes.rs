//! Finds every pair of an old and a new decider that some changed request shows.
//!
//! It searches under each rule in turn, which keeps every question small. What is left after the rules of both sides is
//! found under an `otherwise`, since a request that both sides reject without outputs is not changed.

use std::collections::HashSet;

use findings::{Decider, Route, Step};
use model::{Key, Outcome};

use super::deciders::Deciders;
use super::sides::{Sides, Witness};
use crate::policy_encoding::{Resolution, Verdict};
use crate::policy_set_encoding::Winner;
use crate::solver::{Budget, Cube, Formula, Unsettled};

pub struct FoundRoute {
    pub route: Route,
    pub witness: Witness,
    /// The witness is complete for both sides. If it is not, no request of the route is.
    pub is_complete: bool,
    /// A bounding box of the route's requests.
    pub hull: Cube,
}

#[derive(Default)]
pub struct RouteSet {
    pub found: Vec<FoundRoute>,
    /// It is proved that there is no other.
    pub is_all: bool,
}

pub struct RouteFinder<'a> {
    sides: &'a Sides<'a>,
    deciders: [Deciders<'a>; 2],
    edited: &'a HashSet<&'a Key>,
    seen: HashSet<Route>,
    routes: RouteSet,
}

impl FoundRoute {
    pub fn outcomes(&self) -> [Outcome; 2] {
        self.witness.decisions.each_ref().map(|decision| decision.decision)
    }

    pub fn deciders(&self) -> [&Decider; 2] {
        [&self.route.from, &self.route.to]
    }
}

impl RouteSet {
    /// For sides that are proved to decide alike.
    pub fn none() -> Self {
        Self { found: Vec::new(), is_all: true }
    }
}

impl<'a> RouteFinder<'a> {
    /// `edited` has the keys of the policies that are not the same on both sides.
    pub fn new(sides: &'a Sides<'a>, edited: &'a HashSet<&'a Key>) -> Self {
        let deciders = sides.policy_sets.each_ref().map(Deciders::new);
        Self { sides, deciders, edited, seen: HashSet::new(), routes: RouteSet::none() }
    }

    pub fn find_all(mut self) -> RouteSet {
        let Sides { solver, policy_sets, .. } = self.sides;
        for (side, policy_set) in policy_sets.iter().enumerate() {
            solver.budget.renew(Budget::STAGE);
            for winner in policy_set.winners() {
                let is_rule = matches!(winner.resolution, Resolution::Rule(_));
                if is_rule || policy_set.result(&winner).differs(Verdict::rejected(), solver) != Formula::FALSE {
                    // What a rule of the other side decides is found under that rule, or under the old side's.
                    self.routes.is_all &= self.explore(side, &winner, side == 1 || !is_rule, |_| true).is_ok();
                }
            }
        }
        self.routes
    }

    /// The routes that end at one of `winners` of the new side, from a stricter outcome.
    pub fn find_lenient(mut self, winners: impl Iterator<Item = Winner<'a>>) -> RouteSet {
        self.sides.solver.budget.renew(Budget::STAGE);
        for winner in winners.filter(|winner| winner.verdict.outcome != Outcome::Reject) {
            self.routes.is_all &= self.explore(1, &winner, false, |from| from > winner.verdict.outcome).is_ok();
        }
        self.routes
    }

    /// Finds the routes of `winner` on which the other side gives an outcome that `accept` accepts.
    fn explore(
        &mut self,
        side: usize,
        winner: &Winner,
        only_fallbacks: bool,
        accept: impl Fn(Outcome) -> bool,
    ) -> Result<(), Unsettled> {
        let sides = self.sides;
        let Sides { solver, policy_sets, .. } = sides;
        let logic = &solver.logic;
        let _scratch = logic.scratch();
        let other = 1 - side;
        let may_differ = sides.may_differ(&winner.hull);
        let Some(hull) = logic.hull(may_differ).and_then(|hull| hull.and(&winner.hull)) else { return Ok(()) };
        solver.budget.remains()?;
        let ours = policy_sets[side].result(winner);
        let differs =
            |theirs: Verdict<'a>| logic.all([accept(theirs.then.outcome).into(), ours.differs(theirs, solver)]);
        let changed = policy_sets[other].decides_where(&hull, differs);
        let fallback = if only_fallbacks { self.deciders[other].falls_back(&hull) } else { Formula::TRUE };
        if logic.all([changed, fallback]) == Formula::FALSE {
            return Ok(());
        }
        let mut search = policy_sets[side].search(&Winner { hull: hull.clone(), ..*winner });
        [may_differ, changed, fallback].into_iter().for_each(|formula| search.require(formula));

        let mut excluded = HashSet::new();
        for (is_complete, requests) in [(true, sides.complete), (false, Formula::TRUE)] {
            while let Some(cube) = search.find(requests)? {
                let witness = sides.witness(&cube)?;
                let route = self.route(&witness);
                // Either would mean that the solver and the reference evaluator disagree.
                if !witness.decisions[0].differs_from(&witness.decisions[1]) || !excluded.insert(route.clone()) {
                    return Err(Unsettled);
                }
                let theirs = [&route.from, &route.to][other];
                search
                    .require(!logic.all([self.deciders[other].decides(theirs, &hull), self.overruled(&route, &hull)]));
                if self.seen.insert(route.clone()) {
                    let hull = self.deciders[other].hull(theirs, &hull);
                    self.routes.found.push(FoundRoute { route, witness, is_complete, hull });
                }
            }
        }
        Ok(())
    }

    fn route(&self, Witness { request, decisions, .. }: &Witness) -> Route {
        let [from, to] = decisions.each_ref().map(Decider::of);
        let overruled = |side: usize, theirs: &Decider| {
            let key = theirs.policy.as_ref().filter(|key| from.policy != to.policy && self.edited.contains(key))?;
            Some(Step::of(self.deciders[side].policy(key)?.policy, request, self.sides.solver.clock))
        };
        Route { winner_before: overruled(0, &to), loser_after: overruled(1, &from), from, to }
    }

    /// The policies that do not prevail stop where `route` says. Valid only inside `cube`.
    fn overruled(&self, route: &Route, cube: &Cube) -> Formula {
        let steps = [(&route.to.policy, &route.winner_before), (&route.from.policy, &route.loser_after)];
        let each = steps
            .into_iter()
            .zip(&self.deciders)
            .filter_map(|((key, step), deciders)| Some(deciders.reaches(key.as_ref()?, step.as_ref()?, cube)));
        self.sides.solver.logic.all(each)
    }
}
