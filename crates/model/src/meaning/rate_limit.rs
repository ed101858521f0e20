//! Rate limits as policies write them. Only the server counts, so no evaluator here applies one.

use messages::{Message, msg};
use serde::{Deserialize, Serialize};

use super::problem::quoted;
use super::{FieldId, FieldType, Origin, Vocabulary, json, limits};

/// The policy gives at most so many approvals within any stretch of so many seconds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RateLimit {
    #[serde(deserialize_with = "json::whole")]
    pub approvals: u32,
    #[serde(deserialize_with = "json::whole")]
    pub seconds: u32,
    /// The path of the field whose values are each counted apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub per: Option<String>,
}

impl RateLimit {
    /// What is wrong with it, if anything.
    pub fn fault(&self, vocabulary: &Vocabulary) -> Option<Message> {
        match self.per.as_ref().map(|path| (path, vocabulary.id(path))) {
            _ if self.approvals == 0 => Some(msg!("limit-no-approvals")),
            _ if !(1..=limits::PERIOD_SECONDS).contains(&self.seconds) => {
                Some(msg!("limit-bad-period", days = limits::PERIOD_SECONDS / 86_400))
            }
            Some((path, None)) => Some(msg!("limit-no-field", path = quoted(path))),
            Some((path, Some(id))) if id == FieldId::NOW || vocabulary[id].kind() == FieldType::List => {
                Some(msg!("limit-wrong-field", path = quoted(path)))
            }
            Some((path, Some(id)))
                if *vocabulary.origin(id) != Origin::Request || vocabulary[id].kind() == FieldType::Items =>
            {
                Some(msg!("limit-calculated-field", path = quoted(path)))
            }
            _ => None,
        }
    }
}
