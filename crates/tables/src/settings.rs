//! What an exported policy holds beside its rules. Each section is a sheet of the workbook, or follows the rules of a
//! CSV file under its name in brackets.

use std::sync::Arc;

use model::grid::{self, CellError, Notation, Style, output, quoting};
use model::{Condition, Field, FieldType, Op, Policy};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::Error;
use crate::sheet::{Cell, Line, Sheet};

pub type Rows = Vec<Vec<String>>;

const POLICY: &str = "Policy";
const FIELDS: &str = "Fields";
const LISTS: &str = "Lists";
const LIMITS: &str = "Rate limits";
const SETTING: &str = "Setting";
const SCOPE: &str = "Applies when";

#[derive(Clone, Copy)]
enum Spelling {
    Text,
    Constant,
    /// Texts separated by commas.
    Texts,
}

/// Its heading, its key in documents, and how its cell is spelled.
type Entry = (&'static str, &'static str, Spelling);

const POLICY_ENTRIES: [Entry; 6] = [
    ("Key", "key", Spelling::Text),
    ("Name", "name", Spelling::Text),
    ("Description", "description", Spelling::Text),
    ("Priority", "priority", Spelling::Constant),
    ("Valid from", "valid_from", Spelling::Text),
    ("Valid until", "valid_until", Spelling::Text),
];

const FIELD_ENTRIES: [Entry; 9] = [
    ("Path", "path", Spelling::Text),
    ("Label", "label", Spelling::Text),
    ("Type", "type", Spelling::Text),
    ("Choices", "values", Spelling::Texts),
    ("Suggestions", "suggestions", Spelling::Texts),
    ("Ignore case", "ignore_case", Spelling::Constant),
    ("Min", "min", Spelling::Constant),
    ("Max", "max", Spelling::Constant),
    ("If missing", "if_missing", Spelling::Constant),
];

const LIMIT_ENTRIES: [Entry; 3] = [
    ("Approvals", "approvals", Spelling::Constant),
    ("Seconds", "seconds", Spelling::Constant),
    ("For each", "per", Spelling::Text),
];

impl Spelling {
    fn write(self, value: Option<&Value>) -> String {
        let texts = |texts: &Value| Condition::test("", Op::OneOf, texts.clone());
        match (value, self) {
            (None, _) => String::new(),
            (Some(Value::String(text)), Self::Text) => quoting::write(text),
            (Some(many), Self::Texts) => grid::write_cell(&texts(many), &any_text(), Style::File).unwrap_or_default(),
            (Some(value), _) => output::write(value),
        }
    }

    fn read(self, cell: &Cell, notation: &Notation) -> Result<Value, CellError> {
        match self {
            Self::Text => Ok(quoting::read(&cell.text).into()),
            Self::Constant => Ok(output::read(&cell.text, cell.notation(notation))?.unwrap_or_default()),
            Self::Texts => {
                let Condition::Test(test) = grid::read_cell(&cell.text, &any_text(), notation)? else {
                    return Err("put commas between the values".to_owned().into());
                };
                match (test.op, test.value()) {
                    (Op::Is, Some(text)) => Ok(json!([text])),
                    (Op::OneOf, Some(texts)) => Ok(texts.clone()),
                    _ => Err("put quotes around values that read as tests".to_owned().into()),
                }
            }
        }
    }
}

fn any_text() -> Field {
    Field::new("", FieldType::Text)
}

/// The sections of a valid `policy`, each with its name.
pub fn write(policy: &Policy) -> Vec<(&'static str, Rows)> {
    let head = json!(Policy { rules: Vec::new(), lists: Default::default(), tests: Vec::new(), ..policy.clone() });
    let entries = POLICY_ENTRIES.map(|(heading, key, spelling)| vec![heading.into(), spelling.write(head.get(key))]);
    let scope = vec![SCOPE.into(), grid::write_condition(&policy.scope, &policy.fields).unwrap_or_default()];
    let settings = [vec![SETTING.into(), "Value".into()]].into_iter().chain(entries).chain([scope]);

    let mut sections = vec![(POLICY, settings.collect()), (FIELDS, write_records(&head["fields"], &FIELD_ENTRIES))];
    sections.extend(head.get("limits").map(|limits| (LIMITS, write_records(limits, &LIMIT_ENTRIES))));
    if let Some(longest) = policy.lists.values().map(|list| list.len()).max() {
        let row =
            |row| policy.lists.values().map(|list| list.get(row).map(output::write).unwrap_or_default()).collect();
        let names = policy.lists.keys().map(|name| quoting::write(name)).collect();
        sections.push((LISTS, [names].into_iter().chain((0..longest).map(row)).collect()));
    }
    sections
}

fn write_records(records: &Value, entries: &[Entry]) -> Rows {
    let row = |record: &Value| entries.iter().map(|(_, key, spelling)| spelling.write(record.get(key))).collect();
    let headings = entries.iter().map(|(heading, ..)| heading.to_string()).collect();
    [headings].into_iter().chain(records.as_array().into_iter().flatten().map(row)).collect()
}

