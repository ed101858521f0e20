use std::collections::BTreeSet;

use canvas_model::{Document, Lists, Part, Term, sentence};
use messages::{Language, Message};
use serde_json::{Value, json};
use testing::{document, draft, draft_machine, policy, rule, test};

use crate::calculating::{CLOCK, field, inputs, scorecard};

/// What is wrong with the policy, whether that is its shape or its meaning.
fn problem(body: Value) -> String {
    match Document::from_json(&serde_json::to_vec(&document(body)).unwrap()) {
        Ok(read) => read.compile_policy().unwrap().err().map(|invalid| invalid.to_string()).unwrap_or_default(),
        Err(error) => error.to_string(),
    }
}

fn with_fields(more: Value) -> Value {
    json!({"fields": ([inputs(), serde_json::from_value(more).unwrap()].concat())})
}

fn formula(path: &str, term: Value) -> Value {
    json!({"path": path, "type": "number", "formula": term})
}

#[test]
fn a_wrong_term_is_refused_with_its_place_and_its_cause() {
    let nested = |levels| (0..levels).fold(json!(1), |inner, _| json!({"add": [inner]}));
    let condition = (0..16).fold(test("a", "one_of", json!([1])), |inner, _| json!({"all": [inner]}));
    let deepest = (0..31).fold(json!({"if": condition, "then": 1, "else": 2}), |inner, _| json!({"add": [inner]}));
    assert_eq!(problem(with_fields(json!([formula("v", deepest)]))), "");
    for (term, cause) in [
        (nested(33), "field \"v\": a formula is nested deeper than the limit of 32 levels"),
        (json!("one"), "must give a number, but it gives text"),
        (json!({"add": [1, field("name")]}), "“add” needs a number, not \"name\", which is text"),
        (json!({"add": []}), "needs at least 1 value"),
        (json!({"divide": [1, 2, 3]}), "takes at most 2 values"),
        (json!({"add": 1}), "fields[7].formula: `add` needs an array"),
        (json!({"add": [1], "decimals": 2}), "`add` takes no \"decimals\""),
        (json!({"sum": [1]}), "no formula is written with \"sum\""),
        (json!({"abs": null}), "a formula is a number"),
        (json!({"round": 1, "decimals": 13}), "from -12 to 12"),
        (json!({"round": 1, "decimals": 1.5}), "from -12 to 12"),
        (json!({"if": test("a", "is", 1), "then": 1}), "`if` needs `else`"),
        (json!({"if": test("a", "is", 1), "then": 1, "else": "no"}), "one case gives a number and another gives text"),
        (json!({"if": test("nowhere", "is", 1), "then": 1, "else": 2}), "no valid field \"nowhere\""),
        (json!({"elapsed": "days", "from": "a"}), "\"a\" is not a date"),
        (json!({"length": "a"}), "\"a\" has no length"),
        (field("lines"), "holds items"),
        (field("lines.price"), "\"lines.price\" belongs to each item of \"lines\""),
        (json!({"over": "lines.parts", "take": "count"}), "\"lines.parts\" belongs to each item"),
        (json!({"over": "tags", "take": "count"}), "\"tags\" has no items"),
        (json!({"over": "lines", "take": "count", "of": 1}), "`count` takes no \"of\""),
        (json!({"over": "lines", "take": "sum"}), "`sum` needs `of`"),
        (json!({"optional": "a"}), "only an output can hold"),
        (field("v"), "field \"v\": it depends on itself"),
    ] {
        let found = problem(with_fields(json!([formula("v", term)])));
        assert!(found.contains(cause), "{found:?} lacks {cause:?}");
    }
}

