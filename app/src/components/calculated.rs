//! The calculated values of one request, with the lines that gave them.

use leptos::prelude::*;
use messages::t;
use model::sentence::{LineTrace, ValueTrace};

#[component]
pub fn CalculatedValues(#[prop(into)] values: Signal<Vec<ValueTrace>>) -> impl IntoView {
    move || {
        let entries = values.get().into_iter().map(entry).collect::<Vec<_>>();
        (!entries.is_empty())
            .then(|| view! { <ul class="calculated" aria-label=t!("calculated-values")>{entries}</ul> })
    }
}

fn entry(ValueTrace { label, shown, why_none, lines, .. }: ValueTrace) -> AnyView {
    let line = |LineTrace { name, condition, shown, .. }| {
        view! {
            <li>
                <span>{name.text()}<small>{condition.capitalized().text()}</small></span>
                <span class="figure">{shown.text()}</span>
            </li>
        }
    };
    let lines = (!lines.is_empty()).then(|| view! { <ul>{lines.into_iter().map(line).collect_view()}</ul> });
    view! {
        <li>
            <div>
                <span>{label.text()}</span>
                <b class="figure" class:none=why_none.is_some()>{shown.text()}</b>
            </div>
            {why_none.as_ref().map(|why| view! { <small>{why.text()}</small> })}
            {lines}
        </li>
    }
    .into_any()
}
