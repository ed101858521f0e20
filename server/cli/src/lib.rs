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
mod explanation;
mod export;
mod import;
mod input;
mod language;
mod logs;
mod remote;
mod report;
mod seals;
mod seed;
mod serve;
mod sso;
mod store;
mod system;
mod tabular;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory as _, FromArgMatches as _, Parser, Subcommand};
use messages::{Language, t};
use web::Pages;

messages::catalog!("../../locales": "cli", "cli-help");

/// Runs the command that the arguments name.
///
/// The language is set for this thread only. The threads of a server stay in English, which programs and logs get.
pub fn main(pages: &'static Pages) -> ExitCode {
    language::requested().scope(|| match Cli::from_environment() {
        Ok(Cli { lang, command }) => lang.scope(|| command.run(pages).unwrap_or_else(|error| report::failure(&error))),
        Err(error) => language::print_clap_error(&error),
    })
}

#[derive(Parser)]
#[command(name = "policy-canvas", version, about = t!("help-about"))]
struct Cli {
    #[arg(help = t!("help-lang"))]
    #[arg(long, global = true, value_name = "LANGUAGE", env = language::VARIABLE, default_value = "en")]
    #[arg(value_parser = language::parse)]
    lang: Language,
    #[command(subcommand)]
    command: Command,
}

impl Cli {
    /// From the arguments and the environment variables.
    fn from_environment() -> Result<Self, clap::Error> {
        Self::from_arg_matches(&environment::for_every_flag(Self::command(), "").try_get_matches()?)
    }
}

#[derive(Subcommand)]
enum Command {
    #[command(about = t!("help-demo"))]
    Demo(demo::Args),
    #[command(about = t!("help-serve"))]
    Serve(serve::Args),
    #[command(about = t!("help-user"))]
    #[command(subcommand)]
    User(accounts::User),
    #[command(about = t!("help-token"))]
    #[command(subcommand)]
    Token(accounts::Token),
    #[command(about = t!("help-backup"))]
    Backup(backups::Backup),
    #[command(about = t!("help-restore"))]
    Restore(backups::Restore),
    #[command(about = t!("help-verify"))]
    Verify(seals::Verify),
    #[command(about = t!("help-seal"))]
    Seal(store::Args),
    #[command(about = t!("help-key"))]
    #[command(subcommand)]
    Key(seals::Key),
    #[command(about = t!("help-check"))]
    Check(check::Args),
    #[command(about = t!("help-diff"))]
    Diff(diff::Args),
    #[command(about = t!("help-eval"))]
    Eval(eval::Args),
    #[command(about = t!("help-export"))]
    Export(export::Args),
    #[command(about = t!("help-import"))]
    Import(import::Args),
    #[command(about = t!("help-pull"))]
    Pull(checkout::Pull),
    #[command(about = t!("help-push"))]
    Push(checkout::Push),
}

impl Command {
    fn run(self, pages: &'static Pages) -> Result<ExitCode> {
        match self {
            Self::Demo(args) => demo::run(args, pages),
            Self::Serve(args) => serve::run(args, pages),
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
