//! What the worker says about the draft, kept up to date as it is edited.

use std::collections::HashMap;
use std::sync::Arc;

use findings::{Finding, Report};
use jiff::Timestamp;
use jobs::{Check, Checked, SetDraft, SetLive, Tried, Try};
use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation as spawn;
use model::{Catalog, Document, Field, Key, Part, Problem, Request, Spot, WarningKey};

use super::state::Draft;
use crate::follow::follow;
use crate::worker::Worker;

const CHECK_DELAY_MS: u64 = 200;
const TRY_DELAY_MS: u64 = 30;

#[derive(Clone, Copy)]
pub struct Checks {
    draft: Draft,
    pub worker: Worker,
    /// What keeps the draft from being a valid document.
    pub problems: RwSignal<Vec<Problem>>,
    /// The checks of the draft's finished part. `None` while too little is finished to check.
    pub checked: RwSignal<Option<Checked>>,
    pub tried: RwSignal<Option<Tried>>,
    /// The request that the worker last answered, which lags behind the one that is being typed.
    pub answered: RwSignal<Option<Request>>,
    pub busy: RwSignal<bool>,
    /// Why the worker gives no answers.
    pub failure: RwSignal<Option<String>>,
    /// Whether the author has asked for the notes too.
    pub shows_notes: RwSignal<bool>,
    /// The warning that the author is giving a reason for.
    pub accepting: RwSignal<Option<Finding>>,
    /// Goes up when a request is put into "Try it" from elsewhere.
    pub examples_loaded: RwSignal<u32>,
    /// What the live documents read, which a request may need as well.
    pub live_fields: StoredValue<Vec<Field>>,
    pub live_catalog: StoredValue<Option<Catalog>>,
    live_names: StoredValue<HashMap<Key, String>>,
}

impl Checks {
    pub fn provide(draft: Draft, live: SetLive) -> Self {
        let names = live.documents.iter().map(|document| (document.key().clone(), document.name().to_owned()));
        let live_fields = live.documents.iter().flat_map(Document::fields);
        let this = Self {
            draft,
            worker: Worker::default(),
            problems: RwSignal::default(),
            checked: RwSignal::default(),
            tried: RwSignal::default(),
            answered: RwSignal::default(),
            busy: RwSignal::new(true),
            failure: RwSignal::default(),
            shows_notes: RwSignal::default(),
            accepting: RwSignal::default(),
            examples_loaded: RwSignal::default(),
            live_fields: StoredValue::new(live_fields.filter(|field| !field.is_calculated()).cloned().collect()),
            live_catalog: StoredValue::new(live.documents.iter().find_map(Document::as_catalog).cloned()),
            live_names: StoredValue::new(names.collect()),
        };
        provide_context(this);
        drop(this.worker.run(&live));

        let edited = move || {
            this.busy.set(true);
            draft.document.get()
        };
        spawn(follow(CHECK_DELAY_MS, edited, async move |document| {
            let problems = this.worker.run(&SetDraft(document.clone())).await;
            this.store(problems, this.problems);
            this.run_try().await;
            this.store(this.worker.run(&Check(Timestamp::now())).await, this.checked);
            this.busy.set(!Arc::ptr_eq(&document, &draft.now()));
        }));
        spawn(follow(TRY_DELAY_MS, move || draft.trying.track(), async move |()| this.run_try().await));
        Effect::new(move || {
            let spot = |found: &Finding| Some(Spot { part: found.part.clone(), path: found.condition.clone()? });
            draft
                .flagged
                .set(this.findings(|_| true).iter().filter(|found| this.is_own(found)).filter_map(spot).collect());
        });
        this
    }

    async fn run_try(self) {
        let trying = self.draft.trying.get_untracked();
        let reply = match trying.clone() {
            Some(request) => self.worker.run(&Try { request, now: Timestamp::now() }).await,
            None => Ok(None),
        };
        if reply.is_ok() {
            self.answered.set(trying);
        }
        self.store(reply, self.tried);
    }

    fn store<T: Send + Sync + 'static>(self, reply: Result<T, String>, into: RwSignal<T>) {
        match reply {
            Ok(reply) => into.set(reply),
            Err(failure) => self.failure.set(Some(failure)),
        }
    }

    pub fn report<T: Default>(self, read: impl FnOnce(&Report) -> T) -> T {
        self.checked.read().as_ref().map(|checked| read(&checked.report)).unwrap_or_default()
    }

    /// Those that need attention, and the other notes if the author has asked for them. Accepted ones are left out.
    pub fn findings(self, wanted: impl Fn(&Finding) -> bool) -> Vec<Finding> {
        let shows_notes = self.shows_notes.get();
        let is_shown = |found: &&Finding| found.needs_attention() || shows_notes && !found.is_notable();
        self.report(|report| report.findings.iter().filter(is_shown).filter(|found| wanted(found)).cloned().collect())
    }

    /// The warning that the acceptance with this key is for, if it still comes up.
    pub fn accepted_finding(self, key: &WarningKey) -> Option<Finding> {
        let is_it = |found: &&Finding| found.accepted.is_some() && self.is_own(found) && found.warning_key() == *key;
        self.report(|report| report.findings.iter().find(is_it).cloned())
    }

    pub fn may_accept(self, finding: &Finding) -> bool {
        finding.can_be_accepted() && self.is_own(finding) && self.draft.now().as_catalog().is_none()
    }

    pub fn findings_on(self, part: &Part) -> Vec<Finding> {
        self.findings(|found| found.part == *part && self.is_own(found))
    }

    /// Whether it is about this draft, and not about what the draft does to another document.
    pub fn is_own(self, finding: &Finding) -> bool {
        finding.document == self.draft.change.read_untracked().key
    }

    /// The name of the live document with this key.
    pub fn live_name(self, key: &Key) -> String {
        self.live_names.read_value().get(key).cloned().unwrap_or_else(|| key.to_string())
    }

    /// Whether the rule with this id decides the request that is being tried.
    pub fn is_decided_by(self, id: &str) -> bool {
        self.tried.read().as_ref().and_then(|tried| tried.own.as_ref()?.rule_id.as_deref()) == Some(id)
    }

    pub fn failing_policy_tests(self) -> usize {
        let key = self.draft.change.read_untracked().key.clone();
        self.report(|report| report.tests.iter().filter(|result| !result.passed && result.document == key).count())
    }

    /// How many things must be fixed before review.
    pub fn blockers(self) -> usize {
        self.problems.read().len() + self.checked.read().as_ref().map_or(0, |checked| checked.blockers)
    }

    pub fn load_example(self, request: Request) {
        self.draft.trying.set(Some(request));
        *self.examples_loaded.write() += 1;
    }
}
