//! The moves and the explanation of a diff, against brute force. `SEEDS=2000` in the environment runs more cases.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use canvas_analysis::{diff, review_diff, weakened_rules};
use fastrand::Rng;
use findings::{Anchor, Ceiling, Consequence, Decider, Diff, ExplainedEdit, Explanation, Locator, Place, Step};
use model::{CompiledPolicy, Decision, Outcome, Request, Truth};
use serde_json::{Value, json};
use testing::Calculations;

use crate::maker::Maker;
use crate::oracle::{clock, is_complete};
use crate::requests;
use crate::sentences::holds;
use crate::short::{edited, fields, now, seeds, when};

type Policies = Vec<Arc<CompiledPolicy>>;

/// A changed request, with its decisions and the consequence that it belongs to.
type Located<'a> = (&'a Request, [Decision; 2], Place);

fn compiled(documents: &[Value]) -> Policies {
    documents.iter().cloned().map(testing::policy).collect()
}

fn decide(sides: &[Policies; 2], request: &Request) -> [Decision; 2] {
    sides.each_ref().map(|side| model::decide(side, request, clock()))
}

/// Makes sure that the moves are just those of `requests`, and that each changed request has its consequence.
fn assert_covers<'a>(diff: &Diff, sides: &[Policies; 2], requests: &'a [Request], case: &str) -> Vec<Located<'a>> {
    let explanation = diff.explanation.as_ref().expect("an explanation");
    assert!(explanation.proved, "{case}");
    let locator = Locator::new(explanation);
    let pair = |decisions: [&Decision; 2]| decisions.map(|it| (it.policy_id.clone(), it.rule_id.clone(), it.decision));
    let is_complete = |request: &Request| sides.iter().flatten().all(|policy| is_complete(policy, request));
    let mut moves = BTreeSet::new();
    let mut located = Vec::new();
    for request in requests {
        let decisions = decide(sides, request);
        if decisions[0].differs_from(&decisions[1]) {
            moves.extend(is_complete(request).then(|| pair(decisions.each_ref())));
            let place = locator.locate(decisions.each_ref(), [&sides[0], &sides[1]], request, clock());
            let place = place.unwrap_or_else(|| panic!("no consequence has {}: {case}", json!(request)));
            let consequence = &explanation.edits[place.0].consequences[place.1];
            assert_eq!([consequence.from, consequence.to], decisions.each_ref().map(|it| it.decision), "{case}");
            located.push((request, decisions, place));
        }
    }
    let listed = Vec::from_iter(diff.moves.iter().map(|found| pair([&found.from, &found.to])));
    assert_eq!((listed.len(), BTreeSet::from_iter(listed)), (moves.len(), moves), "{case}");
    for found in &diff.moves {
        assert_eq!(decide(sides, &found.example), [found.from.clone(), found.to.clone()], "{case}");
        assert!(is_complete(&found.example), "{case}");
    }
    for consequence in explanation.consequences() {
        assert_eq!(decide(sides, &consequence.example), consequence.decisions, "{case}");
        assert!(consequence.decisions[0].differs_from(&consequence.decisions[1]), "{case}");
        assert!(!consequence.folded || consequence.to != Outcome::Approve, "{case}");
    }
    let outcomes =
        located.iter().map(|(_, [from, to], _)| (from.decision, to.decision)).filter(|(from, to)| from != to);
    let totals = explanation.totals.iter().map(|change| (change.from, change.to));
    assert_eq!(BTreeSet::from_iter(totals), outcomes.collect(), "{case}");
    located
}

#[test]
fn moves_are_exact_and_every_change_has_a_consequence() {
    let tried = seeds(50).filter(|&seed| {
        let mut maker = Maker::new(seed, true);
        let old = maker.documents();
        let mut new = maker.changed(&old);
        // Every other case edits a second policy, or retires it.
        if seed % 2 == 1 {
            new.rotate_left(1);
            let key = new[0]["key"].clone();
            new = maker.changed(&new);
            new[0]["key"] = key;
            new.drain(..usize::from(seed % 8 == 1));
        }
        let case = format!("seed {seed}: {}", json!([old, new]));
        let sides = [compiled(&old), compiled(&new)];
        let requests = requests::all(&sides.concat());
        let is_small = requests.len() <= 1_500;
        if is_small {
            assert_covers(&diff(&sides[0], &sides[1], now()), &sides, &requests, &case);
        }
        is_small
    });
    assert!(tried.count() * 3 > seeds(50).count());
}

