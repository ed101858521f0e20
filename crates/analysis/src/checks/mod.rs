//! The checks, one to a file. Each file opens with its page of the manual.

mod advisory;
mod advisory_in_values;
mod broken_guarantee;
mod change;
mod division_by_zero;
mod extent;
mod failing_test;
mod field_conflict;
mod gap;
mod impossible_rule;
mod ineffective_rate_limit;
pub(crate) mod not_proven;
mod overlap;
mod overridden_rule;
mod policy_analysis;
mod policy_set;
mod redundant_rule;
mod reversed_validity;
mod shadowed_rule;
mod single_policy;
mod unused_line;
mod unused_value;
mod weakened_rule;

pub use self::change::{check_change, check_draft};
pub use self::policy_set::check;
pub use self::weakened_rule::weakened_rules;
