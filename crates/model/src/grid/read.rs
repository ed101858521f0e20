//! The text of a cell as a condition.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::spelling::{self, after, after_call, opens_range, opens_test};
use super::{CellError, Comma, Notation, alone_or, output, quoting};
use crate::{Condition, Day, Field, FieldType, Op, Operand, Test, WindowSpec, fold_case, limits, sentence, typed};

type Read<T> = Result<T, CellError>;

/// The tests on `field` that `text` spells. An empty cell, or a dash, always holds.
pub fn read_cell(text: &str, field: &Field, notation: &Notation) -> Read<Condition> {
    if ["", "-", "–", "—"].contains(&text.trim()) {
        return Ok(Condition::ALWAYS);
    }
    let read = |notation: &Notation| Reader::whole(text, Subject::Field(field), notation);
    notation.settle(text, field.kind, read, |condition| say(condition, field))
}

/// What a cell means, as its sentence without the name of its column: "at least 500".
pub fn say(condition: &Condition, field: &Field) -> String {
    const MARK: &str = "\0";
    let said = sentence::condition(condition, &[Field { label: Some(MARK.into()), ..field.clone() }]);
    said.replace(&format!("{MARK} is "), "").replace(&format!("{MARK} "), "")
}

/// Reads what [`write_condition`](super::write_condition) writes.
pub fn read_condition(text: &str, fields: &[Field], notation: &Notation) -> Read<Condition> {
    let read = |notation: &Notation| Reader::whole(text, Subject::Any(fields), notation);
    notation.settle(text, FieldType::Number, read, |condition| sentence::condition(condition, fields))
}

