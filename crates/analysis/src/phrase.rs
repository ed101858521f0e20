//! Sentences in which the values stand out.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Prints as plain text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Phrase(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Piece {
    pub text: String,
    pub strong: bool,
}

impl Phrase {
    pub(crate) fn plain(text: &str) -> Self {
        Self::default().and_plain(text)
    }

    pub(crate) fn and_plain(self, text: &str) -> Self {
        self.and_piece(Piece { text: text.into(), strong: false })
    }

    pub(crate) fn and_strong(self, text: &str) -> Self {
        self.and_piece(Piece { text: text.into(), strong: true })
    }

    pub(crate) fn and(self, more: Self) -> Self {
        more.0.into_iter().fold(self, Self::and_piece)
    }

    pub(crate) fn join(phrases: impl IntoIterator<Item = Self>, between: &str) -> Self {
        phrases.into_iter().reduce(|all, next| all.and_plain(between).and(next)).unwrap_or_default()
    }

    fn and_piece(mut self, piece: Piece) -> Self {
        match self.0.last_mut() {
            Some(last) if last.strong == piece.strong => last.text.push_str(&piece.text),
            _ => self.0.push(piece),
        }
        self
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|piece| formatter.write_str(&piece.text))
    }
}
