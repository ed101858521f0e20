//! Deciding a batch a few rows at a time, so that the caller can show progress and stop.

use std::collections::BTreeMap;
use std::sync::Arc;

use model::{Clock, CompiledPolicy, Decision, Key, Outcome, Reason, Request, answer};
use serde::{Deserialize, Serialize};

use super::Batch;
use crate::Error;
use crate::log::{DECISION_HEADINGS, decision_cells as cells, inert};
use crate::sheet::{Line, csv};

const SHOWN_CHANGES: usize = 200;

pub struct Sets {
    pub draft: Arc<CompiledPolicy>,
    /// The draft is tried together with these, in place of the one with its key.
    pub live: Vec<Arc<CompiledPolicy>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub done: usize,
    pub total: usize,
    pub draft: BTreeMap<Outcome, usize>,
    pub live: BTreeMap<Outcome, usize>,
    pub hits: Hits,
    /// How many rows get another outcome or other outputs.
    pub changed: usize,
    /// The first of those.
    pub changes: Vec<Change>,
}

/// What decided the rows, with the draft in place. Each row counts once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hits {
    /// By the id of the draft's rule.
    pub rules: BTreeMap<String, usize>,
    pub otherwise: usize,
    pub unreadable: usize,
    pub other_policies: usize,
    pub no_policy: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub row: usize,
    pub request: Request,
    pub live: Decision,
    pub draft: Decision,
}

pub struct Run {
    batch: Batch,
    sets: Sets,
    with_draft: Vec<Arc<CompiledPolicy>>,
    clock: Clock,
    report: Report,
    csv: Vec<u8>,
}

impl Run {
    pub fn new(batch: Batch, sets: Sets, clock: Clock) -> Result<Self, Error> {
        let batch = batch.ready()?;
        let others = sets.live.iter().filter(|policy| policy.source.key != sets.draft.source.key);
        let with_draft = others.chain([&sets.draft]).cloned().collect();

        let mut headings = vec!["Row".to_owned()];
        headings.extend(batch.preview.columns.iter().map(|column| inert(&column.heading)));
        headings.extend(batch.preview.columns.is_empty().then(|| "Request".into()));
        for side in ["Draft", "Live"] {
            headings.extend(DECISION_HEADINGS.map(|part| format!("{side} {part}")));
        }
        headings.push("Changed".into());
        let mut csv = csv::MARK.to_vec();
        csv::write(&mut csv, &[headings])?;
        let report = Report { total: batch.lines.len(), ..Report::default() };
        Ok(Self { batch, sets, with_draft, clock, report, csv })
    }

    /// Decides up to `rows` more rows.
    pub fn advance(&mut self, rows: usize) -> Result<&Report, Error> {
        let mut written = Vec::new();
        for line in self.batch.lines.iter().skip(self.report.done).take(rows) {
            let request = self.batch.request(line);
            let [draft, live] =
                [&self.with_draft, &self.sets.live].map(|set| answer(set, &request, self.clock).decision);
            let changed = (draft.decision, &draft.outputs) != (live.decision, &live.outputs);
            let verdict = [if changed { "yes" } else { "no" }.to_owned()];
            written.push(
                self.batch.echo(line).into_iter().chain(cells(&draft)).chain(cells(&live)).chain(verdict).collect(),
            );

            let report = &mut self.report;
            report.done += 1;
            report.changed += usize::from(changed);
            *report.draft.entry(draft.decision).or_default() += 1;
            *report.live.entry(live.decision).or_default() += 1;
            *report.hits.of(&draft, &self.sets.draft.source.key) += 1;
            if changed && report.changes.len() < SHOWN_CHANGES {
                report.changes.push(Change { row: line.number, request, live, draft });
            }
        }
        csv::write(&mut self.csv, &written)?;
        Ok(&self.report)
    }

    /// The rows decided so far, each with both its decisions.
    pub fn csv(&self) -> &[u8] {
        &self.csv
    }
}

impl Batch {
    fn echo(&self, line: &Line) -> Vec<String> {
        let whole = self.preview.columns.is_empty().then_some(0);
        let columns = self.preview.columns.iter().map(|column| column.index).chain(whole);
        [line.number.to_string()].into_iter().chain(columns.map(|column| inert(line.text(column)))).collect()
    }
}

impl Hits {
    fn of(&mut self, decision: &Decision, draft: &Key) -> &mut usize {
        match (decision.fallback_reason, &decision.policy_id, &decision.rule_id) {
            (Some(Reason::UnreadableInput), ..) => &mut self.unreadable,
            (_, None, _) => &mut self.no_policy,
            (_, Some(key), _) if key != draft => &mut self.other_policies,
            (_, _, Some(id)) => self.rules.entry(id.clone()).or_default(),
            (_, _, None) => &mut self.otherwise,
        }
    }
}
