//! What two sets of policies decide differently.

use model::{Decision, Request};
use serde::{Deserialize, Serialize};

use crate::Phrase;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    /// `None` when it could be neither proved nor refuted.
    pub equivalent: Option<bool>,
    pub changes: Vec<Change>,
    /// It is proved that every request outside these rows is decided as before.
    pub complete: bool,
    /// The same for the same rows, whatever their examples.
    pub fingerprint: String,
}

/// One row: requests that all go from one outcome and outputs to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub kind: ChangeKind,
    /// The old decision for `example`.
    pub from: Decision,
    /// The new decision for `example`.
    pub to: Decision,
    pub when: String,
    /// `when`, with emphasis.
    pub phrase: Phrase,
    pub example: Request,
    /// "Role is employee and Amount is 72,000".
    pub example_sentence: String,
}

/// In the order in which rows are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    /// It shows on requests that are complete for both sides.
    Decision,
    /// Requests that lack a readable value were decided without it, and are now rejected.
    NeedsValue,
    /// Any other change on requests with a missing or unreadable value.
    Incomplete,
}
