//! Random policies with calculated fields, held to brute force: exactly on the linear ones, and soundly on the rest.

use std::collections::BTreeSet;
use std::sync::Arc;

use canvas_analysis::{check, diff, nearest, ranges};
use findings::{Advisories, Code, Proof, Report};
use model::{CompiledPolicy, Decision, Outcome, Part, Request, TableId, TableMatch, Truth};
use testing::Calculations;

use crate::oracle::{self, clock};
use crate::short::{now, seeds};

fn checked(set: &[Arc<CompiledPolicy>]) -> Report {
    check(set, &Advisories::default(), now())
}

fn decided(sides: &[[Arc<CompiledPolicy>; 1]; 2], request: &Request) -> Option<[Decision; 2]> {
    let [old, new] = sides.each_ref().map(|side| model::decide(side, request, clock()));
    ((old.decision, &old.outputs) != (new.decision, &new.outputs)).then_some([old, new])
}

fn changed_outcomes(sides: &[[Arc<CompiledPolicy>; 1]; 2], requests: &[Request]) -> BTreeSet<[Outcome; 2]> {
    requests.iter().filter_map(|request| decided(sides, request)).map(|both| both.map(|it| it.decision)).collect()
}

/// The rows that count for one of `requests`, or would if no other row were unknown.
fn applied_rows(policy: &CompiledPolicy, requests: &[Request], in_scope_only: bool) -> BTreeSet<(String, String)> {
    let mut applied = BTreeSet::new();
    for request in requests {
        let readings = policy.vocabulary.read(request, clock());
        let is_counted = !in_scope_only || policy.applies.truth(&readings) == Truth::True;
        for (table, id) in policy.vocabulary.tables().iter().zip(0..).filter(|_| is_counted) {
            let rows = match table.source.mode {
                TableMatch::First => readings.rows(TableId(id)).unwrap_or_default().to_vec(),
                TableMatch::All => {
                    (0..table.rows.len()).filter(|&row| table.rows[row].when.truth(&readings) == Truth::True).collect()
                }
            };
            applied.extend(rows.into_iter().map(|row| (table.source.id.clone(), table.rows[row].source.id.clone())));
        }
    }
    applied
}

fn unused_rows(report: &Report) -> BTreeSet<(String, String)> {
    let rows = report.findings.iter().filter_map(|finding| match &finding.part {
        Part::Row { table, id } if finding.code == Code::UnusedLine => Some((table.clone(), id.clone())),
        _ => None,
    });
    rows.collect()
}

#[test]
fn the_checks_of_linear_policies_are_exact() {
    let mut seen = BTreeSet::new();
    for seed in seeds(24) {
        let mut random = Calculations::linear(seed);
        // A second document gives the same names other definitions.
        let set =
            Vec::from_iter(["p", "q"].into_iter().take(1 + usize::from(seed % 3 == 0)).map(|key| random.policy(key)));
        let requests = random.all_requests();
        let mut expected = oracle::findings(&set, &requests);
        let report = checked(&set);
        let is_compared =
            |code| !matches!(code, Code::OverriddenRule | Code::UnusedLine | Code::UnusedValue | Code::DivisionByZero);
        expected.retain(|(code, ..), _| is_compared(*code));
        let found = report.findings.iter().filter(|finding| is_compared(finding.code)).map(|finding| {
            let has_related = matches!(finding.code, Code::ShadowedRule | Code::Overlap);
            let related = has_related.then(|| finding.related.iter().cloned().collect());
            ((finding.code, finding.document.to_string(), finding.subject.clone()), related)
        });
        let documents = || serde_json::to_string(&Vec::from_iter(set.iter().map(|policy| &policy.source))).unwrap();
        assert_eq!(oracle::Expected::from_iter(found), expected, "seed {seed}: {}", documents());
        seen.extend(report.findings.iter().map(|finding| finding.code));

        let unused = unused_rows(&checked(&set[..1]));
        assert!(unused.is_disjoint(&applied_rows(&set[0], &requests, true)), "seed {seed}");
        let anywhere = applied_rows(&set[0], &requests, false);
        let can_apply =
            requests.iter().any(|it| set[0].applies.truth(&set[0].vocabulary.read(it, clock())) == Truth::True);
        for table in set[0].source.tables.iter().filter(|_| can_apply) {
            let mut rows = table.rules.iter().map(|row| (table.id.clone(), row.id.clone()));
            assert!(rows.all(|row| anywhere.contains(&row) || unused.contains(&row)), "seed {seed}");
        }
    }
    let wanted = [Code::ImpossibleRule, Code::ShadowedRule, Code::Overlap, Code::BrokenGuarantee, Code::UnusedLine];
    assert!(wanted.iter().all(|code| seen.contains(code)), "{seen:?}");
}

