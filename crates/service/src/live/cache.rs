//! This node's copy of the live documents, and how recently it was compared with the store.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use model::Key;
use tokio::sync::futures::Notified;
use tokio::sync::{Mutex, MutexGuard, Notify, watch};
use tokio::time::timeout;
use wire::{ApiError, Canary, Result, Revision};

use super::canary_seal::sealed_canary;
use super::set::{DocumentSet, RunningCanary};
use crate::contents::{self, ContentRef};
use crate::crypto::{KeyPair, hash};
use crate::error::{ensure, fault};
use crate::seals::SealedDocuments;
use crate::store::{Db, STORE_TIMEOUT, Store};
use crate::versions::parse_document;
use crate::workers::blocking;

/// No decision is made with documents that were replaced longer ago than this.
const MAX_AGE: Duration = Duration::from_secs(1);
const REFRESH_PAUSE: Duration = Duration::from_millis(200);

pub struct LiveCache {
    store: Store,
    key: Arc<KeyPair>,
    sealed: Arc<SealedDocuments>,
    current: RwLock<Arc<DocumentSet>>,
    /// Held for the whole of a publish, so that this node's publishes do not overtake each other. An undo does without.
    publishing: Mutex<()>,
    /// Held while another node's versions are compiled. A publish's long analysis must not hold that up.
    refreshing: Mutex<()>,
    replaced: Notify,
    freshness: watch::Sender<Freshness>,
}

#[derive(Clone, Copy, Default)]
struct Freshness {
    /// The cache has everything that was published before this.
    confirmed: Option<Instant>,
    /// The last attempt to read the store failed.
    failed: bool,
}

impl Freshness {
    fn is_fresh(&self) -> bool {
        self.confirmed.is_some_and(|confirmed| confirmed.elapsed() < MAX_AGE)
    }
}

impl LiveCache {
    pub(crate) fn new(store: Store, key: Arc<KeyPair>, sealed: Arc<SealedDocuments>) -> Self {
        Self {
            store,
            key,
            sealed,
            current: RwLock::default(),
            publishing: Mutex::default(),
            refreshing: Mutex::default(),
            replaced: Notify::default(),
            freshness: watch::Sender::default(),
        }
    }

    pub fn current(&self) -> Arc<DocumentSet> {
        self.current.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Completes at the next new revision, or when a canary starts or ends.
    pub fn replaced(&self) -> Notified<'_> {
        self.replaced.notified()
    }

