//! Calculated values in the log and in the field catalog.

use api::*;
use model::request::MASKED;
use model::{Document, Lists};
use serde_json::{Value, json};
use testing::{rule, test};
use wire::{CatalogField, Filter, Used};

use crate::support::{Client, Database, TestApp, limit_with};

on_both_databases![what_is_calculated_from_a_sensitive_value_is_masked_even_after_the_formula_has_gone];

fn field(path: &str) -> Value {
    json!({"field": path})
}

fn lending() -> Document {
    let line = json!([{"path": "price", "type": "number"}, {"path": "card", "type": "text"}]);
    let fields = json!([
        {"path": "amount", "type": "number"},
        {"path": "salary", "type": "number"},
        {"path": "memo", "type": "text"},
        {"path": "lines", "type": "items", "fields": line},
        {"path": "yearly", "label": "Yearly", "type": "number", "formula": {"multiply": [field("salary"), 12]}},
        {"path": "score", "label": "Score", "type": "number", "table": "risk"},
        {"path": "total", "type": "number", "formula": {"over": "lines", "take": "sum", "of": field("lines.price")}},
    ]);
    let row =
        json!({"id": "rich", "name": "Well paid", "when": test("yearly", "more_than", 1000), "set": {"score": 4242}});
    let formulas = json!({
        "yearly": field("yearly"),
        "score": field("score"),
        "total": field("total"),
        "cards": {"over": "lines", "take": "list", "of": field("lines.card")},
        "copied": {"copy": "lines"},
        "memo": {"upper": field("memo")},
    });
    let then = json!({
        "outcome": "PROMPT_USER",
        "outputs": {"queue": "loans"},
        "formulas": formulas,
        "message": "Earns {yearly} a year",
        "message_values": {"yearly": field("yearly")},
    });
    let rules = [
        json!({"id": "ask", "when": {"all": [test("score", "more_than", 0), test("total", "more_than", 0)]}, "then": then}),
    ];
    limit_with(0, json!({"fields": fields, "tables": [{"id": "risk", "match": "all", "rules": [row]}], "rules": rules}))
}

fn application() -> Value {
    let lines = json!([{"price": 5, "card": "visa-4111"}, {"price": 2, "card": "visa-5222"}]);
    json!({"amount": 1, "salary": 7654.5, "memo": "by visa-4111", "lines": lines})
}

/// Each way to read the log.
async fn views(who: &Client, id: &wire::DecisionId) -> Vec<String> {
    let mut views = vec![
        json!(who.ok(ListDecisions { filter: Filter::default(), before: None }).await).to_string(),
        json!(who.ok(ListPrompts { after: None }).await).to_string(),
        json!(who.ok(GetDecision { id: id.clone() }).await).to_string(),
    ];
    for route in [&format!("/{id}"), ".csv", ".jsonl", &format!(".jsonl?value={id}")] {
        views.push(who.get(&format!("/api/v1/decisions{route}")).await.text());
    }
    views
}