#[derive(Clone, Copy)]
enum Subject<'a> {
    Field(&'a Field),
    /// Each test is in braces, after the path of one of these fields.
    Any(&'a [Field]),
}

struct Reader<'a> {
    rest: &'a str,
    notation: &'a Notation,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn whole(text: &'a str, subject: Subject, notation: &'a Notation) -> Read<Condition> {
        let mut reader = Self { rest: text.trim(), notation, depth: 0 };
        let condition = reader.alternatives(subject)?;
        match reader.rest {
            "" => Ok(condition),
            rest => Err(format!("“{rest}” does not belong here. Text with such signs goes in quotes").into()),
        }
    }

    fn take(&mut self, rest: Option<&'a str>) -> bool {
        self.rest = rest.unwrap_or(self.rest).trim_start();
        rest.is_some()
    }

    fn eat(&mut self, word: &str) -> bool {
        self.take(after(self.rest, word))
    }

    fn eat_call(&mut self, name: &str) -> bool {
        self.take(after_call(self.rest, name))
    }

    fn expect(&mut self, word: &str) -> Read<()> {
        if self.eat(word) { Ok(()) } else { Err(format!("“{word}” is missing").into()) }
    }

    fn closed<T>(&mut self, closing: &str, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        // A group can take a pair of brackets around a `not`, and a test a few of its own.
        if self.depth > 2 * limits::CONDITION_LEVELS + 4 {
            return Err(format!("it is nested deeper than the limit of {} levels", limits::CONDITION_LEVELS).into());
        }
        self.depth += 1;
        let inside = read(self)?;
        self.depth -= 1;
        self.expect(closing).map(|()| inside)
    }

    fn alternatives(&mut self, subject: Subject) -> Read<Condition> {
        let mut alternatives = Vec::new();
        while alternatives.is_empty() || self.eat("or") || self.eat(",") {
            let mut demands = vec![self.term(subject)?];
            while self.eat("and") {
                demands.push(self.term(subject)?);
            }
            alternatives.push(super::all(demands));
        }
        Ok(alone_or(alternatives, Condition::Any))
    }

    fn term(&mut self, subject: Subject) -> Read<Condition> {
        if self.eat_call("not") {
            return self.closed(")", |reader| reader.alternatives(subject)).map(negated);
        }
        let grouped = matches!(subject, Subject::Any(_)) || opens_test(self.rest) && !opens_range(self.rest);
        if grouped && self.eat("(") {
            return self.closed(")", |reader| reader.alternatives(subject));
        }
        match subject {
            Subject::Field(field) => self.test(field),
            Subject::Any(_) if self.eat("always") => Ok(Condition::ALWAYS),
            Subject::Any(_) if self.eat("never") => Ok(Condition::Any(Vec::new())),
            Subject::Any(fields) => {
                self.expect("{")?;
                let path = self.name(":")?;
                let field = Field::find(fields, &path).ok_or_else(|| format!("there is no field “{path}”"))?;
                self.closed("}", |reader| reader.alternatives(Subject::Field(field)))
            }
        }
    }

    fn test(&mut self, field: &Field) -> Read<Condition> {
        // FEEL calls the tested value `?`, and ZEN calls it `$`.
        let _ = self.notation.code && (self.eat("?") || self.eat("$"));
        let bare = if field.kind == FieldType::List { Op::HasAny } else { Op::Is };
        let (op, rest) = match spelling::operator(self.rest) {
            _ if opens_range(self.rest) => (Op::Between, self.rest),
            None if after_call(self.rest, "list").is_some() && bare == Op::Is => (Op::OneOf, self.rest),
            found => found.unwrap_or((bare, self.rest)),
        };
        if !op.applies_to(field.kind) {
            let (op, kind) = (sentence::op(op, FieldType::Number), field.kind.label().to_lowercase());
            return Err(format!("“{op}” does not apply to a column of type “{kind}”").into());
        }
        self.rest = rest;
        let test = |operand| Condition::Test(Test { field: field.path.clone(), op, operand });
        Ok(match op {
            Op::IsPresent | Op::IsMissing => test(None),
            Op::Between => self.range(field)?,
            Op::During => Condition::test(&field.path, op, self.window()?),
            _ if op.takes_many() && self.eat_call("list") => test(Some(Operand::List(self.name(")")?))),
            _ if op.takes_many() && self.eat("()") => Condition::test(&field.path, op, json!([])),
            _ if op.takes_other() && self.eat_call("field") => test(Some(Operand::Other(self.name(")")?))),
            _ if op.takes_other() && self.notation.code && self.at_variable(field) => {
                test(Some(Operand::Other(self.bare(field).into())))
            }
            _ if self.notation.code && self.eat("(") => self.closed(")", |reader| {
                let _ = reader.eat("?") || reader.expect("$").map(|()| true)?;
                reader.expect(",")?;
                Ok(Condition::test(&field.path, op, reader.value(field)?))
            })?,
            Op::LessThan | Op::AtMost | Op::MoreThan | Op::AtLeast => {
                Condition::test(&field.path, op, self.value(field)?)
            }
            _ => with_values(field, op, self.values(field)?),
        })
    }

    fn at_variable(&self, field: &Field) -> bool {
        let word = Self { ..*self }.bare(field);
        let constant = word.contains('(') || ["true", "false", "null", "date"].contains(&word);
        word.starts_with(char::is_alphabetic) && !constant
    }

    fn range(&mut self, field: &Field) -> Read<Condition> {
        let bracketed = opens_range(self.rest);
        let open_below = bracketed && !self.eat("[") && (self.eat("(") || self.eat("]"));
        let low = self.value(field)?;
        self.expect(if bracketed { ".." } else { "and" })?;
        let high = self.value(field)?;
        let open_above = bracketed && (self.eat(")") || self.eat("[") || self.expect("]").map(|()| false)?);
        let above = if open_below { Op::MoreThan } else { Op::AtLeast };
        let below = if open_above { Op::LessThan } else { Op::AtMost };
        let test = |op, value| Condition::test(&field.path, op, value);
        Ok(match open_below || open_above {
            true => Condition::All(vec![test(above, low), test(below, high)]),
            false => test(Op::Between, json!([low, high])),
        })
    }

    /// "Mon–Fri 09:00–17:00 Asia/Shanghai".
    fn window(&mut self) -> Read<Value> {
        let wrong = || "write hours like “during Mon–Fri 09:00–17:00 Europe/Paris”".to_owned();
        let (days, rest) = self.rest.split_at(self.rest.find(|c: char| c.is_ascii_digit()).ok_or_else(wrong)?);
        let (hours, rest) = rest.split_at(rest.find(char::is_alphabetic).ok_or_else(wrong)?);
        let (zone, rest) = rest.split_at(rest.find([' ', ',', ')', '}']).unwrap_or(rest.len()));
        let (from, to) = hours.split_once(['-', '–']).ok_or_else(wrong)?;
        let [from, to] = [from, to].map(|time| format!("{:0>5}", time.trim()));
        let spec = WindowSpec { days: read_days(days).ok_or_else(wrong)?, from, to, zone: zone.into() };
        spec.clone().compile()?;
        self.take(Some(rest));
        Ok(json!(spec))
    }

    fn values(&mut self, field: &Field) -> Read<Vec<Value>> {
        let mut values = vec![self.value(field)?];
        while let Some(rest) = after(self.rest, ",").or(after(self.rest, ";")).filter(|rest| !opens_test(rest)) {
            self.rest = rest;
            values.push(self.value(field)?);
        }
        Ok(values)
    }

    fn value(&mut self, field: &Field) -> Read<Value> {
        let dated = matches!(field.kind, FieldType::Date | FieldType::Datetime);
        if dated && (self.eat_call("date and time") || self.eat_call("date")) {
            return self.closed(")", |reader| reader.dated(field));
        }
        if dated && self.eat("@") {
            return self.dated(field);
        }
        let worded = matches!(field.kind.family(), FieldType::Text | FieldType::List);
        let text = match self.quoted() {
            Some(text) if worded => text,
            Some(text) => return Err(format!("the quotes make text of “{text}”").into()),
            None if self.rest.starts_with(['"', '“']) => return Err("a closing quote is missing".to_owned().into()),
            None => match self.bare(field) {
                "" => return Err("a value is missing".to_owned().into()),
                text if worded && self.notation.code => return Err(format!("“{text}” is not a constant").into()),
                text => text.to_owned(),
            },
        };
        match &field.values {
            Some(choices) => Ok(choice(text, choices, field)?.into()),
            None if worded => Ok(text.into()),
            None => self.notation.scalar(&text, field.kind),
        }
    }

    /// The inside of FEEL's `date("2026-03-31")`.
    fn dated(&mut self, field: &Field) -> Read<Value> {
        let text = self.quoted().ok_or("a date in quotes is missing".to_owned())?;
        self.notation.scalar(&text, field.kind)
    }

    fn quoted(&mut self) -> Option<String> {
        let (text, rest) = quoting::unquote(self.rest)?;
        self.take(Some(rest));
        Some(text)
    }

    /// The name of a list or a field, up to `end`.
    fn name(&mut self, end: &str) -> Read<String> {
        let name = self.quoted().unwrap_or_else(|| {
            let (name, rest) = self.rest.split_at(self.rest.find(end).unwrap_or(self.rest.len()));
            self.rest = rest;
            name.trim().into()
        });
        self.expect(end).map(|()| name)
    }

    /// A value without quotes. Text may hold brackets that match, and an "and" that no test follows.
    fn bare(&mut self, field: &Field) -> &'a str {
        let worded = matches!(field.kind.family(), FieldType::Text | FieldType::List);
        let mut open = 0;
        let end = self.rest.char_indices().find(|&(at, letter)| {
            let (before, rest) = self.rest.split_at(at);
            open += i32::from(letter == '(') - i32::from(letter == ')');
            match letter {
                ')' => open < 0,
                _ if open > 0 => false,
                ',' => !self.comma_is_inside(before, &rest[1..], field.kind),
                '}' => self.depth > 0,
                _ if letter.is_whitespace() && !before.ends_with(char::is_whitespace) => {
                    after(rest, "and").or(after(rest, "or")).is_some_and(|next| !worded || opens_test(next))
                }
                '[' | ']' | ';' => !worded,
                _ => !worded && rest.starts_with(".."),
            }
        });
        let (text, rest) = self.rest.split_at(end.map_or(self.rest.len(), |(at, _)| at));
        self.take(Some(rest));
        text.trim()
    }

    fn comma_is_inside(&self, before: &str, after: &str, kind: FieldType) -> bool {
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        match (kind.family(), self.notation.comma) {
            _ if !before.ends_with(|c: char| c.is_ascii_digit()) => false,
            (FieldType::Date, _) => after.get(..5).is_some_and(|year| typed::date(&format!("{before},{year}")).is_ok()),
            (FieldType::Number, Some(Comma::Thousands)) => digits == 3,
            // The zeros of 1,000 are no value of their own.
            (FieldType::Number, Some(Comma::List)) => output::is_padded(after),
            (_, comma) => comma == Some(Comma::Decimal) && digits > 0,
        }
    }
}

