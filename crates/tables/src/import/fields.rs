//! The field of each input column: as the author says, as it is declared, or as its cells show.

use std::collections::HashSet;

use model::grid::{self, CellError, Notation, output};
use model::{Condition, Field, FieldType, NOW, Op, Operand, Policy, Test};
use serde_json::{Number, Value};

use super::table::{Column, Source, Table};
use super::{ImportOptions, Role};
use crate::Error;
use crate::sheet::{Cell, field_named};

/// Gives each input column its field, and adds that to `policy`.
pub fn declare(table: &mut Table, policy: &mut Policy, options: &ImportOptions) -> Result<(), Error> {
    let known = policy.fields.clone();
    for at in (0..table.columns.len()).filter(|&at| table.columns[at].role == Role::Input).collect::<Vec<_>>() {
        let column = &table.columns[at];
        let mut field = field_of(table, column, &known, options);
        for allowed in column.allowed.iter().filter(|_| !options.types.contains_key(&column.heading)) {
            let beyond = restrict(&mut field, allowed, &table.notation)
                .map_err(|cause| format!("the allowed values of column “{}”: {cause}", column.heading))?;
            for demand in beyond {
                if !policy.scope.line().iter().any(|(_, part)| **part == demand) {
                    policy.scope = grid::all([std::mem::take(&mut policy.scope), demand]);
                }
            }
        }
        match policy.fields.iter_mut().find(|old| old.path == field.path) {
            Some(old) => old.clone_from(&field),
            None => policy.fields.extend(Some(field.clone()).filter(|field| field.path != NOW)),
        }
        table.columns[at].field = Some(field);
    }
    Ok(())
}

/// Declares the variables that cells compare with, and drops the old version's fields that nothing reads any more.
pub fn finish(table: &Table, policy: &mut Policy, options: &ImportOptions) {
    let compared = policy.rules.iter().flat_map(|rule| rule.when.tests()).filter_map(|test| match &test.operand {
        Some(Operand::Other(path)) if table.variables.contains(path) => Some((path.clone(), test.field.clone())),
        _ => None,
    });
    for (path, like) in compared.collect::<Vec<_>>() {
        if let (None, Some(like)) = (policy.field(&path), policy.field(&like)) {
            policy.fields.push(Field::new(path, like.kind.family()));
        }
    }
    if let Some(old) = &options.onto {
        let read: HashSet<_> = policy.conditions().flat_map(Condition::paths).map(String::from).collect();
        let lost = old.fields.iter().filter(|field| read.contains(&field.path) && policy.field(&field.path).is_none());
        policy.fields.extend(lost.cloned().collect::<Vec<_>>());
        if table.settings.is_none() {
            policy.fields.retain(|field| read.contains(&field.path));
        }
    }
}

fn field_of(table: &Table, column: &Column, known: &[Field], options: &ImportOptions) -> Field {
    let corrected = options.paths.get(&column.heading);
    let path = corrected.unwrap_or(&column.heading);
    // Only in a spreadsheet is a heading written for people. Elsewhere it is the path that programs send.
    let exact = corrected.is_some() || table.source != Source::Spreadsheet;
    let find = |fields| if exact { Field::find(fields, path) } else { field_named(path, fields) };
    let declared = find(known).or_else(|| find(&options.catalog));
    let asked = options.types.get(&column.heading).copied();
    if let Some(field) = declared.filter(|field| asked.is_none_or(|kind| kind == field.kind) || field.path == NOW) {
        return field.clone();
    }
    // Two columns with one heading, such as a lower and an upper bound, test one field.
    let twins: Vec<_> = table.with_role(Role::Input).filter(|other| other.heading == column.heading).collect();
    let cells = table.rules.iter().flat_map(|line| twins.iter().filter_map(|twin| line.cell(twin.index)));
    let allowed: Vec<_> = column.allowed.iter().filter_map(|text| Cell::new(0, text)).collect();
    let mut seen = HashSet::new();
    let cells: Vec<_> = cells.chain(&allowed).filter(|cell| seen.insert(&cell.text)).collect();

    let kind = asked.or(column.kind).unwrap_or_else(|| infer(&cells, &table.notation));
    let label = column.label.clone().or(corrected.map(|_| column.heading.clone())).filter(|label| label != path);
    let mut field = match declared {
        Some(declared) => Field { label: declared.label.clone(), ..Field::new(&declared.path, kind) },
        None => Field { label, ..Field::new(path, kind) },
    };
    if kind == FieldType::Choice {
        let text = Field::new(path, FieldType::Text);
        let conditions = cells.iter().filter_map(|cell| grid::read_cell(&cell.text, &text, &table.notation).ok());
        field.values = Some(texts(&Condition::Any(conditions.collect())));
    }
    field
}

