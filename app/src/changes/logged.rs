//! The logged requests that a change would decide differently.

use leptos::prelude::*;
use messages::{count, msg, t};
use model::{Field, sentence};
use wire::{ApiError, Backtest, ChangeId, Disagreement, Disagreements, Result};

use crate::components::{Icon, OutcomeBadge, Select, Time, expandable_list, format, load};
use crate::links;

/// A backtest that runs for as long as its page is open.
#[derive(Clone, Copy)]
pub struct BacktestRun {
    days: RwSignal<u32>,
    report: RwSignal<Option<Result<Backtest>>>,
    fields: StoredValue<Vec<Field>>,
}

impl BacktestRun {
    /// `fingerprint` is that of the diff on show.
    pub fn start(id: ChangeId, fingerprint: String, fields: Vec<Field>) -> Self {
        let days = RwSignal::new(30);
        let report = RwSignal::new(None);
        load(move || {
            let period = days.get();
            let run = (js_sys::Math::random() * 1e9) as u32;
            let fingerprint = fingerprint.clone();
            report.set(None);
            async move {
                loop {
                    let answer = api::run_backtest(id, period, run).await.and_then(|found| {
                        let moved = ApiError::conflict(msg!("traffic-outdated"));
                        if found.finished && found.fingerprint != fingerprint { Err(moved) } else { Ok(found) }
                    });
                    let goes_on = answer.as_ref().is_ok_and(|found| !found.finished);
                    if days.try_get_untracked() != Some(period) || report.try_set(Some(answer)).is_some() || !goes_on {
                        return Ok(());
                    }
                }
            }
        });
        Self { days, report, fields: StoredValue::new(fields) }
    }

    /// Reads the report, once it is finished and if it has replayed anything.
    pub fn with_report<T>(self, read: impl FnOnce(&Backtest) -> Option<T>) -> Option<T> {
        let report = self.report.read();
        read(report.as_ref()?.as_ref().ok().filter(|report| report.finished && report.replayed > 0)?)
    }

    /// Where the counts come from, or how far they have got, with the choice of the period.
    pub fn source(self) -> AnyView {
        let said = move || match self.report.read().as_ref() {
            Some(Ok(Backtest { finished: true, replayed: 0, .. })) => t!("traffic-nothing-logged").into_any(),
            Some(Ok(Backtest { finished: true, replayed, .. })) => {
                t!("traffic-counted-from", count = count(*replayed)).into_any()
            }
            Some(Err(error)) => error.to_string().into_any(),
            report => {
                let report = report.and_then(|report| report.as_ref().ok());
                let (done, total) = report.map_or((0, 0), |report| (report.replayed, report.total));
                let text = t!("traffic-progress", done = count(done), total = count(total));
                view! { <progress aria-label=t!("traffic-backtest") max=total value=done></progress>{text} }.into_any()
            }
        };
        let options = vec![
            (1, t!("log-last-day")),
            (7, t!("log-last-week")),
            (30, t!("log-last-month")),
            (365, t!("log-last-year")),
        ];
        view! {
            <div class="backtest row wrap end" role="group" aria-label=t!("traffic-backtest")>
                <small class="row" aria-live="polite">{said}</small>
                <Select label=t!("traffic-period") value=self.days options />
            </div>
        }
        .into_any()
    }

    /// What the counts beside the edits do not tell.
    pub fn remarks(self) -> AnyView {
        let others = move |pick: fn(&Backtest) -> &Disagreements, caption: fn(usize) -> String| {
            self.with_report(|report| {
                let found = Some(pick(report)).filter(|found| found.count > 0)?;
                let samples = samples(found, self.fields.get_value(), true);
                Some(view! { <details><summary>{caption(found.count)}</summary>{samples}</details> })
            })
        };
        let unlisted = move || others(|it| &it.unlisted, |found| t!("traffic-unlisted", count = count(found)));
        let through_limits =
            move || others(|it| &it.through_limits, |found| t!("traffic-through-limits", count = count(found)));
        let left_out = move || {
            let left = self.report.read().as_ref()?.as_ref().ok().filter(|report| report.finished)?.incomplete;
            (left > 0).then(|| view! { <small>{t!("traffic-left-out", count = count(left))}</small> })
        };
        let prompts = move || self.with_report(prompts).map(|text| view! { <small>{text}</small> });
        view! { <div class="backtest-notes stack">{prompts}{left_out}{unlisted}{through_limits}</div> }.into_any()
    }

    /// How many requests these rows of the report have together.
    pub fn count_of(self, rows: &[usize]) -> Option<usize> {
        self.with_report(|report| rows.iter().map(|&row| Some(report.rows.get(row)?.count)).sum())
    }

    /// The count of one row, and below it the requests themselves once it is pressed.
    pub fn counter(self, row: usize, with_outcomes: bool) -> AnyView {
        let open = RwSignal::new(false);
        let button = move || {
            let found = self.count_of(&[row])?;
            let unit = t!("traffic-unit", count = count(found));
            let face = view! { <strong>{format::number(found)}</strong>" "<small>{unit}</small> };
            Some(match found {
                0 => view! { <p class="replay muted">{face}</p> }.into_any(),
                _ => view! {
                    <button
                        type="button"
                        class="replay"
                        aria-expanded=move || open.get().to_string()
                        on:click=move |_| open.update(|open| *open = !*open)
                    >
                        {face}
                    </button>
                }
                .into_any(),
            })
        };
        let requests = move || {
            let list = |report: &Backtest| Some(samples(report.rows.get(row)?, self.fields.get_value(), with_outcomes));
            open.get().then(|| self.with_report(list))
        };
        (button, requests).into_any()
    }
}

/// What the change does to the work of the people who are asked, if it does anything.
fn prompts(report: &Backtest) -> Option<String> {
    let daily = |prompts: f64| sentence::number((prompts * 10.0 / report.days).round() / 10.0);
    let [before, after] = report.prompts.map(|prompts| daily(prompts as f64));
    (before != after).then(|| t!("traffic-prompts", before = before, after = after))
}

pub fn samples(found: &Disagreements, fields: Vec<Field>, with_outcomes: bool) -> AnyView {
    let samples = found.samples.clone();
    let shown = found.samples.len();
    let line = move |place: usize| {
        let Disagreement { id, at, live, changed, request, .. } = &samples[place];
        let said = request.as_ref().map(|request| sentence::request(request, &fields).capitalized().text());
        let at = *at;
        let before = live.decision;
        let after = changed.decision;
        let outcomes = with_outcomes.then(|| {
            view! {
                <OutcomeBadge outcome=before was=true /><Icon name="right" class="muted" />
                <OutcomeBadge outcome=after />
            }
        });
        view! {
            <div class="row wrap sample">
                <a class="link" href=links::decision(id)><Time at /></a>
                <span class="grow">{said.unwrap_or_else(|| t!("traffic-deleted"))}</span>
                {outcomes}
            </div>
        }
        .into_any()
    };
    let note = (shown < found.count).then(|| view! { <small>{t!("traffic-newest", count = count(shown))}</small> });
    view! { <div class="samples stack">{expandable_list(shown, 10, line)}{note}</div> }.into_any()
}
