//! Reading changes, and saying which step each one may take next.

use messages::{count, msg};
use model::Document;
use serde::{Deserialize, Serialize};
use wire::{Account, ApiError, Approval, Attempt, ChangeId, ChangeInfo, Result, Role, Settings, Status};

use crate::contents::{self, ContentRef};
use crate::error::{ensure, fault};
use crate::store::{Db, Query, Store, settings};
use crate::versions::parse_document;
use crate::workers::blocking;

/// `$1` is the viewer's name.
macro_rules! select_changes {
    ($rest:literal) => {
        concat!(
            "SELECT id, key, kind, name, summary, status, retires, base_version, counter, last_attempt, digest,
                created_by, saved_by, saved_at, sent_by, sent_at,
                COALESCE(base_version, 0) <> (SELECT COALESCE(MAX(number), 0) FROM versions WHERE key = c.key) AS stale,
                EXISTS (SELECT 1 FROM versions own JOIN versions later USING (key)
                    WHERE own.change_id = c.id AND later.number = own.number + 1 AND later.change_id IS NULL) AS undone,
                (SELECT COUNT(*) FROM counted_approvals WHERE change_id = c.id) AS approvals,
                EXISTS (SELECT 1 FROM counted_approvals WHERE change_id = c.id AND reviewer = $1) AS approved,
                EXISTS (SELECT 1 FROM contributors JOIN same_person same ON other = contributors.name
                    WHERE change_id = c.id AND same.name = $1 AND known = 1) AS contributed,
                (SELECT MIN(other) FROM same_person WHERE name = $1 AND other <> $1 AND other IN (
                    SELECT name FROM contributors WHERE change_id = c.id
                    UNION SELECT reviewer FROM counted_approvals WHERE change_id = c.id)) AS alias
             FROM changes c ",
            $rest
        )
    };
}

/// A change as one account sees it.
pub struct Change {
    pub info: ChangeInfo,
    pub internal: Internal,
    pub approvals_needed: usize,
}

/// The last stored saves, the newest first.
#[derive(Serialize, Deserialize)]
pub struct Attempts {
    #[serde(default)]
    pub of_each_editor: Vec<Attempt>,
}

/// The columns that are not handed to callers.
#[derive(Deserialize)]
pub struct Internal {
    pub last_attempt: Option<Attempts>,
    pub digest: Option<String>,
    /// The viewer has approved it, and that still counts.
    pub approved: bool,
    /// The viewer has edited it or sent it for review.
    pub contributed: bool,
    /// Another account that is the viewer's, or may be, and that had a hand in it or has approved it.
    pub alias: Option<String>,
}

impl Internal {
    fn is_open_to_approval(&self) -> bool {
        !self.contributed && !self.approved && self.alias.is_none()
    }
}

/// Newest first.
pub async fn open(db: &mut Db, viewer: &Account) -> Result<Vec<ChangeInfo>> {
    let statement = select_changes!("WHERE status IN ('draft', 'changes_requested', 'in_review') ORDER BY id DESC");
    list(db, viewer, sql!(statement, viewer.name)).await
}

pub async fn recently_published(db: &mut Db, viewer: &Account) -> Result<Vec<ChangeInfo>> {
    let statement = select_changes!(
        "JOIN (SELECT change_id, revision FROM versions WHERE change_id IS NOT NULL ORDER BY revision DESC LIMIT 20) v
         ON v.change_id = c.id ORDER BY v.revision DESC"
    );
    list(db, viewer, sql!(statement, viewer.name)).await
}

pub async fn get(db: &mut Db, viewer: &Account, id: ChangeId) -> Result<Change> {
    let change = load(db, viewer, sql!(select_changes!("WHERE id = $2"), viewer.name, id)).await?.pop();
    change.ok_or_else(|| ApiError::not_found(msg!("change-not-found", id = id)))
}

async fn list(db: &mut Db, viewer: &Account, query: Query) -> Result<Vec<ChangeInfo>> {
    Ok(load(db, viewer, query).await?.into_iter().map(|change| change.info).collect())
}

