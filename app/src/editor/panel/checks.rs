//! Everything that the checks found, the most serious first.

use leptos::prelude::*;
use messages::{count, t};
use model::{Document, Part, sentence};

use super::accept::AcceptedWarnings;
use crate::components::{Checkbox, Icon};
use crate::draft::{Checks, Draft};
use crate::editor::findings;

/// A longer list would only be slow. Fixing these brings up the next ones.
const LISTED: usize = 50;

#[component]
pub fn Findings() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let checks = expect_context::<Checks>();
    let place = move |part: &Part| {
        let name = sentence::part(part, &draft.now()).text();
        let part = part.clone();
        view! { <button type="button" class="link place" on:click=move |_| draft.show(&part)>{name}</button> }
            .into_any()
    };
    let notes = Memo::new(move |_| checks.checked.read().as_ref().map_or(0, |checked| checked.notes));
    let list = move || {
        let problems = checks.problems.get();
        let mut found = checks.findings(|_| true);
        found.sort_by_key(|found| (!found.is_notable(), found.inherited, found.severity));
        let asked = if checks.shows_notes.get() { notes.get() } else { 0 };
        let total = problems.len() + asked + checks.checked.read().as_ref().map_or(0, |checked| checked.findings);
        let problems = problems.iter().map(|problem| findings::problem(problem, Some(place(&problem.part))));
        let found = found.into_iter().map(|finding| {
            let place = match checks.is_own(&finding) {
                true => place(&finding.part),
                false => {
                    let place = t!("checks-in-document", name = checks.live_name(&finding.document));
                    view! { <small class="place">{place}</small> }.into_any()
                }
            };
            findings::finding(finding, Some(place))
        });
        let listed: Vec<_> = problems.chain(found).take(LISTED).collect();
        let more = (total > listed.len()).then(|| t!("checks-more", more = count(total - listed.len())));
        view! { {listed}<small>{more}</small> }
    };
    let all_clear = match *draft.now() {
        Document::Policy(_) => t!("checks-clear-policy"),
        Document::Machine(_) => t!("checks-clear-machine"),
        Document::Catalog(_) => t!("checks-clear-catalog"),
    };
    let clean = move || {
        !checks.busy.get()
            && checks.problems.read().is_empty()
            && checks.findings(::findings::Finding::is_notable).is_empty()
    };
    let ask_for_notes = move || {
        let label = t!("checks-show-notes", notes = count(notes.get()));
        (notes.get() > 0)
            .then(|| view! { <Checkbox label hint=t!("checks-show-notes-hint") value=checks.shows_notes /> })
    };
    view! {
        <section class="finding-list">
            <div class="row">
                <h2>{t!("checks-heading")}</h2>
                <small class="end row" hidden=move || !checks.busy.get()>
                    <span class="spinner"></span>{t!("checks-running")}
                </small>
            </div>
            <p class="note ok item" hidden=move || !clean()>
                <Icon name="approve" class="good" />{all_clear}
            </p>
            {list}
            {ask_for_notes}
            <AcceptedWarnings />
        </section>
    }
}
