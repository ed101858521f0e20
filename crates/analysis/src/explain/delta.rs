//! What an edited condition adds or removes, in words: "Tier is standard and Amount is above 5,000, up to 7,500".
//!
//! One version is true for the requests and the other false, so one of the parts that only the false version has must
//! fail. Each such part is one way for a request to differ.

use std::collections::BTreeSet;

use findings::Phrase;
use jiff::Timestamp;
use messages::{Message, count, msg};
use model::{Condition, Field, FieldType, Lists, NOW, Op, Operand, Part, Test, Vocabulary, sentence};
use serde_json::Value;

use super::versions::Versions;
use crate::solver::{Solver, Source, Statement, Style};

/// With more ways than this, the sentence gives the whole condition.
const WAYS: usize = 3;

/// How many entries of a list are written out.
const ENTRIES: usize = 12;

/// A part of a condition, and whether it is true or false for the requests.
#[derive(Clone)]
struct Literal {
    condition: Condition,
    holds: bool,
    /// The edit is about it.
    is_edited: bool,
    /// The name of a list, none of whose other entries the value matches.
    alone_in: Option<String>,
}

impl Literal {
    fn new(condition: &Condition, holds: bool, is_edited: bool) -> Self {
        Self { condition: condition.clone(), holds, is_edited, alone_in: None }
    }
}

enum Wording {
    Said(Message),
    /// No request is like that.
    Impossible,
}

/// `condition` as a consequence says it.
pub fn whole(condition: &Condition, fields: &[Field]) -> Message {
    let literal = |part: &Condition| Literal::new(part, true, false);
    match say(Vec::from_iter(conjuncts(condition).into_iter().map(literal)), fields) {
        Wording::Said(words) => words,
        Wording::Impossible => sentence::condition(condition, fields),
    }
}

/// The requests for which `has` is true and `lacks` is false. `has` is of the version on `side`.
pub fn difference(versions: &Versions, side: usize, has: &Condition, lacks: &Condition) -> Message {
    let [ours, theirs] = [has, lacks].map(conjuncts);
    let is_among = |part: &Condition, others: &[&Condition]| {
        versions.is_stable(part) && others.iter().any(|other| *other == part || other.normalized() == part.normalized())
    };
    let literal = |part: &&Condition| Literal::new(part, true, !is_among(part, &theirs));
    let literals = Vec::from_iter(ours.iter().map(literal));
    let failing = theirs.iter().filter(|part| !is_among(part, &ours));
    let ways = failing.map(|part| way(versions, side, literals.clone(), part)).collect::<Option<Vec<_>>>();
    let fields = [versions.fields(side), versions.fields(1 - side)].concat();
    let said = ways.into_iter().flatten().filter_map(|way| match say(way, &fields) {
        Wording::Said(words) => Some(words),
        Wording::Impossible => None,
    });
    let said = Vec::from_iter(said);
    if said.is_empty() || said.len() > WAYS {
        let condition = whole(has, &fields);
        return if side == 1 {
            msg!("when-only-now", condition = condition)
        } else {
            msg!("when-only-before", condition = condition)
        };
    }
    said.into_iter().reduce(|first, next| msg!("when-or", first = first, next = next)).unwrap_or_default()
}

/// "XA, XB and 40 more".
pub fn entries(entries: &[Value], kind: FieldType) -> Message {
    let first = sentence::value(&entries.iter().take(ENTRIES).cloned().collect(), kind);
    match entries.len().saturating_sub(ENTRIES) {
        0 => first,
        more => msg!("value-and-more", values = first, more = count(more)),
    }
}

/// The parts that must all hold.
pub fn conjuncts(condition: &Condition) -> Vec<&Condition> {
    match condition {
        Condition::All(parts) => parts.iter().flat_map(conjuncts).collect(),
        other => vec![other],
    }
}

