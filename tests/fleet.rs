//! Stock OPA agents that follow the server.

use std::io::{Read as _, Write as _};

use api::*;
use axum::Router;
use axum::routing::get;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use model::Document;
use reqwest::Method;
use serde_json::{Value, json};
use testing::{AWKWARD, draft_machine, rule, test};
use wire::{AgentStatus, DecisionId};

use crate::support::{Client, Database, Opa, Reply, TestApp, eventually, key, limit, limit_with, mock};

on_both_databases![
    an_agent_follows_a_publish_and_an_undo_and_its_decisions_are_logged,
    a_batch_is_taken_once_whatever_else_is_in_it,
    a_held_poll_ends_with_a_publish_on_another_node,
];

const BUNDLE: &str = "/bundles/live.tar.gz";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

async fn upload(client: &Client, body: Vec<u8>) -> Reply {
    client.send(client.request(Method::POST, "/logs").header("content-encoding", "gzip").body(body)).await
}

async fn poll(client: &Client, tag: &str, seconds: u32) -> Reply {
    let request = client.request(Method::GET, BUNDLE).header("if-none-match", tag);
    client.send(request.header("prefer", format!("modes=snapshot,delta;wait={seconds}"))).await
}

async fn an_agent_follows_a_publish_and_an_undo_and_its_decisions_are_logged(app: TestApp) {
    let opa = Opa::start(&app).await;
    opa.runs(&app, "0").await;
    assert_eq!(opa.ask(json!({"amount": 1})).await["result"]["fallback_reason"], "no_policy");
    app.publish(limit(100)).await;
    app.publish(limit(200)).await;
    opa.runs(&app, "2").await;
    let approval = opa.ask(json!({"amount": 150})).await;
    app.admin.ok(UndoPublish { key: key(), number: 2, reason: "Too high".into() }).await;
    opa.runs(&app, "3").await;
    assert_eq!(opa.outcome(json!({"amount": 150})).await, "REJECT");

    let path = format!("/api/v1/decisions/{}", approval["decision_id"].as_str().unwrap());
    eventually("the decision is in the log", async || app.reviewer.get(&path).await.status == 200).await;
    let logged = app.reviewer.get(&path).await.expect(200);
    let told = ["decision", "rule_id", "revision", "agent", "request"].map(|key| &logged[key]);
    assert_eq!(json!(told), json!(["APPROVE", "small", 2, "agent", {"amount": 150}]));
    opa.client.post("/v1/data/other", "{}").await.expect(200);
    opa.reported(&app, "it is skipped", |agent| (agent.skipped, agent.status) == (1, AgentStatus::Current)).await;
}

#[tokio::test]
async fn an_agent_that_restarts_while_the_server_is_away_still_decides() {
    let mut app = TestApp::start(Database::Sqlite).await;
    app.publish(limit(100)).await;
    let mut opa = Opa::start(&app).await;
    opa.runs(&app, "1").await;
    app.server.kill();
    opa.kill_and_restart().await;
    eventually("it has its bundle", async || opa.outcome(json!({"amount": 1})).await == "APPROVE").await;
    let running = opa.client.get("/v1/config").await.expect(200);
    assert!(running["result"]["decision_logs"]["reporting"]["buffer_size_limit_bytes"].as_u64() > Some(0));
}

#[tokio::test]
async fn a_query_for_a_part_of_a_decision_is_logged_as_the_whole() {
    let app = TestApp::start(Database::Sqlite).await;
    let fields =
        json!([{"path": "amount", "type": "number"}, {"path": "action.name", "type": "text", "if_missing": ""}]);
    app.publish(limit_with(100, json!({"otherwise": {"outcome": "PROMPT_USER", "outputs": {"queue": "leads"}}}))).await;
    let scope = test("action.name", "is", "pay");
    let limits = json!([{"approvals": 5, "seconds": 60}]);
    app.publish(limit_with(100, json!({"key": "pay", "fields": fields, "scope": scope, "limits": limits}))).await;
    let states = json!([{"id": "open", "actions": ["refund"]}, {"id": "done", "final": true}]);
    let machine = draft_machine(json!({"key": "case", "states": states, "transitions": ["open close done"]}));
    app.publish(Document::Machine(machine)).await;
    let opa = Opa::start(&app).await;
    opa.runs(&app, "3").await;
    let named = |name: &str| json!({"amount": 1, "action": {"name": name}});
    let mut asked = Vec::new();
    for input in [json!({"amount": 1}), json!({"amount": 500}), json!({}), named("pay"), named("refund")] {
        let whole = opa.ask(input.clone()).await["result"].take();
        for part in ["decision", "outputs", "outputs/queue", "rule_id", "message", "fields/0"] {
            let reply =
                opa.client.post(&format!("/v1/data/policy_canvas/decision/{part}"), json!({"input": input})).await;
            asked.push((reply.expect(200)["decision_id"].take(), whole.clone()));
        }
        asked.push((
            opa.client.post("/v1/data", json!({"input": input})).await.expect(200)["decision_id"].take(),
            whole,
        ));
    }
    for (id, whole) in asked {
        let path = format!("/api/v1/decisions/{}", id.as_str().unwrap());
        eventually(&format!("{whole} is in the log"), async || app.reviewer.get(&path).await.status == 200).await;
        let logged = app.reviewer.get(&path).await.expect(200);
        for key in ["decision", "policy_id", "rule_id", "fallback_reason", "outputs", "fields"] {
            assert_eq!(logged[key], whole[key], "{key} of {whole}");
        }
    }
}

