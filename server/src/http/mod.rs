//! The HTTP server. It only translates: the service decides who may do what.

mod admission;
mod agents;
mod assets;
mod connections;
mod data_api;
mod export;
mod functions;
mod guard;
mod monitoring;
mod opa;
mod openapi;
mod problem;
mod rest;
mod route;
mod upload;

use std::time::Duration;

use axum::Router;
use axum::http::StatusCode;
use axum::middleware::{from_fn, from_fn_with_state, map_response};
use axum::routing::{get, post};
use service::{Mode, Service};
use tokio::net::TcpListener;
use tower_sessions::cookie::{SameSite, time};
use tower_sessions::{Expiry, SessionManagerLayer};

pub use admission::Limits;
use problem::Problem;
use route::Route;

/// How long a sign-in lasts.
const SIGN_IN: time::Duration = time::Duration::hours(12);
const MONITORS: Limits = Limits { connections: 64, patience: Duration::from_secs(90) };

/// Serves until `stop` comes.
pub async fn serve(
    listener: TcpListener,
    service: Service,
    mode: Mode,
    limits: Limits,
    stop: impl Future<Output = ()>,
) {
    let stop = async {
        stop.await;
        tracing::info!("stopping");
        service.begin_stopping();
    };
    connections::serve(listener, router(service.clone(), mode, limits), limits, stop).await;
}

/// Serves until the program ends.
pub async fn serve_monitors(listener: TcpListener, service: Service) {
    let router = monitoring::open_routes().with_state(service);
    connections::serve(listener, router, MONITORS, std::future::pending()).await;
}

/// The routes for programs, under their headings in the OpenAPI document. The health checks stand apart.
fn api() -> Vec<(&'static str, Vec<Route>)> {
    vec![
        ("Deciding", rest::deciding()),
        ("The decision log", export::routes()),
        ("Guarding an agent", agents::routes()),
        ("State machines", rest::instances()),
        ("Changing documents", rest::changes()),
        ("OPA's Data API", data_api::routes()),
        ("An OPA fleet", opa::routes()),
        ("Monitoring", monitoring::routes()),
        ("This document", openapi::routes()),
    ]
}

fn router(service: Service, mode: Mode, limits: Limits) -> Router {
    let sessions = SessionManagerLayer::new(service.sessions())
        .with_name("policy_canvas")
        .with_same_site(SameSite::Strict)
        // The guard adds the flag, because only the request shows whether a proxy in front speaks HTTPS.
        .with_secure(false)
        .with_expiry(Expiry::OnInactivity(SIGN_IN));
    let doors = guard::Doors { service: service.clone(), sessions: sessions.into() };
    let (open, guarded) = api().into_iter().flat_map(|(_, routes)| routes).partition(|route| route.roles.is_empty());
    let router = route::serve(guarded)
        .route("/fn/{*name}", post(functions::call))
        .route_layer(from_fn_with_state(doors, guard::identify))
        .merge(route::serve(open))
        .route("/api/docs", get(assets::reference))
        .route("/assets/{fingerprint}/{name}", get(assets::file))
        .fallback(assets::page)
        .layer(from_fn_with_state(admission::Rooms::new(limits), admission::admit))
        .merge(route::serve(monitoring::health()))
        .method_not_allowed_fallback(async || Problem::plain(StatusCode::METHOD_NOT_ALLOWED, "Use another method."))
        .with_state(service);
    let router = if mode == Mode::Demo { router.layer(from_fn(guard::loopback_only)) } else { router };
    router.layer(map_response(guard::harden))
}
