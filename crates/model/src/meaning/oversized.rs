//! Size limits on ids, messages and outputs.
//!
//! They are checked apart from compiling, so that a version stored before a limit existed keeps deciding.

use messages::{Message, count, msg};
use serde_json::{Map, Value};

use super::text::clipped;
use super::{Document, Field, Invalid, Part, Problem, Then, json, limits};

impl Document {
    /// A problem for each id, message and set of outputs that is past its limit.
    pub fn oversized(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        let mut report = |part: fn(String) -> Part, id: &str, causes: Vec<Message>| {
            let part = || part(clipped(id, limits::ID_CHARS));
            problems.extend(causes.into_iter().map(|cause| Problem::past_limit(part(), cause)));
        };
        let limit = || count(limits::ID_CHARS);
        let name = |text: &str, cause: Message| Vec::from_iter(is_longer(text, limits::ID_CHARS).then_some(cause));
        for field in Field::flattened(self.fields()) {
            report(Part::Field, &field.path, name(&field.path, msg!("long-path", limit = limit())));
        }
        for action in self.as_catalog().iter().flat_map(|catalog| &catalog.actions) {
            let parameters =
                action.parameters.properties.keys().flat_map(|it| name(it, msg!("long-parameter", limit = limit())));
            let own = name(&action.id, msg!("long-name", limit = limit()));
            report(Part::Action, &action.id, own.into_iter().chain(parameters).collect());
        }
        for table in self.tables() {
            let ids = table.rules.iter().map(|row| &row.id).chain([&table.id]);
            report(Part::Table, &table.id, ids.flat_map(|id| name(id, msg!("long-id", limit = limit()))).collect());
        }
        if let Some(policy) = self.as_policy() {
            for rule in &policy.rules {
                report(
                    Part::Rule,
                    &rule.id,
                    [name(&rule.id, msg!("long-id", limit = limit())), causes(&rule.then)].concat(),
                );
            }
            report(|_| Part::Otherwise, "", policy.otherwise.iter().flat_map(causes).collect());
        }
        if self.kept_objects() > limits::KEPT_OBJECTS {
            let cause = msg!("too-many-objects", limit = count(limits::KEPT_OBJECTS));
            problems.push(Problem::past_limit(Part::Key(Part::OUTPUTS_AND_TESTS.into()), cause));
        }
        problems
    }

    fn kept_objects(&self) -> usize {
        match self {
            Self::Policy(policy) => {
                let outputs = policy.rules.iter().map(|rule| &rule.then.outputs);
                outputs.chain(policy.tests.iter().map(|test| &test.input)).flat_map(Map::values).map(objects).sum()
            }
            Self::Machine(machine) => {
                machine.tests.iter().flat_map(|test| &test.steps).map(|step| objects(&step.send.data)).sum()
            }
            Self::Catalog(_) => 0,
        }
    }

    /// It fails if anything is [`oversized`](Self::oversized).
    pub fn check_sizes(&self) -> Result<(), Invalid> {
        Invalid::unless_clear((Some(()), self.oversized()))
    }
}

fn objects(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(objects).sum(),
        Value::Object(entries) => 1 + entries.values().map(objects).sum::<usize>(),
        _ => 0,
    }
}

fn is_longer(text: &str, most: usize) -> bool {
    text.chars().nth(most).is_some()
}

fn causes(then: &Then) -> Vec<Message> {
    let is_long = then.message.as_deref().is_some_and(|message| is_longer(message, limits::MESSAGE_CHARS));
    let is_large = serde_json::to_vec(&then.outputs).is_ok_and(|text| text.len() > limits::OUTPUT_BYTES);
    let is_deep = then.outputs.values().any(|value: &Value| json::depth(value) >= limits::OUTPUT_LEVELS);
    let message = is_long.then(|| msg!("long-message", limit = count(limits::MESSAGE_CHARS)));
    let large = is_large.then(|| msg!("large-outputs", limit = limits::OUTPUT_BYTES >> 10));
    let deep = is_deep.then(|| msg!("deep-outputs", limit = limits::OUTPUT_LEVELS));
    [message, large, deep].into_iter().flatten().collect()
}
