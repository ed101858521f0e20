//! Machines in words.

use messages::{Language, Message, count, msg};

use super::conditions::label;
use super::conditions::{Audience, condition, condition_for};
use super::values::{blank, labelled, with_note};
use crate::meaning::machine::{
    ANY, Denial, Guarantee, Refusal, SkipReason, State, Step, Tie, TiedParam, Timeout, Transition,
};
use crate::meaning::{Field, Machine, Op};

impl Machine {
    /// What people call the state `id`, which may be [`ANY`].
    pub fn state_name(&self, id: &str) -> Message {
        if id == ANY { msg!("any-state") } else { Message::verbatim(self.state(id).map_or(id, State::name)) }
    }
}

/// "15 seconds", "24 hours", "3 days": in the largest unit that divides it.
pub fn duration(seconds: u32) -> Message {
    let whole = |unit: u32| (seconds >= unit && seconds.is_multiple_of(unit)).then(|| count(seconds / unit));
    match (whole(86_400), whole(3_600), whole(60)) {
        (Some(days), ..) => msg!("duration-days", count = days),
        (_, Some(hours), _) => msg!("duration-hours", count = hours),
        (.., Some(minutes)) => msg!("duration-minutes", count = minutes),
        _ => msg!("duration-seconds", count = count(seconds)),
    }
}

/// "Waiting: allows add_note; sends expire after 1 day".
pub fn state(state: &State, machine: &Machine) -> Message {
    let allows = if state.actions.is_empty() {
        msg!("state-allows-nothing")
    } else {
        msg!("state-allows", actions = allowed(state, machine))
    };
    let timeout = state.timer().map(timeout);
    let ending = state.is_final.then(|| msg!("state-is-final"));
    labelled(state.name(), Message::clauses([allows].into_iter().chain(timeout).chain(ending)))
}

/// "sends expire after 1 day".
pub(crate) fn timeout(timeout: &Timeout) -> Message {
    msg!("state-timeout", event = &timeout.event, duration = duration(timeout.seconds))
}

/// "add_note and refund (once, if amount is at most Amount)".
pub fn allowed(state: &State, machine: &Machine) -> Message {
    let each = state.actions.iter().map(|action| match state.tie(action) {
        Some(found) => with_note(action, tie(Some(found), machine)),
        None => Message::verbatim(action),
    });
    if state.actions.is_empty() { msg!("no-action") } else { Message::and(each) }
}

/// "once, if order_id is the same as Order and amount is at most Amount".
pub fn tie(tie: Option<&Tie>, machine: &Machine) -> Message {
    let once = tie.is_some_and(|tie| tie.once);
    let each = tie.into_iter().flat_map(|tie| &tie.params).map(|param| {
        msg!(
            "tie-parameter",
            parameter = or_blank(&param.param),
            comparison = comparison(param.op),
            field = tied_field(param, machine)
        )
    });
    let each: Vec<_> = each.collect();
    if each.is_empty() {
        msg!("tie-any-parameters", once = once)
    } else {
        msg!("tie-if", once = once, conditions = Message::and(each))
    }
}

/// How a tied parameter is compared.
pub fn comparison(op: Op) -> Message {
    match op {
        Op::AtMost => msg!("tie-at-most"),
        Op::AtLeast => msg!("tie-at-least"),
        _ => msg!("tie-same"),
    }
}

fn tied_field(param: &TiedParam, machine: &Machine) -> Message {
    let name = Field::find(&machine.fields, &param.field).map_or(param.field.as_str(), Field::label);
    if name.is_empty() { blank() } else { label(&param.field, &machine.fields) }
}

/// "Amount was changed after a person had approved it".
pub fn changed_after_approval(paths: &[String], machine: &Machine) -> Message {
    msg!("changed-after-approval", fields = labels(paths, machine), count = count(paths.len()))
}

/// A decision's message, which is English whoever asks. It gives no value, since that may be sensitive.
pub fn denial(denial: &Denial, state: &State, machine: &Machine) -> String {
    Language::English.scope(|| match denial {
        Denial::State => format!("The instance is in {}, which does not allow this action", state.name()),
        Denial::Changed(paths) => changed_after_approval(paths, machine).text(),
        Denial::Used => "The instance allows this action once, and that use is taken".into(),
        Denial::NoValue(param) => {
            format!("The instance has no approved value for {}", label(&param.field, &machine.fields))
        }
        Denial::Param(param) => {
            let field = tied_field(param, machine);
            format!("{} must be {} {field} in the instance", param.param, comparison(param.op))
        }
    })
}

/// "approve (Waiting → Done)": what tells a transition from the others.
pub fn arrow(transition: &Transition, machine: &Machine) -> Message {
    let Transition { from, event, to, .. } = transition;
    msg!("arrow", event = or_blank(event), from = machine.state_name(from), to = machine.state_name(to))
}

