//! Requests that exercise a policy's calculations: one for each row of its tables, and ones that put a calculated value
//! on either side of a rule's limit.

use messages::{Message, msg};
use model::{Comparison, CompiledPolicy, Expr, FieldId, Request, Scalar, sentence};

use crate::labels::field_value;
use crate::policy_encoding::PolicyEncoding;
use crate::solver::{End, Extreme, Formula, Unsettled, measure};

/// Of longer tables, this many rows are sampled evenly.
const ROWS: usize = 50;

/// For each row, its name, its condition, and a complete request that makes it true if there is one.
/// `policy` is that of the encoding, and may outlive it.
pub fn row_cases<'a>(encoding: &PolicyEncoding, policy: &'a CompiledPolicy) -> Vec<(Message, &'a Expr, Request)> {
    let PolicyEncoding { solver, views, applies, complete, .. } = encoding;
    let tables = policy.vocabulary.tables().iter().filter(|table| !table.fields.is_empty());
    let rows = tables.flat_map(|table| {
        table.rows.iter().step_by(table.rows.len().div_ceil(ROWS).max(1)).map(move |row| (table, row))
    });
    let cases = rows.filter_map(|(table, row)| {
        let _scratch = solver.logic.scratch();
        let cube =
            solver.find([applies.yes, solver.truths(views, &row.when).yes, solver.logic.inside(complete)]).ok()??;
        let table_name = sentence::table_name(&table.source, &policy.source.fields);
        let name =
            msg!("test-name-row", table = table_name, row = sentence::row_name(&table.source, &row.source, row.number));
        Some((name, &row.when, encoding.example(&cube).ok()?))
    });
    cases.collect()
}

/// A complete request in which a calculated field is `value`, or else as near to it as it comes from the side of `end`.
/// As far as it can, the request reaches the rule at `index` and meets its other conditions. Also says the value.
pub fn calculated_edge(
    encoding: &PolicyEncoding,
    index: usize,
    id: FieldId,
    (value, end): (&Scalar, End),
) -> Result<Option<(Message, Request)>, Unsettled> {
    let PolicyEncoding { solver, policy, views, applies, complete, .. } = encoding;
    let (logic, view) = (&solver.logic, views[id]);
    solver.budget.remains()?;
    let _scratch = logic.scratch();
    let limit = measure(&value.into()).ok_or(Unsettled)?;
    let others = match &policy.rules[index].when {
        Expr::All(parts) => parts.iter().filter(|part| !part.fields().contains(&id)).collect(),
        _ => Vec::new(),
    };
    let others = logic.all(others.into_iter().map(|part| solver.truths(views, part).yes));
    let earlier = encoding.hull(others).map_or_else(Vec::new, |hull| encoding.near(&hull));
    let is_reached = encoding.passes(&Vec::from_iter(earlier.into_iter().take_while(|&other| other < index)));
    let side =
        solver.threshold(view, if end == End::Lowest { Comparison::AtMost } else { Comparison::AtLeast }, &limit);
    for preferred in [logic.all([others, is_reached]), others, Formula::TRUE] {
        let mut search = solver.search([applies.yes, logic.inside(complete), preferred, side]);
        let cube = match search.find(solver.threshold(view, Comparison::Equal, &limit))? {
            Some(cube) => cube,
            None => match search.extreme(view, end.opposite())? {
                Some(Extreme::Reached(_, cube)) => cube,
                _ => continue,
            },
        };
        let example = encoding.example(&cube)?;
        let value = solver.value(view.var, &example).ok_or(Unsettled)?;
        return Ok(Some((field_value(&policy.vocabulary[id].source, &value), example)));
    }
    Ok(None)
}
