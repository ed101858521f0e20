//! The live set: generated Rego, compiled and run by regorus.
//!
//! regorus has no rule index, so the engine skips the policies and rules that are certainly false for a request.
//! regorus then evaluates the scope and the first rule that is left, and its verdict is the decision. If it fails, or
//! finds that rule false, the request is rejected for `engine_error`.

mod input;
mod live;
mod program;
mod runner;
mod zones;

pub use live::LiveSet;
pub use program::Program;

/// A fault of the engine. No valid policy and no request is meant to cause one.
#[derive(Debug, thiserror::Error)]
#[error("the engine failed on the policy {key}: {cause}")]
pub struct EngineError {
    pub key: model::Key,
    pub cause: String,
}
