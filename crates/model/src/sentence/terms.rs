//! Terms in words. Arithmetic keeps its signs, and the rest reads as phrases.

use messages::{Message, msg};
use serde_json::Value;

use super::values::{self, blank, labelled};
use crate::meaning::{Condition, Field, Function, NOW, Take, Term};

/// How the sentence around a term names fields and says conditions.
pub(super) trait Names {
    fn field(&self, path: &str) -> Option<&Field>;

    fn label(&self, path: &str) -> Message;

    fn condition(&self, condition: &Condition) -> Message;
}

/// How tightly the words of a term hold together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Phrase,
    Sum,
    Product,
    Power,
    Word,
}

fn binding(term: &Term, names: &dyn Names) -> Binding {
    match term {
        Term::Field(path) if names.field(path).is_some_and(Field::is_inline) => Binding::Phrase,
        Term::Blank | Term::Constant(_) | Term::Field(_) | Term::Optional(_) | Term::Copy(_) => Binding::Word,
        Term::Call(Function::Add | Function::Subtract, _) => Binding::Sum,
        Term::Call(Function::Multiply | Function::Divide, _) => Binding::Product,
        Term::Call(Function::Power, _) => Binding::Power,
        _ => Binding::Phrase,
    }
}

/// `term` in brackets, unless it binds at least as tightly as `least`.
fn operand(term: &Term, least: Binding, names: &dyn Names) -> Message {
    let said = describe(term, names);
    if binding(term, names) >= least { said } else { msg!("in-brackets", text = said) }
}

pub(super) fn describe(term: &Term, names: &dyn Names) -> Message {
    let inner = |term: &Term| operand(term, Binding::Sum, names);
    match term {
        Term::Blank => blank(),
        Term::Unfinished(text) => Message::verbatim(text),
        Term::Constant(value) => constant(value),
        Term::Field(path) | Term::Optional(path) | Term::Copy(path) => names.label(path),
        Term::Call(function, arguments) => call(*function, arguments, names),
        Term::Round { mode, of, decimals } => {
            let step = match usize::from(decimals.unsigned_abs()) {
                zeros if *decimals > 0 => format!("0.{}1", "0".repeat(zeros - 1)),
                zeros => messages::with_separators(&format!("1{}", "0".repeat(zeros))),
            };
            let of = operand(of, Binding::Word, names);
            match decimals {
                0 => msg!("term-round-whole", mode = mode.name(), of = of),
                _ => msg!("term-round", mode = mode.name(), of = of, step = step),
            }
        }
        Term::If { when, then, otherwise } | Term::When { when, give: then, otherwise: Some(otherwise) } => {
            let otherwise = describe(otherwise, names);
            msg!("term-if", condition = names.condition(when), then = inner(then), otherwise = otherwise)
        }
        Term::When { when, give, otherwise: None } => {
            msg!("term-when", condition = names.condition(when), give = inner(give))
        }
        Term::Elapsed { unit, from, to } => {
            let end = |path: &str| if path == NOW { msg!("term-now") } else { names.label(path) };
            msg!("term-elapsed", unit = unit.name(), from = end(from), to = end(to.as_deref().unwrap_or(NOW)))
        }
        Term::Length(path) => {
            let kind = names.field(path).map_or("text", |field| field.kind.name());
            msg!("term-length", kind = kind, field = names.label(path))
        }
        Term::Over { items, take: take @ (Take::Any | Take::Every), filter, .. } => {
            quantified(*take == Take::Every, true, items, filter.as_deref(), names)
        }
        Term::Over { items, take, of, filter } => {
            let of = of.as_deref().map_or_else(blank, |of| operand(of, Binding::Product, names));
            msg!("term-over", take = take.name(), of = of, items = chosen(items, filter.as_deref(), names))
        }
        Term::Object(entries) => {
            msg!(
                "in-brackets",
                text = Message::clauses(entries.iter().map(|(key, it)| labelled(key, describe(it, names))))
            )
        }
        Term::Each { items, filter, give, .. } => {
            msg!("term-each", give = describe(give, names), items = chosen(items, filter.as_deref(), names))
        }
    }
}

