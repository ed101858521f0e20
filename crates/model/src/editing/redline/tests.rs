use serde_json::json;

use super::*;
use crate::meaning::{Op, Outcome};
use crate::sentence;

/// Each rule is written `id=limit`, or as one word that is both.
fn policy(rules: &str) -> Policy {
    let rule = |written: &str| {
        let (id, limit) = written.split_once('=').unwrap_or((written, written));
        let when = Condition::test("x", Op::Is, limit);
        Arc::new(Rule { id: id.into(), when, then: Outcome::Approve.into(), ..Rule::default() })
    };
    Policy { rules: rules.split_whitespace().map(rule).collect(), ..Policy::new("p".parse().unwrap()) }
}

fn redline(before: Policy, after: Policy) -> Redline {
    Redline::new(Pair { before: Some(before), after: Some(after) })
}

fn sign(mark: Mark) -> &'static str {
    match mark {
        Mark::Same => "",
        Mark::Edited => "~",
        Mark::Added => "+",
        Mark::Removed => "-",
    }
}

#[test]
fn rules_are_marked_in_place_with_the_fewest_moves() {
    let cases = [
        ("a b c", "a b=9 c d", "a ~b c +d"),
        ("a b c", "a x c", "a -b +x c"),
        ("a b c", "c", "-a -b c"),
        ("a b", "", "-a -b"),
        ("a b c d", "d a b c", "^d a b c"),
        ("a b c d e", "b d e a=9", "b -c d e ^~a"),
        ("1=a 2=b", "1=new 2=a 3=b", "+1 2 3"),
        ("a=x b=x", "b=x", "-a b"),
    ];
    for (before, after, expected) in cases {
        let said = |rule: &RuleChange| format!("{}{}{}", if rule.moved { "^" } else { "" }, sign(rule.mark), rule.id());
        let found: Vec<_> = redline(policy(before), policy(after)).rules.iter().map(said).collect();
        assert_eq!(found.join(" "), expected, "{before} → {after}");
    }
}

#[test]
fn the_tally_counts_each_kind_of_edit() {
    let redline = redline(policy("a b c d e f g"), policy("a b c=9 d e f g h"));
    assert_eq!(redline.tally().text(), "1 edited, 1 added, 6 unchanged");
}

#[test]
fn settings_name_only_what_differs() {
    let after = Policy { priority: 100, valid_until: Some("2026-03-31T09:00:00Z".into()), ..policy("2=a") };
    let said = |(name, value): Setting| {
        let value = value.map(String::from);
        format!("{name}: {:?} → {:?}", value.before, value.after)
    };
    let expected = [
        r#"Priority: Some("50") → Some("100 (mandatory)")"#,
        r#"Valid until: None → Some("Tue 31 Mar 2026 09:00 UTC")"#,
        r#"Rule ids: None → Some("new for 1 rule")"#,
    ];
    assert_eq!(redline(policy("1=a"), after).settings.into_iter().map(said).collect::<Vec<_>>(), expected);
}

#[test]
fn a_guarantee_changes_with_the_lists_and_fields_that_it_reads() {
    let version = |blocked: Value, max: u32, label: &str| -> Policy {
        let guarantee = |id, when| json!({"id": id, "when": when, "never": ["APPROVE"]});
        let policy = json!({
            "key": "p",
            "fields": [{"path": "payee", "type": "text", "label": label}, {"path": "n", "type": "number", "max": max}],
            "lists": {"Blocked": blocked},
            "guarantees": [
                guarantee("blocked", json!({"field": "payee", "op": "one_of", "list": "Blocked"})),
                guarantee("cap", json!({"field": "n", "op": "more_than", "value": 5})),
            ],
        });
        serde_json::from_value(policy).unwrap()
    };
    let through = |redline: &Redline| {
        redline.guarantees.iter().map(|one| Message::list(one.through.clone()).text()).collect::<Vec<_>>()
    };
    let before = version(json!(["a", "b"]), 9, "Payee");

    let harmless = redline(before.clone(), version(json!(["b", "a"]), 9, "Recipient"));
    assert!(harmless.lists.is_empty() && !harmless.guarantees.iter().any(GuaranteeChange::may_weaken));

    let weaker = redline(before.clone(), version(json!(["b", "c", "c"]), 8, "Payee"));
    assert_eq!(through(&weaker), ["the list Blocked", "the field n"]);
    assert_eq!((&weaker.lists[0].added[..], &weaker.lists[0].removed[..]), (&[json!("c")][..], &[json!("a")][..]));

    let retired = Redline::new(Pair { before: Some(before), after: None });
    assert_eq!(retired.guarantees.iter().filter(|one| one.may_weaken()).count(), 2);
}

