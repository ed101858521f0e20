//! Letting an approved change decide a share of the requests before it is published.
//!
//! There is one canary at a time, and it passes the same checks as a publish. It must also keep the guarantees of the
//! version that is still live, and no later publish may break any of that while it runs.

use std::sync::Arc;

use findings::{Advisories, Proof};
use jiff::Timestamp;
use messages::{Message, msg};
use model::{CompiledPolicy, Expr, Key, Kind, Policy};
use wire::{ApiError, Canary, CanaryId, ChangeId, Event, Result, Role, Seen};

use super::assessor::{Assessor, ensure_clear, ensure_digest};
use super::steps::ensure_as_seen;
use crate::audit::{CanaryEnd, Detail, Writer};
use crate::caller::Caller;
use crate::changes;
use crate::contents::{self, PackedText};
use crate::crypto::hash;
use crate::diffs::ProposedSet;
use crate::error::ensure;
use crate::input::TextInput;
use crate::live::{DocumentSet, LiveCache, RunningCanary, seal_canary};
use crate::store::{Db, Json, Param as _, Store};
use crate::workers::blocking;

fn ensure_share(percent: u32) -> Result<()> {
    ensure((1..100).contains(&percent), || ApiError::invalid(msg!("canary-share")))
}

fn describe_share(Canary { percent, field, .. }: &Canary) -> Detail {
    Detail::CanaryShare { percent: *percent, field: field.clone() }
}

pub struct Canaries {
    store: Store,
    writer: Arc<Writer>,
    live: Arc<LiveCache>,
    assessor: Arc<Assessor>,
}

impl Canaries {
    pub(crate) fn new(store: Store, writer: Arc<Writer>, live: Arc<LiveCache>, assessor: Arc<Assessor>) -> Self {
        Self { store, writer, live, assessor }
    }

    /// Fails unless the running canary is the one that a publish was `checked` against. Another node may have started
    /// one.
    pub(crate) async fn ensure_canary_is(&self, db: &mut Db, checked: Option<CanaryId>) -> Result<()> {
        ensure(self.live.running_canary(db).await?.map(|(canary, _)| canary.id) == checked, || {
            ApiError::conflict(msg!("canary-just-changed"))
        })
    }

