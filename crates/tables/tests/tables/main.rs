//! Tables in, tables out, and batches.
#![cfg(test)]

mod batches;
mod calculations;
mod choosing_again;
mod decision_tables;
mod dmn_models;
mod fuzz;
mod graphs;
mod hand_made;
mod lists;
mod round_trip;
mod scxml;
mod spreadsheets;
mod workbooks;

use canvas_tables::Error;
use canvas_tables::import::{self, ImportOptions};
use model::{Policy, sentence};
use serde_json::{Value, json};

fn import_with(file: impl AsRef<[u8]>, options: &ImportOptions) -> Result<Policy, Error> {
    import::preview(file.as_ref(), "Limits", options)?.into_policy()
}

fn import(file: impl AsRef<[u8]>) -> Policy {
    import_with(file, &ImportOptions::default()).expect("the file imports")
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    import_with(file, &ImportOptions::default()).expect_err("the file is refused").to_string()
}

/// The outputs of a request that a person is asked about, or else the outcome or the reason for rejecting it.
fn result(policy: &Policy, request: Value) -> Value {
    let compiled = std::sync::Arc::new(policy.compile().expect("the policy is valid"));
    let request = request.as_object().expect("a request is an object");
    let answer = json!(model::decide(&[compiled], request, model::Clock::Fixed(jiff::Timestamp::UNIX_EPOCH)));
    match (answer["decision"].as_str(), &answer["fallback_reason"]) {
        (Some("PROMPT_USER"), _) => answer["outputs"].clone(),
        (_, Value::Null) => answer["decision"].clone(),
        (_, reason) => reason.clone(),
    }
}

fn sentences(policy: &Policy) -> Vec<String> {
    policy.rules.iter().map(|rule| sentence::rule(rule, &policy.fields).text()).collect()
}
