//! Sentences that programs receive: comments in generated code, and the messages of decisions.
//!
//! They are logged, signed and compared, so they are English whoever asks.

use messages::{Language, Message};

use super::conditions::{Audience, condition_for, term_for};
use super::machine::transition_for;
use super::policy::rule_for;
use crate::meaning::catalog::Requirement;
use crate::meaning::machine::Transition;
use crate::meaning::{Condition, Field, Machine, Rule, Term};

pub fn condition(condition: &Condition, fields: &[Field]) -> String {
    english(condition_for(Audience::Programs, condition, fields))
}

pub fn term(term: &Term, fields: &[Field]) -> String {
    english(term_for(Audience::Programs, term, fields))
}

pub fn rule(rule: &Rule, fields: &[Field]) -> String {
    english(rule_for(Audience::Programs, rule, fields))
}

pub fn transition(transition: &Transition, machine: &Machine) -> String {
    english(transition_for(Audience::Programs, transition, machine))
}

/// The message of the catalog's rejection.
pub(super) fn requirement(requirement: Requirement) -> String {
    match requirement {
        Requirement::ListedAction => "The catalog has no such action".into(),
        Requirement::ListedParameters(schema) if schema.properties.is_empty() => {
            "This action takes no parameters".into()
        }
        Requirement::ListedParameters(schema) => {
            let names = Message::and(schema.properties.keys().map(Message::verbatim));
            format!("This action takes only {}", english(names))
        }
        Requirement::Parameter { name, property, required: true } => {
            format!("{name} is required, and must be {}", english(property.wanted()))
        }
        Requirement::Parameter { name, property, required: false } => {
            format!("{name} must be {}", english(property.wanted()))
        }
        Requirement::Role(action) => format!("This action is for {}", english(action.who())),
        Requirement::Preconditions(needed, fields) => format!("This action needs: {}", condition(needed, fields)),
    }
}

fn english(message: Message) -> String {
    message.render(Language::English)
}
