//! One import: its file, the policy that it changes, and what the author has said about both.

use std::sync::Arc;

use jobs::{Imported, PreviewImport};
use leptos::prelude::*;
use messages::{Message, msg};
use model::merge::Choices;
use model::{Document, Field, Key, Policy};
use tables::Correction;
use tables::import::{ImportOptions, Preview};
use tables::update::Update;
use wire::Result;

use super::Upload;
use crate::components::{Remote, load};

pub enum Destination {
    /// A new policy, or the next version of the live policy with one of these keys.
    Live(Vec<Key>),
    /// The draft that is being edited, with the number of the version that it started from.
    Draft(Arc<Policy>, Option<u32>),
    /// A lookup table, with the names of its results.
    Table(Vec<String>),
}

/// The key and the version that an exported file names.
type Source = (Key, Option<u32>);

/// The policy that the import changes.
#[derive(Clone, PartialEq)]
pub struct Target {
    pub policy: Arc<Policy>,
    /// The live version, or the one that the draft started from.
    pub version: Option<u32>,
    pub is_draft: bool,
    /// The older version of it from which the file was exported.
    pub origin: Option<(u32, Arc<Policy>)>,
    /// What it was looked up for.
    pub source: Option<Source>,
}

#[derive(Clone, Copy)]
pub struct Import {
    pub upload: Upload<ImportOptions, Imported>,
    /// The fields that a column may test: those of the policy that is changed, and the catalog's.
    pub known: Memo<Vec<Field>>,
    /// Where the file was exported from. It stays while a correction makes the file unreadable.
    pub source: RwSignal<Option<Source>>,
    /// The key of the policy to change, or none for a new policy.
    pub key: Memo<Option<Key>>,
    pub lookup: Remote<Option<Target>>,
    /// None for a new policy, and until it has been looked up.
    pub target: Memo<Option<Target>>,
    pub draft_options: DraftOptions,
}

/// What the author has chosen for the draft. None of it carries over to another file.
#[derive(Clone, Copy, Default)]
pub struct DraftOptions {
    pub target: RwSignal<Option<Option<Key>>>,
    pub name: RwSignal<Option<String>>,
    pub key: RwSignal<Option<String>>,
    /// The file counts as it is, though newer versions have been published.
    pub overwrites: RwSignal<bool>,
    pub takes_settings: RwSignal<Option<bool>>,
    pub choices: RwSignal<Choices>,
}

impl Import {
    pub fn new(catalog: Vec<Field>, destination: Destination) -> Self {
        let draft_options = DraftOptions::default();
        let source = RwSignal::new(None::<Source>);
        let (live, draft, results) = match destination {
            Destination::Live(keys) => (keys, None, None),
            Destination::Draft(policy, version) => (Vec::new(), Some((policy, version)), None),
            Destination::Table(results) => (Vec::new(), None, Some(results)),
        };
        let own = draft.as_ref().map(|(policy, _)| policy.key.clone());
        let key = Memo::new(move |_| {
            let exported = || source.get().map(|(key, _)| key).filter(|key| live.contains(key));
            own.clone().or_else(|| draft_options.target.get().unwrap_or_else(exported))
        });
        let lookup = load(move || look_up(key.get(), draft.clone(), source.get()));
        let target = Memo::new(move |_| {
            let is_wanted = |it: &Target| key.read().as_ref() == Some(&it.policy.key) && it.source == source.get();
            lookup.value.get().flatten().filter(is_wanted)
        });
        let known = Memo::new(move |_| {
            let own = target.get().map(|target| target.policy.fields.clone()).unwrap_or_default();
            let shared = catalog.iter().filter(|field| Field::find(&own, &field.path).is_none()).cloned().collect();
            [own, shared].concat()
        });
        let upload = Upload::new(move |options| PreviewImport {
            options: ImportOptions { catalog: known.get(), lenient: true, results: results.clone(), ..options },
            update: target.get().map(|target| Update {
                takes_settings: draft_options.takes_settings(&target),
                origin: target.origin.filter(|_| !draft_options.overwrites.get()).map(|(_, origin)| origin),
                current: target.policy,
                choices: draft_options.choices.get(),
            }),
        });
        Effect::new(move || {
            let named =
                |it: &Imported| Some(it.preview.exported_from.clone().map(|key| (key, it.preview.exported_version)));
            _ = upload.preview(named).filter(|named| *named != source.get_untracked()).map(|named| source.set(named));
        });
        Self { upload, known, source, key, lookup, target, draft_options }
    }

    pub fn choose(self, file: web_sys::File) {
        let DraftOptions { target, name, key, overwrites, takes_settings, choices } = self.draft_options;
        self.source.set(None);
        // The same file may now say something else where both sides had made a change.
        choices.set(Choices::default());
        self.upload.choose(file, move |options| {
            *options = ImportOptions::default();
            target.set(None);
            name.set(None);
            key.set(None);
            overwrites.set(false);
            takes_settings.set(None);
        });
    }

    pub fn preview<T: Default>(self, part: impl FnOnce(&Preview) -> T) -> T {
        self.upload.preview(|imported| part(&imported.preview))
    }

    pub fn correct(self, correction: Correction) {
        self.upload.options.write().correct(correction);
    }

    /// The policy that the file gives, or what is still to be done.
    pub fn policy(self) -> std::result::Result<Policy, Message> {
        let (policy, undecided) = self.upload.preview(|it| (it.policy.clone(), it.undecided));
        let is_looking = self.key.read().is_some() && self.target.read().is_none();
        match policy {
            _ if self.upload.name.read().is_none() => Err(msg!("import-no-file")),
            _ if self.upload.busy.get() || is_looking => Err(msg!("import-busy")),
            None => Err(msg!("import-unanswered")),
            Some(_) if undecided => Err(msg!("import-undecided")),
            Some(policy) => Ok(Arc::unwrap_or_clone(policy)),
        }
    }
}

impl DraftOptions {
    /// Another policy's name and scope are seldom wanted along with its rules.
    pub fn takes_settings(self, target: &Target) -> bool {
        self.takes_settings.get().unwrap_or_else(|| !target.is_foreign())
    }
}

impl Target {
    /// Whether the file is an export of some other policy.
    pub fn is_foreign(&self) -> bool {
        self.source.as_ref().is_some_and(|(key, _)| *key != self.policy.key)
    }

    /// "version 4" or "this draft".
    pub fn name(&self) -> Message {
        self.version
            .filter(|_| !self.is_draft)
            .map_or(msg!("import-this-draft"), |number| msg!("import-version", number = number))
    }
}

async fn look_up(
    key: Option<Key>,
    draft: Option<(Arc<Policy>, Option<u32>)>,
    source: Option<Source>,
) -> Result<Option<Target>> {
    let Some(key) = key else { return Ok(None) };
    let policy_of = |document: Option<Document>| document.as_ref().and_then(Document::as_policy).cloned().map(Arc::new);
    let is_draft = draft.is_some();
    let (policy, version) = match draft {
        Some(draft) => draft,
        None => {
            let page = api::get_document(key.clone()).await?;
            let retired = || wire::ApiError::invalid(msg!("import-retired"));
            (policy_of(page.live).ok_or_else(retired)?, page.info.latest.map(|latest| latest.number))
        }
    };
    let exported = source.as_ref().filter(|(named, _)| *named == key).and_then(|(_, number)| *number);
    let origin = match exported.filter(|&number| number > 0 && Some(number) < version) {
        Some(number) => policy_of(api::get_version(key, number).await?.document).map(|origin| (number, origin)),
        None => None,
    };
    Ok(Some(Target { policy, version, is_draft, origin, source }))
}
