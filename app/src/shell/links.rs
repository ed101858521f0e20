//! The address of each page that has a parameter. `routes` reads them back.

use model::{Key, Kind};
use wire::{ChangeId, DecisionId, InstanceId};

pub const MACHINES: &str = "/machines";
pub const CATALOG: &str = "/catalog";
pub const ACTIONS: &str = "/catalog/actions";

pub fn policy(key: &Key) -> String {
    format!("/policies/{key}")
}

pub fn machine(key: &Key) -> String {
    format!("{MACHINES}/{key}")
}

pub fn document(kind: Kind, key: &Key) -> String {
    match kind {
        Kind::Policy => policy(key),
        Kind::Machine => machine(key),
        Kind::Catalog => ACTIONS.into(),
    }
}

pub fn instance(id: &InstanceId) -> String {
    format!("/instances/{id}")
}

pub fn decision(id: &DecisionId) -> String {
    format!("/decisions/{id}")
}

pub fn draft(id: ChangeId) -> String {
    format!("/drafts/{id}")
}

pub fn review(id: ChangeId) -> String {
    format!("/reviews/{id}")
}

pub fn comparison(key: &Key, before: u32, after: u32) -> String {
    format!("/compare/{before}/{after}/{key}")
}
