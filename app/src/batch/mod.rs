//! The editor's Batch view: a file of requests, decided by the draft and by what is live.

mod matching;
mod results;
mod state;
mod values;

use leptos::prelude::*;
use messages::{count, t};
use tables::FileOptions;

use self::matching::Matching;
use self::results::Results;
pub use self::state::BatchState;
use crate::components::{Checkbox, Failure, Icon, TaskButton};
use crate::transfer::{ChosenFile, Doubts, DropZone, Found, Notes, ReadingChoices};

const ACCEPT: &str = ".xlsx,.xlsm,.xls,.ods,.csv,.tsv,.txt,.jsonl,.ndjson";

#[component]
pub fn BatchView(batch: BatchState) -> impl IntoView {
    let upload = batch.upload;
    let on_file = move |file| batch.choose(file);
    let errors = Memo::new(move |_| upload.errors(|preview| &preview.doubts));
    let facts =
        Signal::derive(move || upload.preview(|preview| t!("batch-count-requests", requests = count(preview.rows))));
    let chosen = Memo::new(move |_| upload.name.read().is_some());
    let top = move || match chosen.get() {
        true => view! { <ChosenFile name=upload.name facts busy=upload.busy accept=ACCEPT on_file /> }.into_any(),
        false => {
            let text = t!("batch-drop-text");
            view! { <DropZone title=t!("batch-drop-title") text accept=ACCEPT on_file /> }.into_any()
        }
    };
    let found = Signal::derive(move || {
        upload.preview(|it| Found {
            sheets: it.sheets.clone(),
            sheet: it.sheet.clone(),
            header_row: Some(it.header_row),
        })
    });
    let is_table = Memo::new(move |_| upload.preview(|preview| !preview.columns.is_empty()));
    view! {
        <div class="rules batch">
            {top}
            <Doubts errors on_answer=move |correction| upload.options.write().file.correct(correction) />
            {move || batch.finished.get().map(|finished| view! { <Results batch finished /> })}
            <section class="card stack" aria-label=t!("batch-run-settings") hidden=move || !chosen.get()>
                {move || is_table.get().then(|| view! { <Matching batch /> })}
                <Notes notes=Signal::derive(move || upload.preview(|preview| preview.notes.clone())) />
                <ReadingChoices
                    options=Signal::derive(move || upload.options.read().file.clone())
                    on_change=move |file: FileOptions| upload.options.write().file = file
                    found
                    outline=upload.outline
                    headless=true
                />
                <Failure task=batch.task />
                <RunBar batch />
            </section>
        </div>
    }
}

#[component]
fn RunBar(batch: BatchState) -> impl IntoView {
    let said = move |(done, total): (usize, usize)| t!("batch-progress", done = count(done), total = count(total));
    let progress = move || batch.progress.get().unwrap_or_default();
    view! {
        <div class="row wrap run-bar">
            <Checkbox label=t!("batch-together") value=batch.together />
            <div class="row end" hidden=move || batch.progress.read().is_none()>
                <progress aria-label=t!("batch-progress-label") value=move || progress().0 max=move || progress().1.max(1) />
                <small>{move || said(progress())}</small>
                <button type="button" class="btn" on:click=move |_| batch.cancel()><Icon name="x" />{t!("button-cancel")}</button>
            </div>
            <TaskButton
                task=batch.task
                label=t!("batch-run")
                icon="play"
                class="primary run"
                on_press=move || batch.run()
            />
        </div>
    }
}
