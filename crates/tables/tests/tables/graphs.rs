//! Whole GoRules graphs. The expected results are those of ZEN 2.1.

use canvas_tables::import::{ImportOptions, Role, preview};
use canvas_tables::{Correction, Error};
use model::Outcome;
use serde_json::{Value, json};

use crate::{import, import_with, refusal, result};

fn node(name: &str, kind: &str, content: Value) -> Value {
    json!({"id": name, "name": name, "type": format!("{kind}Node"), "content": content})
}

fn expressions(name: &str, entries: &[(&str, &str)]) -> Value {
    let entries: Vec<_> = entries.iter().map(|(key, value)| json!({"id": key, "key": key, "value": value})).collect();
    node(name, "expression", json!({"expressions": entries}))
}

fn table(name: &str, inputs: &[&str], outputs: &[&str], rows: &[&[&str]]) -> Value {
    let heading = |(field, id): (&&str, usize)| json!({"id": id.to_string(), "field": field});
    let row =
        |cells: &&[&str]| Value::from_iter(cells.iter().zip(0..).map(|(cell, id): (_, usize)| (id.to_string(), *cell)));
    let content = json!({
        "hitPolicy": "first",
        "inputs": Value::from_iter(inputs.iter().zip(0..).map(heading)),
        "outputs": Value::from_iter(outputs.iter().zip(inputs.len()..).map(heading)),
        "rules": Value::from_iter(rows.iter().map(row)),
    });
    node(name, "decisionTable", content)
}

fn switch(name: &str, hit_policy: &str, conditions: &[&str]) -> Value {
    let statements =
        conditions.iter().zip(0..).map(|(it, id): (_, usize)| json!({"id": id.to_string(), "condition": it}));
    node(name, "switch", json!({"hitPolicy": hit_policy, "statements": Value::from_iter(statements)}))
}

fn with(mut node: Value, settings: Value) -> Value {
    node["content"].as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    node
}

fn passing(node: Value) -> Value {
    with(node, json!({"passThrough": true}))
}

/// An edge is "from>to", or "from:statement>to". The input is called "in".
fn graph(nodes: &[Value], edges: &[String]) -> Value {
    let edge = |edge: &String| {
        let (from, to) = edge.split_once('>').unwrap();
        let (from, handle) = from.split_once(':').map_or((from, None), |(from, handle)| (from, Some(handle)));
        json!({"id": edge, "sourceId": from, "targetId": to, "sourceHandle": handle})
    };
    json!({"nodes": ([&[node("in", "input", json!({}))], nodes].concat()), "edges": Value::from_iter(edges.iter().map(edge))})
}

fn wired(nodes: &[Value], edges: &str) -> String {
    graph(nodes, &Vec::from_iter(edges.split(' ').map(String::from))).to_string()
}

fn chain(nodes: &[Value]) -> Value {
    let names = || ["in"].into_iter().chain(nodes.iter().map(|node| node["id"].as_str().unwrap()));
    graph(nodes, &Vec::from_iter(names().zip(names().skip(1)).map(|(from, to)| format!("{from}>{to}"))))
}

fn pricing() -> String {
    let rate = table("baseRate", &["customer.tier"], &["rate.percent"], &[&["'gold'", "1.5"], &["", "3"]]);
    let fee =
        expressions("fee", &[("feeAmount", "round(amount * rate.percent / 100, 2)"), ("isLarge", "$.feeAmount > 10")]);
    chain(&[passing(rate), passing(fee)]).to_string()
}

#[test]
fn tables_and_expressions_become_labelled_values() {
    let policy = import(pricing());
    let labels: Vec<_> = policy.fields.iter().map(|field| field.label()).collect();
    assert_eq!(labels, ["Amount", "Customer tier", "Rate percent", "Fee amount", "Is large"]);
    assert_eq!((policy.tables[0].name.as_deref(), policy.rules.len()), (Some("Base rate"), 1));
    let outputs = json!({"rate": {"percent": 1.5}, "feeAmount": 15.02, "isLarge": true});
    assert_eq!(result(&policy, json!({"amount": 1001, "customer": {"tier": "gold"}})), outputs);
    assert_eq!(result(&policy, json!({"amount": "5", "customer": {"tier": "gold"}})), "unreadable_input");
}

