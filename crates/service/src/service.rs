//! Building the parts, wiring them together, and starting their background tasks.

use std::ops::Deref;
use std::sync::Arc;

use Importance::{Deferrable, Essential};
use wire::Result;

use crate::audit::{AuditTrail, Writer};
use crate::auth::{Accounts, Authenticator, Passwords, TokenLookup};
use crate::crypto::KeyPair;
use crate::deciding::{Decider, Executions, InstanceRepository, Instances, Prompts, TokenKeys, run_expiry};
use crate::diffs::Diffs;
use crate::fleet::OpaFleet;
use crate::health::Health;
use crate::installation::InstallationSettings;
use crate::live::{LiveCache, PastSets};
use crate::log::{DecisionLog, Retention};
use crate::masking::{AnswerMasker, SensitiveFields};
use crate::mode::Mode;
use crate::notify::{Dispatcher, Webhooks};
use crate::publishing::{
    AdvisoryPack, Assessor, Canaries, CanaryHook, Documents, Drafts, FieldCatalog, Looks, Publisher, Reviews,
};
use crate::reporting::{Aggregator, Backtests, Decisions, Insights, ShadowEvaluator, Statistics, Trials};
use crate::seals::SealedDocuments;
use crate::sessions::Sessions;
use crate::shutdown::Shutdown;
use crate::store::Store;
use crate::supervisor::{Importance, Supervisor};
use crate::versions::Versions;
use crate::workers::WorkerPool;

/// All the parts of one node. It is cheap to clone, and has no logic of its own.
#[derive(Clone)]
pub struct Service(Arc<Parts>);

pub struct Parts {
    pub accounts: Accounts,
    pub advisories: AdvisoryPack,
    pub audit: AuditTrail,
    pub authenticator: Arc<Authenticator>,
    pub canaries: Arc<Canaries>,
    pub decider: Decider,
    pub decisions: Decisions,
    pub documents: Documents,
    pub drafts: Drafts,
    pub executions: Arc<Executions>,
    pub fields: Arc<FieldCatalog>,
    pub fleet: OpaFleet,
    pub health: Health,
    pub insights: Insights,
    pub instances: Instances,
    pub prompts: Arc<Prompts>,
    pub publisher: Arc<Publisher>,
    pub reviews: Arc<Reviews>,
    pub sensitive_fields: Arc<SensitiveFields>,
    pub sessions: Sessions,
    pub settings: InstallationSettings,
    pub statistics: Arc<Statistics>,
    pub token_keys: Arc<TokenKeys>,
    pub looks: Looks,
    pub trials: Trials,
    pub webhooks: Webhooks,
    background: Background,
}

/// The parts that callers do not use, but that have a task for [`Service::start`] to run.
struct Background {
    supervisor: Arc<Supervisor>,
    store: Store,
    live: Arc<LiveCache>,
    log: Arc<DecisionLog>,
    instances: Arc<InstanceRepository>,
    aggregator: Arc<Aggregator>,
    backtests: Arc<Backtests>,
    retention: Arc<Retention>,
    dispatcher: Arc<Dispatcher>,
}

