//! The field of each input column: as the author says, as it is declared, or as its cells show.

use std::collections::HashSet;

use messages::msg;
use model::grid::{self, CellError, Notation};
use model::{Condition, Field, FieldType, NOW, Op, Operand, Policy, Term, Test};
use serde_json::{Number, Value};

use super::comparisons::Comparisons;
use super::table::{Column, Table, TypedColumn, declared, path_of};
use super::{ImportOptions, Role, headings, kinds};
use crate::Error;
use crate::sheet::{Cell, Lookalikes};

/// Gives each input column its field, and adds that to `policy`.
pub fn declare(table: &mut Table, policy: &mut Policy, options: &ImportOptions) -> Result<(), Error> {
    let known = policy.fields.clone();
    for at in (0..table.columns.len()).filter(|&at| table.columns[at].role == Role::Input).collect::<Vec<_>>() {
        let column = &table.columns[at];
        let declared = declared(table, column, &known, options);
        let cells = cells_of(table, column, options);
        let (mut field, may_be_text) = field_of(table, column, declared, &cells, options);
        for allowed in column.allowed.iter().filter(|_| !options.types.contains_key(&column.heading)) {
            let beyond = restrict(&mut field, allowed, table)
                .map_err(|cause| msg!("import-allowed-values", heading = &column.title, cause = cause.message()))?;
            for condition in beyond {
                if !policy.scope.line().iter().any(|(_, part)| **part == condition) {
                    policy.scope = grid::all([std::mem::take(&mut policy.scope), condition]);
                }
            }
        }
        match policy.fields.iter_mut().find(|old| old.path == field.path) {
            Some(old) => old.clone_from(&field),
            None => policy.fields.extend(Some(field.clone()).filter(|field| field.path != NOW)),
        }

        let is_guessed = declared.is_none() && !options.types.contains_key(&column.heading);
        let is_named = declared.is_some() && !options.paths.contains_key(&column.heading);
        let question = match table.is_hand_made() && column.test.is_none() {
            true => (!is_named).then(|| headings::ask_about_bound(table, at, &field, options)).flatten(),
            false => None,
        };
        let is_open = table.is_hand_made() && is_guessed && column.test.is_none();
        let question = question.or_else(|| is_open.then(|| kinds::ask_about_code(table, column, &field)).flatten());
        let is_code = |cell: &&Cell| cell.text.len() == 3 && cell.text.bytes().all(|byte| byte.is_ascii_uppercase());
        let has_codes = cells.iter().filter(is_code).count() > 1;
        let reading = reading(table, &field, &cells, options.types.contains_key(&column.heading));
        let is_textual = table.is_hand_made() && field.kind == FieldType::Text;
        let lookalikes = is_textual.then(|| Lookalikes::new(&table.rules, column.index, Some(&field)));
        let is_plain = table.is_hand_made() && column.test.is_none() && question.is_none();
        let comparisons = is_plain.then(|| Comparisons::among(&cells, &reading.0, &reading.1)).flatten();
        let column = &mut table.columns[at];
        column.question = column.question.take().or(question);
        column.typed = Some(TypedColumn { field, reading, may_be_text, has_codes, lookalikes, comparisons });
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
        // A calculated value is kept even if no rule reads it, since the table has no column from which to bring it back.
        let calculated = policy.fields.iter().filter(|field| field.is_calculated()).map(|field| field.path.as_str());
        let read = policy.conditions().flat_map(Condition::paths).chain(policy.terms().flat_map(Term::paths));
        let read = policy.definitions().needed(read.chain(calculated));
        let lost = old.fields.iter().filter(|field| read.contains(&field.path) && policy.field(&field.path).is_none());
        policy.fields.extend(lost.cloned().collect::<Vec<_>>());
        if table.settings.is_none() {
            policy.fields.retain(|field| read.contains(&field.path));
        }
    }
}

/// The different cells that test the field of `column`. Two columns, such as a lower and an upper bound, may test one.
fn cells_of(table: &Table, column: &Column, options: &ImportOptions) -> Vec<Cell> {
    let is_twin = |other: &&Column| path_of(other, options) == path_of(column, options);
    let twins: Vec<_> = table.with_role(Role::Input).filter(is_twin).collect();
    let cells = table.rules.iter().flat_map(|line| twins.iter().filter_map(|twin| line.cell(twin.index)));
    let mut seen = HashSet::new();
    let allowed = column.allowed.iter().filter_map(|text| Cell::new(0, text));
    cells.filter(|cell| seen.insert(&cell.text)).cloned().chain(allowed).collect()
}

