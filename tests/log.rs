//! Reading the decision log: search, counts, explanations, masking, export and retention.

use std::collections::{BTreeMap, BTreeSet};

use api::*;
use futures::future::join_all;
use model::request::MASKED;
use model::{Document, Outcome, Reason, Truth};
use serde_json::{Value, json};
use testing::{rule, test};
use wire::{Decided, DecisionId, Event, ExecutionStatus, Filter, Settings};

use crate::support::{Client, TestApp, eventually, key, limit, limit_with};

on_both_databases![
    a_search_finds_by_time_outcome_policy_rule_and_value,
    a_search_goes_on_past_a_slice_without_a_match,
    two_nodes_count_each_decision_once,
    a_decision_is_explained_by_the_versions_of_its_time,
    sensitive_values_are_for_reviewers_only,
    an_export_is_filtered_and_never_runs_as_a_formula,
    lists_and_exports_say_what_followed_and_name_each_action,
    old_decisions_leave_with_their_prompts_and_counts,
    a_clock_that_leaps_ahead_deletes_nothing_early,
    evidence_names_everyone_and_hashes_what_is_stored,
];

/// Every page of a search, oldest first.
async fn found(who: &Client, filter: Value) -> Vec<DecisionId> {
    let filter = serde_json::from_value::<Filter>(filter).unwrap();
    let mut before = None;
    let mut ids = Vec::new();
    loop {
        let page = who.ok(ListDecisions { filter: filter.clone(), before }).await;
        ids.extend(page.items.into_iter().map(|found| found.logged.decision_id));
        before = page.next;
        if before.is_none() {
            return ids.into_iter().rev().collect();
        }
    }
}

fn ids<const N: usize>(decided: [&Decided; N]) -> Vec<DecisionId> {
    decided.iter().map(|decided| decided.decision_id.clone()).collect()
}

async fn charted(app: &TestApp, filter: Filter) -> usize {
    app.operator.ok(ChartDecisions { filter, cuts: Vec::new() }).await.counts.iter().map(|period| period.count).sum()
}

async fn a_search_finds_by_time_outcome_policy_rule_and_value(app: TestApp) {
    let early = &app.ask(json!({"amount": 500, "note": "100% Café_1"})).await;
    app.publish(limit(1000)).await;
    let from = jiff::Timestamp::now();
    let small = &app.ask(r#"{"amount": 5e2, "note": "caf\u00e9", "tags": ["a", "b"], "vip": true}"#).await;
    let large = &app.ask(json!({"amount": 1500.25, "note": "1001 Cafés", "card": 4111111111111111111_u64})).await;
    let plan = &app.ask(json!({"amount": "500", "plan_steps": [{"tool": "pay", "params": {"to": "x.y"}}]})).await;
    let cases = [
        (json!({}), ids([early, small, large, plan])),
        (json!({"from": from}), ids([small, large, plan])),
        (json!({"until": from}), ids([early])),
        (json!({"outcome": "REJECT", "policy": "limit"}), ids([large, plan])),
        (json!({"policy": "limi"}), ids([])),
        (json!({"rule": "small", "outcome": "APPROVE"}), ids([small])),
        (json!({"reason": "no_policy"}), ids([early])),
        (json!({"field": "amount", "value": " 500.0 "}), ids([early, small])),
        (json!({"field": "amount", "value": "500"}), ids([early, small, plan])),
        (json!({"field": "amount", "value": "1,500.25"}), ids([large])),
        (json!({"field": "note", "value": "CAFé"}), ids([small])),
        (json!({"field": "tags", "value": "b"}), ids([small])),
        (json!({"field": "vip", "value": "yes"}), ids([small])),
        (json!({"field": "card", "value": "4111111111111111111"}), ids([large])),
        (json!({"field": "action.params.to", "value": "x.y"}), ids([plan])),
        (json!({"value": "café"}), ids([early, small, large])),
        (json!({"value": "0% c"}), ids([early])),
        (json!({"value": "caf_"}), ids([])),
        (json!({"value": "note"}), ids([])),
        (json!({"value": large.decision_id}), ids([large])),
    ];
    for (filter, expected) in cases {
        assert_eq!(found(&app.operator, filter.clone()).await, expected, "{filter}");
    }
}

async fn a_search_goes_on_past_a_slice_without_a_match(app: TestApp) {
    let wanted = app.ask(json!({"amount": 1, "who": "needle"})).await;
    let newer = app.decide(2).await.decision_id;
    let copies = "INSERT INTO decisions (id, at, revision, agent, answer, request)
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50100)
        SELECT id || CAST(i AS TEXT), SUBSTR(at, 1, 2) || '99-01-01T00:00:00.' || CAST(100000000 + i AS TEXT) || 'Z',
            revision, agent, answer, request
        FROM n, decisions WHERE id = $1";
    sqlx::query(copies).bind(newer.0).execute(&mut app.connect().await).await.unwrap();
    let filter = Filter { value: Some("needle".into()), ..Filter::default() };
    let first = app.operator.ok(ListDecisions { filter, before: None }).await;
    assert!(first.items.is_empty() && first.next.is_some());
    assert_eq!(found(&app.operator, json!({"value": "needle"})).await, ids([&wanted]));
}

