//! Dates, times and durations.

use messages::msg;
use model::{FieldType, Function, NOW, Op, Rounding, Term, TimeUnit, parse_date, parse_instant};

use super::builder::{Builder, Built};
use super::numbers::{number, rounded};
use super::value::{Json, Value};

const EPOCH: &str = "1970-01-01T00:00:00Z";

fn converted(function: Function, term: Term) -> Value {
    let kind = if function == Function::Date { FieldType::Date } else { FieldType::Datetime };
    Value::Term(Term::Call(function, vec![term]), kind)
}

impl Builder {
    /// A text, a date or a date-time as a date-time. A date is its midnight in UTC.
    pub fn instant(&mut self, value: &Value) -> Built<Value> {
        match value {
            Value::Constant(Json::String(text)) if text == "now" && !self.is_feel() => {
                Ok(Value::field(NOW, FieldType::Datetime))
            }
            _ if let Some(Json::String(text)) = value.literal() => {
                let is_date = parse_date(text).is_some();
                let text = if is_date { format!("{text}T00:00:00Z") } else { text.clone() };
                parse_instant(&text).ok_or_else(|| msg!("model-date", text = &text))?;
                Ok(converted(Function::Datetime, Term::constant(text)))
            }
            _ => match self.common_kind(&[value], FieldType::Text) {
                FieldType::Datetime => Ok(value.clone()),
                FieldType::Date => Ok(converted(Function::Datetime, self.operand(value, FieldType::Date)?)),
                _ => Ok(converted(Function::Datetime, self.operand(value, FieldType::Text)?)),
            },
        }
    }

    /// FEEL's `date` of one argument. The day of a date-time depends on its offset, which a policy does not keep.
    pub fn date(&mut self, value: &Value) -> Built<Value> {
        match value {
            Value::Constant(Json::String(text)) => {
                parse_date(text).ok_or_else(|| msg!("model-date", text = text))?;
                Ok(converted(Function::Date, Term::constant(text.as_str())))
            }
            _ => Ok(Value::Term(self.operand(value, FieldType::Date)?, FieldType::Date)),
        }
    }

    pub fn elapsed(&mut self, unit: TimeUnit, from: &Value, to: &Value) -> Built<Term> {
        let kind = self.common_kind(&[from, to], FieldType::Date);
        if !matches!(kind, FieldType::Date | FieldType::Datetime) {
            return Err(msg!("model-wrong-type", kind = FieldType::Date.label()));
        }
        let [from, to] = [self.field(from, kind)?, self.field(to, kind)?];
        Ok(Term::Elapsed { unit, from, to: Some(to).filter(|to| to != NOW) })
    }

    /// The whole seconds since 1970, which is what the older date functions of GoRules work with.
    pub fn timestamp(&mut self, value: &Value) -> Built<Value> {
        if self.kind(value) == Some(FieldType::Number) {
            return Ok(value.clone());
        }
        let instant = self.instant(value)?;
        if let Some(known) = instant.literal().and_then(Json::as_str).and_then(parse_instant) {
            return Ok(Value::constant(known.as_second()));
        }
        let epoch = converted(Function::Datetime, Term::constant(EPOCH));
        Ok(number(rounded(Rounding::Floor, self.elapsed(TimeUnit::Seconds, &epoch, &instant)?, 0)))
    }

    /// A part of the calendar, in UTC. `value` may also be what [`Self::timestamp`] gave.
    pub fn calendar(&mut self, function: Function, value: &Value) -> Built<Value> {
        let definition = |path: &str| self.facts.get(path).and_then(|facts| facts.terms.first());
        let term = match value {
            Value::Term(Term::Field(path), FieldType::Number) => definition(path),
            Value::Term(term, FieldType::Number) => Some(term),
            _ => None,
        };
        let instant = match term.map(Term::parts).as_deref() {
            Some([Term::Elapsed { from, to, .. }])
                if definition(from).is_some_and(|from| from.parts() == [&Term::constant(EPOCH)]) =>
            {
                Value::field(to.as_deref().unwrap_or(NOW), FieldType::Datetime)
            }
            _ => self.instant(value)?,
        };
        Ok(number(Term::Call(function, vec![self.operand(&instant, FieldType::Datetime)?])))
    }

