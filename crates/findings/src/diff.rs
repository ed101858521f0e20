//! What two sets of policies decide differently.

use messages::Message;
use model::{Decision, Key, Request};
use serde::{Deserialize, Serialize};

use crate::{Explanation, MachineDiff, Phrase};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Diff {
    /// `None` when it could be neither proved nor refuted.
    pub equivalent: Option<bool>,
    pub changes: Vec<Change>,
    /// Once each, the pairs of old and new policy, rule and outcome that a changed request shows which is complete for
    /// both sides.
    #[serde(default)]
    pub moves: Vec<Move>,
    /// Absent for a change of the action catalog, and in the diffs that earlier releases stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
    /// It is proved that every request outside these rows is decided as before.
    pub complete: bool,
    /// A hash of what the rows mean. It does not depend on their examples, labels, wording or language.
    pub fingerprint: String,
    /// The machines that were compared too. Of the fields above, only `equivalent` takes them into account.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub machines: Vec<MachineDiff>,
}

/// One row: requests that all go from one outcome and outputs to another, or stay approved under other limits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Change {
    pub kind: ChangeKind,
    /// The old decision for `example`.
    pub from: Decision,
    /// The new decision for `example`.
    pub to: Decision,
    /// For [`ChangeKind::RateLimit`], and for new approvals that all count against one policy's limits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<LimitChange>,
    pub when: Message,
    /// Every request that `when` describes changes in this way, unless it lacks a value that `when` does not mention.
    /// If this is false, `when` speaks of "Some requests".
    pub exact: bool,
    /// `when`, with emphasis.
    pub phrase: Phrase,
    pub example: Request,
    /// "Role is employee and Amount is 72,000".
    pub example_sentence: Message,
}

/// Which rule decided some changed requests, and which does now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Move {
    /// The old decision for `example`.
    pub from: Decision,
    /// The new decision for `example`.
    pub to: Decision,
    pub example: Request,
}

/// The rate limits of one policy that the requests of a row had to keep within, and have to now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LimitChange {
    pub policy: Key,
    /// The policy's name.
    pub name: String,
    /// "at most 5 approvals in 1 minute". `None` where none of its limits applies.
    pub from: Option<Message>,
    pub to: Option<Message>,
}

/// In the order in which rows are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    /// The decision changes for requests that have a readable value for every field.
    Decision,
    /// The requests are approved before and after, but other rate limits count them.
    RateLimit,
    /// Requests that lack a readable value were decided without it, and are now rejected.
    NeedsValue,
    /// Any other change on requests with a missing or unreadable value.
    Incomplete,
}

impl Diff {
    /// Adds the diffs of machines to this diff of policies.
    pub fn with_machines(self, machines: impl IntoIterator<Item = MachineDiff>) -> Self {
        let machines: Vec<_> = machines.into_iter().collect();
        let answers: Vec<_> = machines.iter().map(|machine| machine.equivalent).chain([self.equivalent]).collect();
        let equivalent = [Some(false), None].into_iter().find(|worst| answers.contains(worst)).unwrap_or(Some(true));
        Self { equivalent, machines, ..self }
    }
}
