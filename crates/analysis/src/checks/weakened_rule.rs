//! Finds an edit that makes a rule ask a person, or delegate, for more requests, and so takes requests away from later
//! rules that were stricter. `related` lists those rules. Only a change to a published policy gets this warning, in the
//! editor, in review and from `policy-canvas diff`.
//!
//! Such an edit looks stricter, but what was rejected can now be let through. The fix moves the stricter rules above the
//! edited one. It is offered only where the diff proves that it ends this and makes no request more lenient.
//!
//! Example: adding a country to the list of "Country is in list High-risk countries: Ask a person", which stands above
//! "Method is crypto: Reject".

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use findings::{Code, Finding, Fix, Step};
use jiff::Timestamp;
use messages::{Message, count, msg};
use model::{CompiledPolicy, CompiledRule, Edit, Key, Outcome, Part, Truth};

use crate::diff::{FoundRoute, RouteFinder, RouteSet, Sides, edited_keys, sources};
use crate::explain::{Cause, EditedPolicies, Subject, names};
use crate::policy_encoding::Resolution;
use crate::solver::Solver;
use crate::{lowering, reach};

/// How many warnings get a fix. Each takes two diffs to prove.
const FIXES: usize = 10;

/// The warnings about the edits that turn `old` into `new`.
pub fn weakened_rules(old: &[Arc<CompiledPolicy>], new: &[Arc<CompiledPolicy>], now: Timestamp) -> Vec<Finding> {
    let edited = edited_keys(old, new);
    let version = |key: &Key| old.iter().find(|policy| policy.source.key == *key);
    let mut policies = new.iter().filter(|policy| edited.contains(&policy.source.key));
    if !policies.any(|policy| version(&policy.source.key).is_some_and(|old| may_ask_more(old, policy))) {
        return Vec::new();
    }
    let [old, new] = reach::narrow(old, new);
    let Some([old, new]) = lowering::lower_sides(&old, &new) else { return Vec::new() };
    let Ok(solver) = Solver::new(sources(&old, &new, &edited), now) else {
        return Vec::new();
    };
    let sides = Sides::new(&solver, &old, &new);
    let routes = lenient_routes(&sides, &edited, |key, rule| edited.contains(key) && rule.is_some_and(asks));
    let policies = EditedPolicies::new(&sides, &edited);

    let mut by_rule = BTreeMap::<_, Vec<_>>::new();
    for found in routes.found.iter().filter(|found| matches!(found.route.from.step, Step::Rule(_))) {
        let Some(Cause { key, subject: Subject::Rule(place), truths }) = policies.cause(&found.route) else { continue };
        let is_added = policies.versions[key].redline.rules[place].rule.before.is_none();
        if truths[1] == Some(Truth::True) && (is_added || truths[0] == Some(Truth::False)) {
            by_rule.entry((key, place)).or_default().push(found);
        }
    }
    let findings = by_rule.into_iter().enumerate().filter_map(|(index, ((key, _), routes))| {
        let finding = finding(&policies, key, &routes)?;
        let is_own = routes.iter().all(|found| found.route.from.policy.as_ref() == Some(key));
        let fix = (is_own && index < FIXES).then(|| fix(&solver, [&old, &new], &edited, &finding)).flatten();
        let advice = fix.as_ref().map(|_| msg!("weakened-rule-advice", count = count(finding.related.len())));
        let message = Message::sentences([finding.message.clone()].into_iter().chain(advice));
        Some(Finding { message, fixes: Vec::from_iter(fix), ..finding })
    });
    findings.collect()
}

fn asks(rule: &CompiledRule) -> bool {
    matches!(rule.then.outcome, Outcome::PromptUser | Outcome::DelegateToSubAgent)
}

/// Whether a rule that asks may be true for more requests, as far as can be seen without the solver.
fn may_ask_more(old: &CompiledPolicy, new: &CompiledPolicy) -> bool {
    let reads_alike = old.source.fields == new.source.fields
        && old.source.tables == new.source.tables
        && (!new.vocabulary.has_calculations() || old.source.lists == new.source.lists);
    let before: HashMap<_, _> = old.rules.iter().map(|rule| (&rule.source.id, &rule.when)).collect();
    new.rules
        .iter()
        .filter(|rule| asks(rule))
        .any(|rule| !reads_alike || before.get(&rule.source.id) != Some(&&rule.when))
}

