//! Evaluating each change in review beside live traffic.
//!
//! It works from the queue of decisions to be counted. So it is off the path of the answer, takes in what other nodes
//! and a fleet decide, and misses none and repeats none across restarts.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use model::json::Size;
use model::{Key, Request};
use serde::Deserialize;
use wire::{ChangeId, DecisionId, Disagreements, Result, Revision, Shadow};

use super::replay::{Replayed, add_disagreement, add_disagreements, replay};
use crate::contents;
use crate::deciding::Counters;
use crate::error::fault;
use crate::live::{DocumentSet, LiveCache};
use crate::log::QueuedDecision;
use crate::store::{Db, Json, MAX_IN_LIST, Query, Store};
use crate::versions::parse_document;
use crate::workers::blocking;

/// The newest disagreements that are kept for each change.
const KEPT: usize = 50;
/// What the documents that are shadowed may take together once parsed. Compiled, they take about three times that.
const MEMORY_BYTES: usize = 192 << 20;
/// What even a small change is taken to need, for its own index over the live set.
const LEAST_BYTES: usize = 1 << 20;

/// A change as it was sent for review.
#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
struct InReview {
    id: ChangeId,
    key: Key,
    sent_at: Timestamp,
}

/// What is kept from one round to the next, so that each change is compiled only once.
#[derive(Default)]
pub struct ShadowCache {
    /// The memory that each change in review needs.
    bytes: HashMap<InReview, usize>,
    /// The live set with each change in it that there is memory for. `None` for one that no longer compiles.
    sets: HashMap<(InReview, Revision), Option<Arc<DocumentSet>>>,
}

/// What one round adds to a change's report, and to the counts that its rate limits and the live ones would have.
struct Addition {
    id: ChangeId,
    /// `None` if there is no memory for it.
    set: Option<Arc<DocumentSet>>,
    report: Shadow,
    counters: [Counters; 2],
}

/// The results of one round, ready to be stored.
pub struct ShadowRound(Vec<Addition>);

pub struct ShadowEvaluator {
    store: Store,
    live: Arc<LiveCache>,
}

impl ShadowEvaluator {
    pub(crate) fn new(store: Store, live: Arc<LiveCache>) -> Self {
        Self { store, live }
    }

    pub(crate) async fn evaluate(
        &self,
        shadows: &mut ShadowCache,
        mut decisions: Vec<QueuedDecision>,
    ) -> Result<ShadowRound> {
        let live = self.live.current();
        let mut additions = self.shadow_sets(shadows, &live).await?;
        for Addition { report, .. } in additions.iter_mut().filter(|addition| addition.set.is_none()) {
            report.skipped = decisions.iter().filter(|decision| report.since <= decision.at).count();
        }
        let sets = Vec::from_iter(additions.iter().filter_map(|it| Some((it.report.since, it.set.clone()?))));
        decisions.retain(|decision| sets.iter().any(|(since, _)| *since <= decision.at));
        // Rate limits count the oldest first.
        decisions.sort_by_key(|decision| decision.at);
        while !decisions.is_empty() {
            let part = Vec::from_iter(decisions.drain(..decisions.len().min(MAX_IN_LIST)));
            let requests = self.requests_of(&part).await?;
            let live = live.clone();
            let sets = sets.clone();
            let replayed = blocking(move || replay_all(&live, &sets, &part, &requests)).await?;
            let db = &mut *self.store.read().await?;
            for (addition, replayed) in additions.iter_mut().filter(|it| it.set.is_some()).zip(replayed) {
                addition.add_replayed(db, replayed).await?;
            }
        }
        additions.retain(|Addition { report, .. }| report.evaluated + report.skipped > 0);
        Ok(ShadowRound(additions))
    }

    /// An empty addition for each change in review that is up to date. Each is compiled once for each revision, the
    /// smallest first and for as long as there is memory.
    async fn shadow_sets(&self, shadows: &mut ShadowCache, live: &Arc<DocumentSet>) -> Result<Vec<Addition>> {
        let in_review = sql!(
            "SELECT id, key, sent_at FROM changes c WHERE status = 'in_review' AND kind <> 'machine'
                AND COALESCE(base_version, 0) = (SELECT COALESCE(MAX(number), 0) FROM versions WHERE key = c.key)
             ORDER BY id"
        );
        let mut in_review: Vec<InReview> = in_review.all(&mut *self.store.read().await?).await?;
        shadows.bytes.retain(|sent, _| in_review.contains(sent));
        for sent in &in_review {
            if !shadows.bytes.contains_key(sent) {
                let text = self.document_of(sent).await?.unwrap_or_default();
                let bytes = blocking(move || Ok(Size::of(text.as_bytes()).memory())).await?;
                shadows.bytes.insert(sent.clone(), bytes.clamp(LEAST_BYTES, MEMORY_BYTES));
            }
        }
        in_review.sort_by_key(|sent| shadows.bytes[sent]);
        let mut bytes = 0;
        let fits = |sent: &&InReview| {
            bytes += shadows.bytes[*sent];
            bytes <= MEMORY_BYTES
        };
        let (fitting, others) = in_review.split_at(in_review.iter().take_while(fits).count());

        shadows.sets.retain(|(sent, revision), _| *revision == live.revision && fitting.contains(sent));
        let mut additions = Vec::from_iter(others.iter().map(|sent| Addition::new(sent, None)));
        for sent in fitting {
            let place = (sent.clone(), live.revision);
            if !shadows.sets.contains_key(&place) {
                let text = self.document_of(sent).await?;
                let key = sent.key.clone();
                let base = live.clone();
                let set = blocking(move || base.with_updates(base.revision, vec![(key, parse_document(text)?)])).await;
                shadows.sets.insert(place.clone(), set.ok().map(Arc::new));
            }
            additions.extend(shadows.sets[&place].clone().map(|set| Addition::new(sent, Some(set))));
        }
        Ok(additions)
    }

