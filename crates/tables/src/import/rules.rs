//! The rows of a typed table as rules.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use model::grid::{self, CellError, output, quoting};
use model::{Condition, Field, Outcome, Rule, Then, request, sentence};
use serde_json::Value;

use super::table::{Column, Source, Table};
use super::{ImportOptions, PreviewCell, PreviewRow, Role, fields};
use crate::layout::ABSTAIN;
use crate::sheet::{Cell, Line};
use crate::{Correction, Question};

pub const SHOWN_PROBLEMS: usize = 10;
const SHOWN_ROWS: usize = 50;
const SHOWN_WORDS: usize = 20;

#[derive(Default)]
pub struct Reading {
    pub rules: Vec<Arc<Rule>>,
    /// `None` if the table does not say.
    pub otherwise: Option<Option<Then>>,
    pub rows: Vec<PreviewRow>,
    pub outcomes: Vec<(String, Option<Outcome>)>,
    pub questions: Vec<Question>,
    pub problems: Vec<String>,
    pub notes: Vec<String>,
}

pub struct Rules<'a> {
    table: &'a Table,
    fields: &'a [Field],
    options: &'a ImportOptions,
    has_outcomes: bool,
    /// The column whose words the author is shown to map: the outcome's, or else the first output's.
    worded: Option<usize>,
    /// Output columns with an id such as 007, which makes text of 123 too.
    id_columns: HashSet<usize>,
    unused_words: BTreeSet<&'a str>,
    reading: Reading,
}

impl<'a> Rules<'a> {
    pub fn new(table: &'a Table, fields: &'a [Field], options: &'a ImportOptions) -> Self {
        let outcomes = table.with_role(Role::Outcome).next();
        let is_id = |text: &str| output::is_padded(text) && text.bytes().all(|byte| byte.is_ascii_digit());
        let outputs = table.with_role(Role::Output).map(|column| column.index);
        Self {
            table,
            fields,
            options,
            has_outcomes: outcomes.is_some(),
            worded: outcomes.or(table.with_role(Role::Output).next()).map(|column| column.index),
            id_columns: outputs.filter(|&index| table.rules.iter().any(|line| is_id(line.text(index)))).collect(),
            unused_words: options.outcomes.keys().map(String::as_str).collect(),
            reading: Reading::default(),
        }
    }

    pub fn read(mut self) -> Reading {
        let mut rules: Vec<_> = self.table.rules.iter().map(|line| self.row(line, false)).collect();
        self.give_ids(&mut rules);
        self.reading.rules = rules.into_iter().map(Arc::new).collect();
        let otherwise = self.table.otherwise.as_ref().map(|line| self.row(line, true).then);
        self.reading.otherwise = otherwise.map(|then| Some(then).filter(|then| then.outcome.is_some()));
        if let Some(word) = self.unused_words.first() {
            let cells = if self.has_outcomes { "outcome" } else { "output" };
            self.reading.problems.push(format!("no {cells} in the table is “{word}”"));
        }
        self.reading
    }

    fn row(&mut self, line: &Line, is_otherwise: bool) -> Rule {
        let (mut rule, mut cells) = (Rule::default(), Vec::new());
        let (mut demands, problems) = (Vec::new(), self.reading.problems.len());
        let shown = self.reading.rows.len() < SHOWN_ROWS || is_otherwise;
        for column in &self.table.columns {
            let mut preview = PreviewCell { text: line.text(column.index).into(), ..PreviewCell::default() };
            let read = match (line.cell(column.index), column.role) {
                (None, Role::Outcome) => Err("the outcome is missing".to_owned().into()),
                (None, _) | (_, Role::Ignore) => Ok(None),
                (Some(_), Role::Input) if is_otherwise => Ok(None),
                (Some(cell), Role::Outcome) if is_otherwise && cell.text.eq_ignore_ascii_case(ABSTAIN) => Ok(None),
                (Some(cell), _) => self.cell(cell, line, column, &mut rule),
            };
            match read {
                Ok(Some(demand)) => {
                    preview.meaning = shown.then(|| self.meaning(&demand, column));
                    demands.push(demand);
                }
                Ok(None) => {
                    let is_unknown = rule.then.outcome.is_none() && !preview.text.eq_ignore_ascii_case(ABSTAIN);
                    preview.unread = column.role == Role::Outcome && is_unknown;
                }
                Err(error) => self.report(line, column, error, &mut preview),
            }
            cells.push(preview);
        }
        rule.when = grid::all(demands);
        rule.then.outcome = rule.then.outcome.or((!self.has_outcomes).then_some(Outcome::PromptUser));
        if shown || self.reading.problems.len() > problems {
            self.reading.rows.push(PreviewRow { number: line.number, cells, outcome: rule.then.outcome });
        }
        rule
    }

