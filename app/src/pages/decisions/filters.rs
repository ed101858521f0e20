//! The controls that narrow the log.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, civil};
use leptos::prelude::*;
use messages::t;
use model::{Document, Field, FieldType, Key, Kind, Outcome, Reason, sentence};
use wire::{DocumentInfo, Filter};

use crate::components::{Bound, Icon, Select, TextBox, format, load};
use crate::pages::requests::fallback;
use crate::pages::status::document_name;

#[derive(Clone, Copy, PartialEq)]
enum Period {
    Any,
    Hours(i64),
    Between,
}

/// One part of `filter`.
fn part<T: Clone + Send + Sync>(filter: Bound<Filter>, part: fn(&mut Filter) -> &mut T) -> Bound<T> {
    Bound::new(move || part(&mut filter.get()).clone(), move |value| change(filter, |filter| *part(filter) = value))
}

fn change(filter: Bound<Filter>, edit: impl FnOnce(&mut Filter)) {
    let mut next = untrack(|| filter.get());
    edit(&mut next);
    filter.set(next);
}

/// `options` after one for "any". A value that the address names and `options` lack is added, so that it shows.
fn choice<T: Clone + PartialEq + ToString + Send + Sync + 'static>(
    label: String,
    any: String,
    value: Bound<Option<T>>,
    mut options: Vec<(T, String)>,
) -> AnyView {
    let other = value.get().filter(|chosen| options.iter().all(|(option, _)| option != chosen));
    options.extend(other.map(|other| (other.clone(), other.to_string())));
    let options = [(None, any)].into_iter().chain(options.into_iter().map(|(it, words)| (Some(it), words)));
    let options = options.collect();
    view! { <Select label value options /> }.into_any()
}

/// Setting `filter` also gives it the value that is `typed`.
#[component]
pub fn Filters(filter: Bound<Filter>, typed: RwSignal<String>) -> impl IntoView {
    let known = load(|| futures::future::try_join(api::list_documents(), api::list_request_fields()));
    let policy = Memo::new(move |_| filter.get().policy);
    let document = load(move || {
        let key = policy.get();
        async move {
            let Some(key) = key else { return Ok(None) };
            Ok(api::get_document(key).await?.live)
        }
    });
    let policies = move || {
        let documents = known.value.get().map(|(documents, _)| documents).unwrap_or_default();
        let deciding = documents.into_iter().filter(|info| info.kind != Kind::Machine && info.latest.is_some());
        let choose = move |key: Option<Key>| change(filter, |filter| (filter.policy, filter.rule) = (key, None));
        let options = deciding.map(|DocumentInfo { key, kind, name, .. }| (key, document_name(kind, &name))).collect();
        untrack(|| {
            choice(t!("documents-policy"), t!("log-any-policy"), Bound::new(move || policy.get(), choose), options)
        })
    };
    let rules = move || {
        let document = document.value.get().flatten();
        let rules = document.iter().filter_map(Document::as_policy).flat_map(|policy| &policy.rules);
        let options = rules.zip(1_usize..).map(|(rule, number)| {
            (
                rule.id.clone(),
                rule.title()
                    .map_or_else(|| sentence::rule_name(rule, number).text(), |title| format!("{number}. {title}")),
            )
        });
        let options = options.collect();
        policy
            .get()
            .map(|_| untrack(|| choice(t!("log-rule"), t!("log-any-rule"), part(filter, |it| &mut it.rule), options)))
    };
    let fields = move || {
        let mut fields = known.value.get().map(|(_, fields)| fields).unwrap_or_default();
        let own = document.value.get().flatten().map(|it| Field::flattened(it.fields())).unwrap_or_default();
        let own = Vec::from_iter(own.into_iter().filter(|own| fields.iter().all(|field| field.path != own.path)));
        fields.extend(own);
        // The log holds no calculated value, and items are searched by their fields.
        fields.retain(|field| !field.is_calculated() && field.kind != FieldType::Items);
        let is_shared = |label: &str| fields.iter().filter(|field| field.label() == label).count() > 1;
        let options = fields.iter().map(|field| match is_shared(field.label()) {
            true => (
                field.path.clone(),
                t!("page-label-and-path", label = sentence::field_label(field), path = &field.path),
            ),
            false => (field.path.clone(), sentence::field_label(field).text()),
        });
        untrack(|| {
            choice(t!("redline-field"), t!("log-any-field"), part(filter, |it| &mut it.field), options.collect())
        })
    };
    let outcomes = Outcome::ALL.map(|outcome| (Some(outcome), outcome.label().into()));
    let outcomes = [(None, t!("log-any-outcome"))].into_iter().chain(outcomes).collect();

    let sought = Memo::new(move |_| filter.get().value.unwrap_or_default());
    Effect::new(move || typed.set(sought.get()));
    let search = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        filter.set(filter.get());
    };
    view! {
        <form class="filters" role="search" aria-label=t!("nav-decisions") on:submit=search>
            {times(filter)}
            <Select label=t!("log-outcome") value=part(filter, |it| &mut it.outcome) options=outcomes />
            {policies}
            {rules}
            {fields}
            <TextBox
                label=t!("log-value")
                value=typed
                kind="search"
                placeholder=t!("log-value-placeholder")
                optional=true
            />
            <button type="submit" class="btn"><Icon name="search" />{t!("log-search")}</button>
        </form>
        {move || extras(filter, typed)}
    }
}

