//! The columns of a table of requests, and the fields that each gives.

use std::collections::{BTreeMap, HashSet};

use messages::{Message, msg};
use model::Field;
use model::grid::{CellError, Notation};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::BatchOptions;
use crate::Error;
use crate::sheet::{Cell, Line, letters, no_such_heading, unheaded};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BatchColumn {
    pub(super) index: usize,
    /// What options call it. No two are the same.
    pub heading: String,
    /// What its reader calls it.
    pub title: Message,
    /// Its first few different values.
    pub samples: Vec<String>,
    pub fields: Vec<Field>,
    /// By path, how many cells a field cannot read.
    pub unreadable: BTreeMap<String, usize>,
    /// The file's notation, with the unit that this column's cells have.
    pub(super) notation: Notation,
}

impl BatchColumn {
    /// What `cell` of `line` gives `field`. An edited cell is the author's answer, whatever its column says.
    pub(super) fn value(&self, line: &Line, cell: &Cell, field: &Field) -> Result<Value, CellError> {
        if line.edited.contains_key(&self.index) && model::grid::units(&cell.text).is_empty() {
            return cell.value(field, "", &Notation { unit: None, ..self.notation.clone() });
        }
        cell.value(field, &self.heading, &self.notation)
    }
}

impl BatchOptions {
    /// Has the column with `heading`, or none, give the field at `path`. What else `columns` give stays as it is.
    pub fn match_field(&mut self, path: &str, heading: Option<&str>, columns: &[BatchColumn]) {
        self.paths.values_mut().for_each(|paths| paths.retain(|other| other != path));
        for column in columns {
            let is_chosen = heading == Some(column.heading.as_str());
            if is_chosen || column.fields.iter().any(|field| field.path == path) {
                let others = || column.fields.iter().map(|field| field.path.clone()).filter(|it| it != path).collect();
                let paths = self.paths.entry(column.heading.clone()).or_insert_with(others);
                paths.extend(is_chosen.then(|| path.to_owned()));
            }
        }
    }
}

/// The columns under `header`, each with its fields. Two that give one field are a problem.
pub(super) fn matched(
    header: Option<&Line>,
    lines: &[Line],
    fields: &[Field],
    options: &BatchOptions,
    problems: &mut Vec<Message>,
) -> Result<Vec<BatchColumn>, Error> {
    let mut columns = unmatched(header, lines);
    let is_there = |heading: &String| columns.iter().any(|column| column.heading == *heading);
    if let Some(heading) = options.paths.keys().find(|heading| !options.lenient && !is_there(heading)) {
        return Err(no_such_heading(heading).into());
    }
    let told = options.paths.iter().filter(|(heading, _)| is_there(heading));
    let claimed: HashSet<_> = told.flat_map(|(_, paths)| paths).collect();
    for column in &mut columns {
        match options.paths.get(&column.heading) {
            Some(paths) => {
                for path in paths {
                    column.fields.extend(field_at(path, fields, options)?.cloned());
                }
            }
            None => {
                column.fields = options.named(header.map_or("", |header| header.text(column.index)), fields);
                column.fields.retain(|field| !claimed.contains(&field.path));
            }
        }
    }
    for (at, column) in columns.iter().enumerate() {
        let shares = |earlier: &&BatchColumn| earlier.fields.iter().any(|field| column.fields.contains(field));
        if let Some(first) = columns[..at].iter().find(shares) {
            problems.push(msg!("batch-same-field", first = &first.title, second = &column.title));
        }
    }
    if columns.iter().all(|column| column.fields.is_empty()) && !fields.is_empty() {
        problems.push(msg!("batch-unmatched"));
    }
    Ok(columns)
}

pub(super) fn field_at<'a>(
    path: &str,
    fields: &'a [Field],
    options: &BatchOptions,
) -> Result<Option<&'a Field>, Message> {
    match fields.iter().find(|field| field.path == path).or_else(|| Field::find(&[], path)) {
        None if !options.lenient => Err(msg!("batch-unknown-path", path = path)),
        found => Ok(found),
    }
}

fn unmatched(header: Option<&Line>, lines: &[Line]) -> Vec<BatchColumn> {
    const SAMPLES: usize = 3;
    let mut columns: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    columns.extend(header.iter().flat_map(|header| &header.cells).map(|cell| (cell.column, Vec::new())));
    for cell in lines.iter().flat_map(|line| &line.cells) {
        let samples = columns.entry(cell.column).or_default();
        if samples.len() < SAMPLES && !samples.contains(&cell.text) {
            samples.push(cell.text.clone());
        }
    }
    let mut seen = HashSet::new();
    let column = |(index, samples)| {
        let own = |heading: String| (heading.clone(), Message::verbatim(heading));
        let (heading, title) = match header.and_then(|header| header.cell(index)) {
            None => unheaded(index),
            Some(cell) if seen.insert(&cell.text) => own(cell.text.clone()),
            Some(cell) => own(format!("{} ({})", cell.text, letters(index))),
        };
        BatchColumn {
            index,
            heading,
            title,
            samples,
            fields: Vec::new(),
            unreadable: BTreeMap::new(),
            notation: Notation::default(),
        }
    };
    columns.into_iter().map(column).collect()
}
