//! Small changes to a request, for finding an example by trial where the facts do not lead to one.

use fastrand::Rng;
use model::{Datum, FieldType, Fraction, Reading};
use serde_json::Value;

use super::measure::{DAY, measure, scalar_at};
use super::witness::Draft;
use crate::solver::arithmetic::ratio;
use crate::solver::{Cube, Solver, Var};

/// Texts of the kinds that functions tell apart.
const TEXTS: [&str; 9] =
    ["", "other", "EXAMPLE", "é", "1", "100", "a.b@example.com", "2030-01-15", "2030-06-01T12:00:00Z"];

const FACTORS: [(i64, i64); 10] =
    [(0, 1), (-1, 1), (1, 100), (1, 10), (1, 2), (9, 10), (11, 10), (2, 1), (10, 1), (1_000, 1)];

/// The same seed gives the same picks on every machine.
fn pick<'a, T>(rng: &mut Rng, options: &'a [T]) -> Option<&'a T> {
    options.get(rng.u32(..options.len().max(1) as u32) as usize)
}

impl Solver {
    /// `draft` with another value at one of `paths`, or in a field of the items there, that `cube` allows.
    pub(in crate::solver) fn mutated(&self, draft: &Draft, cube: &Cube, paths: &[Var], rng: &mut Rng) -> Option<Draft> {
        let mut draft = draft.clone();
        let mut var = *pick(rng, paths)?;
        while let Some(members) = self.calculations.members.get(&var) {
            if rng.u32(..3) == 0 {
                draft.copies.insert(var, [rng.u32(..4) as usize, rng.u32(..3) as usize]);
                return Some(draft);
            }
            var = pick(rng, &Vec::from_iter(members))?[usize::from(rng.u32(..3) == 0)];
        }
        let domain = self.domain(var);
        let old = draft.values.get(&var)?.as_ref();
        let classes: Vec<_> = cube.get(var).unwrap_or(self.logic.universe(var)).iter().take(256).collect();
        let cell = domain.cell(*pick(rng, &classes)?);
        let value = match old.filter(|_| rng.u32(..4) > 0) {
            Some(old) => self.near(var, old, rng)?,
            None => pick(rng, &cell.values)?.clone(),
        };
        (old != Some(&value) && self.allows_value(cube, var, &value)).then_some(())?;
        draft.values.insert(var, Some(value));
        Some(draft)
    }

    fn near(&self, var: Var, old: &Value, rng: &mut Rng) -> Option<Value> {
        let field = &self.domain(var).readers[0].field;
        let text = |rng: &mut Rng| {
            let codes = self.calculations.codes.iter().filter_map(Datum::as_text);
            let tested =
                self.paths.values().flat_map(|path| &path.domain.partition.constants).filter_map(|it| it.as_text());
            let texts: Vec<_> = if rng.bool() { TEXTS.into() } else { codes.chain(tested).take(256).collect() };
            pick(rng, &texts).map(|&text| Value::from(text))
        };
        match (old, field.read_value(old)) {
            (Value::Bool(old), _) => Some((!old).into()),
            (Value::Array(entries), _) if !entries.is_empty() && rng.bool() => Some(entries[1..].into()),
            (Value::Array(entries), _) => Some(entries.iter().cloned().chain(text(rng)).collect()),
            (_, Reading::One(scalar)) if field.kind().is_ordered() => {
                let at = measure(&(&scalar).into())?;
                let moved = match field.kind() {
                    FieldType::Date | FieldType::Datetime => {
                        let reach = *pick(rng, &[3, 40, 400, 20_000])?;
                        at + Fraction::from(i64::from(rng.i32(-reach..=reach)) * DAY)
                    }
                    _ if rng.u32(..3) == 0 => at + Fraction::from(i64::from(rng.i32(-3..=3))),
                    _ => pick(rng, &FACTORS).map(|&(above, below)| at * ratio(above, below))?,
                };
                let moved = if field.kind() == FieldType::Integer { moved.ceil() } else { moved };
                scalar_at(&moved, field.kind()).map(|scalar| scalar.to_json())
            }
            _ => text(rng),
        }
    }
}
