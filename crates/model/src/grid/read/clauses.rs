//! The tests of a cell, and the words and brackets that join them.

use messages::msg;
use serde_json::{Value, json};

use super::reader::{BRACKETS, Joint, Read, Reader, Subject, bare_op, is_known, is_textual};
use crate::grid::operator::{Operator, operator};
use crate::grid::separators::{after_joining, ends_test, is_separator};
use crate::grid::spelling::{self, Word, after, after_call, after_word};
use crate::grid::{Notation, all, alone_or, bounds, negated};
use crate::{Condition, Field, FieldType, Op, Operand, Test};

impl<'a> Reader<'a> {
    pub(super) fn whole(text: &'a str, subject: Subject, notation: &'a Notation) -> Read<Condition> {
        let mut reader = Self { whole: text, rest: text, notation, depth: 0 };
        let condition = reader.alternatives(subject)?;
        match reader.rest.trim() {
            "" => Ok(condition),
            rest => Err(msg!("cell-stray-text", rest = rest).into()),
        }
    }

    pub(super) fn alternatives(&mut self, subject: Subject) -> Read<Condition> {
        let mut alternatives = vec![self.conjuncts(subject)?];
        while let Some(joint) = self.joint() {
            let next = self.conjuncts(subject)?;
            self.check_joint(joint, &alternatives[alternatives.len() - 1], &next, subject)?;
            alternatives.push(next);
        }
        Ok(alone_or(alternatives, Condition::Any))
    }

    /// A comma is "or" only between tests that nobody would join with "and", so not in `>= 100, < 500`.
    pub(super) fn check_joint(
        &self,
        joint: Joint,
        first: &Condition,
        second: &Condition,
        subject: Subject,
    ) -> Read<()> {
        let is_negative = |condition: &Condition| match condition {
            Condition::Test(test) => matches!(test.op, Op::IsNot | Op::NoneOf | Op::HasNone | Op::IsPresent),
            group => matches!(group, Condition::Not(_)),
        };
        let is_unclear = match (subject, first, second) {
            _ if joint.is_or => false,
            (Subject::Any(_), ..) => true,
            _ if is_negative(first) || is_negative(second) => true,
            (Subject::Field(field), ..) if field.kind.is_ordered() => bounds::overlap(first, second),
            (_, Condition::Test(first), Condition::Test(second)) => {
                let is_value = |test: &Test| matches!(test.op, Op::Is | Op::OneOf | Op::IsMissing);
                first.op != second.op && !is_value(first) && !is_value(second)
            }
            _ => false,
        };
        if !is_unclear {
            return Ok(());
        }
        Err(self.unclear(msg!("cell-and-or-or"), joint.span, [" and ", " or "]))
    }

    fn conjuncts(&mut self, subject: Subject) -> Read<Condition> {
        let mut conjuncts = vec![self.term(subject)?];
        loop {
            let comma = self.rest.trim_start().strip_prefix(is_separator);
            let and = after_joining(comma.unwrap_or(self.rest), Word::And).filter(|rest| !ends_test(rest));
            let is_joined = self.take(and);
            let start = self.rest;
            let is_ordered = matches!(subject, Subject::Field(field) if field.kind.is_ordered());
            if !is_joined && (!is_ordered || ends_test(start)) {
                return Ok(all(conjuncts));
            }
            let next = self.term(subject)?;
            let is_value = matches!(&next, Condition::Test(test) if matches!(test.op, Op::Is | Op::OneOf));
            // Two bounds need no word between them, as in "大于5小于10".
            let are_bounds = || {
                let [first, second] = [&conjuncts[conjuncts.len() - 1], &next].map(bounds::hull);
                let face = |low: (f64, f64), high: (f64, f64)| {
                    low.1 == f64::INFINITY && high.0 == f64::NEG_INFINITY && low.0 < high.1
                };
                face(first, second) || face(second, first)
            };
            match subject {
                _ if !is_joined && !are_bounds() => {
                    return Err(msg!("cell-joint-missing", text = self.since(start)).into());
                }
                Subject::Field(field)
                    if is_value && field.kind != FieldType::List && !self.opens_test(start, field) =>
                {
                    return Err(msg!("cell-comparison-missing-before", text = self.since(start)).into());
                }
                _ => conjuncts.push(next),
            }
        }
    }

    fn term(&mut self, subject: Subject) -> Read<Condition> {
        if self.eat_call("not") {
            return self.closed(")", |reader| reader.alternatives(subject)).map(negated);
        }
        match subject {
            Subject::Field(field) => self.test(field),
            Subject::Any(_) if self.eat("(") => self.closed(")", |reader| reader.alternatives(subject)),
            Subject::Any(_) if self.eat("always") => Ok(Condition::ALWAYS),
            Subject::Any(_) if self.eat("never") => Ok(Condition::Any(Vec::new())),
            Subject::Any(fields) => {
                self.expect("{")?;
                let path = self.name(":")?;
                let field = Field::find(fields, &path).ok_or_else(|| msg!("cell-unknown-field", path = &path))?;
                self.closed("}", |reader| reader.alternatives(Subject::Field(field)))
            }
        }
    }

