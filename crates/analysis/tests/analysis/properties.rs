//! Seeded random policies against brute force. `SEEDS=5000` in the environment runs more of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use canvas_analysis::{DiffClassifier, check, diff};
use findings::{Advisories, Code, Diff, Finding};
use model::{CompiledPolicy, Decision, Outcome, Reason, Request, Truth};
use serde_json::{Value, json};
use testing::Random;

use crate::maker::{Maker, crowded};
use crate::oracle::{self, Expected, clock};
use crate::requests;
use crate::short::{edited, now, seeds};

type Policies = Vec<Arc<CompiledPolicy>>;

/// Beyond this many kinds of request, brute force is too slow for a test.
const REQUESTS: usize = 1_500;

fn compiled(documents: &[Value]) -> Policies {
    documents.iter().cloned().map(testing::policy).collect()
}

/// Calls `test` with the documents and all the requests of each seed that has few enough, and insists that most do.
fn for_small_cases(count: u64, make: impl Fn(u64) -> Vec<Vec<Value>>, test: impl Fn(&[Policies], &[Request], &str)) {
    let tried = seeds(count).filter(|&seed| {
        let documents = make(seed);
        let sets: Vec<_> = documents.iter().map(|documents| compiled(documents)).collect();
        let requests = requests::all(&sets.concat());
        let is_small = requests.len() <= REQUESTS;
        if is_small {
            test(&sets, &requests, &format!("seed {seed}: {}", json!(documents)));
        }
        is_small
    });
    assert!(tried.count() * 2 > seeds(count).count());
}

fn findings(set: &Policies) -> Vec<Finding> {
    let mut findings = check(set, &Advisories::default(), now()).findings;
    findings.retain(|finding| finding.code != Code::FieldConflict);
    findings
}

fn summary(findings: &[Finding]) -> Expected {
    let entry = |finding: &Finding| {
        let related = [Code::ShadowedRule, Code::Overlap]
            .contains(&finding.code)
            .then(|| finding.related.iter().cloned().collect());
        ((finding.code, finding.document.to_string(), finding.subject.clone()), related)
    };
    findings.iter().map(entry).collect()
}

fn assert_examples_show(findings: &[Finding], set: &Policies, requests: &[Request], case: &str) {
    for finding in findings {
        let policy = set.iter().find(|policy| policy.source.key == finding.document).expect("its document");
        let example = || finding.request().expect("an example");
        let decision = || policy.decide(example(), clock()).expect("a decision");
        let is_taken = || decision().rule_id.is_some_and(|id| finding.related.contains(&id));
        let shows = match finding.code {
            Code::ShadowedRule => is_taken(),
            Code::Overlap => {
                is_taken() && decision().fallback_reason.is_none() && oracle::is_complete(policy, example())
            }
            Code::Gap => {
                decision().fallback_reason == Some(Reason::NoRuleMatched) && oracle::is_complete(policy, example())
            }
            Code::BrokenGuarantee => {
                let best = requests.iter().filter_map(|request| oracle::breach(policy, 0, set, request)).max();
                oracle::breach(policy, 0, set, example()) >= best.max(Some(Truth::Unknown))
            }
            _ => true,
        };
        assert!(shows, "{finding:?} in {case}");
    }
}

fn assert_checks_are_exact(sets: &[Policies], requests: &[Request], case: &str) {
    let findings = findings(&sets[0]);
    assert_eq!(summary(&findings), oracle::findings(&sets[0], requests), "{case}");
    assert_examples_show(&findings, &sets[0], requests, case);
}

#[test]
fn checks_are_exact() {
    for_small_cases(120, |seed| vec![Maker::new(seed, true).documents()], assert_checks_are_exact);
}

#[test]
fn crowded_policies_are_exact_too() {
    for_small_cases(
        3,
        |seed| vec![vec![crowded(seed)], vec![crowded(seed + 1)]],
        |sets, requests, case| {
            assert_checks_are_exact(sets, requests, case);
            assert_diff_is_exact(sets, requests, case);
        },
    );
}

#[test]
fn fixes_settle_their_finding_and_safe_ones_change_nothing() {
    for_small_cases(
        80,
        |seed| vec![vec![Maker::new(seed, true).document("p")]],
        |sets, requests, case| {
            for (finding, fix) in
                findings(&sets[0]).iter().flat_map(|finding| finding.fixes.iter().map(move |fix| (finding, fix)))
            {
                let fixed = vec![edited(&sets[0][0], fix)];
                if finding.code == Code::Gap {
                    let decision = model::decide(&fixed, finding.request().expect("an example"), clock());
                    assert!(decision.rule_id.is_some() && decision.fallback_reason.is_none(), "{fix:?} in {case}");
                    continue;
                }
                // An overlap with stricter rules may remain, as a note.
                let remains = |other: &Finding| other.is_notable() && other.warning_key() == finding.warning_key();
                assert!(!findings(&fixed).iter().any(remains), "{fix:?} in {case}");
                assert!(!fix.safe || changes(&sets[0], &fixed, requests).next().is_none(), "{fix:?} in {case}");
            }
        },
    );
}

fn changes<'a>(
    old: &'a Policies,
    new: &'a Policies,
    requests: &'a [Request],
) -> impl Iterator<Item = (&'a Request, [Outcome; 2])> {
    requests.iter().filter_map(move |request| {
        let [from, to] = [old, new].map(|set| model::decide(set, request, clock()));
        (effect(&from) != effect(&to)).then_some((request, [from.decision, to.decision]))
    })
}

fn effect(decision: &Decision) -> impl PartialEq + std::fmt::Debug {
    (decision.decision, &decision.outputs)
}

