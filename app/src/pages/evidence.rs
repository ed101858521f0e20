//! One version on one printable page, for an auditor.

use findings::{Diff, Proof, Report, Severity};
use leptos::prelude::*;
use messages::{Message, count, msg, t};
use model::redline::Pair;
use model::{Document, Key, Kind, Section, sentence};
use wire::{Approval, Comment, Content, Evidence, Phase, VersionInfo, VersionStatus};

use super::status::document_name;
use crate::browser;
use crate::changes::{AllEdits, GuaranteeAlert, Subject, Totals, Viewing};
use crate::components::{Head, Icon, Loaded, Sheet, Warning, load};
use crate::links;

#[component]
pub fn EvidencePage(key: Key, number: u32) -> impl IntoView {
    let found = load(move || api::get_evidence(key.clone(), number));
    view! { <Loaded from=found children=page /> }
}

fn page(evidence: Evidence) -> AnyView {
    let VersionInfo { key, kind, number, name, summary, .. } = &evidence.info;
    let sub =
        view! { <a class="link" href=links::document(*kind, key)>{key.to_string()}</a><span>{summary.clone()}</span> };
    let name = document_name(*kind, name);
    let file = format!("{}-v{number}.json", key.as_str().replace('/', "-"));
    let download = evidence.content.clone().map(|Content { text, .. }| {
        let save = move |_| browser::download(&file, text.as_bytes());
        view! { <button class="btn" on:click=save><Icon name="download" />{t!("evidence-download")}</button> }
    });
    let undone = match evidence.info.status(&evidence.history) {
        VersionStatus::Undone(undo) => Some(undo.clone()),
        _ => None,
    };
    let notice = undone.as_ref().map(|VersionInfo { published_by, published_at, summary, .. }| {
        let said = t!("versions-taken-back", name = published_by, time = utc(*published_at), reason = summary);
        view! { <Warning><b>{t!("evidence-undone")}</b>" "{said}</Warning> }
    });
    let undoing = undone.map(|undo| {
        msg!(
            "evidence-undo-entry",
            time = utc(undo.published_at),
            name = undo.published_by,
            number = undo.number,
            reason = undo.summary
        )
    });
    let record = record(&evidence);
    let after = evidence.content.as_ref().and_then(|content| Document::from_json(content.text.as_bytes()).ok());
    let documents = Pair { before: evidence.before.as_ref(), after: after.as_ref() };
    let comments = evidence.comments.iter().map(|found| comment(found, documents)).collect();
    let assessment = evidence.assessment;
    let edits = (*kind == Kind::Policy).then(|| edits(documents, &assessment.diff));
    let rows = if edits.is_some() { Vec::new() } else { changes(&assessment.diff) };
    let steps = evidence.activity.iter().map(|entry| match entry.detail.text().is_empty() {
        true => msg!("evidence-entry", time = utc(entry.at), event = entry.sentence()),
        false => {
            msg!("evidence-entry-with-detail", time = utc(entry.at), event = entry.sentence(), detail = &entry.detail)
        }
    });
    let checked = [
        Section::new(msg!("evidence-changes"), rows),
        Section::new(msg!("evidence-checks"), checks(&assessment.report, key)),
        Section::new(msg!("comment-heading"), comments),
    ];
    let sections = checked
        .into_iter()
        .chain(evidence.sections)
        .chain([Section::new(msg!("evidence-activity"), steps.chain(undoing).collect())]);
    let sections = sections.filter(|section| !section.lines.is_empty()).map(|Section { heading, lines, numbered }| {
        let lines = lines.into_iter().map(|line| view! { <li>{line.text()}</li> }).collect_view();
        view! { <section><h2>{heading.text()}</h2><ol class:numbered=numbered>{lines}</ol></section> }
    });
    view! {
        <Head title=t!("evidence-title", name = name, number = *number) sub=sub.into_any()>
            {download}
            <button class="btn primary" on:click=|_| _ = window().print()>{t!("evidence-print")}</button>
        </Head>
        <Sheet><article class="card evidence">{notice}{record}{edits}{sections.collect_view()}</article></Sheet>
    }
    .into_any()
}

/// What a version of a policy changed, as its reviewers saw it.
fn edits(documents: Pair<&Document>, diff: &Diff) -> AnyView {
    let subject = Subject::new(documents, Viewing::default()).explained_by(Some(diff));
    view! {
        <div class="reading stack">
            <GuaranteeAlert subject />
            <Totals subject diff=diff.clone() title=t!("evidence-changes") caption=t!("review-compared-then") />
            <AllEdits subject />
        </div>
    }
    .into_any()
}

fn comment(Comment { author, at, rule, text, resolved, .. }: &Comment, documents: Pair<&Document>) -> Message {
    let title = |id: &str| {
        let found = documents.and_then(|side| side.as_policy()?.rules.iter().zip(1..).find(|(rule, _)| rule.id == id));
        match found.latest().map(|(rule, number): (_, usize)| (rule.title(), number)) {
            Some((Some(name), _)) => msg!("impact-by-named-rule", name = name),
            Some((None, number)) => msg!("impact-by-rule", number = number),
            None => msg!("evidence-rule-gone"),
        }
    };
    let said = match rule {
        Some(id) => msg!("evidence-comment-on-rule", time = utc(*at), name = author, rule = title(id), text = text),
        None => msg!("evidence-comment", time = utc(*at), name = author, text = text),
    };
    if *resolved { msg!("evidence-comment-resolved", comment = said) } else { said }
}

