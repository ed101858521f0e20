//! The rows of a typed table as rules.

use std::collections::{BTreeSet, HashSet};

use messages::{Message, msg};
use model::grid::spelling::{self, Word};
use model::grid::{self, CellError, Notation, Rewrite, Style, output, quoting};
use model::{Condition, Field, FieldType, Op, Outcome, Rule, Test, Then, request, sentence};
use serde_json::Value;

use super::syntax::Language;
use super::table::{Column, Table, TypedColumn};
use super::{ImportOptions, PreviewCell, PreviewRow, Role, expression, kinds};
use crate::layout::ABSTAIN;
use crate::sheet::{Cell, Line};
use crate::{Correction, Doubts, Place, Question};

/// Beyond this many, the preview shows only rows with a question, and of those as many again.
const SHOWN_CELLS: usize = 200_000;
const SHOWN_WORDS: usize = 20;
/// How many different cells have an answer that corrects all cells like them. Each costs a search of its column.
const GROUPED_CELLS: usize = 200;

#[derive(Default)]
pub struct ReadRules {
    pub rules: Vec<Rule>,
    /// `None` if the table does not say.
    pub otherwise: Option<Option<Then>>,
    pub rows: Vec<PreviewRow>,
    pub outcomes: Vec<(String, Option<Outcome>)>,
    pub doubts: Doubts,
}

pub struct Rules<'a> {
    table: &'a Table,
    fields: &'a [Field],
    options: &'a ImportOptions,
    has_outcomes: bool,
    /// The column whose words the author can map to outcomes: the outcome's, or else the first output's.
    mapped_column: Option<usize>,
    /// Output columns with an id such as 007, which makes text of 123 too.
    id_columns: HashSet<usize>,
    /// Output columns that are mostly numbers.
    number_columns: HashSet<usize>,
    unused_words: BTreeSet<&'a str>,
    /// The unclear cells that were asked about, by their column and text.
    asked: HashSet<(usize, &'a str)>,
    reading: ReadRules,
}

/// Why a cell is not read.
enum CellFailure {
    Cell(CellError),
    /// It names no outcome.
    Word(String),
}

impl<'a> Rules<'a> {
    pub fn new(table: &'a Table, fields: &'a [Field], options: &'a ImportOptions, doubts: Doubts) -> Self {
        let outcomes = table.with_role(Role::Outcome).next();
        let is_padded = |text: &str| grid::is_padded(text) && text.bytes().all(|byte| byte.is_ascii_digit());
        let is_id = |text: &str| is_padded(text) || table.is_hand_made() && kinds::is_long_id(text);
        let outputs = || table.with_role(Role::Output).map(|column| column.index);
        let id_columns: HashSet<_> =
            outputs().filter(|&at| table.rules.iter().any(|line| is_id(line.text(at)))).collect();
        let is_mostly_numbers = |index: &usize| {
            let cells = || table.rules.iter().filter_map(|line| line.cell(*index));
            let is_number = |cell: &&Cell| {
                matches!(output::read(&cell.text, &Notation::default()), Ok(Some(Value::Number(_))) | Err(_))
            };
            let is_word = |cell: &&Cell| !spelling::means(&cell.text, Word::Placeholder) && !is_number(cell);
            table.is_hand_made()
                && !id_columns.contains(index)
                && cells().filter(is_number).count() > cells().filter(is_word).count()
        };
        Self {
            table,
            fields,
            options,
            has_outcomes: outcomes.is_some(),
            mapped_column: outcomes.or(table.with_role(Role::Output).next()).map(|column| column.index),
            number_columns: outputs().filter(is_mostly_numbers).collect(),
            id_columns,
            unused_words: options.outcomes.keys().map(String::as_str).filter(|_| !options.lenient).collect(),
            asked: HashSet::new(),
            reading: ReadRules { doubts, ..ReadRules::default() },
        }
    }

    pub fn read(mut self) -> ReadRules {
        let table = self.table;
        for (line, question) in &table.doubtful_rows {
            self.reading.doubts.add(question.clone());
            self.show(PreviewRow { question: Some(question.clone()), ..self.unread_row(line) }, true);
        }
        self.reading.rules = table.rules.iter().map(|line| self.row(line, false)).collect();
        let otherwise = table.otherwise.as_ref().map(|line| self.row(line, true).then);
        self.reading.otherwise = otherwise.map(|then| Some(then).filter(|then| then.outcome.is_some()));
        for (line, cause) in &table.left_out {
            self.show(PreviewRow { left_out: Some(*cause), ..self.unread_row(line) }, false);
        }
        // The rules of a DMN table may have been sorted by their priority.
        if table.language.is_none() {
            self.reading.rows.sort_by_key(|row| row.number);
        }
        if let Some(word) = self.unused_words.first().filter(|_| table.doubtful_rows.is_empty()) {
            self.reading.doubts.problems.push(match self.has_outcomes {
                true => msg!("import-unknown-outcome", word = word),
                false => msg!("import-unknown-output", word = word),
            });
        }
        if table.rules.is_empty()
            && table.otherwise.is_none()
            && table.doubtful_rows.is_empty()
            && !table.left_out.is_empty()
        {
            self.reading.doubts.problems.push(msg!("import-all-left-out"));
        }
        self.reading
    }

