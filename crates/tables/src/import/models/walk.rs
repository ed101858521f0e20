//! The order in which GoRules visits the nodes of a graph. It shows where several ends are reached.

use super::nodes::{Action, Flow};

/// The ends that have been visited when the engine stops, if the switches open just the edges in `open`.
pub fn ends(flow: &Flow, open: &[usize]) -> Vec<usize> {
    let mut alive = vec![true; flow.edges.len()];
    let mut visited = vec![false; flow.steps.len()];
    let mut waiting = vec![flow.order[0]];
    while let Some(node) = waiting.pop() {
        if visited[node] {
            continue;
        }
        let before = flow.incoming(node).rev().filter(|(at, edge)| alive[*at] && !visited[edge.from]);
        let before: Vec<_> = before.map(|(_, edge)| edge.from).collect();
        if !before.is_empty() {
            waiting.push(node);
            waiting.extend(before);
            continue;
        }
        visited[node] = true;
        let closed: Vec<_> =
            flow.outgoing(node).map(|(at, _)| at).filter(|at| alive[*at] && !open.contains(at)).collect();
        match flow.steps[node].action {
            Action::Output(_) => break,
            // It starts again, on what is left of the graph.
            Action::Switch { .. } if !closed.is_empty() => {
                remove(flow, &mut alive, closed);
                visited.fill(false);
                waiting = vec![flow.order[0]];
            }
            _ => waiting.extend(flow.outgoing(node).rev().filter(|(at, _)| alive[*at]).map(|(_, edge)| edge.to)),
        }
    }
    (0..flow.steps.len()).filter(|&node| visited[node] && flow.is_end(node)).collect()
}

/// Takes `edges` away, and with them those of each node that nothing reaches or that leads nowhere.
fn remove(flow: &Flow, alive: &mut [bool], mut edges: Vec<usize>) {
    while let Some(at) = edges.pop() {
        if !std::mem::take(&mut alive[at]) {
            continue;
        }
        let edge = &flow.edges[at];
        if flow.incoming(edge.to).all(|(at, _)| !alive[at]) {
            edges.extend(flow.outgoing(edge.to).map(|(at, _)| at));
        }
        if flow.outgoing(edge.from).all(|(at, _)| !alive[at]) {
            edges.extend(flow.incoming(edge.from).map(|(at, _)| at));
        }
    }
}
