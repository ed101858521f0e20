//! Stock OPA agents that decide with the live documents: what they fetch, and what they report.

mod agents;
mod api;
mod bundle;
mod contact;
mod differences;
mod inference;
mod logs;

pub use self::api::OpaFleet;
pub use self::contact::has_fleet;
pub use self::differences::fleet_differences;
