//! A change among many policies that are scoped by action is checked among a few, and nothing is lost by that.

use std::collections::BTreeSet;
use std::sync::Arc;

use canvas_analysis::{check, check_change, diff};
use fastrand::Rng;
use findings::{Advisories, Code, Report};
use model::{Clock, CompiledPolicy, Outcome, Request};
use serde_json::{Value, json};

use crate::short::{now, policy, seeds, when};

const ACTIONS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

fn about_action(rng: &mut Rng) -> String {
    let [one, other] = [(); 2].map(|()| json!(ACTIONS[rng.usize(..ACTIONS.len())]));
    match rng.u8(..14) {
        0 => "always".into(),
        1 => format!("action.name is_not {one}"),
        2 => format!("action.name one_of [{one},{other}]"),
        3 => format!("action.name is {one} | action.name is {other}"),
        4 | 5 => format!("action.name is {one} & new is true"),
        _ => format!("action.name is {one}"),
    }
}

fn request(action: Value, amount: Value, new: Value) -> Value {
    json!({"action": {"name": action}, "amount": amount, "new": new})
}

fn document(rng: &mut Rng, key: &str, scope: &str, priority: u8) -> Arc<CompiledPolicy> {
    let outcome = |rng: &mut Rng| json!(Outcome::ALL[rng.usize(..4)]);
    let rule = |rng: &mut Rng| {
        let condition = if rng.u8(..4) == 0 { about_action(rng) } else { format!("amount at_most {}", rng.u8(1..4)) };
        format!("{condition} -> {}", outcome(rng).as_str().unwrap_or_default())
    };
    let rules = Vec::from_iter((0..rng.u8(..3)).map(|_| rule(rng)));
    let otherwise = if rng.bool() { json!({"outcome": outcome(rng)}) } else { Value::Null };
    let mut more = json!({"key": key, "scope": when(scope), "priority": priority, "otherwise": otherwise});
    if rng.u8(..4) == 0 {
        more["guarantees"] = json!([{"id": "g", "never": [outcome(rng)], "when": when(&about_action(rng))}]);
    }
    if rng.u8(..4) == 0 {
        let input = request(json!(ACTIONS.get(rng.usize(..7))), json!(rng.u8(..5)), json!(rng.bool()));
        more["tests"] = json!([{"name": "t", "input": input, "expect": outcome(rng)}]);
    }
    if rng.u8(..6) == 0 {
        more["limits"] = json!([{"approvals": 1, "seconds": 60}]);
    }
    policy(&Vec::from_iter(rules.iter().map(String::as_str)), more)
}

/// The live policies, and what takes the place of the one at "m".
fn change(seed: u64) -> (Vec<Arc<CompiledPolicy>>, Option<Arc<CompiledPolicy>>) {
    let rng = &mut Rng::with_seed(seed);
    let place = |rng: &mut Rng| (about_action(rng), 10 * rng.u8(4..7));
    let keys = ["a", "b", "c", "x", "y", "z"];
    let mut live = Vec::from_iter(keys.map(|key| {
        let (scope, priority) = place(rng);
        document(rng, key, &scope, priority)
    }));
    let old = place(rng);
    let new = if rng.bool() { old.clone() } else { place(rng) };
    let kind = rng.u8(..6);
    live.extend((kind != 0).then(|| document(rng, "m", &old.0, old.1)));
    (live, (kind != 1).then(|| document(rng, "m", &new.0, new.1)))
}

fn replaced(live: &[Arc<CompiledPolicy>], new: Option<&Arc<CompiledPolicy>>) -> Vec<Arc<CompiledPolicy>> {
    live.iter().filter(|policy| policy.source.key.as_str() != "m").chain(new).cloned().collect()
}

fn found(report: &Report) -> BTreeSet<(Code, String, Option<String>)> {
    let findings = report.findings.iter().filter(|finding| finding.code != Code::WeakenedRule);
    findings.map(|finding| (finding.code, finding.document.to_string(), finding.subject.clone())).collect()
}

