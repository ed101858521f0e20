//! The solver, the checks and the diff of decisions. Their results are the types of the `findings` crate.
//!
//! Nothing here does I/O, reads a clock or starts a thread, so the browser checks a draft with the same code that
//! guards publishing. Where a function takes `now`, that is the time for tests that name none, and the time near which
//! examples are placed. It never changes what is proved, and neither does the reader's language.

mod calculated_cases;
mod checks;
mod comparison;
mod diff;
mod explain;
mod labels;
mod lowering;
mod machine;
mod nearest;
mod overrides;
mod policy_encoding;
mod policy_set_encoding;
mod probe;
mod ranges;
mod reach;
mod solver;
mod test_cases;

pub use checks::{check, check_change, check_draft, weakened_rules};
pub use comparison::{DiffClassifier, diff, review_diff};
pub use machine::{check_machine, diff_machine};
pub use nearest::nearest;
pub use overrides::overrides;
pub use ranges::ranges;
pub use solver::stoppable;
pub use test_cases::{boundary_cases, coverage, suggest_tests};

messages::catalog!("../../locales": "analysis", "analysis-conditions", "analysis-explanation", "analysis-machines", "analysis-values", "checks");
