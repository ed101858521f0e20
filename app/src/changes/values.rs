//! The cards of calculated values: formulas, scorecards and lookup tables.

use std::collections::BTreeMap;

use leptos::prelude::*;
use messages::{Message, count, msg, t};
use model::redline::{
    self, Mark, Pair, Redline, RowChange, RuleChange, TableChange, ValueChange, field_settings_among, row_uses_list,
};
use model::{Field, TableMatch, Take, Term, sentence};

use super::blocks;
use super::consequences::consequences;
use super::outline::Card;
use super::subject::Subject;
use crate::components::{Icon, expandable_list};

const ROWS_AT_FIRST: usize = 12;

pub fn value(subject: Subject, place: usize) -> AnyView {
    let redline = subject.redline();
    let value = &redline.values[place];
    let (icon, body) = match value {
        ValueChange::Formula(field) => ("fx", formula(&redline, Pair::as_ref(field))),
        ValueChange::Table(change) if mode(change) == TableMatch::All => ("score", table(subject, place, change)),
        ValueChange::Table(change) => ("table", table(subject, place, change)),
    };
    let name = name(&redline, value);
    let has_several = value.fields().len() > 1;
    let settings = value.fields().iter().map(|field| settings(&redline, field.as_ref(), value.mark(), has_several));
    view! {
        <article class=format!("card rule calculation {}", blocks::mark_class(subject.shown_mark(value.mark())))>
            <header class="row wrap">
                <Icon name=icon class="muted" />
                <h3>{blocks::words(name.whole())}</h3>
                {blocks::edit_badge(subject, Card::Value(place), value.mark())}
            </header>
            {body}
            {settings.collect_view()}
            {consequences(subject, Card::Value(place))}
        </article>
    }
    .into_any()
}

fn formula(redline: &Redline, field: Pair<&Field>) -> AnyView {
    let field = field.whole();
    let terms = redline::terms(field.and_then(|field| field.formula.as_ref()), redline.vocabulary());
    // On one side it may come from the request or from a table.
    let other = field.map(|field| source(field, redline));
    let said = Pair { before: terms.before.or(other.before), after: terms.after.or(other.after) };
    view! { <p class="definition">{blocks::revised(said.map(|said| said.capitalized().text()))}</p> }.into_any()
}

fn source(field: &Field, redline: &Redline) -> Message {
    let table = |id: &str| {
        let found = redline.policy.as_ref().and_then(|policy| Some((policy.table(id)?, &policy.fields)));
        found.latest().map_or_else(|| Message::verbatim(id), |(table, fields)| sentence::table_name(table, fields))
    };
    match (&field.formula, &field.table) {
        (Some(_), _) => msg!("value-from-formula"),
        (None, Some(id)) => msg!("value-from-table", table = table(id)),
        (None, None) => msg!("value-from-request"),
    }
}

/// A formula that stands inside a condition has no name, so it is called after the first rule that tests it.
pub fn name(redline: &Redline, value: &ValueChange) -> Pair<Message> {
    let field = value.fields().first().and_then(|field| field.as_ref().latest());
    let Some(field) = field.filter(|field| field.is_inline()) else { return value.name(redline.vocabulary()) };
    let tests_it =
        |change: &&RuleChange| change.rule.after.iter().any(|rule| rule.when.paths().any(|at| at == field.path));
    Pair::same(match redline.rules.iter().find(tests_it).and_then(|change| change.number.after) {
        Some(number) => msg!("value-inside-rule", number = number),
        None => msg!("value-inside-condition"),
    })
}

/// What else a calculated field declares, such as its bounds: what was edited, or all of it where nothing was.
fn settings(redline: &Redline, field: Pair<&Field>, card: Mark, is_named: bool) -> AnyView {
    let Some(latest) = field.latest() else { return ().into_any() };
    let is_edit = card == Mark::Edited;
    // The card says the rest already.
    let bare =
        |field: &Field| Field { formula: None, label: field.label.clone().filter(|_| is_named), ..field.clone() };
    let plain = Field { table: latest.table.clone(), ..Field::new(&latest.path, latest.kind) };
    let sides = match is_edit {
        true => field.map(bare),
        false => Pair { before: Some(plain), after: Some(Field { label: None, ..bare(latest) }) },
    };
    let sources = field.map(|field| source(field, redline));
    let has_moved = field.map(|field| &field.table).mark() == Mark::Edited;
    let moved = has_moved.then(|| (msg!("value-source"), sources));
    let said =
        moved.into_iter().chain(field_settings_among(sides.as_ref(), redline.vocabulary())).map(|(name, value)| {
            let name = match is_named {
                true => msg!("value-property", field = sentence::field_label(latest), property = name),
                false => name,
            };
            (name, if is_edit { value } else { Pair { before: None, ..value }.whole() })
        });
    blocks::properties(said.collect())
}

