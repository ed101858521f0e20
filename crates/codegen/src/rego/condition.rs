//! Conditions as calls into the library, one for each block on the canvas.

use std::collections::HashSet;
use std::slice;

use model::{Expr, FieldId, FieldType, Items, Op, Position, Predicate, Window};

use super::body::{Body, MAX_BODY_SIZE, batches};
use super::library::Library;
use super::networks::networks;
use super::syntax;

/// A group nested deeper than this gets a variable, since regorus limits how deep an expression may go.
const MAX_INLINE_DEPTH: usize = 4;

impl Body<'_, '_> {
    /// Adds statements that fail as soon as `expr` is known to be false. Returns the terms that may leave it unknown.
    pub fn require(&mut self, expr: &Expr) -> Vec<String> {
        let parts = match unwrapped(expr) {
            Expr::All(parts) if size(expr) <= MAX_BODY_SIZE => parts,
            single => slice::from_ref(single),
        };
        let mut maybe_unknown = Vec::new();
        for part in parts {
            let truth = self.truth(part);
            if let Some(fields) = self.deciding_fields(part) {
                maybe_unknown.extend(fields.into_iter().map(|field| self.reading(field)));
                self.statements.push(truth);
            } else {
                let variable = self.bind(&truth);
                self.statements.push(format!("{variable} != false"));
                maybe_unknown.push(variable);
            }
        }
        let mut seen = HashSet::new();
        maybe_unknown.retain(|term| seen.insert(term.clone()));
        maybe_unknown
    }

    /// An expression that gives true, false or unknown.
    pub fn truth(&mut self, expr: &Expr) -> String {
        self.nested(expr, 0)
    }

    fn nested(&mut self, expr: &Expr, depth: usize) -> String {
        match unwrapped(expr) {
            // The arithmetic behind such a test takes most of the depth that regorus allows.
            Expr::Test(field, predicate) if depth > 1 && self.is_on_calculated_number(*field, predicate) => {
                let truth = self.test(*field, predicate);
                self.bind(&truth)
            }
            Expr::Test(field, predicate) => self.test(*field, predicate),
            group if depth == MAX_INLINE_DEPTH => {
                let truth = self.truth(group);
                self.bind(&truth)
            }
            Expr::Not(part) => format!("lib.negate({})", self.nested(part, depth + 1)),
            group if size(group) > MAX_BODY_SIZE && !self.is_inside_items() => {
                let parts = batches(group.parts(), size).into_iter().map(|batch| match batch {
                    [large] if size(large) > MAX_BODY_SIZE => self.nested(large, depth + 1),
                    _ => self.define_apart("large", "group", |body| body.group(group, batch, 0)),
                });
                combine(group, parts.collect())
            }
            group => self.group(group, group.parts(), depth),
        }
    }

    fn group(&mut self, group: &Expr, parts: &[Expr], depth: usize) -> String {
        combine(group, parts.iter().map(|part| self.nested(part, depth + 1)).collect())
    }

    /// The fields that `expr` reads, if it is unknown exactly when one of them is.
    fn deciding_fields(&self, expr: &Expr) -> Option<Vec<FieldId>> {
        use Predicate::{During, InIpRange, Missing, Present};
        match unwrapped(expr) {
            Expr::Test(_, Present | Missing | During(_) | InIpRange(_)) => None,
            Expr::Test(field, predicate) if self.is_on_calculated_number(*field, predicate) => None,
            test @ Expr::Test(..) => Some(test.fields()),
            Expr::Not(part) => self.deciding_fields(part),
            Expr::All(_) | Expr::Any(_) => None,
        }
    }

    /// Whether a test may meet a fraction, which the engine's own operators cannot compare.
    fn is_on_calculated_number(&self, id: FieldId, predicate: &Predicate) -> bool {
        let vocabulary = self.symbols.vocabulary;
        let is_fraction = |id: FieldId| vocabulary.is_calculated(id) && vocabulary[id].kind() == FieldType::Number;
        !matches!(predicate, Predicate::Present | Predicate::Missing)
            && (is_fraction(id) || predicate.other().is_some_and(is_fraction))
    }

    /// Both fields of a test, in lower case if it ignores case.
    fn sides(&mut self, ids: [FieldId; 2], ignore_case: bool) -> [String; 2] {
        ids.map(|id| {
            let side = self.as_tested(id);
            let vocabulary = self.symbols.vocabulary;
            let is_lowered = vocabulary.is_calculated(id) && vocabulary[id].source.ignore_case;
            if ignore_case && !is_lowered { self.symbols.ignoring_case(id, &side) } else { side }
        })
    }

