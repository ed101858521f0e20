use leptos::prelude::*;
use model::catalog::Risk;
use model::{Outcome, Truth, sentence};

use super::Icon;

/// An outcome's CSS class and icon.
pub fn outcome_look(outcome: Outcome) -> (&'static str, &'static str) {
    match outcome {
        Outcome::Approve => ("approve", "approve"),
        Outcome::Reject => ("reject", "reject"),
        Outcome::PromptUser => ("ask", "person"),
        Outcome::DelegateToSubAgent => ("delegate", "delegate"),
    }
}

/// An outcome as icon, word and colour together. `was` draws it in outline, as one that no longer holds.
#[component]
pub fn OutcomeBadge(outcome: Outcome, #[prop(optional)] was: bool) -> impl IntoView {
    let (class, icon) = outcome_look(outcome);
    let class = format!("outcome {class}{}", if was { " was" } else { "" });
    view! { <span class=class><Icon name=icon />{outcome.label()}</span> }
}

#[component]
pub fn RiskBadge(level: Risk) -> impl IntoView {
    let class = ["badge", "badge ask", "badge error"][level as usize];
    view! { <span class=class>{format!("{} risk", sentence::capitalised(level.name()))}</span> }
}

/// A tick, a cross or a question mark.
pub fn truth_mark(truth: Truth) -> AnyView {
    let (class, icon, label) = match truth {
        Truth::True => ("mark ok", "check", "Met"),
        Truth::False => ("mark error", "x", "Not met"),
        Truth::Unknown => ("mark ask", "question", "Unknown"),
    };
    view! { <span class=class role="img" aria-label=label><Icon name=icon /></span> }.into_any()
}
