//! Policies as documents write them.

use std::collections::BTreeMap;
use std::sync::Arc;

use messages::msg;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::condition::always;
use super::{
    AcceptedWarning, Condition, Definitions, Field, Key, Lists, Outcome, Part, RateLimit, Request, Table, Term,
};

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
    #[serde(default = "default_priority", deserialize_with = "priority")]
    pub priority: u8,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub valid_from: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub valid_until: Option<String>,
    #[serde(default)]
    pub fields: Vec<Field>,
    #[serde(default, skip_serializing_if = "Lists::is_empty")]
    pub lists: Lists,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<Table>,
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted_warnings: Vec<AcceptedWarning>,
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
    /// Calculated outputs.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub formulas: BTreeMap<String, Term>,
    /// What stands in the message in place of each `{name}`. Other braces are text.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub message_values: BTreeMap<String, Term>,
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

fn default_priority() -> u8 {
    50
}

fn priority<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
    let written = Value::deserialize(deserializer)?;
    let priority = written.as_u64().and_then(|number| u8::try_from(number).ok());
    priority
        .filter(|&priority| priority <= Policy::MANDATORY)
        .ok_or_else(|| D::Error::custom(msg!("json-not-whole", value = written.to_string(), most = Policy::MANDATORY)))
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
            priority: default_priority(),
            valid_from: None,
            valid_until: None,
            fields: Vec::new(),
            lists: Lists::new(),
            tables: Vec::new(),
            scope: always(),
            rules: Vec::new(),
            otherwise: reject(),
            limits: Vec::new(),
            guarantees: Vec::new(),
            tests: Vec::new(),
            accepted_warnings: Vec::new(),
        }
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(self.key.as_str())
    }

    pub fn field(&self, path: &str) -> Option<&Field> {
        Field::find(&self.fields, path)
    }

    pub fn table(&self, id: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.id == id)
    }

    pub fn table_fields(&self, id: &str) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(move |field| field.table.as_deref() == Some(id))
    }

    pub fn definitions(&self) -> Definitions<'_> {
        Definitions { fields: &self.fields, tables: &self.tables }
    }

    /// That of each rule, and then `otherwise`.
    pub fn thens(&self) -> impl Iterator<Item = &Then> {
        self.rules.iter().map(|rule| &rule.then).chain(&self.otherwise)
    }

    /// The formulas of its fields, what its tables set, and the terms of its outputs and messages.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        let set = self.tables.iter().flat_map(Table::settings).flat_map(BTreeMap::values);
        self.fields.iter().flat_map(|field| &field.formula).chain(set).chain(self.thens().flat_map(Then::terms))
    }

    /// Its [`conditions`](Self::conditions), those of its tables' rows, and those inside its terms.
    pub fn all_conditions(&self) -> Vec<&Condition> {
        let rows = self.tables.iter().flat_map(|table| &table.rules).map(|row| &row.when);
        self.conditions().chain(rows).chain(self.terms().flat_map(Term::conditions)).collect()
    }

    /// Whether a condition, a term or the order of a list reads the field at `path`.
    pub fn reads(&self, path: &str) -> bool {
        let orders = self.fields.iter().flat_map(|field| &field.order).map(|order| order.by.as_str());
        let tested = self.all_conditions().into_iter().flat_map(Condition::paths);
        tested.chain(self.terms().flat_map(Term::paths)).chain(orders).any(|read| read == path)
    }

    /// Its rate limits in one order, each with the way in which it reads its field. Equal ones count alike.
    pub fn limits_meaning(&self) -> Vec<(&RateLimit, Option<Field>)> {
        let mut limits = Vec::from_iter(&self.limits);
        limits.sort();
        limits.dedup();
        let field = |limit: &RateLimit| self.field(limit.per.as_ref()?).map(Field::meaning);
        limits.into_iter().map(|limit| (limit, field(limit))).collect()
    }

    /// The condition of the scope, a rule, a row or a guarantee, or the one by which a field's formula picks items.
    pub fn condition(&self, part: &Part) -> Option<&Condition> {
        match part {
            Part::Scope => Some(&self.scope),
            Part::Rule(id) => Some(&self.rules[self.rule_index(id)?].when),
            Part::Guarantee(id) => self.guarantees.iter().find(|found| found.id == *id).map(|found| &found.when),
            Part::Row { table, id } => {
                self.table(table).and_then(|table| Some(&table.rules[table.row_index(id)?].when))
            }
            Part::Field(path) => match self.field(path)?.formula.as_ref()? {
                Term::Over { filter, .. } => Some(filter.as_deref().unwrap_or(const { &Condition::ALWAYS })),
                _ => None,
            },
            _ => None,
        }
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
    /// The N of an id `rule-N`, which the editor generated.
    pub(crate) fn serial(&self) -> Option<u32> {
        self.id.strip_prefix("rule-")?.parse().ok()
    }

    /// Its name, or an id that somebody chose. A generated id, or a bare number, would be mistaken for its position.
    pub fn title(&self) -> Option<&str> {
        let is_chosen = self.serial().is_none() && self.id.parse::<u32>().is_err();
        self.name.as_deref().or_else(|| is_chosen.then_some(&self.id))
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }
}

impl Then {
    /// The output that names the sub-agent to which a request is delegated.
    pub const TARGET: &str = "target";

    /// Those of its outputs, and then those of its message.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.formulas.values().chain(self.message_values.values())
    }

    pub fn is_calculated(&self) -> bool {
        self.terms().next().is_some()
    }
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
