//! The type that a column's cells show.

use messages::msg;
use model::grid::spelling::{self, Heading, Word};
use model::grid::{self, CellError, Notation};
use model::{Condition, Field, FieldType, Op};
use serde_json::Value;

use super::table::{Column, Table};
use crate::sheet::Cell;
use crate::{Correction, Place, Question};

/// The type that reads every cell, or else most of them, so that the odd one is named. With it, whether the cells
/// could all be texts instead. `is_bound` says that they are compared by order.
pub fn infer(table: &Table, cells: &[Cell], is_bound: bool) -> (FieldType, bool) {
    use FieldType::{Boolean, Date, Datetime, List, Number, Text};
    let read = |cell: &Cell, kind| table.read(&cell.text, &Field::new("", kind), &cell.notation(&table.notation));
    let fits = |cell: &Cell, kind| !matches!(read(cell, kind), Err(CellError::Wrong(_)));
    // "Any", "is missing" and "n/a" say nothing of a type.
    let is_telling =
        |cell: &&Cell| !(matches!(cell.fault(), Some(CellError::Wrong(_))) || fits(cell, Boolean) && fits(cell, Date));
    let telling: Vec<_> = cells.iter().filter(is_telling).collect();
    let all_fit = |kind: &FieldType| telling.iter().all(|cell| fits(cell, *kind));
    let count = |kind| telling.iter().filter(|cell| fits(cell, kind)).count();
    if telling.is_empty() {
        return (if is_bound { Number } else { Text }, false);
    }
    if table.language.is_some() {
        let kinds = [Text, Number, Boolean, Date, Datetime];
        return (kinds.into_iter().rev().max_by_key(|kind| count(*kind)).unwrap_or(Text), false);
    }

    // "Yes" is a word that programs send too, "NO" is Norway and 1 is a number.
    let says_truth = |cell: &&Cell| spelling::inside(&cell.text).iter().any(|(_, it)| matches!(it.word, Word::Bool(_)));
    let has_truths = telling.iter().any(|cell| says_truth(cell) && fits(cell, Boolean));
    let compares = is_bound || telling.iter().any(|cell| is_comparison(&cell.text));
    let has_ids = !compares && telling.iter().any(|cell| has_id(&cell.text));
    let kinds = [(Number, !has_ids), (Date, true), (Datetime, true), (Boolean, has_truths)];
    let kinds = || kinds.into_iter().filter(|(_, is_possible)| *is_possible).map(|(kind, _)| kind);
    if let Some(kind) = kinds().find(all_fit) {
        return (kind, false);
    }
    match kinds().map(|kind| (kind, count(kind))).rev().max_by_key(|(_, count)| *count) {
        Some((kind, count)) if compares || 2 * count >= telling.len() => (kind, !compares),
        _ => ([Text, List].into_iter().find(all_fit).unwrap_or(Text), false),
    }
}

pub fn of_constant(constant: &Value) -> Option<FieldType> {
    match constant {
        Value::Bool(_) => Some(FieldType::Boolean),
        Value::Number(_) => Some(FieldType::Number),
        Value::String(_) => Some(FieldType::Text),
        _ => None,
    }
}

/// Whether `text` compares with signs or brackets that no text can be tested with.
pub fn is_comparison(text: &str) -> bool {
    let text = spelling::narrow(text);
    let has_sign = text.starts_with(['<', '>', '≤', '≥', '≦', '≧']) && !text.starts_with("<>");
    let is_range = text.starts_with(['[', '(', ']']) && text.contains("..");
    let may_read = |kind| !matches!(read_alone(&text, kind), Err(CellError::Wrong(_)));
    (has_sign || is_range) && text.contains(|c: char| c.is_ascii_digit()) && !text.ends_with('>')
        || text.contains(['<', '>', '≤', '≥']) && !may_read(FieldType::Text) && ORDERED.into_iter().any(may_read)
}

const ORDERED: [FieldType; 3] = [FieldType::Number, FieldType::Date, FieldType::Datetime];

/// Whether `text` has the words or the signs of a test, and reads as one. A band alone may be an output: "1-3 days".
pub fn is_test(text: &str) -> bool {
    let is_operator = |word| matches!(word, Word::Test(_) | Word::Weak(_) | Word::Suffix(_) | Word::Not);
    let has_operator = spelling::inside(text).iter().any(|(_, found)| is_operator(found.word));
    let is_bracketed = || text.ends_with([')', '）']) && read_alone(text, FieldType::Text).is_ok();
    let compares = |kind| read_alone(text, kind).is_ok_and(|it| it.tests().iter().any(|test| test.op != Op::Is));
    is_comparison(text) || has_operator && (ORDERED.into_iter().any(compares) || is_bracketed())
}