impl Service {
    /// Enough for managing accounts. To decide and publish, call [`start`](Self::start) next. `key` is the
    /// installation's, which signs the history and the bundles.
    pub fn new(store: Store, key: Arc<KeyPair>, mode: Mode) -> Result<Self> {
        let supervisor = Arc::new(Supervisor::new(store.clone()));
        let shutdown = Shutdown::default();
        let analyses = Arc::new(WorkerPool::with_default_size());

        let sealed = Arc::new(SealedDocuments::new(store.clone(), key.clone()));
        let versions = Arc::new(Versions::new(store.clone(), sealed.clone()));
        let live = Arc::new(LiveCache::new(store.clone(), key.clone(), sealed.clone()));
        let past = Arc::new(PastSets::new(store.clone(), live.clone(), sealed.clone(), analyses.clone()));
        let hook = Arc::new(CanaryHook { live: Some(live.clone()) });
        let writer = Arc::new(Writer::new(store.clone(), key.clone(), hook));

        let passwords = Arc::new(Passwords::new());
        let tokens = Arc::new(TokenLookup::new(store.clone()));
        let authenticator = Arc::new(Authenticator::new(store.clone(), tokens.clone(), passwords.clone(), mode));
        let log = Arc::new(DecisionLog::new(store.clone()));
        let sensitive_fields = Arc::new(SensitiveFields::new(store.clone(), writer.clone(), live.clone()));

        let instances = Arc::new(InstanceRepository::new(store.clone(), sealed.clone()));
        let token_keys = Arc::new(TokenKeys::new(store.clone(), writer.clone()));
        let executions = Arc::new(Executions::new(store.clone(), live.clone(), token_keys.clone(), instances.clone()));

        let aggregator = Arc::new(Aggregator::new(store.clone(), ShadowEvaluator::new(store.clone(), live.clone())));
        let statistics = Arc::new(Statistics::new(store.clone(), live.clone(), aggregator.clone()));
        let diffs = Arc::new(Diffs::new(analyses.clone()));
        let backtests = Arc::new(Backtests::new(store.clone(), live.clone(), diffs.clone()));

        let fields = Arc::new(FieldCatalog::new(store.clone(), writer.clone(), live.clone()));
        let assessor =
            Arc::new(Assessor::new(store.clone(), live.clone(), fields.clone(), diffs.clone(), analyses.clone()));
        let canaries = Arc::new(Canaries::new(store.clone(), writer.clone(), live.clone(), assessor.clone()));

        supervisor.spawn("token-lookup", Importance::Essential, &tokens, TokenLookup::run);
        supervisor.spawn("log-writer", Importance::Essential, &log, DecisionLog::run_writer);

        Ok(Self(Arc::new(Parts {
            accounts: Accounts::new(store.clone(), writer.clone(), passwords.clone()),
            advisories: AdvisoryPack::new(store.clone(), writer.clone()),
            audit: AuditTrail::new(store.clone()),
            decider: Decider::new(
                store.clone(),
                live.clone(),
                log.clone(),
                instances.clone(),
                executions.clone(),
                mode,
            ),
            decisions: Decisions::new(
                store.clone(),
                live.clone(),
                past.clone(),
                sensitive_fields.clone(),
                AnswerMasker::new(store.clone(), live.clone(), sealed.clone()),
                analyses.clone(),
            ),
            documents: Documents::new(store.clone(), live.clone(), sealed.clone(), versions.clone(), analyses.clone()),
            drafts: Drafts::new(store.clone(), writer.clone(), live.clone(), versions.clone(), assessor.clone()),
            fleet: OpaFleet::new(store.clone(), key.clone(), live.clone(), past.clone(), log.clone(), shutdown.clone()),
            health: Health::new(live.clone(), log.clone(), supervisor.clone(), shutdown.clone()),
            insights: Insights::new(
                store.clone(),
                live.clone(),
                versions.clone(),
                statistics.clone(),
                sensitive_fields.clone(),
                analyses.clone(),
            ),
            instances: Instances::new(store.clone(), live.clone(), instances.clone(), sensitive_fields.clone()),
            prompts: Arc::new(Prompts::new(
                store.clone(),
                writer.clone(),
                live.clone(),
                executions.clone(),
                instances.clone(),
                shutdown.clone(),
            )),
            publisher: Arc::new(Publisher::new(
                store.clone(),
                writer.clone(),
                live.clone(),
                versions.clone(),
                assessor.clone(),
                canaries.clone(),
            )),
            reviews: Arc::new(Reviews::new(
                store.clone(),
                writer.clone(),
                live.clone(),
                versions.clone(),
                assessor.clone(),
            )),
            sessions: Sessions::new(store.clone(), writer.clone(), authenticator.clone(), passwords, mode)?,
            settings: InstallationSettings::new(store.clone(), writer.clone()),
            looks: Looks::new(store.clone(), writer.clone(), live.clone(), diffs.clone()),
            trials: Trials::new(
                store.clone(),
                live.clone(),
                sensitive_fields.clone(),
                backtests.clone(),
                aggregator.clone(),
            ),
            webhooks: Webhooks::new(store.clone(), writer.clone(), key.clone()),
            authenticator,
            canaries,
            executions,
            fields,
            sensitive_fields,
            statistics,
            token_keys,
            background: Background {
                retention: Arc::new(Retention::new(store.clone(), writer)),
                dispatcher: Arc::new(Dispatcher::new(store.clone(), key)),
                supervisor,
                store,
                live,
                log,
                instances,
                aggregator,
                backtests,
            },
        })))
    }

    /// Compiles the live documents, and starts the remaining background tasks.
    pub async fn start(&self) -> Result<()> {
        let Background { supervisor, store, live, log, instances, aggregator, backtests, retention, dispatcher } =
            &self.background;
        live.confirm().await?;
        supervisor.spawn("live-refresh", Essential, live, LiveCache::run_refresh);
        supervisor.spawn("store-watchdog", Deferrable, store, Store::run_watchdog);
        supervisor.spawn("log-probe", Deferrable, log, DecisionLog::run_probe);
        supervisor.spawn("instance-timeouts", Deferrable, instances, InstanceRepository::run_timeouts);
        supervisor.spawn("prompt-withdrawals", Deferrable, &self.prompts, Prompts::run_withdrawals);
        supervisor.spawn("approval-recheck", Deferrable, &self.reviews, Reviews::run_rechecks);
        supervisor.spawn("webhook-delivery", Deferrable, dispatcher, Dispatcher::run);
        supervisor.spawn("decision-counts", Deferrable, aggregator, Aggregator::run);
        supervisor.spawn("backtest-cleanup", Deferrable, backtests, Backtests::run_cleanup);
        supervisor.spawn("expiry", Deferrable, store, run_expiry);
        supervisor.spawn("retention", Deferrable, retention, Retention::run);
        Ok(())
    }
}

impl Deref for Service {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}
