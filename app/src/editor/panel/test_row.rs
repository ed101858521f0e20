//! One test of a policy or a machine.

use leptos::prelude::*;
use model::Edit;

use crate::components::Icon;
use crate::editor::Draft;

#[derive(Clone)]
pub enum Verdict {
    Open(String),
    Passes(String),
    Fails(String),
}

/// `on_accept` makes a failing test expect what it now gets.
#[component]
pub fn TestRow(
    index: usize,
    name: Signal<String>,
    verdict: Signal<Verdict>,
    on_rename: Callback<String>,
    #[prop(into)] on_accept: Callback<()>,
    #[prop(into)] on_try: Callback<()>,
) -> impl IntoView {
    let draft = expect_context::<Draft>();
    let verdict = move || {
        let (class, icon, said) = match verdict.get() {
            Verdict::Open(said) => ("muted", "history", said),
            Verdict::Passes(said) => ("good", "approve", format!("Passes: {said}")),
            Verdict::Fails(said) => ("bad", "error", format!("Fails: {said}")),
        };
        let accept = (class == "bad").then(|| {
            let accept = move |_| on_accept.run(());
            view! { <button type="button" class="link" on:click=accept>"Expect that instead"</button> }
        });
        view! { <Icon name=icon class /><span class=class>{said}</span>{accept} }
    };
    let action = move |icon, verb: &'static str, act: Callback<()>| {
        let label = move || format!("{verb} “{}”", name.get());
        view! {
            <button type="button" class="btn quiet small" title=verb aria-label=label on:click=move |_| act.run(())>
                <Icon name=icon />
            </button>
        }
    };
    view! {
        <div class="test">
            <div class="row">
                <input
                    class="name grow"
                    aria-label=format!("Name of test {}", index + 1)
                    title=name
                    prop:value=name
                    on:input=move |event| on_rename.run(event_target_value(&event))
                />
                {action("play", "Try", on_try)}
                {action("trash", "Delete", Callback::new(move |()| draft.apply(Edit::RemoveTest(index))))}
            </div>
            <small class="row wrap verdict">{verdict}</small>
        </div>
    }
}
