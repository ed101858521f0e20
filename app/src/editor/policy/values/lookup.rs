//! A lookup table: its card, which shows a few rows, and what stands above and below its grid when it is open.

use leptos::prelude::*;
use messages::{count, t};
use model::grid::Style;
use model::{Column, Condition, Edit, Field, FieldType, Part, ResultColumn, Table, TableMatch, ValueCard, sentence};

use super::card::Card;
use super::cell::{Results, cell, result_columns};
use crate::browser;
use crate::canvas::{Target, choice, field_icon};
use crate::components::{Icon, Menu, MenuItem, toast};
use crate::draft::{Checks, Draft, Popup};
use crate::editor::findings::Remarks;

/// How many rows a card shows from the top, how many more that apply, and on how many it shows findings.
const SHOWN_ROWS: usize = 4;

fn about(mode: TableMatch) -> String {
    match mode {
        TableMatch::First => t!("lookup-first"),
        TableMatch::All => t!("lookup-all"),
    }
}

fn read<T: Default>(draft: Draft, id: StoredValue<String>, read: impl FnOnce(&Table) -> T) -> T {
    draft.policy(|policy| policy.table(&id.read_value()).map(read).unwrap_or_default())
}

#[component]
pub fn LookupCard(id: String) -> impl IntoView {
    let card = Card::new(Signal::stored(ValueCard::Table(id.clone())));
    let draft = card.draft;
    let id = StoredValue::new(id);
    let only = Signal::derive(move || match &card.fields.read()[..] {
        [only] => Some(only.path.clone()),
        _ => None,
    });
    let result = move |field: Field| {
        let label = sentence::field_label(&field).text();
        view! { <span class="row">{label}{card.output(Signal::stored(Some(field.path)))}</span> }
    };
    let results = move || {
        (only.read().is_none() && draft.trying.read().is_some()).then(
            || view! { <div class="row wrap results">{card.fields.get().into_iter().map(result).collect_view()}</div> },
        )
    };
    let open = move |_| {
        draft.open_table.set(Some(id.get_value()));
        browser::focus_soon(".cell-input".into());
    };
    view! {
        <article class="card value-card" aria-label=card.name data-drop=move || card.target()>
            <header>
                {card.title(Signal::stored("table"))}
                <span>{move || about(read(draft, id, |table| table.mode))}</span>
                {card.output(only)}
                {card.menu(|| ().into_any())}
            </header>
            <div
                class="score-lines drop-spot"
                data-drop=Target::ColumnOf(id.get_value()).write()
                data-accepts="block"
                data-stops="block"
                data-say=move || t!("lookup-drop", table = card.name.get())
            >
                {preview(card, id)}
                {results}
                <div class="row score-tools">
                    <button type="button" class="link row" on:click=open><Icon name="edit" />{t!("lookup-open")}</button>
                    <small class="end">{move || t!("rows-count", rows = count(read(draft, id, |table| table.rules.len())))}</small>
                </div>
            </div>
            {row_remarks(draft, id)}
            {card.remarks()}
        </article>
    }
}

#[derive(Clone, Default, PartialEq)]
struct Preview {
    /// Each with whether it is a result's.
    headings: Vec<(String, bool)>,
    /// Each row's number, its cells, and whether it applies.
    rows: Vec<(String, Vec<String>, bool)>,
}

