use std::time::Duration;

use api::*;
use findings::Code;
use futures::future::{join_all, select_all};
use reqwest::Method;
use serde_json::json;
use testing::{rule, test};
use wire::{ApiError, DraftSource, Result, Revision, Status};

use crate::support::{Client, Database, TestApp, capped, eventually, key, limit, limit_with};

on_both_databases![
    a_new_error_blocks_review,
    a_live_guarantee_blocks_review_and_publishing,
    a_retirement_is_checked_like_any_change,
    of_racing_publishes_of_one_document_one_wins,
    no_decision_mixes_two_revisions,
    a_publish_goes_on_when_its_caller_hangs_up,
    a_publish_that_cannot_commit_changes_nothing,
    a_second_server_follows_the_store,
];

#[track_caller]
fn assert_blocked<T: std::fmt::Debug>(result: Result<T>, code: Code) {
    match result {
        Err(ApiError::Blocked { findings }) => assert!(findings.iter().any(|found| found.code == code), "{findings:?}"),
        other => panic!("expected {code:?}, got {other:?}"),
    }
}

fn above(most: u32) -> model::Document {
    limit_with(most, json!({"key": "above", "priority": 90}))
}

async fn a_new_error_blocks_review(app: TestApp) {
    let wrong = json!({"tests": [{"name": "large", "input": {"amount": 500}, "expect": "APPROVE"}]});
    let id = app.draft(limit_with(100, wrong)).await;
    assert_blocked(app.send(id).await, Code::FailingTest);
    assert_blocked(app.author.ok(GetReview { id }).await.may.send, Code::FailingTest);
    assert_eq!(app.status(id).await, Status::Draft);
}

async fn a_live_guarantee_blocks_review_and_publishing(app: TestApp) {
    let id = app.approved(above(5000)).await;
    app.publish(capped(100)).await;
    assert_blocked(app.admin.publish(id).await, Code::BrokenGuarantee);
    let refusal = app.admin.post(&format!("/api/v1/changes/{id}/publish"), "").await.expect(409);
    assert_eq!(refusal["findings"][0]["code"], "broken-guarantee");
    app.author.withdraw(id).await.unwrap();
    assert_blocked(app.send(id).await, Code::BrokenGuarantee);
    app.assert_limit(100).await;
}

async fn a_retirement_is_checked_like_any_change(app: TestApp) {
    // Only the policy above keeps this one from breaking its own guarantee.
    app.publish(above(100)).await;
    app.publish(capped(5000)).await;
    let retire = async |key| app.author.ok(CreateDraft { source: DraftSource::Retirement(key) }).await;
    let above = above(0).key().clone();
    assert_blocked(app.send(retire(above.clone()).await).await, Code::BrokenGuarantee);
    let undo = UndoPublish { key: above, number: 1, reason: "A mistake".into() };
    assert_blocked(app.admin.call(undo).await, Code::BrokenGuarantee);

    assert!(app.publish_draft(retire(key()).await).await.retired);
    assert_eq!(app.author.ok(ListLiveDocuments {}).await.len(), 1);
}

async fn of_racing_publishes_of_one_document_one_wins(app: TestApp) {
    let other = app.another_server();
    let admins = [app.admin.clone(), Client::program(&other.url, app.admin.token.as_ref().unwrap())];
    let changes = [(100, app.approved(limit(100)).await), (200, app.approved(limit(200)).await)];
    let attempts = admins.iter().flat_map(|admin| changes.iter().cycle().take(4).map(move |change| (admin, change)));
    let answers = join_all(attempts.map(async |(admin, &(most, id))| admin.publish(id).await.map(|_| most)));
    let (won, lost): (Vec<_>, Vec<_>) = answers.await.into_iter().partition(Result::is_ok);
    let [Ok(most)] = won[..] else { panic!("{won:?}") };
    for answer in lost {
        refused!(answer, Conflict);
    }
    eventually("this server has the winner", async || app.decide(0).await.revision == Revision(1)).await;
    app.assert_limit(most).await;
}

