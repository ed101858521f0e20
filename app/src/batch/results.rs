//! What a run found: outcomes, the hits of each rule, and the rows that the draft decides differently.

use std::cmp::Reverse;
use std::sync::Arc;

use leptos::prelude::*;
use messages::{Message, count, msg, t};
use model::{Decision, Outcome, Policy, sentence};
use tables::batch::{Change, Report};
use tables::export::Format;

use super::state::{BatchState, Finished};
use super::values::{try_button, values};
use crate::components::{Icon, OutcomeBadge, TaskButton, format, outcome_style};
use crate::draft::Checks;

const SHOWN_RULES: usize = 50;

#[component]
pub fn Results(batch: BatchState, finished: Finished) -> impl IntoView {
    let Finished { report, document, settings } = finished;
    let has_live = report.compared > 0;
    let policy = document.as_policy()?.clone();
    let stale = move || {
        let changed = match (Arc::ptr_eq(&document, &batch.draft.document.get()), batch.settings.get()) {
            (false, _) => Some(t!("batch-stale-draft")),
            (_, now) if now.together != settings.together => Some(t!("batch-stale-policies")),
            (_, now) => (now != settings).then(|| t!("batch-stale-matching")),
        };
        changed.map(|changed| {
            view! {
                <p class="note ask row" role="status">
                    <Icon name="history" class="warn" />
                    <span class="grow">{changed}</span>
                    <button type="button" class="btn small" on:click=move |_| batch.run()>{t!("batch-run-again")}</button>
                </p>
            }
        })
    };
    let total = report.total;
    let headline = match has_live {
        false => t!("batch-decided", total = count(total)),
        true => t!("batch-changed", changed = count(report.changed), total = count(total)),
    };
    let uncompared = (has_live && report.compared < total).then(|| {
        let text = t!("batch-uncompared", others = count(total - report.compared));
        view! { <small>{text}</small> }
    });
    let download = move |label: String, format| {
        view! { <TaskButton task=batch.task label icon="download" class="small" on_press=move || batch.download(format) /> }
    };
    Some(view! {
        {stale}
        <section class="card stack" aria-labelledby="batch-results">
            <div class="row wrap">
                <h2 id="batch-results" class="grow" tabindex="-1">{headline}</h2>
                {download(t!("batch-download-csv"), Format::Csv)}
                {download(t!("batch-download-excel"), Format::Xlsx)}
            </div>
            {uncompared}
            {outcomes(&report, has_live)}
        </section>
        <section class="card stack" aria-label=t!("batch-hits")>{hits(&report, &policy)}</section>
        {values(&report)}
        {(has_live && report.changed > 0).then(|| changes(&report, &policy))}
    })
}

fn bar(count: usize, total: usize, class: String) -> AnyView {
    let share = 100.0 * count as f64 / total.max(1) as f64;
    view! {
        <td class="track"><span class=format!("bar {class}") style:width=format!("{share:.2}%")></span></td>
        <td class="figure">{format::number(count)}</td>
        <td class="figure muted">{format!("{share:.1}%")}</td>
    }
    .into_any()
}

fn outcomes(report: &Report, has_live: bool) -> AnyView {
    let rows = Outcome::ALL.into_iter().filter_map(|outcome| {
        let [draft, live] = [&report.draft, &report.live].map(|counts| counts.get(&outcome).copied().unwrap_or(0));
        let tone = outcome_style(outcome).0;
        let before = has_live
            .then(|| view! { <tr><td class="muted">{t!("batch-live")}</td>{bar(live, report.total, format!("{tone} was"))}</tr> });
        (draft > 0 || has_live && live > 0).then(|| {
            view! {
                <tbody>
                    <tr>
                        <th scope="rowgroup" rowspan=1 + u8::from(has_live)><OutcomeBadge outcome /></th>
                        <td>{t!("batch-draft")}</td>
                        {bar(draft, report.total, tone.into())}
                    </tr>
                    {before}
                </tbody>
            }
        })
    });
    view! { <table class="chart" aria-label=t!("batch-outcomes")>{rows.collect_view()}</table> }.into_any()
}

