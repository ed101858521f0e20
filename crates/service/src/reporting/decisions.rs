//! Logged decisions as people see them, with sensitive values masked.

use std::sync::Arc;

use jiff::Timestamp;
use messages::msg;
use model::{Clock, Document, Field, request};
use serde::Deserialize;
use uuid::Uuid;
use wire::{
    ApiError, CatalogField, DecisionId, DecisionRecord, DecisionSummary, Explanation, Filter, FollowUp, LogCursor,
    LoggedDecision, Page, PromptItem, Result,
};

use super::explain::{Viewer, explain};
use super::records::with_follow_ups;
use super::search::search_log;
use crate::caller::Caller;
use crate::live::{DocumentSet, LiveCache, PastSets};
use crate::log::read_decision;
use crate::masking::{AnswerMasker, SensitiveFields};
use crate::store::row::weight;
use crate::store::{BATCH_READ_BYTES, Json, PAGE_ITEMS, Param as _, Store, into_page, settings};
use crate::workers::WorkerPool;

const EXPORTED_AT_A_TIME: u32 = 1000;

pub struct Decisions {
    store: Store,
    live: Arc<LiveCache>,
    past: Arc<PastSets>,
    sensitive_fields: Arc<SensitiveFields>,
    answers: AnswerMasker,
    analyses: Arc<WorkerPool>,
}

impl Decisions {
    pub(crate) fn new(
        store: Store,
        live: Arc<LiveCache>,
        past: Arc<PastSets>,
        sensitive_fields: Arc<SensitiveFields>,
        answers: AnswerMasker,
        analyses: Arc<WorkerPool>,
    ) -> Self {
        Self { store, live, past, sensitive_fields, answers, analyses }
    }

    pub async fn get_decision(&self, caller: &Caller, id: DecisionId) -> Result<LoggedDecision> {
        let mask = self.sensitive_fields.mask(caller).await?;
        let mut logged = read_decision(&self.store, &id).await?;
        mask.apply(&mut logged.request);
        self.answers.apply(&mask, vec![&mut logged]).await?;
        Ok(logged)
    }

    pub async fn get_record(&self, caller: &Caller, id: DecisionId) -> Result<DecisionRecord> {
        let mask = self.sensitive_fields.mask(caller).await?;
        let mut logged = read_decision(&self.store, &id).await?;
        let secrets = mask.conceal(&mut logged.request);
        self.answers.apply(&mask, vec![&mut logged]).await?;
        Ok(with_follow_ups(&self.store, vec![(logged, secrets)]).await?.remove(0))
    }

    pub async fn get_follow_up(&self, caller: &Caller, id: DecisionId) -> Result<FollowUp> {
        Ok(self.get_record(caller, id).await?.follow_up)
    }

    pub async fn list_decisions(
        &self,
        caller: &Caller,
        filter: Filter,
        before: Option<LogCursor>,
    ) -> Result<Page<DecisionSummary, LogCursor>> {
        let Page { items, next } = self.search(caller, &filter, before, PAGE_ITEMS).await?;
        let live = self.live.current();
        let named = |DecisionRecord { logged, follow_up }| DecisionSummary {
            decided_by: live.decided_by(&logged.answer.decision),
            logged,
            follow_up,
        };
        Ok(Page { items: items.into_iter().map(named).collect(), next })
    }

    /// Like [`list_decisions`](Self::list_decisions), in larger pages.
    pub async fn export_decisions(
        &self,
        caller: &Caller,
        filter: &Filter,
        before: Option<LogCursor>,
    ) -> Result<Page<DecisionRecord, LogCursor>> {
        self.search(caller, filter, before, EXPORTED_AT_A_TIME).await
    }

    async fn search(
        &self,
        caller: &Caller,
        filter: &Filter,
        before: Option<LogCursor>,
        most: u32,
    ) -> Result<Page<DecisionRecord, LogCursor>> {
        let mask = self.sensitive_fields.mask(caller).await?;
        let Page { mut items, next } = search_log(&self.store, &mask, filter, before, most).await?;
        self.answers.apply(&mask, items.iter_mut().map(|(logged, _)| logged).collect()).await?;
        Ok(Page { items: with_follow_ups(&self.store, items).await?, next })
    }

