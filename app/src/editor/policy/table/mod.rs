//! The rules, or a lookup table, as a grid: a column for each field and a row for each rule.

mod input;
mod refusal;
mod refusal_note;
mod row;
mod state;

use leptos::prelude::*;
use messages::t;
use model::Column;
use web_sys::ClipboardEvent;

use self::input::CellInput;
use self::refusal_note::RefusalNote;
use self::row::TableRow;
use self::state::{INPUT, TableState, focus_input, has_focus};
use super::cards::{OtherwiseCard, ScopeCard};
use super::guarantees::Guarantees;
use super::rule_list::RuleList;
use super::toolbar::{SelectionBar, Toolbar};
use super::values::{TableHeading, TableOtherwise};
use crate::browser;
use crate::canvas::Target;
use crate::components::{Icon, Windowed};
use crate::draft::Draft;

const ROW_HEIGHT: f64 = 33.0;
/// How many columns of conditions fit between the side panels of a small laptop.
const CONDITIONS_IN_VIEW: usize = 2;

/// `on_card` is asked to show the rule with this id as a card. `alone` asks for the editor's full width.
#[component]
pub fn Table(#[prop(into)] on_card: Callback<(String,)>, alone: RwSignal<bool>) -> impl IntoView {
    grid(Some(on_card), alone, view! { <ScopeCard /> }.into_any(), view! { <OtherwiseCard /><Guarantees /> }.into_any())
}

#[component]
pub fn LookupTable(id: String, alone: RwSignal<bool>) -> impl IntoView {
    RuleList::provide(expect_context(), Some(id.clone()));
    grid(None, alone, view! { <TableHeading id=id.clone() /> }.into_any(), view! { <TableOtherwise id /> }.into_any())
}

fn grid(on_card: Option<Callback<(String,)>>, alone: RwSignal<bool>, above: AnyView, below: AnyView) -> AnyView {
    let draft = expect_context::<Draft>();
    let list = expect_context::<RuleList>();
    let table = TableState::new(draft, list);
    let is_idle = move || has_focus() && table.typing.read_untracked().is_none();
    for name in ["copy", "cut", "paste"] {
        browser::listen(name, move |event: ClipboardEvent| {
            let Some(clipboard) = event.clipboard_data().filter(|_| is_idle()) else { return };
            event.prevent_default();
            if name == "paste" {
                return table.paste(&clipboard.get_data("text/plain").unwrap_or_default());
            }
            if clipboard.set_data("text/plain", &table.copy()).is_ok() && name == "cut" {
                table.clear();
            }
        });
    }
    let heading = move |column: &Column| {
        let (class, lead) = match column {
            Column::Name => ("", String::new()),
            Column::Field(_) => ("", t!("table-when")),
            Column::Outcome => ("first-then", t!("table-then")),
            Column::Result(_) if list.is_table() => ("result-cell", t!("table-then")),
            Column::Message | Column::Output(_) | Column::Result(_) => ("", t!("table-with")),
        };
        view! {
            <div role="columnheader" class=format!("clip {class}")>
                <small>{lead}</small>" "{column.heading().text()}
            </div>
        }
    };
    let add = move |_| {
        list.add(None);
        table.go_to((usize::MAX, 0), false);
        browser::focus_soon(INPUT.into());
    };
    let scroll_hint = move || {
        let conditions = table.columns.read().iter().filter(|column| matches!(column, Column::Field(_))).count();
        (conditions > CONDITIONS_IN_VIEW && !alone.get() && !list.is_table())
            .then(|| view! { <small>{t!("table-scroll-hint", conditions = conditions)}</small> })
    };
    let (takes, last, add_label) = match list.is_table() {
        true => ("rule", t!("row-drop-last"), t!("row-add")),
        false => ("outcome rule", t!("rule-drop-last"), t!("rule-add")),
    };
    let row = move |id: String| view! { <TableRow id table on_card /> }.into_any();
    view! {
        <div class="rules wide">
            {above}
            <Toolbar />
            {scroll_hint}
            <div id="rule-table">
                <CellInput table />
                <div
                    id="rule-grid"
                    class="card grid"
                    role="grid"
                    tabindex="-1"
                    aria-label=if list.is_table() { t!("rows-heading") } else { t!("rules-heading") }
                    aria-multiselectable="true"
                    aria-rowcount=move || list.listed.read().len() + 1
                    style=move || format!("--columns:{}", table.columns.read().len().max(2) - 1)
                    data-drop=Target::Columns.write()
                    data-accepts="block"
                    data-stops="block"
                    data-say=t!("table-drop-column")
                    on:focus=move |_| focus_input()
                >
                    <div role="row" class="headings" aria-rowindex="1">
                        <div role="columnheader"><span class="unseen">{t!("table-rule")}</span></div>
                        {move || table.columns.read().iter().map(heading).collect_view()}
                    </div>
                    <Windowed keys=list.listed estimate=ROW_HEIGHT row reveal=list.reveal />
                </div>
            </div>
            <div class="row table-tools">
                <button
                    type="button"
                    class="btn small"
                    data-drop=Target::NewRule.write()
                    data-accepts=takes
                    data-stops=takes
                    data-say=last
                    on:click=add
                >
                    <Icon name="plus" />{add_label}
                </button>
                <button type="button" class="btn small" title="Ctrl+D" on:click=move |_| table.fill_down()>
                    <Icon name="lower" />{t!("table-fill-down")}
                </button>
                <button type="button" class="btn small" on:click=move |_| alone.set(!alone.get())>
                    <Icon name="fit" />{move || if alone.get() { t!("table-show-sides") } else { t!("table-full-width") }}
                </button>
                <small id="table-help">
                    {t!("table-help")}
                </small>
            </div>
            {below}
        </div>
        <RefusalNote table />
        <SelectionBar />
    }
    .into_any()
}
