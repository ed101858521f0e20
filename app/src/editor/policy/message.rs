//! The box for an outcome's message, which can hold values.

use leptos::html;
use leptos::prelude::*;
use messages::t;
use model::{Field, sentence};

/// `fields` are those whose values it can hold.
#[component]
pub fn MessageInput(initial: Option<String>, fields: Vec<Field>, on_change: Callback<String>) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let option = |field: &Field| {
        Some(view! { <option value=field.placeholder()?>{sentence::field_label(field).text()}</option> })
    };
    let options = Vec::from_iter(fields.iter().filter_map(option));
    let has_none = options.is_empty();
    let chosen = RwSignal::new(String::new());
    let choose = move |event| chosen.set(event_target_value(&event));
    let insert = move |_| {
        let Some(input) = input.get_untracked() else { return };
        let placeholder = chosen.get_untracked();
        let [start, end] = [input.selection_start(), input.selection_end()].map(|at| at.ok().flatten().unwrap_or(0));
        _ = input.set_range_text_with_start_and_end(&placeholder, start, end);
        let after = start + placeholder.encode_utf16().count() as u32;
        _ = input.focus();
        _ = input.set_selection_range(after, after);
        on_change.run(input.value());
    };
    view! {
        <label class="labelled">
            {t!("then-message")}
            <input
                node_ref=input
                class="input"
                placeholder=t!("then-optional")
                value=initial
                on:input=move |event| on_change.run(event_target_value(&event))
            />
        </label>
        <div class="row message-value" hidden=has_none>
            <select class="input" aria-label=t!("then-value-to-show") on:change=choose>
                <option value="">{t!("then-choose-value")}</option>
                {options}
            </select>
            <button type="button" class="btn small" disabled=move || chosen.read().is_empty() on:click=insert>
                {t!("then-insert-value")}
            </button>
        </div>
    }
}
