//! From a formula's text to its term.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use messages::msg;
use serde_json::Value;

use super::error::{FormulaError, Result, fail};
use super::functions::Callee;
use super::names::Names;
use super::syntax::{Node, Operator, Syntax, parse};
use super::tokens::constant;
use super::types::result_type;
use crate::editing::naming::fresh_identifier;
use crate::grid::{self, Notation};
use crate::meaning::{
    Condition, Field, FieldType, Function, NOW, Op, Operand, OperandShape, Rounding, Take, Term, Test, Vocabulary,
};

/// The most decimals that a number is rounded to, and the most tens.
const MAX_DECIMALS: i8 = 12;
/// `ROUNDDOWN` and `ROUNDUP` repeat what they round, so each one around another doubles the term.
const MAX_REPEATED_TERMS: usize = 1_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Parsed {
    pub term: Term,
    /// The inline fields that the term reads and the document does not have yet.
    pub inline: Vec<Field>,
}

impl Parsed {
    /// The fields that a document must have for the term: its new inline fields, and those of `fields` that it reads.
    pub fn needed(&self, fields: &[Field]) -> Vec<Field> {
        let terms = self.inline.iter().flat_map(|field| &field.formula).chain([&self.term]);
        let paths = Vec::from_iter(terms.flat_map(Term::paths));
        fields.iter().filter(|field| paths.contains(&field.path.as_str())).chain(&self.inline).cloned().collect()
    }
}

pub fn read(text: &str, fields: &[Field]) -> std::result::Result<Parsed, FormulaError> {
    Reader::run(text, fields, None)
}

/// The first fault of `text`, which may also be a part of the wrong type. `vocabulary` has the text's inline fields.
pub fn check(text: &str, fields: &[Field], vocabulary: &Vocabulary) -> Option<FormulaError> {
    Reader::run(text, fields, Some(vocabulary)).err()
}

struct Reader<'a> {
    names: Names,
    /// Those that were given, and then the new inline ones.
    fields: Vec<Field>,
    /// The items that the part being read is worked out for, one by one.
    items: Vec<String>,
    vocabulary: Option<&'a Vocabulary>,
}

impl<'a> Reader<'a> {
    fn run(text: &str, fields: &[Field], vocabulary: Option<&'a Vocabulary>) -> Result<Parsed> {
        let mut reader = Self { names: Names::new(fields), fields: fields.to_vec(), items: Vec::new(), vocabulary };
        let term = reader.term(&parse(text, &reader.names)?)?;
        Ok(Parsed { term, inline: reader.fields.split_off(fields.len()) })
    }

    fn term(&mut self, node: &Node) -> Result<Term> {
        let term = match &node.syntax {
            Syntax::Blank => return Ok(Term::Blank),
            Syntax::Constant(value) => return Ok(Term::Constant(value.clone())),
            Syntax::Field(path) => Term::field(path),
            Syntax::Operation(Operator::Apply(function), parts) => Term::Call(*function, self.terms(parts)?),
            Syntax::Operation(..) => truth_of(self.condition(node)?),
            Syntax::Call(name, span, parts) => self.call(callee(name, span)?, node, parts)?,
        };
        // A part inside `over` cannot be compiled alone.
        match self.vocabulary.filter(|_| self.items.is_empty()).map(|it| it.compile_term(&term, None)) {
            Some(Err(cause)) => fail(&node.span, cause),
            _ => Ok(term),
        }
    }

    fn terms(&mut self, nodes: &[Node]) -> Result<Vec<Term>> {
        nodes.iter().map(|node| self.term(node)).collect()
    }

