//! How one policy decides, as formulas for the solver.

use std::collections::BTreeSet;

use model::{CompiledPolicy, CompiledThen, Decision, Expr, FieldId, Predicate, Request};

use crate::solver::{Cube, FieldViews, Formula, Index, Solver, Source, Truths, Unsettled, Var};
pub use crate::solver::{REJECTED, Verdict};

/// The steps that it costs to put one rule into a formula.
const RULE_STEPS: usize = 12;

/// Whether a diff counts two results as the same. It ignores messages, and looks only at constants: see
/// [`Verdict::differs`] for calculated outputs.
pub fn alike(one: &CompiledThen, other: &CompiledThen) -> bool {
    one.outcome == other.outcome && one.outputs == other.outputs
}

/// The part of a policy that settles a request.
#[derive(Clone, Copy, PartialEq)]
pub enum Resolution {
    Abstains,
    Unreadable,
    Rule(usize),
    Otherwise,
}

impl<'a> Source<'a> {
    pub fn policy(policy: &'a CompiledPolicy) -> Self {
        let guarantees = policy.guarantees.iter().map(|guarantee| &guarantee.when);
        let mut source = Self::new(&policy.vocabulary, deciding(policy).chain(guarantees).collect());
        source.policy = Some(policy);
        source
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

/// The fields that the calculated outputs and messages of a policy read.
pub fn output_fields(policy: &CompiledPolicy) -> impl Iterator<Item = FieldId> {
    let thens = policy.rules.iter().map(|rule| &rule.then).chain(&policy.otherwise);
    thens.flat_map(|then| &then.formulas).flat_map(|formulas| formulas.all()).flat_map(|formula| formula.fields())
}

pub struct PolicyEncoding<'a> {
    pub solver: &'a Solver,
    pub policy: &'a CompiledPolicy,
    pub views: FieldViews,
    pub applies: Truths,
    pub rules: Vec<Truths>,
    /// The requests that have a readable value for each field that it needs.
    pub complete: Cube,
    /// A bounding box of the requests in scope.
    pub scope: Option<Cube>,
    /// A bounding box of the requests for which its scope is true or unknown.
    pub reach: Option<Cube>,
    /// For each rule, a bounding box of the requests for which it is true or unknown.
    index: Index,
}

impl<'a> PolicyEncoding<'a> {
    /// `policy` must be one of the solver's sources.
    pub fn new(solver: &'a Solver, policy: &'a CompiledPolicy) -> Self {
        let logic = &solver.logic;
        let views = solver.views(&policy.vocabulary);
        let applies = solver.truths(&views, &policy.applies);
        let rules: Vec<_> = policy.rules.iter().map(|rule| solver.truths(&views, &rule.when)).collect();
        let index = Index::new(rules.iter().map(|rule| logic.hull(!rule.no)).collect());
        let presence = deciding(policy)
            .flat_map(Expr::tests)
            .filter(|(_, test)| matches!(test, Predicate::Present | Predicate::Missing));
        let optional: BTreeSet<_> = presence.map(|(field, _)| field).collect();
        let mut complete = Cube::default();
        for (id, view) in views.declared() {
            // The catalog's actions may each read one path in their own way.
            let known = solver.known(view, optional.contains(&id));
            complete.put(view.var, complete.get(view.var).map_or_else(|| known.clone(), |other| known.or(other)));
        }
        let scope = logic.hull(applies.yes);
        let reach = logic.hull(!applies.no);
        Self { solver, policy, views, applies, rules, complete, scope, reach, index }
    }

    /// The rules that may be true or unknown somewhere in `cube`, in order. The others are false in all of it.
    pub fn near(&self, cube: &Cube) -> Vec<usize> {
        self.index.near(cube, &self.solver.budget)
    }

    /// Splits `cube` into parts that as few rules as possible are [near](Self::near), and gives each with those rules.
    pub fn parts(&self, cube: Cube) -> impl Iterator<Item = (Cube, Vec<usize>)> {
        self.index.parts(cube, &self.solver.budget)
    }

    /// A bounding box of the requests in scope for which `formula` holds.
    pub fn hull(&self, formula: Formula) -> Option<Cube> {
        self.solver.logic.hull(formula)?.and(self.scope.as_ref()?)
    }

