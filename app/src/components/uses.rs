//! Every use of a field or a list, in every policy.

use leptos::prelude::*;
use model::Field;
use wire::{CatalogField, Usage, Used};

use super::{Dialog, Empty, Loaded, a_few_at_a_time, load};
use crate::shell::links;

#[component]
pub fn UsesButton(used: Used, name: String) -> impl IntoView {
    let (open, label) = (RwSignal::new(false), format!("Uses of {name}"));
    let dialog = move || view! { <UsesDialog used=used.clone() name=name.clone() on_close=move || open.set(false) /> };
    view! {
        <button type="button" class="btn small" aria-label=label on:click=move |_| open.set(true)>"Uses"</button>
        {move || open.get().then(&dialog)}
    }
}

#[component]
pub fn UsesDialog(used: Used, name: String, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let found = load(move || futures::future::try_join(api::find_usages(used.clone()), api::list_fields()));
    let draw = |(usages, catalog): (Vec<Usage>, Vec<CatalogField>)| {
        if usages.is_empty() {
            let text = "No live policy or open change has it. Authors find fields in the editor's palette.";
            return view! { <Empty icon="search" title="Not used yet" text /> }.into_any();
        }
        let rows = usages.into_iter().map(|usage| row(usage, &catalog)).collect_view();
        view! { <ul class="found">{rows}</ul> }.into_any()
    };
    view! { <Dialog title=format!("Where {name} is used") on_close><Loaded from=found children=draw /></Dialog> }
}

fn row(Usage { key, name, change, parts, field }: Usage, catalog: &[CatalogField]) -> AnyView {
    let (href, class, place) = match change {
        Some(id) => (links::review(id), "badge", format!("Change {id}")),
        None => (links::policy(&key), "badge ok", "Live".into()),
    };
    let differs = |copy: Field| catalog.iter().any(|known| known.field.path == copy.path && known.field != copy);
    let behind =
        field.is_some_and(differs).then(|| view! { <span class="badge ask">"Differs from the catalog"</span> });
    let unread = parts.is_empty().then(|| view! { <small>"Declared, but no condition reads it."</small> });
    let count = parts.len();
    let part = move |place: usize| view! { <span class="entry">{parts[place].1.clone()}</span> }.into_any();
    view! {
        <li>
            <div class="row wrap"><a class="link" href=href>{name}</a><span class=class>{place}</span>{behind}</div>
            <div class="row wrap entries">{unread}{a_few_at_a_time(count, 8, part)}</div>
        </li>
    }
    .into_any()
}
