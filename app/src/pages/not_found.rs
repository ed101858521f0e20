use leptos::prelude::*;

use crate::components::{Empty, Head, Sheet};

#[component]
pub fn NotFound() -> impl IntoView {
    view! {
        <Head title="Page not found" sub="Nothing is at this address.".into_any() />
        <Sheet>
            <Empty icon="search" title="There is no such page" text="Check the address, or start from the policies.">
                <a class="btn" href="/">"Go to the policies"</a>
            </Empty>
        </Sheet>
    }
}
