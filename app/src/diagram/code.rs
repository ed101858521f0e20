//! A machine's generated configuration.

use std::sync::Arc;

use futures::TryFutureExt;
use jobs::{Generate, Language};
use leptos::prelude::*;
use model::Machine;
use wire::ApiError;

use crate::browser;
use crate::components::{Empty, Icon, Loaded, RegoCode, Tab, Tabs, load};
use crate::worker::Worker;

#[component]
pub fn MachineCode(#[prop(into)] machine: Signal<Arc<Machine>>, worker: Worker) -> impl IntoView {
    let chosen = RwSignal::new(Language::XState);
    let code = load(move || {
        let language = chosen.get();
        let job = worker.run(&Generate { machine: machine.get(), language });
        job.map_ok(move |code| (language, code)).map_err(ApiError::invalid)
    });
    let download = move |_| {
        if let Some((language, Ok(source))) = code.value.get() {
            let name = format!("{}.{}", machine.read().key.as_str().replace('/', "-"), language.extension());
            browser::download(&name, source.as_bytes());
        }
    };
    let draw = |(language, code): (Language, Result<String, String>)| match code {
        Ok(source) => view! { <RegoCode source language=language.name() /> }.into_any(),
        Err(text) => {
            view! { <Empty icon="edit" title=format!("No {} for this machine", language.name()) text /> }.into_any()
        }
    };
    let about = move || match chosen.get() {
        Language::XState => "An ES module for XState v5, with working guards.",
        Language::Scxml => "The W3C’s format for state charts.",
        Language::Rego => "For OPA: what does this event do in this state?",
    };
    let tabs = Language::ALL.map(|value| view! { <Tab current=chosen value>{value.name()}</Tab> });
    let missing = move || !matches!(*code.value.read(), Some((_, Ok(_))));
    view! {
        <div class="row wrap">
            <Tabs label="Language" switch=true>{tabs}</Tabs>
            <small class="grow">{about}</small>
            <button type="button" class="btn" disabled=missing on:click=download>
                <Icon name="download" />"Download"
            </button>
        </div>
        <Loaded from=code children=draw />
    }
    .into_any()
}
