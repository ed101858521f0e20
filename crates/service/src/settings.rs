//! Values of which a store has one: the settings, the advisory pack and the field catalog.

use std::ops::RangeInclusive;

use analysis::Advisories;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wire::{ApiError, Event, Result, Role, Settings};

use crate::access::Write;
use crate::store::{Db, Json};
use crate::{Caller, Service, ensure};

const MOST_APPROVALS: usize = 20;
/// A prompt may wait a day, and leaves the store with its decision.
const RETENTION_DAYS: RangeInclusive<u32> = 2..=36_500;

pub trait Setting: Serialize + DeserializeOwned {
    const NAME: &str;

    /// Its value in a new store.
    fn initial() -> Self;
}

pub async fn get<T: Setting>(db: &mut Db) -> Result<T> {
    Ok(sql!("SELECT value FROM settings WHERE name = $1", T::NAME).first(db).await?.unwrap_or_else(T::initial))
}

pub async fn put<T: Setting>(mut write: Write, value: &T, event: Event, detail: &str) -> Result<()> {
    let statement = "INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2";
    sql!(statement, T::NAME, Json(value)).run(&mut write).await?;
    write.record(event, detail).await?;
    write.commit().await
}

impl Setting for Settings {
    const NAME: &str = "settings";

    fn initial() -> Self {
        Self::default()
    }
}

impl Setting for Advisories {
    const NAME: &str = "advisories";

    fn initial() -> Self {
        Self::built_in()
    }
}

impl Service {
    pub async fn get_settings(&self, caller: &Caller) -> Result<Settings> {
        caller.require_person()?;
        get(&mut *self.store.read().await?).await
    }

    pub async fn save_settings(&self, caller: &Caller, settings: Settings) -> Result<()> {
        let actor = caller.require(Role::Admin)?;
        ensure((1..=MOST_APPROVALS).contains(&settings.approvals_needed), || {
            ApiError::invalid(format!("A change can need from 1 to {MOST_APPROVALS} approvals."))
        })?;
        ensure(settings.retention_days.is_none_or(|days| RETENTION_DAYS.contains(&days)), || {
            let (least, most) = RETENTION_DAYS.into_inner();
            ApiError::invalid(format!("Decisions can be kept for {least} to {most} days, or for ever."))
        })?;
        let kept = settings.retention_days.map_or("ever".into(), |days| format!("{days} days"));
        let detail = format!("Approvals needed: {}. Decisions are kept for {kept}", settings.approvals_needed);
        put(self.write(actor).await?, &settings, Event::SettingsSaved, &detail).await
    }

    pub async fn get_advisories(&self, caller: &Caller) -> Result<Advisories> {
        caller.require_person()?;
        get(&mut *self.store.read().await?).await
    }

    pub async fn save_advisories(&self, caller: &Caller, advisories: Advisories) -> Result<()> {
        let actor = caller.require(Role::Reviewer)?;
        advisories.validate().map_err(ApiError::invalid)?;
        let on = advisories.entries.iter().filter(|entry| entry.enabled);
        let detail = format!("Switched on: {}", on.map(|entry| entry.id.as_str()).collect::<Vec<_>>().join(", "));
        put(self.write(actor).await?, &advisories, Event::AdvisoriesSaved, &detail).await
    }
}
