//! One policy, ready to decide.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use model::{CompiledPolicy, Evaluation, Expr, Match, ReadFields, RowSearch, TableId, Truth};

use crate::bounds;
use crate::error::EngineError;
use crate::index::Index;
use crate::prepared::{PreparedCondition, Preparer};

/// Up to this many rows of a table are quicker to try one by one.
const MAX_SCANNED_ROWS: usize = 8;

/// A policy's index and compiled Rego. It depends on no other policy, so publishing one compiles only that one.
pub struct Program {
    policy: Arc<CompiledPolicy>,
    index: Index,
    /// One for the rows of each table.
    tables: Vec<Index>,
    scope: PreparedCondition,
    rules: Vec<PreparedCondition>,
}

impl Program {
    pub fn compile(policy: Arc<CompiledPolicy>) -> Result<Self, EngineError> {
        let (scope, rules) = catch_faults(&policy, || {
            let mut preparer = Preparer::default();
            let rules = policy.rules.iter().map(|rule| preparer.prepare(&rule.when)).collect::<Result<_>>()?;
            Ok((preparer.prepare(&policy.applies)?, rules))
        })?;
        let vocabulary = &policy.vocabulary;
        let index_of = |conditions: Vec<&Expr>| {
            Index::new(conditions.into_iter().map(bounds::of), &|id| vocabulary.is_calculated(id))
        };
        let index = index_of(policy.rules.iter().map(|rule| &rule.when).collect());
        let tables = vocabulary.tables().iter().map(|table| match table.rows.len() {
            rows @ ..=MAX_SCANNED_ROWS => Index::unindexed(rows),
            _ => index_of(table.rows.iter().map(|row| &row.when).collect()),
        });
        Ok(Self { index, tables: tables.collect(), policy, scope, rules })
    }

    pub fn policy(&self) -> &Arc<CompiledPolicy> {
        &self.policy
    }

    /// `None` when the request is out of scope.
    pub(crate) fn first_match(&self, readings: &impl ReadFields) -> Option<Match> {
        Match::find(
            self.policy.applies.truth(readings),
            |index| self.rules[index].condition.truth(readings),
            |matches| self.index.first(readings, matches),
        )
    }

    /// Has regorus evaluate the scope and the matched rule, and fails unless it finds the same truth for both.
    pub(crate) fn confirm(&self, matched: Match, readings: &impl ReadFields) -> Result<(), EngineError> {
        catch_faults(&self.policy, || {
            let expected = if matched == Match::UnknownScope { Truth::Unknown } else { Truth::True };
            self.scope.confirm(expected, readings).context("the scope")?;
            if let Match::Rule(index, expected) = matched {
                self.rules[index].confirm(expected, readings).with_context(|| format!("rule {}", index + 1))?;
            }
            Ok(())
        })
    }
}

impl RowSearch for Program {
    fn first(&self, table: TableId, readings: &Evaluation, accepts: &mut dyn FnMut(usize) -> bool) -> Option<usize> {
        self.tables[table.0].first(readings, accepts)
    }

    fn candidates(&self, table: TableId, readings: &Evaluation) -> Vec<usize> {
        self.tables[table.0].all(readings)
    }
}

/// Runs regorus, and turns both its errors and its panics into an [`EngineError`].
fn catch_faults<T>(policy: &CompiledPolicy, run: impl FnOnce() -> Result<T>) -> Result<T, EngineError> {
    catch_unwind(AssertUnwindSafe(run))
        .unwrap_or_else(|_| Err(anyhow!("regorus panicked")))
        .map_err(|error| EngineError { key: policy.source.key.clone(), cause: format!("{error:#}") })
}

impl fmt::Debug for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Program").field(&self.policy.source.key).finish()
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use model::{Clock, Outcome, Reason, Request};
    use serde_json::json;

    use super::*;
    use crate::LiveSet;

    #[test]
    fn what_regorus_does_not_confirm_is_an_engine_error() {
        let compile = |scope_from: u8, rule_from: u8| {
            let rule = testing::rule("r", testing::test("x", "at_least", rule_from), "APPROVE");
            let fields = json!([{"path": "x", "type": "number"}]);
            let scope = testing::test("x", "at_least", scope_from);
            Program::compile(testing::policy(json!({"fields": fields, "scope": scope, "rules": [rule]}))).unwrap()
        };
        let request = Request::from_iter([("x".into(), 5.into())]);
        let clock = Clock::Fixed(Timestamp::UNIX_EPOCH);
        for Program { scope, mut rules, .. } in [compile(9, 0), compile(0, 9)] {
            rules[0].condition = compile(0, 0).rules.remove(0).condition;
            let live = LiveSet::new(vec![Program { scope, rules, ..compile(0, 0) }.into()]);
            let decision = live.answer(&request, clock).decision;
            assert_eq!((decision.decision, decision.fallback_reason), (Outcome::Reject, Some(Reason::EngineError)));
            assert_eq!(live.replay(&request, clock).decision.decision, Outcome::Approve);
        }
    }
}
