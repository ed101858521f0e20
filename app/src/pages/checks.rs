//! What the checks say about a change or a live policy.

use findings::{Code, Finding, Proof, Report, Severity};
use leptos::prelude::*;
use messages::{Message, count, msg, t};
use model::redline::Mark;
use model::{Document, Part, sentence};

use crate::changes::Subject;
use crate::components::{Icon, expandable_list};

/// `blocking` are the findings that keep a change from going live. They come first. What was there before a change is
/// folded, and so is what a live policy accepts.
#[component]
pub fn Checks(
    subject: Subject,
    report: Report,
    blocking: Vec<Finding>,
    caption: String,
    #[prop(optional)] is_live: bool,
) -> impl IntoView {
    let guarantees = (!report.guarantees.is_empty()).then(|| {
        let own = report.guarantees.iter().filter(|result| subject.is_about(&result.document));
        let mut lines: Vec<_> = own.map(|result| result.name.text()).collect();
        let others = report.guarantees.len() - lines.len();
        lines.extend((others > 0).then(|| t!("review-others-guarantees", count = count(others))));
        let proved = report.guarantees.iter().filter(|result| result.status == Proof::Proved).count();
        let all = report.guarantees.len();
        score(proved == all, t!("review-guarantees-proved", proved = count(proved), all = count(all)), lines)
    });
    let tests = (!report.tests.is_empty()).then(|| {
        let redline = subject.redline();
        let marked = |mark| redline.tests.iter().filter(|(test, _)| test.mark() == mark).count();
        let edited = marked(Mark::Edited);
        let removed = marked(Mark::Removed);
        let others = report.tests.iter().filter(|result| !subject.is_about(&result.document)).count();
        let lines = [
            (edited > 0).then(|| t!("review-tests-edited", count = count(edited))),
            (removed > 0).then(|| t!("review-tests-removed", count = count(removed))),
            (others > 0).then(|| t!("review-others-tests", count = count(others))),
        ];
        let all = report.tests.len();
        let passed = report.tests.iter().filter(|result| result.passed).count();
        let text = if passed == all {
            t!("review-tests-all-pass", all = count(all))
        } else {
            t!("review-tests-passed", passed = count(passed), all = count(all))
        };
        score(passed == all, text, lines.into_iter().flatten().collect())
    });

    let others = report.findings.into_iter().filter(|finding| !blocking.contains(finding));
    let (mut notable, notes): (Vec<_>, Vec<_>) = others.partition(Finding::is_notable);
    notable.sort_by_key(|finding| (finding.accepted.is_some(), finding.severity));
    let is_shown = |finding: &Finding| if is_live { finding.accepted.is_none() } else { !finding.inherited };
    let (shown, rest): (Vec<_>, Vec<_>) = notable.into_iter().partition(is_shown);
    let clear = (blocking.is_empty() && shown.is_empty()).then(|| {
        let text = if is_live || rest.is_empty() { t!("review-checks-clear") } else { t!("review-checks-none-new") };
        view! { <p class="item"><Icon name="approve" class="good" /><span>{text}</span></p> }
    });
    let about_rest = match count(rest.len()) {
        total if is_live => t!("accept-total", warnings = total),
        total => t!("review-old-findings", count = total),
    };
    let about_notes = t!("review-notes", count = count(notes.len()));
    view! {
        <section class="checks">
            <div class="row"><h2>{t!("review-checks")}</h2><small class="end">{caption}</small></div>
            {finding_list(subject, blocking, true)}
            {guarantees}
            {tests}
            {clear}
            {finding_list(subject, shown, false)}
            {folded(subject, about_rest, rest)}
            {folded(subject, about_notes, notes)}
        </section>
    }
}

fn folded(subject: Subject, summary: String, findings: Vec<Finding>) -> Option<AnyView> {
    let list = (!findings.is_empty()).then(|| finding_list(subject, findings, false))?;
    Some(view! { <details><summary>{summary}</summary><div class="stack">{list}</div></details> }.into_any())
}

fn score(is_good: bool, text: String, lines: Vec<String>) -> AnyView {
    let (icon, class) = if is_good { ("approve", "good") } else { ("error", "bad") };

    let lines =
        expandable_list(lines.len(), 5, move |place| view! { <small>{lines[place].clone()}</small> }.into_any());
    view! { <div class="item"><Icon name=icon class /><div>{text}{lines}</div></div> }.into_any()
}

fn finding_list(subject: Subject, findings: Vec<Finding>, blocking: bool) -> AnyView {
    expandable_list(findings.len(), 4, move |place| finding(subject, &findings[place], blocking))
}

fn finding(subject: Subject, finding: &Finding, blocking: bool) -> AnyView {
    let (class, icon, tone) = match finding.severity {
        _ if blocking => ("error", "error", "bad"),
        _ if finding.accepted.is_some() => ("", "check", "muted"),
        Severity::Error => ("error", "error", "bad"),
        Severity::Warning => ("ask", "warn", "warn"),
        Severity::Note => ("", "info", "muted"),
    };
    let kind = if finding.code == Code::Advisory { msg!("review-finding-advisory") } else { finding.severity.label() };
    let heading = match &finding.part {
        _ if !subject.is_about(&finding.document) => foreign_heading(finding, kind).into_any(),
        Part::Rule(id) => {
            let text = t!("review-finding-on-rule", kind = kind, number = subject.rule_number(id).unwrap_or_default());
            let id = id.clone();
            view! { <button type="button" on:click=move |_| subject.viewing.show_rule(id.clone())>{text}</button> }
                .into_any()
        }
        Part::State(id) => {
            let machine = subject.machine.get_value().latest();
            let state = machine.map_or_else(|| Message::verbatim(id), |machine| machine.state_name(id));
            t!("review-finding-on-state", kind = kind, state = state).into_any()
        }
        Part::Otherwise => t!("review-finding-on-otherwise", kind = kind).into_any(),
        part @ (Part::Field(_) | Part::Table(_) | Part::Row { .. }) => {
            let policy = subject.redline().policy.as_ref().latest().cloned();
            let name = policy.map(|policy| sentence::part(part, &Document::Policy(policy)));
            t!("review-finding-on-value", kind = kind, name = name.unwrap_or_default()).into_any()
        }
        _ => kind.text().into_any(),
    };
    let reason = finding.accepted.as_ref().map(|reason| t!("accept-because", reason = reason));
    view! {
        <div class=format!("note item {class}")>
            <Icon name=icon class=tone />
            <div>
                <b class=tone>{finding.title.text()}</b>
                <small>{finding.message.text()}</small>
                {reason.map(|reason| view! { <small class="reason">{reason}</small> })}
                <small>{heading}</small>
            </div>
        </div>
    }
    .into_any()
}

/// For a finding in another document.
fn foreign_heading(finding: &Finding, kind: Message) -> String {
    let document = finding.document.as_str();
    match finding.part.subject() {
        Some(name) => t!("review-finding-on-foreign-part", kind = kind, name = name, document = document),
        None => t!("review-finding-in-document", kind = kind, document = document),
    }
}
