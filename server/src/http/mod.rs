//! The HTTP server. It only translates: the service decides who may do what.

mod agents;
mod assets;
mod data_api;
mod functions;
mod guard;
mod problem;
mod rest;
mod upload;

use std::net::SocketAddr;
use std::time::Duration;

use axum::Router;
use axum::http::StatusCode;
use axum::middleware::{from_fn, from_fn_with_state, map_response};
use axum::routing::{get, post};
use axum::serve::ListenerExt as _;
use futures::FutureExt as _;
use service::{Mode, Service};
use tokio::net::TcpListener;
use tower_sessions::cookie::{SameSite, time};
use tower_sessions::{Expiry, SessionManagerLayer};

use problem::Problem;

/// How long a sign-in lasts.
const SIGN_IN: time::Duration = time::Duration::hours(12);
/// How long requests in progress get to finish when the server is told to stop.
const LAST_ORDERS: Duration = Duration::from_secs(10);

/// Serves until `stop` comes.
pub async fn serve(
    listener: TcpListener,
    service: Service,
    mode: Mode,
    stop: impl Future<Output = ()> + Send + 'static,
) -> std::io::Result<()> {
    let listener = listener.tap_io(|connection| {
        // It fails only on a connection that has closed already.
        let _ = connection.set_nodelay(true);
    });
    let stop = stop.shared();
    let app = router(service, mode).into_make_service_with_connect_info::<SocketAddr>();
    tokio::select! {
        served = axum::serve(listener, app).with_graceful_shutdown(stop.clone()) => served,
        () = stop.then(|()| tokio::time::sleep(LAST_ORDERS)) => Ok(()),
    }
}

fn router(service: Service, mode: Mode) -> Router {
    let sessions = SessionManagerLayer::new(service.sessions())
        .with_name("policy_canvas")
        .with_same_site(SameSite::Strict)
        // The guard adds the flag, because only the request shows whether a proxy in front speaks HTTPS.
        .with_secure(false)
        .with_expiry(Expiry::OnInactivity(SIGN_IN));
    let router = Router::new()
        .merge(rest::routes())
        .merge(agents::routes())
        .merge(data_api::routes())
        .route("/fn/{*name}", post(functions::call))
        .route_layer(from_fn_with_state(service.clone(), guard::identify))
        .route_layer(sessions)
        .route_layer(from_fn(guard::secure_cookies))
        .route("/healthz", get(async || "ok\n"))
        .route("/assets/{fingerprint}/{name}", get(assets::file))
        .method_not_allowed_fallback(async || Problem::plain(StatusCode::METHOD_NOT_ALLOWED, "Use another method."))
        .fallback(assets::page)
        .with_state(service);
    let router = if mode == Mode::Demo { router.layer(from_fn(guard::loopback_only)) } else { router };
    router.layer(map_response(guard::harden))
}
