//! What the author is shown of a table before it becomes a draft.

use messages::{Message, msg};
use model::{Field, Key, Op, Outcome, Policy};
use serde::{Deserialize, Serialize};

use crate::layout::Role;
use crate::{Doubts, Error, LeftOut, Question};

/// How a file was understood.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    /// The policy's name.
    pub name: String,
    /// Whether the file, or the policy that it goes into, says which requests it applies to.
    pub has_scope: bool,
    /// The key of the policy that the file was exported from.
    pub exported_from: Option<Key>,
    /// The published version of it that the export was made from.
    pub exported_version: Option<u32>,
    /// The sheets or decisions that the file offers, and the one that was read.
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    pub header_row: Option<usize>,
    pub columns: Vec<PreviewColumn>,
    /// In the order of the file, with those that are left out. A table of very many cells gives only its first rows.
    pub rows: Vec<PreviewRow>,
    /// For a model that is more than a plain table, in place of the columns and the rows.
    pub model: Option<ModelPreview>,
    pub rule_count: usize,
    /// The words that give the outcomes. One that is still to be explained has none.
    pub outcomes: Vec<(String, Option<Outcome>)>,
    pub notes: Vec<Message>,
    pub doubts: Doubts,
    /// There is one unless there are doubts.
    pub policy: Option<Policy>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PreviewColumn {
    /// What options call it. No two are the same.
    pub heading: String,
    /// What its reader calls it.
    pub title: Message,
    pub role: Role,
    pub field: Option<Field>,
    pub test: Option<Op>,
    pub question: Option<Question>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PreviewRow {
    /// Its number in the file, or 0 for a DMN table's default outputs.
    pub number: usize,
    pub cells: Vec<PreviewCell>,
    pub outcome: Option<Outcome>,
    /// The rule in words, once every cell is read.
    pub sentence: Option<Message>,
    pub is_otherwise: bool,
    pub left_out: Option<LeftOut>,
    /// Whether it is a rule at all.
    pub question: Option<Question>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PreviewCell {
    /// "B7".
    pub address: String,
    pub text: String,
    pub edited: bool,
    /// How a condition was understood, as in "at least 500".
    pub meaning: Option<Message>,
    /// It has a problem, or waits for an answer.
    pub unread: bool,
    pub question: Option<Question>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelPreview {
    pub inputs: Vec<PreviewInput>,
    pub values: Vec<PreviewValue>,
    /// The first of them, in words.
    pub rules: Vec<(Outcome, Message)>,
    /// The path and the label of each result whose values could give the outcomes, and the path of the one that does.
    pub results: Vec<(String, String)>,
    pub deciding: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PreviewInput {
    pub field: Field,
    /// The model does not show its type, so the author may choose one.
    pub is_guessed: bool,
}

/// A formula or a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PreviewValue {
    pub name: Message,
    pub kind: Message,
    /// The formula, or the values that the table gives.
    pub summary: Message,
    /// The first rows, and how many more there are.
    pub rows: Vec<Message>,
    pub more: usize,
}

impl Preview {
    pub fn into_policy(self) -> Result<Policy, Error> {
        self.doubts.settled()?;
        self.policy.ok_or_else(|| msg!("import-no-policy").into())
    }
}
