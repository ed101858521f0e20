//! The old and the new policies in one solver.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use messages::Message;
use model::redline::{Mark, Pair};
use model::{CompiledPolicy, CompiledThen, Decision, Key, Outcome, Policy, Request, Truth};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::policy_encoding::{PolicyEncoding, Resolution, alike};
use crate::policy_set_encoding::PolicySetEncoding;
use crate::reach::is_same;
use crate::solver::{Cube, Formula, Index, Set, Solver, Source, Unsettled, Var};

/// What happens to the requests of one row.
#[derive(Clone, PartialEq)]
pub enum Shift {
    /// From one outcome and constant outputs to another.
    Verdict([CompiledThen; 2]),
    /// The outcome stays, and outputs change of which some are calculated.
    Calculated(Outcome),
    /// Both sides approve, and on each side the rate limits of the policy at `key` apply or do not.
    Limit { key: Key, applies: [bool; 2] },
}

impl Shift {
    /// What happens to a request on which the policies of `sides` make these different `decisions`.
    pub fn between(decisions: [&Decision; 2], sides: [&[Arc<CompiledPolicy>]; 2]) -> Self {
        let calculating = [0, 1].map(|side| calculating_then(decisions[side], sides[side]));
        if decisions[0].decision == decisions[1].decision && calculating.iter().any(Option::is_some) {
            return Self::Calculated(decisions[0].decision);
        }
        Self::Verdict([0, 1].map(|side| CompiledThen {
            outcome: decisions[side].decision,
            message: None,
            outputs: calculating[side].map_or(&decisions[side].outputs, |then| &then.outputs).clone(),
            formulas: None,
        }))
    }

    pub fn outcomes(&self) -> [Outcome; 2] {
        match self {
            Self::Verdict(verdicts) => verdicts.each_ref().map(|verdict| verdict.outcome),
            Self::Calculated(outcome) => [*outcome; 2],
            Self::Limit { .. } => [Outcome::Approve; 2],
        }
    }
}

pub fn calculates_outputs(then: &CompiledThen) -> bool {
    then.formulas.as_ref().is_some_and(|formulas| !formulas.outputs.is_empty())
}

/// The `then` behind `decision`, if it calculates outputs.
fn calculating_then<'a>(decision: &Decision, policies: &'a [Arc<CompiledPolicy>]) -> Option<&'a CompiledThen> {
    let key = decision.policy_id.as_ref().filter(|_| !decision.outputs.is_empty())?;
    let policy = policies.iter().find(|policy| policy.source.key == *key)?;
    let then = match &decision.rule_id {
        Some(id) => &policy.rules.iter().find(|rule| rule.source.id == *id)?.then,
        None => policy.otherwise.as_ref()?,
    };
    calculates_outputs(then).then_some(then)
}

/// The keys of the policies that only one side has, or that the two have in different versions.
pub fn edited_keys<'a>(old: &'a [Arc<CompiledPolicy>], new: &'a [Arc<CompiledPolicy>]) -> HashSet<&'a Key> {
    let mut before: HashMap<_, _> = old.iter().map(|policy| (&policy.source.key, policy)).collect();
    let changed = new.iter().filter(|policy| before.remove(&policy.source.key).is_none_or(|old| !is_same(old, policy)));
    let changed = Vec::from_iter(changed.map(|policy| &policy.source.key));
    changed.into_iter().chain(before.into_keys()).collect()
}

/// What a solver for both sides is made of. Edited policies come first, so that the order of fields in a sentence and
/// their labels are taken from those.
pub fn sources<'a>(
    old: &'a [Arc<CompiledPolicy>],
    new: &'a [Arc<CompiledPolicy>],
    edited: &HashSet<&Key>,
) -> impl Iterator<Item = Source<'a>> + use<'a> {
    let (changed, kept): (Vec<_>, Vec<_>) = new.iter().chain(old).partition(|it| edited.contains(&it.source.key));
    changed.into_iter().chain(kept).map(|policy| Source::policy(policy))
}

/// A request, and what the two sides decide on it.
#[derive(Clone)]
pub struct Witness {
    pub request: Request,
    pub decisions: [Decision; 2],
    pub shift: Shift,
}

/// What the versions of one policy expect of a request.
struct Assumptions {
    /// Holds where neither version applies.
    out_of_scope: Formula,
    /// The classes that are complete for one version or the other.
    usual: BTreeMap<Var, Set>,
}

