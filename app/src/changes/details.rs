//! A policy's settings, fields and lists.

use std::sync::Arc;

use leptos::prelude::*;
use messages::{Message, count, msg, t};
use model::redline::{ListChange, Mark, Pair, Redline, Setting, field_settings_among};
use model::{Field, sentence};
use serde_json::Value;
use wire::Used;

use super::blocks;
use super::subject::Subject;
use crate::components::{Empty, Icon, UsesButton, expandable_list, type_icon};

/// The fields and lists that changed in a machine or in the action catalog.
#[component]
pub fn ChangedDetails(subject: Subject) -> impl IntoView {
    let redline = subject.redline();
    let settings = settings_detail(subject);
    let (redefined, others): (Vec<_>, Vec<_>) =
        redline.fields.iter().cloned().partition(|field| field.mark() == Mark::Edited);
    let redefined = redefined.iter().map(|field| field_detail(&redline, field.as_ref(), Mark::Edited));
    let rows: Vec<_> = settings.into_iter().chain(redefined).chain(redline.lists.iter().map(list_detail)).collect();
    // Fields come and go with the conditions that read them, and those are on the cards.
    let count = others.len();
    let other = move |place: usize| field_detail(&subject.redline(), others[place].as_ref(), others[place].mark());
    (rows.len() + count > 0)
        .then(|| view! { <div class="card particulars">{rows}{expandable_list(count, 4, other)}</div> })
}

pub fn settings_detail(subject: Subject) -> Option<AnyView> {
    let settings = Some(subject.redline().settings.clone()).filter(|settings| !settings.is_empty())?;
    let whole = !subject.has_both_sides();
    let mark = if whole { Mark::Same } else { Mark::Edited };
    Some(detail("settings", None, t!("admin-settings"), mark, view! { <Settings settings whole /> }.into_any()))
}

/// With `whole`, the values are shown as they are, since what they belong to is marked already.
#[component]
pub fn Settings(settings: Vec<Setting>, #[prop(optional)] whole: bool) -> impl IntoView {
    let property = |(name, value): Setting| (name, if whole { value.whole() } else { value });
    blocks::properties(settings.into_iter().map(property).collect())
}

fn detail(icon: &'static str, kind: Option<String>, title: String, mark: Mark, body: AnyView) -> AnyView {
    view! {
        <div class="particular">
            <div class="row">
                <Icon name=icon class="muted" />
                <h3>{kind.map(|kind| view! { <span class="kind">{kind}" "</span> })}{title}</h3>
                {blocks::mark_badge(mark)}
            </div>
            <div class="stack">{body}</div>
        </div>
    }
    .into_any()
}

pub fn field_detail(redline: &Redline, field: Pair<&Field>, mark: Mark) -> AnyView {
    let Some(latest) = field.latest() else { return ().into_any() };
    let whole = mark != Mark::Edited;
    // The label of a field that is shown whole is its heading already.
    let listed = field.map(|field| Field { label: field.label.clone().filter(|_| !whole), ..field.clone() });
    let mut settings = field_settings_among(listed.as_ref(), redline.vocabulary());
    settings.insert(0, (msg!("redline-path"), Pair::same(Message::verbatim(&latest.path))));
    let body = view! { <Settings settings whole /> }.into_any();
    detail(type_icon(latest.kind), Some(t!("redline-field")), sentence::field_label(latest).text(), mark, body)
}

pub fn list_detail(list: &ListChange) -> AnyView {
    let side = |caption: String, values: &[Value], mark: fn(AnyView) -> AnyView| {
        (!values.is_empty()).then(|| entries(caption, values.to_vec().into(), mark))
    };
    let removed = t!("redline-entries-removed", count = count(list.removed.len()));
    let added = t!("redline-entries-added", count = count(list.added.len()));
    let mark = if list.size.mark() == Mark::Same { Mark::Edited } else { list.size.mark() };
    let body = (side(removed, &list.removed, blocks::struck), side(added, &list.added, blocks::inserted));
    detail("list", Some(t!("redline-list")), list.name.clone(), mark, body.into_any())
}

fn entries(caption: String, values: Arc<Vec<Value>>, mark: fn(AnyView) -> AnyView) -> AnyView {
    let count = values.len();
    let entry = move |place: usize| {
        let text = blocks::entry(&values[place]).text();
        mark(view! { <span class="entry">{text}</span> }.into_any())
    };
    view! { <div class="row wrap entries"><small>{caption}</small>{expandable_list(count, 20, entry)}</div> }.into_any()
}

/// The fields and lists of one version.
#[component]
pub fn VocabularyTab(subject: Subject) -> impl IntoView {
    let redline = subject.redline();
    let with_uses = |detail: AnyView, used: Used, name: &str| {
        view! { <div class="row"><div class="grow">{detail}</div><UsesButton used name=name.to_owned() /></div> }
    };
    let policy = redline.policy.as_ref().latest();
    let fields = policy.iter().flat_map(|policy| &policy.fields).filter(|field| !field.is_inline()).map(|field| {
        let detail = field_detail(&redline, Pair { before: None, after: Some(field) }, Mark::Same);
        with_uses(detail, Used::Field(field.path.clone()), field.label())
    });
    let lists = policy.iter().flat_map(|policy| &policy.lists).map(|(name, values)| {
        let body = entries(t!("redline-entries", count = count(values.len())), values.clone(), |entry| entry);
        with_uses(
            detail("list", Some(t!("redline-list")), name.clone(), Mark::Same, body),
            Used::List(name.clone()),
            name,
        )
    });
    match fields.chain(lists).collect::<Vec<_>>() {
        rows if rows.is_empty() => {
            view! { <Empty icon="tag" title=t!("redline-no-fields") text=t!("redline-no-fields-text") /> }.into_any()
        }
        rows => view! { <div class="card particulars">{rows}</div> }.into_any(),
    }
}
