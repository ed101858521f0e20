//! One condition as a small module of its own, for a host that reads the fields and picks the rule.
//!
//! A unit is like a prepared statement. Its text has only the shape of the condition, and `input` is an array of the
//! constants and of the request's values. So all conditions of one shape share one compiled unit.
//!
//! A value that is missing or unreadable is left undefined. [`HOLDS`] is then defined where the condition is true,
//! [`FAILS`] where it is false, and neither where it is unknown.

use std::sync::Arc;

use model::{Comparison, Day, Expr, FieldId, IpRanges, Items, Number, Position, Predicate, Scalar, Values, Window};

use super::syntax;

pub const HOLDS: &str = "data.unit.holds";
pub const FAILS: &str = "data.unit.fails";

/// regorus's VM has 255 registers for one body, and a statement takes up to ten.
const MAX_BODY_STATEMENTS: usize = 24;
const DAY_MINUTES: u16 = 24 * 60;

const CONTAINS_ANY: &str = "contains_any(text, parts) if {\n\tsome part in parts\n\tcontains(text, part)\n}\n";
const DURING: &str =
    "during(minute, starts, length) if {\n\tsome start in starts\n\tlength > ((minute + 10080) - start) % 10080\n}\n";
const IN_SPAN: &str = "in_span(span) if {\n\tspan[0] <= span[1]\n\tspan[1] <= span[2]\n}\n";

pub struct Unit {
    pub text: String,
    /// What `input` holds, in order.
    pub parameters: Vec<Parameter>,
}

pub enum Parameter {
    Constant(Scalar),
    Set(Arc<Values>),
    Field(FieldId, View),
}

/// What a test needs to know of a field.
#[derive(Clone)]
pub enum View {
    Value,
    LowerCased,
    IsMissing,
    /// The [`week_minute`] of an instant in the window's zone.
    WallTime(Arc<Window>),
    /// An IP address as a number, between the first and the last address of the range that is nearest to it.
    AmongRanges(Arc<IpRanges>),
}

/// Minutes since Monday began.
pub fn week_minute((day, minute): (Day, u16)) -> u16 {
    day as u16 * DAY_MINUTES + minute
}

pub fn unit(condition: &Expr) -> Unit {
    let mut writer = Writer::default();
    let Bodies { holds, fails } = writer.condition(condition);
    writer.define("holds", holds);
    writer.define("fails", fails);
    let functions = [("contains_any(", CONTAINS_ANY), ("during(", DURING), ("in_span(", IN_SPAN)];
    let functions: String =
        functions.iter().filter(|(call, _)| writer.rules.contains(call)).map(|(_, function)| *function).collect();
    Unit { text: format!("package unit\n{functions}{}", writer.rules), parameters: writer.parameters }
}

type Body = Vec<String>;

/// The statements that all succeed when a condition is true, and those that do when it is false.
struct Bodies {
    holds: Body,
    fails: Body,
}

impl Bodies {
    fn not(self) -> Self {
        Self { holds: self.fails, fails: self.holds }
    }

    /// `not` alone would also succeed on an undefined value.
    fn test(values: &[&str], statement: String) -> Self {
        let known = values.iter().map(|value| format!("{value} != null"));
        Self { fails: known.chain([format!("not {statement}")]).collect(), holds: vec![statement] }
    }
}

#[derive(Default)]
struct Writer {
    rules: String,
    names: usize,
    parameters: Vec<Parameter>,
}

impl Writer {
    fn condition(&mut self, expr: &Expr) -> Bodies {
        let parts: Vec<_> = expr.parts().iter().map(|part| self.condition(part)).collect();
        match expr {
            Expr::All(_) => self.all(parts),
            Expr::Any(_) => self.all(parts.into_iter().map(Bodies::not).collect()).not(),
            Expr::Not(_) => self.all(parts).not(),
            Expr::Test(field, predicate) => self.test(*field, predicate),
        }
    }

    fn all(&mut self, parts: Vec<Bodies>) -> Bodies {
        let (holds, mut fails): (Vec<_>, Vec<_>) = parts.into_iter().map(|part| (part.holds, part.fails)).unzip();
        let fails = match fails.len() {
            0 => vec!["false".into()],
            1 => fails.remove(0),
            _ => vec![self.any(fails)],
        };
        Bodies { holds: holds.concat(), fails }
    }

