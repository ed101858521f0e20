//! Finds a rule that some requests make true, but that earlier rules keep from deciding any. `related` lists the rules
//! that take those requests.
//!
//! The rule reads as if it were in force, and it is not. An earlier rule also takes a request by being unknown, so a
//! rule for a missing value has to stand above every rule that reads that value.
//!
//! Example: "Amount is at most 100,000: Ask a person" below "Amount is at most 200,000: Approve".

use findings::{Code, Finding};
use messages::{count, msg};

use super::not_proven::{self, Question};
use super::policy_analysis::{EarlierMatches, PolicyAnalysis};
use crate::solver::{Cube, Formula};

/// `cube` holds requests that make the rule true. The rule is called shadowed only with an example that the reference
/// evaluator confirms, and so with at least the rule that takes that example.
pub fn findings(analysis: &PolicyAnalysis, index: usize, cube: &Cube) -> Vec<Finding> {
    let _scratch = analysis.encoding.solver.logic.scratch();
    let context = analysis.context(index);
    let unproven = |question| not_proven::rule(&analysis.encoding.policy.source.key, context.rule, question);
    let Some((example, first_match)) = context.example(cube).ok().filter(|&(_, first_match)| first_match != index)
    else {
        return vec![unproven(Question::RuleDecides)];
    };
    let takes = |other: usize| Some(!analysis.encoding.rules[other].no);
    let EarlierMatches { mut rules, mut is_partial, .. } = context.earlier_matches(Formula::TRUE, takes, |_| false);
    if let Err(place) = rules.binary_search(&first_match) {
        rules.insert(place, first_match);
        is_partial = true;
    }
    let said = context.sentence(&example, first_match);
    let message = if is_partial {
        msg!("shadowed-rule-in-part", rule = analysis.name(&[first_match]), example = said)
    } else {
        msg!("shadowed-rule", rules = analysis.name(&rules).capitalized(), count = count(rules.len()), example = said)
    };
    // Move it only far enough to decide the example, so that it stays below any earlier rule for special cases.
    let fixes = vec![analysis.move_above(index, first_match), analysis.removal(index)];
    let finding = analysis.finding(Code::ShadowedRule, index, msg!("shadowed-rule-title"), message);
    let finding = Finding { related: analysis.ids(&rules), example: Some(example.into()), fixes, ..finding };
    [finding].into_iter().chain(is_partial.then(|| unproven(Question::EarlierMatches))).collect()
}