/// The pairs of outcomes that the rows list, after making sure that each example shows its row.
fn listed(diff: &Diff, old: &Policies, new: &Policies, case: &str) -> Vec<[Outcome; 2]> {
    let pairs = diff.changes.iter().map(|change| {
        let decided = [old, new].map(|set| model::decide(set, &change.example, clock()));
        assert_eq!([&decided[0], &decided[1]], [&change.from, &change.to], "{case}");
        assert!(effect(&change.from) != effect(&change.to) && !change.when.text().is_empty(), "{case}");
        [change.from.decision, change.to.decision]
    });
    pairs.collect()
}

/// Each changed request belongs to a row that goes its way, unless the diff says that it is incomplete.
fn assert_sifts(old: &Policies, new: &Policies, requests: &[Request], case: &str) {
    let classifier = DiffClassifier::new(old, new, now());
    for request in requests {
        let Some(at) = clock().now(request) else { continue };
        let [from, to] = [old, new].map(|set| model::decide(set, request, clock()));
        match classifier.row_of(request, at, [&from, &to]) {
            None if effect(&from) == effect(&to) => {}
            None => assert!(!classifier.diff.complete, "no row has {}: {case}", json!(request)),
            Some(row) => {
                let row = &classifier.diff.changes[row];
                assert_eq!([&row.from, &row.to].map(effect), [&from, &to].map(effect), "{case}");
            }
        }
    }
}

fn sides(seed: u64, exact: bool) -> Vec<Vec<Value>> {
    let mut maker = Maker::new(seed, exact);
    let old = maker.documents();
    let new = maker.changed(&old);
    vec![old, new]
}

fn assert_diff_is_exact(sets: &[Policies], requests: &[Request], case: &str) {
    let old = &sets[0];
    let new = &sets[1];
    let diff = diff(old, new, now());
    let changes = changes(old, new, requests).collect::<Vec<_>>();
    let listed = listed(&diff, old, new, case);
    assert_sifts(old, new, requests, case);
    assert_eq!((diff.equivalent, diff.complete), (Some(changes.is_empty()), true), "{case}");
    assert_eq!(listed.iter().collect::<BTreeSet<_>>(), changes.iter().map(|(_, pair)| pair).collect(), "{case}");

    let is_complete = |request: &Request| old.iter().chain(new).all(|policy| oracle::is_complete(policy, request));
    let first = diff.changes.iter().take_while(|change| is_complete(&change.example)).count();
    let on_complete = changes.iter().filter(|(request, _)| is_complete(request)).map(|(_, pair)| pair);
    assert_eq!(listed[..first].iter().collect::<BTreeSet<_>>(), on_complete.collect(), "{case}");
    assert!(!diff.changes[first..].iter().any(|change| is_complete(&change.example)), "{case}");
}

#[test]
fn the_diff_is_exact() {
    for_small_cases(120, |seed| sides(seed, true), assert_diff_is_exact);
}

/// With the other operators no list of requests is complete, so random ones must not contradict what is claimed.
#[test]
fn every_operator_is_sound_and_nearly_always_settled() {
    let doubtful = seeds(80).filter(|&seed| {
        let mut random = Random::new(seed, 3);
        let mut documents = vec![random.document("p"), random.document("q")];
        documents[0]["guarantees"] = json!([{"id": "g", "never": ["APPROVE"], "when": random.condition(2)}]);
        let case = format!("seed {seed}: {}", json!(documents));
        let set = compiled(&documents);
        let requests: Vec<_> = (0..150).map(|_| random.request()).collect();
        let findings = findings(&set);
        let is_doubtful = findings.iter().any(|finding| finding.code == Code::NotProven);
        let found = summary(&findings);
        if !is_doubtful {
            assert_examples_show(&findings, &set, &requests, &case);
        }
        for policy in &set {
            let related =
                |code, subject: Option<&String>| found.get(&(code, policy.source.key.to_string(), subject.cloned()));
            let (facts, has_gap) = oracle::facts(policy, &set, &requests);
            assert!(!has_gap || related(Code::Gap, None).is_some() || is_doubtful, "{case}");
            for (rule, facts) in policy.rules.iter().zip(facts) {
                let related = |code| related(code, Some(&rule.source.id));
                let refuted = [
                    (Code::ImpossibleRule, facts.is_true),
                    (Code::ShadowedRule, facts.wins),
                    (Code::RedundantRule, facts.is_needed),
                    (Code::OverriddenRule, facts.prevails),
                ];
                assert!(!refuted.iter().any(|&(code, is_refuted)| is_refuted && related(code).is_some()), "{case}");
                let listed =
                    related(Code::Overlap).or(related(Code::ShadowedRule)).cloned().flatten().unwrap_or_default();
                assert!(facts.overlaps.is_subset(&listed) || is_doubtful, "{case}");
            }
        }
        let is_broken = requests.iter().any(|request| oracle::breach(&set[0], 0, &set, request).is_some());
        assert!(
            !is_broken || findings.iter().any(|finding| finding.part == model::Part::Guarantee("g".into())),
            "{case}"
        );

        let old = set[..1].to_vec();
        let new = set[1..].to_vec();
        let diff = diff(&old, &new, now());
        let listed = listed(&diff, &old, &new, &case);
        assert_sifts(&old, &new, &requests, &case);
        assert!(!diff.complete || changes(&old, &new, &requests).all(|(_, pair)| listed.contains(&pair)), "{case}");
        is_doubtful || !diff.complete
    });
    let doubtful: Vec<_> = doubtful.collect();
    assert!(doubtful.len() * 10 < seeds(80).count(), "{doubtful:?}");
}
