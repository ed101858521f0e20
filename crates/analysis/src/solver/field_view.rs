//! The link from a document's fields to the solver's variables.

use std::collections::BTreeMap;

use model::FieldId;

use super::Var;

/// A path, as one of its declarations reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldView {
    pub var: Var,
    /// The index of the declaration among those of the path.
    pub(super) reader: usize,
}

/// The view of each field of one document.
#[derive(Clone, Default)]
pub struct FieldViews {
    views: Vec<FieldView>,
    /// The fields that no rule can read: those of items, with a view for each prototype, and unfinished ones.
    hidden: BTreeMap<FieldId, [FieldView; 2]>,
}

impl std::ops::Index<FieldId> for FieldViews {
    type Output = FieldView;

    fn index(&self, id: FieldId) -> &FieldView {
        &self.views[id.0]
    }
}

impl FromIterator<FieldView> for FieldViews {
    fn from_iter<I: IntoIterator<Item = FieldView>>(views: I) -> Self {
        Self { views: views.into_iter().collect(), hidden: BTreeMap::new() }
    }
}

impl FieldViews {
    /// The views of the fields that rules can read, but for `now`.
    pub fn declared(&self) -> impl Iterator<Item = (FieldId, FieldView)> {
        let all = self.views.iter().enumerate().skip(1).map(|(id, view)| (FieldId(id), *view));
        all.filter(|(id, _)| !self.hidden.contains_key(id))
    }

    pub(super) fn push(&mut self, view: FieldView) {
        self.views.push(view);
    }

    pub(super) fn push_hidden(&mut self, prototypes: [FieldView; 2]) {
        self.hidden.insert(FieldId(self.views.len()), prototypes);
        self.views.push(prototypes[0]);
    }

    pub(super) fn put(&mut self, id: FieldId, view: FieldView) {
        self.views[id.0] = view;
    }

    /// Every view that a field can have.
    pub(super) fn all(&self, id: FieldId) -> impl Iterator<Item = FieldView> + use<> {
        let prototypes = self.hidden.get(&id).copied();
        std::iter::once(prototypes.map_or(self[id], |views| views[0])).chain(prototypes.map(|views| views[1]))
    }

    /// Makes fields of items stand for those of one prototype.
    pub(super) fn bind(&mut self, fields: impl Iterator<Item = FieldId>, prototype: usize) {
        for id in fields {
            self.views[id.0] = self.hidden[&id][prototype];
        }
    }
}
