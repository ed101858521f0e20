//! What the author should know about how a table was read.

use model::grid::Notation;
use model::{Condition, FieldType, Op, Policy, sentence};

use super::table::{Column, Source, Table};
use super::{ImportOptions, Role, fields};

pub fn on(table: &Table, policy: &Policy, options: &ImportOptions) -> Vec<String> {
    let lacks = |role| table.with_role(role).next().is_none();
    let otherwise = policy
        .otherwise
        .as_ref()
        .map_or("left to other policies", |then| then.outcome.map_or("undecided", |outcome| outcome.participle()));
    let general = [
        (
            lacks(Role::Outcome),
            "The table has no outcome column, so a rule asks a person unless its output is mapped to an outcome."
                .into(),
        ),
        (table.otherwise.is_none(), format!("A request that no rule takes is {otherwise}.")),
        (
            table.source != Source::Spreadsheet,
            "A request is rejected when a value that a rule needs is missing or of another type.".into(),
        ),
        (
            table.settings.is_none() && options.onto.is_none() && policy.scope == Condition::ALWAYS,
            "The policy applies to every request until it is given a scope.".into(),
        ),
    ];
    let general = general.into_iter().filter_map(|(applies, note)| applies.then_some(note));
    // An exported file has nothing in it that was not meant.
    let columns = table.columns.iter().filter(|_| table.settings.is_none());
    let doubts = columns.filter_map(|column| misplaced(column, options).or_else(|| doubtful_text(column, policy)));
    doubts.chain(general).collect()
}

fn misplaced(column: &Column, options: &ImportOptions) -> Option<String> {
    let role = match column.heading.to_lowercase().as_str() {
        "id" | "no" | "no." => Role::Id,
        "rule" | "name" => Role::Name,
        "message" => Role::Message,
        "description" | "comment" | "comments" | "note" | "notes" => Role::Description,
        _ => return None,
    };
    let read_as = match column.role {
        _ if options.roles.contains_key(&column.heading) => return None,
        Role::Input => "a condition",
        Role::Output => "an output",
        _ => return None,
    };
    Some(format!(
        "The column “{}” is read as {read_as}. It would be the {} if headed “{}”.",
        column.heading,
        role.name(),
        role.label()
    ))
}

/// A text that its author may have meant as a number, a range, a negation or a wildcard.
fn doubtful_text(column: &Column, policy: &Policy) -> Option<String> {
    let field = column.field.as_ref().filter(|field| field.kind == FieldType::Text)?;
    let tests = || {
        let tests = policy.rules.iter().flat_map(|rule| rule.when.tests());
        tests.filter(|test| test.field == field.path && matches!(test.op, Op::Is | Op::OneOf))
    };
    let texts = || tests().flat_map(fields::constants).filter_map(|value| value.as_str());
    let is_number = |text: &str| Notation::TYPED.value(text, FieldType::Number).is_ok();
    let doubtful = |text: &&str| {
        let lower = text.to_lowercase();
        ["*", "any", "all", "n/a", "else", "default"].contains(&lower.as_str())
            || lower.starts_with("not ")
            || lower.contains(" or ")
            || lower.contains([';', '，', '、', '\n', '*'])
            || !is_number(text) && text.trim_start_matches(['$', '€', '£']).starts_with(|c: char| c.is_ascii_digit())
    };
    let word =
        texts().find(doubtful).or_else(|| texts().find(|text| !is_number(text)).filter(|_| texts().any(is_number)))?;
    let word = sentence::value(&word.into(), FieldType::Number);
    Some(format!("The column “{}” is read as text, and {word} matches only that very text.", column.heading))
}
