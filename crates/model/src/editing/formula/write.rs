//! From a term to its text.

use std::cell::Cell;

use messages::Language;
use serde::Deserialize;
use serde_json::Value;

use super::functions::Callee;
use super::names::Names;
use super::read::{rounded_by_size, step, truth_of, window};
use super::syntax::{Binding, Operator};
use super::tokens::BLANK;
use crate::grid::quoting::quote;
use crate::meaning::{
    Condition, Field, FieldType, Function, Op, Operand, OperandShape, Rounding, Term, Test, WindowSpec, json,
};
use crate::sentence;

/// Past these, an inline field is named and not spelt out. A file may make them read each other without end.
const MAX_INLINED: usize = 1_000;
const MAX_INLINE_LEVELS: usize = 8;

pub fn write(term: &Term, fields: &[Field]) -> String {
    match term {
        Term::Blank => String::new(),
        Term::Unfinished(text) => text.clone(),
        _ => Writer { names: Names::new(fields), inlined: Cell::new(0), levels: Cell::new(0) }.term(term).text,
    }
}

struct Text {
    text: String,
    binding: Binding,
}

impl Text {
    fn whole(text: impl Into<String>) -> Self {
        Self { text: text.into(), binding: Binding::Whole }
    }

    fn call(callee: Callee, parts: impl IntoIterator<Item = Self>) -> Self {
        Self::whole(format!("{}({})", callee.name(), listed(parts)))
    }

    fn bracketed_unless(self, holds: bool) -> String {
        if holds { self.text } else { format!("({})", self.text) }
    }
}

struct Writer {
    names: Names,
    inlined: Cell<usize>,
    levels: Cell<usize>,
}

impl Writer {
    fn term(&self, term: &Term) -> Text {
        match term {
            Term::Blank | Term::Unfinished(_) => Text::whole(BLANK),
            Term::Constant(value) => constant(value),
            Term::Field(path) => Text::whole(self.names.reference(path)),
            Term::Call(function, parts) => {
                self.rounding_by_size(term).unwrap_or_else(|| self.operation(*function, parts))
            }
            Term::Round { mode, of, decimals } => {
                let size = if *mode == Rounding::Round { Term::constant(*decimals) } else { step(*decimals) };
                let size = (*decimals != 0).then(|| self.term(&size));
                Text::call(Callee::Round(*mode), [self.term(of)].into_iter().chain(size))
            }
            Term::If { when, .. } if *term == truth_of((**when).clone()) && !self.reads_as_value(when) => {
                self.condition(when)
            }
            Term::If { when, then, otherwise } => {
                Text::call(Callee::If, [self.condition(when), self.term(then), self.term(otherwise)])
            }
            Term::Elapsed { unit, from, to: None } => Text::call(Callee::Since(*unit), [self.path(from)]),
            Term::Elapsed { unit, from, to: Some(to) } => {
                Text::call(Callee::Between(*unit), [self.path(from), self.path(to)])
            }
            Term::Length(path) => Text::call(Callee::Length, [self.path(path)]),
            Term::Over { items, take, of, filter } => {
                let of = of.iter().map(|of| self.term(of));
                let filter = filter.iter().map(|filter| self.condition(filter));
                Text::call(Callee::Over(*take), [self.path(items)].into_iter().chain(of).chain(filter))
            }
            Term::Object(entries) => {
                let parts = entries.iter().flat_map(|(name, term)| [Text::whole(quote(name)), self.term(term)]);
                Text::call(Callee::Record, parts)
            }
            Term::Optional(path) => Text::call(Callee::Optional, [self.path(path)]),
            Term::Copy(path) => Text::call(Callee::Copy, [Text::whole(quote(path))]),
            Term::When { when, give, otherwise } => {
                let otherwise = otherwise.iter().map(|otherwise| self.term(otherwise));
                Text::call(Callee::When, [self.condition(when), self.term(give)].into_iter().chain(otherwise))
            }
            Term::Each { items, filter, give, keep } => {
                let filter = filter.iter().map(|filter| self.condition(filter));
                Text::call(Callee::Each(*keep), [self.path(items), self.term(give)].into_iter().chain(filter))
            }
        }
    }

    fn rounding_by_size(&self, term: &Term) -> Option<Text> {
        let Term::Round { of, decimals, .. } = *term.parts().first()?.parts().first()? else { return None };
        let callees = [Callee::RoundDown, Callee::RoundUp];
        let callee = callees.into_iter().find(|callee| rounded_by_size(*callee, of, *decimals) == *term)?;
        Some(Text::call(callee, [self.term(of), constant(&Value::from(*decimals))]))
    }

