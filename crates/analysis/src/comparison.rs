//! The diff of two sets of policies: its rows, its moves and its explanation.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use findings::{Diff, Move};
use jiff::Timestamp;
use model::{CompiledPolicy, Decision, Key, NOW, Request};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::diff::{RouteFinder, RouteSet, Row, RowSet, Shift, Sides, edited_keys, sources};
use crate::explain::explain;
use crate::solver::Solver;
use crate::{lowering, reach};

type Policies = Vec<Arc<CompiledPolicy>>;

/// Compares what `old` and `new` decide, over all requests.
pub fn diff(old: &[Arc<CompiledPolicy>], new: &[Arc<CompiledPolicy>], now: Timestamp) -> Diff {
    DiffClassifier::new(old, new, now).diff
}

/// [`diff`] without its `moves`, which depend on the fields of every policy. So the policies that the change cannot
/// touch are left out, and cost next to nothing.
pub fn review_diff(old: &[Arc<CompiledPolicy>], new: &[Arc<CompiledPolicy>], now: Timestamp) -> Diff {
    let [old, new] = reach::narrow(old, new);
    Diff { moves: Vec::new(), ..diff(&old, &new, now) }
}

/// A diff that can also say which of its rows a request belongs to.
pub struct DiffClassifier {
    pub diff: Diff,
    rows: Option<(Vec<Row>, Solver, [Policies; 2])>,
}

impl DiffClassifier {
    pub fn new(old: &[Arc<CompiledPolicy>], new: &[Arc<CompiledPolicy>], now: Timestamp) -> Self {
        let unsettled = || Self { diff: to_diff(&RowSet::default(), &RouteSet::default()), rows: None };
        Self::compare(old, new, now).unwrap_or_else(unsettled)
    }

    fn compare(old: &[Arc<CompiledPolicy>], new: &[Arc<CompiledPolicy>], now: Timestamp) -> Option<Self> {
        let lowered = lowering::lower_sides(old, new)?;
        let [before, after] = &lowered;
        let edited = edited_keys(old, new);
        let solver = Solver::new(sources(before, after, &edited), now).ok()?;
        let sides = Sides::new(&solver, before, after);

        let mut rows = RowSet::find(&sides);
        let is_same = rows.is_all && rows.rows.is_empty() && !sides.has_calculated_outputs();
        let routes = if is_same { RouteSet::none() } else { RouteFinder::new(&sides, &edited).find_all() };
        rows.finish(&sides, &routes);

        let mut diff = to_diff(&rows, &routes);
        // The catalog's rules are generated, so a reviewer could not make sense of their edits.
        if !old.iter().chain(new).any(|policy| policy.listing.is_some() && edited.contains(&policy.source.key)) {
            diff.explanation = Some(explain(&sides, &edited, &routes, &diff, now));
        }
        let strip = |example: &mut Request, decisions: [&Decision; 2]| {
            lowering::strip_foreign_parameters(example, decisions.map(|it| it.decision), [old, new], now);
        };
        diff.changes.iter_mut().for_each(|change| strip(&mut change.example, [&change.from, &change.to]));
        diff.moves.iter_mut().for_each(|found| strip(&mut found.example, [&found.from, &found.to]));
        let edits = diff.explanation.iter_mut().flat_map(|explanation| &mut explanation.edits);
        edits.flat_map(|edit| &mut edit.consequences).for_each(|it| strip(&mut it.example, it.decisions.each_ref()));
        Some(Self { diff, rows: Some((rows.rows, solver, lowered)) })
    }

    /// The first row that describes `request`. It has one action, on which the old and the new policies made
    /// `decisions` at `now`, before any rate limit.
    pub fn row_of(&self, request: &Request, now: Timestamp, decisions: [&Decision; 2]) -> Option<usize> {
        let (.., [old, new]) = self.rows.as_ref()?;
        let wanted = Shift::between(decisions, [old, new]);
        self.first(request, now, |shift| *shift == wanted).filter(|_| decisions[0].differs_from(decisions[1]))
    }

    /// The first row about the rate limits of `policy` that describes `request`, which both sides approve.
    pub fn limit_row_of(&self, request: &Request, now: Timestamp, policy: &Key) -> Option<usize> {
        self.first(request, now, |shift| matches!(shift, Shift::Limit { key, .. } if key == policy))
    }

    fn first(&self, request: &Request, now: Timestamp, accept: impl Fn(&Shift) -> bool) -> Option<usize> {
        let (rows, solver, _) = self.rows.as_ref()?;
        let mut request = request.clone();
        request.insert(NOW.into(), now.to_string().into());
        let holds = |cube| solver.holds(cube, &request);
        rows.iter().position(|row| accept(&row.shift) && holds(&row.region) && !row.excluded.iter().any(holds))
    }
}

/// The fingerprint hashes what the rows mean, and none of their words. Where rows only sum up, it has the routes too.
fn to_diff(rows: &RowSet, routes: &RouteSet) -> Diff {
    let complete = rows.is_all;
    let changes = Vec::from_iter(rows.rows.iter().map(|row| row.change.clone()));
    let mut meanings = BTreeSet::from_iter(rows.rows.iter().map(|row| row.meaning.to_string()));
    if rows.is_summary {
        meanings.extend(routes.found.iter().map(|found| json!([found.route, found.outcomes()]).to_string()));
    }
    let fingerprint = hex::encode(Sha256::digest(json!([complete, meanings]).to_string()));
    let equivalent = if changes.is_empty() { complete.then_some(true) } else { Some(false) };
    Diff { equivalent, changes, moves: moves(routes), explanation: None, complete, fingerprint, machines: Vec::new() }
}

/// Several routes are one move where they differ only in why a rule rejects, or in what an overruled policy does.
fn moves(routes: &RouteSet) -> Vec<Move> {
    let mut seen = HashSet::new();
    let witnesses = routes.found.iter().filter(|found| found.is_complete).map(|found| &found.witness);
    let witnesses =
        witnesses.filter(|it| seen.insert(it.decisions.each_ref().map(|it| (&it.policy_id, &it.rule_id, it.decision))));
    let moves = witnesses.map(|witness| {
        let [from, to] = witness.decisions.clone();
        Move { from, to, example: witness.request.clone() }
    });
    moves.collect()
}
