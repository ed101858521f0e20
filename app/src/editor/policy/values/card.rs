//! What the cards of all values have: a name, the value for the request being tried, a menu and findings.

use leptos::prelude::*;
use messages::{Message, t};
use model::{Edit, Field, Part, ValueCard, sentence};

use super::sharing::SharingItems;
use crate::browser;
use crate::canvas::Target;
use crate::components::{Failure, Icon, Menu, MenuItem, Task, toast};
use crate::draft::{Draft, Popup};
use crate::editor::findings::Remarks;

/// The most readers that are named when a value cannot be removed.
const NAMED_READERS: usize = 3;

#[derive(Clone, Copy)]
pub struct Card {
    pub draft: Draft,
    pub card: Signal<ValueCard>,
    pub name: Memo<String>,
    pub fields: Memo<Vec<Field>>,
    task: Task,
}

impl Card {
    pub fn new(card: Signal<ValueCard>) -> Self {
        let draft = expect_context::<Draft>();
        let fields =
            Memo::new(move |_| draft.policy(|policy| policy.card_fields(&card.read()).into_iter().cloned().collect()));
        let name = Memo::new(move |_| {
            draft
                .policy(|policy| match card.get() {
                    ValueCard::Formula(path) => Some(sentence::label(&path, &policy.fields).text()),
                    ValueCard::Table(id) => Some(sentence::table_name(policy.table(&id)?, &policy.fields).text()),
                })
                .unwrap_or_default()
        });
        Self { draft, card, name, fields, task: Task::default() }
    }

    pub fn target(self) -> String {
        Target::Card(self.card.read().part()).write()
    }

    pub fn title(self, icon: Signal<&'static str>) -> AnyView {
        let Self { draft, card, name, .. } = self;
        let apply = move |edit: &dyn Fn(&model::Policy) -> Edit| {
            _ = draft.now().as_policy().map(|policy| draft.apply_in(edit(policy), Some("value name".into())));
        };
        let rename = move |event| {
            let typed = event_target_value(&event);
            if !typed.trim().is_empty() {
                apply(&|policy| policy.name_value(&card.get_untracked(), typed.trim()));
            }
        };
        let settle = move |event: web_sys::Event| {
            event_target::<web_sys::HtmlInputElement>(&event).set_value(&name.get_untracked());
            let mut kept = Vec::from_iter(draft.catalog.read_untracked().iter().map(|entry| entry.field.clone()));
            kept.extend(draft.base.read_value().iter().flat_map(|base| base.fields()).cloned());
            apply(&|policy| policy.match_paths_to_labels(&card.get_untracked(), &kept));
            draft.end_burst();
        };
        view! {
            <span class="row title">
                {move || view! { <Icon name=icon.get() class="link" /> }}
                <input class="name" aria-label=t!("value-name") title=name prop:value=name on:input=rename on:change=settle />
            </span>
        }
        .into_any()
    }

    /// The value of the field at `path` for the request that is being tried.
    pub fn output(self, path: Signal<Option<String>>) -> AnyView {
        let draft = self.draft;
        let found = Memo::new(move |_| draft.tried_value(&path.get()?));
        view! {
            <output
                aria-live="off"
                class:none=move || found.read().as_ref().is_some_and(|found| found.value.is_none())
                title=move || found.get().map(|found| found.why_none.unwrap_or(found.shown).text())
            >
                {move || found.get().map(|found| found.shown.text())}
            </output>
        }
        .into_any()
    }

    /// `own` draws the items that only this kind of card has.
    pub fn menu(self, own: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
        let Self { draft, card, name, fields, task } = self;
        let own = StoredValue::new(own);
        let settings = move |field: Field| {
            let label = match fields.read_untracked().len() {
                1 => t!("value-settings"),
                _ => t!("value-settings-of", value = sentence::field_label(&field)),
            };
            view! { <MenuItem icon="settings" label on_choose=move || draft.open(Popup::Field(field.path.clone())) /> }
        };
        view! {
            <Menu label=Signal::derive(move || t!("value-options", value = name.get()))>
                {fields.get_untracked().into_iter().map(settings).collect_view()}
                {untrack(|| own.with_value(|own| own()))}
                <SharingItems fields=fields.get_untracked() task />
                <MenuItem icon="trash" label=t!("button-delete") on_choose=move || remove(draft, &card.get_untracked()) />
            </Menu>
        }
        .into_any()
    }

    /// Those on its inline fields are among them, since those have no card.
    pub fn remarks(self) -> AnyView {
        let Self { draft, card, fields, task, .. } = self;
        let parts = Memo::new(move |_| {
            let fields = fields.read();
            let all = draft.fields.read();
            let read = fields.iter().flat_map(|field| &field.formula).flat_map(|term| term.paths());
            let inline = read.filter(|path| Field::find(&all, path).is_some_and(Field::is_inline));
            let paths = fields.iter().map(|field| field.path.as_str()).chain(inline);
            let table = Some(card.read().part()).filter(|part| matches!(part, Part::Table(_)));
            let mut parts = Vec::from_iter(table.into_iter().chain(paths.map(|path| Part::Field(path.into()))));
            let mut seen = std::collections::HashSet::new();
            parts.retain(|part| seen.insert(part.clone()));
            parts
        });
        view! {
            <Failure task />
            <For each=move || parts.get() key=Part::clone children=|part| view! { <Remarks part /> } />
        }
        .into_any()
    }
}

fn remove(draft: Draft, card: &ValueCard) {
    let document = draft.now();
    let readers = document.as_policy().map(|policy| policy.readers(card)).unwrap_or_default();
    if !readers.is_empty() {
        let named = readers.iter().take(NAMED_READERS).map(|part| sentence::part(part, &document));
        let more = readers.len().saturating_sub(NAMED_READERS);
        return toast(t!("value-still-used", readers = Message::and(named), more = more));
    }
    draft.apply(match card.clone() {
        // It may read itself.
        ValueCard::Formula(path) => {
            Edit::Many(vec![Edit::SetFormula { path: path.clone(), term: Default::default() }, Edit::RemoveField(path)])
        }
        ValueCard::Table(id) => Edit::RemoveTable(id),
    });
    toast(t!("value-deleted"));
    browser::focus_soon(format!(".value-cards .drop-spot button, {}", Target::NewRule.selector()));
}
