//! Evaluating each change in review beside live traffic.
//!
//! It works from the queue of decisions to be counted. So it is off the path of the answer, takes in what other nodes
//! and a fleet decide, and misses none and repeats none across restarts.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use model::{Decision, Key, Request};
use serde::Deserialize;
use sqlx::AssertSqlSafe;
use wire::{ApiError, ChangeId, DecisionId, Disagreement, Disagreements, Result, Revision, Shadow};

use super::{differing_action, replay};
use crate::decisions::Counted;
use crate::documents::parse;
use crate::live::Live;
use crate::store::{Db, Json, Query};
use crate::work::blocking;
use crate::{Caller, Service, fault};

/// The newest disagreements that are kept for each change.
const KEPT: usize = 50;
const READ_AT_A_TIME: usize = 128;

/// A change as it was sent for review.
#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
struct Sent {
    id: ChangeId,
    key: Key,
    sent_at: Timestamp,
}

/// The live set with each change in it. `None` for one that no longer compiles.
#[derive(Default)]
pub struct Shadows(HashMap<(Sent, Revision), Option<Arc<Live>>>);

/// What is to be added to each change's report.
pub struct Shadowed(Vec<(ChangeId, Shadow)>);

impl Service {
    pub async fn get_shadow(&self, caller: &Caller, id: ChangeId) -> Result<Shadow> {
        let (change, _, mask) = self.on_trial(caller, id).await?;
        let since = change.sent_at.filter(|_| change.status.is_in_review());
        let since = since.ok_or_else(|| ApiError::conflict("A change is shadowed while it is in review."))?;
        self.count_for_reader().await;
        let mut shadow = stored(&mut *self.store.read().await?, id, since).await?;
        self.show(&mut shadow.disagreements, &mask).await?;
        Ok(shadow)
    }

    pub(crate) async fn shadow(&self, shadows: &mut Shadows, mut decisions: Vec<Counted>) -> Result<Shadowed> {
        let live = self.live();
        let sets = self.shadow_sets(shadows, &live).await?;
        let mut found: Vec<_> = sets.iter().map(|(sent, _)| (sent.id, blank(sent.sent_at))).collect();
        decisions.retain(|decision| sets.iter().any(|(sent, _)| sent.sent_at <= decision.at));
        while !decisions.is_empty() {
            let part = decisions.split_off(decisions.len().saturating_sub(READ_AT_A_TIME));
            let requests = self.requests_of(&part).await?;
            let (live, sets) = (live.clone(), sets.clone());
            found = blocking(move || {
                for decision in &part {
                    let Some(request) = requests.get(&decision.id) else { continue };
                    let sets = sets.iter().map(|(_, set)| &**set).zip(found.iter_mut().map(|(_, shadow)| shadow));
                    compare(&live, sets, decision, &serde_json::from_str(request).map_err(fault)?);
                }
                Ok(found)
            })
            .await?;
        }
        found.retain(|(_, shadow)| shadow.evaluated > 0);
        Ok(Shadowed(found))
    }

    /// Those of the changes in review that are up to date. Each is compiled once for each revision.
    async fn shadow_sets(&self, shadows: &mut Shadows, live: &Arc<Live>) -> Result<Vec<(Sent, Arc<Live>)>> {
        let in_review = sql!(
            "SELECT id, key, sent_at FROM changes c WHERE status = 'in_review' AND kind <> 'machine'
                AND COALESCE(base_version, 0) = (SELECT COALESCE(MAX(number), 0) FROM versions WHERE key = c.key)"
        );
        let in_review: Vec<Sent> = in_review.all(&mut *self.store.read().await?).await?;
        shadows.0.retain(|(sent, revision), _| *revision == live.revision && in_review.contains(sent));
        for sent in in_review {
            if !shadows.0.contains_key(&(sent.clone(), live.revision)) {
                let text = sql!("SELECT document FROM changes WHERE id = $1", sent.id);
                let (text, key, base) =
                    (text.one(&mut *self.store.read().await?).await?, sent.key.clone(), live.clone());
                let set = blocking(move || base.next(base.revision, vec![(key, parse(text)?)])).await;
                shadows.0.insert((sent, live.revision), set.ok().map(Arc::new));
            }
        }
        Ok(shadows.0.iter().filter_map(|((sent, _), set)| Some((sent.clone(), set.clone()?))).collect())
    }

    async fn requests_of(&self, decisions: &[Counted]) -> Result<HashMap<DecisionId, String>> {
        #[derive(Deserialize)]
        struct Row {
            id: DecisionId,
            request: String,
        }
        // Ids are repeated to fill the list, so that there is one statement to prepare.
        let places = Vec::from_iter((1..=READ_AT_A_TIME).map(|place| format!("${place}"))).join(", ");
        let query = Query::new(AssertSqlSafe(format!("SELECT id, request FROM decisions WHERE id IN ({places})")));
        let query = decisions.iter().cycle().take(READ_AT_A_TIME).fold(query, |query, counted| query.bind(&counted.id));
        let rows = query.all(&mut *self.store.read().await?).await?;
        Ok(rows.into_iter().map(|Row { id, request }| (id, request)).collect())
    }
}

/// Both sides are replayed, since the logged answer may be a rate limit's, a canary's or an older revision's.
fn compare<'a>(
    live: &Live,
    sets: impl Iterator<Item = (&'a Live, &'a mut Shadow)>,
    Counted { id, at, answer, .. }: &Counted,
    request: &Request,
) {
    let differ = |[from, to]: [&Decision; 2]| (from.decision, &from.outputs) != (to.decision, &to.outputs);
    let before = replay(live, request, *at, Some(answer));
    for (set, shadow) in sets.filter(|(_, shadow)| shadow.since <= *at) {
        shadow.evaluated += 1;
        if let Some((action, decisions)) = differing_action([&before, &replay(set, request, *at, Some(answer))], differ)
        {
            let [live, changed] = decisions.map(Clone::clone);
            let samples = vec![Disagreement { id: id.clone(), at: *at, action, live, changed, request: None }];
            add(&mut shadow.disagreements, Disagreements { count: 1, samples });
        }
    }
}

fn add(to: &mut Disagreements, more: Disagreements) {
    to.count += more.count;
    to.samples.extend(more.samples);
    to.samples.sort_by_key(|sample| Reverse(sample.at));
    to.samples.truncate(KEPT);
}

fn blank(since: Timestamp) -> Shadow {
    Shadow { since, evaluated: 0, disagreements: Disagreements::default() }
}

/// A report from an earlier time in review was about other content, and does not count.
async fn stored(db: &mut Db, id: ChangeId, since: Timestamp) -> Result<Shadow> {
    let report: Option<Shadow> = sql!("SELECT report FROM shadows WHERE change_id = $1", id).first(db).await?;
    Ok(report.filter(|report| report.since == since).unwrap_or(blank(since)))
}

impl Shadowed {
    pub async fn store(self, db: &mut Db) -> Result<()> {
        for (id, more) in self.0 {
            let mut report = stored(db, id, more.since).await?;
            report.evaluated += more.evaluated;
            add(&mut report.disagreements, more.disagreements);
            let put = "INSERT INTO shadows (change_id, report) VALUES ($1, $2)
                       ON CONFLICT (change_id) DO UPDATE SET report = $2";
            sql!(put, id, Json(report)).run(db).await?;
        }
        Ok(())
    }
}
