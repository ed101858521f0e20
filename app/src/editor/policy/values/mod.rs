//! The values that a policy calculates, as cards above its rules.

mod card;
mod cell;
mod formula;
mod lookup;
mod scorecard;
mod section;
mod sharing;

pub use lookup::{TableHeading, TableOtherwise};
pub use section::{Values, shows_lines};
