//! Which fields of a policy an advisory is about, and which of their values.

use std::collections::BTreeSet;

use findings::{Advisories, Advisory, Matcher, Pattern};
use model::{CompiledField, CompiledPolicy, Expr, FieldId, Number, Op, Origin, Predicate, Scalar, Test, json};
use serde_json::Value;

use crate::policy_encoding::deciding;

pub struct Probe<'a> {
    pub entry: &'a Advisory,
    pub field: FieldId,
    /// Holds for the values that the entry is about.
    pub test: Test,
    pub condition: Expr,
}

/// The probes of the enabled advisories, in the order of the entries.
pub fn probes<'a>(advisories: &'a Advisories, policy: &CompiledPolicy) -> Vec<Probe<'a>> {
    let probes = advisories.enabled().flat_map(|entry| {
        let fields = policy.vocabulary.fields().skip(1).filter(|(_, field)| is_about(&entry.matches, field));
        // No rule can test the field of an item.
        let fields = fields.filter(|(id, _)| !matches!(policy.vocabulary.origin(*id), Origin::Item(_)));
        fields.filter_map(move |(field, _)| {
            let test = pattern_test(&entry.matches.pattern, policy, field)?;
            Some(Probe { entry, field, condition: policy.vocabulary.compile_test(&test).ok()?, test })
        })
    });
    probes.collect()
}

pub fn is_about(matcher: &Matcher, field: &CompiledField) -> bool {
    let Matcher { fields, unless, types, .. } = matcher;
    let has_any = |words| has_word(field.path(), words) || has_word(field.source.label(), words);
    has_any(fields) && !has_any(unless) && (types.is_empty() || types.contains(&field.kind()))
}

/// The test for the values that `pattern` is about. It fails to compile if the pattern does not suit the field's type.
fn pattern_test(pattern: &Pattern, policy: &CompiledPolicy, id: FieldId) -> Option<Test> {
    let field = &policy.vocabulary[id];
    let path = field.path();
    match pattern {
        Pattern::Depends => Some(Test { field: path.into(), op: Op::IsPresent, operand: None }),
        Pattern::Below { limit } => Some(Test::new(path, Op::LessThan, json::number(*limit))),
        Pattern::Above { limit } => Some(Test::new(path, Op::MoreThan, json::number(*limit))),
        Pattern::Unlimited => Some(Test::new(path, Op::AtLeast, json::number(Number::BOUND - 1.0))),
        Pattern::Highest => Some(Test::new(path, Op::AtLeast, json::number(field.max?))),
        Pattern::Value { words } => {
            let named = named(policy, id);
            let values: Vec<_> = named.into_iter().filter(|value| has_word(value, words)).map(Value::from).collect();
            let op = if Op::HasAny.applies_to(field.kind()) { Op::HasAny } else { Op::OneOf };
            (!values.is_empty()).then(|| Test::new(path, op, values))
        }
        Pattern::Otherwise => None,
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
    let mut spaced = String::from(" ");
    let mut last = ' ';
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
