//! Comparisons as conditions.
//!
//! In both engines null differs from every other value, where a test on a missing field is unknown. So a value that the
//! model expects to be missing is first asked whether it is there. For any other, the policy rejects.

use std::cmp::Ordering;

use messages::msg;
use model::{Condition, FieldType, Fraction, Op, Operand, Test, json};

use super::builder::{Builder, Built};
use super::objects::own_part;
use super::value::{Json, NULL, Object, Row, Rows, Value};
use crate::import::kinds::of_constant;
use crate::import::logic::{NEVER, and, not, one_of, or, present, truth};

impl Builder {
    /// That the boolean `value` is true.
    pub fn holds(&mut self, value: &Value) -> Built<Condition> {
        match value {
            Value::Test(condition) => Ok(condition.clone()),
            Value::Constant(Json::Bool(flag)) => Ok(truth(*flag)),
            Value::Cases(rows) if self.varies(value) => self.by_cases(rows, Self::holds),
            _ => self.strict_test(value, FieldType::Boolean, Op::Is, Operand::Value(true.into())),
        }
    }

    /// That the row which counts passes `test`.
    pub fn by_cases(
        &mut self,
        rows: &Rows,
        mut test: impl FnMut(&mut Self, &Value) -> Built<Condition>,
    ) -> Built<Condition> {
        let gap = self.has_gap(rows).then(|| Row::always(NULL));
        let mut failing = Vec::new();
        let mut passing = Vec::new();
        for Row { when, value, .. } in rows.rows.iter().chain(&gap) {
            let passes = test(self, value)?;
            if passes != NEVER {
                let case = and(failing.iter().cloned().chain([when.clone(), passes.clone()]));
                self.spend(case.tests().len())?;
                passing.push(case);
            }
            failing.extend((passes != Condition::ALWAYS).then(|| not(when.clone())));
        }
        Ok(if failing.is_empty() { Condition::ALWAYS } else { or(passing) })
    }

    /// That `value` is not null.
    pub fn presence(&mut self, value: &Value) -> Built<Condition> {
        Ok(match value {
            Value::Constant(constant) => truth(!constant.is_null()),
            Value::Request(path) | Value::Passed(path) => self.request_presence(path)?,
            Value::Term(..) if let Some(path) = value.path() => match self.may_be_missing(path) {
                true => present(path),
                false => Condition::ALWAYS,
            },
            // A division by zero is null there, and unknown here.
            Value::Term(_, kind) if value.literal().is_none() => present(&self.field(value, *kind)?),
            Value::Cases(rows) => match self.kind(value).filter(|_| !self.varies(value)) {
                _ if !self.is_optional(value) => Condition::ALWAYS,
                Some(kind) => present(&self.field(value, kind)?),
                None => self.by_cases(rows, Self::presence)?,
            },
            Value::Object(Object { base: Some(base), is_optional: true, .. }) => {
                let own = self.presence(&own_part(value.clone()))?;
                let sent = self.guarded(not(own.clone()), |builder| builder.request_presence(base))?;
                or([own, sent])
            }
            Value::Object(Object { entries, is_optional: true, .. }) => {
                or(entries.iter().map(|(_, entry)| self.presence(entry)).collect::<Built<Vec<_>>>()?)
            }
            Value::Duration(length, _) => self.presence(length)?,
            _ => Condition::ALWAYS,
        })
    }

    fn request_presence(&mut self, path: &str) -> Built<Condition> {
        self.inputs.see(path);
        let is_object = self.inputs.kind(path).is_none();
        let inner = self.inputs.inside(path).find(|inner| is_object && self.inputs.kind(inner).is_some());
        // No field holds an object, but it is there if a value inside it is.
        if let Some(inner) = inner {
            self.required.push(self.need(inner));
            return Ok(Condition::ALWAYS);
        }
        self.inputs.guess(path, FieldType::Text);
        self.inputs.make_optional(path);
        Ok(present(path))
    }

