//! Making a change live, and undoing that.
//!
//! One publish runs at a time. It checks and compiles against the live set first, commits in a transaction that looks
//! at everything again, and then swaps the set in memory. An undo waits for no publish and for no review's analysis:
//! it overtakes them, as another node would.

use std::sync::Arc;

use messages::{Message, msg};
use model::{Document, Key};
use wire::{Account, ApiError, Canary, ChangeId, ChangeInfo, Event, Result, Revision, Role, Seen, VersionInfo};

use super::assessor::{Assessor, ensure_clear, ensure_digest};
use super::canaries::Canaries;
use super::content::StoredContent;
use super::steps::{ensure_as_seen, set_digest};
use super::stored_assessment::pack_assessment;
use crate::audit::{CanaryEnd, Detail, Write, Writer};
use crate::caller::Caller;
use crate::changes::{self, Change};
use crate::contents::{self, PackedText};
use crate::diffs::ProposedSet;
use crate::error::{ensure, fault};
use crate::input::TextInput;
use crate::live::{DocumentSet, LiveCache};
use crate::notify::Notice;
use crate::seals::Chain;
use crate::store::Store;
use crate::versions::{Versions, latest_version};
use crate::workers::blocking;

/// A version that has passed the checks and been compiled.
struct PreparedVersion {
    content: StoredContent,
    digest: String,
    assessment: PackedText,
    next: DocumentSet,
    /// The one that was running when it was checked.
    canary: Option<Canary>,
}

enum Attempt {
    Published(VersionInfo),
    /// An undo, or another node, has published since this attempt took its live set.
    Overtaken,
}

pub struct Publisher {
    store: Store,
    writer: Arc<Writer>,
    live: Arc<LiveCache>,
    versions: Arc<Versions>,
    assessor: Arc<Assessor>,
    undo_assessor: Assessor,
    canaries: Arc<Canaries>,
}

impl Publisher {
    pub(crate) fn new(
        store: Store,
        writer: Arc<Writer>,
        live: Arc<LiveCache>,
        versions: Arc<Versions>,
        assessor: Arc<Assessor>,
        canaries: Arc<Canaries>,
    ) -> Self {
        Self { store, writer, live, versions, undo_assessor: assessor.with_own_workers(), assessor, canaries }
    }

    pub async fn publish_change(self: &Arc<Self>, caller: &Caller, id: ChangeId, seen: Seen) -> Result<VersionInfo> {
        self.publish_if(caller, id, Some(seen.digest.clone()), Some(seen)).await
    }

    /// Publishes the change as it is now, which must be as the admin saw it if they give its `digest`.
    pub async fn publish(
        self: &Arc<Self>,
        caller: &Caller,
        id: ChangeId,
        digest: Option<String>,
    ) -> Result<VersionInfo> {
        self.publish_if(caller, id, digest, None).await
    }

    async fn publish_if(
        self: &Arc<Self>,
        caller: &Caller,
        id: ChangeId,
        digest: Option<String>,
        page: Option<Seen>,
    ) -> Result<VersionInfo> {
        let actor = caller.require(Role::Admin)?.clone();
        let publisher = self.clone();
        uncancellable(async move {
            // This can take seconds, so it comes before the lock is taken.
            let (verified, document) = changes::with_document(&publisher.store, &actor, id).await?;
            ensure_worth_assessing(&verified)?;
            publisher.assessor.prepare_to_publish(&verified.info.key, document).await?;
            let counter = verified.info.counter;
            retry_if_overtaken(|| publisher.try_publish(&actor, id, counter, digest.as_deref(), page.as_ref())).await
        })
        .await
    }

    pub async fn undo_publish(
        self: &Arc<Self>,
        caller: &Caller,
        key: Key,
        number: u32,
        reason: String,
    ) -> Result<VersionInfo> {
        let actor = caller.require(Role::Admin)?.clone();
        let publisher = self.clone();
        let reason = TextInput::Reason.check(&reason)?.to_owned();
        uncancellable(
            async move { retry_if_overtaken(|| publisher.try_undo(&actor, key.clone(), number, &reason)).await },
        )
        .await
    }

    /// `counter` is that of the document whose Rego has been verified.
    async fn try_publish(
        &self,
        actor: &Account,
        id: ChangeId,
        counter: u32,
        digest: Option<&str>,
        page: Option<&Seen>,
    ) -> Result<Attempt> {
        let _lock = self.live.lock_for_publish().await?;
        let live = self.live.current();
        let (seen, document) = changes::with_document(&self.store, actor, id).await?;
        ensure_worth_assessing(&seen)?;
        seen.ensure_unedited(counter)?;
        let ChangeInfo { key, kind, name, .. } = &seen.info;
        let retirement = StoredContent::retiring(key.clone(), *kind, name.clone());
        let prepared = self.prepare(&self.assessor, &live, retirement, document).await?;

        let mut write = self.writer.begin(actor).await?;
        changes::get(&mut write, actor, id).await?.ensure_unedited(seen.info.counter)?;
        set_digest(&mut write, id, &prepared.digest).await?;
        let change = changes::get(&mut write, actor, id).await?;
        if let Some(page) = page {
            ensure_as_seen(&self.live, &mut write, &change, page).await?;
        }
        let outdated = sql!("SELECT at FROM approvals WHERE change_id = $1 AND digest <> $2", id, prepared.digest);
        let outdated = outdated.exists(&mut write).await?;
        change.may_publish().map_err(|error| match outdated {
            true => ApiError::conflict(Message::sentences([error.message(), msg!("publish-approvals-lapsed")])),
            false => error,
        })?;
        ensure_digest(digest, &prepared.digest)?;
        let uncounted = sql!(
            "DELETE FROM approvals
             WHERE change_id = $1 AND reviewer NOT IN (SELECT reviewer FROM counted_approvals WHERE change_id = $1)",
            id,
        );
        uncounted.run(&mut write).await?;
        sql!("UPDATE changes SET status = 'published' WHERE id = $1", id).run(&mut write).await?;
        self.go_live(prepared, write, Some(id), &change.info.summary).await
    }

