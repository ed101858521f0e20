//! Starting a policy: from nothing, or from a template.

use std::sync::Arc;

use leptos::prelude::*;
use model::request::ACTION_NAME;
use model::{Condition, Document, Field, Key, Policy, Rule, Test, sentence};
use serde_json::Value;
use wire::CatalogField;

use super::naming::{Naming, template_card};
use crate::canvas::ManyInput;
use crate::components::{Failure, Form, Head, Icon, Loaded, OutcomeBadge, Sheet, TaskButton, Tick, load};

#[component]
pub fn NewPolicyPage() -> impl IntoView {
    let loading = load(|| futures::future::try_join(api::list_fields(), api::list_templates()));
    view! {
        <Head title="New policy" sub="Nothing is decided by it until it has been reviewed and published.".into_any()>
            <a class="btn" href="/import"><Icon name="upload" />"Import a spreadsheet"</a>
        </Head>
        <Sheet><Loaded from=loading children=|(catalog, templates)| start(catalog, templates) /></Sheet>
    }
}

fn start(catalog: Vec<CatalogField>, templates: Vec<Document>) -> AnyView {
    let action = catalog.into_iter().map(|entry| entry.field).find(|field| field.path == ACTION_NAME);
    let action = StoredValue::new(action.unwrap_or_else(|| Field::new(ACTION_NAME, model::FieldType::Text)));
    let naming = Naming::new();
    let Naming { name, task, .. } = naming;
    let (actions, everything) = (StoredValue::new(None::<Value>), RwSignal::new(false));
    let template = RwSignal::new(None::<Arc<Policy>>);

    let build = move |key, name| {
        let mut policy = template.get().map_or_else(|| Policy::new(Key::clone(&key)), Arc::unwrap_or_clone);
        (policy.key, policy.name) = (key, Some(name));
        if template.read().is_none() {
            policy.rules = policy.fresh_rule_ids().take(1).map(|id| Arc::new(Rule { id, ..Rule::default() })).collect();
            policy.scope = match actions.get_value() {
                _ if everything.get() => Condition::ALWAYS,
                Some(Value::Array(actions)) => {
                    policy.fields.push(action.get_value());
                    Condition::Test(Test::among(ACTION_NAME, actions))
                }
                _ => Condition::Blank,
            };
        }
        Document::Policy(policy)
    };
    let choose = move |chosen: Option<Arc<Policy>>| {
        name.set(chosen.as_ref().map(|policy| policy.name().to_owned()).unwrap_or_default());
        template.set(chosen);
    };
    let card = move |policy: Option<Arc<Policy>>| {
        let (own, face) = (policy.clone(), template_face(policy.as_deref()));
        let chosen = move || template.read().as_ref().map(|chosen| &chosen.key) == own.as_ref().map(|own| &own.key);
        template_card(Signal::derive(chosen), Callback::new(move |()| choose(policy.clone())), face)
    };
    let templates = templates.iter().filter_map(Document::as_policy).map(|policy| Some(Arc::new(policy.clone())));
    let scope = move || template.read().as_ref().map(|policy| sentence::condition(&policy.scope, &policy.fields));
    let set_actions = Callback::new(move |chosen| actions.set_value(chosen));
    view! {
        <div class="new-policy">
            <section class="card" aria-label="The new policy">
                <Form on_submit=move || naming.create(build)>
                    {naming.boxes("VIP on first deposit", "promo/vip")}
                    <div class="labelled" hidden=move || template.read().is_some()>
                        <h2>"Which actions does it apply to?"</h2>
                        <small>
                            "It leaves all others to other policies. You can also drag them in on the canvas."
                        </small>
                        <fieldset disabled=everything>
                            <ManyInput
                                field=action.get_value()
                                label="Actions"
                                initial=Vec::new()
                                on_change=set_actions
                            />
                        </fieldset>
                        <Tick
                            label="Every request"
                            hint="It then decides all that no higher policy does."
                            value=everything
                        />
                    </div>
                    {move || scope().map(|scope| view! { <p class="note"><b>"Applies when "</b>{scope}</p> })}
                    <Failure task />
                    <TaskButton task label="Open the canvas" class="primary" />
                </Form>
            </section>
            <section class="stack" aria-labelledby="start-from">
                <h2 id="start-from">"Start from"</h2>
                <div class="templates">{std::iter::once(None).chain(templates).map(card).collect_view()}</div>
            </section>
        </div>
    }
    .into_any()
}

fn template_face(template: Option<&Policy>) -> AnyView {
    let Some(policy) = template else {
        return view! {
            <b class="row"><Icon name="plus" />"An empty canvas"</b>
            <span class="muted">"Drag a few blocks together to make your first rule."</span>
        }
        .into_any();
    };
    let first = policy.rules.first().map(|rule| {
        let outcome = rule.then.outcome.map(|outcome| view! { <OutcomeBadge outcome /> });
        view! { <span class="row sample"><small class="grow clip">{rule.name().to_owned()}</small>{outcome}</span> }
    });
    let counts = [(policy.rules.len(), "rule"), (policy.guarantees.len(), "guarantee"), (policy.tests.len(), "test")];
    view! {
        <b>{policy.name().to_owned()}</b>
        <span class="muted">{policy.description.clone()}</span>
        {first}
        <small>{counts.map(|(count, noun)| sentence::counted(count, noun)).join(" · ")}</small>
    }
    .into_any()
}
