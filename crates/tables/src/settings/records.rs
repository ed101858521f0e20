//! Sections in which each row is a record, and how their cells are spelled.

use messages::{Message, msg};
use model::grid::{self, CellError, Notation, Style, output, quoting};
use model::{Condition, Field, FieldType, Op, typed};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::{self, from_library};
use crate::layout::{self, OTHERWISE};
use crate::sheet::{Cell, Line};

pub type Rows = Vec<Vec<String>>;

#[derive(Clone, Copy)]
pub enum Spelling {
    Text,
    Constant,
    /// A whole number that is not negative.
    Count,
    YesOrNo,
    /// Texts separated by commas.
    Texts,
    /// Text with a syntax of its own, which takes no quotes.
    Verbatim,
    /// As in the rules' first column, where "Otherwise" stands for none.
    RuleId,
    /// "percent", "money USD" or "unit days".
    Format,
}

/// Its heading, its key in documents, and how its cell is spelled.
pub type Entry = (&'static str, &'static str, Spelling);

impl Spelling {
    pub fn write(self, value: Option<&Value>) -> String {
        let texts = |texts: &Value| Condition::test("", Op::OneOf, texts.clone());
        match (value, self) {
            (Some(Value::Null), Self::RuleId) => OTHERWISE.into(),
            (None | Some(Value::Null), _) => String::new(),
            (Some(Value::String(id)), Self::RuleId) => layout::name(id),
            (Some(Value::String(text)), Self::Verbatim | Self::Format) => text.clone(),
            (Some(Value::Object(format)), Self::Format) => {
                format.iter().map(|(kind, word)| format!("{kind} {}", Self::Text.write(Some(word)))).collect()
            }
            (Some(Value::String(text)), Self::Text) => quoting::write(text),
            (Some(many), Self::Texts) if *many == json!([]) => String::new(),
            (Some(many), Self::Texts) => grid::write_cell(&texts(many), &any_text(), Style::File).unwrap_or_default(),
            (Some(value), _) => output::write(value),
        }
    }

    pub fn read(self, cell: &Cell, notation: &Notation) -> Result<Value, CellError> {
        cell.fault().map_or(Ok(()), Err)?;
        match self {
            Self::Text => Ok(quoting::read(&cell.text).into()),
            Self::Constant => Ok(output::read(&cell.text, &cell.notation(notation))?.unwrap_or_default()),
            Self::Texts => Ok(typed::values(&cell.text, FieldType::Text)?.into()),
            Self::Count => {
                Ok(cell.text.parse::<u32>().map_err(|_| msg!("settings-bad-count", text = &cell.text))?.into())
            }
            Self::YesOrNo => Ok(typed::value(&cell.text, FieldType::Boolean)?),
            Self::Verbatim => Ok(cell.text.as_str().into()),
            Self::RuleId => Ok(json!((!cell.text.eq_ignore_ascii_case(OTHERWISE)).then(|| quoting::read(&cell.text)))),
            Self::Format => {
                let (kind, word) = cell.text.split_once(' ').unwrap_or((&cell.text, ""));
                match (kind.to_lowercase().as_str(), quoting::read(word)) {
                    ("percent", word) if word.is_empty() => Ok("percent".into()),
                    (kind @ ("money" | "unit"), word) => Ok(json!({kind: word})),
                    _ => Err(msg!("settings-bad-format", text = &cell.text).into()),
                }
            }
        }
    }
}

fn any_text() -> Field {
    Field::new("", FieldType::Text)
}

pub fn write_records(records: &[Value], entries: &[Entry]) -> Rows {
    let row = |record: &Value| entries.iter().map(|(_, key, spelling)| spelling.write(record.get(key))).collect();
    let headings = entries.iter().map(|(heading, ..)| heading.to_string()).collect();
    [headings].into_iter().chain(records.iter().map(row)).collect()
}

pub fn entry(entries: &[Entry], heading: &str) -> Result<Entry, Message> {
    let found = entries.iter().find(|(known, ..)| known.eq_ignore_ascii_case(heading));
    found.copied().ok_or_else(|| msg!("settings-unknown-heading", heading = heading))
}

pub fn at<T, E: Into<CellError>>(line: &Line, column: usize, result: Result<T, E>) -> Result<T, Message> {
    result.map_err(|cause| error::at(line.place(column), cause.into().message()))
}

pub fn in_section(section: &str) -> impl Fn(Message) -> Message {
    move |cause| msg!("settings-in-section", section = section, cause = cause)
}

/// Each with the number of its row.
pub fn read_records<T: DeserializeOwned>(
    lines: &[Line],
    known: &[Entry],
    notation: &Notation,
) -> Result<Vec<(usize, T)>, Message> {
    let Some((header, lines)) = lines.split_first() else { return Ok(Vec::new()) };
    let record = |line: &Line| {
        let entries = line.cells.iter().map(|cell| {
            let (_, key, spelling) = at(header, cell.column, entry(known, header.text(cell.column)))?;
            Ok((key.to_owned(), at(line, cell.column, spelling.read(cell, notation))?))
        });
        let written = Value::Object(entries.collect::<Result<_, Message>>()?);
        let record =
            T::deserialize(written).map_err(|error| error::at(Line::place_of_row(line.number), from_library(error)));
        Ok((line.number, record?))
    };
    lines.iter().map(record).collect()
}