    fn call(&mut self, callee: Callee, node: &Node, parts: &[Node]) -> Result<Term> {
        let items = parts.first().and_then(|first| self.field_of(first)).filter(|it| it.kind == FieldType::Items);
        let items = items.map(|field| field.path.clone());
        let take = match callee {
            Callee::Over(take) => Some(take),
            Callee::Each(_) => Some(Take::List),
            Callee::Function(Function::Add) => Some(Take::Sum),
            Callee::Function(Function::Min) => Some(Take::Min),
            Callee::Function(Function::Max) => Some(Take::Max),
            _ => None,
        };
        if let Some((items, take)) = items.zip(take) {
            return self.over(callee, items, take, node, &parts[1..]);
        }
        Ok(match (callee, parts) {
            (Callee::Function(function), _) => Term::Call(function, self.terms(parts)?),
            (Callee::Over(Take::Average), [_, _, ..]) => {
                let sum = Term::Call(Function::Add, self.terms(parts)?);
                Term::Call(Function::Divide, vec![sum, Term::constant(parts.len())])
            }
            (Callee::Round(mode), [of]) => rounded(mode, self.term(of)?, 0),
            (Callee::Round(Rounding::Round), [of, places]) => {
                rounded(Rounding::Round, self.term(of)?, decimals(places)?)
            }
            (Callee::Round(mode), [of, step]) => to_multiple(mode, self.term(of)?, self.term(step)?),
            (Callee::RoundDown | Callee::RoundUp, [of] | [of, _]) => {
                let of = self.term(of)?;
                if of.walk().len() > MAX_REPEATED_TERMS {
                    return fail(&node.span, msg!("formula-too-deep"));
                }
                rounded_by_size(callee, &of, parts.get(1).map_or(Ok(0), decimals)?)
            }
            (Callee::If, [when, then, otherwise]) => Term::If {
                when: Box::new(self.condition(when)?),
                then: Box::new(self.term(then)?),
                otherwise: Box::new(self.term(otherwise)?),
            },
            (Callee::Since(unit), [from]) => Term::Elapsed { unit, from: self.path(from)?, to: None },
            (Callee::Between(unit), [from, to]) => {
                Term::Elapsed { unit, from: self.path(from)?, to: Some(self.path(to)?) }
            }
            (Callee::Now, []) => Term::field(NOW),
            (Callee::Length, [of]) => Term::Length(self.path(of)?),
            (Callee::Record, _) if parts.len().is_multiple_of(2) => {
                let entry = |pair: &[Node]| match &pair[0].syntax {
                    Syntax::Constant(Value::String(name)) => Ok((name.clone(), self.term(&pair[1])?)),
                    _ => fail(&pair[0].span, msg!("formula-needs-name")),
                };
                Term::Object(parts.chunks(2).map(entry).collect::<Result<_>>()?)
            }
            (Callee::Optional, [of]) => Term::Optional(self.path(of)?),
            (Callee::Copy, [Node { syntax: Syntax::Constant(Value::String(path)), .. }]) => Term::Copy(path.clone()),
            (Callee::When, [when, give] | [when, give, _]) => Term::When {
                when: Box::new(self.condition(when)?),
                give: Box::new(self.term(give)?),
                otherwise: parts.get(2).map(|otherwise| self.term(otherwise)).transpose()?.map(Box::new),
            },
            (Callee::And | Callee::Or | Callee::Not | Callee::Test(_), _) => truth_of(self.condition(node)?),
            _ => return misused(callee, node),
        })
    }

    fn over(&mut self, callee: Callee, items: String, take: Take, node: &Node, parts: &[Node]) -> Result<Term> {
        let (of, filter) = match (take.needs_value(), parts) {
            (false, [] | [_]) => (None, parts.first()),
            (true, [of] | [of, _]) => (Some(of), parts.get(1)),
            _ => return misused(if matches!(callee, Callee::Each(_)) { callee } else { Callee::Over(take) }, node),
        };
        self.items.push(items.clone());
        let of = of.map(|of| self.term(of)).transpose()?.map(Box::new);
        let filter = filter.map(|filter| self.condition(filter)).transpose()?.map(Box::new);
        self.items.pop();
        Ok(match (callee, of) {
            (Callee::Each(keep), Some(give)) => Term::Each { items, filter, give, keep },
            (_, of) => Term::Over { items, take, of, filter },
        })
    }

