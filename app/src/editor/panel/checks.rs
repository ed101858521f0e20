//! Everything that the checks found, gravest first.

use leptos::prelude::*;
use model::machine::sentence as words;
use model::{Document, Part, sentence};

use crate::components::Icon;
use crate::editor::machine::Drawing;
use crate::editor::policy::{ProofBadge, add_guarantee};
use crate::editor::{Checks, Draft, findings};

/// A longer list would only be slow: mending these brings up the next.
const LISTED: usize = 50;

#[component]
pub fn Findings() -> impl IntoView {
    let (draft, checks) = (expect_context::<Draft>(), expect_context::<Checks>());
    let place = move |part: &Part| {
        let name = part_name(&draft.now(), part);
        let part = part.clone();
        view! { <button type="button" class="link place" on:click=move |_| draft.show(&part)>{name}</button> }
            .into_any()
    };
    let list = move || {
        let (problems, mut found) = (checks.problems.get(), checks.findings(|_| true));
        found.sort_by_key(|found| (found.inherited, found.severity));
        let total = problems.len() + checks.checked.read().as_ref().map_or(0, |checked| checked.findings);
        let problems = problems.iter().map(|problem| findings::problem(problem, Some(place(&problem.part))));
        let found = found.into_iter().map(|finding| {
            let place = match checks.is_own(&finding) {
                true => place(&finding.part),
                false => view! { <small class="place">"In " {finding.document.to_string()}</small> }.into_any(),
            };
            findings::finding(finding, Some(place))
        });
        let listed: Vec<_> = problems.chain(found).take(LISTED).collect();
        let more = (total > listed.len()).then(|| format!("And {} more.", sentence::count(total - listed.len())));
        view! { {listed}<small>{more}</small> }
    };
    let able = match *draft.now() {
        Document::Policy(_) => "Every rule can decide",
        Document::Machine(_) => "Every state can be reached, none is a dead end",
        Document::Catalog(_) => "Every guarantee of the live policies holds",
    };
    let clean = move || {
        !checks.busy.get() && checks.problems.read().is_empty() && checks.report(|report| report.findings.is_empty())
    };
    view! {
        <section class="finding-list">
            <div class="row">
                <h2>"Checks"</h2>
                <small class="end row" hidden=move || !checks.busy.get()><span class="spinner"></span>"Checking"</small>
            </div>
            <p class="note ok item" hidden=move || !clean()>
                <Icon name="approve" class="good" />"Nothing found. "{able}", and every test passes."
            </p>
            {list}
        </section>
    }
}

fn part_name(document: &Document, part: &Part) -> String {
    let (policy, machine) = (document.as_policy(), document.as_machine());
    match part {
        Part::State(id) => machine.map_or(id.as_str(), |machine| machine.state_name(id)).into(),
        Part::Transition(id) => {
            machine.and_then(|machine| Some(words::arrow(machine.transition(id)?, machine))).unwrap_or_default()
        }
        Part::Scope => "Applies when".into(),
        Part::Rule(id) => policy.and_then(|policy| Some((policy, policy.rule_index(id)?))).map_or_else(
            String::new,
            |(policy, index)| {
                let name = policy.rules[index].name.as_ref().map(|name| format!(" · {name}"));
                format!("Rule {}{}", index + 1, name.unwrap_or_default())
            },
        ),
        Part::Guarantee(_) => "Guarantee".into(),
        other => sentence::capitalised(&other.to_string()),
    }
}

#[component]
pub fn GuaranteeSummary() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let drawing = use_context::<Drawing>();
    let named = Memo::new(move |_| {
        let named = |id: &String, name: &Option<String>, said| (id.clone(), name.clone().unwrap_or(said));
        match &*draft.document.get() {
            Document::Policy(policy) => {
                let each = policy.guarantees.iter();
                each.map(|one| named(&one.id, &one.name, sentence::guarantee(one, &policy.fields))).collect::<Vec<_>>()
            }
            Document::Machine(machine) => {
                machine.guarantees.iter().map(|one| named(&one.id, &one.name, words::guarantee(one, machine))).collect()
            }
            Document::Catalog(_) => Vec::new(),
        }
    });
    let add = move |_| drawing.map_or_else(|| add_guarantee(draft), Drawing::add_guarantee);
    let line = move |(id, name): (String, String)| {
        let part = Part::Guarantee(id.clone());
        let anchor = part.to_string();
        view! {
            <div class="item">
                <button type="button" class="plain-button" data-part=anchor on:click=move |_| draft.show(&part)>
                    {name}
                </button>
                <span class="end proof"><ProofBadge id /></span>
            </div>
        }
    };
    let about = move || match named.read().is_empty() {
        true => "Say what must never happen, and have it proved.",
        false if drawing.is_some() => "Checked against every possible path.",
        false => "Checked against every possible request.",
    };
    view! {
        <section>
            <div>
                <div class="row">
                    <h2>"Guarantees"</h2>
                    <button type="button" class="link end" on:click=add>"Add"</button>
                </div>
                <small>{about}</small>
            </div>
            {move || named.get().into_iter().map(line).collect_view()}
        </section>
    }
}
