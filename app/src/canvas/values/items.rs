//! The items of a request, each with a form of its own.

use leptos::prelude::*;
use messages::{count, t};
use model::{Field, Request, request, sentence};
use serde_json::Value;

use crate::components::Icon;

/// How many items get a form before the author asks for more.
const FIRST_SHOWN: usize = 20;

/// Draws the line for one of an item's fields, which may be items again.
pub type DrawRow = fn(Field, Option<Value>, Callback<Option<Value>>) -> AnyView;

/// A line that says how many items there are, and unfolds to their forms.
pub fn items_row(field: Field, initial: Option<Value>, on_change: Callback<Option<Value>>, draw: DrawRow) -> AnyView {
    let label = sentence::field_label(&field).text();
    let given = initial
        .as_ref()
        .and_then(|value| value.as_array()?.iter().map(|item| item.as_object().cloned()).collect::<Option<Vec<_>>>());
    let is_unreadable = RwSignal::new(initial.is_some() && given.is_none());
    let is_empty = RwSignal::new(given.as_ref().is_some_and(Vec::is_empty));
    // Each has a serial number, so that removing one leaves the boxes of the others alone.
    let items = RwSignal::new(Vec::<(usize, Request)>::from_iter(given.into_iter().flatten().enumerate()));
    let next_serial = StoredValue::new(items.read_untracked().len());
    let value = move || {
        let all = Vec::from_iter(items.read().iter().map(|(_, item)| Value::Object(item.clone())));
        (!all.is_empty() || is_empty.get()).then_some(Value::Array(all))
    };
    let report = move |value: &Option<Value>, _: Option<&Option<Value>>, _| {
        is_unreadable.set(false);
        on_change.run(value.clone());
    };
    Effect::watch(value, report, false);

    let is_open = RwSignal::new(false);
    let shown = RwSignal::new(FIRST_SHOWN);
    let summary = move || match items.read().len() {
        _ if is_unreadable.get() => t!("items-unreadable"),
        0 if !is_empty.get() => t!("value-not-given"),
        total => t!("items-total", items = count(total)),
    };
    let add = move |_| {
        items.write().push((next_serial.get_value(), Request::new()));
        *next_serial.write_value() += 1;
        shown.update(|shown| *shown = items.read_untracked().len().max(*shown));
    };
    let fields = StoredValue::new(field.fields);
    let serials = move || Vec::from_iter(items.read().iter().take(shown.get()).map(|(serial, _)| *serial));
    let form = move |serial| item_form(serial, items, fields.get_value(), draw);
    let more = move || {
        let left = items.read().len().checked_sub(shown.get()).filter(|&left| left > 0)?;
        let text = t!("component-show-more", count = count(left));
        Some(view! { <button type="button" class="link row" on:click=move |_| *shown.write() *= 5>{text}</button> })
    };
    let name = label.clone();
    view! {
        <div class="field">
            <span>{label.clone()}</span>
            <button
                type="button"
                class="input items-summary"
                class:muted=move || items.read().is_empty() && !is_empty.get()
                aria-label=move || t!("items-summary-of", label = &name, summary = summary())
                aria-expanded=move || is_open.get().to_string()
                on:click=move |_| is_open.update(|open| *open = !*open)
            >
                {summary}<Icon name="down" />
            </button>
        </div>
        <fieldset class="items" aria-label=label hidden=move || !is_open.get()>
            <For each=serials key=|serial| *serial children=form />
            {more}
            <button type="button" class="link row" on:click=add><Icon name="plus" />{t!("items-add")}</button>
            <label class="row" hidden=move || !items.read().is_empty()>
                <input type="checkbox" bind:checked=is_empty /><small>{t!("value-given-empty")}</small>
            </label>
        </fieldset>
    }
    .into_any()
}

fn item_form(serial: usize, items: RwSignal<Vec<(usize, Request)>>, fields: Vec<Field>, draw: DrawRow) -> AnyView {
    let place = Memo::new(move |_| items.read().iter().position(|(other, _)| *other == serial));
    let number = move || place.get().unwrap_or_default() + 1;
    let start = place.get_untracked().map(|place| items.read_untracked()[place].1.clone()).unwrap_or_default();
    let rows = fields.into_iter().map(|field| {
        let path = field.path.clone();
        let initial = request::get(&start, &path).cloned();
        let set = move |value| {
            if let Some(place) = place.get_untracked() {
                request::set(&mut items.write()[place].1, &path, value);
            }
        };
        draw(field, initial, Callback::new(set))
    });
    let rows = rows.collect_view();
    view! {
        <fieldset class="one-item" aria-label=move || t!("items-numbered", number = number())>
            <div class="row">
                <b>{move || t!("items-numbered", number = number())}</b>
                <button
                    type="button"
                    class="btn quiet small end"
                    aria-label=move || t!("items-remove", number = number())
                    on:click=move |_| items.write().retain(|(other, _)| *other != serial)
                >
                    <Icon name="trash" />
                </button>
            </div>
            {rows}
        </fieldset>
    }
    .into_any()
}
