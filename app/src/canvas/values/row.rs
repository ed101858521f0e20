//! A line in a form for the values of a request or an event.

use leptos::prelude::*;
use model::{Field, FieldType, NOW, typed};
use serde_json::Value;

use super::ScalarInput;

pub fn value_row(field: Field, initial: Option<Value>, on_change: Callback<Option<Value>>) -> AnyView {
    let label = field.label().to_owned();
    let input = match field.kind {
        FieldType::List => list_input(label.clone(), initial, on_change),
        _ => {
            let nothing = if field.path == NOW { "Now" } else { "Not given" };
            view! { <ScalarInput field label=label.clone() initial on_change nothing keep_wrong=true /> }.into_any()
        }
    };
    view! { <div class="field"><span class="clip" title=label.clone()>{label.clone()}</span>{input}</div> }.into_any()
}

/// A list that is not given differs from an empty one, so there is a tick for that.
fn list_input(label: String, initial: Option<Value>, on_change: Callback<Option<Value>>) -> AnyView {
    let items =
        initial.as_ref().and_then(Value::as_array).map(|items| items.iter().map(typed::text).collect::<Vec<_>>());
    let (empty, text) =
        (RwSignal::new(items.as_ref().is_some_and(Vec::is_empty)), items.unwrap_or_default().join("\n"));
    let text = RwSignal::new(text);
    let value = move || {
        let items = typed::lines(&text.read(), FieldType::List).unwrap_or_default();
        (!items.is_empty() || empty.get()).then_some(Value::Array(items))
    };
    Effect::watch(value, move |value, _, _| on_change.run(value.clone()), false);
    view! {
        <div class="scalar">
            <textarea class="input" rows="2" placeholder="One on each line" aria-label=label bind:value=text></textarea>
            <label class="row" hidden=move || !text.read().is_empty()>
                <input type="checkbox" bind:checked=empty /><small>"Given, but empty"</small>
            </label>
        </div>
    }
    .into_any()
}
