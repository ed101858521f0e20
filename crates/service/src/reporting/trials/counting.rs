//! Sorting the requests that a change decides differently into the rows of its diff, and adding them up.

use std::collections::HashMap;
use std::sync::Arc;

use analysis::DiffClassifier;
use findings::{Diff, Locator, OutcomeChange};
use jiff::Timestamp;
use model::{Clock, CompiledPolicy, Datum, Decision, Fraction, Key, Request, Rounding};
use wire::{Disagreement, Total};

use crate::live::DocumentSet;

/// Says which row of [`wire::Backtest::rows`] a request belongs to.
pub enum RowFinder {
    /// With the row of each edit's first consequence.
    Consequences(Locator, Vec<usize>),
    /// The diff of the action catalog is not told edit by edit.
    Changes(Box<DiffClassifier>),
}

impl RowFinder {
    /// It comes with the number of rows.
    pub fn new(diff: &Diff, sets: [&DocumentSet; 2], now: Timestamp) -> (Self, usize) {
        let Some(explanation) = &diff.explanation else {
            let classifier = DiffClassifier::new(sets[0].policies(), sets[1].policies(), now);
            let rows = classifier.diff.changes.len();
            return (Self::Changes(Box::new(classifier)), rows);
        };
        let mut rows = 0;
        let first_rows = Vec::from_iter(explanation.edits.iter().map(|edit| {
            rows += edit.consequences.len();
            rows - edit.consequences.len()
        }));
        (Self::Consequences(Locator::new(explanation), first_rows), rows)
    }

    /// For a request of one action, on which `sets` made different `decisions` before any rate limit.
    pub fn by_rules(
        &self,
        sets: [&DocumentSet; 2],
        request: &Request,
        at: Timestamp,
        decisions: [&Decision; 2],
    ) -> Option<usize> {
        match self {
            Self::Consequences(locator, first_rows) => {
                let found = locator.locate(decisions, sets.map(DocumentSet::policies), request, Clock::Fixed(at));
                found.map(|(edit, consequence)| first_rows[edit] + consequence)
            }
            Self::Changes(classifier) => classifier.row_of(request, at, decisions),
        }
    }

    /// For a request that both sides approve, and that a rate limit of `policy` stops on one of them.
    pub fn by_limit(&self, request: &Request, at: Timestamp, policy: &Key) -> Option<usize> {
        match self {
            Self::Consequences(locator, first_rows) => {
                locator.locate_limit(policy).map(|(edit, consequence)| first_rows[edit] + consequence)
            }
            Self::Changes(classifier) => classifier.limit_row_of(request, at, policy),
        }
    }
}

/// The requests and their amounts for each change of outcome.
pub struct OutcomeTotals {
    /// The path of the changed policy's amount, with the version of the policy that reads it.
    amount: Option<(String, Arc<CompiledPolicy>)>,
    found: HashMap<OutcomeChange, (usize, Option<Fraction>)>,
}

impl OutcomeTotals {
    pub fn new(diff: &Diff, sets: [&DocumentSet; 2], key: &Key) -> Self {
        let worst_case = diff.explanation.as_ref().and_then(|explanation| explanation.worst_case.as_ref());
        let amount = worst_case.and_then(|worst_case| {
            let mut versions = sets.into_iter().rev().filter_map(|set| set.compiled(key).policy);
            Some((worst_case.path.clone(), versions.find(|policy| policy.source.field(&worst_case.path).is_some())?))
        });
        Self { amount, found: HashMap::new() }
    }

    /// A request whose amount is missing or unreadable counts, and adds nothing to the sum.
    pub fn add(&mut self, found: &Disagreement, request: &Request) {
        let change = OutcomeChange { from: found.live.decision, to: found.changed.decision };
        let amount = self.amount_of(request, found.at);
        let (count, sum) = self.found.entry(change).or_default();
        *count += 1;
        if let Some(amount) = amount {
            *sum.get_or_insert_default() += amount;
        }
    }

    fn amount_of(&self, request: &Request, at: Timestamp) -> Option<Fraction> {
        let (path, policy) = self.amount.as_ref()?;
        match policy.vocabulary.read(request, Clock::Fixed(at)).value(policy.vocabulary.id(path)?) {
            Ok(Datum::Number(amount)) => Some(amount),
            _ => None,
        }
    }

    pub fn totals(&self) -> Vec<Total> {
        let total = |(change, (count, sum)): (&OutcomeChange, &(usize, Option<Fraction>))| Total {
            change: *change,
            count: *count,
            amount: sum.as_ref().map(|sum| sum.rounded(Rounding::Round, 2).to_f64()),
        };
        let mut totals = Vec::from_iter(self.found.iter().map(total));
        totals.sort_by_key(|total| total.change.rank());
        totals
    }
}
