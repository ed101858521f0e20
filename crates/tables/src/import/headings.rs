//! What each column of a spreadsheet holds, by its heading and its cells.

use std::collections::HashSet;

use messages::{Message, msg};
use model::grid::spelling::{self, Heading, Word};
use model::grid::{self, quoting};
use model::{Condition, Field, FieldType, Op};

use super::table::{Column, Table, declared};
use super::{COLUMN_TESTS, ImportOptions, Role, kinds};
use crate::layout::{OUTCOME_HEADINGS, is_headed};
use crate::{Correction, Place, Question};

/// Finds the outcome column, and makes outputs of those right of it.
pub fn find_outcome(table: &mut Table, options: &ImportOptions) {
    let told = |column: &Column| options.roles.get(&column.heading).copied();
    let is_free = |column: &Column| column.role == Role::Input && told(column).is_none();
    let words = |column: &Column| -> Vec<_> {
        table.rules.iter().filter_map(|line| line.cell(column.index)).map(|cell| quoting::read(&cell.text)).collect()
    };
    let has_outcomes = |column: &Column| {
        let words = words(column);
        let known = words.iter().filter(|word| grid::outcome(word).is_some()).count();
        known > 0 && (is_headed(&column.name, Heading::Result) || 2 * known >= words.len())
    };
    let is_mapped = |column: &Column| {
        let mapped: Vec<_> = options.outcomes.keys().map(|word| word.to_lowercase()).collect();
        !mapped.is_empty() && words(column).iter().any(|word| mapped.contains(&word.to_lowercase()))
    };
    let those = |holds: &dyn Fn(&Column) -> bool| -> Vec<_> {
        (0..table.columns.len()).filter(|at| holds(&table.columns[*at])).collect()
    };
    if let Some(results) = &options.results {
        let is_result = |column: &Column| match told(column) {
            Some(role) => role == Role::Output,
            None => column.role == Role::Outcome || results.iter().any(|name| name.eq_ignore_ascii_case(&column.name)),
        };
        let start = those(&is_result).first().copied().or_else(|| those(&is_free).pop()).unwrap_or_default();
        for column in table.columns[start..].iter_mut().filter(|it| matches!(it.role, Role::Input | Role::Outcome)) {
            column.role = Role::Output;
        }
        return;
    }
    let candidates = [
        those(&|column| told(column) == Some(Role::Outcome)),
        those(&|column| column.role == Role::Outcome && told(column).is_none()),
        those(&|column| is_free(column) && OUTCOME_HEADINGS[1](&column.name)),
        those(&|column| is_free(column) && OUTCOME_HEADINGS[2](&column.name) && has_outcomes(column)),
    ];
    let candidates = candidates.into_iter().find(|found| !found.is_empty()).unwrap_or_default();
    let first_output = (those(&|column| told(column) == Some(Role::Output)).first().copied())
        .or_else(|| those(&|column| is_free(column) && is_headed(&column.name, Heading::Result)).pop())
        .or_else(|| those(&|column| is_free(column) && is_mapped(column)).pop());

    let start = match (&candidates[..], first_output) {
        ([], Some(first)) => first,
        ([], None) if table.columns.last().and_then(told) == Some(Role::Input) || table.settings.is_some() => return,
        ([], None) => {
            let worded = those(&|column| is_free(column) && has_outcomes(column));
            let Some(likely) = worded.last().copied().or_else(|| those(&is_free).pop()) else { return };
            let mut offered = those(&is_free);
            offered.retain(|at| *at > 0 && *at != likely);
            offered.push(likely);
            offered.reverse();
            offered.truncate(OFFERED_COLUMNS);
            table.questions.push(which_column(table, &offered, true));
            likely
        }
        ([.., last], _) => {
            if candidates.len() > 1 && told(&table.columns[*last]).is_none() {
                table.questions.push(which_column(table, &candidates, false));
            }
            for (at, column) in table.columns.iter_mut().enumerate() {
                let other = if column.role == Role::Outcome { Role::Input } else { column.role };
                column.role = if at == *last { Role::Outcome } else { other };
            }
            *last
        }
    };
    for column in table.columns[start..].iter_mut().filter(|column| column.role == Role::Input) {
        column.role = Role::Output;
    }
}

const OFFERED_COLUMNS: usize = 4;

fn which_column(table: &Table, offered: &[usize], may_have_none: bool) -> Question {
    let headings = || offered.iter().map(|at| &table.columns[*at].heading);
    let answer = |said, heading: &String, role| (said, Correction::Role(heading.clone(), role));
    let outcomes = headings().map(|it| answer(msg!("answer-outcome-column", heading = it), it, Role::Outcome));
    let outputs = headings()
        .filter(|_| may_have_none)
        .map(|it| answer(msg!("answer-first-output", heading = it), it, Role::Output));
    let text = match may_have_none {
        true => msg!("ask-outcome-column"),
        false => msg!("ask-outcome-among"),
    };
    Question { place: Place::File, text, answers: outcomes.chain(outputs).collect() }
}