#[tokio::test]
async fn a_request_is_not_replayed_without_a_value_that_rules_read() {
    let app = TestApp::start(Database::Sqlite).await;
    app.publish(limit(100)).await;
    let change =
        app.propose(limit_with(0, json!({"fields": [{"path": "amount", "type": "number", "if_missing": 0}]}))).await;
    let entries = [
        ("whole", json!({"amount": 50}), "erased", json!([])),
        ("unread", json!({"amount": 50}), "erased", json!(["/input/password", "/result/outputs"])),
        ("erased", json!({}), "erased", json!(["/input/amount"])),
        ("masked", json!({"amount": 1}), "masked", json!(["/input/amount"])),
        ("all", json!(null), "erased", json!(["/input"])),
        ("no-object", json!([1]), "erased", json!([])),
    ];
    let batch = entries.clone().map(|(id, input, how, pointers)| {
        json!({
            "decision_id": id, "timestamp": jiff::Timestamp::now(), "path": "policy_canvas/decision", how: pointers,
            "bundles": {"policy-canvas": {"revision": "1"}}, "input": input,
            "result": {"decision": "APPROVE", "policy_id": "limit", "rule_id": "small", "outputs": {}},
        })
    });
    assert_eq!(app.agent.post("/logs", json!(batch)).await.status, 200);
    let shadow = app.reviewer.ok(GetShadow { id: change }).await;
    assert_eq!((shadow.evaluated, shadow.disagreements.count), (2, 2));
    let backtest = loop {
        let backtest = app.reviewer.ok(RunBacktest { id: change, days: 1, run: 0 }).await;
        if backtest.finished {
            break backtest;
        }
    };
    assert_eq!((backtest.replayed, backtest.incomplete), (2, 4));
    for (place, (id, ..)) in entries.into_iter().enumerate() {
        let explained = app.reviewer.ok(ExplainDecision { id: DecisionId(id.into()), action: 0 }).await;
        assert_eq!(explained.is_some(), place < 2, "{id}");
    }
    assert_eq!(app.reviewer.ok(GetDecision { id: DecisionId("masked".into()) }).await.withheld, ["amount"]);
}

/// The bundle with each file as `change` leaves it, or without it.
fn repacked(bundle: &[u8], change: fn(&str, String) -> Option<String>) -> Vec<u8> {
    let mut packer = tar::Builder::new(Vec::new());
    for entry in tar::Archive::new(GzDecoder::new(bundle)).entries().unwrap() {
        let mut entry = entry.unwrap();
        let mut text = String::new();
        entry.read_to_string(&mut text).unwrap();
        let path = entry.path().unwrap().display().to_string();
        let mut header = entry.header().clone();
        if let Some(text) = change(&path, text) {
            header.set_size(text.len() as u64);
            packer.append_data(&mut header, path, text.as_bytes()).unwrap();
        }
    }
    gzip(&packer.into_inner().unwrap())
}

