//! The pages.
#![cfg(target_arch = "wasm32")]
