//! Search and filter above the rules, and the actions on a selection.

use leptos::prelude::*;
use messages::{count, t};
use model::{Edit, Outcome};

use super::rule_list::{RuleFilter, RuleList};
use crate::browser;
use crate::canvas::Drag;
use crate::components::{Icon, Menu, MenuItem, outcome_style};
use crate::draft::Draft;

fn filter_label(filter: RuleFilter, list: RuleList) -> String {
    match filter {
        RuleFilter::All if list.is_table() => t!("rows-filter-all"),
        RuleFilter::All => t!("rules-filter-all"),
        RuleFilter::Changed => t!("rules-filter-changed"),
        RuleFilter::NeedingWork => t!("rules-filter-needing-work"),
        RuleFilter::Outcome(outcome) => outcome.label().text(),
    }
}

#[component]
pub fn Toolbar() -> impl IntoView {
    let list = expect_context::<RuleList>();
    let mut filters = vec![RuleFilter::All, RuleFilter::Changed, RuleFilter::NeedingWork];
    filters.extend(Outcome::ALL.map(RuleFilter::Outcome).into_iter().filter(|_| !list.is_table()));
    let find = if list.is_table() { t!("rows-find") } else { t!("rules-find") };
    let option = |(index, &filter): (usize, &RuleFilter)| {
        view! { <option value=index prop:selected=move || list.filter.get() == filter>{filter_label(filter, list)}</option> }
    };
    let options = filters.iter().enumerate().map(option).collect_view();
    let filter = move |event| {
        let chosen = event_target_value(&event).parse().ok().and_then(|index: usize| filters.get(index));
        list.filter.set(chosen.copied().unwrap_or_default());
    };
    let status = move || match (list.listed.read().len(), list.ids.read().len()) {
        (listed, all) if list.is_table() && listed == all => t!("rows-count", rows = count(all)),
        (listed, all) if list.is_table() => t!("rows-listed", listed = count(listed), all = count(all)),
        (listed, all) if listed == all => t!("rules-order"),
        (listed, all) => t!("rules-listed", listed = count(listed), all = count(all)),
    };
    view! {
        <div class="row rules-bar">
            <h2>{if list.is_table() { t!("rows-heading") } else { t!("rules-heading") }}</h2>
            <small class="grow" role="status">{status}</small>
            <button
                type="button"
                class="btn small"
                hidden=move || list.copied.get() == 0 || list.is_table()
                on:click=move |_| list.paste()
            >
                <Icon name="copy" />{move || t!("rules-paste", rules = count(list.copied.get()))}
            </button>
            <label class="input find">
                <Icon name="search" />
                <input type="search" placeholder=find.clone() aria-label=find bind:value=list.search />
            </label>
            <select class="input filter" aria-label=t!("rules-filter") on:change=filter>{options}</select>
        </div>
    }
}

#[component]
pub fn SelectionBar() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let list = expect_context::<RuleList>();
    let ids = move || list.selected.get_untracked();
    let action = move |icon, label: String, act: fn(RuleList, Vec<String>)| {
        view! {
            <button type="button" class="btn small" on:click=move |_| act(list, ids())>
                <Icon name=icon />{label}
            </button>
        }
    };
    let outcome = move |outcome: Outcome| {
        let set = move || draft.apply(Edit::SetOutcome { ids: ids(), outcome });
        view! { <MenuItem icon=outcome_style(outcome).1 label=outcome.label().text() on_choose=set /> }
    };
    let drag = expect_context::<Drag>();
    let select_none = move |_| {
        if let Some(id) = ids().first() {
            browser::focus_soon(list.grip_selector(id));
        }
        list.select(&[]);
    };
    let pick_up = move || drag.pick_up(list.drag_item(ids()));
    let first = move || list.ids.read_untracked().first().cloned();
    view! {
        <div
            class="selection card row"
            role="group"
            aria-label=if list.is_table() { t!("rows-selection") } else { t!("rules-selection") }
            hidden=move || list.selected.read().is_empty()
        >
            <b>{move || t!("rules-selected", rules = count(list.selected.read().len()))}</b>
            <button type="button" class="link" on:click=move |_| list.select(&list.listed.get_untracked())>
                {t!("rules-select-all")}
            </button>
            <span class="sep"></span>
            {(!list.is_table()).then(|| {
                view! { <Menu label=t!("then-outcome") text=t!("then-outcome")>{Outcome::ALL.map(outcome)}</Menu> }
            })}
            <Menu label=t!("canvas-move") text=t!("canvas-move")>
                <MenuItem icon="up" label=t!("rules-to-top") on_choose=move || list.move_before(ids(), first()) />
                <MenuItem icon="lower" label=t!("rules-to-bottom") on_choose=move || list.move_before(ids(), None) />
                <MenuItem icon="grip" label=t!("rules-to-place") on_choose=pick_up />
            </Menu>
            {action("plus", t!("rule-duplicate"), |list, ids| list.duplicate(&ids))}
            {(!list.is_table()).then(|| action("copy", t!("rule-copy"), |list, ids| list.copy(&ids)))}
            {action("trash", t!("button-delete"), RuleList::remove)}
            <button type="button" class="btn quiet small" aria-label=t!("rules-select-none") on:click=select_none>
                <Icon name="x" />
            </button>
        </div>
    }
}
