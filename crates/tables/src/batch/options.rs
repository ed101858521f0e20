//! What the author says about a file of requests.

use std::collections::BTreeMap;

use model::grid;
use model::{Field, NOW};
use serde::{Deserialize, Serialize};

use crate::FileOptions;
use crate::sheet::field_named;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BatchOptions {
    pub file: FileOptions,
    /// The paths of the fields that the column with this heading gives. With none it is left out.
    pub paths: BTreeMap<String, Vec<String>>,
    /// By path, what a field that no column gives is in every row, as people type it.
    pub constants: BTreeMap<String, String>,
    /// The paths of the draft's own fields. A heading that names one gives it, whatever other fields have that name.
    pub preferred: Vec<String>,
    /// What is said of a heading or a field that is not there is passed over, since the file or the draft may have changed.
    pub lenient: bool,
}

impl AsMut<FileOptions> for BatchOptions {
    fn as_mut(&mut self) -> &mut FileOptions {
        &mut self.file
    }
}

impl BatchOptions {
    /// The fields that `heading` names by itself.
    pub(super) fn named(&self, heading: &str, fields: &[Field]) -> Vec<Field> {
        if heading.eq_ignore_ascii_case(NOW) {
            return vec![Field::now().clone()];
        }
        let preferred: Vec<_> = fields
            .iter()
            .filter(|field| self.preferred.iter().any(|it| *it == field.path || field.runs_through(it)))
            .cloned()
            .collect();
        let own = find(heading, &preferred);
        let other = find(heading, fields).filter(|field| Some(*field) != own);
        own.into_iter().chain(other).cloned().collect()
    }
}

/// The field that `heading` names, or else the only one that it names apart from a unit in brackets. Units that differ
/// are asked about later.
fn find<'a>(heading: &str, fields: &'a [Field]) -> Option<&'a Field> {
    let wanted = without_unit(heading).to_lowercase();
    let mut alike = fields.iter().filter(|field| without_unit(field.label()).to_lowercase() == wanted);
    field_named(heading, fields).or_else(|| alike.next().filter(|_| alike.next().is_none()))
}

fn without_unit(name: &str) -> &str {
    match name.rsplit_once(['(', '（']) {
        Some((rest, unit)) if !rest.is_empty() && !grid::units(unit).is_empty() => rest.trim_end(),
        _ => name,
    }
}
