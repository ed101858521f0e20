//! Finding the table of rules in a CSV file or a workbook.

use model::grid::quoting;

use super::table::{Column, Table};
use super::{ImportOptions, Role};
use crate::layout::OTHERWISE;
use crate::sheet::{Content, Line, Sheet, letters};
use crate::{Error, settings};

/// Headings that start the outputs of a table that has no outcome column.
const RESULTS: [&str; 3] = ["decision", "result", "output"];

pub fn read(content: &Content, options: &ImportOptions) -> Result<Table, Error> {
    let (mut sheets, notation) = content.sheets(&options.file)?;
    let settings = settings::take(&mut sheets, &notation)?;
    sheets.retain(|sheet| !sheet.lines.is_empty());
    let names: Vec<_> = sheets.iter().filter_map(|sheet| sheet.name.clone()).collect();
    if names.len() != sheets.len() && !names.is_empty() {
        return Err(format!("the section “{}” needs a section “Policy” before it", names[0]).into());
    }
    let known = |heading: &str| Role::of_heading(heading) == Some(Role::Outcome);
    let mut sheet = Sheet::choose(sheets, &options.file, known)?;

    let mut notes = Vec::new();
    if let Some(name) = sheet.name.as_ref().filter(|_| names.len() > 1) {
        notes.push(format!("Only the sheet “{name}” is read."));
    }
    let header = match options.file.header_row {
        Some(number) => sheet.line_numbered(number)?,
        None => sheet.known_header(known).unwrap_or_else(|| sheet.below_titles()),
    };
    let header = sheet.take_header(header, &mut notes);
    let Sheet { name, mut lines } = sheet;
    for line in &lines {
        if let Some(cell) = line.cells.iter().find(|cell| header.cell(cell.column).is_none()) {
            let (place, column, row) = (line.place(cell.column), letters(cell.column), header.number);
            return Err(
                format!("{place} holds “{}”, but column {column} has no heading in row {row}", cell.text).into()
            );
        }
    }

    let columns = columns(&header, &lines, options);
    let mut fallbacks = lines.extract_if(.., |line| is_otherwise(line, &columns));
    let (otherwise, second) = (fallbacks.next(), fallbacks.next());
    drop(fallbacks);
    if let Some(second) = second {
        return Err(format!("row {}: a table has only one row for “{OTHERWISE}”", second.number).into());
    }
    if lines.is_empty() && otherwise.is_none() {
        return Err(format!("there are no rules below the headings in row {}", header.number).into());
    }
    Ok(Table {
        sheets: names,
        sheet: name,
        columns,
        rules: lines,
        otherwise,
        notation,
        settings,
        notes,
        ..Table::default()
    })
}

fn columns(header: &Line, lines: &[Line], options: &ImportOptions) -> Vec<Column> {
    let mut columns: Vec<_> = header
        .cells
        .iter()
        .map(|cell| {
            // A heading may be broken over two lines to fit its column.
            let written = cell.text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
            Column::new(cell.column, quoting::read(&written), Role::of_heading(&written).unwrap_or(Role::Input))
        })
        .collect();

    let is_outcome = |column: &Column| options.roles.get(&column.heading).unwrap_or(&column.role) == &Role::Outcome;
    let is_result = |column: &Column| RESULTS.contains(&column.heading.to_lowercase().as_str());
    let is_mapped = |column: &Column| {
        let words = lines.iter().map(|line| quoting::read(line.text(column.index)).to_lowercase());
        words.into_iter().any(|word| options.outcomes.keys().any(|mapped| mapped.to_lowercase() == word))
    };
    let first_output = (columns.iter().position(is_outcome))
        .or_else(|| columns.iter().rposition(is_result))
        .or_else(|| columns.iter().rposition(is_mapped));
    for column in columns.iter_mut().skip(first_output.unwrap_or(usize::MAX)) {
        if column.role == Role::Input {
            column.role = Role::Output;
        }
    }
    columns
}

fn is_otherwise(line: &Line, columns: &[Column]) -> bool {
    let Some((first, others)) = columns.split_first() else { return false };
    let is_open = |column: &Column| match column.role {
        // The word may be merged across the conditions.
        Role::Input | Role::Conditions => ["", "-", line.text(first.index)].contains(&line.text(column.index)),
        _ => true,
    };
    line.text(first.index).eq_ignore_ascii_case(OTHERWISE) && others.iter().all(is_open)
}