#[tokio::test]
async fn an_agent_refuses_a_bundle_that_is_tampered_with_unsigned_or_anothers() {
    let (app, stranger) = tokio::join!(TestApp::start(Database::Sqlite), TestApp::start(Database::Sqlite));
    app.publish(limit(100)).await;
    let bundle = app.agent.get(BUNDLE).await.body;
    let raised =
        |path: &str, text: String| Some(if path.contains("limit") { text.replace("100", "900") } else { text });
    for (name, served, error) in [
        ("untouched", repacked(&bundle, |_, text| Some(text)), None),
        ("tampered", repacked(&bundle, raised), Some("digest mismatch")),
        ("unsigned", repacked(&bundle, |path, text| (path != ".signatures.json").then_some(text)), Some("missing")),
        ("foreign", stranger.agent.get(BUNDLE).await.body, Some("signature")),
    ] {
        let url = mock(|_| Router::new().route(BUNDLE, get(async move || served))).await;
        let settings = [format!("services.between.url={url}"), "bundles.policy-canvas.service=between".into()];
        let opa = Opa::start_with(&app, name, &settings).await;
        opa.reported(&app, name, |agent| match error {
            Some(words) => agent.status == AgentStatus::Failing && agent.report.errors[0].contains(words),
            None => agent.status == AgentStatus::Current,
        })
        .await;
        assert_eq!(opa.ask(json!({"amount": 1})).await.get("result").is_none(), error.is_some(), "{name}");
    }
}

/// Approves the names on a long list, which goes into a JSON file of the bundle, and small amounts.
fn listing(names: &[&str], most: u32) -> Document {
    let names: Vec<_> = names.iter().map(ToString::to_string).chain((0..200).map(|it| it.to_string())).collect();
    let fields = json!([{"path": "amount", "type": "number"}, {"path": "name", "type": "text"}]);
    let when = json!({"all": [test("name", "one_of", names), test("amount", "at_most", most)]});
    limit_with(most, json!({"fields": fields, "rules": [rule("listed", when, "APPROVE")]}))
}

#[tokio::test]
async fn awkward_text_and_long_keys_keep_the_signature_whole() {
    let app = TestApp::start(Database::Sqlite).await;
    let names = [&AWKWARD[..], &["<a&b>\u{2028}\u{2029}\u{8}\u{c}\u{7f}\u{1}", "中文😀"]].concat();
    app.publish(listing(&names, 100)).await;
    let amounts = Vec::from_iter((0..200).map(|step| f64::from(step) * 1.25e-7 + 1e9));
    let rules = [rule("odd", test("amount", "one_of", amounts), "REJECT")];
    app.publish(limit_with(0, json!({"key": "long/".repeat(60) + "key", "rules": rules, "otherwise": null}))).await;
    let opa = Opa::start(&app).await;
    opa.runs(&app, "2").await;
    for name in names {
        assert_eq!(opa.outcome(json!({"name": name, "amount": 1})).await, "APPROVE");
    }
}

#[tokio::test]
async fn while_a_canary_runs_an_agent_is_no_looser_than_either_set() {
    let app = TestApp::start(Database::Sqlite).await;
    app.publish(listing(&["both", "live"], 100)).await;
    let id = app.approved(listing(&["both", "canary"], 100)).await;
    let opa = Opa::start(&app).await;
    let approved = async |revision: &str| {
        opa.runs(&app, revision).await;
        let mut approved = Vec::new();
        for name in ["both", "live", "canary"] {
            approved.extend((opa.outcome(json!({"name": name, "amount": 1})).await == "APPROVE").then_some(name));
        }
        approved
    };
    app.admin.start_canary(id, 10, "name").await.unwrap();
    assert_eq!(approved("1+canary.1").await, ["both"]);
    app.admin.stop_canary().await;
    assert_eq!(approved("1").await, ["both", "live"]);
    app.admin.start_canary(id, 10, "name").await.unwrap();
    assert_eq!(approved("1+canary.2").await, ["both"]);
    app.admin.publish(id).await.unwrap();
    assert_eq!(approved("2").await, ["both", "canary"]);
}

