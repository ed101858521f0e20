//! The draft's own copies of fields, and its named lists.

use leptos::prelude::*;
use messages::{count, t};
use model::{Edit, Field, sentence};
use wire::Used;

use crate::components::{Icon, Menu, MenuItem, UsesDialog, differs_from_catalog, toast, type_icon};
use crate::draft::{Draft, Popup};

/// The catalog's version of each field whose copy in the draft differs.
pub fn outdated_fields(draft: Draft) -> Vec<Field> {
    let own = draft.fields.read();
    let catalog = draft.catalog.read();
    let differs =
        |shared: &&Field| Field::find(&own, &shared.path).is_some_and(|own| differs_from_catalog(own, shared));
    catalog.iter().map(|entry| &entry.field).filter(differs).cloned().collect()
}

#[component]
pub fn Data() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let uses = RwSignal::new(None::<(Used, String)>);
    let remove = move |edit: Edit| {
        let before = draft.now();
        draft.apply(edit);
        if before == draft.now() {
            toast(t!("data-still-used"));
        }
    };
    let row = move |icon, name: String, about: String, popup: Popup, used: Used, removal: Edit| {
        let popup = StoredValue::new(popup);
        let used = StoredValue::new((used, name.clone()));
        let removal = StoredValue::new(removal);
        let find_uses = move || uses.set(Some(used.get_value()));
        let edit = move || draft.open(popup.get_value());
        view! {
            <div class="item">
                <Icon name=icon class="muted" />
                <button type="button" class="plain-button grow" on:click=move |_| edit()>
                    <b>{name.clone()}</b><small>{about}</small>
                </button>
                <Menu label=t!("data-options", name = &name)>
                    <MenuItem icon="edit" label=t!("data-edit") on_choose=edit />
                    <MenuItem icon="search" label=t!("data-find-uses") on_choose=find_uses />
                    <MenuItem icon="trash" label=t!("button-remove") on_choose=move || remove(removal.get_value()) />
                </Menu>
            </div>
        }
    };
    let field = move |field: &Field| {
        let path = field.path.clone();
        let name = sentence::field_label(field).text();
        let about = format!("{} · {path}", field.kind.label());
        let update = outdated_fields(draft).into_iter().find(|shared| shared.path == path).map(|shared| {
            let label = t!("data-update-named", name = &name);
            view! {
                <p class="note ask row outdated">
                    <small class="grow">{t!("data-differs")}</small>
                    <button
                        type="button"
                        class="btn small"
                        aria-label=label
                        on:click=move |_| draft.apply(Edit::PutField(shared.clone()))
                    >
                        {t!("data-update")}
                    </button>
                </p>
            }
        });
        let popup = Popup::Field(path.clone());
        let used = Used::Field(path.clone());
        view! {
            {row(type_icon(field.kind), name, about, popup, used, Edit::RemoveField(path))}{update}
        }
    };
    let list = move |(name, entries): (String, std::sync::Arc<Vec<_>>)| {
        let popup = Popup::List { name: Some(name.clone()), kind: None, used_at: None };
        let about = t!("data-entries", entries = count(entries.len()));
        row("list", name.clone(), about, popup, Used::List(name.clone()), Edit::RemoveList(name))
    };
    let new_list = move |_| draft.open(Popup::List { name: None, kind: None, used_at: None });
    view! {
        <section>
            <div>
                <h2>{t!("palette-fields")}</h2>
                <small>{t!("data-fields-about")}</small>
            </div>
            {move || draft.fields.read().iter().filter(|field| !field.is_calculated()).map(field).collect_view()}
        </section>
        <section>
            <div>
                <div class="row">
                    <h2>{t!("data-lists")}</h2>
                    <button type="button" class="link end" on:click=new_list>{t!("data-new-list")}</button>
                </div>
                <small>{t!("data-lists-about")}</small>
            </div>
            {move || draft.lists.get().into_iter().map(list).collect_view()}
        </section>
        {move || uses.get().map(|(used, name)| view! { <UsesDialog used name on_close=move || uses.set(None) /> })}
    }
}
