//! Finds a rule that is true for a complete request which an earlier rule, with another result, decides. `related`
//! lists all such rules.
//!
//! That is how exceptions are written, so it is often meant. It shows where the order of the rules matters, and where
//! a table that promises one match for each request has two.
//!
//! Example: "Role is employee: Ask a person" below "Amount is at most 100: Approve".

use model::sentence;

use super::study::{Focus, Standing};
use crate::solver::Unsettled;
use crate::{Code, Finding};

pub fn check(focus: &Focus) -> Result<Option<Finding>, Unsettled> {
    let Focus { study, index, rule, .. } = *focus;
    let rules = &study.ruling.policy.rules;
    let may_win = |other: usize| matches!(study.standings[other], None | Some(Standing::Wins(Some(_))));
    let wins = |other: usize| (may_win(other) && rules[other].then != rule.then).then(|| study.ruling.rules[other].yes);
    let (takers, Some(cube)) = focus.takers(study.complete, wins)? else { return Ok(None) };
    let (example, taker) = focus.example(&cube)?;
    if taker != takers[0] {
        return Err(Unsettled);
    }
    let message = format!(
        "{} {} first. For example, when {}, the request is {} by rule {}.",
        sentence::capitalised(&study.name(&takers)),
        if takers.len() == 1 { "comes" } else { "come" },
        focus.sentence(&example, taker),
        rules[taker].then.outcome.participle(),
        rules[taker].number,
    );
    let finding = study.finding(Code::Overlap, index, "Some of this rule's requests get another result.", message);
    Ok(Some(Finding { related: study.ids(&takers), example: Some(example.into()), ..finding }))
}
