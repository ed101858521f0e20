//! From a table of cell texts to its policy and its preview.

use messages::{Message, count, msg};
use model::grid::{self, CellError};
use model::request::ACTION_NAME;
use model::{Condition, Document, Field, FieldType, Key, Part, Policy, Test, limits, typed};

use super::rules::{ReadRules, Rules};
use super::table::{Column, Table, TypedColumn, check_shape};
use super::{ImportOptions, Preview, PreviewColumn, Role, fields, ids, notes, strictness};
use crate::error::{SHOWN_PROBLEMS, at};
use crate::sheet::no_such_heading;
use crate::{Doubts, Error, settings};

pub fn preview(mut table: Table, file_name: &str, options: &ImportOptions) -> Result<Preview, Error> {
    check_shape(table.columns.len(), table.rules.len() + table.doubtful_rows.len())?;
    table.notation.zone.clone_from(&options.file.notation.zone);
    let mut doubts = Doubts { problems: correct_columns(&mut table, options)?, ..Doubts::default() };
    let mut policy = start(&mut table, file_name, options)?;
    fields::declare(&mut table, &mut policy, options)?;
    let about_columns = table.columns.iter().filter_map(|column| column.question.as_ref());
    table.questions.iter().chain(about_columns).for_each(|question| doubts.add(question.clone()));

    let ReadRules { rules, rows, otherwise, outcomes, mut doubts } =
        Rules::new(&table, &policy.fields, options, doubts).read();
    let mut notes = Vec::new();
    policy.rules = ids::identify(rules, &table, options.onto.as_ref(), &mut notes);
    policy.otherwise = otherwise.unwrap_or(policy.otherwise);
    doubts.problems.extend(settings::complete(&mut policy, table.settings.as_ref(), options.onto.as_ref()).err());
    let scope = strictness::apply(&table, &mut policy, options, &mut notes)?;
    let has_scope = policy.scope != Condition::ALWAYS;
    if let Err(cause) = limit_to_actions(&mut policy, has_scope, options) {
        doubts.problems.push(at(msg!("place-actions"), cause.message()));
    }
    notes.extend(notes::on(&table, &policy, options));
    if scope != Condition::ALWAYS {
        policy.scope = grid::all([std::mem::take(&mut policy.scope), scope]);
    }
    fields::finish(&table, &mut policy, options);
    if doubts.is_empty() {
        let added = policy.rules.len().saturating_sub(table.rules.len());
        doubts.problems =
            problems(&policy, |index| Some(table.row_place(table.rules[index.checked_sub(added)?].number)));
    }
    let column = |Column { heading, title, role, typed, test, question, .. }| {
        let field = Option::map(typed, |typed: TypedColumn| typed.field);
        PreviewColumn { heading, title, role, field, test, question }
    };
    Ok(Preview {
        name: policy.name().into(),
        has_scope,
        exported_version: table.settings.as_ref().and_then(|settings| settings.version),
        exported_from: table.settings.map(|settings| settings.policy.key),
        policy: doubts.is_empty().then_some(policy),
        sheets: table.sheets,
        sheet: table.sheet,
        header_row: table.header_row,
        columns: table.columns.into_iter().map(column).collect(),
        rule_count: table.rules.len(),
        notes: [table.notes, notes].concat(),
        rows,
        model: None,
        outcomes,
        doubts,
    })
}