    pub fn verdict(&self, resolution: Resolution) -> Option<&'a CompiledThen> {
        match resolution {
            Resolution::Abstains => None,
            Resolution::Unreadable => Some(&REJECTED),
            Resolution::Rule(rule) => Some(&self.policy.rules[rule].then),
            Resolution::Otherwise => self.policy.otherwise.as_ref(),
        }
    }

    /// [`Self::verdict`], with its calculated outputs.
    pub fn result(&self, resolution: Resolution) -> Option<Verdict<'a>> {
        self.verdict(resolution).map(|then| Verdict::new(self.solver, then))
    }

    /// Where the calculated outputs and the message of a resolution have values. Elsewhere the policy rejects for
    /// unreadable input in its place.
    pub fn has_outputs(&self, resolution: Resolution) -> Formula {
        self.result(resolution).map_or(Formula::TRUE, Verdict::has_values)
    }

    /// Holds where all of `rules` are false.
    pub fn passes(&self, rules: &[usize]) -> Formula {
        self.solver.logic.all(rules.iter().map(|&rule| self.rules[rule].no))
    }

    /// Holds where the policy, if it had only `rules`, would reach a resolution that `accept` accepts.
    pub fn ends(&self, rules: &[usize], accept: impl Fn(Resolution) -> bool) -> Formula {
        self.ends_where(rules, |resolution| accept(resolution).into())
    }

    /// Holds where the policy, if it had only `rules`, would reach a resolution whose formula from `accept` holds.
    pub fn ends_where(&self, rules: &[usize], accept: impl Fn(Resolution) -> Formula) -> Formula {
        let if_unknown = accept(Resolution::Unreadable);
        self.chain(rules, |resolution| match self.has_outputs(resolution) {
            _ if resolution == Resolution::Unreadable => if_unknown,
            Formula::TRUE => accept(resolution),
            yes => self.solver.logic.if_else(yes, accept(resolution), if_unknown),
        })
    }

    /// [`Self::ends`], where a rule counts as reached even if its calculated outputs have no value.
    pub fn reaches(&self, rules: &[usize], accept: impl Fn(Resolution) -> bool) -> Formula {
        self.chain(rules, |resolution| accept(resolution).into())
    }

    fn chain(&self, rules: &[usize], accept: impl Fn(Resolution) -> Formula) -> Formula {
        let logic = &self.solver.logic;
        self.solver.budget.spend(RULE_STEPS * rules.len());
        let if_unknown = accept(Resolution::Unreadable);
        let branch = |Truths { yes, no }, if_true: Formula, if_false: Formula| match if_unknown {
            Formula::TRUE => logic.all([logic.any([!yes, if_true]), logic.any([!no, if_false])]),
            Formula::FALSE => logic.any([logic.all([yes, if_true]), logic.all([no, if_false])]),
            _ => logic.any([logic.all([yes, if_true]), logic.all([no, if_false]), logic.all([!yes, !no, if_unknown])]),
        };
        let last = accept(if self.policy.otherwise.is_some() { Resolution::Otherwise } else { Resolution::Abstains });
        let decided =
            rules.iter().rfold(last, |later, &rule| branch(self.rules[rule], accept(Resolution::Rule(rule)), later));
        branch(self.applies, decided, accept(Resolution::Abstains))
    }

    /// The variables of the fields that a condition of the policy reads.
    pub fn vars(&self, condition: &Expr) -> impl Iterator<Item = Var> {
        fields(condition).map(|field| self.views[field].var)
    }

    /// The variables of the fields that the scope reads, and the rule behind `decision` if it has one.
    pub fn vars_behind(&self, decision: &Decision) -> impl Iterator<Item = Var> {
        let rule = self.policy.rules.iter().find(|rule| decision.rule_id.as_ref() == Some(&rule.source.id));
        rule.map(|rule| &rule.when).into_iter().chain([&self.policy.applies]).flat_map(|condition| self.vars(condition))
    }

    /// A request from `cube` that has a value for each of the policy's fields, as far as the cube allows.
    pub fn example(&self, cube: &Cube) -> Result<Request, Unsettled> {
        self.solver.example(cube, self.complete.vars())
    }
}
