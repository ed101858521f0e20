//! `check`: validates documents and prints what the analysis finds in them.

use std::collections::HashMap;
use std::process::ExitCode;

use analysis::{Advisories, Code, Proof, Report, Severity};
use anyhow::Result;
use jiff::Timestamp;
use model::sentence::counted;

use super::documents::{self, Docs, Loaded};
use super::report::Output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    docs: Docs,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let documents = args.docs.load()?;
    let (policies, machines, now) =
        (documents::policies(&documents)?, documents::machines(&documents)?, Timestamp::now());
    let mut report = analysis::check(&policies, &Advisories::built_in(), now);
    report.extend(machines.iter().map(|machine| analysis::check_machine(machine, &[], now)));
    args.output.print(&report, || lines(&report, &documents), !report.has_errors())
}

/// The gravest findings come last, next to the summary, where a reader of a long log looks first.
fn lines(report: &Report, documents: &[Loaded]) -> Vec<String> {
    let files: HashMap<_, _> = documents.iter().map(|loaded| (loaded.document.key(), loaded.file.display())).collect();
    let (mut lines, mut totals) = (Vec::new(), Vec::new());
    for severity in [Severity::Note, Severity::Warning, Severity::Error] {
        let findings: Vec<_> = report.findings.iter().filter(|finding| finding.severity == severity).collect();
        totals.insert(0, counted(findings.len(), severity.name()));
        for finding in findings {
            let (file, code) = (&files[&finding.document], finding.code.name());
            lines.push(format!("{}[{code}]: {file}: {}", severity.name(), finding.part));
            lines.push(format!("  {} {}", finding.title, finding.message));
            lines.extend(finding.example.iter().map(|example| format!("  Example: {}", serde_json::json!(example))));
            lines.push(String::new());
        }
    }

    let mut summary = format!("Checked {}: {}.", counted(documents.len(), "document"), totals.join(", "));
    let proved = report.guarantees.iter().filter(|guarantee| guarantee.status == Proof::Proved).count();
    let runs = documents.iter().filter_map(|loaded| loaded.document.as_machine()).map(|machine| machine.tests.len());
    let tests = report.tests.len() + runs.sum::<usize>();
    let passed = tests - report.findings.iter().filter(|finding| finding.code == Code::FailingTest).count();
    let scores = [("Guarantees proved", proved, report.guarantees.len()), ("Tests passed", passed, tests)];
    summary.extend(
        scores.iter().filter(|(.., all)| *all > 0).map(|(what, good, all)| format!(" {what}: {good} of {all}.")),
    );
    lines.push(summary);
    lines
}
