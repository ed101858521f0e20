//! Finds a complete request that no rule takes, in a policy whose `otherwise` decides it.
//!
//! `otherwise` is there for this, so it is often meant. It matters when the rules were supposed to cover everything
//! and a value has slipped between two of them. The fix adds a rule for the gap, and leaves its outcome to the author.
//!
//! Example: "Amount is less than 500" and "Amount is more than 500" leave out 500.

use model::{Condition, Edit, Part, Reason, Rule, Then};

use super::study::Study;
use crate::ruling::Ruling;
use crate::solver::{Budget, Cube, Formula, Statement, Unsettled};
use crate::{Code, Finding, Fix};

/// Among more rules than this, a gap is shown by its example alone.
const DESCRIBED: usize = 300;

pub fn check(study: &Study) -> Result<Option<Finding>, Unsettled> {
    let ruling @ Ruling { solver, policy, .. } = &study.ruling;
    // A value that is left to its default shows no other gap than that value does.
    let defaulted = ruling.lenses.declared().filter(|(id, _)| policy.vocabulary[*id].source.if_missing.is_some());
    let spelled_out = defaulted.map(|(_, lens)| solver.is_given(lens.var));
    let given = solver.logic.all([ruling.applies.yes, study.complete].into_iter().chain(spelled_out));
    let (Some(otherwise), Some(hull)) = (&policy.otherwise, ruling.hull(given)) else { return Ok(None) };
    let find =
        |(part, near): (Cube, Vec<usize>)| solver.find([solver.logic.inside(&part), given, ruling.passes(&near)]);
    let Some(cube) = ruling.parts(hull.clone()).find_map(|part| find(part).transpose()).transpose()? else {
        return Ok(None);
    };
    let example = ruling.example(&cube)?;
    if policy.decide(&example, solver.clock).and_then(|decision| decision.fallback_reason)
        != Some(Reason::NoRuleMatched)
    {
        return Err(Unsettled);
    }

    let statements = describe(study, given, &hull, cube);
    let place = match &statements {
        Some(statements) if statements.is_empty() => "That is every request.".into(),
        Some(statements) => format!("That happens, for example, when {}.", Statement::all(statements)),
        None => {
            let read = policy.rules.iter().flat_map(|rule| ruling.vars(&rule.when));
            format!("That happens, for example, when {}.", solver.example_sentence(&example, read))
        }
    };
    let message = format!("They are {} by Otherwise. {place}", otherwise.outcome.participle());
    let finding = Finding::new(Code::Gap, &policy.source.key, Part::Otherwise, "Some requests match no rule.", message);
    let fixes = statements.and_then(|statements| fix(study, &statements)).into_iter().collect();
    Ok(Some(Finding { example: Some(example.into()), fixes, ..finding }))
}

/// As much of the gap around `cube` as one line of conditions can say.
fn describe(study: &Study, given: Formula, hull: &Cube, cube: Cube) -> Option<Vec<Statement>> {
    let ruling @ Ruling { solver, .. } = &study.ruling;
    solver.budget.renew(Budget::EXTRA);
    let near = Some(ruling.near(hull)).filter(|near| near.len() <= DESCRIBED)?;
    let cube = solver.search([given, !ruling.passes(&near)]).widen(cube).ok()?;
    solver.statements(&cube, |var| hull.get(var).unwrap_or(solver.logic.universe(var)).clone())
}

fn fix(study: &Study, statements: &[Statement]) -> Option<Fix> {
    let policy = study.ruling.policy;
    let when = Condition::All(statements.iter().map(Statement::condition).collect::<Option<_>>()?);
    policy.vocabulary.compile(&when, &Part::Otherwise, &mut Vec::new())?;
    let rule = Rule { id: policy.source.fresh_rule_ids().next()?, when, then: Then::default(), ..Rule::default() };
    let edit = Edit::InsertRules { rules: vec![rule], before: None, fields: Vec::new(), lists: Default::default() };
    Some(Fix { label: "Add a rule for this gap".into(), edit, safe: false })
}
