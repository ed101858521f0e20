//! Outcomes over time.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use leptos::prelude::*;
use model::{Outcome, sentence};
use wire::{Filter, HourCount};

use crate::components::{Bound, OutcomeBadge, load, local, outcome_look};

const HOUR: SignedDuration = SignedDuration::from_hours(1);
/// Over a longer time each bar is a day.
const HOURLY_UP_TO: SignedDuration = SignedDuration::from_hours(72);

struct Bar {
    from: Timestamp,
    until: Timestamp,
    /// In the order of [`Outcome::ALL`].
    counts: [usize; 4],
}

/// The counts know nothing of rules, reasons and values, so there is no chart for a search by those.
#[component]
pub fn Chart(filter: Bound<Filter>) -> impl IntoView {
    let now = untrack(|| filter.get());
    let is_counted =
        (&now.rule, &now.reason, &now.value) == (&None, &None, &None) && (now.canary.is_none() || now.policy.is_none());
    is_counted.then(|| {
        let hours = load(move || api::chart_decisions(now.clone()));
        move || hours.value.get().filter(|hours| !hours.is_empty()).map(|hours| untrack(|| chart(&hours, filter)))
    })
}

fn bars(hours: &[HourCount], filter: &Filter) -> (Vec<Bar>, bool) {
    let [first, last] = [hours.first(), hours.last()].map(|end| end.map_or_else(Timestamp::now, |end| end.hour));
    let end =
        filter.until.unwrap_or_else(Timestamp::now).min(Timestamp::now()).max(last + SignedDuration::from_secs(1));
    let is_daily = end.duration_since(first) > HOURLY_UP_TO;
    let zone = TimeZone::system();
    let midnight = |at: Timestamp| zone.to_timestamp(zone.to_datetime(at).date().at(0, 0, 0, 0)).unwrap_or(at);
    // A day has from 23 to 25 hours.
    let after = |from: Timestamp| if is_daily { midnight(from + HOUR * 30) } else { from + HOUR };
    let earliest = if filter.until.is_none() { first.min(last - HOUR * 11) } else { first };
    let starts = std::iter::successors(Some(if is_daily { midnight(first) } else { earliest }), |&it| Some(after(it)));
    let mut bars: Vec<_> =
        starts.take_while(|&it| it < end).map(|from| Bar { from, until: after(from), counts: [0; 4] }).collect();
    for HourCount { hour, outcome, count } in hours {
        let bar = bars.partition_point(|bar| bar.until <= *hour);
        let place = Outcome::ALL.iter().position(|known| known == outcome);
        _ = bars.get_mut(bar).zip(place).map(|(bar, place)| bar.counts[place] += count);
    }
    (bars, is_daily)
}

fn chart(hours: &[HourCount], filter: Bound<Filter>) -> AnyView {
    let (bars, is_daily) = bars(hours, &filter.get());
    let name = move |at| local(at, if is_daily { "%-d %b" } else { "%-d %b %H:%M" });
    let total = |bar: &Bar| bar.counts.iter().sum::<usize>();
    let highest = bars.iter().map(total).max().unwrap_or(1);
    let drawn = bars.iter().map(|&Bar { from, until, counts }| {
        let given = Outcome::ALL.into_iter().zip(counts).filter(|&(_, count)| count > 0);
        let said = given.clone().map(|(outcome, count)| format!("\n{}: {}", outcome.label(), sentence::count(count)));
        let parts = given.map(|(outcome, count)| {
            let height = format!("{}%", count as f64 * 100.0 / highest as f64);
            view! { <i class=outcome_look(outcome).0 style:height=height></i> }
        });
        let narrow = move |_| filter.set(Filter { from: Some(from), until: Some(until), ..untrack(|| filter.get()) });
        let title = name(from) + &said.collect::<String>();
        view! { <div title=title on:click=narrow>{parts.collect_view()}</div> }
    });
    let legend = Outcome::ALL.into_iter().enumerate().filter_map(|(place, outcome)| {
        let count = Some(bars.iter().map(|bar| bar.counts[place]).sum()).filter(|&count| count > 0)?;
        Some(view! { <li class="row"><OutcomeBadge outcome /><b>{sentence::count(count)}</b></li> })
    });
    let unit = if is_daily { "day" } else { "hour" };
    let [first, last] = [bars.first(), bars.last()].map(|bar| bar.map(|bar| name(bar.from)).unwrap_or_default());
    let summary = format!("One bar for each {unit} from {first} to {last}. The highest has {highest} decisions.");
    view! {
        <section class="card timeline-chart" aria-label="Outcomes over time">
            <header class="row wrap">
                <h2>{format!("Outcomes by the {unit}")}</h2>
                <ul class="row wrap end">{legend.collect_view()}</ul>
            </header>
            <div class="plot">
                <small aria-hidden="true">{sentence::count(highest)}</small>
                <div class="bars" role="img" aria-label=summary>{drawn.collect_view()}</div>
                <small class="row" aria-hidden="true">{first}<span class="end">{last}</span></small>
            </div>
        </section>
    }
    .into_any()
}
