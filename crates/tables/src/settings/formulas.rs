//! Formulas in cells, written as the editor shows them.

use messages::Message;
use model::{Field, Term, formula};

pub struct Formulas {
    /// The policy's fields without their calculations, so that an inline field is named like any other and a formula
    /// can be read before those that it rests on. After them come the inline fields that reading has made.
    fields: Vec<Field>,
    declared: usize,
}

impl Formulas {
    pub fn new(fields: &[Field]) -> Self {
        let plain = fields.iter().map(|field| Field { formula: None, ..field.clone() });
        Self { fields: plain.collect(), declared: fields.len() }
    }

    pub fn write(&self, term: &Term) -> String {
        formula::write(term, &self.fields)
    }

    pub fn read(&mut self, text: &str) -> Result<Term, Message> {
        let parsed =
            formula::read(text.strip_prefix('=').unwrap_or(text), &self.fields).map_err(|error| error.cause)?;
        self.fields.extend(parsed.inline);
        Ok(parsed.term)
    }

    pub fn into_new_fields(mut self) -> Vec<Field> {
        self.fields.split_off(self.declared)
    }
}
