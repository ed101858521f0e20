//! The rules behind calculated fields: one for each field, table and kind of item that a policy's rules rest on.

use model::sentence::exported;
use model::{FieldId, FieldType, Origin, Reading};

use super::body::Body;
use super::labels::labels;
use super::symbols::{Subject, Symbols};
use super::syntax;
use super::table::Tables;

/// Writes the rules that `symbols` has referred to, and those that they refer to in turn.
pub fn write_all(symbols: &mut Symbols) {
    let mut tables = Tables::new(symbols.vocabulary);
    symbols.write_waiting(|subject, name, symbols| match subject {
        Subject::Value(id) => value(name, id, &mut tables, symbols),
        Subject::Table(table, only) => tables.rule(name, table, only, symbols),
        Subject::ItemReader(items) => item_reader(name, items, symbols),
    });
}

fn value(name: &str, id: FieldId, tables: &mut Tables, symbols: &mut Symbols) -> String {
    let vocabulary = symbols.vocabulary;
    let field = &vocabulary[id];
    let definition = match (vocabulary.origin(id), &field.source.formula) {
        (Origin::Formula(formula), Some(term)) => {
            format!(" = {}", exported::term(term, &labels(vocabulary, formula.fields())))
        }
        _ => String::new(),
    };
    let function = match field.kind() {
        FieldType::Number => "as_number",
        FieldType::Integer => "as_integer",
        FieldType::Choice => "as_choice",
        _ => "as_value",
    };
    // It stands in for a term's value, so a text keeps its case and a date-time is a number.
    let if_missing = match &field.when_missing {
        Reading::One(scalar) if scalar.as_text().is_none() => Some(syntax::scalar(scalar)),
        _ => field.source.if_missing.as_ref().map(syntax::json),
    };
    let options = symbols.options(field, if_missing);
    let rule = Body::new(symbols).define(name, "value", |body| {
        let term = match vocabulary.origin(id) {
            Origin::Formula(formula) => body.term(formula),
            Origin::Table(table) => tables.term(*table, id, body),
            _ => "{\"unknown\": set()}".into(),
        };
        body.call(function, [syntax::string(field.path()), options, term])
    });
    syntax::comment(&format!("{}{definition}", field.source.label())) + &rule
}

/// A function from one item to the readings of its fields. They are read as if that item stood in the array's place.
fn item_reader(name: &str, items: FieldId, symbols: &mut Symbols) -> String {
    let vocabulary = symbols.vocabulary;
    let readings =
        vocabulary.item_fields(items).filter_map(|id| Some((symbols.holder(id)?.1, symbols.read(&vocabulary[id]))));
    let readings = syntax::object(Vec::from_iter(readings));
    let request =
        vocabulary[items].path().rsplit('.').fold("entry".into(), |inner, key| syntax::object([(key, inner)]));
    let about = syntax::comment(&format!("One item of {}", vocabulary[items].source.label()));
    let gap = if readings.contains('\n') { "\n\t" } else { " " };
    let statement = format!("# regal ignore:with-outside-test-context\nitem := {readings}{gap}with input as {request}");
    about + &syntax::rule(&format!("{name}(entry) := item"), &[statement])
}
