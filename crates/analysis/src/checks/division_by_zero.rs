//! Finds a request that has all its values and is still rejected as unreadable, because a formula, a line of a table or
//! an output divides by zero.
//!
//! No rule decides such a request, and its sender is only told that a value could not be read. A division that an
//! earlier rule, an "if" or the field's lowest value keeps from zero is not reported.
//!
//! Example: "Debt ÷ Income", where Income may be 0.

use findings::{Code, Finding};
use messages::{Message, msg};
use model::{Cause, CompiledThen, FieldId, Formula as Term, Origin, Part, Reason, TableMatch, sentence};

use crate::policy_encoding::{PolicyEncoding, Resolution};
use crate::solver::{Cube, Formula, Unsettled};

/// A term of the policy.
struct Site<'a> {
    term: &'a Term,
    part: Part,
    /// The field that it gives a value, unless it gives an output.
    field: Option<FieldId>,
    /// The name that a rejection blames if the term fails.
    blamed: &'a str,
    /// Where it may be worked out.
    is_reached: Formula,
}

pub fn check(encoding: &PolicyEncoding) -> Vec<Finding> {
    let mut findings = Vec::<Finding>::new();
    for site in sites(encoding) {
        let _scratch = encoding.solver.logic.scratch();
        if findings.last().is_none_or(|last| last.part != site.part) {
            findings.extend(find(encoding, &site).unwrap_or(None));
        }
    }
    findings
}

/// The terms that may divide by zero.
fn sites<'a>(encoding: &PolicyEncoding<'a>) -> Vec<Site<'a>> {
    let PolicyEncoding { solver, policy, views, .. } = encoding;
    let vocabulary = &*policy.vocabulary;
    let divides = |term: &Term| solver.divides_by_zero(term) != Formula::FALSE;
    let mut sites = Vec::new();
    for &id in vocabulary.calculated() {
        let path = vocabulary[id].path();
        let site = |term, part, is_reached| Site { term, part, field: Some(id), blamed: path, is_reached };
        match vocabulary.origin(id) {
            Origin::Formula(term) if divides(term) => sites.push(site(term, Part::Field(path.into()), Formula::TRUE)),
            Origin::Table(table) => {
                let table = &vocabulary.tables()[table.0];
                let table_id = || table.source.id.clone();
                for row in (0..table.rows.len()).map(Some).chain([None]) {
                    let Some(term) = table.setting(row, id).filter(|term| divides(term)) else { continue };
                    let truths = |row: usize| solver.truths(views, &table.rows[row].when);
                    let waits = table.source.mode == TableMatch::First || row.is_none();
                    let passed = (0..row.unwrap_or(table.rows.len())).take_while(|_| waits).map(|row| truths(row).no);
                    let is_reached = solver.logic.all(passed.chain(row.map(|row| truths(row).yes)));
                    let part = row.map(|row| Part::Row { table: table_id(), id: table.rows[row].source.id.clone() });
                    sites.push(site(term, part.unwrap_or_else(|| Part::Table(table_id())), is_reached));
                }
            }
            _ => {}
        }
    }
    let rules =
        policy.rules.iter().enumerate().map(|(index, rule)| (index, &rule.then, Part::Rule(rule.source.id.clone())));
    for (index, then, part) in
        rules.chain(policy.otherwise.iter().map(|then| (policy.rules.len(), then, Part::Otherwise)))
    {
        for (blamed, term) in outputs(then).filter(|(_, term)| divides(term)) {
            let holds = encoding.rules.get(index).map_or(Formula::TRUE, |rule| rule.yes);
            let is_reached = solver.logic.all([holds, encoding.passes(&Vec::from_iter(0..index))]);
            sites.push(Site { term, part: part.clone(), field: None, blamed, is_reached });
        }
    }
    sites
}

fn outputs(then: &CompiledThen) -> impl Iterator<Item = (&str, &Term)> {
    then.formulas.iter().flat_map(|formulas| {
        let named = formulas.outputs.iter().map(|(name, term)| (name.as_str(), term));
        named.chain(formulas.message.iter().map(|term| ("message", term)))
    })
}

fn find(encoding: &PolicyEncoding, site: &Site) -> Result<Option<Finding>, Unsettled> {
    let PolicyEncoding { solver, policy, views, complete, .. } = encoding;
    let (logic, vocabulary) = (&solver.logic, &policy.vocabulary);
    solver.budget.remains()?;
    let rejects = encoding.ends(&encoding.near(&Cube::default()), |resolution| resolution == Resolution::Unreadable);
    let has_inputs = logic.inside(&complete.only(|var| !solver.is_calculated(var)));
    let fails = site.field.map(|id| !logic.is_in(views[id].var, solver.readable(views[id])));
    let required = [solver.divides_by_zero(site.term), site.is_reached, has_inputs, rejects];
    let mut search = solver.search(required.into_iter().chain(fails));

    // Another value that fails too could be the one that the rejection is for.
    let affected =
        site.field.map(|id| policy.source.definitions().dependents(vocabulary[id].path())).unwrap_or_default();
    let affected = affected.iter().filter_map(|path| vocabulary.id(path)).chain(site.field);
    let affected: Vec<_> = affected.map(|id| views[id].var).collect();
    let Some(cube) = search.find_best(logic.inside(&complete.only(|var| !affected.contains(&var))))? else {
        return Ok(None);
    };
    let example = encoding.example(&cube)?;
    let cause = vocabulary.read(&example, solver.clock).calculate(site.term).err().map(|fault| fault.cause);
    let decision =
        policy.decide(&example, solver.clock).filter(|it| it.fallback_reason == Some(Reason::UnreadableInput));
    if cause != Some(Cause::DivisionByZero)
        || !decision.is_some_and(|it| it.fields.iter().any(|path| path == site.blamed))
    {
        return Err(Unsettled);
    }

    let inputs = site.term.fields().into_iter().flat_map(|id| solver.inputs(views[id].var));
    let values = solver.example_sentence(&example, inputs);
    let message = match site.field {
        Some(id) => msg!(
            "division-by-zero",
            example = values,
            value = sentence::label(vocabulary[id].path(), &policy.source.fields)
        ),
        None => msg!("division-by-zero-output", example = values, output = Message::verbatim(site.blamed)),
    };
    let finding = Finding::new(
        Code::DivisionByZero,
        &policy.source.key,
        site.part.clone(),
        msg!("division-by-zero-title"),
        message,
    );
    Ok(Some(Finding { example: Some(example.into()), ..finding }))
}
