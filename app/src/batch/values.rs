//! The calculated values of a run's first rows, each with the lines that gave it.

use leptos::prelude::*;
use messages::t;
use model::Request;
use model::sentence::{LineTrace, ValueTrace};
use tables::batch::{CalculatedRow, Report};

use crate::components::{Icon, OutcomeBadge};
use crate::draft::Checks;

pub fn values(report: &Report) -> Option<AnyView> {
    let first = report.calculated.first()?;
    let checks = expect_context::<Checks>();
    let headings = first.values.iter().map(|value| view! { <th scope="col">{value.label.text()}</th> }).collect_view();
    let row = |CalculatedRow { row, request, outcome, values }: &CalculatedRow| {
        view! {
            <tr>
                <th scope="row">{*row}</th>
                <td><OutcomeBadge outcome=*outcome /></td>
                {values.iter().map(cell).collect_view()}
                <td>{try_button(checks, *row, request.clone())}</td>
            </tr>
        }
    };
    let shown = report.calculated.len();
    let more = (report.total > shown).then(|| t!("batch-values-first", shown = shown));
    let section = view! {
        <section class="card stack" aria-labelledby="batch-values">
            <div class="row wrap"><h2 id="batch-values">{t!("calculated-values")}</h2><small>{more}</small></div>
            <div class="changed-rows calculated-rows">
                <table>
                    <thead>
                        <tr>
                            <th scope="col">{t!("batch-row")}</th>
                            <th scope="col">{t!("batch-draft")}</th>
                            {headings}
                            <th scope="col"><span class="unseen">{t!("batch-try-column")}</span></th>
                        </tr>
                    </thead>
                    <tbody>{report.calculated.iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        </section>
    };
    Some(section.into_any())
}

fn cell(ValueTrace { shown, why_none, lines, .. }: &ValueTrace) -> AnyView {
    let notes = why_none.iter().cloned().chain(lines.iter().map(LineTrace::summary));
    view! { <td>{shown.text()}{notes.map(|note| view! { <small>{note.text()}</small> }).collect_view()}</td> }
        .into_any()
}

/// Puts the request of a row into Try it.
pub fn try_button(checks: Checks, row: usize, request: Request) -> AnyView {
    view! {
        <button
            type="button"
            class="btn small"
            aria-label=t!("batch-try-row", row = row)
            on:click=move |_| checks.load_example(request.clone())
        >
            <Icon name="play" />{t!("batch-try")}
        </button>
    }
    .into_any()
}
