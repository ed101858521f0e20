//! Branch and bound: solutions in which each value is a multiple of its step.

use model::Fraction;

use super::point::End;
use super::simplex::{Column, Failure, Simplex};

/// How far a search for multiples may go.
#[derive(Clone, Copy)]
pub struct Effort {
    depth: usize,
    branches: usize,
}

impl Effort {
    pub const QUICK: Self = Self { depth: 32, branches: 64 };
    /// A search can go down one endless branch while the answer lies near the top of another, so it deepens by stages.
    const STAGES: [Self; 3] =
        [Self { depth: 8, branches: 64 }, Self { depth: 48, branches: 300 }, Self { depth: 300, branches: 900 }];
}

impl Simplex<'_> {
    /// From now on the value of an unknown must also be a multiple of `step`, which must be one of its old step.
    pub fn coarsen(&mut self, column: Column, step: Fraction) {
        self.columns[column].step = Some(step);
    }

    /// Puts every unknown on a multiple of its step. This may add columns.
    pub fn align_fully(&mut self) -> Result<(), Failure> {
        for effort in Effort::STAGES {
            let mut trial = self.clone();
            match trial.align(effort) {
                Ok(()) => {
                    *self = trial;
                    return Ok(());
                }
                Err(Failure::Unsettled) => {}
                conflict => return conflict,
            }
        }
        Err(Failure::Unsettled)
    }

    /// [`Self::align_fully`], with a given effort.
    pub fn align(&mut self, mut effort: Effort) -> Result<(), Failure> {
        let is_unknown = |column: &Column| self.columns[*column].form.as_unknown() == Some(*column);
        let unknowns: Vec<_> = (0..self.columns.len()).filter(is_unknown).collect();
        self.branch(&unknowns, true, effort.depth, &mut effort.branches)
    }

    /// Puts these columns on multiples of their steps, and adds none.
    pub fn align_only(&mut self, columns: &[Column]) -> Result<(), Failure> {
        let Effort { depth, mut branches } = Effort::STAGES[0];
        self.branch(columns, false, depth, &mut branches)
    }

    fn branch(&mut self, columns: &[Column], may_add: bool, depth: usize, branches: &mut usize) -> Result<(), Failure> {
        self.check()?;
        let is_off =
            |column: &&Column| self.step(**column).is_some_and(|step| !self.value(**column).is_multiple_of(step));
        let Some(&off) = columns.iter().find(is_off) else { return Ok(()) };
        if depth == 0 || *branches == 0 {
            return Err(Failure::Unsettled);
        }
        *branches -= 1;
        let across = (may_add && depth % 2 == 1).then(|| self.lattice_direction()).flatten();
        let column = across.map_or(off, |form| self.sum(&form));
        let value = self.value(column).clone();
        let mut reasons = Some(Vec::new());
        for end in End::BOTH {
            let limit = self.tightened(column, end, value.clone());
            let old = self.set_bound(column, end, limit.into());
            let outcome = self.branch(columns, may_add, depth - 1, branches);
            self.set_bound(column, end, old);
            match outcome {
                Ok(()) => return Ok(()),
                Err(Failure::Conflict(more)) => reasons.iter_mut().for_each(|reasons| reasons.extend(&more)),
                Err(Failure::Unsettled) => reasons = None,
            }
        }
        Err(reasons.map_or(Failure::Unsettled, |mut reasons: Vec<usize>| {
            reasons.sort_unstable();
            reasons.dedup();
            Failure::Conflict(reasons)
        }))
    }
}
