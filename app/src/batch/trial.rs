//! A batch's file, its run and its result. They outlast the view, so that a rule can be mended between two runs.

use std::sync::Arc;

use jiff::Timestamp;
use jobs::{AdvanceBatch, BatchResult, PreviewBatch, StartBatch};
use leptos::prelude::*;
use model::{Condition, Document, Field, Op, typed};
use tables::batch::{BatchOptions, BatchPreview, Report};
use wire::{ApiError, Result};

use crate::browser;
use crate::components::{Task, announce};
use crate::editor::{Checks, Draft};
use crate::transfer::Upload;

/// Rows are decided in steps that take about this long, between which a run can be cancelled.
const STEP_MS: i128 = 100;

#[derive(Clone)]
pub struct Finished {
    pub report: Arc<Report>,
    /// The draft as it was run.
    pub document: Arc<Document>,
    /// Whether any live policy took part.
    pub has_live: bool,
}

#[derive(Clone, Copy)]
pub struct Trial {
    pub draft: Draft,
    pub upload: Upload<BatchOptions, BatchPreview>,
    /// The other live policies take part too, and not only this one's live version.
    pub together: RwSignal<bool>,
    /// What the policies that take part read.
    pub fields: Memo<Vec<Field>>,
    pub task: Task,
    /// The rows done, and all rows, while it runs.
    pub progress: RwSignal<Option<(usize, usize)>>,
    pub finished: RwSignal<Option<Finished>>,
}

impl Trial {
    pub fn new(draft: Draft, checks: Checks) -> Self {
        let together = RwSignal::new(false);
        let fields = Memo::new(move |_| {
            let base = draft.base.read_value().as_ref().map(|base| base.fields().to_vec()).unwrap_or_default();
            let mut fields = draft.fields.get();
            for field in if together.get() { checks.live_fields.get_value() } else { base } {
                if Field::find(&fields, &field.path).is_none() {
                    fields.push(field);
                }
            }
            fields
        });
        let upload = Upload::new(move |options| job(fields.get(), options));
        let (progress, finished) = (RwSignal::default(), RwSignal::default());
        Self { draft, upload, together, fields, task: Task::default(), progress, finished }
    }

    pub fn choose(self, file: web_sys::File) {
        self.cancel();
        self.finished.set(None);
        self.upload.choose(file);
        // A file of cases seldom says which action they are about, and the scope does.
        let scope = self.draft.now().as_policy().map(|policy| policy.scope.clone()).unwrap_or_default();
        let constants = scope.line().into_iter().filter_map(|(_, part)| match part {
            Condition::Test(test) if test.op == Op::Is => Some((test.field.clone(), typed::text(test.value()?))),
            _ => None,
        });
        self.upload.options.write().constants = constants.collect();
    }

    pub fn cancel(self) {
        self.progress.set(None);
    }

    pub fn run(self) {
        self.finished.set(None);
        self.task.run(self.decide(), move |finished| {
            announce(if finished.is_some() { "The batch is decided." } else { "The batch was cancelled." });
            browser::focus_soon(if finished.is_some() { "#batch-results" } else { ".run-bar .run" }.into());
            self.finished.set(finished);
        });
    }

    fn decide(self) -> impl Future<Output = Result<Option<Finished>>> {
        let (document, together) = (self.draft.now(), self.together.get_untracked());
        let batch = job(self.fields.get_untracked(), self.upload.options.get_untracked());
        self.progress.set(Some((0, untrack(|| self.upload.preview(|preview| preview.rows)))));
        let decided = async move {
            let Some(draft) = document.as_policy().cloned() else { return Ok(None) };
            let mut live = api::list_live_documents().await?;
            live.retain(|document| document.as_machine().is_none() && (together || *document.key() == draft.key));
            let has_live = !live.is_empty();
            self.upload.ask(&StartBatch { batch, draft, live, now: Timestamp::now() }).await.map_err(cannot_run)?;
            let report = self.advance().await.map_err(cannot_run)?;
            Ok(report.map(|report| Finished { report: Arc::new(report), document, has_live }))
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

    pub fn download(self) {
        let file = self.upload.name.get_untracked().unwrap_or_default();
        let name = format!("{}-decisions.csv", file.rsplit_once('.').map_or(file.as_str(), |(stem, _)| stem));
        let result = async move { self.upload.ask(&BatchResult).await.map_err(cannot_run) };
        self.task.run(result, move |bytes| browser::download(&name, &bytes.decode()));
    }
}

/// What was chosen for a field that the draft has lost since is set aside.
fn job(fields: Vec<Field>, mut options: BatchOptions) -> PreviewBatch {
    let is_known = |path: &String| Field::find(&fields, path).is_some();
    options.paths.retain(|_, path| path.as_ref().is_none_or(is_known));
    options.constants.retain(|path, _| is_known(path));
    PreviewBatch { fields, options }
}

fn cannot_run(error: tables::Error) -> ApiError {
    ApiError::invalid(format!("The batch cannot run yet: {error}"))
}
