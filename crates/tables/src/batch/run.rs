//! Deciding a batch a few rows at a time, so that the caller can show progress and stop.

use std::collections::BTreeMap;
use std::sync::Arc;

use messages::t;
use model::sentence::{self, ValueTrace};
use model::{Clock, CompiledPolicy, Decision, Key, Outcome, Reason, Request, answer, catalog, request};
use serde::{Deserialize, Serialize};

use super::Batch;
use super::result::{self, Entry, Names, ValueColumns};
use crate::Error;
use crate::export::Format;

const SHOWN_CHANGES: usize = 200;
const SHOWN_CALCULATED: usize = 50;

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
    /// Only of the rows that are compared.
    pub live: BTreeMap<Outcome, usize>,
    /// How many rows have a live decision to compare with. Until the policy has a live version, those are only the rows
    /// that another live policy decides.
    pub compared: usize,
    pub hits: Hits,
    /// How many rows get another outcome or other outputs.
    pub changed: usize,
    /// The first of those.
    pub changes: Vec<Change>,
    /// The first rows, if the draft calculates any value.
    pub calculated: Vec<CalculatedRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CalculatedRow {
    pub row: usize,
    pub request: Request,
    pub outcome: Outcome,
    pub values: Vec<ValueTrace>,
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
    /// The draft's decision on each row so far, and the live one if it is compared.
    decided: Vec<(Decision, Option<Decision>)>,
}

impl Run {
    pub fn new(batch: Batch, sets: Sets, clock: Clock) -> Result<Self, Error> {
        let batch = batch.ready()?;
        let others = sets.live.iter().filter(|policy| policy.source.key != sets.draft.source.key);
        let with_draft = others.chain([&sets.draft]).cloned().collect();
        let report = Report { total: batch.lines.len(), ..Report::default() };
        Ok(Self { batch, sets, with_draft, clock, report, decided: Vec::new() })
    }

    /// Decides up to `rows` more rows.
    pub fn advance(&mut self, rows: usize) -> &Report {
        let key = &self.sets.draft.source.key;
        let is_live = self.sets.live.iter().any(|policy| policy.source.key == *key);
        for line in self.batch.lines.iter().skip(self.report.done).take(rows) {
            let request = self.batch.request(line);
            let [draft, live] =
                [&self.with_draft, &self.sets.live].map(|set| answer(set, &request, self.clock).decision);
            let live = Some(live).filter(|live| is_live || live.policy_id.is_some());

            let values = if self.report.done < SHOWN_CALCULATED { self.values(&request) } else { Vec::new() };
            let report = &mut self.report;
            if !values.is_empty() {
                let (row, request, outcome) = (line.number, request.clone(), draft.decision);
                report.calculated.push(CalculatedRow { row, request, outcome, values });
            }
            report.done += 1;
            *report.draft.entry(draft.decision).or_default() += 1;
            *report.hits.of(&draft, key) += 1;
            if let Some(live) = &live {
                let changed = differ(&draft, live);
                report.compared += 1;
                report.changed += usize::from(changed);
                *report.live.entry(live.decision).or_default() += 1;
                if changed && report.changes.len() < SHOWN_CHANGES {
                    report.changes.push(Change { row: line.number, request, live: live.clone(), draft: draft.clone() });
                }
            }
            self.decided.push((draft, live));
        }
        &self.report
    }

    /// What the draft calculates for the action that gives the answer to `request`.
    fn values(&self, request: &Request) -> Vec<ValueTrace> {
        let vocabulary = &self.sets.draft.vocabulary;
        if vocabulary.calculated().is_empty() {
            return Vec::new();
        }
        let is_single = request::single(request, 0).as_ref() == Some(request);
        let answered = (!is_single).then(|| answer(&self.with_draft, request, self.clock));
        let single = answered.and_then(|it| request::single(request, it.candidate.or(it.step)?));
        let single = single.as_ref().unwrap_or(request);
        let admitted = catalog::admit(&self.with_draft, single);
        sentence::trace(&vocabulary.read(admitted.as_deref().unwrap_or(single), self.clock))
    }

    /// The rows decided so far, each with its decisions.
    pub fn file(&self, format: Format) -> Result<Vec<u8>, Error> {
        let columns = ValueColumns::new(&self.sets.draft.source);
        let headings = self.batch.result_headings(&columns, self.report.compared > 0);
        let draft_names = Names::new(&self.with_draft);
        let live_names = Names::new(&self.sets.live);
        let rows = self.decided.iter().enumerate().map(|(index, (draft, live))| {
            let mut row = self.batch.echo(index);
            if !columns.is_empty() {
                row.extend(columns.cells(self.values(&self.batch.request(&self.batch.lines[index]))));
            }
            row.extend(draft_names.cells(draft).map(|cell| Entry::Text(cell.text())));
            if let Some(live) = live {
                row.extend(live_names.cells(live).map(|cell| Entry::Text(cell.text())));
                row.push(Entry::Text(if differ(draft, live) { t!("result-changed") } else { t!("result-unchanged") }));
            }
            row.resize_with(headings.len(), || Entry::Text(String::new()));
            row
        });
        result::write(&headings, rows, format)
    }
}

fn differ(draft: &Decision, live: &Decision) -> bool {
    (draft.decision, &draft.outputs) != (live.decision, &live.outputs)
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
