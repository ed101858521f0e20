//! One rule as a row of cells.

use findings::Severity;
use leptos::prelude::*;
use messages::t;
use model::grid::Style;
use model::{Column, Condition, sentence};
use web_sys::PointerEvent;

use super::state::{TableState, cell_id, has_focus};
use crate::browser;
use crate::canvas::{ConditionLine, Target};
use crate::components::{Icon, OutcomeBadge};
use crate::draft::{Checks, Draft};
use crate::editor::findings::{Remarks, severity_look};
use crate::editor::policy::rule_card::RuleHandles;
use crate::editor::policy::rule_list::RuleList;

#[component]
pub fn TableRow(id: String, table: TableState, on_card: Option<Callback<(String,)>>) -> impl IntoView {
    let draft = expect_context::<Draft>();
    let checks = expect_context::<Checks>();
    let list = expect_context::<RuleList>();
    let (rule, index) = list.rule(id.clone());
    let part = StoredValue::new(list.part(id.clone()));
    let id = StoredValue::new(id);
    let row = Memo::new(move |_| {
        let listed = list.listed.read();
        let id = id.read_value();
        let unfiltered = listed.get(index.get()) == Some(&id);
        if unfiltered { index.get() } else { listed.iter().position(|found| *found == *id).unwrap_or(0) }
    });
    let number = move || index.get().saturating_add(1);
    let name = Signal::derive(move || match list.is_table() {
        true => t!("row-name-inline", number = number()),
        false => t!("rule-name-inline", number = number()),
    });
    // A table's row has no card, so its conditions unfold in place.
    let is_unfolded = RwSignal::new(false);
    let open = move |_| match on_card {
        Some(on_card) => on_card.run((id.get_value(),)),
        None => is_unfolded.update(|is_unfolded| *is_unfolded = !*is_unfolded),
    };
    let blocks = move || {
        is_unfolded.get().then(|| {
            view! { <div role="gridcell" class="rest row-blocks"><ConditionLine part=part.get_value() name /></div> }
        })
    };
    let texts = Memo::new(move |_| Column::texts(&table.columns.read(), &rule.read(), Style::Screen));
    // Moving the cursor redraws only the rows that it touches.
    let marked = Memo::new(move |_| {
        let ((rows, columns), (at_row, at_column)) = (table.area(), table.cursor.get());
        let cursor = (at_row == row.get()).then_some(at_column);
        rows.contains(&row.get()).then_some((columns, cursor))
    });
    let cursor = Memo::new(move |_| marked.get().and_then(|(_, cursor)| cursor));
    let has_cursor = Memo::new(move |_| cursor.read().is_some());

    let cell = move |(column, (kind, text)): (usize, (&Column, &String))| {
        let face = match (kind, rule.read().then.outcome) {
            (Column::Outcome, Some(outcome)) => view! { <OutcomeBadge outcome /> }.into_any(),
            (Column::Field(_), _) if text.is_empty() => {
                view! { <span class="muted" aria-hidden="true">"–"</span> }.into_any()
            }
            _ => view! { <span class="clip" title=text.clone()>{text.clone()}</span> }.into_any(),
        };
        let chosen = marked.read().as_ref().is_some_and(|(columns, _)| columns.contains(&column));
        let here = (row.get(), column);
        let at_cursor = cursor.get() == Some(column);
        let press = move |event: PointerEvent| table.go_to(here, event.shift_key());
        let sweep = move |event: PointerEvent| {
            let sweeping = event.buttons() == 1 && browser::find("body[data-carrying]").is_none();
            if sweeping && table.typing.read().is_none() && has_focus() {
                table.go_to(here, true);
            }
        };
        view! {
            <div
                role="gridcell"
                id=cell_id(here)
                class:cursor=at_cursor
                class:first-then={*kind == Column::Outcome}
                class:result-cell={list.is_table() && matches!(kind, Column::Result(_))}
                aria-selected=chosen.to_string()
                on:pointerdown=press
                on:pointerenter=sweep
                on:dblclick=move |_| _ = table.typing.get().is_none().then(|| table.edit(None))
            >
                {face}
            </div>
        }
    };
    let rest = move || {
        let said = match (&texts.read().1, &rule.read().when) {
            (_, Condition::Blank) if list.is_table() => t!("row-no-condition"),
            (_, Condition::Blank) => t!("table-no-condition"),
            (Some(rest), _) => {
                t!(
                    "table-rest",
                    condition = sentence::condition(&Condition::All(vec![rest.clone()]), &draft.fields.read())
                )
            }
            (None, when) if *when == Condition::ALWAYS && list.is_table() => t!("row-always"),
            (None, when) if *when == Condition::ALWAYS => t!("table-always"),
            (None, _) => return None,
        };
        Some(view! {
            <div role="gridcell" class="rest row">
                <span>{said}</span>
                <button type="button" class="link" on:click=open>
                    {if list.is_table() { t!("row-open-blocks") } else { t!("table-open-card") }}
                </button>
            </div>
        })
    };
    let worst = Memo::new(move |_| {
        let wrong = checks.problems.read().iter().any(|found| !found.unfinished && found.part == *part.read_value());
        let found = checks.findings_on(&part.read_value()).into_iter().map(|found| found.severity);
        found.chain(wrong.then_some(Severity::Error)).min()
    });
    let flag = move || {
        let (class, icon) = severity_look(worst.get()?);
        Some(view! {
            <span class=format!("flag {class}") role="img" aria-label=worst.get()?.label().text()>
                <Icon name=icon />
            </span>
        })
    };
    let remarks = move || {
        (has_cursor.get() && worst.read().is_some())
            .then(|| view! { <div role="gridcell" class="row-remarks"><Remarks part=part.get_value() /></div> })
    };
    view! {
        <div
            role="row"
            class:decides=move || {
                if list.is_table() { draft.applies(&part.read_value()) } else { checks.is_decided_by(&id.read_value()) }
            }
            class:selected=move || list.is_selected(&id.read_value())
            aria-rowindex=move || row.get() + 2
            data-drop=Target::Card(part.get_value()).write()
            data-accepts=if list.is_table() { "rule" } else { "outcome rule" }
            data-stops="rule"
            data-say=move || t!("row-drop-before", row = name.get())
        >
            <div role="rowheader"><RuleHandles id=id.get_value() name /><span class="num">{number}</span>{flag}</div>
            {move || table.columns.read().iter().zip(&texts.read().0).enumerate().map(cell).collect_view()}
            {rest}
            {blocks}
            {remarks}
        </div>
    }
}
