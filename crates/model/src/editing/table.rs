//! Edits made in the table view: typing into a cell, filling down, clearing and pasting are all a block of texts.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use messages::{Language, Message, msg};

use super::Edit;
use super::results::ResultColumn;
use super::rows::Rows;
use crate::grid::{CellError, Notation, Row, Style, output};
use crate::meaning::{Condition, Field, FieldType, Lists, NOW, NumberFormat, Outcome, Rule, Term};
use crate::{grid, sentence};

#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    Name,
    Field(Field),
    Outcome,
    Message,
    Output(String),
    Result(ResultColumn),
}

/// Why a block was not written.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub struct BlockError {
    /// "Rule 3, Amount".
    pub place: Message,
    /// The row and the column within the block.
    pub cell: (usize, usize),
    pub cause: CellError,
}

impl BlockError {
    pub fn message(&self) -> Message {
        sentence::labelled(&self.place, self.cause.message())
    }
}

impl Column {
    pub fn heading(&self) -> Message {
        match self {
            Self::Name => msg!("column-name"),
            Self::Field(field) => sentence::field_label(field),
            Self::Outcome => msg!("column-outcome"),
            Self::Message => msg!("column-message"),
            Self::Output(name) => Message::verbatim(name),
            Self::Result(result) => result.heading(),
        }
    }

    /// The text of each of `columns` for `rule`, and the part of its condition that fits in none.
    pub fn texts(columns: &[Self], rule: &Rule, style: Style) -> (Vec<String>, Option<Condition>) {
        let fields = columns.iter().filter_map(|column| match column {
            Self::Field(field) => Some(field.clone()),
            _ => None,
        });
        let Row { cells, rest } = Row::new(&rule.when, &fields.collect::<Vec<_>>(), style);
        let words = |text: &Option<String>| match style {
            Style::File => text.as_deref().map(grid::quoting::write),
            _ => text.clone(),
        };
        let language = if style == Style::File { Language::English } else { Language::current() };
        let mut cells = cells.into_iter();
        let texts = columns.iter().map(|column| match column {
            Self::Name => words(&rule.name),
            Self::Field(_) => cells.next(),
            Self::Outcome => rule.then.outcome.map(|outcome| outcome.label().render(language)),
            Self::Message => words(&rule.then.message),
            Self::Output(name) => rule.then.outputs.get(name).map(output::write),
            Self::Result(result) => Some(result.text(&rule.then, style)),
        });
        (texts.map(Option::unwrap_or_default).collect(), rest)
    }

    /// Gives the fields that a formula in the cell needs.
    fn set(&self, rule: &mut Rule, text: &str, notation: &Notation) -> Result<Vec<Field>, CellError> {
        let text = text.trim();
        let words = || (!text.is_empty()).then(|| grid::quoting::read(text));
        match self {
            Self::Name => rule.name = words(),
            Self::Message => _ = rule.then.type_message(&words().unwrap_or_default(), &[]),
            Self::Field(field) if field.show == Some(NumberFormat::Percent) => {
                let notation = Notation { unit: Some(grid::PERCENT.into()), ..notation.clone() };
                rule.when = grid::set_cell(&rule.when, field, text, &notation)?;
            }
            Self::Field(field) => rule.when = grid::set_cell(&rule.when, field, text, notation)?,
            Self::Outcome if text.is_empty() => rule.then.outcome = None,
            Self::Outcome => {
                let wrong =
                    || msg!("block-not-outcome", text = text, outcomes = Message::or(Outcome::ALL.map(Outcome::label)));
                rule.then.outcome = Some(grid::outcome(text).ok_or_else(wrong)?);
            }
            Self::Result(result) => return result.set(&mut rule.then, text, notation),
            Self::Output(name) => {
                match output::read(text, notation)? {
                    Some(value) => rule.then.outputs.insert(name.clone(), value),
                    None => rule.then.outputs.remove(name),
                };
            }
        }
        Ok(Vec::new())
    }
}

