//! The column beside the canvas.

mod checks;
mod data;
mod test_row;
mod tests;
mod try_it;

use analysis::{Code, Severity};
use leptos::prelude::*;

pub use self::test_row::{TestRow, Verdict};
use super::{Checks, Draft, machine};
use crate::components::{Tab, Tabs};

#[derive(Clone, Copy, PartialEq)]
pub enum PanelTab {
    Try,
    Checks,
    Tests,
    Data,
}

#[component]
pub fn Panel(tab: RwSignal<PanelTab>) -> impl IntoView {
    let (draft, checks) = (expect_context::<Draft>(), expect_context::<Checks>());
    Effect::watch(move || checks.examples_loaded.get(), move |_, _, _| tab.set(PanelTab::Try), false);
    let findings = move || match checks.blockers() {
        0 => count("ask", checks.findings(|found| found.severity == Severity::Warning).len()),
        blockers if checks.problems.read().iter().filter(|found| found.unfinished).count() == blockers => {
            count("", blockers)
        }
        blockers => count("error", blockers),
    };
    let drawing = use_context::<machine::Drawing>();
    let tests = move || {
        let (all, failing) = match drawing {
            None => (draft.policy(|policy| policy.tests.len()), tests::failing(draft, checks)),
            Some(drawing) => {
                (drawing.machine.read().tests.len(), checks.findings(|found| found.code == Code::FailingTest).len())
            }
        };
        count("error", failing).or_else(|| count("", all))
    };
    // The catalog has no tests or guarantees of its own. It is checked by those of the policies.
    let is_catalog = draft.now().as_catalog().is_some();
    let current = Memo::new(move |_| tab.get());
    let body = move || match current.get() {
        PanelTab::Try if drawing.is_some() => machine::TryIt().into_any(),
        PanelTab::Tests if drawing.is_some() => machine::Tests().into_any(),
        PanelTab::Checks if is_catalog => checks::Findings().into_any(),
        PanelTab::Try => view! { <try_it::TryIt /><checks::GuaranteeSummary /> }.into_any(),
        PanelTab::Checks => view! { <checks::Findings /><checks::GuaranteeSummary /> }.into_any(),
        PanelTab::Tests => view! { <tests::Tests /> }.into_any(),
        PanelTab::Data => view! { <data::Data /> }.into_any(),
    };
    view! {
        <aside class="panel" aria-label="Trying and checking">
            <Tabs label="Panel">
                {(!is_catalog).then(|| view! { <Tab current=tab value=PanelTab::Try>"Try it"</Tab> })}
                <Tab current=tab value=PanelTab::Checks>"Checks"{findings}</Tab>
                {(!is_catalog).then(|| view! { <Tab current=tab value=PanelTab::Tests>"Tests"{tests}</Tab> })}
                <Tab current=tab value=PanelTab::Data>"Data"{move || count("ask", data::behind(draft).len())}</Tab>
            </Tabs>
            {body}
        </aside>
    }
}

fn count(class: &str, count: usize) -> Option<AnyView> {
    (count > 0)
        .then(|| view! { <span class=format!("count {class}")>{model::sentence::count(count)}</span> }.into_any())
}
