//! The filled cells of a CSV file or a workbook.

pub mod csv;
mod xlsx;

use std::borrow::Cow;
use std::collections::BTreeMap;

use model::grid::{Comma, Notation, Point};
use model::{Field, sentence};
use serde::{Deserialize, Serialize};

use crate::{Correction, Error, Question, limits};

/// How to read a file, where it does not say so itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileOptions {
    /// A workbook's sheet, or a DMN file's decision.
    pub sheet: Option<String>,
    /// The number of the row of headings, or 0 if there is none.
    pub header_row: Option<usize>,
    pub notation: Notation,
}

impl FileOptions {
    /// Whether what was said about columns under `other` still applies.
    pub fn finds_same_table(&self, other: &Self) -> bool {
        (&self.sheet, self.header_row) == (&other.sheet, other.header_row)
    }

    pub fn correct(&mut self, correction: Correction) {
        match correction {
            Correction::Meaning(meaning) => self.notation = self.notation.with(meaning),
            Correction::Zone(zone) => self.notation.zone = Some(zone),
            Correction::Sheet(sheet) => self.sheet = Some(sheet),
            Correction::Outcome(..) => {}
        }
    }
}

/// A file, by what it starts with.
pub enum Content<'a> {
    Workbook(&'a [u8]),
    Text(Cow<'a, str>),
}

impl<'a> Content<'a> {
    pub fn of(bytes: &'a [u8]) -> Result<Self, Error> {
        limits::check_size(bytes.len())?;
        if bytes.starts_with(b"PK\x03\x04") {
            return Ok(Self::Workbook(bytes));
        }
        match encoding_rs::UTF_8.decode(bytes) {
            (text, _, false) if !text.contains('\0') => Ok(Self::Text(text)),
            _ => Err("the file is not Unicode text or a workbook that opens without a password. \
                      Save it as “CSV UTF-8” or as .xlsx"
                .into()),
        }
    }

    /// The sheets that have anything in them, and the notation that the file and `options` together give.
    pub fn sheets(&self, options: &FileOptions) -> Result<(Vec<Sheet>, Notation), Error> {
        let mut notation = options.notation.clone();
        let mut sheets = match self {
            Self::Workbook(bytes) => xlsx::read(bytes)?,
            Self::Text(text) => {
                let (sheet, separator) = csv::read(text)?;
                notation.comma = notation.comma.or((separator == b';').then_some(Comma::Decimal));
                vec![sheet]
            }
        };
        sheets.retain(|sheet| !sheet.lines.is_empty());
        if sheets.is_empty() { Err("the file is empty".into()) } else { Ok((sheets, notation)) }
    }
}

pub struct Sheet {
    /// A CSV file has none.
    pub name: Option<String>,
    pub lines: Vec<Line>,
}

/// A row that has something in it.
#[derive(Clone, Debug)]
pub struct Line {
    /// Counted from 1, as a spreadsheet shows it.
    pub number: usize,
    /// In the order of their columns.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub column: usize,
    /// Trimmed, and never empty.
    pub text: String,
    /// The workbook stores a number here, so the file's notation does not apply.
    pub numeric: bool,
}

/// What stands for a formula whose result was never saved.
const UNCALCULATED: &str = "#UNCALCULATED!";

impl Cell {
    pub fn new(column: usize, text: &str) -> Option<Self> {
        let text = text.trim();
        (!text.is_empty()).then(|| Self { column, text: text.into(), numeric: false })
    }

    pub fn notation<'a>(&self, file: &'a Notation) -> &'a Notation {
        static STORED: Notation =
            Notation { comma: Some(Comma::List), point: Some(Point::Decimal), dates: None, zone: None, code: false };
        if self.numeric { &STORED } else { file }
    }

    /// Why this is what a spreadsheet shows in place of a value, if it is.
    pub fn fault(&self) -> Option<String> {
        const ERRORS: [&str; 9] =
            ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!"];
        match self.text.as_str() {
            UNCALCULATED => Some("its formula has no saved result. Open the workbook and save it again".into()),
            text => ERRORS.contains(&text).then(|| format!("it holds the spreadsheet error {text}")),
        }
    }
}

impl Line {
    pub fn new<T: AsRef<str>>(number: usize, texts: impl IntoIterator<Item = T>) -> Self {
        let cells = texts.into_iter().enumerate().filter_map(|(column, text)| Cell::new(column, text.as_ref()));
        Self { number, cells: cells.collect() }
    }

    pub fn cell(&self, column: usize) -> Option<&Cell> {
        self.cells.binary_search_by_key(&column, |cell| cell.column).ok().map(|index| &self.cells[index])
    }

