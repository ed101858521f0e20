//! The field catalog, and where its fields are used. Documents carry their own copies, so nothing here changes a
//! decision.

use std::collections::BTreeSet;
use std::sync::Arc;

use messages::{Language, Message, msg};
use model::catalog::{PARAMS, Risk};
use model::machine::sentence::arrow;
use model::request::ACTION_NAME;
use model::{
    Condition, Definitions, Document, Field, FieldType, Invalid, Lists, Part, Table, Term, Test, Vocabulary, sentence,
};
use serde_json::Value;
use wire::{ApiError, CatalogField, ChangeId, Event, Result, Role, Usage, Used};

use crate::audit::{Detail, Writer};
use crate::caller::Caller;
use crate::changes;
use crate::error::ensure;
use crate::input::TextInput;
use crate::live::{LiveCache, rule_title};
use crate::store::{Store, settings};

type Catalog = Vec<CatalogField>;

pub struct FieldCatalog {
    store: Store,
    writer: Arc<Writer>,
    live: Arc<LiveCache>,
}

impl FieldCatalog {
    pub(crate) fn new(store: Store, writer: Arc<Writer>, live: Arc<LiveCache>) -> Self {
        Self { store, writer, live }
    }

    pub async fn list_fields(&self, caller: &Caller) -> Result<Catalog> {
        caller.require_person()?;
        Ok(self.with_actions(settings::get(&mut *self.store.read().await?).await?))
    }

    /// The fields that a logged request can hold.
    ///
    /// They are the catalog's, without those that only machines declare, since those describe an instance's data. The
    /// parameters that live machines tie are added, each with the label of the value to which it is tied.
    pub async fn list_request_fields(&self, caller: &Caller) -> Result<Vec<Field>> {
        let catalog = self.list_fields(caller).await?;
        let live = self.live.current();
        let (machines, others): (Vec<_>, Vec<_>) =
            live.documents().partition(|document| document.as_machine().is_some());
        let declares = |documents: &[&Document], path: &str| {
            documents.iter().any(|document| Field::find(document.fields(), path).is_some())
        };
        let sent = Vec::from_iter(catalog.into_iter().map(|entry| entry.field).filter(|field| !field.is_calculated()));
        let mut fields = Field::flattened(&sent);
        fields.retain(|Field { path, .. }| {
            path == ACTION_NAME || path.starts_with(PARAMS) || !declares(&machines, path) || declares(&others, path)
        });
        for machine in machines.into_iter().filter_map(Document::as_machine) {
            for tied in machine.states.iter().flat_map(|state| &state.ties).flat_map(|tie| &tie.params) {
                let path = format!("{PARAMS}.{}", tied.param);
                if let Some(field) = Field::find(&machine.fields, &tied.field)
                    && Field::find(&fields, &path).is_none()
                {
                    fields.push(Field { path, ..field.clone() });
                }
            }
        }
        Ok(fields)
    }

    /// `catalog` as the reader sees it, and then what the live action catalog adds to the palette.
    fn with_actions(&self, mut catalog: Catalog) -> Catalog {
        let live = self.live.current();
        for action in live.catalog().into_iter().flat_map(|live| &live.actions) {
            let names = catalog.iter_mut().filter(|entry| entry.field.path == ACTION_NAME);
            for names in names.map(|entry| &mut entry.field.suggestions).filter(|names| !names.contains(&action.id)) {
                names.push(action.id.clone());
            }
            // Rules for other actions may read the same path, and to them this action's bounds mean nothing.
            let parameters = action.parameters.fields().map(|field| Field { min: None, max: None, ..field });
            for field in [Risk::field()].into_iter().chain(parameters) {
                if catalog.iter().all(|entry| entry.field.path != field.path) {
                    catalog.push(CatalogField {
                        field,
                        group: Some(action_group().render(Language::English)),
                        table: None,
                    });
                }
            }
        }
        translate_built_in(&mut catalog, Language::English, Language::current());
        catalog
    }

