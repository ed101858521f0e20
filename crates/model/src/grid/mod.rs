//! Rules as the rows of a decision table, for the table view, the clipboard and spreadsheets.
//!
//! A cell holds tests on its column's field, in DMN's simple tests and a few more words. Whatever is written reads
//! back as a condition with the same truth for every request.

pub mod clipboard;
mod notation;
pub mod output;
pub mod quoting;
mod read;
mod spelling;
mod write;

pub use self::notation::{CellError, Comma, DateOrder, Meaning, Notation, Point};
pub use self::read::{read_cell, read_condition, say};
pub use self::write::{Style, write_cell, write_condition};
use crate::{Condition, Field, Outcome, Policy};

/// The fields of `policy` that get a column: the declared ones, and `now` if a rule tests it.
pub fn columns(policy: &Policy) -> Vec<Field> {
    let timed = policy.rules.iter().any(|rule| rule.when.tests().iter().any(|test| test.field == Field::now().path));
    policy.fields.iter().chain(timed.then(Field::now)).cloned().collect()
}

/// A rule's condition, laid out in columns.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// One for each column. An empty one accepts anything.
    pub cells: Vec<String>,
    /// What must hold as well and fits in no column.
    pub rest: Option<Condition>,
}

impl Row {
    pub fn new(when: &Condition, columns: &[Field], style: Style) -> Self {
        let (mut cells, mut rest) = (vec![Vec::new(); columns.len()], Vec::new());
        for part in demands(when) {
            let first = part.tests().first().map(|test| test.field.as_str());
            let column = columns.iter().position(|field| Some(field.path.as_str()) == first);
            match column.filter(|&column| fits(part, &columns[column])) {
                Some(column) => cells[column].push(part.clone()),
                None => rest.push(part.clone()),
            }
        }
        let text = |(parts, field)| write_cell(&Condition::All(parts), field, style).unwrap_or_default();
        Self { cells: cells.into_iter().zip(columns).map(text).collect(), rest: (!rest.is_empty()).then(|| all(rest)) }
    }
}

/// `when` with `text` in its cell for `field`. Everything else keeps its place.
pub fn set_cell(when: &Condition, field: &Field, text: &str, notation: &Notation) -> Result<Condition, CellError> {
    let new = read_cell(text, field, notation)?;
    let mut parts = if *when == Condition::Blank { Vec::new() } else { demands(when).to_vec() };
    let place = parts.iter().position(|part| fits(part, field)).unwrap_or(parts.len());
    let old = Condition::All(parts.extract_if(.., |part| fits(part, field)).collect());
    // Leaving a cell as it was must not respell its blocks on the card.
    if write_cell(&old, field, Style::File) == write_cell(&new, field, Style::File) {
        return Ok(when.clone());
    }
    parts.splice(place..place, demands(&new).iter().cloned());
    Ok(all(parts))
}

/// The condition that all of `parts` hold, without needless groups.
pub fn all(parts: impl IntoIterator<Item = Condition>) -> Condition {
    let flat = parts.into_iter().flat_map(|part| match part {
        Condition::All(inner) => inner,
        other => vec![other],
    });
    alone_or(flat.collect(), Condition::All)
}

/// The outcome that `word` names, in any letter case: "APPROVE", "approved", "Ask a person", "prompt user".
pub fn outcome(word: &str) -> Option<Outcome> {
    let plain = |text: &str| text.to_lowercase().replace(|c: char| c.is_whitespace() || c == '_' || c == '-', "");
    let word = plain(narrow(word).trim_end_matches('.'));
    let named = |outcome: &Outcome| [outcome.name(), outcome.label(), outcome.participle()].map(plain).contains(&word);
    Outcome::ALL.into_iter().find(named)
}

/// `text` with plain letters and digits for the full-width ones of Chinese and Japanese keyboards. A full-width comma
/// stays, because it would slip past the question of what a comma means.
fn narrow(text: &str) -> String {
    let wide = |letter: &char| ('！'..='～').contains(letter) && *letter != '，';
    let plain = |letter: char| Some(letter).filter(wide).and_then(|wide| char::from_u32(wide as u32 - 0xfee0));
    text.chars().map(|letter| plain(letter).unwrap_or(letter)).collect()
}

fn demands(when: &Condition) -> &[Condition] {
    match when {
        Condition::All(parts) => parts,
        other => std::slice::from_ref(other),
    }
}

fn fits(part: &Condition, field: &Field) -> bool {
    write_cell(part, field, Style::File).is_some()
}

fn alone_or(parts: Vec<Condition>, group: fn(Vec<Condition>) -> Condition) -> Condition {
    <[_; 1]>::try_from(parts).map_or_else(group, |[alone]| alone)
}