fn times(filter: Bound<Filter>) -> AnyView {
    // The address holds only instants, so the period that was chosen is remembered with the start that it gave.
    let chosen = RwSignal::new((Period::Any, None));
    let period = Memo::new(move |_| match (filter.get(), chosen.get()) {
        (Filter { from, until: None, .. }, (period, start)) if from == start => period,
        (Filter { from: None, until: None, .. }, _) => Period::Any,
        _ => Period::Between,
    });
    let choose = move |period| {
        let from = match period {
            Period::Any => None,
            Period::Hours(hours) => Some(Timestamp::now() - SignedDuration::from_hours(hours)),
            Period::Between => untrack(|| filter.get()).from,
        };
        chosen.set((period, from));
        change(filter, |filter| (filter.from, filter.until) = (from, None));
    };
    let options = vec![
        (Period::Any, t!("log-any-time")),
        (Period::Hours(1), t!("log-last-hour")),
        (Period::Hours(24), t!("log-last-day")),
        (Period::Hours(7 * 24), t!("log-last-week")),
        (Period::Hours(30 * 24), t!("log-last-month")),
        (Period::Between, t!("log-between")),
    ];
    let end = move |label: String, instant: Bound<Option<Timestamp>>| {
        let shown = move || instant.get().map(format::input_value).unwrap_or_default();
        let typed = move |text: String| {
            let time = text.parse::<civil::DateTime>().ok();
            instant.set(time.and_then(|time| TimeZone::system().to_timestamp(time).ok()));
        };
        view! { <TextBox label value=Bound::new(shown, typed) kind="datetime-local" optional=true /> }
    };
    let ends = move || {
        (period.get() == Period::Between).then(|| {
            (
                end(t!("log-from"), part(filter, |it| &mut it.from)),
                end(t!("log-until"), part(filter, |it| &mut it.until)),
            )
        })
    };
    view! { <Select label=t!("page-time") value=Bound::new(move || period.get(), choose) options />{ends} }.into_any()
}

/// The filters that have no control, since only links set them, and the button that clears all filters.
fn extras(filter: Bound<Filter>, typed: RwSignal<String>) -> AnyView {
    let now = filter.get();
    let reason = now.reason.map(|reason| match reason {
        Reason::UnreadableInput => t!("log-unreadable"),
        _ => fallback(&model::Decision::rejected(reason), &[]).unwrap_or_default().text(),
    });
    let only = reason.into_iter().chain(now.canary.map(|_| t!("log-by-canary")));
    let only = only.map(|words| view! { <span class="badge accent">{words}</span> }).collect_view();
    let clear = move |_| {
        typed.set(String::new());
        filter.set(Filter::default());
    };
    let clear = view! { <button class="link" on:click=clear>{t!("log-clear")}</button> };
    (now != Filter::default()).then(|| view! { <p class="row wrap">{only}{clear}</p> }).into_any()
}
