//! The fields that a sample request suggests, for an author to confirm.

use std::collections::BTreeMap;

use messages::{Message, msg};
use serde_json::Value;

use crate::meaning::request::{ACTION_NAME, CANDIDATES, RequestError, STEPS};
use crate::meaning::text::split_words;
use crate::meaning::{
    CompiledField, Decision, Field, FieldType, NOW, Reading, Request, parse_date, parse_instant, request,
};
use crate::sentence;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    /// In the order of their paths.
    pub found: Vec<Found>,
    /// The paths of values that no field can read, each with the cause.
    pub left_out: BTreeMap<String, Message>,
    /// While it is being read, what all the items at each path hold.
    items: BTreeMap<String, Sample>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub field: Field,
    /// A heading for the palette.
    pub group: Option<String>,
    pub example: Value,
}

impl Sample {
    /// Candidates and plan steps are read as the actions that they will be decided as. Of the sample's values only
    /// the names of actions become part of a field, since the others may be a real person's.
    pub fn read(text: &str) -> Result<Self, RequestError> {
        let request = request::parse(text.trim_start_matches('\u{feff}').as_bytes())?;
        let mut sample = Self::default();
        let mut actions = Vec::new();
        request::answer_with(&request, |single| {
            actions.push(single.clone());
            Decision::unreadable(Vec::new())
        });
        if actions.is_empty() {
            for key in [CANDIDATES, STEPS].into_iter().filter(|key| request::get(&request, key).is_some()) {
                sample.left_out.insert(key.into(), msg!("sample-mixed-actions"));
            }
            actions.push(request);
        }
        for mut single in actions {
            single.retain(|key, _| ![NOW, CANDIDATES, STEPS].contains(&key.as_str()));
            sample.visit(&single, "");
        }
        Ok(sample.finished())
    }

    fn finished(mut self) -> Self {
        self.found.sort_by(|a, b| a.field.path.cmp(&b.field.path));
        for (path, items) in std::mem::take(&mut self.items) {
            let Some(found) = self.found.iter_mut().find(|found| found.field.path == path) else { continue };
            // An empty array may have been seen first.
            if matches!(found.field.kind, FieldType::List | FieldType::Items) {
                let items = items.finished();
                found.field.kind = FieldType::Items;
                found.field.fields = items.found.into_iter().map(|found| found.field).collect();
                self.left_out
                    .extend(items.left_out.into_iter().map(|(inner, cause)| (format!("{path}.{inner}"), cause)));
            }
        }
        self.left_out.retain(|path, _| self.found.iter().all(|found| found.field.path != *path));
        self.tell_labels_apart();
        self
    }

    fn visit(&mut self, entries: &Request, prefix: &str) {
        for (key, value) in entries {
            let path = format!("{prefix}{key}");
            let kind = match value {
                _ if key.is_empty() || key.contains('.') => Err(msg!("sample-bad-name")),
                Value::Object(inner) => {
                    self.visit(inner, &format!("{path}."));
                    continue;
                }
                Value::Array(items) if !items.is_empty() && items.iter().all(Value::is_object) => {
                    let inner = self.items.entry(path.clone()).or_default();
                    items.iter().filter_map(Value::as_object).for_each(|item| inner.visit(item, ""));
                    self.add(Field::new(path, FieldType::Items), value);
                    continue;
                }
                Value::Null => Err(msg!("sample-null")),
                Value::Bool(_) => Ok(FieldType::Boolean),
                // Never a whole number: an amount of 500 today may be 499.99 tomorrow.
                Value::Number(_) => Ok(FieldType::Number),
                Value::String(text) if parse_date(text).is_some() => Ok(FieldType::Date),
                Value::String(text) if parse_instant(text).is_some() => Ok(FieldType::Datetime),
                Value::String(_) => Ok(FieldType::Text),
                Value::Array(_) => Ok(FieldType::List),
            };
            match kind.map(|kind| Field::new(&path, kind)) {
                Ok(field) if reads(&field, value) => self.add(field, value),
                Ok(_) if value.is_array() => _ = self.left_out.insert(path, msg!("sample-bad-list")),
                Ok(_) => _ = self.left_out.insert(path, msg!("sample-long-number")),
                Err(cause) => _ = self.left_out.insert(path, cause),
            }
        }
    }