#[test]
fn a_wrong_table_or_use_of_a_calculated_field_is_refused() {
    let edited = |pointer: &str, key: &str, value: Value| {
        let mut body = scorecard(json!({}), json!({}));
        body.pointer_mut(pointer).unwrap()[key] = value;
        problem(body)
    };
    let row = "/tables/0/rules/1";
    let rows = Vec::from_iter((0..20_001).map(|id| json!({"id": id.to_string(), "when": {"all": []}})));
    for (found, cause) in [
        (
            edited(row, "set", json!({"a": 1})),
            "table \"risk\", row \"Kind\": it sets A (a), which is not a field of this",
        ),
        (edited(row, "set", json!({"score": "many"})), "for \"score\", the formula must give a number"),
        (edited(row, "id", "Low".into()), "its id is repeated"),
        (edited(row, "when", test("score", "is", 1)), "field \"score\": it depends on itself"),
        (edited("/tables/0", "rules", rows.into()), "limit of 20,000 rules"),
        (edited("/fields/1", "table", "other".into()), "there is no table \"other\""),
        (edited("/fields/1", "formula", 1.into()), "either a formula or a table"),
        (edited("/fields/1", "take", "average".into()), "not `average`"),
        (edited("/fields/1", "type", "text".into()), "gives only numbers and lists"),
        (edited("/fields/0", "take", "sum".into()), "only the field of a scorecard"),
        (edited("/fields/2", "order", json!({"by": "a"})), "not a number of the same table"),
        (edited("/otherwise", "outputs", json!({"score": 1})), "in the output \"score\", there is both"),
        (edited("", "limits", json!([{"approvals": 1, "seconds": 1, "per": "score"}])), "is calculated"),
        (edited("", "scope", test("a", "in_ip_range", json!([]))), "does not apply"),
    ] {
        assert!(found.contains(cause), "{found:?} lacks {cause:?}");
    }
    for (when, cause) in [
        (test("name", "in_ip_range", json!(["10.0.0.0/33"])), "\"10.0.0.0/33\" is not an IP address"),
        (json!({"field": "a", "op": "one_of", "other": "tags"}), "different types"),
        (json!({"field": "tags", "op": "only", "other": "name"}), "\"name\" is not a list"),
        (test("lines", "is", 1), "does not apply"),
    ] {
        assert!(problem(json!({"fields": inputs(), "scope": when})).contains(cause), "{cause}");
    }
    let machine = draft_machine(json!({"states": ["s"], "fields": [formula("v", 1.into())]}));
    assert!(machine.compile().unwrap_err().to_string().contains("field \"v\": a state machine cannot have"));
}

#[test]
fn a_draft_keeps_what_does_not_rest_on_an_unfinished_formula() {
    let mut body = with_fields(json!([
        formula("blank", json!({})),
        formula("after blank", field("blank")),
        formula("after circle", field("one")),
        formula("one", field("two")),
        formula("two", field("one")),
        formula("fine", field("a")),
    ]));
    body["rules"] =
        json!(["after blank", "after circle", "fine"].map(|path| rule(path, test(path, "is", 1), "APPROVE")));
    let (compiled, problems) = draft(body).compile_draft();
    let found = Vec::from_iter(problems.iter().map(|problem| (problem.part.clone(), problem.unfinished)));
    assert_eq!(
        found,
        [("blank", true), ("one", false), ("two", false)].map(|(it, blank)| (Part::Field(it.into()), blank))
    );
    assert_eq!(Vec::from_iter(compiled.unwrap().rules.iter().map(|rule| rule.number)), [3]);
}

#[test]
fn dependencies_lead_through_formulas_and_tables_and_are_shared_together() {
    let mut body = scorecard(json!({}), json!({}));
    body["fields"]
        .as_array_mut()
        .unwrap()
        .extend([formula("half", field("score")), json!({"path": "b", "type": "number"})]);
    body["lists"] = json!({"few": [1, 2]});
    body["tables"][0]["rules"][0]["when"] = json!({"field": "a", "op": "one_of", "list": "few"});
    let compiled = policy(body);
    let definitions = compiled.source.definitions();
    let set = |paths: &[&str]| BTreeSet::from_iter(paths.iter().map(ToString::to_string));
    assert_eq!(definitions.inputs(["half"]), set(&["a"]));
    assert_eq!(definitions.dependents("a"), set(&["half", "reasons", "score"]));
    let id = |path| compiled.vocabulary.id(path).unwrap();
    assert_eq!(compiled.vocabulary.needed([id("half")]), ["a", "score", "half"].map(id).into());

    let shared = definitions.extract("half", &compiled.source.lists);
    assert_eq!(Vec::from_iter(shared.fields.iter().map(|field| &field.path)), ["a", "score", "reasons", "half"]);
    assert_eq!(definitions.extract("b", &Lists::new()).tables, []);
    assert_eq!(problem(json!({"fields": shared.fields, "tables": shared.tables})), "");
}

