//! The diff of a change against a set of documents. It is worked out once, and shared by everything that needs it.

use std::sync::{Arc, OnceLock};

use findings::Diff;
use model::{Document, Key};
use wire::Result;

use crate::crypto::{hash, hash_json};
use crate::live::{CompiledDocument, DocumentSet};
use crate::memo::Memo;
use crate::workers::{WorkerPool, blocking};

/// A live set with one document replaced, added or taken out.
pub struct ProposedSet {
    pub live: Arc<DocumentSet>,
    pub key: Key,
    /// Equal for two proposals that have the same content and the same live set.
    pub id: String,
    document: Option<Document>,
    compiled: OnceLock<Result<CompiledDocument>>,
}

impl ProposedSet {
    pub async fn new(live: &Arc<DocumentSet>, key: &Key, document: Option<Document>) -> Result<Arc<Self>> {
        let live = live.clone();
        let key = key.clone();
        blocking(move || {
            let id = hash_json(&(live.revision, live.fingerprint()?, &key, &document))?;
            Ok(Arc::new(Self { live, key, id, document, compiled: OnceLock::new() }))
        })
        .await
    }

    pub fn document(&self) -> Option<&Document> {
        self.document.as_ref()
    }

    /// The first call compiles the document, so it belongs on a worker.
    pub fn compiled(&self) -> Result<CompiledDocument> {
        self.compiled.get_or_init(|| CompiledDocument::of(self.document())).clone()
    }

    fn diff(&self) -> Result<ChangeDiff> {
        let Self { live, key, document, .. } = self;
        let diff = live.diff(key, &live.compiled(key), &self.compiled()?);
        let content_hash = hash_json(&(live.document(key), document))?;
        // The rows of an incomplete diff can stay the same while the rest changes, so they hold for one revision only.
        let revision = (!diff.complete).then_some(live.revision.0);
        let digest = hash(&format!("{content_hash} {} {revision:?}", diff.fingerprint));
        Ok(ChangeDiff { diff, digest })
    }
}

pub struct ChangeDiff {
    pub diff: Diff,
    /// What an approval is given for: the content, the version that it replaces, and the structure of the diff.
    pub digest: String,
}

pub struct Diffs {
    analyses: Arc<WorkerPool>,
    known: Memo<ChangeDiff>,
}

impl Diffs {
    pub(crate) fn new(analyses: Arc<WorkerPool>) -> Self {
        Self { analyses, known: Memo::default() }
    }

    /// What would be decided differently with `document` at `key` in `live`.
    pub async fn of(&self, live: &Arc<DocumentSet>, key: &Key, document: Option<Document>) -> Result<Arc<ChangeDiff>> {
        self.of_proposed(&ProposedSet::new(live, key, document).await?).await
    }

    pub async fn of_proposed(&self, proposed: &Arc<ProposedSet>) -> Result<Arc<ChangeDiff>> {
        let analyses = self.analyses.clone();
        let proposed = proposed.clone();
        self.known.get(proposed.id.clone(), async move { analyses.run(move || proposed.diff()).await }).await
    }
}
