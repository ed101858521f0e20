use std::sync::Arc;

use canvas_tables::export::{Format, export, left_out};
use jiff::Timestamp;
use model::{Clock, Policy};
use serde_json::json;
use testing::{AWKWARD, Random};

use crate::import;

const FORMATS: [Format; 2] = [Format::Csv, Format::Xlsx];

/// Everything but the conditions, which may come back in another shape.
fn frame(policy: &Policy) -> Policy {
    let mut frame = Policy { scope: Default::default(), guarantees: Vec::new(), tests: Vec::new(), ..policy.clone() };
    frame.rules.iter_mut().for_each(|rule| Arc::make_mut(rule).when = Default::default());
    frame
}

#[test]
fn random_policies_come_back_deciding_the_same() {
    for seed in 0..300 {
        let mut random = Random::new(seed, 1 + seed as usize % 12);
        let old = random.policies(1).remove(0);
        let new = import(export(&old.source, FORMATS[usize::from(seed % 6 == 0)]).unwrap());
        assert_eq!(frame(&new), frame(&old.source), "seed {seed}");
        let new = new.compile().unwrap();
        for request in std::iter::repeat_with(|| random.request()).take(60) {
            let clock = Clock::RequestOr(Timestamp::UNIX_EPOCH);
            assert_eq!(new.decide(&request, clock), old.decide(&request, clock), "seed {seed}");
        }
    }
}

#[test]
fn the_diff_proves_a_round_trip_equivalent() {
    for seed in 0..100 {
        let old = Random::new(seed, 1 + seed as usize % 6).exact().policies(1);
        let new = import(export(&old[0].source, FORMATS[usize::from(seed % 4 == 0)]).unwrap()).compile().unwrap();
        assert_eq!(analysis::diff(&old, &[Arc::new(new)], Timestamp::UNIX_EPOCH).equivalent, Some(true), "seed {seed}");
    }
}

#[test]
fn awkward_text_comes_back_and_never_starts_a_formula() {
    let more =
        ["=1+1", "+1", "-", "@a", "\tx", "Outcome", "otherwise", "[Fields]", "null", "007", "1,5", "_x000D_", "#N/A"];
    for text in AWKWARD.iter().chain(&more).filter(|text| !text.is_empty()) {
        let path = text.replace('.', "_");
        let either = [testing::test(&path, "is", *text), json!({"field": "other", "op": "one_of", "list": text})];
        let old = testing::draft(json!({
            "name": text, "lists": {*text: [text]},
            "fields": [{"path": path, "label": text, "type": "choice", "values": [text], "if_missing": text},
                       {"path": "other", "type": "text"}],
            "rules": [{"id": text, "name": text, "when": {"all": [either[0], {"any": either}]},
                       "then": {"outcome": "APPROVE", "message": text, "outputs": {*text: text}}}],
        }));
        for format in FORMATS {
            assert_eq!(import(export(&old, format).unwrap()), old, "{format:?}");
        }
        let file = export(&old, Format::Csv).unwrap();
        let rows = csv::ReaderBuilder::new().flexible(true).has_headers(false).from_reader(&file[..]).into_records();
        assert!(rows.flatten().all(|row| row.iter().all(|cell| !cell.starts_with(['=', '+', '-', '@', '\t', '\r']))));
    }
}

#[test]
fn what_a_spreadsheet_cannot_hold_is_named() {
    let with_output = |value| testing::draft(json!({"otherwise": {"outcome": "REJECT", "outputs": {"n": value}}}));
    let long = export(&with_output(json!("x".repeat(40_000))), Format::Xlsx).unwrap_err();
    assert!(long.to_string().starts_with("Rules, cell D2: a workbook holds at most"), "{long}");
    assert!(export(&with_output(json!(u64::MAX - 1)), Format::Csv).unwrap_err().to_string().contains("every digit"));

    let tested = testing::draft(json!({"tests": [{"name": "a", "input": {}, "expect": "REJECT"}]}));
    assert_eq!(left_out(&tested).as_deref(), Some("1 test"));
}

#[test]
fn rate_limits_come_back() {
    let old = testing::draft(json!({
        "fields": [{"path": "user.id", "type": "text"}],
        "rules": [testing::rule("all", json!({"all": []}), "APPROVE")],
        "limits": [{"approvals": 5, "seconds": 60, "per": "user.id"}, {"approvals": 1000, "seconds": 3600}],
    }));
    for format in FORMATS {
        assert_eq!(import(export(&old, format).unwrap()), old, "{format:?}");
    }
}
