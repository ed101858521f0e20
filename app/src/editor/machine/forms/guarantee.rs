//! What is promised about the ways into a state.

use leptos::prelude::*;
use model::Machine;
use model::machine::{Guarantee, MachineEdit};

use super::{Frame, Subject, state_choice};
use crate::components::{Bound, Select, TextBox, Tick};
use crate::editor::written;

const UNSET: &str = "—";

pub fn form(frame: Frame, id: String) -> AnyView {
    let machine = frame.drawing.now();
    let find = |machine: &Machine, old: &Guarantee| machine.guarantees.iter().find(|new| new.id == old.id).cloned();
    let put = |changed: Guarantee| {
        MachineEdit::PutGuarantee(Guarantee { by_person: changed.by_person && changed.only_after.is_some(), ..changed })
    };
    let guarantee = Subject::new(frame, Guarantee { id, ..Guarantee::default() }, find, put);
    let now = guarantee.now;
    let body = move || {
        let text = |property| {
            let bound: Bound<Option<String>> = guarantee.bound(property);
            Bound::new(move || bound.get().unwrap_or_default(), move |text| bound.set(written(text)))
        };
        let events = |label: &'static str, value: Bound<String>| {
            let events = machine.events().into_iter().map(|event| (event.into(), event.into()));
            view! { <Select label value options=[(String::new(), UNSET.into())].into_iter().chain(events).collect() /> }
        };
        let state = guarantee.bound(|guarantee| &mut guarantee.state);
        let from = text(|guarantee| &mut guarantee.never_straight_from);
        view! {
            {state_choice("An instance is in", state, &machine, Some(("", "Choose…")))}
            <div class="pair">
                {events("Only after", text(|guarantee| &mut guarantee.only_after))}
                {events("Never after", text(|guarantee| &mut guarantee.never_after))}
            </div>
            <div hidden=move || now.read().only_after.is_none()>
                <Tick label="It counts only if a person sent it" value=guarantee.bound(|one| &mut one.by_person) />
            </div>
            {state_choice("Never straight from", from, &machine, Some(("", UNSET)))}
            <TextBox label="Name (optional)" value=text(|guarantee| &mut guarantee.name) optional=true />
        }
        .into_any()
    };
    frame.draw("Edit the guarantee", Callback::new(|()| ()), Box::new(body), Box::new(|| ().into_any()))
}
