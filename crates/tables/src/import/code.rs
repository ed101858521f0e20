//! Which way a DMN or GoRules file is read: as one plain table, as a whole model, or as one table out of a model.

use messages::{Message, msg};
use model::Policy;

use super::dmn::{self, children, name};
use super::jdm::Graph;
use super::table::Table;
use super::{ImportOptions, Preview, assemble, models};
use crate::{Error, Question, xml};

pub fn dmn(text: &str, file_name: &str, options: &ImportOptions) -> Result<Preview, Error> {
    let document = xml::parse(text)?;
    let model = dmn::Model(document.root_element());
    let tables: Vec<_> = model.tables().into_iter().map(|decision| (name(decision).to_owned(), decision)).collect();
    let decisions: Vec<_> = children(model.0, "decision").take(2).collect();
    let chosen = chosen(&tables, options)?;
    let only = chosen.or(decisions.first().copied().filter(|_| decisions.len() == 1));
    let title = [only.map_or("", name), name(model.0)].into_iter().find(|name| !name.is_empty());
    let plain = only.and_then(|decision| model.plain_table(decision, &options.file));
    let whole = |start| models::diagram(model, chosen, start, options);
    let offered = tables.into_iter().map(|(name, _)| name).filter(|_| decisions.len() > 1).collect();
    read(plain, whole, title.unwrap_or(file_name), offered, options)
}

pub fn gorules(text: &str, file_name: &str, options: &ImportOptions) -> Result<Preview, Error> {
    let graph = Graph::read(text)?;
    let tables = graph.tables();
    let chosen = chosen(&tables, options)?;
    let only = chosen.or(graph.only_table());
    let title = only.map(|table| table.name.as_str()).filter(|name| !name.is_empty());
    let plain = only.and_then(|table| table.plain_table(&options.file));
    let whole = |start| models::graph(chosen.map(Graph::of).as_ref().unwrap_or(&graph), start, options);
    let offered = tables.into_iter().map(|(name, _)| name).filter(|_| graph.only_table().is_none()).collect();
    read(plain, whole, title.unwrap_or(file_name), offered, options)
}

fn chosen<T: Copy>(tables: &[(String, T)], options: &ImportOptions) -> Result<Option<T>, Error> {
    let Some(wanted) = &options.file.sheet else { return Ok(None) };
    let found = tables.iter().find(|(name, _)| name == wanted).map(|(_, table)| Some(*table));
    found.ok_or_else(|| {
        offer(msg!("dmn-unknown-table", wanted = wanted), tables.iter().map(|it| it.0.clone()).collect())
    })
}

/// A table of constants is shown as a table, where its cells can be corrected. So is one that cannot be read either way.
fn read(
    plain: Option<Result<Table, Message>>,
    whole: impl FnOnce(Policy) -> Result<Preview, Message>,
    name: &str,
    tables: Vec<String>,
    options: &ImportOptions,
) -> Result<Preview, Error> {
    let plain = plain.map(|table| assemble::preview(table?, name, options));
    let ImportOptions { file, paths, tests, labels, .. } = options;
    let is_corrected = file.cells.len() + file.rows.len() + paths.len() + tests.len() + labels.len() > 0;
    let mut preview = match plain {
        Some(Ok(plain)) if plain.doubts.is_empty() => plain,
        Some(plain) if is_corrected || options.results.is_some() => plain?,
        None if is_corrected || options.results.is_some() => return Err(offer(msg!("model-not-plain"), tables)),
        plain => {
            let start = options.onto.clone().map_or_else(|| assemble::new_policy(name.into()), Ok)?;
            match (whole(Policy { key: options.key.clone().unwrap_or(start.key.clone()), ..start }), plain) {
                (Ok(model), _) => model,
                (Err(cause), Some(Ok(mut plain))) => {
                    // Among its problems are then the calculations that a whole model could have had.
                    if plain.doubts.problems.len() > 1 {
                        plain.doubts.problems.insert(0, cause);
                    }
                    plain
                }
                (Err(cause), _) if options.file.sheet.is_some() => return Err(cause.into()),
                (Err(cause), _) => return Err(offer(cause, tables)),
            }
        }
    };
    if let Some(name) = options.file.sheet.as_ref().filter(|_| !tables.is_empty()) {
        preview.notes.insert(0, msg!("note-one-table", name = name));
    }
    Ok(Preview { sheets: tables, sheet: options.file.sheet.clone(), ..preview })
}

/// Refuses a model for `cause`, and offers each of its tables in its place.
fn offer(cause: Message, tables: Vec<String>) -> Error {
    match tables.is_empty() {
        true => cause.into(),
        false => Question::which_sheet(msg!("ask-table", cause = cause), tables.into_iter()),
    }
}
