//! The shared fields, and where each field and list is used.

use leptos::prelude::*;
use messages::t;
use model::redline::{Pair, field_settings};
use model::request::ACTION_NAME;
use model::{Definitions, Field, sentence};
use wire::{CatalogField, Role, Used};

use super::actions::ActionCatalogCard;
use super::sensitive::Sensitive;
use crate::changes::Settings;
use crate::components::*;
use crate::session::use_session;

#[derive(Clone)]
enum OpenDialog {
    Adding,
    Pasting,
    Editing(CatalogField),
    Removing(CatalogField),
}

#[component]
pub fn CatalogPage() -> impl IntoView {
    let both = load(|| futures::future::try_join(api::list_fields(), api::list_declared()));
    let search = RwSignal::new(String::new());
    let opened = RwSignal::new(None);
    let author = use_session().has(Role::Author);
    let sensitive = Sensitive::load();
    let on_close = Callback::new(move |()| opened.set(None));
    let on_saved = Callback::new(move |saved: Vec<CatalogField>| {
        opened.set(None);
        both.value.write().iter_mut().for_each(|(catalog, _)| catalog.clone_from(&saved));
        toast(t!("fields-page-saved"));
    });
    let dialog = move || {
        let now = opened.get()?;
        let catalog = both.value.get()?.0;
        Some(match now {
            OpenDialog::Adding => view! { <FieldDialog catalog on_saved on_close /> }.into_any(),
            OpenDialog::Editing(field) => {
                view! { <FieldDialog catalog field=Some(field) on_saved on_close /> }.into_any()
            }
            OpenDialog::Pasting => view! { <SampleDialog catalog on_saved on_close /> }.into_any(),
            OpenDialog::Removing(entry) => view! { <RemoveDialog entry on_saved on_close /> }.into_any(),
        })
    };
    let buttons = author.then(|| {
        view! {
            <button class="btn" on:click=move |_| opened.set(Some(OpenDialog::Pasting))>
                {t!("fields-page-paste")}
            </button>
            <button class="btn primary" on:click=move |_| opened.set(Some(OpenDialog::Adding))>
                <Icon name="plus" />{t!("fields-page-add")}
            </button>
        }
        .into_any()
    });
    let draw = move |(catalog, declared): (Vec<_>, Vec<_>)| {
        move || groups(&catalog, &declared, &search.read(), author.then_some(opened), sensitive)
    };
    view! {
        <Head title=t!("nav-catalog") sub=t!("fields-page-sub").into_any()>
            <SearchBox label=t!("fields-page-search") value=search />
            {buttons}
        </Head>
        <Sheet><ActionCatalogCard /><Failure task=sensitive.task /><Loaded from=both children=draw /></Sheet>
        {dialog}
    }
}

fn groups(
    catalog: &[CatalogField],
    declared: &[Used],
    search: &str,
    opened: Option<RwSignal<Option<OpenDialog>>>,
    sensitive: Sensitive,
) -> AnyView {
    let mut groups: Vec<(String, Vec<AnyView>)> = Vec::new();
    let mut put = |title: String, row| match groups.iter_mut().find(|(found, _)| *found == title) {
        Some((_, rows)) => rows.push(row),
        None => groups.push((title, vec![row])),
    };
    let fields = Vec::from_iter(catalog.iter().map(|entry| entry.field.clone()));
    for entry @ CatalogField { field, group, .. } in catalog.iter().filter(|entry| !entry.field.is_inline()) {
        let group = group.clone().unwrap_or_else(|| t!("fields-page-general"));
        if matches_search(search, &[field.label(), &field.path, &group]) {
            put(group.clone(), field_row(entry, &fields, opened, sensitive));
            for inner in Field::flattened(&field.item_fields()) {
                put(group.clone(), item_row(&inner, field, sensitive));
            }
        }
    }
    let is_known = |path: &String| declared.contains(&Used::Field(path.clone()));
    let only_marked = Vec::from_iter(sensitive.paths().into_iter().filter(|path| !is_known(path)).map(Used::Field));
    for used in declared.iter().chain(&only_marked) {
        let (title, icon, name) = match used {
            Used::Field(path) if Field::find(&fields, path).is_some() => continue,
            Used::Field(path) => (t!("fields-page-outside"), "tag", path),
            Used::List(name) => (t!("fields-page-lists"), "list", name),
        };
        if matches_search(search, &[name]) {
            let uses = view! { <UsesButton used=used.clone() name=name.clone() /> };
            let mark = matches!(used, Used::Field(_)).then(|| sensitive.switch(name, name));
            let row = view! { <Icon name=icon class="muted" /><b class="grow">{name.clone()}</b>{mark}{uses} };
            put(title, view! { <li class="row">{row}</li> }.into_any());
        }
    }
    let advice = match (groups.is_empty(), catalog.len()) {
        (true, _) => Some(("search", t!("fields-page-no-match"), t!("page-other-words"))),
        (_, 1) => Some(("tag", t!("fields-page-empty"), t!("fields-page-empty-text"))),
        _ => None,
    };
    let group = |(title, rows): (String, Vec<AnyView>)| {
        view! {
            <div class="heading row"><h2>{title}</h2><span class="count">{rows.len()}</span></div>
            <ul class="card records">{rows}</ul>
        }
    };
    let advice = advice.map(|(icon, title, text)| view! { <Empty icon title text /> });
    (groups.into_iter().map(group).collect_view(), advice).into_any()
}

