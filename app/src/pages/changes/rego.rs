//! The generated code, for those who ask to see it.

use std::sync::Arc;

use futures::TryFutureExt;
use jobs::{CodeLine, CompareRego};
use leptos::prelude::*;
use model::{Document, Policy};
use wire::ApiError;

use super::{Subject, long_list};
use crate::components::{Empty, Loaded, RegoCode, highlighted, load};
use crate::worker::Worker;

const LINES_AT_ONCE: usize = 20;

fn document(policy: &Policy) -> Arc<Document> {
    Arc::new(Document::Policy(policy.clone()))
}

#[component]
pub fn RegoTab(subject: Subject) -> impl IntoView {
    let worker = Worker::default();
    subject.redline().policy.after.as_ref().map(document).map(|document| {
        let code = load(move || worker.run(&jobs::Rego(document.clone())).map_err(ApiError::invalid));
        view! { <Loaded from=code let:source><RegoCode source=source.unwrap_or_default() /></Loaded> }
    })
}

#[component]
pub fn RegoDiff(subject: Subject) -> impl IntoView {
    let (worker, sides) = (Worker::default(), subject.redline().policy.as_ref().map(document));
    let job = CompareRego { before: sides.before, after: sides.after };
    let lines = load(move || worker.run(&job).map_err(ApiError::invalid));
    let draw = |lines: Option<Vec<CodeLine>>| match lines {
        None => view! { <Empty icon="edit" title="No Rego yet" text="It is generated once the draft is finished." /> }
            .into_any(),
        Some(lines) if lines.is_empty() => {
            view! { <Empty icon="check" title="The Rego is the same" text="No line of generated code differs." /> }
                .into_any()
        }
        Some(lines) => {
            let blocks = lines.len().div_ceil(LINES_AT_ONCE);
            let block = move |place: usize| {
                lines.iter().skip(place * LINES_AT_ONCE).take(LINES_AT_ONCE).map(line).collect_view().into_any()
            };
            let list = long_list(blocks, LINES_AT_ONCE as f64 * 20.0, block);
            view! { <div class="code card" role="region" aria-label="Changed Rego">{list}</div> }.into_any()
        }
    };
    view! { <Loaded from=lines children=draw /> }
}

fn line(line: &CodeLine) -> AnyView {
    let (class, sign, number, text) = match line {
        CodeLine::Same(number, text) => ("", "", number, text),
        CodeLine::Added(number, text) => ("plus", "+", number, text),
        CodeLine::Removed(number, text) => ("minus", "−", number, text),
        CodeLine::Gap => return view! { <div class="code-line gap"><i>"⋯"</i></div> }.into_any(),
    };
    view! {
        <div class=format!("code-line {class}")>
            <i aria-hidden="true">{*number}</i><b class="sign">{sign}</b><code>{highlighted(text)}</code>
        </div>
    }
    .into_any()
}
