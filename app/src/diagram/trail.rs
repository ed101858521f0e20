//! A sequence of events as a numbered list.

use leptos::prelude::*;
use model::machine::{Event, Step, sentence as words};
use model::{Machine, sentence};

/// "Open → Waiting", or why the event was refused.
pub fn travelled(event: &Event, step: &Step, machine: &Machine) -> String {
    let way = || format!("{} → {}", machine.state_name(&step.from), machine.state_name(&step.state));
    words::refusal(&event.event, step, machine).unwrap_or_else(way)
}

/// An event that has no step yet is still to come. `look` colours the numbers as the diagram's path.
pub fn trail(machine: &Machine, events: &[Event], steps: &[Step], look: &'static str) -> AnyView {
    let item = |(index, event): (usize, &Event)| {
        let (step, data) = (steps.get(index), event.data.as_object());
        let data = data.map(|data| sentence::request(data, &machine.fields)).filter(|_| !machine.fields.is_empty());
        let refused = step.is_some_and(|step| !step.accepted);
        view! {
            <li class="item" class:coming=step.is_none()>
                <span class="pip" class:refused=refused>{index + 1}</span>
                <div>
                    <span class="row wrap">
                        <b>{event.event.clone()}</b>
                        {event.human.then(|| view! { <span class="badge">"By a person"</span> })}
                        {refused.then(|| view! { <span class="badge error">"Refused"</span> })}
                    </span>
                    {step.map(|step| view! { <small>{travelled(event, step, machine)}</small> })}
                    {data.map(|data| view! { <small>{sentence::capitalised(&data)}</small> })}
                </div>
            </li>
        }
    };
    view! { <ol class=format!("trail {look}")>{events.iter().enumerate().map(item).collect_view()}</ol> }.into_any()
}
