//! The two versions that are compared, and what the reader has opened of them.

use std::sync::Arc;

use findings::{Diff, Report};
use leptos::prelude::*;
use model::redline::{Mark, Pair, Redline};
use model::{Catalog, Document, Key, Machine, Policy};

use super::discussion::Discussion;
use super::logged::BacktestRun;
use super::outline::Outline;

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
    pub search: RwSignal<String>,
    /// The whole policy is on show, and not only its edits.
    pub whole: RwSignal<bool>,
    /// The id of a rule to scroll to.
    pub scroll_to: RwSignal<Option<String>>,
}

impl Default for Viewing {
    fn default() -> Self {
        Self {
            facet: RwSignal::new(Facet::Rules),
            search: RwSignal::default(),
            whole: RwSignal::default(),
            scroll_to: RwSignal::default(),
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
        self.scroll_to.set(Some(id));
    }
}

/// What is being shown.
#[derive(Clone, Copy)]
pub struct Subject {
    /// For a machine or the catalog, this holds only the fields and lists.
    redline: StoredValue<Arc<Redline>>,
    outline: StoredValue<Arc<Outline>>,
    /// Both sides are `None` unless the subject is a machine.
    pub machine: StoredValue<Pair<Arc<Machine>>>,
    pub catalog: StoredValue<Pair<Arc<Catalog>>>,
    /// What the checks say about the newer side, once that is known.
    pub report: RwSignal<Option<Report>>,
    pub discussion: Option<Discussion>,
    pub backtest: Option<BacktestRun>,
    pub viewing: Viewing,
}

impl Subject {
    pub fn new(documents: Pair<&Document>, viewing: Viewing) -> Self {
        let machine = documents.and_then(Document::as_machine).map(|machine| Arc::new(machine.clone()));
        let mut redline = Redline::new(documents.map(|document| match document {
            Document::Policy(policy) => policy.clone(),
            Document::Machine(Machine { key, fields, lists, accepted_warnings, .. }) => Policy {
                fields: fields.clone(),
                lists: lists.clone(),
                accepted_warnings: accepted_warnings.clone(),
                ..Policy::new(key.clone())
            },
            Document::Catalog(Catalog { key, fields, lists, .. }) => {
                Policy { fields: fields.clone(), lists: lists.clone(), ..Policy::new(key.clone()) }
            }
        }));
        // The stand-in for a new machine has the default settings of a policy.
        let is_policy = documents.and_then(Document::as_policy).latest().is_some();
        redline.settings.retain(|_| is_policy || documents.before.is_some() && documents.after.is_some());
        let catalog =
            StoredValue::new(documents.and_then(Document::as_catalog).map(|catalog| Arc::new(catalog.clone())));
        let outline = StoredValue::new(Arc::new(Outline::new(&redline, Default::default())));
        let redline = StoredValue::new(Arc::new(redline));
        let machine = StoredValue::new(machine);
        let report = RwSignal::new(None);
        Self { redline, outline, machine, catalog, report, discussion: None, backtest: None, viewing }
    }

    /// With the consequences of each edit on its card, if `diff` has them.
    pub fn explained_by(self, diff: Option<&Diff>) -> Self {
        let Some(explanation) = diff.and_then(|diff| diff.explanation.clone()) else { return self };
        Self { outline: StoredValue::new(Arc::new(Outline::new(&self.redline(), explanation))), ..self }
    }

    pub(super) fn outline(self) -> Arc<Outline> {
        self.outline.get_value()
    }

    /// The document is neither new nor retired.
    pub fn has_both_sides(self) -> bool {
        self.redline().policy.as_ref().map(|_| ()).mark() == Mark::Same
    }

    /// A new policy reads as the policy itself, so its parts are not marked as added.
    pub(super) fn shown_mark(self, mark: Mark) -> Mark {
        if self.redline().policy.before.is_none() { Mark::Same } else { mark }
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

    pub(super) fn rule_place(self, id: &str) -> Option<usize> {
        self.redline().rules.iter().rposition(|rule| rule.id() == id)
    }

    /// The number on the card of the rule with this id.
    pub fn rule_number(self, id: &str) -> Option<usize> {
        self.redline().rules.iter().filter(|rule| rule.id() == id).find_map(|rule| rule.number.latest())
    }
}
