//! Code generated from documents. It does no I/O, so the editor shows the very text that is exported.

pub mod rego;
mod script;
pub mod scxml;
pub mod xstate;

pub use script::Inexpressible;