pub struct Sides<'a> {
    pub solver: &'a Solver,
    /// The old side, and then the new.
    pub policy_sets: [PolicySetEncoding<'a>; 2],
    pub policies: [&'a [Arc<CompiledPolicy>]; 2],
    /// The request is complete for every policy of both sides.
    pub complete: Formula,
    /// The calculated fields of the old side that the new side works out in another way.
    pub former: BTreeSet<Var>,
    assumptions: Vec<Assumptions>,
    /// Outside these, every policy gives the same result on both sides.
    differences: Vec<Formula>,
    index: Index,
}

impl<'a> Sides<'a> {
    pub fn new(solver: &'a Solver, old: &'a [Arc<CompiledPolicy>], new: &'a [Arc<CompiledPolicy>]) -> Self {
        let policy_sets = [old, new].map(|policies| PolicySetEncoding::new(solver, policies));
        let mut versions = BTreeMap::<&Key, Vec<&PolicyEncoding>>::new();
        for encoding in policy_sets.iter().flat_map(|policy_set| &policy_set.encodings) {
            versions.entry(&encoding.policy.source.key).or_default().push(encoding);
        }
        let assumptions = versions.values().map(|versions| assumptions_of(solver, versions)).collect();
        let differences: Vec<_> = versions.values().flat_map(|versions| differences(versions)).collect();
        let index = Index::new(differences.iter().map(|&difference| solver.logic.hull(difference)).collect());
        let encodings = policy_sets.iter().flat_map(|policy_set| &policy_set.encodings);
        let complete = solver.logic.all(encodings.map(|encoding| solver.logic.inside(&encoding.complete)));
        let former = versions.values().flat_map(|versions| former_vars(versions)).collect();
        Self { solver, policy_sets, policies: [old, new], complete, former, assumptions, differences, index }
    }

    pub fn has_calculated_outputs(&self) -> bool {
        let mut policies = self.policies.into_iter().flatten();
        policies.any(|it| it.rules.iter().map(|rule| &rule.then).chain(&it.otherwise).any(calculates_outputs))
    }

    /// What `example` holds at `vars`, in words.
    pub fn example_sentence(&self, example: &Request, vars: impl IntoIterator<Item = Var>) -> Message {
        self.solver.example_sentence_across(example, vars, &self.former)
    }

    /// The paths at which `example` has a value that a policy of either side reads. One that does not apply reads only
    /// its scope. The catalog is left out, since it reads the parameters of every action.
    pub fn given_vars(&self, example: &Request) -> Vec<Var> {
        let mut read = BTreeSet::new();
        let encodings = self.policy_sets.iter().flat_map(|policy_set| &policy_set.encodings);
        for encoding in encodings.filter(|encoding| encoding.policy.listing.is_none()) {
            let policy = encoding.policy;
            read.extend(encoding.vars(&policy.applies));
            if policy.applies.truth(&policy.vocabulary.read(example, self.solver.clock)) != Truth::False {
                read.extend(encoding.complete.vars());
            }
        }
        let inputs: BTreeSet<_> = read.into_iter().flat_map(|var| self.solver.inputs(var)).collect();
        inputs.into_iter().filter(|&var| self.solver.value(var, example).is_some()).collect()
    }

    /// Holds for every changed request in `cube`.
    pub fn may_differ(&self, cube: &Cube) -> Formula {
        self.solver.logic.any(self.index.near(cube, &self.solver.budget).into_iter().map(|near| self.differences[near]))
    }

    /// Each policy that may apply can read its values, other than at `except`. Unlike completeness, this does not
    /// let a policy for other actions say what a normal request is.
    pub fn usual(&self, except: Option<Var>) -> Formula {
        let logic = &self.solver.logic;
        logic.all(self.assumptions.iter().map(|Assumptions { out_of_scope, usual }| {
            let usual = usual.iter().filter(|(var, _)| Some(**var) != except);
            logic.any([*out_of_scope, logic.all(usual.map(|(&var, set)| logic.is_in(var, set)))])
        }))
    }

    /// The classes of a path that are not usual for some policy.
    pub fn unusual(&self, var: Var) -> Set {
        let universe = self.solver.logic.universe(var);
        let usual = self.assumptions.iter().filter_map(|assumed| assumed.usual.get(&var));
        universe.minus(&usual.fold(universe.clone(), |all, set| all.and(set)))
    }

    /// Holds for the requests that change by `shift`. Valid only inside `cube`.
    pub fn shifts(&self, shift: &Shift, cube: &Cube) -> Formula {
        self.solver.logic.all([0, 1].map(|side| self.side_shifts(side, shift, cube)))
    }

    /// Holds where one side decides as `shift` says of it. Valid only inside `cube`.
    pub fn side_shifts(&self, side: usize, shift: &Shift, cube: &Cube) -> Formula {
        let policy_set = &self.policy_sets[side];
        match shift {
            Shift::Verdict(verdicts) => policy_set.decides(cube, |verdict| {
                alike(verdict, &verdicts[side])
                    && (verdicts[0].outcome != verdicts[1].outcome || !calculates_outputs(verdict))
            }),
            Shift::Calculated(outcome) => policy_set.decides(cube, |verdict| verdict.outcome == *outcome),
            Shift::Limit { key, applies } if applies[side] => policy_set.is_limited_by(key, cube),
            Shift::Limit { key, .. } => {
                let approves = policy_set.decides(cube, |verdict| verdict.outcome == Outcome::Approve);
                self.solver.logic.all([approves, !policy_set.is_limited_by(key, cube)])
            }
        }
    }

    /// An example from `cube`, as the reference evaluator decides it.
    pub fn witness(&self, cube: &Cube) -> Result<Witness, Unsettled> {
        let request = self.solver.example(cube, self.solver.declared())?;
        let decisions = self.policy_sets.each_ref().map(|policy_set| policy_set.replay(&request));
        Ok(Witness { shift: Shift::between(decisions.each_ref(), self.policies), decisions, request })
    }

    /// Whether the reference evaluator finds that the example makes `shift`, and that this is a change.
    pub fn confirms(&self, witness: &Witness, shift: &Shift) -> bool {
        match shift {
            Shift::Verdict([from, to]) => from != to && witness.shift == *shift,
            Shift::Calculated(_) => witness.shift == *shift && witness.decisions[0].differs_from(&witness.decisions[1]),
            Shift::Limit { key, applies } => {
                witness.shift.outcomes() == shift.outcomes()
                    && self
                        .policy_sets
                        .each_ref()
                        .map(|policy_set| policy_set.replay_limits(&witness.request).contains(&key))
                        == *applies
            }
        }
    }

    /// Each side's policy at `key`, if it has rate limits there.
    pub fn limited(&self, key: &Key) -> Pair<&'a Policy> {
        let [before, after] = self
            .policy_sets
            .each_ref()
            .map(|policy_set| policy_set.limited(key).map(|index| &policy_set.encodings[index].policy.source));
        Pair { before, after }
    }

    /// Whether the policy at `key` counts in another way than it did.
    pub fn has_other_limits(&self, key: &Key) -> bool {
        self.limited(key).map(Policy::limits_meaning).mark() != Mark::Same
    }

    /// The keys of the policies that have rate limits on either side.
    pub fn limited_keys(&self) -> BTreeSet<&'a Key> {
        let sources = self
            .policy_sets
            .iter()
            .flat_map(|policy_set| &policy_set.encodings)
            .map(|encoding| &encoding.policy.source);
        sources.filter(|source| !source.limits.is_empty()).map(|source| &source.key).collect()
    }
}

