use leptos::prelude::*;
use model::catalog::Risk;
use model::{Outcome, sentence};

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
