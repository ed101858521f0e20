use std::cell::Cell;

use canvas_model::catalog::Admitted;
use canvas_model::{
    Cause, Clock, Decision, Document, Evaluation, Fraction, Outcome, Reading, Reason, RowSearch, TableId, Truth,
};
use jiff::Timestamp;
use serde_json::{Value, json};
use testing::{Calculations, policy, rule, test};

pub const CLOCK: Clock = Clock::RequestOr(Timestamp::UNIX_EPOCH);

fn decide(body: Value, request: Value) -> Decision {
    policy(body).decide(request.as_object().unwrap(), CLOCK).unwrap()
}

pub fn field(path: &str) -> Value {
    json!({"field": path})
}

pub fn inputs() -> Vec<Value> {
    let part = json!({"path": "weight", "type": "number"});
    let line = json!([
        {"path": "price", "type": "number"},
        {"path": "kind", "type": "text", "ignore_case": true, "if_missing": "Other"},
        {"path": "parts", "type": "items", "fields": [part]},
    ]);
    vec![
        json!({"path": "a", "type": "number"}),
        json!({"path": "b", "type": "number"}),
        json!({"path": "name", "type": "text", "ignore_case": true}),
        json!({"path": "tags", "type": "list"}),
        json!({"path": "from", "type": "date"}),
        json!({"path": "at", "type": "datetime"}),
        json!({"path": "lines", "type": "items", "fields": line}),
    ]
}

/// The output that `term` gives, or else `{"at fault": PATHS}`.
fn output(term: Value, request: Value) -> Value {
    let decision =
        decide(json!({"fields": inputs(), "otherwise": {"outcome": "APPROVE", "formulas": {"x": term}}}), request);
    match decision.fallback_reason {
        Some(Reason::UnreadableInput) => json!({"at fault": decision.fields}),
        _ => decision.outputs.get("x").cloned().unwrap_or(json!("left out")),
    }
}

fn at_fault(paths: &[&str]) -> Value {
    json!({"at fault": paths})
}

fn assert_outputs(cases: impl IntoIterator<Item = (Value, Value)>, request: &Value) {
    for (term, expected) in cases {
        let found = output(term.clone(), request.clone());
        assert!(canvas_model::json::equal(&found, &expected), "{term} gives {found}, not {expected}");
    }
}

#[test]
fn arithmetic_is_exact_until_an_output_is_rounded() {
    let none = at_fault(&["x"]);
    let huge = json!({"power": [10, 600]});
    let cases = [
        (json!({"add": [field("a"), field("b")]}), json!(0.3)),
        (json!({"multiply": [{"divide": [1, 3]}, 3]}), json!(1)),
        (json!({"divide": [200, 3]}), json!(66.666_666_666_666_7)),
        (json!({"divide": [-1, 3e20]}), json!(-3.333_333_333_333_33e-21)),
        (json!({"add": [999_999_999_999_999_i64, 0.5]}), json!(1e15)),
        (json!({"round": 1.005, "decimals": 2}), json!(1.01)),
        (json!({"round": -2.5}), json!(-3)),
        (json!({"floor": -0.25}), json!(-1)),
        (json!({"ceil": -0.25}), json!(0)),
        (json!({"ceil": 1201, "decimals": -2}), json!(1300)),
        (json!({"min": [3, field("b"), 1]}), json!(0.2)),
        (json!({"power": [0, 0]}), json!(1)),
        (json!({"power": [-2, -3]}), json!(-0.125)),
        (json!({"power": [1.005, 1200]}), json!(397.442318648604)),
        (json!({"modulo": [-7, 3]}), json!(2)),
        (json!({"sqrt": 3}), json!(1.73205080756888)),
        (json!({"sqrt": 0.0001}), json!(0.01)),
        (json!({"multiply": [huge, huge, 0]}), json!(0)),
        (json!({"divide": [{"power": [10, 999]}, {"power": [10, 998]}]}), json!(10)),
        (json!({"power": [10, 1000]}), none.clone()),
        (json!({"multiply": [huge, huge]}), none.clone()),
        (json!({"power": [1, 1201]}), none.clone()),
        (json!({"power": [4, 0.5]}), none.clone()),
        (json!({"power": [0, -1]}), none.clone()),
        (json!({"modulo": [1, 0]}), none.clone()),
        (json!({"sqrt": -1}), none),
    ];
    assert_outputs(cases, &json!({"a": 0.1, "b": 0.2}));
}