    /// Waits for any publish on this node, and then refreshes.
    pub async fn lock_for_publish(&self) -> Result<MutexGuard<'_, ()>> {
        let lock = self.publishing.lock().await;
        self.refresh().await.map(|()| lock)
    }

    /// Takes the set that this node has just committed.
    pub fn swap(&self, next: DocumentSet) {
        self.replace_if(Arc::new(next), |now, next| now < next);
    }

    /// Decisions wait for this task, so it does nothing else.
    pub async fn run_refresh(self: Arc<Self>) {
        while !self.store.is_closed() {
            // A failure has been logged, and the next round tries again.
            let _ = self.confirm().await;
            tokio::time::sleep(REFRESH_PAUSE).await;
        }
    }

    /// Refreshes, and notes the time or the failure for [`ensure_fresh`](Self::ensure_fresh).
    pub async fn confirm(&self) -> Result<()> {
        let began = Instant::now();
        let refreshed = self.refresh().await;
        self.freshness.send_modify(|freshness| match refreshed {
            Ok(()) => *freshness = Freshness { confirmed: Some(began), failed: false },
            Err(_) => freshness.failed = true,
        });
        refreshed
    }

    /// Call it before taking the documents for a decision. It waits if this node is behind, and fails if it cannot
    /// read the store.
    pub async fn ensure_fresh(&self) -> Result<()> {
        if self.freshness.borrow().is_fresh() {
            return Ok(());
        }
        let asked = Instant::now();
        let mut freshness = self.freshness.subscribe();
        // On a slow node every confirmation may be old when it comes. One that began after this request did is enough.
        let will_do = |freshness: &Freshness| freshness.is_fresh() || freshness.confirmed >= Some(asked);
        let settled =
            timeout(STORE_TIMEOUT, freshness.wait_for(|freshness| freshness.failed || will_do(freshness))).await;
        let settled = *settled.map_err(|_| fault("this node is too far behind the store"))?.map_err(fault)?;
        ensure(will_do(&settled), || ApiError::Unavailable)
    }

    /// Whether a decision would get past [`ensure_fresh`](Self::ensure_fresh), perhaps after a wait.
    pub fn is_following_store(&self) -> bool {
        let freshness = *self.freshness.borrow();
        freshness.is_fresh()
            || freshness.confirmed.is_some_and(|confirmed| !freshness.failed && confirmed.elapsed() < STORE_TIMEOUT)
    }

    /// Loads the versions that the store has and this node lacks. At the start that is all of them. Later it is those
    /// of other nodes, and any of this node's own whose commit went through but was not confirmed.
    pub(crate) async fn refresh(&self) -> Result<()> {
        let _refreshing = self.refreshing.lock().await;
        let mut live = self.current();
        let rows = self.sealed.versions_after(live.revision).await?;
        if let Some(revision) = rows.iter().map(|row| row.revision).max() {
            let next = blocking(move || {
                let updates = rows.into_iter().map(|row| Ok((row.key, parse_document(row.document)?)));
                live.with_updates(revision, updates.collect::<Result<_>>()?).map_err(fault)
            });
            live = Arc::new(next.await?);
        }
        // In one step with the versions, or some of a canary's requests would go to the live set in between.
        let live = self.with_stored_canary(&live).await?.map_or(live, Arc::new);
        self.replace_if(live, |now, next| now <= next);
        Ok(())
    }

    /// The canary that the store has now, with the hash of its document.
    pub async fn running_canary(&self, db: &mut Db) -> Result<Option<(Canary, String)>> {
        sealed_canary(db, &self.key).await
    }

    pub(crate) async fn canary_on(&self, db: &mut Db, key: &Key) -> Result<Option<Canary>> {
        Ok(self.running_canary(db).await?.map(|(canary, _)| canary).filter(|canary| canary.key == *key))
    }

    /// `live` with the canary that the store has, or `None` if it has that one already.
    async fn with_stored_canary(&self, live: &Arc<DocumentSet>) -> Result<Option<DocumentSet>> {
        let mut db = self.store.read_to_decide().await?;
        let (stored, document_hash) = self.running_canary(&mut db).await?.unzip();
        if stored.as_ref() == live.canary.as_ref().map(|canary| &canary.info) {
            return Ok(None);
        }
        // It was proved beside the newest live set only. A node that has just fallen behind goes on without it.
        let content = sql!(
            "SELECT document FROM canaries WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM versions WHERE revision > $2)",
            stored.as_ref().map(|canary| canary.id),
            live.revision,
        );
        let text = match content.first::<Option<ContentRef>>(&mut db).await? {
            Some(Some(content)) => contents::find(&mut db, &content).await?.map(Some),
            retirement => retirement.map(|_| None),
        };
        drop(db);
        let text = text.filter(|text| Some(hash(text.as_deref().unwrap_or_default())) == document_hash);
        let stored = stored.zip(text);
        let live = live.clone();
        if stored.is_none() && live.canary.is_none() {
            return Ok(None);
        }
        blocking(move || {
            let mut next = live.with_updates(live.revision, Vec::new())?;
            next.canary = stored
                .map(|(info, text)| RunningCanary::new(info, parse_document(text)?, &live).map(Box::new))
                .transpose()?;
            Ok(Some(next))
        })
        .await
    }

    /// Both a publish and a refresh can bring a revision. `is_due` compares the present one with that of `next`.
    fn replace_if(&self, next: Arc<DocumentSet>, is_due: fn(Revision, Revision) -> bool) {
        let revision = next.revision;
        let mut live = self.current.write().unwrap_or_else(PoisonError::into_inner);
        if is_due(live.revision, revision) && !Arc::ptr_eq(&live, &next) {
            // Freeing a large set takes a while, so the old one outlives the lock.
            let old = std::mem::replace(&mut *live, next);
            drop(live);
            self.replaced.notify_waiters();
            if old.revision < revision {
                tracing::info!(revision = revision.0, "a new revision is live");
            }
        }
    }
}
