use canvas_model::{Clock, Match, Op, Truth};
use jiff::Timestamp;
use serde_json::json;
use testing::{policy, rule, test};

#[test]
fn an_operators_name_is_the_one_in_documents_and_its_negation_leads_back() {
    for op in Op::ALL {
        assert_eq!(json!(op), op.name());
        assert!(op.negation().is_none_or(|other| other != op && other.negation() == Some(op)), "{op:?}");
    }
}

#[test]
fn the_first_rule_that_is_not_false_matches() {
    let fields = ["scope", "a", "b"].map(|path| json!({"path": path, "type": "boolean"}));
    let rules = ["a", "b"].map(|path| rule(path, test(path, "is", true), "APPROVE"));
    let policy = policy(json!({"fields": fields, "scope": test("scope", "is", true), "rules": rules}));
    let read = |request: serde_json::Value| {
        policy.vocabulary.read(request.as_object().unwrap(), Clock::Fixed(Timestamp::UNIX_EPOCH)).snapshot()
    };
    for (request, expected) in [
        (json!({"scope": false, "a": true}), None),
        (json!({"a": true}), Some(Match::UnknownScope)),
        (json!({"scope": true, "b": true}), Some(Match::Rule(0, Truth::Unknown))),
        (json!({"scope": true, "a": false, "b": true}), Some(Match::Rule(1, Truth::True))),
        (json!({"scope": true, "a": false, "b": false}), Some(Match::Otherwise)),
    ] {
        assert_eq!(policy.first_match(&read(request)), expected);
    }
    assert_eq!(policy.first_rule_among([1], &read(json!({"a": true, "b": true}))), Some((1, Truth::True)));
}
