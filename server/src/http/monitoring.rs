//! The routes for load balancers and Prometheus.

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use service::Service;
use wire::Role;

use super::problem::{Problem, Result};
use super::rest::Who;

/// Anybody may ask these, and they are answered however busy the server is.
pub fn health() -> Router<Service> {
    Router::new().route("/healthz", get(async || "ok\n")).route("/readyz", get(ready))
}

/// For any account.
pub fn routes() -> Router<Service> {
    Router::new().route("/metrics", get(metrics_for))
}

/// For a listener of its own. It asks for no token, so it also answers while the store is away.
pub fn open_routes() -> Router<Service> {
    health().route("/metrics", get(metrics))
}

async fn ready(service: State<Service>) -> Result<&'static str> {
    service.readiness().map(|()| "ok\n").map_err(|reason| Problem::plain(StatusCode::SERVICE_UNAVAILABLE, reason))
}

async fn metrics_for(service: State<Service>, caller: Who) -> Result<impl IntoResponse> {
    caller.require_any(&Role::ALL)?;
    metrics(service).await
}

async fn metrics(service: State<Service>) -> Result<impl IntoResponse> {
    Ok(([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], service.metrics()?))
}
