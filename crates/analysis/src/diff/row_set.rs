//! The ordered rows of a diff.

use std::collections::BTreeMap;

use findings::{Change, ChangeKind};
use messages::Language;
use model::Outcome;

use super::group::Group;
use super::group_finder::GroupFinder;
use super::routes::RouteSet;
use super::row::Row;
use super::rows;
use super::sides::{Shift, Sides};

#[derive(Default)]
pub struct RowSet {
    pub rows: Vec<Row>,
    /// They leave nothing out.
    pub is_all: bool,
    /// Some only say where their requests lie, because saying more would take too long.
    pub is_summary: bool,
}

impl RowSet {
    /// All rows but those about calculated outputs.
    pub fn find(sides: &Sides) -> Self {
        let mut finder = GroupFinder::new(sides);
        let mut rows = Vec::new();
        let mut is_summary = false;
        for lacking in [false, true] {
            let groups = finder.groups(lacking, &rows);
            let (more, has_summary) = rows::describe(sides, &groups);
            is_summary |= has_summary;
            rows.extend(more);
        }
        Self { rows, is_all: finder.is_all, is_summary }
    }

    /// Adds a row for each outcome that requests keep while their calculated outputs change, and sorts the rows.
    pub fn finish(&mut self, sides: &Sides, routes: &RouteSet) {
        let mut groups = BTreeMap::<Outcome, (Group, bool)>::new();
        for found in &routes.found {
            let Shift::Calculated(outcome) = found.witness.shift else { continue };
            let first = || Group::new(found.witness.shift.clone(), None, found.hull.clone(), found.witness.clone());
            let (group, is_complete) = groups.entry(outcome).or_insert_with(|| (first(), found.is_complete));
            group.whole = group.whole.join(&found.hull);
            if found.is_complete && !*is_complete {
                (group.witness, *is_complete) = (found.witness.clone(), true);
            }
        }
        self.is_summary |= !groups.is_empty();
        if self.is_summary || sides.has_calculated_outputs() {
            self.is_all &= routes.is_all;
        }
        let row = |(group, is_complete): (Group, bool)| Row {
            incompleteness: if is_complete { 0 } else { usize::MAX },
            ..Row::vague(sides, &group)
        };
        self.rows.extend(groups.into_values().map(row));
        self.rows.sort_by_cached_key(order);
    }
}

/// Rows that show on complete requests come first, and among those the ones towards Approve. Ties are ordered by
/// their English whoever reads them, because backtests refer to rows by index.
fn order(row: &Row) -> (usize, ChangeKind, Outcome, Outcome, String) {
    let Change { kind, from, to, when, .. } = &row.change;
    (row.incompleteness, *kind, to.decision, from.decision, when.render(Language::English))
}