    fn has_room(&self, has_question: bool) -> bool {
        self.reading.rows.len() * self.table.columns.len() < SHOWN_CELLS * (1 + usize::from(has_question))
    }

    fn show(&mut self, row: PreviewRow, has_question: bool) {
        if self.has_room(has_question) {
            self.reading.rows.push(row);
        }
    }

    /// `line` as it stands in the file.
    fn unread_row(&self, line: &Line) -> PreviewRow {
        let cell = |column: &Column| PreviewCell {
            address: line.address(column.index),
            text: line.text(column.index).into(),
            edited: line.edited.contains_key(&column.index),
            ..PreviewCell::default()
        };
        let cells = self.table.columns.iter().filter(|_| self.has_room(true)).map(cell).collect();
        PreviewRow { number: line.number, cells, ..PreviewRow::default() }
    }

    fn row(&mut self, line: &'a Line, is_otherwise: bool) -> Rule {
        let table = self.table;
        let mut rule = Rule::default();
        let mut conditions = Vec::new();
        let mut questions = Vec::new();
        for (at, column) in table.columns.iter().enumerate() {
            let read = match (line.cell(column.index), column.role) {
                (None, _) | (_, Role::Ignore) => continue,
                (Some(_), Role::Input | Role::Conditions | Role::Id) if is_otherwise => continue,
                (Some(cell), Role::Outcome) if is_otherwise && cell.text.eq_ignore_ascii_case(ABSTAIN) => continue,
                (Some(cell), _) => self.cell(cell, column, &mut rule),
            };
            match read {
                Ok(condition) => conditions.extend(condition.map(|condition| (at, condition))),
                Err(unread) => questions.push((at, self.ask(line, column, unread))),
            }
        }
        rule.when = grid::all(conditions.iter().map(|(_, condition)| condition.clone()));
        rule.then.outcome = rule.then.outcome.or((!self.has_outcomes).then_some(Outcome::PromptUser));
        if self.has_room(!questions.is_empty()) {
            let sentence = questions.is_empty().then(|| match (is_otherwise, rule.then.outcome) {
                (false, _) => sentence::rule(&rule, self.fields),
                (true, Some(_)) => msg!("import-otherwise", then = sentence::then(&rule.then)),
                (true, None) => msg!("import-otherwise-abstains"),
            });
            let mut row = PreviewRow { outcome: rule.then.outcome, sentence, is_otherwise, ..self.unread_row(line) };
            for (at, condition) in conditions {
                row.cells[at].meaning = Some(self.meaning(&condition, &table.columns[at]));
            }
            for (at, question) in questions {
                (row.cells[at].unread, row.cells[at].question) = (true, Some(question));
            }
            self.reading.rows.push(row);
        }
        rule
    }

    /// Puts a cell into `rule`, or gives its condition.
    fn cell(&mut self, cell: &Cell, column: &Column, rule: &mut Rule) -> Result<Option<Condition>, CellFailure> {
        let table = self.table;
        let is_prose = matches!(column.role, Role::Id | Role::Name | Role::Description);
        match cell.fault() {
            Some(CellError::Unclear { .. }) if is_prose => {}
            fault => fault.map_or(Ok(()), |fault| Err(CellFailure::Cell(fault)))?,
        }
        let text = || quoting::read(&cell.text);
        match (column.role, &column.typed) {
            (_, Some(typed)) => return self.condition(cell, column, typed).map(Some).map_err(CellFailure::Cell),
            (Role::Conditions, _) => {
                return grid::read_condition(&cell.text, self.fields, &table.notation)
                    .map(Some)
                    .map_err(CellFailure::Cell);
            }
            (Role::Id, _) => rule.id = text(),
            (Role::Name, _) => rule.name = Some(text()),
            (Role::Description, _) => rule.description = Some(text()),
            (Role::Message, _) => rule.then.message = Some(text()),
            (Role::Outcome, _) => {
                let word = text();
                rule.then.outcome = self.mapped(&word).or_else(|| grid::outcome(&word));
                self.show_word(word.clone(), rule.then.outcome, column);
                rule.then.outcome.ok_or(CellFailure::Word(word))?;
            }
            _ => self.output(cell, column, &mut rule.then).map_err(CellFailure::Cell)?,
        }
        Ok(None)
    }

