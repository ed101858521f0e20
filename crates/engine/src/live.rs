//! Several policies, deciding together.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::sync::Arc;

use model::{Answer, Clock, CompiledPolicy, Decision, Reason, Request, catalog, request};

use crate::{EngineError, Program, input};

/// It never changes, so threads share it freely. Publishing makes a new one from the same programs.
#[derive(Debug, Default)]
pub struct LiveSet {
    /// The highest priority first.
    programs: Vec<Arc<Program>>,
    policies: Vec<Arc<CompiledPolicy>>,
}

impl LiveSet {
    pub fn new(mut programs: Vec<Arc<Program>>) -> Self {
        let policies = programs.iter().map(|program| program.policy().clone()).collect();
        programs.sort_by_key(|program| Reverse(priority(program)));
        Self { programs, policies }
    }

    /// In the order in which they were given.
    pub fn policies(&self) -> &[Arc<CompiledPolicy>] {
        &self.policies
    }

    /// A fault is logged, and rejects the action for `engine_error`.
    pub fn answer(&self, request: &Request, clock: Clock) -> Answer {
        request::answer_with(request, |single| {
            self.decide(single, clock).unwrap_or_else(|error| {
                tracing::error!("{error}");
                Decision { policy_id: Some(error.key), ..Decision::rejected(Reason::EngineError) }
            })
        })
    }

    fn decide(&self, request: &Request, clock: Clock) -> Result<Decision, EngineError> {
        let request = &match catalog::admit(&self.policies, request) {
            Ok(request) => request,
            Err(rejection) => return Ok(*rejection),
        };
        let input = LazyCell::new(|| input::of(request, clock));
        let mut decisions = Vec::new();
        for program in &self.programs {
            if decisions.last().is_some_and(|&(decided, _)| decided > priority(program)) {
                break;
            }
            if let Some(entry) = program.entry(request, clock) {
                decisions.push((priority(program), program.decide(entry, input.clone())?));
            }
        }
        Ok(Decision::prevailing(decisions))
    }
}

fn priority(program: &Program) -> u8 {
    program.policy().source.priority
}
