//! Counting approvals. The counts are in the store alone, so they hold across restarts and between nodes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::Timestamp;
use model::{
    Answer, CompiledPolicy, Decision, Outcome, RateLimit, Reading, Reason, Request, catalog, request, sentence,
};
use serde_json::json;
use wire::Result;

use super::seconds;
use crate::access::hash;
use crate::store::{Db, patiently};
use crate::{Service, fault};

impl Service {
    /// `answer`, with each approval that a rate limit has no room for turned into a rejection. Of candidates it counts
    /// only the chosen one. Of a plan it counts every approved step, unless the plan is rejected. `policies` are in
    /// the order of their keys.
    pub(crate) async fn apply_limits(
        &self,
        policies: &[Arc<CompiledPolicy>],
        request: &Request,
        answer: Answer,
    ) -> Result<Answer> {
        let limited = |decision: &Decision| {
            let key = decision.policy_id.as_ref().filter(|_| decision.decision == Outcome::Approve)?;
            let place = policies.binary_search_by(|policy| policy.source.key.cmp(key)).ok()?;
            Some(&policies[place]).filter(|policy| !policy.source.limits.is_empty())
        };
        // In the order of their keys, so that two plans never wait for each other.
        let locks: BTreeSet<_> = answer.each().iter().filter_map(limited).map(|policy| &policy.source.key).collect();
        if locks.is_empty() {
            return Ok(answer);
        }
        let mut transaction = self.store.begin_alone().await?;
        for key in locks {
            let lock = "INSERT INTO limit_locks (policy, turns) VALUES ($1, 0)
                        ON CONFLICT (policy) DO UPDATE SET turns = limit_locks.turns + 1";
            sql!(lock, key).run(&mut transaction).await?;
        }

        let (now, mut decisions, mut counting) = (Timestamp::now(), answer.each().to_vec(), true);
        for (decision, single) in decisions.iter_mut().zip(request::singles(request)) {
            if let Some(policy) = limited(decision) {
                let single = catalog::admit(policies, &single).map_err(|_| fault("an approval was not admitted"))?;
                match reached(&mut transaction, policy, &single, now).await? {
                    Some(limit) => *decision = rejection(decision, limit, policy),
                    None if counting => count(&mut transaction, policy, &single, now).await?,
                    None => {}
                }
            }
            counting &= answer.step.is_some() || decision.decision == Outcome::Reject;
        }
        let mut decisions = decisions.into_iter();
        let answer =
            request::answer_with(request, |_| decisions.next().unwrap_or(Decision::rejected(Reason::EngineError)));
        match answer.decision.decision {
            Outcome::Reject => patiently(transaction.rollback()).await?,
            _ => patiently(transaction.commit()).await?,
        }
        Ok(answer)
    }
}

/// It leaves out the limit's figures, so publishing other ones goes on from the same counts. Every request whose value
/// is missing or unreadable shares one counter.
fn counter(policy: &CompiledPolicy, limit: &RateLimit, request: &Request) -> String {
    let field = limit.per.as_ref().and_then(|path| policy.vocabulary.id(path));
    let value = match field.map(|field| policy.vocabulary[field].read(request)) {
        Some(Reading::One(value)) => Some(value.to_json()),
        _ => None,
    };
    hash(&json!([policy.source.key, limit.per, value]).to_string())
}

/// The first limit that has no room: the approval that lies as far back as it allows is still within its period.
async fn reached<'a>(
    db: &mut Db,
    policy: &'a CompiledPolicy,
    request: &Request,
    now: Timestamp,
) -> Result<Option<&'a RateLimit>> {
    for limit in &policy.source.limits {
        let oldest = sql!(
            "SELECT at FROM counted
             WHERE counter = $1 AND number = (SELECT MAX(number) FROM counted WHERE counter = $1) - $2 + 1 AND at > $3",
            counter(policy, limit, request),
            limit.approvals,
            now - seconds(limit.seconds),
        );
        if oldest.exists(db).await? {
            return Ok(Some(limit));
        }
    }
    Ok(None)
}

async fn count(db: &mut Db, policy: &CompiledPolicy, request: &Request, now: Timestamp) -> Result<()> {
    let mut periods = BTreeMap::new();
    for limit in &policy.source.limits {
        let longest = periods.entry(counter(policy, limit, request)).or_insert(0);
        *longest = limit.seconds.max(*longest);
    }
    for (counter, period) in periods {
        let insert = "INSERT INTO counted (counter, number, at, kept_until)
                      VALUES ($1, (SELECT COALESCE(MAX(number), 0) + 1 FROM counted WHERE counter = $1), $2, $3)";
        sql!(insert, counter, now, now + seconds(period)).run(db).await?;
    }
    Ok(())
}

fn rejection(approval: &Decision, limit: &RateLimit, policy: &CompiledPolicy) -> Decision {
    Decision {
        policy_id: approval.policy_id.clone(),
        rule_id: approval.rule_id.clone(),
        message: Some(sentence::capitalised(&limit.sentence(&policy.source.fields))),
        ..Decision::rejected(Reason::RateLimited)
    }
}
