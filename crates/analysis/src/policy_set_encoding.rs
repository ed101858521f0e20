//! How several policies decide together, as formulas.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::Timestamp;
use model::{CompiledPolicy, CompiledThen, Decision, Key, Outcome, Request};

use crate::policy_encoding::{PolicyEncoding, REJECTED, Resolution, Verdict};
use crate::solver::{Cube, Formula, Index, Search, Solver, Source, Unsettled};

pub struct PolicySetEncoding<'a> {
    pub solver: &'a Solver,
    policies: &'a [Arc<CompiledPolicy>],
    pub encodings: Vec<PolicyEncoding<'a>>,
    reaches: Index,
}

/// One way in which a request is decided, other than for unreadable input.
pub struct Winner<'a> {
    /// The index of the policy, unless all abstain.
    pub policy: Option<usize>,
    pub resolution: Resolution,
    pub verdict: &'a CompiledThen,
    /// A bounding box of the requests that it may decide.
    pub hull: Cube,
}

impl Solver {
    pub fn for_policies(policies: &[Arc<CompiledPolicy>], now: Timestamp) -> Result<Self, Unsettled> {
        Self::new(policies.iter().map(|policy| Source::policy(policy)), now)
    }
}

impl<'a> PolicyEncoding<'a> {
    /// Where policies disagree, the result with the highest rank prevails.
    pub fn rank(&self, outcome: Outcome) -> (u8, Outcome, Reverse<&'a Key>) {
        (self.policy.source.priority, outcome, Reverse(&self.policy.source.key))
    }
}

impl<'a> PolicySetEncoding<'a> {
    pub fn new(solver: &'a Solver, policies: &'a [Arc<CompiledPolicy>]) -> Self {
        let encodings: Vec<_> = policies.iter().map(|policy| PolicyEncoding::new(solver, policy)).collect();
        let reaches = Index::new(encodings.iter().map(|encoding| encoding.reach.clone()).collect());
        Self { solver, policies, encodings, reaches }
    }