    fn condition(&self, cell: &Cell, column: &Column, typed: &TypedColumn) -> Result<Condition, CellError> {
        let text = &cell.text;
        let (field, notation) = &typed.reading;
        let condition = self.table.read(text, field, &cell.notation(notation))?;
        let is_old_export = self.table.settings.as_ref().is_some_and(|settings| !settings.quotes_keywords);
        let why = match self.table.language {
            None if typed.has_codes && text == "ALL" && condition == Condition::ALWAYS => Some(msg!("why-code")),
            None if is_old_export && was_a_value(text, field, &condition) => Some(msg!("why-old-export")),
            _ => None,
        };
        if let Some(why) = why {
            let understood = grid::write_cell(&condition, field, Style::File).unwrap_or("-".into());
            let literal = text.split(", ").map(quoting::quote).collect::<Vec<_>>().join(", ");
            let readings = vec![
                Rewrite { said: grid::say(&condition, field), text: understood },
                Rewrite { text: literal, ..Rewrite::literal(text) },
            ];
            return Err(CellError::Unclear { why, readings });
        }
        self.check_spelling(text, &condition, typed)?;
        typed.comparisons.iter().try_for_each(|comparisons| comparisons.check(text, &condition, field))?;
        // A cell that has a comparison of its own keeps it.
        match (column.test.unwrap_or(Op::Is), condition) {
            (Op::Is, condition) => Ok(condition),
            (op, Condition::Test(test)) if matches!(test.op, Op::Is | Op::OneOf) => match op {
                Op::IsNot => Ok(grid::negated(Condition::Test(test))),
                _ if op.applies_to(field.kind)
                    && (test.op == Op::Is || !field.kind.is_ordered())
                    && test.value().is_some() =>
                {
                    let each = test.constants().map(|value| Condition::test(&test.field, op, value.clone()));
                    Ok(grid::alone_or(each.collect(), Condition::Any))
                }
                _ => Err(msg!("import-column-test", op = op.label(FieldType::Number)).into()),
            },
            (_, condition) => Ok(condition),
        }
    }

    /// Asks whether the plain value `text` is the one that another cell spells a little differently.
    fn check_spelling(&self, text: &str, condition: &Condition, typed: &TypedColumn) -> Result<(), CellError> {
        let (field, notation) = &typed.reading;
        let is_plain = matches!(condition, Condition::Test(test) if test.value().and_then(Value::as_str) == Some(text));
        if !is_plain || field.offered().iter().any(|known| known == text) {
            return Ok(());
        }
        let others = typed.lookalikes.iter().flat_map(|all| all.of(text));
        let others = others.filter(|other| self.table.read(other, field, notation).as_ref() != Ok(condition));
        let mut readings: Vec<_> =
            others.map(|it| Rewrite { said: msg!("answer-same-as", other = it), text: it.clone() }).collect();
        if readings.is_empty() {
            return Ok(());
        }
        readings.push(Rewrite::literal(text));
        Err(CellError::Unclear { why: msg!("why-lookalike"), readings })
    }

    fn output(&mut self, cell: &Cell, column: &Column, then: &mut Then) -> Result<(), CellError> {
        let is_id = self.id_columns.contains(&column.index) && cell.text.bytes().all(|byte| byte.is_ascii_digit());
        let value = match self.table.language {
            Some(language) => Some(expression::constant(language, &cell.text)?),
            // A dash says that there is none.
            None if self.number_columns.contains(&column.index)
                && ["-", "–", "—", "/"].contains(&cell.text.as_str()) =>
            {
                None
            }
            None if is_id => Some(Value::from(cell.text.as_str())),
            None => output::read(&cell.text, &cell.notation(&self.table.notation))?,
        };
        if let Some(Value::String(text)) = &value
            && *text == cell.text
            && self.number_columns.contains(&column.index)
        {
            let none = Rewrite { said: msg!("answer-no-output"), text: String::new() };
            return Err(CellError::Unclear { why: msg!("why-numbers"), readings: vec![none, Rewrite::literal(text)] });
        }
        let word = value.as_ref().and_then(Value::as_str).unwrap_or(&cell.text).to_owned();
        match self.table.language {
            Some(Language::Zen) => request::set(&mut then.outputs, &column.name, value),
            _ => then.outputs.extend(value.map(|value| (column.name.clone(), value))),
        }
        if self.has_outcomes {
            return Ok(());
        }
        let outcome = self.mapped(&word);
        if let Some((first, second)) = then.outcome.zip(outcome).filter(|(first, second)| first != second) {
            return Err(msg!("import-mapped-twice", second = second.name(), first = first.name(), word = word).into());
        }
        then.outcome = then.outcome.or(outcome);
        self.show_word(word, outcome.or(Some(Outcome::PromptUser)), column);
        Ok(())
    }

