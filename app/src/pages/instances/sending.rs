//! An operator's event, sent with the data that it approves in view.

use leptos::prelude::*;
use model::machine::{Step, sentence as words};
use model::{Field, NOW, Request, request};
use wire::{ApiError, Choice, InstanceId, InstancePage};

use super::{data, short_id};
use crate::canvas::value_row;
use crate::components::{Dialog, Failure, Form, Loaded, Task, TaskButton, load, toast};

/// A button for each choice. `on_sent` also runs when the dialog is closed, since the instance may have moved on.
#[component]
pub fn Choices(id: InstanceId, choices: Vec<Choice>, on_sent: Callback<()>) -> impl IntoView {
    let chosen = RwSignal::new(None::<Choice>);
    let button = |choice: Choice| {
        let label = choice.label.clone();
        view! { <button type="button" class="btn" on:click=move |_| chosen.set(Some(choice.clone()))>{label}</button> }
    };
    let on_close = Callback::new(move |stale: bool| {
        chosen.set(None);
        _ = stale.then(|| on_sent.run(()));
    });
    let dialog = move || chosen.get().map(|choice| untrack(|| dialog(id.clone(), choice, on_close)));
    view! { {choices.into_iter().map(button).collect_view()}{dialog} }
}

/// It loads the instance afresh, and the server takes the event only if the instance is still as shown.
fn dialog(id: InstanceId, choice: Choice, on_close: Callback<bool>) -> AnyView {
    let (page, task) = (load(move || api::get_instance(id.clone())), Task::default());
    let (title, stale) = (choice.label.clone(), StoredValue::new(false));
    Effect::new(move || {
        if matches!(task.error(), Some(ApiError::Conflict { .. })) {
            stale.set_value(true);
            page.reload();
        }
    });
    let close = move || on_close.run(stale.get_value());
    let draw = move |InstancePage { info, machine, choices, .. }| {
        if !choices.contains(&choice) {
            stale.set_value(true);
            let said = format!("It has moved on, and is now in {}. Nothing was sent.", info.state_name);
            return view! { <p class="note ask" role="alert">{said}</p> }.into_any();
        }
        let compiled = machine.compile().ok();
        let ways = compiled.iter().flat_map(|compiled| compiled.leaving(&info.state)).map(|way| &way.source);
        let ways: Vec<_> = ways.filter(|way| way.event == choice.event).collect();
        let sentences = ways.iter().map(|way| view! { <p>{words::transition(way, &machine)}"."</p> }).collect_view();

        let given = RwSignal::new(Request::new());
        let read = |field: &&Field| ways.iter().any(|way| way.when.paths().any(|path| path == field.path));
        let lacking = |field: &&Field| field.path != NOW && request::get(&info.data, &field.path).is_none();
        let ask = |field: &Field| {
            let path = field.path.clone();
            value_row(field.clone(), None, Callback::new(move |value| request::set(&mut given.write(), &path, value)))
        };
        let asked = machine.fields.iter().filter(read).filter(lacking).map(ask).collect_view();
        let (about, held) = (format!("{} {}", info.machine_name, short_id(&info)), data(&info.data, &machine.fields));

        let (event, label, machine) = (choice.event.clone(), choice.label.clone(), StoredValue::new(machine.clone()));
        let send = move || {
            let (call, event) =
                (api::send_as_person(info.id.clone(), event.clone(), given.get(), info.counter), event.clone());
            task.run(call, move |step: Step| {
                stale.set_value(true);
                let machine = machine.get_value();
                match words::refusal(&event, &step, &machine) {
                    Some(why) => task.fail(format!("It was refused. {why}")),
                    None => (toast(format!("Sent. It is now in {}", machine.state_name(&step.state))), close()).1,
                }
            });
        };
        view! {
            <Form on_submit=send>
                <div class="note stack"><h3>{about}</h3>{held}</div>
                {sentences}
                {asked}
                <Failure task />
                <div class="buttons">
                    <button type="button" class="btn" on:click=move |_| close()>"Not now"</button>
                    <TaskButton task label class="primary" />
                </div>
            </Form>
        }
        .into_any()
    };
    view! { <Dialog title on_close=close><Loaded from=page children=draw /></Dialog> }.into_any()
}
