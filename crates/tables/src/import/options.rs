//! What the author says about a table of rules.

use std::collections::BTreeMap;

use model::{Field, FieldType, Key, Op, Outcome, Policy};
use serde::{Deserialize, Serialize};

use crate::layout::Role;
use crate::{Correction, FileOptions};

/// What the plain values of a column may be compared with.
pub const COLUMN_TESTS: [Op; 9] = [
    Op::Is,
    Op::IsNot,
    Op::AtLeast,
    Op::MoreThan,
    Op::AtMost,
    Op::LessThan,
    Op::Contains,
    Op::StartsWith,
    Op::EndsWith,
];

/// What the author says about a file. Columns are named by their headings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImportOptions {
    pub file: FileOptions,
    pub roles: BTreeMap<String, Role>,
    pub types: BTreeMap<String, FieldType>,
    /// The request value that a column tests, where its heading is not that path.
    pub paths: BTreeMap<String, String>,
    /// What people call a column's field, if that is a new one.
    pub labels: BTreeMap<String, String>,
    /// One of [`COLUMN_TESTS`], for the cells of a column that hold only a value.
    pub tests: BTreeMap<String, Op>,
    /// What the words of the outcome column stand for, or without one the values of the outputs.
    pub outcomes: BTreeMap<String, Outcome>,
    pub key: Option<Key>,
    /// The actions that a policy without a scope is to decide, as people type them.
    pub actions: String,
    /// The policy whose next version this is. It keeps whatever the file does not speak of.
    pub onto: Option<Policy>,
    /// Fields that a heading may name by path or label.
    pub catalog: Vec<Field>,
    /// What is said of a heading or a word that the table lacks is passed over, since the table may have been edited.
    pub lenient: bool,
    /// The file is to fill a lookup table, which has results of these names and no outcome.
    pub results: Option<Vec<String>>,
}

impl AsMut<FileOptions> for ImportOptions {
    fn as_mut(&mut self) -> &mut FileOptions {
        &mut self.file
    }
}

impl ImportOptions {
    pub fn correct(&mut self, correction: Correction) {
        match correction {
            Correction::Outcome(word, outcome) => _ = self.outcomes.insert(word, outcome),
            Correction::Role(heading, role) => _ = self.roles.insert(heading, role),
            Correction::Type(heading, kind) => _ = self.types.insert(heading, kind),
            Correction::Path(heading, path) => _ = self.paths.insert(heading, path),
            Correction::Test(heading, op) => _ = self.tests.insert(heading, op),
            Correction::Many(corrections) => corrections.into_iter().for_each(|one| self.correct(one)),
            other => self.file.correct(other),
        }
    }
}
