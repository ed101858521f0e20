//! `eval`: decides a stream of requests.

use std::io::{self, BufRead as _, Read as _, Write as _};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow};
use engine::{LiveSet, Program};
use jiff::Timestamp;
use model::{Clock, limits, request};

use super::documents::{self, Docs};
use super::input;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    docs: Docs,
    /// JSON Lines, or - for standard input
    #[arg(long, value_name = "FILE")]
    input: PathBuf,
}

pub fn run(args: Args) -> Result<ExitCode> {
    // The cause of an `engine_error` is logged.
    tracing_subscriber::fmt().with_writer(io::stderr).with_ansi(false).without_time().init();
    let policies = documents::policies(&args.docs.load()?)?;
    let programs = policies.into_iter().map(|policy| Program::compile(policy).map(Arc::new));
    let live = LiveSet::new(programs.collect::<Result<_, _>>()?);
    answer_lines(&args.input, |line| {
        let request = request::parse(line).map_err(|error| anyhow!("{error}"))?;
        Ok(live.answer(&request, Clock::RequestOr(Timestamp::now())))
    })?;
    Ok(ExitCode::SUCCESS)
}

/// Prints an answer to each line that is not blank, before the next one is read.
fn answer_lines<A: serde::Serialize>(path: &Path, mut answer: impl FnMut(&[u8]) -> Result<A>) -> Result<()> {
    // Room for a line ending, and for the one byte that shows a line to be too long.
    const LONGEST: u64 = limits::REQUEST_BYTES as u64 + 3;
    let mut lines = input::open(path).with_context(|| input::name(path))?;
    let (mut out, mut line) = (io::stdout().lock(), Vec::new());
    for number in 1u64.. {
        let place = || format!("{}, line {number}", input::name(path));
        line.clear();
        if lines.by_ref().take(LONGEST).read_until(b'\n', &mut line).with_context(place)? == 0 {
            break;
        }
        let text = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(&line);
        if text.len() > limits::REQUEST_BYTES || !text.trim_ascii().is_empty() {
            writeln!(out, "{}", serde_json::to_string(&answer(text).with_context(place)?)?)?;
        }
    }
    Ok(())
}