/// A list whose lines give it a field's text is beyond what the solver always settles.
#[test]
fn moves_see_through_formulas_and_tables() {
    let unproved = seeds(15).filter(|&seed| {
        let mut random = Calculations::linear(seed);
        let old = random.document("p");
        let new = random.edited(&old);
        let case = format!("seed {seed}: {}", json!([old, new]));
        let sides = [compiled(&[old]), compiled(&[new])];
        let diff = diff(&sides[0], &sides[1], now());
        if diff.explanation.as_ref().is_some_and(|explanation| !explanation.proved) {
            assert!(
                diff.moves.iter().all(|it| decide(&sides, &it.example) == [it.from.clone(), it.to.clone()]),
                "{case}"
            );
            return true;
        }
        let requests = random.all_requests();
        let changed = assert_covers(&diff, &sides, &requests, &case);
        assert!(changed.is_empty() || diff.equivalent == Some(false), "{case}");
        false
    });
    let unproved = Vec::from_iter(unproved);
    assert!(unproved.len() * 20 < seeds(15).count(), "{unproved:?}");
}

/// Policies whose every sentence the reader in [`holds`] understands, and edits of them.
struct Author(Rng);

impl Author {
    fn test(&mut self) -> Value {
        let rng = &mut self.0;
        let op = ["is", "is_not", "less_than", "at_most", "more_than", "at_least"][rng.usize(..6)];
        when(&match rng.u8(..8) {
            0 => format!("role {} \"{}\"", ["is", "is_not"][rng.usize(..2)], ["employee", "manager"][rng.usize(..2)]),
            1 => format!("new is {}", rng.bool()),
            2 => format!("age {op} 10"),
            3 => "age is_missing".into(),
            4 => format!("action.name {} #L", ["one_of", "none_of"][rng.usize(..2)]),
            _ => format!("amount {op} {}", 10 * rng.u8(1..3)),
        })
    }

    fn part(&mut self) -> Value {
        if self.0.u8(..5) == 0 { json!({"any": [self.test(), self.test()]}) } else { self.test() }
    }

    fn then(&mut self) -> Value {
        let outputs = if self.0.u8(..4) == 0 { json!({"queue": self.0.u8(..2)}) } else { json!({}) };
        json!({"outcome": Outcome::ALL[self.0.usize(..3)], "outputs": outputs})
    }

    fn rule(&mut self, id: &str) -> Value {
        let parts = Vec::from_iter((0..self.0.usize(1..=3)).map(|_| self.part()));
        json!({"id": id, "when": {"all": parts}, "then": self.then()})
    }

    fn policy(&mut self, key: &str, rules: usize) -> Value {
        let rules = Vec::from_iter((0..rules).map(|number| self.rule(&format!("{key}{number}"))));
        let otherwise = if key == "q" || self.0.u8(..5) == 0 { Value::Null } else { self.then() };
        let priority = [40, 50, 60][self.0.usize(..3)];
        let scope = if self.0.u8(..4) == 0 { self.test() } else { json!({"all": []}) };
        json!({"key": key, "priority": priority, "fields": fields()[..5], "lists": {"L": ["a"]}, "scope": scope,
            "rules": rules, "otherwise": otherwise})
    }

