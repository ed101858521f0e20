//! The draft's tests, run as it is edited, and which rules they leave out.

use std::sync::Arc;

use jiff::Timestamp;
use leptos::prelude::*;
use model::{Edit, Part, TestCase, sentence};
use wire::ApiError;

use crate::components::{Failure, Icon, Task, TaskButton, Windowed, toast};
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
    let summary = move || match (count.get(), failing(draft, checks)) {
        (0, _) => "None yet. Try a request and save it, or have some suggested.".into(),
        _ if checks.busy.get() => "Running…".into(),
        (count, 0) => format!("{0} of {0} pass", sentence::count(count)),
        (count, failing) => format!("{} of {} fail", sentence::count(failing), sentence::count(count)),
    };
    view! {
        <section>
            <div class="row"><h2>"Tests"</h2></div>
            <Failure task />
            <small role="status">{summary}</small>
        </section>
        <section class="tests" hidden=move || count.get() == 0><Windowed keys estimate=ROW_HEIGHT row /></section>
    }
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
    let rename = move |event| change(&|test| test.name = event_target_value(&event), Some(format!("test {index}")));
    let verdict = move || {
        let expect = test.read().as_ref()?.expect;
        let (class, icon, said) = match got.get() {
            None => ("muted", "history", format!("Must be {}", expect.participle())),
            Some(got) if got == expect => ("good", "approve", format!("Passes: it is {}", got.participle())),
            Some(got) => {
                ("bad", "error", format!("Fails: must be {}, but is {}", expect.participle(), got.participle()))
            }
        };
        let accept = got.get().filter(|got| *got != expect).map(|got| {
            let accept = move |_| change(&|test| test.expect = got, None);
            view! { <button type="button" class="link" on:click=accept>"Expect that instead"</button> }
        });
        Some(
            view! { <small class="row wrap verdict"><Icon name=icon class=class /><span class=class>{said}</span>{accept}</small> },
        )
    };
    let name = move || test.read().as_ref().map(|test| test.name.clone()).unwrap_or_default();
    let action = move |icon, verb: &'static str, act: Callback<()>| {
        view! {
            <button type="button" class="btn quiet small" title=verb aria-label=move || format!("{verb} “{}”", name()) on:click=move |_| act.run(())>
                <Icon name=icon />
            </button>
        }
    };
    let load = move |()| _ = test.get_untracked().map(|test| checks.load_example(test.input.clone()));
    view! {
        <div class="test">
            <div class="row">
                <input class="name grow" aria-label=format!("Name of test {}", index + 1) title=name prop:value=name on:input=rename />
                {action("play", "Try", Callback::new(load))}
                {action("trash", "Delete", Callback::new(move |()| draft.apply(Edit::RemoveTest(index))))}
            </div>
            {verdict}
        </div>
    }
    .into_any()
}