async fn load(db: &mut Db, viewer: &Account, query: Query) -> Result<Vec<Change>> {
    let Settings { approvals_needed, .. } = settings::get(db).await?;
    let complete = |(mut info, internal): (ChangeInfo, Internal)| {
        if info.status == Status::InReview && info.approvals >= approvals_needed {
            info.status = Status::Approved;
        }
        info.stale &= info.status.is_open();
        let has = |role| viewer.roles.contains(&role);
        info.waits_for_you = match info.status {
            Status::InReview if !info.stale => has(Role::Reviewer) && internal.is_open_to_approval(),
            Status::Approved if !info.stale => has(Role::Admin),
            Status::InReview | Status::Approved | Status::ChangesRequested => has(Role::Author) && internal.contributed,
            Status::Draft | Status::Published | Status::Discarded => false,
        };
        Change { info, internal, approvals_needed }
    };
    Ok(query.pairs(db).await?.into_iter().map(complete).collect())
}

/// The document is the one that belongs to the change's counter, even while somebody is saving.
pub async fn with_document(store: &Store, viewer: &Account, id: ChangeId) -> Result<(Change, Option<Document>)> {
    let (change, text) = loop {
        let db = &mut *store.read().await?;
        let change = get(db, viewer, id).await?;
        let counter = change.info.counter;
        let select = || sql!("SELECT document FROM changes WHERE id = $1 AND counter = $2", id, counter);
        let Some(content) = select().first::<Option<ContentRef>>(db).await? else { continue };
        let Some(content) = content else { break (change, None) };
        if let Some(text) = contents::find(db, &content).await? {
            break (change, Some(text));
        }
        // Only a later save deletes it.
        ensure(!select().exists(db).await?, || fault(format!("the document of change {id} is damaged")))?;
    };
    Ok((change, blocking(|| parse_document(text)).await?))
}

pub async fn approvals(db: &mut Db, id: ChangeId) -> Result<Vec<Approval>> {
    let query = sql!(
        "SELECT reviewer, at, reviewer IN (SELECT reviewer FROM counted_approvals WHERE change_id = $1) AS counts
         FROM approvals WHERE change_id = $1 ORDER BY at",
        id,
    );
    Ok(query.all(db).await?)
}

pub async fn contributors(db: &mut Db, id: ChangeId) -> Result<Vec<String>> {
    Ok(sql!("SELECT name FROM contributors WHERE change_id = $1 ORDER BY name", id).all(db).await?)
}

/// These look only at the change. The caller checks the role.
impl Change {
    pub fn ensure_open(&self) -> Result<()> {
        let ChangeInfo { id, status, .. } = &self.info;
        match status {
            Status::Published => Err(ApiError::conflict(msg!("change-published", id = id))),
            Status::Discarded => Err(ApiError::conflict(msg!("change-discarded", id = id))),
            Status::Draft | Status::ChangesRequested | Status::InReview | Status::Approved => Ok(()),
        }
    }

    pub(crate) fn ensure_in_review(&self) -> Result<()> {
        self.ensure_open()?;
        ensure(self.info.status.is_in_review(), || ApiError::conflict(msg!("change-is-draft")))
    }

    pub(crate) fn ensure_fresh(&self) -> Result<()> {
        ensure(!self.info.stale, || ApiError::conflict(msg!("change-stale")))
    }

    pub(crate) fn ensure_unedited(&self, counter: u32) -> Result<()> {
        ensure(self.info.counter == counter, || {
            ApiError::conflict(msg!("change-just-edited", name = &self.info.saved_by))
        })
    }

    pub(crate) fn may_send(&self) -> Result<()> {
        self.ensure_open()?;
        ensure(self.info.status.is_draft(), || ApiError::conflict(msg!("change-in-review")))?;
        self.ensure_fresh()
    }

    pub(crate) fn may_approve(&self) -> Result<()> {
        ensure(!self.internal.contributed, || ApiError::forbidden(msg!("change-own")))?;
        if let Some(alias) = &self.internal.alias {
            return Err(ApiError::forbidden(msg!("change-alias", alias = alias)));
        }
        self.ensure_in_review()
    }

    pub(crate) fn may_publish(&self) -> Result<()> {
        self.ensure_in_review()?;
        self.ensure_fresh()?;
        ensure(self.info.status == Status::Approved, || {
            let missing = count(self.approvals_needed - self.info.approvals);
            ApiError::conflict(msg!("change-needs-approvals", missing = missing))
        })
    }
}