/// `literals`, for the requests for which `failing` of the other version is false. `None` if it reads a field or a list
/// whose name would not say which version is meant.
fn way(versions: &Versions, side: usize, mut literals: Vec<Literal>, failing: &Condition) -> Option<Vec<Literal>> {
    if !versions.edited_beneath(failing.paths()).is_empty() {
        return None;
    }
    let members = if let Condition::Any(members) = failing { &members[..] } else { std::slice::from_ref(failing) };
    for member in members {
        // Of alternatives, those that the false version has too are false.
        for literal in literals.iter_mut().filter(|literal| literal.holds && versions.is_stable(member)) {
            if let Condition::Any(others) = &mut literal.condition {
                others.retain(|other| other != member);
                if let [only] = &others[..] {
                    literal.condition = only.clone();
                }
            }
        }
        if versions.is_stable(member) {
            literals.push(Literal::new(member, false, true));
        } else {
            let same = literals.iter().position(|literal| literal.holds && literal.condition == *member)?;
            literals[same] = changed_entries(versions, side, member)?;
        }
    }
    Some(literals)
}

/// For a test on an edited list that is true on `side` only: the same with the entries that make the difference.
fn changed_entries(versions: &Versions, side: usize, condition: &Condition) -> Option<Literal> {
    let Condition::Test(Test { field, op, .. }) = condition else { return None };
    let list = *versions.edited_lists(condition).first()?;
    let [ours, theirs] = if side == 1 { [&list.added, &list.removed] } else { [&list.removed, &list.added] };
    let (op, entries) = match op {
        Op::OneOf => (Op::OneOf, ours),
        Op::NoneOf => (Op::OneOf, theirs),
        Op::HasAny | Op::ContainsAny | Op::InIpRange => (*op, ours),
        Op::HasNone => (Op::HasAny, theirs),
        _ => return None,
    };
    let test = match (op, &entries[..]) {
        (_, []) => Condition::Any(Vec::new()),
        (Op::OneOf, [only]) => Condition::test(field, Op::Is, only.clone()),
        (Op::ContainsAny, [only]) => Condition::test(field, Op::Contains, only.clone()),
        _ => Condition::test(field, op, entries.clone()),
    };
    Some(Literal { alone_in: (op != Op::OneOf).then(|| list.name.clone()), ..Literal::new(&test, true, true) })
}

fn say(literals: Vec<Literal>, fields: &[Field]) -> Wording {
    let mut said = Vec::new();
    let mut merged = BTreeSet::new();
    for literal in &literals {
        if literal.holds && literal.condition == Condition::Any(Vec::new()) {
            return Wording::Impossible;
        }
        if let Some(name) = &literal.alone_in {
            said.push(msg!("when-alone-in-list", test = own_words(literal, fields, true), name = name));
            continue;
        }
        let path = lone_path(&literal.condition);
        if path.is_some_and(|path| merged.contains(path)) {
            continue;
        }
        let fellows = Vec::from_iter(
            literals
                .iter()
                .filter(|other| other.alone_in.is_none() && path.is_some() && lone_path(&other.condition) == path),
        );
        let field = path.and_then(|path| Field::find(fields, path));
        // The solver's words are shorter for ranges of numbers, and wherever a part is false.
        let is_worth = |field: &&Field| field.kind.family() == FieldType::Number || fellows.iter().any(|it| !it.holds);
        match field.filter(is_worth).and_then(|field| merge(&fellows, field)) {
            Some(Wording::Impossible) => return Wording::Impossible,
            Some(Wording::Said(words)) => {
                merged.extend(path);
                said.push(words);
            }
            None => said.push(own_words(literal, fields, literals.len() > 1)),
        }
    }
    Wording::Said(if said.is_empty() { msg!("when-any-request") } else { Message::all_of(said) })
}

