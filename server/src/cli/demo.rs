//! `demo`: the server over throwaway example data.

use std::io::{self, Write as _};
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use service::Mode;

use super::serve::Listen;
use super::store;
use super::system::stop_signal;
use crate::{http, seed};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    listen: Listen,
}

pub fn run(Args { listen }: Args) -> Result<ExitCode> {
    ensure!(
        listen.address.ip().is_loopback(),
        "the demo lets anyone sign in, so it listens on loopback only, and not on {}",
        listen.address
    );
    let folder = tempfile::Builder::new().prefix("policy-canvas-demo-").tempdir()?;
    store::run(store::Args::folder(folder.path()), Mode::Demo, async |service| {
        let (listener, url) = listen.bind()?;
        let stop = stop_signal()?;
        service.start().await?;
        let token = seed::fill(&service).await.context("cannot load the examples")?;
        let request = seed::sample_request();
        writeln!(
            io::stdout(),
            "Policy Canvas is at {url}\n\
             Pick a role there to sign in. The data is thrown away when the demo stops.\n\n\
             Ask for a decision:\n\
             curl {url}/decide -H 'Authorization: Bearer {token}' -d '{request}'"
        )?;
        http::serve(listener, service, Mode::Demo, listen.limits(), stop).await;
        Ok(())
    })
}
