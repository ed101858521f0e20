//! The address of each page that has a parameter. `routes` reads them back.

use model::Key;
use wire::ChangeId;

pub fn policy(key: &Key) -> String {
    format!("/policies/{key}")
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