    /// The names of the actions.
    pub(crate) async fn actions(&self) -> Result<Vec<String>> {
        let catalog = self.with_actions(settings::get(&mut *self.store.read().await?).await?);
        let action = catalog.into_iter().find(|entry| entry.field.path == ACTION_NAME);
        Ok(action.map(|entry| entry.field.suggestions).unwrap_or_default())
    }

    pub async fn save_fields(&self, caller: &Caller, mut fields: Catalog, seen: Catalog) -> Result<Catalog> {
        let detail = Detail::Fields(fields.iter().map(|entry| entry.field.path.clone()).collect());
        translate_built_in(&mut fields, Language::current(), Language::English);
        let save = |catalog: &mut Catalog| {
            let mut unseen = self.with_actions(catalog.clone());
            unseen.retain(|entry| !seen.contains(entry));
            for CatalogField { field, group, table } in fields {
                ensure(unseen.iter().all(|entry| entry.field.path != field.path), || {
                    let path = &field.path;
                    ApiError::conflict(msg!("fields-changed-meanwhile", path = path))
                })?;
                let group = group.filter(|group| !group.trim().is_empty());
                let group = group.map(|group| TextInput::Group.check(&group).map(String::from)).transpose()?;
                put(catalog, CatalogField { field, group, table })?;
            }
            Ok(())
        };
        self.edit_catalog(caller, save, Event::FieldsSaved, detail).await
    }

    pub async fn remove_field(&self, caller: &Caller, path: String) -> Result<Catalog> {
        let edit = |catalog: &mut Catalog| {
            let index = catalog.iter().position(|entry| entry.field.path == path);
            let is_listed = self.with_actions(Vec::new()).iter().any(|entry| entry.field.path == path);
            ensure(index.is_some() || !is_listed, || ApiError::conflict(msg!("fields-from-catalog")))?;
            remove(catalog, index.ok_or_else(|| ApiError::not_found(msg!("fields-not-found", path = &path)))?)
        };
        self.edit_catalog(caller, edit, Event::FieldRemoved, Detail::Fields(vec![path.clone()])).await
    }

    async fn edit_catalog(
        &self,
        caller: &Caller,
        edit: impl FnOnce(&mut Catalog) -> Result<()>,
        event: Event,
        detail: Detail,
    ) -> Result<Catalog> {
        let mut write = self.writer.begin(caller.require(Role::Author)?).await?;
        let mut catalog = settings::get(&mut write).await?;
        edit(&mut catalog)?;
        validate(&catalog)?;
        write.commit_setting(&catalog, event, detail).await?;
        Ok(self.with_actions(catalog))
    }

    /// The actions of the catalog, and then all others that a live policy or an open change names.
    pub async fn list_actions(&self, caller: &Caller) -> Result<Vec<String>> {
        let mut named = BTreeSet::new();
        self.visit_documents(caller, |document, _| {
            let tests =
                document.as_policy().into_iter().flat_map(|policy| policy.all_conditions()).flat_map(Condition::tests);
            named.extend(tests.filter_map(Test::actions).flatten().filter_map(Value::as_str).map(String::from));
        })
        .await?;
        let mut actions = self.actions().await?;
        named.retain(|name| !name.is_empty() && !actions.contains(name));
        actions.extend(named);
        Ok(actions)
    }

    pub async fn list_declared(&self, caller: &Caller) -> Result<Vec<Used>> {
        let mut declared = BTreeSet::new();
        self.visit_documents(caller, |document, _| {
            let sent = Field::flattened(document.fields()).into_iter().filter(|field| !field.is_calculated());
            declared.extend(sent.map(|field| Used::Field(field.path)));
            declared.extend(document.lists().keys().cloned().map(Used::List));
        })
        .await?;
        Ok(declared.into_iter().collect())
    }

    pub async fn find_usages(&self, caller: &Caller, used: Used) -> Result<Vec<Usage>> {
        let mut usages = Vec::new();
        self.visit_documents(caller, |document, change| usages.extend(usage(document, change, &used))).await?;
        usages.sort_by(|a, b| (&a.key, a.change).cmp(&(&b.key, b.change)));
        Ok(usages)
    }