async fn two_nodes_count_each_decision_once(mut app: TestApp) {
    app.publish(limit(40)).await;
    let other = app.another_server();
    let on_other = |client: &Client| Client::program(&other.url, client.token.as_deref().unwrap());
    let agents = [app.agent.clone(), on_other(&app.agent)];
    let readers = [app.author.clone(), on_other(&app.author)];
    join_all((1..=100).map(async |amount: usize| {
        agents[amount % 2].post("/decide", json!({"amount": amount})).await.expect(200);
        readers[amount / 2 % 2].ok(CountHits { key: key() }).await;
    }))
    .await;
    app.ask(json!({"amount": 1, "action_candidates": [{}, {}]})).await;
    app.ask(json!({})).await;
    app.kill_and_restart();

    let hits = app.author.ok(CountHits { key: key() }).await;
    assert_eq!((hits.rules["small"], hits.otherwise, hits.total), (42, 60, 103));
    assert_eq!(charted(&app, Filter::default()).await, 102);
    assert_eq!(
        charted(&app, Filter { outcome: Some(Outcome::Approve), policy: Some(key()), ..Filter::default() }).await,
        41
    );
    assert_eq!(charted(&app, Filter { policy: "other".parse().ok(), ..Filter::default() }).await, 0);
}

async fn a_decision_is_explained_by_the_versions_of_its_time(app: TestApp) {
    let both = json!({"all": [test("amount", "more_than", 5), test("amount", "at_most", 10)]});
    let rules = [rule("band", both, "REJECT"), rule("small", test("amount", "at_most", 100), "APPROVE")];
    let rules = [&rules[..], &[rule("rest", test("amount", "at_most", 200), "PROMPT_USER")]].concat();
    app.publish(limit_with(0, json!({"rules": rules, "priority": 60}))).await;
    app.publish(limit_with(20, json!({"key": "lower", "name": "Lower"}))).await;
    app.publish(limit_with(0, json!({"key": "aside", "scope": test("amount", "less_than", 0)}))).await;
    let decided = app.decide(50).await;
    let unread = app.ask(json!({})).await;
    app.publish(limit_with(1, json!({"priority": 10}))).await;
    app.publish(limit_with(1, json!({"key": "later", "priority": 90}))).await;

    let why = app.operator.ok(ExplainDecision { id: decided.decision_id.clone(), action: 0 }).await.unwrap();
    let winner = why.winner.unwrap();
    assert_eq!((winner.key, winner.version, winner.not_reached, why.abstained), (key(), Some(1), 1, 1));
    let marks = Vec::from_iter(winner.rules.iter().map(|asked| asked.marks.clone()));
    assert_eq!(marks, [vec![Some(Truth::True), Some(Truth::False)], vec![Some(Truth::True)]]);
    let losers = Vec::from_iter(why.losers.iter().map(|loser| (loser.decided_by.text(), loser.decision.decision)));
    assert_eq!(losers, [("Lower · Otherwise".to_owned(), Outcome::Reject)]);

    assert_eq!(unread.answer.decision.fallback_reason, Some(Reason::UnreadableInput));
    let why = app.operator.ok(ExplainDecision { id: unread.decision_id, action: 0 }).await.unwrap();
    assert_eq!(Vec::from_iter(why.winner.unwrap().rules.iter().map(|asked| asked.truth)), [Truth::Unknown]);

    let forge = "UPDATE decisions SET answer = REPLACE(answer, 'APPROVE', 'REJECT')";
    sqlx::raw_sql(forge).execute(&mut app.connect().await).await.unwrap();
    assert_eq!(app.operator.ok(ExplainDecision { id: decided.decision_id, action: 0 }).await, None);
}

fn asking_about_cards() -> Document {
    let fields = json!([{"path": "action.params.card", "label": "Card", "type": "text"}]);
    let rules = [rule("visa", test("action.params.card", "starts_with", "s"), "PROMPT_USER")];
    limit_with(0, json!({"fields": fields, "rules": rules}))
}

