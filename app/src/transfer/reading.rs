//! Where in a file the table is, and how its text, numbers and dates are read.

use leptos::prelude::*;
use messages::{count, t};
use model::grid::{Comma, DateOrder, Point};
use tables::{Correction, FileOptions, Outline, encodings};

use crate::components::{Bound, Select};

/// What the last reading of a file found.
#[derive(Clone, Default, PartialEq)]
pub struct Found {
    /// The sheets, or the tables of a model.
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    pub header_row: Option<usize>,
}

/// Every answer can be changed here, and given before it is asked for.
#[component]
pub fn ReadingChoices(
    #[prop(into)] options: Signal<FileOptions>,
    #[prop(into)] on_change: Callback<FileOptions>,
    #[prop(into)] found: Signal<Found>,
    outline: RwSignal<Outline>,
    /// Whether the file may be without headings.
    #[prop(optional)]
    headless: bool,
) -> impl IntoView {
    let file = (options, on_change);
    let found = Memo::new(move |_| found.get());
    let sheets = Memo::new(move |_| {
        let tab = |(name, hidden): &(String, bool)| {
            (name.clone(), if *hidden { t!("file-hidden-sheet", name = name) } else { name.clone() })
        };
        let tabs: Vec<_> = outline.read().sheets.iter().map(tab).collect();
        // A table that was chosen and refused stays on offer, so that the choice can be changed.
        let tables = Some(found.get().sheets).filter(|tables| !tables.is_empty());
        let tables = tables.unwrap_or_else(|| Vec::from_iter(options.get().sheet));
        if tabs.is_empty() { tables.into_iter().map(|name| (name.clone(), name)).collect() } else { tabs }
    });
    let is_model = Memo::new(move |_| outline.read().sheets.is_empty());
    let read_sheet = Memo::new(move |_| options.get().sheet.or(found.get().sheet).or(outline.read().sheet.clone()));
    let is_open = Memo::new(move |_| sheets.read().iter().all(|(name, _)| read_sheet.read().as_ref() != Some(name)));
    let sheet = move || {
        let choose = move |sheet: Option<String>| {
            let mut changed = options.get_untracked();
            changed.correct(Correction::Sheet(sheet.clone().unwrap_or_default()));
            on_change.run(FileOptions { header_row: None, sheet, ..changed });
        };
        let (label, unset) = match is_model.get() {
            true => (t!("file-model-part"), t!("file-whole-model")),
            false => (t!("file-sheet"), t!("file-choose-one")),
        };
        let mut offered = with_unset(unset, sheets.get());
        offered.drain(..usize::from(!is_model.get() && !is_open.get()));
        (offered.len() > 1)
            .then(|| view! { <Select label value=Bound::new(move || read_sheet.get(), choose) options=offered /> })
    };
    let found_row = Memo::new(move |_| found.read().header_row.filter(|_| options.read().header_row.is_none()));
    let headings = move || {
        let open = match found_row.get() {
            None => t!("file-find-headings"),
            Some(0) => t!("file-no-headings-found"),
            Some(row) => t!("file-headings-found", row = row),
        };
        let words = |(number, cells): &(usize, Vec<String>)| {
            (*number, t!("file-heading-row", cells = row_excerpt(cells), number = *number))
        };
        let rows: Vec<_> = outline.read().rows.iter().map(words).collect();
        (!rows.is_empty()).then(|| {
            let options = with_unset(open, rows.into_iter().chain(headless.then(|| (0, t!("file-no-headings")))));
            view! { <Select label=t!("file-headings") value=part(file, |it| &mut it.header_row) options /> }
        })
    };
    let is_text = Memo::new(move |_| outline.read().is_text);
    let encoding = move || {
        let offered = encodings().map(|(label, words)| (label.to_string(), words));
        let value = part(file, |it| &mut it.encoding);
        is_text
            .get()
            .then(|| view! { <Select label=t!("file-encoding") value options=with_unset("Unicode".into(), offered) /> })
    };
    let opened = RwSignal::new(false);
    let forget = move |_| {
        on_change.run(FileOptions { cells: Default::default(), rows: Default::default(), ..options.get_untracked() });
    };
    let corrections = Memo::new(move |_| options.with(|it| it.cells.len() + it.rows.len()));
    view! {
        <div class="reading-choices">
            {sheet}
            {headings}
            {encoding}
            <button type="button" class="link" aria-expanded=move || opened.get().to_string() on:click=move |_| opened.set(!opened.get())>
                {t!("file-notation")}
            </button>
            <button type="button" class="link" hidden=move || corrections.get() == 0 on:click=forget>
                {move || t!("file-take-back", changes = count(corrections.get()))}
            </button>
        </div>
        // There are hundreds of zones, so these are drawn only once they are asked for.
        {move || opened.get().then(|| notation(file))}
    }
}

