//! Sending the timeouts that fall due. They are kept in the store, so none is lost while no server runs.

use std::time::Duration;

use jiff::Timestamp;
use wire::{InstanceId, Result};

use crate::Service;

const PAUSE: Duration = Duration::from_millis(250);
const BATCH: u32 = 500;

impl Service {
    pub(crate) async fn keep_time(self) {
        while !self.store.is_closed() {
            // A failure has been logged, and the next round tries again.
            if self.send_due_timeouts().await != Ok(BATCH) {
                tokio::time::sleep(PAUSE).await;
            }
        }
    }

    /// Answers with how many instances it settled.
    async fn send_due_timeouts(&self) -> Result<u32> {
        let due = sql!("SELECT id FROM instances WHERE due_at <= $1 ORDER BY due_at LIMIT $2", Timestamp::now(), BATCH);
        let due: Vec<InstanceId> = due.all(&mut *self.store.read().await?).await?;
        let mut settled = 0;
        for id in due {
            settled += u32::from(self.instance(&id).await.is_ok());
        }
        Ok(settled)
    }
}
