//! Everything that the checks say about a set of policies.

use std::collections::HashMap;

use messages::Message;
use model::{AcceptedWarning, Decision, Key, Outcome};
use serde::{Deserialize, Serialize};

use crate::{Finding, Severity};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Report {
    pub findings: Vec<Finding>,
    pub guarantees: Vec<GuaranteeResult>,
    pub tests: Vec<TestResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GuaranteeResult {
    pub document: Key,
    pub id: String,
    /// Its name, or else its sentence.
    pub name: Message,
    /// Unless it is proved, a finding with this document and id says more.
    pub status: Proof,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Proof {
    Proved,
    Broken,
    NotProven,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TestResult {
    pub document: Key,
    /// Its index among the document's tests, since names may repeat.
    pub index: usize,
    pub name: String,
    pub expect: Outcome,
    pub got: Decision,
    /// A sentence that names the rule behind `got`, or says why no rule decided.
    #[serde(default)]
    pub decided_by: Message,
    pub passed: bool,
}

impl Extend<Self> for Report {
    fn extend<T: IntoIterator<Item = Self>>(&mut self, reports: T) {
        for Self { findings, guarantees, tests } in reports {
            self.findings.extend(findings);
            self.guarantees.extend(guarantees);
            self.tests.extend(tests);
        }
    }
}

impl Report {
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }

    /// Gives each finding the reason for which it is accepted. All must be about the document that has `accepted`.
    pub fn accept(&mut self, accepted: &[AcceptedWarning]) {
        let reasons: HashMap<_, _> = accepted.iter().map(|warning| (warning.key(), &warning.reason)).collect();
        for finding in self.findings.iter_mut().filter(|finding| !reasons.is_empty() && finding.can_be_accepted()) {
            finding.accepted = reasons.get(&finding.warning_key()).map(|&reason| reason.clone());
        }
    }

    /// What stops a change: the errors that it introduces, and the guarantees that it leaves without a proof.
    pub fn blockers(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_grave() && !finding.inherited)
    }
}
