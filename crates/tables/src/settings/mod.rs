//! What an exported policy holds beside its rules. Each section is a sheet of the workbook, or follows the rules of a
//! CSV file under its name in brackets.

mod calculations;
mod fields;
mod formulas;
mod records;
mod table;

use std::sync::Arc;

use messages::{Message, msg};
use model::grid::{self, Notation, output, quoting};
use model::{Field, Policy};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use self::calculations::CalculatedOutput;
pub use self::calculations::has_any as has_calculations;
pub use self::records::Rows;
use self::records::{Entry, Spelling, at, entry, in_section, read_records, write_records};
use crate::Error;
use crate::error::from_library;
use crate::sheet::{Line, Sheet};

const POLICY: &str = "Policy";
const FIELDS: &str = "Fields";
const LISTS: &str = "Lists";
const LIMITS: &str = "Rate limits";
const WARNINGS: &str = "Accepted warnings";
const SETTING: &str = "Setting";
const SCOPE: &str = "Applies when";
const VERSION: &str = "Version";
/// Exports without this row left words such as "Any" unquoted, since those were only text then.
const FORMAT: [&str; 2] = ["File format", "2"];

/// What an export says beside its rules.
#[derive(Clone)]
pub struct Settings {
    /// Still without rules.
    pub policy: Policy,
    /// The published version that it was made from.
    pub version: Option<u32>,
    pub quotes_keywords: bool,
    outputs: Vec<CalculatedOutput>,
}

const POLICY_ENTRIES: [Entry; 6] = [
    ("Key", "key", Spelling::Text),
    ("Name", "name", Spelling::Text),
    ("Description", "description", Spelling::Text),
    ("Priority", "priority", Spelling::Constant),
    ("Valid from", "valid_from", Spelling::Text),
    ("Valid until", "valid_until", Spelling::Text),
];

const WARNING_ENTRIES: [Entry; 4] = [
    ("Warning", "code", Spelling::Text),
    ("About", "subject", Spelling::Text),
    ("Advisory", "advisory", Spelling::Text),
    ("Reason", "reason", Spelling::Text),
];

const LIMIT_ENTRIES: [Entry; 3] = [
    ("Approvals", "approvals", Spelling::Constant),
    ("Seconds", "seconds", Spelling::Constant),
    ("For each", "per", Spelling::Text),
];

/// The sections of a valid `policy`, each with its name.
pub fn write(policy: &Policy, version: Option<u32>) -> Result<Vec<(String, Rows)>, Message> {
    let head = json!(Policy {
        rules: Vec::new(),
        lists: Default::default(),
        tables: Vec::new(),
        tests: Vec::new(),
        ..policy.clone()
    });
    let entries = POLICY_ENTRIES.map(|(heading, key, spelling)| vec![heading.into(), spelling.write(head.get(key))]);
    let scope = vec![SCOPE.into(), crate::layout::condition_text(&policy.scope, &policy.fields)?];
    let settings = [vec![SETTING.into(), "Value".into()]].into_iter().chain(entries).chain([scope]);
    let version = version.map(|version| vec![VERSION.into(), version.to_string()]);
    let settings = settings.chain(version).chain([FORMAT.map(String::from).into()]);

    let mut sections = vec![(POLICY, settings.collect()), (FIELDS, fields::write(&policy.fields))];
    for (name, key, entries) in
        [(LIMITS, "limits", &LIMIT_ENTRIES[..]), (WARNINGS, "accepted_warnings", &WARNING_ENTRIES)]
    {
        sections.extend(head[key].as_array().map(|records| (name, write_records(records, entries))));
    }
    if let Some(longest) = policy.lists.values().map(|list| list.len()).max() {
        let row =
            |row| policy.lists.values().map(|list| list.get(row).map(output::write).unwrap_or_default()).collect();
        let names = policy.lists.keys().map(|name| quoting::write(name)).collect();
        sections.push((LISTS, [names].into_iter().chain((0..longest).map(row)).collect()));
    }
    let sections = sections.into_iter().map(|(name, rows)| (name.into(), rows));
    Ok(sections.chain(calculations::write(policy)?).collect())
}

/// The line that starts a section in a CSV file.
pub fn marker(name: &str) -> String {
    format!("[{name}]")
}

