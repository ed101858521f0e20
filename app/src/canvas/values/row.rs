//! A line in a form for the values of a request or an event.

use leptos::prelude::*;
use messages::t;
use model::{Field, FieldType, NOW, sentence};
use serde_json::Value;

use super::items::items_row;
use super::many::ValuesBox;
use super::scalar::ScalarInput;

/// A longer label goes above its box. Bytes are a fair measure of width, as a Chinese character has three.
const LONG_LABEL_BYTES: usize = 24;

pub fn value_row(field: Field, initial: Option<Value>, on_change: Callback<Option<Value>>) -> AnyView {
    let label = sentence::field_label(&field).text();
    let input = match field.kind {
        FieldType::Items => return items_row(field, initial, on_change, value_row),
        FieldType::List => list_input(field, label.clone(), initial, on_change),
        _ => {
            let placeholder = if field.path == NOW { t!("value-now") } else { t!("value-not-given") };
            view! { <ScalarInput field label=label.clone() initial on_change placeholder keep_wrong=true /> }.into_any()
        }
    };
    let is_long = label.len() > LONG_LABEL_BYTES;
    view! { <div class="field" class:stacked=is_long><span>{label}</span>{input}</div> }.into_any()
}

/// A list that is not given differs from an empty one, so there is a tick for that.
fn list_input(field: Field, label: String, initial: Option<Value>, on_change: Callback<Option<Value>>) -> AnyView {
    let initial = initial.as_ref().and_then(Value::as_array).cloned();
    let empty = RwSignal::new(initial.as_ref().is_some_and(Vec::is_empty));
    let items = RwSignal::new(initial.unwrap_or_default());
    let value = move || (!items.read().is_empty() || empty.get()).then(|| Value::Array(items.get()));
    Effect::watch(value, move |value, _, _| on_change.run(value.clone()), false);
    let initial = items.get_untracked();
    let on_change = move |typed| items.set(typed);
    view! {
        <div class="scalar">
            <ValuesBox field label hint=t!("value-lines") initial on_change />
            <label class="row" hidden=move || !items.read().is_empty()>
                <input type="checkbox" bind:checked=empty /><small>{t!("value-given-empty")}</small>
            </label>
        </div>
    }
    .into_any()
}
