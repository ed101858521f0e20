//! The fields of the live set, and a request's values for them.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Index;

use model::catalog::Admitted;
use model::{Clock, CompiledField, Evaluate, Evaluation, Field, FieldId, NOW, Reading};

/// The fields of all policies, without duplicates. Most policies read the same few fields, and a decision is much
/// quicker with a single copy of those, which stays in the CPU's cache.
#[derive(Debug)]
pub struct Fields {
    all: Vec<CompiledField>,
    by_path: HashMap<String, Vec<FieldId>>,
}

impl Fields {
    pub fn new() -> Self {
        let mut fields = Self { all: Vec::new(), by_path: HashMap::new() };
        fields.share(&CompiledField::unchecked(Field::now()));
        fields
    }

    /// Adds a policy's field unless an equal one is here, and returns its id. `now` always has [`FieldId::NOW`].
    pub fn share(&mut self, field: &CompiledField) -> FieldId {
        let alike = self.by_path.entry(field.path().into()).or_default();
        alike.iter().copied().find(|id| self.all[id.0].reads_like(field)).unwrap_or_else(|| {
            alike.push(FieldId(self.all.len()));
            self.all.push(field.clone());
            FieldId(self.all.len() - 1)
        })
    }

    /// The readings of `ids`, indexed by their positions in that list.
    pub fn read<'a>(&'a self, ids: &'a [FieldId], request: &'a Admitted<'a>, clock: Clock) -> LazyReadings<'a> {
        LazyReadings { fields: self, ids, request, clock, read: ids.iter().map(|_| OnceCell::new()).collect() }
    }
}

/// What one request holds for one policy.
pub enum PolicyReadings<'a> {
    Shared(LazyReadings<'a>),
    /// For a policy that calculates. A calculated path belongs to its document, so none of its fields is shared.
    Own(Box<Evaluation<'a>>),
}

impl Index<FieldId> for PolicyReadings<'_> {
    type Output = Reading;

    #[inline]
    fn index(&self, id: FieldId) -> &Reading {
        match self {
            Self::Shared(readings) => &readings[id],
            Self::Own(evaluation) => &evaluation[id],
        }
    }
}

impl Evaluate for PolicyReadings<'_> {
    fn evaluation(&self) -> Option<&Evaluation<'_>> {
        match self {
            Self::Shared(_) => None,
            Self::Own(evaluation) => Some(evaluation),
        }
    }
}

/// Each value is read when it is first needed. The catalog has thousands of fields, and an action few.
pub struct LazyReadings<'a> {
    fields: &'a Fields,
    ids: &'a [FieldId],
    request: &'a Admitted<'a>,
    clock: Clock,
    read: Vec<OnceCell<Reading>>,
}

impl Index<FieldId> for LazyReadings<'_> {
    type Output = Reading;

    fn index(&self, position: FieldId) -> &Reading {
        self.read[position.0].get_or_init(|| match self.ids[position.0] {
            FieldId::NOW => self.clock.read(self.request.holding(NOW)),
            id => {
                let field = &self.fields.all[id.0];
                field.read(self.request.holding(field.path()))
            }
        })
    }
}
