//! What a reviewer is shown in a second round, and what the evidence keeps of a review.

use api::*;
use model::Outcome;
use wire::ChangeId;

use crate::support::{Client, TestApp, key, limit};

on_both_databases![a_reviewer_is_shown_what_changed_since_they_last_looked, evidence_has_the_edit_and_its_comments];

/// Opens the change as it is now, and gives the document that `who` saw before.
async fn look(app: &TestApp, who: &Client, id: ChangeId) -> Option<model::Document> {
    let counter = app.review(id).await.change.counter;
    who.ok(LookAtChange { id, counter }).await.map(|look| look.document)
}

async fn a_reviewer_is_shown_what_changed_since_they_last_looked(app: TestApp) {
    let send = async |id, most| {
        app.edit(&app.author, id, limit(most)).await;
        app.send(id).await.unwrap();
    };
    app.publish(limit(10)).await;
    let id = app.propose(limit(90)).await;
    assert_eq!(look(&app, &app.reviewer, id).await, None);
    let counter = app.review(id).await.change.counter;
    refused!(app.reviewer.call(CompareWithLastLook { id, counter }).await, NotFound, "earlier round");

    // Neither a round that they never opened counts as seen, nor a draft that they did.
    send(id, 80).await;
    app.edit(&app.author, id, limit(78)).await;
    assert_eq!(look(&app, &app.reviewer, id).await, Some(limit(90)));
    send(id, 75).await;
    for _reload in 0..2 {
        assert_eq!(look(&app, &app.reviewer, id).await, Some(limit(90)));
    }
    refused!(app.reviewer.call(CompareWithLastLook { id, counter }).await, Conflict, "edited");
    let counter = app.review(id).await.change.counter;
    let since = app.reviewer.ok(CompareWithLastLook { id, counter }).await;
    let moves = Vec::from_iter(since.changes.iter().map(|row| (row.from.decision, row.to.decision)));
    assert_eq!(moves, [(Outcome::Approve, Outcome::Reject)]);

    // An approval counts as a look, even if it was given without the page.
    send(id, 60).await;
    app.approve(&app.reviewer, id).await.unwrap();
    send(id, 50).await;
    assert_eq!(look(&app, &app.reviewer, id).await, Some(limit(60)));
}

async fn evidence_has_the_edit_and_its_comments(app: TestApp) {
    app.publish(limit(10)).await;
    let id = app.approved(limit(20)).await;
    app.reviewer.ok(AddComment { id, rule: None, text: "Agreed with finance".into() }).await;
    app.admin.publish(id).await.unwrap();

    let first = app.reviewer.ok(GetEvidence { key: key(), number: 1 }).await;
    assert_eq!((first.before, first.comments), (None, Vec::new()));
    let second = app.reviewer.ok(GetEvidence { key: key(), number: 2 }).await;
    assert_eq!((second.before, second.comments[0].text.as_str()), (Some(limit(10)), "Agreed with finance"));
    assert_eq!(second.assessment.diff.explanation.unwrap().consequences().count(), 1);
}
