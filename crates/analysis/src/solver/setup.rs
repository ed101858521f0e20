//! Builds a solver from its sources.

use indexmap::IndexMap;
use jiff::Timestamp;
use model::{Clock, NOW};
use rustc_hash::FxHashMap;

use super::aux_var::{self, Path};
use super::calculation::{Calculations, Declarations};
use super::domain::{ABSENT, UNREADABLE};
use super::{Budget, Class, Logic, Set, Solver, Source, Unsettled};

impl Solver {
    /// Examples are placed near `now`.
    pub fn new<'a>(sources: impl IntoIterator<Item = Source<'a>>, now: Timestamp) -> Result<Self, Unsettled> {
        let mut calculations = Calculations::new();
        let mut declared = Declarations::new(sources, &mut calculations);
        let (compared, pooled): (Vec<_>, Vec<_>) = declared.relations.iter().partition(|it| declared.is_measured(it));
        let (names, usages): (Vec<_>, Vec<_>) = std::mem::take(&mut declared.usages).into_iter().unzip();
        let measured: Vec<_> = (0..usages.len()).filter(|&var| usages[var].is_measured).collect();
        let pools = aux_var::pools(&usages, &pooled, now)?;
        let mut solver = Self {
            logic: Logic::new(),
            budget: Budget::new(),
            clock: Clock::RequestOr(now),
            paths: IndexMap::new(),
            aux_vars: Vec::new(),
            relations: FxHashMap::default(),
            axioms: FxHashMap::default(),
            calculations,
        };
        for ((name, usage), pool) in names.into_iter().zip(usages).zip(pools) {
            let path = Path::new(usage, pool, now)?;
            // The clock always gives a time.
            let least = if name == NOW { UNREADABLE + 1 } else { ABSENT };
            solver.logic.variable(Set::range(least..path.domain.cells.len() as Class));
            solver.paths.insert(name.into_owned(), path);
        }
        solver.add_aux_vars(&declared.relations);
        solver.add_calculations(&declared, &measured, &compared);
        solver.budget.renew(Budget::STAGE);
        Ok(solver)
    }
}