    /// Puts a cell into `rule`, or gives its condition.
    fn cell(
        &mut self,
        cell: &Cell,
        line: &Line,
        column: &Column,
        rule: &mut Rule,
    ) -> Result<Option<Condition>, CellError> {
        if let Some(fault) = cell.fault() {
            return Err(fault.into());
        }
        let (notation, text) = (cell.notation(&self.table.notation), quoting::read(&cell.text));
        match (column.role, &column.field) {
            (_, Some(field)) => return grid::read_cell(&cell.text, field, notation).map(Some),
            (Role::Conditions, _) => return grid::read_condition(&cell.text, self.fields, notation).map(Some),
            (Role::Id, _) => rule.id = text,
            (Role::Name, _) => rule.name = Some(text),
            (Role::Description, _) => rule.description = Some(text),
            (Role::Message, _) => rule.then.message = Some(text),
            (Role::Outcome, _) => rule.then.outcome = self.outcome(text, line, column),
            _ if self.table.source == Source::Spreadsheet && fields::is_comparison(&cell.text) => {
                let cause = "this is a condition, and conditions go left of the outcome. As an output it needs quotes";
                return Err(cause.to_owned().into());
            }
            _ => {
                let is_id = self.id_columns.contains(&column.index) && text.bytes().all(|byte| byte.is_ascii_digit());
                let value = if is_id { Some(Value::from(text.as_str())) } else { output::read(&cell.text, notation)? };
                match (self.table.source, value) {
                    (Source::Jdm, value) => request::set(&mut rule.then.outputs, &column.heading, value),
                    (_, value) => rule.then.outputs.extend(value.map(|value| (column.heading.clone(), value))),
                }
                if !self.has_outcomes {
                    self.outcome_by_output(text, column, &mut rule.then)?;
                }
            }
        }
        Ok(None)
    }

    fn mapped(&mut self, word: &str) -> Option<Outcome> {
        let mapping = &self.options.outcomes;
        let alike = || mapping.iter().find(|(known, _)| known.to_lowercase() == word.to_lowercase());
        let (known, outcome) = mapping.get_key_value(word).or_else(alike)?;
        self.unused_words.remove(known.as_str());
        Some(*outcome)
    }

    fn outcome(&mut self, word: String, line: &Line, column: &Column) -> Option<Outcome> {
        let outcome = self.mapped(&word).or_else(|| grid::outcome(&word));
        if outcome.is_none() {
            let answer = |outcome: Outcome| (outcome.label().into(), Correction::Outcome(word.clone(), outcome));
            let text = format!("Which outcome is “{word}” in {}?", self.table.place(line, column));
            Question { text, answers: Outcome::ALL.map(answer).into() }.add_to(&mut self.reading.questions);
        }
        self.show_word(word, outcome, column);
        outcome
    }

    fn outcome_by_output(&mut self, word: String, column: &Column, then: &mut Then) -> Result<(), String> {
        let outcome = self.mapped(&word);
        if let Some((first, second)) = then.outcome.zip(outcome).filter(|(first, second)| first != second) {
            return Err(format!("“{word}” is mapped to {}, but an earlier output to {}", second.name(), first.name()));
        }
        then.outcome = then.outcome.or(outcome);
        self.show_word(word, outcome.or(Some(Outcome::PromptUser)), column);
        Ok(())
    }

    fn show_word(&mut self, word: String, outcome: Option<Outcome>, column: &Column) {
        let words = &mut self.reading.outcomes;
        let is_new = || words.iter().all(|(known, _)| known.to_lowercase() != word.to_lowercase());
        if self.worded == Some(column.index) && words.len() < SHOWN_WORDS && is_new() {
            words.push((word, outcome));
        }
    }

    /// A condition's sentence, without the name of the column that it stands in.
    fn meaning(&self, demand: &Condition, column: &Column) -> String {
        let Some(field) = &column.field else { return sentence::condition(demand, self.fields) };
        if *demand == Condition::ALWAYS { "any".into() } else { grid::say(demand, field) }
    }

    fn report(&mut self, line: &Line, column: &Column, error: CellError, preview: &mut PreviewCell) {
        preview.unread = true;
        let place = self.table.place(line, column);
        match Question::about_cell(&place, &preview.text, error) {
            Ok(question) => question.add_to(&mut self.reading.questions),
            Err(cause) if self.reading.problems.len() < SHOWN_PROBLEMS => {
                self.reading.problems.push(format!("{place}: {cause}"));
            }
            Err(_) => {}
        }
    }

    /// A row without an id, or copied together with one, gets a new one.
    fn give_ids(&mut self, rules: &mut [Rule]) {
        let given: HashSet<_> = rules.iter().map(|rule| rule.id.clone()).collect();
        let mut fresh = (1..).map(|number| format!("rule-{number}")).filter(|id| !given.contains(id));
        let (mut seen, mut repeated) = (HashSet::new(), 0);
        for rule in rules.iter_mut().filter(|rule| rule.id.is_empty() || !seen.insert(rule.id.clone())) {
            repeated += usize::from(!rule.id.is_empty());
            rule.id = fresh.next().unwrap_or_default();
        }
        if repeated > 0 {
            self.reading
                .notes
                .push(format!("A new id replaces a repeated one in {}.", sentence::counted(repeated, "rule")));
        }
    }
}
