//! The rows of a diff are true as people read them: a small reader of their English is laid against every request.

use std::sync::LazyLock;

use canvas_analysis::diff;
use fastrand::Rng;
use findings::Change;
use model::{CompiledField, Outcome, Reading, Request};
use serde_json::json;

use crate::oracle::{clock, is_complete};
use crate::requests;
use crate::short::{fields, now, policy, seeds};

const LABELS: [&str; 5] = ["Role", "Amount", "New", "Age", "Action"];

static FIELDS: LazyLock<Vec<CompiledField>> = LazyLock::new(|| {
    let compile = |field| CompiledField::new(&serde_json::from_value(field).expect("a field")).expect("a valid field");
    fields().into_iter().map(compile).collect()
});

fn rule(rng: &mut Rng) -> String {
    let mut test = || {
        let field = rng.choice(["amount", "age"]);
        let op = rng.choice(["is", "is_not", "less_than", "at_most", "more_than"]);
        let tests = [
            format!("role {} \"{}\"", ["is", "is_not"][rng.usize(..2)], ["employee", "manager"][rng.usize(..2)]),
            format!("new is {}", rng.bool()),
            format!("{} {} {}", field.expect("a field"), op.expect("an operator"), 10 * rng.u8(1..4)),
            format!("amount between [{}, {}]", 10 * rng.u8(1..3), 10 * rng.u8(2..4)),
            "age is_missing".into(),
        ];
        tests[[0, 0, 1, 2, 2, 2, 3, 4][rng.usize(..8)]].clone()
    };
    let tests = [test(), test(), test()];
    let condition = tests[..rng.usize(1..=3)].join([" & ", " & ", " | "][rng.usize(..3)]);
    format!("{condition} -> {}", Outcome::ALL[rng.usize(..3)].name())
}

pub fn holds(sentence: &str, request: &Request) -> bool {
    let mut text = sentence.replace(" and (", "&(");
    for label in LABELS {
        text = text
            .replace(&format!(" and {label}"), &format!("&{label}"))
            .replace(&format!(" or {label}"), &format!("|{label}"));
    }
    let all = |part: &str| {
        part.split('&').all(|any| any.trim_matches(['(', ')']).split('|').any(|one| statement(one, request)))
    };
    let mut parts = text.trim_start_matches("Some requests where ").split(", unless ");
    parts.next().is_some_and(|main| ["Every request", "Some requests"].contains(&main) || all(main)) && !parts.any(all)
}

fn statement(text: &str, request: &Request) -> bool {
    let (label, ways) = text.split_once(" is ").expect("a statement");
    let reading = FIELDS.iter().find(|field| field.source.label() == label).expect("a label").read(request);
    let ways = ways.replace(" is ", " ");
    ways.replace(", or ", " or ").split(" or ").any(|way| match way.strip_prefix("between ") {
        Some(ends) => {
            ends.split(" and ").zip(["at least", "at most"]).all(|(end, op)| term(&format!("{op} {end}"), &reading))
        }
        None => way.split(" and ").all(|words| term(words, &reading)),
    })
}

fn term(words: &str, reading: &Reading) -> bool {
    let value = match (words, reading) {
        ("missing", _) => return *reading == Reading::Missing,
        ("unreadable", _) => return *reading == Reading::Unreadable,
        ("given", _) => return *reading != Reading::Missing,
        (_, Reading::One(value)) => model::sentence::value(&value.to_json(), model::FieldType::Text).text(),
        _ => return false,
    };
    let ops = ["less than", "at most", "more than", "at least", "one of", "none of", "not", "readable"];
    let op = ops.into_iter().find(|op| words.starts_with(op)).unwrap_or("");
    let constant = words[op.len()..].trim();
    let order = || value.parse::<f64>().expect("a number").total_cmp(&constant.parse().expect("a number"));
    let is_listed = constant.split([',', ';']).any(|listed| listed.trim() == value);
    match op {
        "less than" => order().is_lt(),
        "at most" => order().is_le(),
        "more than" => order().is_gt(),
        "at least" => order().is_ge(),
        "none of" | "not" => !is_listed,
        "readable" => true,
        _ => is_listed,
    }
}

#[test]
fn rows_say_exactly_what_changes() {
    for seed in seeds(40) {
        let mut rng = Rng::with_seed(seed);
        let mut rules: Vec<_> = (0..rng.usize(1..5)).map(|_| rule(&mut rng)).collect();
        let more = json!({"fields": fields()[..4], "otherwise": {"outcome": Outcome::ALL[rng.usize(..3)]}});
        let side = |rules: &[String]| [policy(&rules.iter().map(String::as_str).collect::<Vec<_>>(), more.clone())];
        let old = side(&rules);
        let case = format!("seed {seed}: {rules:#?}");
        let at = rng.usize(..rules.len());
        rules.splice(at..at + rng.usize(..2), [rule(&mut rng)]);
        let new = side(&rules);
        let case = format!("{case} became {rules:#?}");

        let diff = diff(&old, &new, now());
        assert!(
            diff.complete && diff.changes.iter().all(|row| holds(&row.when.text(), &row.example)),
            "{case}: {diff:#?}"
        );
        for request in requests::all(&[old.clone(), new.clone()].concat()) {
            let [from, to] = [&old, &new].map(|side| model::decide(side, &request, clock()).decision);
            let is_as_said = |row: &Change| (row.from.decision, row.to.decision) == (from, to);
            let rows = || diff.changes.iter().filter(|row| holds(&row.when.text(), &request));
            assert!(from == to || rows().any(is_as_said), "{case}: no row has {request:?} in {diff:#?}");
            if is_complete(&old[0], &request) && is_complete(&new[0], &request) {
                let wrong = rows().find(|row| row.exact && !is_as_said(row));
                assert!(wrong.is_none(), "{case}: {request:?} goes from {from:?} to {to:?}, unlike {wrong:#?}");
            }
        }
    }
}
