//! What a reviewer sees.

use findings::{Diff, Finding, Report};
use jiff::Timestamp;
use messages::Message;
use model::{Document, Problem};
use serde::{Deserialize, Serialize};

use crate::{AuditEntry, Canary, ChangeInfo, Comment, Result, Validity, VersionInfo};

/// Both lists are newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Queue {
    /// Drafts too.
    pub open: Vec<ChangeInfo>,
    /// The last few only.
    pub published: Vec<ChangeInfo>,
    pub approvals_needed: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Review {
    pub change: ChangeInfo,
    /// The version that it started from, which it replaces unless it is stale. `None` for a new document.
    pub before: Option<Document>,
    /// `None` for a retirement.
    pub after: Option<Document>,
    /// Against `before` among the other live documents; once published, as it was then. `None` if discarded, or if it
    /// has `problems`.
    pub assessment: Option<Assessment>,
    /// Only a draft can have any.
    pub problems: Vec<Problem>,
    pub approvals: Vec<Approval>,
    pub approvals_needed: usize,
    /// Everyone who had a hand in it, and so cannot approve it.
    pub contributors: Vec<String>,
    /// Oldest first.
    pub comments: Vec<Comment>,
    /// The document's versions, newest first.
    pub history: Vec<VersionInfo>,
    /// Of the version that is live now.
    pub live_validity: Validity,
    /// The one that is running for its document, which may be another change.
    pub canary: Option<Canary>,
    /// What has happened to this change, oldest first.
    pub activity: Vec<AuditEntry>,
    /// How a fleet of OPA agents decides differently from the server while this is live. Empty without `has_fleet`.
    pub fleet: Vec<Message>,
    /// An OPA agent has fetched the bundle, or has reported to this server.
    pub has_fleet: bool,
    pub may: Permissions,
}

/// What a reviewer saw of a change before it was edited again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LastLook {
    pub at: Timestamp,
    pub document: Document,
}

/// A change as a page showed it. A step that is taken on that page is refused if it is no longer so.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    pub counter: u32,
    /// Checked only when publishing and when starting a canary.
    pub digest: String,
    pub canary: Option<Canary>,
}

impl Review {
    pub fn seen(&self) -> Seen {
        let digest = self.assessment.as_ref().map(|assessment| assessment.digest.clone()).unwrap_or_default();
        Seen { counter: self.change.counter, digest, canary: self.canary.clone() }
    }

    /// The running canary, if it is this change.
    pub fn own_canary(&self) -> Option<&Canary> {
        self.canary.as_ref().filter(|canary| canary.change == self.change.id)
    }
}

/// What a change does to the live set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Assessment {
    pub report: Report,
    /// The findings that keep it from going live.
    pub blocking: Vec<Finding>,
    pub diff: Diff,
    /// Stands for this exact content, what it replaces, and the rows of the diff. An approval is for one digest.
    pub digest: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Approval {
    pub reviewer: String,
    #[cfg_attr(feature = "schema", schemars(with = "model::Time"))]
    pub at: Timestamp,
    /// False once the live set has moved so that the diff is another, or the account is no longer an enabled reviewer.
    pub counts: bool,
}

/// What the viewer may do now. Each error is what the call would answer, and prints the reason.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Permissions {
    /// Also to rebase or discard it.
    pub edit: Result<()>,
    pub send: Result<()>,
    pub withdraw: Result<()>,
    pub comment: Result<()>,
    pub approve: Result<()>,
    pub request_changes: Result<()>,
    pub publish: Result<()>,
}
