//! The way to the action catalog, and to starting one.

use leptos::prelude::*;
use model::{Catalog, Document, Kind};
use wire::{DocumentInfo, DraftSource, Role};

use super::history::use_drafting;
use super::policies::live_badge;
use crate::components::{Failure, Icon, Loaded, Task, TaskButton, load};
use crate::shell::{links, use_session};

#[component]
pub fn ActionCatalogCard() -> impl IntoView {
    let (task, both) =
        (Task::default(), load(|| futures::future::try_join(api::list_documents(), api::list_templates())));
    let start = use_drafting(task);
    let draw = move |(documents, templates): (Vec<DocumentInfo>, Vec<Document>)| {
        let button = |label: &'static str, document: Document| {
            let begin = move || start.run(DraftSource::New(Box::new(document.clone())));
            view! { <TaskButton task label on_press=begin /> }
        };
        let ways = match documents.iter().find(|document| document.kind == Kind::Catalog) {
            Some(info) => {
                view! { {live_badge(info)}<a class="btn" href=links::ACTIONS>"Open the actions"</a> }.into_any()
            }
            None if use_session().has(Role::Author) => {
                let example = templates.into_iter().find(|template| template.kind() == Kind::Catalog);
                let example = example.map(|example| button("Start from the example", example));
                (example, button("List your actions", Document::Catalog(Catalog::default()))).into_any()
            }
            None => view! { <span class="badge">"None yet"</span> }.into_any(),
        };
        view! {
            <section class="card row wrap doorway" aria-label="Action catalog">
                <Icon name="bolt" class="muted" />
                <div class="grow">
                    <h2>"Action catalog"</h2>
                    <small>"It rejects an unlisted action, bad parameters or a wrong role before any rule runs."</small>
                </div>
                {ways}
            </section>
        }
    };
    view! { <Loaded from=both children=draw /><Failure task /> }
}
