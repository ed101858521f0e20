//! Light or dark, as chosen in this browser.

use leptos::prelude::*;

use crate::browser;

const KEY: &str = "theme";

/// The value of `data-theme`, the label and the icon of each choice. The style sheets know only the last two values.
pub const CHOICES: [(&str, &str, &str); 3] =
    [("system", "Follow this device", "device"), ("light", "Light", "sun"), ("dark", "Dark", "moon")];

pub fn chosen() -> &'static str {
    let kept = browser::recall(KEY);
    CHOICES.into_iter().find(|(theme, ..)| Some(*theme) == kept.as_deref()).unwrap_or(CHOICES[0]).0
}

pub fn apply(theme: &str) {
    _ = document().document_element().map(|root| root.set_attribute("data-theme", theme));
}

pub fn choose(theme: &str) {
    browser::keep(KEY, Some(theme));
    apply(theme);
}