#[test]
fn the_diff_of_linear_policies_is_exact() {
    let mut verdicts = BTreeSet::new();
    for seed in seeds(12) {
        let mut random = Calculations::linear(seed);
        let old = random.document("p");
        let new = if seed % 5 == 0 { random.document("p") } else { random.edited(&old) };
        let context = format!("seed {seed}: {old} {new}");
        let sides = [old, new].map(|document| [testing::policy(document)]);
        let requests = random.all_requests();
        let found = diff(&sides[0], &sides[1], now());
        let expected = changed_outcomes(&sides, &requests);
        let listed = BTreeSet::from_iter(found.changes.iter().map(|change| [change.from.decision, change.to.decision]));
        assert_eq!((found.equivalent, listed), (Some(expected.is_empty()), expected), "{context}");
        assert!(found.changes.iter().all(|change| decided(&sides, &change.example).is_some()), "{context}");

        let complete =
            requests.iter().filter(|request| sides.iter().all(|side| oracle::is_complete(&side[0], request)));
        let route = |both: [Decision; 2]| both.map(|it| (it.policy_id, it.rule_id, it.decision));
        let moves = BTreeSet::from_iter(complete.filter_map(|request| decided(&sides, request)).map(route));
        let shown = found.moves.iter().map(|it| route(decided(&sides, &it.example).expect("a move is a change")));
        assert_eq!(BTreeSet::from_iter(shown), moves, "{context}");
        verdicts.insert(found.equivalent);
    }
    assert_eq!(verdicts.len(), 2);
}

#[test]
fn the_ranges_of_linear_scores_are_exact() {
    let mut count = 0;
    for seed in seeds(24) {
        let mut random = Calculations::linear(seed);
        let policy = random.policy("p");
        for range in ranges(&policy, now()) {
            let id = policy.vocabulary.id(&range.path).unwrap();
            let value = |request| Some(policy.vocabulary.read(&request, clock()).value(id).ok()?.as_number()?.clone());
            let values = BTreeSet::from_iter(random.all_requests().into_iter().filter_map(value));
            let expected = [values.first(), values.last()].map(|value| value.map(|value| value.to_f64()));
            assert_eq!(([range.lowest, range.highest], range.exact), (expected, true), "seed {seed}");
            count += 1;
        }
    }
    assert!(count > 3);
}

#[test]
fn no_request_contradicts_what_is_proved_of_any_policy() {
    let (mut proofs, mut doubts, mut rules) = (0, 0, 0);
    for seed in seeds(12) {
        let mut random = Calculations::full(seed);
        let set = [random.policy("p")];
        let (policy, report) = (&set[0], checked(&set));
        let context = format!("seed {seed}: {}", serde_json::to_string(&policy.source).unwrap());
        let requests = Vec::from_iter((0..150).map(|_| random.request()));
        let (facts, _) = oracle::facts(policy, &set, &requests);
        for finding in &report.findings {
            let rule = policy.rules.iter().position(|rule| finding.subject.as_ref() == Some(&rule.source.id));
            match (finding.code, rule) {
                (Code::ImpossibleRule, Some(rule)) => assert!(!facts[rule].is_true, "{context}"),
                (Code::ShadowedRule, Some(rule)) => assert!(!facts[rule].wins, "{context}"),
                (Code::RedundantRule, Some(rule)) => assert!(!facts[rule].is_needed, "{context}"),
                _ => {}
            }
            proofs += usize::from(matches!(finding.code, Code::ImpossibleRule | Code::ShadowedRule));
            doubts += usize::from(finding.code == Code::NotProven);
            let is_calculated =
                |path: &String| policy.vocabulary.id(path).is_some_and(|id| policy.vocabulary.is_calculated(id));
            assert!(!finding.request().is_some_and(|example| example.keys().any(is_calculated)), "{context}");
        }
        rules += policy.rules.len();
        assert!(unused_rows(&report).is_disjoint(&applied_rows(policy, &requests, true)), "{context}");
        if report.guarantees.iter().any(|guarantee| guarantee.status == Proof::Proved) {
            assert!(requests.iter().all(|request| oracle::breach(policy, 0, &set, request).is_none()), "{context}");
        }
        for suggestion in nearest(policy, &requests[0], clock()) {
            let outcome = policy.decide(&suggestion.request, clock()).map(|decision| decision.decision);
            assert_eq!(outcome, Some(suggestion.outcome), "{context}");
        }
    }
    println!("{proofs} proofs and {doubts} doubts about {rules} rules");
    assert!(proofs > 0 && doubts * 2 < rules, "{proofs} proofs and {doubts} doubts about {rules} rules");
}

#[test]
fn no_request_contradicts_the_diff_of_any_policies() {
    for seed in seeds(6) {
        let mut random = Calculations::full(seed);
        let old = random.document("p");
        let new = random.edited(&old);
        let context = format!("seed {seed}: {old} {new}");
        let mut reordered = old.clone();
        reordered["fields"].as_array_mut().unwrap().reverse();
        let sides = [old, new].map(|document| [testing::policy(document)]);
        assert_eq!(diff(&sides[0], &[testing::policy(reordered)], now()).equivalent, Some(true), "{context}");

        let found = diff(&sides[0], &sides[1], now());
        assert!(found.changes.iter().all(|change| decided(&sides, &change.example).is_some()), "{context}");
        let listed = BTreeSet::from_iter(found.changes.iter().map(|change| [change.from.decision, change.to.decision]));
        let requests = Vec::from_iter((0..150).map(|_| random.request()));
        assert!(!found.complete || changed_outcomes(&sides, &requests).is_subset(&listed), "{context}");
    }
}
