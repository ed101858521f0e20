//! Which revision each agent runs, from OPA's status reports.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::Value;
use wire::{ApiError, BUNDLE_NAME, OpaAgent, OpaReport, Result, Role, Standing};

use crate::store::Json;
use crate::{Caller, NAME_CHARS, Service};

/// An agent reports after every poll, and a poll is held for half a minute.
const SILENT_AFTER: SignedDuration = SignedDuration::from_mins(2);
/// An agent that is told to stop reports the end of its poll as an error.
const LAST_WORDS: &str = "context canceled";
const FORGOTTEN_AFTER: SignedDuration = SignedDuration::from_hours(24);
const MOST_LISTED: u32 = 2000;
/// Of labels, and of errors.
const MOST_KEPT: usize = 5;
const ERROR_CHARS: usize = 500;
/// How the names of OPA's counters of unsent decisions begin.
const LOSSES: [&str; 2] = ["counter_decision_logs_dropped", "counter_decision_logs_encoding_failure"];

/// OPA puts these in all that it sends.
#[derive(Deserialize)]
pub struct Labels {
    pub id: String,
    #[serde(default)]
    version: String,
    #[serde(flatten)]
    others: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Status {
    labels: Labels,
    bundles: Option<BTreeMap<String, Part>>,
    decision_logs: Option<Part>,
    #[serde(default)]
    metrics: Value,
}

/// How a bundle or the log is doing.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Part {
    active_revision: Option<String>,
    message: Option<String>,
    errors: Option<Vec<Value>>,
}

impl Part {
    fn errors(&self, about: &'static str) -> impl Iterator<Item = String> {
        let details = self.errors.iter().flatten().filter_map(|error| error["message"].as_str());
        let messages = self.message.as_deref().into_iter().chain(details);
        messages.map(move |message| format!("{about}: {}", cut(message, ERROR_CHARS)))
    }
}

/// Ours among the bundles of an agent, which may have given it a name of its own.
pub fn ours<T>(mut bundles: BTreeMap<String, T>) -> Option<T> {
    bundles.remove(BUNDLE_NAME).or_else(|| bundles.into_values().next())
}

impl Service {
    pub async fn take_status(&self, caller: &Caller, body: &[u8]) -> Result<()> {
        let account = &caller.require(Role::Agent)?.name;
        let Status { labels, bundles, decision_logs, metrics } = serde_json::from_slice(body)
            .map_err(|cause| ApiError::malformed(format_args!("the body is not a status report of OPA's: {cause}")))?;
        let (bundle, log) = (bundles.and_then(ours).unwrap_or_default(), decision_logs.unwrap_or_default());
        let others = labels.others.values().filter(|label| !label.is_empty());
        let counters = metrics["prometheus"].as_object().into_iter().flatten();
        let losses = counters.filter(|(name, _)| LOSSES.iter().any(|start| name.starts_with(start)));
        let report = OpaReport {
            dropped: losses.filter_map(|(_, count)| u32::try_from(count.as_u64()?).ok()).fold(0, u32::saturating_add),
            version: cut(&labels.version, NAME_CHARS),
            labels: others.take(MOST_KEPT).map(|label| cut(label, NAME_CHARS)).collect(),
            revision: bundle.active_revision.as_ref().map(|revision| cut(revision, NAME_CHARS)),
            errors: bundle.errors("Bundle").chain(log.errors("Decision log")).take(MOST_KEPT).collect(),
        };
        self.note_agent(account, &labels.id, Some(report), 0).await
    }

    pub(super) async fn note_agent(
        &self,
        account: &str,
        id: &str,
        report: Option<OpaReport>,
        skipped: u32,
    ) -> Result<()> {
        let (now, db) = (Timestamp::now(), &mut *self.store.write_alone().await?);
        sql!("DELETE FROM opa_agents WHERE seen_at < $1", now - FORGOTTEN_AFTER).run(db).await?;
        let upsert = sql!(
            "INSERT INTO opa_agents (account, id, seen_at, report, skipped) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (account, id) DO UPDATE
             SET seen_at = $3, report = COALESCE($4, opa_agents.report), skipped = opa_agents.skipped + $5",
            account,
            cut(id, NAME_CHARS),
            now,
            report.map(Json),
            skipped,
        );
        upsert.run(db).await
    }

    /// `revision` is the one that they should have.
    pub(super) async fn opa_agents(&self, revision: &str) -> Result<Vec<OpaAgent>> {
        #[derive(Deserialize)]
        struct Row {
            id: String,
            account: String,
            seen_at: Timestamp,
            report: Option<OpaReport>,
            skipped: usize,
        }
        let now = Timestamp::now();
        let judge = |Row { id, account, seen_at, report, skipped }| {
            let mut report = report.unwrap_or_default();
            let stopped = report.errors.extract_if(.., |error| error.ends_with(LAST_WORDS)).count() > 0;
            let standing = match report.revision.as_deref() {
                _ if stopped || seen_at < now - SILENT_AFTER => Standing::Silent,
                _ if !report.errors.is_empty() => Standing::Failing,
                Some(active) if active == revision => Standing::Current,
                _ => Standing::Behind,
            };
            OpaAgent { id, account, seen_at, standing, report, skipped }
        };
        let statement = "SELECT * FROM opa_agents WHERE seen_at >= $1 ORDER BY seen_at DESC LIMIT $2";
        let rows = sql!(statement, now - FORGOTTEN_AFTER, MOST_LISTED).all(&mut *self.store.read().await?).await?;
        let mut agents: Vec<_> = rows.into_iter().map(judge).collect();
        agents.sort_by_cached_key(|agent| (agent.standing, agent.report.labels.clone(), agent.id.clone()));
        Ok(agents)
    }
}

fn cut(text: &str, chars: usize) -> String {
    text.chars().take(chars).collect()
}
