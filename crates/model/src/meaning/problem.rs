//! What makes a document invalid, and where.

use std::collections::HashSet;
use std::fmt;

use messages::{Message, count, msg};
use serde::{Deserialize, Serialize};

/// The part of a document that a problem or an edit is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// A top-level key, such as `valid_from`.
    Key(String),
    Field(String),
    /// A table as a whole, or its `otherwise`.
    Table(String),
    Row {
        table: String,
        id: String,
    },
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
    /// The path to the condition concerned, for [`Condition::at`](crate::meaning::Condition::at).
    pub condition: Option<Vec<usize>>,
    pub cause: Message,
    /// Something was left blank, as opposed to filled in wrongly.
    pub unfinished: bool,
    /// The document is past one of the [`limits`](crate::meaning::limits).
    pub too_large: bool,
}

impl Problem {
    pub fn new(part: Part, cause: Message) -> Self {
        Self { part, condition: None, cause, unfinished: false, too_large: false }
    }

    pub fn past_limit(part: Part, cause: Message) -> Self {
        Self { too_large: true, ..Self::new(part, cause) }
    }

    pub(crate) fn left_blank(part: Part, cause: Message) -> Self {
        Self { unfinished: true, ..Self::new(part, cause) }
    }

    /// Its place in the file, and its cause.
    pub fn message(&self) -> Message {
        let place = match self.condition.as_deref() {
            None | Some([]) => self.part.message(),
            Some(path) => {
                let numbers: Vec<_> = path.iter().map(|index| (index + 1).to_string()).collect();
                msg!("place-condition", part = self.part.message(), number = numbers.join("."))
            }
        };
        msg!("problem-at", place = place, cause = &self.cause)
    }

    /// Its cause as a sentence, for showing beside the part.
    pub fn sentence(&self) -> Message {
        msg!("full-sentence", text = &self.cause).capitalized()
    }
}

impl Part {
    /// The [`Part::Key`] of a problem that a document's outputs and tests have together.
    pub(crate) const OUTPUTS_AND_TESTS: &str = "outputs and tests";

    /// The part as its file names it, by id. [`sentence::part`](crate::sentence::part) names it as the pages do.
    pub fn message(&self) -> Message {
        match self {
            Self::Key(key) if key == Self::OUTPUTS_AND_TESTS => msg!("place-outputs-and-tests"),
            Self::Key(key) => Message::verbatim(key),
            Self::Scope => msg!("place-scope"),
            Self::Otherwise => msg!("place-otherwise"),
            Self::Field(id) => msg!("place-field", id = quoted(id)),
            Self::Table(id) => msg!("place-table", id = quoted(id)),
            Self::Row { table, id } => msg!("place-row", table = quoted(table), id = quoted(id)),
            Self::Rule(id) => msg!("place-rule", id = quoted(id)),
            Self::State(id) => msg!("place-state", id = quoted(id)),
            Self::Transition(id) => msg!("place-transition", id = quoted(id)),
            Self::Action(id) => msg!("place-action", id = quoted(id)),
            Self::Guarantee(id) => msg!("place-guarantee", id = quoted(id)),
            Self::Test(id) => msg!("place-test", id = quoted(id)),
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.message().fmt(formatter)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.message().fmt(formatter)
    }
}

/// Every problem of one document. It prints the first few.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{}", self.message())]
pub struct Invalid(pub Vec<Problem>);

impl Invalid {
    pub fn message(&self) -> Message {
        const SHOWN: usize = 10;
        let more = (self.0.len() > SHOWN).then(|| msg!("and-more", count = count(self.0.len() - SHOWN)));
        Message::clauses(self.0.iter().take(SHOWN).map(Problem::message).chain(more))
    }

    /// What a draft means, if it has no problem.
    pub(crate) fn unless_clear<T>((compiled, problems): (Option<T>, Vec<Problem>)) -> Result<T, Self> {
        compiled.filter(|_| problems.is_empty()).ok_or(Self(problems))
    }
}

/// A name from a document in quotation marks, with its control characters escaped.
pub(crate) fn quoted(name: &str) -> Message {
    let escaped = format!("{name:?}");
    msg!("quoted-name", name = &escaped[1..escaped.len() - 1])
}

/// Adds `id` to `seen`, or reports that it is empty or repeated and gives `None`.
pub(crate) fn check_id<'a>(
    id: &'a str,
    seen: &mut HashSet<&'a str>,
    part: &Part,
    problems: &mut Vec<Problem>,
) -> Option<()> {
    let cause = match id {
        "" => msg!("id-empty"),
        _ if !seen.insert(id) => msg!("id-repeated"),
        _ => return Some(()),
    };
    problems.push(Problem::new(part.clone(), cause));
    None
}
