//! Accepting connections, and closing those that dawdle.
//!
//! One task looks at all of them a few times a second, so a request sets no timer of its own. A connection is either
//! being served, for as long as that takes, or it is waiting for its client: to send a whole head, or to read on.

use std::collections::HashMap;
use std::io::{self, IoSlice};
use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::{Body, HttpBody as _};
use axum::extract::ConnectInfo;
use axum::http::Request;
use axum::serve::Listener;
use futures::{StreamExt as _, TryFutureExt as _};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use prometheus::{IntCounter, IntGauge};
use service::metrics::{gauge, registered};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio::task::{AbortHandle, Id, JoinSet};
use tokio::time::{MissedTickBehavior, interval, timeout};

use super::Limits;

/// The most that a connection buffers, and so the largest head of a request.
const BUFFER_BYTES: usize = 32 << 10;
const ROUND: Duration = Duration::from_millis(250);
/// How long a connection may wait for its client when its place is wanted.
const GRACE: Duration = Duration::from_secs(1);
/// How long requests in progress get to finish when the server is told to stop.
const LAST_ORDERS: Duration = Duration::from_secs(10);

static OPEN: LazyLock<IntGauge> = LazyLock::new(|| gauge("policy_canvas_connections", "Open connections"));
static CLOSED: LazyLock<IntCounter> = LazyLock::new(|| {
    registered(IntCounter::new("policy_canvas_timed_out_connections_total", "Connections closed as idle or slow"))
});

/// Marks the requests of a connection for which there is no room. It is let in only to be told so.
#[derive(Clone, Copy)]
pub struct Surplus;

/// Serves until `stop` comes, and then until the requests in progress are answered.
pub async fn serve(mut listener: TcpListener, app: Router, limits: Limits, stop: impl Future<Output = ()>) {
    let (mut all, mut stop, mut rounds) = (All::default(), pin!(stop), interval(ROUND));
    LazyLock::force(&CLOSED);
    rounds.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            (stream, peer) = Listener::accept(&mut listener), if all.open.len() < limits.sockets() => {
                if all.open.len() >= limits.connections {
                    all.close_slowest();
                }
                all.admit(stream, peer, app.clone(), all.open.len() >= limits.connections);
            }
            Some(ended) = all.tasks.join_next_with_id() => {
                all.open.remove(&ended.map_or_else(|aborted| aborted.id(), |(id, ())| id));
            }
            _ = rounds.tick() => {
                all.close_slow(if all.open.len() < limits.sockets() { limits.patience } else { GRACE });
            }
            () = &mut stop => break,
        }
    }
    drop(listener);
    all.open.clear();
    if timeout(LAST_ORDERS, async { while all.tasks.join_next().await.is_some() {} }).await.is_err() {
        tracing::warn!("stopped before every request was answered");
    }
}

#[derive(Default)]
struct All {
    tasks: JoinSet<()>,
    open: HashMap<Id, Open>,
}

struct Open {
    task: AbortHandle,
    waiting: Waiting,
    /// When this is dropped, the connection finishes its request and closes.
    _welcome: oneshot::Sender<()>,
}

impl All {
    fn admit(&mut self, stream: TcpStream, peer: SocketAddr, app: Router, is_surplus: bool) {
        // It fails only on a connection that has closed already.
        let _ = stream.set_nodelay(true);
        let (waiting, (welcome, unwelcome)) = (Waiting::new(), oneshot::channel());
        let (app, served) = (TowerToHyperService::new(app), waiting.clone());
        let answer = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            if is_surplus {
                request.extensions_mut().insert(Surplus);
            }
            let served = served.clone();
            *served.since() = None;
            app.call(request).map_ok(|response| response.map(|body| served.send(body)))
        });
        let watched = TokioIo::new(Watched { stream, waiting: waiting.clone() });
        let connection =
            http1::Builder::new().max_buf_size(BUFFER_BYTES).keep_alive(!is_surplus).serve_connection(watched, answer);
        let task = self.tasks.spawn(async move {
            let mut connection = pin!(connection);
            // An error here is the client's, and hyper has told them what it could.
            tokio::select! {
                biased;
                _ = &mut connection => {}
                _ = unwelcome => {
                    connection.as_mut().graceful_shutdown();
                    let _ = connection.await;
                }
            }
        });
        OPEN.inc();
        self.open.insert(task.id(), Open { task, waiting, _welcome: welcome });
    }

    fn close_slow(&mut self, patience: Duration) {
        self.open.extract_if(|_, open| open.waiting.lasted() > patience).for_each(|(_, open)| open.close());
    }

    /// Makes room, so that connections which do nothing cannot keep others out.
    fn close_slowest(&mut self) {
        let slowest = self.open.iter().map(|(id, open)| (open.waiting.lasted(), *id)).max_by_key(|(lasted, _)| *lasted);
        if let Some(open) = slowest.filter(|(lasted, _)| *lasted > GRACE).and_then(|(_, id)| self.open.remove(&id)) {
            open.close();
        }
    }
}

impl Open {
    fn close(self) {
        CLOSED.inc();
        self.task.abort();
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        OPEN.dec();
    }
}

/// Since when a connection has waited for its client. `None` while a request is being served.
#[derive(Clone)]
struct Waiting(Arc<Mutex<Option<Instant>>>);

impl Waiting {
    fn new() -> Self {
        Self(Arc::new(Mutex::new(Some(Instant::now()))))
    }

    fn since(&self) -> MutexGuard<'_, Option<Instant>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// It is the client's turn again. A body that is made bit by bit moves on only while the client reads, so each bit
    /// starts the wait anew, even an empty one.
    fn send(self, body: Body) -> Body {
        let restart = move || *self.since() = Some(Instant::now());
        restart();
        match body.size_hint().exact() {
            Some(_) => body,
            None => Body::from_stream(body.into_data_stream().inspect(move |_| restart())),
        }
    }

    fn lasted(&self) -> Duration {
        self.since().map(|since| since.elapsed()).unwrap_or_default()
    }
}

/// A client that takes more of a response starts its wait anew. One that sends more of a head does not.
struct Watched {
    stream: TcpStream,
    waiting: Waiting,
}

impl AsyncRead for Watched {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Watched {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        parts: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let written = std::task::ready!(Pin::new(&mut self.stream).poll_write_vectored(context, parts));
        if let Some(since) = &mut *self.waiting.since() {
            *since = Instant::now();
        }
        Poll::Ready(written)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