    /// `first`, or `second` in place of a null.
    pub fn fallback(&mut self, first: Value, second: Value) -> Built<Value> {
        if let (Value::Request(path), Some(kind)) = (&first, self.kind(&second)) {
            // An empty list says nothing of the entries.
            if second != Value::list([]) {
                self.inputs.guess(path, kind);
            }
        }
        if let (Value::Cases(rows), true) = (&first, self.varies(&first)) {
            let mut rows = rows.map(|row| self.fallback(row.value.clone(), second.clone()))?;
            rows.rows.push(Row::always(second));
            return self.counted(rows.into_cases());
        }
        Ok(Value::choice(self.presence(&first)?, first, second))
    }

    /// A test that the engine fails on if `value` is null.
    pub fn strict_test(&mut self, value: &Value, kind: FieldType, op: Op, operand: Operand) -> Built<Condition> {
        if self.fails_on(value) {
            return Ok(NEVER);
        }
        if !op.applies_to(kind) {
            return Err(msg!("model-operator-type", op = op.label(FieldType::Number), kind = kind.label()));
        }
        let test = Test { field: self.field(value, kind)?, op, operand: Some(operand) };
        test.paths().for_each(|path| self.risk(path));
        Ok(Condition::Test(test))
    }

    pub fn compare(&mut self, op: Op, left: &Value, right: &Value) -> Built<Condition> {
        match (left, right) {
            _ if op == Op::IsNot => return self.compare(Op::Is, left, right).map(not),
            (Value::Duration(left, unit), Value::Duration(right, other)) if unit == other => {
                return self.compare(op, left, right);
            }
            _ if op != Op::Is && (self.fails_on(left) || self.fails_on(right)) => return Ok(NEVER),
            (Value::Constant(left), Value::Constant(right)) => return constants(op, left, right),
            _ if matches!(left, Value::Constant(_)) || left.literal().is_some() && right.literal().is_none() => {
                return self.compare(mirrored(op), right, left);
            }
            (_, Value::Constant(Json::Null)) if op == Op::Is => return self.presence(left).map(not),
            (_, Value::Constant(constant)) if op == Op::Is => return self.among(left, std::slice::from_ref(constant)),
            (Value::Cases(rows), _) if self.varies(left) => {
                return self.by_cases(rows, |builder, left| builder.compare(op, left, right));
            }
            _ => {}
        }
        let likely = if op == Op::Is { FieldType::Text } else { FieldType::Number };
        let kind = self.dated_kind(left).unwrap_or_else(|| self.common_kind(&[left, right], likely));
        let operand = match right.literal() {
            Some(constant) if self.kind(right) == Some(kind) || constant.is_string() && kind != FieldType::Number => {
                Operand::Value(constant.clone())
            }
            _ => Operand::Other(self.field(right, kind)?),
        };
        let risks = self.risks.len();
        let test = self.strict_test(left, kind, op, operand)?;
        self.risks.truncate(if op == Op::Is { risks } else { usize::MAX });
        Ok(test)
    }

    /// GoRules compares a date with a text by reading the text as one.
    fn dated_kind(&self, value: &Value) -> Option<FieldType> {
        self.kind(value).filter(|kind| !self.is_feel() && matches!(kind, FieldType::Date | FieldType::Datetime))
    }

