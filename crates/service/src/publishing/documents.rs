//! Documents and their versions.

use std::collections::BTreeMap;
use std::sync::Arc;

use findings::Override;
use jiff::Timestamp;
use messages::{Language, msg};
use model::{Document, Key, Request};
use wire::{
    ApiError, ChangeInfo, Comparison, Content, DocumentInfo, DocumentPage, Evidence, Result, Revision, Role, Snapshot,
    Validity, Version, VersionInfo,
};

use super::comments::comments_on;
use super::publisher::may_undo;
use super::sample_request::sample_request;
use super::stored_assessment::load_assessment;
use super::templates::templates;
use crate::audit::activity;
use crate::caller::Caller;
use crate::changes;
use crate::crypto::hash;
use crate::error::ensure;
use crate::live::{CompiledDocument, DocumentSet, LiveCache};
use crate::seals::SealedDocuments;
use crate::store::Store;
use crate::versions::{Versions, all_latest, parse_document, version_history};
use crate::workers::{WorkerPool, blocking};

pub struct Documents {
    store: Store,
    live: Arc<LiveCache>,
    sealed: Arc<SealedDocuments>,
    versions: Arc<Versions>,
    analyses: Arc<WorkerPool>,
}

impl Documents {
    pub(crate) fn new(
        store: Store,
        live: Arc<LiveCache>,
        sealed: Arc<SealedDocuments>,
        versions: Arc<Versions>,
        analyses: Arc<WorkerPool>,
    ) -> Self {
        Self { store, live, sealed, versions, analyses }
    }

    pub async fn list_documents(&self, caller: &Caller) -> Result<Vec<DocumentInfo>> {
        let actor = caller.require_person()?;
        let db = &mut *self.store.read().await?;

        let mut documents = BTreeMap::<Key, (Option<VersionInfo>, Vec<ChangeInfo>)>::new();
        for version in all_latest(db).await? {
            documents.insert(version.key.clone(), (Some(version), Vec::new()));
        }
        for change in changes::open(db, actor).await? {
            documents.entry(change.key.clone()).or_default().1.push(change);
        }
        let live = self.live.current();
        Ok(documents.into_iter().filter_map(|(key, (latest, changes))| describe(&live, key, latest, changes)).collect())
    }

    pub async fn list_live_documents(&self, caller: &Caller) -> Result<Vec<Document>> {
        caller.require_person()?;
        Ok(self.live.current().documents().cloned().collect())
    }

    /// The documents that were live at `revision`, or else those that are now.
    pub async fn get_snapshot(&self, caller: &Caller, revision: Option<Revision>) -> Result<Snapshot> {
        caller.require_person()?;
        self.live.refresh().await?;
        let live = self.live.current();
        let Some(revision) = revision.filter(|revision| *revision != live.revision) else {
            return Ok(Snapshot { revision: live.revision, documents: live.documents().cloned().collect() });
        };
        ensure(revision < live.revision, || ApiError::not_found(msg!("document-no-revision", revision = revision)))?;
        let newest = sql!("SELECT MAX(revision) FROM versions WHERE revision <= $1 GROUP BY key", revision);
        let newest: Vec<Revision> = newest.all(&mut *self.store.read().await?).await?;
        let mut documents = Vec::new();
        for revision in newest {
            let text = self.sealed.sealed_document(revision).await?;
            documents.extend(blocking(|| parse_document(text)).await?);
        }
        documents.sort_by(|one: &Document, other| one.key().cmp(other.key()));
        Ok(Snapshot { revision, documents })
    }

    pub async fn list_overrides(&self, caller: &Caller) -> Result<Vec<Override>> {
        caller.require_person()?;
        let live = self.live.current();
        self.analyses.run(move || Ok(analysis::overrides(live.policies(), Timestamp::now()))).await
    }

    pub async fn get_sample_request(&self, caller: &Caller) -> Result<Option<Request>> {
        caller.require_person()?;
        let live = self.live.current();
        self.analyses.run(move || Ok(sample_request(&live, Timestamp::now()))).await
    }

