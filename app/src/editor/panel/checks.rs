//! Everything that the checks found, gravest first.

use leptos::prelude::*;
use model::{Part, Policy, sentence};

use crate::components::Icon;
use crate::editor::policy::{ProofBadge, add_guarantee};
use crate::editor::{Checks, Draft, findings};

/// A longer list would only be slow: mending these brings up the next.
const LISTED: usize = 50;

#[component]
pub fn Findings() -> impl IntoView {
    let (draft, checks) = (expect_context::<Draft>(), expect_context::<Checks>());
    let place = move |part: &Part| {
        let name = draft.now().as_policy().map(|policy| part_name(policy, part));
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
                <Icon name="approve" class="good" />"Nothing found. Every rule can decide, and every test passes."
            </p>
            {list}
        </section>
    }
}

fn part_name(policy: &Policy, part: &Part) -> String {
    match part {
        Part::Scope => "Applies when".into(),
        Part::Rule(id) => policy.rule_index(id).map_or_else(String::new, |index| {
            let name = policy.rules[index].name.as_ref().map(|name| format!(" · {name}"));
            format!("Rule {}{}", index + 1, name.unwrap_or_default())
        }),
        Part::Guarantee(_) => "Guarantee".into(),
        other => sentence::capitalised(&other.to_string()),
    }
}

#[component]
pub fn GuaranteeSummary() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let named = Memo::new(move |_| {
        draft.policy(|policy| {
            let name =
                |one: &model::Guarantee| one.name.clone().unwrap_or_else(|| sentence::guarantee(one, &policy.fields));
            policy.guarantees.iter().map(|one| (one.id.clone(), name(one))).collect::<Vec<_>>()
        })
    });
    let line = move |(id, name): (String, String)| {
        let part = Part::Guarantee(id.clone());
        view! {
            <div class="item">
                <button type="button" class="plain-button" on:click=move |_| draft.show(&part)>{name}</button>
                <span class="end proof"><ProofBadge id /></span>
            </div>
        }
    };
    let about = move || match named.read().is_empty() {
        true => "Say what must never happen, and have it proved.",
        false => "Checked against every possible request.",
    };
    view! {
        <section>
            <div>
                <div class="row">
                    <h2>"Guarantees"</h2>
                    <button type="button" class="link end" on:click=move |_| add_guarantee(draft)>"Add"</button>
                </div>
                <small>{about}</small>
            </div>
            {move || named.get().into_iter().map(line).collect_view()}
        </section>
    }
}
