//! Deleting decisions that are older than the settings allow, with their prompts, executions and counts.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use wire::{Result, Settings};

use super::counts::start_of;
use crate::{Service, settings};

pub const DAY: SignedDuration = SignedDuration::from_hours(24);
/// Few enough that the log's commits, which SQLite puts in the same queue, hardly wait.
const AT_A_TIME: u32 = 500;
const PAUSE: Duration = Duration::from_millis(10);

pub fn days(days: u32) -> SignedDuration {
    SignedDuration::from_secs(DAY.as_secs() * i64::from(days))
}

impl Service {
    /// Whole days go at once, so that the counts stay those of the log.
    pub(crate) async fn prune(&self, now: Timestamp) -> Result<()> {
        loop {
            // It is read each time, so that an admin who has mistyped it can save what is left.
            let Settings { retention_days, .. } = settings::get(&mut *self.store.read().await?).await?;
            let Some(kept_from) = retention_days.map(|kept| start_of(DAY, now - days(kept))) else { return Ok(()) };
            let delete = sql!(
                "DELETE FROM decisions WHERE id IN (SELECT id FROM decisions WHERE at < $1 ORDER BY at LIMIT $2)
                 RETURNING id",
                kept_from,
                AT_A_TIME,
            );
            let mut db = self.store.write_alone().await?;
            if !delete.exists(&mut db).await? {
                sql!("DELETE FROM outcomes WHERE hour < $1", kept_from).run(&mut db).await?;
                return sql!("DELETE FROM hits WHERE day < $1", kept_from).run(&mut db).await;
            }
            drop(db);
            tokio::time::sleep(PAUSE).await;
        }
    }
}
