//! `check`: validates documents and prints what the analysis finds in them.

use std::collections::HashMap;
use std::process::ExitCode;

use anyhow::Result;
use findings::{Advisories, Code, Proof, Report, Severity};
use jiff::Timestamp;
use messages::{Message, count, msg, t};

use crate::documents::{self, Docs, Loaded};
use crate::report::{Output, example_line};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    docs: Docs,
    #[command(flatten)]
    output: Output,
    #[arg(help = t!("help-check-all"))]
    #[arg(long)]
    all: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let documents = args.docs.load()?;
    let policies = documents::policies(&documents)?;
    let machines = documents::machines(&documents)?;
    let now = Timestamp::now();
    let mut report = analysis::check(&policies, &Advisories::built_in(), now);
    report.extend(machines.iter().map(|machine| analysis::check_machine(machine, &[], now)));
    args.output.print(&report, || lines(&report, &documents, args.all), !report.has_errors())
}

/// Errors come last, next to the summary, where a reader of a long log looks first.
fn lines(report: &Report, documents: &[Loaded], all: bool) -> Vec<String> {
    let files: HashMap<_, _> = documents.iter().map(|loaded| (loaded.document.key(), loaded.file.display())).collect();
    let mut lines = Vec::new();
    let shown = Vec::from_iter(report.findings.iter().filter(|finding| all || finding.needs_attention()));
    for severity in [Severity::Note, Severity::Warning, Severity::Error] {
        for finding in shown.iter().filter(|finding| finding.severity == severity) {
            let file = &files[&finding.document];
            let severity = severity.label().text().to_lowercase();
            lines.push(format!("{severity}[{}]: {file}: {}", finding.code.name(), finding.part));
            lines.push(format!("  {}", finding.sentences()));
            lines.extend(finding.example.iter().map(example_line));
            lines
                .extend(finding.accepted.iter().map(|reason| format!("  {}", msg!("check-accepted", reason = reason))));
            lines.push(String::new());
        }
    }
    let folded = report.findings.len() - shown.len();
    lines.extend((folded > 0).then(|| t!("check-folded", findings = count(folded))));
    lines.push(summary(report, documents).text());
    lines
}

fn summary(report: &Report, documents: &[Loaded]) -> Message {
    let (accepted, open): (Vec<_>, Vec<_>) = report.findings.iter().partition(|finding| finding.accepted.is_some());
    let total = |severity| count(open.iter().filter(|finding| finding.severity == severity).count());
    let mut sentences = vec![msg!(
        "check-summary",
        documents = count(documents.len()),
        errors = total(Severity::Error),
        warnings = total(Severity::Warning),
        notes = total(Severity::Note),
    )];
    if !accepted.is_empty() {
        sentences.push(msg!("check-accepted-total", warnings = count(accepted.len())));
    }
    if !report.guarantees.is_empty() {
        let proved = report.guarantees.iter().filter(|guarantee| guarantee.status == Proof::Proved).count();
        sentences.push(msg!("check-guarantees", proved = proved, total = report.guarantees.len()));
    }
    let runs = documents.iter().filter_map(|loaded| loaded.document.as_machine()).map(|machine| machine.tests.len());
    let tests = report.tests.len() + runs.sum::<usize>();
    if tests > 0 {
        let failed = report.findings.iter().filter(|finding| finding.code == Code::FailingTest).count();
        sentences.push(msg!("check-tests", passed = tests - failed, total = tests));
    }
    Message::sentences(sentences)
}
