use canvas_model::{Answer, Clock, Outcome, Reason, answer};
use jiff::Timestamp;
use serde_json::{Value, json};
use testing::{policy, rule, test};

fn ask(policies: &[Value], request: Value) -> Answer {
    let policies: Vec<_> = policies.iter().cloned().map(policy).collect();
    answer(&policies, request.as_object().unwrap(), Clock::Fixed(Timestamp::UNIX_EPOCH))
}

/// `T`, `F`, or the fields that leave `when` unknown. `t` is true, `f` false, `m` missing and `u` unreadable.
fn truth(when: Value) -> String {
    let fields = ["t", "f", "m", "u"].map(|path| json!({"path": path, "type": "boolean"}));
    let policy = json!({"fields": fields, "rules": [rule("r", when, "APPROVE")]});
    let decision = ask(&[policy], json!({"t": true, "f": false, "u": "true"})).decision;
    match decision.fallback_reason {
        None => "T".into(),
        Some(Reason::UnreadableInput) => decision.fields.concat(),
        _ => "F".into(),
    }
}

fn is(path: &str) -> Value {
    test(path, "is", true)
}

#[test]
fn groups_follow_three_valued_logic_in_any_order() {
    let table =
        [("tt", "T", "T"), ("tf", "F", "T"), ("ff", "F", "F"), ("tm", "m", "T"), ("fm", "F", "m"), ("mu", "mu", "mu")];
    for (pair, all, any) in table {
        let (a, b) = pair.split_at(1);
        for parts in [[is(a), is(b)], [is(b), is(a)]] {
            assert_eq!([truth(json!({"all": parts})), truth(json!({"any": parts}))], [all, any], "{pair}");
        }
    }
    assert_eq!([truth(json!({"all": []})), truth(json!({"any": []}))], ["T", "F"]);
    assert_eq!(["t", "f", "m"].map(|path| truth(json!({"not": is(path)}))), ["F", "T", "m"]);
}

#[test]
fn only_a_presence_test_can_judge_a_missing_value() {
    let truths = |op, value: Value| ["f", "m", "u"].map(|path| truth(test(path, op, value.clone())));
    assert_eq!(truths("is_not", true.into()), ["T", "m", "u"]);
    assert_eq!(truths("is_present", Value::Null), ["T", "F", "u"]);
    assert_eq!(truths("is_missing", Value::Null), ["F", "T", "u"]);
}

#[test]
fn a_value_that_cannot_change_the_answer_is_not_blamed() {
    assert_eq!(truth(json!({"all": [{"any": [is("m"), is("t")]}, is("u")]})), "u");
}

#[test]
fn priority_comes_first_then_strictness_then_the_key() {
    let always = |key, priority, outcome| json!({"key": key, "priority": priority, "otherwise": {"outcome": outcome}});
    let winner = |policies: &[Value]| ask(policies, json!({})).decision.policy_id.unwrap().to_string();
    assert_eq!(winner(&[always("a", 50, "REJECT"), always("b", 51, "APPROVE")]), "b");
    assert_eq!(winner(&[always("a", 50, "DELEGATE_TO_SUB_AGENT"), always("b", 50, "PROMPT_USER")]), "b");
    assert_eq!(winner(&[always("a/b", 50, "APPROVE"), always("a-b", 50, "APPROVE")]), "a-b");
    assert_eq!(winner(&[json!({"key": "a", "priority": 100, "otherwise": null}), always("b", 0, "APPROVE")]), "b");
}

#[test]
fn a_plan_is_as_strict_as_its_first_strictest_step() {
    let rules = [rule("read", test("action.name", "is", "read"), "APPROVE")];
    let policies = [json!({"fields": [{"path": "action.name", "type": "text"}], "rules": rules})];
    let steps = ["read", "write", "drop"].map(|tool| json!({"tool": tool}));
    let plan = ask(&policies, json!({"plan_steps": steps, "action": null}));
    assert_eq!((plan.decision.decision, plan.step, plan.steps.len()), (Outcome::Reject, Some(1), 3));
    for request in [json!({"plan_steps": []}), json!({"plan_steps": [1]}), json!({"plan_steps": steps, "action": {}})] {
        assert_eq!(ask(&policies, request).decision.fallback_reason, Some(Reason::UnreadableInput));
    }
}