    pub fn text(&self, column: usize) -> &str {
        self.cell(column).map_or("", |cell| &cell.text)
    }

    /// "cell B7".
    pub fn place(&self, column: usize) -> String {
        format!("cell {}{}", letters(column), self.number)
    }
}

/// How far down the headings are looked for.
const TITLE_ROWS: usize = 50;

impl Sheet {
    /// The one of `sheets` that `options` names, or else the only one, or else the only one with a `known` heading.
    pub fn choose(mut sheets: Vec<Self>, options: &FileOptions, known: impl Fn(&str) -> bool) -> Result<Self, Error> {
        if let Some(name) = &options.sheet {
            let named = sheets.iter().position(|sheet| sheet.name.as_ref() == Some(name));
            return Ok(sheets.swap_remove(named.ok_or_else(|| format!("no sheet “{name}” has anything in it"))?));
        }
        if sheets.iter().any(|sheet| sheet.known_header(&known).is_some()) {
            sheets.retain(|sheet| sheet.known_header(&known).is_some());
        }
        match <[_; 1]>::try_from(sheets) {
            Ok([sheet]) => Ok(sheet),
            Err(sheets) if sheets.is_empty() => Err("the file has no table".into()),
            Err(sheets) => {
                let names = sheets.into_iter().filter_map(|sheet| sheet.name);
                Err(Question::which_sheet("Which sheet should be read?", names))
            }
        }
    }

    /// The index of the line with the most `known` headings. Of headings merged downwards, it is the lowest line.
    pub fn known_header(&self, known: impl Fn(&str) -> bool) -> Option<usize> {
        let found = |line: &Line| -> BTreeMap<_, _> {
            line.cells
                .iter()
                .filter(|cell| known(&cell.text))
                .map(|cell| (cell.text.to_lowercase(), cell.column))
                .collect()
        };
        let found: Vec<_> = self.lines.iter().take(TITLE_ROWS).map(found).collect();
        let most = found.iter().map(BTreeMap::len).max().filter(|&most| most > 0)?;
        let first = found.iter().position(|headings| headings.len() == most)?;
        Some(first + found[first + 1..].iter().take_while(|headings| **headings == found[first]).count())
    }

    /// The index of the first line that says more than one thing, as a title does not.
    pub fn below_titles(&self) -> usize {
        let varied = |line: &Line| line.cells.windows(2).any(|pair| pair[0].text != pair[1].text);
        self.lines.iter().take(TITLE_ROWS).position(varied).unwrap_or(0)
    }

    pub fn line_numbered(&self, number: usize) -> Result<usize, Error> {
        let index = self.lines.iter().position(|line| line.number == number);
        Ok(index.ok_or_else(|| format!("row {number} has no headings"))?)
    }

    /// Takes out the line at `index` and those above it, and tells of the latter in `notes`.
    pub fn take_header(&mut self, index: usize, notes: &mut Vec<String>) -> Line {
        if index > 0 {
            let rows = sentence::counted(index, "row");
            notes.push(format!("Left out: {rows} above the headings in row {}.", self.lines[index].number));
        }
        self.lines.drain(..index);
        self.lines.remove(0)
    }
}

/// Counts what a file holds, so that a small one cannot unfold into more than fits in memory.
#[derive(Default)]
struct Budget {
    cells: usize,
    bytes: usize,
}

impl Budget {
    fn spend(&mut self, cell: &Cell) -> Result<(), Error> {
        (self.cells, self.bytes) = (self.cells + 1, self.bytes + cell.text.len());
        if cell.column >= limits::COLUMNS {
            Err(limits::passed(limits::COLUMNS, "columns"))
        } else if self.cells > limits::CELLS {
            Err(limits::passed(limits::CELLS, "cells"))
        } else if self.bytes > limits::UNPACKED_BYTES {
            Err(limits::passed(limits::UNPACKED_BYTES >> 20, "MiB of text"))
        } else {
            Ok(())
        }
    }
}

/// "A" for the first column, "AA" for the 27th.
pub fn letters(column: usize) -> String {
    rust_xlsxwriter::utility::column_number_to_name(column as u16)
}

/// The field that `heading` names: by its exact path, or else as the only one whose path or label differs from it in
/// nothing but letter case, spaces and underscores.
pub fn field_named<'a>(heading: &str, fields: &'a [Field]) -> Option<&'a Field> {
    let plain = |text: &str| text.to_lowercase().replace(|c: char| c.is_whitespace() || c == '_', "");
    let wanted = plain(heading);
    let mut alike = fields.iter().filter(|field| plain(&field.path) == wanted || plain(field.label()) == wanted);
    Field::find(fields, heading).or_else(|| alike.next().filter(|_| alike.next().is_none()))
}
