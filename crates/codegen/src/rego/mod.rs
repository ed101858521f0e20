//! Rego for OPA and regorus.
//!
//! A policy's module only names its fields and lists its rules. Everything that engines get wrong or do differently
//! is handled once, in `lib.rego`, and `decision.rego` picks among the policies. The folder `library`
//! holds what only some policies need, such as exact arithmetic.

mod body;
mod bundle;
mod chain;
mod condition;
mod files;
mod fleet;
mod labels;
mod library;
mod machine;
mod module;
mod networks;
mod symbols;
pub(crate) mod syntax;
mod table;
mod term;
pub mod units;
mod values;

pub use bundle::{bundle, bundle_with, machine, policy};
pub use files::{File, LISTS, MACHINES, MANIFEST, MARK, POLICIES, RATE_LIMITED_MESSAGE, TOO_CLOSE_MESSAGE};
pub use fleet::Fleet;
pub use term::size as term_size;
