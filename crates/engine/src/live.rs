//! Several policies, deciding together.

use std::cmp::Reverse;
use std::sync::Arc;

use model::{
    Answer, Clock, CompiledField, CompiledPolicy, Decision, FieldId, Lists, Reason, Request, Taker, Vocabulary,
    catalog, request,
};

use crate::index::Index;
use crate::readings::LazyReadings;
use crate::{EngineError, Program, bounds};

/// It never changes, so threads share it freely. Publishing makes a new one from the same programs.
#[derive(Debug)]
pub struct LiveSet {
    /// The highest priority first.
    programs: Vec<Arc<Program>>,
    /// Over the windows and scopes of `programs`, which read the fields of `vocabulary`.
    index: Index,
    vocabulary: Vocabulary,
    policies: Vec<Arc<CompiledPolicy>>,
    catalog: Option<Arc<CompiledPolicy>>,
}

impl Default for LiveSet {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl LiveSet {
    pub fn new(mut programs: Vec<Arc<Program>>) -> Self {
        let policies: Vec<_> = programs.iter().map(|program| program.policy().clone()).collect();
        let catalog = policies.iter().find(|policy| policy.listing.is_some()).cloned();
        programs.sort_by_key(|program| Reverse(priority(program)));
        let mut vocabulary = Vocabulary::new(&[], &Lists::new(), &mut Vec::new());
        let index = Index::new(programs.iter().map(|program| {
            let policy = program.policy();
            let shared = |(id, spans)| match id {
                FieldId::NOW => (id, spans),
                _ => (vocabulary.declare(unlabelled(&policy.vocabulary[id])), spans),
            };
            bounds::of(&policy.applies).into_iter().map(shared).collect()
        }));
        Self { programs, index, vocabulary, policies, catalog }
    }

    /// In the order in which they were given.
    pub fn policies(&self) -> &[Arc<CompiledPolicy>] {
        &self.policies
    }

    /// A fault is logged, and rejects the action for `engine_error`.
    pub fn answer(&self, request: &Request, clock: Clock) -> Answer {
        self.answer_with(request, clock, |program, taker, readings| program.confirm(taker, readings))
    }

    /// The same answer without regorus, for backtests and shadowing, whose answers nobody acts on.
    pub fn replay(&self, request: &Request, clock: Clock) -> Answer {
        self.answer_with(request, clock, |_, _, _| Ok(()))
    }

    fn answer_with(&self, request: &Request, clock: Clock, confirm: Confirm) -> Answer {
        request::answer_with(request, |single| {
            self.decide(single, clock, confirm).unwrap_or_else(|error| {
                tracing::error!("{error}");
                Decision { policy_id: Some(error.key), ..Decision::rejected(Reason::EngineError) }
            })
        })
    }

    fn decide(&self, request: &Request, clock: Clock, confirm: Confirm) -> Result<Decision, EngineError> {
        let request = &match catalog::admit(self.catalog.as_slice(), request) {
            Ok(request) => request,
            Err(rejection) => return Ok(*rejection),
        };
        let (mut decisions, mut grounds) = (Vec::new(), Vec::new());
        for place in self.index.all(&LazyReadings::new(&self.vocabulary, request, clock)) {
            let program = &self.programs[place];
            if decisions.last().is_some_and(|&(decided, _)| decided > priority(program)) {
                break;
            }
            let readings = LazyReadings::new(&program.policy().vocabulary, request, clock);
            if let Some(taker) = program.taker(&readings)
                && let Some(decision) = program.policy().decision(taker, &readings)
            {
                decisions.push((priority(program), decision));
                grounds.push((program, taker, readings));
            }
        }
        let decision = Decision::prevailing(decisions);
        let prevailed = |program: &Program| decision.policy_id.as_ref() == Some(&program.policy().source.key);
        if let Some((program, taker, readings)) = grounds.iter().find(|(program, ..)| prevailed(program)) {
            confirm(program, *taker, readings)?;
        }
        Ok(decision)
    }
}

type Confirm = fn(&Program, Taker, &LazyReadings) -> Result<(), EngineError>;

fn priority(program: &Program) -> u8 {
    program.policy().source.priority
}

/// Policies share a field of the index when they read it alike, whatever they call it.
fn unlabelled(field: &CompiledField) -> CompiledField {
    let mut field = field.clone();
    (field.source.label, field.source.suggestions) = Default::default();
    field
}
