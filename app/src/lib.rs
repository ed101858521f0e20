//! The pages.
#![cfg(target_arch = "wasm32")]
#![recursion_limit = "256"]

mod batch;
pub mod browser;
mod canvas;
pub mod components;
mod diagram;
mod editor;
mod pages;
pub mod shell;
mod transfer;
pub mod worker;

#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(shell::App);
}