    pub async fn start_canary(
        &self,
        caller: &Caller,
        id: ChangeId,
        seen: Seen,
        percent: u32,
        field: String,
    ) -> Result<()> {
        let actor = caller.require(Role::Admin)?;
        let field = TextInput::Field.check(&field)?.to_owned();
        ensure_share(percent)?;
        let (verified, document) = changes::with_document(&self.store, actor, id).await?;
        ensure(verified.info.kind != Kind::Machine, || ApiError::conflict(msg!("canary-machine")))?;
        verified.may_publish()?;
        verified.ensure_unedited(seen.counter)?;
        self.assessor.prepare_to_publish(&verified.info.key, document).await?;

        let _lock = self.live.lock_for_publish().await?;
        let live = self.live.current();
        let (checked, document) = changes::with_document(&self.store, actor, id).await?;
        checked.may_publish()?;
        checked.ensure_unedited(seen.counter)?;
        let proposed = ProposedSet::new(&live, &checked.info.key, document).await?;
        let digest = pass_as_canary(&self.assessor, &proposed).await?;
        let text = blocking(move || proposed.document().map(|it| PackedText::new(&Json(it).to_sql())).transpose());
        let text = text.await?;
        ensure_digest(Some(&seen.digest), &digest)?;

        let mut write = self.writer.begin(actor).await?;
        let change = changes::get(&mut write, actor, id).await?;
        change.may_publish()?;
        ensure_as_seen(&self.live, &mut write, &change, &seen).await?;
        let moved = sql!("SELECT revision FROM versions WHERE revision > $1", live.revision).exists(&mut write).await?;
        ensure(!moved && change.internal.digest == Some(digest), || {
            ApiError::conflict(msg!("canary-published-meanwhile"))
        })?;
        if let Some((Canary { change, .. }, _)) = self.live.running_canary(&mut write).await? {
            return Err(ApiError::conflict(msg!("canary-running", change = change)));
        }
        let canary = Canary {
            id: sql!("SELECT COALESCE(MAX(id), 0) + 1 FROM canaries").one(&mut write).await?,
            change: id,
            key: change.info.key.clone(),
            percent,
            field,
            started_by: write.actor.clone(),
            started_at: write.now,
        };
        let document_hash = text.as_ref().map_or_else(|| hash(""), |text| text.hash().into());
        let document = contents::save(&mut write, text.as_ref()).await?;
        let insert = sql!(
            "INSERT INTO canaries (id, change_id, key, percent, field, started_by, started_at, seal, document_hash,
                document)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
            canary.id,
            id,
            canary.key,
            percent,
            canary.field,
            canary.started_by,
            canary.started_at,
            seal_canary(&write.key, &canary, &document_hash)?,
            document_hash,
            document,
        );
        insert.run(&mut write).await?;
        write.record_step(&change.info, Event::CanaryStarted, describe_share(&canary)).await?;
        write.commit().await?;
        self.live.refresh().await
    }

    /// It needs no new checks, since what was proved at the start holds for any share.
    pub async fn resize_canary(&self, caller: &Caller, id: ChangeId, seen: Seen, percent: u32) -> Result<()> {
        let actor = caller.require(Role::Admin)?;
        ensure_share(percent)?;
        let mut write = self.writer.begin(actor).await?;
        let change = changes::get(&mut write, actor, id).await?;
        ensure_as_seen(&self.live, &mut write, &change, &seen).await?;
        let running = self.live.running_canary(&mut write).await?.filter(|(canary, _)| canary.change == id);
        let (canary, document_hash) = running.ok_or_else(|| ApiError::conflict(msg!("canary-other-change")))?;
        let canary = Canary { percent, ..canary };
        let seal = seal_canary(&write.key, &canary, &document_hash)?;
        let update = sql!("UPDATE canaries SET percent = $2, seal = $3 WHERE id = $1", canary.id, percent, seal);
        update.run(&mut write).await?;
        write.record_step(&change.info, Event::CanaryResized, describe_share(&canary)).await?;
        write.commit().await?;
        self.live.refresh().await
    }

    pub async fn stop_canary(&self, caller: &Caller, id: CanaryId) -> Result<()> {
        let mut write = self.writer.begin(caller.require(Role::Admin)?).await?;
        let is_known = sql!("SELECT id FROM canaries WHERE id = $1", id).exists(&mut write).await?;
        ensure(is_known, || ApiError::not_found(msg!("canary-not-found", id = id)))?;
        let has_ended = write.end_canary(id, CanaryEnd::Stopped).await?;
        ensure(has_ended, || ApiError::conflict(msg!("canary-ended")))?;
        write.commit().await?;
        self.live.refresh().await
    }

    /// Carries the canary over to the set that publishing `key` would make, unless that is the canary's own key.
    pub(crate) async fn keep_canary(
        &self,
        assessor: &Assessor,
        live: &Arc<DocumentSet>,
        key: &Key,
        next: DocumentSet,
    ) -> Result<DocumentSet> {
        let Some(RunningCanary { info, set }) = live.canary.as_deref().filter(|canary| canary.info.key != *key) else {
            return Ok(next);
        };
        let next = Arc::new(next);
        let proposed = ProposedSet::new(&next, &info.key, set.document(&info.key).cloned()).await?;
        let approved = sql!("SELECT digest FROM changes WHERE id = $1", info.change);
        let approved: Option<String> = approved.one(&mut *self.store.read().await?).await?;
        let cause = match pass_as_canary(assessor, &proposed).await {
            Ok(digest) if approved.as_ref() == Some(&digest) => None,
            Ok(_) => Some(msg!("canary-would-differ")),
            Err(refusal @ (ApiError::Blocked { .. } | ApiError::Conflict { .. })) => Some(refusal.message()),
            Err(error) => return Err(error),
        };
        if let Some(cause) = cause {
            let change = info.change;
            return Err(ApiError::conflict(Message::sentences([msg!("canary-in-the-way", change = change), cause])));
        }
        let live = live.clone();
        blocking(move || {
            let mut kept = next.with_updates(next.revision, Vec::new())?;
            kept.canary = live.canary.as_ref().map(|canary| canary.beside(&next).map(Box::new)).transpose()?;
            Ok(kept)
        })
        .await
    }
}

/// Returns the digest of the proposed change.
async fn pass_as_canary(assessor: &Assessor, proposed: &Arc<ProposedSet>) -> Result<String> {
    let assessment = assessor.assess(proposed).await?;
    ensure_clear(&assessment.blocking)?;
    let proposed = proposed.clone();
    let unkept = assessor.analyses.run(move || {
        let ProposedSet { live, key, .. } = &*proposed;
        let changed = live.policies_with(key, proposed.compiled()?.policy.as_ref());
        Ok(unkept_guarantee(live.compiled(key).policy.as_deref(), &changed))
    });
    match unkept.await? {
        Some(name) => Err(ApiError::conflict(msg!("canary-guarantee", name = name))),
        None => Ok(assessment.digest),
    }
}

/// A guarantee of the `live` version that is not proved for the `changed` set.
fn unkept_guarantee(live: Option<&CompiledPolicy>, changed: &[Arc<CompiledPolicy>]) -> Option<Message> {
    let live = live.filter(|live| !live.guarantees.is_empty())?;
    let taken = |key: &str| changed.iter().any(|policy| policy.source.key.as_str() == key);
    let key: Key = (0..).map(|number| format!("live-{number}")).find(|key| !taken(key))?.parse().ok()?;
    // A policy that decides nothing, and only carries the guarantees.
    let source =
        Policy { key: key.clone(), rules: Vec::new(), otherwise: None, tests: Vec::new(), ..live.source.clone() };
    let promises =
        CompiledPolicy { source, applies: Expr::All(Vec::new()), rules: Vec::new(), otherwise: None, ..live.clone() };
    let report =
        analysis::check_change(changed, &key, Some(&promises.into()), &Advisories::default(), Timestamp::now());
    let unkept = report.guarantees.into_iter().find(|result| result.document == key && result.status != Proof::Proved);
    unkept.map(|result| result.name)
}
