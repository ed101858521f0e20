//! Describing a field, and saving it to the catalog.

use leptos::prelude::*;
use messages::t;
use model::{FieldEntry, FieldType, ShownAs, naming, sentence};
use wire::CatalogField;

use super::{Bound, Checkbox, FormDialog, Icon, Select, Task, TextArea, TextBox, type_icon};

/// The boxes for one field, to be put inside a form. `entry.field()` gives the field, or what to mend.
#[component]
pub fn FieldForm(
    entry: RwSignal<FieldEntry>,
    #[prop(optional)] fixed_path: bool,
    /// It is a field of each item of another field.
    #[prop(optional)]
    in_item: bool,
) -> impl IntoView {
    let is_calculated = entry.read_untracked().is_calculated();
    let text = move |part: fn(&mut FieldEntry) -> &mut String| Bound::part(entry, part);
    // A new field's path follows its label for as long as it is the one that was suggested.
    let is_new = !fixed_path && entry.read_untracked().path.is_empty();
    let set_label = move |label: String| {
        let mut entry = entry.write();
        if is_new && (entry.path.is_empty() || entry.path == suggested_path(&entry.label)) {
            entry.path = suggested_path(&label);
        }
        entry.label = label;
    };
    let label = Bound::new(move || entry.read().label.clone(), set_label);
    let (path_hint, path_example) = match fixed_path {
        _ if in_item => (t!("field-item-path-hint"), "price"),
        true => (t!("component-field-path-fixed"), ""),
        false => (t!("component-field-path-hint"), "action.params.amount"),
    };
    let path = (!is_calculated).then(|| {
        let label = t!("component-field-path");
        let value = text(|entry| &mut entry.path);
        view! { <TextBox label value readonly=fixed_path placeholder=path_example hint=path_hint /> }
    });
    let mut types = type_options();
    types.retain(|(kind, _)| !is_calculated || *kind != FieldType::Items);
    let kind = Memo::new(move |_| entry.read().kind);
    let options = move || match kind.get() {
        FieldType::Integer | FieldType::Number => (view! { <NumberFormatForm entry /> }, bounds(entry)).into_any(),
        FieldType::Items => untrack(|| item_fields(entry)),
        kind @ (FieldType::Choice | FieldType::Text | FieldType::List) => {
            let (label, hint) = match kind {
                FieldType::Choice => (t!("component-field-values"), t!("component-field-values-hint")),
                _ => (t!("component-field-suggestions"), t!("component-field-suggestions-hint")),
            };
            view! {
                <TextArea label hint value=text(|entry| &mut entry.offered) optional={kind != FieldType::Choice} />
                <Checkbox
                    label=t!("component-field-ignore-case")
                    value=Bound::part(entry, |entry| &mut entry.ignore_case)
                />
            }
            .into_any()
        }
        FieldType::Boolean | FieldType::Date | FieldType::Datetime => ().into_any(),
    };

    let assumes = Memo::new(move |_| entry.read().if_missing.is_some());
    let assume = Bound::new(move || assumes.get(), move |on: bool| entry.write().if_missing = on.then(String::new));
    let assumed = move || {
        let label = t!("component-field-if-missing");
        let value = text(|entry| entry.if_missing.get_or_insert_default());
        assumes.get().then(|| match kind.get() {
            FieldType::Items => view! { <small>{t!("field-assume-no-items")}</small> }.into_any(),
            FieldType::List => {
                view! { <TextArea label value optional=true hint=t!("component-field-list-hint") /> }.into_any()
            }
            kind => view! { <TextBox label value optional={kind == FieldType::Text} placeholder=example(kind) /> }
                .into_any(),
        })
    };
    view! {
        <div class="pair">
            <TextBox
                label=t!("component-field-label")
                value=label
                placeholder=t!("component-field-label-example")
                optional=true
                first=true
            />
            <Select
                label=t!("component-field-type")
                value=Bound::part(entry, |entry| &mut entry.kind)
                options=types
            />
        </div>
        {path}
        {options}
        <Checkbox
            label=t!("component-field-assume")
            hint=t!("component-field-assume-hint")
            value=assume
        />
        {assumed}
    }
}

/// Whether a number is shown as a percentage, as money or with a unit.
#[component]
pub fn NumberFormatForm(entry: RwSignal<FieldEntry>) -> impl IntoView {
    let shown_as = Memo::new(move |_| entry.read().shown_as);
    let value = Bound::new(move || shown_as.get(), move |chosen| entry.write().show_as(chosen));
    let options = vec![
        (ShownAs::Number, t!("field-show-number")),
        (ShownAs::Percent, t!("field-show-percent")),
        (ShownAs::Money, t!("field-show-money")),
        (ShownAs::Unit, t!("field-show-unit")),
    ];
    let detail = move || {
        let value = Bound::part(entry, |entry| &mut entry.unit);
        match shown_as.get() {
            ShownAs::Number => ().into_any(),
            ShownAs::Percent => view! { <small class="beside">{t!("field-show-percent-hint")}</small> }.into_any(),
            ShownAs::Money => {
                view! { <TextBox label=t!("field-currency") value placeholder="$" optional=true /> }.into_any()
            }
            ShownAs::Unit => {
                view! { <TextBox label=t!("field-unit") value placeholder=t!("field-unit-example") /> }.into_any()
            }
        }
    };
    view! { <div class="pair"><Select label=t!("field-show-as") value options />{detail}</div> }
}

