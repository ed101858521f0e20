//! The card of a scorecard: lines of conditions, each with its reason and its points.

use std::collections::HashMap;
use std::sync::Arc;

use leptos::prelude::*;
use messages::{Message, count, t};
use model::{Bands, Edit, Field, Part, Rows, Rule, Scorecard, Table, Truth, ValueCard, sentence, typed};

use super::card::Card;
use super::cell::{Results, cell, result_columns};
use crate::browser;
use crate::canvas::{ConditionLine, Target, add_bands, field_icon};
use crate::components::{Icon, Menu, MenuItem, announce, keyed_view, truth_mark};
use crate::draft::{Checks, Draft, Popup};
use crate::editor::findings::Remarks;
use crate::language::rich;

/// The bands that a line is one of, and which one it is.
type Band = (Arc<Bands>, usize);

#[derive(Clone, Copy)]
struct Lines {
    card: Card,
    draft: Draft,
    id: StoredValue<String>,
    table: Memo<Table>,
    scorecard: Memo<Option<Scorecard>>,
    columns: Memo<Vec<model::ResultColumn>>,
    bands: Memo<HashMap<String, Band>>,
}

#[component]
pub fn ScorecardCard(id: String) -> impl IntoView {
    let card = Card::new(Signal::stored(ValueCard::Table(id.clone())));
    let draft = card.draft;
    let id = StoredValue::new(id);
    let table = Memo::new(move |_| draft.policy(|policy| policy.table(&id.read_value()).cloned().unwrap_or_default()));
    let scorecard = Memo::new(move |_| table.read().scorecard(&draft.fields.read()));
    let bands = Memo::new(move |_| {
        let places =
            |bands: Arc<Bands>| (0..bands.rows.len()).map(move |at| (bands.rows[at].id.clone(), (bands.clone(), at)));
        table.read().bands().into_iter().map(Arc::new).flat_map(places).collect()
    });
    let lines = Lines { card, draft, id, table, scorecard, columns: result_columns(draft, id), bands };
    let ids = Memo::new(move |_| Vec::from_iter(table.read().rules.iter().map(|row| row.id.clone())));
    let has_otherwise = Memo::new(move |_| !table.read().otherwise.is_empty());
    let otherwise = move || {
        has_otherwise.get().then(|| {
            let name = Signal::derive(|| t!("score-otherwise"));
            view! {
                <div class="score-line" class:hit=move || draft.applies(&Part::Table(id.get_value()))>
                    <span>{name}</span>
                    {lines.results(Results::otherwise(draft, id), name)}
                </div>
            }
        })
    };
    let open_table = move || {
        view! { <MenuItem icon="table" label=t!("score-as-table") on_choose=move || draft.open_table.set(Some(id.get_value())) /> }
            .into_any()
    };
    view! {
        <article class="card value-card" aria-label=card.name data-drop=move || card.target() data-accepts="block condition">
            <header>
                {card.title(Signal::stored("score"))}
                <span>{t!("score-about")}</span>
                {card.output(Signal::derive(move || Some(scorecard.get()?.score.path)))}
                {card.menu(open_table)}
            </header>
            <div class="score-lines">
                <For each=move || ids.get() key=String::clone children=move |row| lines.line(row) />
                {otherwise}
                {lines.footer()}
            </div>
            {card.remarks()}
        </article>
    }
}

impl Lines {
    fn part(self, row: String) -> Part {
        Part::Row { table: self.id.get_value(), id: row }
    }

    fn edit(self, edit: impl FnOnce(Rows) -> Edit) {
        let document = self.draft.now();
        if let Some(rows) = document.as_policy().and_then(|policy| policy.rows(Some(self.id.read_value().as_str()))) {
            self.draft.apply(edit(rows));
        }
    }

    fn focus(self, row: String, control: &str) {
        browser::focus_soon(format!("{} {control}", Target::Card(self.part(row)).selector()));
    }

    fn line(self, id: String) -> AnyView {
        let Self { draft, table, card, .. } = self;
        let part = StoredValue::new(self.part(id.clone()));
        let id = StoredValue::new(id);
        let index = Memo::new(move |_| table.read().row_index(&id.read_value()).unwrap_or_default());
        let row =
            Memo::new(move |_| table.read().rules.get(index.get()).map(|it| Rule::from(&**it)).unwrap_or_default());
        let band = Memo::new(move |_| self.bands.read().get(&*id.read_value()).cloned());
        let is_band = Memo::new(move |_| band.read().is_some());
        let name = Signal::derive(move || t!("score-line-inline", number = index.get() + 1, score = card.name.get()));
        let condition = move |is_band| match is_band {
            true => self.band(band, name),
            false => view! { <ConditionLine part=part.get_value() name /> }.into_any(),
        };
        let heading = move || {
            let (bands, _) = band.get().filter(|(_, at)| *at == 0)?;
            let field = sentence::label(&bands.field, &draft.fields.read()).text();
            Some(view! { <p class="row bands">{rich!("bands-of"; field = view! { <b>{field}</b> })}</p> })
        };
        view! {
            {heading}
            <div
                class="score-line"
                class:band=is_band
                class:hit=move || draft.applies(&part.read_value())
                role="group"
                aria-label=move || t!("score-line", number = index.get() + 1)
                data-drop=Target::Card(part.get_value()).write()
                data-accepts=move || (!is_band.get()).then_some("block condition")
            >
                {keyed_view(move || Some(is_band.get()), condition)}
                {self.results(Results { draft, table: self.id, row: row.into() }, name)}
                <Menu label=Signal::derive(move || t!("rule-options", rule = name.get()))>
                    {untrack(|| match band.get() {
                        Some(band) => self.band_items(band),
                        None => self.line_items(id.get_value(), index.get()),
                    })}
                </Menu>
                <Remarks part=part.get_value() />
            </div>
        }
        .into_any()
    }

