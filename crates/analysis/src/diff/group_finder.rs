//! Finds every changed request, and groups them by how they change.
//!
//! On a changed request one side gives something other than a plain rejection, so a rule or an `otherwise` decides it
//! there. Searching under each of those in turn keeps every question small. Requests that stay approved under other
//! rate limits are found in the same way, under each approval of a policy that has limits.

use std::collections::BTreeSet;

use model::{CompiledThen, Key, Outcome};

use super::group::Group;
use super::row::Row;
use super::sides::{Shift, Sides, Witness, calculates_outputs};
use crate::policy_encoding::{REJECTED, alike};
use crate::policy_set_encoding::Winner;
use crate::solver::{Budget, Formula, Search, Unsettled, Var};

/// Beyond this many groups, only pairs of outcomes that are not listed yet are looked for.
const GROUPS: usize = 100;

pub struct GroupFinder<'a> {
    sides: &'a Sides<'a>,
    groups: Vec<Group>,
    listed: BTreeSet<[Outcome; 2]>,
    is_full: bool,
    /// No limit was reached, and every question was settled.
    pub is_all: bool,
}

impl<'a> GroupFinder<'a> {
    pub fn new(sides: &'a Sides<'a>) -> Self {
        Self { sides, groups: Vec::new(), listed: BTreeSet::new(), is_full: false, is_all: true }
    }

    /// The changes that `rows` do not cover, on requests that are [usual](Sides::usual) or, with `lacking`, are not.
    pub fn groups(&mut self, lacking: bool, rows: &[Row]) -> Vec<Group> {
        let Sides { solver, policy_sets, .. } = self.sides;
        solver.budget.renew(Budget::STAGE);
        let requests = self.sides.usual(None).signed(!lacking);
        for (side, policy_set) in policy_sets.iter().enumerate() {
            for winner in policy_set.winners().filter(|winner| !alike(winner.verdict, &REJECTED)) {
                let _scratch = solver.logic.scratch();
                self.is_all &= self.explore(side, &winner, requests, lacking, rows).is_ok();
            }
        }
        solver.budget.renew(Budget::STAGE);
        for key in self.sides.limited_keys() {
            let has_other_limits = self.sides.has_other_limits(key);
            for applies in [[true, false], [false, true]].into_iter().chain(has_other_limits.then_some([true, true])) {
                self.is_all &= self.explore_limit(key, applies, requests, lacking, rows).is_ok();
            }
        }
        std::mem::take(&mut self.groups)
    }

    fn explore_limit(
        &mut self,
        key: &Key,
        applies: [bool; 2],
        requests: Formula,
        lacking: bool,
        rows: &[Row],
    ) -> Result<(), Unsettled> {
        let sides = self.sides;
        let logic = &sides.solver.logic;
        let policy_set = &sides.policy_sets[usize::from(applies[1])];
        let Some(policy) = policy_set.limited(key) else { return Ok(()) };
        let shift = Shift::Limit { key: key.clone(), applies };
        let has_other_limits = sides.has_other_limits(key);
        for winner in policy_set.winners_of(policy).filter(|winner| winner.verdict.outcome == Outcome::Approve) {
            let _scratch = logic.scratch();
            let may_differ = if has_other_limits { Formula::TRUE } else { sides.may_differ(&winner.hull) };
            if may_differ == Formula::FALSE {
                continue;
            }
            sides.solver.budget.remains()?;
            let mut search = policy_set.search_alone(&winner);
            let covered = rows.iter().filter(|row| row.shift == shift).map(|row| !row.covers(logic));
            for formula in [may_differ, requests, sides.shifts(&shift, &winner.hull)].into_iter().chain(covered) {
                search.require(formula);
            }
            self.gather(&mut search, lacking, |_| (shift.clone(), Formula::TRUE))?;
        }
        Ok(())
    }

