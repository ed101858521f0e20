//! Finds what two sets of policies decide differently: as rows, by region, and as routes, by who decides.

mod deciders;
mod description;
mod group;
mod group_finder;
mod routes;
mod row;
mod row_set;
mod rows;
mod sides;

pub use self::deciders::Deciders;
pub use self::routes::{FoundRoute, RouteFinder, RouteSet};
pub use self::row::Row;
pub use self::row_set::RowSet;
pub use self::sides::{Shift, Sides, edited_keys, sources};