    async fn try_undo(&self, actor: &Account, key: Key, number: u32, reason: &str) -> Result<Attempt> {
        self.live.refresh().await?;
        let live = self.live.current();
        let newest = latest_version(&mut *self.store.read().await?, &key).await?;
        may_undo(newest.as_ref())?;
        let newest = newest.filter(|version| version.number == number);
        let newest = newest
            .ok_or_else(|| ApiError::conflict(msg!("publish-not-newest", number = number, key = key.as_str())))?;
        let earlier = self.versions.document_at(&key, Some(number - 1).filter(|&earlier| earlier > 0)).await?;
        let retirement = StoredContent::retiring(key, newest.kind, newest.name);
        let prepared = self.prepare(&self.undo_assessor, &live, retirement, earlier).await?;
        self.go_live(prepared, self.writer.begin(actor).await?, None, reason).await
    }

    /// Without a `document`, it is `retirement` that goes live.
    async fn prepare(
        &self,
        assessor: &Assessor,
        live: &Arc<DocumentSet>,
        retirement: StoredContent,
        document: Option<Document>,
    ) -> Result<PreparedVersion> {
        let proposed = ProposedSet::new(live, &retirement.key, document).await?;
        let assessment = assessor.assess(&proposed).await?;
        ensure_clear(&assessment.blocking)?;
        let digest = assessment.digest.clone();
        let (content, assessment, next) = blocking(move || {
            let content = proposed.document().map_or(Ok(retirement), StoredContent::new)?;
            let update = (proposed.key.clone(), proposed.document().cloned());
            let next = proposed.live.with_updates(Revision(proposed.live.revision.0 + 1), vec![update])?;
            Ok((content, pack_assessment(&assessment)?, next))
        })
        .await?;
        let next = self.canaries.keep_canary(assessor, live, &content.key, next).await?;
        let canary = live.canary.as_ref().map(|canary| canary.info.clone());
        Ok(PreparedVersion { content, digest, assessment, next, canary })
    }

    /// Without a `change` it is an undo.
    async fn go_live(
        &self,
        prepared: PreparedVersion,
        mut write: Write,
        change: Option<ChangeId>,
        summary: &str,
    ) -> Result<Attempt> {
        let PreparedVersion { content: StoredContent { key, kind, name, text }, assessment, next, canary, .. } =
            prepared;
        let taken = sql!("SELECT revision FROM versions WHERE revision = $1", next.revision).exists(&mut write).await?;
        if taken {
            return Ok(Attempt::Overtaken);
        }
        self.canaries.ensure_canary_is(&mut write, canary.as_ref().map(|canary| canary.id)).await?;
        if let Some(canary) = canary.filter(|canary| canary.key == key) {
            let why = if change == Some(canary.change) { CanaryEnd::Promoted } else { CanaryEnd::Superseded };
            write.end_canary(canary.id, why).await?;
        }
        let assessment = contents::save(&mut write, Some(&assessment)).await?;
        let document = contents::save(&mut write, text.as_ref()).await?;
        let insert = sql!(
            "INSERT INTO versions (number, revision, key, name, summary, retired, change_id, published_by, published_at,
                assessment, document, kind)
             VALUES ((SELECT COUNT(*) + 1 FROM versions WHERE key = $2), $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
            next.revision,
            key,
            name,
            summary,
            text.is_none(),
            change,
            write.actor,
            write.now,
            assessment,
            document,
            kind,
        );
        insert.run(&mut write).await?;
        write.seal(Chain::Versions, next.revision.0).await?;
        let version = latest_version(&mut write, &key).await?.ok_or_else(|| fault("a new version is missing"))?;
        let event = if change.is_some() { Event::Published } else { Event::Undone };
        let detail = Detail::Version { number: version.number, summary: summary.into() };
        write.record_on(Some(&key), change, event, detail).await?;
        let by = &version.published_by;
        let revision = version.revision;
        Notice::Published { change, key: &key, summary, by, version: version.number, revision }
            .queue(&mut write)
            .await?;
        write.commit().await?;
        self.live.swap(next);
        Ok(Attempt::Published(version))
    }
}

/// The refusals that need no analysis.
fn ensure_worth_assessing(change: &Change) -> Result<()> {
    change.ensure_in_review()?;
    change.ensure_fresh()?;
    // Whether approvals count depends on the digest, so only a change that has none can be refused this early.
    if change.internal.digest.is_none() { change.may_publish() } else { Ok(()) }
}

/// An undo needs no review because it goes back to what was reviewed. Going forward again does need one.
pub fn may_undo(newest: Option<&VersionInfo>) -> Result<()> {
    let newest = newest.ok_or_else(|| ApiError::conflict(msg!("publish-never")))?;
    ensure(newest.change.is_some(), || ApiError::conflict(msg!("publish-undo-of-undo")))
}

/// Starts again from the new live set whenever another publish was quicker.
async fn retry_if_overtaken<F: Future<Output = Result<Attempt>>>(attempt: impl Fn() -> F) -> Result<VersionInfo> {
    loop {
        if let Attempt::Published(version) = attempt().await? {
            return Ok(version);
        }
    }
}

/// Runs `work` to its end even if the caller hangs up. Stopping between the commit and the swap would leave the store
/// on one revision and the engine on another.
async fn uncancellable<T: Send + 'static>(work: impl Future<Output = Result<T>> + Send + 'static) -> Result<T> {
    tokio::spawn(work).await.map_err(fault)?
}
