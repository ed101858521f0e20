//! Reading decisions from the log.

use jiff::Timestamp;
use messages::msg;
use model::{Answer, Request, json, limits};
use serde::Deserialize;
use wire::{ApiError, DecisionId, LoggedDecision, NamedCanary, NamedInstance, Result, Revision};

use crate::store::Store;

#[derive(Deserialize)]
pub struct DecisionRow {
    id: DecisionId,
    at: Timestamp,
    revision: Revision,
    agent: String,
    answer: Answer,
    request: Request,
    instance: Option<NamedInstance>,
    canary: Option<NamedCanary>,
    withheld: Option<Vec<String>>,
    inferred: Option<bool>,
}

impl DecisionRow {
    pub(crate) fn into_logged(self) -> LoggedDecision {
        let Self { id, at, revision, agent, mut answer, request, instance, canary, withheld, inferred } = self;
        // An earlier version took uploads with outputs that no document has, and that no page can read.
        if answer.decision.outputs.values().any(|output| json::depth(output) > limits::VALUE_LEVELS) {
            answer.decision.outputs = Default::default();
        }
        let withheld = withheld.unwrap_or_default();
        let inferred = inferred.unwrap_or_default();
        LoggedDecision {
            answer,
            decision_id: id,
            revision,
            now: at,
            agent,
            request,
            instance,
            canary,
            withheld,
            inferred,
        }
    }
}

/// One decision, with nothing masked.
pub async fn read_decision(store: &Store, id: &DecisionId) -> Result<LoggedDecision> {
    let row = sql!("SELECT * FROM decisions WHERE id = $1", id).first(&mut *store.read().await?).await?;
    row.map(DecisionRow::into_logged).ok_or_else(|| ApiError::not_found(msg!("decision-not-found", id = id)))
}