    fn edit(&mut self, policy: &mut Value, number: usize) {
        let rules = policy["rules"].as_array_mut().expect("rules");
        let [at, to] = [(); 2].map(|()| self.0.usize(..rules.len()));
        let parts = rules[at]["when"]["all"].as_array_mut().expect("parts");
        let part = self.0.usize(..parts.len());
        match self.0.u8(..14) {
            0 | 1 => parts[part] = self.part(),
            2 => parts.push(self.part()),
            3 if parts.len() > 1 => drop(parts.remove(part)),
            4 if parts[part]["any"].is_null() => parts[part] = json!({"any": [parts[part], self.test()]}),
            5 => rules[at]["then"] = self.then(),
            6 => rules.insert(at, self.rule(&format!("added{number}"))),
            7 if rules.len() > 1 => drop(rules.remove(at)),
            8 => rules[at.min(to)..=at.max(to)].rotate_left(1),
            9 => policy["otherwise"] = self.then(),
            10 => policy["scope"] = self.test(),
            11 => policy["priority"] = [40, 50, 60][self.0.usize(..3)].into(),
            _ => policy["lists"]["L"] = [json!(["a", "b"]), json!(["b"])][self.0.usize(..2)].clone(),
        }
    }
}

/// Every request that an [`Author`]'s policies can tell apart.
fn grid() -> Vec<Request> {
    let values = [
        ("role", json!(["employee", "manager", "auditor", null])),
        ("amount", json!([5, 10, 15, 20, 25, null, "x"])),
        ("new", json!([true, false, null])),
        ("age", json!([5, 10, 15, null, "x"])),
        ("action", json!([{"name": "a"}, {"name": "b"}, {"name": "c"}, null])),
    ];
    values.into_iter().fold(vec![Request::new()], |requests, (key, values)| {
        let values = values.as_array().expect("values");
        let with = |request: &Request, value: &Value| {
            request.clone().into_iter().chain([(key.into(), value.clone())]).collect()
        };
        requests.iter().flat_map(|request| values.iter().map(move |value| with(request, value))).collect()
    })
}

/// The sentence of a consequence, in the words that [`holds`] knows.
struct Sentence {
    ways: Vec<String>,
    /// It also says that the rule's other version is false.
    is_one_sided: bool,
}

impl Sentence {
    /// `policy` is the version that a list's name refers to.
    fn read(consequence: &Consequence, policy: &CompiledPolicy) -> Self {
        let text = consequence.when.to_string();
        let entries = Vec::from_iter(policy.source.lists["L"].iter().filter_map(Value::as_str)).join(", ");
        let words = [
            ("” is now true, and was not before", ""),
            ("” was true before, and is not now", ""),
            ("“", ""),
            (", up to", " and at most"),
            (", below", " and less than"),
            ("above", "more than"),
            ("below", "less than"),
            ("not in list L", &format!("none of {entries}")),
            ("in list L", &format!("one of {entries}")),
            ("is present", "is given"),
            ("Any request", "Every request"),
            ("No rule applies", "Every request"),
            (
                "Some requests with a missing or unreadable value",
                "Role or Amount or New or Age or Action is missing or unreadable",
            ),
        ];
        let mut plain =
            words.into_iter().fold(text.replace(", or ", " or "), |text, (from, to)| text.replace(from, to));
        let (rest, last) = plain.rsplit_once(", and ").unwrap_or(("Every request", &plain));
        if let Some(labels) = last.strip_suffix(" is missing or unreadable").filter(|labels| !labels.contains(" is ")) {
            let labels = labels.replace(" or ", ", ");
            let ways = labels.split(", ").map(|label| match rest {
                "Every request" => format!("{label} is missing or unreadable"),
                _ => format!("{rest} and {label} is missing or unreadable"),
            });
            plain = Vec::from_iter(ways).join("; or ");
        }
        Self { ways: plain.split("; or ").map(String::from).collect(), is_one_sided: text.starts_with('“') }
    }

    fn holds(&self, request: &Request) -> bool {
        self.ways.iter().any(|way| holds(way, request))
    }
}

/// The rules that the sentence of `note` which begins with `start` names.
fn named(note: &str, start: &str) -> Option<BTreeSet<String>> {
    let sentence = note.split_inclusive('.').map(str::trim).find(|sentence| sentence.starts_with(start))?;
    let words = sentence.split(['“', '”', ' ', ',', '.']);
    let is_name =
        |word: &&str| word.ends_with(|last: char| last.is_ascii_digit()) || ["Otherwise", "scope"].contains(word);
    Some(words.filter(is_name).map(String::from).collect())
}

