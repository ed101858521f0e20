//! What was added to a machine's document, removed from it or changed in it. Where a box stands is no part of that.

use std::collections::{HashMap, HashSet};

use model::machine::{State, sentence as words};
use model::sentence::counted;
use model::{Field, Machine, Part};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PartChange {
    pub part: Part,
    pub kind: Alteration,
    /// The part in words, on each side that has it.
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Alteration {
    Added,
    Removed,
    Changed,
}

/// A part, its words, and the content by which it is compared.
struct Entry(Part, String, Value);

/// In the order of the new document, and then what only the old one has.
pub fn changes(old: Option<&Machine>, new: Option<&Machine>) -> Vec<PartChange> {
    let [before, after] =
        [(old, new), (new, old)].map(|(side, other)| side.map_or(Vec::new(), |it| entries(it, other)));
    let mut unmatched: HashMap<_, _> = before.iter().map(|entry| (&entry.0, entry)).collect();
    let mut changes = Vec::new();
    for Entry(part, said, content) in after {
        let (kind, before) = match unmatched.remove(&part) {
            Some(Entry(_, _, old)) if *old == content => continue,
            Some(Entry(_, old, _)) => (Alteration::Changed, Some(old.clone())),
            None => (Alteration::Added, None),
        };
        changes.push(PartChange { part, kind, before, after: Some(said) });
    }
    let removed = before.iter().filter(|entry| unmatched.contains_key(&entry.0)).map(|Entry(part, said, _)| {
        PartChange { part: part.clone(), kind: Alteration::Removed, before: Some(said.clone()), after: None }
    });
    changes.into_iter().chain(removed).collect()
}

fn entries(machine: &Machine, other: Option<&Machine>) -> Vec<Entry> {
    let key = |key: &str| Part::Key(key.into());
    let title = [Some(machine.name()), machine.description.as_deref()].into_iter().flatten().collect::<Vec<_>>();
    let mut entries = vec![
        Entry(key("name"), title.join(": "), json!(title)),
        Entry(key("initial"), format!("Starts in {}", machine.state_name(&machine.initial)), json!(machine.initial)),
    ];
    entries.extend(machine.states.iter().map(|state| {
        Entry(Part::State(state.id.clone()), words::state(state), json!(State { position: None, ..state.clone() }))
    }));
    entries.extend(machine.transitions.iter().map(|transition| {
        Entry(Part::Transition(transition.id.clone()), words::transition(transition, machine), json!(transition))
    }));
    entries.extend(other.into_iter().flat_map(|other| orders(machine, other)));
    entries
        .extend(machine.fields.iter().map(|found| Entry(Part::Field(found.path.clone()), field(found), json!(found))));
    entries.extend(machine.lists.iter().map(|(name, list)| {
        Entry(key(&format!("lists.{name}")), format!("List {name}: {}", counted(list.len(), "entry")), json!(list))
    }));
    entries.extend(machine.guarantees.iter().map(|guarantee| {
        Entry(Part::Guarantee(guarantee.id.clone()), words::guarantee(guarantee, machine), json!(guarantee))
    }));
    entries.extend(machine.tests.iter().map(|test| {
        let said = format!("{}: {}", test.name, counted(test.steps.len(), "step"));
        Entry(Part::Test(test.name.clone()), said, json!(test))
    }));
    entries
}

/// For each event, the order of the transitions that have it on both sides.
fn orders(machine: &Machine, other: &Machine) -> Vec<Entry> {
    let shared: HashSet<_> = other.transitions.iter().map(|transition| (&transition.event, &transition.id)).collect();
    let mut kept: Vec<_> = machine.transitions.iter().filter(|it| shared.contains(&(&it.event, &it.id))).collect();
    kept.sort_by_key(|transition| &transition.event);
    let each = kept.chunk_by(|one, next| one.event == next.event).map(|rivals| {
        let arrows: Vec<_> = rivals.iter().map(|transition| words::arrow(transition, machine)).collect();
        let ids = rivals.iter().map(|transition| transition.id.as_str()).collect();
        Entry(Part::Key(format!("order of {}", rivals[0].event)), format!("Tries {}", arrows.join(", then ")), ids)
    });
    each.collect()
}

/// "Confidence (number, max 1, min 0)".
fn field(field: &Field) -> String {
    let declaration = json!(field);
    let options = declaration.as_object().into_iter().flatten();
    let options = options.filter(|(option, _)| !["path", "label", "type"].contains(&option.as_str()));
    let options: String = options.map(|(option, value)| format!(", {} {value}", option.replace('_', " "))).collect();
    format!("{} ({}{options})", field.label(), field.kind.name())
}
