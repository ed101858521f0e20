//! Replaying the log through the live set and through a change, in the background.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use findings::Diff;
use jiff::Timestamp;
use messages::{count, msg};
use model::{Answer, Document, Key, Outcome, Reason, Request, request};
use serde::Deserialize;
use tokio::sync::{mpsc, watch};
use wire::{ApiError, Backtest, ChangeId, ChangeInfo, DecisionId, Disagreement, Disagreements, Result};

use super::counting::{OutcomeTotals, RowFinder};
use super::replay::{Replayed, add_disagreement, replay};
use crate::deciding::Counters;
use crate::diffs::Diffs;
use crate::error::{ensure, fault};
use crate::live::{DocumentSet, LiveCache};
use crate::store::Store;
use crate::time::{DAY, days};
use crate::workers::WorkerPool;

const MAX_DAYS: u32 = 3660;
/// The requests that are kept for each row of the diff, which share [`ALL_SAMPLES`] between them.
const SAMPLES: RangeInclusive<usize> = 5..=50;
const ALL_SAMPLES: usize = 500;
const READ_AT_A_TIME: u32 = 2000;
/// How long a call waits for the end before it tells the progress.
const LONG_POLL: Duration = Duration::from_millis(400);
/// A backtest that nobody has asked about for this long is stopped and forgotten.
const ABANDONED: Duration = Duration::from_secs(15);
const CLEANUP_PAUSE: Duration = Duration::from_millis(500);
const MAX_AT_ONCE: usize = 16;
/// Values that the rate limits of one side count at the same time.
const MAX_COUNTERS: usize = 500_000;
/// How many requests are replayed between two sweeps of those counters.
const SWEEP_AFTER: usize = 50_000;

/// The change, its counter, the days and the caller's number for the run.
type Run = (ChangeId, u32, u32, u32);
type Progress = watch::Receiver<Result<Backtest>>;

/// The backtests of this node.
pub struct Backtests {
    store: Store,
    live: Arc<LiveCache>,
    diffs: Arc<Diffs>,
    /// Each with the time at which it was last asked about. A backtest ends when its receiver is dropped.
    running: Mutex<HashMap<Run, (Progress, Instant)>>,
    workers: WorkerPool,
}

impl Backtests {
    pub(crate) fn new(store: Store, live: Arc<LiveCache>, diffs: Arc<Diffs>) -> Self {
        Self { store, live, diffs, running: Mutex::default(), workers: WorkerPool::with_default_size() }
    }

    /// Starts a backtest of `change` over the last `days`, or joins the one with the same `run`. Returns its report
    /// when it has finished, or else its progress after a short wait.
    pub async fn poll(
        self: &Arc<Self>,
        change: ChangeInfo,
        document: Option<Document>,
        days: u32,
        run: u32,
    ) -> Result<Backtest> {
        ensure((1..=MAX_DAYS).contains(&days), || ApiError::invalid(msg!("backtest-days", limit = MAX_DAYS)))?;
        let run = (change.id, change.counter, days, run);
        let mut progress = self.join_or_start(run, || {
            let (report, progress) = watch::channel(Ok(Backtest::default()));
            let backtests = self.clone();
            tokio::spawn(async move {
                if let Err(error) = backtests.backtest(change.key, document, days, report.clone()).await {
                    report.send_modify(|report| *report = Err(error));
                }
            });
            progress
        })?;
        let is_over = |report: &Result<Backtest>| report.as_ref().map_or(true, |report| report.finished);
        let _ = tokio::time::timeout(LONG_POLL, async { progress.wait_for(is_over).await.map(drop) }).await;
        let report = progress.borrow().clone();
        if is_over(&report) {
            self.running().remove(&run);
        }
        report
    }

    /// Stops the backtests that nobody asks about any more.
    pub async fn run_cleanup(self: Arc<Self>) {
        while !self.store.is_closed() {
            self.running().retain(|_, (_, asked)| asked.elapsed() < ABANDONED);
            tokio::time::sleep(CLEANUP_PAUSE).await;
        }
    }

    fn running(&self) -> MutexGuard<'_, HashMap<Run, (Progress, Instant)>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn join_or_start(&self, run: Run, start: impl FnOnce() -> Progress) -> Result<Progress> {
        let mut running = self.running();
        ensure(running.contains_key(&run) || running.len() < MAX_AT_ONCE, || ApiError::Throttled {
            seconds: ABANDONED.as_secs(),
        })?;
        let (progress, asked) = running.entry(run).or_insert_with(|| (start(), Instant::now()));
        *asked = Instant::now();
        Ok(progress.clone())
    }

    async fn backtest(
        &self,
        key: Key,
        document: Option<Document>,
        period: u32,
        report: watch::Sender<Result<Backtest>>,
    ) -> Result<()> {
        let live = self.live.current();
        let shared = tokio::select! {
            shared = self.diffs.of(&live, &key, document.clone()) => shared?,
            () = report.closed() => return Ok(()),
        };
        let until = Timestamp::now();
        let from = until - days(period);
        let total = sql!("SELECT COUNT(*) FROM decisions WHERE at >= $1 AND at < $2", from, until);
        let total = total.one(&mut *self.store.read().await?).await?;
        let (sender, mut pages) = mpsc::channel::<Result<Vec<Row>>>(2);
        let replay_all = move || {
            let changed = live.with_updates(live.revision, vec![(key.clone(), document)])?;
            let mut replayer = Replayer::new([&live, &changed], &key, &shared.diff, until, total);
            while let Some(rows) = pages.blocking_recv().filter(|_| !report.is_closed()) {
                rows?.into_iter().try_for_each(|row| replayer.replay(row))?;
                report.send_modify(|report| *report = Ok(replayer.progress()));
            }
            report.send_modify(|report| *report = Ok(replayer.finish()));
            Ok(())
        };
        let read_all = async move {
            let mut place = (format!("{from:.9}"), DecisionId(String::new()));
            loop {
                let page = self.newer_than(&place, until).await;
                let last = page.iter().flatten().next_back().map(|last| (last.at.clone(), last.id.clone()));
                match (sender.send(page).await, last) {
                    (Ok(()), Some(last)) => place = last,
                    _ => break,
                }
            }
        };
        tokio::join!(self.workers.run(replay_all), read_all).0
    }

    /// The oldest first, which is the order in which rate limits count.
    async fn newer_than(&self, (at, id): &(String, DecisionId), until: Timestamp) -> Result<Vec<Row>> {
        let query = sql!(
            "SELECT id, at, request, withheld, CASE WHEN answer LIKE '%state_not_allowed%' THEN answer END AS answer
             FROM decisions WHERE (at, id) > ($1, $2) AND at < $3 ORDER BY at, id LIMIT $4",
            at,
            id,
            until,
            READ_AT_A_TIME,
        );
        Ok(query.some(&mut *self.store.read().await?).await?.0)
    }
}