    /// The name of a new rule that is defined when one of `bodies` succeeds.
    fn any(&mut self, bodies: Vec<Body>) -> String {
        self.names += 1;
        let name = format!("part_{}", self.names);
        bodies.into_iter().for_each(|body| self.define(&name, body));
        name
    }

    fn define(&mut self, name: &str, mut body: Body) {
        while body.len() > MAX_BODY_STATEMENTS {
            body = body.chunks(MAX_BODY_STATEMENTS).map(|run| self.any(vec![run.to_vec()])).collect();
        }
        self.rules += &syntax::rule(&format!("{name} := true"), &body);
    }

    fn test(&mut self, field: FieldId, predicate: &Predicate) -> Bodies {
        let view = match predicate {
            Predicate::Present | Predicate::Missing => View::IsMissing,
            Predicate::CompareOther { ignore_case: true, .. }
            | Predicate::InOther { ignore_case: true, .. }
            | Predicate::ItemsOther { ignore_case: true, .. } => View::LowerCased,
            Predicate::InIpRange(ranges) => View::AmongRanges(ranges.clone()),
            Predicate::During(window) => View::WallTime(window.clone()),
            _ => View::Value,
        };
        let value = self.pass(Parameter::Field(field, view.clone()));
        let test = |statement| Bodies::test(&[&value], statement);
        let compare = |writer: &mut Self, comparison, constant: &Scalar| {
            test(format!("{value} {} {}", operator(comparison), writer.pass(Parameter::Constant(constant.clone()))))
        };
        match predicate {
            Predicate::Present => test(format!("{value} == false")),
            Predicate::Missing => test(format!("{value} == true")),
            Predicate::Compare(comparison, constant) => compare(self, *comparison, constant),
            Predicate::Between(low, high) => {
                let ends = vec![compare(self, Comparison::AtLeast, low), compare(self, Comparison::AtMost, high)];
                self.all(ends)
            }
            Predicate::CompareOther { comparison, other, .. } => {
                let other = self.pass(Parameter::Field(*other, view));
                Bodies::test(&[&value, &other], format!("{value} {} {other}", operator(*comparison)))
            }
            Predicate::OneOf(values) => test(format!("{value} in {}", self.set(values))),
            Predicate::NoneOf(values) => test(format!("{value} in {}", self.set(values))).not(),
            Predicate::Search(position, needles) => {
                let function = match position {
                    Position::Anywhere => "contains_any",
                    Position::Start => "strings.any_prefix_match",
                    Position::End => "strings.any_suffix_match",
                };
                test(format!("{function}({value}, {})", self.set(needles)))
            }
            Predicate::Items(question, values) => test(shared_entries(*question, &value, &self.set(values))),
            Predicate::InOther { negated, other, .. } => {
                let other = self.pass(Parameter::Field(*other, view));
                let among = Bodies::test(&[&value, &other], format!("{value} in {other}"));
                if *negated { among.not() } else { among }
            }
            Predicate::ItemsOther { question, other, .. } => {
                let other = self.pass(Parameter::Field(*other, view));
                Bodies::test(&[&value, &other], shared_entries(*question, &value, &other))
            }
            Predicate::InIpRange(_) => test(format!("in_span({value})")),
            Predicate::During(window) => {
                let items = window.days.iter().map(|&day| minutes(week_minute((day, window.from)))).collect();
                let starts = self.set(&Arc::new(Values { list: None, items }));
                let end = if window.from < window.to { window.to } else { window.to + DAY_MINUTES };
                test(format!(
                    "during({value}, {starts}, {})",
                    self.pass(Parameter::Constant(minutes(end - window.from)))
                ))
            }
        }
    }

    fn set(&mut self, values: &Arc<Values>) -> String {
        self.pass(Parameter::Set(values.clone()))
    }

    fn pass(&mut self, parameter: Parameter) -> String {
        self.parameters.push(parameter);
        format!("input[{}]", self.parameters.len() - 1)
    }
}

fn shared_entries(question: Items, list: &str, set: &str) -> String {
    let wanted = match question {
        Items::HasAny => "> 0".into(),
        Items::HasNone => "== 0".into(),
        Items::HasAll => format!("== count({set})"),
        Items::Only => format!("== count({list})"),
    };
    format!("count({list} & {set}) {wanted}")
}

fn minutes(count: u16) -> Scalar {
    Scalar::Number(Number::from(count))
}

fn operator(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "==",
        Comparison::NotEqual => "!=",
        Comparison::Less => "<",
        Comparison::AtMost => "<=",
        Comparison::More => ">",
        Comparison::AtLeast => ">=",
    }
}
