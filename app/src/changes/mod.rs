//! One version of a document laid over another. A review, a comparison, an import and a live document are all drawn
//! from these parts.

mod blocks;
mod brief;
mod cards;
mod catalog;
mod comments;
mod consequences;
mod details;
mod discussion;
mod edits;
mod guarantees;
mod impact;
mod logged;
mod machine;
mod outline;
mod policy;
mod rego;
mod rules;
mod subject;
mod tests;
mod totals;
mod values;

pub use self::blocks::{marked_when, properties};
pub use self::brief::edits_in_brief;
pub use self::catalog::Actions;
pub use self::comments::Conversation;
pub use self::details::{Settings, VocabularyTab};
pub use self::discussion::Discussion;
pub use self::edits::{AllEdits, Edits};
pub use self::guarantees::{GuaranteeAlert, GuaranteesTab};
pub use self::impact::fallback_cause;
pub use self::logged::{BacktestRun, samples};
pub use self::machine::MachineChange;
pub use self::policy::PolicyChange;
pub use self::rego::RegoTab;
pub use self::rules::RulesTab;
pub use self::subject::{Facet, Subject, Viewing};
pub use self::tests::TestsTab;
pub use self::totals::Totals;
