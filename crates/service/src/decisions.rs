//! Deciding, and the decision log. No decision is answered before it is committed.

use jiff::Timestamp;
use model::request::{self, RequestError};
use model::{Answer, Clock, Request};
use serde::Deserialize;
use sqlx::AssertSqlSafe;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use uuid::Uuid;
use wire::{ApiError, DecideOptions, Decided, DecisionId, LoggedDecision, NamedInstance, Page, Result, Revision, Role};

use crate::store::{Json, PAGE_ITEMS, PATIENCE, Query, Store, page};
use crate::{Caller, Service, fault, guard, metrics};

/// The most decisions that share one commit. Each size is a prepared statement, and a connection keeps 100 of those.
const GROUP: usize = 64;
/// The most that wait for their commit. Any more are refused.
const BACKLOG: usize = 4096;

impl Service {
    /// `body` is the request as it was sent, and the log keeps it so.
    pub async fn decide(&self, caller: &Caller, body: Vec<u8>, options: DecideOptions) -> Result<Decided> {
        let agent = caller.require(Role::Agent)?.name.clone();
        let request = request::parse(&body).map_err(|error| match error {
            RequestError::TooLarge => ApiError::TooLarge { message: error.to_string() },
            _ => ApiError::malformed(error),
        })?;
        guard::check(&options)?;
        self.ensure_fresh().await?;
        let (live, now) = (self.live(), Timestamp::now());
        let answer = |request: &Request| live.engine.answer(request, Clock::Fixed(now));
        let (answer, instance) = match options.instance.clone() {
            Some(id) => self.answer_for(id, &request, answer).await.map(|(answer, named)| (answer, Some(named)))?,
            None => (answer(&request), None),
        };
        let decided = Decided {
            answer: self.apply_limits(live.policies(), &request, answer).await?,
            instance,
            decision_id: DecisionId(Uuid::now_v7().to_string()),
            revision: live.revision,
            prompt_id: None,
            execution_token: None,
        };
        let sent = String::from_utf8(body).map_err(ApiError::malformed)?;
        let logged = self.log.commit(Entry { decided, now, agent, request: sent }).await;
        self.health.set_log_fails(matches!(logged, Err(ApiError::Unavailable)));
        let logged = logged.inspect(|logged| metrics::count_decision(logged.answer.decision.decision))?;
        self.follow_up(caller, live.policies(), &request, logged, &options).await
    }

    pub async fn get_decision(&self, caller: &Caller, id: DecisionId) -> Result<LoggedDecision> {
        caller.require_person()?;
        let row = sql!("SELECT * FROM decisions WHERE id = $1", id).first(&mut *self.store.read().await?).await?;
        row.map(Row::into_logged).ok_or_else(|| ApiError::not_found(format_args!("decision {id}")))
    }

    pub async fn list_decisions(
        &self,
        caller: &Caller,
        before: Option<DecisionId>,
    ) -> Result<Page<LoggedDecision, DecisionId>> {
        caller.require_person()?;
        let before = before.unwrap_or_else(|| DecisionId(Uuid::max().to_string()));
        let query = sql!("SELECT * FROM decisions WHERE id < $1 ORDER BY id DESC LIMIT $2 + 1", before, PAGE_ITEMS);
        let rows = query.all(&mut *self.store.read().await?).await?;
        Ok(page(rows.into_iter().map(Row::into_logged).collect(), |logged| logged.decision_id.clone()))
    }
}

#[derive(Deserialize)]
struct Row {
    id: DecisionId,
    at: Timestamp,
    revision: Revision,
    agent: String,
    answer: Answer,
    request: Request,
    instance: Option<NamedInstance>,
}

impl Row {
    fn into_logged(self) -> LoggedDecision {
        let Self { id, at, revision, agent, answer, request, instance } = self;
        LoggedDecision { answer, decision_id: id, revision, now: at, agent, request, instance }
    }
}

struct Entry {
    decided: Decided,
    now: Timestamp,
    agent: String,
    request: String,
}

/// An entry, and the way back to the caller who waits for it.
type Pending = (Entry, oneshot::Sender<Result<Decided>>);

/// Commits in groups: the decisions that arrive during one commit all go into the next.
pub struct Log(mpsc::Sender<Pending>);

impl Log {
    pub fn start(store: Store) -> Self {
        let (sender, mut receiver) = mpsc::channel::<Pending>(BACKLOG);
        tokio::spawn(async move {
            let mut group = Vec::new();
            while receiver.recv_many(&mut group, GROUP).await > 0 {
                let committed = insert(&store, &group).await;
                for (entry, reply) in group.drain(..) {
                    // A caller who has gone away needs no answer.
                    let _ = reply.send(committed.clone().map(|()| entry.decided));
                }
            }
        });
        Self(sender)
    }

    pub fn backlog(&self) -> usize {
        BACKLOG - self.0.capacity()
    }

    async fn commit(&self, entry: Entry) -> Result<Decided> {
        let (reply, committed) = oneshot::channel();
        self.0.try_send((entry, reply)).map_err(|_| metrics::shed("log"))?;
        timeout(PATIENCE, committed).await.map_err(|_| fault("the decision log does not answer"))?.map_err(fault)?
    }
}

async fn insert(store: &Store, group: &[Pending]) -> Result<()> {
    const COLUMNS: [&str; 7] = ["id", "at", "revision", "agent", "answer", "request", "instance"];
    let places: Vec<_> = (1..=group.len() * COLUMNS.len()).map(|place| format!("${place}")).collect();
    let rows: Vec<_> = places.chunks(COLUMNS.len()).map(|row| row.join(", ")).collect();
    let statement = format!("INSERT INTO decisions ({}) VALUES ({})", COLUMNS.join(", "), rows.join("), ("));
    let query = group.iter().fold(Query::new(AssertSqlSafe(statement)), |query, (entry, _)| {
        let Entry { decided: Decided { answer, decision_id, revision, instance, .. }, now, agent, request } = entry;
        let query = query.bind(decision_id).bind(now).bind(revision).bind(agent).bind(&Json(answer)).bind(request);
        query.bind(&instance.as_ref().map(Json))
    });
    query.run(&mut *store.write_alone().await?).await
}
