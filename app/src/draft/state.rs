//! The draft on the canvas: its content, its undo history and what is open on it. Every part of an editor shares it.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use jiff::Timestamp;
use leptos::prelude::*;
use model::request::ACTION_NAME;
use model::sentence::{self, ValueTrace};
use model::{
    Catalog, Clock, Condition, Definitions, Document, Edit, EditSession, Expr, Field, FieldType, Lists, Part, Policy,
    Readings, Request, SharedDefinitions, Spot, Table, TableId, Test, Truth, Vocabulary,
};
use serde_json::Value;
use wire::{CatalogField, ChangeInfo, Comment};

use super::popup::Popup;

/// Loads the draft again from the server.
#[derive(Clone, Copy)]
pub struct Reopen(pub Callback<()>);

/// What the draft's fields and tables give for the request that is being tried.
#[derive(PartialEq)]
struct Trial {
    readings: Readings,
    values: Vec<ValueTrace>,
    /// The rows that count, and each table whose `otherwise` does.
    applying: HashSet<Part>,
}

impl Trial {
    fn new(vocabulary: &Vocabulary, request: &Request) -> Self {
        let evaluation = vocabulary.read(request, Clock::RequestOr(Timestamp::now()));
        let mut applying = HashSet::new();
        for (index, table) in vocabulary.tables().iter().enumerate() {
            let id = &table.source.id;
            let row = |&row: &usize| Part::Row { table: id.clone(), id: table.rows[row].source.id.clone() };
            match evaluation.rows(TableId(index)) {
                Ok([]) => _ = applying.insert(Part::Table(id.clone())),
                Ok(rows) => applying.extend(rows.iter().map(row)),
                Err(_) => {}
            }
        }
        Self { readings: evaluation.snapshot(), values: sentence::trace(&evaluation), applying }
    }
}

#[derive(Clone, Copy)]
pub struct Draft {
    pub change: RwSignal<ChangeInfo>,
    pub document: Memo<Arc<Document>>,
    /// The version that the draft started from.
    pub base: StoredValue<Option<Document>>,
    pub comments: StoredValue<Vec<Comment>>,
    pub catalog: RwSignal<Vec<CatalogField>>,
    pub fields: Memo<Vec<Field>>,
    pub lists: Memo<Lists>,
    /// The [offered fields](Self::offered_fields) and the inline ones.
    known_fields: Memo<Vec<Field>>,
    /// Those that a formula's text may stand for. A label means the draft's own field before one of the catalog.
    pub formula_fields: Memo<Vec<Field>>,
    /// The ids of the tables that read as scorecards.
    pub scorecards: Memo<Vec<String>>,
    /// For compiling conditions and terms. Its tables have no rows.
    pub vocabulary: Memo<Arc<Vocabulary>>,
    /// Each calculated value for the request that is being tried.
    pub values: Memo<Vec<ValueTrace>>,
    /// The id of the table whose grid is open in place of the cards.
    pub open_table: RwSignal<Option<String>>,
    /// The fields that were made columns of a table, or of the rules, before any cell tests them.
    pub added_columns: RwSignal<Vec<(Option<String>, String)>>,
    pub popup: RwSignal<Option<Popup>>,
    /// The part that the canvas should scroll to.
    pub shown: RwSignal<Option<Part>>,
    /// The request that the author is trying.
    pub trying: RwSignal<Option<Request>>,
    /// The conditions that findings point at.
    pub flagged: RwSignal<Vec<Spot>>,
    /// The actions that the draft's conditions name.
    own_actions: Memo<BTreeSet<String>>,
    /// The actions that the catalog and other policies name.
    known_actions: StoredValue<Vec<String>>,
    trial: Memo<Option<Trial>>,
    session: RwSignal<EditSession>,
    /// Counts the popups that were opened, so that what is typed in each is one undo step.
    openings: StoredValue<u32>,
}

