//! What the checks say about a change or a live policy.

use analysis::{Code, Finding, Proof, Report, Severity};
use leptos::prelude::*;
use model::redline::Mark;
use model::{Part, sentence};

use super::changes::Subject;
use crate::components::{Icon, a_few_at_a_time};

/// `blocking` are the findings that keep a change from going live. They come first.
#[component]
pub fn Checks(subject: Subject, report: Report, blocking: Vec<Finding>, caption: &'static str) -> impl IntoView {
    let guarantees = (!report.guarantees.is_empty()).then(|| {
        let own = report.guarantees.iter().filter(|result| subject.is_about(&result.document));
        let mut lines: Vec<_> = own.map(|result| result.name.clone()).collect();
        let others = report.guarantees.len() - lines.len();
        lines.extend((others > 0).then(|| format!("{} of other policies", sentence::count(others))));
        let proved = report.guarantees.iter().filter(|result| result.status == Proof::Proved).count();
        score(proved, report.guarantees.len(), "guarantee", "proved", lines)
    });
    let tests = (!report.tests.is_empty()).then(|| {
        let redline = subject.redline();
        let count = |mark| redline.tests.iter().filter(|(test, _)| test.mark() == mark).count();
        let changes = [(count(Mark::Edited), "edited"), (count(Mark::Removed), "removed")];
        let changes = changes.into_iter().filter(|(count, _)| *count > 0);
        let mut lines: Vec<_> = changes.map(|(count, verb)| format!("{count} {verb} by this change")).collect();
        let others = report.tests.iter().filter(|result| !subject.is_about(&result.document)).count();
        lines.extend((others > 0).then(|| format!("{} of them from other policies", sentence::count(others))));
        let verb = if report.tests.len() == 1 { "passes" } else { "pass" };
        score(report.tests.iter().filter(|result| result.passed).count(), report.tests.len(), "test", verb, lines)
    });

    let others = report.findings.into_iter().filter(|finding| !blocking.contains(finding));
    let (notes, mut warnings): (Vec<_>, Vec<_>) = others.partition(|finding| finding.severity == Severity::Note);
    warnings.sort_by_key(|finding| finding.severity);
    let clear = (blocking.is_empty() && warnings.is_empty()).then(|| {
        view! { <p class="item"><Icon name="approve" class="good" /><span>"No errors or warnings"</span></p> }
    });
    let notes = (!notes.is_empty()).then(|| {
        let (summary, notes) = (sentence::counted(notes.len(), "note"), findings(subject, notes, false));
        view! { <details><summary>{summary}</summary><div class="stack">{notes}</div></details> }
    });
    view! {
        <section class="checks">
            <div class="row"><h2>"Checks"</h2><small class="end">{caption}</small></div>
            {findings(subject, blocking, true)}
            {guarantees}
            {tests}
            {clear}
            {findings(subject, warnings, false)}
            {notes}
        </section>
    }
}

fn score(good: usize, all: usize, noun: &str, verb: &str, lines: Vec<String>) -> AnyView {
    let (icon, class) = if good == all { ("approve", "good") } else { ("error", "bad") };
    let text = format!("{} of {} {verb}", sentence::count(good), sentence::counted(all, noun));
    let lines =
        a_few_at_a_time(lines.len(), 5, move |place| view! { <small>{lines[place].clone()}</small> }.into_any());
    view! { <div class="item"><Icon name=icon class /><div>{text}{lines}</div></div> }.into_any()
}

fn findings(subject: Subject, findings: Vec<Finding>, blocking: bool) -> AnyView {
    a_few_at_a_time(findings.len(), 4, move |place| finding(subject, &findings[place], blocking))
}

fn finding(subject: Subject, finding: &Finding, blocking: bool) -> AnyView {
    let (class, icon, tone) = match finding.severity {
        _ if blocking => ("error", "error", "bad"),
        Severity::Error => ("error", "error", "bad"),
        Severity::Warning => ("ask", "warn", "warn"),
        Severity::Note => ("", "info", "muted"),
    };
    let kind = if finding.code == Code::Advisory { "advisory" } else { finding.severity.name() };
    let kind = sentence::capitalised(kind);
    let heading = match &finding.part {
        _ if !subject.is_about(&finding.document) => {
            let name = finding.subject.as_ref().map(|name| format!(" on “{name}”")).unwrap_or_default();
            let old = if finding.inherited { ", which is there already" } else { "" };
            format!("{kind}{name} in {}{old}", finding.document).into_any()
        }
        Part::Rule(id) => {
            let (text, id) = (format!("{kind} on rule {}", subject.rule_number(id).unwrap_or_default()), id.clone());
            view! { <button type="button" on:click=move |_| subject.viewing.show_rule(id.clone())>{text}</button> }
                .into_any()
        }
        Part::State(id) => {
            let machine = subject.machine.get_value().latest();
            format!("{kind} on {}", machine.as_ref().map_or(id.as_str(), |machine| machine.state_name(id))).into_any()
        }
        Part::Otherwise => format!("{kind} on “Otherwise”").into_any(),
        _ => kind.into_any(),
    };
    view! {
        <div class=format!("note item {class}")>
            <Icon name=icon class=tone />
            <div><b class=tone>{heading}</b><small>{format!("{} {}", finding.title, finding.message)}</small></div>
        </div>
    }
    .into_any()
}
