//! Numbers keep the digits that were sent, wherever they go.

use api::*;
use model::Document;
use serde_json::{Value, json};
use wire::DecisionId;

use crate::support::{TestApp, printed, run};

on_both_databases![
    tokens_prompts_and_the_log_keep_every_digit,
    outputs_keep_every_digit,
    an_instance_keeps_every_digit
];

const NUMBERS: &str = r#"{"account":89014103211118510721,"debt":-18446744073709551617,"rate":0.12345678901234567891}"#;

fn numbers() -> Value {
    NUMBERS.parse().unwrap()
}

fn always(then: Value) -> Document {
    testing::document(json!({"otherwise": then})).try_into().unwrap()
}

async fn tokens_prompts_and_the_log_keep_every_digit(app: TestApp) {
    let request = json!({"action": {"name": "pay", "params": numbers()}});
    let redeemed = async |answer: &Value| {
        let reply = app.agent.post("/api/v1/executions", json!({"token": answer["execution_token"]})).await;
        reply.expect(201)["action"]["params"].to_string()
    };
    app.publish(always(json!({"outcome": "APPROVE"}))).await;
    let approval = app.agent.post("/decide?token=true", &request).await.expect(200);
    assert_eq!(redeemed(&approval).await, NUMBERS);
    let logged = app.operator.get(&format!("/api/v1/decisions/{}", approval["decision_id"].as_str().unwrap())).await;
    assert!(logged.text().contains(NUMBERS), "{}", logged.text());

    app.publish(always(json!({"outcome": "PROMPT_USER"}))).await;
    let asked = app.agent.post("/decide?token=true", &request).await.expect(200);
    let id = DecisionId(asked["prompt_id"].as_str().unwrap().into());
    app.signed_in("operator").await.ok(AnswerPrompt { id: id.clone(), approve: true }).await;
    assert_eq!(redeemed(&app.agent.get(&format!("/api/v1/prompts/{id}")).await.expect(200)).await, NUMBERS);
}

async fn outputs_keep_every_digit(mut app: TestApp) {
    app.publish(always(json!({"outcome": "APPROVE", "outputs": numbers()}))).await;
    app.kill_and_restart();
    let answer = app.agent.post("/decide", "{}").await.expect(200);
    assert_eq!(answer["outputs"].to_string(), NUMBERS);
    let logged = app.operator.get(&format!("/api/v1/decisions/{}", answer["decision_id"].as_str().unwrap())).await;
    assert!(logged.text().contains(NUMBERS), "{}", logged.text());
}

async fn an_instance_keeps_every_digit(app: TestApp) {
    let machine = testing::draft_machine(json!({"states": ["open"], "transitions": ["open note open"]}));
    app.publish(Document::Machine(machine)).await;
    let started = app.agent.post("/api/v1/instances", json!({"machine": "p"})).await.expect(201);
    let path = format!("/api/v1/instances/{}", started["id"].as_str().unwrap());
    // A double would take the two ids for one.
    for id in ["89014103211118510721", "89014103211118510722"] {
        let event = format!(r#"{{"event_id": {id}, "event": "note", "data": {NUMBERS}}}"#);
        assert_eq!(app.agent.post(&format!("{path}/events"), event).await.expect(200)["accepted"], true);
    }
    assert_eq!(app.agent.get(&path).await.expect(200)["data"].to_string(), NUMBERS);
}

#[test]
fn the_command_line_tells_long_numbers_apart() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["89014103211118510721", "89014103211118510722"].map(|digits| {
        let outputs = json!({"account": digits.parse::<Value>().unwrap()});
        let file = folder.path().join(digits).to_str().unwrap().to_owned();
        std::fs::write(&file, json!(always(json!({"outcome": "APPROVE", "outputs": outputs}))).to_string()).unwrap();
        file
    });
    assert!(printed(run(&["eval", &old, "--input", "-"], "{}"), 0).contains(r#"{"account":89014103211118510721}"#));
    let said = printed(run(&["diff", &old, &new], ""), 1);
    assert!(
        said.contains("(account: 89014103211118510721)") && said.contains("(account: 89014103211118510722)"),
        "{said}"
    );
}
