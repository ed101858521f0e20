//! The `policy-canvas` binary.

mod cli;
mod http;
mod seed;

use std::io::{self, Write as _};
use std::process::ExitCode;

/// Input that cannot be used. Wrong arguments exit with the same code.
const UNUSABLE: u8 = 2;
/// What a shell reports for a program whose reader went away, as `head` does.
const CLOSED_PIPE: u8 = 141;

fn main() -> ExitCode {
    cli::Command::given().run().unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return CLOSED_PIPE.into();
        }
        // If standard error is closed too, the exit code is all that is left to say.
        let _ = writeln!(io::stderr(), "error: {error:#}");
        UNUSABLE.into()
    })
}
