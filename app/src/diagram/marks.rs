//! What a page has to say about a machine's states and arrows.

use std::collections::HashMap;

use model::machine::Step;
use model::{Machine, Part};
use wire::Census;

#[derive(Clone, Default, PartialEq)]
pub struct Mark {
    /// CSS classes.
    pub looks: Vec<&'static str>,
    /// The numbers of the steps of a path that take this arrow.
    pub steps: Vec<usize>,
    /// A badge on its edge: the CSS class and the words.
    pub flag: Option<(&'static str, String)>,
    /// How many instances are in this state.
    pub count: Option<u32>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Marks {
    parts: HashMap<Part, Mark>,
    /// What each look means.
    pub legend: Vec<(&'static str, &'static str)>,
    /// It is brought into view whenever it changes.
    pub sought: Option<Part>,
}

impl Marks {
    /// The arrow to the initial state.
    pub fn start() -> Part {
        Part::Key("initial".into())
    }

    pub fn get(&self, part: &Part) -> Mark {
        self.parts.get(part).cloned().unwrap_or_default()
    }

    pub fn at(&mut self, part: Part) -> &mut Mark {
        self.parts.entry(part).or_default()
    }

    pub fn add(&mut self, part: Part, look: &'static str) -> &mut Mark {
        let mark = self.at(part);
        mark.looks.push(look);
        mark
    }

    /// Lights the way that `steps` go from the start, and numbers its arrows. Refused steps go nowhere.
    pub fn path(&mut self, machine: &Machine, steps: &[Step], look: &'static str) {
        self.numbered_path(machine, steps.iter().zip(1..), look);
    }

    pub fn numbered_path<'a>(
        &mut self,
        machine: &Machine,
        steps: impl Iterator<Item = (&'a Step, usize)>,
        look: &'static str,
    ) {
        self.add(Self::start(), look);
        self.add(Part::State(machine.initial.clone()), look);
        for (step, number) in steps.filter(|(step, _)| step.accepted) {
            self.add(Part::State(step.state.clone()), look);
            _ = step.transition.clone().map(|id| self.add(Part::Transition(id), look).steps.push(number));
        }
    }

    /// Lights the state that an instance or a trial is in.
    pub fn current(&mut self, state: &str) {
        self.add(Part::State(state.into()), "current").flag = Some(("now", "Now here".into()));
        self.sought = Some(Part::State(state.into()));
    }

    pub fn census(&mut self, census: &Census) {
        for (state, count) in &census.states {
            self.at(Part::State(state.clone())).count = Some(*count);
        }
    }
}