#[test]
fn a_list_weakens_a_guarantee_only_if_its_edit_can_take_requests_out_of_it() {
    let weakens = |op: &str, negated: bool, entries: Value| {
        let test = json!({"field": "x", "op": op, "list": "L"});
        let when = if negated { json!({"all": [{"not": test}]}) } else { test };
        let version = |entries: Value| -> Policy {
            let guarantees = json!([{"id": "g", "when": when, "never": ["APPROVE"]}]);
            serde_json::from_value(json!({"key": "p", "lists": {"L": entries}, "guarantees": guarantees})).unwrap()
        };
        redline(version(json!(["a", "b"])), version(entries)).guarantees[0].may_weaken()
    };
    let widening = ["one_of", "has_any", "only", "contains_any", "in_ip_range"].map(|op| (op, true));
    for (op, widens) in widening.into_iter().chain(["none_of", "has_none", "has_all"].map(|op| (op, false))) {
        for negated in [false, true] {
            assert_eq!(weakens(op, negated, json!(["a", "b", "c"])), widens == negated, "{op} with one more");
            assert_eq!(weakens(op, negated, json!(["a"])), widens != negated, "{op} with one fewer");
        }
    }
}

/// A guarantee on twice a score, whose second line gives `points` for a country in the list.
fn scoring(points: u32, countries: Value, first_id: &str) -> Policy {
    let policy = json!({
        "key": "p",
        "fields": [
            {"path": "country", "type": "text"},
            {"path": "score", "type": "integer", "table": "risk"},
            {"path": "twice", "type": "integer", "formula": {"multiply": [{"field": "score"}, 2]}},
        ],
        "lists": {"Risky": countries},
        "tables": [{"id": "risk", "match": "all", "rules": [
            {"id": first_id, "when": {"field": "country", "op": "is_missing"}, "set": {"score": 5}},
            {"id": "risky", "when": {"field": "country", "op": "one_of", "list": "Risky"}, "set": {"score": points}},
        ]}],
        "guarantees": [{"id": "g", "when": {"field": "twice", "op": "at_least", "value": 50}, "never": ["APPROVE"]}],
    });
    serde_json::from_value(policy).unwrap()
}

#[test]
fn a_changed_weight_marks_its_line_and_the_guarantees_that_rest_on_it() {
    let from_first = |after| redline(scoring(25, json!(["XA"]), "a"), after);
    let marks = |redline: &Redline| Vec::from_iter(redline.values.iter().map(ValueChange::mark));
    let through = |redline: &Redline| Message::list(redline.guarantees[0].through.clone()).text();

    let weighted = from_first(scoring(20, json!(["XA"]), "a"));
    let ValueChange::Table(table) = &weighted.values[0] else { panic!("the table's field comes first") };
    assert_eq!(Vec::from_iter(table.rows.iter().map(|row| row.mark)), [Mark::Same, Mark::Edited]);
    assert_eq!((marks(&weighted), through(&weighted).as_str()), (vec![Mark::Edited, Mark::Same], "the field score"));

    assert_eq!(through(&from_first(scoring(25, json!(["XA", "XB"]), "a"))), "the list Risky");
    let renumbered = from_first(scoring(25, json!(["XA"]), "1"));
    assert_eq!((marks(&renumbered), through(&renumbered).as_str()), (vec![Mark::Same; 2], ""));
}

#[test]
fn the_fields_of_items_are_compared_one_by_one() {
    let basket =
        |fields: Value| serde_json::from_value(json!({"path": "b", "type": "items", "fields": fields})).unwrap();
    let price = |max: u32| json!({"path": "price", "label": "Price", "type": "number", "max": max});
    let [before, after]: [Field; 2] =
        [json!([price(5)]), json!([price(9), {"path": "sku", "type": "text"}])].map(basket);
    let said = field_settings(Pair { before: Some(&before), after: Some(&after) }).into_iter();
    let said =
        said.map(|(name, it)| format!("{name}: {} → {}", it.before.unwrap_or_default(), it.after.unwrap_or_default()));
    assert_eq!(Vec::from_iter(said), ["Highest (Price): 5 → 9", "Type (sku):  → Text"]);

    let request = json!({"b": [{"price": 1}, {"price": 2000}]});
    let (label, value) = request_values(Pair { before: None, after: request.as_object() }, &[after]).remove(1);
    assert_eq!(format!("{label} = {}", value.after.unwrap()), "b (2): Price = 2,000");
}