fn name(decision: &Decision) -> Option<String> {
    match Decider::of(decision).step {
        Step::Rule(id) | Step::Unreadable(Some(id)) => Some(id),
        Step::Otherwise => Some("Otherwise".into()),
        Step::Unreadable(None) => Some("scope".into()),
        Step::OutOfScope => None,
    }
}

/// Holds the words of one consequence to `own`, which are its requests, and to all `requests`.
fn assert_says_truth(
    (edit, consequence): (&ExplainedEdit, &Consequence),
    own: &[&Located],
    sides: &[Policies; 2],
    requests: &[Request],
    case: &str,
) {
    let note = consequence.note.text();
    let case = format!("“{}” “{note}” under {}: {case}", consequence.when, edit.title);
    let versions = [&sides[0][0], &sides[1][0]];
    let ids = if let Anchor::Rule { before, after } = &edit.anchor { [before, after] } else { [&None; 2] };
    let truth = |side: usize, request: &Request| {
        let rule = &versions[side].rules[versions[side].source.rule_index(ids[side].as_ref()?)?];
        Some(rule.when.truth(&versions[side].vocabulary.read(request, clock())))
    };
    let step = |side: usize, request: &Request| Step::of(versions[side], request, clock());
    let is_at_rule = |side: usize, request: &Request| ids[side].clone().map(Step::Rule) == Some(step(side, request));
    let is_taken_now = is_at_rule(1, own[0].0) || ids == [&None; 2] && step(1, own[0].0) != Step::OutOfScope;
    let side = usize::from(is_taken_now && !consequence.when.to_string().ends_with("is not now"));
    let sentences = [side, 1 - side].map(|side| Sentence::read(consequence, versions[side]));
    // A request may stop at the rule on both sides, or only because of a rule above it.
    let side = if own.iter().all(|(request, ..)| sentences[0].holds(request)) { side } else { 1 - side };
    let sentence = Sentence::read(consequence, versions[side]);
    for (request, ..) in own {
        assert!(sentence.holds(request), "{} is not as said by {case}", json!(request));
    }

    for (side, start) in ["Before, these", "These"].into_iter().enumerate() {
        let deciders = BTreeSet::from_iter(own.iter().filter_map(|(_, decisions, _)| name(&decisions[side])));
        let subject = ids[side].clone().or((edit.anchor == Anchor::Otherwise).then(|| "Otherwise".into()));
        let unsaid = BTreeSet::from_iter(subject.filter(|_| !deciders.is_empty()));
        assert_eq!(named(&note, start).unwrap_or(unsaid), deciders, "{case}");
    }

    // Whatever fits the sentence is taken by the rule, but for the proviso, and the edit makes a difference to it.
    if consequence.when.to_string().contains("missing or unreadable")
        || !own.iter().all(|(request, ..)| is_at_rule(side, request))
    {
        return;
    }
    let is_reworded = own.iter().all(|(request, ..)| truth(1 - side, request) == Some(Truth::False))
        && !edit.badges.iter().any(|badge| badge.text().starts_with("Moved"));
    for request in requests.iter().step_by(3).filter(|request| sentence.holds(request)) {
        let case = || format!("{} fits {case}", json!(request));
        assert_eq!(truth(side, request), Some(Truth::True), "{}", case());
        assert!(!is_reworded || sentence.is_one_sided || truth(1 - side, request) != Some(Truth::True), "{}", case());
        let is_in_scope = !matches!(step(side, request), Step::OutOfScope | Step::Unreadable(None));
        assert!(is_at_rule(side, request) || !is_in_scope || note.contains("If no earlier rule"), "{}", case());
        let decision = model::decide(&sides[side], request, clock());
        let is_overruled = is_at_rule(side, request)
            && decision.decision != versions[side].decide(request, clock()).expect("a rule").decision;
        assert!(!is_overruled || note.contains("no other policy prevails"), "{}", case());
    }
}

