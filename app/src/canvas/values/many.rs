//! Several values of a field's type: ticks for those on offer, and a box for any others.

use leptos::html;
use leptos::prelude::*;
use messages::t;
use model::grid::{CellError, Rewrite};
use model::{Field, FieldType, typed};
use serde_json::Value;

use super::validity::focus_invalid;

/// While the box cannot be read, it reports the values that the box began with.
#[component]
pub fn ManyInput(
    field: Field,
    #[prop(into)] label: String,
    initial: Vec<Value>,
    on_change: Callback<Option<Value>>,
) -> impl IntoView {
    let kind = field.kind;
    let offered = field.offered().to_vec();
    // A choice has no box for other values, so a value that it no longer lists gets a checkbox, to let it be removed.
    let is_tick = |value: &Value| kind == FieldType::Choice || offered.iter().any(|offered| value == offered);
    let (ticked, typed): (Vec<_>, Vec<_>) = initial.into_iter().partition(is_tick);
    let unlisted = ticked.iter().map(typed::text).filter(|value| !offered.contains(value));
    let ticks: Vec<_> = offered.iter().cloned().chain(unlisted).collect();
    let ticked = StoredValue::new(ticked);
    let typed = StoredValue::new(typed);
    let report = move || {
        let mut all = ticked.get_value();
        all.extend(typed.get_value().into_iter().filter(|value| !ticked.read_value().contains(value)));
        on_change.run((!all.is_empty()).then_some(Value::Array(all)));
    };
    let tick = move |name: &String| {
        let value = Value::from(name.as_str());
        let checked = ticked.read_value().contains(&value);
        let toggle = move |event| {
            ticked.write_value().retain(|other| *other != value);
            ticked.write_value().extend(event_target_checked(&event).then(|| value.clone()));
            report();
        };
        view! {
            <label class="row">
                <input type="checkbox" checked=checked data-focus on:change=toggle />
                <span>{name.clone()}</span>
            </label>
        }
    };
    let hint = if ticks.is_empty() { t!("value-lines-or-commas") } else { t!("value-other-lines") };
    let others = (kind != FieldType::Choice).then(|| {
        let on_change = move |values| {
            typed.set_value(values);
            report();
        };
        view! { <ValuesBox field label=label.clone() hint initial=typed.get_value() on_change /> }
    });
    view! {
        <fieldset class="many" aria-label=t!("value-choices", label = label)>
            <div class="ticks">{ticks.iter().map(tick).collect_view()}</div>
            {others}
        </fieldset>
    }
}

/// A box for several values. It asks about text that could be read in two ways, and reports `initial` meanwhile.
#[component]
pub fn ValuesBox(
    field: Field,
    label: String,
    hint: String,
    initial: Vec<Value>,
    on_change: impl Fn(Vec<Value>) + Copy + Send + Sync + 'static,
) -> impl IntoView {
    let text = typed::field_values_text(&initial, &field);
    let initial = StoredValue::new(initial);
    let field = StoredValue::new(field);
    let area = NodeRef::<html::Textarea>::new();
    let error = RwSignal::new(None::<CellError>);
    let read = move || {
        let Some(area) = area.get_untracked() else { return };
        let read = typed::field_values(&area.value(), &field.read_value());
        area.set_custom_validity(&read.as_ref().err().map(CellError::to_string).unwrap_or_default());
        error.set(read.clone().err());
        on_change(read.unwrap_or_else(|_| initial.get_value()));
    };
    let reading = move |Rewrite { said, text }| {
        let choose = move |_| {
            if let Some(area) = area.get_untracked() {
                area.set_value(&text);
                _ = area.focus();
            }
            read();
        };
        view! { <button type="button" class="btn small" on:click=choose>{said.text()}</button> }
    };
    let problem = move || {
        let (said, readings) = match error.get()? {
            CellError::Unclear { why, readings } => (t!("value-unclear", why = why), readings),
            other => (other.to_string(), Vec::new()),
        };
        Some(view! {
            <small class="bad" role="alert">{said}</small>
            <div class="readings">{readings.into_iter().map(reading).collect_view()}</div>
        })
    };
    view! {
        <textarea
            node_ref=area
            class="input"
            rows="3"
            placeholder=hint
            aria-label=label
            aria-invalid=move || error.read().is_some().to_string()
            data-focus
            on:input=move |_| read()
            on:invalid=focus_invalid
        >
            {text}
        </textarea>
        {problem}
    }
    .into_any()
}
