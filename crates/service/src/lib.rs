//! Accounts, changes, publishing and the decision log: all SQL and all permission checks.
//!
//! A [`Service`] is made of parts, each of which owns its state and names in its constructor what it needs. Every
//! method of a part that takes a [`Caller`] checks that caller's role itself, so routes and server functions only
//! translate. A module imports only from the rows below its own, and from earlier ones in its row:
//!
//! | Layer | Modules |
//! | --- | --- |
//! | Wiring | `installation`, `sessions`, `health`, `service` |
//! | Authoring | `publishing` |
//! | Reading the log | `changes`, `reporting`, `fleet` |
//! | Deciding | `deciding` |
//! | Shared records | `caller`, `seals`, `versions`, `live`, `diffs`, `audit`, `auth`, `masking`, `notify`, `log` |
//! | Foundations | `crypto`, `store`, `supervisor`, `workers`, `contents` and the other single files |

#[macro_use]
mod store;

mod audit;
mod auth;
mod caller;
mod changes;
mod contents;
mod crypto;
mod deciding;
mod diffs;
mod error;
mod fleet;
mod health;
mod input;
mod installation;
mod live;
mod log;
mod masking;
mod memo;
pub mod metrics;
mod mode;
mod notify;
pub mod outbound;
mod publishing;
mod reporting;
mod seals;
mod service;
mod sessions;
mod shutdown;
mod supervisor;
mod time;
mod versions;
mod workers;

pub use crate::audit::AuditTrail;
pub use crate::auth::{Accounts, Authenticator, OidcOptions, OidcProvider, SessionStorage};
pub use crate::caller::Caller;
pub use crate::crypto::KeyPair;
pub use crate::deciding::{Decider, Executions, Instances, Prompts, TokenKeys};
pub use crate::fleet::OpaFleet;
pub use crate::health::Health;
pub use crate::installation::{
    BackupError, InstallationSettings, KeyError, KeyLocation, KeySource, Verification, backup, restore,
};
pub use crate::masking::SensitiveFields;
pub use crate::mode::Mode;
pub use crate::notify::Webhooks;
pub use crate::publishing::{AdvisoryPack, Canaries, Documents, Drafts, FieldCatalog, Publisher, Reviews};
pub use crate::reporting::{Decisions, Insights, Statistics, Trials};
pub use crate::seals::Checkpoint;
pub use crate::service::{Parts, Service};
pub use crate::sessions::Sessions;
pub use crate::store::{Location, OpenError, Store, StoreError};
pub use crate::supervisor::TaskStatus;
pub use crate::workers::STACK_BYTES;

messages::catalog!("../../locales": "service", "templates");