/// The test that `op` makes with one value or several: "contains a, b" is "contains any of a, b".
fn with_values(field: &Field, op: Op, values: Vec<Value>) -> Condition {
    let plural = match op {
        Op::Is => Op::OneOf,
        Op::IsNot => Op::NoneOf,
        Op::Contains => Op::ContainsAny,
        other => other,
    };
    if op.takes_many() || values.len() > 1 && plural.takes_many() && plural.applies_to(field.kind) {
        return Condition::test(&field.path, plural, values);
    }
    let tests = values.into_iter().map(|value| Condition::test(&field.path, op, value)).collect();
    alone_or(tests, if op == Op::IsNot { Condition::All } else { Condition::Any })
}

fn negated(condition: Condition) -> Condition {
    match condition {
        Condition::Test(test @ Test { op: Op::Is, .. }) => Condition::Test(Test { op: Op::IsNot, ..test }),
        Condition::Test(test @ Test { op: Op::OneOf, .. }) => Condition::Test(Test { op: Op::NoneOf, ..test }),
        Condition::Test(test @ Test { op: Op::IsMissing, .. }) => Condition::Test(Test { op: Op::IsPresent, ..test }),
        other => Condition::Not(Box::new(other)),
    }
}

fn choice(text: String, choices: &[String], field: &Field) -> Result<String, String> {
    if choices.contains(&text) || field.ignore_case && choices.iter().any(|one| fold_case(one) == fold_case(&text)) {
        return Ok(text);
    }
    let shown: Vec<_> = choices.iter().map(String::as_str).take(8).chain((choices.len() > 8).then_some("…")).collect();
    Err(format!("“{text}” is not among the choices: {}", shown.join(", ")))
}

fn read_days(text: &str) -> Option<BTreeSet<Day>> {
    let day = |name: &str| Day::ALL.into_iter().position(|day| day.label().eq_ignore_ascii_case(name.trim()));
    let run = |run: &str| {
        let (first, last) = run.split_once(['-', '–']).unwrap_or((run, run));
        let (first, last) = (day(first)?, day(last)?);
        Some(Day::ALL.into_iter().cycle().skip(first).take((last + 7 - first) % 7 + 1))
    };
    match text.trim().to_lowercase().as_str() {
        "" | "every day" => Some(Day::ALL.into()),
        "no day" => Some(BTreeSet::new()),
        runs => Some(runs.split(',').map(run).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect()),
    }
}
