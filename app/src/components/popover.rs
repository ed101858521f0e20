use std::sync::atomic::{AtomicUsize, Ordering};

use leptos::html;
use leptos::prelude::*;
use web_sys::{HtmlElement, KeyboardEvent};

use super::Icon;
use crate::browser;

const FOCUSABLE: &str = ":is(input, select, textarea, button, a[href]):not(:disabled, [tabindex='-1'])";

/// A panel beside the element that the selector `anchor` finds. Escape or a press elsewhere closes it. The focus goes
/// to the child marked `data-focus`, or else the first, and back to the anchor afterwards.
#[component]
pub fn Popover(
    anchor: String,
    #[prop(into)] label: String,
    #[prop(into)] on_close: Callback<()>,
    /// Runs before `on_close` when Escape is pressed.
    #[prop(optional)]
    on_cancel: Option<Callback<()>>,
    #[prop(optional)] class: &'static str,
    children: Children,
) -> impl IntoView {
    let panel = NodeRef::<html::Div>::new();
    let anchored = StoredValue::new(anchor.clone());
    let reposition = move || {
        if let Some((panel, anchor)) = panel.try_get_untracked().flatten().zip(anchored.try_get_value()) {
            place(&panel, &anchor);
        }
    };
    // It may grow with no input, as it does when a finding arrives.
    let observer = StoredValue::new_local(None);
    panel.on_load(move |panel| {
        observer.set_value(browser::observe_size(&panel, move || request_animation_frame(reposition)));
        _ = panel.show_popover();
        reposition();
        let mut focusable = ["[data-focus]", FOCUSABLE].iter().flat_map(|selector| browser::find_all(&panel, selector));
        _ = focusable.next().map(|first| first.focus());
        // The anchor may be drawn in this same frame.
        request_animation_frame(reposition);
    });
    on_cleanup(move || {
        let restore_focus = move || {
            if let Some(anchor) = browser::find(&anchor).filter(|_| browser::focus_is_lost()) {
                browser::focus_in_place(&anchor);
            }
        };
        // At once if the anchor is there, and otherwise after the next redraw.
        queue_microtask(restore_focus.clone());
        request_animation_frame(restore_focus);
    });
    for name in ["scroll", "wheel", "resize", "input", "click"] {
        browser::listen(name, move |_: web_sys::Event| request_animation_frame(reposition));
    }
    browser::listen("pointerdown", move |event: web_sys::Event| {
        if browser::closest(&event, &format!(".popover, {}", anchored.get_value())).is_none() {
            on_close.run(());
        }
    });
    browser::listen("keydown", move |event: KeyboardEvent| {
        // Keys belong to a popover or a dialog that was opened from this one.
        let layer = browser::closest(&event, ".popover, dialog");
        if layer.zip(panel.get_untracked()).is_some_and(|(layer, own)| !layer.contains(Some(&own))) {
            return;
        }
        // A box that is offering completions needs Escape and Tab itself.
        if browser::closest(&event, "[data-completing]").is_some() {
            return;
        }
        let step = match event.key().as_str() {
            "Escape" => {
                event.prevent_default();
                on_cancel.inspect(|cancel| cancel.run(()));
                return on_close.run(());
            }
            "Tab" if event.shift_key() => -1,
            "Tab" => 1,
            "ArrowUp" if browser::closest(&event, ".options").is_some() => -1,
            "ArrowDown" if browser::closest(&event, ".options").is_some() => 1,
            _ => return,
        };
        if let Some(panel) = panel.get_untracked() {
            wrap_focus(&panel, &event, step);
        }
    });
    view! {
        <div node_ref=panel class=format!("popover {class}") popover="manual" role="dialog" aria-label=label>
            {children()}
        </div>
    }
}

/// Below the anchor, or above it or else beside it where there is more room, and always inside the window.
fn place(panel: &HtmlElement, anchor: &str) {
    const GAP: f64 = 6.0;
    let Some(anchor) = browser::find(anchor).map(|anchor| anchor.get_bounding_client_rect()) else { return };
    let own = panel.get_bounding_client_rect();
    let (width, height) = browser::viewport();
    let above = anchor.top() - GAP - own.height();
    let below = anchor.bottom() + GAP;
    let top = if below + own.height() > height && above > 0.0 { above } else { below };
    let (top, left) = match top + own.height() > height {
        true if anchor.right() + GAP + own.width() < width => (anchor.top(), anchor.right() + GAP),
        true => (anchor.top(), anchor.left() - GAP - own.width()),
        false => (top, anchor.left()),
    };
    let top = top.min(height - own.height() - GAP).max(GAP);
    let left = left.min(width - own.width() - GAP).max(GAP);
    _ = panel.set_attribute("style", &format!("top:{top}px;left:{left}px"));
}

/// Keeps the focus inside. Tab is left to the browser except at the ends, since a date box has tab stops of its own.
fn wrap_focus(panel: &HtmlElement, event: &KeyboardEvent, step: isize) {
    let focusable = browser::find_all(panel, FOCUSABLE);
    let active = document().active_element();
    let now = focusable.iter().position(|element| Some(&**element) == active.as_ref());
    let next = now.map_or(0, |now| now as isize + step);
    if event.key() != "Tab" || now.is_none() || !(0..focusable.len() as isize).contains(&next) {
        event.prevent_default();
        _ = focusable.get(next.rem_euclid(focusable.len().max(1) as isize) as usize).map(HtmlElement::focus);
    }
}

/// A button that opens a list of [`MenuItem`]s. It shows `text`, or three dots without one.
#[component]
pub fn Menu(
    #[prop(into)] label: Signal<String>,
    #[prop(optional, into)] text: Option<String>,
    children: ChildrenFn,
) -> impl IntoView {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let number = COUNT.fetch_add(1, Ordering::Relaxed);
    let open = RwSignal::new(false);
    let has_text = text.is_some();
    let face = match text {
        Some(text) => view! { {text} <Icon name="down" /> }.into_any(),
        None => view! { <Icon name="more" /> }.into_any(),
    };
    let list = move || {
        let children = children.clone();
        view! {
            <Popover anchor=format!("#menu-{number}") label=label.get_untracked() on_close=move || open.set(false)>
                <div class="options" on:click=move |_| _ = open.try_set(false)>{children()}</div>
            </Popover>
        }
    };
    view! {
        <button
            type="button"
            id=format!("menu-{number}")
            class=if has_text { "btn small" } else { "btn quiet small" }
            aria-label=move || (!has_text).then(|| label.get())
            aria-haspopup="dialog"
            aria-expanded=move || open.get().to_string()
            on:click=move |_| open.update(|open| *open = !*open)
        >
            {face}
        </button>
        {move || open.get().then(&list)}
    }
}

#[component]
pub fn MenuItem(
    icon: &'static str,
    #[prop(into)] label: String,
    #[prop(into)] on_choose: Callback<()>,
    #[prop(optional)] disabled: bool,
) -> impl IntoView {
    view! {
        <button type="button" class="option" disabled=disabled on:click=move |_| on_choose.run(())>
            <Icon name=icon />
            {label}
        </button>
    }
}
