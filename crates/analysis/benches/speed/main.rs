//! How long the checks and the diff take, beside `opa check` on the same rules.
//!
//! `cargo bench -p canvas-analysis` needs `opa` on the path. Folders named after `--`, each with a `policy.json` and an
//! `opa.rego`, are measured in place of the built-in workloads.

mod workloads;

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, fs};

use canvas_analysis::{check, diff};
use findings::{Advisories, Code};
use jiff::Timestamp;
use model::{CompiledPolicy, Document};
use serde_json::{Value, json};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The best of up to five runs, with what the last one gave. Slow work is run less often.
fn best<T>(mut run: impl FnMut() -> Outcome<T>) -> Outcome<(Duration, T)> {
    let start = Instant::now();
    let mut best = Duration::MAX;
    let mut runs = 0;
    loop {
        let began = Instant::now();
        let result = run()?;
        (best, runs) = (best.min(began.elapsed()), runs + 1);
        if runs == 5 || start.elapsed() > Duration::from_secs(2) {
            return Ok((best, result));
        }
    }
}

fn opa(file: &Path) -> Outcome<Duration> {
    let run = || {
        Command::new("opa").arg("check").arg(file).status()?.success().then_some(()).ok_or("opa check failed".into())
    };
    Ok(best(run)?.0)
}

fn load(text: &str) -> Outcome<[Arc<CompiledPolicy>; 1]> {
    Ok([Arc::new(Document::from_json(text.as_bytes())?.as_policy().ok_or("not a policy")?.compile()?)])
}

fn print(name: &str, (time, result): (Duration, String), peer: Duration) {
    println!("{name:<36} {:>7.1} ms {:>6.2} × OPA   {result}", time.as_secs_f64() * 1e3, time.div_duration_f64(peer));
}

/// From the document's text to the findings' JSON, as the command line goes.
fn checking(text: &str) -> Outcome<(Duration, String)> {
    best(|| {
        let report = check(&load(text)?, &Advisories::built_in(), Timestamp::UNIX_EPOCH);
        std::hint::black_box(serde_json::to_string(&report)?);
        let doubts = report.findings.iter().filter(|finding| finding.code == Code::NotProven).count();
        Ok(format!("{} findings, {doubts} not proven", report.findings.len()))
    })
}

/// Gives an early rule, which is sure to decide something, another outcome.
fn comparing(policy: &Value) -> Outcome<(Duration, String)> {
    let mut edited = policy.clone();
    edited["rules"][10]["then"] = json!({"outcome": "DELEGATE_TO_SUB_AGENT"});
    comparing_with(policy, &edited)
}

/// Changes what one row of the first table sets for a field.
fn reweighting(policy: &Value, field: &str) -> Outcome<(Duration, String)> {
    let mut edited = policy.clone();
    edited["tables"][0]["rules"][10]["set"][field] = 55.into();
    comparing_with(policy, &edited)
}

fn comparing_with(policy: &Value, edited: &Value) -> Outcome<(Duration, String)> {
    let old = policy.to_string();
    let new = edited.to_string();
    best(|| {
        let diff = diff(&load(&old)?, &load(&new)?, Timestamp::UNIX_EPOCH);
        Ok(format!("{} rows, {}", diff.changes.len(), if diff.complete { "complete" } else { "cut" }))
    })
}

fn main() -> Outcome<()> {
    let folders: Vec<_> = env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    for folder in folders.iter().map(Path::new) {
        let time = checking(&fs::read_to_string(folder.join("policy.json"))?)?;
        print(&folder.display().to_string(), time, opa(&folder.join("opa.rego"))?);
    }
    if !folders.is_empty() {
        return Ok(());
    }

    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed.rego");
    let mut fastest = Duration::MAX;
    for (shape, routed) in [("routed", true), ("ranges", false)] {
        let (policy, rego) = workloads::limits(1_000, routed);
        fs::write(&file, rego)?;
        let peer = opa(&file)?;
        fastest = fastest.min(peer);
        print(&format!("opa check, 1,000 {shape}"), (peer, String::new()), peer);
        for count in [1_000, 10_000, 20_000] {
            let name = format!("check, {} {shape}", model::sentence::count(count));
            print(&name, checking(&workloads::limits(count, routed).0.to_string())?, peer);
        }
        print(&format!("diff of one edit, 1,000 {shape}"), comparing(&policy)?, peer);
    }
    let wide = workloads::wide(200, 40);
    print("check, 200 rules over 40 fields", checking(&wide.to_string())?, fastest);
    print("diff of one edit, 200 over 40", comparing(&wide)?, fastest);
    print("check, a list of 100,000", checking(&workloads::blocking(100_000).to_string())?, fastest);
    print("check, a full grid of 10,000", checking(&workloads::grid(10).to_string())?, fastest);

    let (scorecard, lookup) = (workloads::scorecard(), workloads::lookup(10_000));
    let plain = checking(&workloads::scorecard_as_rules().to_string())?;
    let scored = checking(&scorecard.to_string())?;
    let times = scored.0.div_duration_f64(plain.0);
    print("check, 40 plain rules", plain, fastest);
    print("check, a scorecard of 40 lines", (scored.0, format!("{}, {times:.1} × the plain rules", scored.1)), fastest);
    print("diff of one weight of that", reweighting(&scorecard, "score")?, fastest);
    print("check, a lookup table of 10,000", checking(&lookup.to_string())?, fastest);
    print("diff of one row of that", reweighting(&lookup, "limit")?, fastest);
    Ok(())
}
