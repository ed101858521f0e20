//! A diff told edit by edit, as the review page and `policy-canvas diff` show it.

use messages::{Message, msg};
use model::{Decision, Key, Outcome, Request};
use serde::{Deserialize, Serialize};

use crate::{Phrase, Route, WorstCase};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Explanation {
    /// Each change of outcome that some request shows, the lenient ones first.
    pub totals: Vec<OutcomeChange>,
    /// Those with lenient consequences come first, and those with none last.
    pub edits: Vec<ExplainedEdit>,
    /// It is proved that every changed request belongs to one of the consequences.
    pub proved: bool,
    /// Absent if the edited policy has no amount.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worst_case: Option<WorstCase>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct OutcomeChange {
    pub from: Outcome,
    pub to: Outcome,
}

/// The part of a policy that an edit is shown at.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Anchor {
    /// The policy is new, or it is withdrawn.
    Policy,
    /// A rule, by its id in each version that has it. An edited list is shown at each rule that uses it.
    Rule {
        before: Option<String>,
        after: Option<String>,
    },
    Otherwise,
    Scope,
    Validity,
    Priority,
    Limits,
    /// How the field at this path is read, or its formula.
    Field(String),
    /// The lines of the table with this id.
    Table(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ExplainedEdit {
    pub policy: Key,
    pub anchor: Anchor,
    /// "Rule 18 “Standard limit”".
    pub title: Message,
    /// "Edited", "Moved up" or "List edited".
    pub badges: Vec<Message>,
    /// The edit in words, for where its card cannot be drawn.
    pub details: Vec<Message>,
    /// "c1 is now rejected.", or why it has no consequences of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<Message>,
    /// The lenient ones come first, and the folded ones last.
    pub consequences: Vec<Consequence>,
}

/// In the order in which consequences are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ConsequenceKind {
    /// The requests get another outcome.
    Outcome,
    /// They stay approved, and other rate limits count them.
    RateLimit,
    /// They keep their outcome, and get other outputs.
    Outputs,
    /// One side rejects them because a value is missing or unreadable.
    Unreadable,
}

/// Requests that one edit changes in one way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Consequence {
    pub kind: ConsequenceKind,
    pub from: Outcome,
    pub to: Outcome,
    /// It is shown only inside its kind's one line, [`ConsequenceKind::folded_line`].
    pub folded: bool,
    /// What the edit adds or removes. It holds for every one of the requests.
    pub when: Phrase,
    /// "If no earlier rule applies. “VIP limit” and “Gold limit” approved them before."
    pub note: Message,
    /// Together, these say exactly which requests are meant.
    pub conditions: Vec<Conditions>,
    pub example: Request,
    /// "Tier is standard and Amount is 6,000".
    pub example_sentence: Message,
    /// The old and the new decision for `example`.
    pub decisions: [Decision; 2],
    /// Every pair of deciders among the requests. [`Locator`](crate::Locator) reads them.
    pub routes: Vec<Route>,
}

/// "None of these earlier rules applies", and a line for each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Conditions {
    pub heading: Message,
    pub lines: Vec<Message>,
}

impl OutcomeChange {
    pub fn is_lenient(self) -> bool {
        self.to < self.from
    }

    /// Sorts new approvals first, then what else is more lenient, then what is stricter, and last what stays.
    pub fn rank(self) -> impl Ord {
        let Self { from, to } = self;
        (from == to, !self.is_lenient(), from.min(to), std::cmp::Reverse(from.max(to)))
    }

    /// "Newly approved".
    pub fn title(self) -> Message {
        match (self.from, self.to) {
            (from, to) if from == to => msg!("change-same-outcome"),
            (_, Outcome::Approve) => msg!("change-newly-approved"),
            (Outcome::Approve, _) => msg!("change-no-longer-approved"),
            (Outcome::Reject, _) => msg!("change-no-longer-rejected"),
            (_, Outcome::Reject) => msg!("change-newly-rejected"),
            (Outcome::PromptUser, _) => msg!("change-no-longer-prompted"),
            _ => msg!("change-newly-prompted"),
        }
    }

    /// The side that the title leaves unsaid: "A person will be asked instead".
    pub fn caption(self) -> Message {
        match (self.from, self.to) {
            (from, to) if from == to => msg!("change-other-outputs"),
            (Outcome::Approve, to) | (Outcome::Reject, to @ (Outcome::PromptUser | Outcome::DelegateToSubAgent)) => {
                msg!("change-instead", outcome = to.name())
            }
            (Outcome::PromptUser, to @ Outcome::DelegateToSubAgent) => msg!("change-instead", outcome = to.name()),
            (from, _) => msg!("change-before", outcome = from.name()),
        }
    }
}

impl ConsequenceKind {
    /// The one line that stands for an edit's folded consequences of this kind.
    pub fn folded_line(self) -> Message {
        match self {
            Self::Outputs => msg!("folded-outputs"),
            Self::Unreadable => msg!("folded-unreadable"),
            Self::Outcome | Self::RateLimit => msg!("folded-others"),
        }
    }
}

impl Consequence {
    pub fn change(&self) -> OutcomeChange {
        OutcomeChange { from: self.from, to: self.to }
    }
}

impl Explanation {
    pub fn consequences(&self) -> impl Iterator<Item = &Consequence> {
        self.edits.iter().flat_map(|edit| &edit.consequences)
    }

    /// "Only with a missing or unreadable value", if every consequence with this change of outcome needs one.
    pub fn proviso(&self, change: OutcomeChange) -> Option<Message> {
        let mut own = self.consequences().filter(|consequence| consequence.change() == change);
        own.all(|consequence| consequence.kind == ConsequenceKind::Unreadable).then(|| msg!("change-only-lacking"))
    }

    /// What holds for everything that is not listed, and whether that is proved.
    pub fn conclusion(&self) -> Message {
        match (self.proved, self.consequences().next().is_some()) {
            (true, true) => msg!("conclusion-proved"),
            (true, false) => msg!("conclusion-proved-same"),
            (false, true) => msg!("conclusion-not-proved"),
            (false, false) => msg!("conclusion-none-found"),
        }
    }
}
