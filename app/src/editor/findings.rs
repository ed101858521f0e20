//! Findings and problems, as cards and the checks panel show them.

use ::findings::{Code, Finding, Fix, Proof, Severity};
use leptos::prelude::*;
use messages::t;
use model::machine::Event;
use model::{Part, Problem};

use crate::components::{Icon, toast};
use crate::draft::{Checks, Draft};

/// Draws a finding's example that is a series of events, with the events listed if the flag is set. The editor of a
/// machine provides it.
#[derive(Clone, Copy)]
pub struct EventExampleView(pub fn(&[Event], bool) -> AnyView);

/// The CSS class and icon.
pub fn severity_look(severity: Severity) -> (&'static str, &'static str) {
    match severity {
        Severity::Error => ("error", "error"),
        Severity::Warning => ("ask", "warn"),
        Severity::Note => ("plain", "info"),
    }
}

/// Everything that the checks and the reviewers say about one part, under its card.
#[component]
pub fn Remarks(part: Part) -> impl IntoView {
    let draft = expect_context::<Draft>();
    let checks = expect_context::<Checks>();
    let pinned =
        |comment: &&wire::Comment| !comment.resolved && comment.rule.clone().map(Part::Rule).as_ref() == Some(&part);
    let comments: Vec<_> = draft.comments.read_value().iter().filter(pinned).map(comment).collect();
    let found = Memo::new(move |_| {
        let wrong = |problem: &&Problem| problem.part == part && !problem.unfinished;
        (checks.problems.read().iter().filter(wrong).cloned().collect::<Vec<_>>(), checks.findings_on(&part))
    });
    let remarks = move || {
        let (problems, findings) = found.get();
        let problems = problems.iter().map(|found| problem(found, None));
        problems.chain(findings.into_iter().map(|found| finding(found, None))).collect_view()
    };
    view! { <div class="remarks">{remarks}{comments}</div> }
}

pub fn comment(comment: &wire::Comment) -> AnyView {
    let text = view! { <p><b>{comment.author.clone()}</b>" "{comment.text.clone()}</p> };
    view! { <div class="remark item plain"><Icon name="comment" />{text}</div> }.into_any()
}

/// `place` says where it is, for a list away from its card.
pub fn problem(problem: &Problem, place: Option<AnyView>) -> AnyView {
    let (class, icon) = if problem.unfinished { ("plain", "edit") } else { severity_look(Severity::Error) };
    let cause = problem.sentence().text();
    view! { <div class=format!("remark item {class}")><Icon name=icon /><div>{place}<p>{cause}</p></div></div> }
        .into_any()
}

pub fn finding(finding: Finding, place: Option<AnyView>) -> AnyView {
    let draft = expect_context::<Draft>();
    let checks = expect_context::<Checks>();
    let (class, icon) = severity_look(finding.severity);
    // Only the panel has room for the events.
    let events = finding.events().filter(|events| place.is_some() && !events.is_empty());
    let events = events
        .zip(use_context::<EventExampleView>())
        .map(|(events, EventExampleView(draw))| draw(events, finding.code == Code::BrokenGuarantee));
    let fix = move |Fix { label, edit, safe }| {
        let done = t!("remark-fixed", fix = &label);
        let title = safe.then(|| t!("remark-safe"));
        let apply = move |_| {
            draft.apply(edit.clone());
            toast(done.clone());
        };
        view! {
            <button type="button" class="btn small" title=title on:click=apply>
                <Icon name=if safe { "shield" } else { "edit" } />{label.text()}
            </button>
        }
    };
    let fixes = checks.is_own(&finding).then(|| finding.fixes.clone()).into_iter().flatten().map(fix).collect_view();
    let example = finding.request().filter(|_| draft.now().as_catalog().is_none()).cloned().map(|example| {
        view! {
            <button type="button" class="btn small" on:click=move |_| checks.load_example(example.clone())>
                <Icon name="play" />{t!("remark-try-example")}
            </button>
        }
    });
    let accept = checks.may_accept(&finding).then(|| finding.clone()).map(|finding| {
        let open = move |_| checks.accepting.set(Some(finding.clone()));
        view! {
            <button type="button" class="btn small" on:click=open><Icon name="check" />{t!("accept-open")}</button>
        }
    });
    view! {
        <div class=format!("remark item {class}") data-code=finding.code.name()>
            <Icon name=icon />
            <div>
                {place}
                <p><b>{finding.title.text()}</b>" "{finding.message.text()}</p>
                <div class="row wrap fixes">{fixes}{example}{accept}</div>
            </div>
        </div>
        {events}
    }
    .into_any()
}

/// Whether the draft's guarantee with this id is proved.
#[component]
pub fn ProofBadge(id: String) -> impl IntoView {
    let draft = expect_context::<Draft>();
    let checks = expect_context::<Checks>();
    move || {
        let key = draft.change.read_untracked().key.clone();
        let status = checks.report(|report| {
            report
                .guarantees
                .iter()
                .find(|result| result.document == key && result.id == id)
                .map(|result| result.status)
        });
        let (class, icon, word) = match status {
            _ if checks.busy.get() => ("", "history", t!("checks-running")),
            Some(Proof::Proved) => ("ok", "shield", t!("guarantee-proved")),
            Some(Proof::Broken) => ("error", "error", t!("guarantee-broken")),
            Some(Proof::NotProven) => ("ask", "warn", t!("guarantee-not-proven")),
            None => ("", "edit", t!("guarantee-not-checked")),
        };
        view! { <span class=format!("badge {class}")><Icon name=icon />{word}</span> }
    }
}
