//! Backtests and shadows.

use api::*;
use findings::ConsequenceKind;
use futures::future::join_all;
use model::request::MASKED;
use model::{Document, Outcome};
use serde_json::json;
use testing::{rule, test};
use wire::{Backtest, ChangeId, Disagreements};

use crate::support::{TestApp, limit, limit_with};

on_both_databases![
    a_backtest_counts_the_requests_of_each_row,
    a_backtest_sums_amounts_exactly_and_only_for_those_who_may_see_them,
    a_backtest_finds_the_action_that_changes_among_candidates,
    a_shadow_lists_disagreements_and_changes_no_answer,
];

pub async fn backtest(app: &TestApp, id: ChangeId) -> Backtest {
    loop {
        let report = app.author.ok(RunBacktest { id, days: 7, run: 1 }).await;
        if report.finished {
            return report;
        }
    }
}

fn amounts(found: &Disagreements) -> Vec<u64> {
    found.samples.iter().map(|sample| sample.request.as_ref().unwrap()["amount"].as_u64().unwrap()).collect()
}

/// It approves two bands, and asks about the rest.
fn bands(low: u32, high: u32) -> Document {
    let rules = [
        rule("low", test("amount", "at_most", low), "APPROVE"),
        rule("high", test("amount", "at_least", high), "APPROVE"),
    ];
    let fields = json!([{"path": "amount", "type": "number"}, {"path": "vip", "type": "boolean"}]);
    let mut rules = rules.to_vec();
    rules[1]["when"] = json!({"all": [rules[1]["when"], test("vip", "is", true)]});
    rules[1]["then"]["outputs"] = json!({"band": "high"});
    limit_with(0, json!({"fields": fields, "rules": rules, "otherwise": {"outcome": "PROMPT_USER"}}))
}

async fn a_backtest_counts_the_requests_of_each_row(app: TestApp) {
    app.publish(bands(10, 90)).await;
    app.author.ok(SetSensitive { path: "card".into(), sensitive: true }).await;
    for amount in 1..=100 {
        app.ask(json!({"amount": amount, "vip": true, "card": "secret"})).await;
    }
    app.ask(json!({"amount": 88})).await;
    let id = app.propose(bands(17, 87)).await;
    let report = backtest(&app, id).await;
    let diff = app.review(id).await.assessment.unwrap().diff;

    assert_eq!(
        (report.replayed, report.total, report.prompts, &report.fingerprint),
        (101, 101, [80, 69], &diff.fingerprint)
    );
    let explanation = diff.explanation.unwrap();
    let rows = explanation.consequences().zip(&report.rows).map(|(it, found)| (it.kind, it.from, amounts(found)));
    let mut rows = Vec::from_iter(rows);
    rows.sort();
    let expected = [
        (ConsequenceKind::Outcome, Outcome::PromptUser, vec![17, 16, 15, 14, 13, 12, 11]),
        (ConsequenceKind::Outcome, Outcome::PromptUser, vec![89, 88, 87]),
        (ConsequenceKind::Unreadable, Outcome::PromptUser, vec![88]),
    ];
    assert_eq!((rows, report.unlisted.count), (expected.to_vec(), 0));
    let totals = Vec::from_iter(report.totals.iter().map(|total| (total.change.to, total.count, total.amount)));
    assert_eq!(totals, [(Outcome::Approve, 10, Some(362.0)), (Outcome::Reject, 1, Some(88.0))]);
    assert_eq!(report.rows[0].samples[0].request.as_ref().unwrap()["card"], MASKED);

    let long_ago = "UPDATE decisions SET at = '2001-01-01T00:00:00.000000000Z' WHERE request LIKE '%true%'";
    sqlx::raw_sql(long_ago).execute(&mut app.connect().await).await.unwrap();
    assert_eq!(backtest(&app, id).await.replayed, 1);
}

async fn a_backtest_sums_amounts_exactly_and_only_for_those_who_may_see_them(app: TestApp) {
    app.publish(limit(10)).await;
    for amount in [0.1, 0.2, 50.0] {
        app.ask(json!({"amount": amount})).await;
    }
    let id = app.propose(limit_with(0, json!({"fields": [], "rules": []}))).await;
    let sums = |report: Backtest| Vec::from_iter(report.totals.iter().map(|total| (total.count, total.amount)));
    assert_eq!(sums(backtest(&app, id).await), [(2, Some(0.3))]);
    app.author.ok(SetSensitive { path: "amount".into(), sensitive: true }).await;
    assert_eq!(sums(backtest(&app, id).await), [(2, None)]);
}

async fn a_backtest_finds_the_action_that_changes_among_candidates(app: TestApp) {
    let paying = |most| {
        let rules = [rule("small", test("action.amount", "at_most", most), "APPROVE")];
        limit_with(0, json!({"fields": [{"path": "action.amount", "type": "number"}], "rules": rules}))
    };
    app.publish(paying(10)).await;
    for amounts in [[50, 15], [5, 15], [15, 5], [50, 60]] {
        app.ask(json!({"action_candidates": amounts.map(|amount| json!({"amount": amount}))})).await;
    }
    let report = backtest(&app, app.propose(paying(20)).await).await;
    assert_eq!((report.rows[0].count, report.changed()), (2, 2));
}

async fn a_shadow_lists_disagreements_and_changes_no_answer(mut app: TestApp) {
    app.publish(limit(10)).await;
    app.decide(15).await;
    let id = app.propose(limit(70)).await;
    let answers = join_all((1..=80).map(|amount| app.decide(amount))).await;
    assert_eq!(answers.iter().filter(|decided| decided.answer.decision.decision == Outcome::Approve).count(), 10);
    let shadow = app.reviewer.ok(GetShadow { id }).await;
    assert_eq!((shadow.evaluated, shadow.disagreements.count, shadow.disagreements.samples.len()), (80, 60, 50));

    app.decide(33).await;
    app.kill_and_restart();
    let shadow = app.reviewer.ok(GetShadow { id }).await;
    let newest = &shadow.disagreements.samples[0];
    assert_eq!((shadow.evaluated, shadow.disagreements.count, amounts(&shadow.disagreements)[0]), (81, 61, 33));
    assert_eq!((newest.live.decision, newest.changed.decision), (Outcome::Reject, Outcome::Approve));

    app.edit(&app.author, id, limit(12)).await;
    refused!(app.reviewer.call(GetShadow { id }).await, Conflict, "in review");
    app.send(id).await.unwrap();
    join_all([app.decide(12), app.decide(13)]).await;
    let shadow = app.reviewer.ok(GetShadow { id }).await;
    assert_eq!((shadow.evaluated, amounts(&shadow.disagreements)), (2, vec![12]));
}