async fn sensitive_values_are_for_reviewers_only(app: TestApp) {
    app.publish(asking_about_cards()).await;
    let arrows = [testing::arrow("open go open", json!({})), testing::arrow("open end done", json!({"human": true}))];
    let states = json!([{"id": "open"}, {"id": "done", "final": true}]);
    let machine =
        json!({"format": 1, "kind": "machine", "key": "m", "initial": "open", "states": states, "transitions": arrows});
    app.publish(machine.try_into().unwrap()).await;
    for path in ["action.params.card", "user"] {
        app.author.ok(SetSensitive { path: path.into(), sensitive: true }).await;
    }
    let params = json!({"card": "secret card"});
    let requests = [
        json!({"action": {"name": "pay", "params": params}, "user": {"home": {"street": "secret"}}}),
        json!({"action_candidates": [{"params": params}], "user": ["secret"]}),
        json!({"plan_steps": [{"tool": "pay", "params": params}], "user.name": "secret"}),
        json!({"action": {"params": params.to_string()}}),
        json!({"action": {"params": [params]}}),
    ];
    let id = join_all(requests.iter().map(|request| app.ask(request))).await.remove(0).decision_id;
    let instance = app.agent.post("/api/v1/instances", json!({"machine": "m"})).await.expect(201)["id"].clone();
    let path = format!("/api/v1/instances/{}", instance.as_str().unwrap());
    app.agent.post(&format!("{path}/events"), json!({"event": "go", "data": {"user": "secret"}})).await.expect(200);

    let views = async |who: &Client| {
        let mut views = Vec::new();
        for route in [&format!("/api/v1/decisions/{id}"), "/api/v1/decisions.csv", "/api/v1/decisions.jsonl", &path] {
            views.push(who.get(route).await.text());
        }
        for function in [
            "decisions/list",
            "prompts/list",
            "instances/get",
            "instances/timeline",
            "instances/inbox",
            "instances/list",
        ] {
            views.push(
                who.post(&format!("/fn/{function}"), json!({"filter": {}, "id": instance, "key": "m"})).await.text(),
            );
        }
        views
    };
    assert!(views(&app.reviewer).await.iter().all(|view| view.contains("secret") && !view.contains(MASKED)));
    for who in [&app.author, &app.admin, &app.operator] {
        for view in views(who).await {
            assert!(view.contains(MASKED) && !view.contains("secret"), "{view}");
        }
    }
    assert!(app.agent.get(&path).await.text().contains("secret"));

    assert_eq!(found(&app.reviewer, json!({"value": "secret"})).await.len(), requests.len());
    assert_eq!(found(&app.admin, json!({"value": "secret"})).await, []);
    let filter = Filter { field: Some("user.home.street".into()), value: Some("secret".into()), ..Filter::default() };
    refused!(app.admin.call(ListDecisions { filter, before: None }).await, Forbidden, "sensitive");
    let marks = async |who: &Client| {
        who.ok(ExplainDecision { id: id.clone(), action: 0 }).await.unwrap().winner.unwrap().rules.remove(0).marks
    };
    assert_eq!((marks(&app.author).await, marks(&app.reviewer).await), (vec![None], vec![Some(Truth::True)]));
    let change = app.propose(asking_about_cards()).await;
    refused!(app.author.call(RunBacktest { id: change, days: 1, run: 0 }).await, Forbidden, "Card is sensitive");
    refused!(app.author.call(GetShadow { id: change }).await, Forbidden, "Card is sensitive");

    app.reviewer.ok(SetSensitive { path: "user".into(), sensitive: false }).await;
    assert_eq!(app.author.ok(GetDecision { id }).await.request["user"]["home"]["street"], "secret");
}

async fn an_export_is_filtered_and_never_runs_as_a_formula(app: TestApp) {
    app.publish(limit(1000)).await;
    for amounts in Vec::from_iter(1..=1030).chunks(100) {
        join_all(amounts.iter().map(|amount| app.ask(json!({"amount": amount, "action": {"name": "=1+1"}})))).await;
    }
    let all = app.operator.get("/api/v1/decisions.jsonl").await.text();
    let amounts = all.lines().map(|line| line.parse::<Value>().unwrap()["request"]["amount"].as_u64().unwrap());
    assert_eq!(BTreeSet::from_iter(amounts), (1..=1030).collect());
    assert_eq!(all.lines().count(), 1030);

    let reply = app.operator.get("/api/v1/decisions.csv?outcome=REJECT&policy=limit").await;
    assert!(reply.header("content-disposition").contains("decisions.csv"));
    let rejected = reply.text();
    assert_eq!(rejected.lines().count(), 31);
    assert!(rejected.contains("=1+1") && !rejected.contains(",\"=1+1") && rejected.contains("no_rule_matched"));
    app.operator.get("/api/v1/decisions.csv?outcom=REJECT").await.expect(400);
    app.agent.get("/api/v1/decisions.csv").await.expect(403);
    app.browser().get("/api/v1/decisions.jsonl").await.expect(401);
}

