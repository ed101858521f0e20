//! The card that opens a review: each change of outcome with its count, and what is proved of all other requests.

use findings::{Diff, Explanation, OutcomeChange};
use leptos::prelude::*;
use messages::{Message, count};
use model::{Outcome, sentence};
use wire::Total;

use super::impact::{conclusion, rows};
use super::subject::Subject;
use crate::components::{Icon, format};
use crate::language::rich;

/// `caption` says what the change is compared with. A backtest takes its place.
#[component]
pub fn Totals(subject: Subject, diff: Diff, title: String, caption: String) -> impl IntoView {
    let possible = match &diff.explanation {
        Some(explanation) => explanation.totals.clone(),
        None => diff.changes.iter().map(|it| OutcomeChange { from: it.from.decision, to: it.to.decision }).collect(),
    };
    let tiles = move || {
        let logged = subject.backtest.and_then(|backtest| backtest.with_report(|report| Some(report.totals.clone())));
        let mut changes = possible.clone();
        // What needs a missing value, and approves nothing, has only a folded line. It gets a tile once it has happened.
        changes.retain(|change| change.to == Outcome::Approve || proviso(subject, *change).is_none());
        // The log may also show one that only a rate limit causes.
        changes.extend(logged.iter().flatten().map(|total| total.change));
        changes.retain(|change| change.from != change.to);
        changes.sort_by_key(|change| change.rank());
        changes.dedup();
        let tiles = Vec::from_iter(changes.into_iter().map(|change| tile(subject, change, logged.as_deref())));
        (!tiles.is_empty()).then(|| view! { <ul class="sums">{tiles}</ul> })
    };
    let source = match subject.backtest {
        Some(backtest) => backtest.source(),
        None => view! { <small class="end">{caption}</small> }.into_any(),
    };
    let rest = match &diff.explanation {
        Some(explanation) => proof(explanation),
        None => rows(subject, &diff),
    };
    view! {
        <section class="card impact">
            <header class="row wrap"><h2>{title}</h2>{source}</header>
            {tiles}
            {subject.backtest.map(|backtest| backtest.remarks())}
            {rest}
        </section>
    }
}

/// A total that only a rate limit causes, or one of a diff without an explanation, has no consequences to go by.
fn proviso(subject: Subject, change: OutcomeChange) -> Option<Message> {
    let outline = subject.outline();
    outline.explanation.proviso(change).filter(|_| outline.explanation.totals.contains(&change))
}

fn tile(subject: Subject, change: OutcomeChange, logged: Option<&[Total]>) -> AnyView {
    let figure = logged.map(|totals| {
        let total = totals.iter().find(|total| total.change == change);
        let found = total.map_or(0, |total| total.count);
        let number = view! { <strong>{format::number(found)}</strong> };
        let said = match total.and_then(|total| total.amount) {
            Some(sum) => rich!("totals-worth", count = count(found), amount = sentence::number(sum); number = number),
            None => rich!("totals-requests", count = count(found); number = number),
        };
        view! { <p>{said}</p> }
    });
    view! {
        <li class:lenient=change.is_lenient() class:uncounted=logged.is_none()>
            <b>{change.title().text()}</b>
            {figure}
            <small>{change.caption().text()}</small>
            {proviso(subject, change).map(|proviso| view! { <small>{proviso.text()}</small> })}
        </li>
    }
    .into_any()
}

/// What holds for all that is not listed, and the worst case. One that may have grown does not go under the green mark.
fn proof(explanation: &Explanation) -> AnyView {
    let (higher, same): (Vec<_>, Vec<_>) = explanation.worst_case.iter().partition(|worst| worst.may_be_higher());
    let (class, icon) = if explanation.proved { ("ok", "shield") } else { ("ask", "warn") };
    let same = same.into_iter().map(|worst| worst.sentence.clone());
    let said = Message::sentences([explanation.conclusion()].into_iter().chain(same)).text();
    let (verdict, rest) = said.split_at(said.find([':', '：']).unwrap_or(0));
    view! {
        <footer class=format!("item {class}")>
            <Icon name=icon /><p><b>{verdict.to_owned()}</b>{rest.to_owned()}</p>
        </footer>
        {higher.first().map(|worst| conclusion("ask", "gauge", worst.sentence.text(), None))}
    }
    .into_any()
}
