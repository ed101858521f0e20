use api::*;
use futures::future::join_all;
use model::Document;
use serde_json::{Value, json};
use wire::{ApiError, Attempt, ChangeId, DraftSource, Saved, Status};

use crate::support::{TestApp, key, limit, limit_with};

on_both_databases![
    a_half_built_draft_saves_but_cannot_be_sent,
    a_new_document_takes_over_no_key,
    the_second_of_two_editors_gets_the_first_ones_work,
    of_racing_saves_one_is_stored,
    after_a_lost_answer_the_editor_learns_what_was_stored,
    only_what_the_author_saw_is_sent,
    a_draft_keeps_its_key_and_its_limits,
    awkward_text_comes_back_as_it_was_typed,
];

fn save(id: ChangeId, document: Document, counter: u32, (editor, number): (u32, u32)) -> SaveDraft {
    SaveDraft { id, document, counter, attempt: Attempt { editor, number } }
}

fn stored(counter: u32) -> Saved {
    Saved::Stored { counter, status: Status::Draft }
}

fn conflict(document: Document, saved_by: &str, counter: u32, was_stored: bool) -> Saved {
    Saved::Conflict { document: Box::new(document), saved_by: saved_by.into(), counter, was_stored }
}

async fn document(app: &TestApp, id: ChangeId) -> Document {
    app.author.ok(GetDraft { id }).await.document.unwrap()
}

async fn a_half_built_draft_saves_but_cannot_be_sent(mut app: TestApp) {
    let id = app.draft(limit(1)).await;
    let unfinished = limit_with(1, json!({"rules": [{"id": "new", "when": {}, "then": {}}]}));
    assert_eq!(app.edit(&app.author, id, unfinished.clone()).await, stored(1));
    app.kill_and_restart();
    assert_eq!(document(&app, id).await, unfinished);

    let Err(ApiError::Invalid { problems, .. }) = app.send(id).await else { panic!("it was sent") };
    assert!(problems.len() == 2 && problems.iter().all(|problem| problem.unfinished), "{problems:?}");
    let review = app.author.ok(GetReview { id }).await;
    assert_eq!((review.problems, review.assessment), (problems, None));
    refused!(review.may.send, Invalid);
}

async fn a_new_document_takes_over_no_key(app: TestApp) {
    let create = async || app.all.call(CreateDraft { source: DraftSource::New(Box::new(limit(5))) }).await;
    let id = app.draft(limit(1)).await;
    refused!(create().await, Conflict, "taken");
    app.author.discard(id).await.unwrap();
    assert_eq!(app.author.ok(ListDocuments {}).await, []);
    refused!(app.author.call(save(id, limit(2), 0, (1, 1))).await, Conflict, "discarded");

    app.publish_draft(create().await.unwrap()).await;
    refused!(create().await, Conflict, "taken");
}

async fn the_second_of_two_editors_gets_the_first_ones_work(app: TestApp) {
    let id = app.draft(limit(1)).await;
    assert_eq!(app.all.ok(save(id, limit(2), 0, (1, 1))).await, stored(1));
    let conflict = conflict(limit(2), "all", 1, false);
    assert_eq!(app.author.ok(save(id, limit(3), 0, (1, 2))).await, conflict);
    assert_eq!(app.all.ok(save(id, limit(3), 0, (2, 1))).await, conflict, "one person's other tab");
    assert_eq!(app.author.ok(save(id, limit(3), 1, (1, 3))).await, stored(2));
    assert_eq!(document(&app, id).await, limit(3));
}

async fn of_racing_saves_one_is_stored(app: TestApp) {
    let id = app.draft(limit(100)).await;
    let answers = join_all((0..16).map(|editor| app.author.ok(save(id, limit(editor), 0, (editor, 1))))).await;
    let winners: Vec<_> = (0..).zip(answers).filter(|(_, answer)| *answer == stored(1)).collect();
    assert_eq!(winners.len(), 1);
    assert_eq!(document(&app, id).await, limit(winners[0].0));
}

async fn after_a_lost_answer_the_editor_learns_what_was_stored(app: TestApp) {
    let id = app.draft(limit(1)).await;
    assert_eq!(app.author.ok(save(id, limit(2), 0, (7, 1))).await, stored(1));
    assert_eq!(app.author.ok(save(id, limit(2), 0, (7, 1))).await, stored(1), "the same again");
    assert_eq!(app.author.ok(save(id, limit(3), 1, (7, 2))).await, stored(2));
    let held_up = app.author.ok(save(id, limit(2), 0, (7, 1))).await;
    assert_eq!(held_up, conflict(limit(3), "author", 2, false), "one that was held up on the way");

    assert_eq!(app.all.ok(save(id, limit(4), 2, (8, 1))).await, stored(3));
    assert_eq!(app.author.ok(save(id, limit(3), 1, (7, 2))).await, conflict(limit(4), "all", 3, true));
    assert_eq!(app.author.ok(save(id, limit(5), 2, (7, 3))).await, conflict(limit(4), "all", 3, false));
    assert_eq!(document(&app, id).await, limit(4));
}

async fn only_what_the_author_saw_is_sent(app: TestApp) {
    let id = app.draft(limit(1)).await;
    app.edit(&app.all, id, limit(900)).await;
    let send = |counter, summary: &str| SendForReview { id, counter, summary: summary.into() };
    refused!(app.author.call(send(0, "A small limit")).await, Conflict, "all has just edited");
    refused!(app.author.call(send(1, " \n")).await, Invalid, "summary");
    app.author.ok(send(1, "A large limit")).await;
    refused!(app.author.call(send(1, "Again")).await, Conflict, "already");
}

async fn a_draft_keeps_its_key_and_its_limits(app: TestApp) {
    let id = app.draft(limit(1)).await;
    let with = async |replaced| app.author.call(save(id, limit_with(1, replaced), 0, (1, 1))).await;
    refused!(with(json!({"key": "other"})).await, Invalid, "limit");
    refused!(with(json!({"key": "k".repeat(1001)})).await, Invalid, "1000");
    let deep = (0..112).fold(Value::Null, |inner, _| json!([inner]));
    refused!(with(json!({"lists": {"deep": deep}})).await, Invalid, "112 levels");
    assert_eq!(document(&app, id).await, limit(1));
}

async fn awkward_text_comes_back_as_it_was_typed(app: TestApp) {
    let text = "it's <b>\"$1\"</b> \\ %s 限额 🙂 \0 end";
    let written = limit_with(5, json!({"name": text, "otherwise": {"outcome": "REJECT", "message": text}}));
    let id = app.draft(written.clone()).await;
    let comment = app.reviewer.ok(AddComment { id, rule: Some(text.into()), text: text.into() }).await;
    let version = app.publish_draft(id).await;
    assert_eq!(app.author.ok(GetVersion { key: key(), number: 1 }).await.document, Some(written));
    // Outside documents and requests, a NUL is shown as the replacement character on both databases.
    assert_eq!([comment.text, version.name], [(); 2].map(|()| text.replace('\0', "\u{fffd}")));

    let decided = app.agent.post("/decide", json!({"amount": 6, text: text})).await.expect(200);
    let logged = app.author.get(&format!("/api/v1/decisions/{}", decided["decision_id"].as_str().unwrap())).await;
    let logged = logged.expect(200);
    assert_eq!([&decided["message"], &logged["message"], &logged["request"][text]], [text; 3]);
}
