//! Whole DMN models, and the errors of a DMN engine.

use canvas_tables::import::ImportOptions;
use canvas_tables::{Correction, Error};
use model::Outcome;
use serde_json::{Value, json};

use crate::decision_tables::{dmn, input};
use crate::{import, import_with, refusal, result};

fn literal(text: &str) -> String {
    format!("<literalExpression><text><![CDATA[{text}]]></text></literalExpression>")
}

fn decision(name: &str, needs: &[&str], logic: &str) -> String {
    let need =
        |id: &&str| format!(r##"<informationRequirement><requiredDecision href="#{id}"/></informationRequirement>"##);
    format!(r#"<decision id="{name}" name="{name}">{}{logic}</decision>"#, String::from_iter(needs.iter().map(need)))
}

fn model(parts: &[String]) -> String {
    let component = |name, kind| format!(r#"<itemComponent name="{name}"><typeRef>{kind}</typeRef></itemComponent>"#);
    let data = |name, kind| format!(r#"<inputData name="{name}"><variable typeRef="{kind}"/></inputData>"#);
    let types = format!(
        r#"<itemDefinition name="tLoan">{}{}</itemDefinition>
        <itemDefinition name="tLines" isCollection="true">{}</itemDefinition>
        <itemDefinition name="tTier"><typeRef>string</typeRef><allowedValues><text>"a","b"</text></allowedValues></itemDefinition>"#,
        component("Amount", "number"),
        component("Start-date", "date"),
        component("price", "number"),
    );
    let inputs = [data("The loan", "tLoan"), data("Lines", "tLines"), data("Tier", "tTier")].concat();
    format!("<definitions name=\"Loans\">{types}{inputs}{}</definitions>", parts.concat())
}

fn request() -> Value {
    json!({"The loan": {"Amount": 250, "Start-date": "2020-02-29"}, "Lines": [{"price": 2}, {"price": 5}], "Tier": "a"})
}

#[test]
fn every_hit_policy_gives_what_an_engine_does() {
    let columns = input("n", "number") + "<output><outputValues><text>30,10,20</text></outputValues></output>";
    let rules: [(&[&str], &str); 3] = [(&["> 0"], "10"), (&["> 1"], "20"), (&["> 2"], "30")];
    let cases = [
        ("FIRST", json!(10)),
        ("PRIORITY", json!(30)),
        ("COLLECT", json!([10, 20, 30])),
        ("RULE ORDER", json!([10, 20, 30])),
        ("OUTPUT ORDER", json!([30, 10, 20])),
        (r#"COLLECT" aggregation="SUM"#, json!(60)),
        (r#"COLLECT" aggregation="COUNT"#, json!(3)),
        (r#"COLLECT" aggregation="MIN"#, json!(10)),
        (r#"COLLECT" aggregation="MAX"#, json!(30)),
    ];
    for (hit_policy, expected) in cases {
        let policy = import(dmn(hit_policy, &columns, &rules));
        assert_eq!(result(&policy, json!({"n": 3})), json!({"Risk class": expected}), "{hit_policy}");
    }
    let sum = import(dmn(r#"COLLECT" aggregation="SUM"#, &columns, &rules));
    assert_eq!(result(&sum, json!({"n": 0})), json!({"Risk class": null}));
}

#[test]
fn rows_that_may_not_apply_together_reject() {
    let columns = input("n", "number") + "<output/>";
    // With a calculated cell the table is read as a model.
    for last in ["2", "n - 4"] {
        let rules: [(&[&str], &str); 3] = [(&["< 3"], "1"), (&["[2..6]"], "1"), (&["> 5"], last)];
        let results = |hit_policy| {
            let policy = import(dmn(hit_policy, &columns, &rules));
            [1, 2, 6].map(|n| result(&policy, json!({"n": n})))
        };
        let one = json!({"Risk class": 1});
        assert_eq!(results("UNIQUE"), [one.clone(), json!("REJECT"), json!("REJECT")]);
        assert_eq!(results("ANY"), [one.clone(), one, json!("REJECT")]);
    }
    let calculated = import(dmn("UNIQUE", &columns, &[(&["< 3"], "n * 2"), (&[">= 3"], "n * 3")]));
    assert_eq!((calculated.rules.len(), calculated.fields.len()), (2, 1));
    let apart = dmn("UNIQUE", &columns, &[(&["< limit"], "1"), (&[">= limit"], "2")]);
    assert_eq!(import(apart).rules.len(), 2);
}

#[test]
fn a_value_that_is_not_allowed_rejects_though_the_row_does_not_test_it() {
    let columns = input("n", "number")
        + r#"<input><inputExpression><text>tier</text></inputExpression><inputValues><text>"a","b"</text></inputValues>
        </input><output><outputValues><text>"yes","no"</text></outputValues></output>"#;
    let file = dmn("FIRST", &columns, &[(&["< 5", "-"], r#""yes""#), (&["-", r#""a""#], r#""maybe""#)]);
    let options = ImportOptions { outcomes: [("yes".to_owned(), Outcome::Approve)].into(), ..ImportOptions::default() };
    let policy = import_with(file, &options).unwrap();
    assert_eq!(result(&policy, json!({"n": 1, "tier": "b"})), "APPROVE");
    assert_eq!(result(&policy, json!({"n": 1, "tier": "c"})), "unreadable_input");
    assert_eq!(result(&policy, json!({"n": 9, "tier": "a"})), "REJECT");

    let policy = import(model(&[decision("x", &[], &literal("1"))]));
    assert_eq!(result(&policy, json!({"Tier": "c"})), "unreadable_input");
}

#[test]
fn expressions_mean_what_they_do_in_feel() {
    let cases = [
        ("-2 ** 2 + The loan.Amount / 100 // a remark", json!(6.5)),
        ("[decimal(The loan.Amount / 100, 0), decimal(0.135, 2), modulo(-7, 2)]", json!([2, 0.14, 1])),
        (r#"if The loan.Amount between 1 and 250 and Tier in ("a", "b") then "in" else "out""#, json!("in")),
        (r#"upper case(Tier) + string(count(Lines))"#, json!("A2")),
        ("sum(Lines[price > 2].price)", json!(5)),
        ("every line in Lines satisfies line.price > 2", json!(false)),
        ("for n in [1, 2] return n * The loan.Amount", json!([250, 500])),
        ("{a: 2, b: a * 3}.b", json!(6)),
        (r#"years and months duration(The loan.Start-date, date("2024-03-01")).years"#, json!(4)),
        (r#"date("2020-03-02") - The loan.Start-date > duration("P1D")"#, json!(true)),
    ];
    for (expression, expected) in cases {
        let policy = import(model(&[decision("x", &[], &literal(expression))]));
        assert_eq!(result(&policy, request()), json!({"x": expected}), "{expression}");
    }
}

#[test]
fn linked_decisions_contexts_and_knowledge_models_give_each_decision() {
    let share = format!(
        r#"<businessKnowledgeModel id="Share" name="Share"><encapsulatedLogic><formalParameter name="whole"/>
        <formalParameter name="percent"/>{}</encapsulatedLogic></businessKnowledgeModel>"#,
        literal("whole * percent / 100")
    );
    let binding = |name, text| format!(r#"<binding><parameter name="{name}"/>{}</binding>"#, literal(text));
    let call = [literal("Share"), binding("percent", "2"), binding("whole", "The loan.Amount")].concat();
    let entry = |name, text| format!(r#"<contextEntry><variable name="{name}"/>{}</contextEntry>"#, literal(text));
    let context = [entry("Tax", "Share(Set-up fee, 10)"), entry("Total", "Set-up fee + Tax")].concat();
    let policy = import(model(&[
        decision("Offer", &["Set-up fee", "Share"], &format!("<context>{context}</context>")),
        decision("Set-up fee", &["Share"], &format!("<invocation>{call}</invocation>")),
        share,
    ]));
    assert_eq!(result(&policy, request()), json!({"Set-up fee": 5, "Offer": {"Tax": 0.5, "Total": 5.5}}));
}

#[test]
fn a_refused_model_names_the_place_and_offers_its_tables() {
    let rule = "<rule><inputEntry><text>&gt; 1</text></inputEntry><outputEntry><text>7</text></outputEntry></rule>";
    let table = format!("<decisionTable>{}<output/>{rule}</decisionTable>", input("Middle", "number"));
    let file = model(&[decision("Middle", &[], &literal("median(1, 2)")), decision("Band", &["Middle"], &table)]);
    let mut options = ImportOptions::default();
    let Err(Error::Unanswered(questions)) = import_with(&file, &options) else { panic!("it is asked about") };
    assert!(questions[0].text.text().contains("decision “Middle”: a policy has no function “median”"));
    assert_eq!(questions[0].answers[0].1, Correction::Sheet("Band".into()));
    options.correct(Correction::Sheet("Band".into()));
    assert_eq!(result(&import_with(&file, &options).unwrap(), json!({"Middle": 2})), json!({"Band": 7}));
}

#[test]
fn circles_and_endless_calls_are_refused() {
    let circle = model(&[decision("a", &["b"], &literal("b")), decision("b", &["a"], &literal("a"))]);
    assert!(refusal(circle).contains("circle"));
    let endless = model(&[decision("a", &[], &literal("{f: function(g) g(g), x: f(f)}.x"))]);
    assert!(refusal(endless).contains("nested deeper"));
}
