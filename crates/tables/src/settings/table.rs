//! The sheet of one scorecard or lookup table: a row for each of its rows, laid out as the rules are.

use std::collections::HashSet;
use std::sync::Arc;

use messages::{Message, msg};
use model::grid::{self, CellError, Notation, output, quoting};
use model::{Condition, Field, FieldType, Policy, Row, Settings, Table, Term};
use serde_json::Value;

use super::formulas::Formulas;
use super::records::{Rows, at};
use crate::layout::{self, OTHERWISE, Role};
use crate::sheet::{Cell, Line, field_named};

/// Stands before the path in the heading of a column that the table sets.
const GIVES: &str = "Gives:";

enum Column<'a> {
    Id,
    Name,
    Test(&'a Field),
    Conditions,
    Gives(&'a Field),
}

pub fn write(table: &Table, policy: &Policy, formulas: &Formulas) -> Result<Rows, Message> {
    let mut seen = HashSet::new();
    let paths = table.rules.iter().flat_map(|row| row.when.tests()).map(|test| &test.field);
    let tested = Vec::from_iter(paths.filter(|path| seen.insert(*path)).filter_map(|path| policy.field(path)).cloned());
    let given = Vec::from_iter(policy.table_fields(&table.id));

    let single = |role: Role| role.heading().unwrap_or_default().to_owned();
    let heading = |field: &Field| {
        if given_by(&field.path).is_some() { quoting::quote(&field.path) } else { layout::name(&field.path) }
    };
    let mut headings = vec![single(Role::Id), single(Role::Name)];
    headings.extend(tested.iter().map(heading).chain([single(Role::Conditions)]));
    headings.extend(given.iter().map(|field| format!("{GIVES} {}", quoting::write(&field.path))));

    let line = |id: String, row: &Row| {
        let name = row.name.as_deref().map(quoting::write).unwrap_or_default();
        let mut conditions = layout::condition_cells(&row.when, &tested, &policy.fields)?;
        if id != OTHERWISE && conditions.iter().all(String::is_empty) {
            conditions[tested.len()] = layout::condition_text(&Condition::ALWAYS, &[])?;
        }
        let set = given.iter().map(|field| row.set.get(&field.path).map(|term| write_term(term, field, formulas)));
        Ok([vec![id, name], conditions, set.map(Option::unwrap_or_default).collect()].concat())
    };
    let otherwise = Row { when: Condition::ALWAYS, set: table.otherwise.clone(), ..Row::default() };
    let rows = table.rules.iter().map(|row| line(layout::name(&row.id), row));
    [Ok(headings)].into_iter().chain(rows).chain([line(OTHERWISE.into(), &otherwise)]).collect()
}

/// A constant stands by itself, and a formula after an equals sign.
fn write_term(term: &Term, field: &Field, formulas: &Formulas) -> String {
    match term {
        Term::Constant(Value::String(text)) if holds_text(field) => quoting::write(text),
        Term::Constant(value @ (Value::Number(_) | Value::Bool(_))) => output::write(value),
        _ => format!("={}", formulas.write(term)),
    }
}

fn holds_text(field: &Field) -> bool {
    !matches!(field.kind.family(), FieldType::Number | FieldType::Boolean)
}

/// `table` with the rows of its sheet.
pub fn read(
    mut table: Table,
    lines: &[Line],
    fields: &[Field],
    formulas: &mut Formulas,
    notation: &Notation,
) -> Result<Table, Message> {
    let Some((header, lines)) = lines.split_first() else { return Err(msg!("calculations-empty-sheet")) };
    let columns =
        header.cells.iter().map(|cell| Ok((cell.column, at(header, cell.column, column(&cell.text, fields))?)));
    let columns = columns.collect::<Result<Vec<_>, Message>>()?;
    let mut rows = Vec::new();
    let mut has_otherwise = false;
    for line in lines {
        let mut row = Row::default();
        let mut tests = Vec::new();
        let mut is_otherwise = false;
        for cell in &line.cells {
            let column = columns.iter().find(|(index, _)| *index == cell.column).map(|(_, column)| column);
            let (text, notation) = (&cell.text, &cell.notation(notation));
            let read = cell.fault().map_or(Ok(()), Err).and_then(|()| {
                match column.ok_or_else(|| msg!("calculations-no-heading"))? {
                    Column::Id if text.eq_ignore_ascii_case(OTHERWISE) => is_otherwise = true,
                    Column::Id => row.id = quoting::read(text),
                    Column::Name => row.name = Some(quoting::read(text)),
                    Column::Test(field) => tests.push(grid::read_cell(text, field, notation)?),
                    Column::Conditions => tests.push(grid::read_condition(text, fields, notation)?),
                    Column::Gives(field) => set(&mut row.set, field, read_term(cell, field, formulas, notation)?)?,
                }
                Ok(())
            });
            at(line, cell.column, read)?;
        }
        // A row of totals would otherwise add its points to every request.
        if tests.is_empty() && !is_otherwise {
            return at(line, 0, Err(msg!("calculations-no-condition")));
        }
        row.when = grid::all(tests);
        if !is_otherwise {
            rows.push(row);
        } else if std::mem::replace(&mut has_otherwise, true) || row.when != Condition::ALWAYS {
            return at(line, 0, Err(msg!("calculations-bad-otherwise")));
        } else {
            table.otherwise = row.set;
        }
    }
    table.rules = with_ids(rows);
    Ok(table)
}

/// What follows [`GIVES`] in a heading.
fn given_by(heading: &str) -> Option<&str> {
    heading.split_at_checked(GIVES.len()).filter(|(word, _)| word.eq_ignore_ascii_case(GIVES)).map(|(_, path)| path)
}

fn column<'a>(heading: &str, fields: &'a [Field]) -> Result<Column<'a>, Message> {
    let field = |written: &str| {
        let path = quoting::read(written);
        let found =
            Field::find(fields, &path).filter(|field| field.path == path).or_else(|| field_named(&path, fields));
        found.ok_or_else(|| msg!("calculations-unknown-field", path = path))
    };
    Ok(match (Role::of_heading(heading), given_by(heading)) {
        (Some(Role::Id), _) => Column::Id,
        (Some(Role::Name), _) => Column::Name,
        (Some(Role::Conditions), _) => Column::Conditions,
        (_, Some(path)) => Column::Gives(field(path)?),
        _ => Column::Test(field(heading)?),
    })
}

