//! The routes by which an agent learns its tools, waits for a person, and carries an action out once.

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use service::Service;
use wire::{ApiError, Execution, ExecutionStatus, Prompt, Role};

use super::problem::Result;
use super::rest::{Id, Who, object, parse};
use super::upload::{Limit, Upload};

type Options<T> = std::result::Result<Query<T>, QueryRejection>;

/// A token holds its action, which can grow as it is written out again and encoded.
const TOKEN: Limit = Limit { of: "token", bytes: 8 * model::limits::REQUEST_BYTES, wrapping: 0 };

pub fn routes() -> Router<Service> {
    Router::new()
        .route("/api/v1/tools", get(tools))
        .route("/api/v1/prompts/{id}", get(prompt))
        .route("/api/v1/executions", post(redeem))
        .route("/api/v1/executions/{id}/result", post(report))
        .route("/.well-known/jwks.json", get(jwks))
}

#[derive(Deserialize)]
struct ForRole {
    role: Option<String>,
}

async fn tools(service: State<Service>, caller: Who, options: Options<ForRole>) -> Result<Json<Vec<Value>>> {
    Ok(Json(service.list_tools(&caller, options.map_err(ApiError::malformed)?.0.role)?))
}

#[derive(Deserialize)]
struct Patience {
    #[serde(default)]
    wait: u32,
}

async fn prompt(service: State<Service>, caller: Who, id: Id, options: Options<Patience>) -> Result<Json<Prompt>> {
    Ok(Json(service.poll_prompt(&caller, parse(id)?, options.map_err(ApiError::malformed)?.wait).await?))
}

async fn redeem(service: State<Service>, caller: Who, upload: Upload) -> Result<impl IntoResponse> {
    #[derive(Deserialize)]
    struct Redemption {
        token: String,
    }
    caller.require(Role::Agent)?;
    let Redemption { token } = object(&upload.read(TOKEN).await?)?;
    let (id, action) = service.redeem(&caller, &token).await?;
    Ok((StatusCode::CREATED, Json(json!({"decision_id": id, "action": action, "status": ExecutionStatus::Pending}))))
}

async fn report(service: State<Service>, caller: Who, id: Id, upload: Upload) -> Result<Json<Execution>> {
    caller.require(Role::Agent)?;
    Ok(Json(service.report_execution(&caller, parse(id)?, object(&upload.read(Limit::REQUEST).await?)?).await?))
}

async fn jwks(service: State<Service>) -> Result<Json<Value>> {
    Ok(Json(service.jwks().await?))
}
