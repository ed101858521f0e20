use std::collections::BTreeSet;

use api::*;
use futures::future::join_all;
use model::Outcome;
use serde_json::json;
use testing::{rule, test};
use wire::{ChangeId, Decided, Event, Filter, Result, Role, Settings, Status};

use crate::support::{Client, TestApp, capped, eventually, key, limit, limit_with};

on_both_databases![
    a_share_is_sticky_on_every_node_until_it_is_promoted,
    it_needs_an_approval_and_ends_with_it,
    it_ends_on_every_node_when_an_approval_stops_counting,
    guarantees_hold_for_both_sets,
    one_that_was_tampered_with_decides_nothing,
];

async fn start(app: &TestApp, id: ChangeId, percent: u32) -> Result<()> {
    app.admin.start_canary(id, percent, "user").await
}

/// Those of 100 users for whom 15 is approved, as only the canary does.
async fn taken(agent: &Client) -> BTreeSet<u32> {
    let answers = join_all((0..100).map(async |user| {
        let decided: Decided = agent.post("/decide", json!({"amount": 15, "user": user})).await.parse();
        let is_approved = decided.answer.decision.decision == Outcome::Approve;
        assert_eq!(decided.canary.is_some(), is_approved);
        is_approved.then_some(user)
    }));
    answers.await.into_iter().flatten().collect()
}

async fn a_share_is_sticky_on_every_node_until_it_is_promoted(app: TestApp) {
    app.publish(limit(10)).await;
    let id = app.approved(limit(20)).await;
    let other = app.another_server();
    start(&app, id, 25).await.unwrap();
    let quarter = taken(&app.agent).await;
    assert!((5..50).contains(&quarter.len()), "{}", quarter.len());
    let report = app.operator.ok(GetCanary {}).await.unwrap();
    assert_eq!(report.outcomes, [(Outcome::Approve, quarter.len())].into());
    let elsewhere = Client::program(&other.url, app.agent.token.as_deref().unwrap());
    eventually("the other node has it", async || taken(&elsewhere).await == quarter).await;
    assert!(!app.approves(15).await, "a request without the field stays with the live set");

    let user = f64::from(*quarter.first().unwrap());
    let id_of_one = app.ask(json!({"amount": 15, "user": user})).await.decision_id;
    let filter = Filter { canary: Some(report.canary.id), ..Filter::default() };
    let newest = app.operator.ok(ListDecisions { filter, before: None }).await.items.remove(0).logged;
    assert_eq!((&newest.decision_id, newest.canary.map(|canary| canary.change)), (&id_of_one, Some(id)));

    app.publish(limit_with(600, json!({"key": "unrelated", "scope": test("amount", "more_than", 500)}))).await;
    assert_eq!(taken(&app.agent).await, quarter);
    app.admin.ok(ResizeCanary { id, seen: app.admin.seen(id).await, percent: 75 }).await;
    let more = taken(&app.agent).await;
    assert!(more.is_superset(&quarter) && (50..96).contains(&more.len()), "{}", more.len());

    app.admin.publish(id).await.unwrap();
    app.assert_limit(20).await;
    assert_eq!((app.operator.ok(GetCanary {}).await, app.ask(json!({"user": user})).await.canary), (None, None));
    let why = app.operator.ok(ExplainDecision { id: id_of_one, action: 0 }).await.unwrap().winner.unwrap();
    assert_eq!((why.version, why.rules[0].truth), (None, model::Truth::True));
}

async fn it_needs_an_approval_and_ends_with_it(app: TestApp) {
    app.publish(limit(10)).await;
    let id = app.propose(limit(20)).await;
    refused!(start(&app, id, 50).await, Conflict, "1 more approval");
    app.approve(&app.reviewer, id).await.unwrap();
    refused!(start(&app, id, 100).await, Invalid, "1% to 99%");
    start(&app, id, 50).await.unwrap();
    refused!(start(&app, app.approved(limit(30)).await, 50).await, Conflict, "is the canary");
    let stop = StopCanary { id: app.review(id).await.canary.unwrap().id };
    app.admin.ok(stop.clone()).await;
    assert!(taken(&app.agent).await.is_empty());
    refused!(app.admin.call(stop).await, Conflict);

    start(&app, id, 50).await.unwrap();
    app.edit(&app.author, id, limit(1000)).await;
    assert!(taken(&app.agent).await.is_empty());

    app.send(id).await.unwrap();
    app.approve(&app.reviewer, id).await.unwrap();
    start(&app, id, 50).await.unwrap();
    app.admin.ok(UndoPublish { key: key(), number: 1, reason: "Wrong".into() }).await;
    assert!(taken(&app.agent).await.is_empty());
    let ends = app.review(id).await.activity.into_iter().filter(|entry| entry.event == Event::CanaryStopped);
    let ends = Vec::from_iter(ends.map(|entry| entry.detail.text()));
    assert_eq!(ends, ["Stopped", "Its change is no longer approved", "Another version was published"]);
}

