//! What the checks of one policy alone share: which rules ever win, and which earlier rules match first.

use std::cell::{OnceCell, RefCell};

use findings::{Code, Finding, Fix};
use messages::{Message, count, msg};
use model::{CompiledPolicy, CompiledRule, Edit, Part, Request, Truth};

use crate::policy_encoding::{PolicyEncoding, Resolution, Verdict};
use crate::solver::{Cube, Formula, Solver, Unsettled};

/// How many cubes of the requests that a rule wins are kept.
const REMEMBERED: usize = 32;

/// The steps that are charged for storing a small result, so that the budget also bounds memory.
const RELATED_STEPS: usize = 50;

/// Whether a rule can decide a request to which the policy applies.
pub enum Reachability {
    /// No request makes it true.
    Impossible,
    /// These requests make it true, but it decides none.
    Shadowed(Cube),
    /// It decides some requests. These are complete ones, if it decides any such.
    Wins(Option<Cube>),
}

pub struct PolicyAnalysis<'a> {
    pub encoding: PolicyEncoding<'a>,
    /// For each rule. `None` where the solver could not settle it.
    pub reachability: Vec<Option<Reachability>>,
    pub complete: Formula,
    /// For each rule, complete requests that it wins. They answer most questions about overlap without a search.
    won: Vec<RefCell<Vec<Cube>>>,
    /// For each rule, a bounding box of the requests in scope that make it true.
    hulls: Vec<OnceCell<Option<Cube>>>,
}

/// One rule, and the earlier and later rules that can be true for the same request.
pub struct RuleContext<'a> {
    pub analysis: &'a PolicyAnalysis<'a>,
    pub index: usize,
    pub rule: &'a CompiledRule,
    /// The policy applies, and the rule is true.
    pub holds: Formula,
    pub earlier: Vec<usize>,
    pub later: Vec<usize>,
}

#[derive(Default)]
pub struct EarlierMatches {
    pub rules: Vec<usize>,
    /// One of them, and requests that it matches first.
    pub witness: Option<(usize, Cube)>,
    /// The solver could not settle whether there are more.
    pub is_partial: bool,
}

impl EarlierMatches {
    pub fn settled(self) -> Result<Self, Unsettled> {
        if self.is_partial { Err(Unsettled) } else { Ok(self) }
    }
}

impl<'a> PolicyAnalysis<'a> {
    /// Finds the reachability of every rule. `policy` must be one of the solver's sources.
    pub fn new(solver: &'a Solver, policy: &'a CompiledPolicy) -> Self {
        let encoding = PolicyEncoding::new(solver, policy);
        let complete = solver.logic.inside(&encoding.complete);
        let won = vec![RefCell::default(); policy.rules.len()];
        let hulls = vec![OnceCell::new(); policy.rules.len()];
        let mut analysis = Self { encoding, reachability: Vec::new(), complete, won, hulls };
        let rules = 0..policy.rules.len();
        analysis.reachability = rules.map(|index| analysis.with_rule(index, RuleContext::reachability).ok()).collect();
        analysis
    }

    pub fn with_rule<T>(
        &self,
        index: usize,
        ask: impl FnOnce(&RuleContext) -> Result<T, Unsettled>,
    ) -> Result<T, Unsettled> {
        self.encoding.solver.budget.remains()?;
        let _scratch = self.encoding.solver.logic.scratch();
        ask(&self.context(index))
    }

