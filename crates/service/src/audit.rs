//! The audit trail. An entry commits together with what it records.

use model::Key;
use wire::{AuditEntry, ChangeId, Event, Page, Result};

use crate::access::Write;
use crate::seals::Chain;
use crate::store::{Db, PAGE_ITEMS, page};
use crate::{Caller, Service};

impl Write {
    pub async fn record(&mut self, event: Event, detail: &str) -> Result<()> {
        self.record_on(None, None, event, detail).await
    }

    pub async fn record_on(
        &mut self,
        key: Option<&Key>,
        change: Option<ChangeId>,
        event: Event,
        detail: &str,
    ) -> Result<()> {
        // The id of an entry that somebody removed is not used again.
        let insert = sql!(
            "INSERT INTO audit (id, at, actor, event, key, change_id, detail)
             VALUES ((SELECT COALESCE(MAX(id), 0) + 1 FROM (
                SELECT MAX(id) AS id FROM audit UNION ALL SELECT last FROM chains WHERE chain = 'audit') AS taken),
                $1, $2, $3, $4, $5, $6)
             RETURNING id",
            self.now,
            self.actor,
            event,
            key,
            change,
            detail,
        );
        let id = insert.one(self).await?;
        self.seal(Chain::Audit, id).await
    }
}

impl Service {
    pub async fn list_audit(&self, caller: &Caller, before: Option<i64>) -> Result<Page<AuditEntry, i64>> {
        caller.require_person()?;
        let statement = "SELECT *, change_id AS change FROM audit WHERE id < $1 ORDER BY id DESC LIMIT $2 + 1";
        let entries =
            sql!(statement, before.unwrap_or(i64::MAX), PAGE_ITEMS).all(&mut *self.store.read().await?).await?;
        Ok(page(entries, |entry: &AuditEntry| entry.id))
    }
}

pub async fn of_change(db: &mut Db, id: ChangeId) -> Result<Vec<AuditEntry>> {
    sql!("SELECT *, change_id AS change FROM audit WHERE change_id = $1 ORDER BY id", id).all(db).await
}
