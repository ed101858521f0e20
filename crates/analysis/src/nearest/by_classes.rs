//! A change to fields that only conditions read. Their classes say where an outcome begins and ends.

use std::ops::Range;

use findings::Suggestion;
use model::{FieldId, FieldType, Outcome};

use super::origin::{Neighbours, Origin, suggestion};
use crate::policy_encoding::PolicyEncoding;
use crate::solver::{Class, Formula, Set, Unsettled};

pub fn change(origin: &Origin, changed: &[FieldId], outcome: Outcome) -> Result<Option<Suggestion>, Unsettled> {
    let PolicyEncoding { solver, policy, views, .. } = &origin.encoding;
    let logic = &solver.logic;
    let Some(Neighbours { kept, hull, gives }) = origin.neighbours(changed, outcome) else { return Ok(None) };
    let mut search = solver.search([kept, gives]);
    let mut closest = Vec::new();
    for &field in changed.iter().filter(|&&field| policy.vocabulary[field].kind().is_ordered()) {
        let var = views[field].var;
        let kind = policy.vocabulary[field].kind();
        let current = solver.class(var, origin.request);
        let class = search.classes(var, Formula::TRUE)?.iter().min_by_key(|class| class.abs_diff(current));
        let Some(class) =
            class.filter(|_| kind != FieldType::Datetime && solver.readable(views[field]).contains(current))
        else {
            continue;
        };
        search.require(logic.is_in(var, &Set::one(class)));
        closest.push((var, class));
    }
    let Some(cube) = search.find(Formula::TRUE)? else { return Ok(None) };
    let request = origin.changed(&cube, changed, outcome)?;

    let vars: Vec<_> = changed.iter().map(|&field| views[field].var).collect();
    let cube = cube.only(|var| solver.owners(var).iter().any(|owner| vars.contains(owner)));
    let mut cube = solver.search([kept, !gives]).widen(cube)?;
    for (var, class) in closest {
        let around = |range: &Range<Class>| range.contains(&class);
        if let Some(run) = cube.get(var).and_then(|set| set.ranges().find(around)) {
            cube.put(var, Set::range(run));
        }
    }
    let statements = solver.statements(&cube, |var| hull.get(var).unwrap_or(logic.universe(var)).clone());
    let mut statements = statements.ok_or(Unsettled)?;
    if statements.is_empty() {
        statements = vars.iter().map(|&var| solver.readable_statement(var)).collect();
    }
    Ok(Some(suggestion(outcome, &statements, request)))
}
