//! Finds a state that no sequence of events leads to.
//!
//! Whatever it was drawn for never happens. Either no arrow leads there, or each one that does is impossible or
//! starts from another such state.
//!
//! Example: the only arrow into Manual queue needs a Confidence of more than 1.

use super::graph::{Graph, Trust};
use crate::{Code, Finding};

pub fn check(graph: &Graph) -> Vec<Finding> {
    let (ways, machine) = (graph.ways(Trust::Possible), &graph.machine.source);
    let start = machine.state_name(&machine.initial);
    let unreached = graph.machine.states.iter().enumerate().filter(|&(place, _)| !ways.reaches(place));
    let each = unreached.map(|(_, state)| {
        let message = format!("No sequence of events leads from {start} to {}.", state.name());
        graph.state_finding(Code::UnreachableState, state, "This state can never be reached.", message)
    });
    each.collect()
}
