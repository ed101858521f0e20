//! What the service does unasked.

use std::time::Duration;

use wire::{Result, Revision};

use crate::Service;

const PAUSE: Duration = Duration::from_millis(500);

impl Service {
    pub(crate) async fn keep_up(self) {
        let mut reviewed = Revision(0);
        while !self.store.is_closed() {
            // A failure has been logged, and the next round tries again.
            reviewed = self.follow_store(reviewed).await.unwrap_or(reviewed);
            tokio::time::sleep(PAUSE).await;
        }
    }

    /// Answers with the revision against which the approvals have now been checked.
    async fn follow_store(&self, reviewed: Revision) -> Result<Revision> {
        drop(self.catch_up().await?);
        let revision = self.live().revision;
        if revision != reviewed {
            self.recheck_approvals().await?;
        }
        Ok(revision)
    }
}
