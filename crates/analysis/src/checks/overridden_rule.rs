//! Finds a rule that wins requests in its own policy, but on every one of them another policy prevails. `related` has
//! the policy that prevails on the example.
//!
//! The rule is as dead as a shadowed one, and nothing in its own policy shows that.
//!
//! Example: a rule of priority 50 asks a person about refunds over 500, and a policy of priority 100 rejects all
//! refunds over 200.

use model::Part;

use super::not_proven;
use crate::panel::{Panel, Winner};
use crate::ruling::{Ending, Ruling};
use crate::solver::{Formula, Unsettled};
use crate::{Code, Finding};

/// Checks the panel's policy at `index`.
pub fn check(panel: &Panel, index: usize, winners: &[Winner]) -> Vec<Finding> {
    let ruling = &panel.rulings[index];
    let start = winners.partition_point(|winner| winner.policy.is_some_and(|policy| policy < index));
    let findings = winners[start..].iter().take_while(|winner| winner.policy == Some(index)).filter_map(|winner| {
        let Ending::Rule(rule) = winner.ending else { return None };
        let doubt = |_| {
            Some(not_proven::rule(
                &ruling.policy.source.key,
                &ruling.policy.rules[rule],
                "whether other policies always override it",
            ))
        };
        check_rule(panel, ruling, rule, winner).unwrap_or_else(doubt)
    });
    findings.collect()
}

fn check_rule(panel: &Panel, ruling: &Ruling, rule: usize, winner: &Winner) -> Result<Option<Finding>, Unsettled> {
    let (solver, logic, rule) = (panel.solver, &panel.solver.logic, &ruling.policy.rules[rule]);
    solver.budget.remains()?;
    let _scratch = logic.scratch();
    let unbeaten = panel.unbeaten(winner);
    if unbeaten == Formula::TRUE {
        return Ok(None);
    }
    let mut search = panel.search_alone(winner);
    if search.find(unbeaten)?.is_some() {
        return Ok(None);
    }
    let reaching = panel.reaching(&winner.hull);
    let Some(cube) = search.find_best(logic.all(reaching.map(|other| logic.inside(&other.complete))))? else {
        return Ok(None);
    };
    let example = ruling.example(&cube)?;
    let decision = panel.replay(&example);
    let key = &ruling.policy.source.key;
    let mut others = panel.rulings.iter().map(|other| &other.policy.source).filter(|other| other.key != *key);
    let other = others.find(|other| decision.policy_id.as_ref() == Some(&other.key)).ok_or(Unsettled)?;
    let message = format!(
        "For example, when {}, the request is {} by “{}”.",
        solver.example_sentence(&example, ruling.vars(&ruling.policy.applies).chain(ruling.vars(&rule.when))),
        decision.decision.participle(),
        other.name(),
    );
    let title = "Another policy always prevails over this rule.";
    let finding = Finding::new(Code::OverriddenRule, key, Part::Rule(rule.source.id.clone()), title, message);
    Ok(Some(Finding { related: vec![other.key.to_string()], example: Some(example.into()), ..finding }))
}