fn table(subject: Subject, place: usize, change: &TableChange) -> AnyView {
    let redline = subject.redline();
    let whole = change.table.as_ref().whole();
    let about = whole.map(|table| match table.mode {
        TableMatch::First => t!("value-first-row"),
        TableMatch::All => t!("value-every-line"),
    });
    let is_new = change.table.as_ref().map(|_| ()).mark() != Mark::Same;
    let is_edited = |row: &RowChange| {
        let mut lists = redline.lists.iter().filter(|list| list.is_edit());
        row.is_changed() || lists.any(|list| row.row.after.iter().any(|row| row_uses_list(row, &list.name)))
    };
    let edited = Vec::from_iter((0..change.rows.len()).filter(|&at| is_edited(&change.rows[at])));
    let total = change.rows.len();
    let unchanged = total - edited.len();
    let shows_all = RwSignal::new(unchanged == 0 || !subject.outline().edited.contains(&Card::Value(place)));
    let rows = move || {
        let shown = if shows_all.get() { Vec::from_iter(0..total) } else { edited.clone() };
        expandable_list(shown.len(), ROWS_AT_FIRST, move |at| match &subject.redline().values[place] {
            ValueChange::Table(change) => row(subject, &change.rows[shown[at]], mode(change), is_new),
            ValueChange::Formula(_) => ().into_any(),
        })
    };
    let rest = match mode(change) {
        TableMatch::First => t!("value-rows-unchanged", count = count(unchanged)),
        TableMatch::All => t!("value-lines-unchanged", count = count(unchanged)),
    };
    let otherwise = whole.map(|table| &table.otherwise);
    let has_otherwise = otherwise.before.into_iter().chain(otherwise.after).any(|set| !set.is_empty());
    let otherwise = has_otherwise.then(|| {
        let results = results(&redline, otherwise, mode(change));
        let is_same = otherwise.mark() == Mark::Same;
        let hidden = move || is_same && !shows_all.get();
        view! { <div class="table-line" hidden=hidden><span></span><b>{t!("redline-otherwise")}</b>{results}</div> }
    });
    view! {
        <p class="about muted">{blocks::words(about)}</p>
        <div class="table-lines">
            {rows}
            <button type="button" class="link more" hidden=move || shows_all.get() on:click=move |_| shows_all.set(true)>
                {rest}
            </button>
            {otherwise}
        </div>
    }
    .into_any()
}

fn mode(change: &TableChange) -> TableMatch {
    change.table.as_ref().latest().map_or(TableMatch::First, |table| table.mode)
}

/// The rows of a table that `is_new`, or gone, are not marked one by one.
fn row(subject: Subject, change: &RowChange, mode: TableMatch, is_new: bool) -> AnyView {
    let redline = subject.redline();
    let row = change.row.as_ref().whole();
    let mark = if is_new { Mark::Same } else { change.mark };
    let name = row.and_then(|row| row.name.clone());
    view! {
        <div class=format!("table-line {}", blocks::mark_class(mark))>
            <span class="num">{change.number.latest()}</span>
            <div class="row wrap">
                {name.as_ref().latest().is_some().then(|| view! { <b>{blocks::words(name.clone())}</b> })}
                {blocks::when(None, change.row.as_ref().map(|row| &row.when), &redline)}
                {blocks::mark_badge(if mark == Mark::Edited { Mark::Same } else { mark })}
                {change.moved.then(|| blocks::moved_badge(change.number))}
            </div>
            {results(&redline, row.map(|row| &row.set), mode)}
        </div>
    }
    .into_any()
}

/// The values that a row gives. Points that are added up have their sign, and come last so that they line up.
fn results(redline: &Redline, set: Pair<&BTreeMap<String, Term>>, mode: TableMatch) -> AnyView {
    let vocabulary = redline.vocabulary();
    let result = |(path, term): (&str, Pair<&Term>)| {
        let field = vocabulary.and_then(|fields| Field::find(fields, path)).latest();
        let is_summed = mode == TableMatch::All && field.is_some_and(|it| matches!(it.take, None | Some(Take::Sum)));
        let constant = term.and_then(|term| match (term, field) {
            (Term::Constant(value), Some(field)) => {
                let sign = if is_summed && value.as_f64().is_some_and(|points| points > 0.0) { "+" } else { "" };
                Some(Message::verbatim(format!("{sign}{}", sentence::field_value(value, field).text())))
            }
            _ => None,
        });
        let is_plain = constant.as_ref().map(|_| ()) == term.map(|_| ()) && constant.mark() == term.mark();
        let said = if is_plain { constant } else { redline::terms(term, vocabulary) };
        (is_summed, (field.map_or_else(|| Message::verbatim(path), sentence::field_label), said))
    };
    let mut given: Vec<_> = redline::named_terms(set).map(result).collect();
    given.sort_by_key(|(is_summed, _)| *is_summed);
    blocks::properties(given.into_iter().map(|(_, property)| property).collect())
}
