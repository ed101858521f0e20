//! The sheets of a workbook that say how values are calculated. A CSV file has none of them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use messages::{Message, msg};
use model::grid::{self, Notation};
use model::{Field, Order, Policy, Table, TableMatch, Take, Term, Then};
use serde::Deserialize;
use serde_json::{Value, json};

use super::formulas::Formulas;
use super::records::{Entry, Rows, Spelling, in_section, read_records, write_records};
use super::table;
use crate::error::at;
use crate::layout::OTHERWISE;
use crate::sheet::Line;

const VALUES: &str = "Calculated values";
const TABLES: &str = "Tables";
const OUTPUTS: &str = "Calculated outputs";

const VALUE_ENTRIES: [Entry; 7] = [
    ("Path", "path", Spelling::Text),
    ("Formula", "formula", Spelling::Verbatim),
    ("Table", "table", Spelling::Text),
    ("Take", "take", Spelling::Text),
    ("Order by", "order_by", Spelling::Text),
    ("Lowest first", "lowest_first", Spelling::YesOrNo),
    ("At most", "at_most", Spelling::Count),
];

const TABLE_ENTRIES: [Entry; 4] = [
    ("Table", "id", Spelling::Text),
    ("Name", "name", Spelling::Text),
    ("Rows that count", "match", Spelling::Text),
    ("Sheet", "sheet", Spelling::Text),
];

const OUTPUT_ENTRIES: [Entry; 4] = [
    ("Rule id", "rule", Spelling::RuleId),
    ("Output", "output", Spelling::Text),
    ("Value in the message", "in_message", Spelling::Text),
    ("Formula", "formula", Spelling::Verbatim),
];

#[derive(Deserialize)]
struct ValueRecord {
    path: String,
    formula: Option<String>,
    table: Option<String>,
    take: Option<Take>,
    order_by: Option<String>,
    #[serde(default)]
    lowest_first: bool,
    at_most: Option<u32>,
}

#[derive(Deserialize)]
struct TableRecord {
    id: String,
    name: Option<String>,
    #[serde(rename = "match")]
    mode: TableMatch,
    sheet: String,
}

#[derive(Deserialize)]
struct OutputRecord {
    /// `None` for "Otherwise".
    #[serde(deserialize_with = "Option::deserialize")]
    rule: Option<String>,
    output: Option<String>,
    in_message: Option<String>,
    formula: String,
}

/// A calculated output, or a value in a message, that waits for its rule to be read.
#[derive(Clone)]
pub struct CalculatedOutput {
    /// Its row on its sheet.
    row: usize,
    rule: Option<String>,
    name: String,
    is_in_message: bool,
    term: Term,
}

pub fn has_any(policy: &Policy) -> bool {
    policy.fields.iter().any(Field::is_calculated)
        || !policy.tables.is_empty()
        || policy.thens().any(Then::is_calculated)
}

/// The sheets that `policy` needs, each with its name.
pub fn write(policy: &Policy) -> Result<Vec<(String, Rows)>, Message> {
    let formulas = Formulas::new(&policy.fields);
    let values = policy.fields.iter().filter(|field| field.is_calculated()).map(|field| {
        json!({
            "path": field.path,
            "formula": field.formula.as_ref().map(|term| formulas.write(term)),
            "table": field.table,
            "take": field.take,
            "order_by": field.order.as_ref().map(|order| &order.by),
            "lowest_first": field.order.as_ref().filter(|order| order.lowest_first).map(|_| true),
            "at_most": field.at_most,
        })
    });
    let thens = policy.rules.iter().map(|rule| (Some(&rule.id), &rule.then));
    let outputs = thens.chain(policy.otherwise.iter().map(|then| (None, then))).flat_map(|(rule, then)| {
        let named = |key, terms: &BTreeMap<String, Term>| {
            let key: &str = key;
            Vec::from_iter(
                terms.iter().map(|(name, term)| json!({"rule": rule, key: name, "formula": formulas.write(term)})),
            )
        };
        [named("output", &then.formulas), named("in_message", &then.message_values)].concat()
    });
    let sheet_name = |number: usize| format!("Table {number}");
    let tables = policy.tables.iter().zip(1..);
    let listed = tables
        .clone()
        .map(|(it, number)| json!({"id": it.id, "name": it.name, "match": it.mode, "sheet": sheet_name(number)}));

    let lists: [(_, Vec<Value>, &[Entry]); 3] = [
        (VALUES, values.collect(), &VALUE_ENTRIES),
        (OUTPUTS, outputs.collect(), &OUTPUT_ENTRIES),
        (TABLES, listed.collect(), &TABLE_ENTRIES),
    ];
    let lists = lists.into_iter().filter(|(_, records, _)| !records.is_empty());
    let lists = lists.map(|(name, records, entries)| Ok((name.into(), write_records(&records, entries))));
    lists
        .chain(tables.map(|(table, number)| Ok((sheet_name(number), table::write(table, policy, &formulas)?))))
        .collect()
}

