//! `diff`: prints what two sets of policies decide differently.

use std::collections::BTreeMap;
use std::io::{self, Write as _};
use std::path::PathBuf;
use std::process::ExitCode;

use analysis::Diff;
use anyhow::Result;
use jiff::Timestamp;
use model::{Decision, Document, Key, Then, sentence};

use super::documents::{self, Loaded};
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
    let side = |path| documents::load(documents::search(path)?);
    let (old, new) = (side(&args.old)?, side(&args.new)?);
    let mut diff = analysis::diff(&documents::policies(&old)?, &documents::policies(&new)?, Timestamp::now());
    if machines(&old) != machines(&new) {
        writeln!(io::stderr(), "The machines differ, and only policies are compared.")?;
        diff.equivalent = diff.equivalent.filter(|&equivalent| !equivalent);
    }
    args.output.print(&diff, || lines(&diff), diff.equivalent == Some(true))
}

fn machines(side: &[Loaded]) -> BTreeMap<&Key, &Document> {
    let documents = side.iter().map(|loaded| &loaded.document);
    documents.filter(|document| document.as_policy().is_none()).map(|machine| (machine.key(), machine)).collect()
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
