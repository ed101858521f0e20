//! Several policies, deciding together.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use model::catalog::Admitted;
use model::{
    Answer, Clock, CompiledPolicy, Decision, Evaluation, FieldId, Key, Match, Outcome, Reason, Request, request,
};

use crate::bounds;
use crate::error::EngineError;
use crate::index::Index;
use crate::program::Program;
use crate::readings::{Fields, PolicyReadings};

/// It never changes, so threads share it freely. Publishing makes a new one from the same programs.
#[derive(Debug)]
pub struct LiveSet {
    /// The highest priority first.
    members: Vec<Member>,
    fields: Fields,
    /// Indexes the validity windows and scopes of `members`. Its field ids are positions in `scope_fields`.
    index: Index,
    scope_fields: Vec<FieldId>,
    policies: Vec<Arc<CompiledPolicy>>,
    catalog: Option<Arc<CompiledPolicy>>,
    /// The priorities of the policies that have a rate limit, or share their priority with one that has.
    limited_priorities: HashMap<Key, u8>,
}

/// An approval by a policy that has rate limits.
pub struct LimitedApproval<'a> {
    pub policy: &'a Arc<CompiledPolicy>,
    pub rule_id: Option<String>,
    pub request: &'a Admitted<'a>,
}

#[derive(Debug)]
struct Member {
    program: Arc<Program>,
    priority: u8,
    /// Maps the policy's own field ids to those of the set. `None` if it calculates, and so reads for itself.
    fields: Option<Vec<FieldId>>,
}

impl Default for LiveSet {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl LiveSet {
    pub fn new(programs: Vec<Arc<Program>>) -> Self {
        let policies: Vec<_> = programs.iter().map(|program| program.policy().clone()).collect();
        let catalog = policies.iter().find(|policy| policy.listing.is_some()).cloned();
        let mut fields = Fields::new();
        let members = programs.into_iter().map(|program| Member {
            priority: program.policy().source.priority,
            fields: (!program.policy().is_calculated())
                .then(|| program.policy().vocabulary.fields().map(|(_, field)| fields.share(field)).collect()),
            program,
        });
        let mut members: Vec<_> = members.collect();
        members.sort_by_key(|member| Reverse(member.priority));

        let mut scope_fields = Vec::new();
        let mut position = |field: FieldId| {
            let position = scope_fields.iter().position(|&known| known == field).unwrap_or(scope_fields.len());
            scope_fields.extend((position == scope_fields.len()).then_some(field));
            FieldId(position)
        };
        // A calculated value means nothing outside its document, so it narrows no scope here.
        let scopes = members.iter().map(|member| {
            let CompiledPolicy { applies, vocabulary, .. } = &**member.program.policy();
            let sent = bounds::of(applies).into_iter().filter(|(id, _)| !vocabulary.is_calculated(*id));
            sent.map(|(id, spans)| (position(fields.share(&vocabulary[id])), spans)).collect()
        });
        let index = Index::new(scopes, &|_| false);
        let sources = policies.iter().map(|policy| &policy.source);
        let limited: HashSet<_> = sources.clone().filter(|it| !it.limits.is_empty()).map(|it| it.priority).collect();
        let limited_priorities =
            sources.filter(|it| limited.contains(&it.priority)).map(|it| (it.key.clone(), it.priority)).collect();
        Self { members, fields, index, scope_fields, policies, catalog, limited_priorities }
    }

    /// In the order in which they were given.
    pub fn policies(&self) -> &[Arc<CompiledPolicy>] {
        &self.policies
    }

    /// A fault is logged, and rejects the action for `engine_error`.
    pub fn answer(&self, request: &Request, clock: Clock) -> Answer {
        self.answer_with(request, clock, |program, matched, readings| program.confirm(matched, readings))
    }