    /// That `value` equals one of `constants`.
    pub fn among(&mut self, value: &Value, constants: &[Json]) -> Built<Condition> {
        let (nulls, constants): (Vec<_>, Vec<_>) = constants.iter().cloned().partition(Json::is_null);
        if !nulls.is_empty() {
            return Ok(or([not(self.presence(value)?), self.among(value, &constants)?]));
        }
        let Some(wanted) = constants.iter().find_map(of_constant) else { return Ok(NEVER) };
        let kind = match value {
            Value::Constant(own) => return Ok(truth(constants.iter().any(|other| json::equal(own, other)))),
            Value::Test(condition) => {
                let case = |flag: bool| if flag { condition.clone() } else { not(condition.clone()) };
                return Ok(or(constants.iter().filter_map(Json::as_bool).map(case)));
            }
            Value::Cases(rows) if self.varies(value) || self.kind(value).is_none() => {
                return self.by_cases(rows, |builder, value| builder.among(value, &constants));
            }
            _ if let Some(kind) = self.dated_kind(value) => kind,
            Value::Request(_) | Value::Passed(_) => wanted,
            _ => self.kind(value).filter(|kind| *kind != FieldType::List).unwrap_or(wanted),
        };
        let is_dated = self.dated_kind(value).is_some();
        if self.is_feel() && constants.iter().any(|constant| of_constant(constant) != Some(kind)) {
            return Err(msg!("model-wrong-type", kind = kind.label()));
        }
        if matches!(value, Value::Request(_)) && constants.iter().any(|constant| of_constant(constant) != Some(wanted))
        {
            return Err(msg!("model-wrong-type", kind = wanted.label()));
        }
        let path = self.field(value, kind)?;
        let listed = self.inputs.field(&path).and_then(|field| field.values);
        let is_listed = |text: &str| listed.as_ref().is_none_or(|listed| listed.iter().any(|value| value == text));
        let fits = |constant: &Json| of_constant(constant) == Some(if is_dated { FieldType::Text } else { kind });
        let constants: Vec<_> =
            constants.into_iter().filter(|it| fits(it) && it.as_str().is_none_or(is_listed)).collect();
        let test = match constants.len() > 1 && Op::OneOf.applies_to(kind) {
            true => Condition::test(&path, Op::OneOf, constants),
            false => or(constants.into_iter().map(|constant| Condition::test(&path, Op::Is, constant))),
        };
        Ok(if self.may_be_missing(&path) { and([present(&path), test]) } else { test })
    }

    /// That one of `parts` holds, as one test if they are plain values of one field.
    pub fn any(&self, parts: Vec<Condition>) -> Condition {
        let first = parts.first().and_then(|first| first.paths().next());
        match first.and_then(|path| self.domain(path)).and_then(|field| one_of(&parts, &field)) {
            Some(test) => test,
            None => or(parts),
        }
    }

    /// That `value` lies between two ends.
    pub fn within(&mut self, value: &Value, ends: [(Op, Value); 2]) -> Built<Condition> {
        let [above, below] = [self.compare(ends[0].0, value, &ends[0].1)?, self.compare(ends[1].0, value, &ends[1].1)?];
        if let (Condition::Test(low), Condition::Test(high)) = (&above, &below)
            && (low.op, high.op, &low.field) == (Op::AtLeast, Op::AtMost, &high.field)
            && let (Some(least), Some(most)) = (low.value(), high.value())
        {
            return Ok(Condition::test(&low.field, Op::Between, vec![least.clone(), most.clone()]));
        }
        Ok(and([above, below]))
    }

    /// Rejects a request that has a value of its own at `path`, which the engine would mix into the result.
    pub fn forbid(&mut self, path: &str) {
        self.inputs.see(path);
        self.inputs.guess(path, FieldType::Text);
        self.fault(present(path), msg!("model-rule-sent", label = self.label_of(path)));
    }
}

fn mirrored(op: Op) -> Op {
    match op {
        Op::LessThan => Op::MoreThan,
        Op::MoreThan => Op::LessThan,
        Op::AtMost => Op::AtLeast,
        Op::AtLeast => Op::AtMost,
        other => other,
    }
}

fn constants(op: Op, left: &Json, right: &Json) -> Built<Condition> {
    if op == Op::Is {
        return Ok(truth(json::equal(left, right)));
    }
    let number = |value: &Json| value.as_number().and_then(Fraction::parse);
    let numbers = number(left).zip(number(right));
    let (left, right) = numbers.ok_or_else(|| msg!("model-wrong-type", kind = FieldType::Number.label()))?;
    Ok(truth(match left.cmp(&right) {
        Ordering::Less => matches!(op, Op::LessThan | Op::AtMost),
        Ordering::Equal => matches!(op, Op::AtMost | Op::AtLeast),
        Ordering::Greater => matches!(op, Op::MoreThan | Op::AtLeast),
    }))
}
