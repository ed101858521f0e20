//! What is wrong with a formula's text, and where.

use std::ops::Range;

use messages::Message;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cause}")]
pub struct FormulaError {
    /// The bytes at fault. It is empty where something is lacking.
    pub span: Range<usize>,
    pub cause: Message,
}

pub(super) type Result<T> = std::result::Result<T, FormulaError>;

pub(super) fn fail<T>(span: &Range<usize>, cause: Message) -> Result<T> {
    Err(FormulaError { span: span.clone(), cause })
}
