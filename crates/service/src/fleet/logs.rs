//! Taking OPA's decision log into ours.
//!
//! OPA sends a batch again until it is accepted. So an entry that cannot be used is counted and passed over, and
//! holds up none of the others.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use messages::msg;
use model::{Answer, Decision, Reason, json, limits, request};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use wire::{ApiError, CanaryId, DecisionId, Result, Revision};

use super::agents::{Labels, our_bundle};
use super::inference::{BundleSets, PartialDecision};
use crate::input::{KEY_BYTES, NAME_CHARS};
use crate::log::LogEntry;
use crate::store::{Json, Param as _};

/// An entry from further ahead would stay at the top of the log, and outlive its retention.
const CLOCK_DRIFT: SignedDuration = SignedDuration::from_hours(24);
/// Where a bundle has a whole decision. The first is the one that programs are meant to ask for.
const DECISIONS: [&[&str]; 3] =
    [&["policy_canvas", "decision"], &["policy_canvas", "live", "decision"], &["policy_canvas", "canary", "decision"]];

#[derive(Deserialize)]
struct Logged<'a> {
    decision_id: String,
    timestamp: Timestamp,
    /// There is none for a query of all data.
    #[serde(default)]
    path: String,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    #[serde(borrow)]
    error: Option<&'a RawValue>,
    /// The text of a query that is not for a path.
    #[serde(borrow)]
    query: Option<&'a RawValue>,
    bundles: BTreeMap<String, Stamp>,
    /// Pointers to what OPA's own rules have removed from the entry, and to what they have replaced.
    #[serde(default)]
    erased: Vec<String>,
    #[serde(default)]
    masked: Vec<String>,
}

#[derive(Deserialize)]
struct Stamp {
    #[serde(default)]
    revision: String,
}

#[derive(Deserialize)]
struct Sender {
    labels: Labels,
}

type BundleRevision = (Revision, Option<CanaryId>);

#[derive(Default)]
pub struct Upload {
    pub entries: Vec<LogEntry>,
    /// Those that hold only a part of their decision, by the bundle that made it. They have no answer yet.
    pub partial: BTreeMap<BundleRevision, Vec<(LogEntry, PartialDecision)>>,
    pub skipped: u32,
    /// The id of the agent.
    pub sender: Option<String>,
}

pub fn read_upload(body: &[u8], agent: &str) -> Result<Upload> {
    let logged: Vec<&RawValue> = serde_json::from_slice(body)
        .map_err(|cause| ApiError::malformed(msg!("fleet-bad-logs", cause = cause.to_string())))?;
    let mut upload = Upload::default();
    for text in logged.into_iter().map(RawValue::get) {
        upload.skipped += u32::from(upload.add(text, agent).is_none());
        upload.sender = upload.sender.or_else(|| Some(serde_json::from_str::<Sender>(text).ok()?.labels.id));
    }
    Ok(upload)
}

