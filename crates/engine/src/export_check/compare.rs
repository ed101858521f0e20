//! Runs both evaluators on each request, until they differ or the time is up.

use std::slice;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use codegen::rego::{self, File};
use messages::{Message, msg};
use model::{Clock, CompiledPolicy, Decision, Key, Outcome, Reason, Request, request, sentence};
use serde_json::json;

use super::interpreter::{Interpreter, is_limit_of_regorus, to_rego};
use super::sample;

const TIME_LIMIT: Duration = Duration::from_secs(2);
const MAX_ACTIONS: usize = 1_000;
/// regorus recurses for each level of a condition, and the caller's thread may have a small stack.
const STACK_BYTES: usize = 16 << 20;
/// How much of a request or a decision a message quotes.
const QUOTED_CHARS: usize = 500;

/// How much was compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExportCoverage {
    pub actions: usize,
    /// Fewer than the policy has, if it is too large to load whole.
    pub rules: usize,
}

/// The exported Rego does not mean what the policy means. That is a fault in the generator, never in the policy.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum ExportMismatch {
    /// Both decisions are JSON.
    Differs {
        policy: Key,
        request: Request,
        expected: String,
        found: String,
    },
    Fails {
        policy: Key,
        cause: String,
    },
}

impl ExportMismatch {
    pub fn message(&self) -> Message {
        let quoted = |text: &str| sentence::clipped(text, QUOTED_CHARS);
        match self {
            Self::Differs { policy, request, expected, found } => msg!(
                "export-differs",
                policy = policy.as_str(),
                request = quoted(&json!(request).to_string()),
                expected = quoted(expected),
                found = quoted(found),
            ),
            Self::Fails { policy, cause } => msg!("export-fails", policy = policy.as_str(), cause = quoted(cause)),
        }
    }
}

/// Runs the exported Rego of `policy`, taken alone, in regorus, and reports the first request on which it disagrees
/// with the reference evaluator. Candidates and plans are compared one action at a time.
///
/// It blocks. It stops comparing after two seconds or 1,000 actions, so the most important requests should come first.
/// A very large policy is cut down to a sample of its rules, beginning with those that decide the requests.
pub fn verify_export(
    policy: &Arc<CompiledPolicy>,
    requests: &[Request],
    clock: Clock,
) -> Result<ExportCoverage, ExportMismatch> {
    let actions = requests.iter().flat_map(|whole| (0..).map_while(|position| request::single(whole, position)));
    let actions: Vec<_> = actions.take(MAX_ACTIONS).collect();
    let Some(policy) = sample::for_regorus(policy, &actions, clock) else {
        return Ok(ExportCoverage { actions: 0, rules: 0 });
    };
    verify_bundle(&policy, &rego::bundle(slice::from_ref(&policy)), &actions, clock, TIME_LIMIT)
}

/// As [`verify_export`], for a bundle that is meant to hold just `policy`, and for requests of one action each.
pub fn verify_bundle(
    policy: &Arc<CompiledPolicy>,
    bundle: &[File],
    actions: &[Request],
    clock: Clock,
    time_limit: Duration,
) -> Result<ExportCoverage, ExportMismatch> {
    let mut compared = 0;
    let difference = thread::scope(|scope| {
        let run = || first_difference(policy, bundle, actions, clock, time_limit, &mut compared);
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run)?;
        worker.join().unwrap_or_else(|_| Err(anyhow!("regorus panicked")))
    });
    match difference {
        Ok(Some(mismatch)) => Err(mismatch),
        Err(error) if !is_limit_of_regorus(&error) => {
            Err(ExportMismatch::Fails { policy: policy.source.key.clone(), cause: format!("{error:#}") })
        }
        Ok(None) | Err(_) => Ok(ExportCoverage { actions: compared, rules: policy.rules.len() }),
    }
}

fn first_difference(
    policy: &Arc<CompiledPolicy>,
    bundle: &[File],
    actions: &[Request],
    clock: Clock,
    time_limit: Duration,
    compared: &mut usize,
) -> anyhow::Result<Option<ExportMismatch>> {
    let mut interpreter = Interpreter::load(bundle)?;
    let started = Instant::now();
    for action in actions {
        let Some(time_left) = time_limit.checked_sub(started.elapsed()) else { break };
        // Rego reads its own clock, so an unreadable `now` cannot occur there. Nor can a number beyond a double's range.
        let (Some(now), Some(input)) = (clock.now(action), to_rego(&json!(action))) else { continue };
        let found = interpreter.decide(input, now, time_left)?;
        let expected = json!(as_exported(policy, model::decide(slice::from_ref(policy), action, Clock::Fixed(now))));
        // Rego may give up on long numbers, and regorus holds no calculated output beyond a double's range.
        let Some(readable) = to_rego(&expected).filter(|_| !is_too_close(&found)) else { continue };
        if to_rego(&serde_json::to_value(&found)?) != Some(readable) {
            return Ok(Some(ExportMismatch::Differs {
                policy: policy.source.key.clone(),
                request: action.clone(),
                expected: expected.to_string(),
                found: serde_json::to_string(&found)?,
            }));
        }
        *compared += 1;
    }
    Ok(None)
}

fn is_too_close(decision: &regorus::Value) -> bool {
    decision["fallback_reason"] == "engine_error".into() && decision["message"] == rego::TOO_CLOSE_MESSAGE.into()
}

/// Rego cannot count, so the export rejects whatever a policy with a rate limit approves.
fn as_exported(policy: &CompiledPolicy, decision: Decision) -> Decision {
    if decision.decision != Outcome::Approve || policy.source.limits.is_empty() {
        return decision;
    }
    Decision {
        policy_id: decision.policy_id,
        rule_id: decision.rule_id,
        message: Some(rego::RATE_LIMITED_MESSAGE.into()),
        ..Decision::rejected(Reason::RateLimited)
    }
}
