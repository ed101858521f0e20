//! What the checks of one policy alone share: which rules ever win, and which rules take another's requests.

use std::cell::RefCell;

use jiff::Timestamp;
use model::{CompiledPolicy, CompiledRule, Edit, Part, Request, Truth, sentence};

use super::{advisory, gap, impossible_rule, not_proven, overlap, redundant_rule, shadowed_rule};
use crate::ruling::{Ending, REJECTED, Ruling, alike};
use crate::solver::{Budget, Cube, Formula, Solver, Source, Unsettled};
use crate::{Advisories, Code, Finding, Fix};

/// How many cubes of the requests that a rule wins are kept.
const REMEMBERED: usize = 32;

/// The steps that it costs to keep something small, so that the budget bounds memory too.
const RELATED_STEPS: usize = 50;

/// How a rule fares, where the policy applies.
pub enum Standing {
    Impossible,
    /// With requests that make it true.
    Shadowed(Cube),
    /// With complete requests that it wins, if there are any.
    Wins(Option<Cube>),
}

pub struct Study<'a> {
    pub ruling: Ruling<'a>,
    /// Of each rule, unless that was not settled.
    pub standings: Vec<Option<Standing>>,
    pub complete: Formula,
    /// For each rule, complete requests that it wins. They answer most questions about overlap without a search.
    won: Vec<RefCell<Vec<Cube>>>,
}

/// One rule among those that can share a request with it.
pub struct Focus<'a> {
    pub study: &'a Study<'a>,
    pub index: usize,
    pub rule: &'a CompiledRule,
    /// The policy applies, and the rule is true.
    pub holds: Formula,
    pub earlier: Vec<usize>,
    pub later: Vec<usize>,
}

/// The errors come first and have a budget of their own, so that no note can crowd them out.
pub fn check(policy: &CompiledPolicy, advisories: &Advisories, now: Timestamp) -> Vec<Finding> {
    let key = &policy.source.key;
    let probes = advisories.probes(policy);
    let source = Source::policy(policy).and(probes.iter().map(|probe| &probe.condition));
    let Ok(solver) = Solver::new([source], now) else { return vec![not_proven::policy(key, "what its rules do")] };
    let ruling = Ruling::new(&solver, policy);
    let (complete, won) = (solver.logic.inside(&ruling.complete), vec![RefCell::default(); policy.rules.len()]);
    let mut study = Study { ruling, standings: Vec::new(), complete, won };
    study.standings = (0..policy.rules.len()).map(|index| study.with_focus(index, Focus::standing).ok()).collect();

    let mut findings = Vec::new();
    solver.budget.renew(Budget::STAGE);
    for (index, standing) in study.standings.iter().enumerate() {
        let unsettled = |question| vec![not_proven::rule(key, &policy.rules[index], question)];
        let checked = |check: &dyn Fn(&Focus) -> Result<Option<Finding>, Unsettled>, question| {
            study.with_focus(index, check).map_or_else(|_| unsettled(question), Vec::from_iter)
        };
        match standing {
            None => findings.extend(unsettled("whether it can ever decide")),
            Some(Standing::Impossible) => findings.push(impossible_rule::finding(&study, index)),
            Some(Standing::Shadowed(cube)) => findings.extend(shadowed_rule::findings(&study, index, cube)),
            Some(Standing::Wins(witness)) => {
                if let Some(witness) = witness {
                    findings.extend(checked(&|focus| redundant_rule::check(focus, witness), "whether it is needed"));
                }
                findings.extend(checked(&overlap::check, "which rules it overlaps"));
            }
        }
    }
    solver.budget.renew(Budget::STAGE);
    findings
        .extend(gap::check(&study).unwrap_or_else(|_| Some(not_proven::policy(key, "whether its rules leave a gap"))));
    solver.budget.renew(Budget::STAGE);
    findings.extend(advisory::check(&study, advisories, &probes));
    solver.budget.renew(Budget::EXTRA / 10);
    study.prove_removals(&mut findings);
    findings
}

