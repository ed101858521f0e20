//! A value that is calculated from a sensitive one is sensitive too, and so is an output or a message that holds it.

use std::collections::{BTreeSet, HashMap};

use model::request::{self, MASKED};
use model::{Decision, Field, FieldType, Policy, Reason, Request, Term, Then, json};
use serde_json::Value;

use super::mask::Mask;

/// What one mask hides of the values that one policy reads and calculates.
pub struct PolicyMask<'a> {
    mask: &'a Mask,
    policy: &'a Policy,
    /// Each with whether it is hidden in every request.
    fields: Vec<(Field, bool)>,
    /// By the paths that are hidden in a request, those and all that rest on them.
    resting: HashMap<Vec<String>, BTreeSet<String>>,
}

impl<'a> PolicyMask<'a> {
    pub fn new(mask: &'a Mask, policy: &'a Policy) -> Self {
        // How many items there are tells nothing about a sensitive field inside them.
        let is_hidden =
            |it: &Field| if it.kind == FieldType::Items { mask.covers(&it.path) } else { mask.hides(&it.path) };
        let fields = Field::flattened(&policy.fields).into_iter().map(|field| (is_hidden(&field), field));
        Self { mask, policy, fields: fields.map(|(hidden, field)| (field, hidden)).collect(), resting: HashMap::new() }
    }

    /// The paths of the fields whose values are hidden for one action's request, which has been masked. They include
    /// those in which the mask found a sensitive value repeated.
    pub fn hidden_in(&mut self, masked: &Request) -> &BTreeSet<String> {
        let shows_mask = |field: &Field| {
            let is_masked =
                |value: &Value| if field.kind == FieldType::Items { value == MASKED } else { holds_mask(value) };
            !field.is_calculated() && is_masked_at(masked, &field.path, is_masked)
        };
        let hidden = self.fields.iter().filter(|(field, is_hidden)| *is_hidden || shows_mask(field));
        let definitions = self.policy.definitions();
        let resting = self.resting.entry(hidden.map(|(field, _)| field.path.clone()).collect());
        resting.or_insert_with_key(|paths| definitions.resting_on(paths.iter().map(String::as_str)))
    }

    /// What the policy would have given in `decision`, unless that is not one of its decisions.
    pub(super) fn judge(&mut self, decision: &Decision, masked: &Request) -> Option<Disclosure> {
        let (mask, policy) = (self.mask, self.policy);
        let then: &Then = match &decision.rule_id {
            Some(id) => &policy.rules[policy.rule_index(id)?].then,
            None => policy.otherwise.as_ref()?,
        };
        let nothing = BTreeSet::new();
        let hidden = if then.is_calculated() { self.hidden_in(masked) } else { &nothing };
        let is_hidden = |term: &Term| {
            let is_copy_hidden = |path: &&str| mask.hides(path) || is_masked_at(masked, path, holds_mask);
            term.paths().into_iter().any(|path| hidden.contains(path)) || term.copied().iter().any(is_copy_hidden)
        };
        let constant = decision
            .outputs
            .iter()
            .filter(|(name, given)| then.outputs.get(*name).is_some_and(|it| json::equal(it, given)));
        let calculated = then.formulas.iter().map(|(name, term)| (name.clone(), !is_hidden(term)));
        let is_constant = then.message_values.is_empty();
        Some(Disclosure {
            outputs: constant.map(|(name, _)| (name.clone(), true)).chain(calculated).collect(),
            message: match is_constant {
                true => (then.message == decision.message).then_some(true),
                false => Some(!then.message_values.values().any(is_hidden)),
            },
            masked_message: then.message.as_deref().filter(|_| !is_constant).map(|text| without_values(text, then)),
        })
    }
}

/// Whether each part of a decision may be shown, according to one policy. It says nothing of a part that it did not give.
pub(super) struct Disclosure {
    outputs: HashMap<String, bool>,
    message: Option<bool>,
    /// The message with a mask in place of each value.
    masked_message: Option<String>,
}

/// Keeps only what one of the policies that may have decided shows, and none of them hides.
pub(super) fn cover(decision: &mut Decision, disclosures: &[Disclosure]) {
    let is_shown = |part: &dyn Fn(&Disclosure) -> Option<bool>| disclosures.iter().filter_map(part).min() == Some(true);
    let outputs = decision.outputs.iter().map(|(name, value)| {
        (name.clone(), if is_shown(&|it| it.outputs.get(name).copied()) { value.clone() } else { MASKED.into() })
    });
    decision.outputs = serde_json::Map::from_iter(outputs).into();
    // With any other reason, the message is the server's own.
    let is_authors = matches!(decision.fallback_reason, None | Some(Reason::NoRuleMatched));
    if let Some(message) = decision.message.as_mut().filter(|_| is_authors && !is_shown(&|it| it.message)) {
        *message = disclosures.iter().find_map(|it| it.masked_message.clone()).unwrap_or(MASKED.into());
    }
}

fn without_values(message: &str, then: &Then) -> String {
    let pieces = model::message_pieces(message, &then.message_values).into_iter().map(|piece| match piece {
        model::MessagePiece::Text(text) => text,
        model::MessagePiece::Value(..) => MASKED,
    });
    pieces.collect()
}

/// Whether the value at `path` in any item is masked, or lies inside one that is.
fn is_masked_at(masked: &Request, path: &str, is_masked: impl Fn(&Value) -> bool) -> bool {
    let mut outer = path.match_indices('.').flat_map(|(end, _)| request::get_all(masked, &path[..end]));
    request::get_all(masked, path).into_iter().any(is_masked) || outer.any(|value| value == MASKED)
}

fn holds_mask(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains(MASKED),
        Value::Array(entries) => entries.iter().any(holds_mask),
        Value::Object(entries) => entries.values().any(holds_mask),
        _ => false,
    }
}