/// It is parsed where it is replayed, so that reading and replaying run side by side.
#[derive(Deserialize)]
struct Row {
    id: DecisionId,
    at: String,
    request: String,
    withheld: Option<Vec<String>>,
    /// Only if an instance's state may have refused an action.
    answer: Option<Answer>,
}

struct Replayer<'a> {
    /// The live set, and the same with the change.
    sets: [&'a DocumentSet; 2],
    counters: [Counters; 2],
    finder: RowFinder,
    totals: OutcomeTotals,
    /// How many requests are kept for each row.
    samples: usize,
    until: Timestamp,
    report: Backtest,
}

impl<'a> Replayer<'a> {
    fn new(sets: [&'a DocumentSet; 2], key: &Key, diff: &Diff, until: Timestamp, total: usize) -> Self {
        let (finder, rows) = RowFinder::new(diff, sets, until);
        let report = Backtest {
            total,
            days: 1.0,
            fingerprint: diff.fingerprint.clone(),
            rows: vec![Disagreements::default(); rows],
            ..Backtest::default()
        };
        let samples = (ALL_SAMPLES / rows.max(1)).clamp(*SAMPLES.start(), *SAMPLES.end());
        let totals = OutcomeTotals::new(diff, sets, key);
        Self { sets, counters: Default::default(), finder, totals, samples, until, report }
    }

    fn finish(self) -> Backtest {
        Backtest { finished: true, totals: self.totals.totals(), ..self.report }
    }

    /// The requests themselves are left for the end.
    fn progress(&self) -> Backtest {
        Backtest { replayed: self.report.replayed, total: self.report.total, ..Backtest::default() }
    }

    fn replay(&mut self, Row { id, at, request, withheld, answer }: Row) -> Result<()> {
        if withheld.is_some_and(|withheld| self.sets.iter().any(|set| set.reads_any(&withheld))) {
            self.report.incomplete += 1;
            return Ok(());
        }
        let at: Timestamp = at.parse().map_err(fault)?;
        let request: Request = serde_json::from_str(&request).map_err(fault)?;
        let replayed = Replayed { id, at, sides: self.sets.map(|set| replay(set, &request, at, answer.as_ref())) };
        let (answers, found) = replayed.settle(&mut self.counters);
        let report = &mut self.report;
        report.replayed += 1;
        report.days = report.days.max(self.until.duration_since(at).as_secs_f64() / DAY.as_secs_f64());
        for (prompts, answer) in report.prompts.iter_mut().zip(&answers) {
            *prompts += usize::from(answer.decision.decision == Outcome::PromptUser);
        }
        if let Some(found) = found {
            let single = request::single(&request, found.action).unwrap_or_default();
            self.totals.add(&found, &single);
            let samples = self.samples;
            add_disagreement(self.row(&replayed, &single, &found), found, samples);
        }
        if self.report.replayed.is_multiple_of(SWEEP_AFTER) {
            let left = self.counters.each_mut().map(|counters| counters.forget_expired(at));
            ensure(left.iter().all(|&left| left <= MAX_COUNTERS), || {
                ApiError::invalid(msg!("backtest-too-many-values", most = count(MAX_COUNTERS)))
            })?;
        }
        Ok(())
    }

    /// Where a disagreement is listed.
    fn row(&mut self, replayed: &Replayed, single: &Request, found: &Disagreement) -> &mut Disagreements {
        let by_rules @ [from, to] = replayed.sides.each_ref().map(|side| &side.answer.each()[found.action]);
        let (row, otherwise) = if from.differs_from(to) {
            (self.finder.by_rules(self.sets, single, found.at, by_rules), &mut self.report.unlisted)
        } else {
            let stopped = [&found.live, &found.changed].into_iter();
            let mut stopped = stopped.filter(|decision| decision.fallback_reason == Some(Reason::RateLimited));
            let row = stopped.find_map(|it| self.finder.by_limit(single, found.at, it.policy_id.as_ref()?));
            (row, &mut self.report.through_limits)
        };
        match row {
            Some(row) => &mut self.report.rows[row],
            None => otherwise,
        }
    }
}