    /// The operator at the start of `text`, unless those words are a value that `field` is known to have.
    fn operator_at(&self, text: &'a str, field: &Field) -> Option<Operator<'a>> {
        let is_value = || is_textual(field) && is_known(Self { rest: text, ..*self }.bare(field), field);
        operator(text, field.kind).filter(|operator| !(operator.is_weak && is_value()))
    }

    /// Whether `text` starts with a test, as opposed to a bare value.
    pub(super) fn opens_test(&self, text: &'a str, field: &Field) -> bool {
        let inside = text.trim_start_matches(['(', ' ']);
        self.operator_at(inside, field).is_some()
            || after_call(inside, "not").is_some()
            || after_word(inside, Word::Null).is_some_and(ends_test)
            || !is_textual(field) && (BRACKETS.iter().any(|(it, _)| after(text, it).is_some()) || text.starts_with(']'))
    }

    fn test(&mut self, field: &Field) -> Read<Condition> {
        if let Some(exception) = is_textual(field).then(|| self.exception(field)).flatten() {
            return exception;
        }
        self.skip_subject(field);
        let start = self.rest;
        let operator = self.operator_at(start, field);
        self.take(operator.map(|operator| operator.rest));
        let is_negated = operator.is_some_and(|operator| operator.is_negated);
        if let Some(presence) = self.presence(field, operator) {
            return Ok(if is_negated { negated_presence(presence) } else { presence });
        }
        let op = match operator.map(|operator| operator.op) {
            Some(Op::Contains | Op::ContainsAny) if field.kind == FieldType::List => Some(Op::HasAny),
            Some(Op::OneOf) if matches!(field.kind, FieldType::Boolean | FieldType::Datetime) => Some(Op::Is),
            other => other,
        };
        if let Some(op) = op.filter(|op| !op.applies_to(field.kind)) {
            return Err(msg!("cell-operator-type", op = op.label(FieldType::Number), kind = field.kind.label()).into());
        }
        let condition = match self.operand(field, op)? {
            Condition::Test(test) if is_negated && let Some(op) = opposite(test.op) => {
                Condition::Test(Test { op, ..test })
            }
            condition if is_negated => negated(condition),
            condition => condition,
        };
        match operator.filter(|operator| operator.is_weak && is_textual(field)) {
            Some(operator) => self.confirm(start, operator, condition, field),
            None => Ok(condition),
        }
    }

    /// "null", "empty" or "missing" in place of a value. Alone in a column of text, only the first is no value.
    fn presence(&mut self, field: &Field, operator: Option<Operator>) -> Option<Condition> {
        let is_sure = operator.is_some() || !is_textual(field);
        let found = spelling::starting(self.rest).find(|found| match found.word {
            _ if !ends_test(found.rest) || operator.is_some_and(|it| !matches!(it.op, Op::Is | Op::OneOf)) => false,
            Word::Null => true,
            Word::Empty | Word::Present(_) => is_sure,
            _ => false,
        })?;
        self.rest = found.rest;
        let test = |op| Condition::Test(Test { field: field.path.clone(), op, operand: None });
        let or_missing =
            |op, value: Value| Condition::Any(vec![test(Op::IsMissing), Condition::test(&field.path, op, value)]);
        Some(match (found.word, field.kind) {
            (Word::Present(true), _) => test(Op::IsPresent),
            (Word::Empty, FieldType::Text) => or_missing(Op::Is, json!("")),
            (Word::Empty, FieldType::List) => or_missing(Op::Only, json!([])),
            _ => test(Op::IsMissing),
        })
    }

    /// What follows the operator `given`, or stands without one.
    fn operand(&mut self, field: &Field, given: Option<Op>) -> Read<Condition> {
        let op = given.unwrap_or(bare_op(field));
        let named = |op, operand| Condition::Test(Test { field: field.path.clone(), op, operand: Some(operand) });
        let plural = if op == Op::Is { Op::OneOf } else { op };
        if plural.takes_many() && self.eat_call("list") {
            return Ok(named(plural, Operand::List(self.name(")")?)));
        } else if (op.takes_other() || op.takes_other_list()) && self.eat_call("field") {
            return Ok(named(op, Operand::Other(self.name(")")?)));
        } else if op.takes_many() && self.eat("()") {
            return Ok(Condition::test(&field.path, op, json!([])));
        }
        let condition = match op {
            Op::During => Condition::test(&field.path, op, self.window()?),
            _ if is_textual(field) => self.texts(field, given)?,
            _ => self.ordered(field, given)?,
        };
        Ok(match condition {
            Condition::Test(test) if op == Op::OneOf && test.op == Op::Is && test.value().is_some() => {
                Condition::test(&field.path, op, json!([test.value()]))
            }
            other => other,
        })
    }
}

/// The bound that holds exactly where `op` does not: "not over 5" is "at most 5".
fn opposite(op: Op) -> Option<Op> {
    match op {
        Op::LessThan => Some(Op::AtLeast),
        Op::AtLeast => Some(Op::LessThan),
        Op::AtMost => Some(Op::MoreThan),
        Op::MoreThan => Some(Op::AtMost),
        _ => None,
    }
}

/// "Not empty" as "is given and is not “”", which reads better than a negated group.
fn negated_presence(presence: Condition) -> Condition {
    match presence {
        Condition::Any(parts) => Condition::All(parts.into_iter().map(negated).collect()),
        other => negated(other),
    }
}
