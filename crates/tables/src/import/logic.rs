//! Conditions that are joined without needless parts.

use model::{Condition, Field, Op, Test, grid};

pub const NEVER: Condition = Condition::Any(Vec::new());

pub fn truth(holds: bool) -> Condition {
    if holds { Condition::ALWAYS } else { NEVER }
}

pub fn present(path: &str) -> Condition {
    Condition::Test(Test { field: path.into(), op: Op::IsPresent, operand: None })
}

pub fn missing(path: &str) -> Condition {
    not(present(path))
}

pub fn and(parts: impl IntoIterator<Item = Condition>) -> Condition {
    join(parts, true)
}

pub fn or(parts: impl IntoIterator<Item = Condition>) -> Condition {
    join(parts, false)
}

fn join(parts: impl IntoIterator<Item = Condition>, is_all: bool) -> Condition {
    /// Repeats are looked for only this far back, so that a long group stays cheap.
    const RECENT: usize = 32;
    let mut joined: Vec<Condition> = Vec::new();
    for part in parts {
        let inner = match (part, is_all) {
            (Condition::All(inner), true) | (Condition::Any(inner), false) => inner,
            (part, _) if part == truth(!is_all) => return part,
            (part, _) => vec![part],
        };
        for part in inner {
            if !joined.iter().rev().take(RECENT).any(|earlier| *earlier == part) {
                joined.push(part);
            }
        }
    }
    grid::alone_or(joined, if is_all { Condition::All } else { Condition::Any })
}

pub fn not(condition: Condition) -> Condition {
    let opposites = [(Op::LessThan, Op::AtLeast), (Op::AtMost, Op::MoreThan), (Op::HasAny, Op::HasNone)];
    let opposite = |op| opposites.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).find(|pair| pair.0 == op);
    match condition {
        Condition::Not(inside) => *inside,
        Condition::All(parts) => or(parts.into_iter().map(not)),
        Condition::Any(parts) => and(parts.into_iter().map(not)),
        Condition::Test(test) if let Some((_, op)) = opposite(test.op) => Condition::Test(Test { op, ..test }),
        Condition::Test(test)
            if test.op == Op::Is
                && let Some(flag) = test.value().and_then(|value| value.as_bool()) =>
        {
            Condition::test(test.field, Op::Is, !flag)
        }
        other => grid::negated(other),
    }
}

/// One test in place of the alternatives in `parts`, if each asks for one value of `field`.
pub fn one_of(parts: &[Condition], field: &Field) -> Option<Condition> {
    let value = |part: &Condition| match part {
        Condition::Test(test) if test.op == Op::Is && test.field == field.path => test.value().cloned(),
        _ => None,
    };
    let values: Vec<_> = parts.iter().map(value).collect::<Option<_>>()?;
    (values.len() != 1 && Op::OneOf.applies_to(field.kind)).then(|| Condition::test(&field.path, Op::OneOf, values))
}

/// What must all hold for `condition` to hold.
pub fn conjuncts(condition: &Condition) -> &[Condition] {
    match condition {
        Condition::All(parts) => parts,
        alone => std::slice::from_ref(alone),
    }
}
