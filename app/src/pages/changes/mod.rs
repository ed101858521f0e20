//! One version of a policy laid over another. A review, a comparison and a live policy are all drawn from these parts.

mod blocks;
mod cards;
mod catalog;
mod details;
mod guarantees;
mod impact;
mod machine;
mod rego;
mod rules;
mod tests;

use std::collections::HashSet;
use std::sync::Arc;

use analysis::Report;
use leptos::prelude::*;
use model::redline::{Mark, Pair, Redline};
use model::{Catalog, Document, Key, Machine, Policy};

pub use self::blocks::{marked_when, properties};
pub use self::catalog::Actions;
pub use self::details::{Settings, VocabularyTab};
pub use self::guarantees::{GuaranteeAlert, GuaranteesTab};
pub use self::impact::{Impact, decided_by};
pub use self::machine::MachineChange;
pub use self::rego::{RegoDiff, RegoTab};
pub use self::rules::RulesTab;
pub use self::tests::TestsTab;
use super::discussion::Discussion;
use crate::components::{Tab, Tabs};

#[derive(Clone, Copy, PartialEq)]
pub enum Facet {
    Rules,
    Guarantees,
    Tests,
    Vocabulary,
    Rego,
}

/// What the person has opened. A page keeps it while its data is loaded again.
#[derive(Clone, Copy)]
pub struct Viewing {
    pub facet: RwSignal<Facet>,
    search: RwSignal<String>,
    /// The places of unchanged rules that are shown as whole cards.
    unfolded: RwSignal<HashSet<usize>>,
    /// The id of a rule to scroll to.
    sought: RwSignal<Option<String>>,
}

impl Default for Viewing {
    fn default() -> Self {
        Self {
            facet: RwSignal::new(Facet::Rules),
            search: RwSignal::default(),
            unfolded: RwSignal::default(),
            sought: RwSignal::default(),
        }
    }
}

impl Viewing {
    pub fn show_rule(self, id: String) {
        // Setting it again would draw the list anew, and lose the request to scroll.
        if self.facet.get_untracked() != Facet::Rules {
            self.facet.set(Facet::Rules);
        }
        self.search.set(String::new());
        self.sought.set(Some(id));
    }
}

/// What is being shown.
#[derive(Clone, Copy)]
pub struct Subject {
    /// Of a machine or the catalog, it has only the fields and lists.
    redline: StoredValue<Arc<Redline>>,
    /// It has no side if the subject is a policy.
    pub machine: StoredValue<Pair<Arc<Machine>>>,
    pub catalog: StoredValue<Pair<Arc<Catalog>>>,
    /// What the checks say about the newer side, once that is known.
    pub report: RwSignal<Option<Report>>,
    pub discussion: Option<Discussion>,
    pub viewing: Viewing,
}

impl Subject {
    pub fn new(documents: Pair<&Document>, viewing: Viewing) -> Self {
        let machine = documents.and_then(Document::as_machine).map(|machine| Arc::new(machine.clone()));
        let mut redline = Redline::new(documents.map(|document| match document {
            Document::Policy(policy) => policy.clone(),
            Document::Machine(Machine { key, fields, lists, .. })
            | Document::Catalog(Catalog { key, fields, lists, .. }) => {
                Policy { fields: fields.clone(), lists: lists.clone(), ..Policy::new(key.clone()) }
            }
        }));
        redline.settings.retain(|_| documents.and_then(Document::as_policy).latest().is_some());
        let catalog =
            StoredValue::new(documents.and_then(Document::as_catalog).map(|catalog| Arc::new(catalog.clone())));
        let (redline, machine) = (StoredValue::new(Arc::new(redline)), StoredValue::new(machine));
        Self { redline, machine, catalog, report: RwSignal::new(None), discussion: None, viewing }
    }

    pub fn is_machine(self) -> bool {
        self.machine.get_value().latest().is_some()
    }

    pub fn is_catalog(self) -> bool {
        self.catalog.get_value().latest().is_some()
    }

    pub fn redline(self) -> Arc<Redline> {
        self.redline.get_value()
    }

    pub fn is_about(self, key: &Key) -> bool {
        self.redline().policy.as_ref().latest().is_some_and(|policy| policy.key == *key)
    }

    /// The number on the card of the rule with this id.
    pub fn rule_number(self, id: &str) -> Option<usize> {
        self.redline().rules.iter().filter(|rule| rule.id() == id).find_map(|rule| rule.number.latest())
    }
}

/// The edit itself, as rules, tests and Rego.
#[component]
pub fn Edits(subject: Subject) -> impl IntoView {
    if subject.is_catalog() {
        return view! { <Actions subject changed=true /> }.into_any();
    }
    let (redline, current) = (subject.redline(), subject.viewing.facet);
    let count = |count: usize| {
        (count > 0).then(|| view! { <span class="count accent">{count}<span class="unseen">" changed"</span></span> })
    };
    let guarantees = redline.guarantees.iter().filter(|one| one.may_weaken() || one.guarantee.mark() == Mark::Added);
    let guarantees = count(guarantees.count());
    let tests = count(redline.tests.iter().filter(|(test, _)| test.mark() != Mark::Same).count());
    let tally = redline.tally();
    let facet = move || match current.get() {
        Facet::Rules | Facet::Vocabulary => {
            view! { <details::ChangedDetails subject /><RulesTab subject fold=true /> }.into_any()
        }
        Facet::Guarantees => view! { <GuaranteesTab subject /> }.into_any(),
        Facet::Tests => view! { <TestsTab subject /> }.into_any(),
        Facet::Rego => view! { <RegoDiff subject /> }.into_any(),
    };
    view! {
        <section class="edits stack">
            <h2 class="unseen">"The edit"</h2>
            <Tabs label="Show the edit as">
                <Tab current value=Facet::Rules>"Rules"</Tab>
                <Tab current value=Facet::Guarantees>"Guarantees"{guarantees}</Tab>
                <Tab current value=Facet::Tests>"Tests"{tests}</Tab>
                <Tab current value=Facet::Rego>"Rego"</Tab>
                <small class="end tally">{tally}</small>
            </Tabs>
            {facet}
        </section>
    }
    .into_any()
}

/// A long list whose rows are known by their place in it.
fn long_list(count: usize, estimate: f64, row: impl Fn(usize) -> AnyView + Send + Sync + 'static) -> AnyView {
    let keys = Signal::stored(Arc::new((0..count).map(|place| place.to_string()).collect::<Vec<_>>()));
    let row = move |key: String| key.parse().map(&row).ok().into_any();
    view! { <crate::components::Windowed keys estimate row /> }.into_any()
}
