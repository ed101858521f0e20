//! Many requests from one file, and what two sets of policies decide on them.

mod columns;
mod items;
mod options;
mod result;
mod run;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use messages::{Language, Message, count, msg};
use model::grid::spelling::{self, Word};
use model::grid::{self, CellError, Notation, Rewrite};
use model::{CompiledField, CompiledPolicy, Field, FieldType, Reading, Request, request, sentence, typed};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::columns::BatchColumn;
pub use self::items::{column_fields, holder};
pub use self::options::BatchOptions;
pub use self::run::{CalculatedRow, Change, Hits, Report, Run, Sets};
use crate::error::{at, place_of_line};
use crate::limits::{self, Limit};
use crate::sheet::{Cell, Content, Line, Sheet};
use crate::{Correction, Doubts, Error, Place, Question};

/// How a file of requests was understood.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BatchPreview {
    pub rows: usize,
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    /// The number of the row of headings, or 0 if there is none.
    pub header_row: usize,
    /// None for JSON Lines, whose requests are taken as they are.
    pub columns: Vec<BatchColumn>,
    pub notes: Vec<Message>,
    pub doubts: Doubts,
}

/// The fields that `policies` read from a request. Of those with one path, the first counts.
pub fn fields(policies: &[Arc<CompiledPolicy>]) -> Vec<Field> {
    let mut seen = HashSet::new();
    let all = policies.iter().flat_map(|policy| &policy.source.fields);
    all.filter(|field| !field.is_calculated() && seen.insert(&field.path)).cloned().collect()
}

pub struct Batch {
    pub preview: BatchPreview,
    /// In JSON Lines, each has one cell that holds the whole request.
    lines: Vec<Line>,
    /// What every row of a table starts from.
    constants: Request,
    /// The `items` fields.
    items: Vec<Field>,
}

impl Batch {
    /// Reads CSV, a workbook or JSON Lines, and matches columns to `fields` by path or label.
    pub fn open(bytes: &[u8], fields: &[Field], options: &BatchOptions) -> Result<Self, Error> {
        let batch = match Content::of(bytes, &options.file)? {
            Content::Text(text) if text.trim_start().starts_with('{') => Self::of_json_lines(&text)?,
            content => Self::of_sheet(&content, &column_fields(fields), options)?,
        };
        if batch.lines.is_empty() { Err(msg!("batch-empty").into()) } else { Ok(batch) }
    }

    /// Fails while there is a problem or an open question.
    pub fn ready(self) -> Result<Self, Error> {
        self.preview.doubts.settled().map(|()| self)
    }

    pub fn requests(&self) -> impl Iterator<Item = Request> {
        self.lines.iter().map(|line| self.request(line))
    }

    fn request(&self, line: &Line) -> Request {
        if self.preview.columns.is_empty() {
            return request::parse(line.text(0).as_bytes()).unwrap_or_default();
        }
        let mut request = self.constants.clone();
        let given = self.preview.columns.iter().flat_map(|column| column.fields.iter().map(move |it| (column, it)));
        // No field reads an object, so the cell stays unreadable even for text.
        let value = |column: &BatchColumn, cell: &Cell, field| {
            column.value(line, cell, field).unwrap_or_else(|_| json!({"unreadable": cell.text}))
        };
        for items in &self.items {
            let mut own = given.clone().filter(|(_, field)| field.runs_through(&items.path)).peekable();
            let has_columns = own.peek().is_some();
            let values = own.filter_map(|(column, field)| {
                let pieces = items::pieces(line.cell(column.index)?).into_iter();
                Some((&field.path[items.path.len() + 1..], pieces.map(|it| Some(value(column, &it?, field))).collect()))
            });
            let constants = request::get(&self.constants, &items.path);
            let assembled = match constants {
                Some(whole @ Value::Array(_)) if !has_columns => Some(whole.clone()),
                _ => has_columns.then(|| {
                    items::assemble(values.collect(), constants.and_then(Value::as_object).unwrap_or(&Request::new()))
                }),
            };
            request::set(&mut request, &items.path, assembled);
        }
        for (column, field) in given.filter(|(_, field)| holder(field, &self.items).is_none()) {
            if let Some(cell) = line.cell(column.index) {
                request::set(&mut request, &field.path, Some(value(column, cell, field)));
            }
        }
        request
    }

    fn of_json_lines(text: &str) -> Result<Self, Error> {
        let lines = text.lines().zip(1..).map(|(line, number)| Line::new(number, [line]));
        let lines: Vec<_> = lines.filter(|line| !line.cells.is_empty()).take(limits::CELLS + 1).collect();
        Limit::Lines.check(lines.len())?;
        for line in &lines {
            request::parse(line.text(0).as_bytes()).map_err(|error| at(place_of_line(line.number), error.message()))?;
        }
        let preview = BatchPreview { rows: lines.len(), ..BatchPreview::default() };
        Ok(Self { preview, lines, constants: Request::new(), items: Vec::new() })
    }

