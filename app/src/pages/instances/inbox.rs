//! What waits for a person. Each kind of item has a section.

use leptos::prelude::*;
use wire::{InboxItem, InstanceId, Page, Role};

use super::sending::Choices;
use super::{data, due, short_id};
use crate::components::{Ago, Empty, Head, Icon, Loaded, Sheet, load};
use crate::pages::follow_up::WaitingPrompts;
use crate::pages::records::more;
use crate::shell::{links, use_session};

#[component]
pub fn InboxPage() -> impl IntoView {
    let refresh = Trigger::new();
    let sub = match use_session().has(Role::Operator) {
        true => "What waits for a person, oldest first.",
        false => "What waits for a person, oldest first. Only an operator can answer.",
    };
    view! {
        <Head title="Inbox" sub=sub.into_any()>
            <button type="button" class="btn" on:click=move |_| refresh.notify()><Icon name="redo" />"Refresh"</button>
        </Head>
        <Sheet><WaitingPrompts refresh /><WaitingInstances refresh /></Sheet>
    }
}

#[component]
fn WaitingInstances(refresh: Trigger) -> impl IntoView {
    let items = load(move || (refresh.track(), api::list_inbox(None)).1);
    let on_sent = Callback::new(move |()| items.reload());
    let draw = move |page: Page<InboxItem, InstanceId>| match page.items.is_empty() {
        true => {
            let text = "An instance appears here when its next step is an arrow marked “People only”.";
            view! { <Empty icon="approve" title="No instance waits for a person" text /> }.into_any()
        }
        false => page.items.into_iter().map(|item| card(item, on_sent)).collect_view().into_any(),
    };
    view! {
        <section class="stack" aria-labelledby="waiting-instances">
            <div class="row heading"><h2 id="waiting-instances">"Instances"</h2></div>
            <Loaded from=items children=draw />
            {more("Show more", items, api::list_inbox)}
        </section>
    }
}

fn card(InboxItem { info, fields, choices }: InboxItem, on_sent: Callback<()>) -> AnyView {
    let title = format!("{} {}", info.machine_name, short_id(&info));
    let buttons = use_session().has(Role::Operator).then(|| view! { <Choices id=info.id.clone() choices on_sent /> });
    view! {
        <article class="card waits" aria-label=title.clone()>
            <div class="stack">
                <div class="row wrap">
                    <h3><a class="link" href=links::instance(&info.id)>{title.clone()}</a></h3>
                    <span class="badge accent">{info.state_name.clone()}</span>
                </div>
                <div><small>"Arrived "<Ago at=info.entered_at /></small>{due(&info)}</div>
            </div>
            {data(&info.data, &fields)}
            <div class="buttons">{buttons}</div>
        </article>
    }
    .into_any()
}
