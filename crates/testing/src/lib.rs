//! What the tests of several crates share: policies written in short, and seeded random policies and requests.

mod random;
mod samples;

use std::sync::Arc;

use model::{CompiledPolicy, Document, Policy};
use serde_json::{Value, json};

pub use random::Random;
pub use samples::AWKWARD;

/// A policy document with the keys of `body`. Its key is `p` unless `body` gives one.
pub fn document(mut body: Value) -> Value {
    let entries = body.as_object_mut().expect("a document is an object");
    for (key, value) in [("format", json!(1)), ("kind", json!("policy")), ("key", json!("p"))] {
        entries.entry(key).or_insert(value);
    }
    body
}

/// The policy that [`document`] makes of `body`, valid or not.
pub fn draft(body: Value) -> Policy {
    let document = Document::try_from(document(body)).expect("the document has the right shape");
    document.as_policy().expect("the document is a policy").clone()
}

/// The valid policy that [`document`] makes of `body`.
pub fn policy(body: Value) -> Arc<CompiledPolicy> {
    Arc::new(draft(body).compile().expect("the policy is valid"))
}

/// A test on a field. A `value` of `null` stands for none.
pub fn test(field: &str, op: &str, value: impl Into<Value>) -> Value {
    json!({"field": field, "op": op, "value": value.into()})
}

pub fn rule(id: &str, when: Value, outcome: &str) -> Value {
    json!({"id": id, "when": when, "then": {"outcome": outcome}})
}
