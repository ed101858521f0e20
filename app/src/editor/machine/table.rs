//! The machine as a table of states and events, which is also the keyboard's way to edit it.

use diagram::{Label, StateFace};
use leptos::prelude::*;
use model::machine::{ANY, Transition};
use model::{Part, sentence};
use web_sys::KeyboardEvent;

use super::{Drawing, marks};
use crate::browser;
use crate::canvas::Target;
use crate::components::Icon;
use crate::diagram::{Marks, label_face, too_large};
use crate::editor::Checks;

#[derive(Clone, Copy)]
struct Grid {
    drawing: Drawing,
    /// In the order of their first use. The last is empty, for arrows that have no event yet.
    events: Memo<Vec<String>>,
    marks: Memo<Marks>,
}

#[component]
pub fn Table() -> impl IntoView {
    let (drawing, checks) = (expect_context::<Drawing>(), expect_context::<Checks>());
    if let Some(note) = too_large(&drawing.scene.read_untracked()) {
        return note;
    }
    let events = Memo::new(move |_| {
        let (machine, mut events) = (drawing.machine.get(), Vec::new());
        let mut unseen = machine.events();
        events.extend(machine.transitions.iter().map(|one| one.event.clone()).filter(|event| unseen.remove(&**event)));
        events.push(String::new());
        events
    });
    let grid = Grid { drawing, events, marks: Memo::new(move |_| marks::findings(checks)) };
    let states = Memo::new(move |_| drawing.machine.read().states.len());
    let heading = |event: String| match event.is_empty() {
        true => view! { <th scope="col" class="muted">"Another event"</th> }.into_any(),
        false => view! { <th scope="col">{event}</th> }.into_any(),
    };
    let add = move |icon, label: &'static str, is_final| {
        let add = move |_| drawing.add_state(is_final);
        view! { <button type="button" class="btn small" on:click=add><Icon name=icon />{label}</button> }
    };
    view! {
        <div class="row wrap table-bar">
            {add("state", "Add a state", false)}
            {add("final", "Add a final state", true)}
            <small>"Each cell says where its event leads. Arrow keys move, Enter opens, Delete deletes."</small>
        </div>
        <div class="table-scroll" hidden=move || states.get() == 0>
            <table class="transitions" aria-label="States and events" on:keydown=move |event| _ = step(&event)>
                <thead>
                    <tr><th scope="col">"State"</th>{move || events.get().into_iter().map(heading).collect_view()}</tr>
                </thead>
                <tbody>
                    <For each=move || 0..states.get() key=|index| *index children=move |index| grid.row(Some(index)) />
                    {grid.row(None)}
                </tbody>
            </table>
        </div>
    }
    .into_any()
}

impl Grid {
    /// For the state at this place, or for any state.
    fn row(self, index: Option<usize>) -> AnyView {
        let drawing = self.drawing;
        let any = StateFace { id: ANY.into(), name: "Any state".into(), ..StateFace::default() };
        let face = Memo::new(move |_| {
            index.and_then(|index| drawing.scene.read().states.get(index).cloned()).unwrap_or_else(|| any.clone())
        });
        let arrows = Memo::new(move |_| {
            let (machine, from) = (drawing.machine.get(), face.get().id);
            let own = machine.transitions.iter().filter(|transition| transition.from == from);
            own.map(|transition| self.arrow_face(transition)).collect::<Vec<_>>()
        });
        let part = Signal::derive(move || Part::State(face.get().id));
        let header = move || {
            let (face, flag) = (face.get(), self.marks.read().get(&part.get()).flag);
            let kind = [(face.initial, "Initial"), (face.is_final, "Final")].map(|(is, word)| is.then(|| word.into()));
            let actions = Some(face.actions.len()).filter(|count| *count > 0);
            let actions = actions.map(|count| sentence::counted(count, "action"));
            let facts: Vec<String> = kind.into_iter().chain([actions, face.timeout]).flatten().collect();
            view! { <b>{face.name}</b><small>{facts.join(" · ")}</small>{badge(flag)} }
        };
        let header = match index {
            Some(index) => view! {
                <button
                    type="button"
                    data-part=index
                    data-drop=move || Target::Card(part.get()).write()
                    data-accepts="arrow"
                    data-stops="arrow"
                    data-say=move || format!("To {}", face.read().name)
                    on:click=move |_| drawing.toggle(part.get())
                    on:keydown=move |event| self.delete(&event, part.get())
                >
                    {header}
                </button>
            }
            .into_any(),
            None => view! { <div>{header}</div> }.into_any(),
        };
        let columns = Memo::new(move |_| self.events.read().len());
        let cell = move |column| self.cell(face, arrows, column);
        view! { <tr><th scope="row">{header}</th><For each=move || 0..columns.get() key=|at| *at children=cell /></tr> }
            .into_any()
    }

