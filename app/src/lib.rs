//! The pages.
#![cfg(target_arch = "wasm32")]
#![recursion_limit = "256"]

pub mod browser;
pub mod components;
pub mod worker;