/// Takes the sections out of `sheets`.
pub fn take(sheets: &mut Vec<Sheet>, notation: &Notation) -> Result<Option<Settings>, Error> {
    split_at_markers(sheets);
    let mut section = |name: &str, first_heading: Option<&str>| {
        let found = sheets.iter().position(|sheet| {
            let headed = |heading: &str| sheet.lines.first().is_some_and(|it| it.text(0).eq_ignore_ascii_case(heading));
            sheet.name.as_deref() == Some(name) && first_heading.is_none_or(headed)
        });
        found.map(|index| sheets.remove(index).lines)
    };
    let Some(mut settings) = section(POLICY, Some(SETTING)) else { return Ok(None) };
    let mut take_row = |name: &str| settings.extract_if(1.., |line| line.text(0).eq_ignore_ascii_case(name)).last();
    let quotes_keywords = take_row(FORMAT[0]).is_some();
    let version = take_row(VERSION)
        .filter(|line| line.cell(1).is_some())
        .map(|line| at(&line, 1, line.text(1).parse().map_err(|_| msg!("settings-version", text = line.text(1)))));
    let version = version.transpose().map_err(in_section(POLICY))?;
    let fields = section(FIELDS, None).ok_or_else(|| msg!("settings-no-fields", policy = POLICY, fields = FIELDS))?;
    let (fields, calculated) = fields::read(&fields, notation).map_err(in_section(FIELDS))?;
    let mut policy = read_settings(&settings, fields, notation).map_err(in_section(POLICY))?;
    policy.limits = read_section(section(LIMITS, None), &LIMIT_ENTRIES, notation).map_err(in_section(LIMITS))?;
    policy.accepted_warnings =
        read_section(section(WARNINGS, None), &WARNING_ENTRIES, notation).map_err(in_section(WARNINGS))?;
    let outputs = calculations::read(&mut policy, &mut |name| section(name, None), notation)?;
    calculations::check_complete(&calculated, &policy.fields)?;
    if let Some([names, lines @ ..]) = section(LISTS, None).as_deref() {
        for name in &names.cells {
            let entries = read_list(lines, name.column, notation).map_err(in_section(LISTS))?;
            policy.lists.insert(quoting::read(&name.text), Arc::new(entries));
        }
    }
    Ok(Some(Settings { policy, version, quotes_keywords, outputs }))
}

/// Adds to `policy`, whose rules have been read, what belongs to those rules and is not in their sheet. `old` is the
/// policy that the file is imported into.
pub fn complete(policy: &mut Policy, settings: Option<&Settings>, old: Option<&Policy>) -> Result<(), Message> {
    match (settings, old) {
        (Some(_), Some(old)) => calculations::respell_rows(policy, old),
        (None, Some(old)) => calculations::keep_outputs(policy, old),
        (_, None) => {}
    }
    settings.map_or(Ok(()), |settings| calculations::attach(policy, &settings.outputs))
}

fn read_section<T: DeserializeOwned>(
    lines: Option<Vec<Line>>,
    entries: &[Entry],
    notation: &Notation,
) -> Result<Vec<T>, Message> {
    Ok(read_records(&lines.unwrap_or_default(), entries, notation)?.into_iter().map(|(_, record)| record).collect())
}

fn split_at_markers(sheets: &mut Vec<Sheet>) {
    let [Sheet { name: None, lines, .. }] = &mut sheets[..] else { return };
    let markers = [POLICY, FIELDS, LIMITS, WARNINGS, LISTS].map(|name| (marker(name), name));
    let marked = |line: &Line| markers.iter().find(|(marker, _)| line.cells.len() == 1 && line.text(0) == marker);
    let mut sections = Vec::new();
    while let Some((at, (_, name))) = lines.iter().enumerate().rev().find_map(|(at, line)| Some((at, marked(line)?))) {
        sections.push(Sheet { name: Some((*name).into()), lines: lines.split_off(at + 1), ..Sheet::default() });
        lines.pop();
    }
    sheets.extend(sections);
}

fn read_settings(lines: &[Line], fields: Vec<Field>, notation: &Notation) -> Result<Policy, Message> {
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
    Policy::deserialize(Value::Object(written)).map(|policy| Policy { fields, ..policy }).map_err(from_library)
}

/// In a list of texts, a number that someone added without quotes is text too.
fn read_list(lines: &[Line], column: usize, notation: &Notation) -> Result<Vec<Value>, Message> {
    let read = |spelling: Spelling| -> Result<Vec<_>, _> {
        let cells = lines.iter().filter_map(|line| Some((line, line.cell(column)?)));
        cells.map(|(line, cell)| at(line, column, spelling.read(cell, notation))).collect()
    };
    let entries = read(Spelling::Constant)?;
    if entries.iter().any(Value::is_string) { read(Spelling::Text) } else { Ok(entries) }
}
