//! Calculated values and items, in workbooks and in batches.

use std::sync::Arc;

use canvas_tables::batch::{Batch, BatchOptions, Run, Sets};
use canvas_tables::export::{Format, export};
use canvas_tables::import::ImportOptions;
use jiff::Timestamp;
use model::{Clock, CompiledPolicy, Policy, Term};
use rust_xlsxwriter::Workbook;
use serde_json::{Value, json};
use testing::{Calculations, test};

use crate::{import, import_with, refusal};

fn orders() -> Arc<CompiledPolicy> {
    let line = json!([{"path": "price", "label": "Price", "type": "number"}, {"path": "kind", "label": "Kind", "type": "text"}]);
    let total = json!({"over": "lines", "take": "sum", "of": {"field": "lines.price"}});
    let rows = json!([
        {"id": "large", "when": test("total", "more_than", 100), "set": {"score": 40, "why": "Large"}},
        {"id": "new", "name": "Newcomer", "when": test("new", "is", true), "set": {"score": {"divide": [{"field": "total"}, 10]}}},
    ]);
    let then = json!({"outcome": "REJECT", "formulas": {"why": {"field": "why"}}, "message": "{sum}", "message_values": {"sum": {"field": "total"}}});
    testing::policy(json!({
        "fields": [
            {"path": "new", "label": "New", "type": "boolean"},
            {"path": "lines", "label": "Lines", "type": "items", "fields": line},
            {"path": "total", "label": "Total", "type": "number", "formula": total, "show": {"money": "USD"}},
            {"path": "score", "label": "Score", "type": "number", "table": "risk"},
            {"path": "why", "label": "Why", "type": "list", "table": "risk", "order": {"by": "score"}, "at_most": 2},
        ],
        "tables": [{"id": "risk", "name": "Risk", "match": "all", "rules": rows, "otherwise": {"score": 1}}],
        "rules": [{"id": "risky", "when": test("score", "at_least", 50), "then": then}],
        "otherwise": {"outcome": "APPROVE", "formulas": {"score": {"field": "score"}}},
        "accepted_warnings": [{"code": "redundant-rule", "subject": "risky", "reason": "It is meant"}],
    }))
}

/// The workbook of [`orders`], after `edit` has seen each cell with the name of its sheet. `None` drops the sheet.
fn edited(edit: impl Fn(&str, &str) -> Option<String>) -> Vec<u8> {
    use calamine::Reader as _;
    let exported = export(&orders().source, Format::Xlsx, None).unwrap();
    let mut book = Workbook::new();
    for (name, range) in calamine::Xlsx::new(std::io::Cursor::new(exported)).unwrap().worksheets() {
        let cells = range.used_cells().map(|(row, column, cell)| Some((row, column, edit(&name, &cell.to_string())?)));
        let Some(cells) = cells.collect::<Option<Vec<_>>>() else { continue };
        let sheet = book.add_worksheet().set_name(&name).unwrap();
        cells.into_iter().for_each(|(row, column, text)| _ = sheet.write(row as u32, column as u16, text).unwrap());
    }
    book.save_to_buffer().unwrap()
}

fn replaced(sheet: &str, old: &str, new: &str) -> Vec<u8> {
    edited(|name, cell| Some(if name == sheet && cell.contains(old) { new } else { cell }.into()))
}

fn onto_orders(file: impl AsRef<[u8]>) -> Policy {
    import_with(file, &ImportOptions { onto: Some(orders().source.clone()), ..ImportOptions::default() }).unwrap()
}

#[test]
fn a_workbook_comes_back_as_it_was_and_one_changed_cell_changes_one_line() {
    let mut expected = orders().source.clone();
    assert_eq!(onto_orders(export(&expected, Format::Xlsx, None).unwrap()), expected);
    assert_eq!(onto_orders(replaced("Table 1", "Gives: score", "GIVES: SCORE")), expected);
    Arc::make_mut(&mut expected.tables[0].rules[0]).set.insert("score".into(), Term::constant(45));
    assert_eq!(onto_orders(replaced("Table 1", "40", "45")), expected);
}

#[test]
fn random_calculations_come_back_deciding_the_same() {
    for seed in 0..40 {
        let mut random = Calculations::full(seed);
        let old = random.policy("p");
        let new = import_with(export(&old.source, Format::Xlsx, None).unwrap(), &ImportOptions::default());
        let new = new.unwrap_or_else(|error| panic!("seed {seed}: {error}")).compile().unwrap();
        for request in std::iter::repeat_with(|| random.request()).take(40) {
            let clock = Clock::RequestOr(Timestamp::UNIX_EPOCH);
            let values = |policy: &CompiledPolicy| policy.vocabulary.read(&request, clock).snapshot().0;
            assert!(values(&new).starts_with(&values(&old)), "seed {seed}");
            assert_eq!(new.decide(&request, clock), old.decide(&request, clock), "seed {seed}");
        }
    }
}

