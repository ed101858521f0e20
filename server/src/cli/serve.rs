//! `serve`: the pages and the API.

use std::io::{self, Write as _};
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs as _};
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use service::Mode;
use tokio::net::TcpListener;

use super::store;
use crate::http;

#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Args {
    #[command(flatten)]
    listen: Listen,
    #[command(flatten)]
    store: store::Args,
}

#[derive(clap::Args)]
pub struct Listen {
    /// The address and port to listen on. Port 0 takes a free one
    #[arg(long = "listen", value_name = "ADDR", env = "POLICY_CANVAS_LISTEN", value_parser = address)]
    #[arg(default_value = "127.0.0.1:8080")]
    pub address: SocketAddr,
}

pub fn run(args: Args) -> Result<ExitCode> {
    store::run(args.store, Mode::Normal, async |service| {
        service.start().await.context("cannot load the live documents")?;
        let (listener, url) = args.listen.bind().await?;
        let stop = stop_signal()?;
        writeln!(io::stdout(), "Policy Canvas is at {url}")?;
        if let Some(token) = service.setup_token().await? {
            writeln!(io::stdout(), "Create the first admin with this one-time link: {url}/setup?token={token}")?;
        }
        Ok(http::serve(listener, service, Mode::Normal, stop).await?)
    })
}

impl Listen {
    /// The listener, and a URL at which this machine reaches it.
    pub async fn bind(&self) -> Result<(TcpListener, String)> {
        let listener = TcpListener::bind(self.address).await;
        let listener = listener.with_context(|| format!("cannot listen on {}; try another --listen", self.address))?;
        let mut address = listener.local_addr()?;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        Ok((listener, format!("http://{address}")))
    }
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().ok().and_then(|addresses| addresses.min());
    found.ok_or_else(|| "expected an address and a port, such as 127.0.0.1:8080".into())
}

/// Comes with Ctrl-C, or with the signal by which service managers and containers stop a program.
#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
