//! Printing a result, for people or for programs.

use std::io::{self, BufWriter, Write as _};
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(clap::Args)]
pub struct Output {
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: Format,
}

impl Output {
    /// Prints `result`, or the lines that `text` makes of it. Exits with 1 unless it `passed`.
    pub fn print(&self, result: &impl Serialize, text: impl FnOnce() -> Vec<String>, passed: bool) -> Result<ExitCode> {
        let mut out = BufWriter::new(io::stdout().lock());
        match self.format {
            Format::Json => writeln!(out, "{}", serde_json::to_string_pretty(result)?)?,
            // A name in a document must not forge a line of the report, or steer the terminal.
            Format::Text => {
                text().iter().try_for_each(|line| writeln!(out, "{}", line.replace(char::is_control, " ")))?
            }
        }
        out.flush()?;
        Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
