//! What a box or a label says, and how much room that takes.

use model::machine::{ANY, State, Transition, sentence as words};
use model::{Machine, sentence};

use crate::Size;

/// Half of it is a whole number of lines, so that a box has a line through its middle.
const BOX_WIDTH: i32 = 240;
const WIDEST_LABEL: i32 = 220;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StateFace {
    pub id: String,
    pub name: String,
    pub initial: bool,
    pub is_final: bool,
    pub actions: Vec<String>,
    /// How many of them fit on its line.
    pub shown_actions: usize,
    pub timeout: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    pub id: String,
    /// Empty while it has no name.
    pub event: String,
    /// Its place among the arrows that compete for one event in one state, counted from 1.
    pub turn: Option<usize>,
    pub human: bool,
    pub timed: bool,
    /// The lines below the event.
    pub notes: Vec<String>,
    /// The whole of it as a sentence.
    pub said: String,
}

impl StateFace {
    pub fn new(state: &State, machine: &Machine) -> Self {
        let mut room = 168;
        let fits = |action: &&String| {
            room -= width(action) * 7 / 8 + 16;
            room >= 0
        };
        let shown = state.actions.iter().take_while(fits).count().max(1).min(state.actions.len());
        Self {
            id: state.id.clone(),
            name: state.name().into(),
            initial: state.id == machine.initial,
            is_final: state.is_final,
            actions: state.actions.clone(),
            shown_actions: shown,
            timeout: state.timer().map(|timer| format!("Times out after {}", words::duration(timer.seconds))),
        }
    }

    pub fn size(&self) -> Size {
        Size { width: BOX_WIDTH, height: if self.timeout.is_some() { 100 } else { 80 } }
    }
}

impl Label {
    pub fn new(transition: &Transition, machine: &Machine) -> Self {
        let timer = machine.state(&transition.from).and_then(State::timer);
        let timer = timer.filter(|timer| timer.event == transition.event);
        let notes = [
            (transition.from == ANY).then(|| "From any state".into()),
            timer.map(|timer| format!("After {}", words::duration(timer.seconds))),
            transition.human.then(|| "People only".into()),
            transition.is_guarded().then(|| sentence::condition(&transition.when, &machine.fields)),
        ];
        let rivals = machine.rivals(transition);
        let turn = rivals.iter().position(|rival| rival.id == transition.id).filter(|_| rivals.len() > 1);
        Self {
            id: transition.id.clone(),
            event: transition.event.clone(),
            turn: turn.map(|place| place + 1),
            human: transition.human,
            timed: timer.is_some(),
            notes: notes.into_iter().flatten().collect(),
            said: words::transition(transition, machine),
        }
    }

    pub fn title(&self) -> &str {
        if self.event.is_empty() { "Name the event" } else { &self.event }
    }

    /// A note that is too long for one line gets two, and is cut short after that.
    pub fn size(&self) -> Size {
        const PADDING: i32 = 20;
        let signs = i32::from(self.human) + i32::from(self.timed) + i32::from(self.turn.is_some());
        let notes = self.notes.iter().map(|note| width(note) + PADDING);
        let lines: i32 = notes.clone().map(|width| if width > WIDEST_LABEL { 2 } else { 1 }).sum();
        let title = width(self.title()) * 21 / 20 + 22 * signs + PADDING;
        Size { width: notes.fold(title, i32::max).min(WIDEST_LABEL), height: 26 + 16 * lines }
    }
}

/// A little more than `text` takes in the pages' small type.
fn width(text: &str) -> i32 {
    let tenths = |letter: char| match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | ';' => 35,
        'f' | 'r' | 't' | '(' | ')' => 48,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 112,
        'A'..='Z' => 86,
        '\u{2e80}'.. => 125,
        _ => 73,
    };
    text.chars().take(WIDEST_LABEL as usize).map(tenths).sum::<i32>() / 10
}