    /// For work that must be done even when the budget is used up. Otherwise see [`Self::with_rule`].
    pub fn context(&self, index: usize) -> RuleContext<'_> {
        let PolicyEncoding { solver, policy, applies, rules, .. } = &self.encoding;
        let near = self.hull(index).map_or_else(Vec::new, |hull| self.encoding.near(hull));
        let (earlier, later) = near.into_iter().filter(|&other| other != index).partition(|&other| other < index);
        let holds = solver.logic.all([applies.yes, rules[index].yes]);
        RuleContext { analysis: self, index, rule: &policy.rules[index], holds, earlier, later }
    }

    fn hull(&self, index: usize) -> Option<&Cube> {
        self.hulls[index].get_or_init(|| self.encoding.hull(self.encoding.rules[index].yes)).as_ref()
    }

    /// Whether it is plain, without a search, that the rule at `outer` is true wherever the one at `inner` is.
    pub fn lies_within(&self, inner: usize, outer: usize) -> bool {
        self.hull(inner).is_none_or(|hull| self.encoding.solver.logic.entails(hull, self.encoding.rules[outer].yes))
    }

    /// Keeps requests for which the rules before `rule` are false, if they are complete and it wins them.
    fn remember(&self, rule: usize, cube: &Cube) {
        let solver = self.encoding.solver;
        let mut won = self.won[rule].borrow_mut();
        let is_won = [self.complete, self.encoding.rules[rule].yes].iter().all(|&it| solver.logic.entails(cube, it));
        if is_won && won.len() < REMEMBERED {
            solver.budget.spend(RELATED_STEPS * cube.vars().count());
            won.push(cube.clone());
        }
    }

    pub fn finding(&self, code: Code, index: usize, title: Message, message: Message) -> Finding {
        let policy = self.encoding.policy;
        Finding::new(code, &policy.source.key, Part::Rule(policy.rules[index].source.id.clone()), title, message)
    }

    pub fn removal(&self, index: usize) -> Fix {
        let ids = self.ids(&[index]);
        Fix { label: msg!("fix-delete-rule"), edit: Edit::RemoveRules { ids }, safe: false }
    }

    pub fn move_above(&self, index: usize, other: usize) -> Fix {
        let other = &self.encoding.policy.rules[other];
        let edit = Edit::MoveRules { ids: self.ids(&[index]), before: Some(other.source.id.clone()) };
        Fix { label: msg!("fix-move-above", number = other.number), edit, safe: false }
    }

    pub fn ids(&self, rules: &[usize]) -> Vec<String> {
        rules.iter().map(|&rule| self.encoding.policy.rules[rule].source.id.clone()).collect()
    }

    /// "rule 3 (Managers)", "rules 1, 2 and 5".
    pub fn name(&self, rules: &[usize]) -> Message {
        const NAMED: usize = 5;
        let all = &self.encoding.policy.rules;
        if let [only] = rules {
            let CompiledRule { source, number, .. } = &all[*only];
            return match &source.name {
                Some(name) => msg!("rule-with-name", number = *number, name = name),
                None => msg!("rule-by-number", number = *number),
            };
        }
        let numbers = rules.iter().take(NAMED).map(|&rule| Message::verbatim(all[rule].number.to_string()));
        match rules.len().saturating_sub(NAMED) {
            0 => msg!("rules-by-number", numbers = Message::and(numbers)),
            more => msg!("rules-and-more", numbers = Message::list(numbers), more = count(more)),
        }
    }

    /// Marks as safe the deletions that are proved to change no decision. A rule that never wins may still be the one
    /// that rejects a request because a value is missing.
    pub fn prove_removals(&self, findings: &mut [Finding]) {
        let policy = self.encoding.policy;
        for fix in findings.iter_mut().flat_map(|finding| &mut finding.fixes) {
            if let (Edit::RemoveRules { ids }, Ok(())) = (&fix.edit, self.encoding.solver.budget.remains()) {
                let index = policy.rules.iter().position(|rule| ids.contains(&rule.source.id));
                fix.safe = index.is_some_and(|index| self.removal_changes_decisions(index) == Ok(false));
            }
        }
    }

    fn removal_changes_decisions(&self, index: usize) -> Result<bool, Unsettled> {
        let encoding = &self.encoding;
        let logic = &self.encoding.solver.logic;
        let _scratch = logic.scratch();
        let rule = encoding.rules[index];
        let near = encoding.hull(!rule.no).map_or_else(Vec::new, |hull| encoding.near(&hull));
        let (earlier, later): (Vec<_>, Vec<_>) =
            near.into_iter().filter(|&other| other != index).partition(|&other| other < index);
        let differs = |resolution| {
            let ours = encoding.result(resolution).unwrap_or(Verdict::rejected());
            encoding.ends_where(&later, |other| {
                encoding.result(other).map_or(Formula::TRUE, |theirs| theirs.differs(ours, encoding.solver))
            })
        };
        let decides = logic.all([rule.yes, encoding.has_outputs(Resolution::Rule(index))]);
        let missed = [
            logic.all([decides, differs(Resolution::Rule(index))]),
            logic.all([!decides, differs(Resolution::Unreadable)]),
        ];
        Ok(encoding
            .solver
            .find([encoding.applies.yes, !rule.no, encoding.passes(&earlier), logic.any(missed)])?
            .is_some())
    }
}

