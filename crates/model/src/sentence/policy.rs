//! Rules, guarantees, rate limits and requests in words.

use messages::{Message, count, msg};
use serde_json::Value;

use super::conditions::{Audience, condition, condition_for, field_label, label, term_for};
use super::machine::duration;
use super::numbers::Digits;
use super::values;
use super::values::{blank, labelled, with_note};
use crate::meaning::{
    Condition, Field, FieldType, Guarantee, NOW, Outcome, Policy, RateLimit, Request, Rule, Term, Then, request,
};

/// "Ask a person", with its outputs if it has any.
pub fn then(then: &Then) -> Message {
    then_in(then, &[])
}

/// The same, with the labels of the `fields` that its calculated outputs read.
pub fn then_in(then: &Then, fields: &[Field]) -> Message {
    then_for(Audience::People, then, fields)
}

fn then_for(audience: Audience, then: &Then, fields: &[Field]) -> Message {
    let outcome = then.outcome.map_or_else(blank, Outcome::label);
    let outputs = then.outputs.iter().map(|(name, given)| match audience {
        Audience::People => output(name, given),
        Audience::Programs => labelled(name, values::value(given, FieldType::Text)),
    });
    let calculated = then.formulas.iter().map(|(name, term)| labelled(name, term_for(audience, term, fields)));
    let outputs = Vec::from_iter(outputs.chain(calculated));
    if outputs.is_empty() { outcome } else { with_note(outcome, Message::list(outputs)) }
}

/// "queue: finance".
pub fn output(name: &str, given: &Value) -> Message {
    labelled(name, values::value_with(given, FieldType::Text, Digits::named(name)))
}

/// "When Amount is at most 500, then Approve".
pub fn rule(rule: &Rule, fields: &[Field]) -> Message {
    rule_for(Audience::People, rule, fields)
}

pub(super) fn rule_for(audience: Audience, rule: &Rule, fields: &[Field]) -> Message {
    let then = then_for(audience, &rule.then, fields);
    if rule.when == Condition::ALWAYS {
        return msg!("rule-always", then = then);
    }
    msg!("rule-when", condition = condition_for(audience, &rule.when, fields), then = then)
}

/// "When Amount is more than 500, then Reject, saying “Too much”".
pub(crate) fn rule_with_message(found: &Rule, fields: &[Field]) -> Message {
    with_message(rule(found, fields), &found.then, fields)
}

/// "Reject, saying “Too much”".
pub(crate) fn then_with_message(found: &Then, fields: &[Field]) -> Message {
    with_message(then_in(found, fields), found, fields)
}

fn with_message(said: Message, then: &Then, fields: &[Field]) -> Message {
    let Some(message) = &then.message else { return said };
    // A name that is not simply its field's label is explained.
    let is_plain = |name: &str, term: &Term| matches!(term, Term::Field(path) if Field::find(fields, path).is_some_and(|field| field.label() == name));
    let values = then.message_values.iter().filter(|(name, term)| !is_plain(name, term));
    let values = Vec::from_iter(
        values.map(|(name, term)| labelled(format!("{{{name}}}"), term_for(Audience::People, term, fields))),
    );
    let said = msg!("rule-saying", rule = said, message = message);
    if values.is_empty() { said } else { with_note(said, Message::list(values)) }
}

/// "Never approved when Amount is more than 200,000".
pub fn guarantee(guarantee: &Guarantee, fields: &[Field]) -> Message {
    let allowed: Vec<_> = Outcome::ALL.into_iter().filter(|outcome| !guarantee.never.contains(outcome)).collect();
    let promise = match allowed[..] {
        [only] => msg!("guarantee-always", outcome = only.participle()),
        _ if guarantee.never.is_empty() => msg!("guarantee-nothing"),
        _ => {
            msg!("guarantee-never", outcomes = Message::or(guarantee.never.iter().map(|outcome| outcome.participle())))
        }
    };
    if guarantee.when == Condition::ALWAYS {
        return promise;
    }
    msg!("guarantee-when", promise = promise, condition = condition(&guarantee.when, fields))
}

/// "Role is manager and Amount is 100,000": what `request` holds for `fields`, and its time if it has one.
pub fn request(request: &Request, fields: &[Field]) -> Message {
    let time = request.contains_key(NOW).then(Field::now);
    let said = fields.iter().filter(|field| !field.is_calculated()).chain(time).filter_map(|field| {
        let value = sent(request::get(request, &field.path)?, field);
        Some(msg!("request-value", field = field_label(field), value = value))
    });
    let mut said: Vec<_> = said.collect();
    match said.pop() {
        None => msg!("request-empty"),
        Some(only) if said.is_empty() => only,
        Some(last) => Message::all_of([Message::list(said), last]),
    }
}

/// The first few items are spelled out: "2 items (Price is 5; Price is 7)".
fn sent(value: &Value, field: &Field) -> Message {
    const SHOWN_ITEMS: usize = 5;
    let said = values::field_value(value, field);
    let Some(items) = value.as_array().filter(|items| !items.is_empty() && !field.fields.is_empty()) else {
        return said;
    };
    let each = items.iter().take(SHOWN_ITEMS).map(|item| match item.as_object() {
        Some(entries) if field.fields.iter().any(|inner| request::get(entries, &inner.path).is_some()) => {
            request(entries, &field.fields)
        }
        Some(_) => msg!("value-empty-item"),
        None => values::literal(item),
    });
    with_note(said, Message::clauses(each.chain((items.len() > SHOWN_ITEMS).then(blank))))
}

impl RateLimit {
    /// "at most 5 approvals in 1 minute for each User".
    pub fn sentence(&self, fields: &[Field]) -> Message {
        self.sentence_per(self.per.as_ref().map(|path| label(path, fields)))
    }

    /// With `field` as the name of what it counts by.
    pub(crate) fn sentence_per(&self, field: Option<Message>) -> Message {
        let approvals = count(self.approvals);
        let period = duration(self.seconds);
        match field {
            Some(field) => msg!("rate-limit-per", approvals = approvals, period = period, field = field),
            None => msg!("rate-limit", approvals = approvals, period = period),
        }
    }
}

impl Policy {
    /// Its rate limits, if it has any.
    pub fn limits_in_words(&self) -> Option<Message> {
        (!self.limits.is_empty()).then(|| Message::and(self.limits.iter().map(|limit| limit.sentence(&self.fields))))
    }
}
