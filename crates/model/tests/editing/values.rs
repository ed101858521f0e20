//! Edits to formulas, scorecards, lookup tables and blocks of items.

use std::sync::Arc;

use canvas_model::grid::{Notation, Style};
use canvas_model::merge::{Choices, merge};
use canvas_model::{
    Column, Condition, Document, Edit, EditSession, Field, FieldType, NewValue, Op, Part, Policy, Side, Spot, Term,
    ValueCard, formula, sentence,
};
use serde_json::{Value, json};

use crate::ids;

fn read(mut body: Value) -> Policy {
    (body["format"], body["kind"], body["key"]) = (1.into(), "policy".into(), "p".into());
    Document::try_from(body).unwrap().as_policy().unwrap().clone()
}

/// A ratio, a scorecard on it and a rule on the score.
fn scored() -> Policy {
    read(json!({
        "fields": [
            {"path": "debt", "type": "number"},
            {"path": "country", "type": "text"},
            {"path": "basket", "type": "items", "fields": [{"path": "price", "type": "number"}]},
            {"path": "ratio", "type": "number", "formula": {"divide": [{"field": "debt"}, 100]}},
            {"path": "score", "type": "number", "table": "risk"},
            {"path": "reasons", "type": "list", "table": "risk", "order": {"by": "score"}}],
        "lists": {"far": ["XA"]},
        "tables": [{"id": "risk", "match": "all", "rules": [
            {"id": "row-1", "when": {"field": "ratio", "op": "more_than", "value": 1}, "set": {"score": 40, "reasons": "Debt"}},
            {"id": "row-2", "when": {"field": "country", "op": "one_of", "list": "far"}, "set": {"score": {"field": "ratio"}}}]}],
        "rules": [{"id": "r1", "when": {"field": "score", "op": "at_least", "value": 50},
                   "then": {"outcome": "REJECT", "formulas": {"why": {"field": "reasons"}}}}]
    }))
}

fn edited(policy: &Policy, edit: Edit) -> Policy {
    let session = EditSession::new(Arc::new(Document::Policy(policy.clone())), None);
    session.edited(edit, std::iter::empty()).as_policy().unwrap().clone()
}

#[track_caller]
fn assert_valid(policy: &Policy) {
    assert_eq!(policy.compile_draft().1, []);
}

fn typed(policy: &Policy, path: &str, text: &str) -> Policy {
    let parsed = formula::read(text, &policy.fields).unwrap();
    let fields = Edit::UseFields(parsed.needed(&policy.fields));
    edited(policy, Edit::Many(vec![fields, Edit::SetFormula { path: path.into(), term: parsed.term }]))
}

fn lines(policy: &Policy) -> Vec<String> {
    policy.tables[0].rules.iter().map(|row| sentence::condition(&row.when, &policy.fields).text()).collect()
}

/// Writes rows of cells, separated by `|`, from the first row and the column `first`.
fn write(policy: &Policy, first: usize, block: &[&str]) -> Result<Policy, String> {
    let rows = policy.rows(Some("risk")).unwrap();
    let block = Vec::from_iter(block.iter().map(|row| row.split('|').map(String::from).collect()));
    let edit = rows.write_block(&ids(&["row-1", "row-2"]), &rows.columns(&[], &[])[first..], &block, &Notation::TYPED);
    Ok(edited(policy, edit.map_err(|error| error.to_string())?))
}

#[test]
fn a_new_name_follows_into_formulas_tables_and_outputs() {
    let mut policy = scored();
    for (from, to) in [("ratio", "share"), ("score", "points"), ("reasons", "causes"), ("debt", "owed")] {
        policy.apply(Edit::RenameField { from: from.into(), to: to.into() });
    }
    policy.apply(Edit::RenameList { from: "far".into(), to: "abroad".into() });
    assert_valid(&policy);
    let paths = Vec::from_iter(policy.fields.iter().map(|field| field.path.as_str()));
    assert_eq!(paths, ["debt", "country", "basket", "share", "points", "causes"]);
}

#[test]
fn what_a_value_rests_on_is_not_removed() {
    let policy = scored();
    let fields = ["debt", "country", "ratio", "score"].map(|path| Edit::RemoveField(path.into()));
    for removal in fields.into_iter().chain([Edit::RemoveList("far".into()), Edit::RemoveTable("risk".into())]) {
        assert_eq!(edited(&policy, removal), policy);
    }
    assert_eq!(policy.readers(&ValueCard::Formula("ratio".into())), [Part::Table("risk".into())]);

    let unread = edited(&policy, Edit::RemoveRules { ids: ids(&["r1"]) });
    let without_reasons = edited(&unread, Edit::RemoveField("reasons".into()));
    assert_eq!(without_reasons.tables[0].rules[0].set.len(), 1);
    let without_table = edited(&unread, Edit::RemoveTable("risk".into()));
    assert_eq!(without_table.values(), [ValueCard::Formula("ratio".into())]);
    assert_valid(&without_table);
}

#[test]
fn a_formula_gives_its_field_a_type_and_keeps_only_the_inline_fields_that_it_uses() {
    let (add, _) = scored().add_value(NewValue::Formula(Term::Blank), "Is high", &[]);
    let high = typed(&edited(&scored(), add), "is_high", "debt * 2 > 5");
    assert_valid(&high);
    assert_eq!(high.field("is_high").unwrap().kind, FieldType::Boolean);
    let inline = |policy: &Policy| policy.fields.iter().filter(|field| field.is_inline()).count();
    assert_eq!([&high, &typed(&high, "is_high", "debt * 3 > 5"), &typed(&high, "is_high", "1")].map(inline), [1, 1, 0]);
}

