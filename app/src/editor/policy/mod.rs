//! The editor of a policy.

mod cards;
mod details;
mod expectation;
mod guarantees;
mod guide;
mod layout;
mod limits;
mod message;
mod outcomes;
mod outputs;
mod rego;
mod rule_card;
mod rule_list;
mod table;
mod tests;
mod toolbar;
mod try_it;
mod values;

pub use layout::PolicyEditor;