#[test]
fn formulas_that_read_alike_are_told_apart() {
    let namesake = |path| Field { label: Some("Amount".into()), ..Field::new(path, crate::FieldType::Number) };
    let fields = [namesake("net"), namesake("gross")];
    let [before, after] = ["net", "gross"].map(crate::Term::field);
    let said = terms(Pair { before: Some(&before), after: Some(&after) }, Pair::same(&fields[..])).map(String::from);
    assert_eq!((said.before.as_deref(), said.after.as_deref()), (Some("net"), Some("gross")));
}

#[test]
fn conditions_pair_with_their_closest_counterpart() {
    let test = Condition::test;
    let before = [test("n", Op::AtLeast, 1), test("n", Op::AtMost, 5), test("m", Op::Is, 1), test("k", Op::Is, 1)];
    let after = [test("n", Op::AtMost, 8), test("n", Op::MoreThan, 1), test("k", Op::Is, 1), Condition::ALWAYS];
    let said = |pair: Pair<&Condition>| {
        let words = pair.map(|condition| sentence::condition(condition, &[]));
        format!("{} → {}", words.before.unwrap_or_default(), words.after.unwrap_or_default())
    };
    let found: Vec<_> = members(&before.each_ref(), &after.each_ref()).into_iter().map(said).collect();
    let expected = [
        "n is at most 5 → n is at most 8",
        "n is at least 1 → n is more than 1",
        "m is 1 → ",
        "k is 1 → k is 1",
        " → always",
    ];
    assert_eq!(found, expected);
}

#[test]
fn requests_are_compared_value_by_value() {
    let before = json!({"user": {"age": 17, "vip": true}, "plan_steps": [{"tool": "look"}]});
    let after = json!({"user": {"age": "17"}, "plan_steps": [{"tool": "look"}]});
    let age = Field { label: Some("Age".into()), ..Field::new("user.age", crate::FieldType::Integer) };
    let said = |(label, value): (Message, Pair<Message>)| {
        format!("{label}: {} → {}", value.before.unwrap_or_default(), value.after.unwrap_or_default())
    };
    let found = request_values(Pair { before: before.as_object(), after: after.as_object() }, &[age]);
    let expected = ["plan_steps 1.tool: look → look", "Age: 17 → “17”", "user.vip: yes → "];
    assert_eq!(found.into_iter().map(said).collect::<Vec<_>>(), expected);
}

#[test]
fn what_reads_alike_is_still_compared_by_what_it_is() {
    let counting = |path: &str, label: &str| -> Policy {
        let fields = json!([{"path": path, "label": label, "type": "text"}]);
        serde_json::from_value(
            json!({"key": "p", "fields": fields, "limits": [{"approvals": 1, "seconds": 1, "per": path}]}),
        )
        .unwrap()
    };
    let (name, said) = redline(counting("user", "User"), counting("nonce", "User")).settings.remove(0);
    assert_eq!((name.text().as_str(), said.mark()), ("Rate limits", Mark::Edited));
    assert_eq!(redline(counting("user", "User"), counting("user", "Customer")).settings, []);

    for (before, after) in [(json!(5), json!("5")), (json!(true), json!("yes")), (json!(["a"]), json!("a"))] {
        let said = values(Pair { before: Some(&before), after: Some(&after) }, crate::FieldType::Text);
        assert_eq!(said.map(String::from).mark(), Mark::Edited, "{before}");
    }
}

#[test]
fn the_order_of_conditions_is_no_edit() {
    let with = |parts: [Condition; 2]| {
        let rule = Rule { id: "r".into(), when: Condition::All(parts.into()), ..Rule::default() };
        Policy { rules: vec![rule.into()], ..policy("") }
    };
    let [x, y, z] = ["x", "y", "z"].map(|field| Condition::test(field, Op::Is, 1));
    assert_eq!(redline(with([x.clone(), y.clone()]), with([y.clone(), x.clone()])).tally().text(), "1 unchanged");
    assert_eq!(redline(with([x.clone(), y]), with([z, x])).tally().text(), "1 edited");
}
