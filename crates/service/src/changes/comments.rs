//! The discussion of a change.

use wire::{ApiError, ChangeId, Comment, CommentId, Result, Role};

use super::get;
use crate::access::Write;
use crate::store::Db;
use crate::{Caller, PROSE_CHARS, Service, ensure, typed};

pub const COMMENTERS: [Role; 3] = [Role::Author, Role::Reviewer, Role::Admin];

impl Service {
    pub async fn add_comment(
        &self,
        caller: &Caller,
        id: ChangeId,
        rule: Option<String>,
        text: String,
    ) -> Result<Comment> {
        let actor = caller.require_any(&COMMENTERS)?;
        let text = typed(&text, "comment", PROSE_CHARS)?;
        let mut write = self.write(actor).await?;
        get(&mut write, actor, id).await?.ensure_open()?;
        let comment = write.comment(id, rule, text).await?;
        write.commit().await?;
        Ok(comment)
    }

    pub async fn resolve_comment(&self, caller: &Caller, id: CommentId, resolved: bool) -> Result<()> {
        let mut write = self.write(caller.require_any(&COMMENTERS)?).await?;
        let update = sql!(
            "UPDATE comments SET resolved = $2
             WHERE id = $1 AND (SELECT status FROM changes WHERE id = change_id) NOT IN ('published', 'discarded')
             RETURNING id",
            id,
            resolved,
        );
        let found = update.exists(&mut write).await?;
        ensure(found, || ApiError::not_found(format_args!("comment {id} on an open change")))?;
        write.commit().await
    }
}

impl Write {
    pub(super) async fn comment(&mut self, id: ChangeId, rule: Option<String>, text: &str) -> Result<Comment> {
        let insert = sql!(
            "INSERT INTO comments (id, change_id, author, at, rule, text)
             VALUES ((SELECT COALESCE(MAX(id), 0) + 1 FROM comments), $1, $2, $3, $4, $5) RETURNING *",
            id,
            self.actor,
            self.now,
            rule,
            text,
        );
        insert.one(self).await
    }
}

pub async fn of_change(db: &mut Db, id: ChangeId) -> Result<Vec<Comment>> {
    sql!("SELECT * FROM comments WHERE change_id = $1 ORDER BY id", id).all(db).await
}
