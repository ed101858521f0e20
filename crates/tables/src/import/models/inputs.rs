//! The request values that a model reads. GoRules declares no types, so they are learned from how each value is used.

use std::collections::{BTreeMap, BTreeSet};

use messages::{Message, msg};
use model::{Field, FieldType, sentence};

use super::value::{Json, is_under};
use crate::import::kinds::of_constant;

/// What one reading of a model hands to the next. The model is read again until this stays the same.
#[derive(Clone, Default, PartialEq)]
pub struct Inputs {
    /// By the author, the model, or a use that only one type allows.
    declared: BTreeMap<String, Field>,
    /// Every path that the model names, with the type that its sample requests show there.
    seen: BTreeMap<String, Option<FieldType>>,
    /// The model asks whether these are missing, or a sample lacks them, so it expects to do without.
    optional: BTreeSet<String>,
    guessed: BTreeMap<String, FieldType>,
    suggested: BTreeMap<String, FieldType>,
    refused: BTreeMap<String, String>,
    labels: BTreeMap<String, String>,
    samples: Vec<Json>,
}

impl Inputs {
    pub fn new(mut samples: Vec<Json>) -> Self {
        const SAMPLES: usize = 50;
        samples.truncate(SAMPLES);
        Self { samples, ..Self::default() }
    }

    /// What the samples have at `path`, in each item of an array on the way.
    pub fn sampled(&self, path: &str) -> Vec<&Json> {
        path.split('.').fold(self.samples.iter().collect(), |outer, key| {
            let each = outer.into_iter().flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
            each.map(|value| &value[key]).collect()
        })
    }

    /// Whether there are samples, and they all lack `path`.
    pub fn is_never_sampled(&self, path: &str) -> bool {
        let sampled = self.sampled(path);
        !sampled.is_empty() && sampled.iter().all(|value| value.is_null())
    }

    pub fn see(&mut self, path: &str) {
        if self.seen.contains_key(path) {
            return;
        }
        let sampled = self.sampled(path);
        let kind = sampled.iter().find_map(|value| match value {
            Json::Array(entries) if entries.first()?.is_object() => Some(FieldType::Items),
            Json::Array(_) => Some(FieldType::List),
            other => of_constant(other),
        });
        if sampled.iter().any(|value| value.is_null()) {
            self.optional.insert(path.into());
        }
        self.seen.insert(path.into(), kind.or(self.suggested.get(path).map(|kind| kind.family())));
    }

    /// The first declaration of a path counts.
    pub fn declare(&mut self, field: Field) {
        self.see(&field.path);
        self.declared.entry(field.path.clone()).or_insert(field);
    }

    /// Declares `field`, and says whether that is how its path is read.
    pub fn accepts(&mut self, field: &Field) -> bool {
        self.declare(field.clone());
        self.declared.get(&field.path) == Some(field)
    }

    /// The type of `path` if it turns out to be the request's.
    pub fn suggest(&mut self, path: &str, kind: FieldType) {
        self.suggested.entry(path.into()).or_insert(kind);
        if let Some(seen) = self.seen.get_mut(path) {
            seen.get_or_insert(kind.family());
        }
    }

    /// Notes that `path` has a type that no field has.
    pub fn refuse(&mut self, path: &str, kind: String) {
        self.refused.insert(path.into(), kind);
    }

    pub fn name(&mut self, path: &str, label: &str) {
        self.labels.entry(path.into()).or_insert_with(|| label.into());
    }

    pub fn given_label(&self, path: &str) -> Option<&str> {
        self.labels.get(path).map(String::as_str)
    }

    pub fn kind(&self, path: &str) -> Option<FieldType> {
        self.declared.get(path).map(|field| field.kind.family()).or_else(|| *self.seen.get(path)?)
    }

    /// Records a use of `path` that needs `kind`.
    pub fn read(&mut self, path: &str, kind: FieldType) -> Result<(), Message> {
        if let Some(other) = self.refused.get(path) {
            return Err(msg!("dmn-input-type", path = path, other = other));
        }
        match self.declared.get(path) {
            Some(field) if field.kind.family() != kind.family() => {
                Err(msg!("model-two-types", path = path, first = field.kind.label(), second = kind.label()))
            }
            None if self.guessed.get(path) != Some(&kind) => {
                self.declare(Field::new(path, kind));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// The type of `path`, which is taken to be `likely` while nothing shows it.
    pub fn guess(&mut self, path: &str, likely: FieldType) -> FieldType {
        self.kind(path).unwrap_or_else(|| *self.guessed.entry(path.into()).or_insert(likely))
    }

    pub fn is_guessed(&self, path: &str) -> bool {
        self.kind(path).is_none()
    }

    pub fn make_optional(&mut self, path: &str) {
        self.optional.insert(path.into());
    }

    pub fn is_optional(&self, path: &str) -> bool {
        self.optional.contains(path)
    }

    /// The paths inside `path` that the model names.
    pub fn inside<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        let after = self.seen.range(format!("{path}.")..).map(|(inner, _)| inner.as_str());
        after.take_while(move |inner| is_under(inner, path))
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.seen.contains_key(name) || self.inside(name).next().is_some()
    }

    pub fn field(&self, path: &str) -> Option<Field> {
        let kind = || self.kind(path).or(self.guessed.get(path).copied());
        self.declared.get(path).cloned().or_else(|| Some(Field::new(path, kind()?)))
    }

    /// The fields at `paths`, with those of items inside their arrays.
    pub fn fields(&self, paths: &[&str]) -> Vec<Field> {
        let short = |path: &str| self.given_label(path).map_or_else(|| label(path), String::from);
        let labels: Vec<_> = paths.iter().map(|path| short(path)).collect();
        let mut by_depth: Vec<_> = paths.iter().zip(&labels).collect();
        by_depth.sort_by_key(|(path, _)| paths.iter().any(|outer| is_under(path, outer)).then_some(path.len()));
        let mut fields = Vec::new();
        for (path, own) in by_depth {
            let Some(field) = self.field(path) else { continue };
            let is_shared = labels.iter().filter(|other| *other == own).count() > 1;
            let words = if is_shared { words(path) } else { own.clone() };
            let label = field.label.clone().or(Some(words)).filter(|label| label != path);
            place(&mut fields, Field { label, fields: Vec::new(), ..field });
        }
        fields
    }
}

fn place(fields: &mut Vec<Field>, field: Field) {
    match fields.iter_mut().find(|items| items.kind == FieldType::Items && field.runs_through(&items.path)) {
        Some(items) => {
            let path = field.path[items.path.len() + 1..].to_owned();
            place(&mut items.fields, Field { path, ..field });
        }
        None => fields.push(field),
    }
}

/// "Total risk score" for `totalRiskScore`. A name that was written for people stays as it is.
pub fn words(name: &str) -> String {
    match name.contains(' ') {
        true => sentence::capitalised(&name.replace('.', " ")),
        false => sentence::capitalised(&sentence::split_words(name).join(" ")),
    }
}

/// The words of the last key of `path`, after those of the key before it if it is only one word.
pub fn label(path: &str) -> String {
    let keys: Vec<_> = path.rsplit('.').take(2).collect();
    match keys[..] {
        [last, outer] if sentence::split_words(last).len() < 2 => words(&format!("{outer}.{last}")),
        _ => words(keys[0]),
    }
}
