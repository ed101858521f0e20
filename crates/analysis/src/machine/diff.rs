//! What two versions of a machine do differently.

use jiff::Timestamp;
use model::machine::Event;
use model::{CompiledMachine, Key};
use serde::{Deserialize, Serialize};

use super::parts::{self, PartChange};
use crate::Diff;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MachineDiff {
    pub document: Key,
    /// Whether every sequence of events gets the same answers. `None` when it could be neither proved nor refuted.
    pub equivalent: Option<bool>,
    pub parts: Vec<PartChange>,
    /// There is one when both versions exist and are not equivalent.
    pub example: Option<Divergence>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Divergence {
    /// A shortest sequence after which the two differ. Both accept all but the last event alike.
    pub events: Vec<Event>,
    pub message: String,
}

/// `None` if neither side has the machine.
pub fn diff_machine(
    old: Option<&CompiledMachine>,
    new: Option<&CompiledMachine>,
    _now: Timestamp,
) -> Option<MachineDiff> {
    let parts = parts::changes(old.map(|old| &old.source), new.map(|new| &new.source));
    let equivalent = parts.is_empty().then_some(true);
    Some(MachineDiff { document: new.or(old)?.source.key.clone(), equivalent, parts, example: None })
}

impl Diff {
    /// This diff of policies, and that of machines beside them.
    pub fn with_machines(self, machines: impl IntoIterator<Item = MachineDiff>) -> Self {
        let machines: Vec<_> = machines.into_iter().collect();
        let answers: Vec<_> = machines.iter().map(|machine| machine.equivalent).chain([self.equivalent]).collect();
        let equivalent = [Some(false), None].into_iter().find(|worst| answers.contains(worst)).unwrap_or(Some(true));
        Self { equivalent, machines, ..self }
    }
}
