//! For which data an event takes each transition, as formulas for the solver.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use model::machine::{Event, Instance, Step, Transition};
use model::{CompiledMachine, Request};

use crate::solver::{Formula, Index, Solver, Source, Truths, Unsettled};

/// If an event has more transitions than this, each is compared only with those whose guards can overlap its own.
const FEW: usize = 32;

pub fn solver<'a>(
    machines: impl IntoIterator<Item = &'a CompiledMachine>,
    now: Timestamp,
) -> Result<Solver, Unsettled> {
    let sources = machines.into_iter().map(|machine| {
        Source::new(&machine.vocabulary, machine.transitions.iter().map(|transition| &transition.when).collect())
    });
    Solver::new(sources, now)
}

pub struct Guards<'a> {
    pub machine: &'a CompiledMachine,
    pub solver: &'a Solver,
    truths: HashMap<&'a str, Truths>,
}

/// What comes of one event in one state. All data meets exactly one of these.
pub struct Outcomes<'a> {
    pub taken: Vec<(&'a Transition, Formula)>,
    pub unreadable: Formula,
    pub not_allowed: Formula,
}

impl<'a> Guards<'a> {
    pub fn new(machine: &'a CompiledMachine, solver: &'a Solver) -> Self {
        let views = solver.views(&machine.vocabulary);
        let truths =
            machine.transitions.iter().map(|found| (found.source.id.as_str(), solver.truths(&views, &found.when)));
        Self { machine, solver, truths: truths.collect() }
    }

    pub fn truths(&self, transition: &Transition) -> Truths {
        self.truths[transition.id.as_str()]
    }

    /// The transitions that leave a state on each event, in the order in which they are tried.
    pub fn rivals(&self, state: &str) -> TransitionsByEvent<'a> {
        let mut rivals = BTreeMap::<_, Vec<_>>::new();
        for transition in self.machine.leaving(state) {
            rivals.entry(transition.source.event.as_str()).or_default().push(&transition.source);
        }
        TransitionsByEvent(rivals)
    }

    pub fn outcomes(&self, rivals: &[&'a Transition], human: bool) -> Outcomes<'a> {
        let logic = &self.solver.logic;
        let mut passed = Formula::TRUE;
        let mut taken = Vec::new();
        let mut unknown = Vec::new();
        let rivals: Vec<_> = rivals.iter().filter(|transition| human || !transition.human).collect();
        let truths: Vec<_> = rivals.iter().map(|transition| self.truths(transition)).collect();
        let index = (rivals.len() > FEW).then(|| Index::new(truths.iter().map(|it| logic.hull(!it.no)).collect()));
        for (place, (&transition, &Truths { yes, no })) in rivals.into_iter().zip(&truths).enumerate() {
            // An earlier guard that shares no data with this one is false wherever this one is true.
            let near = index.as_ref().zip(logic.hull(yes)).map(|(index, hull)| index.near(&hull, &self.solver.budget));
            let earlier = near.as_ref().map(|near| &near[..near.partition_point(|&other| other < place)]);
            let clear = match earlier {
                Some(earlier) if earlier.len() <= FEW => logic.all(earlier.iter().map(|&other| truths[other].no)),
                _ => passed,
            };
            taken.push((transition, logic.all([clear, yes])));
            unknown.push(logic.all([passed, !yes, !no]));
            passed = logic.all([passed, no]);
        }
        Outcomes { taken, unreadable: logic.any(unknown), not_allowed: passed }
    }

    /// Data that meets all of `formulas`, or `None` if it is proved that there is none.
    pub fn find(&self, formulas: impl IntoIterator<Item = Formula>) -> Result<Option<Request>, Unsettled> {
        self.solver.find(formulas)?.map(|cube| self.solver.example(&cube, [])).transpose()
    }

    /// How the runtime answers an event that leaves the instance with `data`.
    pub fn step(&self, state: &str, event: &str, human: bool, data: &Request) -> Step {
        let mut instance = Instance { state: state.into(), data: data.clone(), ..Instance::default() };
        self.machine.step(&mut instance, &Event { human, ..Event::named(event) }, self.solver.clock)
    }
}

pub struct TransitionsByEvent<'a>(pub BTreeMap<&'a str, Vec<&'a Transition>>);

impl<'a> TransitionsByEvent<'a> {
    pub fn on(&self, event: &str) -> &[&'a Transition] {
        self.0.get(event).map_or(&[], Vec::as_slice)
    }
}

/// The first that `shows` accepts of: `held`, `needed` merged into `held`, and `needed`. It keeps examples short.
pub fn nearest(held: &Request, needed: &Request, shows: impl Fn(&Request) -> bool) -> Result<Request, Unsettled> {
    let merged = Event { data: needed.clone().into(), ..Event::default() }.merged_into(held);
    [Some(held.clone()), merged, Some(needed.clone())].into_iter().flatten().find(shows).ok_or(Unsettled)
}
