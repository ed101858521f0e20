//! The structure of a formula's text, before its parts are given a meaning.

use std::ops::Range;

use messages::{Message, count, msg};
use serde_json::{Map, Value};

use super::error::{Result, fail};
use super::names::Names;
use super::tokens::{BLANK, Token, constant, tokens};
use crate::meaning::json::Decimal;
use crate::meaning::{Function, Op};

/// Leaves room for the deepest term around the deepest condition.
const MAX_LEVELS: usize = 64;
const MAX_CHARS: usize = 100_000;

pub(super) struct Node {
    pub span: Range<usize>,
    pub syntax: Syntax,
    levels: usize,
}

pub(super) enum Syntax {
    Blank,
    Constant(Value),
    Field(String),
    /// A function by its name in capitals, with the place of that name.
    Call(String, Range<usize>, Vec<Node>),
    Operation(Operator, Vec<Node>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operator {
    Or,
    And,
    Compare(Op),
    Apply(Function),
}

/// How tightly the parts of a formula hold together, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Binding {
    Or,
    And,
    Comparison,
    Join,
    Sum,
    Product,
    Negation,
    Power,
    Whole,
}

const OPERATORS: [(&str, Operator, Binding); 14] = [
    ("OR", Operator::Or, Binding::Or),
    ("AND", Operator::And, Binding::And),
    ("=", Operator::Compare(Op::Is), Binding::Comparison),
    ("<>", Operator::Compare(Op::IsNot), Binding::Comparison),
    ("<", Operator::Compare(Op::LessThan), Binding::Comparison),
    ("<=", Operator::Compare(Op::AtMost), Binding::Comparison),
    (">", Operator::Compare(Op::MoreThan), Binding::Comparison),
    (">=", Operator::Compare(Op::AtLeast), Binding::Comparison),
    ("&", Operator::Apply(Function::Join), Binding::Join),
    ("+", Operator::Apply(Function::Add), Binding::Sum),
    ("-", Operator::Apply(Function::Subtract), Binding::Sum),
    ("*", Operator::Apply(Function::Multiply), Binding::Product),
    ("/", Operator::Apply(Function::Divide), Binding::Product),
    ("^", Operator::Apply(Function::Power), Binding::Power),
];

impl Operator {
    /// How it is written between its parts, if it can be.
    pub fn sign(self) -> Option<(&'static str, Binding)> {
        let (sign, _, binding) = OPERATORS.into_iter().find(|(_, operator, _)| *operator == self)?;
        let shown = match sign {
            "*" => "×",
            "/" => "÷",
            other => other,
        };
        Some((shown, binding))
    }

    /// Whether a run of it is one operation on all the parts.
    pub fn repeats(self) -> bool {
        matches!(self, Self::Or | Self::And | Self::Apply(Function::Add | Function::Multiply | Function::Join))
    }
}

pub(super) fn parse(text: &str, names: &Names) -> Result<Node> {
    if text.chars().count() > MAX_CHARS {
        return fail(&(0..text.len()), msg!("formula-too-long", limit = count(MAX_CHARS)));
    }
    let mut tokens = tokens(text, names);
    tokens.reverse();
    let mut parser = Parser { tokens, end: text.len(), last: 0..0, open: 0 };
    parser.take("=");
    if parser.tokens.is_empty() {
        return node(0..0, Syntax::Blank);
    }
    let root = parser.expression(None)?;
    match parser.tokens.last() {
        None => Ok(root),
        Some((Token::Sign(")"), span)) => fail(span, msg!("formula-unopened")),
        Some(_) => parser.refuse(msg!("formula-needs-sign")),
    }
}

struct Parser {
    /// Those that are left, with the next one last.
    tokens: Vec<(Token, Range<usize>)>,
    end: usize,
    /// The place of the token that was taken last.
    last: Range<usize>,
    /// How many values have been begun and not finished.
    open: usize,
}

impl Parser {
    fn next(&mut self) -> Option<Token> {
        let (token, span) = self.tokens.pop()?;
        self.last = span;
        Some(token)
    }

    fn is_next(&self, wanted: &str) -> bool {
        match self.tokens.last() {
            Some((Token::Sign(sign), _)) => *sign == wanted,
            Some((Token::Word(word), _)) => word == wanted,
            _ => false,
        }
    }

    fn take(&mut self, wanted: &str) -> bool {
        self.is_next(wanted) && self.next().is_some()
    }

    /// Fails at the next token, with its own fault if it has one.
    fn refuse<T>(&self, cause: Message) -> Result<T> {
        match self.tokens.last() {
            Some((Token::Wrong(own), span)) => fail(span, own.clone()),
            Some((_, span)) => fail(span, cause),
            None => fail(&(self.end..self.end), cause),
        }
    }

    fn close(&mut self, sign: &str) -> Result<()> {
        match self.take(sign) {
            true => Ok(()),
            false if self.tokens.is_empty() => self.refuse(msg!("formula-unclosed", sign = sign)),
            false => self.refuse(msg!("formula-needs-sign")),
        }
    }