#[test]
fn expressions_mean_what_they_do_in_their_engine() {
    let request = json!({"a": -7, "b": 2, "name": "Ann-Lee", "tags": ["x", "y"], "day": "2024-03-02",
        "lines": [{"price": 2, "kind": "a"}, {"price": 5, "kind": "b"}]});
    let cases = [
        ("a % b", json!(-1)),
        ("b ^ 3 ^ 2 - a * -b", json!(498)),
        ("round(a / b) + trunc(a / b)", json!(-7)),
        ("(extra ?? 4) + 1", json!(5)),
        ("a > 0 or b in [1..2) ? 'yes' : 'no'", json!("no")),
        ("`${lower(name)}:${abs(b)}`", json!("ann-lee:2")),
        ("split(name, '-')[1]", json!("Lee")),
        ("some(tags, # in ['y', 'z']) and not all(tags, # == 'x')", json!(true)),
        ("sum(map(filter(lines, #.kind != 'a'), #.price * b))", json!(10)),
        ("count(lines, #.price >= 2)", json!(2)),
        ("map(lines, {cost: #.price + 1})", json!([{"cost": 3}, {"cost": 6}])),
        ("({'Ann-Lee': 1, 'Bo': 2})[name]", json!(1)),
        ("(date('2024-03-05') - date(day)) / 86400", json!(3)),
        ("dayOfWeek(date(day))", json!(6)),
        ("d('2024-03-01T12:00:00Z').diff(day, 'day')", json!(0)),
    ];
    for (expression, expected) in cases {
        let policy = import(chain(&[expressions("e", &[("x", expression)])]).to_string());
        assert_eq!(result(&policy, request.clone()), json!({"x": expected}), "{expression}");
    }
}

#[test]
fn a_request_is_rejected_where_the_engine_fails_even_if_the_result_does_not_need_the_value() {
    let unused = chain(&[passing(expressions("a", &[("unused", "n + 1")])), expressions("b", &[("x", "1")])]);
    let hidden = chain(&[expressions("a", &[("x", "n > 1 or m > 1")])]);
    for graph in [unused, hidden] {
        let policy = import(graph.to_string());
        assert!(result(&policy, json!({"n": 1, "m": 5})).is_object());
        assert_eq!(result(&policy, json!({"m": 5})), "unreadable_input");
        assert_eq!(result(&policy, json!({"n": "1", "m": 5})), "unreadable_input");
    }
}

#[test]
fn where_no_row_applies_the_value_beneath_shows() {
    let level = table("level", &["n"], &["level"], &[&["> 5", "'high'"]]);
    let action = table("action", &["level"], &["action"], &[&["'high'", "'call'"], &["", "'wait'"]]);
    let policy = import(chain(&[passing(level), action]).to_string());
    assert_eq!(result(&policy, json!({"n": 6, "level": "low"})), json!({"action": "call"}));
    assert_eq!(result(&policy, json!({"n": 1})), json!({"action": "wait"}));
    assert_eq!(result(&policy, json!({"n": 1, "level": "high"})), json!({"action": "call"}));
}

#[test]
fn an_object_is_null_where_no_row_has_set_it() {
    let level = table("level", &["n"], &["risk.level"], &[&["> 5", "'high'"]]);
    let policy = import(chain(&[passing(level), expressions("e", &[("x", "risk != null")])]).to_string());
    assert_eq!([6, 1].map(|n| result(&policy, json!({"n": n}))), [json!({"x": true}), json!({"x": false})]);
}