fn read_term(cell: &Cell, field: &Field, formulas: &mut Formulas, notation: &Notation) -> Result<Term, CellError> {
    if cell.text.starts_with('=') {
        return Ok(formulas.read(&cell.text)?);
    }
    if holds_text(field) {
        return Ok(Term::constant(quoting::read(&cell.text)));
    }
    Ok(Term::Constant(match output::read(&cell.text, notation)? {
        Some(exact @ Value::Number(_)) if field.kind != FieldType::Boolean => exact,
        _ => cell.value(field, "", notation)?,
    }))
}

fn set(settings: &mut Settings, field: &Field, term: Term) -> Result<(), Message> {
    let earlier = settings.insert(field.path.clone(), term);
    earlier.map_or(Ok(()), |_| Err(msg!("calculations-repeated", name = &field.path)))
}

/// A row without an id, or copied together with one, gets a new one.
fn with_ids(mut rows: Vec<Row>) -> Vec<Arc<Row>> {
    let given = HashSet::<_>::from_iter(rows.iter().map(|row| row.id.clone()));
    let fresh = (1..).map(|number| format!("row-{number}")).filter(|id| !given.contains(id));
    let mut seen = HashSet::new();
    let lacking = rows.iter_mut().filter(|row| row.id.is_empty() || !seen.insert(row.id.clone()));
    lacking.zip(fresh).for_each(|(row, id)| row.id = id);
    rows.into_iter().map(Arc::new).collect()
}
