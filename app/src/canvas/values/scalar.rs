//! One value of a field's type.

use std::sync::atomic::{AtomicUsize, Ordering};

use jiff::tz::TimeZone;
use leptos::prelude::*;
use messages::{Message, msg, t};
use model::{Field, FieldType, NOW, parse_instant, typed};
use serde_json::Value;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

use super::validity::focus_invalid;

/// The values of the two options of a yes-or-no field, in every language.
const YES: &str = "yes";
const NO: &str = "no";

/// `keep_wrong` reports what cannot be read as the text that was typed, to try what a policy makes of such a value.
#[component]
pub fn ScalarInput(
    field: Field,
    #[prop(into)] label: String,
    initial: Option<Value>,
    on_change: Callback<Option<Value>>,
    #[prop(optional, into)] placeholder: Option<String>,
    #[prop(optional)] keep_wrong: bool,
) -> impl IntoView {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let kind = field.kind;
    let reader = StoredValue::new(field.clone());
    let error = RwSignal::new(None::<Message>);
    let text = match &initial {
        Some(Value::Bool(holds)) if kind == FieldType::Boolean => if *holds { YES } else { NO }.to_owned(),
        other => other.as_ref().map(|value| typed::field_text(value, &field)).unwrap_or_default(),
    };
    let initial = StoredValue::new(initial);
    let changed = move |event: web_sys::Event| {
        let text = event_target_value(&event);
        let input =
            event.target().and_then(|target| target.dyn_into::<HtmlInputElement>().ok()).filter(|_| !keep_wrong);
        input.iter().for_each(|input| input.set_custom_validity(""));
        // A date box gives no text until all of it is filled in.
        let is_partial =
            input.as_ref().is_some_and(|input| input.validation_message().is_ok_and(|said| !said.is_empty()));
        let read = match kind {
            _ if text.is_empty() && is_partial => Err(msg!("value-partial-date")),
            _ if text.trim().is_empty() => Ok(None),
            FieldType::Datetime => from_wall_clock(&text).map(Some),
            FieldType::Choice => Ok(Some(text.as_str().into())),
            _ => typed::field_value(&text, &reader.read_value()).map(Some),
        };
        _ = input.zip(read.as_ref().err()).map(|(input, cause)| input.set_custom_validity(&cause.text()));
        error.set(read.clone().err());
        on_change.run(read.unwrap_or_else(|_| if keep_wrong { Some(text.into()) } else { initial.get_value() }));
    };
    // Clearing the rest of a partial date fires no `input` event.
    let recheck = move |event: web_sys::KeyboardEvent| {
        if error.get_untracked().is_some() && event_target_value(&event).is_empty() {
            changed(event.into());
        }
    };

    if matches!(kind, FieldType::Boolean | FieldType::Choice) {
        let mut choices: Vec<_> = match field.values {
            Some(values) => values.into_iter().map(|value| (value.clone(), value)).collect(),
            None => vec![(YES.into(), t!("value-yes")), (NO.into(), t!("value-no"))],
        };
        if !text.is_empty() && choices.iter().all(|(value, _)| *value != text) {
            choices.push((text.clone(), text.clone()));
        }
        let options = choices.into_iter().map(|(value, words)| {
            let selected = value == text;
            view! { <option value=value selected=selected>{words}</option> }
        });
        return view! {
            <select class="input" aria-label=label data-focus on:change=changed>
                <option value="">{placeholder.unwrap_or_else(|| t!("value-choose"))}</option>
                {options.collect_view()}
            </select>
        }
        .into_any();
    }

    let (input_type, text) = match kind {
        FieldType::Date => ("date", text),
        FieldType::Datetime => ("datetime-local", to_wall_clock(&text).unwrap_or_default()),
        _ => ("text", text),
    };
    let has_seconds = kind == FieldType::Datetime && text.matches(':').count() == 2;
    let list = format!("suggestions-{}", COUNT.fetch_add(1, Ordering::Relaxed));
    let zone = (kind == FieldType::Datetime).then(|| TimeZone::system().iana_name().map(String::from)).flatten();
    let defaults_to_now = keep_wrong && field.path == NOW;
    let zone = zone.map(|zone| match defaults_to_now {
        true => t!("value-now-in-zone", zone = zone),
        false => t!("value-in-zone", zone = zone),
    });
    // Once the box is left, "43" becomes "43%", which shows how it was read.
    let tidy = move |event: web_sys::FocusEvent| {
        let field = reader.try_get_value().filter(|field| field.show.is_some());
        let read = field.and_then(|field| Some((typed::field_value(&event_target_value(&event), &field).ok()?, field)));
        if let Some((value, field)) = read {
            event_target::<HtmlInputElement>(&event).set_value(&typed::field_text(&value, &field));
        }
    };
    let problem = move || {
        let cause = error.get()?.capitalized().text();
        Some(view! { <small class="bad" role="alert">{cause}</small> })
    };
    view! {
        <div class="scalar">
            <input
                class="input"
                type=input_type
                value=text
                step=has_seconds.then_some("1")
                list=(!field.suggestions.is_empty()).then(|| list.clone())
                placeholder=placeholder
                autocomplete="off"
                aria-label=label
                aria-invalid=move || error.read().is_some().to_string()
                data-focus
                on:input=changed
                on:keyup=recheck
                on:blur=tidy
                on:invalid=move |event| _ = error.get_untracked().map(|_| focus_invalid(event))
            />
            <datalist id=list.clone()>
                {field.suggestions.iter().map(|value| view! { <option value=value.clone()></option> }).collect_view()}
            </datalist>
            {zone.map(|zone| view! { <small>{zone}</small> })}
            {problem}
        </div>
    }
    .into_any()
}

fn to_wall_clock(instant: &str) -> Option<String> {
    let wall = TimeZone::system().to_datetime(parse_instant(instant)?);
    Some(wall.strftime(if wall.second() == 0 { "%Y-%m-%dT%H:%M" } else { "%Y-%m-%dT%H:%M:%S" }).to_string())
}

fn from_wall_clock(text: &str) -> Result<Value, Message> {
    let zoned = text.parse().and_then(|wall: jiff::civil::DateTime| wall.to_zoned_datetime(TimeZone::system())).ok();
    let written = zoned.map(|zoned| zoned.timestamp().display_with_offset(zoned.offset()).to_string());
    let readable = written.filter(|written| parse_instant(written).is_some());
    readable.map(Value::from).ok_or_else(|| msg!("value-time-out-of-range"))
}