    /// The same answer without regorus, for backtests and shadowing, whose answers nobody acts on.
    pub fn replay(&self, request: &Request, clock: Clock) -> Answer {
        self.answer_with(request, clock, |_, _, _| Ok(()))
    }

    /// A quick test that needs no request. It is false for most decisions.
    pub fn may_be_limited(&self, decision: &Decision) -> bool {
        self.limited_priority(decision).is_some()
    }

    fn limited_priority(&self, decision: &Decision) -> Option<u8> {
        let key = decision.policy_id.as_ref().filter(|_| decision.decision == Outcome::Approve)?;
        self.limited_priorities.get(key).copied()
    }

    /// Calls `visit` for each policy whose rate limits apply to `decision`, which must be this set's decision on the
    /// one action in `request`. They are the policies that [`model::limiting`] gives, in the same order.
    pub fn visit_limiting(
        &self,
        request: &Request,
        clock: Clock,
        decision: &Decision,
        mut visit: impl FnMut(LimitedApproval),
    ) {
        let Some(winning) = self.limited_priority(decision) else { return };
        let Ok(request) = &Admitted::new(self.catalog.as_slice(), request) else { return };
        for position in self.index.all(&self.fields.read(&self.scope_fields, request, clock)) {
            let member @ Member { program, priority, .. } = &self.members[position];
            let policy = program.policy();
            if *priority != winning || policy.source.limits.is_empty() {
                continue;
            }
            // Any stricter outcome would have won, so a policy that decides here approves.
            let readings = self.read(member, request, clock);
            if let Some(own) = program.first_match(&readings).and_then(|matched| policy.decision(matched, &readings)) {
                visit(LimitedApproval { policy, rule_id: own.rule_id, request });
            }
        }
    }

    fn read<'a>(&'a self, member: &'a Member, request: &'a Admitted<'a>, clock: Clock) -> PolicyReadings<'a> {
        let Member { program, fields, .. } = member;
        match fields {
            Some(fields) => PolicyReadings::Shared(self.fields.read(fields, request, clock)),
            None => {
                PolicyReadings::Own(Evaluation::new(&program.policy().vocabulary, request, clock, &**program).into())
            }
        }
    }

    fn answer_with(&self, request: &Request, clock: Clock, confirm: Confirm) -> Answer {
        request::answer_with(request, |single| {
            self.decide(single, clock, confirm).unwrap_or_else(|error| {
                tracing::error!(policy = %error.key, cause = error.cause, "the engine failed");
                Decision { policy_id: Some(error.key), ..Decision::rejected(Reason::EngineError) }
            })
        })
    }

    fn decide(&self, request: &Request, clock: Clock, confirm: Confirm) -> Result<Decision, EngineError> {
        let request = &match Admitted::new(self.catalog.as_slice(), request) {
            Ok(request) => request,
            Err(rejection) => return Ok(*rejection),
        };
        // The decision that prevails so far, with its priority, and how its policy came to it.
        let (mut leading, mut basis) = (None, None);
        for position in self.index.all(&self.fields.read(&self.scope_fields, request, clock)) {
            let member @ Member { program, priority, .. } = &self.members[position];
            if leading.as_ref().is_some_and(|(decided, _)| decided > priority) {
                break;
            }
            let readings = self.read(member, request, clock);
            let Some(matched) = program.first_match(&readings) else { continue };
            let Some(mut decision) = program.policy().decision(matched, &readings) else { continue };
            if let Some(earlier) = leading.take() {
                decision = Decision::prevailing([earlier, (*priority, decision)]);
            }
            if decision.policy_id.as_ref() == Some(&program.policy().source.key) {
                basis = Some((program, matched, readings));
            }
            leading = Some((*priority, decision));
        }
        if let Some((program, matched, readings)) = &basis {
            confirm(program, *matched, readings)?;
        }
        Ok(Decision::prevailing(leading))
    }
}

type Confirm = fn(&Program, Match, &PolicyReadings) -> Result<(), EngineError>;
