//! Where one policy prevails over another that would have given a different outcome.

use std::sync::Arc;

use jiff::Timestamp;
use model::{CompiledPolicy, Decision, Key, Outcome, Request, catalog};
use serde::{Deserialize, Serialize};

use crate::as_run;
use crate::panel::{Panel, Winner};
use crate::ruling::{Ending, Ruling};
use crate::solver::{Formula, Solver, Unsettled};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Override {
    pub winner: Key,
    pub loser: Key,
    /// What is decided on `example`.
    pub winning: Decision,
    /// What the loser alone would decide on it.
    pub losing: Decision,
    pub example: Request,
    pub message: String,
}

/// One example for each pair of policies for which one is found within the budget.
pub fn overrides(policies: &[Arc<CompiledPolicy>], now: Timestamp) -> Vec<Override> {
    let Some(policies) = &as_run::plain(policies) else { return Vec::new() };
    let Ok(solver) = Solver::for_policies(policies, now) else { return Vec::new() };
    let (panel, mut overrides) = (Panel::new(&solver, policies), Vec::<Override>::new());
    // The catalog prevails over every policy, which is no news.
    for winner in panel.winners() {
        let ours = winner.policy.map(|policy| &panel.rulings[policy]);
        let Some(ours) = ours.filter(|ours| ours.policy.source.key.as_str() != catalog::KEY) else { continue };
        for theirs in panel.reaching(&winner.hull) {
            let keys = [ours, theirs].map(|ruling| &ruling.policy.source.key);
            let may_lose = keys[0] != keys[1] && theirs.rank(Outcome::Approve) < ours.rank(winner.verdict.outcome);
            if may_lose && !overrides.iter().any(|known| [&known.winner, &known.loser] == keys) {
                overrides.extend(find(&panel, &winner, ours, theirs).unwrap_or(None));
            }
        }
    }
    overrides
}

fn find(panel: &Panel, winner: &Winner, ours: &Ruling, theirs: &Ruling) -> Result<Option<Override>, Unsettled> {
    let (solver, logic) = (panel.solver, &panel.solver.logic);
    solver.budget.remains()?;
    let _scratch = logic.scratch();
    let differs = |ending| {
        ending != Ending::Unreadable
            && theirs.verdict(ending).is_some_and(|verdict| verdict.outcome != winner.verdict.outcome)
    };
    let mut search = panel.search(winner);
    search.require(theirs.ends(&theirs.near(&winner.hull), differs));
    let complete: Formula = logic.all([ours, theirs].map(|ruling| logic.inside(&ruling.complete)));
    let Some(cube) = search.find_best(complete)? else { return Ok(None) };
    let example = solver.example(&cube, ours.complete.vars().chain(theirs.complete.vars()))?;
    let (winning, losing) = (panel.replay(&example), theirs.policy.decide(&example, solver.clock).ok_or(Unsettled)?);
    let (winner, loser) = (&ours.policy.source, &theirs.policy.source);
    if winning.policy_id.as_ref() != Some(&winner.key) || winning.decision == losing.decision {
        return Err(Unsettled);
    }
    let message = format!(
        "When {}, the request is {} by “{}”, though it would be {} by “{}”.",
        solver.example_sentence(&example, ours.vars_behind(&winning).chain(theirs.vars_behind(&losing))),
        winning.decision.participle(),
        winner.name(),
        losing.decision.participle(),
        loser.name(),
    );
    Ok(Some(Override { winner: winner.key.clone(), loser: loser.key.clone(), winning, losing, example, message }))
}