/// Gives the columns left of the outcome that are about the rule itself their roles, or asks where that is not sure.
pub fn find_labels(table: &mut Table, options: &ImportOptions) {
    let known = options.onto.as_ref().map_or(&[][..], |policy| &policy.fields);
    for at in 0..table.columns.len() {
        let column = &table.columns[at];
        let is_chosen = options.roles.contains_key(&column.heading)
            || options.paths.contains_key(&column.heading)
            || options.types.contains_key(&column.heading);
        if column.role != Role::Input
            || is_chosen
            || table.with_role(Role::Input).count() < 2
            || declared(table, column, known, options).is_some()
        {
            continue;
        }
        let texts: Vec<_> = table.rules.iter().filter_map(|line| line.cell(column.index)).map(|it| &it.text).collect();
        let has_test = |text: &&String| {
            let words = spelling::inside(text);
            words.iter().any(|(before, it)| {
                matches!(it.word, Word::Test(_)) && (before.is_empty() || !it.spelling.contains(char::is_alphabetic))
            })
        };
        let is_taken =
            |role| table.columns.iter().any(|it| options.roles.get(&it.heading).unwrap_or(&it.role) == &role);
        let roles = [(Heading::Id, Role::Id), (Heading::Name, Role::Name), (Heading::Note, Role::Description)];
        let role = roles.into_iter().find(|(meaning, _)| is_headed(&column.name, *meaning)).map(|(_, role)| role);
        let labels_each_rule = texts.len() > 1
            && texts.len() + 1 >= table.rules.len()
            && texts.iter().collect::<HashSet<_>>().len() == texts.len()
            && !texts.iter().any(has_test);
        let ranks = is_headed(&column.name, Heading::Priority) && texts.iter().all(|it| it.parse::<u32>().is_ok());
        match role {
            Some(role) if !is_taken(role) && !texts.iter().any(has_test) => table.columns[at].role = role,
            _ if role.is_some() || labels_each_rule && (ranks || is_headed(&column.name, Heading::Label)) => {
                let offered =
                    [Role::Id, Role::Name, Role::Description].into_iter().filter(|it| !ranks && !is_taken(*it));
                let why = if ranks { msg!("why-priority") } else { msg!("why-label") };
                table.columns[at].question = Some(which_role(column, why, offered));
            }
            _ => {}
        }
    }
}

/// Asks about the columns right of the outcome that may be conditions.
pub fn find_misplaced(table: &mut Table, options: &ImportOptions) {
    let is_open = |column: &Column| column.role == Role::Output && !options.roles.contains_key(&column.heading);
    let has_conditions = table.columns.iter().any(|column| matches!(column.role, Role::Input | Role::Conditions));
    for at in (0..table.columns.len()).filter(|at| is_open(&table.columns[*at])).collect::<Vec<_>>() {
        let column = &table.columns[at];
        let mut seen = HashSet::new();
        let texts = table.rules.iter().map(|line| (line, line.text(column.index)));
        let test = texts.filter(|(_, text)| seen.insert(*text)).find(|(_, text)| kinds::is_test(text));
        let why = match test {
            Some((line, text)) => {
                msg!("why-test-right", place = line.place(column.index), text = text)
            }
            None if !has_conditions && table.is_hand_made() && table.questions.is_empty() => {
                msg!("why-no-conditions")
            }
            None => continue,
        };
        let mut question = which_role(column, why, [Role::Output]);
        question.answers.swap(0, 1);
        table.columns[at].question = Some(question);
    }
}

/// Asks whether `column` is a condition, one of `others` or nothing.
pub fn which_role(column: &Column, why: Message, others: impl IntoIterator<Item = Role>) -> Question {
    let answer = |role: Role| (role.answer(), Correction::Role(column.heading.clone(), role));
    Question {
        place: Place::Column(column.heading.clone()),
        text: msg!("ask-column-role", heading = &column.title, why = why),
        answers: others.into_iter().chain([Role::Input, Role::Ignore]).map(answer).collect(),
    }
}

