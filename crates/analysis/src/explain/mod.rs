//! Tells a diff edit by edit.
//!
//! Each route of the diff is traced to the edit that causes it ([`cause`]). The routes of one edit that change in one way
//! make a consequence, whose sentence says only what the edit adds or removes ([`delta`]).

mod cause;
mod consequence;
mod delta;
mod edits;
mod explanation;
mod names;
mod reason;
mod versions;
mod worst_case;

pub use self::cause::{Cause, Subject};
pub use self::explanation::explain;
pub use self::names::names;
pub use self::versions::EditedPolicies;
