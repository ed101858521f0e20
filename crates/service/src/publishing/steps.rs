//! The writes that move a change along, and the check that a page's step still applies.

use messages::msg;
use model::Key;
use wire::{ApiError, Attempt, ChangeId, ChangeInfo, Comment, Event, Result, Seen, Status};

use super::content::StoredContent;
use crate::audit::{Detail, Write};
use crate::changes::{Attempts, Change};
use crate::contents::{self, ContentRef};
use crate::live::LiveCache;
use crate::notify::Notice;
use crate::store::{Db, Json};

/// How many editors of one draft can still learn whether their last save was stored.
const EDITORS: usize = 100;

impl Write {
    pub(crate) async fn insert_change(
        &mut self,
        content: StoredContent,
        base: Option<u32>,
        detail: Detail,
    ) -> Result<ChangeId> {
        let document = contents::save(self, content.text.as_ref()).await?;
        let insert = sql!(
            "INSERT INTO changes (id, status, key, name, retires, base_version, created_by, saved_by, saved_at,
                document, kind)
             VALUES ((SELECT COALESCE(MAX(id), 0) + 1 FROM changes), 'draft', $1, $2, $3, $4, $5, $5, $6, $7, $8)
             RETURNING id",
            content.key,
            content.name,
            content.text.is_none(),
            base,
            self.actor,
            self.now,
            document,
            content.kind,
        );
        let id = insert.one(self).await?;
        self.contribute(id).await?;
        self.record_on(Some(&content.key), Some(id), Event::DraftCreated, detail).await?;
        Ok(id)
    }

    /// Every edit goes through here, so none leaves an approval standing. Returns the new status.
    pub(crate) async fn replace_content(
        &mut self,
        change: &Change,
        content: StoredContent,
        by: Option<Attempt>,
    ) -> Result<Status> {
        let earlier = change.internal.last_attempt.iter().flat_map(|last| &last.of_each_editor).copied();
        let others = earlier.filter(|other| by.is_none_or(|by| by.editor != other.editor));
        let attempts = Attempts { of_each_editor: by.into_iter().chain(others).take(EDITORS).collect() };
        let change = &change.info;
        let document = contents::save(self, content.text.as_ref()).await?;
        let replaced = sql!("SELECT document FROM changes WHERE id = $1", change.id);
        if let Some(replaced) = replaced.one::<Option<ContentRef>>(self).await? {
            contents::release(self, &replaced).await?;
        }
        let update = sql!(
            "UPDATE changes SET counter = counter + 1, name = $2, document = $3, last_attempt = $4, saved_by = $5,
                saved_at = $6
             WHERE id = $1",
            change.id,
            content.name,
            document,
            Json(attempts),
            self.actor,
            self.now,
        );
        update.run(self).await?;
        if self.contribute(change.id).await? {
            self.record_step(change, Event::DraftJoined, Detail::None).await?;
        }
        if change.status.is_draft() {
            return Ok(change.status);
        }
        self.set_aside(change, Status::Draft, Event::DraftReopened, Detail::None).await?;
        Ok(Status::Draft)
    }

    pub(crate) async fn send(&mut self, key: &Key, id: ChangeId, summary: &str) -> Result<()> {
        let statement =
            "UPDATE changes SET status = 'in_review', summary = $2, sent_by = $3, sent_at = $4 WHERE id = $1";
        sql!(statement, id, summary, self.actor, self.now).run(self).await?;
        self.contribute(id).await?;
        Notice::ReviewRequested { change: id, key, summary, by: &self.actor.clone() }.queue(self).await?;
        self.record_on(Some(key), Some(id), Event::Sent, Detail::Text(summary.into())).await
    }

    pub(crate) async fn comment(&mut self, id: ChangeId, rule: Option<String>, text: &str) -> Result<Comment> {
        let insert = sql!(
            "INSERT INTO comments (id, change_id, author, at, rule, text)
             VALUES ((SELECT COALESCE(MAX(id), 0) + 1 FROM comments), $1, $2, $3, $4, $5) RETURNING *",
            id,
            self.actor,
            self.now,
            rule,
            text,
        );
        Ok(insert.one(self).await?)
    }

    pub(crate) async fn record_step(&mut self, change: &ChangeInfo, event: Event, detail: Detail) -> Result<()> {
        self.record_on(Some(&change.key), Some(change.id), event, detail).await
    }

    /// Whether the actor was not a contributor before.
    async fn contribute(&mut self, id: ChangeId) -> Result<bool> {
        let statement =
            "INSERT INTO contributors (change_id, name) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING name";
        Ok(sql!(statement, id, self.actor).exists(self).await?)
    }

    /// Takes a change out of review, if it is there, which voids its approvals and ends it as a canary.
    pub(crate) async fn set_aside(
        &mut self,
        change: &ChangeInfo,
        status: Status,
        event: Event,
        detail: Detail,
    ) -> Result<()> {
        sql!("UPDATE changes SET status = $2, digest = NULL WHERE id = $1", change.id, status).run(self).await?;
        sql!("DELETE FROM approvals WHERE change_id = $1", change.id).run(self).await?;
        self.record_step(change, event, detail).await
    }
}

pub async fn set_digest(db: &mut Db, id: ChangeId, digest: &str) -> Result<()> {
    Ok(sql!("UPDATE changes SET digest = $2 WHERE id = $1", id, digest).run(db).await?)
}

/// A page may have been open for a long time, and its buttons are meant for what it shows.
pub async fn ensure_as_seen(live: &LiveCache, db: &mut Db, change: &Change, seen: &Seen) -> Result<()> {
    change.ensure_unedited(seen.counter)?;
    Err(ApiError::conflict(match (&seen.canary, live.canary_on(db, &change.info.key).await?) {
        (then, now) if *then == now => return Ok(()),
        (_, None) => msg!("canary-ended-meanwhile"),
        (Some(then), Some(now)) if then.id == now.id => msg!("canary-resized-meanwhile", percent = now.percent),
        (_, Some(now)) => msg!("canary-started-meanwhile", name = now.started_by, change = now.change),
    }))
}
