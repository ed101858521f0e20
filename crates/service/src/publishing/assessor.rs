//! What a change must pass before it goes live: the checks, the diff that its reviewers approve, and a run of its Rego.

use std::sync::Arc;

use findings::{Advisories, Finding, Report};
use jiff::{SignedDuration, Timestamp};
use messages::{Language, Message, msg};
use model::{Clock, Document, Key, NOW, Policy};
use wire::{ApiError, Assessment, Result};

use super::advisories;
use super::fields::FieldCatalog;
use crate::crypto::hash_json;
use crate::diffs::{Diffs, ProposedSet};
use crate::error::ensure;
use crate::live::{DocumentSet, LiveCache};
use crate::memo::Memo;
use crate::store::Store;
use crate::workers::WorkerPool;

/// How many boundary cases the exported Rego is run on, besides the policy's own tests.
const BOUNDARY_CASES: usize = 200;
/// How long a report holds if a test in it may read the clock.
const CLOCK_REPORT_AGE: SignedDuration = SignedDuration::from_secs(10);

struct Checked {
    report: Report,
    /// `None` if the report is the same at any time.
    good_until: Option<Timestamp>,
}

fn reads_clock(policy: &Policy) -> bool {
    policy.valid_from.is_some() || policy.valid_until.is_some() || policy.reads(NOW)
}

fn check(proposed: &ProposedSet, advisories: &Advisories, actions: &[String]) -> Result<Checked> {
    let ProposedSet { live, key, .. } = proposed;
    let compiled = proposed.compiled()?;
    let now = Timestamp::now();
    let mut report = Report::default();
    if compiled.policy.is_some() || live.compiled(key).policy.is_some() {
        report = analysis::check_change(live.policies(), key, compiled.policy.as_ref(), advisories, now);
    }
    report.extend(compiled.machine.iter().map(|machine| analysis::check_machine(machine, actions, now)));
    let mut policies = live.policies().iter().chain(&compiled.policy).map(|policy| &policy.source);
    let is_timeless = report.tests.is_empty() || compiled.machine.is_none() && !policies.any(reads_clock);
    Ok(Checked { report, good_until: (!is_timeless).then(|| Timestamp::now() + CLOCK_REPORT_AGE) })
}

/// Runs the exported Rego of a policy in regorus, and fails if it disagrees with the reference evaluator. When
/// deciding, regorus evaluates only the winning rule, so nothing else would notice a fault in the rest.
fn verify_export(proposed: &ProposedSet) -> Result<()> {
    let Some(policy) = proposed.compiled()?.policy else { return Ok(()) };
    let now = Timestamp::now();
    let mut requests = Vec::from_iter(policy.source.tests.iter().map(|test| test.input.clone()));
    requests.extend(analysis::boundary_cases(&policy, BOUNDARY_CASES, now));
    engine::verify_export(&policy, &requests, Clock::RequestOr(now)).map(drop).map_err(|mismatch| {
        tracing::error!("refusing to publish: {}", mismatch.message().render(Language::English));
        let refusal = msg!("publish-export-mismatch");
        ApiError::conflict(Message::sentences([mismatch.message(), refusal]))
    })
}

pub fn ensure_clear(blocking: &[Finding]) -> Result<()> {
    ensure(blocking.is_empty(), || ApiError::Blocked { findings: blocking.to_vec() })
}

/// `saw` is the digest that somebody was shown, if they say so.
pub fn ensure_digest(saw: Option<&str>, digest: &str) -> Result<()> {
    ensure(saw.is_none_or(|saw| saw == digest), || ApiError::conflict(msg!("change-digest-moved")))
}

pub struct Assessor {
    store: Store,
    live: Arc<LiveCache>,
    fields: Arc<FieldCatalog>,
    diffs: Arc<Diffs>,
    pub(super) analyses: Arc<WorkerPool>,
    reports: Memo<Checked>,
}

impl Assessor {
    pub(crate) fn new(
        store: Store,
        live: Arc<LiveCache>,
        fields: Arc<FieldCatalog>,
        diffs: Arc<Diffs>,
        analyses: Arc<WorkerPool>,
    ) -> Self {
        Self { store, live, fields, diffs, analyses, reports: Memo::default() }
    }

    /// An assessor that never waits for this one's work.
    pub(crate) fn with_own_workers(&self) -> Self {
        let analyses = Arc::new(WorkerPool::with_default_size());
        let diffs = Arc::new(Diffs::new(analyses.clone()));
        Self::new(self.store.clone(), self.live.clone(), self.fields.clone(), diffs, analyses)
    }

    async fn checked(&self, proposed: &Arc<ProposedSet>) -> Result<Arc<Checked>> {
        let advisories = advisories::load(&mut *self.store.read().await?).await?;
        let actions = self.fields.actions().await?;
        let key = hash_json(&(&proposed.id, &advisories, &actions))?;
        self.reports.forget_if(&key, |checked| checked.good_until.is_some_and(|until| until < Timestamp::now()));
        let analyses = self.analyses.clone();
        let proposed = proposed.clone();
        self.reports.get(key, async move { analyses.run(move || check(&proposed, &advisories, &actions)).await }).await
    }

    pub(crate) async fn assess(&self, proposed: &Arc<ProposedSet>) -> Result<Assessment> {
        let (checked, diffed) = tokio::try_join!(self.checked(proposed), self.diffs.of_proposed(proposed))?;
        Ok(Assessment {
            report: checked.report.clone(),
            blocking: checked.report.blockers().cloned().collect(),
            diff: diffed.diff.clone(),
            digest: diffed.digest.clone(),
        })
    }

    /// The digest for which an approval of `document` at `key` in `live` is given.
    pub(crate) async fn digest(
        &self,
        live: &Arc<DocumentSet>,
        key: &Key,
        document: Option<Document>,
    ) -> Result<String> {
        Ok(self.diffs.of(live, key, document).await?.digest.clone())
    }

    /// Verifies the exported Rego of `document`, and has its assessment ready for when the publish takes its lock.
    pub(crate) async fn prepare_to_publish(&self, key: &Key, document: Option<Document>) -> Result<()> {
        let proposed = ProposedSet::new(&self.live.current(), key, document).await?;
        let verified = proposed.clone();
        let verify = self.analyses.run(move || verify_export(&verified));
        tokio::try_join!(verify, self.checked(&proposed), self.diffs.of_proposed(&proposed)).map(drop)
    }

    /// The findings on a document that may go to review.
    pub(crate) async fn pass_checks(&self, key: &Key, document: Option<Document>) -> Result<Vec<Finding>> {
        document.iter().try_for_each(Document::check_sizes)?;
        let checked = self.checked(&ProposedSet::new(&self.live.current(), key, document).await?).await?;
        ensure_clear(&checked.report.blockers().cloned().collect::<Vec<_>>())?;
        Ok(checked.report.findings.clone())
    }
}