#[test]
fn a_damaged_workbook_is_refused_with_the_place_and_the_cause() {
    let without = |sheet: &'static str| edited(move |name, cell| (name != sheet).then(|| cell.into()));
    for (file, said) in [
        (without("Calculated values"), &["“total” is marked as calculated"][..]),
        (without("Table 1"), &["names the sheet “Table 1”"]),
        (without("Tables"), &["no table \"risk\""]),
        (replaced("Calculated values", "Price", "[Cost] + 1"), &["Calculated values", "ow 2", "Cost"]),
        (replaced("Table 1", "40", "many"), &["Table 1", "F2", "many"]),
        (replaced("Table 1", "Gives: score", "Gives: points"), &["Table 1", "F1", "“points”"]),
        (replaced("Table 1", "Otherwise", "Total"), &["Table 1", "A4", "no condition"]),
        (replaced("Calculated values", "2", "a few"), &["G4", "“a few” is not a whole number"]),
        (replaced("Rules", "risky", "renamed"), &["Calculated outputs", "No rule has the id “risky”"]),
        (replaced("Fields", "money", "dollars"), &["Fields", "“dollars” is not a way to show"]),
    ] {
        let found = refusal(file);
        assert!(said.iter().all(|part| found.contains(part)), "{found}");
    }
}

#[test]
fn csv_holds_items_but_no_calculation() {
    let mut policy = orders().source.clone();
    assert!(export(&policy, Format::Csv, None).unwrap_err().to_string().contains("Excel workbook"));
    policy.fields.truncate(2);
    let plain =
        Policy { fields: policy.fields, accepted_warnings: policy.accepted_warnings, ..Policy::new(policy.key) };
    assert_eq!(import(export(&plain, Format::Csv, None).unwrap()), plain);
}

#[test]
fn a_plain_table_keeps_the_calculations_of_the_policy_that_it_changes() {
    let (old, new) = (orders().source.clone(), onto_orders("Score,Outcome\n>= 60,Reject"));
    assert_eq!((&new.fields, &new.tables, &new.accepted_warnings), (&old.fields, &old.tables, &old.accepted_warnings));
    assert_eq!(new.rules[0].then.formulas, old.rules[0].then.formulas);
}

fn batch(file: &str, options: &BatchOptions) -> Batch {
    Batch::open(file.as_bytes(), &orders().source.fields, options).and_then(Batch::ready).unwrap()
}

#[test]
fn a_batch_reads_items_field_by_field_or_whole_and_needs_no_column_for_a_calculated_value() {
    let lines = |batch: Batch| batch.requests().map(|request| request["lines"].clone()).collect::<Value>();
    let by_field = batch(
        "New,Price,Kind,Score\nno,19.99; 5,book; ,7\nno,\"1\n2\",;toy,\nno,,,\nno,1; 2; 3,a; b,",
        &BatchOptions::default(),
    );
    assert!(by_field.preview.notes.is_empty() && by_field.preview.columns[3].fields.is_empty());
    let found = lines(by_field);
    assert_eq!(found[0], json!([{"price": 19.99, "kind": "book"}, {"price": 5}]));
    assert_eq!((&found[1], &found[2]), (&json!([{"price": 1}, {"price": 2, "kind": "toy"}]), &json!([])));
    assert!(!found[3].is_array());

    let constant = BatchOptions { constants: [("lines.kind".into(), "book".into())].into(), ..BatchOptions::default() };
    let with_constant = batch("New,Price\nno,1; x", &constant);
    assert_eq!(with_constant.preview.columns[1].unreadable["lines.price"], 1);
    assert_eq!(
        lines(with_constant),
        json!([[{"price": 1, "kind": "book"}, {"price": {"unreadable": "x"}, "kind": "book"}]])
    );
    assert_eq!(
        lines(batch("New,Lines\nno,\"[{\"\"price\"\": 2}]\"", &BatchOptions::default())),
        json!([[{"price": 2}]])
    );
}

#[test]
fn a_run_gives_each_value_and_the_lines_that_gave_it() {
    let sets = Sets { draft: orders(), live: Vec::new() };
    let batch = batch("New,Price\nyes,100; 50.5\n,1", &BatchOptions::default());
    let mut run = Run::new(batch, sets, Clock::Fixed(Timestamp::UNIX_EPOCH)).unwrap();
    let shown = Vec::from_iter(run.advance(2).calculated[0].values.iter().map(|value| value.shown.text()));
    assert_eq!(shown, ["USD 150.50", "55.05", "Large"]);
    let file = String::from_utf8(run.file(Format::Csv).unwrap()).unwrap();
    for part in [
        r#""Total","Score","Lines of Score","Why""#,
        r#"150.5,55.05,"Large (+40); Newcomer (+15.05)","Large","Reject""#,
        r#"1,"New is missing.","","New is missing.","Reject""#,
    ] {
        assert!(file.contains(part), "{file}");
    }
}
