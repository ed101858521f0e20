//! The cards of a policy: its scope, each rule, and what happens otherwise.

use findings::{Finding, Severity};
use leptos::prelude::*;
use messages::{Message, count, t};
use model::redline::{Mark, Pair};
use model::{Condition, Part};

use super::comments::{CommentButton, Thread};
use super::consequences::consequences;
use super::outline::Card;
use super::subject::Subject;
use super::{blocks, details, guarantees, values};
use crate::components::{Icon, hit_count};

pub fn card(subject: Subject, card: Card) -> AnyView {
    let redline = subject.redline();
    let detail = |detail: Option<AnyView>| {
        view! { <div class="card rule particulars">{detail}{consequences(subject, card)}</div> }.into_any()
    };
    match card {
        Card::Told(place) => told(subject, place),
        Card::Settings => detail(details::settings_detail(subject)),
        Card::Scope => scope(subject),
        Card::Value(place) => values::value(subject, place),
        Card::Rule(place) => rule(subject, place),
        Card::Otherwise => otherwise(subject),
        Card::List(place) => detail(Some(details::list_detail(&redline.lists[place]))),
        Card::Field(place) => {
            let field = &redline.fields[place];
            detail(Some(details::field_detail(&redline, field.as_ref(), field.mark())))
        }
        Card::Guarantee(place) => guarantees::card(subject, &redline.guarantees[place]),
    }
}

/// An edit in the words of the explanation. A whole policy's rules stand below it as cards, so they are not told here.
fn told(subject: Subject, place: usize) -> AnyView {
    let outline = subject.outline();
    let edit = &outline.explanation.edits[place];
    let badges = edit.badges.iter().map(|badge| view! { <span class="badge accent">{badge.text()}</span> });
    let details = edit.details.iter().filter(|_| subject.has_both_sides());
    view! {
        <div class="card rule">
            <header class="row wrap"><h3>{edit.title.text()}</h3>{badges.collect_view()}</header>
            {details.map(|line| view! { <p class="muted">{line.text()}</p> }).collect_view()}
            {consequences(subject, Card::Told(place))}
        </div>
    }
    .into_any()
}

/// A card of one line, which cannot come or go by itself.
fn line(subject: Subject, card: Card, mark: Mark, said: AnyView) -> AnyView {
    let mark = if mark == Mark::Edited { mark } else { Mark::Same };
    view! {
        <div class="card rule">
            <div class="row wrap line">{said}{blocks::edit_badge(subject, card, mark)}</div>
            {consequences(subject, card)}
        </div>
    }
    .into_any()
}

fn scope(subject: Subject) -> AnyView {
    let redline = subject.redline();
    let scope = redline.policy.as_ref().map(|policy| &policy.scope).unless_equivalent();
    let said = match scope.whole() == Pair::same(&Condition::ALWAYS) {
        true => view! { <h3>{t!("redline-applies-always")}</h3> }.into_any(),
        false => view! { <h3>{t!("redline-applies-when")}</h3>{blocks::when(None, scope, &redline)} }.into_any(),
    };
    line(subject, Card::Scope, scope.mark(), said)
}

fn otherwise(subject: Subject) -> AnyView {
    let redline = subject.redline();
    let otherwise = redline.policy.as_ref().map(|policy| policy.otherwise.as_ref());
    let whole = otherwise.whole();
    let then = whole.and_then(|then| then);
    let said = view! {
        <h3>{t!("redline-otherwise")}</h3>
        {blocks::outcome(then.and_then(|then| then.outcome))}
        {blocks::words(whole.and_then(|then| then.is_none().then(|| t!("redline-abstains"))))}
        {blocks::extras(then, redline.vocabulary())}
        {then.latest().map(|_| hit_count(None))}
    };
    line(subject, Card::Otherwise, otherwise.mark(), said.into_any())
}

fn rule(subject: Subject, place: usize) -> AnyView {
    let redline = subject.redline();
    let change = &redline.rules[place];
    let rule = change.rule.as_ref().whole();
    let name = match rule.map(|rule| &rule.name).mark() {
        Mark::Same => Pair::same(rule.after.map(|rule| title(rule)).unwrap_or_default()),
        _ => rule.map(|rule| title(rule)),
    };
    // A removed rule's id may have passed to another rule, whose comments and findings are not about this one.
    let taken = || redline.policy.after.as_ref().is_some_and(|policy| policy.rule_index(change.id()).is_some());
    let id = (change.mark != Mark::Removed || !taken()).then(|| change.id().to_owned());
    let findings = id.clone().map(|id| move || finding_badges(subject, &Part::Rule(id.clone())));
    let condition = change.rule.as_ref().map(|rule| &rule.when);
    let pinned = subject.discussion.zip(id);
    let number = change.number.latest().unwrap_or_default();
    let button = pinned.clone().map(|(discussion, rule)| view! { <CommentButton discussion rule number /> });
    let thread = pinned.map(|(discussion, rule)| view! { <Thread discussion rule /> });
    view! {
        <article class=format!("card rule {}", blocks::mark_class(subject.shown_mark(change.mark)))>
            <header class="row wrap">
                <span class="num">{number}</span>
                <h3>{blocks::words(name)}</h3>
                {blocks::edit_badge(subject, Card::Rule(place), change.mark)}
                {change.moved.then(|| blocks::moved_badge(change.number))}
                {findings}
                {hit_count(Some(change.id().into()))}
                {button}
            </header>
            {blocks::about(rule.and_then(|rule| rule.description.clone()))}
            <div class="sentence">
                {blocks::when(Some(t!("redline-when")), condition, &redline)}
                <span class="row">{t!("redline-then")}{blocks::outcome(rule.and_then(|rule| rule.then.outcome))}</span>
                {blocks::extras(rule.map(|rule| &rule.then), redline.vocabulary())}
            </div>
            {consequences(subject, Card::Rule(place))}
            {thread}
        </article>
    }
    .into_any()
}

fn finding_badges(subject: Subject, part: &Part) -> AnyView {
    let report = subject.report.read();
    let here =
        |finding: &&Finding| finding.part == *part && finding.needs_attention() && subject.is_about(&finding.document);
    let findings: Vec<_> = report.iter().flat_map(|report| &report.findings).filter(here).collect();
    let badge = |severity: Severity, class: &'static str, icon: &'static str, text: fn(usize) -> String| {
        let titles =
            findings.iter().filter(|finding| finding.severity == severity).map(|finding| finding.title.clone());
        let titles = Some(titles.collect::<Vec<_>>()).filter(|titles| !titles.is_empty())?;
        let text = text(titles.len());
        Some(view! { <span class=class title=Message::sentences(titles).text()><Icon name=icon />{text}</span> })
    };
    let errors = badge(Severity::Error, "badge error", "error", |found| t!("redline-errors", count = count(found)));
    let warnings = badge(Severity::Warning, "badge ask", "warn", |found| t!("redline-warnings", count = count(found)));
    (errors, warnings).into_any()
}

fn title(rule: &model::Rule) -> String {
    rule.title().map_or_else(|| t!("redline-unnamed-rule"), String::from)
}