/// The field, and whether it is no text only because most of its cells are something else.
fn field_of(
    table: &Table,
    column: &Column,
    declared: Option<&Field>,
    cells: &[Cell],
    options: &ImportOptions,
) -> (Field, bool) {
    let path = path_of(column, options);
    let asked = options.types.get(&column.heading).copied();
    if let Some(field) = declared.filter(|field| asked.is_none_or(|kind| kind == field.kind) || field.path == NOW) {
        return (field.clone(), false);
    }
    let twin_type = || {
        table
            .with_role(Role::Input)
            .filter(|it| path_of(it, options) == path)
            .find_map(|it| options.types.get(&it.heading))
    };
    let text_only = column.test.filter(|op| !op.applies_to(FieldType::Number)).map(|_| FieldType::Text);
    let (kind, may_be_text) = match asked.or_else(|| twin_type().copied()).or(column.kind).or(text_only) {
        Some(kind) => (kind, false),
        None => kinds::infer(table, cells, column.test.is_some_and(|op| !op.applies_to(FieldType::Text))),
    };
    // The heading of a bound, such as "amount min", does not name its field.
    let heading = Some(&column.name).filter(|_| column.test.is_none());
    let named = table
        .with_role(Role::Input)
        .filter(|it| path_of(it, options) == path)
        .find_map(|it| options.labels.get(&it.heading));
    let label =
        named.or(column.label.as_ref()).or(heading).filter(|label| *label != path && !label.is_empty()).cloned();
    let mut field = match declared {
        Some(declared) => Field { label: declared.label.clone(), ..Field::new(&declared.path, kind) },
        None => Field { label, ..Field::new(path, kind) },
    };
    if kind == FieldType::Choice {
        let (text, notation) = reading(table, &Field::new(path, FieldType::Text), cells, true);
        let conditions = cells.iter().filter_map(|cell| table.read(&cell.text, &text, &notation).ok());
        field.values = Some(texts(&Condition::Any(conditions.collect())));
    }
    (field, may_be_text)
}

/// `field` and the table's notation, with what `cells` show together. `is_chosen` says that the author gave the type.
fn reading(table: &Table, field: &Field, cells: &[Cell], is_chosen: bool) -> (Field, Notation) {
    let mut field = field.clone();
    let mut notation = table.notation.clone();
    let texts = || cells.iter().map(|cell| cell.text.as_str());
    match field.kind {
        _ if table.language.is_some() => {}
        FieldType::Number | FieldType::Integer => notation.unit = grid::column_unit(texts()).map(String::from),
        FieldType::Text => {
            // Whoever calls a column of "18-25" and "65+" text means those very texts.
            let names_a_group = |text: &&str| is_chosen && kinds::names_a_group(text);
            // Beside "有", "无" is an answer and no blank.
            let is_an_answer = |text: &&str| *text == "无" && texts().any(|other| other == "有");
            field
                .suggestions
                .extend(texts().filter(|text| names_a_group(text) || is_an_answer(text)).map(String::from));
        }
        _ => {}
    }
    (field, notation)
}

/// Narrows `field` to the values that pass `allowed`, and gives what a field cannot say, for the scope.
fn restrict(field: &mut Field, allowed: &str, table: &Table) -> Result<Vec<Condition>, CellError> {
    let open = Field::new(&field.path, field.kind.family());
    let allowed = table.read(allowed, &open, &table.notation)?;
    if open.kind == FieldType::Text && matches!(allowed, Condition::Test(Test { op: Op::Is | Op::OneOf, .. })) {
        let mut values = texts(&allowed);
        values.retain(|value| field.values.as_ref().is_none_or(|earlier| earlier.contains(value)));
        *field = Field { label: field.label.take(), values: Some(values), ..Field::new(open.path, FieldType::Choice) };
        return Ok(Vec::new());
    }
    let is_number = open.kind == FieldType::Number;
    if is_number {
        let (low, high) = grid::hull(&allowed);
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

/// The texts that `condition` names, each once.
fn texts(condition: &Condition) -> Vec<String> {
    let mut seen = HashSet::new();
    let named = condition.tests().into_iter().flat_map(Test::constants).filter_map(Value::as_str);
    named.filter(|text| seen.insert(*text)).map(String::from).collect()
}
