//! Formulas as text, written as in a spreadsheet: `ROUND([Debt] ÷ [Income], 2)`.
//!
//! Whatever [`write`] gives, [`read`] turns back into the same term. A test can only read a field, so a comparison such
//! as `[Amount] × 2 > [Limit]` keeps its left side in an [inline field](crate::Field::is_inline).

mod completion;
mod error;
mod functions;
mod names;
mod read;
mod syntax;
mod tokens;
mod types;
mod write;

pub use self::completion::{Completion, completions};
pub use self::error::FormulaError;
pub use self::read::{Parsed, check, read};
pub use self::tokens::{Piece, pieces};
pub use self::types::result_type;
pub use self::write::write;