    fn condition(&mut self, node: &Node) -> Result<Condition> {
        let (callee, parts) = match &node.syntax {
            Syntax::Blank => return Ok(Condition::Blank),
            Syntax::Constant(Value::Bool(true)) => return Ok(Condition::ALWAYS),
            Syntax::Constant(Value::Bool(false)) => return Ok(Condition::Any(Vec::new())),
            Syntax::Operation(Operator::And, parts) => (Some(Callee::And), &parts[..]),
            Syntax::Operation(Operator::Or, parts) => (Some(Callee::Or), &parts[..]),
            Syntax::Operation(Operator::Compare(op), parts) => (Some(Callee::Test(*op)), &parts[..]),
            Syntax::Call(name, span, parts) => (Some(callee(name, span)?), &parts[..]),
            _ => (None, &[][..]),
        };
        let mut members = || parts.iter().map(|part| self.condition(part)).collect::<Result<Vec<_>>>();
        Ok(match (callee, parts) {
            (Some(Callee::And), _) => Condition::All(members()?),
            (Some(Callee::Or), _) => Condition::Any(members()?),
            (Some(Callee::Not), [part]) => Condition::Not(Box::new(self.condition(part)?)),
            (Some(Callee::Test(op)), [subject, rest @ ..]) => {
                let test = self.test(op, node, subject, rest)?;
                if let Some(Err(cause)) = self.vocabulary.map(|vocabulary| vocabulary.compile_test(&test)) {
                    return fail(&node.span, cause);
                }
                Condition::Test(test)
            }
            (Some(callee @ (Callee::Not | Callee::Test(_))), _) => return misused(callee, node),
            _ => {
                let path = self.path(node)?;
                if Field::find(&self.fields, &path).is_some_and(|field| field.kind != FieldType::Boolean) {
                    return fail(&node.span, msg!("formula-needs-condition"));
                }
                Condition::test(path, Op::Is, true)
            }
        })
    }

    fn test(&mut self, op: Op, node: &Node, subject: &Node, rest: &[Node]) -> Result<Test> {
        if let [other] = rest
            && let Some(mirror) = mirrored(op)
            && fixed(subject).is_ok()
            && fixed(other).is_err()
        {
            return self.test(mirror, node, other, std::slice::from_ref(subject));
        }
        let field = self.path(subject)?;
        let operand = match (op.operand_shape(), rest) {
            (OperandShape::None, []) | (_, [Node { syntax: Syntax::Blank, .. }]) => None,
            (OperandShape::None, _) | (_, []) | (OperandShape::One | OperandShape::Window, [_, _, ..]) => {
                return misused(Callee::Test(op), node);
            }
            (shape, [only]) => Some(self.operand(shape, only)?),
            (_, several) => Some(Operand::Value(several.iter().map(fixed).collect::<Result<_>>()?)),
        };
        Ok(Test { field, op, operand })
    }

    fn operand(&mut self, shape: OperandShape, node: &Node) -> Result<Operand> {
        Ok(match (&node.syntax, shape) {
            (Syntax::Constant(Value::String(text)), OperandShape::Window) => match window(text) {
                Some(window) => Operand::Value(window),
                None => return fail(&node.span, msg!("formula-not-window")),
            },
            (Syntax::Constant(one), OperandShape::Many) if !one.is_array() => Operand::Value(vec![one.clone()].into()),
            (Syntax::Constant(value), _) => Operand::Value(value.clone()),
            (Syntax::Call(name, _, parts), _) if Callee::named(name) == Some(Callee::NamedList) => match &parts[..] {
                [Node { syntax: Syntax::Constant(Value::String(name)), .. }] => Operand::List(name.clone()),
                _ => return misused(Callee::NamedList, node),
            },
            _ => Operand::Other(self.path(node)?),
        })
    }

    fn field_of(&self, node: &Node) -> Option<&Field> {
        let Syntax::Field(path) = &node.syntax else { return None };
        self.names.field(path)
    }

    /// The field that `node` names, or an inline one that has its value.
    fn path(&mut self, node: &Node) -> Result<String> {
        if let Some(field) = self.field_of(node) {
            return Ok(field.path.clone());
        }
        let term = match self.term(node)? {
            Term::Field(path) => return Ok(path),
            term => term,
        };
        let paths = term.paths();
        let reads_item = |items: &String| {
            let is_inside = |path: &&str| path.strip_prefix(items.as_str()).is_some_and(|rest| rest.starts_with('.'));
            paths.iter().any(is_inside) && !paths.contains(&items.as_str())
        };
        if self.items.iter().any(reads_item) {
            return fail(&node.span, msg!("formula-item-comparison"));
        }
        let is_same = |field: &&Field| field.is_inline() && !field.is_block() && field.formula.as_ref() == Some(&term);
        if let Some(field) = self.fields.iter().find(is_same) {
            return Ok(field.path.clone());
        }
        // Named after its content, so that two authors never give one name to different terms.
        let mut hasher = DefaultHasher::new();
        serde_json::to_string(&term).ok().hash(&mut hasher);
        let wanted = format!("#{:08x}", hasher.finish() >> 32);
        let path = fresh_identifier(&wanted, |path| Field::find(&self.fields, path).is_some());
        let kind = match &term {
            Term::Constant(Value::String(text)) if crate::parse_date(text).is_some() => FieldType::Date,
            Term::Constant(Value::String(text)) if crate::parse_instant(text).is_some() => FieldType::Datetime,
            _ => result_type(&term, &self.fields).unwrap_or(FieldType::Number),
        };
        self.fields.push(Field { formula: Some(term), ..Field::new(&path, kind) });
        Ok(path)
    }
}

