//! Writing a change, sending it for review, and taking it back.

use std::sync::Arc;

use messages::msg;
use model::merge::{Choices, Conflict};
use model::{Document, Policy};
use wire::{
    Account, ApiError, Attempt, ChangeId, ChangeInfo, Draft, DraftSource, Event, Result, Revision, Role, Saved, Seen,
    Sent, Status,
};

use super::assessor::Assessor;
use super::comments::comments_on;
use super::content::StoredContent;
use super::rebase::{Rebased, rebase};
use super::steps::ensure_as_seen;
use crate::audit::{Detail, Writer};
use crate::caller::Caller;
use crate::changes;
use crate::error::{ensure, fault};
use crate::input::TextInput;
use crate::live::LiveCache;
use crate::store::Store;
use crate::versions::{Versions, latest_version};
use crate::workers::blocking;

pub struct Drafts {
    store: Store,
    writer: Arc<Writer>,
    live: Arc<LiveCache>,
    versions: Arc<Versions>,
    assessor: Arc<Assessor>,
}

impl Drafts {
    pub(crate) fn new(
        store: Store,
        writer: Arc<Writer>,
        live: Arc<LiveCache>,
        versions: Arc<Versions>,
        assessor: Arc<Assessor>,
    ) -> Self {
        Self { store, writer, live, versions, assessor }
    }

    pub async fn create_draft(&self, caller: &Caller, source: DraftSource) -> Result<ChangeId> {
        let actor = caller.require(Role::Author)?;
        let (key, restored, retires) = match source {
            DraftSource::New(document) => {
                let content = StoredContent::within_limits(*document).await?;
                let mut write = self.writer.begin(actor).await?;
                let used = sql!("SELECT id FROM changes WHERE key = $1 AND status <> 'discarded' LIMIT 1", content.key);
                ensure(!used.exists(&mut write).await?, || {
                    ApiError::conflict(msg!("draft-key-taken", key = content.key.as_str()))
                })?;
                let id = write.insert_change(content, None, Detail::None).await?;
                return write.commit().await.map(|()| id);
            }
            DraftSource::Next(document) => {
                let key = document.key();
                let base = self.versions.newest_number(key).await?;
                ensure(base.is_some(), || ApiError::not_found(msg!("document-not-live", key = key.as_str())))?;
                return self
                    .start_draft(actor, StoredContent::within_limits(*document).await?, base, Detail::None)
                    .await;
            }
            DraftSource::Edited(key, since, edit) => {
                let newest = latest_version(&mut *self.store.read().await?, &key).await?;
                ensure(newest.as_ref().is_none_or(|version| version.revision <= since), || {
                    ApiError::conflict(msg!("draft-proposal-outdated"))
                })?;
                let base = newest.map(|version| version.number);
                let live = self.versions.document_at(&key, base).await?;
                let mut document = live.unwrap_or_else(|| Document::Policy(Policy::new(key)));
                document.apply(*edit);
                return self
                    .start_draft(actor, StoredContent::within_limits(document).await?, base, Detail::None)
                    .await;
            }
            DraftSource::Live(key) => (key, None, false),
            DraftSource::Version(key, number) => (key, Some(number), false),
            DraftSource::Retirement(key) => (key, None, true),
        };
        let base = self.versions.newest_number(&key).await?;
        let document = self.versions.document_at(&key, restored.or(base)).await?.ok_or_else(|| match restored {
            Some(number) => ApiError::conflict(msg!("draft-restores-retirement", number = number)),
            None => ApiError::not_found(msg!("document-not-live", key = key.as_str())),
        })?;
        let content = match retires {
            true => StoredContent::retiring(key, document.kind(), document.name().into()),
            false => blocking(move || StoredContent::new(&document)).await?,
        };
        let detail = restored.map_or(Detail::None, Detail::RestoresVersion);
        self.start_draft(actor, content, base, detail).await
    }

    async fn start_draft(
        &self,
        actor: &Account,
        content: StoredContent,
        base: Option<u32>,
        detail: Detail,
    ) -> Result<ChangeId> {
        let mut write = self.writer.begin(actor).await?;
        let id = write.insert_change(content, base, detail).await?;
        write.commit().await.map(|()| id)
    }

    pub async fn get_draft(&self, caller: &Caller, id: ChangeId) -> Result<Draft> {
        let (change, document) = changes::with_document(&self.store, caller.require_person()?, id).await?;
        let base = self.versions.document_at(&change.info.key, change.info.base_version).await?;
        let comments = comments_on(&mut *self.store.read().await?, id).await?;
        Ok(Draft { change: change.info, document, base, comments })
    }

    pub async fn save_draft(
        &self,
        caller: &Caller,
        id: ChangeId,
        document: Document,
        counter: u32,
        attempt: Attempt,
    ) -> Result<Saved> {
        let actor = caller.require(Role::Author)?;
        let content = StoredContent::within_limits(document).await?;
        let mut write = self.writer.begin(actor).await?;
        let change = changes::get(&mut write, actor, id).await?;
        let info = &change.info;
        change.ensure_open()?;
        ensure(!info.retires, || ApiError::conflict(msg!("draft-retirement")))?;
        ensure(content.key == info.key, || ApiError::invalid(msg!("draft-keep-key", key = info.key.as_str())))?;
        ensure(content.kind == info.kind, || ApiError::invalid(msg!("draft-keep-kind")))?;

        let same = sql!("SELECT id FROM changes WHERE id = $1 AND document = $2", id, content.reference());
        if same.exists(&mut write).await? {
            return Ok(Saved::Stored { counter: info.counter, status: info.status });
        }
        if counter != info.counter {
            drop(write);
            let (theirs, document) = changes::with_document(&self.store, actor, id).await?;
            let document = Box::new(document.ok_or_else(|| fault("a draft has lost its document"))?);
            let was_stored = theirs.internal.last_attempt.is_some_and(|last| last.of_each_editor.contains(&attempt));
            let ChangeInfo { saved_by, counter, .. } = theirs.info;
            return Ok(Saved::Conflict { document, saved_by, counter, was_stored });
        }
        let status = write.replace_content(&change, content, Some(attempt)).await?;
        write.commit().await?;
        Ok(Saved::Stored { counter: info.counter + 1, status })
    }

