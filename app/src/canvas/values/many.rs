//! Several values of a field's type: ticks for those on offer, and lines for any others.

use leptos::prelude::*;
use model::{Field, FieldType, typed};
use serde_json::Value;

#[component]
pub fn ManyInput(
    field: Field,
    #[prop(into)] label: String,
    initial: Vec<Value>,
    on_change: Callback<Option<Value>>,
) -> impl IntoView {
    let (kind, offered) = (field.kind, field.offered().to_vec());
    // A choice has no box for other values, so one that it no longer lists gets a tick to be taken off.
    let is_tick = |value: &Value| kind == FieldType::Choice || offered.iter().any(|offered| value == offered);
    let (ticked, lines): (Vec<_>, Vec<_>) = initial.into_iter().partition(is_tick);
    let unlisted = ticked.iter().map(typed::text).filter(|value| !offered.contains(value));
    let ticks: Vec<_> = offered.iter().cloned().chain(unlisted).collect();
    let text = lines.iter().map(typed::text).collect::<Vec<_>>().join("\n");
    let (ticked, lines) = (StoredValue::new(ticked), RwSignal::new(Ok::<_, String>(lines)));
    let report = move || {
        let all = lines.get_untracked().ok().map(|lines| [ticked.get_value(), lines].concat());
        on_change.run(all.filter(|all| !all.is_empty()).map(Value::Array));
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
                <span class="clip">{name.clone()}</span>
            </label>
        }
    };
    let typing = move |event| {
        lines.set(typed::lines(&event_target_value(&event), kind));
        report();
    };
    let hint = if ticks.is_empty() { "One on each line" } else { "Others, one on each line" };
    let others = (kind != FieldType::Choice).then(|| {
        view! {
            <textarea class="input" rows="3" placeholder=hint aria-label=label.clone() data-focus on:input=typing>
                {text}
            </textarea>
        }
    });
    view! {
        <fieldset class="many" aria-label=format!("{label} to choose from")>
            <div class="ticks">{ticks.iter().map(tick).collect_view()}</div>
            {others}
            {move || lines.get().err().map(|error| view! { <small class="bad" role="alert">{error}</small> })}
        </fieldset>
    }
}
