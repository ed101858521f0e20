//! The largest files that are read.

use model::sentence;

use crate::Error;

pub const FILE_BYTES: usize = 64 << 20;
/// A workbook once it is unpacked, and the text of all its cells.
pub const UNPACKED_BYTES: usize = 256 << 20;
/// How many times smaller a large part of a workbook may be when packed. Real sheets stay far below it.
pub const PACKING: usize = 200;
/// Cells that are not empty, or the elements of an XML file.
pub const CELLS: usize = 5_000_000;
pub const COLUMNS: usize = 1_000;
/// The different namespace prefixes of an XML file, and how often it may declare one.
pub const NAMESPACES: usize = 100;
pub const NAMESPACE_DECLARATIONS: usize = 200_000;

pub fn check_size(bytes: usize) -> Result<(), Error> {
    if bytes > FILE_BYTES { Err(passed(FILE_BYTES >> 20, "MiB")) } else { Ok(()) }
}

pub(crate) fn check_count(count: usize, limit: usize, unit: &str) -> Result<(), String> {
    if count > limit { Err(passed(limit, unit).to_string()) } else { Ok(()) }
}

pub(crate) fn passed(limit: usize, unit: &str) -> Error {
    format!("the file has more than the limit of {} {unit}", sentence::count(limit)).into()
}
