use api::*;
use findings::Advisory;
use messages::Message;
use model::request::ACTION_NAME;
use model::{Field, FieldType, Part};
use serde_json::json;
use testing::{rule, test};
use wire::{CatalogField, Used};

use crate::support::{TestApp, limit, limit_with};

on_both_databases![
    fields_are_saved_together_or_not_at_all,
    one_author_never_replaces_anothers_field_unseen,
    a_catalog_edit_changes_no_decision,
    uses_are_found_in_live_documents_and_drafts,
    the_saved_advisories_are_the_ones_that_review_uses,
    overrides_between_live_policies_are_listed,
    a_rejection_by_the_action_catalog_is_explained_in_its_own_terms,
];

async fn save(app: &TestApp, fields: &[(&str, FieldType)]) -> SaveFields {
    let entry = |&(path, kind): &(&str, _)| CatalogField {
        field: Field::new(path, kind),
        group: Some(" User ".into()),
        table: None,
    };
    SaveFields { fields: fields.iter().map(entry).collect(), seen: app.author.ok(ListFields {}).await }
}

fn paths(catalog: &[CatalogField]) -> Vec<&str> {
    catalog.iter().map(|entry| entry.field.path.as_str()).collect()
}

async fn fields_are_saved_together_or_not_at_all(app: TestApp) {
    use FieldType::{Integer, Number, Text};
    app.author.ok(save(&app, &[("user.age", Number), ("user.name", Text)]).await).await;
    let catalog = app.author.ok(save(&app, &[("user.age", Integer)]).await).await;
    assert_eq!(paths(&catalog), [ACTION_NAME, "user.age", "user.name"]);
    assert_eq!((catalog[1].field.kind, catalog[1].group.as_deref()), (Integer, Some("User")));

    refused!(
        app.author.call(save(&app, &[("fine", Text), ("user.age.years", Integer)]).await).await,
        Invalid,
        "runs through"
    );
    refused!(app.author.call(save(&app, &[(ACTION_NAME, Number)]).await).await, Invalid, ACTION_NAME);
    refused!(app.author.call(RemoveField { path: ACTION_NAME.into() }).await, Invalid, ACTION_NAME);
    app.author.ok(RemoveField { path: "user.age".into() }).await;
    assert_eq!(paths(&app.operator.ok(ListFields {}).await), [ACTION_NAME, "user.name"]);
}

async fn one_author_never_replaces_anothers_field_unseen(app: TestApp) {
    let late = save(&app, &[("age", FieldType::Text)]).await;
    let other = save(&app, &[("name", FieldType::Text)]).await;
    app.author.ok(save(&app, &[("age", FieldType::Integer)]).await).await;
    refused!(app.author.call(late).await, Conflict, "age");
    assert_eq!(app.author.ok(other).await[1].field.kind, FieldType::Integer);
}

async fn a_catalog_edit_changes_no_decision(app: TestApp) {
    app.author.ok(save(&app, &[("amount", FieldType::Number)]).await).await;
    app.publish(limit(100)).await;
    app.author.ok(save(&app, &[("amount", FieldType::Text)]).await).await;
    app.assert_limit(100).await;
}

async fn uses_are_found_in_live_documents_and_drafts(app: TestApp) {
    app.publish(limit(100)).await;
    let listed = json!({"field": "amount", "op": "one_of", "list": "round"});
    let rules = [rule("always", json!({"all": []}), "REJECT"), rule("round", json!({"not": listed}), "REJECT")];
    let draft =
        json!({"key": "other", "lists": {"round": [10]}, "scope": test("amount", "at_least", 0), "rules": rules});
    let id = app.draft(limit_with(0, draft)).await;
    let find = async |used| {
        let usages = app.operator.ok(FindUsages { used }).await.into_iter();
        let parts = |parts: Vec<(Part, Message)>| parts.into_iter().map(|(part, _)| part).collect::<Vec<_>>();
        usages.map(|usage| (usage.change, parts(usage.parts))).collect::<Vec<_>>()
    };
    let small = Part::Rule("small".into());
    let round = Part::Rule("round".into());
    let of_amount = [(None, vec![small]), (Some(id), vec![Part::Scope, round.clone()])];
    assert_eq!(find(Used::Field("amount".into())).await, of_amount);
    assert_eq!(find(Used::List("round".into())).await, [(Some(id), vec![round])]);
    assert_eq!(find(Used::Field("round".into())).await, []);
}

async fn the_saved_advisories_are_the_ones_that_review_uses(app: TestApp) {
    let rules = [rule("young", test("age", "less_than", 18), "APPROVE")];
    let id = app.propose(limit_with(0, json!({"fields": [{"path": "age", "type": "integer"}], "rules": rules}))).await;
    let advised = async || {
        let findings = app.review(id).await.assessment.unwrap().report.findings;
        findings.iter().any(|finding| finding.advisory.as_deref() == Some("minors"))
    };
    assert!(advised().await);

    let seen = app.reviewer.ok(GetAdvisories {}).await.entries.into_iter().find(|entry| entry.id == "minors").unwrap();
    let untitled = Advisory { title: " ".into(), ..seen.clone() };
    refused!(app.reviewer.call(SaveAdvisory { seen: None, advisory: untitled }).await, Invalid, "needs a title");
    app.reviewer.ok(SaveAdvisory { advisory: Advisory { enabled: false, ..seen.clone() }, seen: Some(seen) }).await;
    assert!(!advised().await);
}

async fn overrides_between_live_policies_are_listed(app: TestApp) {
    app.publish(limit(100)).await;
    app.publish(limit_with(50, json!({"key": "above", "priority": 90}))).await;
    let overrides = app.operator.ok(ListOverrides {}).await;
    let pairs: Vec<_> = overrides.iter().map(|found| (found.winner.as_str(), found.loser.as_str())).collect();
    assert_eq!(pairs, [("above", "limit")]);
}

async fn a_rejection_by_the_action_catalog_is_explained_in_its_own_terms(app: TestApp) {
    let parameters = json!({"type": "object", "properties": {"amount": {"type": "number", "maximum": 5000}}});
    let pay = json!({"id": "pay", "parameters": parameters, "roles": ["clerk"], "risk_level": "low"});
    app.publish(testing::catalog_document(json!({"actions": [pay]})).try_into().unwrap()).await;
    app.author.ok(SetSensitive { path: "action.params.amount".into(), sensitive: true }).await;
    let request = json!({"action": {"name": "pay", "params": {"amount": 5000.01}}, "user": {"role": "guest"}});
    let id = app.ask(request).await.decision_id;

    let refusals =
        ["Amount is 5,000.01, but it must be a number of at most 5,000", "Role is guest, but this action is for clerk"];
    for (viewer, shown) in [(&app.reviewer, &refusals[..]), (&app.operator, &refusals[1..])] {
        let why = viewer.ok(ExplainDecision { id: id.clone(), action: 0 }).await.unwrap();
        assert_eq!(
            (why.winner, why.refusals),
            (None, Vec::from_iter(shown.iter().map(|text| Message::verbatim(*text))))
        );
    }
}