fn field_row(
    entry: &CatalogField,
    fields: &[Field],
    opened: Option<RwSignal<Option<OpenDialog>>>,
    sensitive: Sensitive,
) -> AnyView {
    let field = &entry.field;
    let kept = StoredValue::new(entry.clone());
    // The row shows the label and the type itself, so they are left out by comparing with a field that has only those.
    let bare = Field { label: field.label.clone(), values: None, ..Field::new(&field.path, field.kind) };
    let declared = Field { fields: Vec::new(), formula: None, ..field.clone() };
    let settings = field_settings(Pair { before: Some(&bare), after: Some(&declared) });
    let definition = sentence::definition(field, Definitions { fields, tables: entry.table.as_slice() });
    let definition = definition.map(|said| {
        view! { <p><span class="badge accent">{t!("fields-page-calculated")}</span>" "{said.capitalized().text()}</p> }
    });
    let label = sentence::field_label(field).text();
    let needed = field.path == ACTION_NAME;
    let menu = opened.map(|opened| {
        let open = move |what: fn(CatalogField) -> OpenDialog| move || opened.set(Some(what(kept.get_value())));
        view! {
            <Menu label=t!("page-actions-for", name = &label)>
                <MenuItem icon="edit" label=t!("page-edit") on_choose=open(OpenDialog::Editing) />
                <MenuItem icon="trash" label=t!("button-remove") disabled=needed on_choose=open(OpenDialog::Removing) />
            </Menu>
        }
    });
    view! {
        <li class="row catalogued">
            <Icon name=type_icon(field.kind) class="muted" />
            <div class="named"><b>{label.clone()}</b><small>{field.path.clone()}</small></div>
            <span class="kind">{field.kind.label().text()}</span>
            <div class="grow">{definition}<Settings settings whole=true /></div>
            {sensitive.switch(&field.path, &label)}
            <UsesButton used=Used::Field(field.path.clone()) name=label />
            {menu}
        </li>
    }
    .into_any()
}

/// A field of the items of `items`. It is edited with those, and can be sensitive by itself.
fn item_row(field: &Field, items: &Field, sensitive: Sensitive) -> AnyView {
    let label = t!("item-field-label", field = sentence::field_label(field), items = sentence::field_label(items));
    view! {
        <li class="row catalogued">
            <Icon name=type_icon(field.kind) class="muted" />
            <div class="named"><b>{label.clone()}</b><small>{field.path.clone()}</small></div>
            <span class="kind">{field.kind.label().text()}</span>
            <div class="grow"></div>
            {sensitive.switch(&field.path, &label)}
            <UsesButton used=Used::Field(field.path.clone()) name=label />
        </li>
    }
    .into_any()
}

#[component]
fn RemoveDialog(entry: CatalogField, on_saved: Callback<Vec<CatalogField>>, on_close: Callback<()>) -> impl IntoView {
    let task = Task::default();
    let title = t!("fields-page-remove-title", name = entry.field.label());
    let submit = move || task.run(api::remove_field(entry.field.path.clone()), move |catalog| on_saved.run(catalog));
    view! {
        <FormDialog title action=t!("fields-page-remove") task on_submit=submit on_close>
            <p>{t!("fields-page-remove-text")}</p>
        </FormDialog>
    }
}
