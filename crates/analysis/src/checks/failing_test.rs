//! Finds a test whose request all the policies together do not give the outcome that it expects.
//!
//! Tests are the cases that people agreed on. One that fails means that either a rule or the agreement has changed,
//! and a reviewer should know which.
//!
//! Example: a test expects Approve for an Amount of 100, and the rule approves when Amount is less than 100.

use std::sync::Arc;

use jiff::Timestamp;
use model::{Clock, CompiledPolicy, Part};

use crate::{Code, Finding, Report, TestResult};

pub fn check(policy: &CompiledPolicy, set: &[Arc<CompiledPolicy>], now: Timestamp, report: &mut Report) {
    let key = &policy.source.key;
    for (index, test) in policy.source.tests.iter().enumerate() {
        let got = model::answer(set, &test.input, Clock::RequestOr(now)).decision;
        let passed = got.decision == test.expect;
        if !passed {
            let message = format!(
                "“{}” should be {}, but it is {}.",
                test.name,
                test.expect.participle(),
                got.decision.participle()
            );
            let part = Part::Test(test.name.clone());
            let finding = Finding::new(Code::FailingTest, key, part, "This test fails.", message);
            report.findings.push(Finding { example: Some(test.input.clone().into()), ..finding });
        }
        let (document, name) = (key.clone(), test.name.clone());
        report.tests.push(TestResult { document, index, name, expect: test.expect, got, passed });
    }
}
