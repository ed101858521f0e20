//! The examples, as a gallery to start from.

use model::Document;
use wire::Result;

use crate::{Caller, Service, fault};

macro_rules! examples {
    ($($name:literal),*) => { &[$(include_bytes!(concat!("../../../examples/", $name, ".json"))),*] };
}

const EXAMPLES: &[&[u8]] = examples![
    "transfer-limits",
    "vip-first-deposit",
    "refunds",
    "ticket-routing",
    "agent-tool-guard",
    "guardian-confirmation",
    "withdrawal-limit",
    "vip-withdrawal-limit",
    "privacy",
    "intent-routing",
    "echo",
    "action-catalog",
    "refund-machine",
    "support-dialogue",
    "agent-task"
];

impl Service {
    pub async fn list_templates(&self, caller: &Caller) -> Result<Vec<Document>> {
        caller.require_person()?;
        EXAMPLES.iter().map(|example| Document::from_json(example).map_err(fault)).collect()
    }
}
