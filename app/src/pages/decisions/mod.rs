//! What was decided, and what can be learnt from it.

mod chart;
mod decision;
mod filters;
mod insights;
mod why;

use jiff::Timestamp;
use leptos::prelude::*;
use leptos_router::hooks::use_location;
use model::redline::{Pair, request_values};
use model::request::{self, ACTION, ACTION_NAME, CANDIDATES, STEPS};
use model::{Decision, Field, FieldType, Reason, Request, sentence};
use wire::{Bookmark, Filter, Found, LoggedDecision, Page, Result};

use self::chart::Chart;
pub use self::decision::{DecisionPage, particulars};
use self::filters::Filters;
pub use self::insights::InsightsPage;
use super::changes::{decided_by, properties};
use super::records::more;
use crate::browser;
use crate::components::*;
use crate::shell::{links, use_go, use_session};

/// A search goes on by itself until it has this many, or has something and has taken this long.
const SCREENFUL: usize = 20;
const PATIENCE_MS: i128 = 700;

#[component]
pub fn DecisionsPage() -> impl IntoView {
    let (search, go, refreshed) = (use_location().search, use_go(), Trigger::new());
    let filter = Memo::new(move |_| links::read_filter(&search.read()));
    let bound = Bound::new(move || filter.get(), move |filter| go.run(links::decisions(&filter)));
    let export = move |extension| move || browser::fetch_file(&links::decisions_file(extension, &filter.read()));
    let sub = match use_session().get().demo {
        true => "Those asked by generated-traffic are made up for the demo.",
        false => "Each is recorded before it is answered.",
    };
    let results = move || {
        refreshed.track();
        let wanted = filter.get();
        untrack(|| view! { <Chart filter=bound />{list(wanted)} })
    };
    view! {
        <Head title="Decisions" sub=sub.into_any()>
            <a class="btn" href=links::INSIGHTS><Icon name="bulb" />"Insights"</a>
            <button class="btn" on:click=move |_| refreshed.notify()><Icon name="redo" />"Refresh"</button>
            <Menu label="Export" text="Export">
                <MenuItem icon="table" label="What is found, as CSV" on_choose=export("csv") />
                <MenuItem icon="download" label="What is found, as JSON Lines" on_choose=export("jsonl") />
            </Menu>
        </Head>
        <Sheet><Filters filter=bound />{results}</Sheet>
    }
}

/// The server looks through one part of the log for each call. It stops once `filter` has been disposed of.
async fn find(filter: StoredValue<Filter>, mut before: Option<Bookmark>) -> Result<Page<Found, Bookmark>> {
    let (mut items, started) = (Vec::new(), Timestamp::now());
    while let Some(filter) = filter.try_get_value() {
        let page = api::list_decisions(filter, before).await?;
        items.extend(page.items);
        before = page.next;
        let is_late = !items.is_empty() && Timestamp::now().duration_since(started).as_millis() > PATIENCE_MS;
        if before.is_none() || items.len() >= SCREENFUL || is_late {
            break;
        }
    }
    Ok(Page { items, next: before })
}

fn list(filter: Filter) -> AnyView {
    let (is_filtered, filter) = (filter != Filter::default(), StoredValue::new(filter));
    let found = load(move || find(filter, None));
    let draw = move |page: Page<Found, Bookmark>| match page.items.is_empty() {
        true if is_filtered => {
            view! { <Empty icon="search" title="No decision matches" text="Try a wider search." /> }.into_any()
        }
        true => {
            let text = "They appear here once a program asks for one. An admin gives it an agent account and a token.";
            view! { <Empty icon="bolt" title="No decisions yet" text /> }.into_any()
        }
        false => view! {
            <table class="listing card decisions">
                <thead><tr><th>"Action"</th><th>"Decision"</th><th>"Decided by"</th><th>"When"</th></tr></thead>
                <tbody>{page.items.into_iter().map(row).collect_view()}</tbody>
            </table>
        }
        .into_any(),
    };
    view! { <Loaded from=found children=draw />{more("Show older", found, move |before| find(filter, before))} }
        .into_any()
}

fn row(Found { logged, decided_by }: Found) -> AnyView {
    let (decision, at) = (&logged.answer.decision, logged.now);
    let said = fallback(decision).filter(|_| decision.fallback_reason != Some(Reason::NoRuleMatched));
    let (by, said) = if decided_by.is_some() { (decided_by, said) } else { (said, None) };
    let canary = logged.canary.map(|_| view! { <span class="badge accent">"Canary"</span> });
    view! {
        <tr>
            <td class="main">
                <a class="title clip" href=links::decision(&logged.decision_id)>{action(&logged)}</a>
                <small>{format!("Asked by {}", logged.agent)}</small>
            </td>
            <td><OutcomeBadge outcome=decision.decision /></td>
            <td>{by}" "{canary}<small>{said}</small></td>
            <td class="tight muted"><Time at /></td>
        </tr>
    }
    .into_any()
}

fn action(logged: &LoggedDecision) -> String {
    match (logged.answer.candidates.len(), logged.answer.steps.len()) {
        (0, 0) => action_name(&logged.request),
        (0, steps) => format!("A plan of {}", sentence::counted(steps, "step")),
        (candidates, _) => sentence::counted(candidates, "candidate action"),
    }
}

fn action_name(request: &Request) -> String {
    request::get(request, ACTION_NAME).map_or("No action named".into(), |name| sentence::value(name, FieldType::Text))
}

/// Why no true rule gave `decision`, if none did.
fn fallback(decision: &Decision) -> Option<String> {
    let nowhere = decision.fallback_reason.map(|_| Decision { policy_id: None, ..decision.clone() })?;
    Some(sentence::capitalised(&decided_by(&nowhere, None)))
}

/// Every value of `request` in words, with each candidate or step under a heading of its own.
pub fn facts(request: &Request, fields: &[Field]) -> AnyView {
    let listed = |request: &Request| properties(request_values(Pair::same(request), fields));
    let (mut shared, singles) = (request.clone(), request::singles(request));
    let lists = [(STEPS, "Step"), (CANDIDATES, "Candidate")].into_iter().filter(|_| !singles.is_empty());
    let noun = lists
        .filter(|(key, _)| request::get(request, key).is_some())
        .find_map(|(key, noun)| shared.remove(key).map(|_| noun));
    let actions = singles.into_iter().zip(1..).filter_map(|(mut single, number)| {
        single.retain(|key, _| key == ACTION);
        Some(view! { <b>{format!("{} {number}", noun?)}</b>{listed(&single)} })
    });
    view! { <div class="facts stack">{listed(&shared)}{actions.collect_view()}</div> }.into_any()
}