fn utc(at: jiff::Timestamp) -> String {
    at.strftime("%Y-%m-%d %H:%M:%S UTC").to_string()
}

/// When it decided requests: while it was the newest version, and valid.
fn in_force(Evidence { info, validity, history, .. }: &Evidence) -> Message {
    let (replaced_at, ending) = match info.status(history) {
        VersionStatus::Newest => (None, msg!("evidence-newest")),
        VersionStatus::Undone(undo) => (Some(undo.published_at), msg!("evidence-undone-by", number = undo.number)),
        VersionStatus::Replaced { by, restored: None } => {
            (Some(by.published_at), msg!("evidence-replaced", number = by.number))
        }
        VersionStatus::Replaced { by, restored: Some(undo) } => {
            (Some(by.published_at), msg!("evidence-restored", number = by.number, undo = undo.number))
        }
    };
    let from = validity.from.map_or(info.published_at, |from| from.max(info.published_at));
    let until = [validity.until, replaced_at].into_iter().flatten().min();
    let period = match (until, validity.now()) {
        _ if info.retired => msg!("evidence-period-retired"),
        (Some(until), _) if until <= from => msg!("evidence-period-never"),
        (_, Phase::Starts(from)) => msg!("evidence-period-future", from = utc(from)),
        (Some(until), _) => msg!("evidence-period", from = utc(from), until = utc(until)),
        (None, _) => msg!("evidence-period-open", from = utc(from)),
    };
    Message::sentences([sentence::full(period), ending])
}

fn record(evidence: &Evidence) -> AnyView {
    let Evidence { info, content, contributors, approvals, .. } = evidence;
    let approvals = approvals
        .iter()
        .map(|Approval { reviewer, at, .. }| msg!("evidence-approval", name = reviewer, time = utc(*at)));
    let (written, approved) = match info.change {
        Some(_) => (Message::and(contributors.iter().map(Message::verbatim)), Message::and(approvals)),
        None => (msg!("evidence-is-undo", number = info.number - 1), msg!("evidence-undo-unapproved")),
    };
    let published = msg!(
        "evidence-publication",
        name = &info.published_by,
        time = utc(info.published_at),
        number = info.revision.0
    );
    let hash = match content {
        Some(content) => Message::verbatim(format!("SHA-256 {}", content.hash)),
        None => msg!("evidence-retires"),
    };
    let facts = [
        (t!("evidence-written-by"), written),
        (t!("evidence-approved-by"), approved),
        (t!("evidence-published-by"), published),
        (t!("evidence-in-force"), in_force(evidence)),
        (t!("evidence-hash"), hash),
    ];
    let facts = facts.map(|(name, said)| view! { <div><dt>{name}</dt><dd>{said.text()}</dd></div> });
    view! { <div class="facts"><dl class="properties">{facts}</dl></div> }.into_any()
}

/// What a version of a machine or of the action catalog changed.
fn changes(diff: &Diff) -> Vec<Message> {
    let rows = diff.changes.iter().map(|change| {
        let [from, to] = [&change.from, &change.to]
            .map(|it| sentence::then(&model::Then { outputs: (*it.outputs).clone(), ..it.decision.into() }));
        msg!("evidence-row", from = from, to = to, when = &change.when)
    });
    let machines = diff.machines.iter().flat_map(|machine| {
        let parts = machine.parts.iter().map(|part| match (&part.before, &part.after) {
            (Some(before), Some(after)) => msg!("evidence-part-changed", before = before, after = after),
            (Some(before), None) => msg!("evidence-part-removed", part = before),
            (None, after) => msg!("evidence-part-added", part = after.clone().unwrap_or_default()),
        });
        parts.chain(machine.example.iter().map(|it| it.message.clone()))
    });
    let rest = match (diff.equivalent, diff.complete) {
        (Some(true), _) => Some(msg!("evidence-same")),
        _ if !diff.machines.is_empty() => None,
        (_, true) => Some(msg!("evidence-rest-same")),
        (_, false) => Some(msg!("evidence-rest-unproved")),
    };
    rows.chain(machines).chain(rest).collect()
}

fn checks(report: &Report, key: &Key) -> Vec<Message> {
    let guarantees = report.guarantees.iter().map(|result| {
        let said = match result.status {
            Proof::Proved => msg!("evidence-proved", name = &result.name),
            Proof::Broken => msg!("evidence-broken", name = &result.name),
            Proof::NotProven => msg!("evidence-not-proved", name = &result.name),
        };
        (&result.document, result.status == Proof::Proved, said)
    });
    let tests = report.tests.iter().map(|result| {
        let said = match result.passed {
            true => msg!("evidence-test-passed", name = &result.name),
            false => msg!("evidence-test-failed", name = &result.name),
        };
        (&result.document, result.passed, said)
    });
    // What goes wrong in another document is named too. What goes well there is only counted.
    let (listed, counted): (Vec<_>, Vec<_>) =
        guarantees.chain(tests).partition(|(of, is_fine, _)| *of == key || !is_fine);
    let others = (!counted.is_empty()).then(|| msg!("evidence-others-held", count = count(counted.len())));
    let findings = report.findings.iter().filter(|finding| finding.severity != Severity::Note);
    let findings = findings.map(|it| msg!("evidence-finding", severity = it.severity.label(), text = it.sentences()));
    let findings = Vec::from_iter(findings);
    let clear = findings.is_empty().then(|| msg!("review-checks-clear"));
    listed.into_iter().map(|(.., said)| said).chain(others).chain(findings).chain(clear).collect()
}