/// Gives `policy`, which has its fields, their formulas and its tables. `section` takes a sheet out of the workbook.
pub fn read(
    policy: &mut Policy,
    section: &mut dyn FnMut(&str) -> Option<Vec<Line>>,
    notation: &Notation,
) -> Result<Vec<CalculatedOutput>, Message> {
    let mut formulas = Formulas::new(&policy.fields);
    let lines = section(VALUES).unwrap_or_default();
    read_values(&lines, &mut policy.fields, &mut formulas, notation).map_err(in_section(VALUES))?;

    let listed =
        read_records(&section(TABLES).unwrap_or_default(), &TABLE_ENTRIES, notation).map_err(in_section(TABLES))?;
    for (_, TableRecord { id, name, mode, sheet }) in listed {
        let lines = section(&sheet).ok_or_else(|| msg!("calculations-no-sheet", section = TABLES, sheet = &sheet))?;
        let empty = Table { id, name, mode, ..Table::default() };
        policy
            .tables
            .push(table::read(empty, &lines, &policy.fields, &mut formulas, notation).map_err(in_section(&sheet))?);
    }
    let outputs =
        read_outputs(&section(OUTPUTS).unwrap_or_default(), &mut formulas, notation).map_err(in_section(OUTPUTS))?;
    policy.fields.extend(formulas.into_new_fields());
    Ok(outputs)
}

/// It fails for a field that is marked as calculated and has no row here, since a request could then give its value.
pub fn check_complete(marked: &[String], fields: &[Field]) -> Result<(), Message> {
    let is_defined = |path: &&String| Field::find(fields, path).is_some_and(Field::is_calculated);
    let undefined = marked.iter().find(|path| !is_defined(path));
    undefined.map_or(Ok(()), |path| Err(msg!("calculations-undefined", path = path, section = VALUES)))
}

fn in_row(row: usize) -> impl Fn(Message) -> Message {
    move |cause| at(Line::place_of_row(row), cause)
}

fn read_values(
    lines: &[Line],
    fields: &mut [Field],
    formulas: &mut Formulas,
    notation: &Notation,
) -> Result<(), Message> {
    for (row, record) in read_records::<ValueRecord>(lines, &VALUE_ENTRIES, notation)? {
        let ValueRecord { path, formula, table, take, order_by, lowest_first, at_most } = record;
        let field = fields.iter_mut().find(|field| field.path == path);
        let field = field.ok_or_else(|| in_row(row)(msg!("calculations-unknown-field", path = &path)))?;
        if field.is_calculated() {
            return Err(in_row(row)(msg!("calculations-repeated", name = path)));
        }
        field.formula = formula.map(|text| formulas.read(&text)).transpose().map_err(in_row(row))?;
        field.order = order_by.map(|by| Order { by, lowest_first });
        (field.table, field.take, field.at_most) = (table, take, at_most);
    }
    Ok(())
}

fn read_outputs(
    lines: &[Line],
    formulas: &mut Formulas,
    notation: &Notation,
) -> Result<Vec<CalculatedOutput>, Message> {
    let outputs = read_records(lines, &OUTPUT_ENTRIES, notation)?.into_iter().map(|(row, record)| {
        let OutputRecord { rule, output, in_message, formula } = record;
        let is_in_message = in_message.is_some();
        let name = output.xor(in_message).ok_or_else(|| in_row(row)(msg!("calculations-output-or-message")))?;
        Ok(CalculatedOutput { row, rule, name, is_in_message, term: formulas.read(&formula).map_err(in_row(row))? })
    });
    outputs.collect()
}

/// Gives the rules of `policy` their calculated `outputs`.
pub fn attach(policy: &mut Policy, outputs: &[CalculatedOutput]) -> Result<(), Message> {
    let places = HashMap::<_, _>::from_iter(policy.rules.iter().map(|rule| rule.id.clone()).zip(0..));
    for CalculatedOutput { row, rule, name, is_in_message, term } in outputs {
        let refused = |cause| in_section(OUTPUTS)(in_row(*row)(cause));
        let then = match rule {
            Some(id) => places.get(id).map(|&place: &usize| &mut Arc::make_mut(&mut policy.rules[place]).then),
            None => policy.otherwise.as_mut(),
        };
        let then =
            then.ok_or_else(|| refused(msg!("calculations-unknown-rule", id = rule.as_deref().unwrap_or(OTHERWISE))))?;
        let terms = if *is_in_message { &mut then.message_values } else { &mut then.formulas };
        if terms.insert(name.clone(), term.clone()).is_some() {
            return Err(refused(msg!("calculations-repeated", name = name)));
        }
    }
    Ok(())
}

/// A table that was not exported cannot hold formulas, so each rule keeps those that it has in `old`.
pub fn keep_outputs(policy: &mut Policy, old: &Policy) {
    let keep = |then: &mut Then, before: &Then| {
        then.formulas.clone_from(&before.formulas);
        then.formulas.retain(|name, _| !then.outputs.contains_key(name));
        if then.message == before.message {
            then.message_values.clone_from(&before.message_values);
        }
    };
    let calculating = old.rules.iter().filter(|rule| rule.then.is_calculated());
    let calculating = HashMap::<_, _>::from_iter(calculating.map(|rule| (&rule.id, &rule.then)));
    for rule in &mut policy.rules {
        if let Some(before) = calculating.get(&rule.id) {
            keep(&mut Arc::make_mut(rule).then, before);
        }
    }
    if let Some((then, before)) = policy.otherwise.as_mut().zip(old.otherwise.as_ref()) {
        keep(then, before);
    }
}

/// Spells the conditions of each row as they are in `old` wherever they mean the same.
pub fn respell_rows(policy: &mut Policy, old: &Policy) {
    for table in &mut policy.tables {
        let before = old.table(&table.id).into_iter().flat_map(|table| &table.rules);
        let before = HashMap::<_, _>::from_iter(before.map(|row| (&row.id, &row.when)));
        for row in &mut table.rules {
            if let Some(when) = before.get(&row.id) {
                Arc::make_mut(row).when = grid::respelled(&row.when, when);
            }
        }
    }
}
