//! The draft's tests, run as it is edited, and which rules they leave out.

use std::sync::Arc;

use jiff::Timestamp;
use jobs::SuggestTests;
use leptos::prelude::*;
use model::{Edit, Part, TestCase, sentence};
use wire::ApiError;

use super::{TestRow, Verdict};
use crate::components::{Failure, Task, TaskButton, Windowed, toast};
use crate::editor::{Checks, Draft};

const ROW_HEIGHT: f64 = 62.0;
const UNCOVERED_SHOWN: usize = 12;

pub fn failing(draft: Draft, checks: Checks) -> usize {
    let key = draft.change.read_untracked().key.clone();
    checks.report(|report| report.tests.iter().filter(|result| !result.passed && result.document == key).count())
}

#[component]
pub fn Tests() -> impl IntoView {
    let (draft, checks, task) = (expect_context::<Draft>(), expect_context::<Checks>(), Task::default());
    let count = Memo::new(move |_| draft.policy(|policy| policy.tests.len()));
    let keys = Memo::new(move |_| Arc::new((0..count.get()).map(|index| format!("test {index}")).collect::<Vec<_>>()));
    let row = move |key: String| test_row(draft, checks, key.trim_start_matches("test ").parse().unwrap_or(0));
    let suggest = move || {
        let suggested = checks.worker.run(&SuggestTests(Timestamp::now()));
        task.run(async move { suggested.await.map_err(ApiError::invalid) }, move |tests: Vec<TestCase>| {
            toast(match tests.len() {
                0 => "There is no boundary case to add.".into(),
                count => format!("{} added. Check that each expects what you mean.", sentence::counted(count, "test")),
            });
            draft.apply(Edit::AddTests(tests));
        });
    };
    let summary = move || match (count.get(), failing(draft, checks)) {
        (0, _) => "None yet. Try a request and save it, or have some suggested.".into(),
        _ if checks.busy.get() => "Running…".into(),
        (count, 0) => format!("{0} of {0} pass", sentence::count(count)),
        (count, failing) => format!("{} of {} fail", sentence::count(failing), sentence::count(count)),
    };
    view! {
        <section>
            <div class="row">
                <h2>"Tests"</h2>
                <span class="end">
                    <TaskButton task label="Suggest tests" icon="new" class="small" on_press=suggest />
                </span>
            </div>
            <Failure task />
            <small role="status">{summary}</small>
            {move || coverage(draft, checks)}
        </section>
        <section class="tests" hidden=move || count.get() == 0><Windowed keys estimate=ROW_HEIGHT row /></section>
    }
}

fn coverage(draft: Draft, checks: Checks) -> Option<AnyView> {
    let checked = checks.checked.read();
    let rules = &checked.as_ref()?.coverage.as_ref()?.rules;
    let uncovered: Vec<_> = rules.iter().filter(|(_, tests)| *tests == 0).map(|(id, _)| id).collect();
    let (covered, all, document) =
        (rules.len() - uncovered.len(), Some(rules.len()).filter(|&all| all > 0)?, draft.now());
    let links = uncovered.iter().take(UNCOVERED_SHOWN).filter_map(|&id| {
        let (number, part) = (document.as_policy()?.rule_index(id)? + 1, Part::Rule(id.clone()));
        Some(view! { <button type="button" class="link" on:click=move |_| draft.show(&part)>"Rule "{number}</button> })
    });
    let said = format!("{} of {} decide a test", sentence::count(covered), sentence::counted(all, "rule"));
    let more = (uncovered.len() > UNCOVERED_SHOWN).then_some("…");
    let missing =
        (covered < all).then(|| view! { <small class="row wrap">"No test:"{links.collect_view()}{more}</small> });
    let bar = view! { <progress aria-label="Rule coverage" max=all value=covered></progress> };
    Some(view! { <div class="stack coverage">{bar}<span>{said}</span>{missing}</div> }.into_any())
}

fn test_row(draft: Draft, checks: Checks, index: usize) -> AnyView {
    let test = Memo::new(move |_| draft.policy(|policy| policy.tests.get(index).cloned()));
    let key = draft.change.read_untracked().key.clone();
    let got = Memo::new(move |_| {
        checks.report(|report| {
            let result = report.tests.iter().find(|result| result.index == index && result.document == key)?;
            Some(result.got.decision)
        })
    });
    let change = move |change: &dyn Fn(&mut TestCase), burst| {
        let Some(mut test) = test.get_untracked().map(Arc::unwrap_or_clone) else { return };
        change(&mut test);
        draft.apply_in(Edit::ReplaceTest { index, test }, burst);
    };
    let rename = move |name: String| change(&|test| test.name.clone_from(&name), Some(format!("test {index}")));
    let verdict = Signal::derive(move || {
        let Some(expect) = test.read().as_ref().map(|test| test.expect) else { return Verdict::Open(String::new()) };
        match got.get() {
            None => Verdict::Open(format!("Must be {}", expect.participle())),
            Some(got) if got == expect => Verdict::Passes(format!("it is {}", got.participle())),
            Some(got) => Verdict::Fails(format!("must be {}, but is {}", expect.participle(), got.participle())),
        }
    });
    let accept = move || _ = got.get().map(|got| change(&|test| test.expect = got, None));
    let name = Signal::derive(move || test.read().as_ref().map(|test| test.name.clone()).unwrap_or_default());
    let load = move || _ = test.get_untracked().map(|test| checks.load_example(test.input.clone()));
    view! { <TestRow index name verdict on_rename=Callback::new(rename) on_accept=accept on_try=load /> }.into_any()
}
