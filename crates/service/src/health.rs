//! Whether this node is fit to decide.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::watch;
use tokio::time::timeout;
use wire::{ApiError, Result};

use crate::store::PATIENCE;
use crate::{Service, ensure, fault};

/// No decision is made on a revision that was replaced longer ago than this.
const FRESH: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Health {
    standing: watch::Sender<Standing>,
    log_fails: AtomicBool,
    stopping: watch::Sender<bool>,
}

#[derive(Clone, Copy, Default)]
struct Standing {
    /// The live set has all that was published before this.
    confirmed: Option<Instant>,
    /// The last attempt to follow the store failed.
    lost: bool,
}

impl Standing {
    fn is_fresh(&self) -> bool {
        self.confirmed.is_some_and(|confirmed| confirmed.elapsed() < FRESH)
    }
}

impl Health {
    pub fn set_log_fails(&self, fails: bool) {
        self.log_fails.store(fails, Ordering::Relaxed);
    }
}

impl Service {
    /// Takes in what other nodes have published, and notes how that went.
    pub(crate) async fn confirm(&self) -> Result<()> {
        let (asked, followed) = (Instant::now(), self.follow().await);
        self.health.standing.send_modify(|standing| match followed {
            Ok(()) => *standing = Standing { confirmed: Some(asked), lost: false },
            Err(_) => standing.lost = true,
        });
        followed
    }

    /// Call it before taking the live set for a decision. A node that is behind waits, and one that is lost refuses.
    pub(crate) async fn ensure_fresh(&self) -> Result<()> {
        if self.health.standing.borrow().is_fresh() {
            return Ok(());
        }
        let (asked, mut standing) = (Instant::now(), self.health.standing.subscribe());
        // On a slow node every confirmation may be old when it comes. One that began after this request did is enough.
        let will_do = |standing: &Standing| standing.is_fresh() || standing.confirmed >= Some(asked);
        let settled = timeout(PATIENCE, standing.wait_for(|standing| standing.lost || will_do(standing))).await;
        let settled = *settled.map_err(|_| fault("this node is too far behind the store"))?.map_err(fault)?;
        ensure(will_do(&settled), || ApiError::Unavailable)
    }

    /// A node that is not ready is sent no decisions, so it would never find out by those that it can log again.
    pub(crate) async fn probe_log(&self) -> Result<()> {
        if self.health.log_fails.load(Ordering::Relaxed) {
            sql!("UPDATE write_lock SET turns = turns + 1").run(&mut *self.store.write_alone().await?).await?;
            self.health.set_log_fails(false);
        }
        Ok(())
    }

    /// Fails with the reason for which this node should be sent no requests now.
    pub fn readiness(&self) -> Result<(), &'static str> {
        let standing = *self.health.standing.borrow();
        let is_following = standing.confirmed.is_some_and(|confirmed| !standing.lost && confirmed.elapsed() < PATIENCE);
        if self.is_stopping() {
            Err("The server is stopping.")
        } else if !standing.is_fresh() && !is_following {
            Err("The server cannot read the live set from its store.")
        } else if self.health.log_fails.load(Ordering::Relaxed) {
            Err("The server cannot write to its decision log.")
        } else {
            Ok(())
        }
    }

    /// Long polls answer at once from now on.
    pub fn begin_stopping(&self) {
        self.health.stopping.send_replace(true);
    }

    pub(crate) fn is_stopping(&self) -> bool {
        *self.health.stopping.borrow()
    }

    /// Comes when the server is told to stop.
    pub(crate) async fn stopping(&self) {
        // The sender lives as long as `self` does.
        let _ = self.health.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }
}
