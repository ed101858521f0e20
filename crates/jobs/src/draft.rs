//! Questions about the draft that is being edited, in the context of the live documents.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use findings::{Advisories, Coverage, Report, Suggestion, ValueRange};
use jiff::Timestamp;
use messages::Message;
use model::{Catalog, Clock, CompiledMachine, CompiledPolicy, Decision, Document, Machine, Problem, Request, TestCase};
use serde::{Deserialize, Serialize};

use crate::job::Job;

/// The draft and the published documents, as the jobs that set them left them.
#[derive(Default)]
pub struct DraftState {
    live: Vec<Arc<CompiledPolicy>>,
    catalog: Option<Catalog>,
    advisories: Option<Advisories>,
    /// The finished part of the draft.
    policy: Option<Arc<CompiledPolicy>>,
    machine: Option<CompiledMachine>,
    actions: Vec<String>,
}

impl DraftState {
    /// The live policies that stay as they are when the draft is published.
    fn others(&self) -> Vec<Arc<CompiledPolicy>> {
        let key = self.policy.as_ref().map(|draft| &draft.source.key);
        self.live.iter().filter(|live| Some(&live.source.key) != key).cloned().collect()
    }

    /// The policies that would be live with the draft published.
    fn published(&self) -> Vec<Arc<CompiledPolicy>> {
        self.others().into_iter().chain(self.policy.clone()).collect()
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SetLive {
    pub documents: Vec<Document>,
    pub advisories: Advisories,
}

impl Job for SetLive {
    const NAME: &str = "set-live";
    type State = DraftState;
    type Reply = ();

    fn run(self, state: &mut DraftState) {
        let policies = self.documents.iter().filter_map(Document::compile_policy);
        state.live = policies.flatten().map(Arc::new).collect();
        state.catalog = self.documents.iter().find_map(Document::as_catalog).cloned();
        state.advisories = Some(self.advisories);
    }
}

/// The catalog's actions, which a machine's states should keep to.
#[derive(Serialize, Deserialize)]
pub struct SetActions(pub Vec<String>);

impl Job for SetActions {
    const NAME: &str = "set-actions";
    type State = DraftState;
    type Reply = ();

    fn run(self, state: &mut DraftState) {
        state.actions = self.0;
    }
}

/// Replies with what keeps the draft from being valid.
#[derive(Serialize, Deserialize)]
pub struct SetDraft(pub Arc<Document>);

impl Job for SetDraft {
    const NAME: &str = "set-draft";
    type State = DraftState;
    type Reply = Vec<Problem>;

    fn run(self, state: &mut DraftState) -> Vec<Problem> {
        let (policy, problems) = self.0.compile_policy_draft();
        let (machine, more) = self.0.as_machine().map(Machine::compile_draft).unwrap_or_default();
        state.policy = policy.map(Arc::new);
        state.machine = machine;
        [problems, more, self.0.oversized()].concat()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Check(pub Timestamp);

#[derive(Clone, Serialize, Deserialize)]
pub struct Checked {
    /// With only the first few hundred findings of each severity, so that parsing it never blocks the page.
    pub report: Report,
    /// How many findings need attention, how many notes do not, and how many findings stop a review.
    pub findings: usize,
    pub notes: usize,
    pub blockers: usize,
    pub coverage: Option<Coverage>,
    /// The lowest and the highest value of each score.
    pub ranges: Vec<ValueRange>,
}

impl Job for Check {
    const NAME: &str = "check";
    type State = DraftState;
    type Reply = Option<Checked>;

    fn run(self, state: &mut DraftState) -> Self::Reply {
        const KEPT: usize = 200;
        let DraftState { live, advisories, policy, machine, actions, .. } = &*state;
        let mut report = match (policy, machine) {
            (Some(draft), _) => analysis::check_draft(live, draft, advisories.as_ref()?, self.0),
            (None, machine) => analysis::check_machine(machine.as_ref()?, actions, self.0),
        };
        let findings = report.findings.iter().filter(|finding| finding.needs_attention()).count();
        let notes = report.findings.iter().filter(|finding| !finding.is_notable()).count();
        let blockers = report.blockers().count();
        let mut seen = HashMap::new();
        report.findings.retain(|finding| {
            let seen = seen.entry((finding.severity, finding.needs_attention())).or_insert(0);
            *seen += 1;
            *seen <= KEPT
        });
        let coverage = policy.as_ref().map(|policy| analysis::coverage(policy, self.0));
        let ranges = policy.iter().flat_map(|policy| analysis::ranges(policy, self.0)).collect();
        Some(Checked { report, findings, notes, blockers, coverage, ranges })
    }
}

/// Replies with boundary cases that the draft's tests lack.
#[derive(Serialize, Deserialize)]
pub struct SuggestTests(pub Timestamp);

impl Job for SuggestTests {
    const NAME: &str = "suggest-tests";
    type State = DraftState;
    type Reply = Vec<TestCase>;

    fn run(self, state: &mut DraftState) -> Self::Reply {
        let suggest = |policy| analysis::suggest_tests(policy, &state.others(), self.0);
        state.policy.as_ref().map(suggest).unwrap_or_default()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Try {
    pub request: Request,
    pub now: Timestamp,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Tried {
    /// The draft's own decision, or `None` when it abstains.
    pub own: Option<Decision>,
    /// What all the policies would decide with the draft published.
    pub overall: Decision,
    /// Why the action catalog would refuse it, a sentence for each reason.
    pub refusals: Vec<Message>,
    pub suggestions: Vec<Suggestion>,
}

impl Job for Try {
    const NAME: &str = "try";
    type State = DraftState;
    type Reply = Option<Tried>;

    fn run(self, state: &mut DraftState) -> Self::Reply {
        let policy = state.policy.as_ref()?;
        let clock = Clock::RequestOr(self.now);
        let published = state.published();
        let overall = model::decide(&published, &self.request, clock);
        let request = model::catalog::admit(&published, &self.request).unwrap_or(Cow::Borrowed(&self.request));
        let suggestions = analysis::nearest(policy, &request, clock);
        let refusals = state.catalog.iter().flat_map(|catalog| catalog.refusals(&self.request, clock));
        let refusals = refusals.map(|refusal| refusal.sentence).collect();
        Some(Tried { own: policy.decide(&request, clock), overall, refusals, suggestions })
    }
}
