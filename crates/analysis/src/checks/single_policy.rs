//! Runs the checks that look at one policy alone.

use findings::{Advisories, Finding};
use jiff::Timestamp;
use model::CompiledPolicy;

use super::not_proven::{self, Question};
use super::policy_analysis::{PolicyAnalysis, Reachability, RuleContext};
use super::{advisory, gap, impossible_rule, overlap, redundant_rule, reversed_validity, shadowed_rule};
use super::{division_by_zero, unused_line, unused_value};
use crate::probe::probes;
use crate::solver::{Budget, Solver, Source, Unsettled};

/// The errors come first and have a budget of their own, so that no note can crowd them out.
pub fn check(policy: &CompiledPolicy, advisories: &Advisories, now: Timestamp) -> Vec<Finding> {
    let key = &policy.source.key;
    let probes = probes(advisories, policy);
    let source = Source::policy(policy).and(probes.iter().map(|probe| &probe.condition)).with_divisions();
    let Ok(solver) = Solver::new([source], now) else { return vec![not_proven::policy(key, Question::Rules)] };
    let analysis = PolicyAnalysis::new(&solver, policy);

    let mut findings = Vec::from_iter(reversed_validity::check(policy));
    solver.budget.renew(Budget::STAGE);
    for (index, reachability) in analysis.reachability.iter().enumerate() {
        let unsettled = |question| vec![not_proven::rule(key, &policy.rules[index], question)];
        let checked = |check: &dyn Fn(&RuleContext) -> Result<Option<Finding>, Unsettled>, question| {
            analysis.with_rule(index, check).map_or_else(|_| unsettled(question), Vec::from_iter)
        };
        match reachability {
            None => findings.extend(unsettled(Question::RuleDecides)),
            Some(Reachability::Impossible) => findings.push(impossible_rule::finding(&analysis, index)),
            Some(Reachability::Shadowed(cube)) => findings.extend(shadowed_rule::findings(&analysis, index, cube)),
            Some(Reachability::Wins(witness)) => {
                if let Some(witness) = witness {
                    findings
                        .extend(checked(&|context| redundant_rule::check(context, witness), Question::RuleIsNeeded));
                }
                findings.extend(checked(&overlap::check, Question::Overlaps));
            }
        }
    }
    solver.budget.renew(Budget::STAGE);
    findings.extend(gap::check(&analysis).unwrap_or_else(|_| Some(not_proven::policy(key, Question::Gap))));
    solver.budget.renew(Budget::STAGE);
    findings.extend(advisory::check(&analysis, advisories, &probes));
    solver.budget.renew(Budget::STAGE);
    findings.extend(unused_line::check(&analysis.encoding));
    findings.extend(unused_value::check(&policy.source));
    solver.budget.renew(Budget::EXTRA);
    findings.extend(division_by_zero::check(&analysis.encoding));
    solver.budget.renew(Budget::EXTRA / 10);
    analysis.prove_removals(&mut findings);
    findings
}
