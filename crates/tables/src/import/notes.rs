//! What the author should know about how a table was read.

use messages::{Message, msg};
use model::grid;
use model::grid::spelling::{self, Heading, Word};
use model::{Condition, FieldType, Policy, sentence};

use super::table::{Column, Table};
use super::{ImportOptions, Role};
use crate::layout::is_headed;
use crate::sheet::Lookalikes;

pub fn on(table: &Table, policy: &Policy, options: &ImportOptions) -> Vec<Message> {
    let lacks = |role| table.with_role(role).next().is_none();
    let otherwise = match policy.otherwise.as_ref().map(|then| then.outcome) {
        None => msg!("note-otherwise-abstains"),
        Some(None) => msg!("note-otherwise-undecided"),
        Some(Some(outcome)) => msg!("note-otherwise", outcome = outcome.participle()),
    };
    let general = [
        (lacks(Role::Outcome), msg!("note-no-outcome")),
        (table.otherwise.is_none(), otherwise),
        (table.language.is_some(), msg!("note-missing-values")),
        (
            table.settings.is_none() && options.onto.is_none() && policy.scope == Condition::ALWAYS,
            msg!("note-no-scope"),
        ),
    ];
    let general =
        general.into_iter().filter_map(|(applies, note)| (applies && options.results.is_none()).then_some(note));
    // An exported file has nothing in it that was not meant.
    let columns = table.columns.iter().filter(|_| table.is_hand_made());
    let doubts = columns.filter_map(|column| on_column(table, column, options));
    let outputs = table.with_role(Role::Output).filter(|_| table.is_hand_made());
    let lookalikes = outputs.filter_map(|column| Lookalikes::note(&table.rules, column.index, None));
    doubts.chain(lookalikes).chain(general).collect()
}

fn on_column(table: &Table, column: &Column, options: &ImportOptions) -> Option<Message> {
    let heading = &column.title;
    let is_chosen = options.roles.contains_key(&column.heading);
    let is_any = |meanings: &[Heading]| meanings.iter().any(|meaning| is_headed(&column.name, *meaning));
    let is_answer = |text: &str| text.len() > 1 && spelling::meanings(text).any(|word| matches!(word, Word::Answer(_)));
    let mut texts = table.rules.iter().filter_map(|line| line.cell(column.index)).map(|cell| cell.text.as_str());
    let is_text = column.typed.as_ref().is_some_and(|typed| typed.field.kind == FieldType::Text);
    let is_label = is_any(&[Heading::Id, Heading::Name, Heading::Note, Heading::Label]);
    Some(match column.role {
        Role::Input
            if let Some(typed) = column.typed.as_ref().filter(|it| it.field.kind.family() == FieldType::Number)
                && grid::is_in_other_terms(&column.name, &typed.field) =>
        {
            let field = sentence::field_label(&typed.field);
            msg!("note-other-terms", heading = heading, field = field)
        }
        Role::Input
            if is_text
                && !options.types.contains_key(&column.heading)
                && texts.clone().count() > 0
                && texts.all(is_answer) =>
        {
            msg!("note-answers-as-text", heading = heading)
        }
        Role::Output | Role::Ignore if is_any(&[Heading::Priority]) => {
            msg!("note-priority", heading = heading)
        }
        _ if is_chosen || column.question.is_some() => return None,
        Role::Input if is_label => msg!("note-label-as-condition", heading = heading),
        Role::Output if is_label => msg!("note-label-as-output", heading = heading),
        Role::Id | Role::Name | Role::Description if Role::of_heading(&column.name).is_none() => {
            msg!("note-read-as", role = column.role.answer(), heading = heading)
        }
        _ => return None,
    })
}