fn former_vars(versions: &[&PolicyEncoding]) -> Vec<Var> {
    let [old, new] = versions else { return Vec::new() };
    let vars = old.policy.vocabulary.calculated().iter().filter_map(|&id| {
        let successor = new.policy.vocabulary.id(old.policy.vocabulary[id].path())?;
        Some(old.views[id].var).filter(|&var| var != new.views[successor].var)
    });
    vars.collect()
}

fn assumptions_of(solver: &Solver, versions: &[&PolicyEncoding]) -> Assumptions {
    let mut usual = BTreeMap::<Var, Set>::new();
    for (var, set) in versions.iter().flat_map(|version| version.complete.iter()) {
        let either = usual.entry(var).or_default();
        *either = either.or(set);
    }
    Assumptions { out_of_scope: solver.logic.all(versions.iter().map(|version| version.applies.no)), usual }
}

/// Where the versions of one policy may give different results: wherever a rule that they do not share is not false.
fn differences(versions: &[&PolicyEncoding]) -> Vec<Formula> {
    let effect = |encoding: &PolicyEncoding, resolution| {
        (encoding.result(resolution).map(|verdict| verdict.identity()), encoding.has_outputs(resolution))
    };
    let frame = |it: &PolicyEncoding| (it.applies, it.policy.source.priority, effect(it, Resolution::Otherwise));
    let (old, new) = match versions {
        [old, new] if frame(old) == frame(new) => (old, new),
        _ => return versions.iter().map(|version| !version.applies.no).collect(),
    };
    let [before, after] = [old, new].map(|encoding| {
        Vec::from_iter(
            encoding.rules.iter().zip(0..).map(|(truths, rule)| (truths, effect(encoding, Resolution::Rule(rule)))),
        )
    });
    let edits = capture_diff_slices(Algorithm::Patience, &before, &after);
    let edits = edits.into_iter().filter(|edit| edit.tag() != DiffTag::Equal);
    let rules = edits.flat_map(|edit| old.rules[edit.old_range()].iter().chain(&new.rules[edit.new_range()]));
    rules.map(|rule| old.solver.logic.all([!old.applies.no, !rule.no])).collect()
}
