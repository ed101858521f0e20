//! Saving the draft as it changes. Until the server has an edit, this browser keeps a copy of it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::Document;
use serde::{Deserialize, Serialize};
use wire::{ApiError, Attempt, ChangeId, Saved};

use super::Draft;
use super::follow::follow;
use crate::browser;
use crate::components::toast;
use crate::shell::SignedIn;

const PAUSE_MS: u64 = 500;
const RETRY_MS: u64 = 2000;

#[derive(Clone, PartialEq)]
pub enum Trouble {
    /// Saving is tried again and again.
    Retrying(ApiError),
    /// The server will not take this content.
    Refused(ApiError),
    Conflict {
        theirs: Arc<Document>,
        saved_by: String,
        counter: u32,
    },
}

#[derive(Clone, Copy)]
pub struct Autosave {
    draft: Draft,
    pub trouble: RwSignal<Option<Trouble>>,
    /// What the server is known to hold.
    stored: RwSignal<Arc<Document>>,
    saver: StoredValue<Rc<RefCell<Saver>>, LocalStorage>,
    again: Trigger,
}

/// Outlives the page, so that leaving it does not cut a save short.
struct Saver {
    id: ChangeId,
    slot: String,
    counter: u32,
    attempt: Attempt,
    /// `None` after a lost answer, when the server may hold either content.
    stored: Option<Arc<Document>>,
    latest: Arc<Document>,
}

#[derive(Serialize, Deserialize)]
struct Backup {
    counter: u32,
    document: Arc<Document>,
}

impl Saver {
    fn is_saved(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| Arc::ptr_eq(stored, &self.latest))
    }

    /// Whether the latest content is safe, on the server or here.
    fn back_up(&self) -> bool {
        let backup = || serde_json::to_string(&Backup { counter: self.counter, document: self.latest.clone() }).ok();
        self.is_saved() || browser::keep(&self.slot, backup().as_deref())
    }
}

impl Autosave {
    pub fn provide(draft: Draft, session: SignedIn) -> Self {
        let (change, opened) = (draft.change.get_untracked(), draft.now());
        let mut saver = Saver {
            id: change.id,
            slot: format!("unsaved {} {} {}", session.name(), change.id, change.key),
            counter: change.counter,
            attempt: Attempt { editor: (js_sys::Math::random() * f64::from(u32::MAX)) as u32, number: 0 },
            stored: Some(opened.clone()),
            latest: opened.clone(),
        };
        match browser::recall(&saver.slot).and_then(|kept| serde_json::from_str::<Backup>(&kept).ok()) {
            Some(Backup { counter, document }) if document != opened => {
                // With its old counter, the save is a conflict if anyone else has saved since.
                saver.counter = counter;
                draft.replace((*document).clone(), None);
                toast("Your unsaved edits were brought back.");
            }
            _ => _ = browser::keep(&saver.slot, None),
        }
        let saver = Rc::new(RefCell::new(saver));
        let (stored, trouble) = (RwSignal::new(opened), RwSignal::new(None));
        let this = Self { draft, trouble, stored, saver: StoredValue::new_local(saver.clone()), again: Trigger::new() };
        provide_context(this);

        let (noted, saving, leaving) = (saver.clone(), saver.clone(), saver);
        let source = move || {
            this.again.track();
            noted.borrow_mut().latest = draft.document.get();
        };
        spawn_local(follow(PAUSE_MS, source, async move |()| this.save(&saving).await));
        Effect::new(move || {
            if let Some(Trouble::Retrying(error)) = trouble.get() {
                session.heed(&error);
            }
        });
        browser::listen("beforeunload", move |event: web_sys::Event| {
            if !leaving.borrow().back_up() {
                event.prevent_default();
            }
        });
        // Phones close a page without asking it first.
        browser::listen("visibilitychange", move |_: web_sys::Event| _ = this.saver.read_value().borrow().back_up());
        this
    }

    pub fn is_saved(self) -> bool {
        Arc::ptr_eq(&self.stored.read(), &self.draft.document.read()) && self.trouble.read().is_none()
    }

    /// The last content that this editor and the server agreed on.
    pub fn stored(self) -> Arc<Document> {
        self.stored.get_untracked()
    }

    /// Waits until the server has every edit, and gives the counter of that content.
    pub async fn settled(self) -> Result<u32, ApiError> {
        loop {
            match self.trouble.try_get_untracked().ok_or(ApiError::Offline)? {
                Some(Trouble::Retrying(error) | Trouble::Refused(error)) => return Err(error),
                Some(Trouble::Conflict { .. }) => {
                    return Err(ApiError::conflict("Somebody else has edited this draft."));
                }
                None if untrack(|| self.is_saved()) => return Ok(self.saver.read_value().borrow().counter),
                None => browser::sleep(50).await,
            }
        }
    }

    /// Ends a conflict: `content` is saved on top of the other person's.
    pub fn resolve(self, content: Document) {
        if let Some(Trouble::Conflict { counter, theirs, .. }) = self.trouble.get_untracked() {
            self.saver.read_value().borrow_mut().counter = counter;
            self.stored.set(theirs);
            self.draft.replace(content, None);
            self.trouble.set(None);
            self.again.notify();
        }
    }

    async fn save(self, saver: &RefCell<Saver>) {
        let in_conflict = || matches!(self.trouble.try_get_untracked(), Some(Some(Trouble::Conflict { .. })));
        while !saver.borrow().is_saved() {
            saver.borrow().back_up();
            if in_conflict() {
                return;
            }
            let (id, document, counter, attempt) = {
                let mut saver = saver.borrow_mut();
                saver.attempt.number += 1;
                saver.stored = None;
                (saver.id, saver.latest.clone(), saver.counter, saver.attempt)
            };
            let trouble = match api::save_draft(id, (*document).clone(), counter, attempt).await {
                Ok(Saved::Stored { counter, status }) => {
                    self.draft.change.try_update(|change| change.status = status);
                    return self.saved(saver, document, counter);
                }
                Ok(Saved::Conflict { document: theirs, counter, .. }) if *theirs == *document => {
                    return self.saved(saver, document, counter);
                }
                Ok(Saved::Conflict { document, saved_by, counter }) => {
                    Trouble::Conflict { theirs: document.into(), saved_by, counter }
                }
                Err(error @ (ApiError::Offline | ApiError::Unavailable | ApiError::Busy | ApiError::SignedOut)) => {
                    Trouble::Retrying(error)
                }
                Err(error) => Trouble::Refused(error),
            };
            let retries = matches!(trouble, Trouble::Retrying(_));
            let page_is_gone = self.trouble.try_set(Some(trouble)).is_some();
            if page_is_gone || !retries {
                return;
            }
            browser::sleep(RETRY_MS).await;
        }
    }

    fn saved(self, saver: &RefCell<Saver>, document: Arc<Document>, counter: u32) {
        let mut saver = saver.borrow_mut();
        (saver.counter, saver.stored) = (counter, Some(document.clone()));
        browser::keep(&saver.slot, None);
        self.stored.try_set(document);
        self.trouble.try_set(None);
    }
}
