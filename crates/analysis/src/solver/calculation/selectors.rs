//! Which row of a table is the first that is not false, as one variable with a class for each row.

use model::TableId;

use super::choices::BLOCK;
use super::encoder::Memory;
use super::store::Selector;
use crate::solver::{Class, Formula, Index, Set, Solver, Truths, Var};

/// Past this many pairs of rows that may overlap, each further row simply waits for all before it.
const OVERLAPS: usize = 1_000_000;

impl Solver {
    /// Its classes are the rows, then that all are false, and last that the first which is not false is unknown.
    ///
    /// `may_be_unknown` holds wherever a row is unknown. `origin` is the table that has these rows, if one does.
    pub(super) fn selector(
        &mut self,
        rows: &[Truths],
        may_be_unknown: Formula,
        origin: Option<(usize, TableId)>,
        memory: &mut Memory,
    ) -> Var {
        if let Some(&var) = memory.selectors.get(rows) {
            return var;
        }
        let var = self.hidden_variable(rows.len() + 2);
        memory.selectors.insert(rows.into(), var);
        let ways = self.ways_by_classes(rows).unwrap_or_else(|| self.ways(rows));
        let is = |solver: &Self, class: usize| solver.logic.is_in(var, &Set::one(class as Class));
        let axiom = if rows.len() <= BLOCK {
            self.logic.all(ways.iter().enumerate().map(|(class, &way)| self.logic.iff(is(self, class), way)))
        } else {
            let cases = rows.iter().zip(&ways).enumerate().map(|(class, (row, &wins))| {
                (self.logic.all([is(self, class), row.yes]), self.logic.all([is(self, class), wins]))
            });
            let some_row = self.any_in_blocks(&cases.collect::<Vec<_>>());
            let [none, unknown] =
                [(rows.len(), Formula::TRUE), (rows.len() + 1, may_be_unknown)].map(|(class, given)| {
                    let way = if self.logic.is_test(ways[class]) { ways[class] } else { self.deferred(ways[class]) };
                    self.logic.all([is(self, class), given, way])
                });
            let wins = ways[..rows.len()].into();
            self.calculations
                .selectors
                .extend(origin.map(|(document, table)| (var, Selector { document, table, wins })));
            self.logic.any([some_row, none, unknown])
        };
        self.axioms.insert(var, axiom);
        var
    }

    /// Where the selector has each of its classes.
    fn ways(&self, rows: &[Truths]) -> Vec<Formula> {
        let logic = &self.logic;
        let index = (rows.len() > BLOCK).then(|| Index::new(rows.iter().map(|row| logic.hull(!row.no)).collect()));
        let mut overlaps = 0;
        let mut passed = Formula::TRUE;
        let mut ways = Vec::new();
        for (number, row) in rows.iter().enumerate() {
            let earlier = index.as_ref().filter(|_| overlaps < OVERLAPS).map(|index| {
                let near = logic.hull(row.yes).map_or_else(Vec::new, |hull| index.near(&hull, &self.budget));
                overlaps += near.len();
                logic.all(near.into_iter().take_while(|&other| other < number).map(|other| rows[other].no))
            });
            ways.push(logic.all([row.yes, earlier.unwrap_or(passed)]));
            passed = logic.all([passed, row.no]);
        }
        let unknown =
            rows.iter().rfold(Formula::FALSE, |later, row| logic.all([!row.yes, logic.any([!row.no, later])]));
        ways.extend([passed, unknown]);
        ways
    }

    /// The same, for rows that all test one variable.
    fn ways_by_classes(&self, rows: &[Truths]) -> Option<Vec<Formula>> {
        let (var, _) = self.logic.as_classes(rows.first()?.yes)?;
        let classes = |formula| self.logic.classes_of(formula, var);
        let mut passed = self.logic.universe(var).clone();
        let mut unknown = Set::default();
        let mut ways = Vec::new();
        for row in rows {
            let (yes, no) = (classes(row.yes)?, classes(row.no)?);
            let taken = passed.minus(&no);
            ways.push(self.logic.is_in(var, &taken.and(&yes)));
            unknown = unknown.or(&taken.minus(&yes));
            passed = passed.and(&no);
        }
        ways.extend([passed, unknown].map(|classes| self.logic.is_in(var, &classes)));
        Some(ways)
    }
}
