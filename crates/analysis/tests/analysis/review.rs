//! What a reviewer reads about typical edits.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use canvas_analysis::{diff, review_diff, stoppable, weakened_rules};
use findings::{Ceiling, Diff, Explanation};
use messages::{Language, Message};
use model::CompiledPolicy;
use serde_json::{Value, json};

use crate::short::{assert_lines, edited, fields, now, plain, policy, when};

fn explain(old: &[Arc<CompiledPolicy>], new: &[Arc<CompiledPolicy>]) -> Explanation {
    review_diff(old, new, now()).explanation.expect("an explanation")
}

/// Each edit, its summary, and those of its consequences that are not folded.
fn shown(old: &[Arc<CompiledPolicy>], new: &[Arc<CompiledPolicy>]) -> Vec<String> {
    let edits = explain(old, new).edits.into_iter().flat_map(|edit| {
        let unfolded = edit.consequences.into_iter().filter(|consequence| !consequence.folded);
        let unfolded = unfolded.map(|it| format!("{} → {}: {}. {}", it.from.label(), it.to.label(), it.when, it.note));
        let heading = format!("{}: {}", edit.title, Message::list(edit.badges));
        [heading].into_iter().chain(edit.summary.map(String::from)).chain(unfolded)
    });
    edits.collect()
}

fn listing(rules: &[&str], entries: Value) -> [Arc<CompiledPolicy>; 1] {
    [policy(rules, json!({"lists": {"Watched": entries}}))]
}

#[test]
fn a_raised_limit_says_only_what_it_adds() {
    let side = |limit| {
        [plain(&["new is true -> REJECT", &format!("role is \"manager\" & amount at_most {limit} -> APPROVE")])]
    };
    assert_lines(
        shown(&side(5000), &side(7500)),
        &[
            "Rule 2 “r2”: Edited",
            "Reject → Approve: Role is manager and Amount is above 5,000, up to 7,500. If no earlier rule applies. Before, these went to Otherwise.",
        ],
    );
    let explanation = explain(&side(5000), &side(7500));
    let when = Language::Chinese.scope(|| explanation.edits[0].consequences[0].when.to_string());
    assert_eq!(when, "Role 为 manager，且 Amount 大于 5,000、不超过 7,500");
    assert_eq!(
        explanation.worst_case.unwrap().sentence.text(),
        "The largest Amount that can be approved with no person asked is now 7,500. Before, it was 5,000."
    );
}

#[test]
fn an_entry_of_a_block_list_is_now_rejected() {
    let rules = ["payee one_of #Watched -> REJECT", "amount at_most 5 -> APPROVE"];
    assert_lines(
        shown(&listing(&rules, json!(["c0"])), &listing(&rules, json!(["c0", "c1"]))),
        &[
            "Rule 1 “r1”: List edited",
            "c1 is now rejected.",
            "Approve → Reject: Payee is c1. Before, these went to “r2”.",
        ],
    );
    let rules = ["new is false -> APPROVE", rules[0], rules[1]];
    let lines = shown(&listing(&rules, json!(["c0"])), &listing(&rules, json!(["c0", "c1"])));
    assert_eq!(lines[1], "c1 is now rejected, unless another rule decides first.");
}

#[test]
fn a_stricter_list_that_weakens_later_rules_is_warned_of_and_fixed() {
    let rules = ["payee one_of #Watched -> PROMPT_USER", "new is true -> REJECT", "amount at_most 5 -> APPROVE"];
    let [old, new] = [json!(["c0"]), json!(["c0", "c1"])].map(|entries| listing(&rules, entries));
    let [warning] = &weakened_rules(&old, &new, now())[..] else { panic!("one warning") };
    assert_eq!((warning.subject.as_deref(), &warning.related[..]), (Some("r1"), &["r2".to_owned()][..]));
    assert_eq!(warning.fixes[0].label.text(), "Move the stricter rule above rule 1");
    assert_eq!(weakened_rules(&old, &[edited(&new[0], &warning.fixes[0])], now()), []);
    assert_eq!(weakened_rules(&new, &old, now()), []);
}

#[test]
fn a_move_that_would_loosen_another_rule_is_not_offered() {
    let rules = [
        "payee one_of #Watched -> DELEGATE_TO_SUB_AGENT",
        "amount more_than 9 & payee is \"x\" -> REJECT",
        "new is true -> PROMPT_USER",
    ];
    let [old, new] = [json!(["c0"]), json!(["c0", "c1"])].map(|entries| listing(&rules, entries));
    let warnings = weakened_rules(&old, &new, now());
    assert_eq!((warnings.len(), &warnings[0].fixes[..]), (1, &[][..]));
}

#[test]
fn a_first_publish_names_what_it_takes_from_other_policies() {
    let base = policy(&["amount at_most 100 -> APPROVE"], json!({"key": "base", "name": "Base", "priority": 10}));
    let scope = when("role is \"auditor\"");
    let new = policy(&[], json!({"key": "audit", "name": "Audit", "scope": scope}));
    assert_lines(
        shown(std::slice::from_ref(&base), &[base.clone(), new]),
        &[
            "Policy “Audit”: New",
            "Approve → Reject: Some requests where Role is auditor. Before, these went to “r1” in “Base”. These now go to Otherwise.",
        ],
    );
}