/// Whether `text` is a band or an amount that may also be the name of a group, as `18-25`, `65+` and `12个月` may.
pub fn names_a_group(text: &str) -> bool {
    let is_one_test =
        matches!(read_alone(text, FieldType::Number), Ok(Condition::Test(_)) | Err(CellError::Unclear { .. }));
    is_one_test
        && text.starts_with(char::is_numeric)
        && !text.contains([',', '，', '、', ';', '\n'])
        && !text.contains("E+")
}

fn read_alone(text: &str, kind: FieldType) -> Result<Condition, CellError> {
    grid::read_cell(text, &Field::new("", kind), &Notation::default())
}

/// Whether `text` has digits that a number would lose: the zeros of 007, or more than 15. Those of 1,000 do not count.
fn has_id(text: &str) -> bool {
    let text = spelling::narrow(text).replace(", ", ";").replace("E+0", "E+").replace("E-0", "E-");
    let mut values = text.split(|letter: char| !letter.is_ascii_digit() && !".,' :".contains(letter)).map(str::trim);
    values.any(|value| grid::is_padded(value) || is_long_id(value))
}

pub fn is_long_id(text: &str) -> bool {
    text.len() > 15 && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Asks whether a column holds numbers or codes, if its digits leave that open.
pub fn ask_about_code(table: &Table, column: &Column, field: &Field) -> Option<Question> {
    let cells = || table.rules.iter().filter_map(|line| Some((line, line.cell(column.index)?)));
    let answer = |said, kind| (said, Correction::Type(column.heading.clone(), kind));
    let question = |text, answers| Some(Question { place: Place::Column(column.heading.clone()), text, answers });
    if field.kind == FieldType::Text {
        let long = || cells().filter(|(_, cell)| is_long_id(&cell.text) && cell.flaw.is_none());
        let (line, cell) = long().next().filter(|_| long().all(|(_, it)| it.text[15..].bytes().all(|b| b == b'0')))?;
        let text = msg!("ask-long-digits", text = &cell.text, place = table.place(line, column));
        return question(text, vec![answer(msg!("answer-digits-right"), FieldType::Text)]);
    }

    let is_equality = |cell: &Cell| {
        let read = grid::read_cell(&cell.text, field, &cell.notation(&table.notation));
        read.ok().is_none_or(|it| it.tests().iter().all(|test| test.op.applies_to(FieldType::Text)))
    };
    let name = column.name.replace('_', " ");
    let is_headed_so = spelling::inside(&name).iter().any(|(_, it)| it.word == Word::Heading(Heading::Code));
    let suggests_code = |cell: &Cell| {
        let text = spelling::narrow(&cell.text);
        let mut values = text.split([',', ';', '、', ' ', '(', ')']);
        is_headed_so && text.contains(|c: char| c.is_ascii_digit()) || cell.is_coded || values.any(looks_like_a_code)
    };
    let numbers = || cells().filter(|_| field.kind == FieldType::Number);
    let suggested = numbers().find(|(_, cell)| suggests_code(cell)).filter(|_| cells().all(|(_, it)| is_equality(it)));
    let (line, cell) = suggested.or_else(|| numbers().find(|(_, cell)| cell.flaw.is_none() && has_id(&cell.text)))?;
    let text = msg!("ask-code", text = &cell.text, place = table.place(line, column));
    question(text, vec![answer(msg!("answer-code"), FieldType::Text), answer(msg!("answer-number"), FieldType::Number)])
}

/// Whether a number would not be written like `value`: `2.10`, `10.100.200`, `+4930`, `4K`, `12E3`.
fn looks_like_a_code(value: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match value.split_once(['.', 'E', 'e', 'K', 'k', 'W', 'w', '+']) {
        Some(("", digits)) => value.starts_with('+') && is_digits(digits),
        Some((whole, rest)) if !is_digits(whole) || value.contains('+') || rest.contains('-') => false,
        Some((_, fraction)) if value.contains('.') => {
            let has_spare_zero =
                fraction.ends_with('0') && fraction.len() != 3 && !fraction.trim_matches('0').is_empty();
            is_digits(fraction) && has_spare_zero || fraction.split_once('.').is_some_and(|(it, _)| is_digits(it))
        }
        Some((_, rest)) => rest.is_empty() || is_digits(rest),
        None => false,
    }
}
