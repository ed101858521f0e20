//! Results that help an author to understand policies, and that never stop a change.

use messages::Message;
use model::{Decision, Key, Outcome, Request};
use serde::{Deserialize, Serialize};

use crate::Phrase;

/// How many of a policy's own tests each of its parts decides, when the policy is alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// By id, in the order of the rules.
    pub rules: Vec<(String, usize)>,
    pub otherwise: usize,
}

/// A small change to a request that gives it another outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub outcome: Outcome,
    /// "Would be approved if Amount were at most 50,000".
    pub phrase: Phrase,
    pub request: Request,
}

/// The lowest and the highest value that any request gives a calculated number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValueRange {
    pub path: String,
    /// `None` if there is no limit.
    pub lowest: Option<f64>,
    pub highest: Option<f64>,
    /// Some request reaches each limit. Without that they are still never passed.
    pub exact: bool,
}

/// A request on which one policy prevails over another that would have given a different outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Override {
    pub winner: Key,
    pub loser: Key,
    /// What is decided on `example`.
    pub winning: Decision,
    /// What the loser alone would decide on it.
    pub losing: Decision,
    pub example: Request,
    pub message: Message,
}
