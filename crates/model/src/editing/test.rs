//! Edits to a single test.

use serde_json::{Value, json};

use crate::meaning::request::ACTION_NAME;
use crate::meaning::{Condition, Field, FieldType, Op, Operand, OperandShape, Test};

impl Test {
    /// The test that a field's block starts as.
    pub fn starting(field: &Field) -> Self {
        let op = match field.kind {
            FieldType::Boolean => return Self::new(&field.path, Op::Is, true),
            FieldType::Choice | FieldType::Text => Op::Is,
            FieldType::List => Op::HasAny,
            FieldType::Items => Op::IsPresent,
            FieldType::Integer | FieldType::Number | FieldType::Date | FieldType::Datetime => Op::AtLeast,
        };
        Self { field: field.path.clone(), op, operand: None }
    }

    /// "Is" for one value, "is one of" for any other number of them.
    pub fn among(path: &str, values: Vec<Value>) -> Self {
        match <[Value; 1]>::try_from(values) {
            Ok([only]) => Self::new(path, Op::Is, only),
            Err(values) => Self::new(path, Op::OneOf, values),
        }
    }

    /// This test with another operator, keeping its value wherever that still has one meaning.
    pub fn with_op(&self, op: Op) -> Self {
        let single = |op: Op| op.operand_shape() == OperandShape::One;
        let operand = match self.operand.clone() {
            same if op == self.op => same,
            Some(Operand::Value(value)) if single(self.op) && op.takes_many() => Some(Operand::Value(json!([value]))),
            Some(Operand::Value(Value::Array(mut many))) if self.op.takes_many() && single(op) && many.len() == 1 => {
                many.pop().map(Operand::Value)
            }
            value @ Some(Operand::Value(_)) if single(self.op) && single(op) => value,
            other @ Some(Operand::Other(_)) if op.takes_other() && self.op.takes_other() => other,
            Some(Operand::Other(_)) if !(op.takes_other_list() && self.op.takes_other_list()) => None,
            many if self.op.takes_many() && op.takes_many() => many,
            _ => None,
        };
        Self { field: self.field.clone(), op, operand }
    }

    /// The actions that it names, if it is "Action is …" or "Action is one of …".
    pub fn actions(&self) -> Option<&[Value]> {
        match (self.field == ACTION_NAME, self.op, self.value()?) {
            (true, Op::Is, one) => Some(std::slice::from_ref(one)),
            (true, Op::OneOf, Value::Array(many)) => Some(many),
            _ => None,
        }
    }
}

impl Condition {
    /// The actions that one of its outermost tests limits it to, and the path to that test.
    pub fn actions(&self) -> Option<(Vec<usize>, &[Value])> {
        self.line().into_iter().find_map(|(path, member)| match member {
            Self::Test(test) => Some((path, test.actions()?)),
            _ => None,
        })
    }
}