impl Upload {
    fn add(&mut self, text: &str, agent: &str) -> Option<()> {
        let logged = serde_json::from_str::<Logged>(text).ok().filter(|it| it.error.is_none() && it.query.is_none())?;
        let Logged { decision_id, timestamp, path, input, result, bundles, erased, masked, .. } = logged;
        let Stamp { revision } = our_bundle(bundles)?;
        let (revision, canary) = revision.split_once("+canary.").unwrap_or((&revision, ""));
        let altered = || erased.iter().chain(&masked);
        // OPA decides requests that are past our limits. Sending one must not keep a decision out of the log.
        let request = input.map(RawValue::get).filter(|input| request::parse(input.as_bytes()).is_ok());
        let entry = LogEntry {
            id: DecisionId(Some(decision_id).filter(|id| is_id(id))?),
            at: Some(timestamp).filter(|at| (Timestamp::UNIX_EPOCH..Timestamp::now() + CLOCK_DRIFT).contains(at))?,
            revision: Revision(revision.parse().ok()?),
            agent: agent.into(),
            answer: String::new(),
            brief_answer: None,
            request: request.unwrap_or("{}").into(),
            instance: None,
            canary: None,
            prompt: None,
            withheld: match request {
                Some(_) => altered().filter_map(|pointer| path_in_request(pointer)).collect(),
                None => vec![String::new()],
            },
            inferred: false,
        };

        let keys = Vec::from_iter(path.split('/').filter(|key| !key.is_empty()));
        let place = DECISIONS.into_iter().find(|place| keys.iter().zip(*place).all(|(key, ours)| key == ours))?;
        let above = place.get(keys.len()..).unwrap_or_default();
        let below = keys.get(place.len()..).unwrap_or_default();
        let reported = match result.and_then(|result| descend(result, above)) {
            Some(text) => Some(json::parse(text.get().as_bytes(), limits::VALUE_LEVELS).ok()?),
            None => None,
        };
        let is_altered = altered().any(|pointer| pointer.starts_with("/result"));
        if below.is_empty() {
            match reported.as_ref().and_then(whole_decision) {
                Some(decision) => {
                    self.entries.push(answered(entry, decision));
                    return Some(());
                }
                None if is_altered => {}
                None => return None,
            }
        }
        let part = PartialDecision { keys: below.iter().map(|key| key.to_string()).collect(), reported, is_altered };
        let bundle = (entry.revision, canary.parse().ok());
        (place == DECISIONS[0]).then(|| self.partial.entry(bundle).or_default().push((entry, part)))
    }
}

/// The value at `keys`. Its siblings are not parsed, since for a whole package they are every rule and list.
fn descend<'a>(value: &'a RawValue, keys: &[&str]) -> Option<&'a RawValue> {
    let inside = |value: &'a RawValue| serde_json::from_str::<BTreeMap<String, &'a RawValue>>(value.get()).ok();
    keys.iter().try_fold(value, |value, key| inside(value)?.remove(*key))
}

/// Its outputs may have been erased.
fn whole_decision(reported: &Value) -> Option<Decision> {
    let mut reported = reported.as_object()?.clone();
    if !reported.get("outputs").is_some_and(Value::is_object) {
        reported.insert("outputs".into(), Value::Object(Default::default()));
    }
    let decision: Decision = serde_json::from_str(&Value::Object(reported).to_string()).ok()?;
    decision.policy_id.as_ref().is_none_or(|key| key.as_str().len() <= KEY_BYTES).then_some(decision)
}

/// `entry` with the rest of its decision. If that cannot be worked out, an outcome by itself is still worth logging.
pub fn completed(entry: LogEntry, part: &PartialDecision, sets: Option<&BundleSets>) -> Option<LogEntry> {
    if let Some(decision) = sets.and_then(|sets| sets.infer(&entry, part)) {
        return Some(answered(LogEntry { inferred: true, ..entry }, decision));
    }
    let decision = serde_json::from_value(part.reported.clone().filter(|_| part.keys == ["decision"])?).ok()?;
    Some(answered(entry, Decision { decision, fallback_reason: None, ..Decision::rejected(Reason::NoPolicy) }))
}

fn answered(entry: LogEntry, decision: Decision) -> LogEntry {
    LogEntry { answer: Json(Answer::from(decision)).to_sql(), ..entry }
}

/// `/input/user/name` gives `user.name`. It ends before an index or an escape, which no field's path has.
fn path_in_request(pointer: &str) -> Option<String> {
    let mut keys = pointer.split('/').skip(1);
    (keys.next()? == "input").then_some(())?;
    let is_plain = |key: &&str| !key.contains(['%', '~']) && key.parse::<usize>().is_err();
    Some(Vec::from_iter(keys.take_while(is_plain)).join("."))
}

/// OPA makes UUIDs. Any id must fit into an index and an address.
fn is_id(text: &str) -> bool {
    (1..=NAME_CHARS).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}