#[test]
fn a_cell_on_a_value_that_was_not_passed_on_never_applies() {
    let last = table("last", &["n", "twice"], &["x"], &[&["> 0", "", "'n'"], &["", "> 0", "'twice'"]]);
    let policy = import(chain(&[expressions("first", &[("twice", "n * 2")]), last]).to_string());
    assert_eq!(result(&policy, json!({"n": 1})), json!({"x": "twice"}));
}

#[test]
fn a_value_that_a_test_of_the_graph_lacks_may_be_missing() {
    let mut graph =
        chain(&[passing(table("t", &["n"], &["x"], &[&["> 5", "1"], &["", "2"]])), expressions("e", &[("x", "x")])]);
    assert_eq!(result(&import(graph.to_string()), json!({})), "unreadable_input");
    graph["tests"] = json!([{"input": {}}]);
    assert_eq!(result(&import(graph.to_string()), json!({})), json!({"x": 2}));
}

#[test]
fn a_collecting_table_gives_its_rows_and_a_scorecard() {
    let rows: [&[&str]; 2] = [&["n > 1", "10", "'some'"], &["n > 5", "20", "'many'"]];
    let risks =
        with(table("risks", &[""], &["points", "why"], &rows), json!({"hitPolicy": "collect", "outputPath": "risks"}));
    let total = expressions("total", &[("score", "sum(map(risks, #.points))"), ("reasons", "map(risks, #.why)")]);
    let policy = import(chain(&[risks, passing(total)]).to_string());
    assert_eq!(policy.tables.len(), 1);
    assert_eq!(
        result(&policy, json!({"n": 2})),
        json!({"risks": [{"points": 10, "why": "some"}], "score": 10, "reasons": ["some"]})
    );
    assert_eq!(result(&policy, json!({"n": 0})), json!({"risks": [], "score": 0, "reasons": []}));
}

#[test]
fn a_loop_sets_values_on_each_item() {
    let flag = table("flag", &["price"], &["isDear"], &[&["> 3", "true"]]);
    let flag = with(passing(flag), json!({"executionMode": "loop", "inputField": "lines", "outputPath": "lines"}));
    let policy =
        import(chain(&[flag, passing(expressions("e", &[("dear", "count(lines, #.isDear == true)")]))]).to_string());
    let lines = json!([{"price": 2, "sku": "a"}, {"price": 5, "sku": "b", "isDear": true}]);
    let request = json!({"lines": [{"price": 2, "sku": "a"}, {"price": 5, "sku": "b"}]});
    assert_eq!(result(&policy, request), json!({"lines": lines, "dear": 1}));
}

#[test]
fn the_branches_of_a_switch_become_rules() {
    let ends = [expressions("small", &[("a", "1")]), expressions("large", &[("b", "n")])];
    let nodes = |hit_policy| [&[switch("s", hit_policy, &["n > 5", "n > 1"])], &ends[..]].concat();
    let policy = import(wired(&nodes("first"), "in>s s:0>large s:1>small"));
    assert_eq!(Vec::from_iter(policy.rules.iter().map(|rule| rule.name())), ["Small", "Large"]);
    let results = [7, 2, 0].map(|n| result(&policy, json!({"n": n})));
    assert_eq!(results, [json!({"b": 7}), json!({"a": 1}), json!("no_rule_matched")]);

    let policy = import(wired(&nodes("collect"), "in>s s:0>large s:1>small"));
    assert_eq!(result(&policy, json!({"n": 7})), json!({"a": 1, "b": 7}));

    // The engine stops at the first output node that it gets to.
    let nodes = [nodes("collect"), vec![node("one", "output", json!({})), node("two", "output", json!({}))]].concat();
    let policy = import(wired(&nodes, "in>s s:0>large s:1>small large>one small>two"));
    assert_eq!([7, 2].map(|n| result(&policy, json!({"n": n}))), [json!({"b": 7}), json!({"a": 1})]);
}

