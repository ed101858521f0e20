//! Which rules, or rows of a table, are listed and selected, and what can be done to several at once. Cards and
//! grid share it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use findings::Severity;
use leptos::prelude::*;
use messages::{count, t};
use model::grid::spelling::narrow;
use model::{Edit, Outcome, Part, Rows, Rule, Side, sentence};

use crate::browser;
use crate::canvas::{DragItem, Target};
use crate::components::{announce, toast};
use crate::draft::{Checks, Draft};

/// Where this browser keeps copied rules, so that they reach another policy or another tab.
const CLIPBOARD: &str = "copied rules";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum RuleFilter {
    #[default]
    All,
    Outcome(Outcome),
    Changed,
    NeedingWork,
}

#[derive(Clone, Copy)]
pub struct RuleList {
    draft: Draft,
    /// The id of the table whose rows it lists in place of the rules.
    table: StoredValue<Option<String>>,
    pub search: RwSignal<String>,
    pub filter: RwSignal<RuleFilter>,
    /// Every rule's id, in order.
    pub ids: Memo<Arc<Vec<String>>>,
    /// Those that the search and the filter let through. A rule does not vanish while it is being edited.
    pub listed: Memo<Arc<Vec<String>>>,
    /// The ids of the selected rules, in order.
    pub selected: Memo<Vec<String>>,
    /// Set it to an id to scroll there.
    pub reveal: RwSignal<Option<String>>,
    /// How many rules there are to paste.
    pub copied: RwSignal<usize>,
    ticked: RwSignal<HashSet<String>>,
    last_ticked: StoredValue<Option<String>>,
}

impl RuleList {
    pub fn provide(draft: Draft, table: Option<String>) {
        let table = StoredValue::new(table);
        let checks = expect_context::<Checks>();
        let search = RwSignal::new(String::new());
        let filter = RwSignal::new(RuleFilter::All);
        let ticked = RwSignal::new(HashSet::new());
        // Most edits leave the order alone, and then nothing is allocated.
        let ids = Memo::new(move |old: Option<&Arc<Vec<String>>>| {
            read_rows(draft, table, |rows| {
                let now = rows.iter().map(|(id, _)| id);
                old.filter(|old| old.iter().eq(now.clone()))
                    .cloned()
                    .unwrap_or_else(|| Arc::new(now.cloned().collect()))
            })
        });
        let listed = Memo::new(move |_| match (ids.get(), search.read().trim().to_lowercase(), filter.get()) {
            (ids, search, RuleFilter::All) if search.is_empty() => ids,
            (_, search, filter) => {
                Arc::new(untrack(|| read_rows(draft, table, |rows| matching(rows, &search, filter, draft, checks))))
            }
        });
        let selected = Memo::new(move |_| match ticked.read() {
            ticked if ticked.is_empty() => Vec::new(),
            ticked => listed.read().iter().filter(|id| ticked.contains(*id)).cloned().collect(),
        });
        let list = Self {
            draft,
            table,
            search,
            filter,
            ids,
            listed,
            selected,
            reveal: RwSignal::new(None),
            copied: RwSignal::new(clipboard().map_or(0, |(rules, _)| rules)),
            ticked,
            last_ticked: StoredValue::new(None),
        };
        provide_context(list);
        browser::listen("storage", move |_: web_sys::Event| list.copied.set(clipboard().map_or(0, |(rules, _)| rules)));
        Effect::new(move || {
            if let Some(id) = draft.shown.get().and_then(|part| list.id_of(part)) {
                if !listed.read_untracked().contains(&id) {
                    list.clear_filter();
                }
                list.reveal.set(Some(id));
            }
        });
    }

    /// Reads the rules or rows, tracked.
    pub fn rows<T: Default>(self, read: impl FnOnce(Rows) -> T) -> T {
        read_rows(self.draft, self.table, read)
    }

    pub fn table(self) -> Option<String> {
        self.table.get_value()
    }

    pub fn is_table(self) -> bool {
        self.table.read_value().is_some()
    }

    pub fn part(self, id: String) -> Part {
        Part::of_row(self.table(), id)
    }

    fn id_of(self, part: Part) -> Option<String> {
        let (Part::Rule(id) | Part::Row { id, .. }) = &part else { return None };
        (self.part(id.clone()) == part).then(|| id.clone())
    }

    /// Finds the grip of a rule's card, or of its row in the grid.
    pub fn grip_selector(self, id: &str) -> String {
        format!("{} button.grip", Target::Card(self.part(id.into())).selector())
    }

    fn index(self, id: &String) -> Option<usize> {
        self.ids.read_untracked().iter().position(|found| found == id)
    }

    fn edit(self, edit: impl FnOnce(Rows) -> Edit) {
        _ = untrack(|| self.rows(|rows| Some(edit(rows)))).map(|edit| self.draft.apply(edit));
    }

