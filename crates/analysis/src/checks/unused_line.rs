//! Finds a line of a scorecard, or a row of a lookup table, that can never apply: no request makes it true, or in a
//! lookup table the rows above it take every request that does.
//!
//! Its author meant it to count for something, and it counts for nothing. The usual causes are a band whose ends are
//! swapped, a value that the field cannot have, and a row that repeats one above it.
//!
//! Example: "Age is at least 30" below "Age is at least 18" in a lookup table.

use findings::{Code, Finding, Fix};
use messages::{Message, msg};
use model::{CompiledTable, Edit, Part, TableMatch, sentence};

use crate::policy_encoding::{PolicyEncoding, fields};
use crate::solver::{Cube, Formula, Index, Unsettled};

/// How many lines of one table get a finding.
const LISTED: usize = 20;

pub fn check(encoding: &PolicyEncoding) -> Vec<Finding> {
    let policy = encoding.policy;
    let everywhere = policy.guarantees.iter().map(|guarantee| &guarantee.when).chain([&policy.applies]);
    let everywhere = policy.vocabulary.needed(everywhere.flat_map(fields));
    let tables = policy.vocabulary.tables().iter().filter(|table| !table.fields.is_empty());
    let each = tables.flat_map(|table| {
        // The scope and the guarantees also read a table for requests to which the policy does not apply.
        let is_read_everywhere = table.fields.iter().any(|field| everywhere.contains(field));
        unused(encoding, table, if is_read_everywhere { Formula::TRUE } else { encoding.applies.yes })
    });
    each.collect()
}

fn unused(encoding: &PolicyEncoding, table: &CompiledTable, given: Formula) -> Vec<Finding> {
    let PolicyEncoding { solver, policy, views, .. } = encoding;
    let logic = &solver.logic;
    if solver.find([given]) == Ok(None) {
        return Vec::new();
    }
    let rows: Vec<_> = table.rows.iter().map(|row| solver.truths(views, &row.when)).collect();
    let is_lookup = table.source.mode == TableMatch::First;
    let index = is_lookup.then(|| Index::new(rows.iter().map(|row| logic.hull(!row.no)).collect()));
    let cause = |number: usize| -> Result<Option<Message>, Unsettled> {
        solver.budget.remains()?;
        let _scratch = logic.scratch();
        let holds = logic.all([given, rows[number].yes]);
        let hull = logic.hull(holds);
        let near = index.iter().zip(&hull).flat_map(|(index, hull)| index.near(hull, &solver.budget));
        let earlier: Vec<_> = near.take_while(|&other| other < number).collect();
        let is_plain =
            earlier.is_empty() && hull.is_some_and(|hull| solver.narrowed(&Cube::default(), &hull, holds).is_some());
        if is_plain || solver.find([holds].into_iter().chain(earlier.iter().map(|&other| rows[other].no)))?.is_some() {
            return Ok(None);
        }
        let condition = sentence::condition(&table.rows[number].source.when, &policy.source.fields);
        Ok(Some(match solver.find([holds])? {
            Some(_) => msg!("unused-line-shadowed", condition = condition),
            None if solver.find([rows[number].yes])?.is_none() => msg!("unused-line-impossible", condition = condition),
            None => msg!("unused-line-out-of-scope", condition = condition),
        }))
    };
    let findings = table.rows.iter().enumerate().filter_map(|(number, row)| {
        let message = cause(number).ok()??;
        let title = if is_lookup { msg!("unused-row-title") } else { msg!("unused-line-title") };
        let part = Part::Row { table: table.source.id.clone(), id: row.source.id.clone() };
        let removal = Box::new(Edit::RemoveRules { ids: vec![row.source.id.clone()] });
        let edit = Edit::InTable { table: table.source.id.clone(), edit: removal };
        let fixes = vec![Fix {
            label: if is_lookup { msg!("fix-delete-row") } else { msg!("fix-delete-line") },
            edit,
            safe: false,
        }];
        Some(Finding { fixes, ..Finding::new(Code::UnusedLine, &policy.source.key, part, title, message) })
    });
    findings.take(LISTED).collect()
}
