//! Finds a shortest sequence of events that brings an instance into a guarantee's state against its promise: without
//! the event that should come first, after the event that should rule it out, or straight from the forbidden state.
//!
//! Every event is taken to be able to carry any data, so a proof holds whatever agents and people send.
//!
//! Example: "Done only after approve", while an arrow leads from Awaiting classification to Approved.

use model::machine::{Guarantee, sentence};
use model::{CompiledMachine, Part};

use super::graph::{Graph, Move, Trust};
use crate::checks::not_proven;
use crate::solver::Unsettled;
use crate::{Code, Finding, GuaranteeResult, Proof, Report};

/// Without a graph nothing is proved.
pub fn check(machine: &CompiledMachine, graph: Option<&Graph>, report: &mut Report) {
    let key = &machine.source.key;
    for guarantee in &machine.guarantees {
        let name = guarantee.name.clone().unwrap_or_else(|| sentence::guarantee(guarantee, &machine.source));
        let (status, finding) = match graph.ok_or(Unsettled).and_then(|graph| breach(graph, guarantee)) {
            Ok(None) => (Proof::Proved, None),
            Ok(broken) => (Proof::Broken, broken),
            Err(Unsettled) => (Proof::NotProven, Some(not_proven::guarantee(key, &guarantee.id, &name))),
        };
        report.findings.extend(finding);
        report.guarantees.push(GuaranteeResult { document: key.clone(), id: guarantee.id.clone(), name, status });
    }
}

fn breach(graph: &Graph, guarantee: &Guarantee) -> Result<Option<Finding>, Unsettled> {
    let Some((way, how)) = shortest(graph, guarantee, Trust::Proved) else {
        return shortest(graph, guarantee, Trust::Possible).map_or(Ok(None), |_| Err(Unsettled));
    };
    let machine = &graph.machine.source;
    let message = format!("An instance can reach {} {how}.", machine.state_name(&guarantee.state));
    let part = Part::Guarantee(guarantee.id.clone());
    let finding = Finding::new(Code::BrokenGuarantee, &machine.key, part, "This guarantee is broken.", message);
    let related = way.iter().map(|step| step.transition.id.clone()).collect();
    Ok(Some(Finding { related, ..finding }.shown_by(graph.events(&way)?.0)))
}

/// The shortest way that breaks one of its promises, and how it does.
fn shortest<'g, 'a>(graph: &'g Graph<'a>, guarantee: &Guarantee, trust: Trust) -> Option<(Vec<&'g Move<'a>>, String)> {
    let Guarantee { state, only_after, by_person, never_after, never_straight_from, .. } = guarantee;
    let (machine, goal) = (graph.machine, graph.machine.place(state)?);
    let too_early = only_after.as_ref().and_then(|event| {
        let counts = |step: &Move| step.transition.event == *event && (step.transition.human || !by_person);
        let way = graph.ways_remembering(trust, |seen, step| seen || counts(step)).to((goal, false))?;
        Some((way, format!("although {} has sent {event}", if *by_person { "no person" } else { "nobody" })))
    });
    let too_late = never_after.as_ref().and_then(|event| {
        let way =
            graph.ways_remembering(trust, |seen, step| seen || step.transition.event == *event).to((goal, true))?;
        Some((way, format!("after {event}")))
    });
    let straight = never_straight_from.as_ref().and_then(|from| {
        let place = machine.place(from)?;
        let way = graph.ways_remembering(trust, |_, step| step.from == place).to((goal, true))?;
        Some((way, format!("straight from {}", machine.source.state_name(from))))
    });
    [too_early, too_late, straight].into_iter().flatten().min_by_key(|(way, _)| way.len())
}
