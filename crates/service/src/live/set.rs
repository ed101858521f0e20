//! A set of compiled documents. It is never changed: a publish builds the next one beside it and swaps the two.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use engine::{LiveSet, Program};
use findings::Diff;
use jiff::Timestamp;
use messages::{Message, msg};
use model::catalog::PARAMS;
use model::json::Decimal;
use model::request::{self, CANDIDATES, STEPS};
use model::{
    Catalog, CompiledMachine, CompiledPolicy, Decision, Document, Key, Reason, Request, Rule, fold_case, sentence,
};
use serde_json::json;
use sha2::{Digest as _, Sha256};
use wire::{ApiError, Canary, NamedCanary, Result, Revision};

use crate::crypto::hash_json;

/// The documents that are live at one revision, or would be after a change.
#[derive(Default)]
pub struct DocumentSet {
    pub revision: Revision,
    entries: BTreeMap<Key, Arc<Entry>>,
    /// For each action that needs an instance, in lower case, the key of a machine that says so.
    governed: BTreeMap<String, Key>,
    pub engine: LiveSet,
    pub canary: Option<Box<RunningCanary>>,
}

struct Entry {
    document: Document,
    compiled: CompiledDocument,
    program: Option<Arc<Program>>,
    hash: OnceLock<Result<String>>,
}

/// What is compiled at one key: a policy, a machine or nothing. The action catalog counts as a policy.
#[derive(Clone, Default)]
pub struct CompiledDocument {
    pub policy: Option<Arc<CompiledPolicy>>,
    pub machine: Option<Arc<CompiledMachine>>,
}

impl CompiledDocument {
    /// It fails on a document that is unfinished or invalid.
    pub fn of(document: Option<&Document>) -> Result<Self> {
        let policy = document.and_then(Document::compile_policy).map(|policy| policy.map(Arc::new));
        let machine = document.and_then(Document::as_machine).map(|machine| machine.compile().map(Arc::new));
        Ok(Self { policy: policy.transpose()?, machine: machine.transpose()? })
    }
}

impl Entry {
    fn new(document: Document) -> Result<Self> {
        let compiled = CompiledDocument::of(Some(&document))?;
        let program = compiled.policy.clone().map(|policy| Program::compile(policy).map(Arc::new)).transpose();
        Ok(Self {
            document,
            compiled,
            hash: OnceLock::new(),
            program: program.map_err(|cause| ApiError::invalid(Message::verbatim(cause.to_string())))?,
        })
    }
}

impl DocumentSet {
    pub fn document(&self, key: &Key) -> Option<&Document> {
        self.entries.get(key).map(|entry| &entry.document)
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.entries.values().map(|entry| &entry.document)
    }

    /// Equal for two sets that have the same documents. A document is hashed only the first time.
    pub fn fingerprint(&self) -> Result<String> {
        let hashes = self.entries.values().map(|entry| entry.hash.get_or_init(|| hash_json(&entry.document)).as_ref());
        hash_json(&hashes.collect::<Result<Vec<_>, _>>().map_err(Clone::clone)?)
    }

    pub fn catalog(&self) -> Option<&Catalog> {
        self.document(&model::catalog::KEY.parse().ok()?)?.as_catalog()
    }

    /// A policy may ignore the case of an action's name, so another spelling must not get past the machine.
    pub fn machine_governing(&self, action: &str) -> Option<&Document> {
        self.document(self.governed.get(&fold_case(action))?)
    }

    /// Those that need an instance, in lower case.
    pub fn governed_actions(&self) -> impl Iterator<Item = &str> {
        self.governed.keys().map(String::as_str)
    }

    /// In the order of their keys.
    pub fn policies(&self) -> &[Arc<CompiledPolicy>] {
        self.engine.policies()
    }

    /// The set that decides `request`: the canary's, or else this one.
    pub fn set_for(&self, request: &Request) -> (&Self, Option<NamedCanary>) {
        match self.canary.as_deref().filter(|canary| canary.takes(request)) {
            Some(RunningCanary { info, set }) => (set, Some(NamedCanary { id: info.id, change: info.change })),
            None => (self, None),
        }
    }

    /// "Transfer limits · Managers". What this set does not have is called by its key or id.
    pub fn decided_by(&self, decision: &Decision) -> Option<Message> {
        let key = decision.policy_id.as_ref()?;
        let document = self.document(key);
        // Nobody wrote the catalog's rules, so their ids say nothing to anybody.
        let rule = decision.rule_id.as_deref().filter(|_| key.as_str() != model::catalog::KEY).map(|id| {
            let found =
                document.and_then(Document::as_policy).and_then(|policy| Some((policy, policy.rule_index(id)?)));
            found.map_or_else(|| Message::verbatim(id), |(policy, index)| rule_title(&policy.rules[index], index + 1))
        });
        let is_otherwise = matches!(decision.fallback_reason, Some(Reason::NoRuleMatched | Reason::RateLimited));
        let name = document.map_or_else(|| Message::verbatim(key.as_str()), Document::title);
        Some(match rule.or_else(|| is_otherwise.then(otherwise_title)) {
            Some(part) => part_title(name, part),
            None => name,
        })
    }

