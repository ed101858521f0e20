//! Walks every server function and route, as nobody, as each role, and from another site.

use std::collections::BTreeSet;

use api::*;
use serde_json::json;
use wire::Role::{self, Admin, Agent, Author, Operator, Reviewer};
use wire::{
    AccountId, Attempt, ChangeId, CommentId, DecisionId, DraftSource, InstanceId, Settings, TokenId, Used, WebhookId,
};

use crate::support::{Client, TestApp, key, limit};

on_both_databases![every_server_function_checks_sign_in_role_and_origin, every_route_checks_sign_in_role_and_origin];

const PEOPLE: &[Role] = &Role::PEOPLE;
/// It needs no account.
const ANYONE: &[Role] = &[];

struct Call {
    path: &'static str,
    body: String,
    roles: &'static [Role],
}

fn call<F: Function>(roles: &'static [Role], arguments: F) -> Call {
    Call { path: F::PATH, body: serde_json::to_string(&arguments).unwrap(), roles }
}

/// Who may call each function. The arguments name nothing that exists, so an allowed call does no harm.
fn functions() -> Vec<Call> {
    let id = ChangeId(99);
    let account = AccountId(99);
    let text = String::new;
    let instance = || InstanceId(text());
    let seen = wire::Seen::default;
    let advisory = || findings::Advisory { id: text(), ..findings::Advisories::built_in().entries.remove(0) };
    let talkers = &[Author, Reviewer, Admin];
    vec![
        call(ANYONE, GetSession {}),
        call(ANYONE, SignIn { name: text(), password: text() }),
        call(ANYONE, SignInToDemo { role: Admin }),
        call(ANYONE, SetUp { token: text(), name: text(), password: text() }),
        call(ANYONE, BeginSso {}),
        call(ANYONE, FinishSso { ticket: text(), query: text() }),
        call(ANYONE, LinkAccount { password: text() }),
        call(ANYONE, DeclineLink {}),
        call(ANYONE, SignOut {}),
        call(PEOPLE, ChangePassword { current: text(), new: text() }),
        call(PEOPLE, ListDocuments {}),
        call(PEOPLE, ListLiveDocuments {}),
        call(PEOPLE, GetSampleRequest {}),
        call(PEOPLE, GetDocument { key: key() }),
        call(PEOPLE, ListOverrides {}),
        call(PEOPLE, ListTemplates {}),
        call(PEOPLE, GetVersion { key: key(), number: 1 }),
        call(PEOPLE, CompareVersions { key: key(), before: 1, after: 2 }),
        call(&[Admin], UndoPublish { key: key(), number: 1, reason: text() }),
        call(&[Author], CreateDraft { source: DraftSource::Live(key()) }),
        call(PEOPLE, GetDraft { id }),
        call(&[Author], SaveDraft { id, document: limit(1), counter: 0, attempt: Attempt { editor: 0, number: 0 } }),
        call(&[Author], DiscardDraft { id, counter: 0 }),
        call(&[Author], RebaseDraft { id, choices: None }),
        call(&[Author], SendForReview { id, counter: 0, summary: text() }),
        call(&[Author], WithdrawChange { id, seen: seen() }),
        call(PEOPLE, GetQueue {}),
        call(PEOPLE, GetReview { id }),
        call(talkers, AddComment { id, rule: None, text: text() }),
        call(talkers, ResolveComment { id: CommentId(99), resolved: true }),
        call(&[Reviewer], LookAtChange { id, counter: 0 }),
        call(&[Reviewer], CompareWithLastLook { id, counter: 0 }),
        call(&[Reviewer], ApproveChange { id, digest: text() }),
        call(&[Reviewer], RequestChanges { id, seen: seen(), reason: text() }),
        call(&[Admin], PublishChange { id, seen: seen() }),
        call(PEOPLE, ListFields {}),
        call(PEOPLE, ListRequestFields {}),
        call(&[Author], SaveFields { fields: Vec::new(), seen: Vec::new() }),
        call(&[Author], RemoveField { path: text() }),
        call(PEOPLE, FindUsages { used: Used::List(text()) }),
        call(PEOPLE, ListDeclared {}),
        call(PEOPLE, ListActions {}),
        call(PEOPLE, GetAdvisories {}),
        call(&[Reviewer], SaveAdvisory { seen: Some(advisory()), advisory: advisory() }),
        call(&[Reviewer], RemoveAdvisory { seen: advisory() }),
        call(PEOPLE, GetSettings {}),
        call(&[Admin], SaveSettings { seen: Settings::default(), settings: Settings::default() }),
        call(PEOPLE, ListAudit { before: None }),
        call(PEOPLE, ListDecisions { filter: Default::default(), before: None }),
        call(PEOPLE, GetDecision { id: DecisionId(text()) }),
        call(PEOPLE, ExplainDecision { id: DecisionId(text()), action: 0 }),
        call(PEOPLE, ChartDecisions { filter: Default::default(), cuts: Vec::new() }),
        call(PEOPLE, CountHits { key: key() }),
        call(PEOPLE, ListInsights {}),
        call(PEOPLE, GetEvidence { key: key(), number: 1 }),
        call(PEOPLE, ListSensitive {}),
        call(&[Author, Reviewer], SetSensitive { path: text(), sensitive: true }),
        call(&[Reviewer], SetSensitive { path: text(), sensitive: false }),
        call(PEOPLE, RunBacktest { id, days: 1, run: 0 }),
        call(PEOPLE, GetShadow { id }),
        call(PEOPLE, GetCanary {}),
        call(&[Admin], StartCanary { id, seen: seen(), percent: 10, field: "user".into() }),
        call(&[Admin], ResizeCanary { id, seen: seen(), percent: 10 }),
        call(&[Admin], StopCanary { id: wire::CanaryId(99) }),
        call(PEOPLE, CountInstances { key: key() }),
        call(PEOPLE, ListInstances { key: key(), state: None, before: None }),
        call(PEOPLE, GetInstance { id: instance() }),
        call(PEOPLE, ListTimeline { id: instance(), before: None }),
        call(PEOPLE, ListInbox { after: None }),
        call(&[Operator], SendAsPerson { id: instance(), event: "go".into(), data: Default::default(), counter: 0 }),
        call(PEOPLE, GetFollowUp { id: DecisionId(text()) }),
        call(PEOPLE, ListPrompts { after: None }),
        call(&[Role::Operator], AnswerPrompt { id: DecisionId(text()), approve: true }),
        call(&[Admin], ListKeys {}),
        call(&[Admin], RotateKeys {}),
        call(&[Admin], GetFleet {}),
        call(&[Admin], ListWebhooks {}),
        call(&[Admin], SaveWebhook { id: None, url: text(), topics: [].into() }),
        call(&[Admin], GetWebhookSecret { id: WebhookId(text()) }),
        call(&[Admin], RemoveWebhook { id: WebhookId(text()) }),
        call(&[Admin], TestWebhook { id: WebhookId(text()) }),
        call(&[Admin], RetryWebhook { id: WebhookId(text()) }),
        call(&[Admin], ListAccounts {}),
        call(&[Admin], CreateAccount { name: text(), roles: [].into(), password: None }),
        call(&[Admin], SetRoles { id: account, seen: [].into(), roles: [].into() }),
        call(&[Admin], IdentifyAccount { id: account, same_as: None }),
        call(&[Admin], SetDisabled { id: account, disabled: true }),
        call(&[Admin], ResetPassword { id: account, password: text() }),
        call(&[Admin], CreateToken { account, label: text() }),
        call(&[Admin], RevokeToken { id: TokenId(99) }),
    ]
}

