//! Filling the catalog from a pasted request.

use leptos::prelude::*;
use model::sample::{self, Found, Sample};
use model::{FieldEntry, sentence};
use wire::CatalogField;

use super::{FieldForm, FormDialog, Icon, Task, TextArea, Tick, type_icon};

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
    let (task, text, sample) = (Task::default(), RwSignal::new(String::new()), RwSignal::new(None));
    let find = move || match Sample::read(&text.read()) {
        Ok(found) => sample.set(Some(found)),
        Err(cause) => task.fail(format!("{}.", sentence::capitalised(&cause.to_string()))),
    };
    move || match sample.get() {
        Some(sample) => view! { <Confirm sample catalog=catalog.clone() on_saved on_close /> }.into_any(),
        None => view! {
            <FormDialog title="Paste a sample request" action="Find fields" task on_submit=find on_close wide=true>
                <TextArea
                    label="Sample request"
                    hint="Ask whoever runs the calling program for one. It stays in this browser."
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
    let (mut candidates, mut remarks) = (Vec::new(), Vec::new());
    for mut found in sample.found {
        if let Some(known) = catalog.iter().find(|known| known.field.path == found.field.path) {
            let mut new = std::mem::take(&mut found.field.suggestions);
            new.retain(|name| known.field.kind == found.field.kind && !known.field.offered().contains(name));
            if new.is_empty() {
                let fits = sample::reads(&known.field, &found.example);
                let but = if fits { "" } else { ", which cannot read the sample's value" };
                remarks.push(format!("{} is in the catalog as “{}”{but}", found.field.path, known.field.label()));
                continue;
            }
            (found.field, found.group) = (known.field.clone(), known.group.clone());
            found.field.suggestions.extend(new);
        }
        let entry = RwSignal::new(FieldEntry::from(&found.field));
        candidates.push(Candidate { found, entry, wanted: RwSignal::new(true) });
    }
    remarks.extend(sample.left_out.iter().map(|(path, cause)| format!("{path} is left out: {cause}")));

    let rows = candidates.iter().cloned().map(candidate_row).collect_view();
    let (intro, action) = match candidates.len() {
        0 => ("The sample has no field that the catalog lacks.", "Done"),
        _ => ("Untick what rules will not need, and adjust any label or type that is not right.", "Add to catalog"),
    };
    let submit = move || {
        let fields =
            candidates.iter().filter(|candidate| candidate.wanted.get()).map(|Candidate { found, entry, .. }| {
                let field = entry.read().field().map_err(|cause| format!("{}: {cause}", found.field.path))?;
                Ok(CatalogField { field, group: found.group.clone() })
            });
        match fields.collect::<Result<Vec<_>, String>>() {
            Ok(fields) if fields.is_empty() => on_close.run(()),
            Ok(fields) => task.run(api::save_fields(fields, catalog.clone()), move |catalog| on_saved.run(catalog)),
            Err(cause) => task.fail(cause),
        }
    };
    let remark = |text: String| view! { <li><small>{text}"."</small></li> };
    view! {
        <FormDialog title="Confirm the fields found" action task on_submit=submit on_close wide=true>
            <p class="muted">{intro}</p>
            <ul class="found">{rows}</ul>
            <ul class="note" hidden=remarks.is_empty()>{remarks.iter().cloned().map(remark).collect_view()}</ul>
        </FormDialog>
    }
}

fn candidate_row(Candidate { found, entry, wanted }: Candidate) -> AnyView {
    let open = RwSignal::new(false);
    let (label, kind) = (Memo::new(move |_| entry.read().label.clone()), Memo::new(move |_| entry.read().kind));
    let (path, example) = (found.field.path.clone(), sentence::value(&found.example, found.field.kind));
    view! {
        <li class="stack">
            <div class="row">
                <div class="grow">{move || view! { <Tick label=label.get() hint=path.clone() value=wanted /> }}</div>
                <small class="clip example">{example}</small>
                {move || view! { <span class="badge"><Icon name=type_icon(kind.get()) />{kind.get().label()}</span> }}
                <button
                    type="button"
                    class="btn small"
                    aria-label=format!("Adjust {}", found.field.path)
                    aria-expanded=move || open.get().to_string()
                    on:click=move |_| open.update(|open| *open = !*open)
                >
                    "Adjust"
                </button>
            </div>
            {move || open.get().then(|| view! { <div class="note stack"><FieldForm entry fixed_path=true /></div> })}
        </li>
    }
    .into_any()
}
