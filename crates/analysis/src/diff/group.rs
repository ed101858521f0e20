//! Changed requests, before they are put into rows.

use super::sides::{Shift, Witness};
use crate::solver::{Cube, Var};

/// The requests that all change in the same way.
pub struct Group {
    pub shift: Shift,
    /// The path at which they lack a usual value.
    pub lacking_var: Option<Var>,
    /// For each of the first winners that decide some of them, a bounding box of those.
    pub pieces: Vec<Cube>,
    /// How many winners decide some of them.
    pub winners: usize,
    /// A bounding box of them all.
    pub whole: Cube,
    pub witness: Witness,
}

impl Group {
    /// Beyond this many winners, a group keeps only the cube around them all.
    pub const PIECES: usize = 60;

    pub fn new(shift: Shift, lacking_var: Option<Var>, whole: Cube, witness: Witness) -> Self {
        Self { shift, lacking_var, pieces: Vec::new(), winners: 0, whole, witness }
    }

    pub fn is_large(&self) -> bool {
        self.winners > Self::PIECES
    }
}