/// A transition's name, or else "the arrow from Waiting to Done on approve".
pub fn arrow_name(transition: &Transition, machine: &Machine) -> Message {
    let from = machine.state_name(&transition.from);
    let to = machine.state_name(&transition.to);
    match (&transition.name, transition.event.as_str()) {
        (Some(name), _) => msg!("arrow-named", name = name),
        (None, "") => msg!("arrow-between", from = from, to = to),
        (None, event) => msg!("arrow-on-event", from = from, to = to, event = event),
    }
}

/// "From Waiting, approve by a person leads to Done when Amount is at most 500".
pub fn transition(transition: &Transition, machine: &Machine) -> Message {
    transition_for(Audience::People, transition, machine)
}

pub(super) fn transition_for(audience: Audience, transition: &Transition, machine: &Machine) -> Message {
    let from = machine.state_name(&transition.from);
    let to = machine.state_name(&transition.to);
    let event = sent_event(&transition.event, transition.human);
    if !transition.is_guarded() {
        return msg!("transition", from = from, event = event, to = to);
    }
    let guard = condition_for(audience, &transition.when, &machine.fields);
    msg!("transition-when", from = from, event = event, to = to, condition = guard)
}

/// "Done only after approve by a person".
pub fn guarantee(guarantee: &Guarantee, machine: &Machine) -> Message {
    let Guarantee { state, only_after, by_person, never_after, never_straight_from, .. } = guarantee;
    let name = |id: &str| if id.is_empty() { blank() } else { machine.state_name(id) };
    let promises = [
        only_after.as_ref().map(|event| msg!("promise-only-after", event = sent_event(event, *by_person))),
        never_after.as_ref().map(|event| msg!("promise-never-after", event = or_blank(event))),
        never_straight_from.as_ref().map(|from| msg!("promise-never-straight-from", state = name(from))),
    ];
    let mut promises: Vec<_> = promises.into_iter().flatten().collect();
    let promises = match promises.pop() {
        None => blank(),
        Some(only) if promises.is_empty() => only,
        Some(last) => Message::all_of([Message::list(promises), last]),
    };
    msg!("machine-guarantee", state = name(state), promises = promises).capitalized()
}

/// "leads to Done" or "is refused as not allowed".
pub fn result(state: &str, refusal: Option<Refusal>, machine: &Machine) -> Message {
    match refusal {
        None => msg!("result-leads-to", state = machine.state_name(state)),
        Some(Refusal::Duplicate) => msg!("result-duplicate"),
        Some(Refusal::UnreadableInput) => msg!("result-unreadable"),
        Some(Refusal::NotAllowed) => msg!("result-not-allowed"),
    }
}

/// Why `event` was refused in `step`, in whole sentences. `None` if it was accepted.
pub fn refusal(event: &str, step: &Step, machine: &Machine) -> Option<Message> {
    let state = machine.state(&step.from);
    let name = machine.state_name(&step.from);
    let skipped = step.passed.iter().filter_map(|skipped| {
        let transition = machine.transition(&skipped.transition)?;
        let to = machine.state_name(&transition.to);
        Some(match skipped.why {
            SkipReason::PeopleOnly => msg!("refused-people-only", state = to),
            SkipReason::GuardIsFalse => {
                msg!("refused-guard", state = to, condition = condition(&transition.when, &machine.fields))
            }
        })
    });
    Some(match step.reason? {
        Refusal::Duplicate => msg!("refused-duplicate"),
        Refusal::UnreadableInput if step.fields.is_empty() => msg!("refused-data"),
        Refusal::UnreadableInput => msg!("refused-unreadable", fields = labels(&step.fields, machine)),
        Refusal::NotAllowed if !step.passed.is_empty() => Message::sentences(skipped),
        Refusal::NotAllowed if state.is_some_and(|state| state.is_final) => msg!("refused-final", state = name),
        Refusal::NotAllowed if state.is_some_and(|state| state.times_out_with(event)) => {
            msg!("refused-timeout-event", state = name, event = event)
        }
        Refusal::NotAllowed => msg!("refused-no-transition", state = name, event = event),
    })
}

fn labels(paths: &[String], machine: &Machine) -> Message {
    Message::and(paths.iter().map(|path| label(path, &machine.fields)))
}

/// "approve", or "approve by a person".
fn sent_event(event: &str, by_person: bool) -> Message {
    if by_person { msg!("event-by-person", event = or_blank(event)) } else { or_blank(event) }
}

fn or_blank(text: &str) -> Message {
    if text.is_empty() { blank() } else { Message::verbatim(text) }
}
