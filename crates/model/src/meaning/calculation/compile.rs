//! Checks the names and types in a term, and compiles it.

use messages::{Message, count, msg};
use serde_json::Value;

use super::written::bad_decimals;
use super::{Datum, Formula, Function, Origin, Take, Term, ValueType};
use crate::meaning::problem::quoted;
use crate::meaning::{
    Condition, Expr, FieldId, FieldType, NOW, Part, Problem, Vocabulary, json, limits, parse_date, parse_instant,
};

type Typed = (Formula, ValueType);

impl Vocabulary {
    /// The compiled term and its type, which must be `expected` if that is given. The error is its first problem.
    pub fn compile_term(&self, term: &Term, expected: Option<ValueType>) -> Result<Typed, Message> {
        if term.levels() > limits::TERM_LEVELS {
            return Err(msg!("term-too-deep", limit = limits::TERM_LEVELS));
        }
        let typed = Compiler { vocabulary: self, within: Vec::new(), outermost: usize::MAX }.term(term, expected)?;
        match expected {
            Some(wanted) if wanted != typed.1 => Err(wrong_result(&[wanted], typed.1)),
            _ => Ok(typed),
        }
    }

    /// The same for a term that must have one of the `allowed` types, or any type if there are none.
    pub(super) fn compile_term_as(&self, term: &Term, allowed: &[ValueType]) -> Result<Formula, Message> {
        let (formula, found) = self.compile_term(term, if let [only] = allowed { Some(*only) } else { None })?;
        if allowed.is_empty() || allowed.contains(&found) { Ok(formula) } else { Err(wrong_result(allowed, found)) }
    }
}

/// The problem of a `term` that does not compile.
pub(super) fn problem(term: &Term, part: &Part, cause: Message) -> Problem {
    let has_blank = term.walk().into_iter().any(|term| matches!(term, Term::Blank | Term::Unfinished(_)));
    let unfinished = has_blank || term.conditions().into_iter().any(Condition::has_blank);
    Problem { unfinished, too_large: term.levels() > limits::TERM_LEVELS, ..Problem::new(part.clone(), cause) }
}

fn either(types: &[ValueType]) -> Message {
    Message::or(types.iter().map(|kind| kind.label()))
}

fn wrong_result(wanted: &[ValueType], found: ValueType) -> Message {
    msg!("term-wrong-result", wanted = either(wanted), found = found.label())
}

struct Compiler<'a> {
    vocabulary: &'a Vocabulary,
    /// The items of each `over` around the current term, outermost first.
    within: Vec<FieldId>,
    /// The lowest place in `within` whose item has been read.
    outermost: usize,
}

