//! Drag and drop, by mouse, touch or keyboard.
//!
//! A place is any element with `data-drop` (passed to the item when it is dropped) and `data-accepts` (the kinds of item
//! that a pointer may drop there). With `data-stops` the arrow keys visit it too, and read out its `data-say`.

use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;
use messages::{Message, msg, t};
use model::Side;
use web_sys::{Element, KeyboardEvent, MouseEvent, PointerEvent};

use crate::browser;
use crate::components::{Icon, announce};

/// A press becomes a drag after this many pixels.
const THRESHOLD: i32 = 5;
/// Within this many pixels of its top or bottom, the canvas scrolls.
const EDGE: f64 = 48.0;

type OnDrop = dyn Fn(&str, Side) + Send + Sync;

#[derive(Clone)]
pub struct DragItem {
    pub kind: &'static str,
    pub icon: &'static str,
    pub label: String,
    /// Takes the place's `data-drop`, and which half of the place was hit.
    pub on_drop: Arc<OnDrop>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Pressed { x: i32, y: i32 },
    Pointer,
    Keys,
}

#[derive(Clone, Copy)]
pub struct Drag {
    dragged: RwSignal<Option<(DragItem, Mode)>>,
    pointer: RwSignal<(i32, i32)>,
    over: StoredValue<Option<(Element, Side)>, LocalStorage>,
    /// Where the arrow keys start next time.
    last_place: StoredValue<String>,
    /// A drag ends with a click on whatever it started from, which must not act.
    just_dropped: StoredValue<bool>,
}

impl Drag {
    pub fn provide() -> Self {
        let drag = Self {
            dragged: RwSignal::new(None),
            pointer: RwSignal::new((0, 0)),
            over: StoredValue::new_local(None),
            last_place: StoredValue::default(),
            just_dropped: StoredValue::new(false),
        };
        provide_context(drag);
        drag
    }

    /// Call on `pointerdown`. Nothing happens until the pointer moves.
    pub fn press(self, event: &PointerEvent, item: DragItem) {
        if event.button() == 0 && event.is_primary() && self.mode() != Some(Mode::Keys) {
            self.dragged.set(Some((item, Mode::Pressed { x: event.client_x(), y: event.client_y() })));
        }
    }

    /// Picks `item` up without a pointer. The arrow keys and Enter, or a click on a highlighted place, put it down.
    pub fn pick_up(self, item: DragItem) {
        let stops = stops(item.kind);
        let focused = document().active_element().and_then(|element| element.closest("[data-drop]").ok()?);
        let last = focused.or_else(|| {
            browser::find(&browser::attribute_selector("data-drop", &self.last_place.get_value())).map(Into::into)
        });
        let card = last.and_then(|last| last.closest(".rule, .value-card, [role=row]").ok()?);
        let start = stops.iter().find(|stop| card.as_ref().is_some_and(|card| card.contains(Some(stop))));
        let help = msg!("drag-picked-up", item = &item.label);
        self.dragged.set(Some((item, Mode::Keys)));
        let place = self.visit(start.or(stops.first()));
        announce(Message::sentences([help, Message::verbatim(place)]));
    }

    /// Whether this item is the one being dragged.
    pub fn is_dragging(self, item: &DragItem) -> bool {
        self.active().is_some_and(|(active, _)| Arc::ptr_eq(&active.on_drop, &item.on_drop))
    }

    fn active(self) -> Option<(DragItem, Mode)> {
        self.dragged.get().filter(|(_, mode)| !matches!(mode, Mode::Pressed { .. }))
    }

    fn mode(self) -> Option<Mode> {
        self.dragged.read_untracked().as_ref().map(|(_, mode)| *mode)
    }

