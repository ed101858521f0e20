//! The built-in functions of FEEL and ZEN that a policy can carry.

use messages::msg;
use model::{FieldType, Function, NOW, Op, Rounding, Take, Term, TimeUnit};

use super::builder::{Builder, Built};
use super::dates::duration;
use super::numbers::{number, rounded, rounded_to_even};
use super::value::{Json, Rows, Value};
use crate::import::logic::not;

impl Builder {
    pub fn built_in(&mut self, name: &str, arguments: &[Value]) -> Built<Value> {
        let mut found = self.shared(name, arguments)?;
        if found.is_none() {
            found = if self.is_feel() { self.feel(name, arguments)? } else { self.zen(name, arguments)? };
        }
        found.ok_or_else(|| msg!("model-function", name = name.trim_start_matches('.')))
    }

    fn apply(&mut self, function: Function, arguments: &[Value], from: FieldType, to: FieldType) -> Built<Value> {
        let terms = arguments.iter().map(|argument| self.operand(argument, from)).collect::<Built<_>>()?;
        Ok(Value::Term(Term::Call(function, terms), to))
    }

    fn round(&mut self, mode: Rounding, value: &Value, decimals: &[Value]) -> Built<Value> {
        Ok(number(rounded(mode, self.operand(value, FieldType::Number)?, places(decimals)?)))
    }

    /// Those that both languages have, in either spelling.
    fn shared(&mut self, name: &str, arguments: &[Value]) -> Built<Option<Value>> {
        use FieldType::{Number, Text};
        let take = [("sum", Take::Sum), ("min", Take::Min), ("max", Take::Max)];
        let mean = (if self.is_feel() { "mean" } else { "avg" }, Take::Average);
        let take = take.into_iter().chain([mean]).find(|it| it.0 == name).map(|it| it.1);
        Ok(Some(match (name, arguments) {
            (_, [alone]) if let Some(take) = take.filter(|_| self.kind(alone) != Some(Number)) => {
                self.aggregate(take, alone)?
            }
            _ if let Some(take) = take.filter(|_| self.is_feel()) => {
                self.aggregate(take, &Value::list(arguments.to_vec()))?
            }
            ("abs", [_]) => self.apply(Function::Abs, arguments, Number, Number)?,
            ("floor", [value]) => self.round(Rounding::Floor, value, &[])?,
            ("string", [value]) => self.text(value)?,
            ("upper" | "upper case", [_]) => self.apply(Function::Upper, arguments, Text, Text)?,
            ("lower" | "lower case", [_]) => self.apply(Function::Lower, arguments, Text, Text)?,
            ("startsWith" | "starts with", [text, part]) => Value::Test(self.searches(Op::StartsWith, text, part)?),
            ("endsWith" | "ends with", [text, part]) => Value::Test(self.searches(Op::EndsWith, text, part)?),
            _ => return Ok(None),
        }))
    }

    fn zen(&mut self, name: &str, arguments: &[Value]) -> Built<Option<Value>> {
        use FieldType::{Boolean, List, Number, Text};
        Ok(Some(match (name, arguments) {
            ("ceil", [value]) => self.round(Rounding::Ceil, value, &[])?,
            ("round", [value, decimals @ ..]) => self.round(Rounding::Round, value, decimals)?,
            ("trunc", [value, decimals @ ..]) => {
                let term = self.operand(value, Number)?;
                number(self.truncated(term, places(decimals)?)?)
            }
            ("len", [value]) => self.length(value, likely_kind(value))?,
            ("contains", [whole, part]) => Value::Test(match whole {
                Value::List(_) | Value::Items(_) => self.contains(whole, part)?,
                _ if self.common_kind(&[whole], likely_kind(whole)) == List => self.contains(whole, part)?,
                _ => self.searches(Op::Contains, whole, part)?,
            }),
            ("number", [value]) => match self.common_kind(&[value], Text) {
                Number => number(self.operand(value, Number)?),
                Boolean => Value::choice(self.holds(value)?, Value::constant(1), Value::constant(0)),
                _ => self.apply(Function::Number, arguments, Text, Number)?,
            },
            ("bool", [value]) => Value::Test(match self.common_kind(&[value], Boolean) {
                Number => not(self.among(value, &[0.into(), Json::Null])?),
                _ => self.term(value, Boolean).and_then(|_| self.among(value, &[true.into()]))?,
            }),
            ("flatten", [list]) => self.flattened(list)?,
            ("values", [object]) => self.entries(object.clone(), |_, entry| entry)?,
            ("keys", [object]) => self.entries(object.clone(), |key, _| Value::constant(key))?,
            ("date", [value]) => self.timestamp(value)?,
            ("d", []) => Value::field(NOW, FieldType::Datetime),
            ("d", [value]) => self.instant(value)?,
            ("year", [value]) => self.calendar(Function::Year, value)?,
            ("monthOfYear", [value]) => self.calendar(Function::Month, value)?,
            ("dayOfMonth", [value]) => self.calendar(Function::Day, value)?,
            ("dayOfWeek", [value]) => self.calendar(Function::Weekday, value)?,
            ("duration", [Value::Constant(Json::String(text))]) => {
                let units = [("s", 1), ("m", 60), ("h", 3_600), ("d", 86_400), ("w", 604_800)];
                let seconds = |(unit, size): (&str, i64)| {
                    text.strip_suffix(unit)?.parse::<u32>().ok().map(|it| i64::from(it) * size)
                };
                Value::constant(units.into_iter().find_map(seconds).ok_or_else(|| msg!("model-date", text = text))?)
            }
            _ => return self.date_method(name, arguments),
        }))
    }

