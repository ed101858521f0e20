//! The calls that OPA agents make, and the page that lists them.

use std::sync::Arc;
use std::time::Duration;

use model::Document;
use tokio::sync::OnceCell;
use tokio::time::{Instant, sleep_until};
use wire::{Fleet, FleetDifferences, Result, Role};

use super::agents::{note_agent, opa_agents, record_status};
use super::bundle::{Bundle, BundleCache, bundle_revision};
use super::contact::note_bundle_fetched;
use super::differences::fleet_differences;
use super::inference::BundleSets;
use super::logs::{Upload, completed, read_upload};
use crate::caller::Caller;
use crate::crypto::KeyPair;
use crate::live::{LiveCache, PastSets};
use crate::log::DecisionLog;
use crate::shutdown::Shutdown;
use crate::store::Store;
use crate::workers::blocking;

pub struct OpaFleet {
    store: Store,
    key: Arc<KeyPair>,
    live: Arc<LiveCache>,
    past: Arc<PastSets>,
    log: Arc<DecisionLog>,
    shutdown: Shutdown,
    bundles: BundleCache,
    first_fetch: OnceCell<()>,
}

impl OpaFleet {
    pub(crate) fn new(
        store: Store,
        key: Arc<KeyPair>,
        live: Arc<LiveCache>,
        past: Arc<PastSets>,
        log: Arc<DecisionLog>,
        shutdown: Shutdown,
    ) -> Self {
        let bundles = BundleCache::new(live.clone(), key.clone());
        Self { bundles, first_fetch: OnceCell::new(), store, key, live, past, log, shutdown }
    }

    pub async fn get_fleet(&self, caller: &Caller) -> Result<Fleet> {
        caller.require(Role::Admin)?;
        let live = self.live.current();
        let revision = bundle_revision(&live);
        let of = |document: &Document| {
            let key = document.key().clone();
            let kind = document.kind();
            let name = document.name().into();
            let sentences = fleet_differences(document);
            (!sentences.is_empty()).then_some(FleetDifferences { key, kind, name, sentences })
        };
        let key = self.key.public_pem().trim().replace('\n', "\n      ");
        Ok(Fleet {
            agents: opa_agents(&self.store, &revision).await?,
            differences: live.documents().filter_map(of).collect(),
            configuration: include_str!("opa.yaml").replace("{key}", &key),
            revision,
        })
    }

    /// The public key that verifies the bundle.
    pub fn bundle_key(&self, caller: &Caller) -> Result<String> {
        caller.require(Role::Agent).map(|_| self.key.public_pem())
    }

    /// The bundle. While that is the one which the agent `has`, it waits up to `max_wait` for another.
    pub async fn await_bundle(
        &self,
        caller: &Caller,
        has: impl Fn(&str) -> bool,
        max_wait: Duration,
    ) -> Result<Arc<Bundle>> {
        caller.require(Role::Agent)?;
        // The bundle is served even if that cannot be stored, and the next call tries again.
        let _ = self.first_fetch.get_or_try_init(|| note_bundle_fetched(&self.store)).await;
        let deadline = Instant::now() + max_wait;
        if !has(&self.bundles.current().await?.tag) {
            // The agent may come from a node that is ahead of this one, and must not be sent back in time.
            self.live.refresh().await?;
        }
        loop {
            let replaced = self.live.replaced();
            let bundle = self.bundles.current().await?;
            if !has(&bundle.tag) {
                return Ok(bundle);
            }
            tokio::select! {
                () = replaced => {}
                () = sleep_until(deadline) => return Ok(bundle),
                () = self.shutdown.wait() => return Ok(bundle),
            }
        }
    }

    pub async fn take_status(&self, caller: &Caller, body: &[u8]) -> Result<()> {
        record_status(&self.store, &caller.require(Role::Agent)?.name, body).await
    }

    pub async fn take_logs(&self, caller: &Caller, body: Vec<u8>) -> Result<()> {
        let account = &caller.require(Role::Agent)?.name;
        let agent = account.clone();
        let Upload { mut entries, partial, mut skipped, sender } = blocking(move || read_upload(&body, &agent)).await?;
        for ((revision, canary), partial) in partial {
            let sets = BundleSets::of_bundle(&self.past, &self.live, revision, canary).await?;
            let count = partial.len();
            let complete = move |(entry, part)| completed(entry, &part, sets.as_ref());
            let completed = blocking(move || Ok(Vec::from_iter(partial.into_iter().filter_map(complete)))).await?;
            skipped += (count - completed.len()) as u32;
            entries.extend(completed);
        }
        self.log.import(&entries).await?;
        match sender.filter(|_| skipped > 0) {
            Some(id) => note_agent(&self.store, account, &id, None, skipped).await,
            None => Ok(()),
        }
    }
}
