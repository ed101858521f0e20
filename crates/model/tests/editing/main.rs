//! Edits, undo, the table and typed values, without a browser.

#![cfg(test)]

mod accepted;
mod conditions;
mod formulas;
mod merging;
mod naming;
mod rules;
mod table;
mod typing;
mod values;

use canvas_model::{Condition, Document, Field, FieldType, Op, Policy, Rule, sentence};
use serde_json::{Value, json};

/// A policy over the yes/no fields a, b and c and the number n, with a rule r1, r2… for each condition.
fn policy(conditions: &[Value]) -> Policy {
    let rule = |(when, number)| json!({"id": format!("r{number}"), "when": when, "then": {"outcome": "APPROVE"}});
    let rules: Vec<_> = conditions.iter().zip(1..).map(rule).collect();
    let document = json!({"format": 1, "kind": "policy", "key": "p", "rules": rules});
    let mut policy = Document::try_from(document).expect("a document").as_policy().expect("a policy").clone();
    policy.fields = ["a", "b", "c"].map(|path| Field::new(path, FieldType::Boolean)).into();
    policy.fields.push(Field::new("n", FieldType::Number));
    policy
}

fn yes(field: &str) -> Value {
    json!(Condition::test(field, Op::Is, true))
}

/// Each rule's condition in short: "a and (b or c)".
fn said(policy: &Policy) -> Vec<String> {
    let said = |rule: &Rule| sentence::condition(&rule.when, &policy.fields).text().replace(" is yes", "");
    policy.rules.iter().map(|rule| said(rule)).collect()
}

fn ids(ids: &[&str]) -> Vec<String> {
    ids.iter().map(|id| id.to_string()).collect()
}
