//! Putting a value into the field catalog, and taking the catalog's version of it.

use leptos::prelude::*;
use messages::t;
use model::{Edit, Field, Policy, SharedDefinitions};
use wire::CatalogField;

use crate::components::{MenuItem, Task, toast};
use crate::draft::Draft;

/// The menu items for the card that has these `fields`.
#[component]
pub fn SharingItems(fields: Vec<Field>, task: Task) -> impl IntoView {
    let draft = expect_context::<Draft>();
    let document = draft.now();
    let path = &fields.first()?.path;
    let own = document.definitions().extract(path, document.lists());
    let shared = untrack(|| draft.shared_definitions(path));
    let is_shared = Field::find(&shared.fields, path).is_some_and(Field::is_calculated);
    let changes = changed_entries(&draft.catalog.read_untracked(), Policy::new(document.key().clone()), own);
    if changes.is_empty() {
        return None;
    }
    let share = move || {
        task.run(api::save_fields(changes.clone(), draft.catalog.get_untracked()), move |catalog| {
            draft.catalog.set(catalog);
            toast(t!("value-shared"));
        });
    };
    let take = is_shared.then(|| {
        let SharedDefinitions { fields, tables } = shared;
        let edit = Edit::PutDefinitions { fields, tables };
        view! { <MenuItem icon="download" label=t!("value-take-shared") on_choose=move || draft.apply(edit.clone()) /> }
    });
    let label = if is_shared { t!("value-share-again") } else { t!("value-share") };
    Some(view! { <MenuItem icon="upload" label on_choose=share />{take} })
}

/// The entries that the catalog lacks or has otherwise. Its fields of the request stay as they are.
fn changed_entries(catalog: &[CatalogField], mut all: Policy, own: SharedDefinitions) -> Vec<CatalogField> {
    let paths = Vec::from_iter(own.fields.iter().map(|field| field.path.clone()));
    SharedDefinitions { fields: all.fields, tables: all.tables } = Draft::definitions_in(catalog);
    all.apply(Edit::PutDefinitions { fields: own.fields, tables: own.tables });
    let entry = |field: &Field| {
        let group = catalog.iter().find(|entry| entry.field.path == field.path).and_then(|entry| entry.group.clone());
        CatalogField { field: field.clone(), group, table: all.definitions().table_of(field).cloned() }
    };
    let entries = all.fields.iter().filter(|field| paths.contains(&field.path)).map(entry);
    entries.filter(|entry| !catalog.contains(entry)).collect()
}
