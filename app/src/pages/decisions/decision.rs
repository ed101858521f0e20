//! One decision: what was asked, why it came out so, and what followed.

use leptos::prelude::*;
use messages::{Message, t};
use model::request::MASKED;
use model::{Field, Key, request, sentence};
use wire::{DecisionId, DraftSource, LoggedDecision, NamedInstance, Result, Role};

use super::follow_up::FollowUp;
use super::why::Why;
use crate::components::*;
use crate::language::rich;
use crate::links;
use crate::navigation::use_go;
use crate::pages::requests::{action_name, facts, request_title};
use crate::session::use_session;

#[component]
pub fn DecisionPage(id: DecisionId) -> impl IntoView {
    let found = load(move || futures::future::try_join(api::get_decision(id.clone()), api::list_request_fields()));
    view! { <Loaded from=found children=|(logged, fields)| page(logged, fields) /> }
}

fn page(logged: LoggedDecision, fields: Vec<Field>) -> AnyView {
    let LoggedDecision { answer, decision_id, revision, now, agent, request, instance, canary, .. } = &logged;
    let shown = RwSignal::new(answer.candidate.or(answer.step).unwrap_or(0));
    let at = *now;
    let link = |href: String, text: String| view! { <a class="link" href=href>{text}</a> };
    let sub = view! {
        <span>{t!("page-asked-by", name = agent)}</span>
        <Time at />
        {canary.map(|it| link(links::review(it.change), t!("decision-canary", id = it.change.0)))}
        {instance.clone().map(instance_link)}
    };
    let badge = view! { <OutcomeBadge outcome=answer.decision.decision /> }.into_any();
    let id_line = rich!("decision-id"; id = view! { <span class="secret">{decision_id.to_string()}</span> });
    let json = serde_json::to_string_pretty(request).unwrap_or_default();
    let masked = json.contains(MASKED).then(|| t!("decision-masked"));
    let notes = notes(&logged, &fields).into_iter().map(|text| view! { <p class="note accent" role="note">{text}</p> });
    let task = Task::default();
    let kept = StoredValue::new(logged.clone());
    let deciding = logged.answer.decision.policy_id.clone();
    let labelled = with_fields_of(deciding, fields);
    let why = move |action: usize| {
        let LoggedDecision { answer, decision_id, .. } = &*kept.read_value();
        view! { <Why id=decision_id.clone() action decision=answer.each()[action].clone() /> }.into_any()
    };
    view! {
        <Head title=request_title(&logged) badges=badge sub=sub.into_any()>{try_button(kept, shown, task)}</Head>
        <div class="work reading">
            <div class="main stack why" tabindex="0">
                <Failure task />
                {notes.collect_view()}
                {actions(&logged, shown)}
                {keyed_view(move || Some(shown.get()), why)}
            </div>
            <aside class="panel decision" aria-label=t!("decision-panel")>
                <FollowUp id=decision_id.clone() />
                <section>
                    <h2>{t!("decision-request")}</h2>
                    {move || facts(&kept.read_value().request, &labelled.get())}
                    {masked.map(|text| view! { <small>{text}</small> })}
                    <details>
                        <summary>{t!("decision-json")}</summary>
                        <pre class="note"><code>{json}</code></pre>
                    </details>
                    <small>{id_line}</small>
                    <small>{t!("decision-after-publish", number = revision.0)}</small>
                </section>
            </aside>
        </div>
    }
    .into_any()
}

/// The catalog's `fields`, and once they have come those of the document that decided, which may have its own.
fn with_fields_of(key: Option<Key>, fields: Vec<Field>) -> Signal<Vec<Field>> {
    let document = load(move || {
        let key = key.clone();
        async move {
            let Some(key) = key else { return Ok(None) };
            Ok(api::get_document(key).await?.live)
        }
    });
    Signal::derive(move || {
        let document = document.value.read();
        let own = document.iter().flatten().flat_map(|document| document.fields());
        own.filter(|field| !field.is_calculated()).chain(&fields).cloned().collect()
    })
}

/// The log has only the id of the state, so its name is fetched.
fn instance_link(NamedInstance { id, state }: NamedInstance) -> AnyView {
    let href = links::instance(&id);
    let page = load(move || api::get_instance(id.clone()));
    let text = move || {
        let name = page.value.read().as_ref().map(|page| page.machine.state_name(&state));
        t!("decision-in-state", state = name.unwrap_or_else(|| Message::verbatim(&state)))
    };
    view! { <a class="link" href=href>{text}</a> }.into_any()
}

/// What the OPA that made this decision left out of its log.
fn notes(LoggedDecision { withheld, inferred, .. }: &LoggedDecision, fields: &[Field]) -> Vec<String> {
    let withheld = (!withheld.is_empty()).then(|| match withheld.iter().any(String::is_empty) {
        true => t!("decision-request-withheld"),
        false => {
            let labels = Message::and(withheld.iter().map(|path| sentence::label(path, fields)));
            t!("decision-values-withheld", fields = labels)
        }
    });
    let inferred = inferred.then(|| t!("decision-inferred"));
    withheld.into_iter().chain(inferred).collect()
}

/// Each candidate or step, to choose the one that is explained.
fn actions(LoggedDecision { answer, request, .. }: &LoggedDecision, shown: RwSignal<usize>) -> AnyView {
    let Some(chosen) = answer.candidate.or(answer.step) else { return ().into_any() };
    let (title, label) = match answer.step {
        Some(_) => (t!("decision-steps"), t!("decision-decides-plan")),
        None => (t!("decision-each-candidate"), t!("decision-chosen")),
    };
    let buttons = request::map_actions(request, action_name).into_iter().zip(answer.each()).enumerate().map(
        |(place, (name, decision))| {
            view! {
                <button
                    class="card folded row"
                    aria-pressed=move || (shown.get() == place).to_string()
                    on:click=move |_| shown.set(place)
                >
                    <span class="num">{place + 1}</span>
                    <b class="clip">{name}</b>
                    {(place == chosen).then(|| view! { <span class="badge accent">{label.clone()}</span> })}
                    <span class="end"><OutcomeBadge outcome=decision.decision /></span>
                </button>
            }
        },
    );
    view! { <h2>{title}</h2>{buttons.collect_view()} }.into_any()
}

/// Opens the request in a draft of the policy that decided it.
fn try_button(logged: StoredValue<LoggedDecision>, shown: RwSignal<usize>, task: Task) -> AnyView {
    let go = use_go();
    let is_author = use_session().has(Role::Author);
    let button = move || {
        let logged = logged.read_value();
        let action = shown.get();
        let key = logged.answer.each()[action].policy_id.clone().filter(|_| is_author)?;
        let id = (key.as_str() != model::catalog::KEY).then(|| logged.decision_id.clone())?;
        let open = move || {
            let id = id.clone();
            task.run(a_draft_of(key.clone()), move |draft| go.run(links::trying(draft, &id, action)));
        };
        Some(view! { <TaskButton task label=t!("decision-try") icon="play" class="primary" on_press=open /> })
    };
    button.into_any()
}

async fn a_draft_of(key: Key) -> Result<wire::ChangeId> {
    let changes = api::get_document(key.clone()).await?.info.changes;
    match changes.into_iter().find(|change| change.status.is_draft() && !change.retires) {
        Some(draft) => Ok(draft.id),
        None => api::create_draft(DraftSource::Live(key)).await,
    }
}
