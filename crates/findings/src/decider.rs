//! Who decides a request: a policy, and the part of it at which the request stops.

use model::{Clock, CompiledPolicy, Decision, Key, Reason, Request, Truth};
use serde::{Deserialize, Serialize};

/// The part of one policy at which a request stops.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Step {
    OutOfScope,
    /// The rule with this id is true.
    Rule(String),
    /// No rule is. The policy may abstain there.
    Otherwise,
    /// A value is missing or unreadable: for the rule with this id, or else for the scope or for `otherwise`.
    Unreadable(Option<String>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Decider {
    /// `None` where every policy abstains.
    pub policy: Option<Key>,
    pub step: Step,
}

/// How some changed requests were decided, and how they are now.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Route {
    pub from: Decider,
    pub to: Decider,
    /// Where the new decider's policy used to stop, if that is another policy and it was edited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winner_before: Option<Step>,
    /// Where the old decider's policy now stops, if that is another policy and it was edited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub loser_after: Option<Step>,
}

impl Step {
    /// Where `policy` stops on `request`, whether or not it prevails.
    pub fn of(policy: &CompiledPolicy, request: &Request, clock: Clock) -> Self {
        match policy.decide(request, clock) {
            Some(decision) => Decider::of(&decision).step,
            None if policy.applies.truth(&policy.vocabulary.read(request, clock)) == Truth::False => Self::OutOfScope,
            None => Self::Otherwise,
        }
    }
}

impl Decider {
    pub fn of(decision: &Decision) -> Self {
        let step = match (decision.fallback_reason, decision.rule_id.clone()) {
            (Some(Reason::UnreadableInput), rule) => Step::Unreadable(rule),
            (_, Some(rule)) => Step::Rule(rule),
            (_, None) if decision.policy_id.is_some() => Step::Otherwise,
            (_, None) => Step::OutOfScope,
        };
        Self { policy: decision.policy_id.clone(), step }
    }
}