    /// The boxes for the reason and the points.
    fn results(self, results: Results, line: Signal<String>) -> AnyView {
        let column =
            move |field: Option<Field>| self.columns.get().into_iter().find(|it| field.is_some() && it.field == field);
        let reasons = move || column(self.scorecard.get()?.reasons);
        let score = move || column(Some(self.scorecard.get()?.score));
        let has_reasons = Memo::new(move |_| reasons().is_some());
        let reason = move || match has_reasons.get() {
            true => {
                let label = Signal::derive(move || t!("score-reason-of", line = line.get()));
                let text = Memo::new(move |_| results.text(reasons()));
                cell("reason", label, t!("score-reason"), text, move |text| results.write(untrack(reasons), text))
            }
            false => view! { <span></span> }.into_any(),
        };
        let points = Memo::new(move |_| match results.text(score()) {
            text if text.starts_with(|first: char| first.is_ascii_digit()) && text != "0" => format!("+{text}"),
            text => text,
        });
        let label = Signal::derive(move || t!("score-points-of", line = line.get()));
        let write = move |text: &str| results.write(untrack(score), text.trim().trim_start_matches(['+', '＋']));
        (reason, cell("points", label, t!("score-points"), points, write)).into_any()
    }

    /// A band's lower limit is typed. Its upper one is the next band's.
    fn band(self, band: Memo<Option<Band>>, line: Signal<String>) -> AnyView {
        let draft = self.draft;
        let field = move || Field::find(&draft.fields.read(), &band.get()?.0.field).cloned();
        let limit = move |above: bool| {
            let (bands, at) = band.get()?;
            let limit = bands.limits.get(if above { at } else { at.checked_sub(1)? })?;
            Some(limit.as_ref().zip(field()).map(|(limit, field)| typed::field_text(limit, &field)).unwrap_or_default())
        };
        let includes_upper = move || band.get().is_some_and(|(bands, _)| bands.includes_upper).to_string();
        let write = move |text: &str| -> Result<(), Message> {
            let Some(((bands, at), field)) = untrack(|| band.get().zip(field())) else { return Ok(()) };
            let limit = (!text.trim().is_empty()).then(|| typed::field_value(text, &field)).transpose()?;
            draft.apply(bands.set_limit(at.saturating_sub(1), limit)?);
            Ok(())
        };
        let has_lower = Memo::new(move |_| limit(false).is_some());
        let lower = move || {
            has_lower.get().then(|| {
                let label = Signal::derive(move || t!("bands-limit-of", line = line.get()));
                let text = Memo::new(move |_| limit(false).unwrap_or_default());
                let words = move || t!("bands-lower", includes_upper = includes_upper());
                view! { <span>{words}</span>{cell("limit", label, t!("bands-limit"), text, write)} }
            })
        };
        let upper = move || {
            let limit = Some(limit(true)?).filter(|limit| !limit.is_empty()).unwrap_or("…".into());
            Some(match has_lower.get() {
                true => t!("bands-upper", includes_upper = includes_upper(), limit = limit),
                false => t!("bands-lowest", includes_upper = includes_upper(), limit = limit),
            })
        };
        let mark = move || {
            let (bands, at) = band.get()?;
            let expr = draft.vocabulary.read().compile(&bands.condition(at), &Part::Scope, &mut Vec::new())?;
            // Only one of the bands can apply, so a cross on each of the others would say nothing.
            let truth = draft.truth(&expr).filter(|truth| *truth != Truth::False)?;
            Some(view! { <span class="cond">{truth_mark(truth)}</span> })
        };
        view! { <div class="when">{lower}<span>{upper}</span>{mark}</div> }.into_any()
    }

    fn band_items(self, (bands, at): Band) -> AnyView {
        let draft = self.draft;
        let flip = if bands.includes_upper { t!("bands-limit-above") } else { t!("bands-limit-below") };
        let bands = StoredValue::new(bands);
        let split = move || {
            let (edit, id) = bands.get_value().split(at, &self.table.get_untracked());
            draft.apply(edit);
            self.focus(id, "input");
        };
        let flipped = move || bands.with_value(|bands| bands.set_includes_upper(!bands.includes_upper));
        let all = move || Edit::RemoveRules { ids: bands.read_value().rows.iter().map(|row| row.id.clone()).collect() };
        view! {
            <MenuItem icon="plus" label=t!("bands-split") on_choose=split />
            <MenuItem icon="edit" label=flip on_choose=move || draft.apply(flipped()) />
            <MenuItem icon="minus" label=t!("bands-remove") on_choose=move || draft.apply(bands.get_value().remove(at)) />
            <MenuItem icon="trash" label=t!("bands-remove-all") on_choose=move || self.edit(|rows| rows.edit(all())) />
        }
        .into_any()
    }