#[test]
fn a_copied_rule_brings_its_values_and_gets_its_own_block() {
    let (test, block) = Field::any_item("basket", Condition::test("basket.price", Op::AtLeast, 9), &[]);
    let at = Spot { part: Part::Rule("r1".into()), path: Vec::new() };
    let add = Edit::AddCondition { at, side: Side::After, condition: Condition::Test(test) };
    let source = edited(&scored(), Edit::Many(vec![Edit::UseFields(vec![block.clone()]), add]));
    let copy = || source.copy_rules(&ids(&["r1"]), None);

    let other = edited(&read(json!({"tables": [{"id": "risk", "match": "first"}]})), copy());
    assert_eq!(other.field("score").unwrap().table.as_deref(), Some("risk_2"));
    assert_valid(&edited(&other, Edit::RemoveTable("risk".into())));

    let at = Spot { part: Part::Field(block.path), path: Vec::new() };
    let condition = Condition::test("basket.price", Op::AtLeast, 7);
    let twice = edited(&edited(&source, copy()), Edit::SetCondition { at, condition });
    let said = crate::said(&twice);
    assert!(said[0].contains("at least 7") && said[1].contains("at least 9"), "{said:?}");
}

#[test]
fn cells_of_a_table_hold_constants_and_formulas() {
    let policy = write(&scored(), 1, &["|> 2|1,250.5|'=1'", "XB||=debt*2|", "XC||-5|Other"]).unwrap();
    assert_valid(&policy);
    let rows = policy.rows(Some("risk")).unwrap();
    let texts =
        |index| Column::texts(&rows.columns(&[], &[]), &rows.get(index).unwrap(), Style::Screen).0[1..].join("|");
    assert_eq!([0, 1, 2].map(texts), ["|> 2|1,250.5|\"=1\"", "XB||=[debt] × 2|", "XC||-5|Other"]);
    assert!(write(&scored(), 3, &["1", "many"]).unwrap_err().starts_with("Row 2, score:"));
}

#[test]
fn bands_share_their_limits() {
    let mut policy = scored();
    policy.apply(policy.tables[0].add_bands(&policy.fields[0]).0);
    let bands = |policy: &Policy| policy.tables[0].bands().pop().unwrap();
    policy.apply(bands(&policy).set_limit(0, Some(10.into())).unwrap());
    policy.apply(bands(&policy).split(1, &policy.tables[0]).0);
    assert!(bands(&policy).set_limit(1, Some(10.into())).is_err());
    policy.apply(bands(&policy).set_limit(1, Some(20.into())).unwrap());
    assert_eq!(
        lines(&policy)[2..],
        ["debt is less than 10", "debt is at least 10 and debt is less than 20", "debt is at least 20"]
    );
    policy.apply(bands(&policy).set_includes_upper(true));
    policy.apply(bands(&policy).remove(1));
    assert_eq!(lines(&policy)[2..], ["debt is at most 20", "debt is more than 20"]);
}

#[test]
fn a_file_fills_a_lookup_table() {
    let mut policy = read(json!({}));
    policy.apply(policy.add_value(NewValue::LookupTable, "Rate", &[]).0);
    let file = |outcome, second: Value| {
        let rule = |country, rate| json!({"id": country, "when": {"field": "country", "op": "is", "value": country}, "then": {"outcome": outcome, "outputs": {"zone": rate}}});
        read(
            json!({"fields": [{"path": "country", "type": "text"}], "rules": [rule("XA", json!("A")), rule("XB", second)]}),
        )
    };
    assert!(policy.import_rows("rate", &file("APPROVE", json!("B")), &[]).is_err());
    assert!(policy.import_rows("rate", &file("PROMPT_USER", json!(2)), &[]).is_err());
    policy.apply(policy.import_rows("rate", &file("PROMPT_USER", json!("B")), &[]).unwrap());
    assert_valid(&policy);
    assert_eq!(policy.tables[0].rules[1].set["rate"], Term::constant("B"));
}

#[test]
fn two_authors_edit_one_scorecard() {
    let merged = |mine: Policy, theirs: Policy| {
        let [base, mine, theirs] = [scored(), mine, theirs].map(Document::Policy);
        let merged = merge(Some(&base), &mine, &theirs, &Choices::default()).unwrap();
        let asked = merged.conflicts.iter().map(|it| format!("{} | {} | {}", it.part, it.mine, it.theirs));
        (merged.document.as_policy().unwrap().clone(), Vec::from_iter(asked))
    };
    let weighted = |points| write(&scored(), 3, &[points]).unwrap();
    assert_eq!(merged(weighted("45"), weighted("50")).1, ["Table “risk”: Row 1: score | 45 | 50"]);

    let rename = || Edit::RenameField { from: "score".into(), to: "points".into() };
    assert_eq!(merged(edited(&scored(), rename()), weighted("50")), (edited(&weighted("50"), rename()), vec![]));

    let added = |number| edited(&scored(), scored().add_value(NewValue::Formula(Term::constant(number)), "Fee", &[]).0);
    let (both, asked) = merged(added(1), added(2));
    assert_eq!((both.values().len(), asked), (4, vec![]));
}