    /// With every operator that binds more tightly than `outer`.
    fn expression(&mut self, outer: Option<Binding>) -> Result<Node> {
        let mut left = self.signed()?;
        while let Some((sign, operator, binding)) =
            OPERATORS.into_iter().find(|(sign, _, binding)| Some(*binding) > outer && self.is_next(sign))
        {
            let start = left.span.start;
            let mut parts = vec![left];
            while (parts.len() < 2 || operator.repeats()) && self.take(sign) {
                parts.push(self.expression(Some(binding))?);
            }
            let span = start..self.last.end;
            let compares = |(sign, _, next): &(&str, _, Binding)| *next == binding && self.is_next(sign);
            if binding == Binding::Comparison && OPERATORS.iter().any(compares) {
                return self.refuse(msg!("formula-chained-comparison"));
            }
            left = node(span, Syntax::Operation(operator, parts))?;
        }
        Ok(left)
    }

    /// A value with the minus before it and the percent sign after it.
    fn signed(&mut self) -> Result<Node> {
        self.open += 1;
        if self.open > MAX_LEVELS {
            return self.refuse(msg!("formula-too-deep"));
        }
        let is_negated = !self.take("+") && self.take("-");
        let start = self.last.start;
        let mut value = if is_negated { self.signed()? } else { self.value()? };
        if is_negated {
            let span = start..self.last.end;
            // Spreadsheets and textbooks disagree about -2^2.
            if self.is_next("^") {
                return fail(&span, msg!("formula-minus-power"));
            }
            value = match &value.syntax {
                Syntax::Constant(Value::Number(number)) if !number.as_str().starts_with('-') => {
                    number_node(span, &format!("-{number}"))?
                }
                _ => {
                    let zero = number_node(span.clone(), "0")?;
                    node(span, Syntax::Operation(Operator::Apply(Function::Subtract), vec![zero, value]))?
                }
            };
        } else if self.take("%") {
            let span = value.span.start..self.last.end;
            value = match &value.syntax {
                Syntax::Constant(Value::Number(number)) => number_node(span, &format!("{}e-2", Decimal::from(number)))?,
                _ => {
                    let hundred = number_node(span.clone(), "100")?;
                    node(span, Syntax::Operation(Operator::Apply(Function::Divide), vec![value, hundred]))?
                }
            };
        }
        self.open -= 1;
        Ok(value)
    }

    fn value(&mut self) -> Result<Node> {
        let token = self.next();
        let first = self.last.clone();
        let syntax = match token {
            Some(Token::Constant(value)) => Syntax::Constant(value),
            Some(Token::Field(path)) => Syntax::Field(path),
            Some(Token::Sign(BLANK)) => Syntax::Blank,
            Some(Token::Sign("(")) => {
                let inside = self.expression(None)?;
                self.close(")")?;
                inside.syntax
            }
            Some(Token::Sign("{")) => Syntax::Constant(self.braces()?),
            Some(Token::Word(name)) if self.take("(") => {
                let mut parts = Vec::new();
                while if parts.is_empty() { !self.is_next(")") } else { self.take(",") } {
                    parts.push(self.expression(None)?);
                }
                self.close(")")?;
                Syntax::Call(name, first.clone(), parts)
            }
            Some(Token::Wrong(cause)) => return fail(&first, cause),
            Some(_) => return fail(&first, msg!("formula-needs-value")),
            None => return self.refuse(msg!("formula-needs-value")),
        };
        node(first.start..self.last.end, syntax)
    }

    /// The rest of a list such as `{"a", "b"}`, or of a record such as `{"a": 1}`. An empty record is `{:}`.
    fn braces(&mut self) -> Result<Value> {
        let mut is_record = self.take(":");
        let mut items = Vec::new();
        let mut entries = Map::new();
        let mut has_more = !is_record && !self.is_next("}");
        while has_more {
            match self.fixed()? {
                Value::String(key) if items.is_empty() && self.take(":") => {
                    is_record = true;
                    entries.insert(key, self.fixed()?);
                }
                _ if is_record => return fail(&self.last, msg!("formula-needs-name")),
                item => items.push(item),
            }
            has_more = self.take(",");
        }
        self.close("}")?;
        Ok(if is_record { entries.into() } else { items.into() })
    }

    fn fixed(&mut self) -> Result<Value> {
        match self.signed()? {
            Node { syntax: Syntax::Constant(value), .. } => Ok(value),
            other => fail(&other.span, msg!("formula-needs-constant")),
        }
    }
}

fn number_node(span: Range<usize>, digits: &str) -> Result<Node> {
    match constant(digits) {
        Some(value) => node(span, Syntax::Constant(value)),
        None => fail(&span, msg!("typed-not-number", text = digits)),
    }
}

fn node(span: Range<usize>, syntax: Syntax) -> Result<Node> {
    let levels = match &syntax {
        Syntax::Call(.., parts) | Syntax::Operation(_, parts) => {
            1 + parts.iter().map(|part| part.levels).max().unwrap_or(0)
        }
        _ => 0,
    };
    if levels > MAX_LEVELS { fail(&span, msg!("formula-too-deep")) } else { Ok(Node { span, syntax, levels }) }
}
