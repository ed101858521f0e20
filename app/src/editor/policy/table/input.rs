//! The one text box of the table, which lies over the cursor's cell.
//!
//! An input method starts only in a text box, and loses its letters if the focus moves. So this box has the focus even
//! while no cell is being edited. It is then invisible, and whatever arrives in it starts the edit.

use leptos::html;
use leptos::prelude::*;
use messages::t;
use model::{Column, Outcome};

use super::state::{TableState, cell_id};
use crate::browser;
use crate::editor::policy::rule_list::RuleList;

#[component]
pub fn CellInput(table: TableState) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let list = expect_context::<RuleList>();
    let editing = Memo::new(move |_| table.typing.read().is_some());
    let column = Memo::new(move |_| table.columns.read().get(table.cursor.get().1).cloned());
    let cover_cell = move || {
        let input = input.try_get_untracked().flatten()?;
        let cell = browser::find(&format!("#{}", cell_id(table.cursor.try_get_untracked()?)))?;
        let cell = cell.get_bounding_client_rect();
        let table = input.parent_element()?.get_bounding_client_rect();
        let top = cell.top() - table.top();
        let left = cell.left() - table.left();
        let style = format!("top:{top}px;left:{left}px;width:{}px;height:{}px", cell.width(), cell.height());
        input.set_attribute("style", &style).ok()
    };
    let follow = move || request_animation_frame(move || _ = cover_cell());
    for name in ["scroll", "resize"] {
        browser::listen(name, move |_: web_sys::Event| follow());
    }
    Effect::new(move || {
        table.cursor.track();
        let text = table.typing.get().unwrap_or_default();
        let input = input.get();
        _ = input.filter(|input| input.value() != text).map(|input| input.set_value(&text));
        follow();
    });
    let offered = move || {
        let offered = match column.get() {
            Some(Column::Field(field)) => field.offered().to_vec(),
            Some(Column::Result(result)) => result.field.iter().flat_map(|field| field.offered()).cloned().collect(),
            Some(Column::Outcome) => Outcome::ALL.map(|outcome| outcome.label().into()).to_vec(),
            _ => Vec::new(),
        };
        offered.into_iter().map(|value| view! { <option value=value></option> }).collect_view()
    };
    let heading = move || column.get().map(|column| column.heading().text()).filter(|_| editing.get());
    let cell = move || (!editing.get() && !list.listed.read().is_empty()).then(|| cell_id(table.cursor.get()));
    view! {
        <input
            node_ref=input
            class="cell-input"
            class:idle=move || !editing.get()
            list=move || editing.get().then_some("cell-values")
            autocomplete="off"
            aria-label=move || heading().unwrap_or_else(|| t!("table-cells"))
            aria-controls="rule-grid"
            aria-activedescendant=cell
            aria-describedby="table-help"
            aria-invalid=move || table.refusal.read().is_some().to_string()
            on:keydown=move |event| table.keyed(&event)
            on:input=move |event| table.edit(Some(event_target_value(&event)))
            on:blur=move |_| _ = table.typing.try_get_untracked().is_some() && table.commit()
        />
        <datalist id="cell-values">{offered}</datalist>
    }
}
