//! The advisory pack. A save is for one entry, so it leaves what others have saved meanwhile.

use std::sync::Arc;

use findings::{Advisories, Advisory};
use messages::msg;
use model::{Key, fresh_name, sentence};
use wire::{ApiError, Event, Result, Role};

use crate::audit::{AdvisoryPart, Detail, Writer};
use crate::caller::Caller;
use crate::error::ensure;
use crate::input::merge_edit;
use crate::store::settings::{self, Setting};
use crate::store::{Db, Store};

impl Setting for Advisories {
    const NAME: &str = "advisories";

    fn initial() -> Self {
        Self::built_in()
    }
}

/// The store's pack, with what the built-in one has gained since it was saved.
pub(super) async fn load(db: &mut Db) -> Result<Advisories> {
    Ok(settings::get::<Advisories>(db).await?.upgraded())
}

pub struct AdvisoryPack {
    store: Store,
    writer: Arc<Writer>,
}

impl AdvisoryPack {
    pub(crate) fn new(store: Store, writer: Arc<Writer>) -> Self {
        Self { store, writer }
    }

    pub async fn get_advisories(&self, caller: &Caller) -> Result<Advisories> {
        caller.require_person()?;
        load(&mut *self.store.read().await?).await
    }

    pub async fn save_advisory(
        &self,
        caller: &Caller,
        seen: Option<Advisory>,
        advisory: Advisory,
    ) -> Result<Advisories> {
        self.edit_advisories(caller, move |entries| match seen {
            Some(seen) => update(entries, seen, advisory),
            None => Ok(add(entries, advisory)),
        })
        .await
    }

    pub async fn remove_advisory(&self, caller: &Caller, seen: Advisory) -> Result<Advisories> {
        self.edit_advisories(caller, move |entries| {
            let Some(place) = entries.iter().position(|entry| entry.id == seen.id) else { return Ok(None) };
            ensure(entries.remove(place) == seen, || ApiError::conflict(msg!("advisory-changed-meanwhile")))?;
            Ok(Some(Detail::AdvisoryRemoved(seen.title)))
        })
        .await
    }

    /// `edit` returns what it did, for the audit trail, or `None` if it changed nothing.
    async fn edit_advisories(
        &self,
        caller: &Caller,
        edit: impl FnOnce(&mut Vec<Advisory>) -> Result<Option<Detail>>,
    ) -> Result<Advisories> {
        let mut write = self.writer.begin(caller.require(Role::Reviewer)?).await?;
        let mut pack = load(&mut write).await?;
        if let Some(detail) = edit(&mut pack.entries)? {
            pack.validate().map_err(|cause| ApiError::invalid(sentence::full(cause)))?;
            write.commit_setting(&pack, Event::AdvisoriesSaved, detail).await?;
        }
        Ok(pack)
    }
}

/// An entry that is there already is not added again, since the caller is retrying a save whose answer was lost.
fn add(entries: &mut Vec<Advisory>, new: Advisory) -> Option<Detail> {
    if entries.iter().any(|entry| *entry == Advisory { id: entry.id.clone(), ..new.clone() }) {
        return None;
    }
    let wanted = Key::from_name(&new.title).map_or("advisory".into(), |key| key.to_string());
    let id = fresh_name(&wanted, |id| entries.iter().any(|entry| entry.id == id));
    let detail = Detail::AdvisoryAdded(new.title.clone());
    entries.push(Advisory { id, ..new });
    Some(detail)
}

fn update(entries: &mut [Advisory], seen: Advisory, edited: Advisory) -> Result<Option<Detail>> {
    let stored = entries.iter_mut().find(|entry| entry.id == seen.id);
    let stored = stored.ok_or_else(|| ApiError::not_found(msg!("advisory-removed")))?;
    let Advisory { id: _, enabled, title, matches, why, step, template, offer } = edited;
    let mut parts = Vec::new();
    merge_part(&mut parts, AdvisoryPart::Title, &mut stored.title, seen.title, title)?;
    merge_part(&mut parts, AdvisoryPart::Matches, &mut stored.matches, seen.matches, matches)?;
    merge_part(&mut parts, AdvisoryPart::Why, &mut stored.why, seen.why, why)?;
    merge_part(&mut parts, AdvisoryPart::Step, &mut stored.step, seen.step, step)?;
    merge_part(&mut parts, AdvisoryPart::Template, &mut stored.template, seen.template, template)?;
    merge_part(&mut parts, AdvisoryPart::Offer, &mut stored.offer, seen.offer, offer)?;
    let is_switched = merge_edit(msg!("advisory-part-switch"), &mut stored.enabled, seen.enabled, enabled)?;
    let switched_on = is_switched.then_some(enabled);
    Ok((is_switched || !parts.is_empty()).then(|| Detail::AdvisoryEdited {
        title: stored.title.clone(),
        switched_on,
        parts,
    }))
}

fn merge_part<T: PartialEq>(
    changed: &mut Vec<AdvisoryPart>,
    part: AdvisoryPart,
    stored: &mut T,
    seen: T,
    edited: T,
) -> Result<()> {
    changed.extend(merge_edit(part.name(), stored, seen, edited)?.then_some(part));
    Ok(())
}
