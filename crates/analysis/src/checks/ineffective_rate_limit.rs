//! Finds a rate limit that can never reject a request. Either its policy gives no approval that stands, or another of
//! the policy's limits is always reached first. `subject` has the limit's approvals, seconds and field.
//!
//! A limit counts only what its own policy approves. One that is put on a policy which rejects or asks a person reads
//! like a safeguard, and it is none.
//!
//! Example: "at most 100 approvals an hour" beside "at most 1 approval a minute".

use findings::{Code, Finding, Fix};
use messages::{Message, msg};
use model::{CompiledPolicy, Edit, Outcome, Part, RateLimit};

use super::not_proven::{self, Question};
use super::reversed_validity::is_reversed;
use crate::policy_set_encoding::PolicySetEncoding;
use crate::solver::{Formula, Unsettled};

/// Checks the set's policy at `index`.
pub fn check(policy_set: &PolicySetEncoding, index: usize) -> Vec<Finding> {
    let policy = policy_set.encodings[index].policy;
    let source = &policy.source;
    if source.limits.is_empty() || is_reversed(policy) {
        return Vec::new();
    }
    let Ok(approvals) = approvals(policy_set, index) else {
        return vec![not_proven::finding(&source.key, Part::Key("limits".into()), Question::RateLimit)];
    };
    let findings = source.limits.iter().enumerate().filter_map(|(place, limit)| {
        let said = limit.sentence(&source.fields);
        let message = match approvals {
            Approvals::None => msg!("ineffective-rate-limit-no-approval", limit = said),
            Approvals::Overridden => msg!("ineffective-rate-limit-overridden", limit = said),
            Approvals::Some => {
                let other = stricter(&source.limits, place)?.sentence(&source.fields);
                msg!("ineffective-rate-limit-other", limit = said, other = other)
            }
        };
        Some(finding(policy, place, message))
    });
    findings.collect()
}

#[derive(Clone, Copy)]
enum Approvals {
    None,
    /// Another policy prevails over each.
    Overridden,
    Some,
}

fn approvals(policy_set: &PolicySetEncoding, index: usize) -> Result<Approvals, Unsettled> {
    let priority = policy_set.encodings[index].policy.source.priority;
    let mut approvals = Approvals::None;
    for winner in policy_set.winners_of(index).filter(|winner| winner.verdict.outcome == Outcome::Approve) {
        let _scratch = policy_set.solver.logic.scratch();
        let mut search = policy_set.search_alone(&winner);
        match search.first_of([policy_set.lets_approve(priority, &winner.hull), Formula::TRUE])? {
            Some((0, _)) => return Ok(Approvals::Some),
            Some(_) => approvals = Approvals::Overridden,
            None => {}
        }
    }
    Ok(approvals)
}

/// Another limit that is reached no later than the one at `place`. Of two equal ones, the first has the effect.
fn stricter(limits: &[RateLimit], place: usize) -> Option<&RateLimit> {
    let limit = &limits[place];
    let implies = |other: &RateLimit| {
        let periods = u64::from(limit.seconds.div_ceil(other.seconds.max(1)));
        (other.per.is_none() || other.per == limit.per)
            && periods * u64::from(other.approvals) <= u64::from(limit.approvals)
    };
    let others = limits.iter().enumerate().filter(|&(at, other)| at < place || other != limit);
    others.map(|(_, other)| other).find(|other| implies(other))
}

fn finding(policy: &CompiledPolicy, place: usize, message: Message) -> Finding {
    let mut limits = policy.source.limits.clone();
    let RateLimit { approvals, seconds, per } = limits.remove(place);
    let subject = [approvals.to_string(), seconds.to_string()].into_iter().chain(per).collect::<Vec<_>>().join("/");
    let fix = Fix { label: msg!("fix-remove-limit"), edit: Edit::SetLimits(limits), safe: false };
    let title = msg!("ineffective-rate-limit-title");
    let finding =
        Finding::new(Code::IneffectiveRateLimit, &policy.source.key, Part::Key("limits".into()), title, message);
    Finding { subject: Some(subject), fixes: vec![fix], ..finding }
}