    fn mapped(&mut self, word: &str) -> Option<Outcome> {
        let mapping = &self.options.outcomes;
        let alike = || mapping.iter().find(|(known, _)| known.to_lowercase() == word.to_lowercase());
        let (known, outcome) = mapping.get_key_value(word).or_else(alike)?;
        self.unused_words.remove(known.as_str());
        Some(*outcome)
    }

    fn show_word(&mut self, word: String, outcome: Option<Outcome>, column: &Column) {
        let words = &mut self.reading.outcomes;
        let is_new = || words.iter().all(|(known, _)| known.to_lowercase() != word.to_lowercase());
        if self.mapped_column == Some(column.index) && words.len() < SHOWN_WORDS && is_new() {
            words.push((word, outcome));
        }
    }

    /// A condition's sentence, without the name of the column that it stands in.
    fn meaning(&self, condition: &Condition, column: &Column) -> Message {
        let Some(typed) = &column.typed else { return sentence::condition(condition, self.fields) };
        grid::say(condition, &typed.field)
    }

    fn ask(&mut self, line: &'a Line, column: &Column, unread: CellFailure) -> Question {
        let place = self.table.place(line, column);
        let cell = line.cell(column.index);
        let mut question = match unread {
            CellFailure::Cell(error) => Question::at(place, line, column.index, error),
            CellFailure::Word(word) => Question {
                place: Place::Cell(line.address(column.index)),
                text: msg!("ask-outcome", word = &word, place = place),
                answers: Outcome::ALL.map(|it| (it.label(), Correction::Outcome(word.clone(), it))).into(),
            },
        };
        let Some(cell) = cell.filter(|cell| cell.fault().is_none()) else {
            self.reading.doubts.add(question.clone());
            return question;
        };
        let is_unreadable = question.answers.is_empty();
        if is_unreadable {
            question.answers.extend(self.mended(line, cell, column));
        }
        let is_rewritten = question.answers.iter().any(|(_, answer)| matches!(answer, Correction::Cell(..)));
        let is_repeated = is_rewritten && !self.asked.insert((column.index, cell.text.as_str()));
        if is_rewritten && !is_repeated && self.asked.len() <= GROUPED_CELLS {
            self.answer_all_alike(&mut question, cell);
        }
        if column.typed.as_ref().is_some_and(|typed| typed.may_be_text) && is_unreadable {
            let texts = (msg!("answer-text-column"), Correction::Type(column.heading.clone(), FieldType::Text));
            let any = (msg!("answer-any-value"), Correction::Cell(line.address(column.index), "-".into()));
            question.answers.extend([texts, any]);
        }
        if !is_repeated {
            self.reading.doubts.add(question.clone());
        }
        question
    }

    /// The answer that `cell` has a letter in place of a digit, if it can be read once that is put right.
    fn mended(&self, line: &Line, cell: &Cell, column: &Column) -> Option<(Message, Correction)> {
        let (field, notation) = &column.typed.as_ref()?.reading;
        let text = grid::with_digits_mended(&cell.text).filter(|_| field.kind.is_ordered())?;
        let condition = self.table.read(&text, field, notation).ok()?;
        Some((grid::say(&condition, field), Correction::Cell(line.address(column.index), text)))
    }

    /// Makes each answer that rewrites `cell` rewrite the cells like it in its column too.
    fn answer_all_alike(&self, question: &mut Question, cell: &Cell) {
        let is_alike =
            |line: &&Line| line.cell(cell.column).is_some_and(|it| it.text == cell.text && it.flaw.is_none());
        let addresses: Vec<_> =
            self.table.rules.iter().filter(is_alike).map(|line| line.address(cell.column)).collect();
        for (_, answer) in question.answers.iter_mut().filter(|_| addresses.len() > 1) {
            if let Correction::Cell(_, text) = answer {
                *answer =
                    Correction::Many(addresses.iter().map(|it| Correction::Cell(it.clone(), text.clone())).collect());
            }
        }
    }
}

/// Whether an export that quoted fewer words may have meant `text` as values, where it now reads as `condition`.
fn was_a_value(text: &str, field: &Field, condition: &Condition) -> bool {
    let is_mapped_column = matches!(field.kind.family(), FieldType::Text | FieldType::List);
    let is_bare =
        text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || " _-./@&+,".contains(c));
    let values = || condition.tests().into_iter().flat_map(Test::constants).filter_map(Value::as_str);
    let is_written_so =
        ["is ", "one of ", "contains ", "starts with ", "ends with ", "has "].iter().any(|it| text.starts_with(it));
    is_mapped_column
        && is_bare
        && !is_written_so
        && !spelling::means(text, Word::Null)
        && !values().eq(text.split(',').map(str::trim))
}
