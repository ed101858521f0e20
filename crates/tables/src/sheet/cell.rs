//! The rows and the cells of a sheet.

use std::borrow::Cow;
use std::collections::BTreeMap;

use messages::{Message, msg};
use model::grid::{self, CellError, Comma, Notation, Point, Rewrite, quoting};
use model::{Field, FieldType, json, limits, typed};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A row that has something in it.
#[derive(Clone, Debug)]
pub struct Line {
    /// Counted from 1, as a spreadsheet shows it.
    pub number: usize,
    /// In the order of their columns.
    pub cells: Vec<Cell>,
    pub left_out: Option<LeftOut>,
    /// The file's own text in each column whose cell was edited.
    pub edited: BTreeMap<usize, String>,
}

/// Why a row is not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LeftOut {
    Hidden,
    Struck,
    Chosen,
    /// It repeats the headings.
    Heading,
}

impl LeftOut {
    pub fn label(self) -> Message {
        match self {
            Self::Hidden => msg!("left-out-hidden"),
            Self::Struck => msg!("left-out-struck"),
            Self::Chosen => msg!("left-out-chosen"),
            Self::Heading => msg!("left-out-heading"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub column: usize,
    /// Trimmed, and never empty.
    pub text: String,
    /// The workbook stores a number here, so the file's notation does not apply.
    pub numeric: bool,
    /// Its format is one for codes, such as `00000`.
    pub is_coded: bool,
    pub flaw: Option<Flaw>,
}

/// Why the text of a workbook's cell may not be what its author meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// A formula whose result was never saved.
    Uncalculated,
    /// A formula saved with the 0 that libraries put in place of its result.
    Zeroed,
    Struck,
    /// A number of more digits than a spreadsheet keeps.
    Long,
    /// A date shown without its year, which is what a spreadsheet makes of `1-5`.
    Yearless,
    /// Its format adds a sign for this power of ten, which the number does not have.
    Scaled(i8),
}

impl Cell {
    pub fn new(column: usize, text: &str) -> Option<Self> {
        let text = quoting::composed(quoting::trim(text));
        (!text.is_empty()).then_some(Self { column, text, numeric: false, is_coded: false, flaw: None })
    }

    pub fn notation<'a>(&self, file: &'a Notation) -> Cow<'a, Notation> {
        let stored = || Notation { comma: Some(Comma::List), point: Some(Point::Decimal), ..file.clone() };
        if self.numeric { Cow::Owned(stored()) } else { Cow::Borrowed(file) }
    }

    /// Why its text cannot be taken as it stands, if so.
    pub fn fault(&self) -> Option<CellError> {
        let text = &self.text;
        let unclear = |why, readings| CellError::Unclear { why, readings };
        let itself = || Rewrite { said: msg!("answer-as-it-stands", text = text), text: text.clone() };
        Some(match self.flaw {
            None => return is_error(text).then(|| msg!("flaw-error", text = text).into()),
            Some(Flaw::Uncalculated) => msg!("flaw-uncalculated").into(),
            Some(Flaw::Zeroed) => unclear(msg!("flaw-zeroed"), vec![itself()]),
            Some(Flaw::Struck) => {
                let empty = Rewrite { said: msg!("answer-empty-cell"), text: String::new() };
                unclear(msg!("flaw-struck"), vec![empty, itself()])
            }
            Some(Flaw::Long) => unclear(msg!("flaw-long"), vec![Rewrite::literal(text)]),
            Some(Flaw::Yearless) => unclear(msg!("flaw-yearless"), vec![itself()]),
            Some(Flaw::Scaled(power)) => {
                let scaled = format!("{text}e{power}").parse::<f64>().unwrap_or_default().to_string();
                let scaled = Rewrite { said: Message::verbatim(&scaled), text: scaled };
                unclear(msg!("flaw-scaled"), vec![itself(), scaled])
            }
        })
    }

