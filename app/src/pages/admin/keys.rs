//! The keys that sign execution tokens.

use jiff::Timestamp;
use leptos::prelude::*;
use wire::SigningKey;

use crate::components::{Ago, Failure, Icon, Loaded, Task, TaskButton, load, toast};

#[component]
pub fn SigningKeys() -> impl IntoView {
    let (keys, task) = (load(api::list_keys), Task::default());
    let rotate = move || task.run(api::rotate_keys(), move |()| (toast("The keys are rotated"), keys.reload()).1);
    let row = |SigningKey { id, created_at, signs_until }| {
        let (class, state) =
            if signs_until > Timestamp::now() { ("badge ok", "Active") } else { ("badge", "Verifies only") };
        view! {
            <li class="row">
                <Icon name="key" class="muted" />
                <code class="grow">{id}</code>
                <small>"Made "<Ago at=created_at /></small>
                <span class=class>{state}</span>
            </li>
        }
    };
    let draw = move |keys: Vec<_>| view! { <ul class="card records">{keys.into_iter().map(row).collect_view()}</ul> };
    view! {
        <section class="stack" aria-labelledby="signing-keys">
            <div class="heading row wrap">
                <h2 id="signing-keys">"Signing keys"</h2>
                <small class="grow">"They sign execution tokens. Those given out before a rotation still work."</small>
                <TaskButton task label="Rotate keys" class="small" on_press=rotate />
            </div>
            <Failure task />
            <Loaded from=keys children=draw />
        </section>
    }
}