    /// The rule with this id and its index, tracked as the draft changes.
    pub fn rule(self, id: String) -> (Memo<Arc<Rule>>, Memo<usize>) {
        let index = Memo::new(move |_| self.ids.read().iter().position(|found| *found == id).unwrap_or(usize::MAX));
        let rule = Memo::new(move |old: Option<&Arc<Rule>>| {
            // A removed rule keeps its last content until its card has gone.
            self.rows(|rows| rows.get(index.get())).or(old.cloned()).unwrap_or_default()
        });
        (rule, index)
    }

    pub fn clear_filter(self) {
        self.search.set(String::new());
        self.filter.set(RuleFilter::All);
    }

    pub fn is_selected(self, id: &str) -> bool {
        self.ticked.read().contains(id)
    }

    /// With `extend`, also every rule between this one and the one ticked last.
    pub fn tick(self, id: &str, on: bool, extend: bool) {
        let listed = self.listed.get_untracked();
        let place = |id: &str| listed.iter().position(|found| found == id);
        let Some(here) = place(id) else { return };
        let from = self.last_ticked.get_value().filter(|_| extend).and_then(|last| place(&last)).unwrap_or(here);
        self.ticked.update(|ticked| {
            for id in &listed[from.min(here)..=from.max(here)] {
                _ = if on { ticked.insert(id.clone()) } else { ticked.remove(id) };
            }
        });
        self.last_ticked.set_value(Some(id.into()));
    }

    pub fn select(self, ids: &[String]) {
        self.ticked.set(ids.iter().cloned().collect());
    }

    /// The selection if `id` is in it, or else that rule alone.
    pub fn with_selection(self, id: &str) -> Vec<String> {
        if self.ticked.read_untracked().contains(id) { self.selected.get_untracked() } else { vec![id.into()] }
    }

    /// The id of the rule `by` places after `id`.
    pub fn neighbour(self, id: &str, by: isize) -> Option<String> {
        let ids = self.ids.get_untracked();
        ids.get(ids.iter().position(|found| found == id)?.checked_add_signed(by)?).cloned()
    }

    /// Adds an empty rule, and returns its id.
    pub fn add(self, before: Option<String>) -> String {
        let of_row = untrack(|| self.rows(|rows| rows.table.and_then(|_| rows.fresh_ids().next())));
        let id = of_row.unwrap_or_else(|| self.draft.next_rule_id());
        self.edit(|rows| rows.add(id.clone(), before));
        self.clear_filter();
        self.reveal.set(Some(id.clone()));
        id
    }

    /// Adds an empty rule, and puts the focus where its first condition goes.
    pub fn add_and_focus(self, before: Option<String>) {
        let card = Target::Card(self.part(self.add(before))).selector();
        browser::focus_soon(format!("{card} .slot"));
    }

    /// Moves the rules in front of the one with the id `before`, or to the end.
    pub fn move_before(self, ids: Vec<String>, before: Option<String>) {
        let first = ids.first().cloned();
        self.edit(|rows| rows.edit(Edit::MoveRules { ids, before }));
        if let Some(index) = first.as_ref().and_then(|id| self.index(id)) {
            announce(t!("rules-moved", position = index + 1));
        }
        if let Some(id) = &first {
            browser::focus_if_lost(self.grip_selector(id));
        }
        self.reveal.set(first);
    }

    pub fn remove(self, ids: Vec<String>) {
        let rows = count(ids.len());
        toast(if self.is_table() { t!("rows-deleted", rows = rows) } else { t!("rules-deleted", rules = rows) });
        // The focus goes to the rule after the first that is removed, or else to the last one before it.
        let listed = self.listed.get_untracked();
        let removed: HashSet<_> = ids.iter().collect();
        let (before, after) = listed.split_at(listed.iter().position(|id| removed.contains(id)).unwrap_or(0));
        let next = after.iter().find(|id| !removed.contains(id)).or(before.last());
        browser::focus_soon(next.map_or_else(|| Target::NewRule.selector(), |id| self.grip_selector(id)));
        self.reveal.set(next.cloned());
        self.ticked.write().retain(|id| !removed.contains(id));
        self.edit(|rows| rows.edit(Edit::RemoveRules { ids }));
    }

    pub fn duplicate(self, ids: &[String]) {
        let before = ids.last().and_then(|last| self.neighbour(last, 1));
        if let Some(edit) = untrack(|| self.rows(|rows| Some(rows.duplicate(ids, before)))) {
            self.insert(edit);
        }
    }

    pub fn copy(self, ids: &[String]) {
        let copy =
            self.draft.now().as_policy().and_then(|policy| serde_json::to_string(&policy.copy_rules(ids, None)).ok());
        if browser::storage_set(CLIPBOARD, copy.as_deref()) {
            self.copied.set(ids.len());
            toast(t!("rules-copied", rules = count(ids.len())));
        } else {
            toast(t!("rules-no-room"));
        }
    }

