use canvas_tables::import::ImportOptions;
use model::{Outcome, sentence};
use serde_json::{Value, json};

use crate::{import, import_with, refusal, sentences};

pub fn dmn(hit_policy: &str, columns: &str, rules: &[(&[&str], &str)]) -> String {
    let entry = |tag: &str, text: &str| format!("<{tag}><text><![CDATA[{text}]]></text></{tag}>");
    let rule = |(tests, result): &(&[&str], &str)| {
        let tests: String = tests.iter().map(|test| entry("inputEntry", test)).collect();
        format!("<rule>{tests}{}</rule>", entry("outputEntry", result))
    };
    let rules: String = rules.iter().map(rule).collect();
    format!(
        r#"<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/">
        <itemDefinition name="tScore"><typeRef>number</typeRef><allowedValues><text>[0..100)</text></allowedValues>
        </itemDefinition><inputData name="limit"/>
        <decision name="Risk class"><decisionTable hitPolicy="{hit_policy}">{columns}{rules}</decisionTable></decision>
        </definitions>"#
    )
}

pub fn input(expression: &str, kind: &str) -> String {
    format!(r#"<input><inputExpression typeRef="{kind}"><text>{expression}</text></inputExpression></input>"#)
}

#[test]
fn a_priority_table_is_sorted_and_keeps_its_allowed_values_and_defaults() {
    let columns = input("score", "tScore")
        + r#"<input><inputExpression><text>tier</text></inputExpression><inputValues><text>"a","b"</text></inputValues>
        </input><output><outputValues><text>"high","low"</text></outputValues>
        <defaultOutputEntry><text>null</text></defaultOutputEntry></output>"#;
    let policy =
        import(dmn("PRIORITY", &columns, &[(&["1,500", "-"], r#""low""#), (&["> limit", r#""a""#], r#""high""#)]));
    let expected = [
        "When score is more than limit and tier is a, then Ask a person (Risk class: high)",
        "When score is one of 1; 500, then Ask a person (Risk class: low)",
    ];
    assert_eq!(sentences(&policy), expected);
    let fields = json!([
        {"path": "score", "type": "number", "min": 0, "max": 100},
        {"path": "tier", "type": "choice", "values": ["a", "b"]},
        {"path": "limit", "type": "number"},
    ]);
    assert_eq!(json!(policy.fields), fields);
    let scope = "score is less than 100 and score is between 0 and 100 and tier is one of a, b";
    assert_eq!(sentence::condition(&policy.scope, &policy.fields).text(), scope);
    assert_eq!(json!(policy.otherwise), json!({"outcome": "PROMPT_USER", "outputs": {"Risk class": null}}));
}

#[test]
fn dmn_that_means_more_than_a_policy_is_refused() {
    let cases = [
        ("LAST", "a", "number", "1", "1", "its hit policy “LAST”"),
        ("PRIORITY", "a", "number", "1", "1", "needs an output that lists its values"),
        ("FIRST", "a +", "number", "1", "1", "input 1: it ends too early"),
        ("FIRST", "a", "time", "> time(\"10:00:00\")", "1", "no function “time”"),
        ("FIRST", "a", "number", "> 2 3", "1", "rule 1, column “a”: “3” cannot be read as an expression of DMN"),
        ("FIRST", "a", "string", "gold", "1", "rule 1: there is no valid field \"gold\""),
        ("FIRST", "a", "string", "matches(?, \"x\")", "1", "is not a constant"),
        ("FIRST", "a", "number", "1", "b * 2", "“b * 2” is not a constant"),
    ];
    for (hit_policy, expression, kind, test, result, message) in cases {
        let refusal = refusal(dmn(hit_policy, &(input(expression, kind) + "<output/>"), &[(&[test], result)]));
        assert!(refusal.contains(message), "{refusal}");
    }
}

#[test]
fn hostile_xml_is_refused() {
    assert!(refusal(r#"<!DOCTYPE a [<!ENTITY x "y">]><definitions>&x;</definitions>"#).contains("DTD"));
    assert!(refusal("<a>".repeat(200_000) + &"</a>".repeat(200_000)).contains("no DMN decision"));
}

pub fn graph() -> Value {
    json!({
        "nodes": [{"id": "in", "type": "inputNode"},
                  {"id": "t", "type": "decisionTableNode", "name": "Fees", "content": {
            "hitPolicy": "first",
            "inputs": [{"id": "a", "name": "Country", "field": "user.country"}, {"id": "b", "field": "total"}],
            "outputs": [{"id": "c", "field": "fee.percent"}],
            "rules": [{"a": "'US', 'CA'", "b": "> 5 and < 9", "c": "2.5"}, {"a": "startsWith($, 'D')", "c": ""}],
        }}],
        "edges": [{"sourceId": "in", "targetId": "t"}],
    })
}

#[test]
fn a_graph_of_one_table_is_read() {
    let policy = import(graph().to_string());
    let conditions: Vec<_> =
        policy.rules.iter().map(|rule| sentence::condition(&rule.when, &policy.fields).text()).collect();
    let first = "Country is one of US, CA and total is more than 5 and total is less than 9";
    assert_eq!(conditions, [first, "Country starts with D"]);
    assert_eq!(json!(policy.rules[0].then.outputs), json!({"fee": {"percent": 2.5}}));
    assert_eq!(policy.rules[1].then, Outcome::PromptUser.into());
}

#[test]
fn cells_follow_the_language_of_their_engine() {
    let read = |file: String| {
        let policy = import_with(file, &ImportOptions::default()).ok()?;
        Some(sentence::condition(&policy.rules[0].when, &policy.fields).text())
    };
    let feel = |cell| read(dmn("FIRST", &(input("x", "Any") + "<output/>"), &[(&[cell], "1")]));
    let zen = |cell| {
        let mut graph = graph();
        graph["nodes"][1]["content"]["inputs"][0] = json!({"id": "a", "field": "x"});
        graph["nodes"][1]["content"]["rules"] = json!([{"a": cell}]);
        read(graph.to_string())
    };
    let cases = [
        (r#"!= "a", "b""#, Some("x is not a or x is b"), Some("x is not a or x is b")),
        (
            ">= 100, < 500",
            Some("x is at least 100 or x is less than 500"),
            Some("x is at least 100 or x is less than 500"),
        ),
        (r#""C:\\temp""#, Some(r"x is C:\temp"), Some(r"x is C:\\temp")),
        (r#""Any""#, Some("x is Any"), Some("x is Any")),
        ("!= null", Some("x is given"), Some("x is given")),
        ("]1..5]", Some("x is more than 1 and x is at most 5"), Some("x is more than 1 and x is at most 5")),
        (r#"not("a", "b")"#, Some("x is none of a, b"), None),
        ("not in ['a', 'b']", None, Some("x is none of a, b")),
        ("? < 1 or ? > 5 and ? < 9", Some("x is less than 1 or (x is more than 5 and x is less than 9)"), None),
        ("< 1 or > 5 and < 9", None, Some("(x is less than 1 or x is more than 5) and x is less than 9")),
        ("not contains($, 'a')", None, Some("not (x contains a)")),
        ("35%", None, None),
        ("over 5", None, None),
        ("($ > 1 and $ < 5)", None, None),
    ];
    for (cell, in_feel, in_zen) in cases {
        assert_eq!((feel(cell).as_deref(), zen(cell).as_deref()), (in_feel, in_zen), "{cell}");
    }
}

#[test]
fn a_graph_that_cannot_be_carried_over_is_refused() {
    let cases = [
        ("/nodes/1/content/hitPolicy", json!("collect"), "needs an output path"),
        ("/nodes/1/content/hitPolicy", json!("FIRST"), "its hit policy “FIRST” is not spelled like first"),
        ("/edges/0/sourceId", json!(null), "edges[0].sourceId: invalid type: null"),
        ("/nodes/1/content/inputs/1/field", json!("rand(9)"), "input 2: a policy has no function “rand”"),
        ("/nodes/1/content/rules/0/c", json!("total *"), "rule 1, column “fee.percent”"),
        ("/nodes/0/type", json!("functionNode"), "exactly one input node"),
        ("/edges", json!([]), "nothing is connected"),
    ];
    for (place, value, message) in cases {
        let mut graph = graph();
        *graph.pointer_mut(place).unwrap() = value;
        assert!(refusal(graph.to_string()).contains(message), "{}", refusal(graph.to_string()));
    }
}

#[test]
fn a_graph_below_a_remark_is_not_taken_for_a_spreadsheet() {
    for remark in ["// Fees", "```json"] {
        assert!(refusal(format!("{remark}\n{:#}", graph())).contains("the first line is a comment"));
    }
}
