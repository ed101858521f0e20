//! The machine's saved runs, replayed as it is edited.

use jiff::Timestamp;
use leptos::prelude::*;
use model::machine::{MachineEdit, SavedRun, SavedStep, sentence as words};
use model::sentence;

use super::Drawing;
use crate::editor::Checks;
use crate::editor::panel::{TestRow, Verdict};

#[component]
pub fn Tests() -> impl IntoView {
    let drawing = expect_context::<Drawing>();
    let count = Memo::new(move |_| drawing.machine.read().tests.len());
    let about = move || match count.get() {
        0 => "None yet. Send some events in “Try it” and save the run.",
        _ => "Each is a run that must go the same way after every edit.",
    };
    view! {
        <section><div><h2>"Tests"</h2><small>{about}</small></div></section>
        <section class="tests" hidden=move || count.get() == 0>
            <div><For each=move || 0..count.get() key=|index| *index children=move |index| row(drawing, index) /></div>
        </section>
    }
}

fn row(drawing: Drawing, index: usize) -> AnyView {
    let checks = expect_context::<Checks>();
    let test = Memo::new(move |_| drawing.machine.read().tests.get(index).cloned());
    let events = move || test.get().into_iter().flat_map(|test| test.steps).map(|step| step.send).collect::<Vec<_>>();
    let change = move |change: &dyn Fn(SavedRun) -> SavedRun, burst| {
        let edit = test.get_untracked().map(|test| MachineEdit::ReplaceTest { index, test: change(test) });
        _ = edit.map(|edit| drawing.draft.apply_in(edit.into(), burst));
    };
    let verdict = Signal::derive(move || {
        let (compiled, test) = (drawing.compiled.read(), test.get());
        let Some((machine, test)) = compiled.as_ref().zip(test) else { return Verdict::Open("Not run yet".into()) };
        let Some(failure) = machine.failure(&test, Timestamp::now()) else {
            return Verdict::Passes(sentence::counted(test.steps.len(), "event") + " as expected");
        };
        let (number, event) = (failure.index + 1, &test.steps[failure.index].send.event);
        let result = words::result(&failure.got.state, failure.got.reason, &machine.source);
        Verdict::Fails(format!("at step {number}, {event} now {result}"))
    });
    let accept = move || {
        let compiled = drawing.compiled.read();
        let steps = compiled.as_ref().map(|machine| machine.replay(&events(), Timestamp::now())).unwrap_or_default();
        let steps: Vec<_> = events().into_iter().zip(&steps).map(|(event, step)| SavedStep::new(event, step)).collect();
        drop(compiled);
        change(&|test| SavedRun { steps: steps.clone(), ..test }, None);
    };
    let rename =
        move |name: String| change(&|test| SavedRun { name: name.clone(), ..test }, Some(format!("test {index}")));
    let name = Signal::derive(move || test.get().map(|test| test.name).unwrap_or_default());
    let load = move || drawing.trial.load(events(), checks);
    view! { <TestRow index name verdict on_rename=Callback::new(rename) on_accept=accept on_try=load /> }.into_any()
}
