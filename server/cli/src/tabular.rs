//! What the commands that read tables share: the flags that say how, and the way they ask for one.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use messages::{Message, msg, t};
use model::grid::{Comma, DateOrder, Meaning, Point};
use tables::{Correction, Error, FileOptions, Place, Question};

#[derive(clap::Args)]
#[command(next_help_heading = &*t!("help-heading-table").leak())]
pub struct Flags {
    #[arg(help = t!("help-encoding"))]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    #[arg(help = t!("help-sheet"))]
    #[arg(long, visible_alias = "table", value_name = "NAME")]
    sheet: Option<String>,
    #[arg(help = t!("help-header-row"))]
    #[arg(long, value_name = "ROW")]
    header_row: Option<usize>,
    #[arg(help = t!("help-comma"))]
    #[arg(long, value_parser = one_of(&COMMAS))]
    comma: Option<Meaning>,
    #[arg(help = t!("help-point"))]
    #[arg(long, value_parser = one_of(&POINTS))]
    point: Option<Meaning>,
    #[arg(help = t!("help-dates"))]
    #[arg(long, value_parser = one_of(&DATES))]
    dates: Option<Meaning>,
    #[arg(help = t!("help-zone"))]
    #[arg(long)]
    zone: Option<String>,
    #[arg(help = t!("help-cell"))]
    #[arg(long = "cell", value_name = "CELLS=TEXT", value_parser = cells)]
    cells: Vec<(String, String)>,
    #[arg(help = t!("help-skip-row"))]
    #[arg(long, value_name = "ROWS", value_delimiter = ',')]
    skip_row: Vec<usize>,
    #[arg(help = t!("help-keep-row"))]
    #[arg(long, value_name = "ROWS", value_delimiter = ',')]
    keep_row: Vec<usize>,
}

fn cells(given: &str) -> Result<(String, String), Message> {
    let (addresses, text) = given.split_once('=').ok_or_else(|| msg!("expected-equals-sign"))?;
    Ok((addresses.to_uppercase(), text.into()))
}

type Names = [(&'static str, Meaning)];

const COMMAS: [(&str, Meaning); 3] = [
    ("thousands", Meaning::Comma(Comma::Thousands)),
    ("decimal", Meaning::Comma(Comma::Decimal)),
    ("list", Meaning::Comma(Comma::List)),
];
const POINTS: [(&str, Meaning); 2] =
    [("thousands", Meaning::Point(Point::Thousands)), ("decimal", Meaning::Point(Point::Decimal))];
const DATES: [(&str, Meaning); 2] =
    [("day-first", Meaning::Dates(DateOrder::DayFirst)), ("month-first", Meaning::Dates(DateOrder::MonthFirst))];

fn one_of(names: &'static Names) -> impl TypedValueParser<Value = Meaning> {
    PossibleValuesParser::new(names.iter().map(|(name, _)| name))
        .try_map(|given| names.iter().find(|(name, _)| *name == given).map(|found| found.1).ok_or("unknown"))
}

impl Flags {
    pub fn options(self) -> FileOptions {
        let Self { encoding, sheet, header_row, .. } = self;
        let mut options = FileOptions { encoding, sheet, header_row, ..FileOptions::default() };
        for (addresses, text) in self.cells {
            options.cells.extend(addresses.split(',').map(|address| (address.trim().into(), text.clone())));
        }
        options.rows.extend(self.keep_row.into_iter().map(|row| (row, true)));
        options.rows.extend(self.skip_row.into_iter().map(|row| (row, false)));
        let meanings = [self.comma, self.point, self.dates].into_iter().flatten().map(Correction::Meaning);
        meanings.chain(self.zone.map(Correction::Zone)).for_each(|correction| options.correct(correction));
        options
    }
}

/// `NAME=VALUE`. The name may itself hold an equals sign.
pub fn pair<T>(given: &str, value: impl Fn(&str) -> Result<T, Message>) -> Result<(String, T), Message> {
    let (name, given) = given.rsplit_once('=').ok_or_else(|| msg!("expected-equals-sign"))?;
    Ok((name.into(), value(given)?))
}

pub fn path(given: &str) -> Result<(String, String), Message> {
    pair(given, |path| Ok(path.into()))
}

/// The file at `path`, or standard input for `-`. One byte past the limit is enough to refuse it.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let source: Box<dyn Read> = if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(tables::limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// `error`, with the flag for each answer to its questions.
pub fn explain(error: Error) -> Message {
    let Error::Unanswered(questions) = error else { return error.message() };
    let mut lines = Vec::new();
    for Question { place, text, answers } in questions {
        lines.push(text);
        lines.extend(answers.into_iter().map(|(answer, correction)| {
            indented(match correction {
                Correction::Zone(_) => msg!("answer-with-zone", answer = answer, flag = flag(&correction)),
                _ => msg!("answer-with-flag", answer = answer, flag = flag(&correction)),
            })
        }));
        if let Place::Cell(address) = place {
            lines.push(indented(msg!("answer-with-cell", cell = address)));
        }
    }
    Message::lines(lines)
}

pub fn indented(line: Message) -> Message {
    msg!("indented", line = line)
}

fn flag(correction: &Correction) -> String {
    let word = |text: String| {
        let plain = text.chars().all(|c| c.is_alphanumeric() || "=_-,.".contains(c));
        if plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
    };
    match correction {
        Correction::Meaning(meaning) => {
            let flags: [(_, &Names); 3] = [("comma", &COMMAS), ("point", &POINTS), ("dates", &DATES)];
            let named = flags.into_iter().find_map(|(flag, names)| {
                names.iter().find(|(_, found)| found == meaning).map(|(name, _)| format!("--{flag} {name}"))
            });
            named.unwrap_or_default()
        }
        Correction::Zone(zone) => format!("--zone {zone}"),
        Correction::Sheet(name) => format!("--sheet {}", word(name.clone())),
        Correction::Outcome(value, outcome) => format!("--outcome {}", word(format!("{value}={}", outcome.name()))),
        Correction::Encoding(label) => format!("--encoding {label}"),
        Correction::Cell(addresses, text) => format!("--cell {}", word(format!("{addresses}={text}"))),
        Correction::Row(row, is_read) => format!("--{}-row {row}", if *is_read { "keep" } else { "skip" }),
        Correction::Role(heading, role) => format!("--column {}", word(format!("{heading}={}", role.name()))),
        Correction::Type(heading, kind) => format!("--type {}", word(format!("{heading}={}", kind.name()))),
        Correction::Path(heading, path) => format!("--field {}", word(format!("{heading}={path}"))),
        Correction::Test(heading, op) => format!("--test {}", word(format!("{heading}={}", op.name()))),
        Correction::Many(corrections) => {
            // Cells that get the same text share a flag, and so do rows.
            let alike = corrections.chunk_by(|first, second| match (first, second) {
                (Correction::Cell(_, first), Correction::Cell(_, second)) => first == second,
                (Correction::Row(_, first), Correction::Row(_, second)) => first == second,
                _ => false,
            });
            let place = |correction: &Correction| match correction {
                Correction::Cell(address, _) => Some(address.clone()),
                Correction::Row(row, _) => Some(row.to_string()),
                _ => None,
            };
            let shared = |alike: &[Correction]| {
                let places: Vec<_> = alike.iter().filter_map(place).collect();
                let first = flag(&alike[0]);
                places.first().map_or(first.clone(), |place| first.replacen(place, &places.join(","), 1))
            };
            alike.map(shared).collect::<Vec<_>>().join(" ")
        }
    }
}