impl Draft {
    pub fn provide(
        loaded: wire::Draft,
        document: Document,
        catalog: Vec<CatalogField>,
        action_catalog: Option<Catalog>,
        known_actions: Vec<String>,
    ) -> Self {
        let session = RwSignal::new(EditSession::new(Arc::new(document), loaded.base.as_ref()));
        let present = move |_: Option<&_>| session.read().present().clone();
        let document = Memo::new_with_compare(present, |old, new| old.zip(new).is_none_or(|(a, b)| !Arc::ptr_eq(a, b)));
        let fields = Memo::new(move |_| document.read().fields().to_vec());
        let lists = Memo::new(move |_| document.read().lists().clone());
        let tables = Memo::new(move |_| document.read().tables().to_vec());
        let vocabulary_with = move |tables: Memo<Vec<Table>>| {
            let compile =
                move || Vocabulary::with_tables(&fields.read(), &lists.read(), &tables.read(), &mut Vec::new());
            Memo::new_with_compare(move |_| Arc::new(compile()), |_, _| true)
        };
        // The rows are compiled only while a request is being tried.
        let without_rows = |table: &Table| Table { id: table.id.clone(), mode: table.mode, ..Table::default() };
        let vocabulary = vocabulary_with(Memo::new(move |_| tables.read().iter().map(without_rows).collect()));
        let with_rows = vocabulary_with(tables);
        let trying = RwSignal::new(None::<Request>);
        let trial = Memo::new(move |_| {
            let mut request = trying.get()?;
            if let Some(action_catalog) = &action_catalog {
                action_catalog.set_risk_level(&mut request);
            }
            Some(Trial::new(&if tables.read().is_empty() { vocabulary } else { with_rows }.read(), &request))
        });
        let catalog = RwSignal::new(catalog);
        // Only a policy calculates, and has items.
        let is_policy = document.read_untracked().as_policy().is_some();
        let known_fields: Memo<Vec<Field>> = Memo::new(move |_| {
            let own = fields.read();
            let catalog = catalog.read();
            let usable = catalog.iter().map(|entry| &entry.field);
            let usable = usable.filter(|field| is_policy || !field.is_calculated() && field.kind != FieldType::Items);
            let shared =
                Vec::from_iter(usable.map(|field| own.iter().find(|it| it.path == field.path).unwrap_or(field)));
            let others = own.iter().filter(|field| shared.iter().all(|it| it.path != field.path));
            shared.iter().copied().chain(others).cloned().collect()
        });
        let formula_fields = Memo::new(move |_| {
            let own = fields.read();
            let labels = HashSet::<_>::from_iter(Field::flattened(&own).iter().map(|it| it.label().to_lowercase()));
            let is_clear = |field: &&Field| {
                own.iter().any(|it| it.path == field.path) || !labels.contains(&field.label().to_lowercase())
            };
            known_fields.read().iter().filter(is_clear).cloned().collect()
        });
        let scorecards = Memo::new(move |_| {
            let tables = tables.read();
            tables.iter().filter(|table| table.is_scorecard(&fields.read())).map(|table| table.id.clone()).collect()
        });
        let popup = RwSignal::new(None);
        // A name that is still being typed in a popup does not count yet.
        let own_actions = Memo::new(move |old: Option<&BTreeSet<String>>| match old {
            Some(old) if popup.read().is_some() => old.clone(),
            _ => document.get().as_policy().map(named_actions).unwrap_or_default(),
        });
        let draft = Self {
            change: RwSignal::new(loaded.change),
            document,
            base: StoredValue::new(loaded.base),
            comments: StoredValue::new(loaded.comments),
            catalog,
            fields,
            lists,
            known_fields,
            formula_fields,
            scorecards,
            vocabulary,
            values: Memo::new(move |_| trial.read().as_ref().map(|trial| trial.values.clone()).unwrap_or_default()),
            open_table: RwSignal::new(None),
            added_columns: RwSignal::default(),
            popup,
            shown: RwSignal::new(None),
            trying,
            flagged: RwSignal::default(),
            own_actions,
            known_actions: StoredValue::new(known_actions),
            trial,
            session,
            openings: StoredValue::new(0),
        };
        provide_context(draft);
        draft
    }

    /// The current content, untracked.
    pub fn now(self) -> Arc<Document> {
        self.session.read_untracked().present().clone()
    }

