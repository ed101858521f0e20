//! The advisory pack: data that says which rules an author should look at again, and why.

use std::collections::HashSet;

use messages::{Message, msg};
use model::{FieldType, Key, Outcome, Then};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Advisories {
    /// The last edition of the built-in pack whose additions it has had. See [`Self::upgraded`].
    #[serde(default)]
    pub edition: u32,
    pub entries: Vec<Advisory>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Advisory {
    pub id: String,
    pub enabled: bool,
    /// "This rule singles out minors."
    pub title: String,
    pub matches: Matcher,
    pub why: String,
    /// What the author might do about it.
    pub step: String,
    /// A template that shows the step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub template: Option<Key>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offer: Option<Offer>,
}

/// Which rules an entry is about. An empty array places no restriction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Matcher {
    /// The field has one of these words in its path or label: `age` finds `user.age` and `ageYears`, not `usage`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
    /// The field has none of these words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unless: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub types: Vec<FieldType>,
    /// The rule gives one of these outcomes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<Outcome>,
    pub pattern: Pattern,
}

/// What a rule does with the field. It is matched on meaning, however the condition is written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Pattern {
    /// Its truth depends on the field.
    Depends,
    /// It holds for a number below the limit where, all else equal, it would not hold at the limit.
    Below {
        #[serde(deserialize_with = "model::json::float")]
        limit: f64,
    },
    /// It tells a number above the limit from the limit itself, all else equal.
    Above {
        #[serde(deserialize_with = "model::json::float")]
        limit: f64,
    },
    /// It decides requests however large the number is.
    Unlimited,
    /// It decides requests that have the field's `max`.
    Highest,
    /// It decides requests whose value is one that the policy names and that has one of these words.
    Value { words: Vec<String> },
    /// Not a rule but `otherwise` gives one of the outcomes.
    Otherwise,
}

/// A one-click fix: the requests that matched get this instead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Offer {
    /// The words on the button, and the name of the rule that it adds.
    pub label: String,
    pub then: Then,
}

impl Advisories {
    pub fn enabled(&self) -> impl Iterator<Item = &Advisory> {
        self.entries.iter().filter(|entry| entry.enabled)
    }

    /// The error names the first entry that cannot be used, and the cause.
    pub fn validate(&self) -> Result<(), Message> {
        let mut ids = HashSet::new();
        for (entry, number) in self.entries.iter().zip(1_usize..) {
            let repeated = (!ids.insert(&entry.id)).then(|| msg!("advisory-repeated-id"));
            if let Some(cause) = entry.fault().or(repeated) {
                return Err(msg!("advisory-invalid", number = number, id = format!("{:?}", entry.id), cause = cause));
            }
        }
        Ok(())
    }
}

impl Advisory {
    fn fault(&self) -> Option<Message> {
        let Matcher { fields, unless, outcomes, pattern, .. } = &self.matches;
        let blank = |text: &String| !text.contains(char::is_alphanumeric);
        let values = match pattern {
            Pattern::Value { words } => Some(words),
            _ => None,
        };
        let limit = match pattern {
            Pattern::Below { limit } | Pattern::Above { limit } => Some(limit),
            _ => None,
        };
        let faults = [
            (blank(&self.id), msg!("advisory-no-id")),
            (blank(&self.title), msg!("advisory-no-title")),
            (blank(&self.why), msg!("advisory-no-why")),
            (blank(&self.step), msg!("advisory-no-step")),
            (*pattern != Pattern::Otherwise && fields.is_empty(), msg!("advisory-no-field-word")),
            (*pattern == Pattern::Otherwise && outcomes.is_empty(), msg!("advisory-no-outcome")),
            (values.is_some_and(Vec::is_empty), msg!("advisory-no-value-word")),
            (fields.iter().chain(unless).chain(values.into_iter().flatten()).any(blank), msg!("advisory-empty-word")),
            (limit.is_some_and(|limit| !limit.is_finite()), msg!("advisory-bad-limit")),
            (self.offer.as_ref().is_some_and(|offer| blank(&offer.label)), msg!("advisory-no-fix-label")),
            (self.offer.as_ref().is_some_and(|offer| offer.then.outcome.is_none()), msg!("advisory-no-fix-outcome")),
        ];
        faults.into_iter().find_map(|(found, cause)| found.then_some(cause))
    }
}