    /// Its event, and its label with where it leads in place of that.
    fn arrow_face(self, transition: &Transition) -> (String, Label) {
        let machine = self.drawing.machine.get();
        let to = format!("→ {}", machine.state_name(&transition.to));
        (transition.event.clone(), Label { event: to, ..Label::new(transition, &machine) })
    }

    fn cell(self, from: Memo<StateFace>, arrows: Memo<Vec<(String, Label)>>, column: usize) -> AnyView {
        let drawing = self.drawing;
        let event = move || self.events.read().get(column).cloned().unwrap_or_default();
        let here = Memo::new(move |_| {
            let (arrows, event) = (arrows.read(), event());
            arrows.iter().filter(|(own, _)| *own == event).map(|(_, label)| label.clone()).collect::<Vec<_>>()
        });
        let add = move |_| {
            let (machine, from) = (drawing.now(), from.get().id);
            let next = machine.states.iter().skip_while(|state| state.id != from).nth(1).or(machine.states.last());
            _ = next.map(|next| drawing.add_arrow(&from, &event(), &next.id));
        };
        let ended = move || from.read().is_final;
        let said = move || {
            let event = Some(event()).filter(|event| !event.is_empty()).unwrap_or_else(|| "another event".into());
            format!("Add an arrow from {} on {event}", from.read().name)
        };
        view! {
            <td>
                {move || here.get().into_iter().map(|label| self.arrow(label)).collect_view()}
                <button type="button" class="more" tabindex="-1" hidden=ended aria-label=said on:click=add>
                    "+"
                </button>
            </td>
        }
        .into_any()
    }

    fn arrow(self, label: Label) -> AnyView {
        let part = Part::Transition(label.id.clone());
        let (anchor, place, part) = (part.to_string(), Target::Card(part.clone()).write(), StoredValue::new(part));
        view! {
            <button
                type="button"
                class="leads"
                tabindex="-1"
                data-part=anchor
                data-drop=place
                data-accepts="block"
                data-stops="block"
                data-say=label.said.clone()
                on:click=move |_| self.drawing.toggle(part.get_value())
                on:keydown=move |event| self.delete(&event, part.get_value())
            >
                {label_face(&label, &[])}
                {move || badge(self.marks.read().get(&part.read_value()).flag)}
            </button>
        }
        .into_any()
    }

    /// Leaves the focus in the cell, or on the row that takes this one's place.
    fn delete(self, event: &KeyboardEvent, part: Part) {
        if matches!(event.key().as_str(), "Delete" | "Backspace") {
            let row = browser::closest(event, "tr").map(|row| browser::find_all(&row, "button"));
            _ = row.and_then(|buttons| buttons.first().map(|first| first.focus()));
            self.drawing.remove(part);
        }
    }
}

fn badge(flag: Option<(&'static str, String)>) -> AnyView {
    flag.map(|(class, words)| view! { <span class=format!("badge {class}")>{words}</span> }).into_any()
}

/// Left and right visit every button of a row. Up and down keep to the column.
fn step(event: &KeyboardEvent) -> Option<()> {
    const STOP: &str = "button:not([hidden])";
    let (button, cell) = (browser::closest(event, "button")?, browser::closest(event, "td, th")?);
    let row = cell.parent_element()?;
    let column = browser::find_all(&row, "td, th").iter().position(|other| **other == cell)?;
    let (within, selector) = match event.key().as_str() {
        "ArrowLeft" | "ArrowRight" => (row, STOP.into()),
        "ArrowUp" | "ArrowDown" => (row.parent_element()?, format!("tr > :nth-child({}) > {STOP}", column + 1)),
        _ => return None,
    };
    event.prevent_default();
    let stops = browser::find_all(&within, &selector);
    let by = if matches!(event.key().as_str(), "ArrowLeft" | "ArrowUp") { -1 } else { 1 };
    stops.get(stops.iter().position(|stop| **stop == button)?.checked_add_signed(by)?)?.focus().ok()
}
