//! The OPA agents: what each runs, where they decide otherwise than the server, and how to add one.

use leptos::prelude::*;
use model::sentence;
use wire::{Fleet, Gaps, OpaAgent, Standing};

use super::sections::{FLEET, Sections, watch};
use crate::components::*;
use crate::shell::links;

#[component]
pub fn FleetPage() -> impl IntoView {
    let fleet = watch(api::get_fleet);
    let adding = RwSignal::new(false);
    let dialog = move || {
        let configuration = adding.get().then(|| fleet.value.get_untracked()).flatten()?.configuration;
        Some(view! { <AddDialog configuration on_close=move || adding.set(false) /> })
    };
    let sub = "Open Policy Agent can decide with the live policies, next to your programs.";
    view! {
        <Head title="OPA fleet" sub=sub.into_any()>
            <button class="btn primary" on:click=move |_| adding.set(true)>
                <Icon name="plus" />"Connect an agent"
            </button>
        </Head>
        <Sheet>
            <Sections current=FLEET />
            <Loaded from=fleet let:now>{agents(&now)}{gaps(now.gaps)}</Loaded>
        </Sheet>
        {dialog}
    }
}

fn agents(Fleet { revision, agents, .. }: &Fleet) -> AnyView {
    if agents.is_empty() {
        let text = "Connect one, and it appears here with the revision that it runs. Its decisions go into the log.";
        return view! { <div class="card"><Empty icon="device" title="No agent has reported yet" text /></div> }
            .into_any();
    }
    let running = agents.iter().filter(|agent| agent.standing != Standing::Silent);
    let current = running.clone().filter(|agent| agent.report.revision.as_ref() == Some(revision)).count();
    let summary = format!("{current} of {} running have revision {revision}, the live one", running.count());
    let canary = revision.contains('+').then(|| {
        let text = "A canary is running. Agents decide with both versions, and give the stricter answer.";
        view! { <p class="note accent">{text}</p> }
    });
    view! {
        <div class="heading row wrap"><h2>"Agents"</h2><small>{summary}</small></div>
        {canary}
        <table class="listing card">
            <thead>
                <tr><th>"Agent"</th><th>"State"</th><th>"Revision"</th><th>"OPA"</th><th>"Last report"</th></tr>
            </thead>
            <tbody>{agents.iter().cloned().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

fn row(OpaAgent { id, account, seen_at, standing, report, skipped }: OpaAgent) -> AnyView {
    let (class, icon, state) = match standing {
        Standing::Failing => ("badge error", "error", "Failing"),
        Standing::Behind => ("badge ask", "warn", "Behind"),
        Standing::Current => ("badge ok", "check", "Up to date"),
        Standing::Silent => ("badge", "clock", "Silent"),
    };
    let name = if report.labels.is_empty() { id } else { report.labels.join(" · ") };
    let skipped = (skipped > 0).then(|| {
        let entries = sentence::counted(skipped, "log entry");
        view! { <small>{format!("{entries} left out, for holding no decision of Policy Canvas's")}</small> }
    });
    let dropped = (report.dropped > 0).then(|| {
        format!("It has dropped decisions from its log {}", sentence::counted(report.dropped as usize, "time"))
    });
    let errors = report.errors.into_iter().chain(dropped).map(|error| view! { <small class="fault">{error}</small> });
    view! {
        <tr>
            <td class="main">
                <b>{name}</b><small>"Account: "{account}</small>{errors.collect_view()}{skipped}
            </td>
            <td><span class=class><Icon name=icon />{state}</span></td>
            <td data-label="Revision">{report.revision.unwrap_or_else(|| "None".into())}</td>
            <td class="muted" data-label="OPA">{report.version}</td>
            <td class="muted"><Ago at=seen_at /></td>
        </tr>
    }
    .into_any()
}

fn gaps(gaps: Vec<Gaps>) -> Option<AnyView> {
    let item = |Gaps { key, kind, name, sentences }| {
        view! {
            <li class="item">
                <a class="link named" href=links::document(kind, &key)>{name}</a>
                <span class="grow">{sentences.join(" ")}</span>
            </li>
        }
    };
    (!gaps.is_empty()).then(|| {
        view! {
            <div class="heading row wrap">
                <h2>"What needs this server"</h2>
                <small>"Programs that depend on these should ask this server, and not an agent."</small>
            </div>
            <ul class="card records gaps">{gaps.into_iter().map(item).collect_view()}</ul>
        }
        .into_any()
    })
}

#[component]
fn AddDialog(configuration: String, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let configuration = configuration.replace(Fleet::URL, &window().location().origin().unwrap_or_default());
    let start = "POLICY_CANVAS_TOKEN=… OPA_NAME=$(hostname) opa run --server --config-file opa.yaml";
    view! {
        <Dialog title="Connect an agent" on_close wide=true>
            <ol class="how-to stack">
                <li>
                    "Under "<a class="link" href="/admin">"Accounts"</a>
                    ", add an account with the agent role and create an API token for it."
                </li>
                <li>
                    "Save this as "<code>"opa.yaml"</code>
                    ". With it, OPA refuses a bundle that this server did not sign."
                    <Snippet label="OPA's configuration" text=configuration />
                </li>
                <li>"Start OPA with the token."<Snippet label="The command" text=start.into() /></li>
            </ol>
        </Dialog>
    }
}