/// The routes from a stricter outcome to those rules, and to that `otherwise`, of the new side which `accept` accepts.
fn lenient_routes<'a>(
    sides: &'a Sides<'a>,
    edited: &'a HashSet<&'a Key>,
    accept: impl Fn(&Key, Option<&CompiledRule>) -> bool,
) -> RouteSet {
    let policy_set = &sides.policy_sets[1];
    let winners = policy_set.winners().filter(|winner| {
        winner.policy.map(|policy| policy_set.encodings[policy].policy).is_some_and(|policy| {
            let rule = if let Resolution::Rule(index) = winner.resolution { Some(&policy.rules[index]) } else { None };
            accept(&policy.source.key, rule)
        })
    });
    RouteFinder::new(sides, edited).find_lenient(winners)
}

fn finding(policies: &EditedPolicies, key: &Key, routes: &[&FoundRoute]) -> Option<Finding> {
    let [before, after] = &policies.deciders;
    let first = routes.iter().find(|found| found.is_complete).or(routes.first())?;
    let rule = after.rule(&first.route.to)?;
    let deciders = Vec::from_iter(routes.iter().map(|found| &found.route.from));
    let own = deciders.iter().filter(|decider| decider.policy.as_ref() == Some(key));
    let mut related = Vec::from_iter(own.filter_map(|decider| before.rule(decider)));
    related.sort_by_key(|rule| rule.number);
    related.dedup_by_key(|rule| rule.number);
    let mut outcomes = Vec::from_iter(routes.iter().map(|found| found.outcomes()[0]));
    outcomes.sort();
    outcomes.dedup();
    let message = msg!(
        "weakened-rule",
        names = names(before, key, deciders),
        before = Message::or(outcomes.into_iter().map(Outcome::participle)),
        now = rule.then.outcome.participle(),
        number = rule.number,
    );
    let finding =
        Finding::new(Code::WeakenedRule, key, Part::Rule(rule.source.id.clone()), msg!("weakened-rule-title"), message);
    let related = related.into_iter().map(|rule| rule.source.id.clone()).collect();
    Some(Finding { related, example: Some(first.witness.request.clone().into()), ..finding })
}

/// The move of the related rules above the edited one, if it is proved to help and to do no harm.
fn fix(
    solver: &Solver,
    [old, new]: [&[Arc<CompiledPolicy>]; 2],
    edited: &HashSet<&Key>,
    Finding { document, subject, related, .. }: &Finding,
) -> Option<Fix> {
    let place = new.iter().position(|policy| policy.source.key == *document)?;
    let edit = Edit::MoveRules { ids: related.clone(), before: subject.clone() };
    let mut moved = CompiledPolicy::clone(&new[place]);
    let number = moved.source.rule_index(subject.as_ref()?)? + 1;
    moved.source.apply(edit.clone());
    let order: HashMap<_, _> = moved.source.rules.iter().map(|rule| &rule.id).zip(0..).collect();
    moved.rules.sort_by_key(|rule| order.get(&rule.source.id).copied());
    let mut fixed = new.to_vec();
    fixed[place] = Arc::new(moved);

    let sides = Sides::new(solver, old, &fixed);
    let is_subject =
        |key: &Key, rule: Option<&CompiledRule>| key == document && rule.map(|it| &it.source.id) == subject.as_ref();
    let left = lenient_routes(&sides, edited, is_subject);
    let helps = left.is_all && !left.found.iter().any(|found| matches!(found.route.from.step, Step::Rule(_)));
    let sides = Sides::new(solver, new, &fixed);
    let is_harmless =
        || matches!(lenient_routes(&sides, edited, |_, _| true), RouteSet { found, is_all: true } if found.is_empty());
    let label = msg!("fix-move-stricter-above", count = count(related.len()), number = number);
    (helps && is_harmless()).then_some(Fix { label, edit, safe: false })
}
