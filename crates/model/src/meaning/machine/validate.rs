//! Validates a machine and compiles it to the form that takes steps.

use std::collections::{BTreeSet, HashSet};

use messages::{Message, count, msg};

use super::{ANY, CompiledMachine, CompiledTransition, Guarantee, Machine, State, Tie, Transition};
use crate::meaning::problem::{check_id, quoted};
use crate::meaning::{AcceptedWarning, Field, FieldType, Invalid, Part, Problem, Vocabulary, limits};

impl Machine {
    pub fn compile(&self) -> Result<CompiledMachine, Invalid> {
        Invalid::unless_clear(self.compile_draft())
    }

    /// What a half-built machine means so far, and all its problems. The parts that have one are left out. Without
    /// an initial state it means nothing yet.
    pub fn compile_draft(&self) -> (Option<CompiledMachine>, Vec<Problem>) {
        let too_many = |key: &str, cause| (None, vec![Problem::past_limit(Part::Key(key.into()), cause)]);
        if self.states.len() > limits::RULES {
            return too_many("states", msg!("too-many-states", limit = count(limits::RULES)));
        }
        if self.transitions.len() > limits::RULES {
            return too_many("transitions", msg!("too-many-transitions", limit = count(limits::RULES)));
        }
        let is_plain = |field: &Field| !field.is_calculated() && field.kind != FieldType::Items;
        let (fields, others): (Vec<_>, Vec<_>) = self.fields.iter().cloned().partition(is_plain);
        let refused = others.into_iter().map(|it| Problem::new(Part::Field(it.path), msg!("machine-calculated-field")));
        let mut problems = Vec::from_iter(refused.chain(AcceptedWarning::problems(&self.accepted_warnings)));
        let vocabulary = Vocabulary::new(&fields, &self.lists, &mut problems);
        let mut validator = Validator { states: HashSet::new(), events: self.events(), problems };

        let states: Vec<_> = self.states.iter().filter_map(|state| validator.declare(state, &vocabulary)).collect();
        let initial = validator.state(&Part::Key("initial".into()), msg!("needs-initial-state"), &self.initial);

        let mut ids = HashSet::new();
        let transitions = self.transitions.iter().filter_map(|transition| {
            let part = Part::Transition(transition.id.clone());
            let id = check_id(&transition.id, &mut ids, &part, &mut validator.problems);
            let ends = validator.transition(&part, transition);
            let when = vocabulary.compile(&transition.when, &part, &mut validator.problems)?;
            id.and(ends).map(|()| CompiledTransition { source: transition.clone(), when })
        });
        let transitions: Vec<_> = transitions.collect();

        let mut ids = HashSet::new();
        let guarantees = self.guarantees.iter().filter(|guarantee| {
            let part = Part::Guarantee(guarantee.id.clone());
            let id = check_id(&guarantee.id, &mut ids, &part, &mut validator.problems);
            id.and(validator.guarantee(&part, guarantee)).is_some()
        });
        let guarantees = guarantees.cloned().collect();

        let compiled =
            initial.map(|()| CompiledMachine::new(self.clone(), vocabulary, states, transitions, guarantees));
        (compiled, validator.problems)
    }
}

/// Checks what refers to states and events by name. Each check gives `None` once it has added a problem.
struct Validator<'a> {
    states: HashSet<&'a str>,
    events: BTreeSet<&'a str>,
    problems: Vec<Problem>,
}

impl<'a> Validator<'a> {
    fn declare(&mut self, state: &'a State, vocabulary: &Vocabulary) -> Option<State> {
        let part = Part::State(state.id.clone());
        self.require(state.id != ANY, &part, || msg!("state-reserved-id"))?;
        check_id(&state.id, &mut self.states, &part, &mut self.problems)?;
        let timeout = state.timeout.clone().filter(|timeout| {
            let long = self.require(timeout.seconds > 0, &part, || msg!("state-short-timeout"));
            long.and(self.event(&part, msg!("needs-timeout-event"), &timeout.event)).is_some()
        });
        let listed = HashSet::<_>::from_iter(&state.actions);
        let mut tied = HashSet::new();
        let ties = state.ties.iter().filter_map(|tie| {
            let action = &tie.action;
            self.require(listed.contains(action), &part, || msg!("tie-unlisted-action", action = quoted(action)))?;
            self.require(tied.insert(action), &part, || msg!("tie-repeated", action = quoted(action)))?;
            Some(self.tie(&part, tie, vocabulary))
        });
        Some(State { ties: ties.collect(), timeout, ..state.clone() })
    }

    /// Without the parameters that have a problem.
    fn tie(&mut self, part: &Part, tie: &Tie, vocabulary: &Vocabulary) -> Tie {
        let params = tie.params.iter().filter_map(|param| {
            let action = &tie.action;
            self.filled(!param.param.is_empty(), part, msg!("needs-tie-parameter", action = quoted(action)))?;
            self.filled(!param.field.is_empty(), part, msg!("needs-tie-field", action = quoted(action)))?;
            let Some(fault) = param.fault(vocabulary) else { return Some(param.clone()) };
            self.problems.push(Problem::new(part.clone(), msg!("in-tie", action = quoted(action), cause = fault)));
            None
        });
        Tie { params: params.collect(), ..tie.clone() }
    }

    fn transition(&mut self, part: &Part, Transition { from, event, to, .. }: &Transition) -> Option<()> {
        let from = if from == ANY { Some(()) } else { self.state(part, msg!("needs-source-state"), from) };
        from.and(self.event(part, msg!("needs-event"), event)).and(self.state(part, msg!("needs-target-state"), to))
    }

    fn guarantee(&mut self, part: &Part, guarantee: &Guarantee) -> Option<()> {
        let Guarantee { state, only_after, by_person, never_after, never_straight_from: from, .. } = guarantee;
        let promised = only_after.is_some() || never_after.is_some() || from.is_some();
        let mut checks = vec![
            self.state(part, msg!("needs-state"), state),
            self.filled(promised, part, msg!("needs-promise")),
            self.require(!by_person || only_after.is_some(), part, || msg!("guarantee-person-without-event")),
        ];
        checks.extend(only_after.iter().chain(never_after).map(|event| self.event(part, msg!("needs-event"), event)));
        checks.extend(from.iter().map(|from| self.state(part, msg!("needs-previous-state"), from)));
        checks.into_iter().collect()
    }

    fn state(&mut self, part: &Part, if_blank: Message, id: &str) -> Option<()> {
        self.filled(!id.is_empty(), part, if_blank)?;
        self.require(self.states.contains(id), part, || msg!("no-such-state", id = quoted(id)))
    }

    fn event(&mut self, part: &Part, if_blank: Message, event: &str) -> Option<()> {
        self.filled(!event.is_empty(), part, if_blank)?;
        self.require(self.events.contains(event), part, || msg!("no-such-event", event = quoted(event)))
    }

    fn filled(&mut self, filled: bool, part: &Part, if_blank: Message) -> Option<()> {
        let blank = || Problem::left_blank(part.clone(), if_blank);
        self.problems.extend((!filled).then(blank));
        filled.then_some(())
    }

    fn require(&mut self, holds: bool, part: &Part, cause: impl FnOnce() -> Message) -> Option<()> {
        self.problems.extend((!holds).then(|| Problem::new(part.clone(), cause())));
        holds.then_some(())
    }
}
