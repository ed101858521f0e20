//! Workbooks, read one cell at a time, so that two cells far apart cost no more than two cells.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read as _};

use calamine::{DataRef, ExcelDateTime, Reader as _, SheetType, Xlsx};

use super::{Budget, Cell, Line, Sheet, UNCALCULATED};
use crate::{Error, limits};

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8]) -> Result<Vec<Sheet>, Error> {
    check_unpacked_size(bytes)?;
    let mut book = Book::new(Cursor::new(bytes)).map_err(damaged)?;
    let tabs = book.sheets_metadata().iter().filter(|tab| tab.typ == SheetType::WorkSheet);
    let names: Vec<_> = tabs.map(|tab| tab.name.clone()).collect();
    let mut budget = Budget::default();
    let sheet = |name: String| Ok(Sheet { lines: lines(&mut book, &name, &mut budget)?, name: Some(name) });
    names.into_iter().map(sheet).collect()
}

fn damaged(error: impl Display) -> Error {
    format!("the file is not a readable .xlsx workbook ({error})").into()
}

/// A part up to this size may be packed as tightly as it likes.
const SMALL_PART: u64 = 16 << 20;

/// The sizes that an archive declares refuse most at once, but they may be false.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), Error> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut room = limits::UNPACKED_BYTES as u64;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let declared = part.size();
        room = room.checked_sub(declared).ok_or(limits::passed(limits::UNPACKED_BYTES >> 20, "MiB once unpacked"))?;
        if declared > part.compressed_size().saturating_mul(limits::PACKING as u64).max(SMALL_PART) {
            return Err(limits::passed(limits::PACKING, "bytes packed into one"));
        }
        if io::copy(&mut part.take(declared + 1), &mut io::sink()).map_err(damaged)? > declared {
            return Err(damaged("a part is larger than it says"));
        }
    }
    Ok(())
}

fn lines(book: &mut Book, name: &str, budget: &mut Budget) -> Result<Vec<Line>, Error> {
    let mut cells = BTreeMap::new();
    let mut put = |cells: &mut BTreeMap<_, _>, (row, column): (u32, u32), cell: Option<Cell>| {
        let Some(cell) = cell.map(|cell| Cell { column: column as usize, ..cell }) else { return Ok(()) };
        budget.spend(&cell).map(|()| _ = cells.insert((row, column), cell))
    };

    let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
    let mut has_blanks = false;
    while let Some((found, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        has_blanks |= *found.get_value() == DataRef::Empty;
        put(&mut cells, found.get_position(), cell(found.get_value(), format.map_or("", |it| &it.format_code)))?;
    }
    drop(reader);

    // A blank accepts anything, so a formula that was saved without its result must not pass for one.
    let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
    while has_blanks && let Some(found) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        if found.formula.is_some() && found.value == DataRef::Empty {
            put(&mut cells, found.pos, Cell::new(0, UNCALCULATED))?;
        }
    }
    drop(reader);

    for merged in book.merge_cells_by_sheet_name(name).map_err(damaged)? {
        let Some(first) = cells.get(&merged.start).cloned() else { continue };
        // A title may be merged across a whole row of the sheet.
        let last = merged.end.1.min(limits::COLUMNS as u32 - 1);
        for row in merged.start.0..=merged.end.0 {
            (merged.start.1..=last).try_for_each(|column| put(&mut cells, (row, column), Some(first.clone())))?;
        }
    }

    let mut lines: Vec<Line> = Vec::new();
    for ((row, _), cell) in cells {
        let number = row as usize + 1;
        match lines.last_mut().filter(|line| line.number == number) {
            Some(line) => line.cells.push(cell),
            None => lines.push(Line { number, cells: vec![cell] }),
        }
    }
    Ok(lines)
}

fn cell(value: &DataRef, format: &str) -> Option<Cell> {
    let text = match value {
        DataRef::Int(number) => return number_cell(*number as f64, format),
        DataRef::Float(number) => return number_cell(*number, format),
        DataRef::String(text) | DataRef::DurationIso(text) => text,
        DataRef::DateTimeIso(text) => text.strip_suffix("T00:00:00").filter(|_| !has_hours(format)).unwrap_or(text),
        DataRef::SharedString(text) => *text,
        DataRef::Bool(value) => &value.to_string(),
        DataRef::DateTime(moment) => &moment_text(moment, format),
        DataRef::Error(error) => &error.to_string(),
        DataRef::Empty => "",
    };
    Cell::new(0, text)
}

fn number_cell(number: f64, format: &str) -> Option<Cell> {
    // A spreadsheet shows 15 digits, so that 0.1 + 0.2 is 0.3.
    let shown = format!("{number:.14e}").parse().unwrap_or(number);
    // The format 00000 is how a spreadsheet shows an id with its leading zeros.
    let width = if shown >= 0.0 && format.bytes().all(|byte| byte == b'0') { format.len() } else { 0 };
    Cell::new(0, &format!("{shown:0width$}")).map(|cell| Cell { numeric: true, ..cell })
}

fn has_hours(format: &str) -> bool {
    format.contains(['h', 'H'])
}

fn moment_text(moment: &ExcelDateTime, format: &str) -> String {
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let (date, time) = (format!("{year:04}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
    match moment.as_f64() {
        days if moment.is_duration() => format!("{}:{minute:02}:{second:02}", (days * 24.0 + 1e-9).floor()),
        days if days < 1.0 => time,
        days if days.fract() == 0.0 && !has_hours(format) => date,
        _ => format!("{date} {time}"),
    }
}
