//! What stands between a change and the live set: the checks, and the diff that its reviewers approve.

use std::sync::Arc;

use analysis::{Advisories, Diff, Finding, Report};
use jiff::Timestamp;
use model::{CompiledPolicy, Document, Key};
use wire::{ApiError, Assessment, Result};

use crate::access::hash;
use crate::live::{Live, compile};
use crate::{Service, ensure, fault, settings};

/// A live set with one document replaced, added or taken out.
pub struct Candidate {
    live: Arc<Live>,
    key: Key,
    policy: Option<Arc<CompiledPolicy>>,
    content_hash: String,
    advisories: Advisories,
}

impl Candidate {
    fn report(&self) -> Report {
        let Self { live, key, policy, advisories, .. } = self;
        analysis::check_change(live.policies(), key, policy.as_ref(), advisories, Timestamp::now())
    }

    /// The diff, and the digest for which an approval is given.
    pub fn diff(&self) -> (Diff, String) {
        let after = self.live.policies_with(&self.key, self.policy.as_ref());
        let diff = crate::unproven_diff(self.live.policies(), &after, Timestamp::now());
        // Rows that are not the whole story can stay the same while the rest moves, so they hold for one live set only.
        let revision = (!diff.complete).then_some(self.live.revision.0);
        let digest = hash(&format!("{} {} {revision:?}", self.content_hash, diff.fingerprint));
        (diff, digest)
    }

    pub fn assess(&self) -> Assessment {
        let (report, (diff, digest)) = (self.report(), self.diff());
        Assessment { blocking: report.blockers().cloned().collect(), report, diff, digest }
    }
}

pub fn ensure_clear(blocking: &[Finding]) -> Result<()> {
    ensure(blocking.is_empty(), || ApiError::Blocked { findings: blocking.to_vec() })
}

impl Service {
    /// Asks a question about `live` with `document` at `key`, away from the async threads.
    pub(super) async fn examine<T: Send + 'static>(
        &self,
        live: &Arc<Live>,
        key: Key,
        document: Option<Document>,
        question: fn(&Candidate) -> T,
    ) -> Result<T> {
        let (live, advisories) = (live.clone(), settings::get(&mut *self.store.read().await?).await?);
        let examine = move || {
            let policy = document.as_ref().map(compile).transpose()?;
            let content_hash = hash(&serde_json::to_string(&document).map_err(fault)?);
            Ok(question(&Candidate { live, key, policy, content_hash, advisories }))
        };
        self.analyses.run(examine).await
    }

    /// The findings on a document that may go to review.
    pub(super) async fn pass_checks(&self, key: Key, document: Option<Document>) -> Result<Vec<Finding>> {
        let report = self.examine(&self.live(), key, document, Candidate::report).await?;
        ensure_clear(&report.blockers().cloned().collect::<Vec<_>>())?;
        Ok(report.findings)
    }
}
