//! What makes a document invalid, and where.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The part of a document that a problem or an edit is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// A top-level key, such as `valid_from`.
    Key(String),
    Field(String),
    Scope,
    Rule(String),
    Otherwise,
    State(String),
    Transition(String),
    Action(String),
    Guarantee(String),
    Test(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Problem {
    pub part: Part,
    /// The way to the condition concerned, for [`Condition::at`](crate::Condition::at).
    pub condition: Option<Vec<usize>>,
    pub cause: String,
    /// Something was left blank, as opposed to filled in wrongly.
    pub unfinished: bool,
    /// The document is past one of the [`limits`](crate::limits).
    pub too_large: bool,
}

impl Problem {
    pub fn new(part: Part, cause: impl Into<String>) -> Self {
        Self { part, condition: None, cause: cause.into(), unfinished: false, too_large: false }
    }

    pub fn past_limit(part: Part, cause: String) -> Self {
        Self { too_large: true, ..Self::new(part, cause) }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Key(key) => formatter.write_str(key),
            Self::Field(path) => write!(formatter, "field {path:?}"),
            Self::Scope => formatter.write_str("scope"),
            Self::Rule(id) => write!(formatter, "rule {id:?}"),
            Self::Otherwise => formatter.write_str("otherwise"),
            Self::State(id) => write!(formatter, "state {id:?}"),
            Self::Transition(id) => write!(formatter, "transition {id:?}"),
            Self::Action(id) => write!(formatter, "action {id:?}"),
            Self::Guarantee(id) => write!(formatter, "guarantee {id:?}"),
            Self::Test(name) => write!(formatter, "test {name:?}"),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.part)?;
        if let Some(path) = self.condition.as_ref().filter(|path| !path.is_empty()) {
            let steps: Vec<_> = path.iter().map(|index| (index + 1).to_string()).collect();
            write!(formatter, ", condition {}", steps.join("."))?;
        }
        write!(formatter, ": {}", self.cause)
    }
}

/// Every problem of one document. It prints the first few.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub struct Invalid(pub Vec<Problem>);

impl Invalid {
    /// What a draft means, if it has no problem.
    pub(crate) fn unless_clear<T>((compiled, problems): (Option<T>, Vec<Problem>)) -> Result<T, Self> {
        compiled.filter(|_| problems.is_empty()).ok_or(Self(problems))
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const SHOWN: usize = 10;
        let lines: Vec<_> = self.0.iter().take(SHOWN).map(Problem::to_string).collect();
        formatter.write_str(&lines.join("; "))?;
        match self.0.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(formatter, "; and {more} more"),
        }
    }
}
