//! Sensitive fields. Their values leave the service for reviewers only.

use std::collections::BTreeSet;

use model::request::{ACTION, ACTION_NAME, CANDIDATES, MASKED, STEPS};
use model::{Field, Request};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wire::{ApiError, Event, Result, Role};

use crate::settings::{self, Setting};
use crate::{Caller, PROSE_CHARS, Service, ensure, typed};

/// The paths that are hidden from one viewer, with all that lies inside them.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Mask(BTreeSet<String>);

/// They are kept apart from the field catalog, so that removing a field from that does not uncover it.
impl Setting for Mask {
    const NAME: &str = "sensitive";

    fn initial() -> Self {
        Self::default()
    }
}

impl Service {
    pub async fn list_sensitive(&self, caller: &Caller) -> Result<BTreeSet<String>> {
        caller.require_person()?;
        Ok(settings::get::<Mask>(&mut *self.store.read().await?).await?.0)
    }

    pub async fn set_sensitive(&self, caller: &Caller, path: String, sensitive: bool) -> Result<()> {
        let actor = caller.require_any(if sensitive { &[Role::Author, Role::Reviewer] } else { &[Role::Reviewer] })?;
        typed(&path, "path", PROSE_CHARS)?;
        let mut write = self.write(actor).await?;
        let mut mask: Mask = settings::get(&mut write).await?;
        let (is_news, event) = match sensitive {
            true => (mask.0.insert(path.clone()), Event::FieldMasked),
            false => (mask.0.remove(&path), Event::FieldUnmasked),
        };
        if is_news { settings::put(write, &mask, event, &path).await } else { Ok(()) }
    }

    /// For any person.
    pub(crate) async fn mask(&self, caller: &Caller) -> Result<Mask> {
        match caller.require(Role::Reviewer) {
            Ok(_) => Ok(Mask::default()),
            Err(_) => self.list_sensitive(caller).await.map(Mask),
        }
    }
}

impl Mask {
    /// A value on the way to a sensitive one counts too: a whole `user` sent as one string of JSON may well hold it.
    pub fn hides(&self, path: &str) -> bool {
        let leads_to = |outer: &str, inner: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.'));
        self.0.iter().any(|hidden| hidden == path || leads_to(hidden, path) || leads_to(path, hidden))
    }

    /// Counts that depend on a hidden value would give it away, one question at a time.
    pub fn ensure_none_of(&self, fields: &[Field], what: &str) -> Result<()> {
        fields.iter().try_for_each(|field| {
            ensure(!self.hides(&field.path), || {
                ApiError::forbidden(format!("{} is sensitive, so only a reviewer can {what}.", field.label()))
            })
        })
    }

    /// It also covers the same value in each candidate and step, in arrays on the way, and under a key with dots in it.
    pub fn apply(&self, request: &mut Request) {
        if self.0.is_empty() {
            return;
        }
        for (key, value) in request {
            if key == STEPS && self.hides(ACTION_NAME) {
                value.as_array_mut().into_iter().flatten().filter_map(|step| step.get_mut("tool")).for_each(hide);
            }
            self.cover(if key == STEPS || key == CANDIDATES { ACTION } else { key }, value);
        }
    }

    fn cover(&self, path: &str, value: &mut Value) {
        match value {
            Value::Null => {}
            Value::Array(items) if items.iter().any(Value::is_object) => {
                items.iter_mut().for_each(|item| self.cover(path, item));
            }
            Value::Object(inner) => {
                inner.iter_mut().for_each(|(key, value)| self.cover(&format!("{path}.{key}"), value));
            }
            _ if self.hides(path) => hide(value),
            _ => {}
        }
    }
}

fn hide(value: &mut Value) {
    *value = MASKED.into();
}
