//! The catalog as documents write it.

use messages::{Message, msg};
use serde::{Deserialize, Serialize};

use super::{RISK_LEVEL, ROLE, Schema};
use crate::meaning::condition::always;
use crate::meaning::{Condition, Definitions, Field, FieldType, Key, Lists, Part, Request, request};

/// There is one catalog, and no other document may have its key.
pub const KEY: &str = "action-catalog";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Catalog {
    pub key: Key,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// What the preconditions read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Field>,
    #[serde(default, skip_serializing_if = "Lists::is_empty")]
    pub lists: Lists,
    #[serde(default)]
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Action {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(default)]
    pub parameters: Schema,
    /// Who may ask for it. Without the list, anybody may.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roles: Option<Vec<String>>,
    #[serde(default = "always")]
    pub preconditions: Condition,
    pub risk_level: Risk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    Low,
    Medium,
    High,
}

impl Risk {
    pub const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];

    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }

    /// The name for people.
    pub fn label(self) -> Message {
        match self {
            Self::Low => msg!("risk-low"),
            Self::Medium => msg!("risk-medium"),
            Self::High => msg!("risk-high"),
        }
    }

    pub fn field() -> Field {
        let values = Some(Self::ALL.map(|level| level.name().into()).into());
        Field { label: Some("Risk level".into()), values, ..Field::new(RISK_LEVEL, FieldType::Choice) }
    }
}

impl Default for Catalog {
    fn default() -> Self {
        let key = KEY.parse().expect("the catalog's key is a valid one");
        Self { key, name: None, description: None, fields: Vec::new(), lists: Lists::new(), actions: Vec::new() }
    }
}

impl Default for Action {
    fn default() -> Self {
        Self {
            id: String::new(),
            description: None,
            parameters: Schema::default(),
            roles: None,
            preconditions: always(),
            risk_level: Risk::High,
        }
    }
}

impl Catalog {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("Action catalog")
    }

    pub fn action(&self, id: &str) -> Option<&Action> {
        self.actions.iter().find(|action| action.id == id)
    }

    /// Gives the action of `request` its risk level, if it is listed.
    pub fn set_risk_level(&self, request: &mut Request) {
        let name = request::get(request, request::ACTION_NAME).and_then(|name| name.as_str());
        if let Some(action) = name.and_then(|name| self.action(name)) {
            request::set(request, RISK_LEVEL, Some(action.risk_level.name().into()));
        }
    }

    pub fn condition(&self, part: &Part) -> Option<&Condition> {
        let Part::Action(id) = part else { return None };
        self.action(id).map(|action| &action.preconditions)
    }

    /// What it reads of a request for the action `id`.
    pub fn fields_for(&self, id: &str) -> Vec<Field> {
        let name = [text_field(request::ACTION_NAME, "Action")];
        let Some(Action { parameters, roles, preconditions, .. }) = self.action(id) else { return name.into() };
        let role = roles.iter().map(|roles| Field { suggestions: roles.clone(), ..text_field(ROLE, "Role") });
        let read = Definitions { fields: &self.fields, tables: &[] }.inputs(preconditions.paths());
        let own = self.fields.iter().filter(|field| read.contains(&field.path));
        name.into_iter().chain(parameters.fields()).chain(role).chain(own.cloned()).collect()
    }
}

pub(crate) fn text_field(path: &str, label: &str) -> Field {
    Field { label: Some(label.into()), ..Field::new(path, FieldType::Text) }
}
