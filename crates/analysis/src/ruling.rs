//! How one policy rules, as formulas.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use model::{CompiledPolicy, Decision, Expr, FieldId, Outcome, Predicate, Request, Verdict};

use crate::solver::{Cube, Formula, Index, Lenses, Solver, Source, Truths, Unsettled, Var};

/// The steps that it costs to put one rule into a formula.
const RULE_STEPS: usize = 12;

/// What is given for unreadable input, and where every policy abstains.
pub static REJECTED: LazyLock<Verdict> =
    LazyLock::new(|| Verdict { outcome: Outcome::Reject, message: None, outputs: Default::default() });

/// Whether a diff counts two verdicts as the same. It ignores messages.
pub fn alike(one: &Verdict, other: &Verdict) -> bool {
    one.outcome == other.outcome && one.outputs == other.outputs
}

/// How a policy is done with a request.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Abstains,
    Unreadable,
    Rule(usize),
    Otherwise,
}

impl<'a> Source<'a> {
    pub fn policy(policy: &'a CompiledPolicy) -> Self {
        let guarantees = policy.guarantees.iter().map(|guarantee| &guarantee.when);
        Self { vocabulary: &policy.vocabulary, conditions: deciding(policy).chain(guarantees).collect() }
    }

    pub fn and(mut self, conditions: impl IntoIterator<Item = &'a Expr>) -> Self {
        self.conditions.extend(conditions);
        self
    }
}

/// The conditions that take part in a decision.
pub fn deciding(policy: &CompiledPolicy) -> impl Iterator<Item = &Expr> {
    std::iter::once(&policy.applies).chain(policy.rules.iter().map(|rule| &rule.when))
}

/// The fields that a condition reads, in reading order and with repeats.
pub fn fields(condition: &Expr) -> impl Iterator<Item = FieldId> {
    condition.tests().into_iter().flat_map(|(field, predicate)| std::iter::once(field).chain(predicate.other()))
}

pub struct Ruling<'a> {
    pub solver: &'a Solver,
    pub policy: &'a CompiledPolicy,
    pub lenses: Lenses,
    pub applies: Truths,
    pub rules: Vec<Truths>,
    /// The requests that are complete for it.
    pub complete: Cube,
    /// Around where it applies.
    pub scope: Option<Cube>,
    /// Around where it may not abstain.
    pub reach: Option<Cube>,
    /// Around where each rule is not false.
    index: Index,
}

impl<'a> Ruling<'a> {
    /// `policy` must be one of the solver's sources.
    pub fn new(solver: &'a Solver, policy: &'a CompiledPolicy) -> Self {
        let (logic, lenses) = (&solver.logic, solver.lenses(&policy.vocabulary));
        let applies = solver.truths(&lenses, &policy.applies);
        let rules: Vec<_> = policy.rules.iter().map(|rule| solver.truths(&lenses, &rule.when)).collect();
        let index = Index::new(rules.iter().map(|rule| logic.hull(!rule.no)).collect());
        let presence = deciding(policy)
            .flat_map(Expr::tests)
            .filter(|(_, test)| matches!(test, Predicate::Present | Predicate::Missing));
        let optional: BTreeSet<_> = presence.map(|(field, _)| field).collect();
        let mut complete = Cube::default();
        for (id, lens) in lenses.declared() {
            // The catalog's actions may each read one path in their own way.
            let known = solver.known(lens, optional.contains(&id));
            complete.put(lens.var, complete.get(lens.var).map_or_else(|| known.clone(), |other| known.or(other)));
        }
        let (scope, reach) = (logic.hull(applies.yes), logic.hull(!applies.no));
        Self { solver, policy, lenses, applies, rules, complete, scope, reach, index }
    }

    /// The rules that may be true or unknown somewhere in `cube`, in order. The others are false all over it.
    pub fn near(&self, cube: &Cube) -> Vec<usize> {
        self.index.near(cube, &self.solver.budget)
    }

    /// Parts of `cube`, each with the rules that are [near](Self::near) it. There are few of those where that can be.
    pub fn parts(&self, cube: Cube) -> impl Iterator<Item = (Cube, Vec<usize>)> {
        self.index.parts(cube, &self.solver.budget)
    }

    /// Around where the policy applies and `formula` holds.
    pub fn hull(&self, formula: Formula) -> Option<Cube> {
        self.solver.logic.hull(formula)?.and(self.scope.as_ref()?)
    }

    pub fn verdict(&self, ending: Ending) -> Option<&'a Verdict> {
        match ending {
            Ending::Abstains => None,
            Ending::Unreadable => Some(&REJECTED),
            Ending::Rule(rule) => Some(&self.policy.rules[rule].then),
            Ending::Otherwise => self.policy.otherwise.as_ref(),
        }
    }

    /// All of `rules` are false.
    pub fn passes(&self, rules: &[usize]) -> Formula {
        self.solver.logic.all(rules.iter().map(|&rule| self.rules[rule].no))
    }

    /// If the policy had only `rules`, it would end in a way that `accept` accepts.
    pub fn ends(&self, rules: &[usize], accept: impl Fn(Ending) -> bool) -> Formula {
        let logic = &self.solver.logic;
        self.solver.budget.spend(RULE_STEPS * rules.len());
        let if_unknown = accept(Ending::Unreadable);
        let branch = |Truths { yes, no }, if_true: Formula, if_false: Formula| match if_unknown {
            true => logic.all([logic.any([!yes, if_true]), logic.any([!no, if_false])]),
            false => logic.any([logic.all([yes, if_true]), logic.all([no, if_false])]),
        };
        let last = accept(if self.policy.otherwise.is_some() { Ending::Otherwise } else { Ending::Abstains });
        let decided = rules
            .iter()
            .rfold(last.into(), |later, &rule| branch(self.rules[rule], accept(Ending::Rule(rule)).into(), later));
        branch(self.applies, decided, accept(Ending::Abstains).into())
    }

    /// The variables of the fields that a condition of the policy reads.
    pub fn vars(&self, condition: &Expr) -> impl Iterator<Item = Var> {
        fields(condition).map(|field| self.lenses[field].var)
    }

    /// The variables of the fields that the scope reads, and the rule behind `decision` if it has one.
    pub fn vars_behind(&self, decision: &Decision) -> impl Iterator<Item = Var> {
        let rule = self.policy.rules.iter().find(|rule| decision.rule_id.as_ref() == Some(&rule.source.id));
        rule.map(|rule| &rule.when).into_iter().chain([&self.policy.applies]).flat_map(|condition| self.vars(condition))
    }

    /// A request from `cube` that has all of the policy's fields which the cube lets it have.
    pub fn example(&self, cube: &Cube) -> Result<Request, Unsettled> {
        self.solver.example(cube, self.complete.vars())
    }
}
