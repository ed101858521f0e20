//! The table's cursor, and what keys and the clipboard do to the cells.

use std::ops::RangeInclusive;

use leptos::prelude::*;
use messages::{count, t};
use model::Column;
use model::grid::{Style, clipboard};
use web_sys::KeyboardEvent;

use super::refusal::{Attempt, Cell, Refusal};
use crate::browser;
use crate::components::{announce, toast};
use crate::draft::Draft;
use crate::editor::policy::rule_list::{RuleFilter, RuleList};

/// The box that has the focus for as long as the table has it.
pub const INPUT: &str = ".cell-input";
/// The code of a key that an input method takes for itself.
const INPUT_METHOD_KEY: u32 = 229;
const PAGE: isize = 10;

#[derive(Clone, Copy)]
pub struct TableState {
    draft: Draft,
    list: RuleList,
    pub columns: Memo<Vec<Column>>,
    pub cursor: Memo<Cell>,
    /// The opposite corners of the selection. The second is the cursor.
    corners: RwSignal<[Cell; 2]>,
    /// The text in the cursor's cell while it is being edited.
    pub typing: RwSignal<Option<String>>,
    pub refusal: RwSignal<Option<Refusal>>,
}

impl TableState {
    pub fn new(draft: Draft, list: RuleList) -> Self {
        let columns = Memo::new(move |old: Option<&Vec<Column>>| {
            let own = draft.added_columns.get().into_iter().filter(|(table, _)| *table == list.table());
            // A table's column does not vanish with the last cell that tests it.
            let kept = old.into_iter().flatten().filter_map(|column| match column {
                Column::Field(field) if list.is_table() => Some(field.path.clone()),
                _ => None,
            });
            let added = Vec::from_iter(own.map(|(_, path)| path).chain(kept));
            let columns = list.rows(|rows| {
                let mut columns = rows.columns(&added, &draft.formula_fields.read());
                let is_named = rows.table.is_none_or(|table| table.rules.iter().any(|row| row.name.is_some()));
                columns.retain(|column| is_named || *column != Column::Name);
                columns
            });
            // A table that is being removed has none, and the grid needs one.
            if columns.is_empty() { vec![Column::Name] } else { columns }
        });
        let corners = RwSignal::new([(0, 0); 2]);
        let cursor = Memo::new(move |_| within(corners.get()[1], list, columns));
        Self { draft, list, columns, cursor, corners, typing: RwSignal::new(None), refusal: RwSignal::new(None) }
    }

    /// The rows and the columns that are selected.
    pub fn area(self) -> (RangeInclusive<usize>, RangeInclusive<usize>) {
        let [a, b] = self.corners.get().map(|corner| within(corner, self.list, self.columns));
        (a.0.min(b.0)..=a.0.max(b.0), a.1.min(b.1)..=a.1.max(b.1))
    }

    /// Does nothing while the cell holds something that cannot be read, so that it is not lost.
    pub fn go_to(self, cell: Cell, extend: bool) {
        if !self.commit() {
            return;
        }
        let cell = within(cell, self.list, self.columns);
        self.corners.update(|corners| *corners = [if extend { corners[0] } else { cell }, cell]);
        self.refusal.set(None);
        if browser::find(&format!("#{}", cell_id(cell))).inspect(|cell| browser::scroll_to(cell)).is_none() {
            self.list.reveal.set(self.list.listed.read().get(cell.0).cloned());
        }
    }

    fn step(self, rows: isize, columns: isize, extend: bool) {
        let (row, column) = self.cursor.get();
        self.go_to((row.saturating_add_signed(rows), column.saturating_add_signed(columns)), extend);
    }

    /// Edits the cursor's cell with `typed` in it, or else with what it holds.
    pub fn edit(self, typed: Option<String>) {
        let (row, column) = self.cursor.get();
        let held = || self.texts(row..=row, column..=column, Style::Screen).0.concat().concat();
        self.refusal.set(None);
        self.typing.set((row < self.list.listed.read().len()).then(|| typed.unwrap_or_else(held)));
    }

    /// Writes what was typed into its cell. False if that cannot be read.
    pub fn commit(self) -> bool {
        let Some(text) = self.typing.get_untracked() else { return true };
        let (row, column) = self.cursor.get_untracked();
        let unchanged = untrack(|| self.texts(row..=row, column..=column, Style::Screen)).0 == [[text.as_str()]];
        let written = unchanged || self.write(Attempt::new((row, column), vec![vec![text]]));
        if written {
            self.typing.set(None);
        }
        written
    }

    fn write(self, attempt: Attempt) -> bool {
        let listed = self.list.listed.get_untracked();
        let columns = self.columns.get_untracked();
        let document = self.draft.now();
        let Some(rows) = document.as_policy().and_then(|policy| policy.rows(self.list.table().as_deref())) else {
            return false;
        };
        let (row, column) = attempt.corner;
        let Attempt { block, notation, .. } = &attempt;
        let ids = &listed[row.min(listed.len())..];
        let filtered =
            self.list.filter.get_untracked() != RuleFilter::All || !self.list.search.read_untracked().trim().is_empty();
        let added = block.len().saturating_sub(ids.len());
        let edit = match rows.write_block(ids, &columns[column..], block, notation) {
            Ok(_) if added > 0 && filtered && !attempt.lifts_filter => Err(Refusal::of_filter(&attempt, added)),
            edit => edit.map_err(|error| Refusal::of_cell(&attempt, error)),
        };
        // Leaving the cell tries it once more, which must not redraw the answer that is being pressed.
        if self.refusal.read_untracked().as_ref() != edit.as_ref().err() {
            self.refusal.set(edit.as_ref().err().cloned());
        }
        edit.map(|edit| self.draft.apply(edit)).is_ok()
    }

