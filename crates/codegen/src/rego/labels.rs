//! What the sentences in comments need to know of fields.

use std::collections::BTreeSet;

use model::{Field, FieldId, Origin, Vocabulary};

/// The labels and types of just the fields `ids`. Searching all fields for each test would be quadratic.
///
/// A field without a card of its own is spelled out where it is used, so it keeps its formula, and brings what that reads.
pub fn labels(vocabulary: &Vocabulary, ids: impl IntoIterator<Item = FieldId>) -> Vec<Field> {
    let mut waiting = Vec::from_iter(ids);
    let mut found = BTreeSet::new();
    while let Some(id) = waiting.pop() {
        if found.insert(id)
            && vocabulary[id].source.is_inline()
            && let Origin::Formula(formula) = vocabulary.origin(id)
        {
            waiting.extend(formula.fields());
        }
    }
    let described = |field: &Field| Field {
        label: field.label.clone(),
        show: field.show.clone(),
        formula: field.formula.as_ref().filter(|_| field.is_inline()).cloned(),
        ..Field::new(&field.path, field.kind)
    };
    found.into_iter().map(|id| described(&vocabulary[id].source)).collect()
}
