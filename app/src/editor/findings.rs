//! Findings and problems, as cards and the checks panel show them.

use analysis::{Code, Finding, Fix, Severity};
use leptos::prelude::*;
use model::{Part, Problem, sentence};

use super::{Checks, Draft, machine};
use crate::components::{Icon, toast};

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
    let (draft, checks) = (expect_context::<Draft>(), expect_context::<Checks>());
    let pinned =
        |comment: &&wire::Comment| !comment.resolved && comment.rule.clone().map(Part::Rule).as_ref() == Some(&part);
    let comments: Vec<_> = draft.comments.read_value().iter().filter(pinned).map(comment).collect();
    let said = Memo::new(move |_| {
        let wrong = |problem: &&Problem| problem.part == part && !problem.unfinished;
        (checks.problems.read().iter().filter(wrong).cloned().collect::<Vec<_>>(), checks.findings_on(&part))
    });
    let remarks = move || {
        let (problems, findings) = said.get();
        let problems = problems.iter().map(|found| problem(found, None));
        problems.chain(findings.into_iter().map(|found| finding(found, None))).collect_view()
    };
    view! { <div class="remarks">{remarks}{comments}</div> }
}

pub fn comment(comment: &wire::Comment) -> AnyView {
    let said = view! { <p><b>{comment.author.clone()}</b>" "{comment.text.clone()}</p> };
    view! { <div class="remark item plain"><Icon name="comment" />{said}</div> }.into_any()
}

/// `place` says where it is, for a list away from its card.
pub fn problem(problem: &Problem, place: Option<AnyView>) -> AnyView {
    let (class, icon) = if problem.unfinished { ("plain", "edit") } else { severity_look(Severity::Error) };
    let cause = format!("{}.", sentence::capitalised(&problem.cause));
    view! { <div class=format!("remark item {class}")><Icon name=icon /><div>{place}<p>{cause}</p></div></div> }
        .into_any()
}

pub fn finding(finding: Finding, place: Option<AnyView>) -> AnyView {
    let (draft, checks) = (expect_context::<Draft>(), expect_context::<Checks>());
    let (class, icon) = severity_look(finding.severity);
    // On a card, a note is cut to one line.
    let whole = (finding.severity == Severity::Note).then(|| finding.message.clone());
    // Beside a form there is no room for it.
    let way = finding.events().filter(|events| place.is_some() && !events.is_empty());
    let way = way.map(|events| machine::counterexample(events, finding.code == Code::BrokenGuarantee));
    let fix = move |Fix { label, edit, safe }| {
        let done = format!("Done: {label}. Undo takes it back.");
        let apply = move |_| {
            draft.apply(edit.clone());
            toast(done.clone());
        };
        view! {
            <button type="button" class="btn small" title=safe.then_some("Proved to change no decision") on:click=apply>
                <Icon name=if safe { "shield" } else { "edit" } />{label}
            </button>
        }
    };
    let fixes = checks.is_own(&finding).then(|| finding.fixes.clone()).into_iter().flatten().map(fix).collect_view();
    let example = finding.request().filter(|_| draft.now().as_catalog().is_none()).cloned().map(|example| {
        view! {
            <button type="button" class="btn small" on:click=move |_| checks.load_example(example.clone())>
                <Icon name="play" />"Try the example"
            </button>
        }
    });
    view! {
        <div class=format!("remark item {class}") data-code=finding.code.name()>
            <Icon name=icon />
            <div>
                {place}
                <p title=whole><b>{finding.title}</b>" "{finding.message}</p>
                <div class="row wrap fixes">{fixes}{example}</div>
            </div>
        </div>
        {way}
    }
    .into_any()
}