    /// Tries a refused block again, as one of its refusal's answers has it.
    pub fn answer(self, attempt: Attempt) {
        let lifts_filter = attempt.lifts_filter;
        if self.write(attempt) {
            self.typing.set(None);
            announce(t!("table-written"));
            if lifts_filter {
                self.list.clear_filter();
                self.go_to((usize::MAX, self.cursor.get_untracked().1), false);
            }
        }
        focus_input();
    }

    /// The cells of an area, and how many of its rules also have a condition that no cell holds.
    fn texts(
        self,
        rows: RangeInclusive<usize>,
        columns: RangeInclusive<usize>,
        style: Style,
    ) -> (Vec<Vec<String>>, usize) {
        let listed = self.list.listed.get();
        let all = self.columns.get();
        let ids = listed.get(rows).unwrap_or_default();
        let texts = |(_, rule): (_, std::sync::Arc<_>)| Column::texts(&all, &rule, style);
        let rows: Vec<_> = untrack(|| self.list.rows(|rows| rows.find(ids).map(texts).collect()));
        let partial = rows.iter().filter(|(_, rest)| rest.is_some()).count();
        (rows.into_iter().map(|(texts, _)| texts[columns.clone()].to_vec()).collect(), partial)
    }

    /// Repeats `block` over the selection if that is a multiple of it, as spreadsheets do.
    fn spread(self, block: Vec<Vec<String>>) -> bool {
        let (rows, columns) = self.area();
        let corner = (*rows.start(), *columns.start());
        let block = match &block[..] {
            [only] if only.len() == 1 => vec![vec![only[0].clone(); columns.count()]; rows.count()],
            [only] => vec![only.clone(); rows.count()],
            _ => block,
        };
        self.write(Attempt::new(corner, block))
    }

    /// Copies the selection's first row over its others, or the row above into a selection of one row.
    pub fn fill_down(self) {
        let (rows, columns) = self.area();
        let from = if rows.start() == rows.end() { rows.start().checked_sub(1) } else { Some(*rows.start()) };
        if from.is_some_and(|from| self.spread(self.texts(from..=from, columns, Style::File).0)) {
            announce(t!("table-filled"));
        }
    }

    pub fn clear(self) {
        if !self.list.listed.read().is_empty() {
            self.spread(vec![vec![String::new()]]);
        }
    }

    pub fn copy(self) -> String {
        let (rows, columns) = self.area();
        let several = columns.start() != columns.end();
        match self.texts(rows, columns, Style::File) {
            (texts, partial) if partial > 0 && several => {
                toast(t!("table-partly-copied"));
                clipboard::write(&texts)
            }
            (texts, _) => clipboard::write(&texts),
        }
    }

    pub fn paste(self, text: &str) {
        let block = clipboard::read(text);
        let rows = block.len();
        if self.spread(block) {
            toast(t!("table-pasted", rows = count(rows)));
        }
    }

    pub fn keyed(self, event: &KeyboardEvent) {
        let command = event.ctrl_key() || event.meta_key();
        let extend = event.shift_key();
        let key = event.key();
        let typing = self.typing.read().is_some();
        let back = if extend { -1 } else { 1 };
        let reach = if command { isize::MAX } else { 1 };
        match key.as_str() {
            _ if event.is_composing() || event.key_code() == INPUT_METHOD_KEY => return,
            "Tab" if !extend && self.refusal.read().as_ref().is_some_and(|it| !it.answers.is_empty()) => {
                event.prevent_default();
                return browser::focus_soon(".cell-error button".into());
            }
            "Enter" if typing => self.step(back, 0, false),
            "Tab" if typing => self.step(0, back, false),
            "Escape" if typing || self.refusal.read().is_some() => {
                self.typing.set(None);
                self.refusal.set(None);
            }
            _ if typing => return,
            "ArrowUp" => self.step(-reach, 0, extend),
            "ArrowDown" => self.step(reach, 0, extend),
            "ArrowLeft" => self.step(0, -reach, extend),
            "ArrowRight" => self.step(0, reach, extend),
            "PageUp" => self.step(-PAGE, 0, extend),
            "PageDown" => self.step(PAGE, 0, extend),
            "Home" => self.step(if command { -reach } else { 0 }, isize::MIN, extend),
            "End" => self.step(if command { reach } else { 0 }, isize::MAX, extend),
            "Enter" | "F2" => self.edit(None),
            "Delete" | "Backspace" => self.clear(),
            " " => {
                let listed = self.list.listed.get();
                let rows = self.area().0;
                let on = !listed.get(*rows.start()).is_some_and(|id| self.list.is_selected(id));
                listed.get(rows).into_iter().flatten().for_each(|id| self.list.tick(id, on, false));
            }
            "a" if command => self.corners.set([(usize::MAX, usize::MAX), (0, 0)]),
            "d" if command => self.fill_down(),
            _ => return,
        }
        event.prevent_default();
    }
}

pub fn focus_input() {
    _ = browser::find(INPUT).map(|input| browser::focus_in_place(&input));
}

pub fn has_focus() -> bool {
    document().active_element().is_some_and(|active| active.matches(INPUT).unwrap_or(false))
}

pub fn cell_id((row, column): Cell) -> String {
    format!("cell-{row}-{column}")
}

fn within((row, column): Cell, list: RuleList, columns: Memo<Vec<Column>>) -> Cell {
    (row.min(list.listed.read().len().saturating_sub(1)), column.min(columns.read().len().saturating_sub(1)))
}