    /// Reads the draft as a policy, tracked.
    pub fn policy<T: Default>(self, read: impl FnOnce(&Policy) -> T) -> T {
        self.document.get().as_policy().map(read).unwrap_or_default()
    }

    pub fn apply(self, edit: Edit) {
        self.apply_in(edit, None);
    }

    /// Applies an edit that is undone together with the others made in the open popup.
    pub fn type_in(self, edit: Edit) {
        self.apply_in(edit, Some(format!("popup {}", self.openings.get_value())));
    }

    /// Edits in a row with the same `burst` are undone together.
    pub fn apply_in(self, edit: Edit, burst: Option<String>) {
        let edit = untrack(|| self.with_definitions(edit));
        let next =
            self.session.read_untracked().edited(edit, self.catalog.read_untracked().iter().map(|entry| &entry.field));
        self.replace(next, burst);
    }

    /// A calculated field of the catalog comes with all that it rests on.
    fn with_definitions(self, edit: Edit) -> Edit {
        match edit {
            Edit::Many(edits) => Edit::Many(edits.into_iter().map(|edit| self.with_definitions(edit)).collect()),
            Edit::UseFields(fields) => {
                let document = self.now();
                let is_new =
                    |field: &&Field| field.is_calculated() && Field::find(document.fields(), &field.path).is_none();
                let definitions = fields.iter().filter(is_new).map(|field| {
                    let SharedDefinitions { fields, tables } = self.shared_definitions(&field.path);
                    Edit::UseDefinitions { fields, tables }
                });
                let definitions = Vec::from_iter(definitions);
                Edit::Many(definitions.into_iter().chain([Edit::UseFields(fields)]).collect())
            }
            other => other,
        }
    }

    /// The catalog's field at `path`, with all that it rests on.
    pub fn shared_definitions(self, path: &str) -> SharedDefinitions {
        let SharedDefinitions { fields, tables } = Self::definitions_in(&self.catalog.read());
        Definitions { fields: &fields, tables: &tables }.extract(path, &Lists::new())
    }

    pub fn definitions_in(catalog: &[CatalogField]) -> SharedDefinitions {
        let mut seen = HashSet::new();
        let tables = catalog.iter().flat_map(|entry| &entry.table).filter(|table| seen.insert(&table.id));
        SharedDefinitions {
            fields: catalog.iter().map(|entry| entry.field.clone()).collect(),
            tables: tables.cloned().collect(),
        }
    }

    /// The next edit is a step of its own, whatever its burst.
    pub fn end_burst(self) {
        self.session.write_untracked().history_mut().checkpoint();
    }

    /// Gives `field` a column in the grid that is open.
    pub fn add_column(self, field: &Field) {
        self.added_columns.write().push((self.open_table.get_untracked(), field.path.clone()));
        self.apply(Edit::UseFields(vec![field.clone()]));
    }

    pub fn replace(self, next: Document, burst: Option<String>) {
        if next != *self.now() {
            self.session.write().record(next, burst);
        }
    }

    pub fn next_rule_id(self) -> String {
        self.session.read_untracked().next_rule_id()
    }

    /// Starts from edits of `base` that were made in an earlier visit. One undo takes them back.
    pub fn resume(self, base: Option<Arc<Document>>, document: Arc<Document>) {
        let mut session = EditSession::new(base.unwrap_or_else(|| document.clone()), self.base.read_value().as_ref());
        if !Arc::ptr_eq(session.present(), &document) {
            session.record(document, None);
        }
        self.session.set(session);
    }

    /// Continues from `next`, after somebody else has changed `base` into `theirs`.
    pub fn combine(self, next: Arc<Document>, base: Option<Arc<Document>>, theirs: Arc<Document>) {
        // An open form would write back what it was filled from.
        self.close();
        self.shown.set(None);
        self.session.write().combine(next, base, theirs);
    }

    /// A callback that reverts every edit made from now on, for Escape in a form whose edits apply as they are typed.
    pub fn canceller(self) -> Callback<()> {
        let opened = self.session.write_untracked().history_mut().checkpoint();
        Callback::new(move |()| self.session.write().history_mut().revert(opened))
    }