    fn operation(&self, function: Function, parts: &[Term]) -> Text {
        let operator = Operator::Apply(function);
        let fits = parts.len() == 2 || parts.len() > 2 && operator.repeats();
        let Some((sign, binding)) = operator.sign().filter(|_| fits) else {
            return Text::call(Callee::Function(function), parts.iter().map(|part| self.term(part)));
        };
        if let (Function::Subtract, [zero, negated]) = (function, parts)
            && *zero == Term::constant(0)
            && !matches!(negated, Term::Constant(_))
        {
            let negated = self.term(negated);
            let is_whole = negated.binding == Binding::Whole;
            return Text { text: format!("-{}", negated.bracketed_unless(is_whole)), binding: Binding::Negation };
        }
        let parts = parts.iter().enumerate().map(|(index, part)| {
            let text = self.term(part);
            let would_join = operator.repeats() && matches!(part, Term::Call(inner, _) if *inner == function);
            let holds = text.binding > binding || text.binding == binding && index == 0 && !would_join;
            text.bracketed_unless(holds)
        });
        Text { text: Vec::from_iter(parts).join(&format!(" {sign} ")), binding }
    }

    /// Whether its text would be taken for a value, and not for a condition.
    fn reads_as_value(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Test(test) => self.is_yes(test),
            other => *other == Condition::Blank,
        }
    }

    fn is_yes(&self, test: &Test) -> bool {
        // An inline comparison written alone would be read as that comparison.
        let stands_alone = |field: &Field| !(field.is_inline() && matches!(field.formula, Some(Term::If { .. })));
        *test == Test::new(&test.field, Op::Is, true)
            && self.names.field(&test.field).is_some_and(|it| it.kind == FieldType::Boolean && stands_alone(it))
    }

    fn condition(&self, condition: &Condition) -> Text {
        let members = || condition.parts().iter().map(|part| self.condition(part));
        match condition {
            Condition::Blank => Text::whole(BLANK),
            Condition::All(_) => Text::call(Callee::And, members()),
            Condition::Any(_) => Text::call(Callee::Or, members()),
            Condition::Not(_) => Text::call(Callee::Not, members()),
            Condition::Test(test) if self.is_yes(test) => self.path(&test.field),
            Condition::Test(test) => self.test(test),
        }
    }

    fn test(&self, Test { field, op, operand }: &Test) -> Text {
        let mut parts = vec![self.path(field)];
        match (operand, op.operand_shape()) {
            (None, OperandShape::None) => {}
            (None, _) => parts.push(Text::whole(BLANK)),
            (Some(Operand::Other(path)), _) => parts.push(self.path(path)),
            (Some(Operand::List(name)), _) => parts.push(Text::call(Callee::NamedList, [Text::whole(quote(name))])),
            (Some(Operand::Value(Value::Array(values))), OperandShape::Many | OperandShape::Range)
                if !values.is_empty() =>
            {
                parts.extend(values.iter().map(constant));
            }
            (Some(Operand::Value(value)), OperandShape::Window) => {
                let hours = WindowSpec::deserialize(value).ok();
                let hours = hours.map(|hours| sentence::window(&hours).render(Language::English));
                let hours = hours.filter(|hours| window(hours).as_ref() == Some(value));
                parts.push(hours.map_or_else(|| constant(value), |hours| Text::whole(quote(&hours))));
            }
            (Some(Operand::Value(value)), _) => parts.push(constant(value)),
        }
        let Some((sign, binding)) = Operator::Compare(*op).sign() else { return Text::call(Callee::Test(*op), parts) };
        let sides = parts.into_iter().map(|side| {
            let holds = side.binding > binding;
            side.bracketed_unless(holds)
        });
        Text { text: Vec::from_iter(sides).join(&format!(" {sign} ")), binding }
    }

    /// A field where only a field can stand. An inline one is spelt out.
    fn path(&self, path: &str) -> Text {
        let has_room = self.inlined.get() < MAX_INLINED && self.levels.get() < MAX_INLINE_LEVELS;
        let inline = self.names.field(path).filter(|field| has_room && field.is_inline());
        let Some(term) = inline.and_then(|field| field.formula.as_ref()) else {
            return Text::whole(self.names.reference(path));
        };
        self.inlined.update(|inlined| inlined + 1);
        self.levels.update(|levels| levels + 1);
        let text = self.term(term);
        self.levels.update(|levels| levels - 1);
        text
    }
}

fn constant(value: &Value) -> Text {
    match value {
        Value::Null => Text::whole("NULL"),
        Value::Bool(truth) => Text::whole(truth.to_string().to_uppercase()),
        Value::String(text) => Text::whole(quote(text)),
        Value::Number(number) => {
            let text = json::Decimal::from(number).to_string();
            Text { binding: if text.starts_with('-') { Binding::Negation } else { Binding::Whole }, text }
        }
        Value::Array(items) => Text::whole(format!("{{{}}}", listed(items.iter().map(constant)))),
        Value::Object(entries) if entries.is_empty() => Text::whole("{:}"),
        Value::Object(entries) => {
            let entry = |(name, value): (&String, _)| Text::whole(format!("{}: {}", quote(name), constant(value).text));
            Text::whole(format!("{{{}}}", listed(entries.iter().map(entry))))
        }
    }
}

fn listed(parts: impl IntoIterator<Item = Text>) -> String {
    Vec::from_iter(parts.into_iter().map(|part| part.text)).join(", ")
}
