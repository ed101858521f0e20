//! Policies into and out of spreadsheets, and what any page needs that reads a file.

mod export;
mod importer;
mod page;
mod preview;
mod reading;
mod upload;

pub use self::export::{ExportButton, ExportDialog};
pub use self::page::{ImportPage, ReplaceDialog};
pub use self::reading::{Doubts, Notes, ReadingChoices};
pub use self::upload::{ChosenFile, DropZone, Upload};