    /// A method of the dates of GoRules.
    pub fn date_method(&mut self, name: &str, arguments: &[Value]) -> Built<Option<Value>> {
        let parts = [
            (".year", Function::Year),
            (".month", Function::Month),
            (".day", Function::Day),
            (".weekday", Function::Weekday),
            (".hour", Function::Hour),
            (".minute", Function::Minute),
        ];
        let comparisons = [
            (".isBefore", Op::LessThan),
            (".isAfter", Op::MoreThan),
            (".isSame", Op::Is),
            (".isSameOrBefore", Op::AtMost),
            (".isSameOrAfter", Op::AtLeast),
        ];
        Ok(Some(match arguments {
            [date] if let Some((_, part)) = parts.iter().find(|it| it.0 == name) => self.calendar(*part, date)?,
            [date, other] if let Some((_, op)) = comparisons.iter().find(|it| it.0 == name) => {
                let [date, other] = [self.instant(date)?, self.instant(other)?];
                Value::Test(self.compare(*op, &date, &other)?)
            }
            [date, other, Value::Constant(Json::String(unit))] if name == ".diff" => {
                let unit = match unit.as_str() {
                    "s" | "sec" | "secs" | "second" | "seconds" => TimeUnit::Seconds,
                    "m" | "min" | "mins" | "minute" | "minutes" => TimeUnit::Minutes,
                    "h" | "hr" | "hrs" | "hour" | "hours" => TimeUnit::Hours,
                    "d" | "day" | "days" => TimeUnit::Days,
                    _ => return Err(msg!("model-time-unit", unit = unit)),
                };
                let [date, other] = [self.instant(date)?, self.instant(other)?];
                let elapsed = self.elapsed(unit, &other, &date)?;
                number(self.truncated(elapsed, 0)?)
            }
            _ => return Ok(None),
        }))
    }

    /// What FEEL reads with a dot from a date or a duration.
    pub fn property(&mut self, value: &Value, key: &str) -> Built<Value> {
        let parts = [
            ("year", Function::Year),
            ("month", Function::Month),
            ("day", Function::Day),
            ("weekday", Function::Weekday),
        ];
        let (length, per) = match (value, key) {
            (Value::Duration(length, TimeUnit::Months), "years") => (length, 12),
            (Value::Duration(length, TimeUnit::Seconds), "days") => (length, 86_400),
            _ => {
                let part = parts.iter().find(|it| it.0 == key).filter(|_| self.kind(value) == Some(FieldType::Date));
                let (_, part) = part.ok_or_else(|| msg!("model-unknown-name", name = key))?;
                return Ok(number(Term::Call(*part, vec![self.operand(value, FieldType::Date)?])));
            }
        };
        Ok(number(match self.operand(length, FieldType::Number)? {
            Term::Elapsed { unit: TimeUnit::Months, from, to } => Term::Elapsed { unit: TimeUnit::Years, from, to },
            Term::Elapsed { from, to, .. } => self.truncated(Term::Elapsed { unit: TimeUnit::Days, from, to }, 0)?,
            length => self.truncated(Term::Call(Function::Divide, vec![length, Term::constant(per)]), 0)?,
        }))
    }
}

/// The duration that an ISO 8601 text such as `P1Y6M` or `PT36H` spells.
pub fn duration(text: &str) -> Built<Value> {
    let span: jiff::Span = text.parse().map_err(|_| msg!("model-date", text = text))?;
    let months = i64::from(span.get_years()) * 12 + i64::from(span.get_months());
    let is_in_months = text.split('T').next().is_some_and(|days| days.contains(['Y', 'M']));
    let rest = span.years(0).months(0).total(jiff::SpanTotal::from(jiff::Unit::Second).days_are_24_hours());
    match rest.ok().filter(|seconds| !is_in_months || *seconds == 0.0) {
        None => Err(msg!("model-date", text = text)),
        Some(_) if is_in_months => Ok(Value::Duration(Box::new(Value::constant(months)), TimeUnit::Months)),
        Some(seconds) => {
            Ok(Value::Duration(Box::new(Value::Constant(model::json::number(seconds))), TimeUnit::Seconds))
        }
    }
}