impl Compiler<'_> {
    /// `hint` is the type that is wanted, which lets a text stand for a date.
    fn term(&mut self, term: &Term, hint: Option<ValueType>) -> Result<Typed, Message> {
        Ok(match term {
            Term::Blank => return Err(msg!("term-blank")),
            Term::Unfinished(_) => return Err(msg!("term-unfinished")),
            Term::Constant(value) => {
                let datum = constant(value, hint)?;
                (Formula::Constant(datum.clone()), datum.value_type())
            }
            Term::Field(path) => self.value_field(path).map(|(id, kind)| (Formula::Field(id), kind))?,
            Term::Call(Function::FirstPresent, arguments) if !arguments.is_empty() => {
                let (arguments, kind) = self.alternatives(arguments, hint)?;
                (Formula::Call(Function::FirstPresent, arguments), kind)
            }
            Term::Call(function, arguments) => self.call(*function, arguments)?,
            Term::Round { decimals, .. } if decimals.unsigned_abs() > limits::DECIMALS => return Err(bad_decimals()),
            Term::Round { mode, of, decimals } => {
                let of = self.argument(mode.name(), of, &[ValueType::Number])?.into();
                (Formula::Round { mode: *mode, of, decimals: *decimals }, ValueType::Number)
            }
            Term::If { when, then, otherwise } => {
                let when = self.condition(when)?;
                let (then, kind) = self.term(then, hint)?;
                let (otherwise, other_kind) = self.term(otherwise, hint)?;
                (Formula::If { when, then: then.into(), otherwise: otherwise.into() }, common_type(kind, other_kind)?)
            }
            Term::Elapsed { unit, from, to } => {
                let (from, to) = (self.moment(from)?, self.moment(to.as_deref().unwrap_or(NOW))?);
                (Formula::Elapsed { unit: *unit, from, to }, ValueType::Number)
            }
            Term::Length(path) => {
                let id = self.field(path)?;
                if !matches!(self.vocabulary[id].kind().family(), FieldType::Text | FieldType::List | FieldType::Items)
                {
                    return Err(msg!("term-no-length", field = self.vocabulary.named(id)));
                }
                (Formula::Length(id), ValueType::Number)
            }
            Term::Over { items, take, of, filter } => self.over(items, *take, of.as_deref(), filter.as_deref())?,
            shape => (self.shape(shape)?, ValueType::Data),
        })
    }

    fn shape(&mut self, term: &Term) -> Result<Formula, Message> {
        Ok(match term {
            Term::Object(entries) => {
                let entries = entries.iter().map(|(key, entry)| Ok((key.clone(), self.term(entry, None)?.0)));
                Formula::Object(entries.collect::<Result<_, Message>>()?)
            }
            Term::Optional(path) => Formula::Optional(self.value_field(path)?.0),
            Term::Copy(path) => self.copy(path)?,
            Term::When { when, give, otherwise } => {
                let otherwise = otherwise.as_ref().map(|term| self.term(term, None)).transpose()?;
                let otherwise = otherwise.map_or(Formula::Constant(Datum::Nothing), |(formula, _)| formula).into();
                Formula::If { when: self.condition(when)?, then: self.term(give, None)?.0.into(), otherwise }
            }
            Term::Each { items, filter, give, keep } => {
                let items = self.items(items)?;
                self.within.push(items);
                let filter = filter.as_ref().map(|filter| self.condition(filter)).transpose()?;
                let give =
                    if *keep { self.argument("keep", give, &[ValueType::Data])? } else { self.term(give, None)?.0 };
                self.within.pop();
                Formula::Each { items, filter, give: give.into(), keep: *keep }
            }
            other => self.term(other, None)?.0,
        })
    }

    fn copy(&mut self, path: &str) -> Result<Formula, Message> {
        if path.split('.').any(str::is_empty) {
            return Err(msg!("field-empty-name"));
        }
        let from_item = self.within.iter().enumerate().filter_map(|(place, &items)| {
            let rest = path.strip_prefix(self.vocabulary[items].path())?;
            Some((place, items, if rest.is_empty() { rest } else { rest.strip_prefix('.')? }))
        });
        let Some((place, items, rest)) = from_item.rev().min_by_key(|(.., rest)| rest.len()) else {
            return Ok(Formula::Copy { items: None, path: path.into() });
        };
        self.outermost = self.outermost.min(place);
        Ok(Formula::Copy { items: Some(items), path: rest.into() })
    }

    fn call(&mut self, function: Function, arguments: &[Term]) -> Result<Typed, Message> {
        let signature = function.signature();
        if arguments.len() < signature.least {
            return Err(msg!("term-few-arguments", term = signature.name, least = count(signature.least)));
        }
        let arguments = arguments.iter().enumerate().map(|(index, argument)| match signature.parameter(index) {
            Some(allowed) => self.argument(signature.name, argument, allowed),
            None => Err(msg!("term-many-arguments", term = signature.name, most = count(index))),
        });
        Ok((Formula::Call(function, arguments.collect::<Result<_, _>>()?), signature.result))
    }

    fn argument(&mut self, name: &str, term: &Term, allowed: &[ValueType]) -> Result<Formula, Message> {
        let (formula, found) = self.term(term, None)?;
        if allowed.contains(&found) {
            return Ok(formula);
        }
        let found = match formula {
            Formula::Field(id) => msg!("term-field-of-type", field = self.vocabulary.named(id), kind = found.label()),
            _ => found.label(),
        };
        Err(msg!("term-wrong-argument", term = name, wanted = either(allowed), found = found))
    }

    /// Terms of which one gives the value, and the type that they share.
    fn alternatives(&mut self, terms: &[Term], hint: Option<ValueType>) -> Result<(Vec<Formula>, ValueType), Message> {
        let typed = terms.iter().map(|term| self.term(term, hint)).collect::<Result<Vec<_>, _>>()?;
        let (formulas, kinds): (Vec<_>, Vec<_>) = typed.into_iter().unzip();
        Ok((formulas, kinds.iter().copied().try_fold(kinds[0], common_type)?))
    }

    fn over(
        &mut self,
        path: &str,
        take: Take,
        of: Option<&Term>,
        filter: Option<&Condition>,
    ) -> Result<Typed, Message> {
        use ValueType::{Boolean, Date, Datetime, List, Number, Text};

        let around = std::mem::replace(&mut self.outermost, usize::MAX);
        let items = self.items(path)?;
        self.within.push(items);
        let (allowed, result): (&[ValueType], _) = match take {
            Take::Any | Take::Every => (&[], Boolean),
            Take::Distinct => (&[Number, Text, Boolean, Date, Datetime], Number),
            Take::List => (&[Text, List], List),
            _ => (&[Number], Number),
        };
        let of = match (of, take.needs_value()) {
            (Some(of), true) => Some(self.argument(take.name(), of, allowed)?.into()),
            (None, false) => None,
            (Some(_), false) => return Err(msg!("term-extra-key", term = take.name(), key = quoted("of"))),
            (None, true) => return Err(msg!("term-missing-key", term = take.name(), key = "of")),
        };
        let filter = filter.map(|filter| self.condition(filter)).transpose()?;
        self.within.pop();
        let invariant = self.outermost >= self.within.len();
        self.outermost = self.outermost.min(around);
        Ok((Formula::Over { items, take, of, filter, invariant }, result))
    }

    fn condition(&mut self, condition: &Condition) -> Result<Expr, Message> {
        let mut problems = Vec::new();
        let compiled = self.vocabulary.compile_within(condition, &self.within, &Part::Scope, &mut problems);
        let expr = compiled.ok_or_else(|| problems.swap_remove(0).cause)?;
        expr.fields().into_iter().for_each(|id| self.note_read(id));
        Ok(expr)
    }

    fn field(&mut self, path: &str) -> Result<FieldId, Message> {
        let id = self.vocabulary.declared(path)?;
        self.vocabulary.check_reach(id, &self.within)?;
        self.note_read(id);
        Ok(id)
    }

    fn note_read(&mut self, id: FieldId) {
        if let Origin::Item(items) = self.vocabulary.origin(id) {
            self.outermost = self.outermost.min(self.within.iter().rposition(|it| it == items).unwrap_or(0));
        }
    }

    fn value_field(&mut self, path: &str) -> Result<(FieldId, ValueType), Message> {
        let id = self.field(path)?;
        let kind = ValueType::of(self.vocabulary[id].kind());
        Ok((id, kind.ok_or_else(|| msg!("term-items-as-value", field = self.vocabulary.named(id)))?))
    }

    fn moment(&mut self, path: &str) -> Result<FieldId, Message> {
        let id = self.field(path)?;
        let is_moment = matches!(self.vocabulary[id].kind(), FieldType::Date | FieldType::Datetime);
        if is_moment { Ok(id) } else { Err(msg!("term-not-a-date", field = self.vocabulary.named(id))) }
    }

    fn items(&mut self, path: &str) -> Result<FieldId, Message> {
        let id = self.field(path)?;
        let has_items = self.vocabulary[id].kind() == FieldType::Items;
        if has_items { Ok(id) } else { Err(msg!("term-not-items", field = self.vocabulary.named(id))) }
    }
}

fn common_type(one: ValueType, other: ValueType) -> Result<ValueType, Message> {
    match (one, other) {
        (ValueType::Data, _) | (_, ValueType::Data) => Ok(ValueType::Data),
        _ if one == other => Ok(one),
        _ => Err(msg!("term-different-types", one = one.label(), other = other.label())),
    }
}

fn constant(value: &Value, hint: Option<ValueType>) -> Result<Datum, Message> {
    let moment = match (value.as_str(), hint) {
        (Some(text), Some(ValueType::Date)) => parse_date(text).map(Datum::Date),
        (Some(text), Some(ValueType::Datetime)) => parse_instant(text).map(Datum::Instant),
        _ if json::depth(value) >= limits::OUTPUT_LEVELS => {
            return Err(msg!("deep-outputs", limit = limits::OUTPUT_LEVELS));
        }
        _ => None,
    };
    let too_long = || msg!("term-long-number", limit = count(limits::FRACTION_DIGITS));
    moment.or_else(|| Datum::from_json(value)).ok_or_else(too_long)
}
