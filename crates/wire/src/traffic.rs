//! What the decision log tells: searches, counts, explanations and insights.

use std::collections::BTreeMap;

use jiff::Timestamp;
use messages::Message;
use model::{Condition, Decision, Edit, Field, Key, Outcome, Reason, Rule, Then, Truth};
use serde::{Deserialize, Serialize};

use crate::{CanaryId, DecisionId, FollowUp, LoggedDecision};

/// How far back hit counts and insights look.
pub const COUNTED_DAYS: u32 = 30;
/// The longest time that a chart covers.
pub const CHARTED_DAYS: u32 = 90;

/// Everything that is given must hold. Of a plan or of candidates, one action is enough for `policy`, `rule` and
/// `reason`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    #[cfg_attr(feature = "schema", schemars(with = "Option<model::Time>"))]
    pub from: Option<Timestamp>,
    /// It is itself left out.
    #[cfg_attr(feature = "schema", schemars(with = "Option<model::Time>"))]
    pub until: Option<Timestamp>,
    pub outcome: Option<Outcome>,
    pub policy: Option<Key>,
    pub rule: Option<String>,
    pub reason: Option<Reason>,
    pub canary: Option<CanaryId>,
    /// The path at which to look for `value`.
    pub field: Option<String>,
    /// With `field`, its whole value or one of its items. Without, a part of any value, or a decision's id.
    pub value: Option<String>,
}

/// A place in the log. A search goes on with what is older.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogCursor {
    pub at: Timestamp,
    pub id: DecisionId,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DecisionSummary {
    pub logged: LoggedDecision,
    pub follow_up: FollowUp,
    /// The names of the policy and the rule, as far as those are still live.
    pub decided_by: Option<Message>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    /// Oldest first.
    pub counts: Vec<PeriodCount>,
    /// The filter also finds decisions from before the [`CHARTED_DAYS`].
    pub has_older: bool,
}

/// The decisions with one outcome in an hour (of UTC), or in a part of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PeriodCount {
    pub start: Timestamp,
    pub outcome: Outcome,
    pub count: usize,
}

/// How many actions each part of a policy has decided lately.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hits {
    /// By id, where the rule was true.
    pub rules: BTreeMap<String, usize>,
    pub otherwise: usize,
    /// Includes the requests that the policy could not read.
    pub total: usize,
}

/// Why one action was decided as it was, by the documents that were live then.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    /// `None` if no policy decided.
    pub winner: Option<PolicyTrace>,
    /// The other policies that did not abstain, the strongest first.
    pub losers: Vec<OverriddenPolicy>,
    pub abstained: usize,
    /// Why the action catalog rejected it, if it did. Reasons that would reveal a masked value are left out.
    pub refusals: Vec<Message>,
}

/// How the deciding policy evaluated one action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PolicyTrace {
    pub key: Key,
    pub name: String,
    pub priority: u8,
    /// `None` for a canary, which has no number yet.
    pub version: Option<u32>,
    pub fields: Vec<Field>,
    /// What it calculated. A value that rests on a masked one is masked, and has no lines.
    pub values: Vec<model::sentence::ValueTrace>,
    pub scope: Condition,
    pub scope_marks: Marks,
    /// The last few rules that were asked. Those before them were false.
    pub rules: Vec<AskedRule>,
    /// The rules after those.
    pub not_reached: usize,
    /// Present only if no rule matched.
    pub otherwise: Option<Then>,
}

/// What each test of a condition gave, in order. `None` where that would reveal a masked value.
pub type Marks = Vec<Option<Truth>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AskedRule {
    pub number: usize,
    pub rule: Rule,
    pub marks: Marks,
    pub truth: Truth,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OverriddenPolicy {
    pub decided_by: Message,
    pub priority: u8,
    pub decision: Decision,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InsightKind {
    Prompts,
    Unreadable,
    Fallbacks,
    IdleRule,
}

/// Something that counting the log shows, and a draft that would act on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Insight {
    pub kind: InsightKind,
    pub title: Message,
    /// The counts, in a sentence.
    pub finding: Message,
    /// What the draft does, in a sentence.
    pub proposal: Message,
    /// Finds the decisions that it is about.
    pub filter: Filter,
    /// For [`DraftSource::Edited`](crate::DraftSource::Edited).
    pub key: Key,
    pub revision: crate::Revision,
    pub edit: Edit,
}