/// Asks how to compare the plain values of a column that is headed like "amount min", or like its neighbour.
pub fn ask_about_bound(table: &Table, at: usize, field: &Field, options: &ImportOptions) -> Option<Question> {
    let column = &table.columns[at];
    if !field.kind.is_ordered() {
        return ask_about_operator(column, field, options);
    }
    let is_twin = |other: Option<&Column>| other.is_some_and(|it| it.role == Role::Input && it.name == column.name);
    let previous = at.checked_sub(1).map(|before| &table.columns[before]);
    let (op, subject) = match bound(&column.name) {
        Some(found) => found,
        None if is_twin(previous) => (Op::AtMost, column.name.clone()),
        None if is_twin(table.columns.get(at + 1)) => (Op::AtLeast, column.name.clone()),
        None => return None,
    };
    let (line, cell) =
        table.rules.iter().filter_map(|line| Some((line, line.cell(column.index)?))).find(|(_, cell)| {
            let notation = grid::Notation { typed: true, ..cell.notation(&table.notation).into_owned() };
            match grid::read_cell(&cell.text, field, &notation) {
                Ok(condition) => matches!(condition, Condition::Test(test) if test.op == Op::Is),
                Err(_) => grid::Amount::parse(&cell.text).is_some(),
            }
        })?;
    // "From" and "To" leave the name to their neighbour, or to the heading above them.
    let neighbour = previous.and_then(|it| bound(&it.name)).map(|(_, subject)| subject).filter(|it| !it.is_empty());
    let subject = Some(subject).filter(|it| !it.is_empty()).or(neighbour).or(column.group.clone());
    let subject = options.paths.get(&column.heading).cloned().or(subject).unwrap_or("value".into());
    let subject = crate::sheet::field_named(&subject, &options.catalog).map_or(subject.clone(), |it| it.path.clone());

    let test = |op| Correction::Test(column.heading.clone(), op);
    let answer = |op| {
        let said = test_in_words(&subject, op, field, &cell.text);
        (said, Correction::Many(vec![Correction::Path(column.heading.clone(), subject.clone()), test(op)]))
    };
    let pairs = [[Op::AtLeast, Op::MoreThan], [Op::AtMost, Op::LessThan]];
    let other = pairs.into_iter().find(|pair| pair.contains(&op))?.into_iter().find(|other| *other != op)?;
    Some(Question {
        place: Place::Column(column.heading.clone()),
        text: msg!("ask-bound", heading = &column.title, text = &cell.text, place = line.place(column.index)),
        answers: vec![
            answer(op),
            answer(other),
            (test_in_words(field.label(), Op::Is, field, &cell.text), test(Op::Is)),
        ],
    })
}

/// Asks whether the operator that ends a heading such as "country not in" applies to the column's values.
fn ask_about_operator(column: &Column, field: &Field, options: &ImportOptions) -> Option<Question> {
    let name = column.name.trim_end_matches([')', '）']).replace('_', " ");
    let (subject, test) = spelling::inside(&name).into_iter().find_map(|(before, _)| {
        let test = grid::read_cell(&format!("{} \"x\"", &name[before.len()..]), field, &grid::Notation::default());
        let subject = column.name[..before.len()].trim_end_matches([' ', '_', '(', '（']);
        test.ok().filter(|_| !subject.is_empty()).map(|test| (subject, test))
    })?;
    let op = match test {
        Condition::Test(test) if matches!(test.op, Op::Is | Op::OneOf | Op::HasAny) => return None,
        Condition::Test(test) if test.op == Op::NoneOf => Some(Op::IsNot),
        Condition::Test(test) => Some(test.op).filter(|op| COLUMN_TESTS.contains(op)),
        _ => None,
    };
    let heading = &column.heading;
    let subject = options.paths.get(&column.heading).map_or(subject, String::as_str);
    let answer = |op| {
        let corrections =
            vec![Correction::Path(heading.clone(), subject.into()), Correction::Test(heading.clone(), op)];
        (test_in_words(subject, op, field, "…"), Correction::Many(corrections))
    };
    let own = (msg!("answer-cells-say-test"), Correction::Test(heading.clone(), Op::Is));
    Some(Question {
        place: Place::Column(heading.clone()),
        text: msg!("ask-heading-operator", heading = heading),
        answers: op.map(answer).into_iter().chain([own]).collect(),
    })
}

fn test_in_words(subject: &str, op: Op, field: &Field, value: &str) -> Message {
    msg!("answer-test", op = op.label(field.kind), subject = subject, value = value)
}

/// The comparison that a heading names, and the rest of the heading.
fn bound(heading: &str) -> Option<(Op, String)> {
    // "minAmount" is two words.
    let mut spaced = String::new();
    for letter in heading.chars() {
        spaced.extend((letter.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
        spaced.push(letter);
    }
    let searched = spaced.replace('_', " ");
    spelling::inside(&searched).into_iter().find_map(|(before, found)| {
        let op = match found.word {
            // "Debt to income".
            _ if found.spelling == "to" && !before.is_empty() && found.rest.contains(char::is_alphabetic) => {
                return None;
            }
            Word::Heading(Heading::Lower) => Op::AtLeast,
            Word::Heading(Heading::Upper) => Op::AtMost,
            Word::Test(op) | Word::Suffix(op) if op.takes_other() && !op.applies_to(FieldType::Text) => op,
            _ => return None,
        };
        let [before, after] = [&spaced[..before.len()], &spaced[spaced.len() - found.rest.len()..]];
        let rest =
            [before.trim_end_matches([' ', '_', '.', '-']), after].concat().replace("()", "").replace("（）", "");
        Some((op, rest.trim_matches([' ', '_', '.', '-', ':']).to_owned()))
    })
}
