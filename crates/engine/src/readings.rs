//! A request's values, each read when it is first needed. The catalog has thousands of fields, and an action few.

use std::cell::OnceCell;
use std::ops::Index;

use model::{Clock, FieldId, Reading, Request, Vocabulary};

pub struct LazyReadings<'a> {
    vocabulary: &'a Vocabulary,
    request: &'a Request,
    clock: Clock,
    read: Vec<OnceCell<Reading>>,
}

impl<'a> LazyReadings<'a> {
    pub fn new(vocabulary: &'a Vocabulary, request: &'a Request, clock: Clock) -> Self {
        Self { vocabulary, request, clock, read: vocabulary.fields().map(|_| OnceCell::new()).collect() }
    }
}

impl Index<FieldId> for LazyReadings<'_> {
    type Output = Reading;

    fn index(&self, id: FieldId) -> &Reading {
        self.read[id.0].get_or_init(|| self.vocabulary.read_field(id, self.request, self.clock))
    }
}