    pub fn can_undo(self) -> bool {
        self.session.read().history().can_undo()
    }

    pub fn can_redo(self) -> bool {
        self.session.read().history().can_redo()
    }

    pub fn undo(self) {
        self.close();
        self.session.write().history_mut().undo();
    }

    pub fn redo(self) {
        self.close();
        self.session.write().history_mut().redo();
    }

    pub fn open(self, popup: Popup) {
        *self.openings.write_value() += 1;
        self.popup.set(Some(popup));
    }

    pub fn close(self) {
        self.popup.set(None);
    }

    pub fn toggle(self, popup: Popup) {
        if self.popup.read_untracked().as_ref() == Some(&popup) { self.close() } else { self.open(popup) }
    }

    pub fn show(self, part: &Part) {
        self.shown.set(Some(part.clone()));
    }

    /// What `expr` gives for the request that is being tried, if there is one.
    pub fn truth(self, expr: &Expr) -> Option<Truth> {
        // An expression from an earlier vocabulary may be asked once more before its block is redrawn.
        let known = |readings: &&Readings| {
            expr.tests().iter().all(|(id, predicate)| predicate.other().unwrap_or(*id).max(*id).0 < readings.0.len())
        };
        self.trial.read().as_ref().map(|trial| &trial.readings).filter(known).map(|readings| expr.truth(readings))
    }

    pub fn tried_value(self, path: &str) -> Option<ValueTrace> {
        self.values.read().iter().find(|value| value.path == path).cloned()
    }

    /// Whether a row, or a table's `otherwise`, counts for the request that is being tried.
    pub fn applies(self, part: &Part) -> bool {
        self.trial.read().as_ref().is_some_and(|trial| trial.applying.contains(part))
    }

    /// The indices of the rows of `table` that count for it.
    pub fn applying_rows(self, table: &Table) -> Vec<usize> {
        let trial = self.trial.read();
        let ids = trial.iter().flat_map(|trial| &trial.applying).filter_map(|part| match part {
            Part::Row { table: own, id } if *own == table.id => Some(id),
            _ => None,
        });
        let ids = HashSet::<_>::from_iter(ids);
        (0..table.rules.len()).filter(|&index| ids.contains(&table.rules[index].id)).collect()
    }

    pub fn is_flagged(self, spot: &Spot) -> bool {
        self.flagged.read().contains(spot)
    }

    /// The catalog's fields and then the draft's others. Where both have a field, the draft's copy counts.
    pub fn offered_fields(self) -> Vec<Field> {
        self.known_fields.read().iter().filter(|field| !field.is_inline()).cloned().collect()
    }

    /// A choice's values, or else the suggestions of the draft and of the catalog together.
    pub fn offered_values(self, field: &Field) -> Vec<String> {
        let catalog = self.catalog.read();
        let shared = catalog.iter().find(|entry| entry.field.path == field.path && field.values.is_none());
        let more = shared.into_iter().flat_map(|entry| entry.field.offered());
        field.offered().iter().chain(more.filter(|value| !field.offered().contains(value))).cloned().collect()
    }

    /// The values to suggest in a box. For the action's name, those include every name that has been typed before.
    pub fn suggested_values(self, field: &Field) -> Vec<String> {
        let offered = self.offered_values(field);
        if field.path != ACTION_NAME || field.values.is_some() {
            return offered;
        }
        let mut seen = BTreeSet::new();
        let all = self.own_actions.get().into_iter().chain(offered).chain(self.known_actions.get_value());
        all.filter(|action| seen.insert(action.clone())).collect()
    }
}

fn named_actions(policy: &Policy) -> BTreeSet<String> {
    let values = policy.conditions().flat_map(Condition::tests).filter_map(Test::actions).flatten();
    values.filter_map(Value::as_str).map(String::from).collect()
}

/// The text of an optional box, or `None` if it is empty.
pub fn written(text: String) -> Option<String> {
    Some(text).filter(|text| !text.is_empty())
}
