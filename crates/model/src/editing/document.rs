//! Edits to a document of any kind.

use super::Edit;
use super::shared::Editable;
use crate::meaning::Document;

impl Document {
    pub fn apply(&mut self, edit: Edit) {
        match self {
            Self::Policy(policy) => policy.apply(edit),
            Self::Machine(machine) => machine.apply(edit),
            Self::Catalog(catalog) => catalog.apply(edit),
        }
    }

    pub(crate) fn reads(&self, path: &str) -> bool {
        match self {
            Self::Policy(policy) => Editable::reads(policy, path),
            Self::Machine(machine) => machine.reads(path),
            Self::Catalog(catalog) => catalog.reads(path),
        }
    }

    /// Whether something would name a field that is not there, if the one at `path` were gone.
    pub(crate) fn mentions(&self, path: &str) -> bool {
        self.reads(path) || self.as_policy().is_some_and(|policy| policy.sets(path))
    }

    pub(crate) fn uses_list(&self, name: &str) -> bool {
        match self {
            Self::Policy(policy) => policy.uses_list(name),
            Self::Machine(machine) => machine.uses_list(name),
            Self::Catalog(catalog) => catalog.uses_list(name),
        }
    }
}