    /// Pastes after the selection, or at the end.
    pub fn paste(self) {
        if let Some((_, mut edits)) = clipboard() {
            if let Some(Edit::InsertRules { before, .. }) = edits.last_mut() {
                *before = self.selected.read_untracked().last().and_then(|last| self.neighbour(last, 1));
            }
            self.insert(Edit::Many(edits));
        }
    }

    /// Inserts rules, and selects them.
    fn insert(self, edit: Edit) {
        let old: HashSet<_> = self.ids.get_untracked().iter().cloned().collect();
        self.draft.apply(edit);
        let new: Vec<_> = self.ids.get_untracked().iter().filter(|id| !old.contains(*id)).cloned().collect();
        let rows = count(new.len());
        announce(if self.is_table() { t!("rows-added", rows = rows) } else { t!("rules-added", rules = rows) });
        self.clear_filter();
        self.select(&new);
        self.reveal.set(new.first().cloned());
    }

    /// These rules, as an item to drag to another place in the order.
    pub fn drag_item(self, ids: Vec<String>) -> DragItem {
        let index = ids.first().and_then(|id| self.index(id)).unwrap_or(0);
        let label = match ids.len() {
            1 => untrack(|| self.rows(|rows| rows.title(index + 1))).text(),
            rows if self.is_table() => t!("rows-count", rows = count(rows)),
            rules => t!("rules-count", rules = count(rules)),
        };
        let on_drop = move |target: &str, side| {
            let before = match (Target::read(target), side) {
                (Some(Target::Card(Part::Rule(id) | Part::Row { id, .. })), Side::Before) => Some(id),
                (Some(Target::Card(Part::Rule(id) | Part::Row { id, .. })), Side::After) => self.neighbour(&id, 1),
                _ => None,
            };
            self.move_before(ids.clone(), before);
        };
        DragItem { kind: "rule", icon: "grip", label, on_drop: Arc::new(on_drop) }
    }
}

fn read_rows<T: Default>(draft: Draft, table: StoredValue<Option<String>>, read: impl FnOnce(Rows) -> T) -> T {
    draft.policy(|policy| policy.rows(table.read_value().as_deref()).map(read).unwrap_or_default())
}

/// How many rules were copied, and the edits that bring their values and then insert them.
fn clipboard() -> Option<(usize, Vec<Edit>)> {
    let Edit::Many(edits) = serde_json::from_str(&browser::storage_get(CLIPBOARD)?).ok()? else { return None };
    let Edit::InsertRules { rules, .. } = edits.last()? else { return None };
    Some((rules.len(), edits))
}

/// The ids of the rules that pass `filter` and hold every word of `search`.
fn matching(rows: Rows, search: &str, filter: RuleFilter, draft: Draft, checks: Checks) -> Vec<String> {
    let all = |rows: Rows| Vec::from_iter((0..).map_while(|index| rows.get(index)));
    let base = draft.base.read_value();
    let base = base.as_ref().and_then(|base| base.as_policy()).filter(|_| filter == RuleFilter::Changed);
    let base = base.and_then(|base| base.rows(rows.table.map(|table| table.id.as_str()))).map(all).unwrap_or_default();
    let unchanged: HashMap<_, _> = base.iter().map(|rule| (&rule.id, rule)).collect();
    let findings = checks.findings(|found| found.severity != Severity::Note && checks.is_own(found));
    let troubled: HashSet<_> = findings
        .into_iter()
        .map(|found| found.part)
        .chain(checks.problems.get().into_iter().map(|found| found.part))
        .collect();
    let passes = |rule: &&Arc<Rule>| match filter {
        RuleFilter::All => true,
        RuleFilter::Outcome(outcome) => rule.then.outcome == Some(outcome),
        RuleFilter::Changed => unchanged.get(&rule.id) != Some(rule),
        RuleFilter::NeedingWork => troubled.contains(&rows.part(rule.id.clone())),
    };
    let plain = |text: &str| narrow(text).to_lowercase().replace(',', "");
    let search = plain(search);
    let holds_words = |rule: &&Arc<Rule>| {
        let message = rule.then.message.as_deref().unwrap_or_default();
        let name = rule.name.as_deref().unwrap_or_default();
        let fields = &rows.policy.fields;
        let said = match rows.table {
            Some(table) => sentence::row(table, &Rule::clone(rule).into(), fields),
            None => sentence::rule(rule, fields),
        };
        let text = plain(&format!("{name} {said} {message}"));
        search.split_whitespace().all(|word| text.contains(word))
    };
    all(rows).iter().filter(passes).filter(holds_words).map(|rule| rule.id.clone()).collect()
}