type File = (Signal<FileOptions>, Callback<FileOptions>);

fn notation(file: File) -> AnyView {
    let ask = || t!("file-ask");
    let commas = [
        (Comma::Thousands, "1500".to_owned()),
        (Comma::Decimal, "1.5".to_owned()),
        (Comma::List, t!("file-comma-list")),
    ];
    let points = [(Point::Thousands, "1500".to_owned()), (Point::Decimal, "1.5".to_owned())];
    let dates = [(DateOrder::DayFirst, t!("file-day-first")), (DateOrder::MonthFirst, t!("file-month-first"))];
    let zones = model::zone_names().into_iter().map(|zone| (zone.clone(), zone));
    view! {
        <div class="reading-choices">
            <Select label=t!("file-comma") value=part(file, |it| &mut it.notation.comma) options=with_unset(ask(), commas) />
            <Select
                label=t!("file-point")
                value=part(file, |it| &mut it.notation.point)
                options=with_unset(ask(), points)
            />
            <Select label=t!("file-dates") value=part(file, |it| &mut it.notation.dates) options=with_unset(ask(), dates) />
            <Select label=t!("file-zone") value=part(file, |it| &mut it.notation.zone) options=with_unset(ask(), zones) />
        </div>
    }
    .into_any()
}

fn part<T: Clone + Send + Sync>((options, on_change): File, pick: fn(&mut FileOptions) -> &mut T) -> Bound<T> {
    let set = move |value| {
        let mut changed = options.get_untracked();
        *pick(&mut changed) = value;
        on_change.run(changed);
    };
    Bound::new(move || pick(&mut options.get()).clone(), set)
}

fn with_unset<T>(open: String, choices: impl IntoIterator<Item = (T, impl ToString)>) -> Vec<(Option<T>, String)> {
    let choices = choices.into_iter().map(|(choice, words)| (Some(choice), words.to_string()));
    std::iter::once((None, open)).chain(choices).collect()
}

/// The start of a row, by which to recognise it.
fn row_excerpt(cells: &[String]) -> String {
    const LETTERS: usize = 40;
    let mut cells: Vec<_> = cells.iter().map(String::as_str).filter(|cell| !cell.is_empty()).collect();
    cells.dedup();
    let text = cells.join(" · ");
    text.char_indices().nth(LETTERS).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

/// The first rows of a file in which no table was found, so that its headings can be pointed out.
#[component]
pub fn HeadingPicker(
    outline: RwSignal<Outline>,
    options: Signal<FileOptions>,
    on_change: Callback<FileOptions>,
) -> impl IntoView {
    let row = move |(number, cells): (usize, Vec<String>)| {
        let pick = move |_| on_change.run(FileOptions { header_row: Some(number), ..options.get_untracked() });
        view! {
            <tr>
                <th scope="row">{number}</th>
                <td>
                    <button type="button" class="btn small" aria-label=t!("file-pick-row", number = number) on:click=pick>
                        {t!("file-pick-headings")}
                    </button>
                </td>
                {cells.into_iter().map(|cell| view! { <td class="clip">{cell}</td> }).collect_view()}
            </tr>
        }
    };
    move || {
        let rows = outline.get().rows;
        (!rows.is_empty()).then(|| {
            view! {
                <div class="card file-outline" tabindex="0" role="region" aria-label=t!("file-first-rows")>
                    <table><tbody>{rows.into_iter().map(row).collect_view()}</tbody></table>
                </div>
            }
        })
    }
}