    /// The policies whose scope may be true or unknown somewhere in `cube`, in order.
    pub fn reaching(&self, cube: &Cube) -> impl Iterator<Item = &PolicyEncoding<'a>> {
        self.reaches.near(cube, &self.solver.budget).into_iter().map(|policy| &self.encodings[policy])
    }

    /// What the reference evaluator decides.
    pub fn replay(&self, request: &Request) -> Decision {
        self.solver.budget.spend(self.encodings.iter().map(|encoding| encoding.rules.len()).sum());
        model::decide(self.policies, request, self.solver.clock)
    }

    /// Every rule and `otherwise` whose bounding box is not empty, and last the rejection where all policies abstain.
    pub fn winners(&self) -> impl Iterator<Item = Winner<'a>> {
        let of_policies = (0..self.encodings.len()).flat_map(|policy| self.winners_of(policy));
        of_policies.chain([Winner {
            policy: None,
            resolution: Resolution::Abstains,
            verdict: &REJECTED,
            hull: Cube::default(),
        }])
    }

    /// The winners of the policy at this index.
    pub fn winners_of(&self, policy: usize) -> impl Iterator<Item = Winner<'a>> {
        let encoding = &self.encodings[policy];
        let rules = encoding.rules.iter().enumerate().map(|(rule, truths)| (Resolution::Rule(rule), truths.yes));
        rules.chain([(Resolution::Otherwise, Formula::TRUE)]).filter_map(move |(resolution, holds)| {
            Some(Winner {
                policy: Some(policy),
                resolution,
                verdict: encoding.verdict(resolution)?,
                hull: encoding.hull(holds)?,
            })
        })
    }

    /// The verdict of `winner`, with its calculated outputs.
    pub fn result(&self, winner: &Winner<'a>) -> Verdict<'a> {
        Verdict::new(self.solver, winner.verdict)
    }

    /// A search among the requests that `winner` decides.
    pub fn search(&self, winner: &Winner) -> Search<'a> {
        let mut search = self.search_alone(winner);
        search.require(self.unbeaten(winner));
        search
    }

    /// A search among the requests that `winner` would decide if there were no other policy.
    pub fn search_alone(&self, winner: &Winner) -> Search<'a> {
        let own = winner.policy.map(|policy| &self.encodings[policy]);
        let ends = own
            .map(|encoding| encoding.ends(&encoding.near(&winner.hull), |resolution| resolution == winner.resolution));
        self.solver.search([self.solver.logic.inside(&winner.hull)].into_iter().chain(ends))
    }

    /// No other policy prevails over `winner`. Valid only inside its hull.
    pub fn unbeaten(&self, winner: &Winner) -> Formula {
        let rank = winner.policy.map(|policy| self.encodings[policy].rank(winner.verdict.outcome));
        let is_other = |rival: &&PolicyEncoding| rank.is_none_or(|(.., Reverse(own))| *own != rival.policy.source.key);
        let rivals =
            self.reaching(&winner.hull).filter(is_other).filter(|rival| Some(rival.rank(Outcome::Reject)) > rank);
        self.solver.logic.all(rivals.map(|rival| {
            let yields =
                |resolution| rival.verdict(resolution).is_none_or(|verdict| Some(rival.rank(verdict.outcome)) < rank);
            rival.ends(&rival.near(&winner.hull), yields)
        }))
    }

    /// No policy decides above `priority`, and any that decides at it approves. Valid only inside `cube`.
    pub fn lets_approve(&self, priority: u8, cube: &Cube) -> Formula {
        self.solver.logic.all(self.reaching(cube).filter(|rival| rival.policy.source.priority >= priority).map(
            |rival| {
                let agrees =
                    |it: &CompiledThen| (rival.policy.source.priority, it.outcome) == (priority, Outcome::Approve);
                rival.ends(&rival.near(cube), |resolution| rival.verdict(resolution).is_none_or(agrees))
            },
        ))
    }

    /// The index of the policy at `key`, if it has rate limits.
    pub fn limited(&self, key: &Key) -> Option<usize> {
        self.policies.iter().position(|policy| policy.source.key == *key && !policy.source.limits.is_empty())
    }

    /// The request is approved, and must keep within rate limits of the policy at `key`. Valid only inside `cube`.
    pub fn is_limited_by(&self, key: &Key, cube: &Cube) -> Formula {
        let Some(encoding) = self.limited(key).map(|policy| &self.encodings[policy]) else { return Formula::FALSE };
        let approves =
            |resolution| encoding.verdict(resolution).is_some_and(|verdict| verdict.outcome == Outcome::Approve);
        let own = encoding.ends(&encoding.near(cube), approves);
        self.solver.logic.all([own, self.lets_approve(encoding.policy.source.priority, cube)])
    }

    /// The keys for which the reference evaluator finds [`Self::is_limited_by`] true.
    pub fn replay_limits(&self, request: &Request) -> Vec<&'a Key> {
        if self.policies.iter().all(|policy| policy.source.limits.is_empty()) {
            return Vec::new();
        }
        model::limiting(self.policies, request, self.solver.clock).into_iter().map(|it| &it.source.key).collect()
    }

    /// The result that prevails is one that `accept` accepts. Valid only inside `cube`.
    pub fn decides(&self, cube: &Cube, accept: impl Fn(&CompiledThen) -> bool) -> Formula {
        self.decides_where(cube, |verdict| accept(verdict.then).into())
    }

    /// The formula from `accept` holds for the result that prevails. Valid only inside `cube`.
    pub fn decides_where(&self, cube: &Cube, accept: impl Fn(Verdict<'a>) -> Formula) -> Formula {
        let logic = &self.solver.logic;
        let near: Vec<_> = self.reaching(cube).map(|encoding| (encoding, encoding.near(cube))).collect();
        // The policies together also form a list in which the first match wins: each one's outcomes, ordered by rank.
        let mut ranked = BTreeSet::new();
        for (index, (encoding, rules)) in near.iter().enumerate() {
            let resolutions =
                rules.iter().map(|&rule| Resolution::Rule(rule)).chain([Resolution::Unreadable, Resolution::Otherwise]);
            ranked.extend(
                resolutions
                    .filter_map(|resolution| Some((encoding.rank(encoding.verdict(resolution)?.outcome), index))),
            );
        }
        let ranked: Vec<_> = ranked.into_iter().map(|((_, outcome, _), index)| (index, outcome)).collect();
        ranked.chunk_by(|one, next| one.0 == next.0).fold(accept(Verdict::rejected()), |lower, turn| {
            let (encoding, rules) = &near[turn[0].0];
            let given = |resolution| {
                encoding.result(resolution).filter(|verdict| turn.iter().any(|(_, ours)| *ours == verdict.then.outcome))
            };
            if [Formula::TRUE, Formula::FALSE].contains(&lower) {
                return encoding.ends_where(rules, |resolution| given(resolution).map_or(lower, &accept));
            }
            let passes = logic.all([encoding.ends(rules, |resolution| given(resolution).is_none()), lower]);
            logic.any([
                encoding.ends_where(rules, |resolution| given(resolution).map_or(Formula::FALSE, &accept)),
                passes,
            ])
        })
    }
}
