//! A machine's module. It lists the states and the transitions, and `machine.rego` takes the step.

use model::CompiledMachine;
use model::machine::CompiledTransition;
use model::sentence::exported;
use serde_json::json;

use super::body::Body;
use super::files::MARK;
use super::symbols::Symbols;
use super::syntax;

/// Guards read their fields from `input`, as rules do, so the merged data stands in for it.
const STEP: &str = "step := machine.step(states, judged) if {
\tdata_now := machine.merged
\tjudged := transitions with input as data_now
}
";

pub fn write(machine: &CompiledMachine, symbols: &mut Symbols) -> String {
    let source = &machine.source;
    let each = machine.transitions.iter().enumerate().map(|(place, transition)| {
        let about = syntax::comment(&exported::transition(&transition.source, source));
        about + &Body::new(symbols).define(&format!("transitions[{place}]"), "truth", |body| entry(transition, body))
    });
    let mut transitions: Vec<_> = each.collect();
    if transitions.is_empty() {
        transitions.push("transitions := {}\n".into());
    }
    let states = machine.states.iter().map(|state| {
        let mut entry = json!({"actions": state.actions, "final": state.is_final});
        if !state.ties.is_empty() {
            entry["ties"] = json!(state.ties);
        }
        if let Some(timeout) = state.timer() {
            entry["timeout"] = json!(timeout);
        }
        (state.id.as_str(), syntax::json(&entry))
    });

    let package = format!("package policy_canvas.machines{}\n", syntax::step(source.key.as_str()));
    let guarded = machine.transitions.iter().any(|transition| transition.source.is_guarded());
    let library = if guarded { "import data.policy_canvas.lib\n" } else { "" };
    let head = [
        format!("{MARK} Change the machine, not this file.\n#\n{}{package}", syntax::comment(source.name())),
        format!("{library}import data.policy_canvas.machine\n"),
        STEP.into(),
        format!("initial := {}\n", syntax::string(&source.initial)),
        format!("open_actions := {}\n", syntax::json(&json!(source.open_actions))),
        format!("states := {}\n", syntax::object(states)),
    ];
    [head.into(), symbols.used(), transitions].concat().join("\n")
}

fn entry(CompiledTransition { source, when }: &CompiledTransition, body: &mut Body) -> String {
    syntax::object([
        ("id", syntax::string(&source.id)),
        ("from", syntax::string(&source.from)),
        ("event", syntax::string(&source.event)),
        ("to", syntax::string(&source.to)),
        ("human", source.human.to_string()),
        ("when", if source.is_guarded() { body.truth(when) } else { "true".into() }),
    ])
}
