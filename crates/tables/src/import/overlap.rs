//! Whether the rows of a table can apply together. An import needs this quickly and for any size, so it tries the values
//! around the constants, and says "yes" wherever that does not settle it.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use messages::{Message, count, msg};
use model::{Condition, Field, FieldType, Op, Operand, Test, parse_date, parse_instant};
use serde_json::Value;

use super::logic::{NEVER, and, conjuncts, not, or, truth};

/// The tests that one question may try.
const STEPS: usize = 200_000;
/// The tests that may be tried for all pairs of a table's rows.
const TABLE_STEPS: usize = 20_000_000;
const OVERLAPS: usize = 1_000;
/// The fields that one question may go through.
const LEVELS: usize = 100;

/// What a field can hold, by its path.
pub type Domains<'a> = &'a dyn Fn(&str) -> Option<Field>;

#[derive(Clone, PartialEq, PartialOrd)]
enum Point {
    Missing,
    /// Also a boolean, a day, an instant, or the difference between two fields.
    Number(f64),
    Text(String),
    /// A text that no test names, or any list.
    Other,
}

pub fn is_possible(condition: &Condition, domains: Domains) -> bool {
    Search { domains, steps: STEPS }.finds(condition, 0)
}

/// The pairs of `rows` that can apply together, of those that `matter`, in order.
pub fn pairs(
    rows: &[&Condition],
    domains: Domains,
    matter: impl Fn(usize, usize) -> bool,
) -> Result<Vec<(usize, usize)>, Message> {
    let too_many = || msg!("import-too-many-overlaps", most = count(OVERLAPS));
    let spans = spans(rows, domains);
    let variety = |column: &&Vec<(f64, f64)>| column.iter().map(|it| it.0.to_bits()).collect::<BTreeSet<_>>().len();
    let everything = vec![(f64::MIN, f64::MAX); rows.len()];
    let swept = spans.iter().max_by_key(variety).unwrap_or(&everything);
    let mut order = Vec::from_iter(0..rows.len());
    order.sort_by(|&a, &b| swept[a].0.total_cmp(&swept[b].0));

    let mut search = Search { domains, steps: TABLE_STEPS };
    let mut found = Vec::new();
    for (at, &a) in order.iter().enumerate() {
        for &b in order[at + 1..].iter().take_while(|&&b| swept[b].0 <= swept[a].1) {
            let pair = (a.min(b), a.max(b));
            if spans.iter().all(|column| column[a].0 <= column[b].1 && column[b].0 <= column[a].1)
                && matter(pair.0, pair.1)
                && search.finds(&and([rows[a].clone(), rows[b].clone()]), 0)
            {
                found.push(pair);
            }
            if found.len() > OVERLAPS {
                return Err(too_many());
            }
        }
    }
    found.sort_unstable();
    Ok(found)
}

/// For each field and each row, two numbers between which all values lie that the row takes. Texts are numbered.
fn spans(rows: &[&Condition], domains: Domains) -> Vec<Vec<(f64, f64)>> {
    const FIELDS: usize = 32;
    let mut numbers = BTreeMap::new();
    let mut columns = BTreeMap::<&str, (FieldType, Vec<(f64, f64)>)>::new();
    for (at, row) in rows.iter().enumerate() {
        for part in conjuncts(row) {
            let Condition::Test(test) = part else { continue };
            if test.value().is_none() || columns.len() == FIELDS && !columns.contains_key(test.field.as_str()) {
                continue;
            }
            let (kind, column) = columns.entry(&test.field).or_insert_with(|| {
                (domains(&test.field).map_or(FieldType::Text, |it| it.kind), vec![(f64::MIN, f64::MAX); rows.len()])
            });
            let places = test.constants().map(|value| match point(value, *kind) {
                Point::Number(number) => number,
                _ => {
                    let next = numbers.len() as f64;
                    *numbers.entry(value.to_string()).or_insert(next)
                }
            });
            let (low, high) = places.fold((f64::MAX, f64::MIN), |(low, high), it| (it.min(low), it.max(high)));
            let (low, high) = match test.op {
                Op::Is | Op::OneOf | Op::Between => (low, high),
                Op::AtLeast => (low, f64::MAX),
                Op::MoreThan => (low.next_up(), f64::MAX),
                Op::AtMost => (f64::MIN, high),
                Op::LessThan => (f64::MIN, high.next_down()),
                _ => continue,
            };
            column[at] = (column[at].0.max(low), column[at].1.min(high));
        }
    }
    columns.into_values().map(|(_, column)| column).collect()
}

struct Search<'a> {
    domains: Domains<'a>,
    steps: usize,
}

/// What a test asks about: its field, and the other field if it has one.
fn variable(test: &Test) -> (&str, Option<&str>) {
    (&test.field, test.paths().nth(1))
}

