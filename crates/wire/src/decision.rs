//! The decision log.

use jiff::Timestamp;
use model::{Answer, Request};
use serde::{Deserialize, Serialize};

use crate::{DecisionId, Revision};

/// What `/decide` answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decided {
    #[serde(flatten)]
    pub answer: Answer,
    pub decision_id: DecisionId,
    pub revision: Revision,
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
}
