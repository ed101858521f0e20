//! Bad input and limits, and what every response carries.

use api::*;
use model::limits::{DOCUMENT_BYTES, REQUEST_BYTES};
use reqwest::Method;
use serde_json::{Value, json};
use testing::{rule, test};
use wire::Attempt;

use crate::support::{Reply, TestApp, limit, limit_with};

on_both_databases![
    bad_requests_are_refused_with_the_cause,
    bad_proposals_are_refused_and_leave_nothing_behind,
    a_document_may_be_as_large_as_the_limit,
    unknown_routes_are_problems,
];

#[track_caller]
fn assert_problem(reply: &Reply, status: u16, words: &str) {
    let problem = reply.expect(status);
    assert!(problem["status"] == status && problem["detail"].as_str().unwrap().contains(words), "{problem}");
}

/// What `build` makes of so much filler that its JSON is exactly `bytes` long.
fn of_size<T: serde::Serialize>(bytes: usize, build: impl Fn(&str) -> T) -> T {
    build(&"x".repeat(bytes - serde_json::to_vec(&build("")).unwrap().len()))
}

async fn bad_requests_are_refused_with_the_cause(app: TestApp) {
    let request = |bytes| of_size(bytes, |note| json!({"note": note})).to_string();
    let nested = |levels| format!("{}1{}", r#"{"a":"#.repeat(levels), "}".repeat(levels));
    let candidates = |count| json!({"action_candidates": vec![json!({}); count]}).to_string();
    for body in [request(REQUEST_BYTES), nested(30), candidates(100), "\u{feff}{}\r\n".into()] {
        let id = app.agent.post("/decide", body).await.expect(200)["decision_id"].clone();
        app.operator.get(&format!("/api/v1/decisions/{}", id.as_str().unwrap())).await.expect(200);
    }
    for (body, status, words) in [
        (String::new(), 400, "JSON"),
        ("[1]".into(), 400, "object"),
        (r#"{"amount": 999, "amount": 1}"#.into(), 400, "repeated"),
        (nested(31), 400, "30 levels"),
        (candidates(101), 400, "100"),
        (request(REQUEST_BYTES + 1), 413, "1 MiB"),
        (" ".repeat(20 * REQUEST_BYTES), 413, "1 MiB"),
    ] {
        assert_problem(&app.agent.post("/decide", body).await, status, words);
    }
    assert_eq!(app.operator.ok(ListDecisions { filter: Default::default(), before: None }).await.items.len(), 4);
}

async fn bad_proposals_are_refused_and_leave_nothing_behind(app: TestApp) {
    let proposal = |document: Value| json!({"document": document, "summary": "A change"}).to_string();
    let nested = (0..17).fold(test("amount", "is", 1), |inner, _| json!({"not": inner}));
    let with = |replaced| proposal(json!(limit_with(1, replaced)));
    for (body, status, words) in [
        (json!([limit(1), "A change"]).to_string(), 400, "object"),
        (json!({"summary": "A change"}).to_string(), 400, "document"),
        (proposal(json!(limit(1))).replace(r#""key":"#, r#""key":"twice","key":"#), 400, "repeated"),
        (json!({"document": limit(1)}).to_string(), 422, "summary"),
        (proposal(testing::document(json!({"rulez": []}))), 422, "rulez"),
        (with(json!({"scope": nested})), 413, "16 levels"),
        (with(json!({"rules": vec![rule("r", json!({"all": []}), "REJECT"); 20_001]})), 413, "20,000 rules"),
        (with(json!({"fields": []})), 422, "rule \"small\""),
        (with(json!({"tests": [{"name": "none", "input": {}, "expect": "APPROVE"}]})), 422, "checks"),
    ] {
        assert_problem(&app.author.post("/api/v1/changes", body).await, status, words);
    }
    assert_eq!(app.author.ok(ListDocuments {}).await, []);
    assert_problem(&app.author.post("/fn/drafts/get", r#"{"id": "one"}"#).await, 400, "expected i64");
}

async fn a_document_may_be_as_large_as_the_limit(app: TestApp) {
    let document = |most, bytes| of_size(bytes, |filler| limit_with(most, json!({"description": filler})));
    let id = app.propose(document(1, DOCUMENT_BYTES)).await;
    let save = |document| SaveDraft { id, document, counter: 0, attempt: Attempt { editor: 1, number: 1 } };
    app.author.ok(save(document(2, DOCUMENT_BYTES))).await;

    let proposal = json!({"document": document(1, DOCUMENT_BYTES + 1), "summary": "A change"}).to_string();
    assert_problem(&app.author.post("/api/v1/changes", &proposal).await, 413, "32 MiB");
    assert_problem(&app.author.post("/fn/drafts/save", " ".repeat(2 * DOCUMENT_BYTES)).await, 413, "32 MiB");
    assert_problem(&app.browser().post("/fn/drafts/save", &proposal).await, 401, "not signed in");
}

async fn unknown_routes_are_problems(app: TestApp) {
    for path in ["/api", "/api/v1/nothing", "/api/v1/changes/x", "/api/v1/decisions/%ff%00", "/assets/0/app.js"] {
        assert_problem(&app.admin.get(path).await, 404, "no such route");
    }
    assert_problem(&app.admin.post("/fn/nothing", "{}").await, 404, "no such route");
    assert_problem(&app.admin.post("/policies", "{}").await, 404, "no such route");
    assert_problem(&app.agent.send(app.agent.request(Method::PUT, "/decide")).await, 405, "method");

    let health = app.browser().get("/healthz").await;
    assert_eq!((health.status, health.header("x-content-type-options")), (200, "nosniff"));
    assert!(health.header("content-security-policy").starts_with("default-src 'none'"));
    assert_eq!(app.admin.post("/fn/accounts/list", "{}").await.header("cache-control"), "no-store");
}
