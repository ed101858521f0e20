//! What a policy promises.

use analysis::Proof;
use leptos::prelude::*;
use model::redline::{GuaranteeChange, Mark};
use model::{Condition, Guarantee, sentence};

use super::{Subject, blocks, cards};
use crate::components::{Empty, Icon};

/// The guarantees that may promise less than before. Nothing comes above this in a review.
#[component]
pub fn GuaranteeAlert(subject: Subject) -> impl IntoView {
    let redline = subject.redline();
    let changes = redline.guarantees.iter().filter(|change| change.may_weaken());
    let marks: Vec<_> = changes.clone().map(|change| change.guarantee.mark()).collect();
    let cards = changes.map(|change| card(subject, change)).collect_view();
    weakened(&marks, "Guarantees also bind every later change, to any policy.", cards.into_any())
}

/// Around the `cards` of guarantees that have these `marks`, if there are any.
pub fn weakened(marks: &[Mark], caption: &'static str, cards: AnyView) -> AnyView {
    let removed = marks.iter().filter(|mark| **mark == Mark::Removed).count();
    let said = [(removed, "removed"), (marks.len() - removed, "changed")].into_iter().filter(|(count, _)| *count > 0);
    let said: Vec<_> = said.map(|(count, verb)| format!("{} {verb}", sentence::counted(count, "guarantee"))).collect();
    (!said.is_empty())
        .then(|| {
            view! {
                <section class="card weakened stack">
                    <header class="row wrap">
                        <Icon name="shield" class="bad" />
                        <h2>{sentence::series(&said, "and")}</h2>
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
    let text = "A guarantee, such as “more than 200,000 is never approved”, is proved again at every change. \
                Authors add them in a draft.";
    match &subject.redline().guarantees[..] {
        [] => view! { <Empty icon="shield" title="No guarantees" text /> }.into_any(),
        changes => changes.iter().map(|change| card(subject, change)).collect_view().into_any(),
    }
}

fn card(subject: Subject, GuaranteeChange { guarantee, through }: &GuaranteeChange) -> AnyView {
    let (redline, mark, whole) = (subject.redline(), guarantee.mark(), guarantee.as_ref().whole());
    let promise = |one: &Guarantee| sentence::guarantee(&Guarantee { when: Condition::ALWAYS, ..one.clone() }, &[]);
    let name = whole.map(|guarantee| guarantee.name.clone().unwrap_or_else(|| promise(guarantee)));
    let through =
        (!through.is_empty()).then(|| format!("It reads {}, which changed.", sentence::series(through, "and")));
    let id = guarantee.after.as_ref().map(|guarantee| guarantee.id.clone());
    let proof = move || {
        let report = subject.report.read();
        let mut results = report.iter().flat_map(|report| &report.guarantees);
        let result = results.find(|result| Some(&result.id) == id.as_ref() && subject.is_about(&result.document))?;
        let (class, icon, text) = match result.status {
            Proof::Proved => ("badge end ok", "shield", "Proved"),
            Proof::Broken => ("badge end error", "error", "Broken"),
            Proof::NotProven => ("badge end ask", "warn", "Not proved"),
        };
        Some(view! { <span class=class><Icon name=icon />{text}</span> })
    };
    view! {
        <article class=format!("card rule promise {}", cards::mark_class(mark))>
            <header class="row wrap">
                <Icon name="shield" class="muted" />
                <h3>{blocks::words(name)}</h3>
                {blocks::mark_badge(mark)}
                {proof}
            </header>
            {blocks::about(whole.and_then(|guarantee| guarantee.description.clone()))}
            <div class="sentence">
                {blocks::when("When", guarantee.as_ref().map(|guarantee| &guarantee.when), redline.vocabulary())}
                <b>{blocks::words(whole.map(promise))}</b>
            </div>
            {through.map(|through| view! { <p class="about"><b>{through}</b></p> })}
        </article>
    }
    .into_any()
}
