//! The command line, with one module for each command.
//!
//! Commands print with `writeln!`, because `println!` panics on a closed pipe. An error that they return is printed by
//! `main`, which exits with 2.

mod accounts;
mod backups;
mod bundle;
mod check;
mod checkout;
mod demo;
mod diff;
mod documents;
mod environment;
mod eval;
mod export;
mod import;
mod input;
mod logs;
mod remote;
mod report;
mod seals;
mod serve;
mod sso;
mod store;
mod system;
mod tabular;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory as _, FromArgMatches as _, Parser};

#[derive(Parser)]
#[command(name = "policy-canvas", version, about)]
pub enum Command {
    /// Try Policy Canvas on throwaway example data
    Demo(demo::Args),
    /// Serve the pages and the API
    Serve(serve::Args),
    /// Manage accounts
    #[command(subcommand)]
    User(accounts::User),
    /// Manage API tokens
    #[command(subcommand)]
    Token(accounts::Token),
    /// Copy a SQLite store to one file, also while a server runs
    Backup(backups::Backup),
    /// Make a new store of a backup, on SQLite or PostgreSQL
    Restore(backups::Restore),
    /// Check the seals of the version history and the audit trail
    Verify(seals::Verify),
    /// Seal the history as it stands: with another key, or after accepting what verify found
    Seal(store::Args),
    /// Manage the key that signs the history and the bundles
    #[command(subcommand)]
    Key(seals::Key),
    /// Validate documents, run their tests and print what the checks find
    Check(check::Args),
    /// Print what two sets of policies decide differently
    Diff(diff::Args),
    /// Decide requests, or a machine's events, one a line, as the server does
    Eval(eval::Args),
    /// Write documents in another format
    Export(export::Args),
    /// Make a document of a spreadsheet, a decision table or SCXML
    Import(import::Args),
    /// Write a server's live documents to a folder, keeping the edits made there
    Pull(checkout::Pull),
    /// Send the documents that were edited in a folder for review
    Push(checkout::Push),
}

impl Command {
    /// From the arguments and the environment. It exits if those are wrong.
    pub fn given() -> Self {
        let matches = environment::for_every_flag(Self::command(), "").get_matches();
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }

    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Demo(args) => demo::run(args),
            Self::Serve(args) => serve::run(args),
            Self::User(command) => accounts::user(command),
            Self::Token(command) => accounts::token(command),
            Self::Backup(args) => backups::backup(args),
            Self::Restore(args) => backups::restore(args),
            Self::Verify(args) => seals::verify(args),
            Self::Seal(args) => seals::seal(args),
            Self::Key(command) => seals::key(command),
            Self::Check(args) => check::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Eval(args) => eval::run(args),
            Self::Export(args) => export::run(args),
            Self::Import(args) => import::run(args),
            Self::Pull(args) => checkout::pull(args),
            Self::Push(args) => checkout::push(args),
        }
    }
}