fn hits(report: &Report, policy: &Policy) -> AnyView {
    let hits = &report.hits;
    let mut rules: Vec<_> =
        (1..).zip(&policy.rules).map(|(at, rule)| (at, rule, hits.rules.get(&rule.id).copied())).collect();
    let unused = rules.iter().filter(|(.., count)| count.is_none()).count();
    let mut said = vec![match unused {
        0 => msg!("batch-all-rules-hit"),
        _ => msg!("batch-unused-rules", unused = count(unused)),
    }];
    if rules.len() > SHOWN_RULES {
        rules.sort_by_key(|(.., count)| Reverse(*count));
        rules.truncate(SHOWN_RULES);
        said.push(msg!("batch-top-rules", shown = SHOWN_RULES));
    }
    let row = |number: Option<usize>, name: String, outcome: Option<Outcome>, count: usize| {
        let (tone, icon) = outcome.map_or(("", "minus"), outcome_style);
        let outcome = outcome.map(
            |outcome| view! { <span class=format!("badge {tone}")><Icon name=icon />{outcome.label().text()}</span> },
        );
        view! {
            <tr>
                <th scope="row">
                    <span class="row">
                        {number.map(|number| view! { <span class="num">{number}</span> })}
                        <span class="clip" title=name.clone()>{name.clone()}</span>
                    </span>
                </th>
                <td>{outcome}</td>
                {bar(count, report.total, tone.into())}
            </tr>
        }
    };
    let rules = rules.into_iter().map(|(number, rule, count)| {
        let name = rule.name.clone().unwrap_or_else(|| sentence::condition(&rule.when, &policy.fields).text());
        row(Some(number), name, rule.then.outcome, count.unwrap_or(0))
    });
    let others = [
        (t!("batch-otherwise"), policy.otherwise.as_ref().and_then(|then| then.outcome), hits.otherwise),
        (t!("batch-hits-unreadable"), Some(Outcome::Reject), hits.unreadable),
        (t!("batch-hits-other-policy"), None, hits.other_policies),
        (t!("batch-hits-no-policy"), Some(Outcome::Reject), hits.no_policy),
    ];
    let others = others.into_iter().filter(|(.., count)| *count > 0);
    let rows = rules.chain(others.map(|(name, outcome, count)| row(None, name, outcome, count))).collect_view();
    view! {
        <div class="row wrap"><h2>{t!("batch-hits")}</h2><small>{Message::sentences(said).text()}</small></div>
        <table class="chart hits"><tbody>{rows}</tbody></table>
    }
    .into_any()
}

fn changes(report: &Report, policy: &Policy) -> AnyView {
    let checks = expect_context::<Checks>();
    let decision = |decision: &Decision, was| {
        let outputs = decision
            .outputs
            .iter()
            .map(|(name, given)| view! { <small>{sentence::output(name, given).text()}</small> });
        view! { <td><OutcomeBadge outcome=decision.decision was />{outputs.collect_view()}</td> }
    };
    let row = |Change { row, request, live, draft }: &Change| {
        view! {
            <tr>
                <th scope="row">{*row}</th>
                <td class="said">{sentence::request(request, &policy.fields).capitalized().text()}</td>
                {decision(live, true)}
                {decision(draft, false)}
                <td>{try_button(checks, *row, request.clone())}</td>
            </tr>
        }
    };
    let more = (report.changed > report.changes.len()).then(|| t!("batch-first-changes", shown = report.changes.len()));
    let headings = [t!("batch-row"), t!("batch-request"), t!("batch-live"), t!("batch-draft")]
        .map(|heading| view! { <th scope="col">{heading}</th> });
    view! {
        <section class="card stack" aria-labelledby="batch-changes">
            <div class="row wrap"><h2 id="batch-changes">{t!("batch-differences")}</h2><small>{more}</small></div>
            <div class="changed-rows">
                <table>
                    <thead><tr>{headings}<th scope="col"><span class="unseen">{t!("batch-try-column")}</span></th></tr></thead>
                    <tbody>{report.changes.iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        </section>
    }
    .into_any()
}