async fn what_is_calculated_from_a_sensitive_value_is_masked_even_after_the_formula_has_gone(app: TestApp) {
    app.publish(lending()).await;
    let decided = app.ask(application()).await;
    let mut planned = application();
    planned["plan_steps"] = json!([{"tool": "a"}, {"tool": "b"}]);
    app.ask(planned).await;
    assert_eq!(decided.answer.decision.message.as_deref(), Some("Earns 91854 a year"));
    let id = decided.decision_id;
    for path in ["salary", "lines.card"] {
        app.author.ok(SetSensitive { path: path.into(), sensitive: true }).await;
    }

    for is_replaced in [false, true] {
        if is_replaced {
            let harmless = json!({"outcome": "REJECT", "formulas": {"yearly": field("amount")}});
            let rules = [json!({"id": "ask", "when": test("amount", "more_than", 0), "then": harmless})];
            app.publish(limit_with(0, json!({"rules": rules}))).await;
        }
        let seen = app.operator.ok(GetDecision { id: id.clone() }).await.answer.decision;
        let outputs = json!({"queue": "loans", "total": 7, "yearly": MASKED, "score": MASKED, "cards": MASKED, "copied": MASKED, "memo": MASKED});
        assert_eq!((json!(seen.outputs), seen.message), (outputs, Some(format!("Earns {MASKED} a year"))));
        for view in views(&app.operator, &id).await {
            assert!(
                view.contains("Earns") && !view.contains("Earns 9") && !view.to_lowercase().contains("visa"),
                "{view}"
            );
        }
        assert!(views(&app.reviewer, &id).await.iter().all(|view| view.contains("Earns 91854")));

        let explained = async |who: &Client| {
            let mut winner = who.ok(ExplainDecision { id: id.clone(), action: 0 }).await.unwrap().winner.unwrap();
            let values = winner.values.iter().map(|value| (value.shown.text(), value.lines.len()));
            (Vec::from_iter(values), Vec::from_iter(winner.rules.remove(0).marks.iter().map(Option::is_some)))
        };
        let values = |values: [(&str, usize); 3]| Vec::from(values.map(|(shown, lines)| (shown.to_owned(), lines)));
        assert_eq!(explained(&app.operator).await, (values([(MASKED, 0), (MASKED, 0), ("7", 0)]), vec![false, true]));
        assert_eq!(explained(&app.reviewer).await, (values([("91,854", 0), ("4,242", 1), ("7", 0)]), vec![true, true]));
    }
}

#[tokio::test]
async fn the_log_is_searched_by_the_field_of_any_item() {
    let app = TestApp::start(Database::Sqlite).await;
    app.ask(application()).await;
    for (value, found) in [("visa-5222", 1), ("visa", 0)] {
        let exported = app.operator.get(&format!("/api/v1/decisions.jsonl?field=lines.card&value={value}")).await;
        assert_eq!(exported.text().lines().count(), found);
    }
}

#[tokio::test]
async fn the_catalog_shares_a_calculated_field_together_with_what_it_needs() {
    let app = TestApp::start(Database::Sqlite).await;
    let shared = lending().definitions().extract("score", &Lists::new());
    let entries = shared.fields.iter().map(|field| {
        let table = field.table.as_ref().map(|_| shared.tables[0].clone());
        CatalogField { field: field.clone(), group: None, table }
    });
    let entries = Vec::from_iter(entries);
    let save = async |fields: &[CatalogField]| {
        app.author.call(SaveFields { fields: fields.to_vec(), seen: app.author.ok(ListFields {}).await }).await
    };
    refused!(save(&entries[1..]).await, Invalid, "salary");
    assert_eq!(save(&entries).await.unwrap()[1..], entries);

    // The form that edits a label knows nothing of tables.
    let catalog = save(&[CatalogField { table: None, ..entries[2].clone() }]).await.unwrap();
    assert_eq!(catalog[3].table, entries[2].table);
    let sent = CatalogField { field: model::Field::new("yearly", model::FieldType::Number), group: None, table: None };
    refused!(save(&[sent]).await, Conflict, "only one of the two is calculated");
    refused!(app.author.call(RemoveField { path: "salary".into() }).await, Conflict, "Yearly and Score");
    let searchable = app.author.ok(ListRequestFields {}).await;
    assert_eq!(Vec::from_iter(searchable.iter().map(|field| field.path.as_str())), ["action.name", "salary"]);
    assert_eq!(app.author.ok(RemoveField { path: "score".into() }).await.len(), 3);

    let mut document = json!(lending());
    document["rules"].as_array_mut().unwrap().push(rule("other", test("amount", "is", 1), "REJECT"));
    app.publish(document.try_into().unwrap()).await;
    let usages = app.author.ok(FindUsages { used: Used::Field("yearly".into()) }).await;
    assert_eq!(Vec::from_iter(usages[0].parts.iter().map(|(_, name)| name.text())), ["Score", "Rule 1 “ask”"]);
}
