//! Finds a rule that is true for a complete request which an earlier rule, with another result, decides. `related`
//! lists all such rules. If they all have this rule's outcome, the title says that only the message or outputs differ.
//!
//! That is how exceptions are written, so it is usually intended, and it is shown only on request. It is shown at once
//! where an earlier rule is the more lenient, because this rule then stops less than it seems to. `more_lenient` lists
//! those rules, and the fix moves this rule above the first. It leaves out a rule that lies wholly within this one,
//! as "Amount is at most 100" lies within "Amount is at most 500", because no other order would work.
//!
//! Example: "Role is employee: Ask a person" below "Amount is at most 100: Approve".

use findings::{Code, Finding};
use messages::{count, msg};

use super::policy_analysis::{EarlierMatches, Reachability, RuleContext};
use crate::solver::Unsettled;

pub fn check(context: &RuleContext) -> Result<Option<Finding>, Unsettled> {
    let RuleContext { analysis, index, rule, .. } = *context;
    let rules = &analysis.encoding.policy.rules;
    let may_win = |other: usize| matches!(analysis.reachability[other], None | Some(Reachability::Wins(Some(_))));
    let wins =
        |other: usize| (may_win(other) && rules[other].then != rule.then).then(|| analysis.encoding.rules[other].yes);
    let is_lenient =
        |other: usize| rules[other].then.outcome < rule.then.outcome && !analysis.lies_within(other, index);
    let found = context.earlier_matches(analysis.complete, wins, is_lenient);
    let EarlierMatches { rules: earlier_matches, witness: Some((taker, cube)), .. } = found.settled()? else {
        return Ok(None);
    };
    let (example, first_match) = context.example(&cube)?;
    if first_match != taker {
        return Err(Unsettled);
    }
    let lenient = Vec::from_iter(earlier_matches.iter().copied().filter(|&other| is_lenient(other)));
    let named = if lenient.is_empty() { &earlier_matches } else { &lenient };
    let message = msg!(
        "overlap",
        rules = analysis.name(named).capitalized(),
        count = count(named.len()),
        example = context.sentence(&example, first_match),
        outcome = rules[first_match].then.outcome.participle(),
        number = rules[first_match].number,
    );
    let same_outcome = earlier_matches.iter().all(|&other| rules[other].then.outcome == rule.then.outcome);
    let title = match same_outcome {
        true => msg!("overlap-same-outcome-title"),
        false if lenient.is_empty() => msg!("overlap-title"),
        false => msg!("overlap-lenient-title"),
    };
    // Passing a stricter rule on the way up would weaken that one in turn.
    let is_stricter = |other: usize| rules[other].then.outcome > rule.then.outcome;
    let target = lenient.first().copied();
    let target = target.filter(|&first| !earlier_matches.iter().any(|&other| other > first && is_stricter(other)));
    let finding = analysis.finding(Code::Overlap, index, title, message);
    Ok(Some(Finding {
        related: analysis.ids(&earlier_matches),
        more_lenient: analysis.ids(&lenient),
        example: Some(example.into()),
        fixes: target.map(|first| analysis.move_above(index, first)).into_iter().collect(),
        ..finding
    }))
}
