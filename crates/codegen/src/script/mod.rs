//! What the XState module and SCXML share: one reader of guards in JavaScript, and the values that it is given.

use model::machine::Transition;
use model::{CompiledMachine, Part};
use serde::Serialize;
use serde_json::json;

use crate::rego::syntax;

/// Defines `createGuards`.
pub const GUARDS: &str = include_str!("guards.js");

/// Something that a format has no way to say.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{part}: {format} cannot express it, because {cause}")]
pub struct Inexpressible {
    pub format: &'static str,
    pub part: Part,
    pub cause: &'static str,
}

/// Fails on the first state id or event for which `state` or `event` has a cause.
pub fn check_names(
    machine: &CompiledMachine,
    format: &'static str,
    state: impl Fn(&str) -> Option<&'static str>,
    event: impl Fn(&str) -> Option<&'static str>,
) -> Result<(), Inexpressible> {
    let states = machine.states.iter().filter_map(|found| Some((state(&found.id)?, Part::State(found.id.clone()))));
    let transitions = machine.transitions.iter().map(|found| &found.source);
    let events = transitions.filter_map(|found| Some((event(&found.event)?, Part::Transition(found.id.clone()))));
    states.chain(events).next().map_or(Ok(()), |(cause, part)| Err(Inexpressible { format, part, cause }))
}

/// The call that makes the reader for this machine's guards. Lists go as pairs, since a name may be `__proto__`.
pub fn guards(machine: &CompiledMachine) -> String {
    let fields: Vec<_> = machine.vocabulary.fields().skip(1).map(|(_, field)| &field.source).collect();
    let lists: Vec<_> = machine.source.lists.iter().collect();
    format!("createGuards({}, {})", literal(&fields), literal(&lists))
}

/// What the reader needs to know of a transition.
pub fn question(transition: &Transition) -> serde_json::Value {
    let mut question = json!({"event": transition.event});
    if transition.human {
        question["human"] = true.into();
    }
    if transition.is_guarded() {
        question["when"] = json!(transition.when);
    }
    question
}

pub fn literal(value: &impl Serialize) -> String {
    syntax::json(&json!(value))
}