impl Search<'_> {
    fn finds(&mut self, condition: &Condition, level: usize) -> bool {
        let tests = condition.tests();
        let Some(&first) = tests.first() else { return *condition != NEVER };
        let Some(field) = (self.domains)(&first.field).filter(|_| level < LEVELS) else { return true };
        let own: Vec<_> = tests.iter().copied().filter(|test| variable(test) == variable(first)).collect();
        let cost = tests.len() + own.iter().map(|test| test.constants().count()).sum::<usize>();
        points(&own, &field).iter().any(|point| {
            self.steps = self.steps.saturating_sub(cost);
            let answer = |test: &Test| (variable(test) == variable(first)).then(|| holds(test, point, field.kind));
            self.steps == 0 || self.finds(&assume(condition, &answer, true), level + 1)
        })
    }
}

/// `condition` without the tests that have an `answer`. One that is not known is taken to be what is `wanted`.
fn assume(condition: &Condition, answer: &dyn Fn(&Test) -> Option<Option<bool>>, wanted: bool) -> Condition {
    let parts = condition.parts().iter().map(|part| assume(part, answer, wanted));
    match condition {
        Condition::All(_) => and(parts),
        Condition::Any(_) => or(parts),
        Condition::Not(part) => not(assume(part, answer, !wanted)),
        Condition::Test(test) if let Some(answer) = answer(test) => truth(answer.unwrap_or(wanted)),
        other => other.clone(),
    }
}

fn point(value: &Value, kind: FieldType) -> Point {
    let number = match (value, kind) {
        (Value::String(text), FieldType::Date) => parse_date(text)
            .and_then(|day| parse_instant(&format!("{day}T00:00:00Z")))
            .map(|midnight| (midnight.as_second() / 86_400) as f64),
        (Value::String(text), FieldType::Datetime) => parse_instant(text).map(|it| it.as_microsecond() as f64),
        (Value::String(text), _) => return Point::Text(text.clone()),
        (Value::Bool(flag), _) => Some(f64::from(u8::from(*flag))),
        _ => value.as_f64(),
    };
    number.map_or(Point::Other, Point::Number)
}

/// One value of each kind that `tests` tell apart.
fn points(tests: &[&Test], field: &Field) -> Vec<Point> {
    let named = tests.iter().flat_map(|test| test.constants()).map(|value| point(value, field.kind));
    let mut points: Vec<_> = match (field.kind, &field.values) {
        _ if tests[0].paths().count() > 1 => [-1.0, 0.0, 1.0].map(Point::Number).into(),
        (FieldType::Boolean, _) => [0.0, 1.0].map(Point::Number).into(),
        (_, Some(values)) => values.iter().cloned().map(Point::Text).collect(),
        (FieldType::Text, _) => named.chain([Point::Other]).collect(),
        (kind, _) if kind.is_ordered() => {
            let [min, max] = [&field.min, &field.max].map(|bound| bound.as_ref().and_then(|it| it.as_f64()));
            let named = named.filter_map(|point| if let Point::Number(number) = point { Some(number) } else { None });
            let around = |number: f64| match kind {
                FieldType::Integer | FieldType::Date => [number.ceil() - 1.0, number.floor(), number.floor() + 1.0],
                _ => [number.next_down(), number, number.next_up()],
            };
            let fits = |number: &f64| min.is_none_or(|min| *number >= min) && max.is_none_or(|max| *number <= max);
            named.chain(min).chain(max).chain([0.0]).flat_map(around).filter(fits).map(Point::Number).collect()
        }
        _ => vec![Point::Other],
    };
    points.extend(tests.iter().any(|test| test.op.is_presence()).then_some(Point::Missing));
    points.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    points.dedup();
    points
}

fn holds(test: &Test, value: &Point, kind: FieldType) -> Option<bool> {
    let constants: Vec<_> = match &test.operand {
        None => return Some((*value == Point::Missing) == (test.op == Op::IsMissing)),
        _ if *value == Point::Missing => return None,
        Some(Operand::Other(_)) => vec![Point::Number(0.0)],
        Some(Operand::Value(_)) => test.constants().map(|constant| point(constant, kind)).collect(),
        Some(_) => return None,
    };
    Some(match (test.op, &constants[..], value) {
        (Op::Is | Op::OneOf, ..) => constants.contains(value),
        (Op::IsNot | Op::NoneOf, ..) => !constants.contains(value),
        (Op::LessThan, [bound], _) => value < bound,
        (Op::AtMost, [bound], _) => value <= bound,
        (Op::MoreThan, [bound], _) => value > bound,
        (Op::AtLeast, [bound], _) => value >= bound,
        (Op::Between, [low, high], _) => low <= value && value <= high,
        (Op::Contains, [Point::Text(part)], Point::Text(text)) => text.contains(part),
        (Op::StartsWith, [Point::Text(part)], Point::Text(text)) => text.starts_with(part),
        (Op::EndsWith, [Point::Text(part)], Point::Text(text)) => text.ends_with(part),
        _ => return None,
    })
}
