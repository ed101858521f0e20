//! Filling the catalog from a pasted request.

use leptos::prelude::*;
use messages::{Message, t};
use model::sample::{self, Found, Sample};
use model::{FieldEntry, FieldType, sentence};
use wire::CatalogField;

use super::field_form::type_badge;
use super::{Checkbox, FieldForm, FormDialog, Task, TextArea};

const EXAMPLE: &str =
    r#"{"user": {"role": "manager"}, "action": {"name": "transfer_funds", "params": {"amount": 500}}}"#;

/// Finds the fields in a pasted request, and adds those that the author confirms to `catalog`. `on_saved` gets the
/// whole new catalog, and should close the dialog.
#[component]
pub fn SampleDialog(
    catalog: Vec<CatalogField>,
    on_saved: Callback<Vec<CatalogField>>,
    #[prop(into)] on_close: Callback<()>,
) -> impl IntoView {
    let task = Task::default();
    let text = RwSignal::new(String::new());
    let sample = RwSignal::new(None);
    let find = move || match Sample::read(&text.read()) {
        Ok(found) => sample.set(Some(found)),
        Err(cause) => task.fail(sentence::full(cause.message())),
    };
    move || match sample.get() {
        Some(sample) => view! { <Confirm sample catalog=catalog.clone() on_saved on_close /> }.into_any(),
        None => view! {
            <FormDialog
                title=t!("component-sample-title")
                action=t!("component-sample-find")
                task
                on_submit=find
                on_close
                wide=true
            >
                <TextArea
                    label=t!("component-sample-label")
                    hint=t!("component-sample-hint")
                    placeholder=EXAMPLE
                    value=text
                    rows=10
                    first=true
                />
            </FormDialog>
        }
        .into_any(),
    }
}

#[derive(Clone)]
struct Candidate {
    found: Found,
    entry: RwSignal<FieldEntry>,
    wanted: RwSignal<bool>,
}

#[component]
fn Confirm(
    sample: Sample,
    catalog: Vec<CatalogField>,
    on_saved: Callback<Vec<CatalogField>>,
    on_close: Callback<()>,
) -> impl IntoView {
    let task = Task::default();
    let mut candidates = Vec::new();
    let mut remarks = Vec::new();
    for mut found in sample.found {
        if let Some(known) = catalog.iter().find(|known| known.field.path == found.field.path) {
            let mut new = std::mem::take(&mut found.field.suggestions);
            new.retain(|name| known.field.kind == found.field.kind && !known.field.offered().contains(name));
            let extended = sample::with_more_item_fields(&known.field, &found.field);
            if new.is_empty() && extended == known.field {
                remarks.push(if sample::reads(&known.field, &found.example) {
                    t!("component-sample-known", path = &found.field.path, label = sentence::field_label(&known.field))
                } else {
                    t!(
                        "component-sample-known-unreadable",
                        path = &found.field.path,
                        label = sentence::field_label(&known.field)
                    )
                });
                continue;
            }
            found.field = extended;
            found.group = known.group.clone();
            found.field.suggestions.extend(new);
        }
        let entry = RwSignal::new(FieldEntry::from(&found.field));
        candidates.push(Candidate { found, entry, wanted: RwSignal::new(true) });
    }
    remarks.extend(
        sample.left_out.iter().map(|(path, cause)| t!("component-sample-left-out", path = path, cause = cause)),
    );

    let rows = candidates.iter().cloned().map(candidate_row).collect_view();
    let (intro, action) = match candidates.len() {
        0 => (t!("component-sample-nothing-new"), t!("button-done")),
        _ => (t!("component-sample-confirm-help"), t!("component-sample-add")),
    };
    let submit = move || {
        let fields =
            candidates.iter().filter(|candidate| candidate.wanted.get()).map(|Candidate { found, entry, .. }| {
                let field = entry
                    .read()
                    .field()
                    .map_err(|cause| t!("component-sample-invalid", label = found.field.label(), cause = cause))?;
                Ok(CatalogField { field, group: found.group.clone(), table: None })
            });
        match fields.collect::<Result<Vec<_>, String>>() {
            Ok(fields) if fields.is_empty() => on_close.run(()),
            Ok(fields) => task.run(api::save_fields(fields, catalog.clone()), move |catalog| on_saved.run(catalog)),
            Err(cause) => task.fail(cause),
        }
    };
    let remark = |text: String| view! { <li><small>{text}</small></li> };
    view! {
        <FormDialog title=t!("component-sample-confirm-title") action task on_submit=submit on_close wide=true>
            <p class="muted">{intro}</p>
            <ul class="found">{rows}</ul>
            <ul class="note" hidden=remarks.is_empty()>{remarks.iter().cloned().map(remark).collect_view()}</ul>
        </FormDialog>
    }
}

fn candidate_row(Candidate { found, entry, wanted }: Candidate) -> AnyView {
    let open = RwSignal::new(false);
    let label = Memo::new(move |_| entry.read().label.clone());
    let kind = Memo::new(move |_| entry.read().kind);
    let path = found.field.path.clone();
    let example = match found.field.kind {
        FieldType::Items => Message::list(found.field.fields.iter().map(sentence::field_label)).text(),
        _ => sentence::sent_value(&found.example, &path, std::slice::from_ref(&found.field), []).to_string(),
    };
    view! {
        <li class="stack">
            <div class="row">
                <div class="grow">
                    {move || view! { <Checkbox label=label.get() hint=path.clone() value=wanted /> }}
                </div>
                <small class="clip example">{example}</small>
                {move || type_badge(kind.get())}
                <button
                    type="button"
                    class="btn small"
                    aria-label=t!("component-sample-adjust-field", label = found.field.label())
                    aria-expanded=move || open.get().to_string()
                    on:click=move |_| open.update(|open| *open = !*open)
                >
                    {t!("component-sample-adjust")}
                </button>
            </div>
            {move || open.get().then(|| view! { <div class="note stack"><FieldForm entry fixed_path=true /></div> })}
        </li>
    }
    .into_any()
}