/// The line that starts a section in a CSV file.
pub fn marker(name: &str) -> String {
    format!("[{name}]")
}

/// Takes the sections out of `sheets`, and gives the policy that they describe, still without rules.
pub fn take(sheets: &mut Vec<Sheet>, notation: &Notation) -> Result<Option<Policy>, Error> {
    split_at_markers(sheets);
    let mut section = |name: &str, first_heading: Option<&str>| {
        let found = sheets.iter().position(|sheet| {
            let headed = |heading: &str| sheet.lines.first().is_some_and(|it| it.text(0).eq_ignore_ascii_case(heading));
            sheet.name.as_deref() == Some(name) && first_heading.is_none_or(headed)
        });
        found.map(|index| sheets.remove(index).lines)
    };
    let Some(settings) = section(POLICY, Some(SETTING)) else { return Ok(None) };
    let fields = section(FIELDS, None).ok_or(format!("the file has a section “{POLICY}” but no “{FIELDS}”"))?;
    let fields = read_records(&fields, &FIELD_ENTRIES, notation).map_err(|cause| format!("{FIELDS}, {cause}"))?;
    let mut policy = read_settings(&settings, fields, notation).map_err(|cause| format!("{POLICY}, {cause}"))?;
    let limits = section(LIMITS, None).unwrap_or_default();
    policy.limits = read_records(&limits, &LIMIT_ENTRIES, notation).map_err(|cause| format!("{LIMITS}, {cause}"))?;
    if let Some([names, lines @ ..]) = section(LISTS, None).as_deref() {
        for name in &names.cells {
            let entries = read_list(lines, name.column, notation).map_err(|cause| format!("{LISTS}, {cause}"))?;
            policy.lists.insert(quoting::read(&name.text), Arc::new(entries));
        }
    }
    Ok(Some(policy))
}

fn split_at_markers(sheets: &mut Vec<Sheet>) {
    let [Sheet { name: None, lines }] = &mut sheets[..] else { return };
    let markers = [POLICY, FIELDS, LIMITS, LISTS].map(|name| (marker(name), name));
    let marked = |line: &Line| markers.iter().find(|(marker, _)| line.cells.len() == 1 && line.text(0) == marker);
    let mut sections = Vec::new();
    while let Some((at, (_, name))) = lines.iter().enumerate().rev().find_map(|(at, line)| Some((at, marked(line)?))) {
        sections.push(Sheet { name: Some((*name).into()), lines: lines.split_off(at + 1) });
        lines.pop();
    }
    sheets.extend(sections);
}

fn entry(entries: &[Entry], heading: &str) -> Result<Entry, String> {
    let found = entries.iter().find(|(known, ..)| known.eq_ignore_ascii_case(heading));
    found.copied().ok_or_else(|| format!("“{heading}” is not a heading that belongs here"))
}

fn at<T, E: ToString>(line: &Line, column: usize, result: Result<T, E>) -> Result<T, String> {
    result.map_err(|cause| format!("{}: {}", line.place(column), cause.to_string()))
}

fn read_settings(lines: &[Line], fields: Vec<Field>, notation: &Notation) -> Result<Policy, String> {
    let mut written = Map::new();
    for (line, cell) in lines[1..].iter().filter_map(|line| Some((line, line.cell(1)?))) {
        let (key, value) = if line.text(0).eq_ignore_ascii_case(SCOPE) {
            ("scope", grid::read_condition(&cell.text, &fields, notation).map(|scope| json!(scope)))
        } else {
            let (_, key, spelling) = at(line, 0, entry(&POLICY_ENTRIES, line.text(0)))?;
            (key, spelling.read(cell, notation))
        };
        written.insert(key.into(), at(line, 1, value)?);
    }
    Policy::deserialize(Value::Object(written)).map(|policy| Policy { fields, ..policy }).map_err(|it| it.to_string())
}

fn read_records<T: DeserializeOwned>(lines: &[Line], known: &[Entry], notation: &Notation) -> Result<Vec<T>, String> {
    let Some((header, lines)) = lines.split_first() else { return Ok(Vec::new()) };
    let record = |line: &Line| {
        let entries = line.cells.iter().map(|cell| {
            let (_, key, spelling) = at(header, cell.column, entry(known, header.text(cell.column)))?;
            Ok((key.to_owned(), at(line, cell.column, spelling.read(cell, notation))?))
        });
        let written = Value::Object(entries.collect::<Result<_, String>>()?);
        T::deserialize(written).map_err(|error| format!("row {}: {error}", line.number))
    };
    lines.iter().map(record).collect()
}

/// In a list of texts, a number that someone added without quotes is text too.
fn read_list(lines: &[Line], column: usize, notation: &Notation) -> Result<Vec<Value>, String> {
    let read = |spelling: Spelling| -> Result<Vec<_>, _> {
        let cells = lines.iter().filter_map(|line| Some((line, line.cell(column)?)));
        cells.map(|(line, cell)| at(line, column, spelling.read(cell, notation))).collect()
    };
    let entries = read(Spelling::Constant)?;
    if entries.iter().any(Value::is_string) { read(Spelling::Text) } else { Ok(entries) }
}
