//! Finds a rule that matches an entry of the advisory pack. `advisory` is the entry's id.
//!
//! An entry is a prompt to check something, not a fault and not legal advice. It matches on what a condition means:
//! "Age is less than 18", "not (Age is more than 15)" and "Age is between 10 and 17" all single out minors, and "Age is
//! at least 18" does not.
//!
//! Example: a rule approves managers' transfers and has no limit on Amount.

use model::{Condition, Edit, Expr, FieldId, Outcome, Part, Rule, json};

use super::not_proven;
use super::study::{Focus, Standing, Study};
use crate::advisories::Probe;
use crate::ruling::{Ruling, fields};
use crate::solver::{Formula, Unsettled};
use crate::{Advisories, Advisory, Code, Finding, Fix, Offer, Pattern};

pub fn check(study: &Study, advisories: &Advisories, probes: &[Probe]) -> Vec<Finding> {
    let Ruling { solver, policy, lenses, .. } = &study.ruling;
    let probes: Vec<_> = probes.iter().map(|probe| (probe, solver.truths(lenses, &probe.condition).yes)).collect();
    let mut findings = Vec::new();
    for (index, rule) in policy.rules.iter().enumerate() {
        if matches!(study.standings[index], Some(Standing::Impossible)) {
            continue;
        }
        let of_entries = probes.chunk_by(|one, next| std::ptr::eq(one.0.entry, next.0.entry));
        for probes in of_entries.filter(|probes| is_about(probes[0].0.entry, rule.then.outcome)) {
            let mut found =
                probes.iter().filter_map(|&(probe, values)| check_rule(study, index, probe, values).transpose());
            let doubt = |_| not_proven::rule(&policy.source.key, rule, "whether an advisory is about it");
            findings.extend(found.next().map(|found| found.unwrap_or_else(doubt)));
        }
    }
    let on_otherwise = advisories.enabled().filter(|entry| entry.matches.pattern == Pattern::Otherwise);
    for entry in
        on_otherwise.filter(|entry| policy.otherwise.as_ref().is_some_and(|then| is_about(entry, then.outcome)))
    {
        let fix = |offer: &Offer| Fix {
            label: offer.label.clone(),
            edit: Edit::SetOtherwise(Some(offer.then.clone())),
            safe: false,
        };
        findings
            .push(Finding { fixes: entry.offer.iter().map(fix).collect(), ..finding(study, entry, Part::Otherwise) });
    }
    findings
}

fn is_about(entry: &Advisory, outcome: Outcome) -> bool {
    entry.matches.outcomes.is_empty() || entry.matches.outcomes.contains(&outcome)
}

fn finding(study: &Study, entry: &Advisory, part: Part) -> Finding {
    let (key, message) = (&study.ruling.policy.source.key, format!("{} {}", entry.why, entry.step));
    Finding { advisory: Some(entry.id.clone()), ..Finding::new(Code::Advisory, key, part, &entry.title, message) }
}

/// `values` holds for the values that the probe is about.
fn check_rule(study: &Study, index: usize, probe: &Probe, values: Formula) -> Result<Option<Finding>, Unsettled> {
    let Ruling { solver, policy, lenses, rules, .. } = &study.ruling;
    let (logic, lens, rule, holds) = (&solver.logic, lenses[probe.field], &policy.rules[index], rules[index].yes);
    let pattern = &probe.entry.matches.pattern;
    let is_on_condition = matches!(pattern, Pattern::Depends | Pattern::Below { .. });
    let may_match = match is_on_condition {
        true => fields(&rule.when).any(|field| field == probe.field),
        false => logic.hull(values).zip(study.ruling.hull(holds)).is_some_and(|(ours, theirs)| ours.meets(&theirs)),
    };
    if !may_match {
        return Ok(None);
    }
    study.with_focus(index, |focus| {
        let question = match pattern {
            Pattern::Depends => {
                let first = solver.readable(lens).iter().next();
                let class =
                    |var| if var == lens.var { first } else { solver.owners(var).contains(&lens.var).then_some(0) };
                let fixed = logic.assuming(holds, &class);
                [study.ruling.applies.yes, logic.any([logic.all([holds, !fixed]), logic.all([!holds, fixed])])]
            }
            Pattern::Below { limit } => {
                let at_limit = solver.class_of(lens.var, Some(&json::number(*limit)));
                [focus.holds, !logic.assuming(holds, &|var| (var == lens.var).then_some(at_limit))]
            }
            Pattern::Unlimited => [logic.all(focus.wins()), solver.exceeds_others(lens)],
            _ => focus.wins(),
        };
        let given = logic.all([values, solver.is_given(lens.var)]);
        if solver.find([given].into_iter().chain(question))?.is_none() {
            return Ok(None);
        }
        let stricter = probe.entry.offer.as_ref().filter(|offer| offer.then.outcome > Some(rule.then.outcome));
        let fixes = stricter.map(|offer| fix(focus, probe, values, offer)).transpose()?.into_iter().collect();
        let finding = finding(study, probe.entry, Part::Rule(rule.source.id.clone()));
        Ok(Some(Finding { condition: first_test(&rule.when, probe.field), fixes, ..finding }))
    })
}

/// Gives the offer's result to the requests that matched: by a new rule above, or by this one if it wins no others.
fn fix(focus: &Focus, probe: &Probe, values: Formula, offer: &Offer) -> Result<Fix, Unsettled> {
    let solver = focus.study.ruling.solver;
    let (source, then) = (&*focus.rule.source, offer.then.clone());
    let others = [!values, focus.study.complete];
    let edit = if solver.find(focus.wins().into_iter().chain(others))?.is_none() {
        Edit::ReplaceRules(vec![Rule { then, ..source.clone() }])
    } else {
        let own = if let Condition::All(parts) = &source.when { parts.clone() } else { vec![source.when.clone()] };
        let when = Condition::All(own.into_iter().chain([Condition::Test(probe.test.clone())]).collect());
        // An empty id is replaced by a fresh one.
        let rules = vec![Rule { name: Some(offer.label.clone()), when, then, ..Rule::default() }];
        Edit::InsertRules { rules, before: Some(source.id.clone()), fields: Vec::new(), lists: Default::default() }
    };
    Ok(Fix { label: offer.label.clone(), edit, safe: false })
}

/// The way to the first test that reads `field`.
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