async fn every_server_function_checks_sign_in_role_and_origin(app: TestApp) {
    let functions = functions();
    let registered: BTreeSet<_> = api::handlers().map(|handler| handler.path).collect();
    let classified = functions.iter().map(|function| function.path).collect();
    let missing: Vec<_> = registered.symmetric_difference(&classified).collect();
    assert!(missing.is_empty(), "say in `functions` who may call {missing:?}");
    walk(&app, functions).await;
}

async fn every_route_checks_sign_in_role_and_origin(app: TestApp) {
    let route = |roles, path| Call { path, body: "{}".into(), roles };
    let routes = vec![
        route(&[Agent], "/decide"),
        Call { body: json!({"document": limit(1)}).to_string(), ..route(&[Author], "/api/v1/changes") },
        Call { body: json!({"machine": "none"}).to_string(), ..route(&[Agent], "/api/v1/instances") },
        Call { body: json!({"event": "go"}).to_string(), ..route(&[Agent], "/api/v1/instances/99/events") },
        Call { body: json!({"status": "failed"}).to_string(), ..route(&[Agent], "/api/v1/executions/99/result") },
        route(&[Reviewer], "/api/v1/changes/99/approve"),
        route(&[Admin], "/api/v1/changes/99/publish"),
    ];
    walk(&app, routes).await;
    for (client, status) in [(&app.browser(), 401), (&app.operator, 403)] {
        client.get("/api/v1/prompts/99").await.expect(status);
        client.post("/api/v1/executions", json!({"token": ""})).await.expect(status);
    }
    app.browser().get("/api/v1/tools").await.expect(401);
    for path in ["/api/v1/changes/99", "/api/v1/decisions/99"] {
        app.browser().get(path).await.expect(401);
        app.agent.get(path).await.expect(403);
        app.operator.get(path).await.expect(404);
    }
}

async fn walk(app: &TestApp, calls: Vec<Call>) {
    let mut callers = vec![(Agent, app.agent.clone())];
    for role in Role::PEOPLE {
        callers.push((role, app.signed_in(role.name()).await));
    }
    let mighty = app.signed_in("all").await;
    for Call { path, body, roles } in calls {
        for origin in [None, Some("null"), Some("http://127.0.0.1:1"), Some("https://elsewhere.example")] {
            let signed_in = Some(mighty.on_page_of(origin));
            let signed_out = (roles == ANYONE).then(|| app.browser().on_page_of(origin));
            for client in signed_in.into_iter().chain(signed_out) {
                let detail = &client.post(path, &body).await.expect(403)["detail"];
                assert!(detail.to_string().contains("own pages"), "{path} from {origin:?}: {detail}");
            }
        }
        if roles == ANYONE {
            continue;
        }
        for nobody in [app.browser(), Client::program(&app.server.url, "not-a-token")] {
            assert_eq!(nobody.post(path, &body).await.status, 401, "{path}");
        }
        for (role, client) in &callers {
            let reply = client.post(path, &body).await;
            let expected: &[u16] = if roles.contains(role) { &[200, 404, 422] } else { &[403] };
            assert!(expected.contains(&reply.status), "{path} as {role}: {}", reply.text());
        }
    }
}
