//! Whether OPA is in use. Until it is, reviewers are told nothing about it.

use serde::{Deserialize, Serialize};
use wire::Result;

use crate::store::settings::{self, Setting};
use crate::store::{Db, Store};

/// An agent need not report its status, so fetching the bundle counts too.
#[derive(Serialize, Deserialize)]
struct Contact {
    bundle_fetched: bool,
}

impl Setting for Contact {
    const NAME: &str = "fleet_contact";

    fn initial() -> Self {
        Self { bundle_fetched: false }
    }
}

pub async fn note_bundle_fetched(store: &Store) -> Result<()> {
    Ok(settings::set(&mut *store.write_alone().await?, &Contact { bundle_fetched: true }).await?)
}

pub async fn has_fleet(db: &mut Db) -> Result<bool> {
    let Contact { bundle_fetched } = settings::get(db).await?;
    Ok(bundle_fetched || sql!("SELECT id FROM opa_agents LIMIT 1").exists(db).await?)
}
