//! The routes for programs. One that has a body checks the role before it reads, and the service checks it again.

use std::str::FromStr;

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use model::machine::Step;
use model::{Document, DocumentError, Key, Kind};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use service::{Caller, Service};
use wire::{ApiError, ChangeId, DecideOptions, Decided, FollowUp, InstanceInfo, LoggedDecision, Review, Role};

use super::problem::{Problem, Result, no_route};
use super::upload::{Limit, Upload};

pub type Who = Extension<Caller>;
pub type Id = std::result::Result<Path<String>, PathRejection>;

pub fn routes() -> Router<Service> {
    Router::new()
        .route("/decide", post(decide))
        .route("/api/v1/decisions/{id}", get(decision))
        .route("/api/v1/changes", post(propose))
        .route("/api/v1/changes/{id}", get(review))
        .route("/api/v1/changes/{id}/approve", post(approve))
        .route("/api/v1/changes/{id}/publish", post(publish))
        .route("/api/v1/instances", post(start_instance))
        .route("/api/v1/instances/{id}", get(instance))
        .route("/api/v1/instances/{id}/events", post(send_event))
}

async fn decide(
    service: State<Service>,
    caller: Who,
    options: std::result::Result<Query<DecideOptions>, QueryRejection>,
    upload: Upload,
) -> Result<Json<Decided>> {
    caller.require(Role::Agent)?;
    let Query(options) = options.map_err(ApiError::malformed)?;
    Ok(Json(service.decide(&caller, upload.read(Limit::REQUEST).await?, options).await?))
}

async fn decision(service: State<Service>, caller: Who, id: Id) -> Result<impl IntoResponse> {
    #[derive(Serialize)]
    struct Record {
        #[serde(flatten)]
        logged: LoggedDecision,
        #[serde(flatten)]
        follow_up: FollowUp,
    }
    let logged = service.get_decision(&caller, parse(id)?).await?;
    Ok(Json(Record { follow_up: service.get_follow_up(&caller, logged.decision_id.clone()).await?, logged }))
}

async fn propose(service: State<Service>, caller: Who, upload: Upload) -> Result<impl IntoResponse> {
    caller.require(Role::Author)?;
    let body = upload.read(Limit::DOCUMENT).await?;
    let (document, summary) = tokio::task::block_in_place(|| read_proposal(&body))?;
    drop(body);
    let sent = service.propose(&caller, document, &summary).await?;
    Ok((StatusCode::CREATED, [(header::LOCATION, format!("/api/v1/changes/{}", sent.id))], Json(sent)))
}

fn read_proposal(body: &[u8]) -> wire::Result<(Document, String)> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Proposal<'a> {
        #[serde(borrow)]
        document: &'a RawValue,
        #[serde(default)]
        summary: String,
    }
    let Proposal { document, summary } = object(body)?;
    let document = Document::from_json(document.get().as_bytes()).map_err(|error| match error {
        DocumentError::TooLarge => ApiError::TooLarge { message: error.to_string() },
        DocumentError::Json(_) => ApiError::malformed(format_args!("the document is {error}")),
        DocumentError::Shape { .. } => ApiError::invalid(error.to_string()),
    })?;
    Ok((document, summary))
}

async fn review(service: State<Service>, caller: Who, id: Id) -> Result<Json<Review>> {
    Ok(Json(service.get_review(&caller, parse(id)?).await?))
}

async fn approve(service: State<Service>, caller: Who, id: Id, upload: Upload) -> Result<Json<Value>> {
    // A misspelt `digest` must not approve whatever the change is now.
    #[derive(Default, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Approval {
        digest: Option<String>,
    }
    caller.require(Role::Reviewer)?;
    let (id, body): (ChangeId, _) = (parse(id)?, upload.read(Limit::REQUEST).await?);
    let Approval { digest } = if body.is_empty() { Approval::default() } else { object(&body)? };
    service.approve(&caller, id, digest.as_deref()).await?;
    Ok(Json(json!({"id": id})))
}

async fn publish(service: State<Service>, caller: Who, id: Id) -> Result<Json<Value>> {
    let version = service.publish_change(&caller, parse(id)?).await.map_err(|error| match error {
        // It passed the checks when it was sent, so it is the live set that is in the way.
        ApiError::Blocked { .. } => Problem::from(error).with_status(StatusCode::CONFLICT),
        _ => error.into(),
    })?;
    let mut answer = json!({"revision": version.revision, "key": version.key, "version": version.number});
    if version.kind == Kind::Machine {
        let census = service.count_instances(&caller, version.key).await;
        // It is live by now, so a failure to count must not read as a failure to publish.
        answer["instances_on_older_versions"] = census.ok().map(|census| census.on_older_versions).into();
    }
    Ok(Json(answer))
}

async fn start_instance(service: State<Service>, caller: Who, upload: Upload) -> Result<impl IntoResponse> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Start {
        machine: Key,
    }
    caller.require(Role::Agent)?;
    let Start { machine } = object(&upload.read(Limit::REQUEST).await?)?;
    let started = service.start_instance(&caller, machine).await?;
    Ok((StatusCode::CREATED, [(header::LOCATION, format!("/api/v1/instances/{}", started.id))], Json(started)))
}

async fn instance(service: State<Service>, caller: Who, id: Id) -> Result<Json<InstanceInfo>> {
    Ok(Json(service.describe_instance(&caller, &parse(id)?).await?))
}

async fn send_event(service: State<Service>, caller: Who, id: Id, upload: Upload) -> Result<Json<Step>> {
    caller.require(Role::Agent)?;
    Ok(Json(service.send_event(&caller, parse(id)?, &upload.read(Limit::REQUEST).await?).await?))
}

pub fn parse<T: FromStr>(id: Id) -> Result<T> {
    id.ok().and_then(|id| id.parse().ok()).ok_or_else(no_route)
}

/// serde would also fill a record from an array.
pub fn object<'a, T: Deserialize<'a>>(body: &'a [u8]) -> wire::Result<T> {
    if !body.trim_ascii_start().starts_with(b"{") {
        return Err(ApiError::malformed("the body is not a JSON object"));
    }
    serde_json::from_slice(body).map_err(|cause| ApiError::malformed(format_args!("the body is not usable: {cause}")))
}
