//! Conditions in words, and the fields and terms inside them.

use std::cell::Cell;

use messages::{Message, msg};
use serde::Deserialize;
use serde_json::Value;

use super::terms::{self, Names};
use super::values;
use super::values::blank;
use crate::meaning::catalog::{RISK_LEVEL, ROLE};
use crate::meaning::request::ACTION_NAME;
use crate::meaning::{Condition, Field, FieldType, NOW, Op, Operand, Take, Term, Test, WindowSpec};

/// The most inline fields that one sentence spells out. A draft may have a circle of them.
const INLINE_FIELDS: usize = 32;

/// A test in the three pieces that a block shows. `value` is empty when the test has none.
#[derive(Clone, Debug, PartialEq)]
pub struct TestWords {
    pub field: Message,
    pub op: Message,
    pub value: Message,
}

/// Who a sentence is for.
#[derive(Clone, Copy)]
pub(super) enum Audience {
    People,
    /// Generated code and the messages of decisions, which must not change. There, every number has separators.
    Programs,
}

/// "Role is employee and (Is new is yes or Age is less than 18)".
pub fn condition(condition: &Condition, fields: &[Field]) -> Message {
    condition_for(Audience::People, condition, fields)
}

pub fn test(test: &Test, fields: &[Field]) -> TestWords {
    Wording::new(Audience::People, fields).test(test)
}

/// "Debt ÷ Income", or "the total of Price over Lines".
pub fn term(term: &Term, fields: &[Field]) -> Message {
    term_for(Audience::People, term, fields)
}

/// The label of the field at `path`, or else the path. That of an inline field is its formula.
pub fn label(path: &str, fields: &[Field]) -> Message {
    Wording::new(Audience::People, fields).label(path)
}

/// A field's label. Those that the product gives are stored in English, and shown in the reader's language.
pub fn field_label(field: &Field) -> Message {
    Wording::new(Audience::People, &[]).field_label(field)
}

/// A condition on `field` alone, without the field's name: "at least 500 and not 700".
pub fn predicate(condition: &Condition, field: &Field) -> Message {
    describe(condition, &|found| {
        let TestWords { op: phrase, value, .. } = test(found, std::slice::from_ref(field));
        let op = match (&found.operand, found.op) {
            (Some(Operand::List(_)), Op::OneOf) => "in_list",
            (Some(Operand::List(_)), Op::NoneOf) => "not_in_list",
            (_, op) => op.name(),
        };
        let is_ordering = found.op.comparison().is_some() && !found.op.is_equality();
        match field.kind {
            FieldType::Date if is_ordering => msg!("predicate-date", op = op, value = value),
            FieldType::Datetime if is_ordering => msg!("predicate-instant", op = op, value = value),
            _ => msg!("predicate", op = op, phrase = phrase, value = value),
        }
    })
}

pub(super) fn condition_for(audience: Audience, condition: &Condition, fields: &[Field]) -> Message {
    Wording::new(audience, fields).condition(condition)
}

pub(super) fn term_for(audience: Audience, term: &Term, fields: &[Field]) -> Message {
    terms::describe(term, &Wording::new(audience, fields))
}

fn describe(condition: &Condition, describe_test: &dyn Fn(&Test) -> Message) -> Message {
    let member = |part: &Condition| {
        let said = describe(part, describe_test);
        match part {
            Condition::All(inner) | Condition::Any(inner) if inner.len() > 1 => msg!("in-brackets", text = said),
            _ => said,
        }
    };
    match condition {
        Condition::Blank => blank(),
        Condition::All(parts) if parts.is_empty() => msg!("condition-always"),
        Condition::Any(parts) if parts.is_empty() => msg!("condition-never"),
        Condition::All(parts) => Message::all_of(parts.iter().map(member)),
        Condition::Any(parts) => Message::any_of(parts.iter().map(member)),
        Condition::Not(part) => match &**part {
            Condition::Any(parts) if parts.len() > 1 => {
                msg!("condition-none-of", conditions = Message::clauses(parts.iter().map(member)))
            }
            other => msg!("condition-not", condition = describe(other, describe_test)),
        },
        Condition::Test(test) => describe_test(test),
    }
}

struct Wording<'a> {
    audience: Audience,
    fields: &'a [Field],
    inline_left: Cell<usize>,
}

impl<'a> Wording<'a> {
    fn new(audience: Audience, fields: &'a [Field]) -> Self {
        Self { audience, fields, inline_left: Cell::new(INLINE_FIELDS) }
    }

