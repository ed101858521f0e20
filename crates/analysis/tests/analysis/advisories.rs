//! Advisories match on meaning.

use std::sync::Arc;

use canvas_analysis::check;
use findings::{Advisories, Advisory, Code, Finding};
use model::CompiledPolicy;
use serde_json::json;

use crate::short::{assert_lines, edited, now, plain, policy};

fn advised(policy: Arc<CompiledPolicy>, advisories: &Advisories) -> Vec<Finding> {
    check(&[policy], advisories, now()).findings.into_iter().filter(|finding| finding.code == Code::Advisory).collect()
}

fn ids(policy: Arc<CompiledPolicy>) -> String {
    advised(policy, &Advisories::built_in())
        .into_iter()
        .filter_map(|finding| finding.advisory)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn each_built_in_entry_finds_its_rules_however_they_are_written() {
    let cases = [
        ("age less_than 18 -> APPROVE", "minors"),
        ("!age more_than 15 -> REJECT", "minors"),
        ("age between [10, 17] -> APPROVE", "minors"),
        ("age one_of [16, 17] -> APPROVE", "minors"),
        ("new is true | age at_most 17 -> PROMPT_USER", "minors"),
        ("age less_than 18 | age more_than 65 -> APPROVE", "minors protected-age"),
        ("age at_least 18 -> APPROVE", ""),
        ("age at_least 21 -> APPROVE", ""),
        ("age less_than 65 -> APPROVE", "protected-age"),
        ("age less_than 25 -> PROMPT_USER", "protected-age"),
        ("age is_missing -> APPROVE", ""),
        ("age less_than 18 | age at_least 18 -> APPROVE", ""),
        ("amount more_than 5 -> APPROVE", "unlimited-amount"),
        ("amount more_than 5 -> PROMPT_USER", ""),
        ("!amount more_than 5 -> APPROVE", ""),
        ("amount at_most @limit -> APPROVE", ""),
        (r#"action.name one_of ["read_file", "deleteFile"] -> APPROVE"#, "destructive-action"),
        (r#"action.name starts_with "drop_" -> APPROVE"#, "destructive-action"),
        (r#"action.name is_not "delete_file" -> APPROVE"#, ""),
        (r#"action.name is "open_dropbox" -> APPROVE"#, ""),
        ("risk at_least 2 -> APPROVE", "highest-risk-score"),
        ("risk at_most 4 -> APPROVE", ""),
    ];
    for (rule, expected) in cases {
        assert_eq!(ids(plain(&[rule])), expected, "{rule}");
    }
    assert_eq!(ids(plain(&["amount more_than 500 -> REJECT", "always -> APPROVE"])), "");
    assert_eq!(ids(policy(&[], json!({"otherwise": {"outcome": "APPROVE"}}))), "otherwise-approve");
}

#[test]
fn fields_are_known_by_the_words_in_their_paths() {
    let cases = [
        ("user.ageYears", "integer", "less_than 18", "minors"),
        ("用户.年龄", "number", "less_than 18", "minors"),
        ("usage", "integer", "less_than 18", ""),
        ("account_age_days", "integer", "less_than 7", ""),
        ("user.gender", "text", r#"is "f""#, "protected-attribute"),
        ("user.gender", "text", "is_missing", ""),
        ("user.citizenship", "text", r#"is "XA""#, "protected-attribute"),
        ("申请人.国籍", "text", r#"is "XA""#, "protected-attribute"),
        ("申请人.年龄", "integer", "more_than 60", "protected-age"),
        ("vehicle_age", "integer", "more_than 30", ""),
        ("risk_level", "text", r#"is "very high""#, "high-risk"),
        ("context.hour", "integer", "between [18, 22]", "hour-without-zone"),
        ("calls_last_hour", "integer", "between [18, 22]", ""),
    ];
    for (path, kind, test, expected) in cases {
        let policy = policy(&[&format!("{path} {test} -> APPROVE")], json!({"fields": [{"path": path, "type": kind}]}));
        assert_eq!(ids(policy), expected, "{path} {test}");
    }
}

#[test]
fn the_offer_asks_a_guardian_for_just_the_minors() {
    let fixed = |rule| {
        let policy = plain(&[rule]);
        let fixes = advised(policy.clone(), &Advisories::built_in()).remove(0).fixes;
        let fixed = fixes.first().map_or(policy.clone(), |fix| edited(&policy, fix));
        assert!(!check(std::slice::from_ref(&fixed), &Advisories::default(), now()).has_errors());
        fixed.source.rules.iter().map(|rule| model::sentence::rule(rule, &fixed.source.fields)).collect::<Vec<_>>()
    };
    assert_lines(fixed("age less_than 16 -> APPROVE"), &["When Age is less than 16, then Ask a person"]);
    assert_lines(fixed("age less_than 16 -> REJECT"), &["When Age is less than 16, then Reject"]);
    let both = [
        "When (New is yes or Age is less than 16) and Age is less than 18, then Ask a person",
        "When New is yes or Age is less than 16, then Approve",
    ];
    assert_lines(fixed("new is true | age less_than 16 -> APPROVE"), &both);
}

#[test]
fn a_pack_can_be_switched_off_and_is_validated() {
    let mut pack = Advisories::built_in();
    assert_eq!(pack.validate(), Ok(()));
    pack.entries[0].enabled = false;
    assert_eq!(advised(plain(&["age less_than 18 -> APPROVE"]), &pack), []);
    pack.entries[1].id = "minors".into();
    assert_eq!(pack.validate().unwrap_err().text(), "advisory 2 (\"minors\"): its id is repeated");
    pack.entries[0].matches.fields.clear();
    assert_eq!(
        pack.validate().unwrap_err().text(),
        "advisory 1 (\"minors\"): it needs a word by which to find its field"
    );
}

#[test]
fn a_stored_pack_gains_what_is_new_and_keeps_its_edits() {
    let entry = |id: &str| Advisories::built_in().entries.into_iter().find(|entry| entry.id == id).unwrap();
    let mut edited = Advisory { enabled: false, ..entry("protected-attribute") };
    edited.matches.fields = vec!["caste".into()];
    let mut pack = serde_json::from_value::<Advisories>(json!({"entries": [edited]})).unwrap().upgraded();
    assert_lines(pack.entries.iter().map(|entry| &entry.id), &["protected-attribute", "protected-age"]);
    let words = &pack.entries[0].matches.fields;
    assert!(
        !pack.entries[0].enabled
            && words[0] == "caste"
            && words.contains(&"国籍".into())
            && !words.contains(&"sex".into())
    );

    pack.entries.pop();
    assert_eq!(pack.clone().upgraded(), pack);
}
