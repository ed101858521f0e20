//! Conditions that people build from blocks. Any editor that provides a [`Draft`](crate::draft::Draft) can use them.

mod blocks;
mod calculate;
mod condition;
mod condition_editor;
mod drag;
mod drop;
mod formula;
mod items;
mod palette;
mod target;
mod values;

pub use blocks::{Block, PaletteSection, action_test, condition_sections, value_section};
pub use calculate::{ValueBlock, add_bands, is_moment, set_moment};
pub use condition::{ConditionLine, negated_mark};
pub use condition_editor::ConditionEditor;
pub use drag::{Drag, DragItem, DragLayer};
pub use drop::add_condition;
pub use formula::{FormulaInput, field_icon};
pub use items::{choice, field_options, question_choice, summed_field_choice};
pub use palette::Palette;
pub use target::Target;
pub use values::{ManyInput, ScalarInput, value_row};
