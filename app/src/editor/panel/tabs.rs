//! The panel's tabs, and what each shows.

use findings::{Code, Severity};
use leptos::prelude::*;
use messages::t;
use model::Document;

use super::accept::AcceptDialog;
use super::checks::Findings;
use super::data::{Data, outdated_fields};
use super::guarantees::GuaranteeSummary;
use crate::components::{Tab, Tabs, format};
use crate::draft::{Checks, Draft};

#[derive(Clone, Copy, PartialEq)]
pub enum PanelTab {
    Try,
    Checks,
    Tests,
    Data,
}

/// The parts of the panel that differ between policies and machines.
#[derive(Clone, Copy)]
pub struct PanelParts {
    pub try_it: fn() -> AnyView,
    pub tests: fn() -> AnyView,
    pub add_guarantee: Callback<()>,
}

/// The action catalog gives no `parts`: it is checked by the tests and guarantees of the policies.
#[component]
pub fn Panel(tab: RwSignal<PanelTab>, #[prop(optional)] parts: Option<PanelParts>) -> impl IntoView {
    let draft = expect_context::<Draft>();
    let checks = expect_context::<Checks>();
    Effect::watch(move || checks.examples_loaded.get(), move |_, _, _| tab.set(PanelTab::Try), false);
    let findings = move || match checks.blockers() {
        0 => badge("ask", checks.findings(|found| found.severity == Severity::Warning).len()),
        blockers if checks.problems.read().iter().filter(|found| found.unfinished).count() == blockers => {
            badge("", blockers)
        }
        blockers => badge("error", blockers),
    };
    let tests = move || {
        let (all, failing) = match &*draft.document.get() {
            Document::Policy(policy) => (policy.tests.len(), checks.failing_policy_tests()),
            Document::Machine(machine) => {
                (machine.tests.len(), checks.findings(|found| found.code == Code::FailingTest).len())
            }
            Document::Catalog(_) => (0, 0),
        };
        badge("error", failing).or_else(|| badge("", all))
    };
    let outdated = move || badge("ask", outdated_fields(draft).len());

    let is_policy = draft.now().as_policy().is_some();
    let guarantees = move || parts.map(|parts| view! { <GuaranteeSummary on_add=parts.add_guarantee /> });
    let current = Memo::new(move |_| tab.get());
    let body = move || match current.get() {
        PanelTab::Try => (parts.map(|parts| untrack(parts.try_it)), is_policy.then(guarantees)).into_any(),
        PanelTab::Checks => view! { <Findings />{guarantees()} }.into_any(),
        PanelTab::Tests => parts.map(|parts| untrack(parts.tests)).into_any(),
        PanelTab::Data => view! { <Data /> }.into_any(),
    };
    view! {
        <aside class="panel" aria-label=t!("panel-region")>
            <Tabs label=t!("panel-tabs")>
                {parts.map(|_| view! { <Tab current=tab value=PanelTab::Try>{t!("panel-try")}</Tab> })}
                <Tab current=tab value=PanelTab::Checks>{t!("checks-heading")}{findings}</Tab>
                {parts.map(|_| view! { <Tab current=tab value=PanelTab::Tests>{t!("tests-heading")}{tests}</Tab> })}
                <Tab current=tab value=PanelTab::Data>{t!("panel-data")}{outdated}</Tab>
            </Tabs>
            {body}
        </aside>
        <AcceptDialog />
    }
}

fn badge(class: &str, count: usize) -> Option<AnyView> {
    (count > 0).then(|| view! { <span class=format!("count {class}")>{format::number(count)}</span> }.into_any())
}
