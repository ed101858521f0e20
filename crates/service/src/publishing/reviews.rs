//! Reviewing a change.

use std::sync::Arc;
use std::time::Duration;

use messages::msg;
use model::Problem;
use wire::{
    ApiError, Assessment, ChangeId, ChangeInfo, Comment, CommentId, Event, Permissions, Queue, Result, Review, Role,
    Seen, Settings, Status, Validity,
};

use super::assessor::{Assessor, ensure_clear, ensure_digest};
use super::comments::{COMMENTERS, comments_on};
use super::steps::{ensure_as_seen, set_digest};
use super::stored_assessment::load_assessment;
use crate::audit::{Detail, Writer, activity};
use crate::caller::Caller;
use crate::changes::{self, Change};
use crate::diffs::ProposedSet;
use crate::error::ensure;
use crate::fleet::{fleet_differences, has_fleet};
use crate::input::TextInput;
use crate::live::{DocumentSet, LiveCache};
use crate::notify::Notice;
use crate::store::{Store, settings};
use crate::versions::{Versions, version_history};
use crate::workers::blocking;

const RECHECK_PAUSE: Duration = Duration::from_millis(500);

pub struct Reviews {
    store: Store,
    writer: Arc<Writer>,
    live: Arc<LiveCache>,
    versions: Arc<Versions>,
    assessor: Arc<Assessor>,
}

impl Reviews {
    pub(crate) fn new(
        store: Store,
        writer: Arc<Writer>,
        live: Arc<LiveCache>,
        versions: Arc<Versions>,
        assessor: Arc<Assessor>,
    ) -> Self {
        Self { store, writer, live, versions, assessor }
    }

    pub async fn get_queue(&self, caller: &Caller) -> Result<Queue> {
        let actor = caller.require_person()?;
        let db = &mut *self.store.read().await?;
        let Settings { approvals_needed, .. } = settings::get(db).await?;
        Ok(Queue {
            open: changes::open(db, actor).await?,
            published: changes::recently_published(db, actor).await?,
            approvals_needed,
        })
    }

    pub async fn get_review(&self, caller: &Caller, id: ChangeId) -> Result<Review> {
        let actor = caller.require_person()?;
        // In this order, so that a version which is published in between makes the change stale.
        let live = self.live.current();
        let (mut change, after) = changes::with_document(&self.store, actor, id).await?;
        let key = change.info.key.clone();
        let (before, assessment, problems) = if change.info.status.is_open() {
            let base = self.base_set(&live, &change.info).await?;
            let proposed = ProposedSet::new(&base, &key, after.clone()).await?;
            let (assessment, problems) = match self.assessor.assess(&proposed).await {
                Ok(assessment) => (Some(assessment), Vec::new()),
                Err(ApiError::Invalid { problems, .. }) => (None, problems),
                Err(error) => return Err(error),
            };
            (base.document(&key).cloned(), assessment, problems)
        } else {
            let assessment = self.published_assessment(id).await?;
            (self.versions.document_at(&key, change.info.base_version).await?, assessment, Vec::new())
        };
        if let Some(Assessment { digest, .. }) = &assessment
            && !change.info.stale
            && self.note_digest(&change, &live, digest).await?
        {
            change = changes::get(&mut *self.store.read().await?, actor, id).await?;
        }

        let db = &mut *self.store.read().await?;
        let has_fleet = has_fleet(db).await?;
        Ok(Review {
            may: permissions(caller, &change, assessment.as_ref(), &problems),
            approvals: changes::approvals(db, id).await?,
            approvals_needed: change.approvals_needed,
            contributors: changes::contributors(db, id).await?,
            comments: comments_on(db, id).await?,
            history: version_history(db, &key).await?,
            live_validity: Validity::of(live.document(&key)),
            canary: self.live.canary_on(db, &key).await?,
            activity: activity(db, id).await?,
            fleet: after.as_ref().filter(|_| has_fleet).map(fleet_differences).unwrap_or_default(),
            has_fleet,
            change: change.info,
            before,
            after,
            assessment,
            problems,
        })
    }