/// Gives the problems that another choice of roles would solve.
fn correct_columns(table: &mut Table, options: &ImportOptions) -> Result<Vec<Message>, Error> {
    let corrected = options.roles.keys().chain(options.types.keys()).chain(options.paths.keys());
    let mut corrected = corrected.chain(options.tests.keys()).chain(options.labels.keys()).filter(|_| !options.lenient);
    if let Some(heading) = corrected.find(|heading| table.columns.iter().all(|it| it.heading != **heading)) {
        return Err(no_such_heading(heading).into());
    }
    for column in &mut table.columns {
        column.role = options.roles.get(&column.heading).copied().unwrap_or(column.role);
        column.test = options.tests.get(&column.heading).copied().filter(|_| column.role == Role::Input);
    }
    let clashes = table.columns.iter().enumerate().filter_map(|(index, column)| {
        let same_output = |other: &Column| column.role == Role::Output && other.name == column.name;
        let clashes = |other: &&Column| other.role == column.role && (column.role.is_single() || same_output(other));
        let first = &table.columns[..index].iter().find(clashes)?.name;
        let second = &column.name;
        Some(match column.role {
            Role::Output => msg!("import-same-output", first = first, second = second),
            role => msg!("import-same-role", role = role.label(), first = first, second = second),
        })
    });
    let tests_nothing = table.columns.iter().all(|column| !matches!(column.role, Role::Input | Role::Conditions));
    let has_several = table.rules.len() > 1 || table.is_hand_made() && table.with_role(Role::Output).next().is_some();
    let is_asked = !table.questions.is_empty() || table.columns.iter().any(|column| column.question.is_some());
    let reversed =
        (tests_nothing && has_several && table.settings.is_none() && !is_asked).then(|| msg!("import-no-conditions"));
    Ok(clashes.chain(reversed).collect())
}

/// The policy before the table's columns and rows are added.
fn start(table: &mut Table, file_name: &str, options: &ImportOptions) -> Result<Policy, Error> {
    let name = table.name.take().unwrap_or_else(|| file_name.into());
    let mut policy = match (table.settings.clone().map(|settings| settings.policy), options.onto.clone()) {
        (Some(settings), Some(Policy { key, guarantees, tests, scope, .. })) => {
            Policy { key, guarantees, tests, scope: grid::respelled(&settings.scope, &scope), ..settings }
        }
        (Some(policy), None) | (None, Some(policy)) => policy,
        (None, None) => Policy { description: table.description.take(), ..new_policy(name)? },
    };
    policy.key = options.key.clone().unwrap_or(policy.key);
    Ok(policy)
}

pub fn new_policy(name: String) -> Result<Policy, Message> {
    let key = Key::from_name(&name).map_or_else(|| "imported".parse(), Ok)?;
    Ok(Policy { name: Some(name), ..Policy::new(key) })
}

/// What makes `policy` invalid. `place_of` gives the place in the file of the rule at an index.
pub fn problems(policy: &Policy, place_of: impl Fn(usize) -> Option<Message>) -> Vec<Message> {
    let size = serde_json::to_vec(&Document::Policy(policy.clone())).map_or(0, |text| text.len());
    if size > limits::DOCUMENT_BYTES {
        return vec![msg!("import-too-large", most = count(limits::DOCUMENT_BYTES >> 20))];
    }
    // Blanks come from the draft that the file is imported into, and are no fault of the file.
    let problems = policy.compile_draft().1.into_iter().filter(|problem| !problem.unfinished).take(SHOWN_PROBLEMS);
    let said = problems.map(|problem| match &problem.part {
        Part::Rule(id) if let Some(place) = policy.rule_index(id).and_then(&place_of) => {
            at(place, problem.cause.clone())
        }
        _ => problem.message(),
    });
    said.collect()
}

/// Gives a policy without a scope the one that `options` names.
pub fn limit_to_actions(policy: &mut Policy, has_scope: bool, options: &ImportOptions) -> Result<(), CellError> {
    let actions = typed::values(&options.actions, FieldType::Text)?;
    if actions.is_empty() || options.onto.is_some() || has_scope {
        return Ok(());
    }
    if policy.field(ACTION_NAME).is_none() {
        let known = Field::find(&options.catalog, ACTION_NAME).cloned();
        policy.fields.push(known.unwrap_or_else(|| Field::new(ACTION_NAME, FieldType::Text)));
    }
    policy.scope = grid::all([Condition::Test(Test::among(ACTION_NAME, actions)), std::mem::take(&mut policy.scope)]);
    Ok(())
}
