//! Spreadsheets and decision tables, in and out, and batches of requests.
//!
//! Everything works on bytes, so the command line and the browser share it. Nothing is guessed: what could be read in
//! two ways becomes a [`Question`], and what cannot be carried over an [`Error`] that names the place.

pub mod batch;
pub mod carry;
mod error;
pub mod export;
pub mod import;
mod layout;
pub mod limits;
pub mod list;
pub mod log;
pub mod scxml;
mod settings;
mod sheet;
pub mod update;
mod xml;

pub use error::{Correction, Doubts, Error, Place, Question};
pub use sheet::{FileOptions, LeftOut, Outline, encodings, outline, text_of};

messages::catalog!("../../locales": "tables", "tables-calculation", "tables-models");
