//! `/decide` in the form of OPA's Data API, so that clients written for OPA work unchanged.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use service::Service;
use wire::{DecideOptions, Decided, Role};

use super::problem::{Problem, Result};
use super::rest::{Who, object};
use super::route::Route;
use super::upload::{Limit, Upload};

pub fn routes() -> Vec<Route> {
    vec![Route::post("/v1/data/policy_canvas/decision", answer, "Decide a request").roles(&[Role::Agent])]
}

async fn answer(service: State<Service>, caller: Who, upload: Upload) -> Response {
    match decide(&service, &caller, upload).await {
        Ok(decided) => Json(json!({"decision_id": decided.decision_id, "result": decided})).into_response(),
        Err(Problem { status, error }) => {
            let code = match status {
                StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => "unauthorized",
                _ if status.is_client_error() => "invalid_parameter",
                _ => "internal_error",
            };
            (status, Json(json!({"code": code, "message": error.to_string()}))).into_response()
        }
    }
}

async fn decide(service: &Service, caller: &Who, upload: Upload) -> Result<Decided> {
    #[derive(Deserialize)]
    struct Query<'a> {
        #[serde(borrow)]
        input: Option<&'a RawValue>,
    }
    caller.require(Role::Agent)?;
    let body = upload.read(Limit::REQUEST).await?;
    // OPA answers a query that has no input, too.
    let input = if body.is_empty() { None } else { object::<Query>(&body)?.input };
    let request = input.map_or("{}", RawValue::get).as_bytes().to_vec();
    Ok(service.decide(caller, request, DecideOptions::default()).await?)
}