    fn line_items(self, id: String, index: usize) -> AnyView {
        let rows = self.table.get().rules;
        let bands = self.bands.get();
        // Bands are passed as a whole, since a line between two of them would break them up.
        let starts =
            Vec::from_iter((0..rows.len()).filter(|&at| bands.get(&rows[at].id).is_none_or(|band| band.1 == 0)));
        let place = starts.iter().position(|&start| start == index).unwrap_or_default();
        let neighbour = |by| Some(rows[*starts.get(place.checked_add_signed(by)?)?].id.clone());
        let [previous, next, after_next] = [-1, 1, 2].map(neighbour);
        let (is_first, is_last) = (previous.is_none(), next.is_none());
        let id = StoredValue::new(id);
        let ids = move || vec![id.get_value()];
        let move_before = move |before: Option<String>| {
            move || {
                let edit = Edit::MoveRules { ids: ids(), before: before.clone() };
                self.focus(id.get_value(), "> button");
                self.edit(|rows| rows.edit(edit));
            }
        };
        let duplicate = move || self.edit(|rows| rows.duplicate(&ids(), next.clone()));
        let remove = move || {
            browser::focus_soon(Target::NewLine(self.id.get_value()).selector());
            self.edit(|rows| rows.edit(Edit::RemoveRules { ids: ids() }));
            announce(t!("score-line-removed"));
        };
        view! {
            <MenuItem icon="up" label=t!("rule-move-up") disabled=is_first on_choose=move_before(previous) />
            <MenuItem icon="lower" label=t!("rule-move-down") disabled=is_last on_choose=move_before(after_next) />
            <MenuItem icon="plus" label=t!("rule-duplicate") on_choose=duplicate />
            <MenuItem icon="trash" label=t!("button-delete") on_choose=remove />
        }
        .into_any()
    }

    fn footer(self) -> AnyView {
        let Self { draft, id, card, scorecard, .. } = self;
        let checks = expect_context::<Checks>();
        let add = move |_| {
            self.edit(|rows| {
                let row = rows.fresh_ids().next().unwrap_or_default();
                self.focus(row.clone(), ".slot");
                rows.add(row, None)
            });
        };
        let banded = move || {
            let is_own = |field: &Field| field.table.as_ref() == Some(&id.read_value());
            let fields = draft.offered_fields().into_iter().filter(|field| field.kind.is_ordered() && !is_own(field));
            let item = |field: Field| {
                let (icon, label) = (field_icon(draft, &field), sentence::field_label(&field).text());
                view! { <MenuItem icon label on_choose=move || add_bands(draft, &id.get_value(), &field) /> }
            };
            let items = Vec::from_iter(fields.map(item));
            let none = items.is_empty().then(|| view! { <small class="option">{t!("bands-no-fields")}</small> });
            (items, none)
        };
        let reasons = move || {
            let Field { path, order, at_most, .. } = scorecard.get()?.reasons?;
            let order = order.map_or("lines", |order| if order.lowest_first { "lowest" } else { "highest" });
            let words = match at_most {
                Some(most) => t!("score-reasons-limited", order = order, most = count(most)),
                None => t!("score-reasons", order = order),
            };
            Some(
                view! { <button type="button" class="link" on:click=move |_| draft.open(Popup::Field(path.clone()))>{words}</button> },
            )
        };
        let range = move || {
            let score = scorecard.get()?.score;
            let checked = checks.checked.read();
            let range = checked.as_ref()?.ranges.iter().find(|range| range.path == score.path)?;
            let [lowest, highest] = [range.lowest, range.highest].map(|end| Some(sentence::field_number(end?, &score)));
            Some(match (lowest, highest) {
                (Some(lowest), Some(highest)) => t!("score-range", lowest = lowest, highest = highest),
                (Some(lowest), None) => t!("score-range-from", lowest = lowest),
                (None, highest) => t!("score-range-to", highest = highest?),
            })
        };
        view! {
            <div class="row wrap score-tools">
                <button
                    type="button"
                    class="link row drop-spot"
                    data-drop=Target::NewLine(id.get_value()).write()
                    data-accepts="block condition"
                    data-stops="block condition"
                    data-say=move || t!("score-drop-line", score = card.name.get())
                    on:click=add
                >
                    <Icon name="plus" />{t!("score-add-line")}
                </button>
                <span
                    class="drop-spot"
                    data-drop=Target::Bands(id.get_value()).write()
                    data-accepts="block"
                    data-stops="block"
                    data-say=move || t!("bands-drop", score = card.name.get())
                >
                    <Menu label=t!("bands-add") text=t!("bands-add")>{untrack(banded)}</Menu>
                </span>
                <small class="end">{reasons}</small>
                <small>{range}</small>
            </div>
        }
        .into_any()
    }
}