#[tokio::test]
async fn what_needs_the_server_is_not_approved_by_an_agent_and_the_review_says_so() {
    let app = TestApp::start(Database::Sqlite).await;
    let on = |action: &str, outcome: &str, limits: Value| {
        let fields = json!([{"path": "action.name", "type": "text"}]);
        let scope = test("action.name", "is", action);
        let policy = json!({"key": action, "fields": fields, "scope": scope, "rules": [], "limits": limits});
        let mut policy = testing::document(policy);
        policy["otherwise"] = json!({"outcome": outcome});
        Document::try_from(policy).unwrap()
    };
    let states = json!([{"id": "open", "actions": ["look", "refund"]}, {"id": "done", "final": true}]);
    let machine =
        json!({"key": "case", "open_actions": ["look"], "states": states, "transitions": ["open close done"]});
    let machine = draft_machine(machine);
    let unseen = app.review(app.propose(on("wait", "PROMPT_USER", json!([]))).await).await;
    assert!(!unseen.has_fleet && unseen.fleet.is_empty());
    assert_eq!(app.agent.get(BUNDLE).await.status, 200);
    for (document, told) in [
        (on("look", "APPROVE", json!([])), ""),
        (on("refund", "APPROVE", json!([])), ""),
        (on("pay", "APPROVE", json!([{"approvals": 5, "seconds": 60}])), "cannot count at most 5 approvals"),
        (on("ask", "PROMPT_USER", json!([])), "cannot ask a person"),
        (Document::Machine(machine), "always rejects refund."),
    ] {
        let id = app.approved(document).await;
        let said = String::from_iter(app.review(id).await.fleet.iter().map(ToString::to_string));
        assert!(said.contains(told) && said.is_empty() == told.is_empty(), "{said}");
        app.admin.publish(id).await.unwrap();
    }
    assert_eq!(app.admin.ok(GetFleet {}).await.differences.len(), 3);

    let opa = Opa::start(&app).await;
    opa.runs(&app, "5").await;
    for (action, outcome, reason) in [
        ("look", "APPROVE", "no_rule_matched"),
        ("pay", "REJECT", "rate_limited"),
        ("refund", "REJECT", "state_not_allowed"),
        ("ask", "PROMPT_USER", "no_rule_matched"),
    ] {
        let answer = opa.ask(json!({"action": {"name": action}, "state": "open", "instance": {"state": "open"}})).await;
        assert_eq!([&answer["result"]["decision"], &answer["result"]["fallback_reason"]], [outcome, reason]);
    }
    let forged = json!({"input": {"state": "open", "event": "close", "human": true}});
    assert_eq!(opa.client.post("/v1/data/policy_canvas/machines", forged).await.expect(200).get("result"), None);
}