    /// The formula of `field`, unless this sentence has spelled out too many already.
    fn spell_out<'f>(&self, field: &'f Field) -> Option<&'f Term> {
        self.inline_left.set(self.inline_left.get().checked_sub(1)?);
        field.formula.as_ref()
    }

    fn field_label(&self, field: &Field) -> Message {
        match (field.path.as_str(), field.label()) {
            _ if field.is_inline() => self.spell_out(field).map_or_else(blank, |term| terms::describe(term, self)),
            (NOW, "Time") => msg!("label-time"),
            (ACTION_NAME, "Action") => msg!("label-action"),
            (ROLE, "Role") => msg!("label-role"),
            (RISK_LEVEL, "Risk level") => msg!("label-risk-level"),
            (_, label) => Message::verbatim(label),
        }
    }

    /// "any item in Basket has Category is gift card", for a test that asks no more than that of a nameless field.
    fn about_items(&self, test: &Test) -> Option<Message> {
        let field = Field::find(self.fields, &test.field).filter(|field| field.label.is_none())?;
        let Some(Term::Over { items, take, filter, .. }) = &field.formula else { return None };
        let value = test.value()?;
        let holds = match (take, test.op) {
            (Take::Any | Take::Every, Op::Is | Op::IsNot) => value.as_bool()? == (test.op == Op::Is),
            (Take::Count, _) if !field.is_inline() => return None,
            (Take::Count, Op::AtLeast) if *value == 1 => true,
            (Take::Count, Op::MoreThan) if *value == 0 => true,
            (Take::Count, Op::Is) if *value == 0 => false,
            _ => return None,
        };
        self.spell_out(field)?;
        Some(match (take, filter.as_deref()) {
            (Take::Count, Some(Condition::Not(unmet))) => terms::quantified(true, !holds, items, Some(unmet), self),
            (_, filter) => terms::quantified(*take == Take::Every, holds, items, filter, self),
        })
    }

    fn test(&self, test: &Test) -> TestWords {
        let field = Field::find(self.fields, &test.field);
        let kind = field.map_or(FieldType::Text, |field| field.kind);
        let constant = |value: &Value| match (self.audience, field) {
            (Audience::People, Some(field)) => values::constant(value, test.op, field),
            _ => values::value(value, kind),
        };
        let op = match (&test.operand, test.op) {
            (Some(Operand::List(_)), Op::OneOf) => msg!("op-in-list"),
            (Some(Operand::List(_)), Op::NoneOf) => msg!("op-not-in-list"),
            (Some(Operand::Other(_)), Op::OneOf) => msg!("op-in-field"),
            (Some(Operand::Other(_)), Op::NoneOf) => msg!("op-not-in-field"),
            _ => test.op.label(kind),
        };
        let value = match (&test.operand, test.op) {
            (None, _) => Message::default(),
            (Some(Operand::List(name)), Op::OneOf | Op::NoneOf) => Message::verbatim(name),
            (Some(Operand::List(name)), _) => msg!("operand-list", name = name),
            (Some(Operand::Other(path)), _) => self.label(path),
            (Some(Operand::Value(Value::Array(ends))), Op::Between) => match &ends[..] {
                [low, high] => msg!("operand-range", low = constant(low), high = constant(high)),
                _ => Message::and(ends.iter().map(constant)),
            },
            (Some(Operand::Value(written)), Op::During) => WindowSpec::deserialize(written)
                .map_or_else(|_| Message::verbatim(written.to_string()), |spec| values::window(&spec)),
            (Some(Operand::Value(written)), _) => constant(written),
        };
        TestWords { field: self.label(&test.field), op, value }
    }
}

impl Names for Wording<'_> {
    fn field(&self, path: &str) -> Option<&Field> {
        Field::find(self.fields, path)
    }

    fn label(&self, path: &str) -> Message {
        self.field(path).map_or_else(|| Message::verbatim(path), |field| self.field_label(field))
    }

    fn condition(&self, condition: &Condition) -> Message {
        describe(condition, &|test| {
            if let Some(said) = self.about_items(test) {
                return said;
            }
            let TestWords { field, op, value } = self.test(test);
            match &test.operand {
                None if test.op.is_presence() => msg!("condition-presence", field = field, op = op),
                None => msg!("condition-test", field = field, op = op, value = blank()),
                Some(_) => msg!("condition-test", field = field, op = op, value = value),
            }
        })
    }
}
