//! How a table spells numbers and dates, and what to ask when that is not known.

use jiff::civil::DateTime;
use jiff::{Timestamp, tz::TimeZone};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{FieldType, json, parse_instant, sentence, typed};

/// What a comma between two digits is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comma {
    Thousands,
    Decimal,
    /// It separates two values.
    List,
}

/// What the point in `1.500` is, in a table with decimal commas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Point {
    Thousands,
    Decimal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// One answer to a doubt about a table's notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Meaning {
    Comma(Comma),
    Point(Point),
    Dates(DateOrder),
}

/// What is `None` is not known, and a cell that depends on it is not read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notation {
    pub comma: Option<Comma>,
    pub point: Option<Point>,
    pub dates: Option<DateOrder>,
    /// The zone of times that are written without an offset.
    pub zone: Option<String>,
    /// Cells are expressions, as in DMN files: text is always quoted, and a bare name is another field.
    pub code: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum CellError {
    #[error("{0}")]
    Wrong(String),
    /// Each meaning, with what the cell says under it.
    #[error("it could mean {}", either(.0))]
    Ambiguous(Vec<(Meaning, String)>),
    #[error("the time has no zone or offset, such as Z or +01:00")]
    NoZone,
}

fn either(readings: &[(Meaning, String)]) -> String {
    sentence::series(&readings.iter().map(|(_, said)| format!("“{said}”")).collect::<Vec<_>>(), "or")
}

impl From<String> for CellError {
    fn from(cause: String) -> Self {
        Self::Wrong(cause)
    }
}

impl Notation {
    /// What people type into the pages, which show numbers as 1,250.75.
    pub const TYPED: Self = Self { comma: Some(Comma::Thousands), point: None, dates: None, zone: None, code: false };

    pub fn with(&self, meaning: Meaning) -> Self {
        match meaning {
            Meaning::Comma(comma) => Self { comma: Some(comma), ..self.clone() },
            Meaning::Point(point) => Self { point: Some(point), ..self.clone() },
            Meaning::Dates(dates) => Self { dates: Some(dates), ..self.clone() },
        }
    }

    /// The one value that `text` is, for a field of type `kind`.
    pub fn value(&self, text: &str, kind: FieldType) -> Result<Value, CellError> {
        self.settle(text, kind, |notation| notation.scalar(text, kind), |value| sentence::value(value, kind))
    }

    /// Reads `text` under each meaning that is still open, and accepts it only if all that make sense agree.
    pub(super) fn settle<T: PartialEq>(
        &self,
        text: &str,
        kind: FieldType,
        read: impl Fn(&Self) -> Result<T, CellError>,
        say: impl Fn(&T) -> String,
    ) -> Result<T, CellError> {
        let (mut readings, mut failure) = (Vec::new(), None);
        for meaning in self.open_meanings(text, kind) {
            match read(&self.with(meaning)) {
                Ok(reading) if readings.iter().any(|(_, earlier)| *earlier == reading) => {}
                Ok(reading) => readings.push((meaning, reading)),
                Err(error) if failure != Some(CellError::NoZone) => failure = Some(error),
                Err(_) => {}
            }
        }
        if readings.len() > 1 {
            let said = readings.iter().map(|(meaning, reading)| (*meaning, say(reading)));
            return Err(CellError::Ambiguous(said.collect()));
        }
        readings.pop().map_or_else(|| failure.map_or_else(|| read(self), Err), |(_, reading)| Ok(reading))
    }