/// The fields of each item, each of which unfolds to a form of its own.
fn item_fields(entry: RwSignal<FieldEntry>) -> AnyView {
    let start = entry.read_untracked().fields.clone();
    let known = start.len();
    // `None` once it has been removed, so that the rows below keep their places.
    let rows = RwSignal::new(Vec::from_iter(start.into_iter().map(Some)));
    let write = move |rows: &Vec<Option<FieldEntry>>, _: Option<&_>, _| {
        entry.write().fields = rows.iter().flatten().cloned().collect()
    };
    Effect::watch(move || rows.get(), write, false);
    let present = move || Vec::from_iter((0..rows.read().len()).filter(|&index| rows.read()[index].is_some()));
    let row = move |index: usize| item_field(rows, index, index >= known);
    view! {
        <fieldset class="stack item-fields">
            <legend>{t!("field-item-fields")}</legend>
            <For each=present key=|index| *index children=row />
            <button type="button" class="link row" on:click=move |_| rows.write().push(Some(FieldEntry::default()))>
                <Icon name="plus" />{t!("field-item-add")}
            </button>
        </fieldset>
    }
    .into_any()
}

fn item_field(rows: RwSignal<Vec<Option<FieldEntry>>>, index: usize, is_new: bool) -> AnyView {
    let entry = RwSignal::new(rows.read_untracked()[index].clone().unwrap_or_default());
    let write = move |edited: &FieldEntry, _: Option<&_>, _| rows.write()[index] = Some(edited.clone());
    Effect::watch(move || entry.get(), write, false);
    let is_open = RwSignal::new(is_new);
    let kind = Memo::new(move |_| entry.read().kind);
    let name = move || {
        let entry = entry.read();
        [&entry.label, &entry.path]
            .into_iter()
            .find(|name| !name.is_empty())
            .cloned()
            .unwrap_or_else(|| t!("field-item-new"))
    };
    let form = move || is_open.get().then(|| view! { <div class="note stack"><FieldForm entry in_item=true /></div> });
    view! {
        <div class="row">
            <b class="grow">{name}</b>
            {move || type_badge(kind.get())}
            <button
                type="button"
                class="btn small"
                aria-label=move || t!("component-sample-adjust-field", label = name())
                aria-expanded=move || is_open.get().to_string()
                on:click=move |_| is_open.update(|open| *open = !*open)
            >
                {t!("component-sample-adjust")}
            </button>
            <button
                type="button"
                class="btn quiet small"
                aria-label=move || t!("field-item-remove", label = name())
                on:click=move |_| rows.write()[index] = None
            >
                <Icon name="trash" />
            </button>
        </div>
        {form}
    }
    .into_any()
}

pub(super) fn type_badge(kind: FieldType) -> AnyView {
    view! { <span class="badge"><Icon name=type_icon(kind) />{kind.label().text()}</span> }.into_any()
}

/// Empty if the label has no letters or digits.
fn suggested_path(label: &str) -> String {
    naming::field_path(label, &[]).unwrap_or_default()
}

pub fn bounds(entry: RwSignal<FieldEntry>) -> AnyView {
    let min = Bound::part(entry, |entry| &mut entry.min);
    let max = Bound::part(entry, |entry| &mut entry.max);
    view! {
        <div class="pair">
            <TextBox
                label=t!("component-field-min")
                value=min
                optional=true
                placeholder=t!("component-field-no-limit")
            />
            <TextBox
                label=t!("component-field-max")
                value=max
                optional=true
                placeholder=t!("component-field-no-limit")
            />
        </div>
    }
    .into_any()
}

pub fn type_options() -> Vec<(FieldType, String)> {
    FieldType::ALL.into_iter().map(|kind| (kind, kind.label().into())).collect()
}

fn example(kind: FieldType) -> String {
    match kind {
        FieldType::Boolean => t!("component-field-example-boolean"),
        FieldType::Choice => t!("component-field-example-choice"),
        FieldType::Text | FieldType::List | FieldType::Items => t!("component-field-example-text"),
        FieldType::Integer | FieldType::Number => "0".into(),
        FieldType::Date => "2026-03-31".into(),
        FieldType::Datetime => "2026-03-31T09:00:00Z".into(),
    }
}

/// Adds a field to `catalog`, or edits `field`. `on_saved` gets the whole new catalog, and should close the dialog.
#[component]
pub fn FieldDialog(
    catalog: Vec<CatalogField>,
    #[prop(optional_no_strip)] field: Option<CatalogField>,
    on_saved: Callback<Vec<CatalogField>>,
    #[prop(into)] on_close: Callback<()>,
) -> impl IntoView {
    let task = Task::default();
    let editing = field.is_some();
    let entry = RwSignal::new(field.as_ref().map(|old| FieldEntry::from(&old.field)).unwrap_or_default());
    let group = RwSignal::new(field.and_then(|old| old.group).unwrap_or_default());
    let submit = move || {
        let field = match entry.read().field() {
            Ok(field) => field,
            Err(cause) => return task.fail(cause),
        };
        if let Some(taken) = catalog.iter().find(|known| !editing && known.field.path == field.path) {
            return task.fail(t!("component-field-path-taken", label = sentence::field_label(&taken.field)));
        }
        let group = Some(group.read().trim().to_owned()).filter(|group| !group.is_empty());
        let call = api::save_fields(vec![CatalogField { field, group, table: None }], catalog.clone());
        task.run(call, move |catalog| on_saved.run(catalog));
    };
    let (title, action) = if editing {
        (t!("component-field-edit-title"), t!("component-field-save"))
    } else {
        (t!("component-field-add-title"), t!("component-field-add"))
    };
    let copies = t!("component-field-copies");
    view! {
        <FormDialog title action task on_submit=submit on_close>
            <FieldForm entry fixed_path=editing />
            <TextBox
                label=t!("component-field-group")
                value=group
                optional=true
                hint=t!("component-field-group-hint")
            />
            {editing.then(|| view! { <p class="note">{copies}</p> })}
        </FormDialog>
    }
}