async fn lists_and_exports_say_what_followed_and_name_each_action(app: TestApp) {
    let fields = json!([{"path": "action.params.amount", "label": "Sum", "type": "number"}]);
    let rules = [rule("small", test("action.params.amount", "at_most", 10), "APPROVE")];
    app.publish(limit_with(0, json!({"fields": fields, "rules": rules, "otherwise": {"outcome": "PROMPT_USER"}})))
        .await;
    let sum = serde_json::from_value(fields[0].clone()).unwrap();
    let fields = vec![wire::CatalogField { field: sum, group: None, table: None }];
    let seen = app.author.ok(ListFields {}).await;
    app.author.ok(SaveFields { fields, seen }).await;
    let steps = [("look", 1), ("pay", 50)].map(|(tool, amount)| json!({"tool": tool, "params": {"amount": amount}}));
    let plan: Decided = app.agent.post("/decide?token=true", json!({"plan_steps": steps})).await.parse();
    let candidates = [json!({"name": "guess"}), json!({"name": "pay", "params": {"amount": 70}})];
    let choice = app.ask(json!({"action_candidates": candidates})).await;
    let operator = app.signed_in("operator").await;
    for (decided, approve) in [(&plan, true), (&choice, false)] {
        operator.ok(AnswerPrompt { id: decided.decision_id.clone(), approve }).await;
    }
    let id = plan.decision_id;
    let token = app.agent.get(&format!("/api/v1/prompts/{id}")).await.expect(200)["execution_token"].take();
    app.agent.post("/api/v1/executions", json!({"token": token})).await.expect(201);
    let result = json!({"status": "failed", "external_id": "p-1", "error": "=No funds"});
    app.agent.post(&format!("/api/v1/executions/{id}/result"), result).await.expect(200);

    let lines = app.author.get("/api/v1/decisions.jsonl").await.text();
    let record = app.author.get(&format!("/api/v1/decisions/{id}")).await.expect(200);
    assert_eq!(
        (lines.lines().nth(1).unwrap().parse::<Value>().unwrap(), &record["prompt"]["answered_by"]),
        (record.clone(), &json!("operator"))
    );
    let listed = app.author.ok(ListDecisions { filter: Filter::default(), before: None }).await.items;
    let followed = listed.iter().map(|it| {
        (it.follow_up.prompt.as_ref().unwrap().label().text(), it.follow_up.execution.as_ref().map(|it| it.status))
    });
    assert_eq!(
        Vec::from_iter(followed),
        [("Declined".to_owned(), None), ("Approved".to_owned(), Some(ExecutionStatus::Failed))]
    );

    let file = app.author.get("/api/v1/decisions.csv").await.body;
    let rows: Vec<BTreeMap<String, String>> =
        csv::Reader::from_reader(&file[..]).deserialize().map(Result::unwrap).collect();
    for (heading, cells) in [
        ("Actions asked for", ["guess; pay", "look; pay"]),
        ("Deciding action", ["Candidate 2 of 2", "Step 2 of 2"]),
        ("Action", ["pay", "pay"]),
        ("Sum", ["70", "50"]),
        ("Person's answer", ["Declined", "Approved"]),
        ("Answered by", ["operator", "operator"]),
        ("Execution", ["", "Failed"]),
        ("Executed by", ["", "agent"]),
        ("External id", ["", "p-1"]),
        ("Execution error", ["", "\"=No funds\""]),
    ] {
        assert_eq!(Vec::from_iter(rows.iter().map(|row| &row[heading])), cells, "{heading}");
    }
}

/// The details of the audit trail's entries of one kind.
async fn audited(app: &TestApp, event: Event) -> Vec<String> {
    let entries = app.admin.ok(ListAudit { before: None }).await.items;
    entries.into_iter().filter(|entry| entry.event == event).map(|entry| entry.detail.text()).collect()
}