    fn of_sheet(content: &Content, fields: &[Field], options: &BatchOptions) -> Result<Self, Error> {
        let (sheets, notation) = content.sheets(&options.file)?;
        let names = sheets.iter().filter_map(|sheet| sheet.name.clone()).collect();
        let known = |heading: &str| options.paths.contains_key(heading) || !options.named(heading, fields).is_empty();
        let mut sheet = Sheet::choose(sheets, &options.file, known)?;

        let mut preview = BatchPreview { sheets: names, sheet: sheet.name.clone(), ..BatchPreview::default() };
        let has_no_numbers = |&at: &usize| sheet.lines[at].cells.iter().all(|cell| typed::number(&cell.text).is_err());
        let header = match options.file.header_row {
            Some(0) => None,
            Some(number) => Some(sheet.line_numbered(number)?),
            None => sheet.known_header(known).or(Some(sheet.below_titles()).filter(has_no_numbers)),
        };
        let header = header.map(|at| sheet.take_header(at, &mut preview.notes));
        preview.notes.extend(sheet.left_out_note());
        preview.header_row = header.as_ref().map_or(0, |header| header.number);
        preview.rows = sheet.lines.len();
        preview.columns =
            columns::matched(header.as_ref(), &sheet.lines, fields, options, &mut preview.doubts.problems)?;
        let items =
            fields.iter().filter(|it| it.kind == FieldType::Items && holder(it, fields).is_none()).cloned().collect();
        let mut batch = Self { preview, lines: sheet.lines, constants: Request::new(), items };
        batch.check_widths(header.as_ref(), options);
        batch.ask_about_rows(header.as_ref(), options);
        batch.fill_gaps(fields, options)?;
        batch.find_units(&notation);
        batch.read_cells();
        Ok(batch)
    }

    /// A sum, or the headings once more, would be decided and counted as a request.
    fn ask_about_rows(&mut self, header: Option<&Line>, options: &BatchOptions) {
        let width = self.preview.columns.len();
        let last = self.lines.last().map(|line| line.number);
        for line in self.lines.iter().filter(|line| !options.file.rows.contains_key(&line.number)) {
            // In a row like any other, "total" is a value.
            let searched = if line.cells.len() < width || Some(line.number) == last { width } else { 1 };
            let sum = line.cells.iter().take(searched).find(|cell| names_a_sum(&cell.text));
            let repeats =
                |header: &Line| line.cells.iter().map(|it| &it.text).eq(header.cells.iter().map(|it| &it.text));
            let row = line.number;
            let text = match sum {
                _ if header.is_some_and(repeats) => msg!("ask-repeated-headings", row = row),
                Some(cell) => msg!("ask-sum-row", text = &cell.text, place = line.place(cell.column), row = row),
                None => continue,
            };
            let answers = vec![Question::leave_out(row), (msg!("answer-request"), Correction::Row(row, true))];
            self.preview.doubts.add(Question { place: Place::Row(row), text, answers });
        }
    }

    /// A separator inside a cell without quotes moves the rest of its row into the wrong columns.
    fn check_widths(&mut self, header: Option<&Line>, options: &BatchOptions) {
        let Some(last) = header.and_then(|header| header.cells.last()).map(|cell| cell.column) else { return };
        let mut beyond =
            self.preview.columns.iter().filter(|it| it.index > last && !options.paths.contains_key(&it.heading));
        let stray =
            beyond.find_map(|column| Some((self.lines.iter().find(|it| it.cell(column.index).is_some())?, column)));
        if let Some((line, column)) = stray.filter(|_| self.preview.sheet.is_none()) {
            let place = line.place(column.index);
            self.preview.doubts.problems.push(msg!("batch-beyond-headings", place = place));
        }
    }

    /// Gives the fields without a column their constants, and tells of those that have none.
    fn fill_gaps(&mut self, fields: &[Field], options: &BatchOptions) -> Result<(), Error> {
        let BatchPreview { columns, doubts: Doubts { problems, .. }, notes, .. } = &mut self.preview;
        let has_column = |field: &Field| columns.iter().any(|column| column.fields.contains(field));
        for (path, text) in &options.constants {
            let Some(field) = columns::field_at(path, fields, options)?.filter(|field| !has_column(field)) else {
                continue;
            };
            match Cell::new(0, text).map(|cell| cell.value(field, "", &Notation::TYPED)) {
                Some(Ok(value)) => request::set(&mut self.constants, path, Some(value)),
                Some(Err(cause)) => problems.push(at(sentence::field_label(field), cause.message())),
                None => {}
            }
        }
        // Items come either whole or field by field.
        let is_covered = |field: &Field| {
            has_column(field)
                || holder(field, fields).is_some_and(has_column)
                || fields.iter().any(|inner| inner.runs_through(&field.path) && has_column(inner))
        };
        let lacking = fields.iter().filter(|it| !is_covered(it) && request::get(&self.constants, &it.path).is_none());
        let lacking: Vec<_> = lacking.map(sentence::field_label).collect();
        if !lacking.is_empty() {
            notes.push(msg!("note-missing-fields", fields = Message::and(lacking)));
        }
        Ok(())
    }