async fn no_decision_mixes_two_revisions(app: TestApp) {
    const LAST: u32 = 6;
    let publishing = async {
        for revision in 1..=LAST {
            let limit = limit_with(revision, json!({"otherwise": {"outcome": "REJECT", "outputs": {"of": revision}}}));
            let published = app.publish(limit).await.revision;
            assert_eq!(app.decide(0).await.revision, published, "live before the answer");
        }
    };
    let deciding = async {
        loop {
            let decided = app.decide(100).await;
            let of = decided.answer.decision.outputs.get("of").map_or(0, |of| of.as_i64().unwrap());
            assert_eq!(Revision(of), decided.revision);
            if of == i64::from(LAST) {
                break;
            }
        }
    };
    tokio::join!(publishing, deciding);
}

async fn a_publish_goes_on_when_its_caller_hangs_up(app: TestApp) {
    let id = app.approved(limit(100)).await;
    let mut holder = app.connect().await;
    sqlx::raw_sql("BEGIN; UPDATE write_lock SET turns = turns").execute(&mut holder).await.unwrap();
    let publish = app.admin.request(Method::POST, &format!("/api/v1/changes/{id}/publish"));
    assert!(publish.timeout(Duration::from_secs(1)).send().await.unwrap_err().is_timeout());
    sqlx::raw_sql("COMMIT").execute(&mut holder).await.unwrap();
    eventually("the change is live", async || app.approves(100).await).await;
    assert_eq!(app.status(id).await, Status::Published);
}

async fn a_publish_that_cannot_commit_changes_nothing(app: TestApp) {
    app.publish(limit(100)).await;
    let id = app.approved(limit(200)).await;
    let mut behind = app.connect().await;
    sqlx::raw_sql("ALTER TABLE audit RENAME TO away").execute(&mut behind).await.unwrap();
    refused!(app.admin.publish(id).await, Unavailable);
    app.assert_limit(100).await;
    sqlx::raw_sql("ALTER TABLE away RENAME TO audit").execute(&mut behind).await.unwrap();
    assert_eq!(app.admin.publish(id).await.unwrap().number, 2);
    app.assert_limit(200).await;
}

/// Twelve fields cannot all differ if they have eleven values, but the solver uses up its budget before it sees that.
fn hard_to_check(key: &str) -> model::Document {
    let values = Vec::from_iter((0..11).map(|value| value.to_string()));
    let fields = (0..12).map(|field| json!({"path": format!("f{field}"), "type": "choice", "values": values}));
    let pairs = (0..12).flat_map(|one| (0..one).map(move |other| [one, other]));
    let differ = pairs.flat_map(|pair| {
        values
            .iter()
            .map(move |value| json!({"any": pair.map(|field| test(&format!("f{field}"), "is_not", value.as_str()))}))
    });
    let rules = [rule("all-differ", json!({"all": Vec::from_iter(differ)}), "APPROVE")];
    testing::document(json!({"key": key, "fields": Vec::from_iter(fields), "rules": rules})).try_into().unwrap()
}

#[tokio::test]
async fn an_undo_does_not_wait_for_the_analysis_of_reviews() {
    let app = TestApp::start(Database::Sqlite).await;
    app.publish(limit(100)).await;
    app.publish(limit(200)).await;
    let mut drafts = Vec::new();
    for number in 0..std::thread::available_parallelism().unwrap().get() {
        drafts.push(app.draft(hard_to_check(&format!("hard-{number}"))).await);
    }
    let reads = select_all(drafts.iter().map(|&id| Box::pin(app.review(id))));
    let undo = async {
        let series = "policy_canvas_requests_in_progress{kind=\"page\"}";
        eventually("the reviews are being read", async || app.metric(series).await >= drafts.len() as f64).await;
        app.admin.ok(UndoPublish { key: key(), number: 2, reason: "A mistake".into() }).await;
    };
    tokio::select! {
        _ = reads => panic!("a review was answered before the undo"),
        () = undo => app.assert_limit(100).await,
    }
}

async fn a_second_server_follows_the_store(app: TestApp) {
    let other = app.another_server();
    let agent = Client::program(&other.url, app.agent.token.as_ref().unwrap());
    app.publish(limit(100)).await;
    let approves = async || agent.post("/decide", json!({"amount": 1})).await.expect(200)["decision"] == "APPROVE";
    eventually("the other server has the new version", approves).await;
}
