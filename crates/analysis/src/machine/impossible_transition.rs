//! Finds a transition that no event can take, from any state that it starts from.
//!
//! Its arrow promises a step that never happens. Its guard may be impossible, it may start from a final state, or the
//! transitions before it may leave it nothing: one of them is true, or is unknown and refuses the event.
//!
//! Example: after "Confidence is less than 0.7" and "Confidence is at least 0.7", a third arrow on the same event.

use std::collections::{BTreeSet, HashMap};

use model::machine::{ANY, MachineEdit, Transition, sentence::arrow};
use model::{Part, sentence};

use super::graph::Graph;
use crate::checks::not_proven;
use crate::{Code, Finding, Fix};

pub fn check(graph: &Graph) -> Vec<Finding> {
    let mut is_proved = HashMap::<_, bool>::new();
    for step in graph.moves.iter().flatten() {
        *is_proved.entry(&step.transition.id).or_default() |= step.data.is_ok();
    }
    let machine = &graph.machine.source;
    let each = graph.machine.transitions.iter().map(|transition| &transition.source).filter_map(|transition| {
        let part = Part::Transition(transition.id.clone());
        match is_proved.get(&transition.id) {
            Some(true) => None,
            Some(false) => {
                let question = format!("whether {} can be taken", arrow(transition, machine));
                Some(not_proven::finding(&machine.key, part, &question))
            }
            None => {
                let (message, related) = cause(graph, transition);
                let edit = MachineEdit::RemoveTransitions(vec![transition.id.clone()]).into();
                let fixes = vec![Fix { label: "Remove it".into(), edit, safe: false }];
                let title = "This transition can never be taken.";
                Some(Finding {
                    related,
                    fixes,
                    ..Finding::new(Code::ImpossibleTransition, &machine.key, part, title, message)
                })
            }
        }
    });
    each.collect()
}

/// In words, and the ids of the transitions that are in its way.
fn cause(graph: &Graph, transition: &Transition) -> (String, Vec<String>) {
    const NAMED: usize = 5;
    let (machine, Transition { from, event, when, .. }) = (&graph.machine.source, transition);
    if from != ANY && graph.machine.state(from).is_some_and(|state| state.is_final) {
        return (format!("{} is final, so it takes no event.", machine.state_name(from)), Vec::new());
    }
    if graph.guards.find([graph.guards.truths(transition).yes]) == Ok(None) {
        return (format!("There is no data where {}.", sentence::condition(when, &machine.fields)), Vec::new());
    }
    let is_rival = |other: &&Transition| {
        let starts_alike = [ANY, from].contains(&other.from.as_str()) || from == ANY;
        other.event == *event && starts_alike && (transition.human || !other.human)
    };
    let earlier = machine.transitions.iter().take_while(|other| other.id != transition.id).filter(is_rival);
    let earlier: Vec<_> = earlier.take(NAMED).collect();
    let arrows: BTreeSet<_> = earlier.iter().map(|other| arrow(other, machine)).collect();
    let message = match Vec::from_iter(arrows)[..] {
        [] => "Every state is final, so none takes an event.".into(),
        ref arrows => format!(
            "An earlier transition, such as {}, always takes the event first, or refuses it for want of a value.",
            sentence::series(arrows, "or")
        ),
    };
    (message, earlier.into_iter().map(|other| other.id.clone()).collect())
}