impl Study<'_> {
    pub fn with_focus<T>(
        &self,
        index: usize,
        ask: impl FnOnce(&Focus) -> Result<T, Unsettled>,
    ) -> Result<T, Unsettled> {
        let Ruling { solver, policy, applies, rules, .. } = &self.ruling;
        solver.budget.remains()?;
        let _scratch = solver.logic.scratch();
        let near = self.ruling.hull(rules[index].yes).map_or_else(Vec::new, |hull| self.ruling.near(&hull));
        let (earlier, later) = near.into_iter().filter(|&other| other != index).partition(|&other| other < index);
        let holds = solver.logic.all([applies.yes, rules[index].yes]);
        ask(&Focus { study: self, index, rule: &policy.rules[index], holds, earlier, later })
    }

    /// Keeps requests for which the rules before `rule` are false, if they are complete and it wins them.
    fn remember(&self, rule: usize, cube: &Cube) {
        let (solver, mut won) = (self.ruling.solver, self.won[rule].borrow_mut());
        let is_won = [self.complete, self.ruling.rules[rule].yes].iter().all(|&it| solver.logic.entails(cube, it));
        if is_won && won.len() < REMEMBERED {
            solver.budget.spend(RELATED_STEPS * cube.vars().count());
            won.push(cube.clone());
        }
    }

    pub fn finding(&self, code: Code, index: usize, title: &str, message: String) -> Finding {
        let policy = self.ruling.policy;
        Finding::new(code, &policy.source.key, Part::Rule(policy.rules[index].source.id.clone()), title, message)
    }

    pub fn removal(&self, index: usize) -> Fix {
        let ids = self.ids(&[index]);
        Fix { label: "Delete this rule".into(), edit: Edit::RemoveRules { ids }, safe: false }
    }

    pub fn ids(&self, rules: &[usize]) -> Vec<String> {
        rules.iter().map(|&rule| self.ruling.policy.rules[rule].source.id.clone()).collect()
    }

    /// "rule 3 (Managers)", "rules 1, 2 and 5".
    pub fn name(&self, rules: &[usize]) -> String {
        const NAMED: usize = 5;
        let all = &self.ruling.policy.rules;
        if let [only] = rules {
            let CompiledRule { source, number, .. } = &all[*only];
            return source.name.as_ref().map_or(format!("rule {number}"), |name| format!("rule {number} ({name})"));
        }
        let mut numbers: Vec<_> = rules.iter().take(NAMED).map(|&rule| all[rule].number.to_string()).collect();
        numbers.extend((rules.len() > NAMED).then(|| format!("{} more", sentence::count(rules.len() - NAMED))));
        format!("rules {}", sentence::series(&numbers, "and"))
    }

    /// Marks as safe the deletions that are proved to change no decision. A rule that never wins may still be the one
    /// that rejects a request for lack of a value.
    fn prove_removals(&self, findings: &mut [Finding]) {
        let policy = self.ruling.policy;
        for fix in findings.iter_mut().flat_map(|finding| &mut finding.fixes) {
            if let (Edit::RemoveRules { ids }, Ok(())) = (&fix.edit, self.ruling.solver.budget.remains()) {
                let index = policy.rules.iter().position(|rule| ids.contains(&rule.source.id));
                fix.safe = index.is_some_and(|index| self.is_missed(index) == Ok(false));
            }
        }
    }

    fn is_missed(&self, index: usize) -> Result<bool, Unsettled> {
        let (ruling, logic) = (&self.ruling, &self.ruling.solver.logic);
        let (_scratch, rule) = (logic.scratch(), ruling.rules[index]);
        let near = ruling.hull(!rule.no).map_or_else(Vec::new, |hull| ruling.near(&hull));
        let (earlier, later): (Vec<_>, Vec<_>) =
            near.into_iter().filter(|&other| other != index).partition(|&other| other < index);
        let differs = |ending| {
            let ours = ruling.verdict(ending).unwrap_or(&REJECTED);
            ruling.ends(&later, |other| ruling.verdict(other).is_none_or(|theirs| !alike(theirs, ours)))
        };
        let missed =
            [logic.all([rule.yes, differs(Ending::Rule(index))]), logic.all([!rule.yes, differs(Ending::Unreadable)])];
        Ok(ruling.solver.find([ruling.applies.yes, !rule.no, ruling.passes(&earlier), logic.any(missed)])?.is_some())
    }
}

impl Focus<'_> {
    /// The rule wins.
    pub fn wins(&self) -> [Formula; 2] {
        [self.holds, self.study.ruling.passes(&self.earlier)]
    }

    fn standing(focus: &Focus) -> Result<Standing, Unsettled> {
        let (solver, complete) = (focus.study.ruling.solver, focus.study.complete);
        Ok(match solver.search(focus.wins()).first_of([complete, Formula::TRUE])? {
            Some((wish, cube)) => Standing::Wins((wish == 0).then_some(cube)),
            None => solver.search([focus.holds]).find_best(complete)?.map_or(Standing::Impossible, Standing::Shadowed),
        })
    }

    /// The earlier rules that are the first not to be false, and meet the formula that `wanted` gives for them, on some
    /// request for which `given` and this rule hold. With them come requests of the first.
    pub fn takers(
        &self,
        given: Formula,
        wanted: impl Fn(usize) -> Option<Formula>,
    ) -> Result<(Vec<usize>, Option<Cube>), Unsettled> {
        let ruling @ Ruling { solver, rules, .. } = &self.study.ruling;
        let (holds, hull) = (rules[self.index].yes, ruling.hull(rules[self.index].yes).unwrap_or_default());
        let mut search = solver.search([self.holds, given]);
        let (mut takers, mut first) = (Vec::new(), None);
        for &other in &self.earlier {
            if let Some(wanted) = wanted(other) {
                let known = self.study.won[other].borrow().iter().find_map(|won| solver.narrowed(won, &hull, holds));
                let found = match known {
                    Some(cube) => Some(cube),
                    None => search.find(wanted)?.inspect(|cube| self.study.remember(other, cube)),
                };
                if let Some(cube) = found {
                    solver.budget.spend(RELATED_STEPS);
                    takers.push(other);
                    first.get_or_insert(cube);
                }
            }
            search.require(rules[other].no);
        }
        Ok((takers, first))
    }

    /// A request from `cube`, with the rule that takes it. The reference evaluator confirms that the policy applies
    /// and that this rule is true, and picks the taker among the rules that can share a request with it.
    pub fn example(&self, cube: &Cube) -> Result<(Request, usize), Unsettled> {
        let Ruling { solver, policy, .. } = &self.study.ruling;
        let example = self.study.ruling.example(cube)?;
        let readings = policy.vocabulary.read(&example, solver.clock);
        if [&policy.applies, &self.rule.when].iter().any(|condition| condition.truth(&readings) != Truth::True) {
            return Err(Unsettled);
        }
        let taker = self.earlier.iter().find(|&&other| policy.rules[other].when.truth(&readings) != Truth::False);
        Ok((example, taker.copied().unwrap_or(self.index)))
    }

    /// "Role is manager and Amount is 100,000": what `example` holds for the fields of this rule and another.
    pub fn sentence(&self, example: &Request, other: usize) -> String {
        let ruling = &self.study.ruling;
        let vars = ruling.vars(&self.rule.when).chain(ruling.vars(&ruling.policy.rules[other].when));
        ruling.solver.example_sentence(example, vars)
    }
}
