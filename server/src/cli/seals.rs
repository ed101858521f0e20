//! `verify`, `seal` and `key`: the signed history, and the key that signs it.

use std::io::{self, Write as _};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use service::{Checkpoint, Custody, KeyError, KeyPair, Store, Verdict};

use super::store::{self, KEY_IN_STORE, Place};

#[derive(clap::Args)]
pub struct Verify {
    /// What an earlier run printed. The history must still have everything up to there
    #[arg(long, value_name = "CHECKPOINT")]
    since: Option<Checkpoint>,
    #[command(flatten)]
    store: store::Args,
}

#[derive(clap::Subcommand)]
pub enum Key {
    /// Write a new signing key
    New {
        /// A file that does not exist yet
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Move the signing key out of a PostgreSQL database
    Move {
        /// A file that does not exist yet
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        #[command(flatten)]
        place: Place,
    },
}

pub fn verify(Verify { since, store }: Verify) -> Result<ExitCode> {
    let (location, custody) = store.resolve()?;
    store::with(Store::inspect(&location), async |store| {
        let mut out = io::stdout();
        let Verdict { findings, checkpoint, key_is_in_store } = match custody.verify(store, since).await {
            Err(finding @ (KeyError::Unsealed | KeyError::Foreign)) => {
                writeln!(out, "Not verified: {finding}.")?;
                return Ok(ExitCode::FAILURE);
            }
            verdict => verdict?,
        };
        if key_is_in_store {
            writeln!(io::stderr(), "warning: {KEY_IN_STORE}")?;
        }
        if !findings.is_empty() {
            writeln!(out, "{}", findings.join("\n"))?;
            return Ok(ExitCode::FAILURE);
        }
        let Checkpoint { revision, audit_entry, .. } = checkpoint;
        writeln!(out, "The history is intact up to revision {revision} and audit entry {audit_entry}.")?;
        writeln!(out, "Checkpoint: {checkpoint}")?;
        Ok(ExitCode::SUCCESS)
    })
}

pub fn seal(store: store::Args) -> Result<ExitCode> {
    let (location, custody) = store.resolve()?;
    store::with(Store::open_existing(&location), async |store| {
        custody.seal(store).await?;
        store::done("Sealed the history as it stands.")
    })
}

pub fn key(command: Key) -> Result<ExitCode> {
    match command {
        Key::New { out } => {
            KeyPair::generate()?.save(&out)?;
            store::done(format_args!("Wrote {}.", out.display()))
        }
        Key::Move { out, place } => store::with(Store::open_existing(&place.into()), async |store| {
            Custody::move_key(store, &out).await?;
            store::done(format_args!("Moved the key to {}. From now on, give it to every node.", out.display()))
        }),
    }
}
