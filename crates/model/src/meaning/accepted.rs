//! Warnings that an author has looked at and accepted. They have no bearing on any decision.

use messages::msg;
use serde::{Deserialize, Serialize};

use super::{Part, Problem};

/// Which warning of a document is meant, whatever its wording and its example are.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WarningKey {
    pub code: String,
    pub subject: Option<String>,
    pub advisory: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AcceptedWarning {
    /// The `code` of the finding.
    pub code: String,
    /// Its `subject`, such as the id of a rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// The id of the advisory pack's entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advisory: Option<String>,
    /// Why the document stays as it is. Reviewers read it.
    pub reason: String,
}

impl AcceptedWarning {
    pub fn new(WarningKey { code, subject, advisory }: WarningKey, reason: String) -> Self {
        Self { code, subject, advisory, reason }
    }

    pub fn key(&self) -> WarningKey {
        WarningKey { code: self.code.clone(), subject: self.subject.clone(), advisory: self.advisory.clone() }
    }

    pub(crate) fn problems(accepted: &[Self]) -> Option<Problem> {
        let lacks_reason = accepted.iter().any(|warning| warning.reason.trim().is_empty());
        lacks_reason.then(|| Problem::new(Part::Key("accepted_warnings".into()), msg!("accepted-warning-needs-reason")))
    }
}

impl Part {
    /// What a finding about it, and an acceptance, name it by. A row is named with its table: `risk/new-account`.
    pub fn subject(&self) -> Option<String> {
        match self {
            Self::Rule(name) | Self::Guarantee(name) | Self::Test(name) | Self::Field(name) => Some(name.clone()),
            Self::State(id) | Self::Transition(id) | Self::Action(id) | Self::Table(id) => Some(id.clone()),
            Self::Row { table, id } => Some(format!("{table}/{id}")),
            Self::Key(_) | Self::Scope | Self::Otherwise => None,
        }
    }
}
