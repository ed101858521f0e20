//! The type of field that a term's value needs.

use crate::meaning::{Condition, Field, FieldType, Lists, Term, Vocabulary};

/// `None` if the term is unfinished or wrong. Its conditions, and the formulas of the fields that it reads, may be.
pub fn result_type(term: &Term, fields: &[Field]) -> Option<FieldType> {
    let mut term = term.clone();
    term.conditions_mut().into_iter().for_each(|condition| *condition = Condition::ALWAYS);
    let paths = term.paths();
    let is_read = |field: &&Field| paths.contains(&field.path.as_str());
    let fields = Vec::from_iter(fields.iter().filter(is_read).map(Field::as_given));
    let (_, found) = Vocabulary::new(&fields, &Lists::new(), &mut Vec::new()).compile_term(&term, None).ok()?;
    found.field_type()
}
