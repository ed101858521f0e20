//! The policy editor's header, palette, views and panel, put together.

use leptos::prelude::*;
use messages::t;
use model::{Field, Part};

use super::cards::Cards;
use super::details::DetailsEditor;
use super::guarantees::add_guarantee;
use super::guide::GuideShown;
use super::outcomes::{ThenEditor, outcome_section};
use super::rego::RegoView;
use super::rule_list::RuleList;
use super::table::{LookupTable, Table};
use super::tests::Tests;
use super::try_it::TryIt;
use super::values::shows_lines;
use crate::batch::{BatchState, BatchView};
use crate::browser;
use crate::canvas::{Palette, Target, condition_sections, value_section};
use crate::components::{HitCounts, MenuItem, Tab, Tabs, keyed_view};
use crate::draft::{Draft, Popup};
use crate::editor::fields::AddFields;
use crate::editor::header::Header;
use crate::editor::panel::{Panel, PanelParts, PanelTab};
use crate::editor::workflow::{Banners, DraftMenu};
use crate::transfer::{ExportDialog, ImportRowsDialog, ReplaceDialog};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum View {
    Cards,
    Table,
    Rego,
    Batch,
}

#[component]
pub fn PolicyEditor() -> impl IntoView {
    let draft = expect_context::<Draft>();
    RuleList::provide(draft, None);
    GuideShown::provide(draft);
    HitCounts::provide(draft.change.read_untracked().key.clone());
    let view = RwSignal::new(View::Cards);
    let tab = RwSignal::new(PanelTab::Try);
    let sections = Signal::derive(move || {
        let mut sections = condition_sections(draft);
        // A policy that calculates has its own fields and values in view, above the catalog's groups. In any other,
        // the blocks for values come after the fields, and before those for time and for groups.
        let calculates = draft.fields.read().iter().any(|field| field.is_calculated() && !field.is_inline());
        sections.insert(sections.len().saturating_sub(2), value_section(draft));
        let first = [t!("palette-request"), t!("palette-calculated"), t!("palette-calculate")];
        sections.sort_by_key(|section| calculates && !first.contains(&section.title));
        sections.push(outcome_section(draft));
        sections
    });
    // A table that is removed, as by an undo, closes.
    let open_table = Memo::new(move |_| draft.open_table.get().filter(|id| draft.policy(|it| it.table(id).is_some())));
    Effect::watch(move || view.track(), move |(), _, _| draft.open_table.set(None), false);
    Effect::watch(
        move || open_table.get(),
        move |open, _, _| _ = open.is_none().then(|| draft.open_table.set(None)),
        false,
    );
    let facts = Signal::derive(move || t!("policy-priority-is", priority = draft.policy(|policy| policy.priority)));
    Effect::new(move || match draft.shown.get() {
        None => {}
        Some(Part::Test(_)) => tab.set(PanelTab::Tests),
        Some(Part::Field(path)) if !Field::find(draft.now().fields(), &path).is_some_and(Field::is_calculated) => {
            tab.set(PanelTab::Data);
        }
        Some(Part::Row { table, .. })
            if open_table.get_untracked().as_ref() == Some(&table)
                || !untrack(|| draft.policy(|it| shows_lines(it, &table))) =>
        {
            draft.open_table.set(Some(table));
        }
        Some(part) => {
            let part = match &part {
                Part::Field(path) => {
                    Field::find(draft.now().fields(), path).and_then(|it| it.table.clone()).map_or(part, Part::Table)
                }
                _ => part,
            };
            let is_value = matches!(part, Part::Field(_) | Part::Table(_) | Part::Row { .. });
            if is_value || view.get_untracked() != View::Table {
                view.set(View::Cards);
            }
            draft.open_table.set(None);
            let card = Target::Card(part).selector();
            request_animation_frame(move || _ = browser::find(&card).map(|card| browser::scroll_to(&card)));
        }
    });
    let on_card = move |id| {
        view.set(View::Cards);
        draft.show(&Part::Rule(id));
    };
    let details = move || {
        draft.show(&Part::Scope);
        draft.open(Popup::Details);
    };
    let transfer = move |popup| match (popup, draft.now().as_policy().cloned()) {
        (Popup::Export, Some(policy)) => {
            let version = draft.change.read_untracked().base_version;
            view! { <ExportDialog policy version on_close=move || draft.close() /> }.into_any()
        }
        (Popup::Import, _) => view! { <ReplaceDialog on_close=move || draft.close() /> }.into_any(),
        (Popup::ImportRows(table), _) => view! { <ImportRowsDialog table on_close=move || draft.close() /> }.into_any(),
        _ => ().into_any(),
    };
    let batch = BatchState::new(draft, expect_context());
    let alone = RwSignal::new(false);
    let main = move |(view, table)| match view {
        _ if let Some(id) = table => view! { <LookupTable id alone /> }.into_any(),
        View::Cards => view! { <Cards /> }.into_any(),
        View::Table => view! { <Table on_card alone /> }.into_any(),
        View::Rego => view! { <RegoView /> }.into_any(),
        View::Batch => view! { <BatchView batch /> }.into_any(),
    };
    let parts = PanelParts {
        try_it: || TryIt().into_any(),
        tests: || Tests().into_any(),
        add_guarantee: Callback::new(move |()| add_guarantee(draft)),
    };
    view! {
        <Header facts=facts on_blockers=move || tab.set(PanelTab::Checks)>
            <Tabs label=t!("canvas-view") switch=true>
                <Tab current=view value=View::Cards>{t!("policy-view-cards")}</Tab>
                <Tab current=view value=View::Table>{t!("policy-view-table")}</Tab>
                <Tab current=view value=View::Rego>"Rego"</Tab>
                <Tab current=view value=View::Batch>{t!("policy-view-batch")}</Tab>
            </Tabs>
            <DraftMenu>
                <MenuItem icon="settings" label=t!("policy-details") on_choose=details />
                <MenuItem icon="download" label=t!("policy-export") on_choose=move || draft.open(Popup::Export) />
                <MenuItem icon="upload" label=t!("policy-import") on_choose=move || draft.open(Popup::Import) />
            </DraftMenu>
        </Header>
        <Banners />
        <div
            class="work editor"
            class:alone=move || alone.get() && (view.get() == View::Table || open_table.read().is_some())
            class:batching=move || view.get() == View::Batch
        >
            <Palette sections=sections><AddFields /></Palette>
            <section
                class="scrolls"
                aria-label=t!("canvas-region")
                data-drop=Target::NewValue.write()
                data-accepts="value"
                data-stops="value"
                data-say=t!("values-drop")
            >
                {keyed_view(move || Some((view.get(), open_table.get())), main)}
            </section>
            <Panel tab parts />
        </div>
        <ThenEditor />
        <DetailsEditor />
        {keyed_view(move || draft.popup.get(), transfer)}
    }
}
