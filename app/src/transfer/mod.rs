//! Policies into and out of spreadsheets, and what any page needs that reads a file.

mod changes;
mod export;
mod import;
mod importer;
mod lookup;
mod page;
mod preview;
mod questions;
mod reading;
mod upload;

pub use self::export::{ExportButton, ExportDialog};
pub use self::lookup::ImportRowsDialog;
pub use self::page::{ImportPage, ReplaceDialog};
pub use self::questions::{Doubts, Notes};
pub use self::reading::{Found, ReadingChoices};
pub use self::upload::{ChosenFile, DropZone, Upload, chooser};