    fn explore(
        &mut self,
        side: usize,
        winner: &Winner,
        requests: Formula,
        lacking: bool,
        rows: &[Row],
    ) -> Result<(), Unsettled> {
        let Sides { solver, policy_sets, .. } = self.sides;
        let logic = &solver.logic;
        let hull = &winner.hull;
        let other = 1 - side;
        let may_differ = self.sides.may_differ(hull);
        if may_differ == Formula::FALSE {
            return Ok(());
        }
        solver.budget.remains()?;
        let is_new_change = |verdict: &CompiledThen| {
            let mut outcomes = [verdict.outcome; 2];
            outcomes[side] = winner.verdict.outcome;
            // A change from anything but a plain rejection was already found under the old side.
            let differs = if side == 0 { !alike(verdict, winner.verdict) } else { alike(verdict, &REJECTED) };
            // Whether calculated outputs differ depends on both deciders, so the routes find those changes.
            let is_calculated =
                outcomes[0] == outcomes[1] && [verdict, winner.verdict].into_iter().any(calculates_outputs);
            differs && !is_calculated && !(self.is_full && self.listed.contains(&outcomes))
        };
        let sides = self.sides;
        let becomes = |shift: &Shift| sides.side_shifts(other, shift, hull);
        let is_ours =
            |shift: &Shift| matches!(shift, Shift::Verdict(verdicts) if alike(&verdicts[side], winner.verdict));
        let mut search = policy_sets[side].search(winner);
        [may_differ, requests, policy_sets[other].decides(hull, is_new_change)]
            .into_iter()
            .for_each(|formula| search.require(formula));
        for row in rows.iter().filter(|row| is_ours(&row.shift) && row.region.meets(hull)) {
            search.require(!logic.all([row.covers(logic), becomes(&row.shift)]));
        }
        self.gather(&mut search, lacking, |witness| (witness.shift.clone(), becomes(&witness.shift)))
    }

    /// Sorts all that `search` finds into groups. `shift_of` gives an example's shift, and a formula for it.
    fn gather(
        &mut self,
        search: &mut Search,
        lacking: bool,
        shift_of: impl Fn(&Witness) -> (Shift, Formula),
    ) -> Result<(), Unsettled> {
        let sides = self.sides;
        let logic = &sides.solver.logic;
        while let Some(cube) = search.find(Formula::TRUE)? {
            let witness = sides.witness(&cube)?;
            let (shift, shifts) = shift_of(&witness);
            if !sides.confirms(&witness, &shift) {
                return Err(Unsettled);
            }
            let lacking_var = lacking.then(|| self.lacking_var(&witness)).flatten();
            let unusual = lacking_var.map(|var| logic.is_in(var, &sides.unusual(var)));
            let piece = logic.all(unusual.into_iter().chain([shifts]));
            self.add(search, piece, shift, lacking_var, witness)?;
            search.require(!piece);
        }
        Ok(())
    }

    /// A path at which the request has an unusual value, preferably one that made a side reject it.
    fn lacking_var(&self, Witness { request, decisions, .. }: &Witness) -> Option<Var> {
        let solver = self.sides.solver;
        let blamed = decisions.iter().rev().flat_map(|decision| &decision.fields).filter_map(|path| solver.var(path));
        blamed.chain(solver.declared()).find(|&var| self.sides.unusual(var).contains(solver.class(var, request)))
    }

    fn add(
        &mut self,
        search: &mut Search,
        piece: Formula,
        shift: Shift,
        lacking_var: Option<Var>,
        witness: Witness,
    ) -> Result<(), Unsettled> {
        let seed = search.find(piece)?.ok_or(Unsettled)?;
        let is_unlisted = matches!(shift, Shift::Verdict(_)) && self.listed.insert(shift.outcomes());
        let index = match self.groups.iter().position(|group| group.lacking_var == lacking_var && group.shift == shift)
        {
            Some(index) => index,
            None if self.groups.len() < GROUPS || is_unlisted => {
                self.groups.push(Group::new(shift, lacking_var, seed.clone(), witness));
                self.groups.len() - 1
            }
            None => {
                (self.is_full, self.is_all) = (true, false);
                return Ok(());
            }
        };
        let group = &mut self.groups[index];
        // Requests that lack a value get one row, however many rules used to decide them.
        group.winners += 1;
        let is_kept = lacking_var.is_none() && !group.is_large();
        let bounds = search.bounds(if is_kept { seed } else { seed.join(&group.whole) }, piece)?;
        group.whole = group.whole.join(&bounds);
        group.pieces.extend(is_kept.then_some(bounds));
        Ok(())
    }
}
