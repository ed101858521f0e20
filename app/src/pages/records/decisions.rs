//! What was decided lately.

use leptos::prelude::*;
use model::redline::{Pair, request_values};
use model::request::{self, ACTION_NAME};
use model::{Decision, Field, FieldType, sentence};
use wire::{CatalogField, DecisionId, LoggedDecision, Page};

use crate::components::*;
use crate::pages::changes::{decided_by, properties};
use crate::pages::follow_up::FollowUp;
use crate::shell::links;

#[component]
pub fn DecisionsPage() -> impl IntoView {
    let (decisions, opened) = (load(|| api::list_decisions(None)), RwSignal::new(None));
    let draw = move |page: Page<LoggedDecision, DecisionId>| {
        if page.items.is_empty() {
            let text = "They appear here once a program asks for one. An admin gives it an agent account and a token.";
            return view! { <Empty icon="bolt" title="No decisions yet" text /> }.into_any();
        }
        view! {
            <table class="listing card decisions">
                <thead><tr><th>"Action"</th><th>"Decision"</th><th>"Why"</th><th>"When"</th></tr></thead>
                <tbody>{page.items.into_iter().map(|logged| row(logged, opened)).collect_view()}</tbody>
            </table>
        }
        .into_any()
    };
    view! {
        <Head title="Decisions" sub="Each is recorded before it is answered.".into_any()>
            <button class="btn" on:click=move |_| decisions.reload()><Icon name="redo" />"Refresh"</button>
        </Head>
        <Sheet>
            <Loaded from=decisions children=draw />
            {super::more("Show older", decisions, api::list_decisions)}
        </Sheet>
        {move || opened.get().map(|logged| dialog(logged, opened))}
    }
}

fn action(logged: &LoggedDecision) -> String {
    match (request::get(&logged.request, ACTION_NAME), logged.answer.candidates.len(), logged.answer.steps.len()) {
        (Some(name), ..) => sentence::value(name, FieldType::Text),
        (_, 0, 0) => "No action named".into(),
        (_, 0, steps) => format!("A plan of {}", sentence::counted(steps, "step")),
        (_, candidates, _) => sentence::counted(candidates, "candidate action"),
    }
}

fn why(decision: &Decision) -> String {
    sentence::capitalised(&decided_by(decision, None))
}

fn row(logged: LoggedDecision, opened: RwSignal<Option<LoggedDecision>>) -> AnyView {
    let (action, agent, at, decision) =
        (action(&logged), logged.agent.clone(), logged.now, logged.answer.decision.clone());
    view! {
        <tr>
            <td class="main">
                <button class="title clip" on:click=move |_| opened.set(Some(logged.clone()))>{action}</button>
                <small>"Asked by "{agent}</small>
            </td>
            <td><OutcomeBadge outcome=decision.decision /></td>
            <td>{why(&decision)}</td>
            <td class="tight muted"><Time at /></td>
        </tr>
    }
    .into_any()
}

fn dialog(logged: LoggedDecision, opened: RwSignal<Option<LoggedDecision>>) -> AnyView {
    let title = action(&logged);
    view! { <Dialog title on_close=move || opened.set(None) wide=true>{details(logged)}</Dialog> }.into_any()
}

#[component]
pub fn DecisionPage(id: DecisionId) -> impl IntoView {
    let found = load(move || api::get_decision(id.clone()));
    let draw = |logged: LoggedDecision| {
        let (title, sub) = (action(&logged), format!("Asked by {}", logged.agent).into_any());
        view! { <Head title sub /><Sheet><div class="card decision">{details(logged)}</div></Sheet> }
    };
    view! { <Loaded from=found children=draw /> }
}

fn details(logged: LoggedDecision) -> AnyView {
    let catalog = load(api::list_fields);
    let LoggedDecision { answer, decision_id, revision, now, request, .. } = logged;
    let followed = decision_id.clone();
    let json = serde_json::to_string_pretty(&request).unwrap_or_default();
    let values = move |catalog: Vec<CatalogField>| {
        let fields: Vec<_> = catalog.into_iter().map(|entry| entry.field).collect();
        facts(&request, &fields)
    };
    let verdict = |number: Option<usize>, decision: &Decision| {
        let outputs = decision.outputs.iter().map(|(name, value)| sentence::output(name, value));
        let extras: Vec<_> = decision.message.iter().cloned().chain(outputs).collect();
        view! {
            <div class="row">
                {number.map(|number| view! { <span class="num">{number}</span> })}
                <OutcomeBadge outcome=decision.decision />
                <p class="grow">{why(decision)}" "<small>{extras.join(" · ")}</small></p>
            </div>
        }
    };
    let parts = answer.candidates.iter().chain(&answer.steps).zip(1..);
    let parts = parts.map(|(decision, number)| verdict(Some(number), decision)).collect_view();
    let (overall, key) = (verdict(None, &answer.decision), answer.decision.policy_id.clone());
    let policy = key.map(|key| view! { <a class="link" href=links::policy(&key)>"Open the policy"</a> });
    view! {
        <div class="stack">
            {overall}
            {parts}
            <FollowUp id=followed />
            <h3>"Request"</h3>
            <Loaded from=catalog children=values />
            <details><summary>"Show as JSON"</summary><pre class="note"><code>{json}</code></pre></details>
            <small class="row wrap">
                <Time at=now />
                <span class="grow">{format!("· Revision {revision} · Decision {decision_id}")}</span>
                {policy}
            </small>
        </div>
    }
    .into_any()
}

/// Every value of `request` in words.
pub fn facts(request: &model::Request, fields: &[Field]) -> AnyView {
    view! { <div class="facts">{properties(request_values(Pair::same(request), fields))}</div> }.into_any()
}
