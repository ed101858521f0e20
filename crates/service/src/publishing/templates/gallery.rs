//! Loading the examples, with what people read in them translated.

use std::collections::HashMap;
use std::mem;

use messages::Language;
use model::Document;
use model::sentence::default_label;
use serde_json::Value;
use wire::Result;

use super::texts::template_texts;
use crate::error::fault;

macro_rules! examples {
    ($($name:literal),*) => { &[$(include_bytes!(concat!("../../../../../examples/", $name, ".json"))),*] };
}

const EXAMPLES: &[&[u8]] = examples![
    "transfer-limits",
    "vip-first-deposit",
    "refunds",
    "consumer-loans",
    "airline-bookings",
    "ticket-routing",
    "agent-tool-guard",
    "guardian-confirmation",
    "withdrawal-limit",
    "vip-withdrawal-limit",
    "privacy",
    "intent-routing",
    "echo",
    "action-catalog",
    "refund-machine",
    "support-dialogue",
    "agent-task"
];

/// The keys under which a document has text for people, or the name of a list.
const TEXT_KEYS: [&str; 6] = ["name", "description", "label", "title", "message", "list"];
/// The keys under which it has values for programs, whose own keys mean nothing here.
const DATA_KEYS: [&str; 5] = ["input", "data", "outputs", "value", "enum"];

pub fn templates(language: Language) -> Result<Vec<Document>> {
    let translations = translations(language);
    let load = |example: &&[u8]| {
        let mut document = serde_json::from_slice(example).map_err(fault)?;
        if language != Language::English {
            write_default_labels(&mut document);
        }
        visit_texts(&mut document, &mut |text| {
            if let Some(translated) = translations.get(text) {
                text.clone_from(translated);
            }
        });
        Document::from_json(document.to_string().as_bytes()).map_err(fault)
    };
    EXAMPLES.iter().map(load).collect()
}

/// From the English in the examples' files.
fn translations(language: Language) -> HashMap<String, String> {
    template_texts().into_iter().map(|text| (text.render(Language::English), text.render(language))).collect()
}

/// A people-only transition without a name, or a parameter without a title, is labelled from its English identifier.
/// Writing those labels into the document lets them be translated.
fn write_default_labels(document: &mut Value) {
    let transitions = document.get_mut("transitions").and_then(Value::as_array_mut).into_iter().flatten();
    for transition in transitions.filter(|transition| transition["human"] == true && transition["name"].is_null()) {
        transition["name"] = transition["event"].as_str().map(default_label).into();
    }
    let actions = document.get_mut("actions").and_then(Value::as_array_mut).into_iter().flatten();
    let parameters = actions.filter_map(|action| action.pointer_mut("/parameters/properties")?.as_object_mut());
    for (name, parameter) in parameters.flatten().filter(|(_, parameter)| parameter["title"].is_null()) {
        parameter["title"] = default_label(name).into();
    }
}

fn visit_texts(value: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| visit_texts(item, visit)),
        Value::Object(entries) => {
            for (key, value) in entries.iter_mut().filter(|(key, _)| !DATA_KEYS.contains(&key.as_str())) {
                match value {
                    Value::String(text) if TEXT_KEYS.contains(&key.as_str()) => visit(text),
                    // The texts that a table's row sets are reasons.
                    Value::Object(set) if key == "set" => {
                        for term in set.values_mut() {
                            if let Value::String(reason) = term {
                                visit(reason);
                            }
                        }
                    }
                    Value::Object(lists) if key == "lists" => {
                        for (mut name, entries) in mem::take(lists) {
                            visit(&mut name);
                            lists.insert(name, entries);
                        }
                    }
                    other => visit_texts(other, visit),
                }
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::live::CompiledDocument;

    #[test]
    fn the_texts_of_the_examples_are_exactly_those_that_are_translated() {
        let mut texts = BTreeSet::new();
        for example in EXAMPLES {
            let mut document = serde_json::from_slice(example).unwrap();
            write_default_labels(&mut document);
            visit_texts(&mut document, &mut |text| _ = texts.insert(text.clone()));
        }
        let translated = BTreeSet::from_iter(translations(Language::Chinese).into_keys());
        assert_eq!(Vec::from_iter(texts.symmetric_difference(&translated)), Vec::<&String>::new());
    }

    #[test]
    fn a_translated_template_is_valid_and_decides_its_tests_as_the_original_does() {
        let outcomes = |document: &Document| {
            let policy = CompiledDocument::of(Some(document)).unwrap().policy?;
            let clock = model::Clock::RequestOr(jiff::Timestamp::UNIX_EPOCH);
            let decide = |test: &model::TestCase| policy.decide(&test.input, clock).map(|it| (it.decision, it.rule_id));
            Some(Vec::from_iter(policy.source.tests.iter().map(|test| decide(test))))
        };
        let originals = templates(Language::English).unwrap();
        for (original, translated) in originals.iter().zip(templates(Language::Chinese).unwrap()) {
            assert_ne!(*original, translated);
            assert_eq!(outcomes(original), outcomes(&translated), "{}", original.key());
        }
    }
}
