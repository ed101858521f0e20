//! What each reviewer has seen of a change, so that a second round can show them only what is new.

use std::sync::Arc;

use findings::Diff;
use jiff::Timestamp;
use messages::msg;
use serde::Deserialize;
use wire::{ApiError, ChangeId, LastLook, Result, Role};

use crate::audit::{Write, Writer};
use crate::caller::Caller;
use crate::changes;
use crate::contents::{self, ContentRef};
use crate::diffs::Diffs;
use crate::live::LiveCache;
use crate::store::Store;
use crate::versions::parse_document;
use crate::workers::blocking;

pub struct Looks {
    store: Store,
    writer: Arc<Writer>,
    live: Arc<LiveCache>,
    diffs: Arc<Diffs>,
}

impl Looks {
    pub(crate) fn new(store: Store, writer: Arc<Writer>, live: Arc<LiveCache>, diffs: Arc<Diffs>) -> Self {
        Self { store, writer, live, diffs }
    }

    /// Notes that the caller is looking at the change as of `counter`, and returns what they saw before that.
    pub async fn look_at_change(&self, caller: &Caller, id: ChangeId, counter: u32) -> Result<Option<LastLook>> {
        let actor = caller.require(Role::Reviewer)?;
        let is_new = sql!(
            "SELECT id FROM changes c WHERE id = $1 AND counter = $2 AND status = 'in_review' AND NOT EXISTS
                (SELECT 1 FROM looks WHERE change_id = c.id AND looks.counter = c.counter AND reviewer = $3)",
            id,
            counter,
            actor.name,
        );
        let is_new = is_new.exists(&mut *self.store.read().await?).await?;
        if is_new {
            let mut write = self.writer.begin(actor).await?;
            write.note_look(id, counter).await?;
            write.commit().await?;
        }
        self.last_look(&actor.name, id, counter).await
    }

    /// What the change as of `counter` decides differently from what the caller saw before that.
    pub async fn compare_with_last_look(&self, caller: &Caller, id: ChangeId, counter: u32) -> Result<Diff> {
        let actor = caller.require(Role::Reviewer)?;
        let (change, document) = changes::with_document(&self.store, actor, id).await?;
        change.ensure_unedited(counter)?;
        let seen = self.last_look(&actor.name, id, counter).await?;
        let seen = seen.ok_or_else(|| ApiError::not_found(msg!("change-first-look")))?;
        let live = self.live.current();
        let update = (change.info.key.clone(), Some(seen.document));
        let then = blocking(move || live.with_updates(live.revision, vec![update]).map(Arc::new)).await?;
        Ok(self.diffs.of(&then, &change.info.key, document).await?.diff.clone())
    }

    async fn last_look(&self, reviewer: &str, id: ChangeId, counter: u32) -> Result<Option<LastLook>> {
        #[derive(Deserialize)]
        struct Row {
            at: Timestamp,
            document: ContentRef,
        }
        let newest = sql!(
            "SELECT at, document FROM looks WHERE change_id = $1 AND reviewer = $2 AND counter < $3
             ORDER BY counter DESC LIMIT 1",
            id,
            reviewer,
            counter,
        );
        let db = &mut *self.store.read().await?;
        let Some(Row { at, document }) = newest.first(db).await? else { return Ok(None) };
        let text = contents::load(db, &document).await?;
        Ok(blocking(|| parse_document(Some(text))).await?.map(|document| LastLook { at, document }))
    }
}

impl Write {
    /// Does nothing unless the change is in review as of `counter`. A retirement has no content that could change.
    pub(crate) async fn note_look(&mut self, id: ChangeId, counter: u32) -> Result<()> {
        let insert = sql!(
            "INSERT INTO looks (change_id, reviewer, counter, at, document)
             SELECT id, $3, counter, $4, document FROM changes
             WHERE id = $1 AND counter = $2 AND status = 'in_review' AND document IS NOT NULL
             ON CONFLICT DO NOTHING RETURNING document",
            id,
            counter,
            self.actor,
            self.now,
        );
        match insert.first::<ContentRef>(self).await? {
            Some(content) => contents::retain(self, &content).await,
            None => Ok(()),
        }
    }
}
