//! The policy that a whole model gives: what it reads, what it works out, and its rules.

use leptos::prelude::*;
use messages::{Message, count, t};
use model::{FieldType, Outcome, sentence};
use tables::Correction;
use tables::import::{ModelPreview, PreviewInput, PreviewValue, Role};

use super::column::outcome_words;
use crate::components::{Bound, OutcomeBadge, Select};
use crate::transfer::import::Import;

/// The types that a value can have of which a model does not say which.
const OPEN_TYPES: [FieldType; 5] =
    [FieldType::Text, FieldType::Number, FieldType::Boolean, FieldType::List, FieldType::Items];

#[component]
pub fn ModelSummary(import: Import) -> impl IntoView {
    let model = Memo::new(move |_| import.preview(|preview| preview.model.clone().unwrap_or_default()));
    let inputs = Memo::new(move |_| model.read().inputs.clone());
    let values = Memo::new(move |_| model.read().values.clone());
    let rule = |(outcome, sentence): &(Outcome, Message)| {
        view! { <li class="row"><span class="grow">{sentence.text()}</span><OutcomeBadge outcome=*outcome /></li> }
    };
    let more_rules = move || more(import.preview(|it| it.rule_count).saturating_sub(model.read().rules.len()));
    view! {
        <div class="stack model-summary">
            <section aria-labelledby="model-inputs">
                <h2 id="model-inputs">{t!("import-model-inputs")}</h2>
                <ul class="card model-inputs">
                    <For
                        each=move || inputs.get()
                        key=|it| (it.field.path.clone(), it.is_guessed, (!it.is_guessed).then_some(it.field.kind))
                        children=move |it| input(import, it)
                    />
                </ul>
            </section>
            <section aria-labelledby="model-values" hidden=move || values.read().is_empty()>
                <h2 id="model-values">{t!("import-model-values")}</h2>
                <ul class="card model-lines">{move || values.get().into_iter().map(value).collect_view()}</ul>
            </section>
            <section aria-labelledby="model-rules">
                <h2 id="model-rules">{t!("import-model-rules")}</h2>
                {outcomes(import, model)}
                <ol class="card model-lines">{move || model.read().rules.iter().map(rule).collect_view()}{more_rules}</ol>
            </section>
        </div>
    }
}

fn input(import: Import, PreviewInput { field, is_guessed }: PreviewInput) -> AnyView {
    let label = sentence::field_label(&field).text();
    if !is_guessed {
        return view! { <li><b>{label}</b><small>{field.kind.label().text()}</small></li> }.into_any();
    }
    let (path, guess) = (StoredValue::new(field.path), field.kind);
    let value = Bound::new(
        move || import.upload.options.read().types.get(&path.get_value()).copied().unwrap_or(guess),
        move |kind| import.correct(Correction::Type(path.get_value(), kind)),
    );
    let options = OPEN_TYPES.map(|kind| (kind, kind.label().text())).into();
    view! { <li><Select label=t!("import-model-type", field = label) value options /></li> }.into_any()
}

fn value(PreviewValue { name, kind, rows, more: rest, summary }: PreviewValue) -> AnyView {
    let title = view! { <b>{name.text()}</b>" "<small>{kind.text()}</small><p>{summary.text()}</p> };
    if rows.is_empty() {
        return view! { <li>{title}</li> }.into_any();
    }
    let rows = rows.into_iter().map(|row| view! { <li>{row.capitalized().text()}</li> }).collect_view();
    view! { <li><details><summary>{title}</summary><ol>{rows}{more(rest)}</ol></details></li> }.into_any()
}

fn more(rest: usize) -> impl IntoView {
    (rest > 0).then(|| view! { <li class="muted">{t!("import-model-more", more = count(rest))}</li> })
}

/// Which result gives the outcome, and what each of its values stands for.
fn outcomes(import: Import, model: Memo<ModelPreview>) -> AnyView {
    let results = Memo::new(move |_| model.read().results.clone());
    let choose = move |path: Option<String>| {
        let mut options = import.upload.options.write();
        options.outcomes.clear();
        options.roles = path.into_iter().map(|path| (path, Role::Outcome)).collect();
    };
    let select = move || {
        let offered = results.get().into_iter().map(|(path, label)| (Some(path), label));
        let options: Vec<_> = [(None, t!("import-not-chosen"))].into_iter().chain(offered).collect();
        let value = Bound::new(move || model.read().deciding.clone(), choose);
        (options.len() > 1).then(|| view! { <Select label=t!("import-model-deciding") value options /> })
    };
    view! { <div class="model-outcomes">{select}{outcome_words(import)}</div> }.into_any()
}
