//! The published documents in memory, compiled and ready to decide, and keeping them in step with the store.

mod cache;
mod canary_seal;
mod past;
mod set;

pub use self::cache::LiveCache;
pub use self::canary_seal::seal_canary;
pub use self::past::PastSets;
pub use self::set::{CompiledDocument, DocumentSet, RunningCanary, otherwise_title, part_title, rule_title};
