//! Arithmetic, and numbers as texts.

use messages::msg;
use model::{FieldType, Function, Op, Rounding, Take, Term, TimeUnit};

use super::builder::{Builder, Built};
use super::terms::branch;
use super::value::{Json, Value};
use crate::import::syntax::Arithmetic;

pub fn number(term: Term) -> Value {
    Value::Term(term, FieldType::Number)
}

pub fn rounded(mode: Rounding, of: Term, decimals: i8) -> Term {
    Term::Round { mode, of: Box::new(of), decimals }
}

fn call<const N: usize>(function: Function, arguments: [Term; N]) -> Term {
    Term::Call(function, arguments.into())
}

impl Builder {
    pub fn chain(&mut self, first: Value, rest: Vec<(Arithmetic, Value)>) -> Built<Value> {
        let operands: Vec<_> = std::iter::once(&first).chain(rest.iter().map(|(_, value)| value)).collect();
        if rest.iter().all(|(operator, _)| *operator == Arithmetic::Add)
            && self.common_kind(&operands, FieldType::Number) == FieldType::Text
        {
            let texts = operands.into_iter().filter(|text| **text != Value::constant(""));
            let texts = texts.map(|text| self.operand(text, FieldType::Text)).collect::<Built<_>>()?;
            return Ok(Value::Term(Term::Call(Function::Join, texts), FieldType::Text));
        }
        if let [(Arithmetic::Subtract, earlier)] = &rest[..]
            && self.is_feel()
            && matches!(self.kind(&first), Some(FieldType::Date | FieldType::Datetime))
        {
            let seconds = self.elapsed(TimeUnit::Seconds, earlier, &first)?;
            return Ok(Value::Duration(Box::new(number(seconds)), TimeUnit::Seconds));
        }
        let mut term = self.operand(&first, FieldType::Number)?;
        for (operator, value) in rest {
            let next = self.operand(&value, FieldType::Number)?;
            term = match (operator, term) {
                (Arithmetic::Add, Term::Call(function @ Function::Add, mut parts))
                | (Arithmetic::Multiply, Term::Call(function @ Function::Multiply, mut parts)) => {
                    parts.push(next);
                    term = Term::Call(function, parts);
                    continue;
                }
                (Arithmetic::Add, term) => call(Function::Add, [term, next]),
                (Arithmetic::Multiply, term) => call(Function::Multiply, [term, next]),
                (Arithmetic::Subtract, term) => call(Function::Subtract, [term, next]),
                (Arithmetic::Divide, term) => call(Function::Divide, [term, next]),
                (Arithmetic::Power, _)
                    if value.literal().is_some_and(|it| it.as_f64().is_some_and(|it| it.fract() != 0.0)) =>
                {
                    return Err(msg!("model-exponent"));
                }
                (Arithmetic::Power, term) => call(Function::Power, [term, next]),
                // It has the sign of the number that is divided.
                (Arithmetic::Remainder, term) => {
                    let divisor = call(Function::Abs, [next]);
                    let part = |function, term| call(function, [term, Term::constant(0)]);
                    let below = part(Function::Max, call(Function::Subtract, [Term::constant(0), term.clone()]));
                    let parts =
                        [part(Function::Max, term), below].map(|it| call(Function::Modulo, [it, divisor.clone()]));
                    call(Function::Subtract, parts)
                }
            };
            self.counted(number(term.clone()))?;
        }
        Ok(number(term))
    }

    pub fn negative(&mut self, value: Value) -> Built<Value> {
        self.chain(Value::constant(0), vec![(Arithmetic::Subtract, value)])
    }

    /// `term` without its fraction.
    pub fn truncated(&mut self, term: Term, decimals: i8) -> Built<Term> {
        let is_negative = self.compare(Op::LessThan, &number(term.clone()), &Value::constant(0))?;
        Ok(branch(
            is_negative,
            rounded(Rounding::Ceil, term.clone(), decimals),
            rounded(Rounding::Floor, term, decimals),
        ))
    }

