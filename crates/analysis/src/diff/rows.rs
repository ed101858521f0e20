//! Choosing the rows that describe a group in the fewest words.

use super::group::Group;
use super::row::Row;
use super::sides::Sides;
use crate::solver::{Budget, Cube, Unsettled};

/// The steps for the rows of one group, and the further steps for each rule of the policies.
const GROUP_STEPS: u64 = 3_000_000;
const RULE_STEPS: u64 = 200;

/// The steps for a group that very many rules decide. Unless it is simple, no sentence would say it exactly anyway.
const LARGE_GROUP_STEPS: u64 = 300_000;

/// The rows of all the groups, and whether one of them only sums up its requests.
pub fn describe(sides: &Sides, groups: &[Group]) -> (Vec<Row>, bool) {
    let encodings = sides.policy_sets.iter().flat_map(|policy_set| &policy_set.encodings);
    let rules: usize = encodings.map(|encoding| encoding.rules.len()).sum();
    let budget = &sides.solver.budget;
    let mut rows = Vec::new();
    let mut is_summary = false;
    for group in groups {
        let steps = if group.is_large() { LARGE_GROUP_STEPS } else { GROUP_STEPS + RULE_STEPS * rules as u64 };
        budget.renew(steps.min(Budget::STAGE / groups.len() as u64));
        let whole = Row::new(sides, group, &group.whole).unwrap_or_else(|_| Row::vague(sides, group));
        let is_plain = whole.change.exact && whole.excluded.is_empty();
        let is_split = !is_plain && !group.is_large() && group.pieces.len() > 1;
        let parts = is_split.then(|| parts(sides, group).ok()).flatten();
        is_summary |= !whole.change.exact && (group.is_large() || budget.remains().is_err());
        let is_better = |parts: &Vec<Row>| {
            let is_shorter = parts.iter().map(|part| part.terms).sum::<usize>() < whole.terms;
            parts.iter().any(|part| part.change.exact) && (!whole.change.exact || is_shorter)
        };
        rows.extend(parts.filter(is_better).unwrap_or_else(|| vec![whole]));
    }
    (rows, is_summary)
}

/// A row for each piece, but one for several where that is shorter, and one for all that cannot be said exactly.
fn parts(sides: &Sides, group: &Group) -> Result<Vec<Row>, Unsettled> {
    let mut rows = Vec::<Row>::new();
    let mut vague = None::<Cube>;
    for piece in &group.pieces {
        if rows.iter().any(|row| piece.within(&row.bounds)) {
            continue;
        }
        let mut row = Row::new(sides, group, piece)?;
        if !row.change.exact {
            vague = Some(vague.map_or_else(|| piece.clone(), |others| others.join(piece)));
            continue;
        }
        for other in &rows {
            if are_close(&row.bounds, &other.bounds) {
                let merged = Row::new(sides, group, &row.bounds.join(&other.bounds))?;
                if merged.change.exact && merged.terms < row.terms + other.terms {
                    row = merged;
                }
            }
        }
        rows.retain(|other| !other.bounds.within(&row.bounds));
        rows.push(row);
    }
    if let Some(vague) = vague {
        let rest = Row::new(sides, group, &vague)?;
        rows.retain(|other| !(rest.change.exact && other.bounds.within(&vague)));
        rows.push(rest);
    }
    Ok(rows)
}

/// Whether one row could say both: they differ in one variable, or they overlap.
fn are_close(one: &Cube, other: &Cube) -> bool {
    let differing = one.vars().filter(|&var| one.get(var) != other.get(var));
    differing.chain(other.vars().filter(|&var| one.get(var).is_none())).count() <= 1 || one.meets(other)
}