impl RuleContext<'_> {
    /// Formulas that all hold where the rule decides.
    pub fn wins(&self) -> [Formula; 2] {
        [self.holds, self.analysis.encoding.passes(&self.earlier)]
    }

    fn reachability(context: &RuleContext) -> Result<Reachability, Unsettled> {
        let solver = context.analysis.encoding.solver;
        let complete = context.analysis.complete;
        Ok(match solver.search(context.wins()).first_of([complete, Formula::TRUE])? {
            Some((preference, cube)) => Reachability::Wins((preference == 0).then_some(cube)),
            None => solver
                .search([context.holds])
                .find_best(complete)?
                .map_or(Reachability::Impossible, Reachability::Shadowed),
        })
    }

    /// The earlier rules that match first (they are the first not to be false) on some request for which this rule,
    /// `given` and their own formula from `wanted` all hold. The witness is for the first of them that `is_preferred`
    /// accepts, or else for the first of all.
    pub fn earlier_matches(
        &self,
        given: Formula,
        wanted: impl Fn(usize) -> Option<Formula>,
        is_preferred: impl Fn(usize) -> bool,
    ) -> EarlierMatches {
        let encoding @ PolicyEncoding { solver, rules, .. } = &self.analysis.encoding;
        let holds = rules[self.index].yes;
        let hull = encoding.hull(rules[self.index].yes).unwrap_or_default();
        let mut search = solver.search([self.holds, given]);
        let mut matches = EarlierMatches::default();
        for &other in &self.earlier {
            if let Some(wanted) = wanted(other) {
                let known = self.analysis.won[other].borrow().iter().find_map(|won| solver.narrowed(won, &hull, holds));
                let found = match known {
                    Some(cube) => Ok(Some(cube)),
                    None => search.find(wanted).map(|found| found.inspect(|cube| self.analysis.remember(other, cube))),
                };
                match found {
                    Ok(Some(cube)) => {
                        solver.budget.spend(RELATED_STEPS);
                        matches.rules.push(other);
                        if matches.witness.as_ref().is_none_or(|(old, _)| is_preferred(other) && !is_preferred(*old)) {
                            matches.witness = Some((other, cube));
                        }
                    }
                    Ok(None) => {}
                    Err(Unsettled) => return EarlierMatches { is_partial: true, ..matches },
                }
            }
            search.require(rules[other].no);
        }
        matches
    }

    /// A request from `cube`, and the rule that matches it first. The reference evaluator confirms that the policy
    /// applies and that this rule is true.
    pub fn example(&self, cube: &Cube) -> Result<(Request, usize), Unsettled> {
        let PolicyEncoding { solver, policy, .. } = &self.analysis.encoding;
        let example = self.analysis.encoding.example(cube)?;
        let readings = policy.vocabulary.read(&example, solver.clock);
        if [&policy.applies, &self.rule.when].iter().any(|condition| condition.truth(&readings) != Truth::True) {
            return Err(Unsettled);
        }
        let first_match = policy.first_rule_among(self.earlier.iter().copied(), &readings);
        Ok((example, first_match.map_or(self.index, |(rule, _)| rule)))
    }

    /// "Role is manager and Amount is 100,000": what `example` holds for the fields of this rule and another.
    pub fn sentence(&self, example: &Request, other: usize) -> Message {
        let encoding = &self.analysis.encoding;
        let vars = encoding.vars(&self.rule.when).chain(encoding.vars(&encoding.policy.rules[other].when));
        encoding.solver.example_sentence(example, vars)
    }
}
