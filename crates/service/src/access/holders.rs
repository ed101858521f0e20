//! Who holds a token. Requests that arrive together with one token share one query, as decisions share a commit.
//!
//! Nothing is cached. Each request is answered by a query that began after it arrived, so a token that any node has
//! revoked is refused from the next request on.

use std::collections::HashMap;

use futures::future::join_all;
use tokio::sync::{mpsc, oneshot};
use wire::{Account, Result};

use super::hash;
use crate::fault;
use crate::store::Store;

/// The most requests in one round of queries.
const ROUND: usize = 1024;

type Reply = oneshot::Sender<Result<Option<Account>>>;

pub struct Holders(mpsc::Sender<(String, Reply)>);

impl Holders {
    pub fn start(store: Store) -> Self {
        let (sender, mut receiver) = mpsc::channel(ROUND);
        tokio::spawn(async move {
            let mut arrived = Vec::new();
            while receiver.recv_many(&mut arrived, ROUND).await > 0 {
                let mut by_token = HashMap::<String, Vec<Reply>>::new();
                arrived.drain(..).for_each(|(token, reply)| by_token.entry(token).or_default().push(reply));
                let each = by_token.into_iter().map(async |(token, replies)| {
                    let holder = look_up(&store, &token).await;
                    // A caller who has gone away needs no answer.
                    replies.into_iter().for_each(|reply| _ = reply.send(holder.clone()));
                });
                join_all(each).await;
            }
        });
        Self(sender)
    }

    pub async fn of(&self, token: &str) -> Result<Option<Account>> {
        let (reply, holder) = oneshot::channel();
        self.0.send((token.into(), reply)).await.map_err(|_| fault("tokens are no longer looked up"))?;
        holder.await.map_err(fault)?
    }
}

async fn look_up(store: &Store, token: &str) -> Result<Option<Account>> {
    let query = sql!(
        "SELECT accounts.* FROM tokens JOIN accounts ON accounts.id = tokens.account_id
         WHERE secret_hash = $1 AND revoked = 0 AND disabled = 0",
        hash(token),
    );
    query.first(&mut *store.read_to_decide().await?).await
}