    fn against_list(&mut self, test: &str, ids: [FieldId; 2], ignore_case: bool) -> String {
        self.symbols.libraries.insert(Library::OtherLists);
        let [field, list] = self.sides(ids, ignore_case);
        format!("lib.against_list({field}, {}, {list})", syntax::string(test))
    }

    fn test(&mut self, id: FieldId, predicate: &Predicate) -> String {
        let is_exact = self.is_on_calculated_number(id, predicate);
        let mut set = |values| self.symbols.values(id, values);
        let (function, operand) = match predicate {
            Predicate::Present => return format!("lib.is_present({})", self.reading(id)),
            Predicate::Missing => return format!("lib.is_missing({})", self.reading(id)),
            Predicate::CompareOther { comparison, other, .. } if is_exact => {
                (Op::from(*comparison).name(), self.reading(*other))
            }
            Predicate::CompareOther { comparison, other, ignore_case } => {
                let [left, right] = self.sides([id, *other], *ignore_case);
                return format!("lib.{}(lib.compare({left}, {right}), 0)", Op::from(*comparison).name());
            }
            Predicate::InOther { negated, other, ignore_case } => {
                return self.against_list(if *negated { "none_of" } else { "one_of" }, [id, *other], *ignore_case);
            }
            Predicate::ItemsOther { question, other, ignore_case } => {
                return self.against_list(list_test(*question), [id, *other], *ignore_case);
            }
            Predicate::InIpRange(ranges) => {
                let networks = self.symbols.shared_set(&ranges.values, || networks(ranges));
                self.symbols.libraries.insert(Library::Addresses);
                ("in_ip_range", format!("{}, {networks}", syntax::string(self.symbols.vocabulary[id].path())))
            }
            Predicate::Compare(comparison, constant) => (Op::from(*comparison).name(), syntax::scalar(constant)),
            Predicate::Between(low, high) => ("between", [low, high].map(syntax::scalar).join(", ")),
            Predicate::OneOf(values) => ("one_of", set(values)),
            Predicate::NoneOf(values) => ("none_of", set(values)),
            Predicate::Search(Position::Anywhere, needles) => ("contains_any", set(needles)),
            Predicate::Search(Position::Start, needles) => ("starts_with", set(needles)),
            Predicate::Search(Position::End, needles) => ("ends_with", set(needles)),
            Predicate::Items(question, values) => (list_test(*question), set(values)),
            Predicate::During(hours) => ("during", window(hours)),
        };
        let function = if is_exact { self.symbols.calc(function) } else { format!("lib.{function}") };
        format!("{function}({}, {operand})", self.as_tested(id))
    }
}

fn list_test(question: Items) -> &'static str {
    match question {
        Items::HasAny => "has_any",
        Items::HasAll => "has_all",
        Items::HasNone => "has_none",
        Items::Only => "only",
    }
}

/// The truths of `parts`, joined as `group` joins its own.
fn combine(group: &Expr, parts: Vec<String>) -> String {
    let function = if matches!(group, Expr::All(_)) { "all_of" } else { "any_of" };
    match &parts[..] {
        [] => format!("lib.{function}([])"),
        [only] => only.clone(),
        _ => format!("lib.{function}({})", syntax::column('[', &parts, ']')),
    }
}

/// How many groups and tests `expr` is made of.
pub fn size(expr: &Expr) -> usize {
    1 + expr.parts().iter().map(size).sum::<usize>()
}

pub fn is_one_test(expr: &Expr) -> bool {
    matches!(unwrapped(expr), Expr::Test(..))
}

/// `expr` without the groups around it that have only one part.
fn unwrapped(expr: &Expr) -> &Expr {
    match expr {
        Expr::All(parts) | Expr::Any(parts) if parts.len() == 1 => unwrapped(&parts[0]),
        _ => expr,
    }
}

fn window(window: &Window) -> String {
    let time = |minutes: u16| format!("\"{:02}:{:02}\"", minutes / 60, minutes % 60);
    syntax::object([
        ("days", syntax::set(window.days.iter().map(|day| syntax::string(day.abbreviation())).collect())),
        ("from", time(window.from)),
        ("to", time(window.to)),
        ("zone", syntax::string(&window.zone_name)),
    ])
}
