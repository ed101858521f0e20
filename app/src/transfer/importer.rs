//! From a file to a policy: choosing it, seeing how it was understood, and correcting that.

use jobs::PreviewImport;
use leptos::prelude::*;
use model::{Field, Outcome, Policy, sentence};
use tables::FileOptions;
use tables::import::{ImportOptions, Preview};

use super::preview::PreviewTable;
use super::{ChosenFile, Doubts, DropZone, Notes, ReadingChoices, Upload};
use crate::components::{Bound, Select};

const ACCEPT: &str = ".xlsx,.csv,.tsv,.txt,.dmn,.xml,.json";

#[derive(Clone, Copy)]
pub struct Import {
    pub upload: Upload<ImportOptions, Preview>,
    /// The fields that a column may test: those of the policy that is replaced, and the catalog's.
    pub known: Memo<Vec<Field>>,
}

impl Import {
    pub fn new(catalog: Vec<Field>, onto: Signal<Option<Policy>>) -> Self {
        let known = Memo::new(move |_| {
            let own = onto.read().as_ref().map(|policy| policy.fields.clone()).unwrap_or_default();
            let shared = catalog.iter().filter(|field| Field::find(&own, &field.path).is_none()).cloned().collect();
            [own, shared].concat()
        });
        let job = move |options| PreviewImport(ImportOptions { onto: onto.get(), catalog: known.get(), ..options });
        Self { upload: Upload::new(job), known }
    }

    /// The policy that the file gives, or what is still to be done.
    pub fn policy(self) -> Result<Policy, &'static str> {
        match self.upload.preview(|preview| preview.policy.clone()) {
            _ if self.upload.busy.get() => Err("The file is still being read. Try again in a moment."),
            None if self.upload.name.read().is_none() => Err("Choose a file first."),
            policy => policy.ok_or("Answer the questions and mend the problems first."),
        }
    }
}

#[component]
pub fn Importer(import: Import) -> impl IntoView {
    let upload = import.upload;
    let on_file = move |file| upload.choose(file);
    let errors = Memo::new(move |_| upload.errors(|preview| &preview.doubts));
    let facts = Signal::derive(move || {
        upload.preview(|preview| {
            let counts = [(preview.rule_count, "rule"), (preview.columns.len(), "column")];
            counts.map(|(count, noun)| sentence::counted(count, noun)).join(" · ")
        })
    });
    let (chosen, read) = (Memo::new(move |_| upload.name.read().is_some()), Memo::new(move |_| upload.is_read()));
    let top = move || match chosen.get() {
        true => view! { <ChosenFile name=upload.name facts busy=upload.busy accept=ACCEPT on_file /> }.into_any(),
        false => {
            let text = "An Excel workbook or CSV file with a column for each condition and one headed “Outcome”, \
                        a DMN decision table, or a GoRules table. It is read in this browser.";
            view! { <DropZone title="Bring in your rules" text accept=ACCEPT on_file /> }.into_any()
        }
    };
    let reread = move |file: FileOptions| {
        let mut options = upload.options.write();
        let kept = if file.finds_same_table(&options.file) { options.clone() } else { ImportOptions::default() };
        *options = ImportOptions { file, ..kept };
    };
    let choices = move || {
        view! {
            <ReadingChoices
                options=Signal::derive(move || upload.options.read().file.clone())
                on_change=reread
                sheets=Signal::derive(move || upload.preview(|preview| (preview.sheets.clone(), preview.sheet.clone())))
            />
        }
    };
    view! {
        <div class="stack importer">
            {top}
            <Doubts errors on_answer=move |correction| upload.options.write().correct(correction) />
            {move || read.get().then(|| view! { <PreviewTable import /> <OutcomeWords import /> })}
            <Notes notes=Signal::derive(move || upload.preview(|preview| preview.notes.clone())) />
            {move || chosen.get().then(choices)}
        </div>
    }
}

/// The outcome that each of the file's words stands for.
#[component]
fn OutcomeWords(import: Import) -> impl IntoView {
    let upload = import.upload;
    let words = Memo::new(move |_| upload.preview(|preview| preview.outcomes.clone()));
    let word = move |word: String| {
        let (read, written) = (word.clone(), word.clone());
        let value = Bound::new(
            move || words.read().iter().find(|(known, _)| *known == read).and_then(|(_, outcome)| *outcome),
            move |outcome: Option<Outcome>| {
                let outcomes = &mut upload.options.write().outcomes;
                outcomes.remove(&written);
                outcomes.extend(outcome.map(|outcome| (written.clone(), outcome)));
            },
        );
        let outcomes = Outcome::ALL.map(|outcome| (Some(outcome), outcome.label().to_owned()));
        let options = [vec![(None, "Not chosen".into())], outcomes.into()].concat();
        view! { <Select label=format!("“{word}” means") value options /> }
    };
    view! {
        <section class="stack" aria-label="Outcomes" hidden=move || words.read().is_empty()>
            <h2>"Outcomes"</h2>
            <div class="choice-grid">
                <For each=move || words.get().into_iter().map(|(word, _)| word) key=String::clone children=word />
            </div>
        </section>
    }
}
