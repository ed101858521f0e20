//! The pages.
#![cfg(target_arch = "wasm32")]
#![recursion_limit = "256"]

mod batch;
pub mod browser;
mod canvas;
mod changes;
pub mod components;
mod diagram;
mod draft;
mod editor;
mod follow;
mod language;
mod links;
mod navigation;
mod pages;
mod session;
mod shell;
mod transfer;
pub mod worker;

messages::catalog!("../locales": "calculated", "components", "editor", "inputs", "machine-editor", "pages", "review", "shell", "transfer", "values");

#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
    language::adopt();
    leptos::mount::mount_to_body(shell::App);
}
