//! Describing a field, and saving it to the catalog.

use leptos::prelude::*;
use model::{FieldEntry, FieldType};
use wire::CatalogField;

use super::{Bound, FormDialog, Select, Task, TextArea, TextBox, Tick};

/// The boxes for one field, to be put inside a form. `entry.field()` gives the field, or what to mend.
#[component]
pub fn FieldForm(entry: RwSignal<FieldEntry>, #[prop(optional)] fixed_path: bool) -> impl IntoView {
    let text = move |part: fn(&mut FieldEntry) -> &mut String| Bound::part(entry, part);
    let kind = Memo::new(move |_| entry.read().kind);
    let options = move || match kind.get() {
        FieldType::Integer | FieldType::Number => bounds(entry),
        kind @ (FieldType::Choice | FieldType::Text | FieldType::List) => {
            let (label, hint) = match kind {
                FieldType::Choice => ("Values", "One on each line. Rules reject a request that has any other."),
                _ => ("Suggestions", "One on each line. They are offered to authors, and other values are allowed."),
            };
            view! {
                <TextArea label hint value=text(|entry| &mut entry.offered) optional={kind != FieldType::Choice} />
                <Tick label="Ignore upper and lower case" value=Bound::part(entry, |entry| &mut entry.ignore_case) />
            }
            .into_any()
        }
        FieldType::Boolean | FieldType::Date | FieldType::Datetime => ().into_any(),
    };

    let assumes = Memo::new(move |_| entry.read().if_missing.is_some());
    let assume = Bound::new(move || assumes.get(), move |on: bool| entry.write().if_missing = on.then(String::new));
    let assumed = move || {
        let (label, value) = ("Value when missing", text(|entry| entry.if_missing.get_or_insert_default()));
        assumes.get().then(|| match kind.get() {
            FieldType::List => {
                view! { <TextArea label value optional=true hint="One item on each line." /> }.into_any()
            }
            kind => view! { <TextBox label value optional={kind == FieldType::Text} placeholder=example(kind) /> }
                .into_any(),
        })
    };
    view! {
        <div class="pair">
            <TextBox label="Label" value=text(|entry| &mut entry.label) placeholder="Amount" optional=true first=true />
            <Select label="Type" value=Bound::part(entry, |entry| &mut entry.kind) options=type_options() />
        </div>
        <TextBox
            label="Path"
            value=text(|entry| &mut entry.path)
            readonly=fixed_path
            placeholder="action.params.amount"
            hint="Where requests carry the value: names joined by dots."
        />
        {options}
        <Tick
            label="Assume a value when it is missing"
            hint="Otherwise a rule that needs it rejects a request that lacks it."
            value=assume
        />
        {assumed}
    }
}

pub fn bounds(entry: RwSignal<FieldEntry>) -> AnyView {
    let (min, max) = (Bound::part(entry, |entry| &mut entry.min), Bound::part(entry, |entry| &mut entry.max));
    view! {
        <div class="pair">
            <TextBox label="Lowest value" value=min optional=true placeholder="None" />
            <TextBox label="Highest value" value=max optional=true placeholder="None" />
        </div>
    }
    .into_any()
}

pub fn type_options() -> Vec<(FieldType, String)> {
    FieldType::ALL.into_iter().map(|kind| (kind, kind.label().into())).collect()
}

fn example(kind: FieldType) -> &'static str {
    match kind {
        FieldType::Boolean => "yes or no",
        FieldType::Choice => "One of its values",
        FieldType::Text | FieldType::List => "Empty text",
        FieldType::Integer | FieldType::Number => "0",
        FieldType::Date => "2026-03-31",
        FieldType::Datetime => "2026-03-31T09:00:00Z",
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
    let (task, editing) = (Task::default(), field.is_some());
    let entry = RwSignal::new(field.as_ref().map(|old| FieldEntry::from(&old.field)).unwrap_or_default());
    let group = RwSignal::new(field.and_then(|old| old.group).unwrap_or_default());
    let submit = move || {
        let field = match entry.read().field() {
            Ok(field) => field,
            Err(cause) => return task.fail(cause),
        };
        if let Some(taken) = catalog.iter().find(|known| !editing && known.field.path == field.path) {
            return task.fail(format!("The catalog has this path already, as “{}”.", taken.field.label()));
        }
        let group = Some(group.read().trim().to_owned()).filter(|group| !group.is_empty());
        let call = api::save_fields(vec![CatalogField { field, group }], catalog.clone());
        task.run(call, move |catalog| on_saved.run(catalog));
    };
    let (title, action) = if editing { ("Edit the field", "Save field") } else { ("Add a field", "Add field") };
    let copies = "Policies keep their own copy, so no decision changes until a policy takes this up and is published.";
    view! {
        <FormDialog title action task on_submit=submit on_close>
            <FieldForm entry fixed_path=editing />
            <TextBox label="Group" value=group optional=true hint="Its heading in the palette, such as User." />
            {editing.then(|| view! { <p class="note">{copies}</p> })}
        </FormDialog>
    }
}
