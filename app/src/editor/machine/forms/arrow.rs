//! A transition's event, ends, guard and turn.

use leptos::prelude::*;
use model::machine::{ANY, MachineEdit, Transition};
use model::{Condition, Edit, Machine, Part, Spot, sentence};

use super::{Frame, Subject, first_box, state_choice};
use crate::canvas::{ConditionLine, Target};
use crate::components::{Icon, Tick, announce};

pub fn form(frame: Frame, initial: &Transition) -> AnyView {
    let (drawing, machine, part) = (frame.drawing, frame.drawing.now(), frame.part.get_value());
    let find = |machine: &Machine, old: &Transition| machine.transition(&old.id).cloned();
    let arrow = Subject::new(frame, initial.clone(), find, MachineEdit::PutTransition);
    let (now, event, first_event) = (arrow.now, arrow.bound(|arrow| &mut arrow.event), initial.event.clone());

    // If this was the event's only arrow, then timeouts, guarantees and tests take the new name too.
    let old = first_event.clone();
    let settle = Callback::new(move |()| {
        if !drawing.now().events().contains(old.as_str()) {
            frame.apply(MachineEdit::RenameEvent { from: old.clone(), to: untrack(|| event.get()) });
        }
    });
    let unguard = move |_| {
        let at = Spot { part: frame.part.get_value(), path: Vec::new() };
        drawing.draft.apply(Edit::SetCondition { at, condition: Condition::ALWAYS });
    };
    let body = move || {
        let events = machine.events().into_iter().map(String::from).collect();
        view! {
            {first_box("Event", first_event, Callback::new(move |text: String| event.set(text.trim().into())), events)}
            <div class="pair">
                {state_choice("From", arrow.bound(|arrow| &mut arrow.from), &machine, Some((ANY, "Any state")))}
                {state_choice("To", arrow.bound(|arrow| &mut arrow.to), &machine, None)}
            </div>
            <Tick
                label="People only"
                hint="An operator sends it from the inbox. No program can."
                value=arrow.bound(|arrow| &mut arrow.human)
            />
            <div class="labelled guard" data-drop=Target::Card(part.clone()).write() data-accepts="block condition">
                <span class="row">
                    "Guard"
                    <button type="button" class="link end" hidden=move || !now.read().is_guarded() on:click=unguard>
                        "Remove the guard"
                    </button>
                </span>
                <ConditionLine part=part.clone() name="the guard" lead="" prompt="Choose a field" />
            </div>
            {turns(frame, now)}
        }
        .into_any()
    };
    frame.draw("Edit the arrow", settle, Box::new(body), Box::new(|| ().into_any()))
}

/// The arrows that compete with this one, and buttons to have it tried sooner or later.
fn turns(frame: Frame, now: Memo<Transition>) -> AnyView {
    let machine = frame.drawing.machine;
    let rivals = Memo::new(move |_| machine.read().rivals(&now.read()).into_iter().cloned().collect::<Vec<_>>());
    let place = move || rivals.read().iter().position(|rival| rival.id == now.read().id).unwrap_or(0);
    let shift = move |label: &'static str, icon, by: isize| {
        let next = move || place().checked_add_signed(by).filter(|next| *next < rivals.read().len());
        let swap = move |_| {
            let Some(next) = next() else { return };
            let [before, id] = [place().min(next), place().max(next)].map(|at| rivals.read()[at].id.clone());
            frame.apply(MachineEdit::ReorderTransition { id, before: Some(before) });
            announce(format!("It is now number {} of {}.", next + 1, rivals.read().len()));
        };
        view! {
            <button
                type="button"
                class="btn quiet small"
                aria-label=label
                title=label
                aria-disabled=move || next().is_none().then_some("true")
                on:click=swap
            >
                <Icon name=icon />
            </button>
        }
    };
    let row = move |rival: Transition| {
        let (machine, own) = (machine.get(), Part::Transition(rival.id.clone()) == *frame.part.read_value());
        let person = if rival.human { "by a person, " } else { "" };
        let guard = sentence::condition(&rival.when, &machine.fields);
        view! { <li class:own=own><b>{machine.state_name(&rival.to).to_owned()}</b>": "{person}{guard}</li> }
    };
    view! {
        <div class="labelled turns" hidden=move || rivals.read().len() == 1>
            <span class="row">
                <span class="grow">"Tried in this order"</span>
                {shift("Try it sooner", "up", -1)}
                {shift("Try it later", "lower", 1)}
            </span>
            <ol>{move || rivals.get().into_iter().map(row).collect_view()}</ol>
        </div>
    }
    .into_any()
}