    /// Each live document, and then that of each open change, with the change's id.
    async fn visit_documents(&self, caller: &Caller, mut visit: impl FnMut(&Document, Option<ChangeId>)) -> Result<()> {
        let actor = caller.require_person()?;
        self.live.current().documents().for_each(|document| visit(document, None));
        let open = changes::open(&mut *self.store.read().await?, actor).await?;
        for change in open {
            if let (_, Some(document)) = changes::with_document(&self.store, actor, change.id).await? {
                visit(&document, Some(change.id));
            }
        }
        Ok(())
    }
}

fn action_group() -> Message {
    msg!("fields-from-actions")
}

/// The label and the group that nobody typed are stored in English, and shown in the reader's language.
fn translate_built_in(catalog: &mut Catalog, from: Language, to: Language) {
    let translate = |text: &mut Option<String>, built_in: Message| {
        if text.is_some() && *text == Some(built_in.render(from)) {
            *text = Some(built_in.render(to));
        }
    };
    for entry in catalog {
        translate(&mut entry.group, action_group());
        if entry.field.path == ACTION_NAME {
            translate(&mut entry.field.label, msg!("fields-action"));
        }
    }
}

/// Adds `entry`, or replaces the one at its path. The fields of one table each carry it, and all get the new one.
fn put(catalog: &mut Catalog, mut entry: CatalogField) -> Result<()> {
    let id = entry.field.table.clone();
    let mut siblings = catalog.iter_mut().filter(|other| id.is_some() && other.field.table == id);
    match entry.table.take().filter(|table| Some(&table.id) == id.as_ref()) {
        Some(table) => {
            siblings.for_each(|sibling| sibling.table = Some(table.clone()));
            entry.table = Some(table);
        }
        None => entry.table = siblings.next().and_then(|sibling| sibling.table.clone()),
    }
    match catalog.iter_mut().find(|old| old.field.path == entry.field.path) {
        Some(old) if old.field.is_calculated() != entry.field.is_calculated() => {
            return Err(ApiError::conflict(msg!("fields-other-origin", name = sentence::field_label(&old.field))));
        }
        Some(old) => *old = entry,
        None => catalog.push(entry),
    }
    Ok(())
}

/// It fails while a calculated field rests on the one at `index`.
fn remove(catalog: &mut Catalog, index: usize) -> Result<()> {
    let (fields, tables) = contents(catalog);
    let removed = catalog.remove(index).field;
    let paths = Field::flattened(std::slice::from_ref(&removed));
    let resting = Definitions { fields: &fields, tables: &tables }.resting_on(paths.iter().map(|it| it.path.as_str()));
    let users = catalog.iter().map(|entry| &entry.field).filter(|it| resting.contains(&it.path) && !it.is_inline());
    let users = Vec::from_iter(users.map(sentence::field_label));
    ensure(users.is_empty(), || {
        let (name, users) = (sentence::field_label(&removed), Message::and(users.clone()));
        ApiError::conflict(msg!("fields-calculated-from", name = name, users = users))
    })?;
    for table in catalog.iter_mut().filter_map(|entry| entry.table.as_mut()) {
        table.otherwise.remove(&removed.path);
        let rows = table.rules.iter_mut().filter(|row| row.set.contains_key(&removed.path));
        rows.for_each(|row| _ = Arc::make_mut(row).set.remove(&removed.path));
    }
    // Nobody sees an inline field, so it goes with its last use.
    let (fields, tables) = contents(catalog);
    let shown = fields.iter().filter(|field| !field.is_inline()).map(|field| field.path.as_str());
    let needed = Definitions { fields: &fields, tables: &tables }.needed(shown);
    catalog.retain(|entry| needed.contains(&entry.field.path));
    Ok(())
}