    /// The one value that it gives `field`, in a column with `heading`.
    pub fn value(&self, field: &Field, heading: &str, notation: &Notation) -> Result<Value, CellError> {
        let kind = field.kind;
        // Where a field says that this is a date or a number, what the workbook stores is that value.
        let is_stored = kind.is_ordered() && matches!(self.flaw, Some(Flaw::Yearless | Flaw::Scaled(_)));
        self.fault().filter(|_| !is_stored).map_or(Ok(()), Err)?;
        match kind.family() {
            FieldType::List | FieldType::Items if self.text.starts_with('[') => {
                Ok(json::parse(self.text.as_bytes(), limits::REQUEST_LEVELS)
                    .map_err(|error| Message::verbatim(error.to_string()))?)
            }
            FieldType::List => typed::values(&self.text, kind).map(Value::from),
            FieldType::Text if let Some(text) = quoting::unquoted(&self.text).filter(|_| self.is_coded) => {
                Ok(text.into())
            }
            // Only a shortened number makes a text that has no separator unreadable.
            FieldType::Text
                if self.text.contains("E+")
                    && let Err(cause @ CellError::Wrong(_)) = typed::values(&self.text, kind) =>
            {
                Err(cause)
            }
            _ => grid::read_value(&self.text, field, heading, &self.notation(notation)),
        }
    }
}

/// Whether `text` is what a spreadsheet shows in place of a value, in any language: `#REF!`, `#NAME?`, `Err:502`.
fn is_error(text: &str) -> bool {
    let is_named = |name: &str| {
        let is_loud =
            name.len() > 1 && name.ends_with(['!', '?']) && !name.contains(|c: char| c.is_lowercase() || c == ' ');
        is_loud
            || ["N/A", "NV", "N/D", "N/B", "GETTING_DATA"].contains(&name)
            || name.len() > 1 && name.bytes().all(|byte| byte == b'#')
    };
    text.strip_prefix('#').is_some_and(is_named)
        || text.strip_prefix("Err:").is_some_and(|it| it.parse::<u16>().is_ok())
}

impl Line {
    pub fn new<T: AsRef<str>>(number: usize, texts: impl IntoIterator<Item = T>) -> Self {
        let cells = texts.into_iter().enumerate().filter_map(|(column, text)| Cell::new(column, text.as_ref()));
        Self { number, cells: cells.collect(), left_out: None, edited: BTreeMap::new() }
    }

    pub fn cell(&self, column: usize) -> Option<&Cell> {
        self.cells.binary_search_by_key(&column, |cell| cell.column).ok().map(|index| &self.cells[index])
    }

    pub fn text(&self, column: usize) -> &str {
        self.cell(column).map_or("", |cell| &cell.text)
    }

    pub(super) fn set(&mut self, column: usize, text: &str) {
        // A long number that is answered with quotes is a code, and the quotes are no part of it.
        let is_coded = self.cell(column).is_some_and(|cell| cell.flaw == Some(Flaw::Long));
        let own = self.text(column).to_owned();
        self.edited.entry(column).or_insert(own);
        self.cells.retain(|cell| cell.column != column);
        self.cells.extend(Cell::new(column, text).map(|cell| Cell { is_coded, ..cell }));
        self.cells.sort_by_key(|cell| cell.column);
    }

    /// Makes it a row like any other.
    pub(super) fn reveal(&mut self) {
        self.left_out = None;
        self.cells.iter_mut().for_each(|cell| _ = cell.flaw.take_if(|flaw| *flaw == Flaw::Struck));
    }

    /// "B7".
    pub fn address(&self, column: usize) -> String {
        format!("{}{}", letters(column), self.number)
    }

    /// "row 7".
    pub fn place_of_row(number: usize) -> Message {
        msg!("place-row", number = number)
    }

    /// "cell B7".
    pub fn place(&self, column: usize) -> Message {
        msg!("place-cell", address = self.address(column))
    }

    /// "cell B7 (row 7, “amount”)".
    pub fn place_under(&self, column: usize, heading: &Message) -> Message {
        msg!("place-cell-under", address = self.address(column), row = self.number, heading = heading)
    }
}

/// "A" for the first column, "AA" for the 27th.
pub fn letters(column: usize) -> String {
    rust_xlsxwriter::utility::column_number_to_name(column as u16)
}

/// The row's number and the column's index in an address such as "B7".
pub fn position(address: &str) -> Option<(usize, usize)> {
    let (letters, digits) = address.split_at(address.find(|c: char| !c.is_ascii_alphabetic())?);
    let column = |sum: usize, letter: u8| sum * 26 + usize::from(letter.to_ascii_uppercase() - b'A') + 1;
    let column = Some(letters).filter(|it| it.len() <= 3)?.bytes().fold(0, column).checked_sub(1)?;
    Some((digits.parse().ok()?, column))
}
