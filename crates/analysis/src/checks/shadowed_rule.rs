//! Finds a rule that some requests make true, but that earlier rules keep from deciding any. `related` lists the rules
//! that take those requests.
//!
//! The rule reads as if it were in force, and it is not. An earlier rule also takes a request by being unknown, so a
//! rule for a missing value has to stand above every rule that reads that value.
//!
//! Example: "Amount is at most 100,000: Ask a person" below "Amount is at most 200,000: Approve".

use model::{Edit, sentence};

use super::not_proven;
use super::study::{Focus, Study};
use crate::solver::{Cube, Formula, Unsettled};
use crate::{Code, Finding, Fix};

const TITLE: &str = "This rule can never decide.";

/// `cube` holds requests that make the rule true.
pub fn findings(study: &Study, index: usize, cube: &Cube) -> Vec<Finding> {
    let explained = study.with_focus(index, |focus| explain(focus, cube));
    explained.map(|finding| vec![finding]).unwrap_or_else(|_| {
        let policy = study.ruling.policy;
        let finding = study.finding(Code::ShadowedRule, index, TITLE, "Earlier rules take all its requests.".into());
        let doubt = not_proven::rule(&policy.source.key, &policy.rules[index], "which rules take its requests");
        vec![Finding { fixes: vec![study.removal(index)], ..finding }, doubt]
    })
}

fn explain(focus: &Focus, cube: &Cube) -> Result<Finding, Unsettled> {
    let Focus { study, index, rule, .. } = *focus;
    let (takers, _) = focus.takers(Formula::TRUE, |other| Some(!study.ruling.rules[other].no))?;
    let (example, taker) = focus.example(cube)?;
    if !takers.contains(&taker) {
        return Err(Unsettled);
    }
    let message = format!(
        "{} {} all its requests, for example when {}.",
        sentence::capitalised(&study.name(&takers)),
        if takers.len() == 1 { "takes" } else { "take" },
        focus.sentence(&example, taker),
    );
    // Far enough to win the example, and not above a blocking rule that takes only some odd requests.
    let first = &study.ruling.policy.rules[taker];
    let edit = Edit::MoveRules { ids: vec![rule.source.id.clone()], before: Some(first.source.id.clone()) };
    let fixes =
        vec![Fix { label: format!("Move above rule {}", first.number), edit, safe: false }, study.removal(index)];
    let finding = study.finding(Code::ShadowedRule, index, TITLE, message);
    Ok(Finding { related: study.ids(&takers), example: Some(example.into()), fixes, ..finding })
}