    fn feel(&mut self, name: &str, arguments: &[Value]) -> Built<Option<Value>> {
        use FieldType::{List, Number, Text};
        let whole = |value: &Value| value.literal().and_then(Json::as_i64).ok_or_else(|| msg!("model-not-constant"));
        Ok(Some(match (name, arguments) {
            ("floor", [value, decimals @ ..]) => self.round(Rounding::Floor, value, decimals)?,
            ("ceiling", [value, decimals @ ..]) => self.round(Rounding::Ceil, value, decimals)?,
            ("round half up", [value, decimals @ ..]) => self.round(Rounding::Round, value, decimals)?,
            ("round down", [value, decimals @ ..]) => {
                let term = self.operand(value, Number)?;
                number(self.truncated(term, places(decimals)?)?)
            }
            ("decimal", [value, decimals @ ..]) => {
                number(rounded_to_even(self.operand(value, Number)?, places(decimals)?))
            }
            ("modulo", [_, _]) => self.apply(Function::Modulo, arguments, Number, Number)?,
            ("sqrt", [_]) => self.apply(Function::Sqrt, arguments, Number, Number)?,
            ("odd" | "even", [value]) => {
                let rest = self.apply(Function::Modulo, &[value.clone(), Value::constant(2)], Number, Number)?;
                Value::Test(self.among(&rest, &[i32::from(name == "odd").into()])?)
            }
            ("number", [_]) => self.apply(Function::Number, arguments, Text, Number)?,
            ("string length", [text]) => self.term(text, Text).and_then(|_| self.length(text, Text))?,
            ("contains", [text, part]) => Value::Test(self.searches(Op::Contains, text, part)?),
            ("substring", [text, start, length @ ..]) if length.len() < 2 && whole(start)? > 0 => {
                let mut terms = vec![self.operand(text, Text)?, Term::constant(whole(start)? - 1)];
                terms.extend(length.first().map(whole).transpose()?.map(Term::constant));
                Value::Term(Term::Call(Function::Substring, terms), Text)
            }
            ("count", [list]) => self.length(list, List)?,
            ("list contains", [list, entry]) => Value::Test(self.contains(list, entry)?),
            ("any" | "all", [list]) => {
                let wanted = Value::constant(name == "any");
                let some = self.some(list, true, &mut |builder, entry| {
                    let holds = builder.holds(entry)?;
                    Ok(if wanted == Value::constant(true) { holds } else { not(holds) })
                })?;
                Value::Test(if name == "any" { some } else { not(some) })
            }
            ("flatten", [list]) => match self.flattened(list)? {
                Value::List(rows) if rows.values().any(|it| matches!(it, Value::List(_))) => {
                    return self.feel(name, &[Value::List(rows)]);
                }
                flat => flat,
            },
            ("concatenate", _) => self.flattened(&Value::list(arguments.to_vec()))?,
            ("append", [list, entries @ ..]) => {
                self.flattened(&Value::list([list.clone(), Value::list(entries.to_vec())]))?
            }
            ("reverse", [Value::List(rows)]) => Rows::of(rows.rows.iter().rev().cloned()).into_list(),
            ("date", [value]) => self.date(value)?,
            ("date", [year, month, day]) => {
                self.date(&Value::constant(format!("{:04}-{:02}-{:02}", whole(year)?, whole(month)?, whole(day)?)))?
            }
            ("date and time", [Value::Constant(Json::String(text))]) if !text.contains('T') => {
                return Err(msg!("model-date", text = text));
            }
            ("date and time", [value @ Value::Constant(_)]) => self.instant(value)?,
            ("now", []) => Value::field(NOW, FieldType::Datetime),
            ("today", []) => Value::Term(Term::Call(Function::Date, vec![Term::field(NOW)]), FieldType::Date),
            ("duration", [Value::Constant(Json::String(text))]) => duration(text)?,
            ("years and months duration", [from, to]) => {
                let [from, to] = [self.date(from)?, self.date(to)?];
                Value::Duration(Box::new(number(self.elapsed(TimeUnit::Months, &from, &to)?)), TimeUnit::Months)
            }
            _ => return Ok(None),
        }))
    }

    /// The piece of `text` at `index`, when it is cut at each `separator`.
    pub fn piece(&mut self, text: &Value, separator: &Value, index: &Value) -> Built<Value> {
        let terms = [(text, FieldType::Text), (separator, FieldType::Text), (index, FieldType::Number)];
        let terms = terms.into_iter().map(|(value, kind)| self.operand(value, kind)).collect::<Built<_>>()?;
        Ok(Value::Term(Term::Call(Function::Part, terms), FieldType::Text))
    }
}

fn places(decimals: &[Value]) -> Built<i8> {
    let places = match decimals {
        [] => Some(0),
        [places] => places.literal().and_then(Json::as_i64).and_then(|places| i8::try_from(places).ok()),
        _ => None,
    };
    places.ok_or_else(|| msg!("model-not-constant"))
}

/// A text or a list, by whether its name is a plural. The preview says that this is a guess.
fn likely_kind(value: &Value) -> FieldType {
    let is_plural = |path: &str| path.ends_with('s') && !path.ends_with("ss") && !path.ends_with("us");
    if value.path().is_some_and(is_plural) { FieldType::List } else { FieldType::Text }
}
