//! Giving an approved change a share of the traffic.

use leptos::prelude::*;
use messages::{count, t};
use model::{Field, FieldType, sentence};
use wire::{Canary, CanaryReport, CatalogField, Filter, Review, Role, Seen};

use super::context::ReviewContext;
use super::publish::publish_button;
use crate::components::*;
use crate::language::rich;
use crate::links;
use crate::pages::canary_notices::change_link;
use crate::pages::input::whole_number;
use crate::session::use_session;

/// For an approved change: the canary that it is, or for an admin the way to make it one.
pub fn canary(review: &Review, context @ ReviewContext { task, reload, .. }: ReviewContext) -> AnyView {
    let has_fleet = review.has_fleet;
    let may_publish = review.may.publish.is_ok();
    let is_admin = use_session().has(Role::Admin);
    let own = review.after.as_ref().or(review.before.as_ref()).map(|it| it.fields().to_vec()).unwrap_or_default();
    let found = load(|| futures::future::try_join(api::get_canary(), api::list_fields()));
    let review = review.clone();
    let drawn = move || {
        let (report, catalog) = found.value.get()?;
        let mut fields = own.clone();
        let shared = catalog.into_iter().map(|CatalogField { field, .. }| field);
        fields.extend(shared.filter(|field| Field::find(&own, &field.path).is_none()));
        let asking = RwSignal::new(false);
        let running = review.own_canary().cloned();
        let seen = review.seen();
        let opener =
            move |label: String| view! { <button class="btn" on:click=move |_| asking.set(true)>{label}</button> };
        let done = move |message: String| {
            toast(message);
            reload.run(());
        };
        let body = match (running.clone(), report) {
            (Some(canary), report) => {
                let number = canary.id;
                let outcomes = report.filter(|it| it.canary.id == number).map(|it| it.outcomes).unwrap_or_default();
                let promote = may_publish.then(|| untrack(|| publish_button(&review, context)));
                let stop = move || task.run(api::stop_canary(number), move |()| done(t!("canary-stopped")));
                let buttons = is_admin.then(|| {
                    view! {
                        <div class="steps">
                            {promote}
                            <TaskButton task label=t!("canary-stop") class="danger" on_press=stop />
                            {opener(t!("canary-resize"))}
                        </div>
                    }
                });
                (status(CanaryReport { canary, outcomes }, &fields), buttons).into_any()
            }
            _ if !may_publish => return None,
            (None, Some(CanaryReport { canary, .. })) => view! {
                <small>{rich!("canary-one-at-a-time"; change = change_link(&canary))}</small>
            }
            .into_any(),
            (None, None) => view! {
                <small>{t!("canary-about")}</small>
                {opener(t!("canary-start"))}
            }
            .into_any(),
        };
        let dialog = move || {
            asking
                .get()
                .then(|| dialog(context, seen.clone(), running.clone(), &fields, has_fleet, asking, done.into()))
        };
        Some(view! { <section aria-label=t!("canary-heading")><h2>{t!("canary-heading")}</h2>{body}{dialog}</section> })
    };
    drawn.into_any()
}

fn status(CanaryReport { canary, outcomes }: CanaryReport, fields: &[Field]) -> AnyView {
    let Canary { id, percent, field, started_by, started_at, .. } = canary;
    let total: usize = outcomes.values().sum();
    let share = view! { <b>{t!("canary-share", percent = percent)}</b> };
    let started = rich!("page-started-by", name = started_by; when = view! { <Ago at=started_at /> });
    let counts = outcomes.into_iter().map(|(outcome, count)| {
        view! { <li class="row"><OutcomeBadge outcome /><b class="end">{format::number(count)}</b></li> }
    });
    view! {
        <div class="note accent">
            {rich!("canary-share-by", field = sentence::label(&field, fields); share = share)}
            <p><small>{started}</small></p>
        </div>
        <ul class="stack">{counts.collect_view()}</ul>
        <a class="link" href=links::decisions(&Filter { canary: Some(id), ..Filter::default() })>
            {t!("canary-see-decisions", count = count(total))}
        </a>
    }
    .into_any()
}

fn dialog(
    context: ReviewContext,
    seen: Seen,
    running: Option<Canary>,
    fields: &[Field],
    has_fleet: bool,
    asking: RwSignal<bool>,
    done: Callback<(String,)>,
) -> AnyView {
    let task = Task::default();
    let percent = RwSignal::new(running.as_ref().map_or(10, |it| it.percent).to_string());
    let field = RwSignal::new(running.as_ref().map(|it| it.field.clone()));
    let id = context.id;
    let is_running = running.is_some();
    let submit = move || match (whole_number(percent.read().trim().trim_end_matches(['%', '％'])), field.get()) {
        (Some(percent @ 1..100), _) if is_running => {
            task.run(api::resize_canary(id, seen.clone(), percent), move |()| done.run((t!("canary-resized"),)));
        }
        (Some(percent @ 1..100), Some(field)) => {
            task.run(api::start_canary(id, seen.clone(), percent, field), move |()| done.run((t!("canary-started"),)));
        }
        (Some(1..100), None) => task.fail(t!("canary-field-required")),
        _ => task.fail(t!("canary-share-invalid")),
    };
    let options = fields.iter().filter(|field| !field.is_calculated() && field.kind != FieldType::Items).map(|field| {
        (Some(field.path.clone()), t!("page-label-and-path", label = sentence::field_label(field), path = &field.path))
    });
    let options = [(None, t!("canary-choose-field"))].into_iter().chain(options).collect();
    let hint = t!("canary-field-hint");
    let (title, action) = if is_running {
        (t!("canary-resize"), t!("button-save"))
    } else {
        (t!("canary-start"), t!("canary-start-submit"))
    };
    view! {
        <FormDialog title action task on_submit=submit on_close=context.closing(task, move || asking.set(false))>
            <TextBox label=t!("canary-share-label") value=percent first=true />
            {(!is_running).then(|| view! { <Select label=t!("canary-split-by") value=field options hint /> })}
            <p class="note">
                {t!("canary-note")}" "{has_fleet.then(|| t!("canary-note-fleet"))}
            </p>
        </FormDialog>
    }
    .into_any()
}
