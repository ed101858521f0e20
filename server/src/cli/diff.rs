//! `diff`: prints what two sets of policies decide differently.

use std::path::PathBuf;
use std::process::ExitCode;

use analysis::Diff;
use anyhow::Result;
use jiff::Timestamp;
use model::{Decision, Then, sentence};

use super::documents;
use super::report::Output;

#[derive(clap::Args)]
pub struct Args {
    /// A document, or a folder of them. An empty folder stands for no policies
    old: PathBuf,
    /// The same, after the change
    new: PathBuf,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let side = |path| documents::policies(&documents::load(documents::search(path)?)?);
    let diff = analysis::diff(&side(&args.old)?, &side(&args.new)?, Timestamp::now());
    args.output.print(&diff, || lines(&diff), diff.equivalent == Some(true))
}

fn lines(diff: &Diff) -> Vec<String> {
    let rows = diff.changes.iter().flat_map(|change| {
        [
            format!("{} → {}", said(&change.from), said(&change.to)),
            format!("  When: {}", change.when),
            format!("  Example: {}", serde_json::json!(change.example)),
            String::new(),
        ]
    });
    let changes = sentence::counted(diff.changes.len(), "change");
    let summary = match diff.equivalent {
        Some(true) => "Equivalent: every request is decided as before.".into(),
        Some(false) if diff.complete => format!("{changes}. Every other request is decided as before."),
        Some(false) => format!("{changes}. Other requests may be decided differently too."),
        None => "Not proven: no change was found, but one could not be ruled out.".into(),
    };
    rows.chain([summary]).collect()
}

fn said(decision: &Decision) -> String {
    sentence::then(&Then { outputs: decision.outputs.clone(), ..decision.decision.into() })
}
