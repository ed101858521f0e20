//! What starting a policy and starting a machine have in common.

use leptos::prelude::*;
use model::{Document, Key};
use wire::DraftSource;

use crate::components::{Bound, Task, TextBox};
use crate::shell::{links, use_go};

/// A new document's name, and its key, which follows the name until one is typed.
#[derive(Clone, Copy)]
pub struct Naming {
    pub name: RwSignal<String>,
    pub task: Task,
    own_key: RwSignal<Option<String>>,
    go: Callback<String>,
}

impl Naming {
    pub fn new() -> Self {
        Self { name: RwSignal::default(), task: Task::default(), own_key: RwSignal::default(), go: use_go() }
    }

    fn key(self) -> String {
        let derived = || Key::from_name(&self.name.read()).map(|key| key.to_string()).unwrap_or_default();
        self.own_key.get().unwrap_or_else(derived)
    }

    /// With an example of each.
    pub fn boxes(self, name: &'static str, key: &'static str) -> AnyView {
        view! {
            <TextBox label="Name" value=self.name placeholder=name first=true />
            <TextBox
                label="Key"
                value=Bound::new(move || self.key(), move |typed| self.own_key.set(Some(typed)))
                placeholder=key
                hint="How programs and the log name it. It cannot be changed later."
            />
        }
        .into_any()
    }

    /// Makes a draft of what `build` gives for the key and the name, and opens it.
    pub fn create(self, build: impl FnOnce(Key, String) -> Document) {
        match self.key().trim().parse() {
            Ok(key) => {
                let source = DraftSource::New(Box::new(build(key, self.name.get().trim().into())));
                self.task.run(api::create_draft(source), move |id| self.go.run(links::draft(id)));
            }
            Err(cause) => self.task.fail(cause),
        }
    }
}

pub fn template_card(chosen: Signal<bool>, choose: Callback<()>, face: AnyView) -> AnyView {
    let pressed = move || chosen.get().to_string();
    let press = move |_| choose.run(());
    view! { <button type="button" class="card template" aria-pressed=pressed on:click=press>{face}</button> }.into_any()
}