fn callee(name: &str, span: &Range<usize>) -> Result<Callee> {
    Callee::named(name).map_or_else(|| fail(span, msg!("formula-unknown-function", name = name)), Ok)
}

fn misused<T>(callee: Callee, node: &Node) -> Result<T> {
    fail(&node.span, msg!("formula-misused", usage = callee.usage()))
}

fn fixed(node: &Node) -> Result<Value> {
    match &node.syntax {
        Syntax::Constant(value) => Ok(value.clone()),
        _ => fail(&node.span, msg!("formula-needs-constant")),
    }
}

fn decimals(node: &Node) -> Result<i8> {
    let whole = fixed(node).ok().and_then(|value| i8::try_from(value.as_i64()?).ok());
    let allowed = whole.filter(|whole| (-MAX_DECIMALS..=MAX_DECIMALS).contains(whole));
    allowed.map_or_else(|| fail(&node.span, msg!("formula-bad-decimals", limit = i64::from(MAX_DECIMALS))), Ok)
}

/// The comparison that says the same with its sides swapped.
fn mirrored(op: Op) -> Option<Op> {
    Some(match op {
        Op::Is | Op::IsNot => op,
        Op::LessThan => Op::MoreThan,
        Op::AtMost => Op::AtLeast,
        Op::MoreThan => Op::LessThan,
        Op::AtLeast => Op::AtMost,
        _ => return None,
    })
}

/// Weekly hours, as a table's cell spells them.
pub(super) fn window(text: &str) -> Option<Value> {
    match grid::read_cell(&format!("during {text}"), Field::now(), &Notation::TYPED).ok()? {
        Condition::Test(test) => test.value().cloned(),
        _ => None,
    }
}

/// Yes where `when` holds, and no where it does not.
pub(super) fn truth_of(when: Condition) -> Term {
    Term::If { when: Box::new(when), then: Box::new(Term::constant(true)), otherwise: Box::new(Term::constant(false)) }
}

fn rounded(mode: Rounding, of: Term, decimals: i8) -> Term {
    Term::Round { mode, of: Box::new(of), decimals }
}

/// The step to which so many decimals round: 0.01 for 2.
pub(super) fn step(decimals: i8) -> Term {
    constant(&format!("1e{}", -i16::from(decimals))).map_or(Term::Blank, Term::Constant)
}

/// As in a spreadsheet, `FLOOR` and `CEILING` take a step and not a number of decimals.
fn to_multiple(mode: Rounding, of: Term, size: Term) -> Term {
    match (-MAX_DECIMALS..=MAX_DECIMALS).find(|&decimals| step(decimals) == size) {
        Some(decimals) => rounded(mode, of, decimals),
        None => {
            let steps = rounded(mode, Term::Call(Function::Divide, vec![of, size.clone()]), 0);
            Term::Call(Function::Multiply, vec![steps, size])
        }
    }
}

/// Of the two summands, the first is 0 for a negative number and the second for a positive one.
pub(super) fn rounded_by_size(callee: Callee, of: &Term, decimals: i8) -> Term {
    let [positive, negative] = match callee {
        Callee::RoundDown => [Rounding::Floor, Rounding::Ceil],
        _ => [Rounding::Ceil, Rounding::Floor],
    };
    let part = |function, mode| Term::Call(function, vec![rounded(mode, of.clone(), decimals), Term::constant(0)]);
    Term::Call(Function::Add, vec![part(Function::Max, positive), part(Function::Min, negative)])
}