    async fn published_assessment(&self, id: ChangeId) -> Result<Option<Assessment>> {
        let db = &mut *self.store.read().await?;
        match sql!("SELECT assessment FROM versions WHERE change_id = $1", id).first(db).await? {
            Some(content) => load_assessment(db, &content).await.map(Some),
            None => Ok(None),
        }
    }

    /// `live` with the version that a change started from. Against a newer one, what others have published since would
    /// read as this change's edits, reversed.
    async fn base_set(&self, live: &Arc<DocumentSet>, change: &ChangeInfo) -> Result<Arc<DocumentSet>> {
        let live = live.clone();
        if !change.stale {
            return Ok(live);
        }
        let base = (change.key.clone(), self.versions.document_at(&change.key, change.base_version).await?);
        blocking(move || live.with_updates(live.revision, vec![base]).map(Arc::new)).await
    }

    pub async fn approve_change(&self, caller: &Caller, id: ChangeId, digest: String) -> Result<()> {
        self.approve(caller, id, Some(&digest)).await
    }

    /// Approves the change as it is now, which must be as the reviewer saw it if they say what they `saw`.
    pub async fn approve(&self, caller: &Caller, id: ChangeId, saw: Option<&str>) -> Result<()> {
        let actor = caller.require(Role::Reviewer)?;
        let (seen, document) = changes::with_document(&self.store, actor, id).await?;
        seen.may_approve()?;
        let base = self.base_set(&self.live.current(), &seen.info).await?;
        let digest = self.assessor.digest(&base, &seen.info.key, document).await?;
        ensure_digest(saw, &digest)?;

        let mut write = self.writer.begin(actor).await?;
        let change = changes::get(&mut write, actor, id).await?;
        change.may_approve()?;
        change.ensure_unedited(seen.info.counter)?;
        if change.internal.approved && change.internal.digest.as_ref() == Some(&digest) {
            return Ok(());
        }
        let approval = sql!(
            "INSERT INTO approvals (change_id, reviewer, at, digest) VALUES ($1, $2, $3, $4)
             ON CONFLICT (change_id, reviewer) DO UPDATE SET at = $3, digest = $4",
            id,
            write.actor,
            write.now,
            digest,
        );
        approval.run(&mut write).await?;
        write.note_look(id, change.info.counter).await?;
        set_digest(&mut write, id, &digest).await?;
        write.record_step(&change.info, Event::Approved, Detail::None).await?;
        let ChangeInfo { key, summary, approvals, .. } = &changes::get(&mut write, actor, id).await?.info;
        if *approvals == change.approvals_needed {
            Notice::Approved { change: id, key, summary, by: &actor.name }.queue(&mut write).await?;
        }
        write.commit().await
    }

    pub async fn request_changes(&self, caller: &Caller, id: ChangeId, seen: Seen, reason: String) -> Result<()> {
        let actor = caller.require(Role::Reviewer)?;
        let reason = TextInput::Reason.check(&reason)?;
        let mut write = self.writer.begin(actor).await?;
        let change = changes::get(&mut write, actor, id).await?;
        change.ensure_in_review()?;
        ensure_as_seen(&self.live, &mut write, &change, &seen).await?;
        write.note_look(id, change.info.counter).await?;
        write.comment(id, None, reason).await?;
        write
            .set_aside(&change.info, Status::ChangesRequested, Event::ChangesRequested, Detail::Text(reason.into()))
            .await?;
        write.commit().await
    }

    pub async fn add_comment(
        &self,
        caller: &Caller,
        id: ChangeId,
        rule: Option<String>,
        text: String,
    ) -> Result<Comment> {
        let actor = caller.require_any(&COMMENTERS)?;
        let text = TextInput::Comment.check(&text)?;
        let mut write = self.writer.begin(actor).await?;
        changes::get(&mut write, actor, id).await?.ensure_open()?;
        let comment = write.comment(id, rule, text).await?;
        write.commit().await?;
        Ok(comment)
    }

