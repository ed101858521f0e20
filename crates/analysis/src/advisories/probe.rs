//! The fields of one policy that an entry is about, and their values that it is about.

use std::collections::BTreeSet;

use model::{CompiledField, CompiledPolicy, Expr, FieldId, Number, Op, Predicate, Scalar, Test, json};
use serde_json::Value;

use super::{Advisories, Advisory, Matcher, Pattern};
use crate::ruling::deciding;

pub struct Probe<'a> {
    pub entry: &'a Advisory,
    pub field: FieldId,
    /// Holds for the values that the entry is about.
    pub test: Test,
    pub condition: Expr,
}

impl Advisories {
    pub(crate) fn enabled(&self) -> impl Iterator<Item = &Advisory> {
        self.entries.iter().filter(|entry| entry.enabled)
    }

    /// In the order of the entries.
    pub(crate) fn probes(&self, policy: &CompiledPolicy) -> Vec<Probe<'_>> {
        let probes = self.enabled().flat_map(|entry| {
            let fields = policy.vocabulary.fields().skip(1).filter(|(_, field)| entry.matches.is_about(field));
            fields.filter_map(move |(field, _)| {
                let test = entry.matches.pattern.test(policy, field)?;
                Some(Probe { entry, field, condition: policy.vocabulary.compile_test(&test).ok()?, test })
            })
        });
        probes.collect()
    }
}

impl Matcher {
    fn is_about(&self, field: &CompiledField) -> bool {
        let has_any = |words| has_word(field.path(), words) || has_word(field.source.label(), words);
        has_any(&self.fields) && !has_any(&self.unless) && (self.types.is_empty() || self.types.contains(&field.kind()))
    }
}

impl Pattern {
    /// It does not compile for a field of a type that the pattern makes no sense for.
    fn test(&self, policy: &CompiledPolicy, id: FieldId) -> Option<Test> {
        let (field, path) = (&policy.vocabulary[id], policy.vocabulary[id].path());
        match self {
            Self::Depends => Some(Test { field: path.into(), op: Op::IsPresent, operand: None }),
            Self::Below { limit } => Some(Test::new(path, Op::LessThan, json::number(*limit))),
            Self::Unlimited => Some(Test::new(path, Op::AtLeast, json::number(Number::BOUND - 1.0))),
            Self::Highest => Some(Test::new(path, Op::AtLeast, json::number(field.max?))),
            Self::Value { words } => {
                let named = named(policy, id);
                let values: Vec<_> =
                    named.into_iter().filter(|value| has_word(value, words)).map(Value::from).collect();
                let op = if Op::HasAny.applies_to(field.kind()) { Op::HasAny } else { Op::OneOf };
                (!values.is_empty()).then(|| Test::new(path, op, values))
            }
            Self::Otherwise => None,
        }
    }
}

/// The texts that a policy offers for a field or compares it with.
fn named(policy: &CompiledPolicy, id: FieldId) -> BTreeSet<&str> {
    let mut named: BTreeSet<_> = policy.vocabulary[id].source.offered().iter().map(String::as_str).collect();
    let mut lists = BTreeSet::new();
    for (_, predicate) in deciding(policy).flat_map(Expr::tests).filter(|(field, _)| *field == id) {
        match predicate {
            Predicate::Compare(_, constant) => named.extend(constant.as_text()),
            Predicate::OneOf(values)
            | Predicate::NoneOf(values)
            | Predicate::Search(_, values)
            | Predicate::Items(_, values)
                if values.list.as_ref().is_none_or(|name| lists.insert(name)) =>
            {
                named.extend(values.items.iter().filter_map(Scalar::as_text));
            }
            _ => {}
        }
    }
    named
}

/// Whether one of `words` stands in `text` as a word, or as several in a row. Scripts without spaces match anywhere.
fn has_word(text: &str, words: &[String]) -> bool {
    let text = spaced(text);
    words.iter().map(|word| spaced(word)).any(|word| text.contains(if word.is_ascii() { &word } else { word.trim() }))
}

/// " user age years " for `user.ageYears`.
fn spaced(text: &str) -> String {
    let (mut spaced, mut last) = (String::from(" "), ' ');
    for letter in text.chars().chain([' ']) {
        let is_break = !letter.is_alphanumeric() || letter.is_uppercase() && last.is_lowercase();
        if is_break && !spaced.ends_with(' ') {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase().filter(|_| letter.is_alphanumeric()));
        last = letter;
    }
    spaced
}