    fn kind(self) -> &'static str {
        self.dragged.read_untracked().as_ref().map_or("", |(item, _)| item.kind)
    }

    fn hover(self, place: Option<(Element, Side)>) {
        if let Some((old, _)) = self.over.get_value() {
            _ = old.remove_attribute("data-over");
        }
        if let Some((new, side)) = &place {
            _ = new.set_attribute("data-over", if *side == Side::Before { "before" } else { "after" });
        }
        self.over.set_value(place);
    }

    /// Rules are stacked and conditions run in a line, so they split a place in different directions.
    fn hover_at(self, x: i32, y: i32) {
        let selector = format!("[data-accepts~={}]", self.kind());
        let place = document().element_from_point(x as f32, y as f32).and_then(|hit| hit.closest(&selector).ok()?);
        self.hover(place.map(|place| {
            let area = place.get_bounding_client_rect();
            let after = match self.kind() {
                "rule" => f64::from(y) > area.top() + area.height() / 2.0,
                _ => f64::from(x) > area.left() + area.width() / 2.0,
            };
            (place, if after { Side::After } else { Side::Before })
        }));
    }

    /// Highlights a keyboard stop, and returns the words that describe it.
    fn visit(self, stop: Option<&Element>) -> String {
        self.hover(stop.map(|stop| (stop.clone(), Side::Before)));
        stop.inspect(|stop| browser::scroll_to(stop))
            .and_then(|stop| stop.get_attribute("data-say"))
            .unwrap_or_default()
    }

    fn step(self, by: isize) {
        let stops = stops(self.kind());
        let over = self.over.get_value();
        let now = stops.iter().position(|stop| over.as_ref().is_some_and(|(over, _)| over == stop));
        let next = now.map_or(0, |now| now.saturating_add_signed(by)).min(stops.len().saturating_sub(1));
        announce(self.visit(stops.get(next)));
    }

    fn end(self, drops: bool) {
        let place = self.over.get_value().filter(|_| drops);
        let dragged = self.dragged.try_update(Option::take).flatten();
        self.hover(None);
        let Some((item, Mode::Pointer | Mode::Keys)) = dragged else { return };
        let Some((place, side)) = place else { return announce(t!("drag-cancelled", item = item.label)) };
        let target = place.get_attribute("data-drop").unwrap_or_default();
        let place = Message::verbatim(place.get_attribute("data-say").unwrap_or_default());
        announce(Message::sentences([msg!("drag-dropped", item = &item.label), place]));
        (item.on_drop)(&target, side);
        self.last_place.set_value(target);
    }

    fn on_move(self, event: &PointerEvent) {
        let now_x = event.client_x();
        let now_y = event.client_y();
        match self.mode() {
            Some(Mode::Pressed { x, y }) if (now_x - x).abs().max((now_y - y).abs()) > THRESHOLD => {
                self.dragged.update(|dragged| _ = dragged.as_mut().map(|(_, mode)| *mode = Mode::Pointer));
            }
            Some(Mode::Pointer) => {}
            _ => return,
        }
        self.pointer.set((now_x, now_y));
        self.hover_at(now_x, now_y);
    }

    fn scroll_near_edge(self) {
        let (x, y) = self.pointer.get_untracked();
        let hit = document().element_from_point(x as f32, y as f32);
        let Some(scroller) = hit.and_then(|hit| hit.closest(".scrolls").ok()?) else { return };
        let area = scroller.get_bounding_client_rect();
        let at = f64::from(y);
        let speed = (at - (area.bottom() - EDGE)).max(0.0) - (area.top() + EDGE - at).max(0.0);
        if speed != 0.0 {
            scroller.scroll_by_with_x_and_y(0.0, speed / 2.0);
            self.hover_at(x, y);
        }
    }

    fn on_key(self, event: &KeyboardEvent) {
        match (self.mode(), event.key().as_str()) {
            (Some(Mode::Keys | Mode::Pointer), "Escape") => self.end(false),
            (Some(Mode::Keys), "Enter" | " ") => self.end(true),
            (Some(Mode::Keys), "ArrowDown" | "ArrowRight") => self.step(1),
            (Some(Mode::Keys), "ArrowUp" | "ArrowLeft") => self.step(-1),
            (Some(Mode::Keys), "Tab") => return self.end(false),
            _ => return,
        }
        event.prevent_default();
        event.stop_immediate_propagation();
    }

    fn on_click(self, event: &MouseEvent) {
        if self.mode() == Some(Mode::Keys) {
            self.hover_at(event.client_x(), event.client_y());
            self.end(true);
        } else if !self.just_dropped.get_value() {
            return;
        }
        event.prevent_default();
        event.stop_immediate_propagation();
    }
}

fn stops(kind: &str) -> Vec<Element> {
    let Some(body) = document().body() else { return Vec::new() };
    browser::find_all(&body, &format!("[data-stops~={kind}]")).into_iter().map(Into::into).collect()
}

/// Follows the pointer and the keys, and draws what is being dragged.
#[component]
pub fn DragLayer() -> impl IntoView {
    let drag = expect_context::<Drag>();
    browser::listen("pointermove", move |event| drag.on_move(&event));
    for (name, drops) in [("pointerup", true), ("pointercancel", false)] {
        browser::listen(name, move |_: PointerEvent| {
            if drag.mode() == Some(Mode::Pointer) {
                drag.just_dropped.set_value(true);
                set_timeout(move || _ = drag.just_dropped.try_set_value(false), Duration::ZERO);
            }
            if drag.mode().is_some_and(|mode| mode != Mode::Keys) {
                drag.end(drops);
            }
        });
    }
    browser::listen("keydown", move |event| drag.on_key(&event));
    browser::listen("click", move |event| drag.on_click(&event));

    Effect::new(move || {
        let (Some((item, mode)), Some(body)) = (drag.active(), document().body()) else { return };
        _ = body.set_attribute("data-carrying", item.kind);
        let scroll = move || drag.scroll_near_edge();
        let scrolling = (mode == Mode::Pointer).then(|| set_interval_with_handle(scroll, Duration::from_millis(20)));
        on_cleanup(move || {
            _ = document().body().map(|body| body.remove_attribute("data-carrying"));
            scrolling.into_iter().flatten().for_each(|timer| timer.clear());
        });
    });

    move || {
        let (DragItem { icon, label, .. }, mode) = drag.active()?;
        let place = move || format!("{}px {}px", drag.pointer.get().0, drag.pointer.get().1);
        Some(if mode == Mode::Pointer {
            view! { <div class="block lifted" style:translate=place><Icon name=icon />{label}</div> }.into_any()
        } else {
            let help = t!("drag-help");
            view! { <p class="toast carrying row"><Icon name=icon /><b>{label}</b>{help}</p> }.into_any()
        })
    }
}