    pub async fn resolve_comment(&self, caller: &Caller, id: CommentId, resolved: bool) -> Result<()> {
        let mut write = self.writer.begin(caller.require_any(&COMMENTERS)?).await?;
        let update = sql!(
            "UPDATE comments SET resolved = $2
             WHERE id = $1 AND (SELECT status FROM changes WHERE id = change_id) NOT IN ('published', 'discarded')
             RETURNING id",
            id,
            resolved,
        );
        let found = update.exists(&mut write).await?;
        ensure(found, || ApiError::not_found(msg!("change-no-comment", id = id)))?;
        write.commit().await
    }

    /// Rechecks the approvals at the start, and after every publish.
    pub(crate) async fn run_rechecks(self: Arc<Self>) {
        let mut checked = None;
        while !self.store.is_closed() {
            let revision = Some(self.live.current().revision);
            if revision != checked && self.recheck_approvals().await.is_ok() {
                checked = revision;
            }
            tokio::time::sleep(RECHECK_PAUSE).await;
        }
    }

    /// Puts the changes whose digest has changed back before their reviewers, which keeps the queue accurate and ends
    /// the canary of such a change. Publishing does not rely on this, and works the digest out for itself.
    async fn recheck_approvals(&self) -> Result<()> {
        let approved = sql!("SELECT id FROM changes WHERE status = 'in_review' AND digest IS NOT NULL");
        let ids: Vec<ChangeId> = approved.all(&mut *self.store.read().await?).await?;
        let mut result = Ok(());
        // One that fails does not hold up the others.
        for id in ids {
            result = result.and(self.recheck(id).await);
        }
        result
    }

    async fn recheck(&self, id: ChangeId) -> Result<()> {
        let nobody = Caller::command_line();
        let (change, document) = changes::with_document(&self.store, nobody.require_person()?, id).await?;
        if !change.info.status.is_in_review() || change.info.stale {
            return Ok(());
        }
        let live = self.live.current();
        let digest = match self.assessor.digest(&live, &change.info.key, document).await {
            Ok(digest) => digest,
            // An earlier release may have had wider limits.
            Err(ApiError::Invalid { .. }) => String::new(),
            Err(error) => return Err(error),
        };
        self.note_digest(&change, &live, &digest).await.map(drop)
    }

    /// Stores the digest that an approved change has against `live`. Returns whether it had another.
    async fn note_digest(&self, change: &Change, live: &DocumentSet, digest: &str) -> Result<bool> {
        let Some(old) = change.internal.digest.as_ref().filter(|old| *old != digest) else { return Ok(false) };
        let update = sql!(
            "UPDATE changes SET digest = $3
             WHERE id = $1 AND digest = $2 AND status = 'in_review'
                AND $4 = (SELECT COALESCE(MAX(revision), 0) FROM versions)",
            change.info.id,
            old,
            digest,
            live.revision,
        );
        let mut write = self.writer.begin_as_server().await?;
        update.run(&mut write).await?;
        write.commit().await.map(|()| true)
    }
}

fn permissions(caller: &Caller, change: &Change, assessment: Option<&Assessment>, problems: &[Problem]) -> Permissions {
    let role = |role| caller.require(role).map(drop);
    let valid = ensure(problems.is_empty(), || model::Invalid(problems.to_vec()).into());
    let clear = valid.and(assessment.map_or(Ok(()), |assessment| ensure_clear(&assessment.blocking)));
    // Such an approval would be accepted, and lead nowhere.
    let worth_approving = ensure(!change.internal.approved, || ApiError::conflict(msg!("change-approved-by-you")))
        .and(change.ensure_fresh())
        .and(clear.clone());
    Permissions {
        edit: role(Role::Author).and(change.ensure_open()),
        send: role(Role::Author).and(change.may_send()).and(clear.clone()),
        withdraw: role(Role::Author).and(change.ensure_in_review()),
        comment: caller.require_any(&COMMENTERS).and(change.ensure_open()),
        approve: role(Role::Reviewer).and(change.may_approve()).and(worth_approving),
        request_changes: role(Role::Reviewer).and(change.ensure_in_review()),
        publish: role(Role::Admin).and(change.may_publish()).and(clear),
    }
}
