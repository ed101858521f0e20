//! The file's table, with what each row was understood to say. It is corrected here, and the file stays as it is.

mod column;
mod model;
mod row;

use std::sync::Arc;

use leptos::prelude::*;
use messages::{Message, t};
use tables::import::PreviewRow;

use self::column::Heading;
pub use self::model::ModelSummary;
use self::row::Row;
use super::import::Import;
use crate::components::{SearchBox, Tab, Tabs, Windowed, format, matches_search};

const ROW_HEIGHT: f64 = 66.0;

#[derive(Clone, Copy, PartialEq)]
pub enum RowFilter {
    All,
    Open,
    LeftOut,
}

impl RowFilter {
    pub fn admits(self, row: &PreviewRow) -> bool {
        match self {
            Self::All => true,
            Self::Open => row.question.is_some() || row.cells.iter().any(|cell| cell.question.is_some()),
            Self::LeftOut => row.left_out.is_some(),
        }
    }
}

#[component]
pub fn PreviewTable(import: Import) -> impl IntoView {
    let current = RwSignal::new(RowFilter::All);
    let search = RwSignal::new(String::new());
    let columns = Memo::new(move |_| import.preview(|preview| preview.columns.clone()));
    let width = Memo::new(move |_| columns.read().len());
    let keys = Memo::new(move |_| {
        let only = current.get();
        let search = search.get();
        let is_found = |row: &&PreviewRow| {
            let sentence = row.sentence.as_ref().filter(|_| !search.is_empty()).map(Message::text);
            let texts: Vec<_> = row.cells.iter().map(|cell| cell.text.as_str()).chain(sentence.as_deref()).collect();
            search.is_empty() || search.trim() == row.number.to_string() || matches_search(&search, &texts)
        };
        Arc::new(import.preview(|preview| {
            let rows = preview.rows.iter().filter(|row| only.admits(row)).filter(is_found);
            rows.map(|row| row.number.to_string()).collect::<Vec<_>>()
        }))
    });
    let rows_of = move |only: RowFilter| import.preview(|it| it.rows.iter().filter(|row| only.admits(row)).count());
    let tab = move |value: RowFilter, label: String| {
        let count = Memo::new(move |_| rows_of(value));
        view! {
            <Tab current value>
                {label}" "
                <span class="count" class:ask=move || value == RowFilter::Open && count.get() != 0>
                    {move || format::number(count.get())}
                </span>
            </Tab>
        }
    };
    let none = move || match current.get() {
        _ if !search.read().is_empty() => t!("import-no-row-found"),
        RowFilter::Open => t!("import-all-understood"),
        _ => t!("import-none-left-out"),
    };
    let row = move |key: String| key.parse().ok().map(|number| view! { <Row import columns number /> }).into_any();
    view! {
        <div class="row wrap file-tools">
            <Tabs label=t!("import-rows-to-show") switch=true>
                {tab(RowFilter::All, t!("import-all-rows"))}{tab(RowFilter::Open, t!("import-open-rows"))}{tab(RowFilter::LeftOut, t!("import-left-out-rows"))}
            </Tabs>
            <small class="grow">{t!("import-preview-hint")}</small>
            <SearchBox label=t!("import-find-rows") value=search />
        </div>
        <div class="card file-table" role="region" aria-label=t!("import-preview")>
            <div role="table" aria-label=t!("import-rows") style=move || format!("--columns:{}", width.get())>
                <div role="row" class="headings">
                    <div role="columnheader"><small>{t!("import-use")}</small></div>
                    <For each=move || 0..width.get() key=|at| *at children=move |at| view! { <Heading import columns at /> } />
                </div>
                <Windowed keys estimate=ROW_HEIGHT row />
            </div>
            <p class="muted no-rows" hidden=move || !keys.read().is_empty()>{none}</p>
        </div>
    }
}
