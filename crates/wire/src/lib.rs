//! The records that the service hands to its callers. People appear in them by account name.

mod account;
mod audit;
mod catalog;
mod change;
mod decision;
mod document;
mod error;
mod evidence;
mod fleet;
mod follow_up;
mod id;
mod instance;
mod review;
mod traffic;
mod trial;
mod validity;
mod webhook;

use serde::{Deserialize, Serialize};

pub use account::{
    Account, AccountAccess, MIN_PASSWORD_CHARS, Role, Roles, SSO_PAGE, Session, Settings, SsoOutcome, SsoRedirect,
    Token,
};
pub use audit::{AuditEntry, Event};
pub use catalog::{CatalogField, Usage, Used};
pub use change::{Attempt, ChangeInfo, Comment, Draft, DraftSource, Saved, Sent, Status};
pub use decision::{DecideOptions, Decided, DecisionRecord, LoggedDecision, PromptItem};
pub use document::{Comparison, DocumentInfo, DocumentPage, Snapshot, Version, VersionInfo, VersionStatus};
pub use error::{ApiError, Result};
pub use evidence::{Content, Evidence};
pub use fleet::{AgentStatus, BUNDLE_NAME, Fleet, FleetDifferences, OpaAgent, OpaReport};
pub use follow_up::{Execution, ExecutionStatus, FollowUp, Prompt, PromptStatus, Reported, SigningKey, Withdrawal};
pub use id::{
    AccountId, CanaryId, ChangeId, CommentId, DecisionId, DeliveryId, InstanceId, Revision, TokenId, WebhookId,
};
pub use instance::{Choice, InboxItem, InstanceCounts, InstanceInfo, InstancePage, NamedInstance, TimelineEntry};
pub use review::{Approval, Assessment, LastLook, Permissions, Queue, Review, Seen};
pub use traffic::{
    AskedRule, CHARTED_DAYS, COUNTED_DAYS, Chart, DecisionSummary, Explanation, Filter, Hits, Insight, InsightKind,
    LogCursor, Marks, OverriddenPolicy, PeriodCount, PolicyTrace,
};
pub use trial::{Backtest, Canary, CanaryReport, Disagreement, Disagreements, NamedCanary, Shadow, Total};
pub use validity::{Phase, Validity};
pub use webhook::{Chat, Delivery, Topic, Topics, Webhook};

messages::catalog!("../../locales": "wire");

/// A part of a long list, newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page<T, Cursor> {
    pub items: Vec<T>,
    /// Pass it as `before` to get the older items. `None` on the last page.
    pub next: Option<Cursor>,
}

/// The cookie that holds the language which a person has chosen.
pub const LANGUAGE_COOKIE: &str = "policy_canvas_language";