#[test]
fn a_double_becomes_the_decimal_that_was_written_and_comes_back() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5_000 {
        let most = 10_i64.pow(rng.u32(1..=15));
        let written: serde_json::Number = format!("{}e{}", rng.i64(-most..most), rng.i32(-30..5)).parse().unwrap();
        let number = canvas_model::Number::new(written.as_f64().unwrap()).unwrap();
        let exact = Fraction::parse(&written).unwrap();
        assert_eq!(Fraction::from(number), exact, "{written}");
        assert_eq!((exact.to_number(), exact.to_json().as_f64()), (Some(number), Some(number.get())), "{written}");
    }
}

#[test]
fn tests_on_a_calculated_number_are_exact() {
    let holds = |formula: Value, when: Value| {
        let fields = json!([{"path": "a", "type": "number"}, {"path": "v", "type": "number", "formula": formula}]);
        decide(json!({"fields": fields, "rules": [rule("r", when, "APPROVE")]}), json!({"a": 0.3})).decision
            == Outcome::Approve
    };
    // The nearest double to this is that of 0.3.
    let above = || json!({"add": [field("a"), 1e-30]});
    assert!(holds(above(), test("v", "more_than", 0.3)) && holds(above(), test("v", "none_of", json!([0.3]))));
    assert!(
        !holds(above(), test("v", "between", json!([0, 0.3]))) && !holds(above(), test("v", "one_of", json!([0.3])))
    );
    assert!(holds(above(), json!({"field": "a", "op": "less_than", "other": "v"})));
    assert!(holds(json!({"multiply": [0.1, 3]}), json!({"field": "v", "op": "is", "other": "a"})));
}

#[test]
fn texts_keep_their_case_and_lists_their_order() {
    let none = at_fault(&["x"]);
    let cases = [
        (json!({"join": ["Dear ", field("name")]}), json!("Dear Ann.Lee")),
        (field("tags"), json!(["z", "a", "z"])),
        (json!({"add": [{"length": "tags"}, {"length": "name"}]}), json!(10)),
        (json!({"list": ["first", field("tags")]}), json!(["first", "z", "a", "z"])),
        (json!({"text": field("tags")}), json!("z, a, z")),
        (json!({"text": {"divide": [1, 8]}}), json!("0.125")),
        (json!({"exact_text": {"divide": [1, 3]}}), none.clone()),
        (json!({"amount": -1234.495}), json!("-1,234.50")),
        (json!({"amount": 0.004}), json!("0.00")),
        (json!({"upper": field("name")}), json!("ANN.LEE")),
        (json!({"lower": "É"}), none.clone()),
        (json!({"substring": ["名字🙂ab", -3, 2]}), json!("🙂a")),
        (json!({"part": [field("name"), ".", 1]}), json!("Lee")),
        (json!({"part": [field("name"), ".", 2]}), none.clone()),
        (json!({"number": "-01.50"}), json!(-1.5)),
        (json!({"number": "1e3"}), none),
        (json!({"first_present": [field("a"), 7]}), json!(7)),
        (json!({"first_present": [field("b"), 7]}), at_fault(&["b"])),
    ];
    assert_outputs(cases, &json!({"name": "Ann.Lee", "tags": ["z", "a", "z"], "b": "1"}));
}

#[test]
fn months_and_years_are_counted_as_an_age_is() {
    for (from, now, unit, expected) in [
        ("2008-02-29", "2026-02-28T23:59:59Z", "years", 17.0),
        ("2008-02-29", "2026-03-01T00:00:00Z", "years", 18.0),
        ("2026-01-31", "2026-02-28T12:00:00Z", "months", 0.0),
        ("2026-01-31", "2026-03-01T08:00:00+08:00", "months", 1.0),
        ("2026-03-01", "2026-01-31T00:00:00Z", "months", -1.0),
        ("2026-03-01", "2026-03-02T12:00:00Z", "days", 1.5),
        ("9999-12-31", "1999-12-31T00:00:00Z", "years", -8000.0),
    ] {
        let found = output(json!({"elapsed": unit, "from": "from"}), json!({"from": from, "now": now}));
        assert_eq!(found.as_f64(), Some(expected), "{from} to {now}");
    }
    let parts = ["year", "month", "day", "weekday", "hour", "minute", "date"].map(|part| json!({part: field("at")}));
    let request = json!({"at": "2026-01-01T06:30:00+08:00"});
    assert_eq!(output(json!({"array": parts}), request), json!([2025, 12, 31, 3, 22, 30, "2025-12-31"]));
}

