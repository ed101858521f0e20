//! `serve`: the pages and the API.

use std::io::{self, Write as _};
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs as _};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context as _, Result};
use service::Mode;
use tokio::net::{TcpListener, TcpSocket};

use super::system::{allow_open_files, stop_signal};
use super::{logs, sso, store};
use crate::http::{self, Limits};

const FEWEST_CONNECTIONS: i64 = 8;
/// For the store, the monitors and the calls that the server makes.
const OTHER_FILES: u64 = 192;
/// Connections that the system holds until they are accepted. A whole fleet may come back at once.
const BACKLOG: u32 = 4096;

#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Args {
    #[command(flatten)]
    listen: Listen,
    /// Also serve /metrics, /healthz and /readyz here, to anybody
    #[arg(long, value_name = "ADDR", env = "POLICY_CANVAS_METRICS_LISTEN", value_parser = address)]
    metrics_listen: Option<SocketAddr>,
    #[command(flatten)]
    logs: logs::Args,
    #[command(flatten)]
    store: store::Args,
    #[command(flatten)]
    sso: sso::Args,
}

#[derive(clap::Args)]
pub struct Listen {
    /// The address and port to listen on. Port 0 takes a free one
    #[arg(long = "listen", value_name = "ADDR", env = "POLICY_CANVAS_LISTEN", value_parser = address)]
    #[arg(default_value = "127.0.0.1:8080")]
    pub address: SocketAddr,
    /// The most connections at once. The limits on requests in progress follow from it
    #[arg(long, value_name = "NUMBER", env = "POLICY_CANVAS_MAX_CONNECTIONS", default_value_t = 4096)]
    #[arg(value_parser = clap::value_parser!(u32).range(FEWEST_CONNECTIONS..))]
    max_connections: u32,
    /// How long a connection may be idle, take over a request's head, or pause in a body
    #[arg(long, value_name = "SECONDS", env = "POLICY_CANVAS_CLIENT_TIMEOUT", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    client_timeout: u32,
}

pub fn run(Args { listen, metrics_listen, logs, store, sso }: Args) -> Result<ExitCode> {
    logs.start();
    let provider = sso.provider()?;
    store::run(store, Mode::Normal, async |service| {
        service.offer_sso(provider);
        service.start().await.context("cannot load the live documents")?;
        let ((listener, url), stop) = (listen.bind()?, stop_signal()?);
        let monitors = metrics_listen.map(|address| bind(address, "--metrics-listen")).transpose()?;
        writeln!(io::stdout(), "Policy Canvas is at {url}")?;
        if let Some((listener, url)) = monitors {
            tokio::spawn(http::serve_monitors(listener, service.clone()));
            writeln!(io::stdout(), "Metrics are at {url}/metrics")?;
        }
        if let Some(token) = service.setup_token().await? {
            writeln!(io::stdout(), "Create the first admin with this one-time link: {url}/setup?token={token}")?;
        }
        tracing::info!(url, version = env!("CARGO_PKG_VERSION"), "started");
        http::serve(listener, service, Mode::Normal, listen.limits(), stop).await;
        Ok(())
    })
}

impl Listen {
    pub fn bind(&self) -> Result<(TcpListener, String)> {
        bind(self.address, "--listen")
    }

    pub fn limits(&self) -> Limits {
        let asked = u64::from(self.max_connections);
        // Running out of files would fail the store's connections too.
        let room = allow_open_files(2 * asked + OTHER_FILES).saturating_sub(OTHER_FILES) * 7 / 8;
        let connections = asked.min(room).max(FEWEST_CONNECTIONS.unsigned_abs());
        if connections < asked {
            tracing::warn!(connections, "the limit on open files allows fewer connections than --max-connections");
        }
        Limits { connections: connections as usize, patience: Duration::from_secs(self.client_timeout.into()) }
    }
}

/// The listener, and a URL at which this machine reaches it.
fn bind(address: SocketAddr, option: &str) -> Result<(TcpListener, String)> {
    let listen = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Windows this would let another program take the port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    let listener = listen().with_context(|| format!("cannot listen on {address}; try another {option}"))?;
    let mut address = listener.local_addr()?;
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    Ok((listener, format!("http://{address}")))
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().ok().and_then(|addresses| addresses.min());
    found.ok_or_else(|| "expected an address and a port, such as 127.0.0.1:8080".into())
}
