//! The reader's language changes the words of a result, and nothing else.

use canvas_analysis::{check, check_machine, diff, diff_machine, nearest};
use findings::{Advisories, Diff, Phrase};
use messages::Language;
use model::{FieldType, Op, Policy};
use serde_json::{Value, json};
use testing::Random;

use crate::oracle::clock;
use crate::short::{assert_lines, edited, now, plain, policy, seeds};

/// Computed and serialized for a reader of each language.
fn in_each_language(compute: impl Fn() -> Value) -> [Value; 2] {
    Language::ALL.map(|language| language.scope(&compute))
}

/// `value` without the keys that hold sentences.
fn structure(value: &Value) -> Value {
    const PROSE: &str = "when phrase example_sentence title message label name decided_by before after \
        badges details summary note heading lines sentence";
    match value {
        Value::Array(items) => items.iter().map(structure).collect(),
        Value::Object(entries) => {
            let kept = entries.iter().filter(|(key, _)| !PROSE.split(' ').any(|prose| prose == *key));
            kept.map(|(key, value)| (key.clone(), structure(value))).collect()
        }
        _ => value.clone(),
    }
}

#[test]
fn a_diff_has_the_same_rows_order_and_fingerprint_in_every_language() {
    let mut rows = 0;
    for seed in seeds(40) {
        let mut random = Random::new(seed, 3);
        let [old, new] = [(); 2].map(|()| [testing::policy(random.document("p"))]);
        let [english, chinese] = Language::ALL.map(|language| language.scope(|| diff(&old, &new, now())));
        assert_eq!(english, chinese, "seed {seed}");
        let [written, translated] = in_each_language(|| json!(english));
        assert_eq!(structure(&written), structure(&translated), "seed {seed}");
        assert_eq!(written["changes"] == translated["changes"], english.changes.is_empty(), "seed {seed}");
        rows += english.changes.len();
    }
    assert!(rows > 100, "only {rows} rows were compared");
}

#[test]
fn findings_hold_no_words_until_they_are_shown() {
    for seed in seeds(40) {
        let mut random = Random::new(seed, 3);
        let policies = random.policies(3);
        let [old, new] = [(); 2].map(|()| random.machine("m", &["a", "b", "c"], &["x", "y"]));
        let analyse = || {
            let reports = [check(&policies, &Advisories::default(), now()), check_machine(&new, &[], now())];
            (reports, diff_machine(Some(&old), Some(&new), now()))
        };
        let [english, chinese] = Language::ALL.map(|language| language.scope(analyse));
        assert_eq!(english, chinese, "seed {seed}");
    }
}

#[test]
fn a_diff_survives_json_with_its_emphasis() {
    let [old, new] = [500, 800].map(|limit| [plain(&[&format!("amount at_most {limit} -> APPROVE")])]);
    let written = json!(diff(&old, &new, now()));
    assert_eq!(
        written["changes"][0]["phrase"],
        json!([
            {"text": "Amount is ", "strong": false},
            {"text": "more than 500", "strong": true},
            {"text": " and ", "strong": false},
            {"text": "at most 800", "strong": true},
        ])
    );
    let read: Diff = serde_json::from_str(&written.to_string()).unwrap();
    assert_eq!(json!(read), written);
    assert_eq!(read.changes[0].phrase.to_string(), "Amount is more than 500 and at most 800");
}