    pub async fn send_for_review(&self, caller: &Caller, id: ChangeId, counter: u32, summary: String) -> Result<Sent> {
        let actor = caller.require(Role::Author)?;
        let summary = TextInput::Summary.check(&summary)?;
        let (change, document) = changes::with_document(&self.store, actor, id).await?;
        change.may_send()?;
        change.ensure_unedited(counter)?;
        let findings = self.assessor.pass_checks(&change.info.key, document).await?;

        let mut write = self.writer.begin(actor).await?;
        let change = changes::get(&mut write, actor, id).await?;
        change.may_send()?;
        change.ensure_unedited(counter)?;
        write.send(&change.info.key, id, summary).await?;
        write.commit().await?;
        Ok(Sent { id, findings })
    }

    /// Sends a finished document for review, to replace whatever is live under its key. A refusal leaves no draft.
    ///
    /// With `since`, the revision at which the sender read the live set, it replaces nothing that they have not seen,
    /// and the same document sent again is the same change.
    pub async fn propose(
        &self,
        caller: &Caller,
        document: Document,
        summary: &str,
        since: Option<Revision>,
    ) -> Result<Sent> {
        let actor = caller.require(Role::Author)?;
        let summary = TextInput::Summary.check(summary)?;
        let key = document.key().clone();
        let (content, document) = blocking(move || Ok((StoredContent::new(&document)?, document))).await?;
        let base = latest_version(&mut *self.store.read().await?, &key).await?;
        ensure(base.as_ref().zip(since).is_none_or(|(base, since)| base.revision <= since), || {
            ApiError::conflict(msg!("draft-published-meanwhile", key = key.as_str()))
        })?;
        let base = base.map(|version| version.number);
        let findings = self.assessor.pass_checks(&key, Some(document)).await?;

        let mut write = self.writer.begin(actor).await?;
        let same = sql!(
            "SELECT id FROM changes
             WHERE status = 'in_review' AND key = $1 AND COALESCE(base_version, 0) = $2 AND document = $3",
            key,
            base.unwrap_or(0),
            content.reference(),
        );
        if since.is_some()
            && let Some(id) = same.first(&mut write).await?
        {
            return Ok(Sent { id, findings });
        }
        let id = write.insert_change(content, base, Detail::None).await?;
        write.send(&key, id, summary).await?;
        write.commit().await?;
        Ok(Sent { id, findings })
    }

    pub async fn rebase_draft(&self, caller: &Caller, id: ChangeId, choices: Option<Choices>) -> Result<Vec<Conflict>> {
        let actor = caller.require(Role::Author)?;
        let (change, mine) = changes::with_document(&self.store, actor, id).await?;
        let info = change.info.clone();
        let counter = change.info.counter;
        ensure(info.stale, || ApiError::conflict(msg!("draft-not-stale")))?;
        let newest = self.versions.newest_number(&info.key).await?;
        let base = self.versions.document_at(&info.key, info.base_version).await?;
        let theirs = self.versions.document_at(&info.key, newest).await?;
        let rebased =
            blocking(move || rebase(info, [base, mine, theirs], newest, &choices.unwrap_or_default())).await?;
        if let Rebased::Conflicts(conflicts) = rebased {
            return Ok(conflicts);
        }

        let mut write = self.writer.begin(actor).await?;
        let change = changes::get(&mut write, actor, id).await?;
        change.ensure_open()?;
        change.ensure_unedited(counter)?;
        if let Rebased::Content(content, renumbered) = rebased {
            write.replace_content(&change, content, None).await?;
            sql!("UPDATE changes SET base_version = $2 WHERE id = $1", id, newest).run(&mut write).await?;
            for (old, new) in renumbered {
                sql!("UPDATE comments SET rule = $3 WHERE change_id = $1 AND rule = $2", id, old, new)
                    .run(&mut write)
                    .await?;
            }
            write.record_step(&change.info, Event::DraftRebased, Detail::None).await?;
        } else {
            write.set_aside(&change.info, Status::Discarded, Event::DraftDiscarded, Detail::None).await?;
        }
        write.commit().await.map(|()| Vec::new())
    }

    pub async fn withdraw_change(&self, caller: &Caller, id: ChangeId, seen: Seen) -> Result<()> {
        let actor = caller.require(Role::Author)?;
        let mut write = self.writer.begin(actor).await?;
        let change = changes::get(&mut write, actor, id).await?;
        change.ensure_in_review()?;
        ensure_as_seen(&self.live, &mut write, &change, &seen).await?;
        write.set_aside(&change.info, Status::Draft, Event::Withdrawn, Detail::None).await?;
        write.commit().await
    }

    pub async fn discard_draft(&self, caller: &Caller, id: ChangeId, counter: u32) -> Result<()> {
        let actor = caller.require(Role::Author)?;
        let mut write = self.writer.begin(actor).await?;
        let change = changes::get(&mut write, actor, id).await?;
        change.ensure_open()?;
        ensure(change.info.status.is_draft(), || ApiError::conflict(msg!("draft-in-review")))?;
        change.ensure_unedited(counter)?;
        write.set_aside(&change.info, Status::Discarded, Event::DraftDiscarded, Detail::None).await?;
        write.commit().await
    }
}
