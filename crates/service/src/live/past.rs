//! Rebuilding the documents that were live at an earlier revision.

use std::sync::Arc;

use model::Key;
use serde::Deserialize;
use wire::{CanaryId, Result, Revision};

use super::cache::LiveCache;
use super::set::DocumentSet;
use crate::contents::{self, ContentRef};
use crate::seals::SealedDocuments;
use crate::store::Store;
use crate::versions::parse_document;
use crate::workers::WorkerPool;

pub struct PastSets {
    store: Store,
    live: Arc<LiveCache>,
    sealed: Arc<SealedDocuments>,
    analyses: Arc<WorkerPool>,
}

impl PastSets {
    pub(crate) fn new(
        store: Store,
        live: Arc<LiveCache>,
        sealed: Arc<SealedDocuments>,
        analyses: Arc<WorkerPool>,
    ) -> Self {
        Self { store, live, sealed, analyses }
    }

    /// The set that was live at `revision`, with any `canary` in it, and the key at which it has that one's document.
    pub(crate) async fn set_at(
        &self,
        revision: Revision,
        canary: Option<CanaryId>,
    ) -> Result<(DocumentSet, Option<Key>)> {
        #[derive(Deserialize)]
        struct CanaryRow {
            key: Key,
            document: Option<ContentRef>,
        }

        #[derive(Deserialize)]
        struct Replaced {
            key: Key,
            revision: Option<Revision>,
        }
        self.live.refresh().await?;
        let live = self.live.current();
        let mut db = self.store.read().await?;
        let replaced_since = sql!(
            "SELECT key, (SELECT MAX(revision) FROM versions WHERE key = later.key AND revision <= $1) AS revision
             FROM (SELECT DISTINCT key FROM versions WHERE revision > $1) later",
            revision,
        );
        let replaced: Vec<Replaced> = replaced_since.all(&mut db).await?;
        let canary = sql!("SELECT key, document FROM canaries WHERE id = $1", canary);
        let canary = match canary.first(&mut db).await? {
            Some(CanaryRow { key, document }) => Some((key, contents::load_optional(&mut db, document).await?)),
            None => None,
        };
        drop(db);
        let canary_key = canary.as_ref().map(|(key, _)| key.clone());
        let mut rows = Vec::new();
        for Replaced { key, revision } in replaced {
            let document = match revision {
                Some(revision) => self.sealed.sealed_document(revision).await?,
                None => None,
            };
            rows.push((key, document));
        }
        rows.extend(canary);
        let rewind = move || {
            let updates = rows.into_iter().map(|(key, text)| Ok((key, parse_document(text)?)));
            live.with_updates(revision, updates.collect::<Result<_>>()?)
        };
        Ok((self.analyses.run(rewind).await?, canary_key))
    }
}
