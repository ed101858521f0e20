//! Machines as documents write them.

use std::collections::BTreeSet;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Event, Refusal, Tie};
use crate::meaning::condition::always;
use crate::meaning::{AcceptedWarning, Condition, Field, Key, Lists, Part, json};

/// The `from` of a transition that starts from every state that is not final.
pub const ANY: &str = "*";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Machine {
    pub key: Key,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Empty only in a draft.
    #[serde(default)]
    pub initial: String,
    #[serde(default)]
    pub fields: Vec<Field>,
    #[serde(default, skip_serializing_if = "Lists::is_empty")]
    pub lists: Lists,
    /// The actions of its states that are also allowed with no instance.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub open_actions: Vec<String>,
    #[serde(default)]
    pub states: Vec<State>,
    #[serde(default)]
    pub transitions: Vec<Transition>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guarantees: Vec<Guarantee>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<SavedRun>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted_warnings: Vec<AcceptedWarning>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct State {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The actions that may be decided for an instance in this state.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<String>,
    /// At most one for each of `actions`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ties: Vec<Tie>,
    #[serde(default, rename = "final", skip_serializing_if = "std::ops::Not::not")]
    pub is_final: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<Timeout>,
    /// The top left corner of its box. It has no bearing on behaviour.
    #[serde(default, deserialize_with = "whole_pixels", skip_serializing_if = "Option::is_none")]
    pub position: Option<[i32; 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Timeout {
    #[serde(deserialize_with = "json::whole")]
    pub seconds: u32,
    pub event: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Transition {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// A state's id, or [`ANY`].
    pub from: String,
    /// Empty only in a draft.
    pub event: String,
    pub to: String,
    #[serde(default = "always", skip_serializing_if = "is_always")]
    pub when: Condition,
    /// Only a person's event can take it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub human: bool,
}

/// One or more promises about the ways into `state`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "MachineGuarantee"))]
#[serde(deny_unknown_fields)]
pub struct Guarantee {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    pub state: String,
    /// An event that has been accepted before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only_after: Option<String>,
    /// The `only_after` event counts only when a person sent it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_person: bool,
    /// An event that has not been accepted before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub never_after: Option<String>,
    /// A state from which no single step leads here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub never_straight_from: Option<String>,
}

/// A test: events for a new instance, each with what should come of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct SavedRun {
    pub name: String,
    pub steps: Vec<SavedStep>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct SavedStep {
    pub send: Event,
    /// The state afterwards.
    pub expect: String,
    /// Without it, the event should be accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refused: Option<Refusal>,
}

fn is_always(condition: &Condition) -> bool {
    *condition == Condition::ALWAYS
}

fn whole_pixels<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<[i32; 2]>, D::Error> {
    Ok(Option::<[f64; 2]>::deserialize(deserializer)?.map(|position| position.map(|pixels| pixels.round() as i32)))
}

impl Machine {
    /// A draft with nothing in it.
    pub fn new(key: Key) -> Self {
        Self {
            key,
            name: None,
            description: None,
            initial: String::new(),
            fields: Vec::new(),
            lists: Lists::new(),
            open_actions: Vec::new(),
            states: Vec::new(),
            transitions: Vec::new(),
            guarantees: Vec::new(),
            tests: Vec::new(),
            accepted_warnings: Vec::new(),
        }
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(self.key.as_str())
    }

    pub fn state(&self, id: &str) -> Option<&State> {
        self.states.iter().find(|state| state.id == id)
    }

    pub fn transition(&self, id: &str) -> Option<&Transition> {
        self.transitions.iter().find(|transition| transition.id == id)
    }

    /// Every event that a transition has.
    pub fn events(&self) -> BTreeSet<&str> {
        self.transitions.iter().map(|transition| transition.event.as_str()).filter(|event| !event.is_empty()).collect()
    }

    /// The transitions that one event in one state may have to choose between, with `of` among them, in the order in
    /// which they are tried.
    pub fn rivals(&self, of: &Transition) -> Vec<&Transition> {
        let meets = |other: &Transition| other.from == of.from || other.from == ANY || of.from == ANY;
        let competes = |other: &&Transition| other.id == of.id || !of.event.is_empty() && other.event == of.event;
        self.transitions.iter().filter(competes).filter(|other| meets(other)).collect()
    }

    /// A transition's guard.
    pub fn condition(&self, part: &Part) -> Option<&Condition> {
        let Part::Transition(id) = part else { return None };
        self.transition(id).map(|transition| &transition.when)
    }
}

impl State {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }

    /// What `action` is held to here, if anything.
    pub fn tie(&self, action: &str) -> Option<&Tie> {
        self.ties.iter().find(|tie| tie.action == action && tie.binds())
    }

    /// Its timeout, unless it is final and so takes no event.
    pub fn timer(&self) -> Option<&Timeout> {
        self.timeout.as_ref().filter(|_| !self.is_final)
    }

    pub fn times_out_with(&self, event: &str) -> bool {
        self.timer().is_some_and(|timeout| timeout.event == event)
    }
}

impl Transition {
    /// A transition with no guard, which anyone's event can take.
    pub fn new(id: impl Into<String>, from: &str, event: &str, to: &str) -> Self {
        Self {
            id: id.into(),
            name: None,
            description: None,
            from: from.into(),
            event: event.into(),
            to: to.into(),
            when: Condition::ALWAYS,
            human: false,
        }
    }

    pub fn is_guarded(&self) -> bool {
        !is_always(&self.when)
    }
}
