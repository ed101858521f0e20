//! Printing results, notes and errors.

use std::io::{self, BufWriter, Write as _};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use messages::{Message, msg, t};
use serde::Serialize;

/// Input that cannot be used. Wrong arguments exit with the same code.
const UNUSABLE: u8 = 2;
/// What a shell reports for a program whose reader went away, as `head` does.
const CLOSED_PIPE: u8 = 141;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(clap::Args)]
pub struct Output {
    #[arg(help = t!("help-format"))]
    #[arg(long, default_value = "text")]
    format: Format,
}

impl Output {
    pub fn is_json(&self) -> bool {
        matches!(self.format, Format::Json)
    }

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

pub fn example_line(example: &impl Serialize) -> String {
    format!("  {}", msg!("example", json = serde_json::json!(example).to_string()))
}

pub fn notes(notes: &[Message]) -> Result<()> {
    Ok(notes.iter().try_for_each(|note| writeln!(io::stderr(), "{}", msg!("note", text = note)))?)
}

/// Says what a command did, when it has no result to print.
pub fn success(message: Message) -> Result<ExitCode> {
    writeln!(io::stderr(), "{message}")?;
    Ok(ExitCode::SUCCESS)
}

/// Prints the error that ended a command, with its causes.
pub fn failure(error: &anyhow::Error) -> ExitCode {
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return CLOSED_PIPE.into();
    }
    let causes = error.chain().map(|cause| {
        cause.downcast_ref().and_then(system_error).unwrap_or_else(|| Message::verbatim(cause.to_string()))
    });
    let cause = causes.reduce(|context, cause| msg!("context", context = context, cause = cause)).unwrap_or_default();
    // If standard error is closed too, the exit code is all that is left to say.
    let _ = writeln!(io::stderr(), "{}", msg!("error", cause = cause));
    UNUSABLE.into()
}

/// The commonest errors of the operating system, which words them in English.
fn system_error(error: &io::Error) -> Option<Message> {
    let code = error.raw_os_error()?;
    match error.kind() {
        io::ErrorKind::NotFound => Some(msg!("system-not-found", code = code)),
        io::ErrorKind::PermissionDenied => Some(msg!("system-permission-denied", code = code)),
        io::ErrorKind::IsADirectory => Some(msg!("system-is-folder", code = code)),
        io::ErrorKind::AddrInUse => Some(msg!("system-address-in-use", code = code)),
        _ => None,
    }
}

pub fn cannot_write(path: &Path) -> Message {
    msg!("cannot-write", path = path.display().to_string())
}
