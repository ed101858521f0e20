//! The checks of a machine, one to a file, and what two machines do differently.
//!
//! An event's data can replace or remove anything that earlier events left. So whether a transition can be taken never
//! depends on the way to its state: the solver settles each one once ([`guards`]), and the rest is a search of a
//! graph ([`graph`]).

mod broken_guarantee;
mod dead_end;
mod diff;
mod failing_test;
mod graph;
mod guards;
mod impossible_transition;
mod parts;
mod permissions;
mod refusable_timeout;
mod unknown_action;
mod unreachable_state;
mod untied_action;
mod waits_forever;

use findings::Report;
use jiff::Timestamp;
use model::{CompiledMachine, Part};

pub use self::diff::diff_machine;
use self::graph::Graph;
use crate::checks::not_proven::{self, Question};

/// `actions` are the catalog's actions. If there are none, a state may allow any action.
pub fn check_machine(machine: &CompiledMachine, actions: &[String], now: Timestamp) -> Report {
    let solver = guards::solver([machine], now).ok();
    let graph = solver.as_ref().map(|solver| Graph::new(machine, solver));
    let mut report = Report::default();
    broken_guarantee::check(machine, graph.as_ref(), &mut report);
    let findings = &mut report.findings;
    if let Some(graph) = &graph {
        findings.extend(impossible_transition::check(graph));
        findings.extend(unreachable_state::check(graph));
        findings.extend(dead_end::check(graph));
        findings.extend(refusable_timeout::check(graph));
    } else {
        let part = Part::Key("transitions".into());
        findings.push(not_proven::finding(&machine.source.key, part, Question::Transitions));
    }
    findings.extend(failing_test::check(machine, now));
    findings.extend(waits_forever::check(machine));
    findings.extend(unknown_action::check(machine, actions));
    findings.extend(untied_action::check(machine));
    findings.sort_by_key(|finding| finding.severity);
    report.accept(&machine.source.accepted_warnings);
    report
}
