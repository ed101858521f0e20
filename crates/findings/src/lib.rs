//! What the checks and the diff report, as plain data. The `analysis` crate computes it.
//!
//! Code that only carries or shows results depends on this crate, and so does not need the solver. Sentences are held
//! as [`messages::Message`] values, which get their words when they are shown or serialized.

mod advisories;
mod built_in;
mod decider;
mod diff;
mod explanation;
mod finding;
mod hints;
mod locator;
mod machine_diff;
mod phrase;
mod report;
mod worst_case;

pub use advisories::{Advisories, Advisory, Matcher, Offer, Pattern};
pub use decider::{Decider, Route, Step};
pub use diff::{Change, ChangeKind, Diff, LimitChange, Move};
pub use explanation::{Anchor, Conditions, Consequence, ConsequenceKind, ExplainedEdit, Explanation, OutcomeChange};
pub use finding::{Code, Example, Finding, Fix, Severity};
pub use hints::{Coverage, Override, Suggestion, ValueRange};
pub use locator::{Locator, Place};
pub use machine_diff::{Alteration, Divergence, MachineDiff, PartChange, PermissionChanges, TieChange};
pub use phrase::{Phrase, Piece};
pub use report::{GuaranteeResult, Proof, Report, TestResult};
pub use worst_case::{Ceiling, WorstCase};

messages::catalog!("../../locales": "findings", "findings-explanation");
