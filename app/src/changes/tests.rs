//! A policy's saved tests, the changed ones first.

use leptos::prelude::*;
use messages::{count, t};
use model::redline::{Mark, request_values};

use super::blocks::{self, long_list};
use super::subject::Subject;
use crate::components::{Empty, Icon, expandable_list};

#[component]
pub fn TestsTab(subject: Subject) -> impl IntoView {
    let redline = subject.redline();
    if redline.tests.is_empty() {
        let text = t!("redline-no-tests-text");
        return view! { <Empty icon="play" title=t!("redline-no-tests") text /> }.into_any();
    }
    let mut order: Vec<_> = (0..redline.tests.len()).collect();
    order.sort_by_key(|&place| redline.tests[place].0.mark() == Mark::Same);
    view! { <div class="cards">{long_list(order.len(), 72.0, move |row| card(subject, order[row]))}</div> }.into_any()
}

/// One line for the tests that were added, edited or removed.
#[component]
pub fn ChangedTests(subject: Subject) -> impl IntoView {
    let redline = subject.redline();
    let changed = Vec::from_iter((0..redline.tests.len()).filter(|&at| redline.tests[at].0.mark() != Mark::Same));
    (!changed.is_empty()).then(|| {
        let summary = t!("edits-tests-changed", count = count(changed.len()));
        let cards = expandable_list(changed.len(), 10, move |at| card(subject, changed[at]));
        view! {
            <details class="changed-tests">
                <summary class="card folded fold row"><Icon name="down" class="muted" />{summary}</summary>
                <div class="stack">{cards}</div>
            </details>
        }
    })
}

fn card(subject: Subject, place: usize) -> AnyView {
    let redline = subject.redline();
    let (test, places) = &redline.tests[place];
    let mark = subject.shown_mark(test.mark());
    let whole = test.as_ref().whole();
    let index = places.after;
    let fields = redline.vocabulary().latest().unwrap_or_default();
    let request = blocks::properties(request_values(whole.map(|test| &test.input), fields));
    let result = move || {
        let report = subject.report.read();
        let mut results = report.iter().flat_map(|report| &report.tests);
        let result = results.find(|result| Some(result.index) == index && subject.is_about(&result.document))?;
        let (class, icon, text) = match result.passed {
            true => ("badge end ok", "check", t!("redline-test-passes")),
            false => ("badge end error", "x", t!("redline-test-fails", outcome = result.got.decision.participle())),
        };
        let cause = (!result.passed).then(|| view! { <small>{result.decided_by.text()}</small> });
        Some(view! { <span class=class><Icon name=icon />{text}</span>{cause} })
    };
    view! {
        <article class=format!("card rule expectation {}", blocks::mark_class(mark))>
            <header class="row wrap">
                <h3>{blocks::words(whole.map(|test| test.name.clone()))}</h3>
                {blocks::mark_badge(mark)}
                {result}
            </header>
            <div class="sentence">
                <div>{request}</div>
                <span class="row">{t!("redline-test-expects")}{blocks::outcome(whole.map(|test| test.expect))}</span>
            </div>
        </article>
    }
    .into_any()
}
