//! Finds a complete request that no rule takes, in a policy whose `otherwise` decides it.
//!
//! That is what `otherwise` is for, so it is often intended. It matters when the rules were supposed to cover
//! everything and a value has slipped between two of them. The fix adds a rule for the gap, and leaves its outcome to
//! the author.
//!
//! Example: "Amount is less than 500" and "Amount is more than 500" leave out 500.

use findings::{Code, Finding, Fix};
use messages::msg;
use model::{Condition, Edit, Part, Reason, Rule, Then};

use super::policy_analysis::PolicyAnalysis;
use crate::policy_encoding::{PolicyEncoding, Resolution};
use crate::solver::{Budget, Cube, Formula, Statement, Style, Unsettled};

/// Among more rules than this, a gap is shown by its example alone.
const DESCRIBED: usize = 300;

pub fn check(analysis: &PolicyAnalysis) -> Result<Option<Finding>, Unsettled> {
    let encoding @ PolicyEncoding { solver, policy, .. } = &analysis.encoding;
    // Leaving a value to its default finds no gap that giving the same value does not, so examples give it.
    let defaulted = encoding.views.declared().filter(|(id, _)| policy.vocabulary[*id].source.if_missing.is_some());
    let defaulted = defaulted.filter(|(id, _)| !policy.vocabulary.is_calculated(*id));
    let spelled_out = defaulted.map(|(_, view)| solver.is_given(view.var));
    let decidable = [encoding.applies.yes, analysis.complete, encoding.has_outputs(Resolution::Otherwise)];
    let given = solver.logic.all(decidable.into_iter().chain(spelled_out));
    let (Some(otherwise), Some(hull)) = (&policy.otherwise, encoding.hull(given)) else { return Ok(None) };
    let find =
        |(part, near): (Cube, Vec<usize>)| solver.find([solver.logic.inside(&part), given, encoding.passes(&near)]);
    let Some(cube) = encoding.parts(hull.clone()).find_map(|part| find(part).transpose()).transpose()? else {
        return Ok(None);
    };
    let example = encoding.example(&cube)?;
    if policy.decide(&example, solver.clock).and_then(|decision| decision.fallback_reason)
        != Some(Reason::NoRuleMatched)
    {
        return Err(Unsettled);
    }

    let statements = describe(analysis, given, &hull, cube);
    let outcome = otherwise.outcome.participle();
    let message = match &statements {
        Some(statements) if statements.is_empty() => msg!("gap-everywhere", outcome = outcome),
        Some(statements) => msg!("gap", outcome = outcome, example = Statement::all(statements, Style::Plain)),
        None => {
            let read = policy.rules.iter().flat_map(|rule| encoding.vars(&rule.when));
            msg!("gap", outcome = outcome, example = solver.example_sentence(&example, read))
        }
    };
    let finding = Finding::new(Code::Gap, &policy.source.key, Part::Otherwise, msg!("gap-title"), message);
    let fixes = statements.and_then(|statements| fix(analysis, &statements)).into_iter().collect();
    Ok(Some(Finding { example: Some(example.into()), fixes, ..finding }))
}

/// As much of the gap around `cube` as one line of conditions can say.
fn describe(analysis: &PolicyAnalysis, given: Formula, hull: &Cube, cube: Cube) -> Option<Vec<Statement>> {
    let encoding @ PolicyEncoding { solver, .. } = &analysis.encoding;
    solver.budget.renew(Budget::EXTRA);
    let near = Some(encoding.near(hull)).filter(|near| near.len() <= DESCRIBED)?;
    let cube = solver.search([given, !encoding.passes(&near)]).widen(cube).ok()?;
    solver.statements(&cube, |var| hull.get(var).unwrap_or(solver.logic.universe(var)).clone())
}

fn fix(analysis: &PolicyAnalysis, statements: &[Statement]) -> Option<Fix> {
    let policy = analysis.encoding.policy;
    let when = Condition::All(statements.iter().map(Statement::condition).collect::<Option<_>>()?);
    policy.vocabulary.compile(&when, &Part::Otherwise, &mut Vec::new())?;
    let rule = Rule { id: policy.source.fresh_rule_ids().next()?, when, then: Then::default(), ..Rule::default() };
    let edit = Edit::InsertRules { rules: vec![rule], before: None, fields: Vec::new(), lists: Default::default() };
    Some(Fix { label: msg!("fix-add-rule"), edit, safe: false })
}
