//! Giving an approved change a share of the traffic.

use leptos::prelude::*;
use model::{Field, sentence};
use wire::{Canary, CanaryReport, CatalogField, ChangeId, Filter, Review, Role};

use super::actions::Steps;
use crate::components::*;
use crate::shell::{links, use_session};

/// For an approved change: the canary that it is, or for an admin the way to make it one.
pub fn canary(review: &Review, Steps { id, task, reload }: Steps) -> AnyView {
    let (may_start, is_admin) = (review.may.publish.is_ok(), use_session().has(Role::Admin));
    let own = review.after.as_ref().or(review.before.as_ref()).map(|it| it.fields().to_vec()).unwrap_or_default();
    let found = load(|| futures::future::try_join(api::get_canary(), api::list_fields()));
    let drawn = move || {
        let (report, catalog) = found.value.get()?;
        let mut fields = own.clone();
        let shared = catalog.into_iter().map(|CatalogField { field, .. }| field);
        fields.extend(shared.filter(|field| Field::find(&own, &field.path).is_none()));
        let (asking, running) = (RwSignal::new(false), report.as_ref().map(|report| report.canary.clone()));
        let opener = move |label| view! { <button class="btn" on:click=move |_| asking.set(true)>{label}</button> };
        let done = move |message: &'static str| {
            toast(message);
            reload.run(());
        };
        let body = match report {
            Some(report) if report.canary.change == id => {
                let promote =
                    move || task.run(api::publish_change(id), move |_| done("Promoted. It decides all requests now"));
                let stop = move || task.run(api::stop_canary(id), move |()| done("The canary is stopped"));
                let buttons = is_admin.then(|| {
                    view! {
                        <div class="steps">
                            <TaskButton task label="Promote" icon="upload" on_press=promote />
                            <TaskButton task label="Stop" class="danger" on_press=stop />
                            {opener("Change the share")}
                        </div>
                    }
                });
                (status(report, &fields), buttons).into_any()
            }
            _ if !may_start => return None,
            Some(CanaryReport { canary: Canary { change, .. }, .. }) => view! {
                <small>
                    <a class="link" href=links::review(change)>{format!("Change {change}")}</a>
                    " is the canary, and there is one at a time."
                </small>
            }
            .into_any(),
            None => view! {
                <small>"Let it decide a share of the requests first, and then promote or stop it."</small>
                {opener("Start a canary")}
            }
            .into_any(),
        };
        let dialog = move || asking.get().then(|| dialog(id, running.clone(), &fields, asking, done.into()));
        Some(view! { <section aria-label="Canary"><h2>"Canary"</h2>{body}{dialog}</section> })
    };
    drawn.into_any()
}

fn status(CanaryReport { canary, outcomes }: CanaryReport, fields: &[Field]) -> AnyView {
    let Canary { id, percent, field, started_by, started_at, .. } = canary;
    let total = sentence::counted(outcomes.values().sum(), "decision");
    let counts = outcomes.into_iter().map(|(outcome, count)| {
        view! { <li class="row"><OutcomeBadge outcome /><b class="end">{sentence::count(count)}</b></li> }
    });
    view! {
        <div class="note accent">
            <b>{format!("It decides {percent}% of requests")}</b>{format!(", by {}.", sentence::label(&field, fields))}
            <p><small>{format!("Started by {started_by} ")}<Ago at=started_at /></small></p>
        </div>
        <ul class="stack">{counts.collect_view()}</ul>
        <a class="link" href=links::decisions(&Filter { canary: Some(id), ..Filter::default() })>
            {format!("See its {total}")}
        </a>
    }
    .into_any()
}

fn dialog(
    id: ChangeId,
    running: Option<Canary>,
    fields: &[Field],
    asking: RwSignal<bool>,
    done: Callback<(&'static str,)>,
) -> AnyView {
    let (task, percent) = (Task::default(), RwSignal::new(running.as_ref().map_or(10, |it| it.percent).to_string()));
    let field = RwSignal::new(running.as_ref().map(|it| it.field.clone()));
    let submit = move || match (percent.read().trim().trim_end_matches('%').trim().parse(), field.get()) {
        (Ok(percent @ 1..100), Some(field)) => {
            task.run(api::start_canary(id, percent, field), move |()| done.run(("The canary is deciding",)));
        }
        (Ok(1..100), None) => task.fail("Choose the field by which requests are split."),
        _ => task.fail("The share is a whole number from 1 to 99."),
    };
    let options = fields.iter().map(|field| (Some(field.path.clone()), format!("{} ({})", field.label(), field.path)));
    let options = [(None, "Choose a field".into())].into_iter().chain(options).collect();
    let hint = "Requests with the same value always go to the same side, so choose one such as a user’s id. \
                Those without a value stay with what is live.";
    let (title, action) = if running.is_some() { ("Change the share", "Save") } else { ("Start a canary", "Start") };
    view! {
        <FormDialog title action task on_submit=submit on_close=move || asking.set(false)>
            <TextBox label="Share of requests, in percent" value=percent first=true />
            {running.is_none().then(|| view! { <Select label="Split by" value=field options hint /> })}
            <p class="note">
                "Its decisions are real, and the guarantees of both versions must be proved for it. "
                "An OPA fleet cannot split traffic, so it gives the stricter answer of the two versions."
            </p>
        </FormDialog>
    }
    .into_any()
}

/// Tells the readers of a live document that a canary takes some of its requests.
#[component]
pub fn CanaryNotice(key: model::Key) -> impl IntoView {
    let found = load(api::get_canary);
    move || {
        let Canary { change, percent, .. } = found.value.get()?.filter(|report| report.canary.key == key)?.canary;
        Some(view! {
            <p class="note accent">
                <a class="link" href=links::review(change)>{format!("Change {change}")}</a>
                {format!(" is a canary, and decides {percent}% of requests in place of this version.")}
            </p>
        })
    }
}
