//! The column beside the canvas.

mod accept;
mod checks;
mod data;
mod guarantees;
mod tabs;
mod test_row;

pub use tabs::{Panel, PanelParts, PanelTab};
pub use test_row::{TestRow, TestStatus};