fn assert_worst_case(explanation: &Explanation, sides: &[Policies; 2], requests: &[Request], case: &str) {
    let worst_case = explanation.worst_case.as_ref().expect("an amount");
    for (side, ceiling) in sides.iter().zip([worst_case.before, worst_case.after]) {
        let approved = requests.iter().filter(|request| {
            model::decide(side, request, clock()).decision == Outcome::Approve
                && sides
                    .iter()
                    .any(|side| side[0].applies.truth(&side[0].vocabulary.read(request, clock())) == Truth::True)
        });
        let amounts = approved.map(|request| &request["amount"]).filter(|amount| !amount.is_null());
        let expected = match amounts.map(|amount| amount.as_u64().unwrap_or(25)).max() {
            None => Ceiling::None,
            Some(25) => Ceiling::NoLimit,
            Some(amount) if amount % 10 == 0 => Ceiling::Value(amount as f64),
            Some(amount) => Ceiling::Below(amount as f64 + 5.0),
        };
        assert_eq!(ceiling, expected, "{case}");
    }
}

/// The fix of a warning ends what it warns of, and makes no request more lenient.
fn assert_warnings(sides: &[Policies; 2], requests: &[Request], case: &str) {
    for warning in weakened_rules(&sides[0], &sides[1], now()) {
        let is_weakened = |[from, to]: [Decision; 2]| {
            to.rule_id == warning.subject && to.decision < from.decision && from.fallback_reason.is_none()
        };
        assert!(is_weakened(decide(sides, warning.request().expect("an example"))), "{case}");
        let Some(fix) = warning.fixes.first() else { continue };
        let fixed = [&[edited(&sides[1][0], fix)], &sides[1][1..]].concat();
        for request in requests {
            let [old, new] = decide(sides, request);
            let after = model::decide(&fixed, request, clock());
            assert!(after.decision >= new.decision && !is_weakened([old, after]), "{case}");
        }
    }
}

#[test]
fn every_sentence_is_true() {
    let requests = grid();
    for seed in seeds(30) {
        let mut author = Author(Rng::with_seed(seed));
        let rules = author.0.usize(1..5);
        let old = Vec::from_iter(
            [author.policy("p", rules)].into_iter().chain((seed % 3 == 0).then(|| author.policy("q", 2))),
        );
        let mut new = old.clone();
        (0..author.0.usize(1..4)).for_each(|number| author.edit(&mut new[0], number));
        if old == new {
            continue;
        }
        let case = format!("seed {seed}: {}", json!([old, new]));
        let sides = [compiled(&old), compiled(&new)];
        let diff = diff(&sides[0], &sides[1], now());
        let located = assert_covers(&diff, &sides, &requests, &case);
        let explanation = diff.explanation.as_ref().expect("an explanation");
        let mut by_place = HashMap::<_, Vec<_>>::new();
        located.iter().for_each(|found| by_place.entry(found.2).or_default().push(found));
        let deciders: HashSet<_> =
            located.iter().flat_map(|(_, decisions, _)| decisions.iter().filter_map(name)).collect();
        for (index, edit) in explanation.edits.iter().enumerate() {
            for (inner, consequence) in edit.consequences.iter().enumerate() {
                let own = by_place
                    .get(&(index, inner))
                    .unwrap_or_else(|| panic!("nothing is “{}”: {case}", consequence.when));
                assert_says_truth((edit, consequence), own, &sides, &requests, &case);
            }
            if let Anchor::Rule { before, after } = &edit.anchor
                && edit.summary.as_ref().is_some_and(|summary| summary.text().starts_with("Nothing changes"))
                && before.as_ref().zip(after.as_ref()).is_none_or(|(before, after)| before == after)
            {
                assert!(!before.iter().chain(after).any(|id| deciders.contains(id)), "{case}");
            }
        }
        assert_worst_case(explanation, &sides, &requests, &case);
        assert_warnings(&sides, &requests, &case);
        assert_eq!(review_diff(&sides[0], &sides[1], now()).fingerprint, diff.fingerprint, "{case}");
    }
}
