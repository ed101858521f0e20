//! Telling a workbook from a text file, and reading the sheets of either.

use std::borrow::Cow;

use encoding_rs::Encoding;
use messages::msg;
use model::grid::{Comma, Notation};
use serde::{Deserialize, Serialize};

use super::workbook::Parts;
use super::{FileOptions, Line, Sheet, TITLE_ROWS, csv, encodings, ods, xls, xlsx};
use crate::{Correction, Error, Place, Question, limits};

const ARCHIVE: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

/// A file, by what it starts with.
pub enum Content<'a> {
    Workbook(&'a [u8]),
    Text(Cow<'a, str>),
}

impl<'a> Content<'a> {
    pub fn of(bytes: &'a [u8], options: &FileOptions) -> Result<Self, Error> {
        limits::check_size(bytes.len())?;
        if is_workbook(bytes) {
            return Ok(Self::Workbook(bytes));
        }
        let label = options.encoding.as_deref().unwrap_or("utf-8");
        let encoding = Encoding::for_label_no_replacement(label.as_bytes());
        match encoding.ok_or_else(|| msg!("encoding-unknown", label = label))?.decode(bytes) {
            (text, ..) if text.contains('\0') => Err(msg!("file-not-a-table").into()),
            (text, _, false) => Ok(Self::Text(text)),
            (text, tried, true) => {
                let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
                let text = msg!("ask-encoding", encoding = tried.name(), line = line);
                let answers = encodings().map(|(label, said)| (said, Correction::Encoding(label.into()))).into();
                Err(Error::Unanswered(vec![Question { place: Place::File, text, answers }]))
            }
        }
    }

    /// The sheets that have anything in them, and the notation that the file and `options` together give.
    pub fn sheets(&self, options: &FileOptions) -> Result<(Vec<Sheet>, Notation), Error> {
        let mut notation = options.notation.clone();
        let mut sheets = match self {
            Self::Workbook(bytes) => read_workbook(bytes)?,
            Self::Text(text) => {
                let (sheet, separator) = csv::read(text)?;
                notation.comma = notation.comma.or((separator == b';').then_some(Comma::Decimal));
                vec![sheet]
            }
        };
        sheets.retain(|sheet| !sheet.lines.is_empty());
        if sheets.is_empty() { Err(msg!("file-empty").into()) } else { Ok((sheets, notation)) }
    }
}

fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ARCHIVE) || bytes.starts_with(COMPOUND_FILE)
}

fn read_workbook(bytes: &[u8]) -> Result<Vec<Sheet>, Error> {
    if bytes.starts_with(COMPOUND_FILE) {
        return xls::read(bytes);
    }
    let parts = Parts::open(bytes)?;
    if parts.is_open_document() { ods::read(bytes, parts) } else { xlsx::read(bytes, parts) }
}

/// The text of a file, or `None` for a workbook.
pub fn text_of<'a>(bytes: &'a [u8], options: &FileOptions) -> Result<Option<Cow<'a, str>>, Error> {
    Ok(match Content::of(bytes, options)? {
        Content::Text(text) => Some(text),
        Content::Workbook(_) => None,
    })
}

/// What there is to choose from in a file, even in one that gives no table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// Each sheet's name, and whether it is hidden.
    pub sheets: Vec<(String, bool)>,
    /// The one that `rows` are from.
    pub sheet: Option<String>,
    /// Whether an encoding applies.
    pub is_text: bool,
    /// The number and the cells of each row that may hold the headings.
    pub rows: Vec<(usize, Vec<String>)>,
}

pub fn outline(bytes: &[u8], options: &FileOptions) -> Outline {
    // XML and JSON have no rows to choose the headings from.
    let is_code =
        |content: &Content| matches!(content, Content::Text(text) if text.trim_start().starts_with(['<', '{']));
    let content = Content::of(bytes, options).ok().filter(|content| !is_code(content));
    let sheets = content.and_then(|content| content.sheets(options).ok()).map(|(sheets, _)| sheets).unwrap_or_default();
    let named = sheets.iter().find(|sheet| sheet.name == options.sheet);
    let shown = named.or_else(|| sheets.iter().min_by_key(|sheet| sheet.is_hidden));
    let row = |line: &Line| {
        let width = line.cells.last().map_or(0, |cell| cell.column + 1);
        (line.number, (0..width).map(|column| line.text(column).to_owned()).collect())
    };
    Outline {
        sheets: sheets.iter().filter_map(|sheet| Some((sheet.name.clone()?, sheet.is_hidden))).collect(),
        sheet: shown.and_then(|sheet| sheet.name.clone()),
        is_text: !is_workbook(bytes),
        rows: shown.iter().flat_map(|sheet| sheet.lines.iter().take(TITLE_ROWS)).map(row).collect(),
    }
}
