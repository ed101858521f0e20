//! The web worker that keeps slow work away from typing.
#![cfg(target_arch = "wasm32")]
