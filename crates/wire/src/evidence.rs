//! One version, for an auditor.

use model::{Document, Section};
use serde::{Deserialize, Serialize};

use crate::{Approval, Assessment, AuditEntry, Comment, Validity, VersionInfo};

/// All that an auditor asks about one version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub info: VersionInfo,
    pub validity: Validity,
    /// The document in words. There are none for a retirement.
    pub sections: Vec<Section>,
    /// `None` for a retirement.
    pub content: Option<Content>,
    /// The document of the version before it, if there was one and it was not retired.
    pub before: Option<Document>,
    /// What the checks and the diff said when it was published.
    pub assessment: Assessment,
    pub contributors: Vec<String>,
    pub approvals: Vec<Approval>,
    /// On its change, oldest first.
    pub comments: Vec<Comment>,
    /// What happened to its change, oldest first.
    pub activity: Vec<AuditEntry>,
    /// The document's versions, newest first.
    pub history: Vec<VersionInfo>,
}

/// A document as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Content {
    pub text: String,
    /// The SHA-256 of `text`, in hex.
    pub hash: String,
}