#[test]
fn items_are_counted_and_added_up_also_inside_each_other() {
    let over = |take: &str, of: Value| json!({"over": "lines", "take": take, "of": of});
    let cheap = |take: &str| json!({"over": "lines", "take": take, "where": test("lines.price", "less_than", 3)});
    let weights = json!({"over": "lines.parts", "take": "sum", "of": {"multiply": [field("lines.parts.weight"), field("lines.price")]}});
    let share = json!({"divide": [field("lines.price"), over("sum", field("lines.price"))]});
    let cases = [
        (over("average", field("lines.price")), json!(2.5)),
        (over("distinct", field("lines.kind")), json!(2)),
        (over("list", field("lines.kind")), json!(["Book", "BOOK", "Other"])),
        (json!({"array": [cheap("count"), cheap("any"), cheap("every")]}), json!([2, true, false])),
        (over("sum", weights), json!(11.5)),
        (over("max", share), json!(0.6)),
        (over("sum", json!({"add": [field("a"), field("b")]})), at_fault(&["a", "b"])),
    ];
    let lines = json!([
        {"price": 1, "kind": "Book", "parts": [{"weight": 3}, {"weight": 4}]},
        {"price": 2, "kind": "BOOK", "parts": []},
        {"price": 4.5, "parts": [{"weight": 1}]},
    ]);
    assert_outputs(cases, &json!({"lines": lines}));
    let empty =
        [(over("sum", 1.into()), json!(0)), (over("min", 1.into()), at_fault(&["x"])), (cheap("every"), json!(true))];
    assert_outputs(empty, &json!({"lines": []}));
    assert_eq!(output(cheap("count"), json!({"lines": [{"price": 1}, {}]})), at_fault(&["lines.price"]));
    assert_eq!(output(cheap("count"), json!({"lines": [{"price": 1}, null]})), at_fault(&["lines"]));
}

#[test]
fn an_output_takes_any_shape() {
    let total = json!({"object": {"double": {"multiply": [field("lines.price"), 2]}}});
    let cases = [
        (
            json!({"object": {"a": {"optional": "a"}, "b": {"optional": "b"}, "c": {"constant": null}}}),
            json!({"a": 1, "c": null}),
        ),
        (json!({"object": {"b": {"optional": "b"}}}), json!("left out")),
        (
            json!({"array": [{"when": test("a", "is", 2), "give": 1}, {"copy": "other.x"}, {"copy": "no"}]}),
            json!([[true]]),
        ),
        (json!({"each": "lines", "give": total, "keep": true}), json!([{"price": 2, "note": "n", "double": 4}])),
        (json!({"each": "lines", "give": {"copy": "lines.note"}}), json!(["n"])),
    ];
    assert_outputs(cases, &json!({"a": 1, "other": {"x": [true]}, "lines": [{"price": 2, "note": "n"}]}));
}

/// A scorecard on `a`, whose `score` has the keys of `score` and whose `reasons` those of `reasons`.
pub fn scorecard(mut score: Value, mut reasons: Value) -> Value {
    for (field, path, kind) in [(&mut score, "score", "integer"), (&mut reasons, "reasons", "list")] {
        (field["path"], field["type"], field["table"]) = (json!(path), json!(kind), json!("risk"));
    }
    let line = |from: u8, points: i8, reason: &str| json!({"id": reason, "when": test("a", "at_least", from), "set": {"score": points, "reasons": reason}});
    let formulas = json!({"score": {"optional": "score"}, "reasons": field("reasons")});
    json!({
        "fields": [{"path": "a", "type": "number", "label": "A"}, score, reasons],
        "tables": [{"id": "risk", "match": "all", "rules": [line(1, 15, "Low"), line(2, -5, "Kind"), line(3, 40, "High")]}],
        "otherwise": {"outcome": "APPROVE", "formulas": formulas},
    })
}

#[test]
fn a_scorecard_combines_points_and_orders_its_reasons() {
    let given = |score: Value, reasons: Value, a: u8| json!(decide(scorecard(score, reasons), json!({"a": a})).outputs);
    assert_eq!(given(json!({}), json!({}), 3), json!({"score": 50, "reasons": ["Low", "Kind", "High"]}));
    assert_eq!(given(json!({}), json!({}), 0), json!({"score": 0, "reasons": []}));
    let worst = json!({"order": {"by": "score"}, "at_most": 2});
    assert_eq!(given(json!({"take": "min"}), worst, 3), json!({"score": -5, "reasons": ["High", "Low"]}));
    let lowest = json!({"order": {"by": "score", "lowest_first": true}});
    assert_eq!(given(json!({"take": "count"}), lowest, 2), json!({"score": 2, "reasons": ["Kind", "Low"]}));
    assert_eq!(given(json!({"take": "max"}), json!({}), 0), json!({"reasons": []}));
    assert_eq!(given(json!({"take": "max", "if_missing": 9}), json!({}), 0), json!({"score": 9, "reasons": []}));
    assert_eq!(decide(scorecard(json!({"max": 49}), json!({})), json!({"a": 3})).fields, ["score"]);
    assert_eq!(decide(scorecard(json!({}), json!({})), json!({})).fields, ["a"]);
}

