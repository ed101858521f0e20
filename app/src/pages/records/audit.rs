//! Who did what, and when.

use leptos::prelude::*;
use wire::{AuditEntry, Page};

use crate::components::{Avatar, Head, Loaded, Sheet, Time, load};
use crate::shell::links;

#[component]
pub fn AuditPage() -> impl IntoView {
    let entries = load(|| api::list_audit(None));
    // There is always an entry: the reader's own sign-in.
    let draw = |page: Page<AuditEntry, i64>| {
        view! {
            <table class="listing card">
                <thead><tr><th>"When"</th><th>"Who"</th><th>"What"</th><th>"Where"</th></tr></thead>
                <tbody>{page.items.into_iter().map(row).collect_view()}</tbody>
            </table>
        }
    };
    view! {
        <Head title="Audit" sub="Who did what, and when. Times are on this device's clock.".into_any() />
        <Sheet><Loaded from=entries children=draw />{super::more("Show older", entries, api::list_audit)}</Sheet>
    }
}

fn row(AuditEntry { at, actor, event, key, change, detail, .. }: AuditEntry) -> AnyView {
    let policy = key.map(|key| view! { <a class="link" href=links::policy(&key)>{key.to_string()}</a> });
    let change = change.map(|id| view! { <a class="badge" href=links::review(id)>{format!("Change {id}")}</a> });
    view! {
        <tr>
            <td class="tight muted"><Time at /></td>
            <td><span class="row"><Avatar name=actor.clone() />{actor}</span></td>
            <td class="main">{model::sentence::capitalised(event.phrase())}" "<small>{detail}</small></td>
            <td><div class="row wrap">{policy}{change}</div></td>
        </tr>
    }
    .into_any()
}