    fn add(&mut self, mut field: Field, example: &Value) {
        let index = self.found.iter().position(|found| found.field.path == field.path).unwrap_or_else(|| {
            field.label = Some(label(&field.path, 1));
            let group = field.path.split_once('.').map(|(first, _)| label(first, 1));
            self.found.push(Found { field, group, example: example.clone() });
            self.found.len() - 1
        });
        let Field { path, suggestions, kind, .. } = &mut self.found[index].field;
        if let (ACTION_NAME, FieldType::Text, Value::String(name)) = (path.as_str(), kind, example)
            && !suggestions.contains(name)
        {
            suggestions.push(name.clone());
        }
    }

    fn tell_labels_apart(&mut self) {
        let mut uses = BTreeMap::<_, usize>::new();
        self.found.iter().for_each(|found| *uses.entry(found.field.label.clone()).or_default() += 1);
        for Found { field, .. } in self.found.iter_mut().filter(|found| uses[&found.field.label] > 1) {
            field.label = Some(label(&field.path, 2));
        }
    }
}

/// Whether `field` is valid and finds `value` readable.
pub fn reads(field: &Field, value: &Value) -> bool {
    CompiledField::new(field).is_ok_and(|field| field.read_value(value) != Reading::Unreadable)
}

/// `known`, with those fields of its items that only a sample has shown.
pub fn with_more_item_fields(known: &Field, found: &Field) -> Field {
    let mut extended = known.clone();
    for inner in found.fields.iter().filter(|_| known.kind == FieldType::Items) {
        match extended.fields.iter_mut().find(|ours| ours.path == inner.path) {
            Some(ours) => *ours = with_more_item_fields(ours, inner),
            None => extended.fields.push(inner.clone()),
        }
    }
    extended
}

/// The last `names` of a path as words: "Is new" for `user.isNew` or `user.is_new`.
fn label(path: &str, names: usize) -> String {
    let start = path.rmatch_indices('.').nth(names - 1).map_or(0, |(dot, _)| dot);
    let words = split_words(&path[start..]).join(" ");
    if words.is_empty() { path.into() } else { sentence::capitalised(&words) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<String> {
        let said = |Found { field, .. }: Found| {
            format!("{} {} {} {}", field.path, field.kind.name(), field.label(), field.suggestions.join("+"))
        };
        Sample::read(text).unwrap().found.into_iter().map(said).map(|said| said.trim().to_owned()).collect()
    }

    #[test]
    fn types_and_labels_follow_from_values_and_paths() {
        let sample = r#"{"now": "2026-03-31T09:00:00Z", "payee": {"id": "007"}, "first_amount": 500,
            "user": {"id": "u1", "isNew": true, "born": "2001-02-28", "seen": "2026-03-31T09:00:00Z", "标签": []}}"#;
        let expected = [
            "first_amount number First amount",
            "payee.id text Payee id",
            "user.born date Born",
            "user.id text User id",
            "user.isNew boolean Is new",
            "user.seen datetime Seen",
            "user.标签 list 标签",
        ];
        assert_eq!(found(sample), expected);
    }

    #[test]
    fn plan_steps_give_the_fields_of_their_actions() {
        let plan = r#"{"plan_steps": [{"tool": "look", "params": {"amount": null}},
            {"tool": "refund", "params": {"amount": 5}}, {"tool": "look", "params": {}}]}"#;
        assert_eq!(found(plan), ["action.name text Name look+refund", "action.params.amount number Amount"]);
        assert!(Sample::read(plan).unwrap().left_out.is_empty());
    }

    #[test]
    fn arrays_of_objects_give_items_with_the_fields_of_all_of_them() {
        let text = r#"{"lines": [{"price": null, "gift": null, "parts": []}, {"price": 5, "parts": [{"sku": "a"}]}]}"#;
        let sample = Sample::read(text).unwrap();
        let fields = Field::flattened(&[sample.found[0].field.clone()]);
        let kinds = Vec::from_iter(fields.iter().map(|field| format!("{} {}", field.path, field.kind.name())));
        assert_eq!(kinds, ["lines items", "lines.parts items", "lines.parts.sku text", "lines.price number"]);
        assert_eq!(Vec::from_iter(sample.left_out.keys()), ["lines.gift"]);
    }

    #[test]
    fn what_no_field_can_read_is_named() {
        let text = r#"{"a.b": 1, "card": 4111111111111111111, "items": [{"x": 1}, 2], "note": null, "plan_steps": []}"#;
        let sample = Sample::read(text).unwrap();
        assert_eq!(sample.found, []);
        assert_eq!(sample.left_out.keys().collect::<Vec<_>>(), ["a.b", "card", "items", "note", "plan_steps"]);
    }
}
