//! The table's cursor, and what keys and the clipboard do to the cells.

use std::ops::RangeInclusive;

use leptos::prelude::*;
use model::grid::{Notation, Style, clipboard};
use model::{Column, sentence};
use web_sys::KeyboardEvent;

use crate::browser;
use crate::components::{announce, toast};
use crate::editor::Draft;
use crate::editor::policy::RuleList;

pub const GRID: &str = "#rule-table";
const PAGE: isize = 10;

/// A row among those listed, and a column.
pub type Cell = (usize, usize);

#[derive(Clone, Copy)]
pub struct Sheet {
    draft: Draft,
    list: RuleList,
    pub columns: Memo<Vec<Column>>,
    pub cursor: Memo<Cell>,
    /// The opposite corners of the selection. The second is the cursor.
    corners: RwSignal<[Cell; 2]>,
    /// The text in the cursor's cell while it is being edited.
    pub typing: RwSignal<Option<String>>,
    pub error: RwSignal<Option<String>>,
}

impl Sheet {
    pub fn new(draft: Draft, list: RuleList) -> Self {
        let columns = Memo::new(move |_| draft.policy(Column::all));
        let corners = RwSignal::new([(0, 0); 2]);
        let cursor = Memo::new(move |_| within(corners.get()[1], list, columns));
        Self { draft, list, columns, cursor, corners, typing: RwSignal::new(None), error: RwSignal::new(None) }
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
        self.error.set(None);
        if browser::find(&format!("#{}", cell_id(cell))).inspect(|cell| browser::scroll_to(cell)).is_none() {
            self.list.reveal.set(self.list.listed.read().get(cell.0).cloned());
        }
    }

    fn step(self, rows: isize, columns: isize, extend: bool) {
        let (row, column) = self.cursor.get();
        self.go_to((row.saturating_add_signed(rows), column.saturating_add_signed(columns)), extend);
    }

    /// Starts editing with `first` typed, or else with what the cell holds.
    pub fn edit(self, first: Option<String>) {
        let (row, column) = self.cursor.get();
        let held = || self.texts(row..=row, column..=column, Style::Screen).0.concat().concat();
        if row < self.list.listed.read().len() {
            self.typing.set(Some(first.unwrap_or_else(held)));
        }
    }

    /// Writes what was typed into its cell. False if that cannot be read.
    pub fn commit(self) -> bool {
        let Some(text) = self.typing.get_untracked() else { return true };
        let (row, column) = self.cursor.get_untracked();
        let unchanged = untrack(|| self.texts(row..=row, column..=column, Style::Screen)).0 == [[text.as_str()]];
        let written = unchanged || self.write((row, column), &[vec![text]], &Notation::TYPED);
        if written {
            self.typing.set(None);
        }
        written
    }

    fn write(self, (row, column): Cell, block: &[Vec<String>], notation: &Notation) -> bool {
        let (listed, columns, document) =
            (self.list.listed.get_untracked(), self.columns.get_untracked(), self.draft.now());
        let Some(policy) = document.as_policy() else { return false };
        let edit = policy.write_block(&listed[row.min(listed.len())..], &columns[column..], block, notation);
        self.error.set(edit.as_ref().err().cloned());
        edit.map(|edit| self.draft.apply(edit)).is_ok()
    }

    /// The cells of an area, and how many of its rules also have a condition that no cell holds.
    fn texts(
        self,
        rows: RangeInclusive<usize>,
        columns: RangeInclusive<usize>,
        style: Style,
    ) -> (Vec<Vec<String>>, usize) {
        let (listed, all, document) = (self.list.listed.get(), self.columns.get(), self.draft.now());
        let ids: std::collections::HashSet<_> = listed.get(rows).into_iter().flatten().collect();
        let rules =
            document.as_policy().into_iter().flat_map(|policy| &policy.rules).filter(|rule| ids.contains(&rule.id));
        let rows: Vec<_> = rules.map(|rule| Column::texts(&all, rule, style)).collect();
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
        // The cells may come from any country's spreadsheet, so `1,500` is refused and not guessed at.
        self.write(corner, &block, &Notation::default())
    }

    /// Copies the selection's first row over its others, or the row above into a selection of one row.
    pub fn fill_down(self) {
        let (rows, columns) = self.area();
        let from = if rows.start() == rows.end() { rows.start().checked_sub(1) } else { Some(*rows.start()) };
        if from.is_some_and(|from| self.spread(self.texts(from..=from, columns, Style::File).0)) {
            announce("Filled down.");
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
                toast(
                    "Conditions that fit in no column were not copied. To copy whole rules, tick them and press Copy.",
                );
                clipboard::write(&texts)
            }
            (texts, _) => clipboard::write(&texts),
        }
    }

    pub fn paste(self, text: &str) {
        let block = clipboard::read(text);
        let rows = sentence::counted(block.len(), "row");
        if self.spread(block) {
            toast(format!("{rows} pasted. Undo takes it back."));
        }
    }

    pub fn keyed(self, event: &KeyboardEvent) {
        let (command, extend, key) = (event.ctrl_key() || event.meta_key(), event.shift_key(), event.key());
        let (typing, back) = (self.typing.read().is_some(), if extend { -1 } else { 1 });
        let reach = if command { isize::MAX } else { 1 };
        match key.as_str() {
            _ if event.is_composing() => return,
            "Enter" if typing => self.step(back, 0, false),
            "Tab" if typing => self.step(0, back, false),
            "Escape" if typing => {
                self.typing.set(None);
                self.error.set(None);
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
                let (listed, rows) = (self.list.listed.get(), self.area().0);
                let on = !listed.get(*rows.start()).is_some_and(|id| self.list.is_selected(id));
                listed.get(rows).into_iter().flatten().for_each(|id| self.list.tick(id, on, false));
            }
            "a" if command => self.corners.set([(usize::MAX, usize::MAX), (0, 0)]),
            "d" if command => self.fill_down(),
            _ if !command && key.chars().count() == 1 => self.edit(Some(key)),
            _ => return,
        }
        event.prevent_default();
        if self.typing.read().is_none() {
            _ = browser::find(GRID).map(|grid| browser::focus_in_place(&grid));
        }
    }
}

pub fn cell_id((row, column): Cell) -> String {
    format!("cell-{row}-{column}")
}

fn within((row, column): Cell, list: RuleList, columns: Memo<Vec<Column>>) -> Cell {
    (row.min(list.listed.read().len().saturating_sub(1)), column.min(columns.read().len().saturating_sub(1)))
}