/// The first type that reads every cell. If there is none, the one that reads most, so that the odd cell is named.
fn infer(cells: &[&Cell], notation: &Notation) -> FieldType {
    use FieldType::*;
    let unread = |kind: FieldType| {
        let field = Field::new("", kind);
        cells.iter().filter(move |cell| {
            matches!(grid::read_cell(&cell.text, &field, cell.notation(notation)), Err(CellError::Wrong(_)))
        })
    };
    let fits = |kind: &FieldType| unread(*kind).next().is_none();
    let words = || cells.iter().flat_map(|cell| cell.text.split(['(', ')', ',']).map(str::trim));
    // Yes and no are words, and 007 is an id. A column that says nothing of its type is text as well.
    let is_text = words().any(|word| word.eq_ignore_ascii_case("yes") || word.eq_ignore_ascii_case("no"))
        || cells.iter().any(|cell| has_padded_id(&cell.text))
        || fits(&Boolean) && fits(&Number);
    let first = if is_text { Text } else { Boolean };
    let fitting = [first, Number, Date, Datetime, Text, List].into_iter().find(fits);
    // A comparison shows that a column is not text, however many words stand in it.
    let ordered = || cells.iter().any(|cell| is_comparison(&cell.text));
    let closest = || {
        [Number, Date, Datetime, Text]
            .into_iter()
            .take(if ordered() { 3 } else { 4 })
            .min_by_key(|&kind| unread(kind).count())
    };
    fitting.or_else(closest).unwrap_or(Text)
}

/// Whether `text` tests a number or a date in a way that no text can be tested.
pub fn is_comparison(text: &str) -> bool {
    let reads = |kind| grid::read_cell(text, &Field::new("", kind), &Notation::default());
    let may_read = |kind| !matches!(reads(kind), Err(CellError::Wrong(_)));
    !may_read(FieldType::Text) && [FieldType::Number, FieldType::Date, FieldType::Datetime].into_iter().any(may_read)
}

/// Whether a value in `text` is all digits with a leading zero. The zeros of 1,000 and 01/02/2026 do not count.
fn has_padded_id(text: &str) -> bool {
    let values = text.split(['(', ')']).flat_map(|part| part.split(", "));
    let is_id = |value: &str| output::is_padded(value) && value.bytes().all(|it| it.is_ascii_digit() || it == b',');
    values.map(|value| value.trim_start_matches(['=', '!', ' '])).any(is_id)
}

/// Narrows `field` to the values that pass `allowed`, and gives what a field cannot say, for the scope.
fn restrict(field: &mut Field, allowed: &str, notation: &Notation) -> Result<Vec<Condition>, CellError> {
    let open = Field::new(&field.path, field.kind.family());
    let allowed = grid::read_cell(allowed, &open, notation)?;
    if open.kind == FieldType::Text && matches!(allowed, Condition::Test(Test { op: Op::Is | Op::OneOf, .. })) {
        let mut values = texts(&allowed);
        values.retain(|value| field.values.as_ref().is_none_or(|earlier| earlier.contains(value)));
        *field = Field { label: field.label.take(), values: Some(values), ..Field::new(open.path, FieldType::Choice) };
        return Ok(Vec::new());
    }
    let is_number = open.kind == FieldType::Number;
    if is_number {
        let (low, high) = hull(&allowed);
        let number = |bound: f64| Some(bound).filter(|it| it.is_finite()).and_then(as_number);
        let old = |bound: &Option<Number>| bound.as_ref().and_then(Number::as_f64);
        field.min = number(old(&field.min).map_or(low, |min| min.max(low)));
        field.max = number(old(&field.max).map_or(high, |max| max.min(high)));
    }
    let is_bound = |part: &Condition| {
        is_number && matches!(part, Condition::Test(test) if matches!(test.op, Op::AtLeast | Op::AtMost | Op::Between))
    };
    let parts = if let Condition::All(parts) = allowed { parts } else { vec![allowed] };
    Ok(parts.into_iter().filter(|part| !is_bound(part)).collect())
}

fn as_number(number: f64) -> Option<Number> {
    model::json::number(number).as_number().cloned()
}

/// The least and the greatest number for which `condition` may hold.
fn hull(condition: &Condition) -> (f64, f64) {
    const ALL: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);
    const NONE: (f64, f64) = (ALL.1, ALL.0);
    let widen = |(low, high): (f64, f64), (from, to): (f64, f64)| (low.min(from), high.max(to));
    match condition {
        Condition::All(parts) => parts.iter().map(hull).fold(ALL, |a, b| (a.0.max(b.0), a.1.min(b.1))),
        Condition::Any(parts) => parts.iter().map(hull).fold(NONE, widen),
        Condition::Test(test) if test.value().is_some() => {
            let (low, high) = constants(test).filter_map(Value::as_f64).map(|it| (it, it)).fold(NONE, widen);
            match test.op {
                Op::Is | Op::OneOf | Op::Between => (low, high),
                Op::AtLeast | Op::MoreThan => (low, ALL.1),
                Op::AtMost | Op::LessThan => (ALL.0, high),
                _ => ALL,
            }
        }
        _ => ALL,
    }
}

pub fn constants(test: &Test) -> impl Iterator<Item = &Value> {
    test.value().into_iter().flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
}

/// The texts that `condition` names, each once.
fn texts(condition: &Condition) -> Vec<String> {
    let mut seen = HashSet::new();
    let named = condition.tests().into_iter().flat_map(constants).filter_map(Value::as_str);
    named.filter(|text| seen.insert(*text)).map(String::from).collect()
}
