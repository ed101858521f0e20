//! A conflict in words: which part it is, and what each side made of it.

use std::collections::HashSet;

use messages::{Message, count, msg};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::sides::PathStep;
use crate::meaning::catalog::{Action, Property, Risk};
use crate::meaning::machine::{SavedRun, State, Transition};
use crate::meaning::{Document, Field, FieldType, Machine, Outcome, RateLimit, Row, Settings, Table, TestCase};
use crate::sentence;

/// The most entries of a long list or order that are spelt out.
const SHOWN: usize = 12;

pub(super) struct Wording {
    /// Those of all sides, since a conflict may be about one that a side has removed.
    fields: Vec<Field>,
    /// With the fields and the states of all sides.
    machine: Option<Machine>,
}

impl Wording {
    pub(super) fn new<'a>(sides: impl Iterator<Item = &'a Document> + Clone) -> Self {
        let mut seen = HashSet::new();
        let fields = sides.clone().flat_map(Document::fields).filter(|field| seen.insert(&field.path));
        let fields: Vec<_> = fields.cloned().collect();
        let machines = sides.filter_map(Document::as_machine);
        let machine = machines.clone().next().map(|first| Machine {
            fields: fields.clone(),
            states: machines.flat_map(|machine| &machine.states).cloned().collect(),
            ..Machine::new(first.key.clone())
        });
        Self { fields, machine }
    }

    pub(super) fn conflict(&self, path: &[PathStep], mine: Option<&Value>, theirs: Option<&Value>) -> [Message; 3] {
        [self.part(path), self.side(path, mine), self.side(path, theirs)]
    }

    pub(super) fn order(&self, path: &[PathStep], mine: &[&Value], theirs: &[&Value]) -> [Message; 3] {
        let key = keys(path).next_back().unwrap_or_default();
        let said = |items: &[&Value]| {
            let name = |item: &&Value| item["name"].as_str().map_or_else(|| self.item(key, item), Message::verbatim);
            Message::lines(first_few(items.iter().map(name)))
        };
        let part = match (key, table(path)) {
            (_, Some(table)) => msg!("merge-row-order", table = self.title("tables", 0, table)),
            ("rules", _) => msg!("merge-rule-order"),
            _ => msg!("merge-arrow-order"),
        };
        [part, said(mine), said(theirs)]
    }

    pub(super) fn state_in_use(&self, state: &State, arrows: &[Transition]) -> Message {
        let arrows =
            self.machine.iter().flat_map(|all| arrows.iter().map(|one| sentence::machine::transition(one, all)));
        Message::lines(first_few(self.machine.iter().map(|all| sentence::machine::state(state, all)).chain(arrows)))
    }

    fn part(&self, path: &[PathStep]) -> Message {
        let mut names = Vec::new();
        let mut steps = path.iter().peekable();
        while let Some(step) = steps.next() {
            let PathStep::Key(key) = step else { continue };
            let holds_names =
                matches!(key.as_str(), "lists" | "outputs" | "properties" | "formulas" | "message_values");
            let holds_paths = key == "set" || key == "otherwise" && table(path).is_some();
            names.extend(
                match steps.next_if(|next| holds_names || holds_paths || matches!(next, PathStep::Item(..))) {
                    Some(PathStep::Item(number, _)) if key == "rules" && table(path).is_some() => {
                        Some(msg!("block-row", number = *number))
                    }
                    Some(PathStep::Key(field)) if holds_paths => Some(sentence::label(field, &self.fields)),
                    Some(PathStep::Item(_, item))
                        if key == "fields" && read(item).is_some_and(|it: Field| it.is_inline()) =>
                    {
                        read(item).as_ref().map(sentence::field_label)
                    }
                    Some(PathStep::Item(number, item)) => Some(self.title(key, *number, item)),
                    Some(PathStep::Key(name)) => Some(named(noun(key), Some(name))),
                    None if steps.peek().is_some() && matches!(key.as_str(), "then" | "parameters") => None,
                    None => Some(noun(key)),
                },
            );
        }
        names.into_iter().reduce(sentence::labelled).unwrap_or_default().capitalized()
    }

    fn title(&self, key: &str, number: usize, item: &Value) -> Message {
        let name = ["name", "label", "action", "param", "path", "id"].iter().find_map(|key| item[*key].as_str());
        match (key, read::<Transition>(item).zip(self.machine.as_ref())) {
            (_, Some((arrow, machine))) => msg!("merge-arrow", arrow = sentence::machine::arrow(&arrow, machine)),
            ("rules", _) => {
                read(item).map_or_else(|| msg!("part-rule", number = number), |rule| sentence::rule_name(&rule, number))
            }
            ("guarantees" | "limits" | "accepted_warnings", _) => {
                named(msg!("merge-numbered", noun = noun(key), number = number), item["name"].as_str())
            }
            _ => named(noun(key), name),
        }
    }

    fn side(&self, path: &[PathStep], value: Option<&Value>) -> Message {
        let mut keys = keys(path).rev();
        let key = keys.next().unwrap_or_default();
        let outer = keys.next().unwrap_or_default();
        match (value, path.last()) {
            (None, _) if key == "roles" => msg!("roles-anybody").capitalized(),
            (None, _) => msg!("merge-removed"),
            (Some(item), Some(PathStep::Item(..))) => {
                let name = item["name"].as_str().filter(|_| matches!(key, "rules" | "guarantees" | "transitions"));
                let lines = name.map(Message::verbatim).into_iter().chain([self.item(key, item)]);
                Message::lines(lines.chain(item["description"].as_str().map(Message::verbatim)))
            }
            (Some(value), _) => match outer {
                "lists" | "outputs" => plain(value),
                "formulas" | "message_values" | "set" => self.term(value),
                "otherwise" if table(path).is_some() => self.term(value),
                "properties" => parameter(value).unwrap_or_else(|| plain(value)),
                _ => self.property(key, value).unwrap_or_else(|| plain(value)),
            },
        }
    }

    /// An item of the array at `key`.
    fn item(&self, key: &str, item: &Value) -> Message {
        let fields = &self.fields;
        let said = match (key, &self.machine) {
            ("rules", _) if item.get("then").is_none() => read(item).map(|row| self.row(&row)),
            ("rules", _) => read(item).map(|rule| sentence::rule_with_message(&rule, fields)),
            ("tables", _) => read(item).map(|table: Table| {
                let rows = table.rules.iter().map(|row| self.row(row));
                let otherwise = (!table.otherwise.is_empty())
                    .then(|| sentence::labelled(noun("otherwise"), self.settings(&table.otherwise)));
                Message::lines(first_few(table.name.iter().map(Message::verbatim).chain(otherwise).chain(rows)))
            }),
            ("limits", _) => read(item).map(|limit: RateLimit| limit.sentence(fields).capitalized()),
            ("accepted_warnings", _) => item["reason"].as_str().map(Message::verbatim),
            ("guarantees", None) => read(item).map(|found| sentence::guarantee(&found, fields)),
            ("guarantees", Some(all)) => read(item).map(|found| sentence::machine::guarantee(&found, all)),
            ("transitions", Some(all)) => read(item).map(|found| sentence::machine::transition(&found, all)),
            ("states", Some(all)) => read(item).map(|state| sentence::machine::state(&state, all)),
            ("ties", Some(all)) => read(item).map(|tie| sentence::machine::tie(Some(&tie), all)),
            ("tests", None) => read(item).map(|test: TestCase| {
                msg!("merge-test", request = sentence::request(&test.input, fields), outcome = test.expect.label())
            }),
            ("tests", Some(_)) => read::<SavedRun>(item).and_then(|_| self.property("steps", &item["steps"])),
            ("fields", _) => read(item).map(|field| Message::lines(sentence::describe_field(&field, fields))),
            ("actions", None) => read(item).map(|action| self.action(&action)),
            _ => None,
        };
        said.unwrap_or_else(|| plain(item))
    }

    fn term(&self, value: &Value) -> Message {
        read(value).map_or_else(|| plain(value), |term| sentence::term(&term, &self.fields))
    }

    fn row(&self, row: &Row) -> Message {
        let when = sentence::condition(&row.when, &self.fields);
        msg!("merge-row", condition = when, results = self.settings(&row.set))
    }

    fn settings(&self, settings: &Settings) -> Message {
        let said = |(path, term): (&String, _)| {
            sentence::labelled(sentence::label(path, &self.fields), sentence::term(term, &self.fields))
        };
        Message::clauses(settings.iter().map(said))
    }

    fn action(&self, action: &Action) -> Message {
        let Action { id, parameters, preconditions, risk_level, .. } = action;
        let head = Message::lines([
            msg!("action-summary", action = id, risk = risk_level.label(), roles = action.who()),
            msg!("merge-preconditions", condition = sentence::condition(preconditions, &self.fields)),
        ]);
        let takes = parameters.properties.iter().map(|(name, property)| {
            sentence::labelled(name, with_description(property, parameters.required.contains(name)))
        });
        Message::lines(first_few(std::iter::once(head).chain(takes)))
    }

    /// The value of `key`, if it has more fitting words than [`plain`] has.
    fn property(&self, key: &str, value: &Value) -> Option<Message> {
        let state = |id: &Value| Some(self.machine.as_ref()?.state_name(id.as_str()?));
        Some(match key {
            "when" | "scope" | "preconditions" => sentence::condition(&read(value)?, &self.fields).capitalized(),
            "formula" => self.term(value),
            "outcome" | "expect" => read::<Outcome>(value)?.label(),
            "never" => Message::or(read::<Vec<Outcome>>(value)?.into_iter().map(Outcome::label)),
            "otherwise" if value.is_null() => msg!("merge-abstain"),
            "otherwise" => sentence::then_with_message(&read(value)?, &self.fields),
            "input" => sentence::request(&read(value)?, &self.fields),
            "valid_from" | "valid_until" => sentence::value(value, FieldType::Datetime),
            "risk_level" => read::<Risk>(value)?.label(),
            "op" => sentence::machine::comparison(read(value)?),
            "seconds" => sentence::machine::duration(read(value)?),
            "timeout" => sentence::machine::timeout(&read(value)?).capitalized(),
            "initial" | "from" | "to" | "state" | "never_straight_from" => state(value)?,
            "steps" => {
                let step = |step: &Value| {
                    Some(msg!("test-step", event = step["send"]["event"].as_str()?, state = state(&step["expect"])?))
                };
                Message::lines(first_few(value.as_array()?.iter().filter_map(step)))
            }
            _ => return None,
        })
    }
}

