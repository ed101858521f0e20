//! The command line, with one module for each command.
//!
//! Commands print with `writeln!`, because `println!` panics on a closed pipe. An error that they return is printed by
//! `main`, which exits with 2.

mod bundle;
mod documents;
mod eval;
mod export;
mod input;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(name = "policy-canvas", version, about)]
pub enum Command {
    /// Decide requests, one a line, with the engine that the server uses
    Eval(eval::Args),
    /// Write documents in another format
    Export(export::Args),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Eval(args) => eval::run(args),
            Self::Export(args) => export::run(args),
        }
    }
}
