//! The cells of a plain DMN or GoRules table: tests against constants, and constants. The spellings of spreadsheet cells
//! do not apply to them.

use messages::{Message, msg};
use model::grid::{self, CellError, Comma, Notation, Point};
use model::{Condition, Field, FieldType, Op, Operand, Test};
use serde_json::Value;

use super::logic::one_of;
use super::syntax::{Expr, Language, Names, Parser};

type Read<T> = Result<T, CellError>;

/// The tests on `field` that the input entry `text` makes.
pub fn test(language: Language, text: &str, field: &Field, notation: &Notation) -> Read<Condition> {
    let tests = Parser::new(text, language, &Names::new()).tests()?;
    Cell { text, language, field, notation }.condition(&tests)
}

/// The value of the output entry `text`.
pub fn constant(language: Language, text: &str) -> Read<Value> {
    let value = Parser::new(text, language, &Names::new()).expression().ok().and_then(|it| it.constant());
    Ok(value.ok_or_else(|| msg!("expression-not-constant", text = text))?)
}

struct Cell<'a> {
    text: &'a str,
    language: Language,
    field: &'a Field,
    notation: &'a Notation,
}

impl Cell<'_> {
    fn unsupported(&self) -> Message {
        msg!("expression-unsupported", rest = self.text, language = self.language.name())
    }

    fn is_subject(&self, expression: &Expr) -> bool {
        matches!(expression, Expr::Name(name) if name == self.language.subject())
    }

    fn condition(&self, tests: &Expr) -> Read<Condition> {
        let each = |parts: &[Expr]| parts.iter().map(|part| self.condition(part)).collect::<Read<Vec<_>>>();
        match tests {
            Expr::All(parts) => each(parts).map(grid::all),
            Expr::Any(parts) => Ok(self.any(each(parts)?)),
            Expr::Not(part) => self.condition(part).map(grid::negated),
            Expr::Passes(subject, tests) if self.is_subject(subject) => self.condition(tests),
            Expr::Compare(op, subject, operand) if self.is_subject(subject) => self.compare(*op, operand),
            Expr::In(subject, among) if self.is_subject(subject) => match &**among {
                Expr::Range(ends) => self.range(ends),
                Expr::List(values) => {
                    Ok(self.any(values.iter().map(|value| self.compare(Op::Is, value)).collect::<Read<_>>()?))
                }
                value if self.language == Language::Feel => self.compare(Op::Is, value),
                _ => Err(self.unsupported().into()),
            },
            Expr::Call(name, arguments)
                if let [subject, operand] = &arguments[..]
                    && self.is_subject(subject) =>
            {
                match (name.as_str(), self.language) {
                    ("contains", _) => self.compare(Op::Contains, operand),
                    ("starts with", _) | ("startsWith", Language::Zen) => self.compare(Op::StartsWith, operand),
                    ("ends with", _) | ("endsWith", Language::Zen) => self.compare(Op::EndsWith, operand),
                    _ => Err(self.unsupported().into()),
                }
            }
            _ => Err(self.unsupported().into()),
        }
    }

    /// The condition that one of `parts` holds, as one test if they are plain values.
    fn any(&self, parts: Vec<Condition>) -> Condition {
        one_of(&parts, self.field).unwrap_or_else(|| grid::alone_or(parts, Condition::Any))
    }

    fn range(&self, [(above, low), (below, high)]: &[(Op, Expr); 2]) -> Read<Condition> {
        match (*above, self.operand(low)?, *below, self.operand(high)?) {
            (Op::AtLeast, Operand::Value(low), Op::AtMost, Operand::Value(high)) => {
                self.test(Op::Between, Operand::Value(vec![low, high].into()))
            }
            (above, low, below, high) => Ok(Condition::All(vec![self.test(above, low)?, self.test(below, high)?])),
        }
    }

    fn compare(&self, op: Op, operand: &Expr) -> Read<Condition> {
        if matches!(op, Op::Is | Op::IsNot) && *operand == Expr::Constant(Value::Null) {
            let op = if op == Op::Is { Op::IsMissing } else { Op::IsPresent };
            return Ok(Condition::Test(Test { field: self.field.path.clone(), op, operand: None }));
        }
        self.test(op, self.operand(operand)?)
    }

    fn test(&self, op: Op, operand: Operand) -> Read<Condition> {
        if !op.applies_to(self.field.kind) || matches!(operand, Operand::Other(_)) && !op.takes_other() {
            let op = op.label(FieldType::Number);
            return Err(msg!("expression-operator-type", op = op, kind = self.field.kind.label()).into());
        }
        Ok(Condition::Test(Test { field: self.field.path.clone(), op, operand: Some(operand) }))
    }

    fn operand(&self, operand: &Expr) -> Read<Operand> {
        let kind = self.field.kind.family();
        let notation = || Notation { comma: Some(Comma::List), point: Some(Point::Decimal), ..self.notation.clone() };
        let (written, is_dated) = match operand {
            Expr::Call(name, arguments)
                if let ([text], Language::Feel, "date" | "date and time") =
                    (&arguments[..], self.language, &**name) =>
            {
                (text, true)
            }
            _ if let Some(path) = operand.path() => return Ok(Operand::Other(path)),
            _ => (operand, false),
        };
        let value = written.constant().ok_or_else(|| self.unsupported())?;
        Ok(Operand::Value(match (&value, kind) {
            (Value::String(text), FieldType::Date | FieldType::Datetime) if is_dated => notation().value(text, kind)?,
            (Value::String(_), FieldType::Text) | (Value::Bool(_), FieldType::Boolean) if !is_dated => value,
            (Value::Number(number), FieldType::Number) if !is_dated => {
                notation().value(&number.as_str().to_lowercase(), kind)?
            }
            _ => {
                let written = value.to_string();
                return Err(msg!("expression-wrong-type", kind = self.field.kind.label(), written = written).into());
            }
        }))
    }
}