    /// Whether an answer of this set can depend on the value at one of these paths, or on one inside it. A request that
    /// lacks such a value must not be replayed.
    pub fn reads_any(&self, withheld: &[String]) -> bool {
        let holds = |outer: &str, inner: &str| {
            outer.is_empty() || inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        withheld.iter().any(|withheld| {
            let fields =
                self.policies().iter().flat_map(|policy| &policy.source.fields).filter(|it| !it.is_calculated());
            let copied = self.policies().iter().flat_map(|policy| policy.source.terms()).flat_map(model::Term::copied);
            // The catalog refuses the parameters that it does not list.
            let others = [CANDIDATES, STEPS].into_iter().chain(self.catalog().map(|_| PARAMS));
            let mut read = others.chain(fields.map(|field| field.path.as_str())).chain(copied);
            read.any(|path| holds(withheld, path) || holds(path, withheld))
        })
    }

    pub fn compiled(&self, key: &Key) -> CompiledDocument {
        self.entries.get(key).map(|entry| entry.compiled.clone()).unwrap_or_default()
    }

    /// What would be done differently with `new` at `key` than with `old`.
    pub fn diff(&self, key: &Key, old: &CompiledDocument, new: &CompiledDocument) -> Diff {
        let now = Timestamp::now();
        let about_policies = old.policy.is_some() || new.policy.is_some();
        let set = |side: &CompiledDocument| {
            if about_policies { self.policies_with(key, side.policy.as_ref()) } else { Vec::new() }
        };
        let machine = analysis::diff_machine(old.machine.as_deref(), new.machine.as_deref(), now);
        analysis::review_diff(&set(old), &set(new), now).with_machines(machine)
    }

    /// The policies as they would be with `policy` at `key`, or with nothing there.
    pub fn policies_with(&self, key: &Key, policy: Option<&Arc<CompiledPolicy>>) -> Vec<Arc<CompiledPolicy>> {
        let mut policies = self.policies().to_vec();
        policies.retain(|other| other.source.key != *key);
        let place = policies.partition_point(|other| other.source.key < *key);
        policies.splice(place..place, policy.cloned());
        policies
    }

    /// The set after these documents are published or retired, without a canary. It compiles only those.
    pub fn with_updates(&self, revision: Revision, updates: Vec<(Key, Option<Document>)>) -> Result<Self> {
        let mut entries = self.entries.clone();
        for (key, document) in updates {
            match document {
                Some(document) => entries.insert(key, Arc::new(Entry::new(document)?)),
                None => entries.remove(&key),
            };
        }
        let engine = LiveSet::new(entries.values().filter_map(|entry| entry.program.clone()).collect());
        let machines = entries.values().rev().filter_map(|entry| entry.document.as_machine());
        let governed = machines
            .flat_map(|machine| machine.governed_actions().into_iter().map(|it| (fold_case(it), machine.key.clone())))
            .collect();
        Ok(Self { revision, entries, governed, engine, canary: None })
    }
}

/// A canary, ready to decide.
pub struct RunningCanary {
    pub info: Canary,
    /// The live set with the canary's change in it.
    pub set: DocumentSet,
}

impl RunningCanary {
    pub fn new(info: Canary, document: Option<Document>, live: &DocumentSet) -> Result<Self> {
        Ok(Self { set: live.with_updates(live.revision, vec![(info.key.clone(), document)])?, info })
    }

    /// The same canary beside another live set.
    pub(crate) fn beside(&self, live: &DocumentSet) -> Result<Self> {
        Self::new(self.info.clone(), self.set.document(&self.info.key).cloned(), live)
    }

    /// A larger share keeps every value that a smaller one had. A request without the value stays with the live set.
    pub fn takes(&self, request: &Request) -> bool {
        request::get(request, &self.info.field).is_some_and(|value| {
            // Equal numbers go the same way, however they are written.
            let value = value.as_number().map_or_else(|| value.to_string(), |number| Decimal::from(number).to_string());
            let digest = Sha256::digest(json!([self.info.started_at, value]).to_string());
            u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]]) % 100 < self.info.percent
        })
    }
}

/// A rule's name, or else its number.
pub fn rule_title(rule: &Rule, number: usize) -> Message {
    rule.name.as_deref().map_or_else(|| sentence::rule_name(rule, number), Message::verbatim)
}

/// "Transfer limits · Managers".
pub fn part_title(document: Message, part: Message) -> Message {
    msg!("title-part", document = document, part = part)
}

pub fn otherwise_title() -> Message {
    msg!("title-otherwise")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_publish_compiles_only_the_document_that_changed() {
        let update = |key: &str| {
            let key: Key = key.parse().unwrap();
            (key.clone(), Some(Document::Policy(model::Policy::new(key))))
        };
        let old = DocumentSet::default().with_updates(Revision(1), ["a", "b", "c"].map(update).into()).unwrap();
        let new = old.with_updates(Revision(2), vec![update("b")]).unwrap();
        let pairs = old.entries.values().zip(new.entries.values());
        let kept = pairs.map(|(old, new)| Arc::ptr_eq(old.program.as_ref().unwrap(), new.program.as_ref().unwrap()));
        assert_eq!(kept.collect::<Vec<_>>(), [true, false, true]);
    }
}
