//! Exact linear arithmetic over reals and integers. It knows nothing of documents.

mod grid;
mod interval;
mod lattice;
mod linear;
mod point;
mod rounding;
mod simplex;

pub use self::grid::Effort;
pub use self::interval::Interval;
pub use self::linear::{Linear, common_step, power_of_ten, ratio};
pub use self::point::{End, Point};
pub use self::rounding::{decimal_units, round_near};
pub use self::simplex::{Bound, Column, Failure, Simplex};
