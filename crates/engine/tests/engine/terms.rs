//! Each term on awkward values, as an output, so that every digit is compared.

use fastrand::Rng;
use model::{Decision, Function, TimeUnit};
use serde_json::{Value, json};
use testing::test;

use crate::calculated::{field, seeds};
use crate::evaluators::{ALL, agree, agree_except};

/// A policy that gives the term whose place is the request's `case`, and the line for each of `cases`.
fn giving(fields: Value, terms: &[Value], cases: &[(usize, &str)]) -> (Value, Vec<String>) {
    let rule = |(case, term): (usize, &Value)| json!({"id": case.to_string(), "when": test("case", "is", case), "then": {"outcome": "APPROVE", "formulas": {"it": term}}});
    let mut policy = json!({"fields": fields, "rules": Value::from_iter(terms.iter().enumerate().map(rule))});
    policy["fields"].as_array_mut().unwrap().push(json!({"path": "case", "type": "integer"}));
    (policy, cases.iter().map(|(case, entries)| format!(r#"{{"case": {case}, {entries}}}"#)).collect())
}

/// Compares each of `terms` on each of `values`, which are the entries of a request.
fn compare_all(fields: Value, terms: &[Value], values: &[String]) -> Vec<Decision> {
    let cases = (0..terms.len()).flat_map(|case| values.iter().map(move |entries| (case, entries.as_str())));
    let (policy, lines) = giving(fields, terms, &Vec::from_iter(cases));
    let decisions = agree(&ALL, &[testing::policy(policy)], &lines);
    for (term, answers) in terms.iter().zip(decisions.chunks(values.len())) {
        assert!(answers.iter().any(|answer| answer.fallback_reason.is_none()), "{term} never has a value");
    }
    decisions
}

fn fields(kind: &str, paths: &[&str]) -> Value {
    paths.iter().map(|path| json!({"path": path, "type": kind})).collect()
}

/// Engines go wrong on some ways of writing a number, at the ends of their integers, and on halves.
const NUMBERS: &str = "0 -0.0 1 -1 3 100.0 25000.0 1.5e10 1.5e-10 1e-7 0.1 0.3 -0.25 0.5 1.005 2.675 499999.5 1000000 \
    12345678901.5 999999999999999 -999999999999999 0.999999999999999 0.30000000000000004 3037000500 1e-300";

fn awkward(rng: &mut Rng) -> String {
    match rng.u8(..3) {
        0 => rng.choice(Vec::from_iter(NUMBERS.split(' '))).unwrap().into(),
        1 => format!("{}.{:02}", rng.i32(-99_999..999_999), rng.u8(..100)),
        _ => format!("{}e-{}", rng.i64(-999_999_999_999_999..=999_999_999_999_999), rng.u8(..20)),
    }
}

fn arithmetic(rng: &mut Rng, levels: usize) -> Value {
    if levels == 0 {
        return field(rng.choice(["a", "b", "c", "d"]).unwrap());
    }
    let first = arithmetic(rng, levels - 1);
    let names = "add subtract multiply multiply divide divide min max modulo round floor ceil power sqrt";
    match rng.choice(Vec::from_iter(names.split(' '))).unwrap() {
        name @ ("round" | "floor" | "ceil") => json!({name: first, "decimals": rng.i8(-12..=12)}),
        "power" => json!({"power": [first, rng.i8(-4..=4)]}),
        "sqrt" => json!({"sqrt": {"abs": first}}),
        name => {
            let levels = rng.usize(..levels);
            json!({name: [first, arithmetic(rng, levels)]})
        }
    }
}

#[test]
fn random_arithmetic_on_awkward_numbers_agrees_to_the_last_digit() {
    let (mut gave_up, mut asked) = (0, 0);
    for seed in 0..seeds(40).div_ceil(40) {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        // regorus holds no number as small as a product of these can be, but it can spell one.
        let terms = Vec::from_iter((0..60).map(|case| json!({"text": arithmetic(&mut rng, 1 + case % 3)})));
        let values =
            (0..120).map(|_| ["a", "b", "c", "d"].map(|path| format!(r#""{path}": {}"#, awkward(&mut rng))).join(", "));
        let values = Vec::from_iter(values);
        let cases = Vec::from_iter((0..terms.len()).cycle().zip(values.iter().map(String::as_str)));
        let (policy, lines) = giving(fields("number", &["a", "b", "c", "d"]), &terms, &cases);
        agree_except(&ALL, &[testing::policy(policy)], &lines, |line| {
            println!("gave up on {} for {}", terms[cases[line].0], lines[line]);
            gave_up += 1;
            // One step on a request's own numbers is never too close, apart from a remainder's rounding.
            cases[line].0 % 3 > 0 || terms[cases[line].0]["text"].get("modulo").is_some()
        });
        asked += 2 * lines.len();
    }
    assert!(gave_up <= asked / 30, "Rego gave up on {gave_up} of {asked}");
}

#[test]
fn numbers_are_rounded_and_spelled_alike() {
    let x = field("x");
    let terms = [
        x.clone(),
        json!({"divide": [x, 3]}),
        json!({"multiply": [x, 1e20]}),
        json!({"round": x, "decimals": 2}),
        json!({"floor": x}),
        json!({"ceil": x}),
        json!({"exact_text": {"divide": [x, 8]}}),
        json!({"amount": x}),
    ];
    compare_all(fields("number", &["x"]), &terms, &Vec::from_iter(NUMBERS.split(' ').map(|x| format!(r#""x": {x}"#))));
}

#[test]
fn powers_and_the_limit_on_digits_agree() {
    let power = json!({"power": [field("x"), field("n")]});
    let pairs =
        "1.005,-360 1.0001,1200 1.5,13 0.5,22 0.5,-1200 0,0 0,-1 -2,3 2,0.5 1,1201 10,999 10,1000 0.1,1001 999999,1200";
    let values = pairs.split(' ').map(|pair| format!(r#""x": {}"#, pair.replace(',', r#", "n": "#)));
    let long: Value = serde_json::from_str("0.1234567890123456789012345").unwrap();
    let terms = [json!({"text": power}), json!({"subtract": [long, {"multiply": [field("x"), 0.123_456_789]}]})];
    let decisions = compare_all(fields("number", &["x", "n"]), &terms, &Vec::from_iter(values));
    assert_eq!([&decisions[2].outputs["it"], &decisions[10].outputs["it"]], ["194.619506835938", "1e999"]);
    assert_eq!(decisions[11].fields, ["it"]);
}

#[test]
fn dates_and_times_agree() {
    let (day, at) = (field("day"), field("at"));
    let mut terms = Vec::from_iter(TimeUnit::ALL.map(|unit| json!({"elapsed": unit, "from": "day", "to": "at"})));
    terms.extend([
        json!({"elapsed": "seconds", "from": "at"}),
        at.clone(),
        json!({"datetime": day}),
        json!({"date": at}),
    ]);
    let parts = [Function::Year, Function::Month, Function::Day, Function::Weekday, Function::Hour, Function::Minute];
    terms.extend(parts.map(|part| json!({"array": [{part.name(): day}, {part.name(): at}]})));
    let pairs = [
        ("2008-02-29", "2026-02-28T23:59:59.999999999Z"),
        ("2026-01-31", "2026-03-01T00:00:00Z"),
        ("2026-03-31", "2026-02-28T12:00:00-12:00"),
        ("0001-01-01", "2200-12-31T23:59:59.120-23:00"),
        ("9999-12-31", "1700-01-01T00:00:00.000000001+08:00"),
        ("1900-03-01", "1969-12-31T23:59:59.5Z"),
    ];
    let values = pairs.map(|(day, at)| format!(r#""day": "{day}", "at": "{at}""#));
    compare_all(json!([{"path": "day", "type": "date"}, {"path": "at", "type": "datetime"}]), &terms, &values);
}

#[test]
fn texts_agree() {
    let t = field("t");
    let mut terms = Vec::from_iter(["upper", "lower", "number", "date", "datetime"].map(|name| json!({name: t})));
    terms.extend([json!({"length": "t"}), json!({"join": [t, "\u{feff}", t]}), json!({"part": [t, ".", 1]})]);
    terms.extend(
        [json!([t, -2]), json!([t, 1, 2]), json!([t, 99, -1]), json!([t, -99, 1e17])]
            .map(|it| json!({"substring": it})),
    );
    let texts =
        ["", "İΣé🙂.x", "A.b", "-001.50", "1.", "1234567890123456", "2024-02-29", "2026-01-01T08:00:00+09:00", "1\n"];
    let values = texts.map(|text| format!(r#""t": {}"#, json!(text)));
    compare_all(json!([{"path": "t", "type": "text", "ignore_case": true}]), &terms, &values);
}

#[test]
fn a_text_may_be_as_long_in_rego_as_in_the_engine() {
    let terms = [json!({"substring": [{"join": vec![field("t"); 64]}, -1]})];
    let values = [8_191, 8_192].map(|length| format!(r#""t": "{}""#, "🙂".repeat(length)));
    assert_eq!(compare_all(fields("text", &["t"]), &terms, &values)[1].fields, ["it"]);
}

#[test]
fn totals_over_many_items_and_items_within_items_agree() {
    let price = field("lines.price");
    let share = json!({"divide": [price, field("lines.count")]});
    let over = |take, of: &Value| json!({"over": "lines", "take": take, "of": of});
    let mut terms = Vec::from_iter(["sum", "min", "max", "average", "distinct"].map(|take| over(take, &share)));
    let weight = json!({"over": "lines.parts", "take": "sum", "of": {"divide": [field("lines.parts.weight"), price]}});
    terms.extend([over("sum", &weight), over("max", &json!({"divide": [price, over("sum", &price)]}))]);
    let parts = json!({"path": "parts", "type": "items", "fields": fields("number", &["weight"])});
    let inner = json!([{"path": "price", "type": "number"}, {"path": "count", "type": "integer"}, parts]);
    let line =
        |n: usize| json!({"price": (1_999 + 7 * n) as f64 / 100.0, "count": 1 + n % 47, "parts": [{"weight": n}]});
    let values = [0, 1, 47].map(|count| format!(r#""lines": {}"#, Value::from_iter((0..count).map(line))));
    compare_all(json!([{"path": "lines", "type": "items", "fields": inner}]), &terms, &values);
}

#[test]
fn addresses_are_read_and_found_alike() {
    let many = Vec::from_iter((0..150).map(|n| format!("172.{n}.0.1")));
    let ranges =
        [json!(["10.1.2.3/8", "2001:DB8::/33", "::1"]), json!(["::/0"]), json!(["::ffff:1.2.0.0/112"]), json!(many)];
    let terms = ranges.map(|ranges| json!({"if": test("t", "in_ip_range", ranges), "then": true, "else": false}));
    let texts = "10.255.0.1 11.0.0.0 010.0.0.1 10.0.0.256 10.0.0 1.2.3.4 172.149.0.1 ::ffff:a00:1 ::ffff:10.0.0.1 ::10.0.0.1 :: \
        ::1 ::: 2001:db8:7fff::FFFF 2001:db8:8000:: 1:2:3:4:5:6:7:: 1:2:3:4::5:6:7:8 1.2.3.4:: 0:0:0:0:0:0:0:00001 ::1%eth0 10.0.0.1/8";
    compare_all(
        fields("text", &["t"]),
        &terms,
        &Vec::from_iter(texts.split(' ').map(|text| format!(r#""t": "{text}""#))),
    );
}
