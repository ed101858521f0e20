//! Finds a rule that matches an entry of the advisory pack. `advisory` is the entry's id.
//!
//! An entry is a prompt to check something, not a fault and not legal advice. It matches on what a condition means:
//! "Age is less than 18", "not (Age is more than 15)" and "Age is between 10 and 17" all single out minors, and "Age is
//! at least 18" does not. An entry about depending on a field also finds a formula, a scorecard or a lookup table that
//! does.
//!
//! Example: a rule approves managers' transfers and has no limit on Amount.

use findings::{Advisories, Advisory, Finding, Fix, Offer, Pattern};
use model::{Condition, Edit, Expr, FieldId, Outcome, Part, Rule, Then, json};

use super::advisory_in_values;
use super::not_proven::{self, Question};
use super::policy_analysis::{PolicyAnalysis, Reachability, RuleContext};
use crate::policy_encoding::{PolicyEncoding, fields};
use crate::probe::Probe;
use crate::solver::{Formula, Unsettled};

pub fn check(analysis: &PolicyAnalysis, advisories: &Advisories, probes: &[Probe]) -> Vec<Finding> {
    let PolicyEncoding { solver, policy, views, .. } = &analysis.encoding;
    let probes: Vec<_> = probes.iter().map(|probe| (probe, solver.truths(views, &probe.condition).yes)).collect();
    let mut findings = Vec::new();
    for (index, rule) in policy.rules.iter().enumerate() {
        if matches!(analysis.reachability[index], Some(Reachability::Impossible)) {
            continue;
        }
        let of_entries = probes.chunk_by(|one, next| std::ptr::eq(one.0.entry, next.0.entry));
        for probes in of_entries.filter(|probes| is_about(probes[0].0.entry, rule.then.outcome)) {
            let mut found =
                probes.iter().filter_map(|&(probe, values)| check_rule(analysis, index, probe, values).transpose());
            let unproven = |_| not_proven::rule(&policy.source.key, rule, Question::Advisory);
            findings.extend(found.next().map(|found| found.unwrap_or_else(unproven)));
        }
    }
    findings.extend(advisory_in_values::check(policy, advisories));
    let on_otherwise = advisories.enabled().filter(|entry| entry.matches.pattern == Pattern::Otherwise);
    for entry in
        on_otherwise.filter(|entry| policy.otherwise.as_ref().is_some_and(|then| is_about(entry, then.outcome)))
    {
        let fix = |offer: &Offer| Fix {
            label: entry.translated(&offer.label),
            edit: Edit::SetOtherwise(Some(offered_result(entry, offer))),
            safe: false,
        };
        findings.push(Finding {
            fixes: entry.offer.iter().map(fix).collect(),
            ..entry.finding(&policy.source.key, Part::Otherwise)
        });
    }
    findings
}

fn is_about(entry: &Advisory, outcome: Outcome) -> bool {
    entry.matches.outcomes.is_empty() || entry.matches.outcomes.contains(&outcome)
}

/// A fix writes this into the document, so its message is fixed in the author's language.
fn offered_result(entry: &Advisory, offer: &Offer) -> Then {
    let message = offer.then.message.as_ref().map(|message| entry.translated(message).text());
    Then { message, ..offer.then.clone() }
}

/// `values` holds for the values that the probe is about.
fn check_rule(
    analysis: &PolicyAnalysis,
    index: usize,
    probe: &Probe,
    values: Formula,
) -> Result<Option<Finding>, Unsettled> {
    let PolicyEncoding { solver, policy, views, rules, .. } = &analysis.encoding;
    let logic = &solver.logic;
    let view = views[probe.field];
    let rule = &policy.rules[index];
    let holds = rules[index].yes;
    let pattern = &probe.entry.matches.pattern;
    let is_on_condition = matches!(pattern, Pattern::Depends | Pattern::Below { .. } | Pattern::Above { .. });
    let may_match = match is_on_condition {
        true => fields(&rule.when).any(|field| field == probe.field),
        false => {
            logic.hull(values).zip(analysis.encoding.hull(holds)).is_some_and(|(ours, theirs)| ours.meets(&theirs))
        }
    };
    if !may_match {
        return Ok(None);
    }
    analysis.with_rule(index, |context| {
        let holds_at = |limit: f64| {
            let class = solver.class_of(view.var, Some(&json::number(limit)));
            logic.assuming(holds, &|var| (var == view.var).then_some(class))
        };
        let differs_from = |fixed: Formula| {
            [analysis.encoding.applies.yes, logic.any([logic.all([holds, !fixed]), logic.all([!holds, fixed])])]
        };
        let question = match pattern {
            Pattern::Depends => {
                let first = solver.readable(view).iter().next();
                let class =
                    |var| if var == view.var { first } else { solver.owners(var).contains(&view.var).then_some(0) };
                differs_from(logic.assuming(holds, &class))
            }
            Pattern::Below { limit } => [context.holds, !holds_at(*limit)],
            Pattern::Above { limit } => differs_from(holds_at(*limit)),
            Pattern::Unlimited => [logic.all(context.wins()), solver.exceeds_others(view)],
            _ => context.wins(),
        };
        let given = logic.all([values, solver.is_given(view.var)]);
        if solver.find([given].into_iter().chain(question))?.is_none() {
            return Ok(None);
        }
        let stricter = probe.entry.offer.as_ref().filter(|offer| offer.then.outcome > Some(rule.then.outcome));
        let fixes = stricter.map(|offer| fix(context, probe, values, offer)).transpose()?.into_iter().collect();
        let finding = probe.entry.finding(&policy.source.key, Part::Rule(rule.source.id.clone()));
        Ok(Some(Finding { condition: first_test(&rule.when, probe.field), fixes, ..finding }))
    })
}

/// Gives the offer's result to the requests that matched. It changes the rule if that decides no other requests, and
/// otherwise adds a rule above it.
fn fix(context: &RuleContext, probe: &Probe, values: Formula, offer: &Offer) -> Result<Fix, Unsettled> {
    let solver = context.analysis.encoding.solver;
    let source = &*context.rule.source;
    let then = offered_result(probe.entry, offer);
    let label = probe.entry.translated(&offer.label);
    let others = [!values, context.analysis.complete];
    let edit = if solver.find(context.wins().into_iter().chain(others))?.is_none() {
        Edit::ReplaceRules(vec![Rule { then, ..source.clone() }])
    } else {
        let own = if let Condition::All(parts) = &source.when { parts.clone() } else { vec![source.when.clone()] };
        let when = Condition::All(own.into_iter().chain([Condition::Test(probe.test.clone())]).collect());
        // An empty id is replaced by a fresh one.
        let rules = vec![Rule { name: Some(label.text()), when, then, ..Rule::default() }];
        Edit::InsertRules { rules, before: Some(source.id.clone()), fields: Vec::new(), lists: Default::default() }
    };
    Ok(Fix { label, edit, safe: false })
}

/// The path to the first test that reads `field`.
fn first_test(condition: &Expr, field: FieldId) -> Option<Vec<usize>> {
    match condition {
        Expr::Test(..) => fields(condition).any(|read| read == field).then(Vec::new),
        group => group
            .parts()
            .iter()
            .zip(0..)
            .find_map(|(part, index)| Some([vec![index], first_test(part, field)?].concat())),
    }
}
