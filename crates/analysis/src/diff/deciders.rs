//! The deciders of one side, by the names that decisions give them.

use std::collections::HashMap;

use findings::{Decider, Step};
use model::{CompiledRule, Key};

use crate::policy_encoding::{PolicyEncoding, REJECTED, Resolution};
use crate::policy_set_encoding::{PolicySetEncoding, Winner};
use crate::solver::{Cube, Formula};

pub struct Deciders<'a> {
    pub policy_set: &'a PolicySetEncoding<'a>,
    policies: HashMap<&'a Key, usize>,
    rules: HashMap<(&'a Key, &'a str), usize>,
}

impl<'a> Deciders<'a> {
    pub fn new(policy_set: &'a PolicySetEncoding<'a>) -> Self {
        let policies = policy_set.encodings.iter().map(|encoding| encoding.policy);
        let rules = policies
            .clone()
            .flat_map(|policy| policy.rules.iter().map(|rule| (&policy.source.key, rule.source.id.as_str())).zip(0..));
        Self { policy_set, rules: rules.collect(), policies: policies.map(|it| &it.source.key).zip(0..).collect() }
    }

    pub fn policy(&self, key: &Key) -> Option<&'a PolicyEncoding<'a>> {
        Some(&self.policy_set.encodings[*self.policies.get(key)?])
    }

    /// The index of the rule at which `step` is.
    pub fn rule_index(&self, key: &Key, step: &Step) -> Option<usize> {
        let (Step::Rule(id) | Step::Unreadable(Some(id))) = step else { return None };
        self.rules.get(&(key, id.as_str())).copied()
    }

    pub fn rule(&self, Decider { policy, step }: &Decider) -> Option<&'a CompiledRule> {
        let key = policy.as_ref()?;
        Some(&self.policy(key)?.policy.rules[self.rule_index(key, step)?])
    }

    pub fn resolution(&self, key: &Key, step: &Step) -> Resolution {
        match step {
            Step::Unreadable(_) => Resolution::Unreadable,
            Step::Otherwise => Resolution::Otherwise,
            Step::OutOfScope | Step::Rule(_) => {
                self.rule_index(key, step).map_or(Resolution::Abstains, Resolution::Rule)
            }
        }
    }

    /// A bounding box of the requests in `cube` that `decider` may decide.
    pub fn hull(&self, Decider { policy, step }: &Decider, cube: &Cube) -> Cube {
        let narrowed = || {
            let key = policy.as_ref()?;
            let encoding = self.policy(key)?;
            let holds = match self.rule_index(key, step) {
                Some(index) => Self::stops_at(encoding, index, step),
                None if *step == Step::Otherwise => Formula::TRUE,
                None => return None,
            };
            encoding.hull(holds)?.and(cube)
        };
        narrowed().unwrap_or_else(|| cube.clone())
    }

    /// Holds where a request that gets as far as this rule makes `step` there.
    fn stops_at(encoding: &PolicyEncoding, index: usize, step: &Step) -> Formula {
        let logic = &encoding.solver.logic;
        let truths = encoding.rules[index];
        let holds = if encoding.policy.rules[index].takes_unknown() { !truths.no } else { truths.yes };
        let decides = logic.all([holds, encoding.has_outputs(Resolution::Rule(index))]);
        if matches!(step, Step::Rule(_)) { decides } else { logic.all([!truths.no, !decides]) }
    }

    /// The policy at `key` stops at `step`, whether or not it prevails. Valid only inside `cube`.
    pub fn reaches(&self, key: &Key, step: &Step, cube: &Cube) -> Formula {
        let Some(encoding) = self.policy(key) else { return Formula::FALSE };
        let logic = &encoding.solver.logic;
        let applies = encoding.applies;
        if *step == Step::OutOfScope {
            return applies.no;
        }
        let rule = self.rule_index(key, step);
        let mut earlier = encoding.near(&self.hull(&Decider { policy: Some(key.clone()), step: step.clone() }, cube));
        earlier.retain(|&other| rule.is_none_or(|rule| other < rule));
        let arrives = logic.all([applies.yes, encoding.passes(&earlier)]);
        let has_outputs = || encoding.has_outputs(Resolution::Otherwise);
        match rule {
            Some(index) => logic.all([Self::stops_at(encoding, index, step), arrives]),
            None if *step == Step::Otherwise => logic.all([arrives, has_outputs()]),
            None => logic.any([logic.all([!applies.yes, !applies.no]), logic.all([arrives, !has_outputs()])]),
        }
    }

    /// `decider` gives the decision. Valid only inside `cube`.
    pub fn decides(&self, decider: &Decider, cube: &Cube) -> Formula {
        let hull = self.hull(decider, cube);
        let Some(key) = &decider.policy else { return self.prevails(None, Resolution::Abstains, hull) };
        let prevails = self.prevails(self.policies.get(key).copied(), self.resolution(key, &decider.step), hull);
        self.policy_set.solver.logic.all([self.reaches(key, &decider.step, cube), prevails])
    }

    /// The decision is not that of a rule which is true. Valid only inside `cube`.
    pub fn falls_back(&self, cube: &Cube) -> Formula {
        let logic = &self.policy_set.solver.logic;
        let own = self.policy_set.reaching(cube).flat_map(|encoding| {
            let policy = self.policies.get(&encoding.policy.source.key).copied();
            let near = encoding.near(cube);
            let fallbacks = [Resolution::Unreadable, Resolution::Otherwise].into_iter();
            fallbacks.filter(|&fallback| encoding.verdict(fallback).is_some()).map(move |fallback| {
                let ends = encoding.ends(&near, |resolution| resolution == fallback);
                logic.all([ends, self.prevails(policy, fallback, cube.clone())])
            })
        });
        logic.any(own.chain([self.prevails(None, Resolution::Abstains, cube.clone())]))
    }

    fn prevails(&self, policy: Option<usize>, resolution: Resolution, hull: Cube) -> Formula {
        let verdict = policy.and_then(|policy| self.policy_set.encodings[policy].verdict(resolution));
        self.policy_set.unbeaten(&Winner { policy, resolution, verdict: verdict.unwrap_or(&REJECTED), hull })
    }
}