    /// Gives each column of numbers the unit that its cells have.
    fn find_units(&mut self, notation: &Notation) {
        let BatchPreview { columns, notes, .. } = &mut self.preview;
        for column in columns {
            let numbers = column.fields.iter().find(|field| field.kind.family() == FieldType::Number);
            let texts = self.lines.iter().map(|line| line.text(column.index));
            let unit = numbers.and_then(|_| grid::column_unit(texts));
            column.notation = Notation { unit: unit.map(String::from), ..notation.clone() };
            if let Some((field, unit)) = numbers.zip(unit.filter(|unit| *unit != grid::PERCENT)) {
                notes.push(msg!("note-unit", field = sentence::field_label(field), unit = grid::unit_label(unit)));
            }
        }
    }

    /// Counts the cells that their fields cannot read, and asks about those that could be read in two ways.
    fn read_cells(&mut self) {
        let BatchPreview { columns, doubts, notes, .. } = &mut self.preview;
        for column in columns {
            let index = column.index;
            let heading = &column.title;
            for field in &column.fields {
                let compiled = CompiledField::new(field).ok();
                let mut unread = Vec::new();
                let mut unclear = BTreeMap::new();
                let is_readable =
                    |value: Value| compiled.as_ref().is_none_or(|it| it.read_value(&value) != Reading::Unreadable);
                let is_of_items = holder(field, &self.items).is_some();
                for (line, cell) in self.lines.iter().filter_map(|line| Some((line, line.cell(index)?))) {
                    if let Some(pieces) = is_of_items.then(|| items::pieces(cell)).filter(|pieces| pieces.len() > 1) {
                        let mut values = pieces.iter().flatten().map(|piece| column.value(line, piece, field));
                        unread.extend(values.any(|value| !value.is_ok_and(is_readable)).then_some(line));
                        continue;
                    }
                    match column.value(line, cell, field) {
                        Ok(value) if is_readable(value.clone()) => {}
                        Ok(_) | Err(CellError::Wrong(_)) => unread.push(line),
                        Err(CellError::Unclear { why, readings }) => {
                            // Reasons that differ only in the cell that they quote are one reason.
                            let reason = (
                                why.render(Language::English).replace(&format!("“{}”", cell.text), ""),
                                readings.len(),
                            );
                            unclear.entry(reason).or_insert_with(|| (why, Vec::new())).1.push((line, readings));
                        }
                        Err(error) => doubts.add(Question::about_cell(line, index, heading, error)),
                    }
                }
                unclear.into_values().for_each(|(why, cells)| doubts.add(about_alike(why, &cells, index, heading)));
                if let Some(first) = unread.first() {
                    notes.push(msg!(
                        "note-unreadable",
                        field = sentence::field_label(field),
                        cells = count(unread.len()),
                        text = first.text(index),
                        place = first.place(index)
                    ));
                    column.unreadable.insert(field.path.clone(), unread.len());
                }
            }
        }
    }
}

/// "Total", "合 计：", "Total (20 loans)".
fn names_a_sum(text: &str) -> bool {
    let word = text.split([':', '：', '(', '（']).next().unwrap_or_default();
    spelling::means(word, Word::Sum)
        || !word.is_ascii() && spelling::means(&word.replace([' ', '\u{3000}'], ""), Word::Sum)
}

/// One question for the `cells` of a column that are unclear for one reason. A file of requests may have thousands.
fn about_alike(why: Message, cells: &[(&Line, Vec<Rewrite>)], column: usize, heading: &Message) -> Question {
    let (line, readings) = &cells[0];
    let mut question =
        Question::about_cell(line, column, heading, CellError::Unclear { why, readings: readings.clone() });
    if cells.len() > 1 {
        let answer = |(at, reading): (usize, &Rewrite)| {
            let each = cells.iter().map(|(line, own)| Correction::Cell(line.address(column), own[at].text.clone()));
            (reading.said.clone(), Correction::Many(each.collect()))
        };
        question.answers = readings.iter().enumerate().map(answer).collect();
        let others = msg!("ask-holds-for-others", cells = count(cells.len() - 1));
        question.text = Message::sentences([question.text, others]);
    }
    question
}
