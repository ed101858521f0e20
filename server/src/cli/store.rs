//! The options that name a store and its key, and the running of a command against it.

use std::fmt::Display;
use std::io::{self, Write as _};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use service::{Custody, KeyError, KeyPair, Location, Mode, OpenError, STACK_BYTES, Service, Store};

use super::{logs, system};

pub const KEY_IN_STORE: &str = "the signing key is kept in the database, so whoever can read the database or a copy of \
    it can sign bundles, and whoever can write to it can rewrite the history unnoticed. `policy-canvas key move` moves \
    the key to a file";

#[derive(clap::Args, Default)]
#[group(id = "place", multiple = false)]
pub struct Place {
    /// Keep everything in SQLite, in this folder [default: policy-canvas-data]
    #[arg(long, value_name = "DIR", env = "POLICY_CANVAS_DATA")]
    data: Option<PathBuf>,
    /// Keep everything in this PostgreSQL database instead
    #[arg(long, value_name = "URL", env = "POLICY_CANVAS_DATABASE_URL", hide_env_values = true)]
    database_url: Option<String>,
}

#[derive(clap::Args, Default)]
#[group(id = "store")]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// The key that signs the history and the bundles [default: one that is made and kept with the store]
    #[arg(long, value_name = "FILE", env = "POLICY_CANVAS_SIGNING_KEY_FILE")]
    signing_key_file: Option<PathBuf>,
    /// That key itself, in place of a file
    #[arg(long, value_name = "PEM", env = "POLICY_CANVAS_SIGNING_KEY", hide_env_values = true)]
    #[arg(conflicts_with = "signing_key_file", allow_hyphen_values = true)]
    signing_key: Option<String>,
}

impl From<Place> for Location {
    fn from(place: Place) -> Self {
        let folder = || Self::Folder(place.data.unwrap_or_else(|| "policy-canvas-data".into()));
        place.database_url.map_or_else(folder, Self::PostgreSql)
    }
}

impl Args {
    pub fn folder(folder: impl Into<PathBuf>) -> Self {
        Self { place: Place { data: Some(folder.into()), database_url: None }, ..Self::default() }
    }

    pub fn resolve(self) -> Result<(Location, Custody)> {
        // Naming that file in a message would put the key in a log.
        let is_pasted =
            self.signing_key_file.as_ref().is_some_and(|file| file.to_string_lossy().contains("PRIVATE KEY"));
        ensure!(!is_pasted, "--signing-key-file takes a path; the key itself goes in POLICY_CANVAS_SIGNING_KEY");
        // Many files of environment variables have no other way to write a line break.
        let inline = self.signing_key.map(|text| KeyPair::from_pem(text.replace("\\n", "\n")));
        let inline = inline.map(|key| key.ok_or_else(|| KeyError::Unusable("the given signing key".into())));
        let given = self.signing_key_file.map(|file| KeyPair::read(&file)).or(inline).transpose()?;
        let location = self.place.into();
        let custody = Custody::new(given, &location);
        Ok((location, custody))
    }
}

pub fn run(args: Args, mode: Mode, command: impl AsyncFnOnce(Service) -> Result<()>) -> Result<ExitCode> {
    let (location, custody) = args.resolve()?;
    with(Store::open(&location), async |store| {
        let (key, is_in_store) = custody.open(store).await?;
        if is_in_store {
            tracing::warn!("{KEY_IN_STORE}");
        }
        command(Service::new(store.clone(), key, mode)?).await.map(|()| ExitCode::SUCCESS)
    })
}

pub fn with(
    open: impl Future<Output = Result<Store, OpenError>>,
    command: impl AsyncFnOnce(&Store) -> Result<ExitCode>,
) -> Result<ExitCode> {
    block_on(async {
        let store = open.await?;
        let result = command(&store).await;
        store.close().await;
        result
    })
}

pub fn block_on(command: impl Future<Output = Result<ExitCode>>) -> Result<ExitCode> {
    logs::Args::QUIET.start();
    let runtime = tokio::runtime::Builder::new_multi_thread().thread_stack_size(STACK_BYTES).enable_all().build()?;
    let result = runtime.block_on(async {
        system::survive_file_size_limit()?;
        command.await
    });
    // An analysis whose caller has gone is not worth waiting for.
    runtime.shutdown_background();
    result
}

pub fn done(message: impl Display) -> Result<ExitCode> {
    writeln!(io::stderr(), "{message}")?;
    Ok(ExitCode::SUCCESS)
}
