//! The routes by which OPA agents fetch the live set and report back, and how OPA words an error.

use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};
use service::Service;
use wire::{ApiError, Role};

use super::guard::text;
use super::problem::Problem;
use super::rest::Who;
use super::route::{Content, JSON, Route, TEXT};
use super::upload::{Limit, MIB, Upload};

/// With this type, a server promises that it holds a request until there is something new.
const HELD: &str = "application/vnd.openpolicyagent.bundles";
const GZIP: &str = "application/gzip";
const LONGEST_WAIT_SECONDS: u64 = 300;
/// gzip packs at most 1,032 to 1, so no upload of the size that our configuration sets can unpack to more.
const LOGS: Limit = Limit { of: "decision log", bytes: 96 * MIB, wrapping: 0 };
const STATUS: Limit = Limit { of: "status report", bytes: 8 * MIB, wrapping: 0 };

pub type Result<T> = std::result::Result<T, OpaError>;

#[derive(Serialize, JsonSchema)]
pub struct OpaError {
    #[serde(skip)]
    status: StatusCode,
    code: &'static str,
    message: String,
}

impl From<Problem> for OpaError {
    fn from(Problem { status, error }: Problem) -> Self {
        let code = match status {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => "unauthorized",
            StatusCode::NOT_FOUND => "resource_not_found",
            _ if status.is_client_error() => "invalid_parameter",
            _ => "internal_error",
        };
        Self { status, code, message: error.to_string() }
    }
}

impl From<ApiError> for OpaError {
    fn from(error: ApiError) -> Self {
        Problem::from(error).into()
    }
}

impl IntoResponse for OpaError {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}

/// A request can fail before it reaches its route: for want of room, or of the store that knows its token.
pub fn reword(route: &str, mut response: Response) -> Response {
    let is_opas = || ["/v1/data/", "/bundles/", "/logs", "/status"].iter().any(|start| route.starts_with(start));
    match response.extensions_mut().remove::<ApiError>().filter(|_| is_opas()) {
        Some(error) => OpaError::from(Problem { status: response.status(), error }).into_response(),
        None => response,
    }
}

/// Marks routes as those for agents that answer as OPA does.
pub fn as_opa(routes: impl IntoIterator<Item = Route>) -> Vec<Route> {
    routes.into_iter().map(|route| route.roles(&[Role::Agent]).fails_with(Content::of::<OpaError>(JSON))).collect()
}

pub fn routes() -> Vec<Route> {
    as_opa([
        Route::get("/bundles/live.tar.gz", get_bundle, "Fetch the live set as a signed bundle")
            .gives_file(GZIP, "The bundle, with an ETag")
            .or(304, "It still has the ETag in If-None-Match, after as many seconds as `Prefer: wait=N` allows"),
        Route::get("/bundles/key.pem", get_bundle_key, "Fetch the key that verifies the bundle")
            .gives_file(TEXT, "An ES256 public key"),
        Route::post("/status", report_status, "Take an agent's status report")
            .takes::<Map<String, Value>>()
            .or(200, "It is noted"),
        Route::post("/logs", upload_decisions, "Take an agent's decision log")
            .takes::<Vec<Map<String, Value>>>()
            .or(200, "Each decision is in the log, once"),
    ])
}

async fn get_bundle(service: State<Service>, caller: Who, headers: HeaderMap) -> Result<Response> {
    let has = |tag: &str| text(&headers, header::IF_NONE_MATCH).is_some_and(|tags| tags.contains(tag));
    let mut preferences = text(&headers, "prefer").unwrap_or_default().split([';', ',']);
    let wait = preferences.find_map(|preference| preference.trim().strip_prefix("wait=")?.parse::<u64>().ok());
    // OPA asks again at once, so even `wait=0` is held for a second.
    let patience = Duration::from_secs(wait.map_or(0, |seconds| seconds.clamp(1, LONGEST_WAIT_SECONDS)));
    let bundle = service.await_bundle(&caller, has, patience).await?;
    let media_type = if wait.is_some() { HELD } else { GZIP };
    let head = [(header::ETAG, format!("\"{}\"", bundle.tag)), (header::CONTENT_TYPE, media_type.into())];
    Ok(match has(&bundle.tag) {
        true => (StatusCode::NOT_MODIFIED, head).into_response(),
        false => (head, Bytes::from_owner(bundle.archive.clone())).into_response(),
    })
}

async fn get_bundle_key(service: State<Service>, caller: Who) -> Result<String> {
    Ok(service.bundle_key(&caller)?)
}

async fn report_status(service: State<Service>, caller: Who, upload: Upload) -> Result<()> {
    caller.require(Role::Agent)?;
    Ok(service.take_status(&caller, &upload.read(STATUS).await?).await?)
}

async fn upload_decisions(service: State<Service>, caller: Who, headers: HeaderMap, upload: Upload) -> Result<()> {
    caller.require(Role::Agent)?;
    Ok(service.take_logs(&caller, upload.unpack(&headers, LOGS).await?).await?)
}
