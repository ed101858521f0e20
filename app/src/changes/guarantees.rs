//! What a policy promises.

use findings::Proof;
use leptos::prelude::*;
use messages::{Message, count, msg, t};
use model::redline::{GuaranteeChange, Mark};
use model::{Condition, Guarantee, sentence};

use super::blocks;
use super::subject::Subject;
use crate::components::{Empty, Icon};

/// The guarantees that may promise less than before. Nothing comes above this in a review.
#[component]
pub fn GuaranteeAlert(subject: Subject) -> impl IntoView {
    let redline = subject.redline();
    let changes = redline.guarantees.iter().filter(|change| change.may_weaken());
    let marks: Vec<_> = changes.clone().map(|change| change.guarantee.mark()).collect();
    let cards = changes.map(|change| card(subject, change)).collect_view();
    weakened(&marks, t!("redline-guarantees-bind"), cards.into_any())
}

/// The alert around `cards`, whose guarantees have these `marks`. It draws nothing if there are none.
pub fn weakened(marks: &[Mark], caption: String, cards: AnyView) -> AnyView {
    let removed = marks.iter().filter(|mark| **mark == Mark::Removed).count();
    let changed = marks.len() - removed;
    let said = [
        (removed > 0).then(|| msg!("redline-guarantees-removed", count = count(removed))),
        (changed > 0).then(|| msg!("redline-guarantees-changed", count = count(changed))),
    ];
    let said: Vec<_> = said.into_iter().flatten().collect();
    (!said.is_empty())
        .then(|| {
            view! {
                <section class="card weakened stack">
                    <header class="row wrap">
                        <Icon name="shield" class="bad" />
                        <h2>{Message::and(said).text()}</h2>
                        <small class="end">{caption}</small>
                    </header>
                    {cards}
                </section>
            }
        })
        .into_any()
}

#[component]
pub fn GuaranteesTab(subject: Subject) -> impl IntoView {
    let text = t!("redline-no-guarantees-text");
    match &subject.redline().guarantees[..] {
        [] => view! { <Empty icon="shield" title=t!("redline-no-guarantees") text /> }.into_any(),
        changes => changes.iter().map(|change| card(subject, change)).collect_view().into_any(),
    }
}

pub fn card(subject: Subject, GuaranteeChange { guarantee, through }: &GuaranteeChange) -> AnyView {
    let redline = subject.redline();
    let mark = subject.shown_mark(guarantee.mark());
    let whole = guarantee.as_ref().whole();
    let promise =
        |one: &Guarantee| sentence::guarantee(&Guarantee { when: Condition::ALWAYS, ..one.clone() }, &[]).text();
    let name = whole.map(|guarantee| guarantee.name.clone().unwrap_or_else(|| promise(guarantee)));
    let through = (!through.is_empty()).then(|| t!("redline-guarantee-reads", parts = Message::and(through.clone())));
    let id = guarantee.after.as_ref().map(|guarantee| guarantee.id.clone());
    let condition = guarantee.as_ref().map(|guarantee| &guarantee.when);
    let proof = move || {
        let report = subject.report.read();
        let mut results = report.iter().flat_map(|report| &report.guarantees);
        let result = results.find(|result| Some(&result.id) == id.as_ref() && subject.is_about(&result.document))?;
        let (class, icon, text) = match result.status {
            Proof::Proved => ("badge end ok", "shield", t!("redline-proved")),
            Proof::Broken => ("badge end error", "error", t!("redline-broken")),
            Proof::NotProven => ("badge end ask", "warn", t!("redline-not-proved")),
        };
        Some(view! { <span class=class><Icon name=icon />{text}</span> })
    };
    view! {
        <article class=format!("card rule promise {}", blocks::mark_class(mark))>
            <header class="row wrap">
                <Icon name="shield" class="muted" />
                <h3>{blocks::words(name)}</h3>
                {blocks::mark_badge(mark)}
                {proof}
            </header>
            {blocks::about(whole.and_then(|guarantee| guarantee.description.clone()))}
            <div class="sentence">
                {blocks::when(Some(t!("redline-when")), condition, &redline)}
                <b>{blocks::words(whole.map(promise))}</b>
            </div>
            {through.map(|through| view! { <p class="about"><b>{through}</b></p> })}
        </article>
    }
    .into_any()
}