#[test]
fn only_the_field_whose_term_fails_is_unreadable_and_only_a_tables_own_field_is_missing() {
    let of_table = |path: &str, kind: &str| json!({"path": path, "type": kind, "table": "t"});
    let fields = [
        json!({"path": "a", "type": "number"}),
        of_table("share", "number"),
        of_table("due", "date"),
        of_table("unset", "number"),
        json!({"path": "next", "type": "number", "formula": field("unset"), "if_missing": 1}),
    ];
    let row = json!({"id": "r", "when": test("a", "at_least", 0), "set": {"share": {"divide": [1, field("a")]}, "due": "2026-01-31"}});
    let policy = policy(json!({"fields": fields, "tables": [{"id": "t", "match": "first", "rules": [row]}]}));
    let request = json!({"a": 0, "share": 1});
    let readings = policy.vocabulary.read(request.as_object().unwrap(), CLOCK).snapshot().0;
    assert!(matches!(readings[2..], [Reading::Unreadable, Reading::One(_), Reading::Missing, Reading::Unreadable]));
}

#[test]
fn a_message_holds_only_the_values_that_it_is_given() {
    let fields = json!([
        {"path": "a", "type": "number", "show": {"money": "USD"}},
        {"path": "share", "type": "number", "formula": {"divide": [field("a"), 3600]}, "show": "percent"},
    ]);
    let values = json!({"sum": field("a"), "share": field("share")});
    let then = json!({"outcome": "REJECT", "message": "{{sum}} is {share}; {a} {sum", "message_values": values});
    let body = json!({"fields": fields, "otherwise": then});
    assert_eq!(decide(body.clone(), json!({"a": 1200})).message.unwrap(), "{USD 1,200.00} is 33.33%; {a} {sum");
    let unreadable = decide(body, json!({}));
    assert_eq!((unreadable.message, unreadable.fields), (None, vec!["a".to_owned()]));
}

#[test]
fn a_text_is_tested_against_another_fields_list_and_against_ip_ranges() {
    let truth = |when: &Value, request: Value| {
        let policy = policy(json!({"fields": inputs(), "rules": [rule("r", when.clone(), "APPROVE")]}));
        policy.rules[0].when.truth(&policy.vocabulary.read(request.as_object().unwrap(), CLOCK))
    };
    let among = json!({"field": "name", "op": "none_of", "other": "tags"});
    assert_eq!(truth(&among, json!({"name": "ann", "tags": ["ANN"]})), Truth::False);
    assert_eq!(truth(&among, json!({"name": "ann", "tags": []})), Truth::True);
    assert_eq!(truth(&among, json!({"name": "ann"})), Truth::Unknown);

    let ranges = test("name", "in_ip_range", json!(["10.1.2.3/8", "10.2.0.0/16", "192.168.0.1", "2001:db8::/32"]));
    for (addresses, expected) in [
        (&["10.0.0.0", "10.255.255.255", "::ffff:10.0.0.1", "192.168.0.1", "2001:DB8:0::1"][..], Truth::True),
        (&["9.255.255.255", "11.0.0.0", "192.168.0.2", "2001:db9::", "::10.0.0.1"], Truth::False),
        (&["", "10.0.0", "010.0.0.1", " 10.0.0.1", "10.0.0.1/32", "10.0.0.1:80"], Truth::Unknown),
    ] {
        addresses.iter().for_each(|name| assert_eq!(truth(&ranges, json!({"name": name})), expected, "{name}"));
    }
    let body = json!({"fields": inputs(), "rules": [rule("r", ranges, "APPROVE")]});
    assert_eq!(decide(body, json!({"name": "nowhere"})).fields, ["name"]);
}

