//! Any two versions of a document, shown as a review shows a change.

use leptos::prelude::*;
use messages::t;
use model::Key;
use model::redline::Pair;
use wire::{Comparison, DocumentPage, VersionInfo};

use super::history::History;
use super::status::document_name;
use crate::changes::{MachineChange, PolicyChange, Subject, Viewing};
use crate::components::{Bound, Head, Icon, Loaded, Select, load};
use crate::links;
use crate::navigation::{in_section, use_go};

#[component]
pub fn ComparePage(key: Key, before: u32, after: u32) -> impl IntoView {
    let key = StoredValue::new(key);
    let go = use_go();
    let both = load(move || {
        let comparison = api::compare_versions(key.get_value(), before, after);
        futures::future::try_join(comparison, api::get_document(key.get_value()))
    });
    let open = move |before, after| go.run(links::comparison(&key.read_value(), before, after));
    let draw = move |(comparison, page): (Comparison, DocumentPage)| {
        let documents = Pair { before: comparison.before.document.as_ref(), after: comparison.after.document.as_ref() };
        let subject = Subject::new(documents, Viewing::default());
        let option = |version: &VersionInfo| (version.number, format!("v{}: {}", version.number, version.summary));
        let options: Vec<_> = page.history.iter().map(option).collect();
        let validity = page.info.validity;
        let name = document_name(page.info.kind, &page.info.name);
        let sub = view! { <a class="link" href=links::document(page.info.kind, &page.info.key)>{name}</a> };
        let caption = t!("compare-caption", before = before, after = after);
        let diff = comparison.diff;
        let main = if subject.is_machine() {
            in_section(links::MACHINES);
            view! { <MachineChange subject diff=Some(diff) title=t!("review-machine-differs") pending=false /> }
                .into_any()
        } else {
            view! { <PolicyChange subject diff=Some(diff) title=t!("review-differs") caption /> }.into_any()
        };
        view! {
            <Head title=t!("compare-title", before = before, after = after) sub=sub.into_any()>
                <div class="versions row">
                    <Select
                        label=t!("compare-from")
                        options=options.clone()
                        value=Bound::new(move || before, move |from| open(from, after))
                    />
                    <Icon name="right" class="muted" />
                    <Select
                        label=t!("compare-to")
                        options
                        value=Bound::new(move || after, move |to| open(before, to))
                    />
                </div>
            </Head>
            <div class="work reading">
                <div class="main stack" tabindex="0">{main}</div>
                <aside class="panel" aria-label=t!("compare-history")>
                    <History versions=page.history validity />
                </aside>
            </div>
        }
    };
    view! { <Loaded from=both children=draw /> }
}
