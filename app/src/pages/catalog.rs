//! The shared fields, and where each field and list is used.

use leptos::prelude::*;
use model::redline::{Pair, field_settings};
use model::request::ACTION_NAME;
use wire::{CatalogField, Role, Used};

use super::actions::ActionCatalogCard;
use super::changes::Settings;
use super::sensitive::Sensitive;
use crate::components::*;
use crate::shell::use_session;

#[derive(Clone)]
enum Doing {
    Adding,
    Pasting,
    Editing(CatalogField),
    Removing(CatalogField),
}

#[component]
pub fn CatalogPage() -> impl IntoView {
    let both = load(|| futures::future::try_join(api::list_fields(), api::list_declared()));
    let (search, doing, author) = (RwSignal::new(String::new()), RwSignal::new(None), use_session().has(Role::Author));
    let sensitive = Sensitive::load();
    let on_close = Callback::new(move |()| doing.set(None));
    let on_saved = Callback::new(move |saved: Vec<CatalogField>| {
        doing.set(None);
        both.value.write().iter_mut().for_each(|(catalog, _)| catalog.clone_from(&saved));
        toast("The catalog is saved");
    });
    let dialog = move || {
        let (now, catalog) = (doing.get()?, both.value.get()?.0);
        Some(match now {
            Doing::Adding => view! { <FieldDialog catalog on_saved on_close /> }.into_any(),
            Doing::Editing(field) => view! { <FieldDialog catalog field=Some(field) on_saved on_close /> }.into_any(),
            Doing::Pasting => view! { <SampleDialog catalog on_saved on_close /> }.into_any(),
            Doing::Removing(entry) => view! { <RemoveDialog entry on_saved on_close /> }.into_any(),
        })
    };
    let buttons = author.then(|| {
        view! {
            <button class="btn" on:click=move |_| doing.set(Some(Doing::Pasting))>"Paste a sample request"</button>
            <button class="btn primary" on:click=move |_| doing.set(Some(Doing::Adding))>
                <Icon name="plus" />"Add a field"
            </button>
        }
        .into_any()
    });
    let draw = move |(catalog, declared): (Vec<_>, Vec<_>)| {
        move || groups(&catalog, &declared, &search.read(), author.then_some(doing), sensitive)
    };
    view! {
        <Head title="Catalog" sub="The actions that exist, and the values of a request that rules can read.".into_any()>
            <SearchBox label="Search fields and lists" value=search />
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
    doing: Option<RwSignal<Option<Doing>>>,
    sensitive: Sensitive,
) -> AnyView {
    let mut groups: Vec<(&str, Vec<AnyView>)> = Vec::new();
    let mut put = |title, row| match groups.iter_mut().find(|(found, _)| *found == title) {
        Some((_, rows)) => rows.push(row),
        None => groups.push((title, vec![row])),
    };
    for entry @ CatalogField { field, group } in catalog {
        let group = group.as_deref().unwrap_or("General");
        if answers_search(search, &[field.label(), &field.path, group]) {
            put(group, field_row(entry, doing, sensitive));
        }
    }
    let is_known = |path: &String| declared.contains(&Used::Field(path.clone()));
    let only_marked = Vec::from_iter(sensitive.paths().into_iter().filter(|path| !is_known(path)).map(Used::Field));
    for used in declared.iter().chain(&only_marked) {
        let (title, icon, name) = match used {
            Used::Field(path) if catalog.iter().any(|entry| entry.field.path == *path) => continue,
            Used::Field(path) => ("Fields outside the catalog", "tag", path),
            Used::List(name) => ("Named lists in policies", "list", name),
        };
        if answers_search(search, &[name]) {
            let uses = view! { <UsesButton used=used.clone() name=name.clone() /> };
            let mark = matches!(used, Used::Field(_)).then(|| sensitive.switch(name, name));
            let row = view! { <Icon name=icon class="muted" /><b class="grow">{name.clone()}</b>{mark}{uses} };
            put(title, view! { <li class="row">{row}</li> }.into_any());
        }
    }
    let advice = match (groups.is_empty(), catalog.len()) {
        (true, _) => Some(("search", "No field or list matches", "Try fewer or other words.")),
        (_, 1) => {
            Some(("tag", "No fields of your own yet", "An author adds them one by one, or from a sample request."))
        }
        _ => None,
    };
    let group = |(title, rows): (&str, Vec<AnyView>)| {
        view! {
            <div class="heading row"><h2>{title.to_owned()}</h2><span class="count">{rows.len()}</span></div>
            <ul class="card records">{rows}</ul>
        }
    };
    let advice = advice.map(|(icon, title, text)| view! { <Empty icon title text /> });
    (groups.into_iter().map(group).collect_view(), advice).into_any()
}

fn field_row(entry: &CatalogField, doing: Option<RwSignal<Option<Doing>>>, sensitive: Sensitive) -> AnyView {
    let (field, kept) = (&entry.field, StoredValue::new(entry.clone()));
    let mut settings = field_settings(Pair { before: None, after: Some(field) });
    settings.retain(|(name, _)| !["Label", "Type"].contains(name));
    let (label, needed) = (field.label().to_owned(), field.path == ACTION_NAME);
    let menu = doing.map(|doing| {
        let open = move |what: fn(CatalogField) -> Doing| move || doing.set(Some(what(kept.get_value())));
        view! {
            <Menu label=format!("Actions for {label}")>
                <MenuItem icon="edit" label="Edit" on_choose=open(Doing::Editing) />
                <MenuItem icon="trash" label="Remove" disabled=needed on_choose=open(Doing::Removing) />
            </Menu>
        }
    });
    view! {
        <li class="row catalogued">
            <Icon name=type_icon(field.kind) class="muted" />
            <div class="named"><b>{label.clone()}</b><small>{field.path.clone()}</small></div>
            <span class="kind">{field.kind.label()}</span>
            <div class="grow"><Settings settings whole=true /></div>
            {sensitive.switch(&field.path, &label)}
            <UsesButton used=Used::Field(field.path.clone()) name=label />
            {menu}
        </li>
    }
    .into_any()
}

#[component]
fn RemoveDialog(entry: CatalogField, on_saved: Callback<Vec<CatalogField>>, on_close: Callback<()>) -> impl IntoView {
    let (task, title) = (Task::default(), format!("Remove {}?", entry.field.label()));
    let submit = move || task.run(api::remove_field(entry.field.path.clone()), move |catalog| on_saved.run(catalog));
    view! {
        <FormDialog title action="Remove field" task on_submit=submit on_close>
            <p>"It leaves the palette. Policies that use it keep their own copy, so no decision changes."</p>
        </FormDialog>
    }
}
