//! The web worker that keeps slow work away from typing.
#![cfg(target_arch = "wasm32")]

use std::cell::RefCell;

use wasm_bindgen::prelude::*;

thread_local! {
    static DESK: RefCell<jobs::Desk> = RefCell::default();
}

#[wasm_bindgen]
pub fn run(name: &str, job: &str) -> Result<String, JsError> {
    Ok(DESK.with_borrow_mut(|desk| jobs::run(name, job, desk))?)
}