fn preview(card: Card, id: StoredValue<String>) -> AnyView {
    let draft = card.draft;
    let preview = Memo::new(move |_| {
        draft
            .policy(|policy| {
                let rows = policy.rows(Some(id.read_value().as_str()))?;
                let table = rows.table?;
                let mut columns = rows.columns(&[], &[]);
                columns.retain(|column| *column != Column::Name);
                let applying = draft.applying_rows(table).into_iter().take(SHOWN_ROWS);
                let mut shown = Vec::from_iter((0..SHOWN_ROWS).chain(applying.filter(|&at| at >= SHOWN_ROWS)));
                shown.retain(|&at| {
                    table.rules.get(at).is_some_and(|row| row.when != Condition::Blank || !row.set.is_empty())
                });
                let rules = shown.into_iter().filter_map(|at| Some(((at + 1).to_string(), rows.get(at)?)));
                let otherwise =
                    model::Rule { when: Condition::ALWAYS, then: table.otherwise.clone().into(), ..Default::default() };
                let otherwise = (!table.otherwise.is_empty()).then(|| (t!("policy-otherwise"), otherwise.into()));
                let texts = Vec::from_iter(rules.chain(otherwise).map(|(number, rule)| {
                    let part =
                        if rule.id.is_empty() { Part::Table(table.id.clone()) } else { rows.part(rule.id.clone()) };
                    (number, Column::texts(&columns, &rule, Style::Screen), draft.applies(&part))
                }));

                let is_result = |column: &Column| matches!(column, Column::Result(_));
                let mut headings =
                    Vec::from_iter(columns.iter().map(|column| (column.heading().text(), is_result(column))));
                let conditions = headings.iter().filter(|(_, is_result)| !is_result).count();
                let has_rest = texts.iter().any(|(_, (_, rest), _)| rest.is_some());
                headings.splice(conditions..conditions, has_rest.then(|| (t!("lookup-other-conditions"), false)));
                let row = |(number, (mut cells, rest), applies): (_, (Vec<_>, Option<Condition>), _)| {
                    let rest = rest.map(|rest| sentence::condition(&rest, &policy.fields).text()).unwrap_or_default();
                    cells.splice(conditions..conditions, has_rest.then_some(rest));
                    (number, cells, applies)
                };
                Some(Preview { headings, rows: texts.into_iter().map(row).collect() })
            })
            .unwrap_or_default()
    });
    let drawn = move || {
        let Preview { headings, rows } = preview.get();
        if rows.is_empty() {
            return view! { <p class="lookup-empty">{t!("lookup-empty")}</p> }.into_any();
        }
        let row = |(number, cells, applies): (String, Vec<String>, bool)| {
            let cell = |(text, &(_, is_result)): (String, &(String, bool))| {
                let shown = if text.is_empty() { "–".into() } else { text.clone() };
                view! { <td class:result-cell=is_result title=text>{shown}</td> }
            };
            let mark =
                applies.then(|| view! { <span role="img" aria-label=t!("component-met")><Icon name="check" /></span> });
            view! { <tr class:hit=applies><th scope="row">{number}{mark}</th>{cells.into_iter().zip(&headings).map(cell).collect_view()}</tr> }
        };
        let rows = rows.into_iter().map(row).collect_view();
        let heading =
            |(text, is_result): (String, bool)| view! { <th scope="col" class:result-cell=is_result>{text}</th> };
        view! {
            <div class="lookup-preview" role="group" tabindex="0" aria-label=move || t!("lookup-rows-of", table = card.name.get())>
                <table>
                    <thead><tr><td></td>{headings.into_iter().map(heading).collect_view()}</tr></thead>
                    <tbody>{rows}</tbody>
                </table>
            </div>
        }
        .into_any()
    };
    drawn.into_any()
}

/// The findings on the first few rows that have any.
fn row_remarks(draft: Draft, id: StoredValue<String>) -> AnyView {
    let checks = expect_context::<Checks>();
    let parts = Memo::new(move |_| {
        let is_own = |part: &Part| matches!(part, Part::Row { table, .. } if *table == *id.read_value());
        let found = checks.findings(|found| is_own(&found.part) && checks.is_own(found) && found.needs_attention());
        let problems = checks.problems.read();
        let wrong = problems.iter().filter(|problem| !problem.unfinished && is_own(&problem.part));
        let mut seen = std::collections::HashSet::new();
        let parts = wrong.map(|problem| problem.part.clone()).chain(found.into_iter().map(|found| found.part));
        Vec::from_iter(parts.filter(|part| seen.insert(part.clone())).take(SHOWN_ROWS))
    });
    let remarks = move |part: Part| {
        let place = StoredValue::new(part.clone());
        let name = move || sentence::part(&place.read_value(), &draft.document.read()).capitalized().text();
        view! {
            <button type="button" class="link row-place" on:click=move |_| draft.show(&place.get_value())>{name}</button>
            <Remarks part />
        }
    };
    view! { <For each=move || parts.get() key=Part::clone children=remarks /> }.into_any()
}

