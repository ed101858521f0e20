//! The deciders on one side of a consequence, by name.

use findings::{Decider, Step};
use messages::{Message, count, msg};
use model::Key;

use crate::diff::Deciders;

/// How many deciders a sentence names before it counts the rest.
const NAMES: usize = 40;

/// Sorts `deciders` into the order of their policies and cards, and leaves each once.
pub fn sort(side: &Deciders, deciders: &mut Vec<&Decider>) {
    deciders.sort_by_cached_key(|it| (it.policy.clone(), side.rule(it).map_or(usize::MAX, |rule| rule.number)));
    deciders.dedup();
}

/// "“VIP limit”, “Gold limit” or Otherwise". The name of a policy other than `own` is given too.
pub fn names(side: &Deciders, own: &Key, mut deciders: Vec<&Decider>) -> Message {
    sort(side, &mut deciders);
    let more = deciders.len().saturating_sub(NAMES);
    deciders.truncate(NAMES);
    let policies = deciders.chunk_by(|one, next| one.policy == next.policy).map(|deciders| {
        let names = Message::or(deciders.iter().map(|decider| name(side, decider)));
        match deciders[0].policy.as_ref().filter(|key| *key != own).and_then(|key| side.policy(key)) {
            Some(other) => msg!("decider-in-policy", names = names, policy = other.policy.source.name()),
            None => names,
        }
    });
    let names = policies.reduce(|first, next| msg!("deciders-or", first = first, next = next)).unwrap_or_default();
    if more == 0 { names } else { msg!("deciders-and-more", names = names, more = count(more)) }
}

fn name(side: &Deciders, decider: &Decider) -> Message {
    match (side.rule(decider), &decider.step) {
        (Some(rule), _) => match rule.source.title() {
            Some(name) => msg!("decider-named", name = name),
            None => msg!("rule-by-number", number = rule.number),
        },
        (None, Step::Otherwise) => msg!("decider-otherwise"),
        (None, _) => {
            let policy = decider.policy.as_ref().and_then(|key| side.policy(key));
            let otherwise = policy.and_then(|encoding| encoding.policy.otherwise.as_ref());
            match otherwise.is_some_and(|then| then.formulas.is_some()) {
                true => msg!("decider-scope-or-otherwise"),
                false => msg!("decider-scope"),
            }
        }
    }
}
