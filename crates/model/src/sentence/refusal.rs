//! Why the catalog rejects a request, in the terms of the catalog and not of the rules that it compiles to.

use messages::{Language, Message, count, msg};
use serde_json::Value;

use super::conditions::field_label;
use super::numbers::Digits;
use super::values::{labelled, literal, quote};
use super::{conditions, values};
use crate::meaning::catalog::{Action, PARAMS, ROLE, text_field};
use crate::meaning::request::ACTION_NAME;
use crate::meaning::text::clipped;
use crate::meaning::{
    Catalog, Clock, CompiledField, Condition, Definitions, Field, FieldType, Part, Reading, Request, Truth, Vocabulary,
    request,
};

/// A longer value is cut short.
const SHOWN_CHARS: usize = 80;
const SHOWN_NAMES: usize = 10;

/// One thing that is wrong with a request.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// The paths of the values that it tells of.
    pub paths: Vec<String>,
    /// "Amount is 5,000.01, but it must be a number from 0 to 5,000".
    pub sentence: Message,
}

impl Refusal {
    fn at(path: &str, sentence: Message) -> Self {
        Self { paths: vec![path.into()], sentence }
    }
}

impl Catalog {
    /// Everything that is wrong with a request for one action. The first is what rejects it.
    pub fn refusals(&self, request: &Request, clock: Clock) -> Vec<Refusal> {
        let name = request::get(request, ACTION_NAME);
        let Some(action) = name.and_then(Value::as_str).and_then(|name| self.action(name)) else {
            let said = match name {
                Some(name) => msg!("refusal-unknown-action", action = shown(literal(name))),
                None => msg!("refusal-no-action"),
            };
            return vec![Refusal::at(ACTION_NAME, said)];
        };
        let mut request = request.clone();
        self.set_risk_level(&mut request);
        let found = unlisted(action, &request).into_iter().chain(parameters(action, &request));
        found.chain(role(action, &request)).chain(self.unmet(action, &request, clock)).collect()
    }

    fn unmet(&self, action: &Action, request: &Request, clock: Clock) -> Vec<Refusal> {
        let vocabulary = Vocabulary::new(&self.fields, &self.lists, &mut Vec::new());
        let readings = vocabulary.read(request, clock);
        let part = Part::Action(action.id.clone());
        let unmet = |condition: &Condition| {
            let truth = vocabulary.compile(condition, &part, &mut Vec::new())?.truth(&readings);
            let inputs = Definitions { fields: &self.fields, tables: &[] }.inputs(condition.paths());
            let read = Vec::from_iter(self.fields.iter().filter(|field| inputs.contains(&field.path)));
            let needs = msg!("refusal-precondition", condition = conditions::condition(condition, &self.fields));
            let given = Message::and(read.iter().map(|field| given(field, request)));
            let said = if read.is_empty() { needs } else { labelled(needs, given) };
            let paths = read.iter().map(|field| field.path.clone()).collect();
            (truth != Truth::True).then_some(Refusal { paths, sentence: said })
        };
        action.preconditions.line().into_iter().filter_map(|(_, condition)| unmet(condition)).collect()
    }
}

fn unlisted(Action { id, parameters, .. }: &Action, request: &Request) -> Option<Refusal> {
    let params = request::get(request, PARAMS).filter(|_| !parameters.takes_others)?;
    let Some(params) = params.as_object() else {
        return Some(Refusal { paths: Vec::new(), sentence: msg!("refusal-unnamed-parameters") });
    };
    let others = params.iter().filter(|(name, value)| !value.is_null() && !parameters.properties.contains_key(*name));
    let mut names = Vec::from_iter(others.map(|(name, _)| shown(quote(name))));
    if names.len() > SHOWN_NAMES {
        let more = msg!("refusal-more-names", count = count(names.split_off(SHOWN_NAMES).len()));
        names.push(more);
    }
    if names.is_empty() {
        return None;
    }
    let said = msg!("refusal-unlisted-parameters", action = id, names = Message::or(names));
    Some(Refusal { paths: Vec::new(), sentence: said })
}

fn parameters(Action { parameters, .. }: &Action, request: &Request) -> Vec<Refusal> {
    let wrong = parameters.properties.iter().filter_map(|(name, property)| {
        let field = property.field(name);
        let wanted = property.wanted();
        let said = match CompiledField::unchecked(&field).read(request) {
            Reading::Unreadable => msg!("refusal-wrong-parameter", given = given(&field, request), wanted = wanted),
            Reading::Missing if parameters.required.contains(name) => {
                msg!("refusal-missing-parameter", field = field.label(), wanted = wanted)
            }
            _ => return None,
        };
        Some(Refusal::at(&field.path, said))
    });
    wrong.collect()
}

fn role(action: &Action, request: &Request) -> Option<Refusal> {
    let allowed = action.roles.as_ref()?;
    let role = request::get(request, ROLE).and_then(Value::as_str);
    let is_allowed = role.is_some_and(|role| allowed.iter().any(|it| it == role));
    let said = msg!("refusal-role", given = given(&text_field(ROLE, "Role"), request), roles = action.who());
    (!is_allowed).then(|| Refusal::at(ROLE, said))
}

/// "Amount is the text “500”". It names the type where that is not the field's.
fn given(field: &Field, request: &Request) -> Message {
    let is_text =
        !matches!(field.kind.family(), FieldType::Number | FieldType::Boolean | FieldType::List | FieldType::Items);
    let value = match request::get(request, &field.path) {
        None => return msg!("given-missing", field = field_label(field)),
        Some(Value::Object(_)) => msg!("given-object"),
        Some(text @ Value::String(_)) if !is_text => msg!("given-text", value = shown(literal(text))),
        Some(Value::Number(number)) if field.kind.family() != FieldType::Number => {
            msg!("given-number", value = clipped(&Digits::Plain.write(number), SHOWN_CHARS))
        }
        Some(list @ Value::Array(_)) => msg!("given-list", value = shown(literal(list))),
        Some(value) => shown(values::value_with(value, field.kind, Digits::of(field, false))),
    };
    msg!("request-value", field = field_label(field), value = value)
}

/// A value that is too long is the sender's own text, so it is cut the same way for every reader.
fn shown(value: Message) -> Message {
    let text = value.render(Language::English);
    let short = clipped(&text, SHOWN_CHARS);
    if short == text { value } else { Message::verbatim(short) }
}
