//! Policies as documents write them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::{Condition, Field, Key, Outcome, RateLimit, Request, sentence};

pub type Lists = BTreeMap<String, Arc<Vec<Value>>>;

/// Rules and lists are shared between clones, so a copy for each undo step stays cheap in a large policy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Policy {
    pub key: Key,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(default = "usual_priority", deserialize_with = "priority")]
    pub priority: u8,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub valid_from: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub valid_until: Option<String>,
    #[serde(default)]
    pub fields: Vec<Field>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub lists: Lists,
    #[serde(default = "always")]
    pub scope: Condition,
    #[serde(default)]
    pub rules: Vec<Arc<Rule>>,
    /// `None` abstains.
    #[serde(default = "reject")]
    pub otherwise: Option<Then>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub limits: Vec<RateLimit>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guarantees: Vec<Guarantee>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<Arc<TestCase>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    pub when: Condition,
    pub then: Then,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Then {
    /// Absent only in a draft, until the author chooses one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub outputs: Map<String, Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Guarantee {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    pub when: Condition,
    pub never: Vec<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TestCase {
    pub name: String,
    pub input: Request,
    pub expect: Outcome,
}

fn usual_priority() -> u8 {
    50
}

fn priority<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
    let written = Value::deserialize(deserializer)?;
    let priority = written.as_u64().and_then(|number| u8::try_from(number).ok());
    priority
        .filter(|&priority| priority <= Policy::MANDATORY)
        .ok_or_else(|| D::Error::custom(format_args!("{written} is not a whole number from 0 to 100")))
}

pub(crate) fn always() -> Condition {
    Condition::ALWAYS
}

fn reject() -> Option<Then> {
    Some(Outcome::Reject.into())
}

impl Policy {
    /// The highest priority.
    pub const MANDATORY: u8 = 100;

    /// A policy with every default: it applies to all requests and rejects them.
    pub fn new(key: Key) -> Self {
        Self {
            key,
            name: None,
            description: None,
            priority: usual_priority(),
            valid_from: None,
            valid_until: None,
            fields: Vec::new(),
            lists: Lists::new(),
            scope: always(),
            rules: Vec::new(),
            otherwise: reject(),
            limits: Vec::new(),
            guarantees: Vec::new(),
            tests: Vec::new(),
        }
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(self.key.as_str())
    }

    pub fn field(&self, path: &str) -> Option<&Field> {
        Field::find(&self.fields, path)
    }

    /// Its rate limits, if it has any.
    pub fn limits_in_words(&self) -> Option<String> {
        let each: Vec<_> = self.limits.iter().map(|limit| limit.sentence(&self.fields)).collect();
        (!each.is_empty()).then(|| sentence::series(&each, "and"))
    }

    pub fn rule_index(&self, id: &str) -> Option<usize> {
        self.rules.iter().position(|rule| rule.id == id)
    }

    /// The scope, then each rule's condition, then each guarantee's.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let rules = self.rules.iter().map(|rule| &rule.when);
        std::iter::once(&self.scope).chain(rules).chain(self.guarantees.iter().map(|guarantee| &guarantee.when))
    }
}

impl Rule {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }
}

impl Then {
    /// The output that names the sub-agent to which a request is delegated.
    pub const TARGET: &str = "target";
}

impl Guarantee {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }
}

impl From<Outcome> for Then {
    fn from(outcome: Outcome) -> Self {
        Self { outcome: Some(outcome), ..Self::default() }
    }
}
