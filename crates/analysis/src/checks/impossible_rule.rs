//! Finds a rule that no request makes true while the policy applies.
//!
//! Its author meant it to catch something, and it catches nothing. The usual causes are two conditions joined by "and"
//! that should be joined by "or", a range with its ends swapped, and a value that the scope rules out.
//!
//! Example: Count is more than 1 and Count is less than 2, where Count is a whole number.

use model::{Expr, sentence};

use super::study::Study;
use crate::ruling::Ruling;
use crate::solver::Formula;
use crate::{Code, Finding};

pub fn finding(study: &Study, index: usize) -> Finding {
    let Ruling { solver, policy, applies, lenses, .. } = &study.ruling;
    let (rule, _scratch) = (&policy.rules[index], solver.logic.scratch());
    let never = |given, condition: &Expr| solver.find([given, solver.truths(lenses, condition).yes]) == Ok(None);
    let is_by_itself = never(Formula::TRUE, &rule.when);
    let given = if is_by_itself { Formula::TRUE } else { applies.yes };

    // The smallest part that is impossible all by itself.
    let (mut path, mut part) = (Vec::new(), &rule.when);
    while let Expr::All(parts) = part
        && let Some(inner) = parts.iter().position(|inner| never(given, inner))
    {
        path.push(inner);
        part = &parts[inner];
    }
    let said = rule.source.when.at(&path).map(|condition| sentence::condition(condition, &policy.source.fields));
    let message = match said.filter(|_| !part.tests().is_empty()) {
        _ if never(Formula::TRUE, &policy.applies) => "The policy applies to no request.".into(),
        Some(said) if is_by_itself => format!("There is no request where {said}."),
        Some(said) => format!("The policy applies to no request where {said}."),
        None => "It has an empty group, which no request meets.".into(),
    };
    let finding = study.finding(Code::ImpossibleRule, index, "This rule can never be true.", message);
    Finding { condition: Some(path).filter(|path| !path.is_empty()), fixes: vec![study.removal(index)], ..finding }
}
