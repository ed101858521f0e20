//! From a file to a policy: choosing it, seeing how it was understood, and correcting that.

use leptos::prelude::*;
use messages::{count, t};
use tables::import::{ImportOptions, Preview};
use tables::{Correction, Error, FileOptions, Place};

use super::changes::{Changes, Conflicts, TargetNote};
use super::import::Import;
use super::preview::{ModelSummary, PreviewTable, RowFilter};
use super::reading::{Found, HeadingPicker};
use super::{ChosenFile, Doubts, DropZone, Notes, ReadingChoices};
use crate::components::{Tab, Tabs};

const ACCEPT: &str = ".xlsx,.xlsm,.xls,.ods,.csv,.tsv,.txt,.dmn,.xml,.json";

#[derive(Clone, Copy, PartialEq)]
enum View {
    Table,
    Changes,
}

#[component]
pub fn Importer(import: Import) -> impl IntoView {
    let upload = import.upload;
    let on_file = move |file| import.choose(file);
    let errors = Memo::new(move |_| match upload.is_read() {
        true => import.preview(above_the_table),
        false => upload.errors(|imported| &imported.preview.doubts),
    });
    let facts = Signal::derive(move || import.preview(facts));
    let chosen = Memo::new(move |_| upload.name.read().is_some());
    let read = Memo::new(move |_| upload.is_read());
    let top = move || match chosen.get() {
        true => view! { <ChosenFile name=upload.name facts busy=upload.busy accept=ACCEPT on_file /> }.into_any(),
        false => {
            let text = t!("import-drop-text");
            view! { <DropZone title=t!("import-drop-title") text accept=ACCEPT on_file /> }.into_any()
        }
    };
    let afresh = move |_| {
        upload.options.set(ImportOptions::default());
        upload.carried.set(None);
    };
    let carried = move || {
        let button =
            view! { <button type="button" class="btn small" on:click=afresh>{t!("import-start-afresh")}</button> };
        upload
            .carried
            .get()
            .map(|text| view! { <p class="note accent row"><span class="grow">{text}</span>{button}</p> })
    };
    let options = Signal::derive(move || upload.options.read().file.clone());
    let on_change = Callback::new(move |file: FileOptions| upload.options.write().file = file);
    let found = Signal::derive(move || {
        import.preview(|it| Found { sheets: it.sheets.clone(), sheet: it.sheet.clone(), header_row: it.header_row })
    });
    let current = RwSignal::new(View::Table);
    let changes = Memo::new(move |_| import.key.read().is_some());
    let shows_changes = Memo::new(move |_| changes.get() && current.get() == View::Changes);
    let is_model = Memo::new(move |_| import.preview(|preview| preview.model.is_some()));
    let understood = move || match is_model.get() {
        true => view! { <ModelSummary import /> }.into_any(),
        false => view! { <PreviewTable import /> }.into_any(),
    };
    let content = move || match read.get() {
        true => view! {
            <div hidden=move || !changes.get()>
                <Tabs label=t!("import-show")>
                    <Tab current value=View::Table>{t!("import-the-file")}</Tab>
                    <Tab current value=View::Changes>{t!("import-what-changes")}</Tab>
                </Tabs>
            </div>
            <div class="stack" hidden=shows_changes>
                {understood}
                <Notes notes=Signal::derive(move || import.preview(|preview| preview.notes.clone())) />
            </div>
            {move || shows_changes.get().then(|| view! { <Changes import /> })}
        }
        .into_any(),
        false => view! { <HeadingPicker outline=upload.outline options on_change /> }.into_any(),
    };
    view! {
        <div class="stack importer">
            {top}
            {carried}
            {move || chosen.get().then(|| view! { <ReadingChoices options on_change found outline=upload.outline /> })}
            <TargetNote import />
            <Doubts errors on_answer=move |correction: Correction| import.correct(correction) />
            <Conflicts import />
            {content}
        </div>
    }
}

/// "28 rules · 2 rows left out · 1 row to answer".
fn facts(preview: &Preview) -> String {
    let rows = |filter: RowFilter| preview.rows.iter().filter(|row| filter.admits(row)).count();
    let left_out = rows(RowFilter::LeftOut);
    let open = rows(RowFilter::Open);
    let values = preview.model.as_ref().map_or(0, |model| model.values.len());
    let facts = [
        (values > 0).then(|| t!("import-count-values", values = count(values))),
        Some(t!("import-count-rules", rules = count(preview.rule_count))),
        (left_out > 0).then(|| t!("import-count-left-out", left_out = count(left_out))),
        (open > 0).then(|| t!("import-count-open", open = count(open))),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// The doubts about the whole file and its columns. Those about a row or a cell are shown in its place.
fn above_the_table(preview: &Preview) -> Vec<Error> {
    let general = preview.doubts.questions.iter().filter(|question| question.place == Place::File);
    let mut questions: Vec<_> = general.chain(preview.columns.iter().flat_map(|it| &it.question)).cloned().collect();
    questions.dedup();
    let in_rows = preview.rows.iter().flat_map(|row| row.cells.iter().flat_map(|it| &it.question).chain(&row.question));
    let placed: Vec<_> = in_rows.chain(&questions).filter(|it| it.answers.is_empty()).map(|it| &it.text).collect();
    let problems = preview.doubts.problems.iter().filter(|problem| !placed.contains(problem)).cloned().collect();
    tables::Doubts { problems, questions, ..Default::default() }.errors()
}