/// That `every` item, or else any, meets `filter`, or with `holds` false that this is not so.
pub(super) fn quantified(
    every: bool,
    holds: bool,
    items: &str,
    filter: Option<&Condition>,
    names: &dyn Names,
) -> Message {
    let items = names.label(items);
    match (every, holds, filter.filter(|filter| **filter != Condition::ALWAYS).map(|filter| grouped(filter, names))) {
        (true, true, Some(condition)) => msg!("items-every", items = items, condition = condition),
        (true, false, Some(condition)) => msg!("items-not-every", items = items, condition = condition),
        (false, true, Some(condition)) => msg!("items-any", items = items, condition = condition),
        (false, false, Some(condition)) => msg!("items-none", items = items, condition = condition),
        (true, true, None) => msg!("condition-always"),
        (true, false, None) => msg!("condition-never"),
        (false, true, None) => msg!("items-some", items = items),
        (false, false, None) => msg!("items-empty", items = items),
    }
}

/// "Basket", or "Basket where Category is gift card".
fn chosen(items: &str, filter: Option<&Condition>, names: &dyn Names) -> Message {
    match filter.filter(|filter| **filter != Condition::ALWAYS) {
        Some(filter) => msg!("items-where", items = names.label(items), condition = grouped(filter, names)),
        None => names.label(items),
    }
}

/// In brackets if it has several parts, which could be taken for parts of the condition around the term.
fn grouped(condition: &Condition, names: &dyn Names) -> Message {
    let said = names.condition(condition);
    if condition.tests().len() > 1 { msg!("in-brackets", text = said) } else { said }
}

fn constant(value: &Value) -> Message {
    match value {
        Value::Object(entries) => {
            msg!("in-brackets", text = Message::clauses(entries.iter().map(|(key, it)| labelled(key, constant(it)))))
        }
        Value::Array(entries) if !entries.is_empty() => {
            msg!("in-brackets", text = Message::clauses(entries.iter().map(constant)))
        }
        Value::Array(_) => msg!("value-empty-list"),
        _ => values::literal(value),
    }
}

fn call(function: Function, arguments: &[Term], names: &dyn Names) -> Message {
    let all = || arguments.iter().map(|argument| operand(argument, Binding::Sum, names));
    let nth = |index: usize| arguments.get(index).map_or_else(blank, |it| operand(it, Binding::Word, names));
    let infix = |sign: &str, first: Binding, others: Binding| {
        let operands =
            arguments.iter().enumerate().map(|(index, it)| operand(it, if index == 0 { first } else { others }, names));
        joined(&Vec::from_iter(operands), sign)
    };
    match function {
        Function::Add => infix("+", Binding::Sum, Binding::Sum),
        Function::Subtract => infix("−", Binding::Sum, Binding::Product),
        Function::Multiply => infix("×", Binding::Product, Binding::Product),
        Function::Divide => infix("÷", Binding::Product, Binding::Power),
        Function::Power => infix("^", Binding::Word, Binding::Word),
        Function::Min => msg!("term-min", values = Message::and(all())),
        Function::Max => msg!("term-max", values = Message::and(all())),
        Function::Join => msg!("term-join", values = Message::list(all())),
        Function::List | Function::Array if arguments.is_empty() => msg!("value-empty-list"),
        Function::List | Function::Array => msg!("term-list", values = Message::and(all())),
        Function::FirstPresent => msg!("term-first-present", values = Message::and(all())),
        Function::Modulo => msg!("term-modulo", dividend = nth(0), divisor = nth(1)),
        Function::Substring if arguments.len() > 2 => {
            msg!("term-substring", text = nth(0), start = nth(1), length = nth(2))
        }
        Function::Substring => msg!("term-rest", text = nth(0), start = nth(1)),
        Function::Part => msg!("term-part", text = nth(0), separator = nth(1), index = nth(2)),
        unary => msg!("term-function", function = unary.name(), of = nth(0)),
    }
}

/// Rendering recurses into nested messages, so a long series is split in halves and is not a chain of pairs.
fn joined(operands: &[Message], sign: &str) -> Message {
    match operands {
        [] => blank(),
        [only] => only.clone(),
        _ => {
            let (left, right) = operands.split_at(operands.len() / 2);
            msg!("term-infix", left = joined(left, sign), sign = sign, right = joined(right, sign))
        }
    }
}