    pub async fn get_document(&self, caller: &Caller, key: Key) -> Result<DocumentPage> {
        let actor = caller.require_person()?;
        let db = &mut *self.store.read().await?;
        let history = version_history(db, &key).await?;
        let mut changes = changes::open(db, actor).await?;
        changes.retain(|change| change.key == key);
        let live = self.live.current();
        let info = describe(&live, key.clone(), history.first().cloned(), changes);
        Ok(DocumentPage {
            info: info.ok_or_else(|| ApiError::not_found(msg!("document-not-found", key = key.as_str())))?,
            live: live.document(&key).cloned(),
            may_undo: caller.require(Role::Admin).and_then(|_| may_undo(history.first())),
            history,
        })
    }

    pub async fn get_version(&self, caller: &Caller, key: Key, number: u32) -> Result<Version> {
        caller.require_person()?;
        self.versions.version(&key, number).await
    }

    pub async fn compare_versions(&self, caller: &Caller, key: Key, before: u32, after: u32) -> Result<Comparison> {
        caller.require_person()?;
        let before = self.versions.version(&key, before).await?;
        let after = self.versions.version(&key, after).await?;
        let live = self.live.current();
        let compare = move || {
            let old = CompiledDocument::of(before.document.as_ref())?;
            let new = CompiledDocument::of(after.document.as_ref())?;
            Ok(Comparison { diff: live.diff(&key, &old, &new), before, after })
        };
        self.analyses.run(compare).await
    }

    /// One version, for an auditor.
    pub async fn get_evidence(&self, caller: &Caller, key: Key, number: u32) -> Result<Evidence> {
        caller.require_person()?;
        let Version { info, document } = self.versions.version(&key, number).await?;
        let validity = Validity::of(document.as_ref());
        let sections = self.analyses.run(move || Ok(document.map(|document| document.in_words()))).await?;
        let before = self.versions.document_at(&key, number.checked_sub(1).filter(|before| *before > 0)).await?;
        let document = self.sealed.sealed_document(info.revision).await?;
        let db = &mut *self.store.read().await?;
        let assessment = sql!("SELECT assessment FROM versions WHERE revision = $1", info.revision).one(db).await?;
        let assessment = load_assessment(db, &assessment).await?;
        let history = version_history(db, &key).await?;
        let (contributors, approvals, activity) = match info.change {
            Some(id) => {
                (changes::contributors(db, id).await?, changes::approvals(db, id).await?, activity(db, id).await?)
            }
            None => Default::default(),
        };
        let comments = match info.change {
            Some(id) => comments_on(db, id).await?,
            None => Vec::new(),
        };
        Ok(Evidence {
            before,
            comments,
            info,
            validity,
            sections: sections.unwrap_or_default(),
            content: document.map(|text| Content { hash: hash(&text), text }),
            assessment,
            contributors,
            approvals,
            activity,
            history,
        })
    }

    /// The examples, in the caller's language.
    pub async fn list_templates(&self, caller: &Caller) -> Result<Vec<Document>> {
        caller.require_person()?;
        templates(Language::current())
    }
}

/// `None` if nothing has this key.
fn describe(
    live: &DocumentSet,
    key: Key,
    latest: Option<VersionInfo>,
    changes: Vec<ChangeInfo>,
) -> Option<DocumentInfo> {
    let named = latest.as_ref().map(|version| (version.kind, version.name.clone()));
    let (kind, name) = named.or_else(|| changes.first().map(|change| (change.kind, change.name.clone())))?;
    let (description, priority, rules) = match live.document(&key) {
        Some(Document::Policy(policy)) => (policy.description.clone(), Some(policy.priority), Some(policy.rules.len())),
        Some(Document::Machine(machine)) => (machine.description.clone(), None, Some(machine.states.len())),
        Some(Document::Catalog(catalog)) => (catalog.description.clone(), None, Some(catalog.actions.len())),
        None => (None, None, None),
    };
    let validity = Validity::of(live.document(&key));
    Some(DocumentInfo { key, kind, name, validity, description, priority, rules, latest, changes })
}
