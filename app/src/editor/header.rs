//! The bar above the canvas: what is being edited, whether it is saved, and the way to review.

use leptos::prelude::*;
use model::sentence;
use web_sys::KeyboardEvent;
use wire::Status;

use super::autosave::{Autosave, Trouble};
use super::{Checks, Draft, Popup};
use crate::browser;
use crate::components::{Icon, announce};
use crate::shell::{links, set_title};

#[component]
pub fn Header(
    /// Stands after the key.
    #[prop(into)]
    facts: Signal<String>,
    #[prop(into)] on_blockers: Callback<()>,
    /// The choice of views, and the menu.
    children: Children,
) -> impl IntoView {
    let (draft, checks, autosave) =
        (expect_context::<Draft>(), expect_context::<Checks>(), expect_context::<Autosave>());
    let change = draft.change.get_untracked();
    let name = Memo::new(move |_| draft.document.read().name().to_owned());
    Effect::new(move || set_title(&name.get()));
    let base = change.base_version.map_or("not live yet".into(), |version| format!("on top of v{version}"));

    browser::listen("keydown", move |event: KeyboardEvent| {
        let modal = browser::closest(&event, "dialog").is_some();
        if !(event.ctrl_key() || event.meta_key()) || browser::is_typing(&event) || modal {
            return;
        }
        match (event.key().to_lowercase().as_str(), event.shift_key()) {
            ("z", false) => (draft.undo(), announce("Undone.")),
            ("z", true) | ("y", _) => (draft.redo(), announce("Redone.")),
            _ => return,
        };
        event.prevent_default();
    });

    let saving = move || {
        let (class, icon, words) = match autosave.trouble.get() {
            Some(Trouble::Retrying(_)) => ("warn", "warn", "Not saved yet"),
            Some(_) => ("bad", "error", "Not saved"),
            None if autosave.is_saved() => ("", "check", "Saved"),
            None => ("", "history", "Saving…"),
        };
        view! { <span class=format!("row sub {class}")><Icon name=icon />{words}</span> }
    };
    let blockers = Memo::new(move |_| checks.blockers());
    let blocker = move || {
        let unfinished = checks.problems.read().iter().filter(|problem| problem.unfinished).count();
        let (class, icon, words) = match blockers.get() {
            0 => return None,
            all if all == unfinished => ("muted", "edit", format!("{} to fill in", sentence::counted(all, "blank"))),
            all => ("bad", "error", format!("{} to fix", sentence::counted(all - unfinished, "error"))),
        };
        Some(view! {
            <button
                type="button"
                id="blocker"
                class=format!("row blocker {class}")
                on:click=move |_| on_blockers.run(())
            >
                <Icon name=icon />{words}
            </button>
        })
    };
    let status = Memo::new(move |_| draft.change.read().status);
    let next_step = move || {
        if status.get().is_in_review() {
            return view! { <a class="btn primary" href=links::review(change.id)>"Open the review"</a> }.into_any();
        }
        let blocked = move || blockers.get() > 0;
        view! {
            <button
                type="button"
                class="btn primary"
                disabled=blocked
                aria-describedby=move || blocked().then_some("blocker")
                on:click=move |_| draft.open(Popup::Send)
            >
                "Send for review"
            </button>
        }
        .into_any()
    };
    let history = move |label: &'static str, icon, can: fn(Draft) -> bool, act: fn(Draft)| {
        view! {
            <button
                type="button"
                class="btn quiet small"
                aria-label=label
                title=label
                disabled=move || !can(draft)
                on:click=move |_| act(draft)
            >
                <Icon name=icon />
            </button>
        }
    };
    view! {
        <section class="head editor-head" aria-label="Draft">
            <div class="grow">
                <div class="row">
                    <h1 class="clip">{name}</h1>
                    <span class="badge accent" class:ask=move || status.get() == Status::ChangesRequested>
                        {move || status.get().label()}
                    </span>
                    <small class="clip">{base}</small>
                </div>
                <small class="sub clip">{change.key.to_string()}" · "{facts}</small>
            </div>
            <small id="saving" role="status">{saving}</small>
            <span class="history">
                {history("Undo", "undo", Draft::can_undo, Draft::undo)}
                {history("Redo", "redo", Draft::can_redo, Draft::redo)}
            </span>
            {children()}
            <span class="sep"></span>
            {blocker}
            {next_step}
        </section>
    }
}