fn both(message: &Message) -> [String; 2] {
    [Language::English, Language::Chinese].map(|language| message.render(language))
}

#[test]
fn terms_and_tests_on_items_read_as_sentences() {
    let cheap = test("lines.price", "less_than", 3);
    let fields = draft(with_fields(json!([
        {"path": "#1", "type": "boolean", "formula": {"over": "lines", "take": "every", "where": cheap}},
        formula("#2", json!({"add": [field("a"), 1]})),
        formula("#3", json!({"add": [field("#3"), field("#3")]})),
        {"path": "share", "type": "number", "show": "percent"},
        {"path": "fee", "type": "number", "show": {"money": "$"}},
    ])))
    .fields;
    let term = |term: Value| sentence::term(&serde_json::from_value::<Term>(term).unwrap(), &fields);
    let condition = |when: Value| sentence::condition(&serde_json::from_value(when).unwrap(), &fields);
    let mixed =
        json!({"subtract": [{"divide": [field("#2"), {"multiply": [2, field("b")]}]}, {"subtract": [1, 1000]}]});
    assert_eq!(term(mixed).to_string(), "(a + 1) ÷ (2 × b) − (1 − 1,000)");
    assert_eq!(
        both(&term(json!({"elapsed": "years", "from": "from"}))),
        ["full years from from to now", "从from到现在的整年数"]
    );
    let total = json!({"over": "lines", "take": "sum", "of": field("lines.price"), "where": cheap});
    assert_eq!(term(total).to_string(), "the total of price over lines where price is less than 3");
    assert_eq!(
        both(&condition(test("#1", "is", true))),
        ["for every item in lines, price is less than 3", "lines中每一项都满足 price 小于 3"]
    );
    assert!(term(field("#3")).to_string().contains('…'));
    let shown = json!({"all": [test("share", "more_than", 0.435), test("fee", "between", json!([-5, 1200.5]))]});
    assert_eq!(condition(shown).to_string(), "share is more than 43.5% and fee is between -$5 and $1,200.50");
}

#[test]
fn a_trace_gives_each_value_with_its_lines_or_says_why_it_has_none() {
    let mut body = scorecard(json!({"label": "Score"}), json!({}));
    let share = json!({"path": "share", "type": "number", "formula": {"divide": [1, field("a")]}, "show": "percent"});
    body["fields"].as_array_mut().unwrap().extend([share, formula("double", json!({"multiply": [field("share"), 2]}))]);
    let policy = policy(body);
    let traced = |request: Value| {
        let values = sentence::trace(&policy.vocabulary.read(request.as_object().unwrap(), CLOCK));
        let said = values.into_iter().map(|value| {
            let lines = value.lines.iter().map(|line| format!(" [{} {}]", line.name, line.shown));
            format!("{}{}", value.why_none.unwrap_or(value.shown), String::from_iter(lines))
        });
        Vec::from_iter(said)
    };
    assert_eq!(
        traced(json!({"a": 3})),
        ["50 [High +40] [Low +15] [Kind -5]", "Low, Kind, High", "≈ 33.33%", "≈ 0.6667"]
    );
    assert_eq!(traced(json!({"a": 0}))[2..], ["It divides by zero.", "share has no value."]);
    assert_eq!(traced(json!({}))[0], "A is missing.");
}
