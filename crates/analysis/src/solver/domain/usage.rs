//! The input from which the classes of a path are made.

use model::{CompiledField, Predicate, Scalar};

/// All that the documents say about one path.
#[derive(Default)]
pub struct Usage<'a> {
    /// Its declarations that differ in meaning.
    pub fields: Vec<CompiledField>,
    /// Each test, with its declaration's index.
    pub tests: Vec<(usize, &'a Predicate)>,
    /// More values that need classes of their own, each with its declaration's index.
    pub constants: Vec<(usize, Scalar)>,
    /// Its numbers or times take part in arithmetic, so each class must be one stretch of them.
    pub is_measured: bool,
}

impl Usage<'_> {
    /// The index of this declaration.
    pub fn declare(&mut self, field: &CompiledField) -> usize {
        self.fields.iter().position(|known| known.reads_like(field)).unwrap_or_else(|| {
            self.fields.push(field.clone());
            self.fields.len() - 1
        })
    }
}