    fn open_meanings(&self, text: &str, kind: FieldType) -> Vec<Meaning> {
        match (kind.family(), self.comma) {
            (FieldType::Number, None) if text.contains(',') => {
                [Comma::Thousands, Comma::Decimal, Comma::List].map(Meaning::Comma).into()
            }
            (FieldType::Number, Some(Comma::Decimal)) if self.point.is_none() && text.contains('.') => {
                [Point::Thousands, Point::Decimal].map(Meaning::Point).into()
            }
            (FieldType::Date | FieldType::Datetime, _) if self.dates.is_none() => {
                [DateOrder::DayFirst, DateOrder::MonthFirst].map(Meaning::Dates).into()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn scalar(&self, text: &str, kind: FieldType) -> Result<Value, CellError> {
        Ok(match kind.family() {
            FieldType::Number => json::number(self.number(&super::narrow(text))?),
            FieldType::Date => self.date(&super::narrow(text))?.into(),
            FieldType::Datetime => self.instant(text)?.into(),
            _ => typed::value(text, kind)?,
        })
    }

    fn number(&self, text: &str) -> Result<f64, String> {
        let plain = |text: &str| {
            // Programs write exponents and long fractions, which nobody types. A long whole number is an id.
            let programmed = text.parse::<f64>().ok().filter(|number| number.is_finite());
            programmed.filter(|_| text.contains(['e', 'E', '.'])).map_or_else(|| typed::number(text), Ok)
        };
        if self.comma != Some(Comma::Decimal) {
            return plain(text);
        }
        let swapped = text.split(',').map(|piece| piece.replace('.', ",")).collect::<Vec<_>>().join(".");
        match (plain(&swapped), text.contains(',')) {
            (Ok(number), comma) if comma || self.point == Some(Point::Thousands) => Ok(number),
            (Ok(number), _) => plain(text).or(Ok(number)),
            (Err(_), false) => plain(text),
            (Err(_), true) => Err(format!("“{text}” is not a number. Write it like 1250,75")),
        }
    }

    fn date(&self, text: &str) -> Result<String, String> {
        typed::date(text).or_else(|cause| {
            let pieces: Vec<_> = text.split(['/', '.', '-']).map(str::trim).collect();
            let reordered = match (&pieces[..], self.dates) {
                ([day, month, year], _) if month.starts_with(char::is_alphabetic) => format!("{day} {month} {year}"),
                ([year, month, day], _) if year.len() == 4 => format!("{year}-{month}-{day}"),
                ([day, month, year], Some(DateOrder::DayFirst)) | ([month, day, year], Some(DateOrder::MonthFirst)) => {
                    format!("{year}-{month}-{day}")
                }
                _ => return Err(cause),
            };
            typed::date(&reordered).map_err(|_| cause)
        })
    }

    fn instant(&self, text: &str) -> Result<String, CellError> {
        let Err(cause) = typed::value(text, FieldType::Datetime) else { return Ok(text.into()) };
        let gap = text.find(':').and_then(|colon| text[..colon].rfind([' ', 'T']));
        let Some((Ok(day), time)) = gap.map(|gap| (self.date(text[..gap].trim()), &text[gap + 1..])) else {
            return Err(cause.into());
        };
        let padding = if time.find(':') == Some(1) { "0" } else { "" };
        let written = format!("{day}T{padding}{}", time.replace(' ', "").replace("UTC", "Z"));
        let instant = match (written.parse::<Timestamp>(), written.parse::<DateTime>()) {
            // The library would move a leap second to the second before it.
            _ if written.contains(":60") => None,
            (Ok(instant), _) => Some(instant),
            (_, Ok(wall)) => Some(self.on_the_clock(wall)?),
            _ => None,
        };
        instant.map(|instant| instant.to_string()).filter(|text| parse_instant(text).is_some()).ok_or(cause.into())
    }

    fn on_the_clock(&self, wall: DateTime) -> Result<Timestamp, CellError> {
        let name = self.zone.as_deref().ok_or(CellError::NoZone)?;
        let zone = TimeZone::get(name).map_err(|_| format!("“{name}” is not a time zone such as Europe/Paris"))?;
        let instant = zone.to_ambiguous_timestamp(wall).unambiguous();
        Ok(instant.map_err(|_| format!("the clocks of {name} skip or repeat {wall}. Write it with its offset"))?)
    }
}
