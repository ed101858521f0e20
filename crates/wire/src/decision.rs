//! The decision log.

use jiff::Timestamp;
use model::{Answer, Request};
use serde::{Deserialize, Serialize};

use crate::{DecisionId, NamedInstance, Revision};

/// What `/decide` answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decided {
    #[serde(flatten)]
    pub answer: Answer,
    pub decision_id: DecisionId,
    pub revision: Revision,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instance: Option<NamedInstance>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoggedDecision {
    #[serde(flatten)]
    pub answer: Answer,
    pub decision_id: DecisionId,
    pub revision: Revision,
    /// The time that the rules saw.
    pub now: Timestamp,
    /// The account that asked.
    pub agent: String,
    pub request: Request,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instance: Option<NamedInstance>,
}