/// Its fields, and each of their tables once.
fn contents(catalog: &Catalog) -> (Vec<Field>, Vec<Table>) {
    let mut ids = BTreeSet::new();
    let tables = catalog.iter().filter_map(|entry| entry.table.as_ref()).filter(|table| ids.insert(&table.id));
    (catalog.iter().map(|entry| entry.field.clone()).collect(), tables.cloned().collect())
}

/// The fields must not conflict with each other, since one document may use any of them together.
fn validate(catalog: &Catalog) -> Result<()> {
    let (fields, tables) = contents(catalog);
    let mut problems = Vec::new();
    Vocabulary::with_tables(&fields, &Lists::new(), &tables, &mut problems);
    ensure(problems.is_empty(), || Invalid(problems).into())?;
    ensure(
        Field::find(&fields, ACTION_NAME).is_some_and(|field| field.kind == FieldType::Text && !field.is_calculated()),
        || ApiError::invalid(msg!("fields-needs-action", path = ACTION_NAME)),
    )
}

fn usage(document: &Document, change: Option<ChangeId>, used: &Used) -> Option<Usage> {
    let field = match used {
        Used::Field(path) => Some(Field::find(document.fields(), path)?.clone()),
        Used::List(name) => document.lists().get(name).map(|_| None)?,
    };
    let reads = |condition: &Condition| match used {
        Used::Field(path) => condition.paths().any(|read| read == path),
        Used::List(name) => condition.uses_list(name),
    };
    let term_reads = |term: &Term| match used {
        Used::Field(path) => term.paths().contains(&path.as_str()),
        Used::List(_) => term.conditions().into_iter().any(reads),
    };
    let reading = conditions(document).into_iter().filter(|(_, condition)| reads(condition));
    let mut parts = Vec::from_iter(reading.map(|(part, _)| part));
    let formulas = document.fields().iter().filter(|field| field.formula.as_ref().is_some_and(term_reads));
    let tables = document.tables().iter().filter(|table| {
        table.rules.iter().any(|row| reads(&row.when)) || table.settings().flat_map(|set| set.values()).any(term_reads)
    });
    let policy = document.as_policy();
    let rules = policy.into_iter().flat_map(|policy| &policy.rules).filter(|rule| rule.then.terms().any(term_reads));
    let otherwise = policy.and_then(|policy| policy.otherwise.as_ref()).filter(|then| then.terms().any(term_reads));
    let calculating = (formulas.map(|field| Part::Field(field.path.clone())))
        .chain(tables.map(|table| Part::Table(table.id.clone())))
        .chain(rules.map(|rule| Part::Rule(rule.id.clone())))
        .chain(otherwise.map(|_| Part::Otherwise));
    for part in calculating {
        if parts.iter().all(|(listed, _)| *listed != part) {
            let name = sentence::part(&part, document);
            parts.push((part, name));
        }
    }
    Some(Usage { key: document.key().clone(), name: document.name().into(), change, parts, field })
}

/// Each with its part, and that part's name for people.
fn conditions(document: &Document) -> Vec<((Part, Message), &Condition)> {
    match document {
        Document::Policy(policy) => {
            let rules = policy
                .rules
                .iter()
                .zip(1..)
                .map(|(rule, number)| (Part::Rule(rule.id.clone()), rule_title(rule, number)));
            let guarantees = policy.guarantees.iter().map(|guarantee| {
                let part = Part::Guarantee(guarantee.id.clone());
                let name = guarantee.name.as_deref().map_or_else(|| sentence::part(&part, document), Message::verbatim);
                (part, name)
            });
            let scope = (Part::Scope, msg!("fields-scope"));
            std::iter::once(scope).chain(rules).chain(guarantees).zip(policy.conditions()).collect()
        }
        Document::Machine(machine) => {
            let each = machine.transitions.iter();
            each.map(|found| ((Part::Transition(found.id.clone()), arrow(found, machine)), &found.when)).collect()
        }
        Document::Catalog(catalog) => {
            let each = catalog.actions.iter();
            each.map(|found| ((Part::Action(found.id.clone()), Message::verbatim(&found.id)), &found.preconditions))
                .collect()
        }
    }
}