impl Rows<'_> {
    /// A field has a column if a row tests it or it is among the `added` paths. For rules, so has one that nothing uses
    /// yet. A formula in a cell may also read the fields that are `offered`.
    pub fn columns(self, added: &[String], offered: &[Field]) -> Vec<Column> {
        let policy = self.policy;
        let tested = HashSet::<_>::from_iter(self.iter().flat_map(|(_, when)| when.paths()));
        let used = match self.table.is_none() && policy.fields.iter().any(Field::is_calculated) {
            true => policy
                .all_conditions()
                .into_iter()
                .flat_map(Condition::paths)
                .chain(policy.terms().flat_map(Term::paths))
                .collect(),
            false => HashSet::<_>::from_iter(policy.scope.paths()),
        };
        let is_wanted = |field: &&Field| {
            let path = field.path.as_str();
            let is_idle = self.table.is_none() && !field.is_calculated() && !used.contains(path) && path != NOW;
            !field.is_inline()
                && (tested.contains(path) || field.kind != FieldType::Items && (is_idle || added.contains(&field.path)))
        };
        let unused = offered.iter().filter(|field| policy.field(&field.path).is_none() && added.contains(&field.path));
        let fields = policy.fields.iter().chain([Field::now()]).filter(is_wanted).chain(unused);
        let mut columns = Vec::from_iter([Column::Name].into_iter().chain(fields.cloned().map(Column::Field)));
        if let Some(table) = self.table {
            columns.extend(ResultColumn::of_table(policy, &table.id, offered).into_iter().map(Column::Result));
            return columns;
        }
        let calculated = BTreeSet::from_iter(policy.rules.iter().flat_map(|rule| rule.then.formulas.keys()));
        let constant = BTreeSet::from_iter(policy.rules.iter().flat_map(|rule| rule.then.outputs.keys()));
        columns.extend([Column::Outcome, Column::Message]);
        columns.extend(constant.union(&calculated).map(|&name| match calculated.contains(name) {
            true => Column::Result(ResultColumn::of_output(policy, name, offered)),
            false => Column::Output(name.clone()),
        }));
        columns
    }

    /// "Rule 3", or "Row 3".
    pub fn title(self, number: usize) -> Message {
        if self.table.is_some() { msg!("block-row", number = number) } else { msg!("part-rule", number = number) }
    }

    /// The edit that writes each row of `block` into the next rule of `ids`, under `columns`. Further rows become new
    /// rules at the end. One cell that cannot be read refuses the whole block, and the error names it.
    pub fn write_block(
        self,
        ids: &[String],
        columns: &[Column],
        block: &[Vec<String>],
        notation: &Notation,
    ) -> Result<Edit, BlockError> {
        let length = self.iter().count();
        let old = self.find(ids).map(|(at, rule)| (at, Arc::unwrap_or_clone(rule)));
        let new = (length..).zip(self.fresh_ids().map(|id| Rule { id, ..Rule::default() }));
        let mut needed = Vec::new();
        let mut replaced = Vec::new();
        let mut added = Vec::new();
        for (row, ((at, mut rule), texts)) in old.chain(new).zip(block).enumerate() {
            if texts.iter().skip(columns.len()).any(|text| !text.trim().is_empty()) {
                let cause = msg!("block-too-wide");
                let place = self.title(at + 1);
                return Err(BlockError { place, cell: (row, columns.len()), cause: cause.into() });
            }
            let was_always = rule.when == Condition::ALWAYS;
            for (index, (column, text)) in columns.iter().zip(texts).enumerate() {
                let fields = column.set(&mut rule, text, notation).map_err(|cause| BlockError {
                    place: msg!("block-cell", row = self.title(at + 1), column = column.heading()),
                    cell: (row, index),
                    cause,
                })?;
                needed.extend(fields);
            }
            // Emptied cells must not quietly make a rule that takes everything. A dash or "any" says that it is meant.
            let says_so =
                |(column, text): (&Column, &String)| matches!(column, Column::Field(_)) && !text.trim().is_empty();
            if rule.when == Condition::ALWAYS && !was_always && !columns.iter().zip(texts).any(says_so) {
                rule.when = Condition::Blank;
            }
            if at < length { &mut replaced } else { &mut added }.push(rule);
        }
        // The field of a column that was just added may not be the document's yet.
        let tested = HashSet::<_>::from_iter(replaced.iter().chain(&added).flat_map(|rule| rule.when.paths()));
        needed.extend(columns.iter().filter_map(|column| match column {
            Column::Field(field) if tested.contains(field.path.as_str()) => Some(field.clone()),
            _ => None,
        }));
        let insert = Edit::InsertRules { rules: added, before: None, fields: Vec::new(), lists: Lists::new() };
        Ok(Edit::Many(vec![Edit::UseFields(needed), self.edit(Edit::Many(vec![Edit::ReplaceRules(replaced), insert]))]))
    }
}
