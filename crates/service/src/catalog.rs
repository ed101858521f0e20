//! The field catalog, and where its fields are used. Documents carry their own copies, so nothing here changes a
//! decision.

use std::collections::BTreeSet;

use model::catalog::Risk;
use model::machine::sentence::arrow;
use model::request::ACTION_NAME;
use model::{Condition, Document, Field, FieldType, Invalid, Lists, Operand, Part, Test, Vocabulary};
use wire::{ApiError, CatalogField, ChangeId, Event, Result, Role, Usage, Used};

use crate::settings::{self, Setting};
use crate::{Caller, NAME_CHARS, Service, changes, ensure, typed};

type Catalog = Vec<CatalogField>;

impl Setting for Catalog {
    const NAME: &str = "catalog";

    fn initial() -> Self {
        let field = Field { label: Some("Action".into()), ..Field::new(ACTION_NAME, FieldType::Text) };
        vec![CatalogField { field, group: None }]
    }
}

impl Service {
    pub async fn list_fields(&self, caller: &Caller) -> Result<Catalog> {
        caller.require_person()?;
        Ok(self.with_actions(settings::get(&mut *self.store.read().await?).await?))
    }

    /// `catalog`, and then what the live action catalog adds to the palette.
    fn with_actions(&self, mut catalog: Catalog) -> Catalog {
        let live = self.live();
        for action in live.catalog().into_iter().flat_map(|live| &live.actions) {
            let names = catalog.iter_mut().filter(|entry| entry.field.path == ACTION_NAME);
            for names in names.map(|entry| &mut entry.field.suggestions).filter(|names| !names.contains(&action.id)) {
                names.push(action.id.clone());
            }
            // Rules for other actions may read the same path, and to them this action's bounds mean nothing.
            let parameters = action.parameters.fields().map(|field| Field { min: None, max: None, ..field });
            for field in [Risk::field()].into_iter().chain(parameters) {
                if catalog.iter().all(|entry| entry.field.path != field.path) {
                    catalog.push(CatalogField { field, group: Some("From the action catalog".into()) });
                }
            }
        }
        catalog
    }

    /// The names of the actions.
    pub(crate) async fn actions(&self) -> Result<Vec<String>> {
        let catalog = self.with_actions(settings::get(&mut *self.store.read().await?).await?);
        let action = catalog.into_iter().find(|entry| entry.field.path == ACTION_NAME);
        Ok(action.map(|entry| entry.field.suggestions).unwrap_or_default())
    }

    pub async fn save_fields(&self, caller: &Caller, fields: Catalog, seen: Catalog) -> Result<Catalog> {
        let paths: Vec<_> = fields.iter().map(|entry| entry.field.path.as_str()).collect();
        let detail = paths.join(", ");
        let save = |catalog: &mut Catalog| {
            let mut unseen = self.with_actions(catalog.clone());
            unseen.retain(|entry| !seen.contains(entry));
            for CatalogField { field, group } in fields {
                ensure(unseen.iter().all(|entry| entry.field.path != field.path), || {
                    let path = &field.path;
                    ApiError::conflict(format!("Somebody has just changed {path}. Reload the page, and edit it again."))
                })?;
                let group = group.filter(|group| !group.trim().is_empty());
                let group = group.map(|group| typed(&group, "group", NAME_CHARS).map(String::from)).transpose()?;
                match catalog.iter_mut().find(|entry| entry.field.path == field.path) {
                    Some(entry) => *entry = CatalogField { field, group },
                    None => catalog.push(CatalogField { field, group }),
                }
            }
            Ok(())
        };
        self.edit_catalog(caller, save, Event::FieldsSaved, &detail).await
    }