/// Rows have their own wording of each operator, for emphasis and negation. It must agree with that of the cards.
#[test]
fn a_row_words_an_operator_as_a_card_does() {
    let tests = [
        ("amount", FieldType::Number, Op::LessThan, "5"),
        ("amount", FieldType::Number, Op::AtMost, "5"),
        ("amount", FieldType::Number, Op::MoreThan, "5"),
        ("amount", FieldType::Number, Op::AtLeast, "5"),
        ("amount", FieldType::Number, Op::Between, "[5, 9]"),
        ("due", FieldType::Date, Op::LessThan, r#""2026-01-05""#),
        ("due", FieldType::Date, Op::AtMost, r#""2026-01-05""#),
        ("due", FieldType::Date, Op::MoreThan, r#""2026-01-05""#),
        ("due", FieldType::Date, Op::AtLeast, r#""2026-01-05""#),
        ("payee", FieldType::Text, Op::Is, r#""a""#),
        ("payee", FieldType::Text, Op::IsNot, r#""a""#),
        ("payee", FieldType::Text, Op::OneOf, r#"["a", "b"]"#),
        ("payee", FieldType::Text, Op::NoneOf, r#"["a", "b"]"#),
        ("payee", FieldType::Text, Op::Contains, r#""a""#),
        ("payee", FieldType::Text, Op::StartsWith, r#""a""#),
        ("payee", FieldType::Text, Op::EndsWith, r#""a""#),
    ];
    for (path, kind, op, value) in tests {
        let [old, new] = ["REJECT", "APPROVE"].map(|to| [plain(&[&format!("{path} {} {value} -> {to}", op.name())])]);
        let row = diff(&old, &new, now()).changes.remove(0);
        for language in Language::ALL {
            let [row, label] = [row.when.render(language), op.label(kind).render(language)];
            assert!(row.contains(&label), "“{row}” lacks “{label}”");
        }
    }
}

#[test]
fn rows_and_suggestions_read_well_in_chinese() {
    let fields = json!([
        {"path": "level", "label": "等级", "type": "choice", "values": ["普通", "贵宾", "内部"]},
        {"path": "amount", "label": "金额", "type": "number", "min": 0},
        {"path": "payee", "label": "收款方", "type": "text"},
    ]);
    let side = |limit| {
        let rule = format!(r#"level is "贵宾" & amount at_most {limit} -> APPROVE"#);
        [policy(
            &["payee one_of #黑名单 -> REJECT", &rule],
            json!({"fields": fields, "lists": {"黑名单": ["甲", "乙"]}}),
        )]
    };
    let row = diff(&side(5000), &side(8000), now()).changes.remove(0);
    let request = json!({"level": "贵宾", "amount": 7000, "payee": "丙"});
    let suggestion = nearest(&side(5000)[0], request.as_object().unwrap(), clock()).remove(0);
    let strong = |phrase: &Phrase| phrase.pieces().into_iter().filter(|piece| piece.strong).map(|piece| piece.text);
    Language::Chinese.scope(|| {
        assert_lines(
            [row.when.text(), suggestion.phrase.to_string()],
            &[
                "等级 为 贵宾，且金额 大于 5,000 且不超过 8,000，且收款方 不属于名单“黑名单”",
                "改为以下值，请求将通过：金额 不超过 5,000",
            ],
        );
        assert_lines(strong(&row.phrase), &["为 贵宾", "大于 5,000", "不超过 8,000", "不属于名单“黑名单”"]);
    });
}

#[test]
fn a_built_in_advisory_is_translated_until_it_is_edited() {
    let policy = plain(&["age less_than 16 -> APPROVE"]);
    let mut pack = Language::Chinese.scope(Advisories::built_in);
    assert_eq!(pack.entries[0].title, "This rule singles out minors.");
    pack.entries[0].step = "Ask Legal.".into();
    Language::Chinese.scope(|| {
        let mut findings = check(std::slice::from_ref(&policy), &pack, now()).findings;
        findings.retain(|finding| finding.advisory.is_some());
        assert_eq!(
            findings[0].sentences().text(),
            "这条规则单独针对未成年人。针对 18 岁以下的年龄条件，可能受未成年人保护法规的约束。Ask Legal."
        );
        let Policy { rules, .. } = &edited(&policy, &findings[0].fixes[0]).source;
        assert_eq!(rules[0].then.message.as_deref(), Some("此操作需要父母或监护人确认。"));
    });
}
