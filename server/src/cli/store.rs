//! The options that name a store, and the running of a command against it.

use std::io::{self, IsTerminal as _};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use service::{Location, Mode, Service, Store};
use tracing_subscriber::EnvFilter;

/// Analysis recurses over conditions and over its own diagrams. Untouched stack costs no memory.
const STACK_BYTES: usize = 16 << 20;
/// The session library warns of every expired cookie.
const LOG_FILTER: &str = "warn,tower_sessions=error";

#[derive(clap::Args)]
#[group(id = "store", multiple = false)]
pub struct Args {
    /// Keep everything in SQLite, in this folder [default: policy-canvas-data]
    #[arg(long, value_name = "DIR", env = "POLICY_CANVAS_DATA")]
    data: Option<PathBuf>,
    /// Keep everything in this PostgreSQL database instead
    #[arg(long, value_name = "URL", env = "POLICY_CANVAS_DATABASE_URL", hide_env_values = true)]
    database_url: Option<String>,
}

impl From<Args> for Location {
    fn from(args: Args) -> Self {
        let folder = || Self::Folder(args.data.unwrap_or_else(|| "policy-canvas-data".into()));
        args.database_url.map_or_else(folder, Self::PostgreSql)
    }
}

pub fn run(
    location: impl Into<Location>,
    mode: Mode,
    command: impl AsyncFnOnce(Service) -> Result<()>,
) -> Result<ExitCode> {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| LOG_FILTER.into());
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
    log.with_ansi(io::stderr().is_terminal()).init();

    let runtime = tokio::runtime::Builder::new_multi_thread().thread_stack_size(STACK_BYTES).enable_all().build()?;
    let result = runtime.block_on(async {
        let store = Store::open(&location.into()).await?;
        let result = command(Service::new(store.clone(), mode)?).await;
        store.close().await;
        result
    });
    // An analysis whose caller has gone is not worth waiting for.
    runtime.shutdown_background();
    result.map(|()| ExitCode::SUCCESS)
}
