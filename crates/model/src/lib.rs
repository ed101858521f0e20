//! Documents, their meaning, their sentences and their edits.
//!
//! A document has two forms. [`Policy`] is what people write: it may have blanks and mistakes, and always saves and
//! renders. [`CompiledPolicy`] is what it means: typed, complete, and the only form that is evaluated, analysed or
//! turned into code.
//!
//! The crate has three layers, and each imports only those before it:
//!
//! 1. `meaning`: documents, values, validation, the reference evaluator and the machine runtime.
//! 2. [`sentence`]: documents described for people.
//! 3. `editing` and [`grid`]: edits, undo, merging, forms and table cells.

mod editing;
pub mod grid;
mod meaning;
pub mod sentence;

pub use editing::{
    Bands, BlockError, Checkpoint, Column, Edit, EditSession, FieldEntry, Group, History, ItemsQuestion, Member,
    NewValue, ResultColumn, Rows, Scorecard, ShownAs, Side, Spot, ValueCard, formula, fresh_name, merge, naming,
    redline, sample, texts, texts_in_box, typed,
};
pub use meaning::*;
pub use sentence::Section;

messages::catalog!("../../locales": "model", "model-problems", "model-calculation", "model-editing", "model-formulas", "grid");

/// The action catalog, from all three layers.
pub mod catalog {
    pub use crate::meaning::catalog::*;
    pub use crate::sentence::Refusal;
}

/// State machines, from all three layers.
pub mod machine {
    pub use crate::editing::MachineEdit;
    pub use crate::meaning::machine::*;
    pub use crate::sentence::machine as sentence;
}
