//! The checks of a machine, one to a file, and what two machines do differently.

mod diff;
mod failing_test;
mod parts;
mod unknown_action;
mod waits_forever;

use jiff::Timestamp;
use model::CompiledMachine;

pub use self::diff::{Divergence, MachineDiff, diff_machine};
pub use self::parts::{Alteration, PartChange};
use crate::Report;

/// `actions` are the catalog's. With none, any action may be allowed.
pub fn check_machine(machine: &CompiledMachine, actions: &[String], now: Timestamp) -> Report {
    let mut report = Report::default();
    report.findings.extend(failing_test::check(machine, now));
    report.findings.extend(waits_forever::check(machine));
    report.findings.extend(unknown_action::check(machine, actions));
    report
}
