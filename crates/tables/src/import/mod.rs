//! A decision table, or a whole model, as a policy.
//!
//! Each format is read into one [`table::Table`] of cell texts. Its columns are then typed, and its rows read as rules.
//! A DMN or GoRules file that is more than one table of constants goes to [`models`].

mod assemble;
mod code;
mod comparisons;
mod dmn;
mod expression;
mod fields;
mod headings;
mod ids;
mod jdm;
mod kinds;
mod logic;
mod merged;
mod models;
mod notes;
mod options;
mod overlap;
mod preview;
mod rows;
mod rules;
mod spreadsheet;
mod strictness;
mod syntax;
mod table;

use messages::msg;

pub use self::options::{COLUMN_TESTS, ImportOptions};
pub use self::preview::{ModelPreview, Preview, PreviewCell, PreviewColumn, PreviewInput, PreviewRow, PreviewValue};
use crate::Error;
pub use crate::layout::Role;
use crate::sheet::Content;

/// Reads CSV, a workbook, DMN or GoRules JDM, whichever `bytes` hold. `name` names the policy if the file does not.
pub fn preview(bytes: &[u8], name: &str, options: &ImportOptions) -> Result<Preview, Error> {
    match Content::of(bytes, &options.file)? {
        Content::Text(text) if text.trim_start().starts_with('<') => code::dmn(text.trim_start(), name, options),
        Content::Text(text) if text.trim_start().starts_with('{') => code::gorules(&text, name, options),
        Content::Text(text) if is_code_below_a_remark(&text) => Err(msg!("import-comment-first").into()),
        content => assemble::preview(spreadsheet::read(&content, options)?, name, options),
    }
}

fn is_code_below_a_remark(text: &str) -> bool {
    let (first, rest) = text.trim_start().split_once('\n').unwrap_or_default();
    first.starts_with(['`', '/', '#']) && ["{\"", "{\n", "{\r", "<?xml"].iter().any(|code| rest.starts_with(code))
}
