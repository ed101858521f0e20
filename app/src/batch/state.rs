//! A batch's file, its run and its result. They live longer than the view, so that a rule can be edited between two runs.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use jobs::{AdvanceBatch, BatchResult, PreviewBatch, StartBatch};
use leptos::prelude::*;
use messages::{msg, t};
use model::{Condition, Document, Field, Op, typed};
use tables::FileOptions;
use tables::batch::{BatchOptions, BatchPreview, Report};
use tables::export::Format;
use wire::{ApiError, Result};

use crate::browser;
use crate::components::{Task, announce};
use crate::draft::{Checks, Draft};
use crate::transfer::Upload;

/// Rows are decided in steps that take about this long, between which a run can be cancelled.
const STEP_MS: i128 = 100;

#[derive(Clone)]
pub struct Finished {
    pub report: Arc<Report>,
    /// The draft as it was run.
    pub document: Arc<Document>,
    pub settings: Settings,
}

/// All that a result depends on, beside the draft and the file.
#[derive(Clone, PartialEq)]
pub struct Settings {
    pub together: bool,
    file: FileOptions,
    /// Each column that gives fields, with their paths.
    columns: Vec<(String, Vec<String>)>,
    constants: BTreeMap<String, String>,
}

#[derive(Clone, Copy)]
pub struct BatchState {
    pub draft: Draft,
    pub upload: Upload<BatchOptions, BatchPreview>,
    /// The other live policies take part too, and not only this one's live version.
    pub together: RwSignal<bool>,
    /// What the policies that take part read.
    pub fields: Memo<Vec<Field>>,
    pub settings: Memo<Settings>,
    pub task: Task,
    /// The rows done, and all rows, while it runs.
    pub progress: RwSignal<Option<(usize, usize)>>,
    pub finished: RwSignal<Option<Finished>>,
}

impl BatchState {
    pub fn new(draft: Draft, checks: Checks) -> Self {
        let together = RwSignal::new(false);
        let fields = Memo::new(move |_| {
            let base = draft.base.read_value().as_ref().map(|base| base.fields().to_vec()).unwrap_or_default();
            let mut fields = draft.fields.get();
            fields.retain(|field| !field.is_calculated());
            for field in if together.get() { checks.live_fields.get_value() } else { base } {
                if !field.is_calculated() && Field::find(&fields, &field.path).is_none() {
                    fields.push(field);
                }
            }
            fields
        });
        let upload = Upload::new(move |options| job(draft, fields.get(), options));
        let settings = Memo::new(move |_| {
            let BatchOptions { file, mut constants, .. } = upload.options.get();
            constants.retain(|_, text| !text.trim().is_empty());
            let mut columns: Vec<_> = upload.preview(|preview| {
                let paths = |fields: &[Field]| fields.iter().map(|field| field.path.clone()).collect::<Vec<_>>();
                preview.columns.iter().map(|column| (column.heading.clone(), paths(&column.fields))).collect()
            });
            columns.retain(|(_, paths)| !paths.is_empty());
            Settings { together: together.get(), file, columns, constants }
        });
        let progress = RwSignal::default();
        let finished = RwSignal::default();
        Self { draft, upload, together, fields, settings, task: Task::default(), progress, finished }
    }

    pub fn choose(self, file: web_sys::File) {
        self.cancel();
        self.finished.set(None);
        // A file of cases seldom says which action they are about, and the scope does.
        let scope = self.draft.now().as_policy().map(|policy| policy.scope.clone()).unwrap_or_default();
        let constants = scope.line().into_iter().filter_map(|(_, part)| match part {
            Condition::Test(test) if test.op == Op::Is => Some((test.field.clone(), typed::entry(test.value()?))),
            _ => None,
        });
        let constants: BTreeMap<_, _> = constants.collect();
        // Next month's cases have the same columns, so the matching stays for any file.
        self.upload.choose(file, move |options| {
            options.file = FileOptions::default();
            options.constants = constants.into_iter().chain(std::mem::take(&mut options.constants)).collect();
        });
    }

    pub fn cancel(self) {
        self.progress.set(None);
    }

    pub fn run(self) {
        self.finished.set(None);
        self.task.run(self.decide(), move |finished| {
            announce(if finished.is_some() { t!("batch-finished") } else { t!("batch-cancelled") });
            browser::focus_soon(if finished.is_some() { "#batch-results" } else { ".run-bar .run" }.into());
            self.finished.set(finished);
        });
    }

    fn decide(self) -> impl Future<Output = Result<Option<Finished>>> {
        let document = self.draft.now();
        self.progress.set(Some((0, untrack(|| self.upload.preview(|preview| preview.rows)))));
        let decided = async move {
            let Some(draft) = document.as_policy().cloned() else { return Ok(None) };
            // The matching that is on show must be the one that is run.
            while self.upload.busy.try_get_untracked() == Some(true) {
                browser::sleep(30).await;
            }
            let Some(settings) = self.settings.try_get_untracked() else { return Ok(None) };
            let fields = self.fields.get_untracked();
            let options = self.upload.options.get_untracked();
            let batch = untrack(|| job(self.draft, fields, options));
            let together = settings.together;
            let mut live = api::list_live_documents().await?;
            live.retain(|document| document.as_machine().is_none() && (together || *document.key() == draft.key));
            self.upload.ask(&StartBatch { batch, draft, live, now: Timestamp::now() }).await.map_err(cannot_run)?;
            let report = self.advance().await.map_err(cannot_run)?;
            Ok(report.map(|report| Finished { report: Arc::new(report), document, settings }))
        };
        futures::FutureExt::inspect(decided, move |_| self.cancel())
    }

    /// `None` if the run is cancelled.
    async fn advance(self) -> std::result::Result<Option<Report>, tables::Error> {
        let mut rows = 64;
        loop {
            let started = Timestamp::now();
            let report = self.upload.ask(&AdvanceBatch(rows)).await?;
            match self.progress.try_get_untracked().flatten() {
                None => return Ok(None),
                Some(_) if report.done == report.total => return Ok(Some(report)),
                Some(_) => self.progress.set(Some((report.done, report.total))),
            }
            if Timestamp::now().duration_since(started).as_millis() < STEP_MS {
                rows *= 2;
            }
        }
    }

    pub fn download(self, format: Format) {
        let file = self.upload.name.get_untracked().unwrap_or_default();
        let name = format!("{}-decisions.{}", jobs::stem(&file), format.extension());
        let refused = |error: tables::Error| ApiError::invalid(msg!("batch-download-failed", error = error.message()));
        let result = async move { self.upload.ask(&BatchResult(format)).await.map_err(refused) };
        self.task.run(result, move |bytes| browser::download(&name, &bytes.decode()));
    }
}

fn job(draft: Draft, fields: Vec<Field>, options: BatchOptions) -> PreviewBatch {
    let preferred = draft.fields.read().iter().map(|field| field.path.clone()).collect();
    PreviewBatch { fields, options: BatchOptions { preferred, lenient: true, ..options } }
}

fn cannot_run(error: tables::Error) -> ApiError {
    ApiError::invalid(msg!("batch-cannot-run", error = error.message()))
}
