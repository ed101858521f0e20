use leptos::prelude::*;
use model::FieldType;

use crate::browser;

/// A symbol of `public/icons.svg`. It is decoration: the words beside it, or a label, carry the meaning.
#[component]
pub fn Icon(name: &'static str, #[prop(optional)] class: &'static str) -> impl IntoView {
    let symbol = leptos::svg::r#use().attr("href", format!("{}#{name}", browser::asset("icons.svg")));
    view! { <svg class=format!("i {class}") aria-hidden="true">{symbol}</svg> }
}

pub fn type_icon(kind: FieldType) -> &'static str {
    match kind {
        FieldType::Boolean => "toggle",
        FieldType::Choice => "tag",
        FieldType::Text => "text",
        FieldType::Integer | FieldType::Number => "number",
        FieldType::Date => "calendar",
        FieldType::Datetime => "clock",
        FieldType::List | FieldType::Items => "list",
    }
}
