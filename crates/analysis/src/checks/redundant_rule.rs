//! Finds a rule that decides requests, but only ones that a later rule or `otherwise` would give the same outcome,
//! message and outputs. It looks at complete requests.
//!
//! The rule may be a leftover, or it may have been meant to give something else. Deleting it can still change what
//! happens to a request that lacks a value; the fix is marked safe only when it does not.
//!
//! Example: "Amount is at most 10: Approve" above "Amount is at most 100: Approve".

use findings::{Code, Finding};
use messages::msg;
use model::Truth;

use super::policy_analysis::RuleContext;
use crate::policy_encoding::{PolicyEncoding, Resolution};
use crate::solver::{Cube, Unsettled};

/// `witness` holds complete requests that the rule wins.
pub fn check(context: &RuleContext, witness: &Cube) -> Result<Option<Finding>, Unsettled> {
    let RuleContext { analysis, index, rule, later, .. } = context;
    let encoding @ PolicyEncoding { solver, policy, .. } = &analysis.encoding;
    let differs = |resolution| resolution == Resolution::Unreadable || encoding.verdict(resolution) != Some(&rule.then);

    // Most rules turn out to be needed for the request that is already known, which saves a search.
    let (example, _) = context.example(witness)?;
    let readings = policy.vocabulary.read(&example, solver.clock);
    solver.budget.spend(later.len());
    let next_match = match policy.first_rule_among(later.iter().copied(), &readings) {
        Some((other, Truth::True)) => Resolution::Rule(other),
        Some(_) => Resolution::Unreadable,
        None => Resolution::Otherwise,
    };
    let [holds, passes] = context.wins();
    if differs(next_match)
        || solver.find([holds, analysis.complete, passes, encoding.reaches(later, differs)])?.is_some()
    {
        return Ok(None);
    }
    let (message, related) = match next_match {
        Resolution::Rule(other) => (msg!("redundant-rule", rule = analysis.name(&[other])), analysis.ids(&[other])),
        _ => (msg!("redundant-rule-otherwise"), Vec::new()),
    };
    let finding = analysis.finding(Code::RedundantRule, *index, msg!("redundant-rule-title"), message);
    Ok(Some(Finding { related, example: Some(example.into()), fixes: vec![analysis.removal(*index)], ..finding }))
}