    async fn document_of(&self, sent: &InReview) -> Result<Option<String>> {
        let db = &mut *self.store.read().await?;
        let content = sql!("SELECT document FROM changes WHERE id = $1", sent.id).one(db).await?;
        contents::load_optional(db, content).await
    }

    async fn requests_of(&self, decisions: &[QueuedDecision]) -> Result<HashMap<DecisionId, Logged>> {
        let ids = Vec::from_iter(decisions.iter().map(|counted| &counted.id));
        let query = Query::among("SELECT id, request, withheld FROM decisions WHERE id IN", &ids);
        let rows: Vec<Logged> = query.all(&mut *self.store.read().await?).await?;
        Ok(rows.into_iter().map(|row| (row.id.clone(), row)).collect())
    }
}

#[derive(Deserialize)]
struct Logged {
    id: DecisionId,
    request: String,
    withheld: Option<Vec<String>>,
}

/// For each of `sets`, the decisions since its time. Both sides are replayed, since the logged answer may be a canary's
/// or an older revision's, and its rate limits had counted since before.
fn replay_all(
    live: &DocumentSet,
    sets: &[(Timestamp, Arc<DocumentSet>)],
    decisions: &[QueuedDecision],
    requests: &HashMap<DecisionId, Logged>,
) -> Result<Vec<Vec<Replayed>>> {
    let mut all = Vec::from_iter(sets.iter().map(|_| Vec::new()));
    for QueuedDecision { id, at, answer, .. } in decisions {
        let Some(Logged { request, withheld, .. }) = requests.get(id) else { continue };
        let can_replay =
            |set: &DocumentSet| withheld.as_ref().is_none_or(|it| !live.reads_any(it) && !set.reads_any(it));
        let request: Request = serde_json::from_str(request).map_err(fault)?;
        let before = replay(live, &request, *at, Some(answer));
        for ((_, set), replayed) in sets.iter().zip(&mut all).filter(|((since, set), _)| since <= at && can_replay(set))
        {
            let sides = [before.clone(), replay(set, &request, *at, Some(answer))];
            replayed.push(Replayed { id: id.clone(), at: *at, sides });
        }
    }
    Ok(all)
}

impl Addition {
    fn new(InReview { id, sent_at, .. }: &InReview, set: Option<Arc<DocumentSet>>) -> Self {
        let counters = [0, 1].map(|side| Counters::with_prefix(format!("shadow {id} {sent_at} {side} ")));
        Self { id: *id, set, report: blank(*sent_at), counters }
    }

    async fn add_replayed(&mut self, db: &mut Db, replayed: Vec<Replayed>) -> Result<()> {
        for (side, counters) in self.counters.iter_mut().enumerate() {
            let charges = Vec::from_iter(replayed.iter().flat_map(|it| it.sides[side].charges()));
            counters.load(db, charges).await?;
        }
        self.report.evaluated += replayed.len();
        for found in replayed.iter().filter_map(|it| it.settle(&mut self.counters).1) {
            add_disagreement(&mut self.report.disagreements, found, KEPT);
        }
        Ok(())
    }
}

fn blank(since: Timestamp) -> Shadow {
    Shadow { since, evaluated: 0, skipped: 0, disagreements: Disagreements::default() }
}

/// A report from an earlier time in review was about other content, and does not count.
pub async fn stored_shadow(db: &mut Db, id: ChangeId, since: Timestamp) -> Result<Shadow> {
    let report: Option<Shadow> = sql!("SELECT report FROM shadows WHERE change_id = $1", id).first(db).await?;
    Ok(report.filter(|report| report.since == since).unwrap_or(blank(since)))
}

impl ShadowRound {
    pub async fn store(self, db: &mut Db) -> Result<()> {
        for Addition { id, report: more, counters, .. } in self.0 {
            let mut report = stored_shadow(db, id, more.since).await?;
            report.evaluated += more.evaluated;
            report.skipped += more.skipped;
            add_disagreements(&mut report.disagreements, more.disagreements, KEPT);
            for side in counters {
                side.save(db).await?;
            }
            let put = "INSERT INTO shadows (change_id, report) VALUES ($1, $2)
                       ON CONFLICT (change_id) DO UPDATE SET report = $2";
            sql!(put, id, Json(report)).run(db).await?;
        }
        Ok(())
    }
}
