//! Panning, pinching, moving a box and drawing an arrow, by mouse, pen or touch.

use diagram::{PITCH, Plan, Point, Rect};
use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use super::Editing;
use super::viewport::{Spot, Viewport};
use crate::browser;

/// A press becomes a drag after this many pixels.
const THRESHOLD: f64 = 4.0;

#[derive(Clone, Copy)]
enum Grip {
    Board,
    /// A box, and where on it the pointer holds it.
    Box(usize, Point),
    Rim(usize),
}

#[derive(Clone, Copy)]
pub struct Gestures {
    pub viewport: Viewport,
    /// The box that is being moved, and its corner.
    pub moving: RwSignal<Option<(usize, Point)>>,
    /// The box that an arrow is being drawn from, and the arrow's loose end.
    pub drawing: RwSignal<Option<(usize, Point)>>,
    plan: Memo<Plan>,
    editing: Option<Editing>,
    grip: StoredValue<Grip>,
    /// The pointers that are down, and where each was when it last counted.
    fingers: StoredValue<Vec<(i32, Spot)>>,
    /// A drag ends with a click on whatever it started from, which must not act.
    dragged: StoredValue<bool>,
}

impl Gestures {
    pub fn new(viewport: Viewport, plan: Memo<Plan>, editing: Option<Editing>) -> Self {
        let this = Self {
            viewport,
            moving: RwSignal::new(None),
            drawing: RwSignal::new(None),
            plan,
            editing,
            grip: StoredValue::new(Grip::Board),
            fingers: StoredValue::default(),
            dragged: StoredValue::new(false),
        };
        browser::listen("pointermove", move |event| this.moved(&event));
        browser::listen("pointerup", move |event| this.release(&event, true));
        browser::listen("pointercancel", move |event| this.release(&event, false));
        browser::listen("keydown", move |event: KeyboardEvent| {
            viewport.pointer.set_value(None);
            if event.key() == "Escape" {
                this.let_go();
            }
        });
        this
    }

    /// With the one that is being moved where it is now.
    pub fn boxes(self) -> Vec<Rect> {
        let mut boxes = self.plan.read().boxes.clone();
        if let Some((rect, corner)) = self.moving.get().and_then(|(at, corner)| Some((boxes.get_mut(at)?, corner))) {
            *rect = Rect::new(corner, rect.size());
        }
        boxes
    }

    /// The box at which the arrow that is being drawn would end. A loop must end well inside its own box.
    pub fn target(self) -> Option<usize> {
        let ((from, end), plan) = (self.drawing.get()?, self.plan.read());
        let reach = |index| if index == from { -PITCH / 2 } else { PITCH / 2 };
        (0..plan.boxes.len()).rfind(|&index| plan.boxes[index].grown(reach(index)).contains(end))
    }

    pub fn is_click(self, event: &MouseEvent) -> bool {
        let by_keyboard = event.detail() == 0;
        by_keyboard || !self.dragged.get_value()
    }

    pub fn press(self, event: &PointerEvent) {
        if event.button() > 1 || browser::closest(event, ".board-bar").is_some() {
            return;
        }
        let held = browser::closest(event, "[data-box]").and_then(|held| held.get_attribute("data-box")?.parse().ok());
        let held = held.filter(|_| self.editing.is_some() && event.is_primary() && event.button() == 0);
        self.let_go();
        if event.is_primary() {
            self.fingers.write_value().clear();
            self.dragged.set_value(false);
        }
        self.fingers.write_value().push((event.pointer_id(), spot(event)));
        // A browser may hand a touch near a box to the box itself, so the place counts and not the element.
        let at = self.viewport.point(spot(event));
        let held = held.and_then(|index: usize| Some((index, *self.plan.read_untracked().boxes.get(index)?)));
        self.grip.set_value(match held {
            None => Grip::Board,
            Some((index, rect)) if rect.grown(-1).contains(at) => Grip::Box(index, at.shifted(-rect.left, -rect.top)),
            Some((index, _)) => Grip::Rim(index),
        });
    }

    /// With Ctrl, or as a pinch on a touchpad, it zooms. Otherwise it pans an editor, and scrolls any other page.
    pub fn wheel(self, event: &WheelEvent) {
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { f64::from(PITCH) };
        let (x, y) = (event.delta_x() * unit, event.delta_y() * unit);
        if event.ctrl_key() || event.meta_key() {
            self.viewport.zoom_by((-y.clamp(-20.0, 20.0) / 100.0).exp(), spot(event));
        } else if self.editing.is_some() {
            self.viewport.pan(-x, -y);
        } else {
            return;
        }
        event.prevent_default();
    }

    fn moved(self, event: &PointerEvent) {
        let (now, viewport, fingers) = (spot(event), self.viewport, self.fingers.get_value());
        viewport.pointer.set_value(Some(now));
        let Some(finger) = fingers.iter().position(|(id, _)| *id == event.pointer_id()) else { return };
        let (before, apart) = (fingers[finger].1, |one: Spot, other: Spot| (one.0 - other.0).hypot(one.1 - other.1));
        if !self.dragged.get_value() && apart(before, now) <= THRESHOLD {
            return;
        }
        self.dragged.set_value(true);
        self.fingers.write_value()[finger].1 = now;
        match (self.grip.get_value(), &fingers[..]) {
            (_, [first, second]) => {
                let pivot = if finger == 0 { second.1 } else { first.1 };
                viewport.zoom_by(apart(now, pivot).max(1.0) / apart(before, pivot).max(1.0), pivot);
            }
            (Grip::Board, _) => viewport.pan(now.0 - before.0, now.1 - before.1),
            (Grip::Rim(index), _) => self.drawing.set(Some((index, viewport.point(now)))),
            (Grip::Box(index, held), _) => {
                let place = Some((index, viewport.point(now).shifted(-held.x, -held.y).snapped()));
                self.moving.maybe_update(|moving| std::mem::replace(moving, place) != place);
            }
        }
    }

    fn release(self, event: &PointerEvent, lands: bool) {
        self.viewport.pointer.set_value(Some(spot(event)));
        self.fingers.write_value().retain(|(id, _)| *id != event.pointer_id());
        let (moved, arrow) =
            untrack(|| (self.moving.get(), self.drawing.get().map(|(from, _)| from).zip(self.target())));
        self.let_go();
        if let Some(editing) = self.editing.filter(|_| lands) {
            _ = moved.map(|moved| editing.on_move.run(moved));
            _ = arrow.map(|arrow| editing.on_connect.run(arrow));
        }
    }

    fn let_go(self) {
        self.grip.set_value(Grip::Board);
        for held in [self.moving, self.drawing] {
            held.maybe_update(|held| held.take().is_some());
        }
    }
}

fn spot(event: &MouseEvent) -> Spot {
    (event.client_x().into(), event.client_y().into())
}