#[test]
fn a_long_chain_of_fields_needs_no_deep_stack_and_each_link_is_worked_out_once() {
    let link = |n: usize| {
        let before = field(&format!("v{}", n - 1));
        json!({"path": format!("v{n}"), "type": "number", "formula": {"add": [{"max": [before, before]}, 1]}})
    };
    let fields = Vec::from_iter((1..=5_000).rev().map(link).chain([json!({"path": "v0", "type": "number"})]));
    let body = json!({"fields": fields, "otherwise": {"outcome": "APPROVE", "formulas": {"x": field("v5000")}}});
    assert_eq!(decide(body, json!({"v0": 1})).outputs["x"], 5_001);
}

#[test]
fn a_table_is_searched_once_and_only_if_it_is_needed() {
    struct Counting(Cell<usize>);
    impl RowSearch for Counting {
        fn first(&self, _: TableId, _: &Evaluation, _: &mut dyn FnMut(usize) -> bool) -> Option<usize> {
            None
        }

        fn candidates(&self, _: TableId, _: &Evaluation) -> Vec<usize> {
            self.0.set(self.0.get() + 1);
            vec![0, 1, 2]
        }
    }
    let mut body = scorecard(json!({}), json!({}));
    body["rules"] = json!([rule("early", test("a", "is", 0), "REJECT")]);
    let policy = policy(body);
    for (a, searches) in [(0, 0), (3, 1)] {
        let (request, search) = (json!({"a": a}), Counting(Cell::new(0)));
        let admitted = Admitted::new(&[], request.as_object().unwrap()).unwrap();
        let readings = Evaluation::new(&policy.vocabulary, &admitted, CLOCK, &search);
        policy.decision(policy.first_match(&readings).unwrap(), &readings).unwrap();
        assert_eq!(search.0.get(), searches);
    }
}

#[test]
fn work_and_size_are_bounded() {
    let cause = |fields: Vec<Value>, request: Value| {
        let policy = policy(json!({"fields": fields}));
        let last = policy.vocabulary.fields().last().unwrap().0;
        policy.vocabulary.read(request.as_object().unwrap(), CLOCK).value(last).map(drop).map_err(|fault| fault.cause)
    };
    let with = |formula: Value| [inputs(), vec![json!({"path": "v", "type": "number", "formula": formula})]].concat();
    let many = json!({"lines": vec![json!({"price": 1}); 1_000], "name": "n".repeat(200_000)});
    let sum = |of: Value| json!({"over": "lines", "take": "sum", "of": of});
    assert_eq!(cause(with(sum(field("lines.price"))), many.clone()), Ok(()));
    let searching = json!({"over": "lines", "take": "count", "where": test("name", "is", "x")});
    assert_eq!(cause(with(searching), many.clone()), Err(Cause::TooMuchWork));
    // The inner totals are the same for every item around them.
    assert_eq!(cause(with((0..4).fold(field("lines.price"), |inner, _| sum(inner))), many), Ok(()));

    let doubled = |n: usize| {
        let before = if n == 0 { json!("ab") } else { field(&format!("t{}", n - 1)) };
        json!({"path": format!("t{n}"), "type": "text", "formula": {"join": [before, before]}})
    };
    assert_eq!(cause((0..60).map(doubled).collect(), json!({})), Err(Cause::TooLarge));
}

#[test]
fn random_documents_survive_being_written_and_their_values_do_not_depend_on_the_order_of_asking() {
    let mut decided = 0;
    for seed in 0..150 {
        let mut random = if seed % 3 == 0 { Calculations::linear(seed) } else { Calculations::full(seed) };
        let written = random.document("p");
        let document = Document::try_from(random.edited(&written)).unwrap();
        assert_eq!(Document::from_json(&serde_json::to_vec(&document).unwrap()).unwrap(), document, "seed {seed}");
        let policy = document.compile_policy().unwrap().unwrap();
        for request in (0..10).map(|_| random.request()) {
            let (forwards, backwards) =
                (policy.vocabulary.read(&request, CLOCK), policy.vocabulary.read(&request, CLOCK));
            policy.vocabulary.calculated().iter().rev().for_each(|&id| _ = backwards.value(id));
            assert_eq!(forwards.snapshot(), backwards.snapshot(), "seed {seed}");
            let decision = policy.decide(&request, CLOCK);
            let is_unreadable = |it: &Decision| it.fallback_reason == Some(Reason::UnreadableInput);
            assert!(decision.iter().all(|it| is_unreadable(it) != it.fields.is_empty()), "seed {seed}");
            decided += usize::from(decision.is_some_and(|it| !is_unreadable(&it)));
        }
    }
    assert!(decided > 600, "only {decided} requests were readable");
}