fn keys(path: &[PathStep]) -> impl DoubleEndedIterator<Item = &str> {
    path.iter().filter_map(|step| match step {
        PathStep::Key(key) => Some(key.as_str()),
        PathStep::Item(..) => None,
    })
}

/// The table inside which `path` lies.
fn table(path: &[PathStep]) -> Option<&Value> {
    match path {
        [PathStep::Key(key), PathStep::Item(_, table), _, ..] if key == "tables" => Some(table),
        _ => None,
    }
}

fn read<T: DeserializeOwned>(value: &Value) -> Option<T> {
    T::deserialize(value).ok()
}

/// What people call the value at `key`, or one of its items. A key without a name of its own is shown as words.
fn noun(key: &str) -> Message {
    msg!("merge-noun", key = key, words = key.replace('_', " "))
}

fn named(noun: Message, name: Option<&str>) -> Message {
    match name {
        Some(name) => msg!("merge-named", noun = noun, name = name),
        None => noun,
    }
}

fn parameter(value: &Value) -> Option<Message> {
    let mut property = value.clone();
    let required = property.as_object_mut()?.remove("required").is_some();
    Some(with_description(&read(&property)?, required).capitalized())
}

fn with_description(property: &Property, required: bool) -> Message {
    let said = property.describe(required);
    match &property.description {
        Some(description) => sentence::with_note(said, description),
        None => said,
    }
}

fn plain(value: &Value) -> Message {
    match value {
        Value::String(text) if !text.is_empty() => Message::verbatim(text),
        Value::Array(items) if !items.is_empty() => Message::clauses(first_few(items.iter().map(plain))),
        Value::Object(entries) => {
            Message::list(first_few(entries.iter().map(|(key, value)| sentence::labelled(noun(key), plain(value)))))
        }
        other => sentence::value(other, FieldType::Text),
    }
}

/// The first [`SHOWN`] of `items`, and then how many more there are.
fn first_few(mut items: impl Iterator<Item = Message>) -> Vec<Message> {
    let mut shown: Vec<_> = items.by_ref().take(SHOWN).collect();
    let more = items.count();
    shown.extend((more > 0).then(|| msg!("and-more", count = count(more))));
    shown
}