    /// GoRules prints as many decimals as its arithmetic happens to carry, so `1.5 * 2` is "3.0". Only numbers for
    /// which that makes no difference are taken.
    pub fn text(&mut self, value: &Value) -> Built<Value> {
        let kind = self.common_kind(&[value], FieldType::Text);
        let term = match value {
            Value::Constant(constant @ (Json::Bool(_) | Json::Number(_))) => {
                return Ok(Value::constant(constant.to_string()));
            }
            _ if kind == FieldType::Text && !self.is_optional(value) => return Ok(value.clone()),
            _ if self.is_optional(value) && !self.is_feel() => {
                let is_there = self.presence(value)?;
                let term = Term::Field(self.field(value, kind)?);
                let text = self.spelled(term, kind)?;
                branch(is_there, text, Term::constant("null"))
            }
            _ => self.term(value, kind).and_then(|term| self.spelled(term, kind))?,
        };
        Ok(Value::Term(term, FieldType::Text))
    }

    fn spelled(&self, term: Term, kind: FieldType) -> Built<Term> {
        match kind {
            FieldType::Text => Ok(term),
            FieldType::Number if !self.is_feel() && self.decimals(&term, 0) == Decimals::Any => {
                Err(msg!("model-decimals"))
            }
            FieldType::Number | FieldType::Boolean => Ok(call(Function::ExactText, [term])),
            FieldType::Date if self.is_feel() => Ok(call(Function::ExactText, [term])),
            _ => Err(msg!("model-wrong-type", kind = FieldType::Text.label())),
        }
    }

    fn decimals(&self, term: &Term, level: usize) -> Decimals {
        /// Fields that rest on fields are followed this far.
        const LEVELS: usize = 4;
        let of = |terms: Vec<&Term>, level| Vec::from_iter(terms.into_iter().map(|term| self.decimals(term, level)));
        let most = |all: Vec<Decimals>| all.into_iter().max().unwrap_or(Decimals::None);
        match term {
            Term::Constant(value) => match value.to_string() {
                text if text.contains(['e', 'E']) || text.contains('.') && text.ends_with('0') => Decimals::Any,
                text if text.contains('.') => Decimals::Needed,
                _ => Decimals::None,
            },
            Term::Field(path) => match self.values.iter().find(|field| field.path == *path) {
                None => Decimals::Needed,
                Some(_) if level == LEVELS => Decimals::Any,
                Some(field) => match most(of(self.facts[path].terms.iter().collect(), level + 1)) {
                    Decimals::Needed if field.take == Some(Take::Sum) => Decimals::Any,
                    decimals => decimals,
                },
            },
            Term::Round { decimals: 0, .. } | Term::Length(_) | Term::Over { take: Take::Count, .. } => Decimals::None,
            Term::If { .. } | Term::Call(Function::Min | Function::Max | Function::Abs, _) => {
                most(of(term.parts(), level))
            }
            Term::Call(function @ (Function::Add | Function::Subtract | Function::Multiply), _) => {
                let mut parts = of(term.parts(), level);
                parts.retain(|part| *part != Decimals::None);
                match parts[..] {
                    [] => Decimals::None,
                    [alone] if *function != Function::Multiply => alone,
                    _ => Decimals::Any,
                }
            }
            _ => Decimals::Any,
        }
    }
}

/// The decimals that GoRules carries for a number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Decimals {
    None,
    /// The last is not 0.
    Needed,
    Any,
}

/// `term` rounded as FEEL's `decimal` does it, with a half going to the even digit.
pub fn rounded_to_even(term: Term, decimals: i8) -> Term {
    let half = call(Function::Divide, [term, Term::constant(2)]);
    let quarter = Term::Constant(format!("25e{}", -2 - i32::from(decimals)).parse().unwrap_or_default());
    let low = rounded(Rounding::Floor, call(Function::Add, [half.clone(), quarter.clone()]), decimals);
    call(Function::Add, [low, rounded(Rounding::Ceil, call(Function::Subtract, [half, quarter]), decimals)])
}
