//! Conditions that people build from blocks. Any editor that provides a [`Draft`](crate::editor::Draft) can use them.

mod blocks;
mod condition;
mod condition_editor;
mod drag;
mod landing;
mod palette;
mod values;

pub use blocks::{Block, Shelf, condition_shelves};
pub use condition::ConditionLine;
pub use condition_editor::ConditionEditor;
pub use drag::{Cargo, Drag, DragLayer};
pub use landing::{Target, add_condition};
pub use palette::Palette;
pub use values::{ManyInput, ScalarInput, value_row};