#[test]
fn a_changed_weight_reads_as_that_edit() {
    let side = |points: u8| {
        let score = json!({"path": "score", "label": "Score", "type": "integer", "table": "risk"});
        let lines = [("young", "age less_than 25", points), ("large", "amount more_than 500", 30)];
        let lines = lines.map(|(id, test, points)| json!({"id": id, "when": when(test), "set": {"score": points}}));
        let more = json!({"fields": [fields()[1], fields()[3], score], "otherwise": {"outcome": "APPROVE"},
            "tables": [{"id": "risk", "match": "all", "rules": lines}]});
        [policy(&["score at_least 50 -> REJECT"], more)]
    };
    assert_lines(
        shown(&side(15), &side(25)),
        &[
            "Calculated value “Score”: Edited",
            "Approve → Reject: Age is below 25, and “Score is at least 50” is now true, and was not before. Before, these went to Otherwise. These now go to “r1”.",
        ],
    );
    let example = explain(&side(15), &side(25)).edits[0].consequences[0].example_sentence.text();
    assert!(example.ends_with("Score before the change is 45 and Score is 55"), "{example}");
}

#[test]
fn an_example_has_the_values_of_the_rules_that_it_passes() {
    let side = |rule: &str| [policy(&["age less_than 18 -> REJECT", rule], json!({}))];
    let [old, new] = ["amount at_most 100 -> APPROVE", "amount at_most 200 -> APPROVE"].map(side);
    let example = explain(&old, &new).edits[0].consequences[0].example_sentence.text();
    assert!(example.contains("Age is "), "{example}");
}

#[test]
fn the_scope_and_the_validity_each_get_their_own_requests() {
    let side =
        |scope, until: Value| [policy(&["true -> APPROVE"], json!({"scope": when(scope), "valid_until": until}))];
    assert_lines(
        shown(&side("age at_least 21", Value::Null), &side("age at_least 18", json!("2030-01-01T00:00:00Z"))),
        &[
            "Scope: Edited",
            "Reject → Approve: Age is at least 18, below 21 and Time is before Tue 1 Jan 2030 00:00 UTC. Before, no policy decided these. These now go to “r1”.",
            "Validity: Edited",
            "Approve → Reject: Age is at least 21 and Time is at or after Tue 1 Jan 2030 00:00 UTC. Before, these went to “r1”. No policy decides these now.",
        ],
    );
}

#[test]
fn the_worst_case_sees_through_formulas_and_other_fields() {
    let ceiling = |rule, more: Value| {
        let declared = [fields()[1].clone(), json!({"path": "limit", "type": "number", "max": 800}), more];
        explain(&[], &[policy(&[rule], json!({"fields": declared}))]).worst_case.unwrap().after
    };
    let doubled = json!({"path": "twice", "type": "number", "formula": {"multiply": [{"field": "amount"}, 2]}});
    assert_eq!(ceiling("twice at_most 500 -> APPROVE", doubled.clone()), Ceiling::Value(250.0));
    assert_eq!(ceiling("twice less_than 500 -> APPROVE", doubled), Ceiling::Below(250.0));
    assert_eq!(ceiling("amount at_most @limit -> APPROVE", fields()[2].clone()), Ceiling::Value(800.0));
    assert_eq!(ceiling("new is false -> APPROVE", fields()[2].clone()), Ceiling::NoLimit);
    assert_eq!(ceiling("new is false -> PROMPT_USER", fields()[2].clone()), Ceiling::None);
}

#[test]
fn a_field_that_is_compared_with_another_keeps_its_verb() {
    let declared = [("card", "Card country"), ("ip", "IP country")];
    let declared = declared.map(|(path, label)| json!({"path": path, "label": label, "type": "text"}));
    let new = policy(&["card is_not \"XA\" & card is @ip -> APPROVE"], json!({"fields": declared}));
    assert_eq!(diff(&[], &[new], now()).changes[0].when.text(), "Card country is not XA and is IP country");
}

#[test]
fn a_diff_that_is_stopped_proves_nothing() {
    let [old, new] = ["less_than 6", "at_most 5"].map(|test| [plain(&[&format!("amount {test} -> APPROVE")])]);
    let stopped = stoppable(Arc::new(AtomicBool::new(true)), || diff(&old, &new, now()));
    assert_eq!((stopped.equivalent, stopped.explanation.is_some_and(|it| it.proved)), (None, false));
    assert!(explain(&old, &new).proved);
}

#[test]
fn a_diff_that_an_earlier_release_stored_still_opens() {
    let stored = json!({"equivalent": true, "changes": [], "complete": true, "fingerprint": "f"});
    let read: Diff = serde_json::from_value(stored).unwrap();
    assert_eq!((read.moves, read.explanation), (Vec::new(), None));
}