async fn it_ends_on_every_node_when_an_approval_stops_counting(app: TestApp) {
    app.publish(limit(10)).await;
    let id = app.approved(limit(20)).await;
    let other = app.another_server();
    let reviewer = app.id_of("reviewer").await;
    let elsewhere = app.agent.at(&other.url);
    for cause in ["disabled", "role", "setting"] {
        let take_away = async |is_away: bool| match cause {
            "disabled" => app.admin.ok(SetDisabled { id: reviewer, disabled: is_away }).await,
            "role" => app.set_roles("reviewer", &[if is_away { Role::Operator } else { Role::Reviewer }]).await,
            _ => {
                let settings = Settings { approvals_needed: 1 + usize::from(is_away), ..Settings::default() };
                app.admin.save_settings(settings).await.unwrap();
            }
        };
        start(&app, id, 50).await.unwrap();
        eventually("the other node has it", async || !taken(&elsewhere).await.is_empty()).await;
        take_away(true).await;
        assert!(taken(&app.agent).await.is_empty(), "{cause}");
        let review = app.admin.ok(GetReview { id }).await;
        let last = review.activity.last().unwrap();
        assert_eq!((review.change.status, review.canary, last.event), (Status::InReview, None, Event::CanaryStopped));

        take_away(false).await;
        assert_eq!((app.status(id).await, app.operator.ok(GetCanary {}).await), (Status::Approved, None), "{cause}");
        eventually("the other node has let go", async || taken(&elsewhere).await.is_empty()).await;
    }
}

async fn guarantees_hold_for_both_sets(app: TestApp) {
    app.publish(capped(10)).await;
    let uncapped = app.approved(limit(2000)).await;
    refused!(start(&app, uncapped, 10).await, Conflict, "The live version guarantees");

    let id = app.approved(capped(500)).await;
    start(&app, id, 10).await.unwrap();
    // Each is fine beside the live version, and not beside the canary.
    let promise = json!([{"id": "low", "when": test("amount", "more_than", 100), "never": ["APPROVE"]}]);
    let promising = limit_with(0, json!({"key": "other", "rules": [], "otherwise": null, "guarantees": promise}));
    let asking = [rule("ask", test("amount", "more_than", 300), "PROMPT_USER")];
    let overriding = limit_with(0, json!({"key": "other", "priority": 90, "rules": asking, "otherwise": null}));
    for (document, cause) in [(promising, "checks block"), (overriding, "other than what was approved")] {
        let other = app.approved(document).await;
        refused!(app.admin.publish(other).await, Conflict, cause);
    }
    assert_eq!(app.operator.ok(GetCanary {}).await.map(|report| report.canary.change), Some(id));
}

async fn one_that_was_tampered_with_decides_nothing(mut app: TestApp) {
    app.publish(limit(10)).await;
    let id = app.approved(limit(20)).await;
    for edit in ["percent = 99", "document = (SELECT document FROM versions WHERE revision = 1)"] {
        start(&app, id, 50).await.unwrap();
        assert!(!taken(&app.agent).await.is_empty());
        let stop = StopCanary { id: app.review(id).await.canary.unwrap().id };
        let edit = sqlx::AssertSqlSafe(format!("UPDATE canaries SET {edit}"));
        sqlx::raw_sql(edit).execute(&mut app.connect().await).await.unwrap();
        app.kill_and_restart();
        assert!(taken(&app.agent).await.is_empty());
        app.admin.ok(stop).await;
    }
}