/// The one field that `condition` compares with constants, if it does nothing else. A named list keeps its name.
fn lone_path(condition: &Condition) -> Option<&str> {
    let tests = condition.tests();
    let path = &tests.first()?.field;
    let is_plain = |test: &&Test| match &test.operand {
        Some(Operand::Value(Value::Array(items))) => items.len() <= ENTRIES,
        Some(Operand::List(_) | Operand::Other(_)) => false,
        Some(Operand::Value(_)) | None => true,
    };
    tests.iter().all(|test| test.field == *path && is_plain(test)).then_some(path)
}

/// All that `literals` say of `field`, in one statement. It speaks of the value as it is read, wherever that is from.
fn merge(literals: &[&Literal], field: &Field) -> Option<Wording> {
    let plain =
        Field { formula: None, table: None, take: None, order: None, at_most: None, if_missing: None, ..field.clone() };
    let declared = Vec::from_iter((field.path != NOW).then_some(plain));
    let vocabulary = Vocabulary::new(&declared, &Lists::new(), &mut Vec::new());
    let compiled = literals.iter().map(|it| vocabulary.compile(&it.condition, &Part::Scope, &mut Vec::new()));
    let compiled = compiled.collect::<Option<Vec<_>>>()?;
    let solver = Solver::new([Source::new(&vocabulary, compiled.iter().collect())], Timestamp::UNIX_EPOCH).ok()?;
    let logic = &solver.logic;
    let views = solver.views(&vocabulary);
    let formula = logic.all(literals.iter().zip(&compiled).map(|(literal, condition)| {
        let truths = solver.truths(&views, condition);
        if literal.holds { truths.yes } else { truths.no }
    }));
    if solver.find([formula]).ok()?.is_none() {
        return Some(Wording::Impossible);
    }
    let hull = logic.hull(formula)?;
    if solver.find([logic.inside(&hull), !formula]).ok()?.is_some() {
        return None;
    }
    let view = views[vocabulary.id(&field.path)?];
    let asks_presence = literals.iter().flat_map(|it| it.condition.tests()).any(|test| test.op.is_presence());
    let care = |var| if var == view.var { solver.known(view, asks_presence) } else { logic.universe(var).clone() };
    let statements = Vec::from_iter(solver.statements(&hull, care)?.into_iter().map(Statement::shortened));
    let style = if literals.iter().any(|literal| literal.is_edited) { Style::Emphasized } else { Style::Plain };
    match &statements[..] {
        [] => None,
        _ => Some(Wording::Said(Statement::all(&statements, style))),
    }
}

fn own_words(literal: &Literal, fields: &[Field], is_among_others: bool) -> Message {
    let condition = if literal.holds { literal.condition.clone() } else { negation(&literal.condition) };
    match &condition {
        Condition::Test(test) if !test.op.is_presence() && !is_hidden(test, fields) => {
            let words = sentence::test(test, fields);
            let kind = Field::find(fields, &test.field).map_or(FieldType::Text, |field| field.kind);
            let value = match test.value() {
                Some(Value::Array(items)) if items.len() > ENTRIES => entries(items, kind),
                _ => words.value,
            };
            let value = if literal.is_edited { Phrase::strong(value) } else { value };
            msg!("when-test", field = words.field, op = words.op, value = value)
        }
        Condition::Any(parts) if parts.len() > 1 && is_among_others => {
            msg!("row-group", conditions = sentence::condition(&condition, fields))
        }
        _ => sentence::condition(&condition, fields),
    }
}

/// A test on a field without a label may read as that field's formula.
fn is_hidden(test: &Test, fields: &[Field]) -> bool {
    Field::find(fields, &test.field).is_some_and(|field| field.label.is_none() && field.formula.is_some())
}

fn negation(condition: &Condition) -> Condition {
    match condition {
        Condition::Not(inner) => (**inner).clone(),
        Condition::Test(test) if let Some(op) = test.op.negation() => Condition::Test(Test { op, ..test.clone() }),
        other => Condition::Not(Box::new(other.clone())),
    }
}