/// The way back to the cards, and the table's name, its results and which of its rows count.
#[component]
pub fn TableHeading(id: String) -> impl IntoView {
    let card = Card::new(Signal::stored(ValueCard::Table(id.clone())));
    let draft = card.draft;
    let id = StoredValue::new(id);
    let modes = [TableMatch::First, TableMatch::All];
    let mode = choice(
        || t!("lookup-mode"),
        move || Vec::from(modes.map(|mode| (format!("{mode:?}"), about(mode)))),
        move || format!("{:?}", read(draft, id, |table| table.mode)),
        move |chosen| {
            let table = untrack(|| read(draft, id, Table::clone));
            let mode = modes.into_iter().find(|mode| format!("{mode:?}") == chosen);
            _ = mode.map(|mode| draft.apply(Edit::PutTable(Table { mode, ..table })));
        },
    );
    let add_result = move |_| {
        let offered = untrack(|| draft.offered_fields());
        if let Some(policy) = draft.now().as_policy() {
            let field = policy.fresh_field(&t!("lookup-result"), FieldType::Number, &offered);
            draft.apply(Edit::PutField(Field { table: Some(id.get_value()), ..field.clone() }));
            draft.open(Popup::Field(field.path));
        }
    };
    let result = move |field: Field| {
        let label = sentence::field_label(&field).text();
        let path = StoredValue::new(field.path);
        let remove = move || {
            let before = draft.now();
            draft.apply(Edit::RemoveField(path.get_value()));
            if before == draft.now() {
                toast(t!("data-still-used"));
            }
        };
        view! {
            <span class="row">
                <Menu label=label.clone() text=label>
                    <MenuItem icon="settings" label=t!("value-settings") on_choose=move || draft.open(Popup::Field(path.get_value())) />
                    <MenuItem icon="trash" label=t!("button-remove") disabled={card.fields.read_untracked().len() < 2} on_choose=remove />
                </Menu>
                {card.output(Signal::stored(Some(path.get_value())))}
            </span>
        }
    };
    let conditions = move || {
        let is_own = |field: &Field| field.table.as_ref() == Some(&id.read_value());
        let item = |field: Field| {
            let (icon, label) = (field_icon(draft, &field), sentence::field_label(&field).text());
            view! { <MenuItem icon label on_choose=move || draft.add_column(&field) /> }
        };
        let fields = draft.offered_fields().into_iter().filter(|it| it.kind != FieldType::Items && !is_own(it));
        fields.map(item).collect_view()
    };
    view! {
        <div class="row">
            <button type="button" class="link row back" on:click=move |_| draft.show(&Part::Table(id.get_value()))>
                <Icon name="right" />{t!("lookup-back")}
            </button>
        </div>
        <section class="card value-card" aria-label=card.name>
            <header class="row">
                {card.title(Signal::stored("table"))}
                {mode}
                <button type="button" class="btn small end" on:click=move |_| draft.open(Popup::ImportRows(id.get_value()))>
                    <Icon name="upload" />{t!("lookup-import")}
                </button>
            </header>
            <div class="row wrap score-tools">
                <Menu label=t!("lookup-add-condition") text=t!("lookup-add-condition")>{untrack(conditions)}</Menu>
                <span class="sep"></span>
                {t!("lookup-results")}
                <For each=move || card.fields.get() key=|field| (field.path.clone(), field.label.clone()) children=result />
                <button type="button" class="link row" on:click=add_result><Icon name="plus" />{t!("lookup-add-result")}</button>
            </div>
            {card.remarks()}
        </section>
    }
}

/// The results for a request that no row applies to.
#[component]
pub fn TableOtherwise(id: String) -> impl IntoView {
    let draft = expect_context::<Draft>();
    let id = StoredValue::new(id);
    let results = Results::otherwise(draft, id);
    let columns = result_columns(draft, id);
    let result = move |key: String| {
        let column = Memo::new(move |_| columns.get().into_iter().find(|column| column.key == key));
        let heading = move || column.read().as_ref().map(ResultColumn::heading).unwrap_or_default();
        let label = Signal::derive(move || t!("lookup-otherwise-of", result = heading()));
        let text = Memo::new(move |_| results.text(column.get()));
        let write = move |text: &str| results.write(column.get_untracked(), text);
        view! { <span class="row">{move || heading().text()}{cell("limit", label, t!("lookup-no-value"), text, write)}</span> }
    };
    let keys = move || Vec::from_iter(columns.get().into_iter().map(|column| column.key));
    view! {
        <section
            class="card rule scope row wrap lookup-otherwise"
            class:decides=move || draft.applies(&Part::Table(id.get_value()))
            aria-label=t!("lookup-otherwise")
        >
            <b>{t!("lookup-otherwise")}</b>
            <For each=keys key=String::clone children=result />
        </section>
    }
}
