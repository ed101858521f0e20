//! Finds a rule that decides requests, but only ones that a later rule or `otherwise` would give the same outcome,
//! message and outputs. It looks at complete requests.
//!
//! The rule may be a leftover, or it may have been meant to give something else. Deleting it can still change what
//! happens to a request that lacks a value; the fix is marked safe only when it does not.
//!
//! Example: "Amount is at most 10: Approve" above "Amount is at most 100: Approve".

use model::Truth;

use super::study::Focus;
use crate::ruling::{Ending, Ruling};
use crate::solver::{Cube, Unsettled};
use crate::{Code, Finding};

/// `witness` holds complete requests that the rule wins.
pub fn check(focus: &Focus, witness: &Cube) -> Result<Option<Finding>, Unsettled> {
    let Focus { study, index, rule, later, .. } = focus;
    let ruling @ Ruling { solver, policy, .. } = &study.ruling;
    let differs = |ending| ending == Ending::Unreadable || ruling.verdict(ending) != Some(&rule.then);

    // Most rules are needed for the very request that is known, which spares the search.
    let (example, _) = focus.example(witness)?;
    let readings = policy.vocabulary.read(&example, solver.clock);
    solver.budget.spend(later.len());
    let heir = later.iter().find_map(|&other| match policy.rules[other].when.truth(&readings) {
        Truth::False => None,
        Truth::Unknown => Some(Ending::Unreadable),
        Truth::True => Some(Ending::Rule(other)),
    });
    let heir = heir.unwrap_or(Ending::Otherwise);
    let [holds, passes] = focus.wins();
    if differs(heir) || solver.find([holds, study.complete, passes, ruling.ends(later, differs)])?.is_some() {
        return Ok(None);
    }
    let (name, related) = match heir {
        Ending::Rule(other) => (study.name(&[other]), study.ids(&[other])),
        _ => ("Otherwise".into(), Vec::new()),
    };
    let message = format!("Without it, its requests would get the same result, for example from {name}.");
    let finding = study.finding(Code::RedundantRule, *index, "This rule changes nothing.", message);
    Ok(Some(Finding { related, example: Some(example.into()), fixes: vec![study.removal(*index)], ..finding }))
}
