//! Masks the calculated outputs and messages of logged decisions, by the version of the policy that gave them.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use model::{Decision, Document, Key, request};
use serde::Deserialize;
use wire::{LoggedDecision, Result, Revision};

use super::derived::{PolicyMask, cover};
use super::mask::Mask;
use crate::contents::{self, ContentRef};
use crate::live::LiveCache;
use crate::seals::SealedDocuments;
use crate::store::Store;
use crate::versions::parse_document;

pub struct AnswerMasker {
    store: Store,
    live: Arc<LiveCache>,
    sealed: Arc<SealedDocuments>,
}

/// A version of a policy, or a canary of it.
#[derive(Deserialize)]
struct Source {
    /// That of the version. For a canary, that of the version beside which it started.
    revision: Revision,
    started_at: Option<Timestamp>,
    document: Option<ContentRef>,
}

impl AnswerMasker {
    pub(crate) fn new(store: Store, live: Arc<LiveCache>, sealed: Arc<SealedDocuments>) -> Self {
        Self { store, live, sealed }
    }

    /// The requests of `decisions` must have been masked already.
    pub(crate) async fn apply(&self, mask: &Mask, mut decisions: Vec<&mut LoggedDecision>) -> Result<()> {
        if mask.is_empty() {
            return Ok(());
        }
        let mut by_policy = BTreeMap::<Key, Vec<usize>>::new();
        for (place, logged) in decisions.iter().enumerate() {
            for key in logged.answer.each().iter().filter_map(author) {
                by_policy.entry(key.clone()).or_default().push(place);
            }
        }
        for (key, mut places) in by_policy {
            places.dedup();
            let (versions, canaries) = self.sources(&key).await?;
            let mut by_version = BTreeMap::<_, Vec<usize>>::new();
            for place in places {
                let version = versions.iter().rev().find(|&&revision| revision <= decisions[place].revision);
                by_version.entry(version.copied()).or_default().push(place);
            }
            for (version, places) in by_version {
                // OPA's log does not say whether a canary decided, so each that ran beside this version may have.
                let beside = canaries.iter().filter(|canary| canary.revision == version.unwrap_or_default());
                let mut documents = vec![(None, self.version(&key, version, versions.last().copied()).await?)];
                for Source { started_at, document, .. } in beside {
                    let text = contents::load_optional(&mut *self.store.read().await?, document.clone()).await?;
                    documents.push((*started_at, parse_document(text)?));
                }
                let policies = documents.iter().filter_map(|(since, it)| Some((*since, it.as_ref()?.as_policy()?)));
                let mut masks = Vec::from_iter(policies.map(|(since, policy)| (since, PolicyMask::new(mask, policy))));
                places.into_iter().for_each(|place| cover_answer(decisions[place], &key, &mut masks));
            }
        }
        Ok(())
    }

    /// The revisions at which `key` was published, in order, and its canaries.
    async fn sources(&self, key: &Key) -> Result<(Vec<Revision>, Vec<Source>)> {
        let db = &mut *self.store.read().await?;
        let versions = sql!("SELECT revision FROM versions WHERE key = $1 ORDER BY revision", key).all(db).await?;
        let canaries = sql!(
            "SELECT started_at, document, (SELECT COALESCE(MAX(revision), 0) FROM versions
                 WHERE key = $1 AND published_at <= canaries.started_at) AS revision
             FROM canaries WHERE key = $1",
            key,
        );
        Ok((versions, canaries.all(db).await?))
    }

    async fn version(
        &self,
        key: &Key,
        version: Option<Revision>,
        newest: Option<Revision>,
    ) -> Result<Option<Document>> {
        let live = self.live.current();
        match version {
            Some(revision) if version == newest && revision <= live.revision => Ok(live.document(key).cloned()),
            Some(revision) => parse_document(self.sealed.sealed_document(revision).await?),
            None => Ok(None),
        }
    }
}

/// The policy whose author wrote the message or the outputs of `decision`, if it has any.
fn author(decision: &Decision) -> Option<&Key> {
    let says_something = decision.message.is_some() || !decision.outputs.is_empty();
    decision.policy_id.as_ref().filter(|key| says_something && key.as_str() != model::catalog::KEY)
}

/// `masks` are those of the policies that may have decided at `key`, each with the time from which it may have.
fn cover_answer(logged: &mut LoggedDecision, key: &Key, masks: &mut [(Option<Timestamp>, PolicyMask)]) {
    let answer = logged.answer.clone();
    logged.answer = answer.revised(|action, decision| {
        if author(decision) == Some(key) {
            let single = request::single(&logged.request, action).unwrap_or_else(|| logged.request.clone());
            let running = masks.iter_mut().filter(|(since, _)| since.is_none_or(|since| since <= logged.now));
            let disclosures = Vec::from_iter(running.filter_map(|(_, mask)| mask.judge(decision, &single)));
            cover(decision, &disclosures);
        }
    });
}
