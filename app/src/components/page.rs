//! The parts that most pages are made of.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use leptos::prelude::*;
use model::sentence;

use super::Icon;
use crate::shell::set_title;

/// A page's heading bar, which also names the browser's tab. The children go at its far end.
#[component]
pub fn Head(
    #[prop(into)] title: String,
    /// What stands beside the title.
    #[prop(optional)]
    badges: Option<AnyView>,
    /// The line below it.
    sub: AnyView,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    set_title(&title);
    view! {
        <div class="head titled">
            <div class="grow">
                <div class="row wrap"><h1>{title}</h1>{badges}</div>
                <small class="row wrap sub">{sub}</small>
            </div>
            {children.map(|children| view! { <div class="row wrap">{children()}</div> })}
        </div>
    }
}

/// One scrolling column below a [`Head`].
#[component]
pub fn Sheet(children: Children) -> impl IntoView {
    view! { <div class="sheet" tabindex="0"><div class="stack">{children()}</div></div> }
}

/// Stands where a list has nothing in it, and says what to do next. The children are the buttons for that.
#[component]
pub fn Empty(
    icon: &'static str,
    #[prop(into)] title: String,
    #[prop(into)] text: String,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="empty-state">
            <span class="emblem"><Icon name=icon /></span>
            <h2>{title}</h2>
            <p class="muted">{text}</p>
            {children.map(|children| view! { <div class="row wrap">{children()}</div> })}
        </div>
    }
}

#[component]
pub fn Warning(children: Children) -> impl IntoView {
    view! { <p class="note ask item"><Icon name="warn" class="warn" /><span>{children()}</span></p> }
}

#[component]
pub fn Avatar(#[prop(into)] name: String) -> impl IntoView {
    let letters: String = sentence::capitalised(&name).chars().take(2).collect();
    view! { <span class="avatar" aria-hidden="true">{letters}</span> }
}

/// "2 hours ago" or "on 14 May 2026", with the exact time as its tooltip.
#[component]
pub fn Ago(at: Timestamp) -> impl IntoView {
    let ago = |count: i64, unit| format!("{} ago", sentence::counted(count as usize, unit));
    let said = match Timestamp::now().duration_since(at).as_mins() {
        ..1 => "just now".into(),
        minutes @ 1..60 => ago(minutes, "minute"),
        minutes @ 60..1440 => ago(minutes / 60, "hour"),
        minutes @ 1440..10080 => ago(minutes / 1440, "day"),
        _ => local(at, "on %-d %b %Y"),
    };
    view! { <time datetime=at.to_string() title=local(at, EXACT)>{said}</time> }
}

/// "31 Mar 2026 09:00:05", on this browser's clock.
#[component]
pub fn Time(at: Timestamp) -> impl IntoView {
    view! { <time datetime=at.to_string() title=local(at, EXACT)>{local(at, "%-d %b %Y %H:%M:%S")}</time> }
}

const EXACT: &str = "%-d %b %Y %H:%M:%S UTC%:z";

/// On this browser's clock.
pub fn local(at: Timestamp, format: &str) -> String {
    at.to_zoned_datetime(TimeZone::system()).strftime(format).to_string()
}

/// The `first` of `count` items, and a button that shows more.
pub fn a_few_at_a_time(count: usize, first: usize, item: impl Fn(usize) -> AnyView + Send + 'static) -> AnyView {
    fn list(count: usize, first: usize, item: Box<dyn Fn(usize) -> AnyView + Send>) -> AnyView {
        let shown = RwSignal::new(first);
        let more = move || {
            let left = count.checked_sub(shown.get()).filter(|left| *left > 0)?;
            let show = move |_| shown.update(|shown| *shown *= 5);
            let text = format!("Show more ({} left)", sentence::count(left));
            Some(view! { <button type="button" class="link more" on:click=show>{text}</button> })
        };
        let items = move || (0..count.min(shown.get())).map(|place| untrack(|| item(place))).collect_view();
        (items, more).into_any()
    }
    list(count, first, Box::new(item))
}
