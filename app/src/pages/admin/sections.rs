//! What the admin's pages have in common.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wire::Result;

use crate::components::{Remote, load};

pub const ACCOUNTS: &str = "/admin";
pub const FLEET: &str = "/admin/fleet";
pub const WEBHOOKS: &str = "/admin/webhooks";
const REFRESH: Duration = Duration::from_secs(2);

#[component]
pub fn Sections(current: &'static str) -> impl IntoView {
    let link = move |(href, name): (&'static str, &'static str)| {
        view! { <a href=href aria-current=(href == current).then_some("page")>{name}</a> }
    };
    view! {
        <nav class="tabs" aria-label="Admin">
            {[(ACCOUNTS, "Accounts and settings"), (FLEET, "OPA fleet"), (WEBHOOKS, "Webhooks")].map(link)}
            <a class="end" href="/api/docs" target="_blank">"API reference"</a>
        </nav>
    }
}

/// [`load`], for what changes by itself. It is drawn anew only when it has changed.
pub fn watch<T, F>(call: fn() -> F) -> Remote<T>
where
    T: PartialEq + Send + Sync + 'static,
    F: Future<Output = Result<T>> + 'static,
{
    let remote = load(call);
    let ask = move || {
        spawn_local(async move {
            let now = call().await;
            let changed = remote.value.try_with_untracked(|shown| shown.as_ref() != now.as_ref().ok());
            // Asking again shows the new answer, or the reason why there is none.
            if changed == Some(true) {
                remote.reload();
            }
        });
    };
    let timer = set_interval_with_handle(ask, REFRESH).ok();
    on_cleanup(move || timer.iter().for_each(IntervalHandle::clear));
    remote
}
