//! A state's name, actions and timeout.

use leptos::prelude::*;
use model::machine::{MachineEdit, State, Timeout, Transition};
use model::{Document, Machine, typed};
use serde_json::Value;

use super::{Frame, Subject, first_box};
use crate::canvas::{Drag, ManyInput};
use crate::components::{Bound, MenuItem, Select, Tick};
use crate::editor::machine::blocks;
use crate::editor::written;

const UNITS: [(u32, &str); 4] = [(86_400, "days"), (3_600, "hours"), (60, "minutes"), (1, "seconds")];
const TIMEOUT_EVENT: &str = "time_out";

pub fn form(frame: Frame, initial: &State) -> AnyView {
    let (drawing, drag, id) = (frame.drawing, expect_context::<Drag>(), StoredValue::new(initial.id.clone()));
    let find = |machine: &Machine, old: &State| machine.state(&old.id).cloned();
    let state = Subject::new(frame, initial.clone(), find, MachineEdit::PutState);
    let (now, name, actions) =
        (state.now, state.bound(|state| &mut state.name), state.bound(|state| &mut state.actions));
    let (is_final, timeout) = (state.bound(|state| &mut state.is_final), state.bound(|state| &mut state.timeout));

    // Programs know a state by its id, so that follows the name only until the state is published.
    let base = drawing.draft.base.read_value();
    let published = base.as_ref().and_then(Document::as_machine).is_some_and(|base| base.state(&initial.id).is_some());
    let stem = Machine::new(drawing.now().key.clone()).fresh_state_id(initial.name());
    let follows = !published && initial.name.is_some() && initial.id.starts_with(&stem);
    let next_id = Memo::new(move |_| {
        let mut others = (*drawing.now()).clone();
        others.states.retain(|other| other.id != *id.read_value());
        name.get().filter(|_| follows).map_or_else(|| id.get_value(), |name| others.fresh_state_id(&name))
    });
    let settle = Callback::new(move |()| {
        frame.apply(MachineEdit::RenameState { from: id.get_value(), to: next_id.get_untracked() });
    });

    let is_initial = move || drawing.machine.read().initial == *id.read_value();
    let make_initial = Bound::new(is_initial, move |_| frame.apply(MachineEdit::SetInitial(id.get_value())));
    let allow = Callback::new(move |chosen: Option<Value>| {
        actions.set(chosen.iter().flat_map(Value::as_array).flatten().map(typed::text).collect());
    });
    let (shown_name, allowed) = (initial.name().to_owned(), initial.actions.iter().cloned().map(Value::from).collect());
    let body = move || {
        view! {
            {first_box("Name", shown_name, Callback::new(move |text| name.set(written(text))), Vec::new())}
            <div class="row">
                <fieldset disabled=is_initial><Tick label="Initial" value=make_initial /></fieldset>
                <Tick label="Final" value=is_final />
                <small class="end clip" title="How programs name this state">"Id "<code>{next_id}</code></small>
            </div>
            <div class="labelled">
                "Allowed actions"
                <ManyInput field=drawing.action_field() label="Allowed actions" initial=allowed on_change=allow />
            </div>
            <div class="stack" hidden=move || is_final.get()>{timer(frame, id, timeout)}</div>
        }
        .into_any()
    };
    let draw_arrow = move || {
        let from = next_id.get_untracked();
        let cargo = blocks::arrow(drawing, from, &format!("Arrow from {}", now.read_untracked().name()));
        settle.run(());
        drawing.draft.shown.set(None);
        drag.pick_up(cargo);
    };
    let actions = move || {
        let item = move || view! { <MenuItem icon="right" label="Draw an arrow" on_choose=draw_arrow /> };
        (move || (!is_final.get()).then(item)).into_any()
    };
    frame.draw("Edit the state", settle, Box::new(body), Box::new(actions))
}

/// What happens when the time is up.
#[derive(Clone, PartialEq)]
enum Then {
    Send(String),
    NewArrow(String),
}

fn timer(frame: Frame, id: StoredValue<String>, timeout: Bound<Option<Timeout>>) -> AnyView {
    let drawing = frame.drawing;
    let on = Memo::new(move |_| timeout.get().is_some());
    let switch = move |on: bool| timeout.set(on.then(|| Timeout { seconds: UNITS[0].0, event: String::new() }));
    let change = move |change: &dyn Fn(&mut Timeout)| {
        timeout.set(untrack(|| timeout.get()).map(|mut timeout| (change(&mut timeout), timeout).1));
    };
    let length = move || {
        let seconds = untrack(|| timeout.get()).map_or(0, |timeout| timeout.seconds);
        let unit = UNITS.iter().map(|(size, _)| *size).find(|size| seconds.is_multiple_of(*size)).unwrap_or(1);
        let (count, unit) = (RwSignal::new(seconds / unit), RwSignal::new(unit));
        // A length that cannot be had becomes 0, which the checks report.
        let seconds = move || count.get().checked_mul(unit.get()).unwrap_or(0);
        Effect::watch(seconds, move |&seconds, _, _| change(&|timeout| timeout.seconds = seconds), false);
        let typed = move |event| count.set(event_target_value(&event).parse().unwrap_or(0));
        view! {
            <div class="pair">
                <label class="labelled">
                    "After"<input class="input" type="number" min="1" value=count.get_untracked() on:input=typed />
                </label>
                <Select label="Unit" value=unit options=UNITS.map(|(size, name)| (size, name.into())).into() />
            </div>
        }
    };
    let options = Memo::new(move |_| {
        let machine = drawing.machine.get();
        let own = machine.transitions.iter().filter(|own| own.from == *id.read_value() && !own.event.is_empty());
        let own = own.filter(|own| !own.human).map(|own| {
            (Then::Send(own.event.clone()), format!("Send {}, to {}", own.event, machine.state_name(&own.to)))
        });
        let new = machine.states.iter().map(|to| (Then::NewArrow(to.id.clone()), format!("Go to {}", to.name())));
        let mut options: Vec<_> = own.chain(new).collect();
        let event = timeout.get().map(|timeout| timeout.event).unwrap_or_default();
        if options.iter().all(|(then, _)| *then != Then::Send(event.clone())) {
            let words = if event.is_empty() { "Choose…".into() } else { format!("Send {event}") };
            options.insert(0, (Then::Send(event), words));
        }
        options
    });
    let choose = move |then| match then {
        Then::Send(event) => change(&|timeout| timeout.event.clone_from(&event)),
        Then::NewArrow(to) => {
            let (machine, from) = (drawing.now(), id.get_value());
            let earlier = machine.transitions.iter().find(|old| old.from == from && old.event == TIMEOUT_EVENT);
            let fresh = Transition::new(machine.fresh_transition_id(), &from, TIMEOUT_EVENT, &to);
            frame.apply(MachineEdit::PutTransition(Transition { to, ..earlier.cloned().unwrap_or(fresh) }));
            change(&|timeout| timeout.event = TIMEOUT_EVENT.into());
        }
    };
    let then = Bound::new(move || Then::Send(timeout.get().map(|timeout| timeout.event).unwrap_or_default()), choose);
    view! {
        <Tick label="Times out" value=Bound::new(move || on.get(), switch) />
        {move || on.get().then(length)}
        {move || on.get().then(|| view! { <Select label="Then" value=then options=options.get() /> })}
    }
    .into_any()
}
