//! A policy as a spreadsheet, which imports again as a policy that decides the same.

mod table;
mod workbook;

use messages::{Message, count, msg};
use model::Policy;
use serde::{Deserialize, Serialize};

use self::table::RuleTable;
use crate::Error;
use crate::limits::{self, Limit};
use crate::settings::{self, Rows};
use crate::sheet::csv;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Csv,
    Xlsx,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Xlsx => "xlsx",
        }
    }
}

/// What a spreadsheet of `policy` does not hold, such as "2 guarantees". None of it changes a decision.
pub fn left_out(policy: &Policy) -> Option<Message> {
    let guarantees = policy.guarantees.len();
    let tests = policy.tests.len();
    let parts = [
        (guarantees > 0).then(|| msg!("export-guarantees", guarantees = count(guarantees))),
        (tests > 0).then(|| msg!("export-tests", tests = count(tests))),
    ];
    (guarantees + tests > 0).then(|| Message::and(parts.into_iter().flatten()))
}

/// `version` is the published version that `policy` is, or that it is a draft of.
pub fn export(policy: &Policy, format: Format, version: Option<u32>) -> Result<Vec<u8>, Error> {
    policy.compile().map_err(|invalid| invalid.message())?;
    if format == Format::Csv && settings::has_calculations(policy) {
        return Err(msg!("export-csv-calculations").into());
    }
    let table = RuleTable::new(policy)?;
    let sections = settings::write(policy, version)?;
    let sheets = || sections.iter().map(|(_, rows)| rows).chain([&table.rows]);
    let width = sheets().map(|rows| rows[0].len()).max().unwrap_or(0);
    let filled = sheets().flatten().flatten().filter(|cell| !cell.is_empty()).count();
    Limit::Columns.check(width)?;
    Limit::Cells.check(filled)?;
    let bytes = match format {
        Format::Csv => text(&table.rows, &sections),
        Format::Xlsx => workbook::write(&table, &sections),
    }?;
    limits::check_size(bytes.len()).map(|()| bytes)
}

fn text(rules: &Rows, sections: &[(String, Rows)]) -> Result<Vec<u8>, Error> {
    let mut out = csv::MARK.to_vec();
    csv::write(&mut out, rules)?;
    for (name, rows) in sections {
        out.extend(format!("\r\n{}\r\n", settings::marker(name)).as_bytes());
        csv::write(&mut out, rows)?;
    }
    Ok(out)
}