    /// The decisions that wait for a person, oldest first.
    pub async fn list_prompts(
        &self,
        caller: &Caller,
        after: Option<DecisionId>,
    ) -> Result<Page<PromptItem, DecisionId>> {
        #[derive(Deserialize)]
        struct Waiting {
            id: DecisionId,
            expires_at: Timestamp,
        }
        caller.require_person()?;
        let query = sql!(
            "SELECT id, expires_at FROM prompts WHERE status = 'pending' AND id > $1 AND expires_at > $2
             ORDER BY id LIMIT $3 + 1",
            after.unwrap_or_else(|| DecisionId(Uuid::nil().to_string())),
            Timestamp::now(),
            PAGE_ITEMS,
        );
        let rows = query.all(&mut *self.store.read().await?).await?;
        let Page { items: rows, mut next } = into_page(rows, |row: &Waiting| row.id.clone());
        let catalog: Vec<CatalogField> = settings::get(&mut *self.store.read().await?).await?;
        let live = self.live.current();
        let mut items = Vec::<PromptItem>::new();
        let mut bytes = 0;
        for Waiting { id, expires_at } in rows {
            // A few large requests fill a page.
            if bytes >= BATCH_READ_BYTES {
                next = items.last().map(|item| item.logged.decision_id.clone());
                break;
            }
            let logged = self.get_decision(caller, id).await?;
            bytes += weight(&Json(&logged).to_sql());
            let asked_by = live.decided_by(&logged.answer.decision).unwrap_or_default();
            let fields = fields_for(&logged, &live, &catalog);
            items.push(PromptItem { logged, expires_at, asked_by, fields });
        }
        Ok(Page { items, next })
    }

    pub async fn explain_decision(
        &self,
        caller: &Caller,
        id: DecisionId,
        action: usize,
    ) -> Result<Option<Explanation>> {
        let mask = self.sensitive_fields.mask(caller).await?;
        let logged = read_decision(&self.store, &id).await?;
        let given = logged.answer.each().get(action).cloned();
        let given = given.ok_or_else(|| ApiError::not_found(msg!("decision-no-action", action = action, id = &id)))?;
        let Some(single) = request::single(&logged.request, action) else {
            return Ok(Some(Explanation::default()));
        };
        let (set, canary_key) = self.past.set_at(logged.revision, logged.canary.map(|canary| canary.id)).await?;
        if set.reads_any(&logged.withheld) {
            return Ok(None);
        }
        let version = match given.policy_id.as_ref().filter(|&key| canary_key.as_ref() != Some(key)) {
            Some(key) => {
                let number = "SELECT MAX(number) FROM versions WHERE key = $1 AND revision <= $2";
                sql!(number, key, logged.revision).one(&mut *self.store.read().await?).await?
            }
            None => None,
        };
        let clock = Clock::Fixed(logged.now);
        let mut masked = logged.request;
        mask.apply(&mut masked);
        let masked = request::single(&masked, action).unwrap_or(masked);
        let viewer = Viewer { mask, masked };
        self.analyses.run(move || Ok(explain(&set, &single, clock, &given, version, &viewer))).await
    }
}

/// The fields that label a waiting request: those of the policy that asks, and then any others that it has a value for.
fn fields_for(logged: &LoggedDecision, live: &DocumentSet, catalog: &[CatalogField]) -> Vec<Field> {
    let answer = &logged.answer;
    let asking = answer.decision.policy_id.as_ref().and_then(|key| live.document(key));
    let mut fields = asking.map(|document| document.fields().to_vec()).unwrap_or_default();
    fields.retain(|field| !field.is_calculated());
    let sent = request::single(&logged.request, answer.candidate.or(answer.step).unwrap_or(0)).unwrap_or_default();
    for field in catalog.iter().map(|entry| &entry.field).chain(live.documents().flat_map(Document::fields)) {
        if field.label.is_some()
            && !field.is_calculated()
            && request::get(&sent, &field.path).is_some()
            && Field::find(&fields, &field.path).is_none()
        {
            fields.push(field.clone());
        }
    }
    fields
}
