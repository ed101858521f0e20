//! Search and filter above the rules, and the actions on a selection.

use leptos::prelude::*;
use model::{Edit, Outcome, sentence};

use super::RuleList;
use super::rule_list::Only;
use crate::components::{Icon, Menu, MenuItem, outcome_look};
use crate::editor::Draft;

#[component]
pub fn Toolbar() -> impl IntoView {
    let list = expect_context::<RuleList>();
    let filters = [(Only::All, "All rules"), (Only::Changed, "Changed"), (Only::NeedingWork, "Needing work")];
    let outcomes = Outcome::ALL.map(|outcome| (Only::Outcome(outcome), outcome.label()));
    let filters: Vec<_> = filters.into_iter().chain(outcomes).collect();
    let options = filters.iter().map(|&(only, label)| {
        view! { <option prop:selected=move || list.only.get() == only>{label}</option> }
    });
    let options = options.collect_view();
    let filter = move |event| {
        let chosen = event_target_value(&event);
        list.only.set(filters.iter().find(|(_, label)| *label == chosen).map_or(Only::All, |(only, _)| *only));
    };
    let count = move || match (list.listed.read().len(), list.ids.read().len()) {
        (listed, all) if listed == all => "Checked from the top. The first match wins.".into(),
        (listed, all) => format!("{} of {}", sentence::count(listed), sentence::counted(all, "rule")),
    };
    view! {
        <div class="row rules-bar">
            <h2>"Rules"</h2>
            <small class="grow clip" role="status">{count}</small>
            <button
                type="button"
                class="btn small"
                hidden=move || list.copied.get() == 0
                on:click=move |_| list.paste()
            >
                <Icon name="copy" />{move || format!("Paste {}", sentence::counted(list.copied.get(), "rule"))}
            </button>
            <label class="input find">
                <Icon name="search" />
                <input type="search" placeholder="Find rules" aria-label="Find rules" bind:value=list.search />
            </label>
            <select class="input filter" aria-label="Show" on:change=filter>{options}</select>
        </div>
    }
}

#[component]
pub fn SelectionBar() -> impl IntoView {
    let (draft, list) = (expect_context::<Draft>(), expect_context::<RuleList>());
    let ids = move || list.selected.get_untracked();
    let action = move |icon, label: &'static str, act: fn(RuleList, Vec<String>)| {
        view! {
            <button type="button" class="btn small" on:click=move |_| act(list, ids())>
                <Icon name=icon />{label}
            </button>
        }
    };
    let outcome = move |outcome: Outcome| {
        let set = move || draft.apply(Edit::SetOutcome { ids: ids(), outcome });
        view! { <MenuItem icon=outcome_look(outcome).1 label=outcome.label() on_choose=set /> }
    };
    let drag = expect_context::<crate::canvas::Drag>();
    let first = move || list.ids.read_untracked().first().cloned();
    view! {
        <div
            class="selection card row"
            role="group"
            aria-label="Selected rules"
            hidden=move || list.selected.read().is_empty()
        >
            <b>{move || format!("{} selected", sentence::count(list.selected.read().len()))}</b>
            <button type="button" class="link" on:click=move |_| list.select(&list.listed.get_untracked())>
                "Select all"
            </button>
            <span class="sep"></span>
            <Menu label="Outcome" text="Outcome">{Outcome::ALL.map(outcome)}</Menu>
            <Menu label="Move" text="Move">
                <MenuItem icon="up" label="To the top" on_choose=move || list.shift(ids(), first()) />
                <MenuItem icon="lower" label="To the bottom" on_choose=move || list.shift(ids(), None) />
                <MenuItem icon="grip" label="To a place…" on_choose=move || drag.pick_up(list.cargo(ids())) />
            </Menu>
            {action("plus", "Duplicate", |list, ids| list.duplicate(&ids))}
            {action("copy", "Copy", |list, ids| list.copy(&ids))}
            {action("trash", "Delete", RuleList::remove)}
            <button type="button" class="btn quiet small" aria-label="Select none" on:click=move |_| list.select(&[])>
                <Icon name="x" />
            </button>
        </div>
    }
}
