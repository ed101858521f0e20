//! The draft's own copies of fields, and its named lists.

use leptos::prelude::*;
use model::{Edit, Field, sentence};
use wire::Used;

use crate::components::{Icon, Menu, MenuItem, UsesDialog, toast, type_icon};
use crate::editor::{Draft, Popup};

/// The catalog's form of each field whose copy here differs from it. Suggestions decide nothing, so they do not count.
pub fn behind(draft: Draft) -> Vec<Field> {
    let (own, catalog) = (draft.fields.read(), draft.catalog.read());
    let differs = |shared: &&Field| {
        Field::find(&own, &shared.path)
            .is_some_and(|own| Field { suggestions: shared.suggestions.clone(), ..own.clone() } != **shared)
    };
    catalog.iter().map(|entry| &entry.field).filter(differs).cloned().collect()
}

#[component]
pub fn Data() -> impl IntoView {
    let (draft, uses) = (expect_context::<Draft>(), RwSignal::new(None::<(Used, String)>));
    let remove = move |edit: Edit| {
        let before = draft.now();
        draft.apply(edit);
        if before == draft.now() {
            toast("A condition still uses it. Remove that first.");
        }
    };
    let row = move |icon, name: String, about: String, popup: Popup, used: Used, removal: Edit| {
        let (popup, used, removal) =
            (StoredValue::new(popup), StoredValue::new((used, name.clone())), StoredValue::new(removal));
        let edit = move || draft.open(popup.get_value());
        view! {
            <div class="item">
                <Icon name=icon class="muted" />
                <button type="button" class="plain-button grow" on:click=move |_| edit()>
                    <b>{name.clone()}</b><small>{about}</small>
                </button>
                <Menu label=format!("Options for {name}")>
                    <MenuItem icon="edit" label="Edit" on_choose=edit />
                    <MenuItem icon="search" label="Find every use" on_choose=move || uses.set(Some(used.get_value())) />
                    <MenuItem icon="trash" label="Remove" on_choose=move || remove(removal.get_value()) />
                </Menu>
            </div>
        }
    };
    let field = move |field: &Field| {
        let (path, about) = (field.path.clone(), format!("{} · {}", field.kind.label(), field.path));
        let update = behind(draft).into_iter().find(|shared| shared.path == path).map(|shared| {
            let label = format!("Update {} from the catalog", field.label());
            view! {
                <p class="note ask row behind">
                    <small class="grow">"Differs from the catalog"</small>
                    <button
                        type="button"
                        class="btn small"
                        aria-label=label
                        on:click=move |_| draft.apply(Edit::PutField(shared.clone()))
                    >
                        "Update"
                    </button>
                </p>
            }
        });
        let (popup, used) = (Popup::Field(path.clone()), Used::Field(path.clone()));
        view! {
            {row(type_icon(field.kind), field.label().into(), about, popup, used, Edit::RemoveField(path))}{update}
        }
    };
    let list = move |(name, entries): (String, std::sync::Arc<Vec<_>>)| {
        let popup = Popup::List { name: Some(name.clone()), kind: None, used_at: None };
        let about = sentence::counted(entries.len(), "entry");
        row("list", name.clone(), about, popup, Used::List(name.clone()), Edit::RemoveList(name))
    };
    let new_list = move |_| draft.open(Popup::List { name: None, kind: None, used_at: None });
    view! {
        <section>
            <div>
                <h2>"Fields"</h2>
                <small>
                    "Each block that you add brings a copy of its field, so a catalog edit never changes a decision."
                </small>
            </div>
            {move || draft.fields.read().iter().map(field).collect_view()}
        </section>
        <section>
            <div>
                <div class="row">
                    <h2>"Lists"</h2><button type="button" class="link end" on:click=new_list>"New list"</button>
                </div>
                <small>"Many values under one name, such as blocked payees. Use one with “is one of”."</small>
            </div>
            {move || draft.lists.get().into_iter().map(list).collect_view()}
        </section>
        {move || uses.get().map(|(used, name)| view! { <UsesDialog used name on_close=move || uses.set(None) /> })}
    }
}
