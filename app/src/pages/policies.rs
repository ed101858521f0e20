//! The list of policies.

use leptos::prelude::*;
use model::sentence;
use wire::{ChangeInfo, DocumentInfo, Role};

use super::status::{StatusBadge, change_link, change_title};
use crate::components::{Ago, Empty, Head, Icon, Loaded, SearchBox, Sheet, answers_search, load};
use crate::shell::{links, use_session};

#[component]
pub fn PoliciesPage() -> impl IntoView {
    let (documents, search) = (load(api::list_documents), RwSignal::new(String::new()));
    let author = use_session().has(Role::Author);
    let list = move |documents: Vec<DocumentInfo>| match (documents.is_empty(), author) {
        (false, _) => (move || table(&documents, &search.read())).into_any(),
        (true, true) => {
            let text = "Until one is published every request is rejected. Start from a template or a spreadsheet.";
            view! { <Empty icon="shield" title="No policies yet" text><WaysToStart /></Empty> }.into_any()
        }
        (true, false) => {
            let text = "Until one is published every request is rejected. An account with the author role builds them.";
            view! { <Empty icon="shield" title="No policies yet" text /> }.into_any()
        }
    };
    view! {
        <Head title="Policies" sub="Where several apply, the highest priority decides.".into_any()>
            <SearchBox label="Search policies" value=search />
            {author.then(WaysToStart)}
        </Head>
        <Sheet><Loaded from=documents children=list /></Sheet>
    }
}

#[component]
fn WaysToStart() -> impl IntoView {
    view! {
        <a class="btn" href="/import"><Icon name="upload" />"Import"</a>
        <a class="btn primary" href="/new"><Icon name="plus" />"New policy"</a>
    }
}

fn table(documents: &[DocumentInfo], search: &str) -> AnyView {
    let found = documents.iter().filter(|document| {
        answers_search(search, &[&document.name, document.key.as_str(), document.description.as_deref().unwrap_or("")])
    });
    let rows: Vec<_> = found.map(row).collect();
    if rows.is_empty() {
        return view! { <Empty icon="search" title="No policy matches" text="Try fewer or other words." /> }.into_any();
    }
    view! {
        <table class="listing card">
            <thead>
                <tr>
                    <th>"Policy"</th>
                    <th>"Version"</th>
                    <th class="figure">"Priority"</th>
                    <th class="figure">"Rules"</th>
                    <th>"Open changes"</th>
                </tr>
            </thead>
            <tbody>{rows}</tbody>
        </table>
    }
    .into_any()
}

fn row(document: &DocumentInfo) -> AnyView {
    let published = document.latest.as_ref().map(|version| view! { <small>" "<Ago at=version.published_at /></small> });
    let change = |change: &ChangeInfo| {
        view! { <a href=change_link(change) title=change_title(change)><StatusBadge status=change.status /></a> }
    };
    view! {
        <tr>
            <td class="main">
                <a class="title" href=links::policy(&document.key)>{document.name.clone()}</a>
                <small class="clip">{document.description.clone().unwrap_or_else(|| document.key.to_string())}</small>
            </td>
            <td class="tight">{live_badge(document)}{published}</td>
            <td class="figure" data-label="Priority">{document.priority}</td>
            <td class="figure" data-label="Rules">{document.rules.map(sentence::count)}</td>
            <td><div class="row wrap">{document.changes.iter().map(change).collect_view()}</div></td>
        </tr>
    }
    .into_any()
}

pub fn live_badge(document: &DocumentInfo) -> AnyView {
    let (class, text) = match &document.latest {
        None => ("badge", "Not live yet".into()),
        Some(version) if version.retired => ("badge", "Retired".into()),
        Some(version) => ("badge ok", format!("Live v{}", version.number)),
    };
    view! { <span class=class>{text}</span> }.into_any()
}
