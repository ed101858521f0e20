//! What the pages call a document and its parts. Generated ids such as `rule-2` and `t4` are never shown.

use messages::{Message, msg};

use super::conditions::label;
use super::machine::arrow_name;
use super::tables::{row_name, table_name};
use crate::meaning::{Catalog, Document, Part, Rule};

impl Document {
    /// Its name, for people.
    pub fn title(&self) -> Message {
        match self {
            Self::Catalog(Catalog { name: None, .. }) => self.kind().label(),
            _ => Message::verbatim(self.name()),
        }
    }
}

/// "Rule 2 “Small refunds”", or "Rule 2". `number` is the one on its card.
pub fn rule_name(rule: &Rule, number: usize) -> Message {
    match rule.title() {
        Some(name) => msg!("part-named-rule", number = number, name = name),
        None => msg!("part-rule", number = number),
    }
}

/// The name of `part`, with a capital. A part that `document` does not have is named by its id.
pub fn part(part: &Part, document: &Document) -> Message {
    let found = match (part, document) {
        (Part::Key(key), _) => key_name(key),
        (Part::Scope, _) => Some(msg!("part-scope")),
        (Part::Field(path), _) => Some(msg!("part-field", name = label(path, document.fields()))),
        (Part::Action(id), _) => Some(msg!("part-action", name = id)),
        (Part::Test(name), _) => Some(msg!("part-test", name = name)),
        (Part::Rule(id), Document::Policy(policy)) => {
            policy.rule_index(id).map(|index| rule_name(&policy.rules[index], index + 1))
        }
        (Part::Table(id), Document::Policy(policy)) => policy.table(id).map(|table| table_name(table, &policy.fields)),
        (Part::Row { table, id }, Document::Policy(policy)) => policy.table(table).and_then(|table| {
            let index = table.row_index(id)?;
            let row = row_name(table, &table.rules[index], index + 1);
            Some(msg!("part-row-of-table", row = row, table = table_name(table, &policy.fields)))
        }),
        (Part::Guarantee(id), Document::Policy(policy)) => {
            guarantee_name(id, policy.guarantees.iter().map(|it| (&it.id, &it.name)))
        }
        (Part::Guarantee(id), Document::Machine(machine)) => {
            guarantee_name(id, machine.guarantees.iter().map(|it| (&it.id, &it.name)))
        }
        (Part::State(id), Document::Machine(machine)) => Some(msg!("part-state", name = machine.state_name(id))),
        (Part::Transition(id), Document::Machine(machine)) => {
            machine.transition(id).map(|transition| arrow_name(transition, machine))
        }
        _ => None,
    };
    found.unwrap_or_else(|| part.message()).capitalized()
}

fn key_name(key: &str) -> Option<Message> {
    Some(match key {
        "rules" => msg!("heading-rules"),
        "lists" => msg!("heading-lists"),
        "states" => msg!("heading-states"),
        "transitions" => msg!("heading-transitions"),
        "actions" => msg!("heading-actions"),
        "limits" => msg!("setting-rate-limits"),
        "valid_from" => msg!("setting-valid-from"),
        "valid_until" => msg!("setting-valid-until"),
        "accepted_warnings" => msg!("part-accepted-warnings"),
        "initial" => msg!("part-initial"),
        _ => return None,
    })
}

/// `guarantees` are the id and the name of each.
fn guarantee_name<'a>(id: &str, guarantees: impl Iterator<Item = (&'a String, &'a Option<String>)>) -> Option<Message> {
    let (index, (_, name)) = guarantees.enumerate().find(|(_, (other, _))| *other == id)?;
    Some(match name {
        Some(name) => msg!("part-named-guarantee", name = name),
        None => msg!("part-guarantee", number = index + 1),
    })
}
