//! The request that was tried, and the requests that differ from it in a few fields.

use std::collections::BTreeSet;
use std::sync::Arc;

use findings::{Phrase, Suggestion};
use messages::msg;
use model::{Comparison, Evaluation, Expr, FieldId, Items, Outcome, Predicate, Reading, Request, Values, request};
use serde_json::Value;

use crate::policy_encoding::{PolicyEncoding, Resolution};
use crate::solver::{Cube, Formula, Statement, Style, Unsettled};

/// A condition that is true for this reading only. For an unreadable one, it is unknown for that reading only.
///
/// Items, and a calculated number that no constant equals, are only held to having a value.
pub fn pin(field: FieldId, reading: &Reading) -> Expr {
    let test = |predicate| Expr::Test(field, predicate);
    match reading {
        Reading::Missing | Reading::Unreadable => test(Predicate::Missing),
        Reading::One(value) => test(Predicate::Compare(Comparison::Equal, value.clone())),
        Reading::Exact(_) | Reading::Items(_) => test(Predicate::Present),
        Reading::Many(items) => {
            let values = || Arc::new(Values { list: None, items: items.clone() });
            Expr::All([Items::HasAll, Items::Only].map(|question| test(Predicate::Items(question, values()))).into())
        }
    }
}

pub struct Origin<'a> {
    pub encoding: PolicyEncoding<'a>,
    pub request: &'a Request,
    pins: Vec<Pin>,
    /// The fields that a formula or a table reads.
    operands: BTreeSet<FieldId>,
}

/// Holds a field that the policy reads to its value in the request.
struct Pin {
    field: FieldId,
    holds: Formula,
    /// The fields of the request that it is made of.
    inputs: BTreeSet<FieldId>,
}

/// The requests that differ from the origin only in some fields.
pub struct Neighbours {
    pub kept: Formula,
    /// A bounding box of them.
    pub hull: Cube,
    /// Those that get the outcome that is wanted.
    pub gives: Formula,
}

impl<'a> Origin<'a> {
    pub fn new(
        encoding: PolicyEncoding<'a>,
        request: &'a Request,
        pins: &[(FieldId, Expr)],
        readings: &Evaluation,
        operands: BTreeSet<FieldId>,
    ) -> Self {
        let PolicyEncoding { solver, policy, views, .. } = &encoding;
        let vocabulary = &policy.vocabulary;
        let pins = pins.iter().map(|&(field, ref pin)| {
            let truths = solver.truths(views, pin);
            let is_unknown = solver.logic.all([!truths.yes, !truths.no]);
            let holds = if readings[field] == Reading::Unreadable { is_unknown } else { truths.yes };
            Pin { field, holds, inputs: vocabulary.inputs([field]) }
        });
        let pins: Vec<_> = pins.collect();
        Self { encoding, request, pins, operands }
    }

    /// Whether a calculation reads a field, or is compared with it.
    pub fn is_calculated_with(&self, field: FieldId) -> bool {
        self.operands.contains(&field) || self.encoding.solver.is_measured(self.encoding.views[field])
    }

    /// How far a number moves, in millionths of the larger value. Any other kind of change is further.
    pub fn distance(&self, field: FieldId, suggestion: &Suggestion) -> u32 {
        let path = self.encoding.policy.vocabulary[field].path();
        match [self.request, &suggestion.request].map(|request| request::get(request, path).and_then(Value::as_f64)) {
            [Some(old), Some(new)] => (1e6 * (old - new).abs() / old.abs().max(new.abs())) as u32,
            _ => u32::MAX,
        }
    }

    pub fn neighbours(&self, changed: &[FieldId], outcome: Outcome) -> Option<Neighbours> {
        let PolicyEncoding { solver, views, .. } = &self.encoding;
        let logic = &solver.logic;
        let kept = logic.all(self.pins.iter().map(|Pin { field, holds, inputs }| match changed.contains(field) {
            true => logic.is_in(views[*field].var, solver.readable(views[*field])),
            false if changed.iter().any(|changed| inputs.contains(changed)) => Formula::TRUE,
            false => *holds,
        }));
        let hull = logic.hull(kept)?;
        let gives = |resolution| {
            resolution != Resolution::Unreadable
                && self.encoding.verdict(resolution).is_some_and(|verdict| verdict.outcome == outcome)
        };
        Some(Neighbours { kept, gives: self.encoding.ends(&self.encoding.near(&hull), gives), hull })
    }

    /// The request with the values that an example of `cube` has in the `changed` fields. It must get `outcome`.
    pub fn changed(&self, cube: &Cube, changed: &[FieldId], outcome: Outcome) -> Result<Request, Unsettled> {
        let PolicyEncoding { solver, policy, views, .. } = &self.encoding;
        let example = solver.example(cube, changed.iter().map(|&field| views[field].var))?;
        let mut request = self.request.clone();
        for path in changed.iter().map(|&field| policy.vocabulary[field].path()) {
            request::set(&mut request, path, request::get(&example, path).cloned());
        }
        if self.gets(&request, outcome) { Ok(request) } else { Err(Unsettled) }
    }

    pub fn gets(&self, request: &Request, outcome: Outcome) -> bool {
        let decision = self.encoding.policy.decide(request, self.encoding.solver.clock);
        decision.is_some_and(|it| it.decision == outcome && it.fields.is_empty())
    }
}

pub fn suggestion(outcome: Outcome, statements: &[Statement], request: Request) -> Suggestion {
    let change = Statement::all(statements, Style::Hypothetical);
    let phrase = Phrase::new(msg!("nearest-change", outcome = outcome.participle(), change = change));
    Suggestion { outcome, phrase, request }
}
