//! The properties of policies, fields and requests, in words.

use serde_json::Value;

use super::{Mark, Pair, RuleChange, pairs};
use crate::{Field, FieldType, Policy, Request, sentence};

/// A property's name, and its value on each side that has one.
pub type Setting = (&'static str, Pair<String>);

pub(super) fn policy_settings(policy: Pair<&Policy>, rules: &[RuleChange]) -> Vec<Setting> {
    let instant = |text: &Option<String>| Some(sentence::value(&text.as_deref()?.into(), FieldType::Datetime));
    let priority = |policy: &Policy| match policy.priority {
        Policy::MANDATORY => format!("{} (mandatory)", policy.priority),
        priority => priority.to_string(),
    };
    let renamed = rules.iter().filter(|change| change.rule.as_ref().map(|rule| &rule.id).mark() == Mark::Edited);
    let renamed = Some(renamed.count()).filter(|count| *count > 0);
    let renamed = renamed.map(|count| format!("new for {}", sentence::counted(count, "rule")));
    differing([
        ("Name", policy.and_then(|policy| policy.name.clone())),
        ("Description", policy.and_then(|policy| policy.description.clone())),
        ("Priority", policy.map(priority)),
        ("Valid from", policy.and_then(|policy| instant(&policy.valid_from))),
        ("Valid until", policy.and_then(|policy| instant(&policy.valid_until))),
        ("Rate limits", policy.and_then(Policy::limits_in_words)),
        ("Rule ids", Pair { before: None, after: renamed }),
    ])
}

/// The properties in which the sides differ. For a field with one side, those are all that it has.
pub fn field_settings(field: Pair<&Field>) -> Vec<Setting> {
    let texts = |texts: &[String]| sentence::value(&Value::from(texts), FieldType::Text);
    let bound = |bound: &Option<serde_json::Number>| bound.as_ref()?.as_f64().map(sentence::number);
    differing([
        ("Label", field.and_then(|field| field.label.clone())),
        ("Type", field.map(|field| field.kind.label().into())),
        ("Values", field.and_then(|field| field.values.as_deref().map(texts))),
        ("Suggestions", field.and_then(|field| (!field.suggestions.is_empty()).then(|| texts(&field.suggestions)))),
        ("Letter case", field.and_then(|field| field.ignore_case.then(|| "ignored".into()))),
        ("Lowest", field.and_then(|field| bound(&field.min))),
        ("Highest", field.and_then(|field| bound(&field.max))),
        ("When missing", field.and_then(|field| Some(sentence::value(field.if_missing.as_ref()?, field.kind)))),
    ])
}

/// Every single value of a request, under the label of its field or else its path.
pub fn request_values(request: Pair<&Request>, fields: &[Field]) -> Vec<(String, Pair<String>)> {
    let sides = request.map(|request| request.iter().flat_map(|(key, value)| leaves(key.clone(), value)).collect());
    let [before, after]: [Vec<_>; 2] = [sides.before, sides.after].map(Option::unwrap_or_default);
    let said = |leaf: Pair<(String, &Value)>| {
        let (path, _) = leaf.as_ref().latest()?;
        let kind = Field::find(fields, path).map_or(FieldType::Text, |field| field.kind);
        Some((sentence::label(path, fields), leaf.as_ref().map(|(_, value)| sentence::value(value, kind))))
    };
    pairs(&before, &after, &[&|(path, _)| Some(path.clone())]).into_iter().filter_map(said).collect()
}

fn leaves(path: String, value: &Value) -> Vec<(String, &Value)> {
    match value {
        Value::Object(inner) => inner.iter().flat_map(|(key, value)| leaves(format!("{path}.{key}"), value)).collect(),
        Value::Array(items) if items.iter().any(Value::is_object) => {
            items.iter().zip(1..).flat_map(|(item, number)| leaves(format!("{path} {number}"), item)).collect()
        }
        _ => vec![(path, value)],
    }
}

fn differing(settings: impl IntoIterator<Item = Setting>) -> Vec<Setting> {
    settings.into_iter().filter(|(_, value)| value.mark() != Mark::Same).collect()
}