    pub async fn remove_field(&self, caller: &Caller, path: String) -> Result<Catalog> {
        let remove = |catalog: &mut Catalog| {
            let index = catalog.iter().position(|entry| entry.field.path == path);
            let is_listed = self.with_actions(Vec::new()).iter().any(|entry| entry.field.path == path);
            ensure(index.is_some() || !is_listed, || {
                ApiError::conflict(
                    "This field comes from the action catalog, and leaves the palette when it leaves that.",
                )
            })?;
            catalog.remove(index.ok_or_else(|| ApiError::not_found(format_args!("field {path:?} in the catalog")))?);
            Ok(())
        };
        self.edit_catalog(caller, remove, Event::FieldRemoved, &path).await
    }

    async fn edit_catalog(
        &self,
        caller: &Caller,
        edit: impl FnOnce(&mut Catalog) -> Result<()>,
        event: Event,
        detail: &str,
    ) -> Result<Catalog> {
        let mut write = self.write(caller.require(Role::Author)?).await?;
        let mut catalog = settings::get(&mut write).await?;
        edit(&mut catalog)?;
        validate(&catalog)?;
        settings::put(write, &catalog, event, detail).await?;
        Ok(self.with_actions(catalog))
    }

    pub async fn list_declared(&self, caller: &Caller) -> Result<Vec<Used>> {
        let mut declared = BTreeSet::new();
        self.visit_documents(caller, |document, _| {
            declared.extend(document.fields().iter().map(|field| Used::Field(field.path.clone())));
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
        self.live().documents().for_each(|document| visit(document, None));
        let open = changes::open(&mut *self.store.read().await?, actor).await?;
        for change in open {
            if let (_, Some(document)) = self.change_and_document(actor, change.id).await? {
                visit(&document, Some(change.id));
            }
        }
        Ok(())
    }
}

/// Any of its fields must be able to stand together in one document.
fn validate(catalog: &Catalog) -> Result<()> {
    let fields: Vec<_> = catalog.iter().map(|entry| entry.field.clone()).collect();
    let mut problems = Vec::new();
    Vocabulary::new(&fields, &Lists::new(), &mut problems);
    ensure(problems.is_empty(), || Invalid(problems).into())?;
    ensure(Field::find(&fields, ACTION_NAME).is_some_and(|field| field.kind == FieldType::Text), || {
        ApiError::invalid(format!("The catalog always has the text field {ACTION_NAME}, which names the actions."))
    })
}

fn usage(document: &Document, change: Option<ChangeId>, used: &Used) -> Option<Usage> {
    let field = match used {
        Used::Field(path) => Some(Field::find(document.fields(), path)?.clone()),
        Used::List(name) => document.lists().get(name).map(|_| None)?,
    };
    let reads = |test: &Test| match used {
        Used::Field(path) => test.paths().any(|read| read == path),
        Used::List(name) => matches!(&test.operand, Some(Operand::List(list)) if list == name),
    };
    let reading = conditions(document).into_iter().filter(|(_, condition)| condition.tests().into_iter().any(reads));
    let parts = reading.map(|(part, _)| part).collect();
    Some(Usage { key: document.key().clone(), name: document.name().into(), change, parts, field })
}

/// Each with its part, and that part's name for people.
fn conditions(document: &Document) -> Vec<((Part, String), &Condition)> {
    match document {
        Document::Policy(policy) => {
            let rules = policy.rules.iter().map(|rule| (Part::Rule(rule.id.clone()), rule.name()));
            let guarantees = policy.guarantees.iter().map(|found| (Part::Guarantee(found.id.clone()), found.name()));
            let parts = std::iter::once((Part::Scope, "Applies when")).chain(rules).chain(guarantees);
            parts.map(|(part, name)| (part, name.into())).zip(policy.conditions()).collect()
        }
        Document::Machine(machine) => {
            let each = machine.transitions.iter();
            each.map(|found| ((Part::Transition(found.id.clone()), arrow(found, machine)), &found.when)).collect()
        }
        Document::Catalog(catalog) => {
            let each = catalog.actions.iter();
            each.map(|found| ((Part::Action(found.id.clone()), found.id.clone()), &found.preconditions)).collect()
        }
    }
}