#[test]
fn a_change_gets_every_finding_that_it_brings_and_no_false_one() {
    let (mut brought, mut narrowed) = (0, 0);
    for seed in seeds(200) {
        let (live, new) = change(seed);
        let none = Advisories::default();
        let [before, after] = [&live, &replaced(&live, new.as_ref())].map(|set| check(set, &none, now()));
        let report = check_change(&live, &"m".parse().unwrap(), new.as_ref(), &none, now());
        let expected = &found(&after) - &found(&before);
        assert!(expected.is_subset(&found(&report)), "seed {seed} loses {:?}", &expected - &found(&report));
        assert!(found(&report).is_subset(&found(&after)), "seed {seed} invents {:?}", &found(&report) - &found(&after));
        let blockers = found(&Report { findings: report.blockers().cloned().collect(), ..Report::default() });
        let grave = after.findings.iter().filter(|finding| finding.is_grave()).cloned().collect();
        assert_eq!(blockers, &found(&Report { findings: grave, ..Report::default() }) & &expected, "seed {seed}");
        assert!(report.guarantees.iter().all(|result| after.guarantees.contains(result)), "seed {seed}");
        assert!(report.tests.iter().all(|result| after.tests.contains(result)), "seed {seed}");
        brought += expected.iter().filter(|(_, document, _)| document != "m").count();
        narrowed += usize::from(report.guarantees.len() < after.guarantees.len());
    }
    assert!(brought > 20 && narrowed > 20, "{brought} findings in other policies, {narrowed} narrowed checks");
}

#[test]
fn the_diff_has_every_change_of_outcome_and_no_other() {
    let actions = || ACTIONS.map(Value::from).into_iter().chain([json!("other"), Value::Null]);
    let amounts = || (0..5).map(Value::from).chain([Value::Null]);
    let all = actions().flat_map(|action| amounts().map(move |amount| (action.clone(), amount)));
    let all = all.flat_map(|(action, amount)| {
        [json!(true), json!(false), Value::Null].map(|new| request(action.clone(), amount.clone(), new))
    });
    let requests: Vec<Request> = all.filter_map(|request| request.as_object().cloned()).collect();
    for seed in seeds(25) {
        let (live, new) = change(seed);
        let sides = [live.clone(), replaced(&live, new.as_ref())];
        let decide = |request| sides.each_ref().map(|side| model::decide(side, request, Clock::RequestOr(now())));
        let expected = requests.iter().map(decide).map(|[from, to]| (from.decision, to.decision));
        let expected = BTreeSet::from_iter(expected.filter(|(from, to)| from != to));
        let changes = diff(&sides[0], &sides[1], now()).changes;
        let changes = Vec::from_iter(changes.into_iter().filter(|change| change.from.decision != change.to.decision));
        let listed = BTreeSet::from_iter(changes.iter().map(|change| (change.from.decision, change.to.decision)));
        assert_eq!(listed, expected, "seed {seed}");
    }
}

#[test]
fn the_guarantees_and_tests_of_other_actions_are_left_alone() {
    let scoped = |number: usize, most: u32| {
        let scope = format!("action.name is \"a{number}\"");
        let guarantees =
            json!([{"id": "cap", "never": ["APPROVE"], "when": when(&format!("{scope} & amount more_than 9"))}]);
        let input = request(json!(format!("a{number}")), json!(1), Value::Null);
        let tests = json!([{"name": "t", "input": input, "expect": "APPROVE"}]);
        let more =
            json!({"key": format!("p{number}"), "scope": when(&scope), "guarantees": guarantees, "tests": tests});
        policy(&[&format!("amount at_most {most} -> APPROVE")], more)
    };
    let live = Vec::from_iter((0..200).map(|number| scoped(number, 5)));
    let new = scoped(77, 10);
    let report = check_change(&live, &new.source.key, Some(&new), &Advisories::default(), now());
    assert_eq!((report.guarantees.len(), report.tests.len()), (1, 1));
    assert_eq!(Vec::from_iter(report.blockers().map(|finding| finding.code)), [Code::BrokenGuarantee]);
}