async fn a_clock_that_leaps_ahead_deletes_nothing_early(mut app: TestApp) {
    let due = app.decide(1).await;
    let recent = app.decide(2).await;
    app.admin.save_settings(Settings { retention_days: Some(30), ..Settings::default() }).await.unwrap();
    app.server.kill();
    // To the server, a store whose times are all a year earlier is the same as a clock that is a year ahead.
    let ago = |days: i64| format!("{:.9}", jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * days));
    let clock = json!({"trusted": ago(365), "seen": ago(365)});
    let moved = format!(
        "UPDATE decisions SET at = CASE WHEN id = '{}' THEN '{}' ELSE '{}' END;
         DELETE FROM settings WHERE name = 'retention'; INSERT INTO settings VALUES ('retention', '{clock}')",
        due.decision_id,
        ago(365 + 32),
        ago(365 + 29),
    );
    app.store.execute(&moved).await;
    for _ in 0..2 {
        app.restart();
        eventually("what was due is deleted", async || found(&app.operator, json!({})).await.len() < 2).await;
        assert_eq!(found(&app.operator, json!({})).await, ids([&recent]));
    }
    let held = audited(&app, Event::RetentionHeld).await;
    let deleted = audited(&app, Event::DecisionsDeleted).await;
    assert!(held.len() == 1 && held[0].contains("365 days") && deleted.len() == 1, "{held:?} {deleted:?}");
    app.store.prints(&["verify"], 0);
}

async fn old_decisions_leave_with_their_prompts_and_counts(mut app: TestApp) {
    app.publish(limit_with(10, json!({"otherwise": {"outcome": "PROMPT_USER"}}))).await;
    let old = app.decide(11).await;
    assert_eq!(charted(&app, Filter::default()).await, 1);
    let then = format!("{:.9}", jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * 9));
    let mut behind = app.connect().await;
    for update in ["UPDATE decisions SET at = $1", "UPDATE outcomes SET hour = $1", "UPDATE hits SET day = $1"] {
        sqlx::query(update).bind(&then).execute(&mut behind).await.unwrap();
    }
    let recent = app.decide(1).await;
    let keep = |days| Settings { retention_days: Some(days), ..Settings::default() };
    refused!(app.admin.save_settings(keep(1)).await, Invalid, "2 to");
    app.kill_and_restart();
    assert_eq!(found(&app.operator, json!({})).await, ids([&old, &recent]));

    app.admin.save_settings(keep(7)).await.unwrap();
    app.kill_and_restart();
    eventually("the old one is gone", async || app.author.ok(CountHits { key: key() }).await.total == 1).await;
    assert_eq!((found(&app.operator, json!({})).await, charted(&app, Filter::default()).await), (ids([&recent]), 1));
    app.agent.get(&format!("/api/v1/prompts/{}", old.decision_id)).await.expect(404);
    let deleted = audited(&app, Event::DecisionsDeleted).await;
    assert!(deleted.len() == 1 && deleted[0].starts_with("1 decision from before"), "{deleted:?}");
}

async fn evidence_names_everyone_and_hashes_what_is_stored(app: TestApp) {
    app.publish(limit(10)).await;
    app.publish(crate::support::capped(20)).await;
    app.admin.ok(UndoPublish { key: key(), number: 2, reason: "Too early".into() }).await;

    let evidence = app.operator.ok(GetEvidence { key: key(), number: 2 }).await;
    let approvers = Vec::from_iter(evidence.approvals.iter().map(|approval| &*approval.reviewer));
    assert_eq!(
        (&*evidence.contributors[0], approvers, &*evidence.info.published_by),
        ("author", vec!["reviewer"], "admin")
    );
    let section = |heading: &str| {
        let found = evidence.sections.iter().find(|section| section.heading.text() == heading);
        Vec::from_iter(found.unwrap().lines.iter().map(ToString::to_string))
    };
    assert_eq!(section("Rules"), ["small: When amount is at most 20, then Approve"]);
    assert_eq!(section("Guarantees"), ["Never approved when amount is more than 1,000"]);
    assert_eq!(evidence.assessment.diff.changes[0].when.text(), "amount is more than 10 and at most 20");
    let content = evidence.content.unwrap();
    assert_eq!(content.hash, hex::encode(ring::digest::digest(&ring::digest::SHA256, content.text.as_bytes())));
    assert_eq!(Document::from_json(content.text.as_bytes()).unwrap(), crate::support::capped(20));

    let undo = app.operator.ok(GetEvidence { key: key(), number: 3 }).await;
    assert_eq!(evidence.info.status(&evidence.history), wire::VersionStatus::Undone(&undo.info));
    assert_eq!((undo.info.status(&undo.history), undo.approvals), (wire::VersionStatus::Newest, vec![]));
}
