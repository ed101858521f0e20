//! One policy, ready to decide.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use codegen::rego::units::{self, Entry, Units};
use model::{Clock, CompiledPolicy, Decision, Outcome, Reason, Request, Truth};
use regorus::Value;
use serde::Deserialize;

use crate::EngineError;
use crate::runner::Runner;

/// A policy's compiled Rego. It depends on no other policy, so publishing one compiles only that one.
pub struct Program {
    policy: Arc<CompiledPolicy>,
    runners: Vec<Runner>,
}

/// What the Rego gives.
#[derive(Deserialize)]
struct Verdict {
    decision: Outcome,
    rule_id: Option<String>,
    fallback_reason: Option<Reason>,
    #[serde(default)]
    fields: Vec<String>,
}

impl Program {
    pub fn compile(policy: Arc<CompiledPolicy>) -> Result<Self, EngineError> {
        let runners = guarded(&policy, || {
            let Units { units, data } = units::split(&policy);
            let data = Value::from_json_str(&data)?;
            units.into_iter().map(|unit| Runner::compile(unit, data.clone())).collect()
        })?;
        Ok(Self { policy, runners })
    }

    pub fn policy(&self) -> &Arc<CompiledPolicy> {
        &self.policy
    }

    /// The first thing in the policy that is not certainly false for `request`. `None` when the policy abstains.
    pub(crate) fn entry(&self, request: &Request, clock: Clock) -> Option<Entry> {
        let CompiledPolicy { vocabulary, applies, rules, otherwise, .. } = &*self.policy;
        let readings = vocabulary.read(request, clock);
        match applies.truth(&readings) {
            Truth::False => None,
            Truth::Unknown => Some(Entry::Scope),
            Truth::True => match rules.iter().position(|rule| rule.when.truth(&readings) != Truth::False) {
                Some(index) => Some(Entry::Rule(index)),
                None => otherwise.as_ref().map(|_| Entry::Otherwise),
            },
        }
    }

    pub(crate) fn decide(&self, entry: Entry, input: Value) -> Result<Decision, EngineError> {
        let Verdict { decision, rule_id, fallback_reason, fields } = guarded(&self.policy, || {
            let verdict = self.runners[entry.unit()].evaluate(entry.query(), input)?;
            ensure!(verdict != Value::Undefined, "{} is undefined", entry.query());
            Ok(Verdict::deserialize(serde_json::to_value(verdict)?)?)
        })?;
        let then = match entry {
            Entry::Rule(index) if fallback_reason != Some(Reason::UnreadableInput) => {
                Some(&self.policy.rules[index].then)
            }
            Entry::Otherwise => self.policy.otherwise.as_ref(),
            Entry::Rule(_) | Entry::Scope => None,
        };
        let (message, outputs) = then.map(|then| (then.message.clone(), then.outputs.clone())).unwrap_or_default();
        let policy_id = Some(self.policy.source.key.clone());
        Ok(Decision { decision, policy_id, rule_id, fallback_reason, message, outputs, fields })
    }
}

/// Runs regorus, whose panics are faults like its errors.
fn guarded<T>(policy: &CompiledPolicy, run: impl FnOnce() -> Result<T>) -> Result<T, EngineError> {
    catch_unwind(AssertUnwindSafe(run))
        .unwrap_or_else(|_| Err(anyhow!("regorus panicked")))
        .map_err(|error| EngineError { key: policy.source.key.clone(), cause: format!("{error:#}") })
}

impl fmt::Debug for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Program").field(&self.policy.source.key).finish()
    }
}
