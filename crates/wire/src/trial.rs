//! A change, tried on real traffic before it is live.

use std::collections::BTreeMap;

use findings::OutcomeChange;
use jiff::Timestamp;
use model::{Decision, Key, Outcome, Request};
use serde::{Deserialize, Serialize};

use crate::{CanaryId, ChangeId, DecisionId};

/// A logged request that the live set and a change decide differently.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Disagreement {
    pub id: DecisionId,
    pub at: Timestamp,
    /// Its place among candidates or steps.
    pub action: usize,
    pub live: Decision,
    pub changed: Decision,
    /// That action alone, and of a large request only the change's fields. It is read from the log for each
    /// viewer. `None` once the log no longer has it.
    pub request: Option<Request>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Disagreements {
    pub count: usize,
    /// The newest few, newest first.
    pub samples: Vec<Disagreement>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Backtest {
    pub finished: bool,
    pub replayed: usize,
    /// Those that are left out, because OPA did not log a value that the rules read.
    pub incomplete: usize,
    pub total: usize,
    /// From the oldest request to the start of the backtest, and at least 1.
    pub days: f64,
    /// How many ask a person with the live set, and with the change.
    pub prompts: [usize; 2],
    /// Of the diff that `rows` belong to.
    pub fingerprint: String,
    /// Each change of outcome that a logged request shows, the lenient ones first.
    pub totals: Vec<Total>,
    /// One for each consequence of the diff's explanation, in order, or for each of its rows if it has none. A request
    /// counts once.
    pub rows: Vec<Disagreements>,
    /// Those that no row describes, which only an incomplete diff leaves.
    pub unlisted: Disagreements,
    /// Those whose rules and limits stay, but whose limit the change fills sooner or later than before.
    pub through_limits: Disagreements,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Total {
    pub change: OutcomeChange,
    pub count: usize,
    /// The sum of their amounts. `None` if none has one, or if the viewer may not see them.
    pub amount: Option<f64>,
}

impl Backtest {
    pub fn changed(&self) -> usize {
        self.rows.iter().chain([&self.unlisted, &self.through_limits]).map(|row| row.count).sum()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shadow {
    /// When the change was last sent for review.
    pub since: Timestamp,
    pub evaluated: usize,
    /// Requests that went by while there was no memory for this change beside the others in review.
    #[serde(default)]
    pub skipped: usize,
    pub disagreements: Disagreements,
}

/// An approved change that decides a share of the requests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Canary {
    pub id: CanaryId,
    pub change: ChangeId,
    pub key: Key,
    pub percent: u32,
    /// The path of the value by which a request always goes to the same set.
    pub field: String,
    pub started_by: String,
    #[cfg_attr(feature = "schema", schemars(with = "model::Time"))]
    pub started_at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CanaryReport {
    pub canary: Canary,
    /// What its set has answered so far.
    pub outcomes: BTreeMap<Outcome, usize>,
}

/// Names the canary whose set made a decision.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NamedCanary {
    pub id: CanaryId,
    pub change: ChangeId,
}
