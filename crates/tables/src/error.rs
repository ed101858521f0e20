//! Why a file cannot be used, and what to ask about it.

use std::mem::discriminant;

use model::Outcome;
use model::grid::{CellError, Meaning};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Error {
    /// The place and the cause.
    #[error("{0}")]
    Unusable(String),
    #[error("{}", .0.iter().map(|question| question.text.as_str()).collect::<Vec<_>>().join(" "))]
    Unanswered(Vec<Question>),
}

impl From<String> for Error {
    fn from(cause: String) -> Self {
        Self::Unusable(cause)
    }
}

impl From<&str> for Error {
    fn from(cause: &str) -> Self {
        Self::Unusable(cause.into())
    }
}

/// What keeps a file that has a preview from being used.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Doubts {
    /// The first few, each with its place.
    pub problems: Vec<String>,
    pub questions: Vec<Question>,
}

impl Doubts {
    pub fn errors(&self) -> Vec<Error> {
        let problems = (!self.problems.is_empty()).then(|| Error::Unusable(self.problems.join("\n")));
        let questions = (!self.questions.is_empty()).then(|| Error::Unanswered(self.questions.clone()));
        problems.into_iter().chain(questions).collect()
    }

    pub(crate) fn settled(&self) -> Result<(), Error> {
        self.errors().into_iter().next().map_or(Ok(()), Err)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    /// Each answer in words, and the change to the options that gives it.
    pub answers: Vec<(String, Correction)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Correction {
    Meaning(Meaning),
    Zone(String),
    Sheet(String),
    /// What a word of the file stands for.
    Outcome(String, Outcome),
}

impl Question {
    /// What to ask about the cell at `place`, or else why it is wrong.
    pub(crate) fn about_cell(place: &str, text: &str, error: CellError) -> Result<Self, String> {
        match error {
            CellError::Wrong(cause) => Err(cause),
            CellError::Ambiguous(readings) => Ok(Self {
                text: format!("What does “{text}” mean in {place}?"),
                answers: readings.into_iter().map(|(meaning, said)| (said, Correction::Meaning(meaning))).collect(),
            }),
            CellError::NoZone => Ok(Self {
                text: format!("In which time zone is “{text}” in {place}?"),
                answers: vec![("UTC".into(), Correction::Zone("UTC".into()))],
            }),
        }
    }

    pub(crate) fn which_sheet(text: &str, names: impl Iterator<Item = String>) -> Error {
        let answers = names.map(|name| (name.clone(), Correction::Sheet(name))).collect();
        Error::Unanswered(vec![Self { text: text.into(), answers }])
    }

    /// Adds this to `questions`, unless the answer to one of them settles it too.
    pub(crate) fn add_to(self, questions: &mut Vec<Self>) {
        const MOST: usize = 20;
        let settles = |earlier: &Self| match (earlier.answers.first(), self.answers.first()) {
            (Some((_, Correction::Meaning(a))), Some((_, Correction::Meaning(b)))) => {
                discriminant(a) == discriminant(b)
            }
            (Some((_, Correction::Outcome(a, _))), Some((_, Correction::Outcome(b, _)))) => {
                a.to_lowercase() == b.to_lowercase()
            }
            (a, b) => a == b,
        };
        if questions.len() < MOST && !questions.iter().any(settles) {
            questions.push(self);
        }
    }
}
