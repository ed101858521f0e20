//! Taking OPA's decision log into ours.
//!
//! OPA sends a batch again until it is accepted. So an entry that cannot be used is counted and passed over, and
//! holds up none of the others.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use model::{Answer, Decision, Reason, request};
use serde::Deserialize;
use serde_json::value::RawValue;
use wire::{ApiError, DecisionId, Result, Revision, Role};

use super::agents::{Labels, ours};
use crate::changes::KEY_BYTES;
use crate::decisions::Entry;
use crate::store::{Json, Param as _};
use crate::work::blocking;
use crate::{Caller, NAME_CHARS, Service};

/// An entry from further ahead would stay at the top of the log, and outlive its retention.
const CLOCK_DRIFT: SignedDuration = SignedDuration::from_hours(24);

#[derive(Deserialize)]
struct Logged<'a> {
    decision_id: String,
    timestamp: Timestamp,
    path: String,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
    #[serde(borrow)]
    result: &'a RawValue,
    bundles: BTreeMap<String, Stamp>,
}

#[derive(Deserialize)]
struct Stamp {
    #[serde(default)]
    revision: String,
}

#[derive(Deserialize)]
struct Package {
    decision: Decision,
}

#[derive(Deserialize)]
struct Sender {
    labels: Labels,
}

#[derive(Default)]
struct Batch {
    entries: Vec<Entry>,
    skipped: u32,
    /// The id of the agent whose entries were skipped.
    sender: Option<String>,
}

impl Service {
    pub async fn take_logs(&self, caller: &Caller, body: Vec<u8>) -> Result<()> {
        let account = &caller.require(Role::Agent)?.name;
        let agent = account.clone();
        let Batch { entries, skipped, sender } = blocking(move || read(&body, &agent)).await?;
        self.take_in(&entries).await?;
        match sender {
            Some(id) => self.note_agent(account, &id, None, skipped).await,
            None => Ok(()),
        }
    }
}

fn read(body: &[u8], agent: &str) -> Result<Batch> {
    let logged: Vec<&RawValue> = serde_json::from_slice(body)
        .map_err(|cause| ApiError::malformed(format_args!("the body is not an array of decisions: {cause}")))?;
    let mut batch = Batch::default();
    for text in logged.into_iter().map(RawValue::get) {
        if let Some(entry) = entry(text, agent) {
            batch.entries.push(entry);
        } else {
            batch.skipped += 1;
            batch.sender = batch.sender.or_else(|| Some(serde_json::from_str::<Sender>(text).ok()?.labels.id));
        }
    }
    Ok(batch)
}

fn entry(text: &str, agent: &str) -> Option<Entry> {
    let Logged { decision_id, timestamp, path, input, result, bundles } = serde_json::from_str(text).ok()?;
    let decision: Decision = match path.trim_matches('/') {
        "policy_canvas" => serde_json::from_str::<Package>(result.get()).ok()?.decision,
        "policy_canvas/decision" => serde_json::from_str(result.get()).ok()?,
        "policy_canvas/decision/decision" => {
            let decision = serde_json::from_str(result.get()).ok()?;
            Decision { decision, fallback_reason: None, ..Decision::rejected(Reason::NoPolicy) }
        }
        _ => return None,
    };
    if decision.policy_id.as_ref().is_some_and(|key| key.as_str().len() > KEY_BYTES) {
        return None;
    }
    // OPA decides requests that are past our limits. Sending one must not keep a decision out of the log.
    let request = input.map(RawValue::get).filter(|input| request::parse(input.as_bytes()).is_ok());
    Some(Entry {
        id: DecisionId(Some(decision_id).filter(|id| is_id(id))?),
        at: Some(timestamp).filter(|at| (Timestamp::UNIX_EPOCH..Timestamp::now() + CLOCK_DRIFT).contains(at))?,
        revision: Revision(ours(bundles)?.revision.split('+').next()?.parse().ok()?),
        agent: agent.into(),
        answer: Json(Answer::from(decision)).to_sql(),
        request: request.unwrap_or("{}").into(),
        instance: None,
        canary: None,
        prompt: None,
    })
}

/// OPA makes UUIDs. Any id must fit into an index and an address.
fn is_id(text: &str) -> bool {
    (1..=NAME_CHARS).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}