async fn a_batch_is_taken_once_whatever_else_is_in_it(app: TestApp) {
    let entry = |id: &str, replaced: Value| {
        let mut entry = json!({
            "decision_id": id, "labels": {"id": "opa-1"}, "timestamp": jiff::Timestamp::now(),
            "path": "policy_canvas/decision", "bundles": {"any name": {"revision": "4+canary.1"}}, "input": {"n": 1},
            "result": {"decision": "APPROVE", "policy_id": "limit", "outputs": {}},
        });
        entry.as_object_mut().unwrap().extend(replaced.as_object().unwrap().clone());
        entry.to_string()
    };
    let deep = format!("{}1{}", r#"{"a":"#.repeat(500), "}".repeat(500));
    let kept = [
        entry("plain", json!({})),
        entry("plain", json!({"input": {"n": 2}})),
        entry("deep", json!({"input": "DEEP"})).replace(r#""DEEP""#, &deep),
        entry("no-input", json!({"input": null})),
        entry("outcome", json!({"path": "policy_canvas/decision/decision", "result": "REJECT"})),
    ];
    let odd = [
        entry("other", json!({"path": "other/allow", "result": true})),
        entry("failed", json!({"result": null})),
        entry("timeless", json!({"timestamp": "yesterday"})),
        entry("ancient", json!({"timestamp": "-000001-01-01T00:00:00Z"})),
        entry(&"x".repeat(5000), json!({})),
        "7".into(),
    ];
    let batch = gzip(format!("[{},{}]", odd.join(","), kept.join(",")).as_bytes());
    assert_eq!(upload(&app.agent, batch.clone()).await.status, 200);
    assert_eq!(app.admin.ok(GetFleet {}).await.agents[0].skipped, odd.len());
    assert_eq!(upload(&app.agent, batch).await.status, 200);
    let count = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM decisions");
    assert_eq!(count.fetch_one(&mut app.connect().await).await.unwrap(), 4);
    let plain = app.reviewer.ok(GetDecision { id: DecisionId("plain".into()) }).await;
    assert_eq!((plain.revision.0, json!(plain.request)), (4, json!({"n": 1})));
}

#[tokio::test]
async fn an_upload_that_is_no_log_or_unpacks_past_the_limit_is_refused() {
    let app = TestApp::start(Database::Sqlite).await;
    let bomb = gzip(&vec![b' '; 1 << 20]).repeat(200);
    for (body, status) in [(bomb, 413), (b"[]".to_vec(), 400), (gzip(b"{}"), 400)] {
        let reply = upload(&app.agent, body).await;
        assert_eq!((reply.status, &reply.parse::<Value>()["code"]), (status, &json!("invalid_parameter")));
    }
    assert_eq!(app.agent.post("/logs", "[]").await.status, 200);
    assert_eq!(app.agent.post("/status", "[]").await.status, 400);
}

async fn a_held_poll_ends_with_a_publish_on_another_node(app: TestApp) {
    let id = app.approved(limit(100)).await;
    let mut other = app.another_server();
    let agent = Client::program(&other.url, app.agent.token.as_ref().unwrap());
    let first = app.agent.get(BUNDLE).await;
    assert_eq!(first.header("content-type"), "application/gzip", "OPA would take the other type for a promise");
    assert_eq!(poll(&agent, first.header("etag"), 0).await.status, 304, "nodes agree on the tag");

    let (next, published) = tokio::join!(poll(&agent, first.header("etag"), 300), app.admin.publish(id));
    published.unwrap();
    assert_eq!((next.status, next.header("content-type")), (200, "application/vnd.openpolicyagent.bundles"));
    app.publish(limit(200)).await;
    let newest = app.agent.get(BUNDLE).await;
    assert_eq!(poll(&agent, newest.header("etag"), 0).await.status, 304, "a node that lags sends nobody back");
    assert!(other.terminate());

    let status = json!({"labels": {"id": "a"}, "bundles": {"policy-canvas": {"active_revision": "1"}},
        "metrics": {"prometheus": {"counter_decision_logs_encoding_failure": 2, "counter_other": 1}}});
    assert_eq!(app.agent.post("/status", status).await.status, 200);
    let shown = app.admin.ok(GetFleet {}).await.agents.remove(0);
    assert_eq!((shown.status, shown.report.dropped), (AgentStatus::Behind, 2));
    let last = json!({"labels": {"id": "a"}, "bundles": {"b": {"message": "request failed: context canceled"}}});
    app.agent.post("/status", last).await;
    assert_eq!(app.admin.ok(GetFleet {}).await.agents[0].status, AgentStatus::Silent);
}

#[tokio::test]
async fn the_data_api_answers_each_kind_of_query_as_an_agent_does() {
    let app = TestApp::start(Database::Sqlite).await;
    app.publish(limit(100)).await;
    let opa = Opa::start(&app).await;
    opa.runs(&app, "1").await;
    let query = br#"{"input": {"amount": 5}}"#;
    for (method, path, body, part) in [
        (Method::POST, "policy_canvas/decision?pretty=true&metrics=true&explain=off", query.to_vec(), "/rule_id"),
        (Method::POST, "policy_canvas/decision", gzip(query), "/rule_id"),
        (Method::POST, "policy_canvas/decision", Vec::new(), ""),
        (Method::POST, "policy_canvas/decision", br#"{"amount": 5}"#.to_vec(), ""),
        (Method::POST, "policy_canvas", query.to_vec(), "/decision/decision"),
        (Method::POST, "policy_canvas/decision/decision", query.to_vec(), ""),
        (Method::POST, "policy_canvas/decision/fields/0", br#"{"input": {}}"#.to_vec(), ""),
        (Method::POST, "policy_canvas/decision/outputs/none", query.to_vec(), ""),
        (Method::POST, "somebody/else", query.to_vec(), ""),
        (Method::POST, "policy_canvas/decision", b"{".to_vec(), ""),
        (Method::GET, "policy_canvas/decision?input=%7B%22amount%22:5%7D", Vec::new(), "/rule_id"),
        (Method::GET, "policy_canvas/decision/decision?input=%7B", Vec::new(), ""),
    ] {
        let ask = async |client: &Client| {
            let mut request = client.request(method.clone(), &format!("/v1/data/{path}")).body(body.clone());
            if body.starts_with(&[0x1f, 0x8b]) {
                request = request.header("content-encoding", "gzip");
            }
            let reply = client.send(request).await;
            let answer: Value = reply.parse();
            (reply.status, answer.pointer(&format!("/result{part}")).cloned(), answer.get("code").cloned())
        };
        assert_eq!(ask(&app.agent).await, ask(&opa.client).await, "{method} {path}");
    }
    let for_instance = app.agent.post("/v1/data/policy_canvas/decision?instance=none", r#"{"input": {}}"#).await;
    assert_eq!(for_instance.status, 404, "an instance that is named is never passed over");
}
