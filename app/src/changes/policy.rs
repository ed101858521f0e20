//! A change of a policy or of the action catalog, as a review and a comparison show it.

use findings::Diff;
use leptos::prelude::*;

use super::edits::Edits;
use super::guarantees::GuaranteeAlert;
use super::subject::Subject;
use super::totals::Totals;

/// Without a `diff`, as for an unfinished draft, it only shows the edits. The children stand above the totals.
#[component]
pub fn PolicyChange(
    subject: Subject,
    diff: Option<Diff>,
    title: String,
    caption: String,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let subject = subject.explained_by(diff.as_ref());
    view! {
        <div class="summary stack">
            <GuaranteeAlert subject />
            {children.map(|children| children())}
            {diff.map(|diff| view! { <Totals subject diff title caption /> })}
        </div>
        <Edits subject />
    }
}