#[test]
fn a_schema_rejects_what_does_not_fit_it() {
    let schema = json!({"type": "object", "required": ["id"], "properties": {
        "id": {"type": "string"}, "n": {"type": "integer", "minimum": 1}, "tier": {"enum": ["a", "b"]}}});
    let mut graph = chain(&[expressions("e", &[("x", "1")])]);
    graph["nodes"][0]["content"]["schema"] = schema.to_string().into();
    let policy = import(graph.to_string());
    assert_eq!(result(&policy, json!({"id": "k"})), json!({"x": 1}));
    for request in [json!({}), json!({"id": 1}), json!({"id": "k", "n": 0}), json!({"id": "k", "tier": "c"})] {
        assert_eq!(result(&policy, request), "unreadable_input");
    }
    graph["nodes"][0]["content"]["schema"] = json!({"properties": {"id": {"pattern": "k+"}}}).to_string().into();
    assert!(refusal(graph.to_string()).contains("its schema at “id”: a policy cannot check this “pattern”"));
}

#[test]
fn the_values_of_one_result_give_the_outcomes() {
    let outcomes = [("true".to_owned(), Outcome::Approve)].into();
    let mut options = ImportOptions { outcomes, ..ImportOptions::default() };
    let file = chain(&[expressions("e", &[("isSafe", "n < 5"), ("isOdd", "n == 7")])]).to_string();
    assert!(matches!(import_with(&file, &options), Err(Error::Unanswered(_))));
    options.correct(Correction::Role("isSafe".into(), Role::Outcome));
    let policy = import_with(&file, &options).unwrap();
    assert_eq!(result(&policy, json!({"n": 1})), "APPROVE");
    assert_eq!(result(&policy, json!({"n": 7})), json!({"isSafe": false, "isOdd": true}));
}

#[test]
fn a_guessed_type_is_said_and_can_be_changed() {
    let file = chain(&[expressions("e", &[("x", "len(orders)")])]).to_string();
    let mut options = ImportOptions::default();
    let notes = preview(file.as_bytes(), "Orders", &options).unwrap().notes;
    assert!(notes[0].text().contains("the type of “orders”"));
    options.correct(Correction::Type("orders".into(), model::FieldType::Items));
    assert_eq!(result(&import_with(&file, &options).unwrap(), json!({"orders": [{}]})), json!({"x": 1}));
}

#[test]
fn a_refused_graph_offers_its_tables() {
    let fees = table("Fees", &["n"], &["fee"], &[&["> 1", "n * 2"]]);
    let file = chain(&[node("Script", "function", json!("")), fees]).to_string();
    let mut options = ImportOptions::default();
    let Err(Error::Unanswered(questions)) = import_with(&file, &options) else { panic!("it is asked about") };
    assert!(questions[0].text.text().contains("node “Script”: it runs JavaScript"));
    options.correct(questions[0].answers[0].1.clone());
    assert_eq!(result(&import_with(&file, &options).unwrap(), json!({"n": 2})), json!({"fee": 4}));
}

#[test]
fn the_rest_is_refused_by_name_and_place() {
    let deep = format!("{}1{}", "(".repeat(5_000), ")".repeat(5_000));
    let cases = [
        ("matches(a, 'b+')", "node “e”: value “x”: a policy has no function “matches”"),
        ("`${a * 1.5}`", "GoRules may add zeros"),
        ("sum(prices)", "list of numbers"),
        ("a > 1 and lower(a) == 'b'", "it reads “a” both as"),
        (&deep, "nested deeper"),
    ];
    for (expression, message) in cases {
        let refusal = refusal(chain(&[expressions("e", &[("x", expression)])]).to_string());
        assert!(refusal.contains(message), "{refusal}");
    }
    let doubling = [vec![("x", "[1]")], vec![("x", "[$.x, $.x, $.x, $.x]"); 40]].concat();
    assert!(refusal(chain(&[expressions("e", &doubling)]).to_string()).contains("written out"));
}
