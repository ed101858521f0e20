//! `diff`: prints what two sets of documents do differently.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use findings::{Change, ChangeKind, Diff, Explanation, LimitChange, MachineDiff, PartChange};
use jiff::Timestamp;
use messages::{Message, count, msg, t};
use model::{CompiledMachine, Decision, redline};

use crate::report::{Output, example_line};
use crate::{documents, explanation};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = t!("help-diff-old"))]
    old: PathBuf,
    #[arg(help = t!("help-diff-new"))]
    new: PathBuf,
    #[command(flatten)]
    output: Output,
    #[arg(help = t!("help-diff-all"))]
    #[arg(long)]
    all: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let side = |path| -> Result<_> {
        let documents = documents::load(documents::search(path)?)?;
        Ok((documents::policies(&documents)?, documents::machines(&documents)?))
    };
    let (old, old_machines) = side(&args.old)?;
    let (new, new_machines) = side(&args.new)?;
    let now = Timestamp::now();
    let machines = pairs(&old_machines, &new_machines).filter_map(|[old, new]| analysis::diff_machine(old, new, now));
    let compare = if args.output.is_json() { analysis::diff } else { analysis::review_diff };
    let diff = compare(&old, &new, now).with_machines(machines);
    let explained = |explained: &Explanation| {
        let mut warnings = analysis::weakened_rules(&old, &new, now);
        warnings.retain(|warning| {
            let policy = new.iter().find(|policy| policy.source.key == warning.document);
            args.all
                || policy
                    .is_none_or(|it| it.source.accepted_warnings.iter().all(|it| it.key() != warning.warning_key()))
        });
        explanation::lines(explained, &warnings, args.all)
    };
    let text = || match diff.explanation.as_ref().filter(|_| !diff.changes.is_empty()) {
        Some(explanation) => {
            let gap = (!diff.machines.is_empty()).then(String::new);
            explained(explanation).into_iter().chain(gap).chain(diff.machines.iter().flat_map(machine_lines)).collect()
        }
        None => row_lines(&diff),
    };
    args.output.print(&diff, text, diff.equivalent == Some(true))
}

/// Pairs machines by key. Agents name a machine by its key, so a renamed one counts as removed and added.
fn pairs<'a>(
    old: &'a [CompiledMachine],
    new: &'a [CompiledMachine],
) -> impl Iterator<Item = [Option<&'a CompiledMachine>; 2]> {
    let mut pairs = BTreeMap::<_, [_; 2]>::new();
    for (side, machines) in [old, new].into_iter().enumerate() {
        machines.iter().for_each(|machine| pairs.entry(&machine.source.key).or_default()[side] = Some(machine));
    }
    pairs.into_values()
}

fn machine_lines(MachineDiff { document, equivalent, parts, permissions, example }: &MachineDiff) -> Vec<String> {
    let key = document.as_str();
    let mut lines = vec![match equivalent {
        Some(true) => t!("diff-machine-same", key = key),
        Some(false) => t!("diff-machine-different", key = key),
        None => t!("diff-machine-not-proven", key = key),
    }];
    for PartChange { part, before, after, .. } in parts {
        for (sign, sentence) in [('-', before), ('+', after)] {
            let line = |sentence| format!("  {sign} {}", msg!("context", context = part.message(), cause = sentence));
            lines.extend(sentence.as_ref().map(line));
        }
    }
    lines.extend(permissions.about_instances().into_iter().flatten().map(|sentence| format!("  {sentence}")));
    if let Some(example) = example {
        lines.extend([format!("  {}", example.message), example_line(&example.events)]);
    }
    lines.push(String::new());
    lines
}

/// For a diff that has no change of a policy to explain, or that changes the action catalog.
fn row_lines(diff: &Diff) -> Vec<String> {
    let rows = diff.changes.iter().flat_map(|change| {
        let when = format!("  {}", msg!("diff-when", condition = &change.when));
        [heading(change).text(), when, example_line(&change.example), String::new()]
    });
    let changes = count(diff.changes.len());
    let summary = match diff.equivalent {
        Some(true) => t!("diff-equivalent"),
        Some(false) if diff.changes.is_empty() => t!("diff-only-machines"),
        Some(false) if diff.complete => t!("diff-complete", changes = changes),
        Some(false) => t!("diff-incomplete", changes = changes),
        None => t!("diff-not-proven"),
    };
    rows.chain(diff.machines.iter().flat_map(machine_lines)).chain([summary]).collect()
}

fn heading(change: &Change) -> Message {
    match &change.limit {
        Some(LimitChange { policy, from, to, .. }) if change.kind == ChangeKind::RateLimit => {
            let [from, to] = [from, to].map(|limits| limits.clone().unwrap_or_else(|| msg!("diff-no-limit")));
            msg!("diff-rate-limit", policy = policy.to_string(), from = from, to = to)
        }
        Some(LimitChange { to: Some(limits), .. }) => {
            msg!("diff-limited", outcomes = outcomes(&change.from, &change.to), limits = limits)
        }
        _ => outcomes(&change.from, &change.to),
    }
}

/// "Reject → Approve", with the outputs that differ.
fn outcomes(from: &Decision, to: &Decision) -> Message {
    let side = |decision: &Decision, outputs: Vec<Message>| match outputs.is_empty() {
        true => decision.decision.label(),
        false => msg!("diff-outputs", outcome = decision.decision.label(), outputs = Message::list(outputs)),
    };
    let [before, after] = redline::outputs([&from.outputs, &to.outputs]);
    msg!("diff-outcomes", from = side(from, before), to = side(to, after))
}
