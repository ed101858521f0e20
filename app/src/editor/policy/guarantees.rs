//! Guarantees as cards, built from the same blocks as rules.

use analysis::Proof;
use leptos::prelude::*;
use model::{Edit, Guarantee, Outcome, Part, fresh_name};

use crate::browser;
use crate::canvas::{ConditionLine, Target};
use crate::components::{Icon, OutcomeBadge};
use crate::editor::findings::Remarks;
use crate::editor::{Checks, Draft, written};

pub fn add_guarantee(draft: Draft) {
    let document = draft.now();
    let id = fresh_name("guarantee", |id| document.condition(&Part::Guarantee(id.into())).is_some());
    let part = Part::Guarantee(id.clone());
    draft.apply(Edit::PutGuarantee(Guarantee { id, never: vec![Outcome::Approve], ..Guarantee::default() }));
    draft.show(&part);
    browser::focus_soon(format!("{} .slot", Target::Card(part).selector()));
}

#[component]
pub fn Guarantees() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let ids = Memo::new(move |_| {
        draft.policy(|policy| policy.guarantees.iter().map(|one| one.id.clone()).collect::<Vec<_>>())
    });
    view! {
        <div class="row rules-bar">
            <h2>"Guarantees"</h2>
            <small>"What must never happen. Proved for every possible request, across all live policies."</small>
        </div>
        <For each=move || ids.get() key=String::clone children=|id| view! { <GuaranteeCard id=id /> } />
        <button type="button" class="row add" on:click=move |_| add_guarantee(draft)>
            <Icon name="shield" />"Add a guarantee"
        </button>
    }
}

#[component]
fn GuaranteeCard(id: String) -> impl IntoView {
    let draft = expect_context::<Draft>();
    let (part, id) = (Part::Guarantee(id.clone()), StoredValue::new(id));
    let found = Memo::new(move |_| {
        draft.policy(|policy| policy.guarantees.iter().cloned().zip(1..).find(|(one, _)| one.id == *id.read_value()))
    });
    let guarantee = move || found.get().map(|(guarantee, _)| guarantee).unwrap_or_default();
    let name = Signal::derive(move || format!("guarantee {}", found.read().as_ref().map_or(0, |(_, number)| *number)));
    let rename = move |event| {
        let renamed = Guarantee { name: written(event_target_value(&event)), ..untrack(guarantee) };
        draft.apply_in(Edit::PutGuarantee(renamed), Some(format!("guarantee {}", id.read_value())));
    };
    let never = move |outcome: Outcome| {
        let (on, only) = (move || guarantee().never.contains(&outcome), move || guarantee().never == [outcome]);
        let toggle = move |event| {
            let mut next = untrack(guarantee);
            next.never.retain(|other| *other != outcome);
            next.never.extend(event_target_checked(&event).then_some(outcome));
            draft.apply(Edit::PutGuarantee(next));
        };
        view! {
            <label class="row">
                <input type="checkbox" prop:checked=on disabled=only on:change=toggle /><OutcomeBadge outcome=outcome />
            </label>
        }
    };
    let target = Target::Card(part.clone()).write();
    view! {
        <article class="card rule guarantee" aria-label=name data-drop=target data-accepts="block condition">
            <header class="row">
                <Icon name="shield" class="muted" />
                <input
                    class="name"
                    placeholder="Name this guarantee"
                    aria-label=move || format!("Name of {}", name.get())
                    prop:value=move || guarantee().name.unwrap_or_default()
                    on:input=rename
                />
                <span class="end"><ProofBadge id=id.get_value() /></span>
                <button
                    type="button"
                    class="btn quiet small"
                    aria-label=move || format!("Delete {}", name.get())
                    on:click=move |_| draft.apply(Edit::RemoveGuarantee(id.get_value()))
                >
                    <Icon name="trash" />
                </button>
            </header>
            <div class="sentence">
                <ConditionLine part=part.clone() name=name lead="When" />
                <fieldset class="row wrap never" aria-label="Never">
                    <span class="lead">"never"</span>{Outcome::ALL.map(never)}
                </fieldset>
            </div>
            <Remarks part=part />
        </article>
    }
}

/// How the draft's guarantee with this id stands.
#[component]
pub fn ProofBadge(id: String) -> impl IntoView {
    let (draft, checks) = (expect_context::<Draft>(), expect_context::<Checks>());
    move || {
        let key = draft.change.read_untracked().key.clone();
        let status = checks.report(|report| {
            report
                .guarantees
                .iter()
                .find(|result| result.document == key && result.id == id)
                .map(|result| result.status)
        });
        let (class, icon, word) = match status {
            _ if checks.busy.get() => ("", "history", "Checking"),
            Some(Proof::Proved) => ("ok", "shield", "Proved"),
            Some(Proof::Broken) => ("error", "error", "Broken"),
            Some(Proof::NotProven) => ("ask", "warn", "Not proven"),
            None => ("", "edit", "Not checked"),
        };
        view! { <span class=format!("badge {class}")><Icon name=icon />{word}</span> }
    }
}
